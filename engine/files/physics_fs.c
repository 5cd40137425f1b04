#include "files/physics_fs.h"

#include "base/math.h"
#include "files/path.h"
#include "files/volume.h"
#include "platform/disk.h"

#include <physfs.h>
#include <pthread.h>
#include <string.h>

static void start(void) {
    if (!PHYSFS_isInit())
        PHYSFS_init(NULL);
}

static void start_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

/* An archive as PhysicsFS reads it. Left to itself, it would ask the system for a zip's directory
 * two bytes at a time; and the descriptor still leads to the same bytes after the file is replaced. */
typedef struct reader {
    PHYSFS_Io io;
    int descriptor;
    uint64_t position, buffer_start, buffered;
    uint8_t buffer[4096];
} reader;

static PHYSFS_Io *create_reader(int descriptor);

static PHYSFS_sint64 read_some(PHYSFS_Io *io, void *to, PHYSFS_uint64 size) {
    reader *in = io->opaque;
    PHYSFS_sint64 count;
    if (size > sizeof in->buffer / 2) {
        count = dio_disk_read_at(in->descriptor, to, size, in->position);
    } else {
        if (in->position < in->buffer_start || in->position + size > in->buffer_start + in->buffered) {
            count = dio_disk_read_at(in->descriptor, in->buffer, sizeof in->buffer, in->position);
            in->buffer_start = in->position;
            in->buffered = count > 0 ? count : 0;
        }
        uint64_t skipped = in->position - in->buffer_start;
        count = (PHYSFS_sint64)DIO_MIN(size, in->buffered - skipped);
        memcpy(to, in->buffer + skipped, count);
    }
    in->position += count > 0 ? count : 0;
    return count;
}

static int seek(PHYSFS_Io *io, PHYSFS_uint64 position) {
    ((reader *)io->opaque)->position = position;
    return position <= INT64_MAX;
}

static PHYSFS_sint64 tell(PHYSFS_Io *io) {
    return (PHYSFS_sint64)((reader *)io->opaque)->position;
}

static PHYSFS_sint64 length(PHYSFS_Io *io) {
    return (PHYSFS_sint64)dio_disk_length(((reader *)io->opaque)->descriptor);
}

static PHYSFS_Io *duplicate(PHYSFS_Io *io) {
    return create_reader(((reader *)io->opaque)->descriptor);
}

static void destroy_reader(PHYSFS_Io *io) {
    free(io->opaque);
}

static PHYSFS_Io *create_reader(int descriptor) {
    reader *in = DIO_NEW(reader, 1);
    in->descriptor = descriptor;
    in->io = (PHYSFS_Io){.opaque = in,
                         .read = read_some,
                         .seek = seek,
                         .tell = tell,
                         .length = length,
                         .duplicate = duplicate,
                         .destroy = destroy_reader};
    return &in->io;
}

/* The point also names the mount. Its ending says which of PhysicsFS's readers to try first. */
char *dio_physfs_mount(int descriptor, const char *extension) {
    start_once();
    char *point = dio_format("diorama-%d.%s", descriptor, extension);
    PHYSFS_Io *io = create_reader(descriptor);
    if (PHYSFS_mountIo(io, point, point, 1))
        return point;
    destroy_reader(io);
    free(point);
    return NULL;
}

void dio_physfs_unmount(const char *point) {
    PHYSFS_unmount(point);
}

typedef struct walk {
    const char *point;
    void (*visit)(void *context, const char *path);
    void *context;
} walk;

static PHYSFS_EnumerateCallbackResult walk_into(void *data, const char *folder, const char *leaf) {
    const walk *walker = data;
    char *path = dio_path_join(folder, leaf);
    PHYSFS_Stat status;
    if (*leaf && PHYSFS_stat(path, &status)) {
        if (status.filetype == PHYSFS_FILETYPE_DIRECTORY)
            PHYSFS_enumerate(path, walk_into, data);
        else
            walker->visit(walker->context, dio_path_below(path, walker->point));
    }
    free(path);
    return PHYSFS_ENUM_OK;
}

void dio_physfs_walk(const char *point, void (*visit)(void *context, const char *path), void *context) {
    PHYSFS_enumerate(point, walk_into, &(walk){point, visit, context});
}

static bool read_whole(PHYSFS_File *file, dio_bytes *bytes, dio_place place, dio_report *report) {
    PHYSFS_sint64 size = PHYSFS_fileLength(file);
    if (!dio_check_file_size((uint64_t)size, place, report))
        return false;
    uint8_t *data = DIO_NEW(uint8_t, (size_t)size + 1);
    /* A failed read can still return a full count, so the code is cleared before and checked after. */
    PHYSFS_getLastErrorCode();
    bool is_whole = PHYSFS_readBytes(file, data, (PHYSFS_uint64)size) == size;
    if (PHYSFS_getLastErrorCode() != PHYSFS_ERR_OK || !is_whole) {
        free(data);
        return dio_error(report, place, "the file is damaged or cut short");
    }
    *bytes = (dio_bytes){data, (size_t)size};
    return true;
}

bool dio_physfs_read(const char *point, const char *path, dio_bytes *bytes, dio_place place,
                     dio_report *report) {
    char *mounted = dio_path_join(point, path);
    PHYSFS_File *file = PHYSFS_openRead(mounted);
    free(mounted);
    if (file) {
        bool ok = read_whole(file, bytes, place, report);
        PHYSFS_close(file);
        return ok;
    }
    switch (PHYSFS_getLastErrorCode()) {
    case PHYSFS_ERR_CORRUPT:
    case PHYSFS_ERR_IO:
        return dio_error(report, place, "the file is damaged or cut short");
    case PHYSFS_ERR_BAD_FILENAME:
        return dio_error(report, place, "a file's name may not hold ':' or '\\'; rename it");
    case PHYSFS_ERR_PERMISSION:
        return dio_error(report, place, "cannot read it: permission denied");
    default:
        return dio_error(report, place, "the file cannot be opened");
    }
}

/* The folder is mounted only for the read, since one path cannot be mounted twice. */
bool dio_physfs_read_from_disk(const char *real_path, dio_bytes *bytes, dio_place place, dio_report *report) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *point = "diorama-folder", *leaf = dio_path_leaf(real_path);
    char *folder = dio_format("%.*s.", (int)(leaf - real_path), real_path);
    start_once();
    pthread_mutex_lock(&lock);
    bool ok = PHYSFS_mount(folder, point, 1) ? dio_physfs_read(point, leaf, bytes, place, report)
                                             : dio_error(report, place, "cannot read its folder: %s",
                                                         PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode()));
    PHYSFS_unmount(folder);
    pthread_mutex_unlock(&lock);
    free(folder);
    return ok;
}

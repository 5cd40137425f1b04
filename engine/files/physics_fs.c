#include "files/physics_fs.h"

#include "base/math.h"
#include "files/path.h"
#include "files/volume.h"
#include "platform/disk.h"
#include "platform/library.h"

#include <physfs.h>
#include <pthread.h>
#include <string.h>

/* It is not linked, because Debian has no usable static form and a packed program must start without it. */
// clang-format off
#define PHYSFS_FUNCTIONS(F) \
    F(PHYSFS_close) F(PHYSFS_enumerateFiles) F(PHYSFS_fileLength) F(PHYSFS_freeList) \
    F(PHYSFS_getLastErrorCode) F(PHYSFS_init) F(PHYSFS_isInit) F(PHYSFS_mount) \
    F(PHYSFS_mountIo) F(PHYSFS_openRead) F(PHYSFS_readBytes) F(PHYSFS_stat) \
    F(PHYSFS_unmount)
// clang-format on
DIO_LIBRARY(physfs, DIO_SONAME(physfs), PHYSFS_FUNCTIONS);

/* PhysicsFS insists on the program's folder and a home folder. We use neither, and a bare system has neither.
 */
static void start(void) {
    if (physfs.PHYSFS_isInit() || physfs.PHYSFS_init("/diorama"))
        return;
    putenv((char *)"HOME=/");
    physfs.PHYSFS_init("/diorama");
}

const char *dio_physfs_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *missing = physfs_load();
    if (missing)
        return missing;
    pthread_once(&once, start);
    return physfs.PHYSFS_isInit() ? NULL : "PhysicsFS could not start";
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
    reader *in = calloc(1, sizeof *in); /* PhysicsFS holds its lock, and takes NULL for a failure */
    if (!in)
        return NULL;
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
    if (dio_physfs_start())
        return NULL;
    char *point = dio_format("diorama-%d.%s", descriptor, extension);
    PHYSFS_Io *io = create_reader(descriptor);
    if (!io)
        dio_out_of_memory();
    if (physfs.PHYSFS_mountIo(io, point, point, 1))
        return point;
    destroy_reader(io);
    free(point);
    return NULL;
}

void dio_physfs_unmount(const char *point) {
    physfs.PHYSFS_unmount(point);
}

static void walk(const char *point, const char *folder, void (*visit)(void *context, const char *path),
                 void *context) {
    char **leaves = physfs.PHYSFS_enumerateFiles(folder);
    for (char **leaf = leaves; leaf && *leaf; leaf++) {
        char *path = dio_path_join(folder, *leaf);
        PHYSFS_Stat status;
        if (**leaf && physfs.PHYSFS_stat(path, &status)) {
            if (status.filetype == PHYSFS_FILETYPE_DIRECTORY)
                walk(point, path, visit, context);
            else
                visit(context, dio_path_below(path, point));
        }
        free(path);
    }
    physfs.PHYSFS_freeList(leaves);
}

void dio_physfs_walk(const char *point, void (*visit)(void *context, const char *path), void *context) {
    walk(point, point, visit, context);
}

static const char damaged[] = "the file is damaged or cut short";

static const char *why_unopened(void) {
    switch (physfs.PHYSFS_getLastErrorCode()) {
    case PHYSFS_ERR_CORRUPT:
    case PHYSFS_ERR_IO:
        return damaged;
    case PHYSFS_ERR_BAD_FILENAME:
        return "a file's name may not hold ':' or '\\'; rename it";
    case PHYSFS_ERR_PERMISSION:
        return "cannot read it: permission denied";
    default:
        return "the file cannot be opened";
    }
}

/* Reads a file of the size expected, and allocates nothing. Returns NULL, or why not. */
static const char *fill(const char *mounted, dio_bytes bytes) {
    PHYSFS_File *file = physfs.PHYSFS_openRead(mounted);
    if (!file)
        return why_unopened();
    PHYSFS_sint64 size = (PHYSFS_sint64)bytes.size;
    /* A failed read can still return a full count, so the code is cleared before and checked after. */
    physfs.PHYSFS_getLastErrorCode();
    bool is_whole = physfs.PHYSFS_fileLength(file) == size &&
                    physfs.PHYSFS_readBytes(file, bytes.data, bytes.size) == size &&
                    physfs.PHYSFS_getLastErrorCode() == PHYSFS_ERR_OK;
    physfs.PHYSFS_close(file);
    return is_whole ? NULL : damaged;
}

static bool make_room(uint64_t size, dio_bytes *bytes, dio_place place, dio_report *report) {
    if (!dio_check_file_size(size, place, report))
        return false;
    *bytes = (dio_bytes){dio_reallocate(NULL, (size_t)size + 1, 1), (size_t)size};
    bytes->data[size] = 0;
    return true;
}

static bool conclude(const char *fault, dio_bytes *bytes, dio_place place, dio_report *report) {
    if (!fault)
        return true;
    free(bytes->data);
    *bytes = (dio_bytes){0};
    return dio_error(report, place, "%s", fault);
}

bool dio_physfs_read(const char *point, const char *path, dio_bytes *bytes, dio_place place,
                     dio_report *report) {
    char *mounted = dio_path_join(point, path);
    PHYSFS_Stat status;
    bool ok = physfs.PHYSFS_stat(mounted, &status)
                  ? make_room((uint64_t)status.filesize, bytes, place, report) &&
                        conclude(fill(mounted, *bytes), bytes, place, report)
                  : dio_error(report, place, "%s", why_unopened());
    free(mounted);
    return ok;
}

/* The folder is mounted only for the read, since one path cannot be mounted twice. */
bool dio_physfs_read_from_disk(const char *real_path, dio_bytes *bytes, dio_place place, dio_report *report) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *missing = dio_physfs_start();
    if (missing)
        return dio_error(report, place, "%s", missing);
    if (!make_room(dio_disk_examine(real_path).size, bytes, place, report))
        return false;
    const char *point = "diorama-folder", *leaf = dio_path_leaf(real_path);
    char *folder = dio_format("%.*s.", (int)(leaf - real_path), real_path),
         *mounted = dio_path_join(point, leaf);
    pthread_mutex_lock(&lock);
    const char *fault = physfs.PHYSFS_mount(folder, point, 1) ? fill(mounted, *bytes) : why_unopened();
    physfs.PHYSFS_unmount(folder);
    pthread_mutex_unlock(&lock);
    free(mounted);
    free(folder);
    return conclude(fault, bytes, place, report);
}

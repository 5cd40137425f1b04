#include "files/physics_fs.h"

#include "files/path.h"
#include "files/volume.h"

#include <physfs.h>
#include <pthread.h>
#include <string.h>

static void start(void) {
    if (!PHYSFS_isInit())
        PHYSFS_init(NULL);
}

static bool mount(const char *path, const char *point) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return PHYSFS_mount(path, point, 1);
}

static const char *last_error(void) {
    return PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode());
}

/* PhysicsFS knows a mount by its path. This one is unique, and still leads to the same bytes
 * after the file has been replaced on disk. */
static char *descriptor_path(int descriptor) {
    return dio_format("/dev/fd/%d", descriptor);
}

char *dio_physfs_mount(int descriptor) {
    char *path = descriptor_path(descriptor), *point = dio_format("diorama-%d", descriptor);
    if (!mount(path, point)) {
        free(point);
        point = NULL;
    }
    free(path);
    return point;
}

void dio_physfs_unmount(int descriptor) {
    char *path = descriptor_path(descriptor);
    PHYSFS_unmount(path);
    free(path);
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
    pthread_mutex_lock(&lock);
    bool ok = mount(folder, point) ? dio_physfs_read(point, leaf, bytes, place, report)
                                   : dio_error(report, place, "cannot read its folder: %s", last_error());
    PHYSFS_unmount(folder);
    pthread_mutex_unlock(&lock);
    free(folder);
    return ok;
}

#include "platform/shared_object.h"

#include "platform/disk.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *(*fallback)(const char *name);

static bool is_runtime(const char *name) {
    static const char *const beginnings[] = {"ld-",        "libc.",     "libm.",     "libmvec.",
                                             "libdl.",     "librt.",    "libutil.",  "libpthread.",
                                             "libresolv.", "libgcc_s.", "libstdc++."};
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++)
        if (strncmp(name, beginnings[i], strlen(beginnings[i])) == 0)
            return true;
    return false;
}

bool dio_shared_object_examine(const char *name, dio_shared_object *object) {
    void *handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    struct link_map *map;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) != 0)
        return false;
    *object = (dio_shared_object){.path = map->l_name};
    uintptr_t names = 0;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names;
    names += names < map->l_addr ? map->l_addr : 0; /* not every loader has moved it */
    int count = 0;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        const char *needed = (const char *)(names + entry->d_un.d_val);
        if (entry->d_tag == DT_NEEDED && !is_runtime(needed) && count < DIO_MAX_NEEDED_OBJECTS)
            object->needs[count++] = needed;
    }
    return true;
}

void *dio_shared_object_open(const char *name) {
    void *handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    return handle || !fallback ? handle : fallback(name);
}

void dio_shared_object_set_fallback(void *(*open)(const char *name)) {
    fallback = open;
}

static void *open_by_temporary_file(const char *folder, const void *data, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.diorama-XXXXXX", folder);
    dio_disk_writer writer = {mkstemp(path), 0};
    if (writer.file < 0)
        return NULL;
    dio_disk_write(&writer, data, size);
    void *handle =
        dio_disk_close(writer.file) && !writer.failure ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    unlink(path);
    return handle;
}

/* The loader takes only a file with a name. One in memory has a name where /proc is mounted. */
void *dio_shared_object_open_bytes(const void *data, size_t size) {
    char path[32];
    int file = dio_disk_open_bytes(data, size); /* never closed, or the next would have the same name */
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (access(path, R_OK) == 0)
        return dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    dio_disk_close(file);
    void *handle = open_by_temporary_file("/tmp", data, size);
    return handle ? handle : open_by_temporary_file(".", data, size);
}

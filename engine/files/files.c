/* The stack of mounts, and reading and watching the files in it. */
#include "base/hash.h"
#include "files/mounts.h"
#include "files/path.h"
#include "files/text.h"
#include "platform/libc.h"

#include <libdeflate.h>
#include <string.h>

dio_mount *dio_mount_raise(dio_files *files, dio_mount *mount) {
    DIO_EACH (stacked, files->mounts)
        if (*stacked == mount)
            return mount;
    DIO_PUSH(files->mounts, mount);
    dio_mount **at = &DIO_LAST(files->mounts);
    for (; at > files->mounts.items && at[-1]->rank <= mount->rank; at--)
        at[0] = at[-1];
    return *at = mount;
}

dio_mount *dio_mount_add(dio_files *files, dio_volume *volume, const char *folder, const char *name,
                         dio_rank rank) {
    dio_mount *mount = DIO_NEW(dio_mount, 1);
    *mount = (dio_mount){volume, dio_string_copy(folder), dio_string_copy(name), .rank = rank};
    DIO_PUSH(files->every_mount, mount);
    return dio_mount_raise(files, mount);
}

dio_mount *dio_mount_volume(dio_files *files, dio_volume *volume, const char *name, dio_rank rank) {
    DIO_PUSH(files->volumes, volume);
    return dio_mount_add(files, volume, "", name, rank);
}

dio_files *dio_files_create(void) {
    return DIO_NEW(dio_files, 1);
}

void dio_files_destroy(dio_files *files) {
    if (!files)
        return;
    DIO_EACH (known, files->known) {
        free((char *)(*known)->file.name);
        free((char *)(*known)->file.extension);
        free(*known);
    }
    DIO_EACH (mount, files->every_mount) {
        dio_names_free(&(*mount)->known);
        free((*mount)->folder);
        free((*mount)->name);
        free(*mount);
    }
    DIO_EACH (volume, files->volumes)
        (*volume)->kind->destroy(*volume);
    DIO_FREE(files->known);
    DIO_FREE(files->mounts);
    DIO_FREE(files->every_mount);
    DIO_FREE(files->volumes);
    dio_names_free(&files->scene_mounts);
    free(files);
}

/* By counting parts, since the volume may spell the folder in another case. */
const char *dio_mount_inner_path(const dio_mount *mount, const char *volume_path) {
    for (const char *part = mount->folder; part && *part; part = strchr(part + 1, '/')) {
        volume_path = dio_strchrnul(volume_path, '/');
        volume_path += *volume_path == '/';
    }
    return volume_path;
}

const dio_file *dio_mount_file(dio_files *files, dio_mount *mount, const char *volume_path) {
    uint32_t index = dio_names_get(&mount->known, volume_path);
    if (index != DIO_NOT_FOUND)
        return &files->known.items[index]->file;
    volume_path = dio_names_set(&mount->known, volume_path, (uint32_t)files->known.count);
    const char *path = dio_mount_inner_path(mount, volume_path);
    dio_known_file *known = DIO_NEW(dio_known_file, 1);
    known->file = (dio_file){path, dio_path_join(mount->name, path),
                             .extension = dio_path_key(dio_path_extension(path))};
    known->mount = mount;
    known->volume_path = volume_path;
    DIO_PUSH(files->known, known);
    return &known->file;
}

/* Stamps the file before it is read, so that a save during the read is noticed. */
void dio_files_watch(dio_files *files, const dio_file *file) {
    dio_known_file *known = (dio_known_file *)file;
    if (!known->was_read)
        known->stamp = dio_files_stamp(files, file);
    known->was_read = true;
}

dio_mount_stack dio_files_drop_scene_mounts(dio_files *files) {
    dio_mount_stack before = files->mounts;
    files->mounts = (dio_mount_stack){0};
    DIO_EACH (mount, before)
        if ((*mount)->rank != DIO_SCENE_MOUNT)
            DIO_PUSH(files->mounts, *mount);
    return before;
}

void dio_files_restore_mounts(dio_files *files, dio_mount_stack stack) {
    DIO_FREE(files->mounts);
    files->mounts = stack;
}

uint64_t dio_files_stamp(dio_files *files, const dio_file *file) {
    if (file->contents)
        return 1;
    const dio_known_file *known = (const dio_known_file *)file;
    return known->mount->volume->kind->stamp(known->mount->volume, known->volume_path);
}

static void add_to_checksum(dio_files *files, dio_known_file *known, dio_bytes bytes) {
    uint64_t sum = dio_hash_step(dio_hash_bytes(known->file.path, strlen(known->file.path)), bytes.size);
    sum = dio_hash_step(sum, libdeflate_crc32(0, bytes.data, bytes.size));
    if (sum != known->checksum)
        files->checksum = dio_hash_step(files->checksum, sum);
    known->checksum = sum;
}

uint64_t dio_files_checksum(const dio_files *files) {
    return files->checksum;
}

bool dio_files_read(dio_files *files, const dio_file *file, dio_bytes *bytes, dio_report *report) {
    if (file->contents) {
        *bytes = dio_bytes_copy(file->contents, (size_t)(file->end - file->contents));
        return true;
    }
    dio_known_file *known = (dio_known_file *)file;
    dio_files_watch(files, file);
    dio_volume *volume = known->mount->volume;
    *bytes = (dio_bytes){0};
    if (!volume->kind->read(volume, known->volume_path, bytes, DIO_IN_FILE(file->name), report))
        return false;
    add_to_checksum(files, known, *bytes);
    return true;
}

char *dio_files_read_text(dio_files *files, const dio_file *file, size_t *length, dio_report *report) {
    dio_bytes bytes;
    return dio_files_read(files, file, &bytes, report) ? dio_text_decode(bytes, file->name, length, report)
                                                       : NULL;
}

dio_file_list dio_files_list_read(dio_files *files) {
    dio_file_list list = {0};
    DIO_EACH (known, files->known)
        if ((*known)->was_read)
            DIO_PUSH(list, &(*known)->file);
    return list;
}

bool dio_files_changed(dio_files *files) {
    DIO_EACH (known, files->known)
        if ((*known)->was_read && (*known)->stamp != dio_files_stamp(files, &(*known)->file))
            return true;
    DIO_EACH (volume, files->volumes)
        if ((*volume)->kind->changed(*volume))
            return true;
    return false;
}

void dio_files_refresh(dio_files *files) {
    DIO_EACH (volume, files->volumes)
        (*volume)->kind->refresh(*volume);
    DIO_EACH (known, files->known)
        if ((*known)->was_read)
            (*known)->stamp = dio_files_stamp(files, &(*known)->file);
}

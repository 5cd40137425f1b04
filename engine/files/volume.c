#include "files/volume.h"

#include "base/budget.h"
#include "files/path.h"
#include "platform/disk.h"

#include <string.h>

static uint32_t first_alike(const dio_volume *volume, const char *path) {
    char *key = dio_path_key(path);
    uint32_t index = dio_names_get(&volume->keys, key);
    free(key);
    return index;
}

dio_entry *dio_index_get(const dio_volume *volume, const char *path, bool is_folder) {
    uint32_t exact = dio_names_get(&volume->paths[is_folder], path);
    if (exact != DIO_NOT_FOUND)
        return &volume->entries.items[exact];
    dio_entry *best = NULL;
    for (uint32_t i = first_alike(volume, path); i != DIO_NOT_FOUND;
         i = volume->entries.items[i].next_alike) {
        dio_entry *entry = &volume->entries.items[i];
        if (entry->is_folder == is_folder && (!best || strcmp(entry->path, best->path) < 0))
            best = entry;
    }
    return best;
}

dio_entry *dio_index_add(dio_volume *volume, const char *path, bool is_folder) {
    uint32_t index = dio_names_get(&volume->paths[is_folder], path);
    if (index != DIO_NOT_FOUND)
        return &volume->entries.items[index];
    if (*path) {
        char *folder = dio_path_folder(path);
        dio_index_add(volume, folder, true);
        free(folder);
    }
    index = (uint32_t)volume->entries.count;
    char *key = dio_path_key(path);
    DIO_PUSH(volume->entries, (dio_entry){.path = dio_names_set(&volume->paths[is_folder], path, index),
                                          .is_folder = is_folder,
                                          .next_alike = dio_names_get(&volume->keys, key)});
    dio_names_set(&volume->keys, key, index);
    free(key);
    return &DIO_LAST(volume->entries);
}

void dio_index_clear(dio_volume *volume) {
    DIO_EACH (entry, volume->entries) {
        free(entry->stored);
        free(entry->held.data);
        free(entry->fault);
    }
    DIO_FREE(volume->entries);
    dio_names_free(&volume->keys);
    dio_names_free(&volume->paths[false]);
    dio_names_free(&volume->paths[true]);
}

char *dio_index_find(dio_volume *volume, const char *path, bool is_folder) {
    const dio_entry *entry = dio_index_get(volume, path, is_folder);
    return entry ? dio_string_copy(entry->path) : NULL;
}

void dio_index_list(dio_volume *volume, const char *folder, dio_paths *paths) {
    char *folder_key = dio_path_key(folder);
    DIO_EACH (entry, volume->entries) {
        if (entry->is_folder)
            continue;
        char *key = dio_path_key(entry->path);
        const char *rest = dio_path_below(key, folder_key);
        if (rest && !dio_path_is_litter(rest))
            DIO_PUSH(*paths, dio_string_copy(entry->path));
        free(key);
    }
    free(folder_key);
}

bool dio_volume_refuses(const dio_volume *volume, const char *path) {
    return volume->refuses_hidden && dio_path_is_hidden(path);
}

void dio_paths_free(dio_paths *paths) {
    DIO_EACH (path, *paths)
        free(*path);
    DIO_FREE(*paths);
}

dio_bytes dio_bytes_copy(const void *data, size_t size) {
    dio_bytes copy = {DIO_NEW(uint8_t, size + 1), size};
    if (size)
        memcpy(copy.data, data, size);
    return copy;
}

uint64_t dio_stamp_mix(uint64_t stamp, uint64_t value) {
    stamp = (stamp ^ value) * 0x9e3779b97f4a7c15u;
    return (stamp ^ stamp >> 32) | 1;
}

uint64_t dio_stamp_on_disk(const char *path) {
    dio_disk_status status = dio_disk_examine(path);
    if (!status.kind)
        return 0;
    /* Its number tells of a save by renaming, and the change time of one that restores the date. */
    const uint64_t facts[] = {status.number, status.size, (uint64_t)status.changed_ns};
    uint64_t stamp = 0;
    for (size_t i = 0; i < DIO_COUNT(facts); i++)
        stamp = dio_stamp_mix(stamp, facts[i]);
    return stamp;
}

bool dio_check_file_size(uint64_t size, dio_place place, dio_report *report) {
    if (size <= DIO_MAX_FILE_BYTES)
        return dio_budget_check((size_t)size, place, report);
    return dio_error(report, place, "the file holds %ju bytes, over the limit of %zu MiB", (uintmax_t)size,
                     DIO_MAX_FILE_BYTES >> 20);
}

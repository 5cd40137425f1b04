/* Mounting a folder or archive that is itself found in the mounts. */
#include "files/mounts.h"
#include "files/path.h"

static bool mount_part(dio_files *files, dio_mount *holder, const char *path, bool is_folder, dio_rank rank,
                       dio_report *report) {
    char *name = dio_path_join(holder->name, dio_mount_inner_path(holder, path));
    char *identity = dio_format("%p %s", (void *)holder->volume, path);
    bool ok = true;
    uint32_t earlier = dio_names_get(&files->scene_mounts, identity);
    if (earlier != DIO_NOT_FOUND) {
        dio_mount_raise(files, files->every_mount.items[earlier]);
    } else {
        if (!is_folder)
            dio_files_watch(files, dio_mount_file(files, holder, path));
        dio_volume *archive =
            is_folder ? NULL : dio_archive_volume(holder->volume, path, DIO_IN_FILE(name), report);
        if (is_folder)
            dio_mount_add(files, holder->volume, path, name, rank);
        else if (archive)
            dio_mount_volume(files, archive, name, rank);
        ok = is_folder || archive;
        if (ok)
            dio_names_set(&files->scene_mounts, identity, (uint32_t)files->every_mount.count - 1);
    }
    free(identity);
    free(name);
    return ok;
}

bool dio_mount_found(dio_files *files, const dio_file *user, const char *name, dio_rank rank,
                     dio_report *report) {
    dio_paths paths = dio_search_paths(user, name);
    bool ok = false;
    char *found = NULL;
    for (size_t i = 0; i < 2 * paths.count && !found; i++) {
        bool is_folder = i % 2;
        dio_mount *holder = dio_mount_search(files, paths.items[i / 2], is_folder, &found);
        ok = holder && mount_part(files, holder, found, is_folder, rank, report);
    }
    free(found);
    dio_paths_free(&paths);
    return ok;
}

bool dio_files_mount_inner(dio_files *files, const dio_file *user, const char *name, dio_place place,
                           dio_report *report) {
    if (files->mounts.count >= DIO_MAX_MOUNTS)
        return dio_error(report, place, "there are more than %d mounts", DIO_MAX_MOUNTS);
    size_t errors = report->errors;
    if (dio_mount_found(files, user, name, DIO_SCENE_MOUNT, report))
        return true;
    if (report->errors == errors)
        dio_files_require(files, user, name, place, report); /* for its account of the miss */
    return false;
}

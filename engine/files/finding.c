/* From a name in somebody's file to a file in the mounts. */
#include "base/nearest.h"
#include "base/sort.h"
#include "files/mounts.h"
#include "files/path.h"

#include <string.h>

static char *find_in(const dio_mount *mount, const char *path, bool is_folder) {
    if (mount->rank == DIO_UNSEARCHED)
        return NULL;
    char *whole = dio_path_join(mount->folder, path);
    char *found = mount->volume->kind->find(mount->volume, whole, is_folder);
    free(whole);
    return found;
}

dio_mount *dio_mount_search(dio_files *files, const char *path, bool is_folder, char **volume_path) {
    DIO_EACH (mount, files->mounts)
        if ((*volume_path = find_in(*mount, path, is_folder)))
            return *mount;
    return NULL;
}

static void add_search_path(dio_paths *paths, const char *folder, const char *name) {
    char *path = dio_path_resolve(folder, name);
    bool is_new = path && strlen(path) <= DIO_MAX_PATH_BYTES;
    DIO_EACH (earlier, *paths)
        is_new = is_new && strcmp(*earlier, path) != 0;
    if (is_new)
        DIO_PUSH(*paths, path);
    else
        free(path);
}

static bool leaves_root(const char *folder, const char *name) {
    char *path = dio_path_resolve(folder, name);
    free(path);
    return !path;
}

dio_paths dio_search_paths(const dio_file *user, const char *name) {
    dio_paths paths = {0};
    char *beside = dio_path_folder(user ? user->path : "");
    /* ../a.png from the root means a file outside, not one at the root by way of scenes/. */
    if (!leaves_root(beside, name)) {
        add_search_path(&paths, beside, name);
        add_search_path(&paths, "", name);
        for (size_t i = 0; i < DIO_COUNT(dio_usual_folders); i++)
            add_search_path(&paths, dio_usual_folders[i], name);
    }
    free(beside);
    return paths;
}

const dio_file *dio_files_find(dio_files *files, const dio_file *user, const char *name) {
    dio_paths paths = dio_search_paths(user, name);
    const dio_file *file = NULL;
    for (size_t i = 0; i < paths.count && !file; i++) {
        char *found = NULL;
        dio_mount *mount = dio_mount_search(files, paths.items[i], false, &found);
        if (mount)
            file = dio_mount_file(files, mount, found);
        free(found);
    }
    dio_paths_free(&paths);
    if (files->observer)
        files->observer(files->observer_context, user, name, file);
    return file;
}

void dio_files_observe(dio_files *files, dio_find_observer *observer, void *context) {
    files->observer = observer;
    files->observer_context = context;
}

/* Looks among what the failed search has just had indexed: the neighbours of each place tried. */
static const char *nearest_leaf(dio_files *files, const dio_paths *tried) {
    dio_nearest nearest = {.word = dio_path_leaf(tried->items[0])};
    DIO_EACH (mount, files->mounts)
        DIO_EACH (path, *tried) {
            char *whole = dio_path_join((*mount)->folder, *path);
            size_t start = (size_t)(dio_path_leaf(whole) - whole);
            DIO_EACH (entry, (*mount)->volume->entries)
                if (!entry->is_folder && dio_path_leaf(entry->path) == entry->path + start &&
                    strncasecmp(entry->path, whole, start) == 0)
                    dio_nearest_offer(&nearest, entry->path + start);
            free(whole);
        }
    return nearest.match;
}

static bool is_absolute(const char *name) {
    return name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
}

static bool is_refused_as_hidden(const dio_files *files, const char *path) {
    DIO_EACH (mount, files->mounts)
        if (dio_volume_refuses((*mount)->volume, path))
            return true;
    return false;
}

const dio_file *dio_files_require(dio_files *files, const dio_file *user, const char *name, dio_place place,
                                  dio_report *report) {
    const dio_file *file = dio_files_find(files, user, name);
    if (file)
        return file;
    dio_paths tried = dio_search_paths(user, name);
    bool will_be_shown = report->errors < DIO_REPORT_LIMIT;
    const char *nearest = tried.count && will_be_shown ? nearest_leaf(files, &tried) : NULL;
    if (strlen(name) > DIO_MAX_PATH_BYTES)
        dio_error(report, place, "the file name is longer than %d bytes", DIO_MAX_PATH_BYTES);
    else if (is_absolute(name))
        dio_error(report, place,
                  "cannot find '%s': an absolute path is outside the project; name the file from the "
                  "project's folder, or use --root or --mount",
                  name);
    else if (!tried.count)
        dio_error(report, place, "'%s' is outside the project; give a --root that holds it", name);
    else if (is_refused_as_hidden(files, tried.items[0]))
        dio_error(report, place,
                  "'%s' is hidden, so it is read only if you give the project's folder as --root", name);
    else if (nearest)
        dio_error(report, place, "cannot find '%s'; did you mean '%s'?", name, nearest);
    else
        dio_error(report, place, "cannot find '%s' %sat the root, or in scenes, models, scripts or assets",
                  name, user ? "beside this file, " : "");
    dio_paths_free(&tried);
    return NULL;
}

/* `seen` maps each key to the mount that has it: files hide only those of lower mounts. */
static void list_mount(dio_files *files, uint32_t index, const char *folder, const char *extension,
                       dio_names *seen, dio_file_list *list) {
    dio_mount *mount = files->mounts.items[index];
    char *found = find_in(mount, folder, true);
    dio_paths paths = {0};
    if (found)
        mount->volume->kind->list(mount->volume, found, &paths);
    DIO_EACH (path, paths) {
        if (extension && strcasecmp(dio_path_extension(*path), extension) != 0)
            continue;
        const dio_file *file = dio_mount_file(files, mount, *path);
        char *key = dio_path_key(file->path);
        if (dio_names_get(seen, key) >= index) {
            dio_names_set(seen, key, index);
            DIO_PUSH(*list, file);
        }
        free(key);
    }
    dio_paths_free(&paths);
    free(found);
}

static int by_path(const void *a, const void *b) {
    return strcmp((*(const dio_file *const *)a)->path, (*(const dio_file *const *)b)->path);
}

void dio_file_list_sort(dio_file_list *list) {
    if (list->count)
        dio_stable_sort(list->items, list->count, sizeof(const dio_file *), by_path);
}

size_t dio_files_depth(const dio_files *files, const dio_file *file) {
    size_t depth = 0;
    while (depth < files->mounts.count && files->mounts.items[depth] != ((const dio_known_file *)file)->mount)
        depth++;
    return depth;
}

dio_file_list dio_files_list(dio_files *files, const char *folder, const char *extension) {
    dio_file_list list = {0};
    dio_names seen = {0};
    char *tidy = dio_path_resolve("", folder);
    for (uint32_t i = 0; tidy && i < files->mounts.count; i++)
        list_mount(files, i, tidy, extension, &seen, &list);
    dio_file_list_sort(&list);
    dio_names_free(&seen);
    free(tidy);
    return list;
}

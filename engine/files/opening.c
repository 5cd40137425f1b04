/* From what the user names on the command line to a root, mounts and the file to run. */
#include "files/inputs.h"
#include "files/mounts.h"
#include "files/path.h"
#include "files/zip_directory.h"
#include "platform/disk.h"
#include "platform/libc.h"
#include "platform/machine.h"

#include <errno.h>
#include <string.h>

static dio_disk_kind type_on_disk(const char *path) {
    return dio_disk_examine(path).kind;
}

/* By name as well as by content, so that a damaged archive is reported as one. */
static bool is_archive(const char *path) {
    static const char *const extensions[] = {"zip", "pk3", "pak", "7z"};
    for (size_t i = 0; i < DIO_COUNT(extensions); i++)
        if (strcasecmp(dio_path_extension(path), extensions[i]) == 0)
            return true;
    char start[5] = {0};
    int descriptor = dio_disk_open(path);
    if (descriptor < 0)
        return false;
    bool has_start = dio_disk_read_at(descriptor, start, 4, 0) == 4;
    dio_disk_close(descriptor);
    return has_start && (strcmp(start, "PK\3\4") == 0 || strcmp(start, "\177ELF") == 0 ||
                         strncmp(start, "MZ\x90", 3) == 0);
}

static char *resolve(const char *path, dio_report *report) {
    char *real = dio_disk_real_path(*path ? path : ".");
    if (!real)
        dio_error(report, DIO_IN_FILE(path), "cannot open it: %s", strerror(errno));
    return real;
}

static dio_mount *mount_from_disk(dio_files *files, const char *path, dio_rank rank, dio_report *report) {
    char *real = resolve(path, report);
    dio_volume *volume = NULL;
    if (real) {
        dio_inputs_add(real);
        volume = type_on_disk(real) == DIO_DISK_FOLDER
                     ? dio_folder_volume(real)
                     : dio_archive_volume(NULL, real, DIO_IN_FILE(path), report);
    }
    free(real);
    return volume ? dio_mount_volume(files, volume, strcmp(path, ".") == 0 ? "" : path, rank) : NULL;
}

static bool report_absent(dio_files *files, const char *path, dio_report *report) {
    return dio_error(report, DIO_IN_FILE(path), "there is no such file or folder%s",
                     files->mounts.count > 1 ? ", on disk or in the mounts" : "");
}

bool dio_files_mount(dio_files *files, const char *path, dio_report *report) {
    if (type_on_disk(path))
        return mount_from_disk(files, path, DIO_USER_MOUNT, report);
    size_t errors = report->errors;
    return dio_mount_found(files, NULL, path, DIO_USER_MOUNT, report) ||
           (report->errors == errors && report_absent(files, path, report));
}

static const dio_file *find_in_mounts(dio_files *files, const char *path, dio_report *report) {
    const dio_file *file = dio_files_find(files, NULL, path);
    if (!file)
        report_absent(files, path, report);
    return file;
}

/* The file at a real path on disk, if a mounted folder holds it. */
static const dio_file *find_real(dio_files *files, const char *real) {
    DIO_EACH (each, files->mounts) {
        dio_mount *mount = *each;
        const char *top = dio_volume_real_path(mount->volume);
        const char *path = top && !*mount->folder ? dio_path_below(real, top) : NULL;
        if (path && mount->rank != DIO_UNSEARCHED && !dio_volume_refuses(mount->volume, path))
            return dio_mount_file(files, mount, path);
    }
    return NULL;
}

/* The folder as the user would write it, unless the file is a link into another. */
static char *folder_of(const char *path, const char *real) {
    return dio_path_folder(dio_disk_is_link(path) ? real : path);
}

const dio_file *dio_files_admit(dio_files *files, const char *path, dio_report *report) {
    if (!type_on_disk(path))
        return find_in_mounts(files, path, report);
    char *real = resolve(path, report);
    const dio_file *file = real ? find_real(files, real) : NULL;
    if (real && !file) {
        char *folder = folder_of(path, real);
        dio_mount *mount = mount_from_disk(files, folder, DIO_UNSEARCHED, report);
        file = mount ? dio_mount_file(files, mount, dio_path_leaf(real)) : NULL;
        free(folder);
    }
    free(real);
    return file;
}

/* The folder above the file's, to free, if that is the root: a project keeps its files in the usual four.
 * So do many people in their home folders, which are no project. */
static char *project_above(const char *path, const char *real) {
    char *folder = folder_of(path, real), *real_folder = dio_path_folder(real);
    char *real_above = dio_path_folder(real_folder), *above = NULL;
    const char *leaf = dio_path_leaf(real_folder);
    if (dio_path_is_usual_folder(leaf) && !dio_disk_is_home_or_above(real_above)) {
        bool ends_in_leaf = strcmp(dio_path_leaf(folder), leaf) == 0 && !dio_disk_is_link(folder);
        above = ends_in_leaf ? dio_path_folder(folder) : dio_path_join(folder, "..");
    }
    free(real_above);
    free(real_folder);
    free(folder);
    return above;
}

static bool mount_root_of_loose_file(dio_files *files, const char *path, const char *real,
                                     dio_report *report) {
    char *above = project_above(path, real), *root = above ? above : folder_of(path, real);
    dio_mount *mount = mount_from_disk(files, root, DIO_ROOT, report);
    if (mount)
        mount->volume->refuses_hidden =
            above || dio_disk_is_home_or_above(dio_volume_real_path(mount->volume));
    free(root);
    return mount;
}

static const dio_file *open_loose_file(dio_files *files, const char *path, bool has_root,
                                       dio_report *report) {
    char *real = resolve(path, report);
    if (!real)
        return NULL;
    const dio_file *file = NULL;
    if (!has_root && mount_root_of_loose_file(files, path, real, report))
        file = dio_files_admit(files, path, report); /* though it may itself be hidden */
    if (has_root && !(file = find_real(files, real)))
        dio_error(report, DIO_IN_FILE(path), "the file is not inside the folder given as --root");
    free(real);
    const dio_file *patched = file ? dio_files_find(files, NULL, file->path) : NULL;
    return patched ? patched : file;
}

/* The length of the folders that hold everything, as when a project was zipped from outside. */
static size_t wrapping_length(const dio_paths *paths) {
    if (!paths->count)
        return 0;
    const char *first = paths->items[0];
    size_t common = strlen(first), length = 0;
    DIO_EACH (path, *paths)
        while (strncmp(*path, first, common) != 0)
            common--;
    for (const char *slash = strchr(first, '/'); slash && slash < first + common;
         slash = strchr(slash + 1, '/')) {
        char *folder = dio_format("%.*s", (int)(slash - first), first);
        bool is_usual = dio_path_is_usual_folder(dio_path_leaf(folder));
        free(folder);
        if (is_usual)
            break;
        length = (size_t)(slash - first);
    }
    return length;
}

static bool is_scene(const char *name) {
    return strcasecmp(dio_path_extension(name), "scn") == 0;
}

/* Only around a project: the maps/ of a pk3 must stay where it is. */
static void step_into_lone_folder(dio_mount *mount) {
    dio_paths paths = {0};
    mount->volume->kind->list(mount->volume, "", &paths);
    bool is_project = false;
    DIO_EACH (path, paths)
        is_project |= is_scene(*path) || strcasecmp(dio_path_leaf(*path), "main.lua") == 0;
    if (is_project) {
        free(mount->folder);
        mount->folder = dio_format("%.*s", (int)wrapping_length(&paths), paths.items[0]);
        char *name = dio_path_join(mount->name, mount->folder);
        free(mount->name);
        mount->name = name;
    }
    dio_paths_free(&paths);
}

static char *as_lines(dio_file_list list) {
    enum { MOST = 200 };
    dio_memory_stream text;
    FILE *stream = dio_memory_stream_open(&text);
    for (size_t i = 0; i < list.count && i < MOST; i++)
        fprintf(stream, "\n    %s", list.items[i]->path);
    if (list.count > MOST)
        fprintf(stream, "\n    and %zu more", list.count - MOST);
    return dio_memory_stream_close(&text);
}

/* What this one mount holds, whatever lies over it. */
static dio_file_list list_own(dio_files *files, dio_mount *mount, bool (*is_wanted)(const char *name)) {
    dio_paths paths = {0};
    dio_file_list list = {0};
    mount->volume->kind->list(mount->volume, mount->folder, &paths);
    DIO_EACH (path, paths)
        if (is_wanted(*path))
            DIO_PUSH(list, dio_mount_file(files, mount, *path));
    dio_paths_free(&paths);
    dio_file_list_sort(&list);
    return list;
}

static bool is_map(const char *name) {
    return strcasecmp(dio_path_extension(name), "bsp") == 0;
}

/* Its only scene, else its only map, else its only model. */
static const dio_file *choose_entry(dio_files *files, dio_mount *project, const char *path,
                                    dio_report *report) {
    const struct {
        bool (*is_wanted)(const char *name);
        const char *several;
    } kinds[] = {
        {is_scene, "there is no main.scn or main.lua, and more than one scene"},
        {is_map, "there is no scene, but there are maps"},
        {files->is_model, "there is no scene, and more than one model"},
    };
    for (size_t i = 0; i < DIO_COUNT(kinds) && kinds[i].is_wanted; i++) {
        dio_file_list choices = list_own(files, project, kinds[i].is_wanted);
        if (!choices.count)
            continue;
        bool may_open = choices.count == 1 && (kinds[i].is_wanted == is_scene || files->is_model);
        const dio_file *file = may_open ? dio_files_find(files, NULL, choices.items[0]->path) : NULL;
        char *lines = as_lines(choices);
        if (!file)
            dio_error(report, DIO_IN_FILE(path), "%s; choose one, as in: diorama %s --mount %s%s",
                      kinds[i].several, choices.items[0]->path, path, lines);
        free(lines);
        DIO_FREE(choices);
        return file;
    }
    dio_error(report, DIO_IN_FILE(path), "there is no main.scn, main.lua or other scene%s",
              files->is_model ? ", and no model in a known format" : "");
    return NULL;
}

void dio_files_recognise_models(dio_files *files, bool (*is_model)(const char *name)) {
    files->is_model = is_model;
}

static const dio_file *open_project(dio_files *files, const char *path, dio_report *report) {
    dio_mount *project = mount_from_disk(files, path, DIO_ROOT, report);
    if (!project)
        return NULL;
    if (!dio_volume_real_path(project->volume))
        step_into_lone_folder(project);
    const dio_file *file = dio_files_find(files, NULL, "main.scn");
    if (!file)
        file = dio_files_find(files, NULL, "main.lua");
    return file ? file : choose_entry(files, project, path, report);
}

const dio_file *dio_files_open(dio_files *files, const char *path, const char *root, dio_report *report) {
    if (root && !mount_from_disk(files, root, DIO_ROOT, report))
        return NULL;
    dio_disk_kind type = type_on_disk(path);
    if (!type)
        return find_in_mounts(files, path, report);
    if (type == DIO_DISK_STREAM) {
        dio_error(report, DIO_IN_FILE(path), "this is not an ordinary file; save it to one first");
        return NULL;
    }
    if (type == DIO_DISK_FILE &&
        ((files->is_model && files->is_model(path)) || !is_archive(path))) /* a 3MF is a zip */
        return open_loose_file(files, path, root, report);
    const dio_file *file = open_project(files, path, report);
    if (!file || !root || type != DIO_DISK_FOLDER)
        return file;
    /* Seen from the root instead, the project's files can reach above their own folder. */
    dio_mount *project = ((const dio_known_file *)file)->mount;
    if (project->rank != DIO_ROOT)
        return file;
    project->rank = DIO_UNSEARCHED;
    char *on_disk = dio_path_join(path, file->path);
    file = open_loose_file(files, on_disk, true, report);
    free(on_disk);
    return file;
}

char *dio_own_archive(void) {
    char *path = dio_own_program_path();
    int descriptor = path ? dio_disk_open(path) : -1;
    dio_zip_directory directory = {0};
    bool has_archive = descriptor >= 0 && dio_zip_directory_read(descriptor, &directory) && directory.count;
    dio_zip_directory_free(&directory);
    if (descriptor >= 0)
        dio_disk_close(descriptor);
    if (has_archive)
        return path;
    free(path);
    return NULL;
}

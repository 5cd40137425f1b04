/* From what the user names on the command line to a root, mounts and the file to run. */
#include "files/inputs.h"
#include "files/mounts.h"
#include "files/path.h"
#include "files/zip_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t type_on_disk(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* By name as well as by content, so that a damaged archive is reported as one. */
static bool is_archive(const char *path) {
    static const char *const extensions[] = {"zip", "pk3", "pak", "7z"};
    for (size_t i = 0; i < DIO_COUNT(extensions); i++)
        if (strcasecmp(dio_path_extension(path), extensions[i]) == 0)
            return true;
    char start[5] = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool has_start = read(descriptor, start, 4) == 4;
    close(descriptor);
    return has_start && (strcmp(start, "PK\3\4") == 0 || strcmp(start, "\177ELF") == 0);
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static char *resolve(const char *path, dio_report *report) {
    char *real = realpath(*path ? path : ".", NULL);
    if (!real)
        dio_error(report, DIO_IN_FILE(path), "cannot open it: %s", strerror(errno));
    return real;
}

static dio_mount *mount_from_disk(dio_files *files, const char *path, dio_rank rank, dio_report *report) {
    char *real = resolve(path, report);
    dio_volume *volume = NULL;
    if (real) {
        dio_inputs_add(real);
        volume = S_ISDIR(type_on_disk(real)) ? dio_folder_volume(real)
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
        if (path && mount->rank != DIO_UNSEARCHED)
            return dio_mount_file(files, mount, path);
    }
    return NULL;
}

/* The folder as the user would write it, unless the file is a link into another. */
static char *folder_of(const char *path, const char *real) {
    return dio_path_folder(is_link(path) ? real : path);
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

/* Its folder, or the one above if that is one of the usual four. */
static char *root_of_loose_file(const char *path, const char *real) {
    char *folder = folder_of(path, real), *real_folder = dio_path_folder(real);
    const char *leaf = dio_path_leaf(real_folder);
    if (dio_path_is_usual_folder(leaf)) {
        bool ends_in_leaf = strcmp(dio_path_leaf(folder), leaf) == 0 && !is_link(folder);
        char *above = ends_in_leaf ? dio_path_folder(folder) : dio_path_join(folder, "..");
        free(folder);
        folder = above;
    }
    free(real_folder);
    return folder;
}

static const dio_file *open_loose_file(dio_files *files, const char *path, bool has_root,
                                       dio_report *report) {
    char *real = resolve(path, report);
    if (!real)
        return NULL;
    char *root = has_root ? NULL : root_of_loose_file(path, real);
    bool is_rooted = has_root || mount_from_disk(files, root, DIO_ROOT, report);
    const dio_file *file = is_rooted ? find_real(files, real) : NULL;
    if (is_rooted && !file)
        dio_error(report, DIO_IN_FILE(path), "the file is not inside the folder given as --root");
    free(root);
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

/* Only around a project: the maps/ of a pk3 must stay where it is. */
static void step_into_lone_folder(dio_mount *mount) {
    dio_paths paths = {0};
    mount->volume->kind->list(mount->volume, "", &paths);
    bool is_project = false;
    DIO_EACH (path, paths)
        is_project |= strcasecmp(dio_path_extension(*path), "scn") == 0 ||
                      strcasecmp(dio_path_leaf(*path), "main.lua") == 0;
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
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    for (size_t i = 0; i < list.count && i < MOST; i++)
        fprintf(stream, "\n    %s", list.items[i]->path);
    if (list.count > MOST)
        fprintf(stream, "\n    and %zu more", list.count - MOST);
    fclose(stream);
    return text;
}

/* What this one mount holds, whatever lies over it. */
static dio_file_list list_own(dio_files *files, dio_mount *mount, const char *extension) {
    dio_paths paths = {0};
    dio_file_list list = {0};
    mount->volume->kind->list(mount->volume, mount->folder, &paths);
    DIO_EACH (path, paths)
        if (strcasecmp(dio_path_extension(*path), extension) == 0)
            DIO_PUSH(list, dio_mount_file(files, mount, *path));
    dio_paths_free(&paths);
    dio_file_list_sort(&list);
    return list;
}

static void report_no_entry(dio_files *files, dio_mount *project, dio_file_list scenes, const char *path,
                            dio_report *report) {
    dio_file_list maps = list_own(files, project, "bsp");
    dio_file_list choices = scenes.count ? scenes : maps;
    char *lines = as_lines(choices);
    if (choices.count)
        dio_error(report, DIO_IN_FILE(path), "%s; choose one, as in: diorama %s --mount %s%s",
                  scenes.count ? "there is no main.scn or main.lua, and more than one scene"
                               : "there is no scene, but there are maps",
                  choices.items[0]->path, path, lines);
    else
        dio_error(
            report, DIO_IN_FILE(path),
            "there is no main.scn, main.lua or other scene; to open a model in it: diorama MODEL --mount %s",
            path);
    free(lines);
    DIO_FREE(maps);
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
    if (file)
        return file;
    dio_file_list scenes = list_own(files, project, "scn");
    if (scenes.count == 1)
        file = dio_files_find(files, NULL, scenes.items[0]->path);
    if (!file)
        report_no_entry(files, project, scenes, path, report);
    DIO_FREE(scenes);
    return file;
}

const dio_file *dio_files_open(dio_files *files, const char *path, const char *root, dio_report *report) {
    if (root && !mount_from_disk(files, root, DIO_ROOT, report))
        return NULL;
    mode_t type = type_on_disk(path);
    if (!type)
        return find_in_mounts(files, path, report);
    if (!S_ISDIR(type) && !S_ISREG(type)) {
        dio_error(report, DIO_IN_FILE(path), "this is not an ordinary file; save it to one first");
        return NULL;
    }
    if (S_ISREG(type) && !is_archive(path))
        return open_loose_file(files, path, root, report);
    const dio_file *file = open_project(files, path, report);
    if (!file || !root || !S_ISDIR(type))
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
    int descriptor = open(DIO_OWN_PROGRAM, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    dio_zip_directory directory = {0};
    bool has_archive = dio_zip_directory_read(descriptor, &directory) && directory.count;
    dio_zip_directory_free(&directory);
    close(descriptor);
    return has_archive ? realpath(DIO_OWN_PROGRAM, NULL) : NULL;
}

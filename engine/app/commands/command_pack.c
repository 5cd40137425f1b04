/* diorama pack: a project, checked, as one zip or as one program with the zip on its end. */
#include "app/commands/commands.h"
#include "app/commands/result.h"
#include "app/output/file_names.h"
#include "app/output/video.h"
#include "app/playback.h"
#include "base/names.h"
#include "files/output.h"
#include "files/path.h"
#include "files/zip_directory.h"
#include "files/zip_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct packing {
    const dio_options *options;
    dio_files *files;
    dio_file_list contents;
    dio_names used; /* the paths that checking has read */
} packing;

static void check(packing *pack, const dio_file *file, dio_report *report) {
    const dio_options *options = pack->options;
    char *on_disk = dio_path_join(options->input, file->path);
    dio_runtime_options setup = dio_playback_options(options);
    setup.file = on_disk;
    setup.root = options->input;
    setup.print_to = fopen("/dev/null", "we");
    dio_runtime *runtime = dio_runtime_open(&setup, report);
    if (runtime) {
        if (dio_runtime_advance(runtime, 0, report)) /* a script names its files as it goes */
            dio_playback_dry_run(runtime, options, report);
        dio_file_list read = dio_files_list_read(dio_runtime_files(runtime));
        DIO_EACH (each, read)
            if (strcmp((*each)->path, file->path) != 0)
                dio_names_set(&pack->used, (*each)->path, 0);
        DIO_FREE(read);
    }
    dio_runtime_close(runtime);
    if (setup.print_to)
        fclose(setup.print_to);
    free(on_disk);
}

static bool is_used(const packing *pack, const dio_file *file) {
    return dio_names_get(&pack->used, file->path) != DIO_NOT_FOUND;
}

/* Those that nothing has loaded yet may be loaded later, at the press of a key. One that fails
 * alone is excused if another includes it, since a fragment need not stand by itself. */
static void check_unused(packing *pack, const dio_file *entry, const char *extension, dio_report *report) {
    dio_file_list doubtful = {0};
    DIO_EACH (file, pack->contents) {
        if (*file == entry || strcmp((*file)->extension, extension) != 0 || is_used(pack, *file))
            continue;
        dio_report alone = {0};
        check(pack, *file, &alone);
        if (alone.errors)
            DIO_PUSH(doubtful, *file);
        dio_report_clear(&alone);
    }
    DIO_EACH (file, doubtful)
        if (!is_used(pack, *file))
            check(pack, *file, report);
    DIO_FREE(doubtful);
}

/* Whether it is a zip, or a program with one on its end, that holds the project's own first file. */
static bool is_earlier_pack(const dio_file *file, const dio_file *entry) {
    int descriptor = entry ? open(file->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return false;
    dio_zip_directory directory = {0};
    bool holds_entry = false;
    if (dio_zip_directory_read(descriptor, &directory))
        DIO_EACH (each, directory)
            holds_entry |= strcmp(each->name, entry->path) == 0;
    dio_zip_directory_free(&directory);
    close(descriptor);
    return holds_entry;
}

/* Made from the project, and no part of it. A GIF may be a texture. */
static bool is_product(const dio_file *file, const dio_file *entry) {
    return (dio_video_is_named(file->name) && strcmp(file->extension, "gif") != 0) ||
           is_earlier_pack(file, entry);
}

/* Takes out earlier packs and videos, and puts in whatever looks like litter but is really used. */
static bool choose_contents(packing *pack, const dio_file *entry, dio_report *report) {
    dio_file_list *contents = &pack->contents;
    for (size_t i = 0; i < pack->used.capacity; i++) {
        const char *path = pack->used.entries[i].name;
        const dio_file *file =
            path && dio_path_is_litter(path) ? dio_files_find(pack->files, NULL, path) : NULL;
        if (file)
            DIO_PUSH(*contents, file);
    }
    for (size_t i = contents->count; i--;) {
        const dio_file *file = contents->items[i];
        bool is_output = dio_name_is_same(file->name, pack->options->output);
        bool is_needed = file == entry || is_used(pack, file);
        if (is_output && is_needed)
            return dio_error(report, DIO_IN_FILE(file->name),
                             "the project uses this file; pack to another name");
        if (!is_output && (is_needed || !is_product(file, entry)))
            continue;
        if (!is_output)
            fprintf(stderr, "%s: note: left out, as a video or an earlier pack\n", file->name);
        contents->items[i] = contents->items[--contents->count];
    }
    dio_file_list_sort(contents);
    return contents->count ||
           dio_error(report, DIO_IN_FILE(pack->options->input), "there is nothing to pack");
}

static bool copy_own_program(FILE *stream, dio_report *report) {
    FILE *program = fopen(DIO_OWN_PROGRAM, "rbe");
    char block[1 << 16];
    for (size_t size; program && (size = fread(block, 1, sizeof block, program));)
        fwrite(block, 1, size, stream);
    bool ok = (program && !ferror(program)) ||
              dio_error(report, DIO_IN_FILE(DIO_OWN_PROGRAM), "cannot read it: %s", strerror(errno));
    if (program)
        fclose(program);
    return ok;
}

static bool write_pack(const packing *pack, dio_report *report) {
    dio_output *output = dio_output_open(pack->options->output, report);
    if (!output)
        return false;
    FILE *stream = dio_output_stream(output);
    if (pack->options->exe)
        dio_output_make_executable(output);
    if ((!pack->options->exe || copy_own_program(stream, report)) &&
        dio_zip_write(pack->files, pack->contents, stream, report))
        return dio_output_commit(output, report);
    dio_output_abandon(output);
    return false;
}

/* A patch has no file to run, so that is only a warning. */
static const dio_file *open_folder(packing *pack, dio_report *report) {
    const dio_options *options = pack->options;
    dio_report ignored = {0};
    const dio_file *entry =
        dio_files_open(pack->files, options->input, NULL, options->exe ? report : &ignored);
    dio_report_clear(&ignored);
    if (!entry && !options->exe)
        dio_warning(report, DIO_IN_FILE(options->input),
                    "with no main.scn, main.lua or single scene, the archive can be mounted but not run");
    return entry;
}

static bool check_usage(const dio_options *options, dio_report *report) {
    const char *ending = dio_path_extension(options->output);
    if (options->root)
        return dio_error(report, DIO_IN_FILE(NULL),
                         "pack takes no --root: the folder that it packs is the root");
    if (!options->exe && *ending && strcasecmp(ending, "zip") != 0 && strcasecmp(ending, "pk3") != 0)
        return dio_error(report, DIO_IN_FILE(options->output), "pack writes a .zip or a .pk3");
    return true;
}

dio_exit dio_command_pack(const dio_options *options, dio_report *report) {
    if (!check_usage(options, report))
        return DIO_EXIT_USAGE;
    struct stat status;
    if (stat(options->input, &status) != 0 || !S_ISDIR(status.st_mode)) {
        dio_error(report, DIO_IN_FILE(options->input), "this is not a folder");
        return DIO_EXIT_FAILED;
    }
    packing pack = {.options = options, .files = dio_files_create()};
    const dio_file *entry = open_folder(&pack, report);
    pack.contents = dio_files_list(pack.files, "", NULL);
    if (entry)
        check(&pack, entry, report);
    if (!report->errors)
        check_unused(&pack, entry, "scn", report);
    if (!report->errors)
        check_unused(&pack, entry, "3do", report);
    bool ok = !dio_command_is_stopped(options, report) && choose_contents(&pack, entry, report) &&
              write_pack(&pack, report);
    if (ok)
        dio_result_conclude(stderr, "Packed %zu file%s into %s", pack.contents.count,
                            pack.contents.count == 1 ? "" : "s", options->output);
    dio_names_free(&pack.used);
    DIO_FREE(pack.contents);
    dio_files_destroy(pack.files);
    return ok ? DIO_EXIT_OK : DIO_EXIT_FAILED;
}

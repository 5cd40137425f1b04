/* diorama pack: a project, checked, as one zip or as one program with the zip on its end. */
#include "app/commands/commands.h"
#include "app/commands/pack_program.h"
#include "app/commands/result.h"
#include "app/output/file_names.h"
#include "app/output/video.h"
#include "app/playback.h"
#include "asset/font/fonts.h"
#include "base/names.h"
#include "base/terminal.h"
#include "files/output.h"
#include "files/path.h"
#include "files/zip_directory.h"
#include "files/zip_writer.h"
#include "platform/disk.h"
#include "platform/libc.h"

#include <string.h>

typedef struct packing {
    const dio_options *options;
    dio_files *files;
    const dio_file *entry; /* the file to run, or NULL */
    dio_file_list contents;
    dio_names used;        /* the paths that checking has read */
    dio_file_list shown;   /* the scenes that load by themselves, and hold something to see */
    dio_zip_extras extras; /* solved light, the system's fonts, and what a program needs */
    dio_bytes program;     /* to stand before the zip, if there is any data */
} packing;

static void carry_light(packing *pack, dio_runtime *runtime, dio_report *report) {
    dio_zip_extra light;
    light.bytes = dio_runtime_solve_light(runtime, &light.path, report);
    if (light.bytes.data && !dio_zip_extras_hold(pack->extras, light.path)) {
        DIO_PUSH(pack->extras, light);
    } else {
        free(light.path);
        free(light.bytes.data);
    }
}

/* A font that was read, though its name does not find it, is one of the system's. */
static void carry_if_system_font(packing *pack, dio_files *files, const dio_file *file, dio_report *report) {
    if (!dio_is_font_name(file->path) || dio_files_find(files, NULL, file->path) == file)
        return;
    dio_zip_extra font = {.path = dio_path_join(DIO_FALLBACK_FOLDER, dio_path_leaf(file->path))};
    if (!dio_zip_extras_hold(pack->extras, font.path) && dio_files_read(files, file, &font.bytes, report)) {
        dio_terminal_print(stderr, "%s: note: the text needs this font, so it is packed too\n", file->name);
        DIO_PUSH(pack->extras, font);
    } else {
        free(font.path);
    }
}

static void check(packing *pack, const dio_file *file, bool wants_light, dio_report *report) {
    const dio_options *options = pack->options;
    char *on_disk = dio_path_join(options->input, file->path);
    char unread[1];
    dio_runtime_options setup = dio_playback_options(options);
    setup.file = on_disk;
    setup.root = options->input;
    setup.print_to = dio_buffer_stream_open(unread, sizeof unread);
    setup.compile_only = file != pack->entry && strcmp(file->extension, "lua") == 0; /* it may be a module */
    dio_runtime *runtime = dio_runtime_open(&setup, report);
    if (runtime) {
        bool has_started = dio_runtime_advance(runtime, 0, report);
        if (has_started && wants_light)
            carry_light(pack, runtime, report);
        if (has_started && !wants_light && strcmp(file->extension, "scn") == 0 &&
            dio_scene_census(dio_runtime_scene(runtime)).objects)
            DIO_PUSH(pack->shown, file);
        if (has_started) /* a script names its files as it goes */
            dio_playback_dry_run(runtime, options, (dio_range){0}, report);
        dio_file_list read = dio_files_list_read(dio_runtime_files(runtime));
        DIO_EACH (each, read)
            carry_if_system_font(pack, dio_runtime_files(runtime), *each, report);
        DIO_EACH (each, read)
            if (strcmp((*each)->path, file->path) != 0)
                dio_names_set(&pack->used, (*each)->path, 0);
        DIO_FREE(read);
    }
    dio_runtime_close(runtime);
    fclose(setup.print_to);
    free(on_disk);
}

static bool is_used(const packing *pack, const dio_file *file) {
    return dio_names_get(&pack->used, file->path) != DIO_NOT_FOUND;
}

/* Those that nothing has loaded yet may be loaded later, at the press of a key. One that fails
 * alone is excused if another includes it, since a fragment need not stand by itself. */
static void check_unused(packing *pack, const char *extension, dio_report *report) {
    dio_file_list doubtful = {0};
    DIO_EACH (file, pack->contents) {
        if (*file == pack->entry || strcmp((*file)->extension, extension) != 0 || is_used(pack, *file))
            continue;
        dio_report alone = {0};
        check(pack, *file, false, &alone);
        if (alone.errors)
            DIO_PUSH(doubtful, *file);
        dio_report_clear(&alone);
    }
    DIO_EACH (file, doubtful)
        if (!is_used(pack, *file))
            check(pack, *file, false, report);
    DIO_FREE(doubtful);
}

/* Whether it is a zip, or a program with one on its end, that holds a file of this path. */
static bool archive_holds(const char *archive, const char *path) {
    int descriptor = dio_disk_open(archive);
    if (descriptor < 0)
        return false;
    dio_zip_directory directory = {0};
    bool holds = false;
    if (dio_zip_directory_read(descriptor, &directory))
        DIO_EACH (each, directory)
            holds |= strcmp(each->name, path) == 0;
    dio_zip_directory_free(&directory);
    dio_disk_close(descriptor);
    return holds;
}

/* Made from the project, and no part of it. A GIF may be a texture. */
static bool is_product(const packing *pack, const dio_file *file) {
    return (dio_video_is_named(file->name) && strcmp(file->extension, "gif") != 0) ||
           (pack->entry && archive_holds(file->name, pack->entry->path));
}

/* A patch has no file to run, so any of its files will do to recognise an earlier pack of it. */
static bool is_earlier_pack(const packing *pack, const dio_file *file) {
    if (pack->entry)
        return archive_holds(file->name, pack->entry->path);
    DIO_EACH (other, pack->contents)
        if (*other != file && archive_holds(file->name, (*other)->path))
            return true;
    return false;
}

/* Takes out earlier packs and videos, and puts in whatever looks like litter but is really used. */
static bool choose_contents(packing *pack, dio_report *report) {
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
        bool is_needed = file == pack->entry || is_used(pack, file);
        if (is_output && is_needed)
            return dio_error(report, DIO_IN_FILE(file->name),
                             "the project uses this file; pack to another name");
        if (is_output && !is_earlier_pack(pack, file))
            return dio_error(report, DIO_IN_FILE(file->name),
                             "this file is part of the project; pack to another name");
        if (!is_output && (is_needed || !is_product(pack, file)))
            continue;
        if (!is_output)
            dio_terminal_print(stderr, "%s: note: left out, as a video or an earlier pack\n", file->name);
        contents->items[i] = contents->items[--contents->count];
    }
    dio_file_list_sort(contents);
    return contents->count ||
           dio_error(report, DIO_IN_FILE(pack->options->input), "there is nothing to pack");
}

/* The other scenes are those that stand by themselves. Each gets its light, as the first did. */
static void add_scenes(packing *pack) {
    dio_memory_stream list;
    fprintf(dio_memory_stream_open(&list), "%s\n", pack->entry->path);
    DIO_EACH (file, pack->shown) {
        if (*file == pack->entry || is_used(pack, *file))
            continue;
        fprintf(list.stream, "%s\n", (*file)->path);
        dio_report known = {0};
        if (!pack->options->unsolved)
            check(pack, *file, true, &known);
        dio_report_clear(&known);
    }
    dio_memory_stream_close(&list);
    DIO_PUSH(pack->extras,
             (dio_zip_extra){dio_string_copy(DIO_SCENE_LIST), {(uint8_t *)list.data, list.size}});
}

static bool add_program(packing *pack, dio_report *report) {
    add_scenes(pack);
    return dio_pack_libraries(pack->options, pack->contents, &pack->extras, report) &&
           !dio_command_is_stopped(pack->options, report);
}

static bool write_pack(const packing *pack, dio_report *report) {
    dio_output *output = dio_output_open(pack->options->output, report);
    if (!output)
        return false;
    FILE *stream = dio_output_stream(output);
    if (pack->program.data) {
        dio_output_make_executable(output);
        fwrite(pack->program.data, 1, pack->program.size, stream);
    }
    if (dio_zip_write(pack->files, pack->contents, pack->extras, stream, report))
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
    bool is_for_windows = dio_pack_is_for_windows(options);
    if (is_for_windows && !options->exe)
        return dio_error(report, (dio_place){0}, "--for needs --exe; a zip is the same for every system");
    if (options->runtime && !is_for_windows)
        return dio_error(report, (dio_place){0}, "--runtime needs --exe --for windows");
    if (is_for_windows && strcasecmp(ending, "exe") != 0)
        return dio_error(report, DIO_IN_FILE(options->output),
                         "Windows runs a program only if its name ends in .exe");
    if (!options->exe && *ending && strcasecmp(ending, "zip") != 0 && strcasecmp(ending, "pk3") != 0)
        return dio_error(report, DIO_IN_FILE(options->output), "pack writes a .zip or a .pk3");
    return true;
}

/* A message about a file outside the project ends by advising --root, which cannot help a pack. */
static void replace_root_advice(dio_report *report) {
    DIO_EACH (each, report->diagnostics) {
        const char *advice = strrchr(each->message, ';');
        if (!advice || !strstr(advice, "--root"))
            continue;
        char *message = dio_format("%.*s; a pack holds only its own folder, so copy the file into it",
                                   (int)(advice - each->message), each->message);
        free(each->message);
        each->message = message;
    }
}

dio_exit dio_command_pack(const dio_options *options, dio_report *report) {
    if (!check_usage(options, report))
        return DIO_EXIT_USAGE;
    if (dio_disk_examine(options->input).kind != DIO_DISK_FOLDER) {
        dio_error(report, DIO_IN_FILE(options->input), "this is not a folder");
        return DIO_EXIT_FAILED;
    }
    dio_bytes program = options->exe ? dio_pack_runtime(options, report) : (dio_bytes){0};
    if (options->exe && !program.data)
        return DIO_EXIT_FAILED;
    packing pack = {.options = options, .files = dio_files_create(), .program = program};
    pack.entry = open_folder(&pack, report);
    pack.contents = dio_files_list(pack.files, "", NULL);
    if (pack.entry)
        check(&pack, pack.entry, !options->unsolved, report);
    static const char *const checked[] = {"scn", "3do", "lua"};
    for (size_t i = 0; i < DIO_COUNT(checked) && !report->errors; i++)
        check_unused(&pack, checked[i], report);
    bool ok = !dio_command_is_stopped(options, report) && choose_contents(&pack, report) &&
              (!options->exe || add_program(&pack, report)) && write_pack(&pack, report);
    replace_root_advice(report);
    if (ok)
        dio_result_conclude(stderr, "Packed %zu file%s into %s", pack.contents.count,
                            pack.contents.count == 1 ? "" : "s", options->output);
    DIO_EACH (extra, pack.extras) {
        free(extra->path);
        free(extra->bytes.data);
    }
    DIO_FREE(pack.extras);
    DIO_FREE(pack.shown);
    free(program.data);
    dio_names_free(&pack.used);
    DIO_FREE(pack.contents);
    dio_files_destroy(pack.files);
    return ok ? DIO_EXIT_OK : DIO_EXIT_FAILED;
}

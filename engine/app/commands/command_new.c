/* diorama new FOLDER: a small working project, with the definitions that editors complete from. */
#include "app/commands/commands.h"
#include "app/output/file_names.h"
#include "base/embed.h"
#include "base/terminal.h"
#include "files/output.h"
#include "formats/kit/kit.h"
#include "platform/disk.h"

#include <errno.h>
#include <string.h>

DIO_EMBED(template_scene, "app/template/main.scn");
DIO_EMBED(template_model, "app/template/roof.3do");
DIO_EMBED(template_tour, "app/template/tour.lua");
DIO_EMBED(house_scene, "app/template/house/main.scn");
DIO_EMBED(house_shell, "app/template/house/shell.scn");
DIO_EMBED(house_rooms, "app/template/house/rooms.scn");
DIO_EMBED(house_garden, "app/template/house/garden.scn");
DIO_EMBED(house_tour, "app/template/house/tour.lua");
DIO_EMBED(template_settings, "app/template/luarc.json");
DIO_EMBED(tour_definitions, "script/definitions/tours.lua");
DIO_EMBED(world_definitions, "script/definitions/world.lua");
DIO_EMBED(scene_definitions, "script/definitions/scene.lua");
DIO_EMBED(drawing_definitions, "script/definitions/drawing.lua");

#define TEXT(name, text) \
    { name, .contents = (text), .end = text##_end }

/* Each ends with one whose path is NULL. */
static const dio_file basic_files[] = {
    TEXT("main.scn", template_scene), TEXT("roof.3do", template_model), TEXT("tour.lua", template_tour), {0}};
static const dio_file house_files[] = {TEXT("main.scn", house_scene),  TEXT("shell.scn", house_shell),
                                       TEXT("rooms.scn", house_rooms), TEXT("garden.scn", house_garden),
                                       TEXT("tour.lua", house_tour),   {0}};
static const dio_file editor_files[] = {
    TEXT(".luarc.json", template_settings),
    TEXT(".diorama/tours.lua", tour_definitions),
    TEXT(".diorama/world.lua", world_definitions),
    TEXT(".diorama/scene.lua", scene_definitions),
    TEXT(".diorama/drawing.lua", drawing_definitions),
    {0},
};

static const struct {
    const dio_file *files[2];
    const char *advice;
} templates[] = {
    [DIO_TEMPLATE_BASIC] = {{basic_files, editor_files},
                            "Give that folder to diorama, then edit its main.scn and tour.lua"},
    [DIO_TEMPLATE_HOUSE] = {{house_files, editor_files},
                            "Give that folder to diorama, then edit its shell.scn and rooms.scn"},
    [DIO_TEMPLATE_KIT] = {{dio_kit_files}, "Its catalogue.scn shows every part"},
};

static size_t size_of(const dio_file *source) {
    return (size_t)(source->end - source->contents);
}

static bool holds(const char *path, const dio_file *source) {
    size_t size = size_of(source);
    int file = dio_disk_open(path);
    if (file < 0)
        return false;
    char *contents = DIO_NEW(char, size + 1);
    bool is_same = dio_disk_read_at(file, contents, size + 1, 0) == (int64_t)size &&
                   memcmp(contents, source->contents, size) == 0;
    dio_disk_close(file);
    free(contents);
    return is_same;
}

/* What a failed run left behind is no obstacle, unless it has been edited since. */
static bool is_free(char *path, const dio_file *source, dio_report *report) {
    return !dio_name_is_taken(path) || holds(path, source) ||
           dio_error(report, DIO_IN_FILE(path), "this already exists, so nothing was written");
}

static bool is_written(char *path, const dio_file *source, dio_report *report) {
    return dio_name_is_taken(path);
}

static bool make_folders_for(char *path, dio_report *report) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!dio_disk_make_folder(path))
            return dio_error(report, DIO_IN_FILE(path), "cannot make this folder: %s", strerror(errno));
    }
    return true;
}

static bool write_file(char *path, const dio_file *source, dio_report *report) {
    return is_written(path, source, report) ||
           (make_folders_for(path, report) &&
            dio_output_save(path, source->contents, size_of(source), report));
}

static bool for_each_file(const dio_options *options, bool (*step)(char *, const dio_file *, dio_report *),
                          dio_report *report) {
    bool succeeded = true;
    for (int i = 0; i < 2; i++)
        for (const dio_file *file = templates[options->template].files[i]; file && file->path && succeeded;
             file++) {
            char *path = dio_format("%s/%s", options->input, file->path);
            succeeded = step(path, file, report);
            free(path);
        }
    return succeeded;
}

dio_exit dio_command_new(const dio_options *options, dio_report *report) {
    const char *folder = options->input;
    if (!folder[0]) {
        dio_error(report, (dio_place){0}, "the folder's name is empty");
        return DIO_EXIT_USAGE;
    }
    if (!for_each_file(options, is_free, report))
        return DIO_EXIT_FAILED;
    if (for_each_file(options, is_written, report)) {
        dio_error(report, DIO_IN_FILE(folder), "this project already exists, so nothing was written");
        return DIO_EXIT_FAILED;
    }
    if (!for_each_file(options, write_file, report))
        return DIO_EXIT_FAILED;
    dio_terminal_print(stderr, "Wrote a project in %s. %s.\n", folder, templates[options->template].advice);
    return DIO_EXIT_OK;
}

/* diorama new FOLDER: a small working project, with the definitions that editors complete from. */
#include "app/commands/commands.h"
#include "app/output/file_names.h"
#include "base/embed.h"
#include "base/terminal.h"
#include "files/output.h"
#include "platform/disk.h"

#include <errno.h>
#include <string.h>

DIO_EMBED(template_scene, "app/template/main.scn");
DIO_EMBED(template_model, "app/template/roof.3do");
DIO_EMBED(template_tour, "app/template/tour.lua");
DIO_EMBED(template_settings, "app/template/luarc.json");
DIO_EMBED(tour_definitions, "script/definitions/tours.lua");
DIO_EMBED(world_definitions, "script/definitions/world.lua");
DIO_EMBED(scene_definitions, "script/definitions/scene.lua");
DIO_EMBED(drawing_definitions, "script/definitions/drawing.lua");

static const struct {
    const char *name, *text;
} project[] = {
    {"main.scn", template_scene},
    {"roof.3do", template_model},
    {"tour.lua", template_tour},
    {".luarc.json", template_settings},
    {".diorama/tours.lua", tour_definitions},
    {".diorama/world.lua", world_definitions},
    {".diorama/scene.lua", scene_definitions},
    {".diorama/drawing.lua", drawing_definitions},
};

static bool holds_text(const char *path, const char *text) {
    size_t size = strlen(text);
    int file = dio_disk_open(path);
    if (file < 0)
        return false;
    char *contents = DIO_NEW(char, size + 1);
    bool holds =
        dio_disk_read_at(file, contents, size + 1, 0) == (int64_t)size && memcmp(contents, text, size) == 0;
    dio_disk_close(file);
    free(contents);
    return holds;
}

/* What a failed run left behind is no obstacle, unless it has been edited since. */
static bool is_free(char *path, const char *text, dio_report *report) {
    return !dio_name_is_taken(path) || holds_text(path, text) ||
           dio_error(report, DIO_IN_FILE(path), "this already exists, so nothing was written");
}

static bool is_written(char *path, const char *text, dio_report *report) {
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

static bool write_file(char *path, const char *text, dio_report *report) {
    return is_written(path, text, report) ||
           (make_folders_for(path, report) && dio_output_save(path, text, strlen(text), report));
}

static bool for_each_file(const char *folder, bool (*step)(char *, const char *, dio_report *),
                          dio_report *report) {
    bool succeeded = true;
    for (size_t i = 0; i < DIO_COUNT(project) && succeeded; i++) {
        char *path = dio_format("%s/%s", folder, project[i].name);
        succeeded = step(path, project[i].text, report);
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
    if (!for_each_file(folder, is_free, report))
        return DIO_EXIT_FAILED;
    if (for_each_file(folder, is_written, report)) {
        dio_error(report, DIO_IN_FILE(folder), "this project already exists, so nothing was written");
        return DIO_EXIT_FAILED;
    }
    if (!for_each_file(folder, write_file, report))
        return DIO_EXIT_FAILED;
    dio_terminal_print(
        stderr, "Wrote a project in %s. Give that folder to diorama, then edit its main.scn and tour.lua.\n",
        folder);
    return DIO_EXIT_OK;
}

/* diorama new FOLDER: a small working project, with the definitions that editors complete from. */
#include "app/commands/commands.h"
#include "base/embed.h"
#include "files/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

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

static bool is_free(char *path, const char *text, dio_report *report) {
    struct stat status;
    return lstat(path, &status) != 0 ||
           dio_error(report, DIO_IN_FILE(path), "this already exists, so nothing was written");
}

static bool make_folders_for(char *path, dio_report *report) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return dio_error(report, DIO_IN_FILE(path), "cannot make this folder: %s", strerror(errno));
    }
    return true;
}

static bool write_file(char *path, const char *text, dio_report *report) {
    return make_folders_for(path, report) && dio_output_save(path, text, strlen(text), report);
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
    if (!for_each_file(folder, is_free, report) || !for_each_file(folder, write_file, report))
        return DIO_EXIT_FAILED;
    fprintf(stderr,
            "Wrote a project in %s. Give that folder to diorama, then edit its main.scn and tour.lua.\n",
            folder);
    return DIO_EXIT_OK;
}

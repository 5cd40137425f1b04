#include "app/picture_transform.h"
#include "app/window/editor.h"
#include "app/window/window.h"
#include "base/terminal.h"
#include "physics/collision.h"
#include "platform/disk.h"

static void remember(dio_clicked_line *clicked, dio_place place) {
    free(clicked->file);
    *clicked = (dio_clicked_line){place.line ? dio_string_copy(place.file) : NULL, place.line};
}

void dio_window_identify(dio_window *window, vec2s point) {
    dio_scene *scene = dio_runtime_scene(window->runtime);
    dio_size size = dio_drawn_size(&window->options, window->size);
    dio_hit hit;
    if (!dio_scene_pick(scene, point, size.width, size.height, &hit))
        return;
    dio_node named = hit.node;
    while (!dio_node_is_none(named) && !dio_node_name(scene, named))
        named = dio_node_parent(scene, named);
    char *path = dio_node_path(scene, named),
         *position = dio_point_text(dio_offset_by(dio_scene_origin(scene), hit.position),
                                    window->orbit.distance, " ");
    dio_place source = dio_node_source(scene, hit.node), caller = dio_node_caller(scene, hit.node);
    remember(&window->clicked[0], source);
    remember(&window->clicked[1], caller);
    char *place = source.line ? dio_format("%s:%d", source.file, source.line)
                              : dio_string_copy(source.file ? source.file : window->options.input);
    char *from = caller.line ? dio_format(", from %s:%d", caller.file, caller.line) : dio_string_copy("");
    char *line =
        dio_format("%s: %s%s, at %s%s", place, path && !dio_node_equals(named, hit.node) ? "part of " : "",
                   path ? path : "an object with no name", position, from);
    dio_terminal_print(stdout, "%s\n", line);
    const char *hint =
        caller.line ? "\nT edits that line, and Shift+T the one it is from" : "\nT edits that line";
    dio_window_notify(window, "%s%s", line, source.line && !window->options.is_packed ? hint : "");
    free(line);
    free(from);
    free(place);
    free(position);
    free(path);
}

void dio_window_edit_clicked(dio_window *window, int amount) {
    const dio_clicked_line *clicked = &window->clicked[0], *caller = &window->clicked[1];
    /* A part of the kit has no file to edit. */
    if (caller->file &&
        (amount < 0 || (clicked->file && dio_disk_examine(clicked->file).kind != DIO_DISK_FILE)))
        clicked = caller;
    if (!clicked->file || window->options.is_packed)
        return;
    dio_report report = {0};
    if (dio_editor_open(clicked->file, clicked->line, &report))
        dio_window_notify(window, "Editing %s:%d", clicked->file, clicked->line);
    dio_window_report_briefly(window, &report);
}

#include "app/window/window.h"
#include "render/canvas/canvas.h"

#include <ctype.h>
#include <string.h>

static const dio_pixel panel_colour = 0xdc14181f, error_colour = 0xf0581414, pointed_colour = 0xff35507a;
static const dio_pixel text_colour = 0xfff0f0f0, key_colour = 0xffffd068, hint_colour = 0xffa8c0dc;

/* The menu's grid, in characters and lines. */
enum { KEY_COLUMNS = 6, MENU_COLUMNS = 39, MENU_ROWS = 20, PACKED_MENU_ROWS = 22, HINT_ROWS = 4 };

/* $w stands for the key at that place. */
static const char *const control_hints[] = {
    [DIO_CONTROL_NONE] = "The script has the camera.",
    [DIO_CONTROL_ORBIT] = "Orbit: drag or cursor keys\nZoom: wheel, Space, $v\nPan: right drag",
    [DIO_CONTROL_FLY] = "Fly: $w$a$s$d; down and up: $q, $e\nLook: drag or cursor keys\nSpeed: wheel, Shift",
    [DIO_CONTROL_SIX] =
        "Fly: $w$a$s$d; roll: $q, $e\nPitch and yaw: drag or cursor keys\nSpeed: wheel, Shift",
    [DIO_CONTROL_WALK] = "Walk: $w$a$s$d; slowly: Shift\nLook: mouse (click to hold it)\nJump: Space",
};

typedef enum { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT } corner;

static void draw_panel(dio_image picture, corner where, dio_pixel colour, const char *text) {
    int size = dio_window_text_size((dio_size){picture.width, picture.height}), margin = size / 2;
    char *wrapped = dio_text_wrap(text, size, picture.width - 4 * margin);
    dio_area box = dio_text_measure(wrapped, size);
    box.width += 2 * margin;
    box.height += margin;
    box.x = where == TOP_RIGHT || where == BOTTOM_RIGHT ? picture.width - margin - box.width : margin;
    box.y = where >= BOTTOM_LEFT ? DIO_MAX(picture.height - margin - box.height, margin) : margin;
    dio_canvas_fill(picture, box, colour);
    dio_canvas_text(picture, box.x + margin, box.y + margin / 2, size, text_colour, wrapped);
    free(wrapped);
}

/* The menu */

typedef struct menu {
    dio_area box;
    int size, character_width, rows;
} menu;

static menu lay_out_menu(const dio_window *window) {
    int lines = window->options.is_packed ? PACKED_MENU_ROWS : MENU_ROWS;
    int columns = (window->viewer.model ? 2 : 1) * MENU_COLUMNS + 2, rows = HINT_ROWS + lines + 1;
    int size = DIO_MIN(dio_window_text_size(window->size) * 9 / 8,
                       DIO_MIN(window->size.height / rows, window->size.width / columns * 2));
    dio_area character = dio_text_measure("x", size);
    int width = columns * character.width, height = rows * character.height;
    return (menu){{(window->size.width - width) / 2, (window->size.height - height) / 2, width, height},
                  character.height,
                  character.width,
                  lines};
}

static dio_area menu_line(menu layout, int index) {
    int width = MENU_COLUMNS * layout.character_width;
    return (dio_area){layout.box.x + layout.character_width + index / layout.rows * width,
                      layout.box.y + layout.size / 2 + (HINT_ROWS + index % layout.rows) * layout.size, width,
                      layout.size};
}

const dio_action *dio_window_pointed_action(dio_window *window) {
    if (!window->shows_help)
        return NULL;
    menu layout = lay_out_menu(window);
    int x = (int)window->pointer.x, y = (int)window->pointer.y;
    for (int index = 0; dio_window_action(window, index); index++) {
        dio_area line = menu_line(layout, index);
        if (x >= line.x && x < line.x + line.width && y >= line.y && y < line.y + line.height)
            return dio_window_action(window, index);
    }
    return NULL;
}

static char *hint_for(dio_control_mode mode) {
    char *hint = dio_string_copy(control_hints[mode]), *to = hint;
    for (const char *from = control_hints[mode]; *from; from++)
        *to++ = (char)(*from == '$' ? toupper((int)dio_os_window_key_at((dio_key) * ++from)) : *from);
    *to = 0;
    return hint;
}

static char *key_label(int key) {
    const char *special = key == '='                 ? "+"
                          : key == DIO_KEY_RETURN    ? "Enter"
                          : key == DIO_KEY_PAGE_DOWN ? "PgDn"
                                                     : NULL;
    char *label = special ? dio_string_copy(special) : dio_format("%.3s", dio_key_name((dio_key)key));
    label[0] = (char)toupper(label[0]);
    return label;
}

static void draw_menu(dio_window *window, dio_image picture) {
    menu layout = lay_out_menu(window);
    int indent = layout.character_width;
    char *hint = hint_for(dio_window_controls(window)->mode);
    dio_canvas_fill(picture, layout.box, panel_colour);
    dio_canvas_text(picture, layout.box.x + 2 * indent, layout.box.y + layout.size / 2, layout.size,
                    hint_colour, hint);
    free(hint);
    const dio_action *action, *pointed = dio_window_pointed_action(window);
    for (int index = 0; (action = dio_window_action(window, index)); index++) {
        dio_area line = menu_line(layout, index);
        char *key = key_label(action->key);
        if (action == pointed)
            dio_canvas_fill(picture, line, pointed_colour);
        dio_canvas_text(picture, line.x + indent, line.y, layout.size, key_colour, key);
        dio_canvas_text(picture, line.x + (1 + KEY_COLUMNS) * indent, line.y, layout.size, text_colour,
                        action->label);
        free(key);
    }
}

/* What is switched on, in a line. */
static void draw_status(const dio_window *window, dio_image picture) {
    double time = dio_runtime_time(window->runtime);
    char *pause = dio_format("Paused at %.2f s, frame %.0f\n", time, time * window->options.fps);
    char *status = dio_format("%s%s%s%s", window->paused ? pause : "",
                              window->is_recording ? "Recording: F9 saves\n" : "",
                              window->viewport.draw.culling_camera ? "Culling frozen\n" : "",
                              window->viewport.draw.culling_off ? "Culling off\n" : "");
    if (*status)
        draw_panel(picture, BOTTOM_RIGHT, panel_colour, status);
    free(status);
    free(pause);
}

void dio_window_draw_overlay(dio_window *window, dio_image picture) {
    dio_timeline_draw(window, picture);
    picture.height -= dio_timeline_height(window);
    if (window->shows_profile)
        draw_panel(picture, TOP_RIGHT, panel_colour, window->profile_text);
    draw_status(window, picture);
    if (window->viewer.list && !window->error)
        draw_panel(picture, TOP_LEFT, panel_colour, window->viewer.list);
    if (window->error)
        draw_panel(picture, TOP_LEFT, error_colour, window->error);
    if (window->shows_help)
        draw_menu(window, picture);
    if (window->notice)
        draw_panel(picture, BOTTOM_LEFT, panel_colour, window->notice);
}

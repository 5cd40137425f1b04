/* window.h: the state of an open window, and the files that work on it. Each calls only those before it:
 *
 *     window_messages.c  errors and notices
 *     window_steering.c  the camera's controls
 *     window_viewer.c    the keys for a model opened by itself
 *     window_scene.c     time, opening, reloading and seeking
 *     window_timeline.c  the bar to drag through a tour
 *     window_guides.c    the grid, marks and measuring
 *     window_picking.c   naming what is clicked, and opening its line
 *     window_keys.c      what the keys do, as one table that is also the menu
 *     window_overlay.c   everything written over the picture
 *     window_drawing.c   one frame, onto the screen
 *     window_events.c    keys, the mouse and dropped files
 *
 * The loop that calls them is in commands/command_window.c. */
#pragma once
#include "app/profile.h"
#include "app/viewport.h"
#include "app/window/os_window.h"
#include "app/window/speaker.h"
#include "app/window/tracks.h"
#include "input/recording.h"
#include "render/quality.h"

#define DIO_LONGEST_STEP 0.25 /* seconds: so that a hitch does not skip part of a tour */

/* How the viewer shows its model. All zero is as the file has it. */
typedef struct dio_viewer {
    int shading, wireframe;
    int clip; /* 1 more than the animation's number; 0 leaves it alone */
    bool flipped, reversed, stars;
    vec3s turn;
    int scale_steps;
    int camera;       /* among the model's, from 1 */
    int list_page;    /* the next to show, of the parts and materials */
    char *list;       /* the one shown, or NULL */
    dio_model *model; /* as loaded, or NULL if the window shows a scene */
} dio_viewer;

typedef struct dio_timeline {
    bool is_measured;
    double seconds; /* of the tour; infinite if it never ends */
    double latest;  /* time that has been shown */
    bool was_pointed_at, is_dragged, was_paused, wants_seek;
    double wanted;
} dio_timeline;

typedef struct dio_guides {
    bool are_shown;
    dio_camera view; /* of the last picture */
    dio_dvec3 ends[2];
    int clicks; /* how many of the ends are set */
    bool has_tracks;
    dio_tracks tracks;
} dio_guides;

typedef struct dio_clicked_line {
    char *file; /* or NULL */
    int line;
} dio_clicked_line;

typedef struct dio_window {
    dio_options options; /* a dropped file changes the input */
    char *dropped_path, *scene_name;
    dio_os_window *os_window;
    dio_speaker *speaker;
    dio_runtime *runtime;
    dio_viewport viewport;
    /* --rotate is applied last, to the picture with its overlay, so `options.rotation` is 0. */
    int rotation;
    dio_image upright;
    dio_size size; /* of the last picture, upright */
    bool closing, paused;
    bool stale;    /* the picture must be drawn again */
    bool is_rough; /* and so it must, once things are still */

    dio_controls orbit;    /* steers while the scene has no controls of its own */
    bool steered;          /* the view is the user's, and not as the scene left it */
    dio_camera scene_view; /* as the scene left it */
    dio_camera culling_view;
    bool was_walking, captured;
    vec2s pointer, pressed_at; /* in that picture's pixels */

    bool is_recording;
    dio_recording recording;
    dio_viewer viewer;
    dio_guides guides;
    dio_clicked_line clicked[2]; /* the line that made what was last clicked, and its caller */
    dio_timeline timeline;

    bool shows_help, shows_profile;
    char *error, *notice; /* either may be NULL */
    double notice_until;
    dio_profile profile; /* of the frames since profile_text was written */
    char *profile_text;
    double profile_since, draw_ms;
    dio_quality quality; /* while things move */
} dio_window;

typedef struct dio_action {
    int key; /* a dio_key */
    const char *label;
    void (*run)(dio_window *window, int amount);
    int amount;   /* negated by Shift */
    bool repeats; /* while the key is held */
} dio_action;

/* window_messages.c */

/* The height of a line of the window's own text. */
int dio_window_text_size(dio_size size);
/* To free. Rounded to thousandths of a unit, or finer in a scene that is small. */
char *dio_point_text(dio_dvec3 point, float scale, const char *separator);
void dio_window_notify(dio_window *window, const char *format, ...) DIO_PRINTF(2, 3);
/* Prints the report and empties it. Errors stay on show until the next good load; warnings fade. */
void dio_window_report(dio_window *window, dio_report *report);
/* The same, but errors fade too: for those that no edit will mend. */
void dio_window_report_briefly(dio_window *window, dio_report *report);

/* window_steering.c */

void dio_window_set_view(dio_window *window, const dio_camera *view);
bool dio_window_has_own_camera(dio_window *window);
/* Settings for steering from where the camera now stands. */
dio_controls dio_window_controls_for(dio_window *window, dio_control_mode mode);
dio_controls *dio_window_controls(dio_window *window);
void dio_window_capture(dio_window *window, bool captured);
/* Applies one frame of input to the camera. Returns whether that moved it. */
bool dio_window_steer(dio_window *window, float seconds);

/* window_viewer.c */

/* Ends with an entry whose label is NULL. */
extern const dio_action dio_viewer_actions[];
/* Call for each new scene: finds its model, if it is one, and makes it look as the last did. */
void dio_viewer_attach(dio_window *window);

/* window_scene.c. Problems are printed, and shown in the window. */

/* Shows a runtime that has just been started, and closes the one before. */
void dio_window_set_runtime(dio_window *window, dio_runtime *runtime);
/* Takes over the path. */
void dio_window_open(dio_window *window, char *path);
/* Opens the scene that is so many places on, among those of a packed program. */
void dio_window_next_scene(dio_window *window, int places);
/* Leaves the tour, to walk from where the camera is. */
void dio_window_walk(dio_window *window, int amount);
void dio_window_reload(dio_window *window);
void dio_window_seek(dio_window *window, double time);
/* Steers the camera and, unless paused, lets the time pass. */
void dio_window_tick(dio_window *window, double seconds);

/* window_timeline.c */

/* In pixels; 0 while it does not show. */
int dio_timeline_height(dio_window *window);
void dio_timeline_draw(dio_window *window, dio_image picture);
/* Returns whether it took the mouse's event. */
bool dio_timeline_handle(dio_window *window, const dio_event *event);
/* Goes to where it was last dragged. Seeking may be slow, so this comes after all the waiting events. */
void dio_timeline_seek(dio_window *window);

/* window_guides.c */

void dio_window_toggle_guides(dio_window *window, int amount);
/* Takes the point under the mouse as one end of a distance. */
void dio_window_measure(dio_window *window);
void dio_window_draw_guides(dio_window *window, dio_image picture, const float *depth);

/* window_picking.c */

/* Names the object at a point of the scene's picture. */
void dio_window_identify(dio_window *window, vec2s point);
/* With a negative amount, the caller's line. */
void dio_window_edit_clicked(dio_window *window, int amount);

/* window_keys.c */

/* The actions that apply to what is shown, by number. NULL past the last. */
const dio_action *dio_window_action(const dio_window *window, int index);
void dio_window_act(dio_window *window, const dio_action *action);
void dio_window_stop_recording(dio_window *window);

/* window_overlay.c */

void dio_window_draw_overlay(dio_window *window, dio_image picture);
/* The line of the open menu that the pointer is on, or NULL. */
const dio_action *dio_window_pointed_action(dio_window *window);

/* window_drawing.c */

/* A still picture is exact. Any other is as good as the refresh rate allows. */
void dio_window_draw(dio_window *window, bool is_still);

/* window_events.c */

void dio_window_handle_events(dio_window *window);

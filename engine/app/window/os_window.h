/* os_window.h: the desktop window, its memory and its events. Only this module knows of SDL. */
#pragma once
#include "app/options.h"
#include "input/input.h"

typedef struct dio_os_window dio_os_window;

/* NULL, with an error, if there is no display. */
dio_os_window *dio_os_window_open(const dio_options *options, dio_report *report);
void dio_os_window_close(dio_os_window *os_window);

/* The window's own memory wherever its format allows, at one pixel for each of the display's.
 * It lasts until events are next asked for. */
dio_image dio_os_window_picture(dio_os_window *os_window);
void dio_os_window_show(dio_os_window *os_window);
double dio_os_window_refresh_seconds(const dio_os_window *os_window);
/* Sleeps until the display is ready for another frame. */
void dio_os_window_pace(dio_os_window *os_window);
/* Whether the graphics driver shows frames in step with the display. */
bool dio_os_window_is_synced(const dio_os_window *os_window);
/* Whether it is minimised or hidden. */
bool dio_os_window_is_hidden(const dio_os_window *os_window);

void dio_os_window_set_title(dio_os_window *os_window, const char *title);
void dio_os_window_toggle_fullscreen(dio_os_window *os_window);
void dio_os_window_capture_mouse(dio_os_window *os_window, bool captured);
void dio_os_window_copy_text(const char *text);
/* The printing key that the layout in use has at the place of a letter. */
dio_key dio_os_window_key_at(dio_key place);

typedef enum {
    DIO_OS_WINDOW_CLOSED,
    DIO_OS_WINDOW_EXPOSED, /* or resized */
    DIO_OS_WINDOW_INPUT,
    DIO_OS_WINDOW_KEY_REPEATED,
    DIO_OS_WINDOW_FILE_DROPPED,
} dio_os_window_event_kind;

typedef struct dio_os_window_event {
    dio_os_window_event_kind kind;
    dio_event input; /* positions are in the picture's pixels */
    char *path;      /* of a dropped file, for the caller to free */
} dio_os_window_event;

/* Sleeps until there is an event, or for at most this long. */
void dio_os_window_wait(double seconds);
/* Returns false when none is left. */
bool dio_os_window_next_event(dio_os_window *os_window, dio_os_window_event *event);

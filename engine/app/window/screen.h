/* screen.h: the desktop window, its memory and its events. Only this module knows of SDL. */
#pragma once
#include "app/options.h"
#include "input/input.h"

typedef struct dio_screen dio_screen;

/* NULL, with an error, if there is no display. */
dio_screen *dio_screen_open(const dio_options *options, dio_report *report);
void dio_screen_close(dio_screen *screen);

/* The window's own memory wherever its format allows, at one pixel for each of the display's.
 * It lasts until events are next asked for. */
dio_image dio_screen_picture(dio_screen *screen);
void dio_screen_show(dio_screen *screen);
/* Sleeps until the display is ready for another frame. */
void dio_screen_pace(dio_screen *screen);
/* Whether the graphics driver shows frames in step with the display. */
bool dio_screen_is_synced(const dio_screen *screen);
/* Whether it is minimised or hidden. */
bool dio_screen_is_unseen(const dio_screen *screen);

void dio_screen_set_title(dio_screen *screen, const char *title);
void dio_screen_toggle_fullscreen(dio_screen *screen);
void dio_screen_capture_mouse(dio_screen *screen, bool captured);
void dio_screen_copy_text(const char *text);

typedef enum {
    DIO_SCREEN_CLOSED,
    DIO_SCREEN_EXPOSED, /* or resized */
    DIO_SCREEN_INPUT,
    DIO_SCREEN_KEY_REPEATED,
    DIO_SCREEN_FILE_DROPPED,
} dio_screen_event_kind;

typedef struct dio_screen_event {
    dio_screen_event_kind kind;
    dio_event input; /* positions are in the picture's pixels */
    char *path;      /* of a dropped file, for the caller to free */
} dio_screen_event;

/* Sleeps until there is an event, or for at most this long. */
void dio_screen_wait(double seconds);
/* Returns false when none is left. */
bool dio_screen_next_event(dio_screen *screen, dio_screen_event *event);

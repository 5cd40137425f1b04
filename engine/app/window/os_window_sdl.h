/* os_window_sdl.h: what os_window.c and os_window_events.c share. */
#pragma once
#include "app/window/os_window.h"

#include <SDL.h>

struct dio_os_window {
    SDL_Window *window;
    SDL_Renderer *renderer; /* NULL if frames go straight to the X server */
    SDL_Texture *texture;
    dio_image spare; /* drawn in, unless the window has memory of its own in our format */
    double next_frame;
    bool is_synced, is_captured;
};

/* In pixels, which on a dense display outnumber the points that SDL otherwise counts in. */
dio_size dio_os_window_size(const dio_os_window *os_window);

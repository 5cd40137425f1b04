/* screen_sdl.h: what the two halves of the screen module share. */
#pragma once
#include "app/window/screen.h"

#include <SDL.h>

struct dio_screen {
    SDL_Window *window;
    SDL_Renderer *renderer; /* NULL if frames go straight to the X server */
    SDL_Texture *texture;
    dio_image spare; /* drawn in, unless the window has memory of its own in our format */
    double next_frame;
    bool is_synced, is_captured;
};

/* In pixels, which on a dense display outnumber the points that SDL otherwise counts in. */
dio_size dio_screen_size(const dio_screen *screen);

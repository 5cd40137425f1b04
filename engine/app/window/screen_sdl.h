/* screen_sdl.h: what the two halves of the screen module share. */
#pragma once
#include "app/window/screen.h"

#include <SDL.h>

struct dio_screen {
    SDL_Window *window;
    dio_image spare; /* drawn in, then converted, if the window's format is not ours */
    double next_frame;
    bool is_captured;
};

/* os_window_sdl.h: what os_window.c and os_window_events.c share. */
#pragma once
#include "app/window/os_window.h"
#include "platform/library.h"

#include <SDL.h>

/* Loaded when a window opens, which spares the other commands its cost. */
// clang-format off
#define DIO_SDL_FUNCTIONS(F) \
    F(SDL_ConvertPixels) F(SDL_CreateRenderer) F(SDL_CreateTexture) F(SDL_CreateWindow) F(SDL_Delay) \
    F(SDL_DestroyRenderer) F(SDL_DestroyTexture) F(SDL_DestroyWindow) F(SDL_GL_GetCurrentContext) \
    F(SDL_GL_GetProcAddress) F(SDL_GameControllerClose) F(SDL_GameControllerFromInstanceID) \
    F(SDL_GameControllerOpen) F(SDL_GetCurrentVideoDriver) F(SDL_GetDesktopDisplayMode) F(SDL_GetError) \
    F(SDL_GetRendererOutputSize) F(SDL_GetWindowDisplayIndex) F(SDL_GetWindowFlags) F(SDL_GetWindowSize) \
    F(SDL_GetWindowSurface) F(SDL_Init) F(SDL_InitSubSystem) F(SDL_PollEvent) F(SDL_Quit) \
    F(SDL_RenderCopy) F(SDL_RenderPresent) F(SDL_SetClipboardText) F(SDL_SetError) F(SDL_SetHint) \
    F(SDL_SetRelativeMouseMode) F(SDL_SetWindowFullscreen) F(SDL_SetWindowMaximumSize) \
    F(SDL_SetWindowTitle) F(SDL_ShowWindow) F(SDL_StopTextInput) F(SDL_UpdateTexture) \
    F(SDL_UpdateWindowSurface) F(SDL_WasInit) F(SDL_free) F(SDL_getenv) \
    F(SDL_GetKeyFromScancode)
// clang-format on
DIO_LIBRARY_DECLARE(sdl, DIO_SDL_FUNCTIONS);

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

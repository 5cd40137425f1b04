#include "app/window/screen_sdl.h"
#include "base/clock.h"
#include "render/canvas.h"

#include <string.h>

enum { USUAL_REFRESH_RATE = 60 };

static bool uses_driver(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

static bool start_video(const dio_options *options) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0"); /* the compositor prevents tearing */
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, options->vsync ? "1" : "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    /* X11 can show memory that it shares with us, with no graphics driver to load and no copy. */
    if (uses_driver("x11"))
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, options->vsync ? "1" : "0");
    if ((uses_driver("offscreen") || uses_driver("dummy")) && !SDL_getenv("SDL_VIDEODRIVER"))
        return SDL_SetError("there is no display") == 0;
    return true;
}

dio_screen *dio_screen_open(const dio_options *options, dio_report *report) {
    Uint32 flags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                   (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    SDL_Window *window = NULL;
    if (start_video(options))
        window = SDL_CreateWindow("Diorama", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                  options->size.width, options->size.height, flags);
    if (!window || !SDL_GetWindowSurface(window)) {
        dio_error(report, (dio_place){0},
                  "cannot open a window: %s. For a picture instead, try: diorama render %s -o picture.png",
                  SDL_GetError(), options->input);
        SDL_Quit();
        return NULL;
    }
    SDL_SetWindowMaximumSize(window, DIO_MAX_PICTURE_SIDE, DIO_MAX_PICTURE_SIDE);
    SDL_StopTextInput();
    return dio_duplicate(&(dio_screen){.window = window}, sizeof(dio_screen));
}

void dio_screen_close(dio_screen *screen) {
    SDL_DestroyWindow(screen->window);
    SDL_Quit();
    free(screen->spare.pixels);
    free(screen);
}

static bool has_our_format(const SDL_Surface *surface) {
    return surface && (surface->format->format == SDL_PIXELFORMAT_XRGB8888 ||
                       surface->format->format == SDL_PIXELFORMAT_ARGB8888);
}

dio_image dio_screen_picture(dio_screen *screen) {
    const SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    if (has_our_format(surface))
        return (dio_image){surface->pixels, surface->w, surface->h, surface->pitch / (int)sizeof(dio_pixel)};
    int width = surface ? surface->w : 1, height = surface ? surface->h : 1;
    if (screen->spare.width != width || screen->spare.height != height) {
        free(screen->spare.pixels);
        screen->spare = dio_canvas_create(width, height);
    }
    return screen->spare;
}

void dio_screen_show(dio_screen *screen) {
    const SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    dio_image spare = screen->spare;
    if (surface && !has_our_format(surface) && surface->w == spare.width && surface->h == spare.height)
        SDL_ConvertPixels(spare.width, spare.height, SDL_PIXELFORMAT_XRGB8888, spare.pixels,
                          spare.stride * (int)sizeof(dio_pixel), surface->format->format, surface->pixels,
                          surface->pitch);
    SDL_UpdateWindowSurface(screen->window);
    if (!SDL_WasInit(
            SDL_INIT_GAMECONTROLLER)) /* looking for gamepads is slow, so the first picture goes first */
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

/* Under --vsync, showing the frame has already waited, and this finds the time up. */
void dio_screen_pace(dio_screen *screen) {
    SDL_DisplayMode mode = {0};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(screen->window), &mode);
    double now = dio_clock_seconds(), early = screen->next_frame - now;
    if (early > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(early * 1e9)}, NULL);
    screen->next_frame = fmax(screen->next_frame, now) +
                         1.0 / (mode.refresh_rate > 1 ? mode.refresh_rate : USUAL_REFRESH_RATE);
}

bool dio_screen_is_unseen(const dio_screen *screen) {
    return SDL_GetWindowFlags(screen->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
}

void dio_screen_set_title(dio_screen *screen, const char *title) {
    SDL_SetWindowTitle(screen->window, title);
}

void dio_screen_toggle_fullscreen(dio_screen *screen) {
    bool is_full = SDL_GetWindowFlags(screen->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(screen->window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void dio_screen_capture_mouse(dio_screen *screen, bool captured) {
    screen->is_captured = captured;
    SDL_SetRelativeMouseMode(captured);
}

void dio_screen_copy_text(const char *text) {
    SDL_SetClipboardText(text);
}

#include "app/window/screen_sdl.h"
#include "base/clock.h"
#include "render/canvas/canvas.h"

#include <SDL_opengl.h>
#include <glob.h>
#include <string.h>

enum { USUAL_REFRESH_RATE = 60 };

static bool uses_driver(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

static bool start_video(void) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0"); /* the compositor prevents tearing */
    /* Where no Wayland display can be, libwayland would print a complaint of its own. */
    if (!SDL_getenv("XDG_RUNTIME_DIR") && !SDL_getenv("WAYLAND_DISPLAY") && !SDL_getenv("WAYLAND_SOCKET"))
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm,offscreen");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    /* X11 can show memory that it shares with us, with no graphics driver to load and no copy. */
    if (uses_driver("x11"))
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if ((uses_driver("offscreen") || uses_driver("dummy")) && !SDL_getenv("SDL_VIDEODRIVER"))
        return SDL_SetError("there is no display") == 0;
    return true;
}

/* Loading a driver only to learn that there is no GPU would take longer than the rest of starting. */
static bool machine_has_gpu(void) {
    glob_t devices;
    bool found = glob("/dev/{dri/renderD*,nvidiactl,dxg}", GLOB_BRACE, NULL, &devices) == 0;
    globfree(&devices);
    return found;
}

/* A remote or virtual display has no use of the machine's GPU, and Mesa then draws on the processor. */
static bool driver_uses_gpu(void) {
    const GLubyte *(*get_string)(GLenum) =
        SDL_GL_GetCurrentContext() ? SDL_GL_GetProcAddress("glGetString") : NULL;
    const char *name = get_string ? (const char *)get_string(GL_RENDERER) : NULL;
    return name && !strstr(name, "llvmpipe") && !strstr(name, "softpipe");
}

/* Only X11 has a way to the screen that needs no driver. */
static SDL_Renderer *renderer_for(SDL_Window *window, dio_vsync vsync) {
    bool has_choice = uses_driver("x11"), must_have_gpu = has_choice && vsync == DIO_VSYNC_AUTO;
    if ((has_choice && vsync == DIO_VSYNC_OFF) || (must_have_gpu && !machine_has_gpu()))
        return NULL;
    SDL_Renderer *renderer = SDL_CreateRenderer(
        window, -1, SDL_RENDERER_ACCELERATED | (vsync == DIO_VSYNC_OFF ? 0 : SDL_RENDERER_PRESENTVSYNC));
    if (!renderer || !must_have_gpu || driver_uses_gpu())
        return renderer;
    SDL_DestroyRenderer(renderer);
    return NULL;
}

dio_screen *dio_screen_open(const dio_options *options, dio_report *report) {
    Uint32 flags = SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                   (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    dio_screen screen = {0};
    if (start_video())
        screen.window = SDL_CreateWindow("Diorama", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                         options->size.width, options->size.height, flags);
    if (screen.window)
        screen.renderer = renderer_for(screen.window, (dio_vsync)options->vsync);
    if (!screen.window || !(screen.renderer || SDL_GetWindowSurface(screen.window))) {
        dio_error(report, (dio_place){0},
                  "cannot open a window: %s. For a picture instead, try: %s render%s%s -o picture.png",
                  SDL_GetError(), dio_program_name(options->is_packed), options->is_packed ? "" : " ",
                  options->is_packed ? "" : options->input);
        SDL_Quit();
        return NULL;
    }
    screen.is_synced = screen.renderer && options->vsync != DIO_VSYNC_OFF;
    SDL_SetWindowMaximumSize(screen.window, DIO_MAX_PICTURE_SIDE, DIO_MAX_PICTURE_SIDE);
    SDL_ShowWindow(screen.window);
    SDL_StopTextInput();
    return dio_duplicate(&screen, sizeof screen);
}

void dio_screen_close(dio_screen *screen) {
    if (screen->renderer)
        SDL_DestroyRenderer(screen->renderer);
    SDL_DestroyWindow(screen->window);
    SDL_Quit();
    free(screen->spare.pixels);
    free(screen);
}

/* Frames */

dio_size dio_screen_size(const dio_screen *screen) {
    dio_size size = {1, 1};
    if (screen->renderer)
        SDL_GetRendererOutputSize(screen->renderer, &size.width, &size.height);
    else
        SDL_GetWindowSize(screen->window, &size.width, &size.height);
    return (dio_size){DIO_CLAMP(size.width, 1, DIO_MAX_PICTURE_SIDE),
                      DIO_CLAMP(size.height, 1, DIO_MAX_PICTURE_SIDE)};
}

static bool has_our_format(const SDL_Surface *surface) {
    return surface && (surface->format->format == SDL_PIXELFORMAT_XRGB8888 ||
                       surface->format->format == SDL_PIXELFORMAT_ARGB8888);
}

dio_image dio_screen_picture(dio_screen *screen) {
    const SDL_Surface *surface = screen->renderer ? NULL : SDL_GetWindowSurface(screen->window);
    if (has_our_format(surface))
        return (dio_image){surface->pixels, surface->w, surface->h, surface->pitch / (int)sizeof(dio_pixel)};
    dio_size size = dio_screen_size(screen);
    if (dio_canvas_resize(&screen->spare, size.width, size.height) && screen->renderer) {
        SDL_DestroyTexture(screen->texture);
        screen->texture = SDL_CreateTexture(screen->renderer, SDL_PIXELFORMAT_XRGB8888,
                                            SDL_TEXTUREACCESS_STATIC, size.width, size.height);
    }
    return screen->spare;
}

static void show_through_driver(const dio_screen *screen) {
    SDL_UpdateTexture(screen->texture, NULL, screen->spare.pixels,
                      screen->spare.stride * (int)sizeof(dio_pixel));
    SDL_RenderCopy(screen->renderer, screen->texture, NULL, NULL);
    SDL_RenderPresent(screen->renderer);
}

static void show_directly(const dio_screen *screen) {
    const SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    dio_image spare = screen->spare;
    if (surface && !has_our_format(surface) && surface->w == spare.width && surface->h == spare.height)
        SDL_ConvertPixels(spare.width, spare.height, SDL_PIXELFORMAT_XRGB8888, spare.pixels,
                          spare.stride * (int)sizeof(dio_pixel), surface->format->format, surface->pixels,
                          surface->pitch);
    SDL_UpdateWindowSurface(screen->window);
}

void dio_screen_show(dio_screen *screen) {
    if (screen->renderer)
        show_through_driver(screen);
    else
        show_directly(screen);
    /* Looking for gamepads is slow, so the first picture goes first. */
    if (!SDL_WasInit(SDL_INIT_GAMECONTROLLER))
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

/* With vsync it is the driver that waits, and this runs a little fast so as never to miss a refresh.
 * It is still needed, since drivers do not wait for a window that is covered. */
void dio_screen_pace(dio_screen *screen) {
    SDL_DisplayMode mode = {0};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(screen->window), &mode);
    double period =
        (screen->is_synced ? 0.9 : 1) / (mode.refresh_rate > 1 ? mode.refresh_rate : USUAL_REFRESH_RATE);
    double now = dio_clock_seconds(), early = screen->next_frame - now;
    if (early > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(early * 1e9)}, NULL);
    screen->next_frame = fmax(screen->next_frame, now) + period;
}

bool dio_screen_is_synced(const dio_screen *screen) {
    return screen->is_synced;
}

/* The rest of the desktop */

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

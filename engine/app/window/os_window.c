#include "app/window/os_window_sdl.h"
#include "base/clock.h"
#include "platform/machine.h"
#include "render/canvas/canvas.h"

#include <SDL_opengl.h>
#include <string.h>

DIO_LIBRARY_DEFINE(sdl, DIO_SONAME(SDL2), DIO_SDL_FUNCTIONS);

enum { DEFAULT_REFRESH_RATE = 60 };

static bool uses_driver(const char *name) {
    return strcmp(sdl.SDL_GetCurrentVideoDriver(), name) == 0;
}

static bool start_video(void) {
    sdl.SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl.SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl.SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0"); /* the compositor prevents tearing */
#ifdef __linux__
    /* Where no Wayland display can be, libwayland would print a complaint of its own. */
    if (!sdl.SDL_getenv("XDG_RUNTIME_DIR") && !sdl.SDL_getenv("WAYLAND_DISPLAY") &&
        !sdl.SDL_getenv("WAYLAND_SOCKET"))
        sdl.SDL_SetHint("SDL_VIDEODRIVER", "x11,kmsdrm,offscreen");
#endif
    if (sdl.SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    /* These can show memory that they share with us, with no graphics driver to load and no copy. */
    if (uses_driver("x11") || uses_driver("windows"))
        sdl.SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if ((uses_driver("offscreen") || uses_driver("dummy")) && !sdl.SDL_getenv("SDL_VIDEODRIVER"))
        return sdl.SDL_SetError("there is no display") == 0;
    return true;
}

/* A remote or virtual display has no use of the machine's GPU, and Mesa then draws on the processor. */
static bool driver_uses_gpu(void) {
    const GLubyte *(*get_string)(GLenum) =
        sdl.SDL_GL_GetCurrentContext() ? sdl.SDL_GL_GetProcAddress("glGetString") : NULL;
    const char *name = get_string ? (const char *)get_string(GL_RENDERER) : NULL;
    return name && !strstr(name, "llvmpipe") && !strstr(name, "softpipe");
}

/* Only X11 has a way to the screen that needs no driver. */
static SDL_Renderer *renderer_for(SDL_Window *window, dio_vsync vsync) {
    bool has_choice = uses_driver("x11"), must_have_gpu = has_choice && vsync == DIO_VSYNC_AUTO;
    if ((has_choice && vsync == DIO_VSYNC_OFF) || (must_have_gpu && !dio_has_gpu()))
        return NULL;
    SDL_Renderer *renderer = sdl.SDL_CreateRenderer(
        window, -1, SDL_RENDERER_ACCELERATED | (vsync == DIO_VSYNC_OFF ? 0 : SDL_RENDERER_PRESENTVSYNC));
    if (!renderer || !must_have_gpu || driver_uses_gpu())
        return renderer;
    sdl.SDL_DestroyRenderer(renderer);
    return NULL;
}

dio_os_window *dio_os_window_open(const dio_options *options, dio_report *report) {
    const char *failure = sdl_load();
    if (failure) {
        dio_error(report, (dio_place){0}, "a window needs the SDL2 library: %s", failure);
        return NULL;
    }
    Uint32 flags = SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                   (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    dio_os_window os_window = {0};
    if (start_video())
        os_window.window = sdl.SDL_CreateWindow("Diorama", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                                options->size.width, options->size.height, flags);
    if (os_window.window)
        os_window.renderer = renderer_for(os_window.window, (dio_vsync)options->vsync);
    if (!os_window.window || !(os_window.renderer || sdl.SDL_GetWindowSurface(os_window.window))) {
        dio_error(report, (dio_place){0},
                  "cannot open a window: %s. For a picture instead, try: %s render%s%s -o picture.png",
                  sdl.SDL_GetError(), options->program, options->is_packed ? "" : " ",
                  options->is_packed ? "" : options->input);
        sdl.SDL_Quit();
        return NULL;
    }
    os_window.is_synced = os_window.renderer && options->vsync != DIO_VSYNC_OFF;
    sdl.SDL_SetWindowMaximumSize(os_window.window, DIO_MAX_PICTURE_SIDE, DIO_MAX_PICTURE_SIDE);
    sdl.SDL_ShowWindow(os_window.window);
    sdl.SDL_StopTextInput();
    return dio_duplicate(&os_window, sizeof os_window);
}

void dio_os_window_close(dio_os_window *os_window) {
    if (os_window->renderer)
        sdl.SDL_DestroyRenderer(os_window->renderer);
    sdl.SDL_DestroyWindow(os_window->window);
    sdl.SDL_Quit();
    free(os_window->spare.pixels);
    free(os_window);
}

/* Frames */

dio_size dio_os_window_size(const dio_os_window *os_window) {
    dio_size size = {1, 1};
    if (os_window->renderer)
        sdl.SDL_GetRendererOutputSize(os_window->renderer, &size.width, &size.height);
    else
        sdl.SDL_GetWindowSize(os_window->window, &size.width, &size.height);
    return (dio_size){DIO_CLAMP(size.width, 1, DIO_MAX_PICTURE_SIDE),
                      DIO_CLAMP(size.height, 1, DIO_MAX_PICTURE_SIDE)};
}

static bool has_our_format(const SDL_Surface *surface) {
    return surface && (surface->format->format == SDL_PIXELFORMAT_XRGB8888 ||
                       surface->format->format == SDL_PIXELFORMAT_ARGB8888);
}

dio_image dio_os_window_picture(dio_os_window *os_window) {
    const SDL_Surface *surface = os_window->renderer ? NULL : sdl.SDL_GetWindowSurface(os_window->window);
    if (has_our_format(surface))
        return (dio_image){surface->pixels, surface->w, surface->h, surface->pitch / (int)sizeof(dio_pixel)};
    dio_size size = dio_os_window_size(os_window);
    if (dio_canvas_resize(&os_window->spare, size.width, size.height) && os_window->renderer) {
        sdl.SDL_DestroyTexture(os_window->texture);
        os_window->texture = sdl.SDL_CreateTexture(os_window->renderer, SDL_PIXELFORMAT_XRGB8888,
                                                   SDL_TEXTUREACCESS_STATIC, size.width, size.height);
    }
    return os_window->spare;
}

static void show_through_driver(const dio_os_window *os_window) {
    sdl.SDL_UpdateTexture(os_window->texture, NULL, os_window->spare.pixels,
                          os_window->spare.stride * (int)sizeof(dio_pixel));
    sdl.SDL_RenderCopy(os_window->renderer, os_window->texture, NULL, NULL);
    sdl.SDL_RenderPresent(os_window->renderer);
}

static void show_directly(const dio_os_window *os_window) {
    const SDL_Surface *surface = sdl.SDL_GetWindowSurface(os_window->window);
    dio_image spare = os_window->spare;
    if (surface && !has_our_format(surface) && surface->w == spare.width && surface->h == spare.height)
        sdl.SDL_ConvertPixels(spare.width, spare.height, SDL_PIXELFORMAT_XRGB8888, spare.pixels,
                              spare.stride * (int)sizeof(dio_pixel), surface->format->format, surface->pixels,
                              surface->pitch);
    sdl.SDL_UpdateWindowSurface(os_window->window);
}

void dio_os_window_show(dio_os_window *os_window) {
    if (os_window->renderer)
        show_through_driver(os_window);
    else
        show_directly(os_window);
    /* Looking for gamepads is slow, so the first picture goes first. */
    if (!sdl.SDL_WasInit(SDL_INIT_GAMECONTROLLER))
        sdl.SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

double dio_os_window_refresh_seconds(const dio_os_window *os_window) {
    SDL_DisplayMode mode = {0};
    sdl.SDL_GetDesktopDisplayMode(sdl.SDL_GetWindowDisplayIndex(os_window->window), &mode);
    return 1.0 / (mode.refresh_rate > 1 ? mode.refresh_rate : DEFAULT_REFRESH_RATE);
}

/* With vsync it is the driver that waits, and this runs a little fast so as never to miss a refresh.
 * It is still needed, since drivers do not wait for a window that is covered. */
void dio_os_window_pace(dio_os_window *os_window) {
    double period = (os_window->is_synced ? 0.9 : 1) * dio_os_window_refresh_seconds(os_window);
    double now = dio_clock_seconds(), early = os_window->next_frame - now;
    if (early > 0)
        sdl.SDL_Delay((Uint32)(early * 1000));
    os_window->next_frame = fmax(os_window->next_frame, now) + period;
}

bool dio_os_window_is_synced(const dio_os_window *os_window) {
    return os_window->is_synced;
}

/* The rest of the desktop */

bool dio_os_window_is_hidden(const dio_os_window *os_window) {
    return sdl.SDL_GetWindowFlags(os_window->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
}

void dio_os_window_set_title(dio_os_window *os_window, const char *title) {
    sdl.SDL_SetWindowTitle(os_window->window, title);
}

void dio_os_window_toggle_fullscreen(dio_os_window *os_window) {
    bool is_full = sdl.SDL_GetWindowFlags(os_window->window) & SDL_WINDOW_FULLSCREEN;
    sdl.SDL_SetWindowFullscreen(os_window->window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void dio_os_window_capture_mouse(dio_os_window *os_window, bool captured) {
    os_window->is_captured = captured;
    sdl.SDL_SetRelativeMouseMode(captured);
}

void dio_os_window_copy_text(const char *text) {
    sdl.SDL_SetClipboardText(text);
}

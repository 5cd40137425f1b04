#include "app/window/os_window_sdl.h"
#include "base/clock.h"
#include "render/canvas/canvas.h"

#include <SDL_opengl.h>
#include <glob.h>
#include <string.h>

enum { DEFAULT_REFRESH_RATE = 60 };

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

dio_os_window *dio_os_window_open(const dio_options *options, dio_report *report) {
    Uint32 flags = SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                   (options->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    dio_os_window os_window = {0};
    if (start_video())
        os_window.window = SDL_CreateWindow("Diorama", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                            options->size.width, options->size.height, flags);
    if (os_window.window)
        os_window.renderer = renderer_for(os_window.window, (dio_vsync)options->vsync);
    if (!os_window.window || !(os_window.renderer || SDL_GetWindowSurface(os_window.window))) {
        dio_error(report, (dio_place){0},
                  "cannot open a window: %s. For a picture instead, try: %s render%s%s -o picture.png",
                  SDL_GetError(), dio_program_name(options->is_packed), options->is_packed ? "" : " ",
                  options->is_packed ? "" : options->input);
        SDL_Quit();
        return NULL;
    }
    os_window.is_synced = os_window.renderer && options->vsync != DIO_VSYNC_OFF;
    SDL_SetWindowMaximumSize(os_window.window, DIO_MAX_PICTURE_SIDE, DIO_MAX_PICTURE_SIDE);
    SDL_ShowWindow(os_window.window);
    SDL_StopTextInput();
    return dio_duplicate(&os_window, sizeof os_window);
}

void dio_os_window_close(dio_os_window *os_window) {
    if (os_window->renderer)
        SDL_DestroyRenderer(os_window->renderer);
    SDL_DestroyWindow(os_window->window);
    SDL_Quit();
    free(os_window->spare.pixels);
    free(os_window);
}

/* Frames */

dio_size dio_os_window_size(const dio_os_window *os_window) {
    dio_size size = {1, 1};
    if (os_window->renderer)
        SDL_GetRendererOutputSize(os_window->renderer, &size.width, &size.height);
    else
        SDL_GetWindowSize(os_window->window, &size.width, &size.height);
    return (dio_size){DIO_CLAMP(size.width, 1, DIO_MAX_PICTURE_SIDE),
                      DIO_CLAMP(size.height, 1, DIO_MAX_PICTURE_SIDE)};
}

static bool has_our_format(const SDL_Surface *surface) {
    return surface && (surface->format->format == SDL_PIXELFORMAT_XRGB8888 ||
                       surface->format->format == SDL_PIXELFORMAT_ARGB8888);
}

dio_image dio_os_window_picture(dio_os_window *os_window) {
    const SDL_Surface *surface = os_window->renderer ? NULL : SDL_GetWindowSurface(os_window->window);
    if (has_our_format(surface))
        return (dio_image){surface->pixels, surface->w, surface->h, surface->pitch / (int)sizeof(dio_pixel)};
    dio_size size = dio_os_window_size(os_window);
    if (dio_canvas_resize(&os_window->spare, size.width, size.height) && os_window->renderer) {
        SDL_DestroyTexture(os_window->texture);
        os_window->texture = SDL_CreateTexture(os_window->renderer, SDL_PIXELFORMAT_XRGB8888,
                                               SDL_TEXTUREACCESS_STATIC, size.width, size.height);
    }
    return os_window->spare;
}

static void show_through_driver(const dio_os_window *os_window) {
    SDL_UpdateTexture(os_window->texture, NULL, os_window->spare.pixels,
                      os_window->spare.stride * (int)sizeof(dio_pixel));
    SDL_RenderCopy(os_window->renderer, os_window->texture, NULL, NULL);
    SDL_RenderPresent(os_window->renderer);
}

static void show_directly(const dio_os_window *os_window) {
    const SDL_Surface *surface = SDL_GetWindowSurface(os_window->window);
    dio_image spare = os_window->spare;
    if (surface && !has_our_format(surface) && surface->w == spare.width && surface->h == spare.height)
        SDL_ConvertPixels(spare.width, spare.height, SDL_PIXELFORMAT_XRGB8888, spare.pixels,
                          spare.stride * (int)sizeof(dio_pixel), surface->format->format, surface->pixels,
                          surface->pitch);
    SDL_UpdateWindowSurface(os_window->window);
}

void dio_os_window_show(dio_os_window *os_window) {
    if (os_window->renderer)
        show_through_driver(os_window);
    else
        show_directly(os_window);
    /* Looking for gamepads is slow, so the first picture goes first. */
    if (!SDL_WasInit(SDL_INIT_GAMECONTROLLER))
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

/* With vsync it is the driver that waits, and this runs a little fast so as never to miss a refresh.
 * It is still needed, since drivers do not wait for a window that is covered. */
void dio_os_window_pace(dio_os_window *os_window) {
    SDL_DisplayMode mode = {0};
    SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(os_window->window), &mode);
    double period =
        (os_window->is_synced ? 0.9 : 1) / (mode.refresh_rate > 1 ? mode.refresh_rate : DEFAULT_REFRESH_RATE);
    double now = dio_clock_seconds(), early = os_window->next_frame - now;
    if (early > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(early * 1e9)}, NULL);
    os_window->next_frame = fmax(os_window->next_frame, now) + period;
}

bool dio_os_window_is_synced(const dio_os_window *os_window) {
    return os_window->is_synced;
}

/* The rest of the desktop */

bool dio_os_window_is_hidden(const dio_os_window *os_window) {
    return SDL_GetWindowFlags(os_window->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
}

void dio_os_window_set_title(dio_os_window *os_window, const char *title) {
    SDL_SetWindowTitle(os_window->window, title);
}

void dio_os_window_toggle_fullscreen(dio_os_window *os_window) {
    bool is_full = SDL_GetWindowFlags(os_window->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(os_window->window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void dio_os_window_capture_mouse(dio_os_window *os_window, bool captured) {
    os_window->is_captured = captured;
    SDL_SetRelativeMouseMode(captured);
}

void dio_os_window_copy_text(const char *text) {
    SDL_SetClipboardText(text);
}

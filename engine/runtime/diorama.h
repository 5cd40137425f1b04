/* diorama.h: load a scene, let it play, and render it into your own pixels.
 *
 * Build with `pkg-config --cflags --libs diorama`. Each open scene serves one thread at a time, and
 * separate scenes may be used on separate threads. A scene draws with workers of its own. */
#ifndef DIORAMA_H
#define DIORAMA_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DIORAMA_API __attribute__((visibility("default")))

typedef struct diorama diorama;

/* Zero is the default for each. */
typedef struct diorama_options {
    const char *root;          /* the project's folder */
    const char *const *mounts; /* more folders and archives to search, ending with NULL */
    int threads;               /* default: one for each core */
    int samples;               /* for each pixel: 1 (the default), 2, 4 or 8 */
    double fps;                /* how often scripts are stepped on the way to a time; default 30 */
} diorama_options;

/* Opens a scene, model, script, folder or archive. `options` may be NULL. Returns NULL on failure. */
DIORAMA_API diorama *diorama_open(const char *file, const diorama_options *options);
/* Accepts NULL. */
DIORAMA_API void diorama_close(diorama *scene);

/* Plays the scene to a time, forward or back, and draws it. Each pixel is 0xAARRGGBB, the top row comes
 * first, and rows are `stride` pixels apart. Returns false for a script's error or a bad argument. */
DIORAMA_API bool diorama_render(diorama *scene, double seconds, uint32_t *pixels, int width, int height,
                                int stride);

/* A view of the caller's own. Give at least `direction`. */
typedef struct diorama_camera {
    double position[3];
    double direction[3]; /* of any length */
    double up[3];        /* default: +Y */
    double fov;          /* vertical, in degrees; default: that of the scene's camera */
    double ortho;        /* above 0: a parallel view this many units tall */
} diorama_camera;

/* The first five are the arguments of diorama_render. The rest may be zero. */
typedef struct diorama_frame {
    double seconds;
    uint32_t *pixels;
    int width, height, stride;
    bool transparent; /* leaves the background clear; colours are then premultiplied by alpha */
    float *depth;     /* width x height distances along the view; INFINITY where nothing solid is */
    /* At most one of these, for this frame only, in place of the camera in use. */
    const diorama_camera *camera;
    const char *camera_name;
} diorama_frame;

/* As diorama_render, with alpha, depth and a choice of camera. */
DIORAMA_API bool diorama_render_frame(diorama *scene, const diorama_frame *frame);

/* The errors and warnings of this thread's last open or render, one to a line, or "". Valid until its
 * next call. */
DIORAMA_API const char *diorama_messages(void);

#ifdef __cplusplus
}
#endif

#endif

/* diorama.h: load a scene, let it play, and render it into your own pixels.
 *
 * Build with `pkg-config --cflags --libs diorama`. Use the library from one thread; it draws with
 * workers of its own. */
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

/* The errors and warnings of the last open or render, one to a line, or "". Valid until the next call. */
DIORAMA_API const char *diorama_messages(void);

#ifdef __cplusplus
}
#endif

#endif

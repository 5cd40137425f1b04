/* texture.h: an image and its mipmaps, laid out for the sampler.
 *
 * Any size. Alpha is straight, not premultiplied; (0, 0) is the top left. Textures are counted:
 * create gives the first reference. Main thread only, and never while a frame is being drawn. */
#pragma once
#include "base/colour.h"

enum {
    DIO_MAX_LEVELS = 15,
    /* Each level goes on repeating itself for this many texels past its right and bottom edges,
     * so that the sampler can read a whole neighbourhood without wrapping inside it. */
    DIO_TEXTURE_APRON = 8,
};

typedef struct dio_texture_level {
    int32_t width, height; /* half the level above, rounded down, and at least 1 */
    int32_t stride;        /* texels from one row to the next, apron included */
    int32_t offset;        /* of its first texel in the texture's `texels` */
} dio_texture_level;

typedef struct dio_texture {
    dio_pixel *texels; /* every level, in one block */
    dio_texture_level levels[DIO_MAX_LEVELS];
    int level_count;
    bool has_alpha;    /* some texel is not opaque */
    bool stale;        /* level 0 was edited since the last refresh */
    uint32_t revision; /* counts refreshes */
    char *name;        /* the file it came from, or NULL */
    struct dio_texture *keyed;
    _Atomic int references; /* scenes on other threads share the built-in one */
} dio_texture;

/* Copies the image. */
dio_texture *dio_texture_create(dio_image image, const char *name);
/* Both accept NULL. */
dio_texture *dio_texture_retain(dio_texture *texture);
void dio_texture_release(dio_texture *texture);

/* Level 0, to read. */
dio_image dio_texture_image(const dio_texture *texture);
/* Level 0, to write in until the next refresh. */
dio_image dio_texture_edit(dio_texture *texture);
/* If stale, renews the aprons, the smaller levels and the keyed twin. The renderer calls it. */
void dio_texture_refresh(dio_texture *texture);

/* A twin, owned by the texture and made on first use, in which black texels have alpha 0 and
 * their neighbours' colour, so that filtering leaves no dark fringe around a hole. */
dio_texture *dio_texture_keyed(dio_texture *texture);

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

/* How smaller levels are averaged. */
typedef enum {
    DIO_CONTENT_PLAIN, /* as the numbers are */
    DIO_CONTENT_SRGB,  /* in linear light; the texels stay sRGB */
    /* As unit vectors. Alpha is 1 less their spread, whose square adds to the fourth power of roughness. */
    DIO_CONTENT_NORMALS,
} dio_texture_content;

typedef enum {
    DIO_ALPHA_IGNORED,       /* it is one more channel */
    DIO_ALPHA_STRAIGHT,      /* colours count by it, and holes take the colours around them */
    DIO_ALPHA_PREMULTIPLIED, /* colours are multiplied by it, so that any filter weighs them rightly */
} dio_alpha_use;

/* Cutoffs are rounded to this, so that a script that varies one cannot make copies without end. */
enum { DIO_CUTOFF_STEP = 16 };

/* What a texture is drawn as. All zeros is the image as it is. */
typedef struct dio_texture_style {
    uint8_t content; /* a dio_texture_content */
    uint8_t alpha;   /* a dio_alpha_use */
    /* If not 0, with straight alpha: past level 0, alpha is the share of texels that have at least this much.
     */
    uint8_t cutoff;
    bool keys_black; /* black texels have alpha 0 */
} dio_texture_style;

typedef struct dio_texture {
    dio_pixel *texels; /* every level, in one block */
    dio_texture_level levels[DIO_MAX_LEVELS];
    int level_count;
    bool has_alpha;    /* some texel is not opaque */
    bool stale;        /* level 0 was edited since the last refresh */
    uint32_t revision; /* counts refreshes */
    char *name;        /* the file it came from, or NULL */
    dio_texture_style style;
    bool is_drawn, is_copy;
    bool is_permanent;             /* shared by every thread, so never counted or changed */
    struct dio_texture *next_copy; /* in another style */
    int references;
} dio_texture;

/* Copies the image. */
dio_texture *dio_texture_create(dio_image image, const char *name);
/* Takes the place of its image, at any size. Only before it is drawn; workers may call it. */
void dio_texture_replace(dio_texture *texture, dio_image image);
/* Both accept NULL. */
dio_texture *dio_texture_retain(dio_texture *texture);
void dio_texture_release(dio_texture *texture);

/* Level 0, to read. */
dio_image dio_texture_image(const dio_texture *texture);
/* Level 0, to write in until the next refresh. */
dio_image dio_texture_edit(dio_texture *texture);
/* If stale, renews the aprons and the smaller levels. */
void dio_texture_refresh(dio_texture *texture);

/* Refreshes the texture, and returns it in a style: itself, or a copy that it owns. */
dio_texture *dio_texture_prepare(dio_texture *texture, dio_texture_style style);
/* What that last returned for the style. Workers may call it. */
const dio_texture *dio_texture_prepared(const dio_texture *texture, dio_texture_style style);
/* In the style where black texels are holes. */
dio_texture *dio_texture_keyed(dio_texture *texture);

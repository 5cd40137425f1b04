/* layers.h: a surface painted in several passes, as Quake III's shader scripts describe.
 *
 * Each layer is blended onto the result so far. The fields here hold one moment's values;
 * whatever animates them rewrites them between frames. Counted, like textures. */
#pragma once
#include "asset/texture/texture.h"

enum { DIO_MAX_LAYERS = 8 };

/* OpenGL's blend factors. The destination's alpha counts as 1. */
typedef enum {
    DIO_FACTOR_ZERO,
    DIO_FACTOR_ONE,
    DIO_FACTOR_SOURCE,
    DIO_FACTOR_ONE_MINUS_SOURCE,
    DIO_FACTOR_SOURCE_ALPHA,
    DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    DIO_FACTOR_DESTINATION,
    DIO_FACTOR_ONE_MINUS_DESTINATION,
} dio_factor;

/* Below, x, y and z are in the mesh's space, which has Y up. */
typedef enum {
    DIO_MAPPING_TEXTURE,
    DIO_MAPPING_LIGHTMAP,    /* the surface's lightmap (white if it has none) in place of `image` */
    DIO_MAPPING_ENVIRONMENT, /* r is the way to the eye mirrored about the normal: (0.5 - r.z/2, 0.5 - r.y/2)
                              */
    DIO_MAPPING_CLOUDS,      /* where the view ray meets a dome `cloud_height` overhead */
} dio_mapping;

typedef enum { DIO_CORNERS_UNUSED, DIO_CORNERS_MULTIPLY, DIO_CORNERS_INVERSE } dio_corner_use;

typedef struct dio_layer {
    dio_texture *image; /* borrowed from `images`; NULL is white */
    bool clamp;
    dio_mapping mapping;
    float transform[2][3]; /* each row, dotted with (u, v, 1), gives the new u or v */
    /* Then u += amplitude sin(2 pi ((x + y)/1024 + phase)), v += amplitude sin(2 pi (-z/1024 + phase)). */
    float ripple_amplitude, ripple_phase;
    dio_pixel colour; /* multiplies the image, alpha too */
    dio_corner_use corner_colour, corner_alpha;
    uint8_t least_alpha, greatest_alpha; /* a pixel outside this range is left as it was */
    bool only_where_kept;                /* only pixels that passed the first layer's alpha range */
    dio_factor source, destination;
} dio_layer;

typedef struct dio_layers {
    dio_layer items[DIO_MAX_LAYERS];
    int count;
    bool writes_depth; /* where the first layer keeps a pixel; implied if it does not blend */
    bool is_decal;     /* lies on another surface, and wins against it */
    /* A sky is coloured by view direction alone: the box, or else black, and then the layers.
     * The box's faces are +X, -X, +Y, -Y, +Z, -Z, oriented as in dio_background. */
    bool is_sky;
    dio_texture *sky_box[6];
    float cloud_height;
    dio_texture **images; /* every texture named above or by an animation, each retained */
    int image_count;
    int references;
} dio_layers;

dio_layers *dio_layers_create(void);
/* Both accept NULL. */
dio_layers *dio_layers_retain(dio_layers *layers);
void dio_layers_release(dio_layers *layers);

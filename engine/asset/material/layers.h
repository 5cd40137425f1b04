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

typedef enum {
    DIO_CORNERS_UNUSED,
    DIO_CORNERS_MULTIPLY,
    DIO_CORNERS_INVERSE,
    /* These two are for alpha alone. */
    DIO_CORNERS_HIGHLIGHT, /* (r . the way to DIO_HIGHLIGHT_SOURCE)^4, with r as above */
    DIO_CORNERS_DISTANCE,  /* from the eye, over the layers' `portal_range` */
} dio_corner_use;

/* The game has one fixed light for every highlight. */
#define DIO_HIGHLIGHT_SOURCE dio_vec3(-960, 96, -1980)

/* It hides a share of sqrt(the distance through it / `distance`). */
typedef struct dio_fog_volume {
    vec3s colour;
    float distance; /* 0 for no fog */
    vec4s top;      /* dotted with (x, y, z, 1), gives the depth under its one visible side */
} dio_fog_volume;

typedef struct dio_layer {
    dio_texture *image; /* borrowed from `images`; NULL is white */
    bool clamp;
    dio_mapping mapping;
    float transform[2][3]; /* each row, dotted with (u, v, 1), gives the new u or v */
    /* Then amplitude sin(2 pi ((x + y)/1024 + phase)) and amplitude sin(2 pi (-z/1024 + phase)) are added,
     * each along its own axis in the image. */
    float ripple_amplitude, ripple_phase;
    vec2s ripple_axes[2];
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
    dio_fog_volume fog; /* that the surface lies in */
    /* On a surface with `mirror`, the layers lie over its picture. A portal's is what is seen from where this
     * matrix takes the eye, in the mesh's space. */
    bool is_portal;
    mat4s portal;
    float portal_range;
    dio_texture **images; /* every texture named above or by an animation, each retained */
    int image_count;
    int references;
} dio_layers;

dio_layers *dio_layers_create(void);
/* Both accept NULL. */
dio_layers *dio_layers_retain(dio_layers *layers);
void dio_layers_release(dio_layers *layers);

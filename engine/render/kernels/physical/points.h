/* points.h: a chunk of visible points of one surface, and the stages that shade it.
 *
 * Points come from anywhere in the tile and in no fixed order, so no lane may depend on another: a stage may
 * skip a vector only where it would have added exactly nothing. Idle lanes repeat the last point. All is in
 * view space, directions are unit, and normals are on the side that is seen. */
#pragma once
#include "render/kernels/physical/light_math.h"
#include "render/kernels/shade/shade.h"

enum { CHUNK_POINTS = CHUNK * LANES, INPUT_LENGTH = CHUNK_POINTS + LANES };

/* What is interpolated across triangles. */
enum {
    INPUT_X,
    INPUT_Y,
    INPUT_DISTANCE,
    INPUT_INSTANCE, /* an integer */
    INPUT_FACE_NORMAL,
    INPUT_NORMAL = INPUT_FACE_NORMAL + 3, /* of any length */
    INPUT_CURVATURE = INPUT_NORMAL + 3,   /* the squared change in the normal from pixel to pixel */
    INPUT_BULGE,                  /* how far the curved surface that the normals imply is above the facet */
    INPUT_COLOUR,                 /* linear, and then alpha */
    INPUT_UVS = INPUT_COLOUR + 4, /* for each set: u, v, their steps along x, and those along y */
    UV_INPUTS = 6,
    INPUT_U_GRADIENT = INPUT_UVS + 2 * UV_INPUTS, /* of the normal map's coordinates, over the surface */
    INPUT_V_GRADIENT = INPUT_U_GRADIENT + 3,
    INPUT_THICKNESS = INPUT_V_GRADIENT + 3,
    INPUTS
};

/* Which inputs a chunk has, besides the first four. */
enum {
    HAS_FIRST_UVS = 1 << 0,
    HAS_SECOND_UVS = 1 << 1,
    HAS_FACE_NORMALS = 1 << 2, /* otherwise it is unlit */
    HAS_NORMALS = 1 << 3,
    HAS_COLOURS = 1 << 4,
    HAS_GRADIENTS = 1 << 5,
    HAS_THICKNESS = 1 << 6,
    HAS_BULGES = 1 << 7,
};

typedef enum {
    MAP_COLOUR,
    MAP_GLOW,
    MAP_LIGHT,
    MAP_METAL,
    MAP_ROUGH,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_SPECULAR,
    MAP_SPECULAR_TINT,
    MAP_GLASS,
    MAP_THICKNESS,
    MAP_COAT,
    MAP_COAT_ROUGH,
    MAP_COAT_NORMAL,
    MAP_SHEEN,
    MAP_SHEEN_ROUGH,
    MAP_IRIDESCENCE,
    MAP_FILM,
    MAP_ANISOTROPY,
    MAPS
} map_name;

/* Maps of one size that lie alike, and are read with one set of coordinates. */
typedef struct map_set {
    const dio_uv_layout *layout;
    dio_filter filter;
    bool has_one_level;
    int count;
    const dio_texture *textures[MAPS];
    vtexel *results[MAPS];
} map_set;

/* What a highlight needs that is the same for every light. */
typedef struct lobe {
    vfloat alpha_squared;
    vfloat eye_masking; /* the eye's root in Smith's visibility */
} lobe;

#define LEAST_COSINE 1e-4f

INLINE lobe lobe_of(vfloat alpha_squared, vfloat eye_cosine) {
    vfloat eye = max(eye_cosine, splat(LEAST_COSINE));
    return (lobe){alpha_squared, root(eye * eye * (1 - alpha_squared) + alpha_squared)};
}

/* A layer that reflects by GGX's distribution. */
typedef struct gloss {
    vtriple normals[CHUNK];
    vfloat eye_cosines[CHUNK];
    vfloat roughness[CHUNK];
    lobe lobes[CHUNK];
    /* Its reflectance face on, and what is added at a grazing angle, both raised to make up for light that
     * meets several facets. */
    vtriple face_on[CHUNK], grazing[CHUNK];
    bool is_grey;           /* in both */
    vtriple albedos[CHUNK]; /* the share of even light that it reflects */
} gloss;

typedef struct points {
    const tile *tile;
    const light_list *lights;
    const dio_surface *surface;
    const dio_probe *probe;
    unsigned has;
    bool blends, refracts;
    int glass_rank;
    int count; /* of vectors */
    ALIGNED float inputs[INPUTS][INPUT_LENGTH];

    vtriple positions[CHUNK], to_eyes[CHUNK];
    vtriple smooth_normals[CHUNK]; /* before any map */
    vtriple colours[CHUNK];

    bool is_glossy, has_coat, has_sheen, is_anisotropic;
    vtriple diffuse[CHUNK];     /* the share of the irradiance that is scattered */
    vtriple transmitted[CHUNK]; /* of glass */
    gloss base, coat;
    vtriple sheens[CHUNK];
    vfloat sheen_alphas[CHUNK], sheen_albedos[CHUNK];
    vtriple grains[CHUNK]; /* the direction in which an anisotropic surface is rougher */
    vfloat anisotropies[CHUNK];

    vtriple light[CHUNK], kept[CHUNK];
    vfloat backdrops[CHUNK];

    const vtexel *texels[MAPS]; /* NULL for a map that the surface lacks */
    int map_set_count;
    map_set map_sets[MAPS];
    vtexel texel_room[MAPS][CHUNK];
} points;

INLINE vfloat input_of(const points *p, int name, int i) {
    return load(p->inputs[name] + i * LANES);
}

INLINE vtriple inputs_of(const points *p, int name, int i) {
    return load3(p->inputs[name] + i * LANES, INPUT_LENGTH);
}

/* Either comes first, whenever the surface or `has` changes. */
void choose_maps(points *p) KERNEL(choose_maps);
void choose_colour_map(points *p) KERNEL(choose_colour_map);

/* Sets light and backdrops, and kept if the points blend. */
void shade_points(points *p) KERNEL(shade_points);

/* Its stages, in order. */
void read_maps(points *p) KERNEL(read_maps);
void find_normals(points *p) KERNEL(find_normals);
void find_reflectance(points *p) KERNEL(find_reflectance);
void add_direct_light(points *p) KERNEL(add_direct_light);
void add_refracted_light(points *p) KERNEL(add_refracted_light);

/* Where a pixel of vector `i` covers more than about one texel of the colour's map. */
vmask is_colour_minified(const points *p, int i) KERNEL(is_colour_minified);
/* The bump map's change for a unit of u and of v. */
void read_slopes(const points *p, const dio_texture_map *map, vuv slopes[CHUNK]) KERNEL(read_slopes);
/* Changes the reflectance face on to that of a thin film over it, by the surface's share. */
void add_iridescence(const points *p, vtriple face_on[CHUNK]) KERNEL(add_iridescence);

/* From 0 to 1. */
INLINE vfloat channel_of(vtexel texel, const dio_texture_map *map) {
    vuint pair = (vuint)(map->channel % 2 ? texel.alpha_green : texel.red_blue);
    bool is_high = map->channel == DIO_CHANNEL_RED || map->channel == DIO_CHANNEL_ALPHA;
    vfloat value = to_float((vint)(is_high ? pair >> 16 : pair & 0xffff)) * (1 / TEXEL_ONE);
    return map->is_inverted ? 1 - value : value;
}

/* A number of the surface's, times its map if it has one. */
INLINE vfloat mapped(const points *p, float number, map_name name, const dio_texture_map *map, int i) {
    return p->texels[name] ? channel_of(p->texels[name][i], map) * number : splat(number);
}

INLINE vtriple mapped_colour(const points *p, vtriple colour, map_name name, int i) {
    return p->texels[name] ? multiply3(colour, linear_colour(colour_from(p->texels[name][i]), TEXEL_ONE))
                           : colour;
}

INLINE vfloat alpha_of(const points *p, int i) {
    vfloat alpha = splat(p->surface->opacity);
    if (p->texels[MAP_COLOUR])
        alpha *= texel_alpha(p->texels[MAP_COLOUR][i]) / TEXEL_ONE;
    return p->has & HAS_COLOURS ? alpha * clamp(input_of(p, INPUT_COLOUR + 3, i) + 1e-5f, 0, 1) : alpha;
}

INLINE float cutoff_of(const dio_surface *surface) {
    return surface->blend == DIO_BLEND_CUTOUT ? surface->cutoff : 0.5f;
}

/* A sphere map stands for polished metal, which here mirrors its true surroundings. */
INLINE float chrome_share(const dio_surface *surface) {
    return surface->envmap ? surface->envmap_share : 0;
}

INLINE vtriple linear_of(vec3s srgb) {
    return linear_colour(splat3(srgb.raw), 1);
}

INLINE vfloat fifth_power(vfloat value) {
    vfloat square = value * value;
    return square * square * value;
}

/* shadow_map.h: a light's shadow maps, as the kernels draw them and look them up. */
#pragma once
#include "render/frame/projection.h"

enum { DIO_MAX_SHADOW_MAPS = 6, DIO_MAX_SHADOW_LEVELS = 7, DIO_MAP_TILES = 16 /* along the largest map */ };

typedef enum {
    DIO_SHADOW_NESTED, /* a distant light: parallel maps, each finer and smaller than the last */
    DIO_SHADOW_CONE,   /* one map along the light's z */
    DIO_SHADOW_CUBE,   /* maps toward +x, -x, +y, -y, +z and -z */
} dio_shadow_kind;

enum { DIO_FACE_ALONG_Z = 4 }; /* of a cube; its axes are the light's own */

/* The depths within squares of texels, which are twice as wide at each level as at the one before. */
typedef struct dio_shadow_level {
    float *nearest, *farthest, *mean;
} dio_shadow_level;

typedef struct dio_depth_ranges {
    float *nearest, *farthest;
} dio_depth_ranges;

/* Each array holds all the maps, one below another. */
typedef struct dio_shadow_texels {
    float *depths;
    int32_t *slopes;                                /* of the depth; see kernels/shadow/slopes.h */
    dio_shadow_level levels[DIO_MAX_SHADOW_LEVELS]; /* from squares of 2x2 on */
    /* For each cell of a soft light's map: the two sides of any jumps in its depth, and the depths between
     * which a point may lie in a penumbra. */
    dio_depth_ranges silhouettes, penumbras;
    /* Or NULL. What the glass in front of `depths` lets through, as linear bytes, and the depth of the
     * nearest pane: 0 where there is none. */
    int32_t *tints;
    float *tint_depths;
} dio_shadow_texels;

typedef struct dio_shadow {
    dio_shadow_kind kind;
    float to_light[3][4]; /* from the camera's view space to that of the first map */
    int size, map_count;
    int border; /* texels round what a map must hold, for the filters to read */
    float focal[DIO_MAX_SHADOW_MAPS];
    float centre[DIO_MAX_SHADOW_MAPS][2]; /* of nested maps, in the first one's space */
    float depth_origin;
    /* Times the focal length and the depth from a caster to a point, the penumbra's radius in texels. */
    float softness;
    int level_count; /* 0 unless it is soft */
    int cell_level;  /* cells are the squares of this level */
    dio_shadow_texels texels;
    const struct dio_shadow_map *maps;
} dio_shadow;

/* Words from one row to the next. With a power of two, all the rows of a column would share one set of the
 * cache. */
static inline int dio_shadow_stride(const dio_shadow *shadow, int level) {
    int side = shadow->size >> level;
    return side % 128 ? side : side + 16;
}

static inline size_t dio_shadow_index(const dio_shadow *shadow, int level, int map, int x, int y) {
    return (size_t)(map * (shadow->size >> level) + y) * dio_shadow_stride(shadow, level) + x;
}

/* Rows are a vector apart, so that writing one leaves the next alone. */
static inline int dio_cell_stride(const dio_shadow *shadow) {
    return (shadow->size >> shadow->cell_level) + 16;
}

static inline size_t dio_cell_index(const dio_shadow *shadow, int map, int x, int y) {
    return (size_t)(map * (shadow->size >> shadow->cell_level) + y) * dio_cell_stride(shadow) + x;
}

/* One of those maps. Hashes say what it, and each of its tiles, was last drawn from. */
typedef struct dio_shadow_map {
    const dio_shadow *shadow;
    int number;
    int tile_bits; /* its tiles are 2 to this power across */
    uint64_t hash, view_hash;
    uint64_t scene_hash; /* of the view and every instance, when `hash` was last checked */
    uint64_t tile_hashes[DIO_MAP_TILES][DIO_MAP_TILES];
    bool tile_is_new[DIO_MAP_TILES][DIO_MAP_TILES];       /* as of the last pass over the map */
    float tile_tint_depths[DIO_MAP_TILES][DIO_MAP_TILES]; /* the nearest in each */
} dio_shadow_map;

typedef enum { DIO_CASTS_NOTHING, DIO_CASTS_SOLID, DIO_CASTS_CUT_OUT, DIO_CASTS_TINT } dio_casting;

/* What a resolved surface leaves in a map. */
static inline dio_casting dio_casting_of(const dio_surface *surface) {
    if (!surface->cast || dio_surface_is_sky(surface) || surface->blend == DIO_BLEND_ADD)
        return DIO_CASTS_NOTHING;
    if (surface->is_physical && surface->physical.glass > 0 && !surface->layers)
        return DIO_CASTS_TINT;
    if (!dio_surface_blends(surface))
        return dio_surface_has_holes(surface) ? DIO_CASTS_CUT_OUT : DIO_CASTS_SOLID;
    if (surface->layers)
        return DIO_CASTS_NOTHING;
    bool has_shape = surface->filling == DIO_FILL_TEXTURE &&
                     (surface->image->has_alpha || surface->blend == DIO_BLEND_MIXED);
    if (has_shape && surface->opacity >= 0.5f)
        return DIO_CASTS_CUT_OUT;
    if (surface->opacity >= 1)
        return DIO_CASTS_SOLID;
    return surface->is_physical ? DIO_CASTS_TINT : DIO_CASTS_NOTHING;
}

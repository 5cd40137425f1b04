/* Reading a surface's maps. Those of one size that lie alike are read with one set of coordinates.
 *
 * A pixel's footprint is an ellipse. Its width chooses the mip level, and taps are spread along its length.
 * Two levels are mixed only where they meet, so most pixels of a surface seen face on take one tap. */
#include "render/kernels/physical/points.h"
#include "render/kernels/shade/texels.h"

#define MOST_ANISOTROPY 16.0f

typedef struct map_set {
    const dio_uv_layout *layout;
    dio_filter filter;
    bool has_one_level;
    int count;
    const dio_texture *textures[MAPS];
    vtexel *results[MAPS];
} map_set;

typedef struct footprint {
    vuv centre, per_x, per_y;
} footprint;

INLINE vuv laid_out(const dio_uv_layout *layout, vuv uv, float is_point) {
    vtriple given = {uv.u, uv.v, splat(is_point)};
    return layout->has_transform
               ? (vuv){dot3(splat3(layout->transform[0]), given), dot3(splat3(layout->transform[1]), given)}
               : uv;
}

INLINE footprint footprint_at(const points *p, const dio_uv_layout *layout, int i) {
    int first = INPUT_UVS + (layout->set && p->has & HAS_SECOND_UVS ? UV_INPUTS : 0);
    return (footprint){laid_out(layout, (vuv){input_of(p, first, i), input_of(p, first + 1, i)}, 1),
                       laid_out(layout, (vuv){input_of(p, first + 2, i), input_of(p, first + 3, i)}, 0),
                       laid_out(layout, (vuv){input_of(p, first + 4, i), input_of(p, first + 5, i)}, 0)};
}

typedef struct taps {
    vuv first, step;
    vint count, level;
    vfloat coarser_share;
} taps;

INLINE void choose_level(const map_set *set, vfloat width_squared, taps *t) {
    /* A float's bits are nearly its logarithm. */
    vfloat exact = to_float((vint)width_squared - (vint)splat(1)) * 0x1p-24f;
    t->level = __builtin_convertvector(exact, vint);
    vfloat past = exact - to_float(t->level);
    vfloat share = set->filter == DIO_FILTER_TRILINEAR ? past
                   : set->filter == DIO_FILTER_ANISOTROPIC
                       ? max((past - 0.25f) * 5, splat(0))
                       : pick(less(past, splat(0.5f)), splat(0), splat(1));
    vmask is_finer = less(share, splat(1));
    t->level = pick_int(is_finer, t->level, t->level + 1);
    t->coarser_share = pick(is_finer, share, splat(0));
}

INLINE taps plan_taps(const map_set *set, footprint f) {
    const dio_texture_level *size = set->textures[0]->levels;
    vuv x = {f.per_x.u * (float)size->width, f.per_x.v * (float)size->height},
        y = {f.per_y.u * (float)size->width, f.per_y.v * (float)size->height};
    vfloat x_squared = x.u * x.u + x.v * x.v, y_squared = y.u * y.u + y.v * y.v;
    vfloat length_squared = clamp(max(x_squared, y_squared), 1, 0x1p40f);
    taps t = {.first = f.centre, .count = splat_int(1)};
    if (set->has_one_level || !any(less(splat(1), length_squared)))
        return t;
    vfloat width_squared = length_squared;
    if (set->filter == DIO_FILTER_ANISOTROPIC) {
        vfloat ratio = min(length_squared / absolute(x.u * y.v - x.v * y.u),
                           min(root(length_squared), splat(MOST_ANISOTROPY)));
        ratio = max(ratio, splat(1));
        t.count = round_int(ratio * 0.6f + 0.45f);
        vfloat gaps = to_float(t.count - 1), narrowness = 1 / ratio;
        vfloat spacing = (1 - narrowness) / max(gaps, splat(1));
        vmask is_along_x = less(y_squared, x_squared);
        t.step = (vuv){pick(is_along_x, f.per_x.u, f.per_y.u) * spacing,
                       pick(is_along_x, f.per_x.v, f.per_y.v) * spacing};
        t.first = (vuv){f.centre.u - t.step.u * (gaps / 2), f.centre.v - t.step.v * (gaps / 2)};
        width_squared = max(length_squared * narrowness * narrowness, splat(1));
    }
    choose_level(set, width_squared, &t);
    return t;
}

/* A mip level for each lane, with its sides in 256ths of a texel. */
typedef struct mip {
    vint width, height, stride, offset;
} mip;

INLINE mip mip_of(const dio_texture *texture, const int32_t offsets[16], vint number) {
    vint level = min_int(number, splat_int(texture->level_count - 1));
    vint width = max_int(splat_int(texture->levels[0].width) >> level, splat_int(1)),
         height = max_int(splat_int(texture->levels[0].height) >> level, splat_int(1));
    return (mip){width << 8, height << 8, width + DIO_TEXTURE_APRON, fetch16_int(offsets, level)};
}

/* From the first texel's centre, and never past the apron. */
INLINE vint wrap_coordinate(vfloat coordinate, vint size, dio_wrap wrap) {
    if (wrap == DIO_WRAP_REPEAT) {
        vint place = round_int(remainder_of(coordinate) * to_float(size)) - 128;
        return min_uint(min_uint(place, place + size), size);
    }
    if (wrap == DIO_WRAP_MIRROR)
        coordinate = 2 * absolute(remainder_of(coordinate * 0.5f));
    return round_int(min(max(coordinate * to_float(size), splat(128)), to_float(size - 128))) - 128;
}

/* Taps are listed first and read afterwards, which gives their texels time to arrive. */
enum { LISTED_TAPS = 32 };

typedef struct tap {
    vint index, stride;
    weights by;
    vshort share;
} tap;

typedef struct tap_list {
    tap taps[LISTED_TAPS];
    int vectors[LISTED_TAPS]; /* of the chunk */
    int count;
} tap_list;

static void read_taps(const map_set *set, tap_list *list) {
    for (int k = 0; k < set->count; k++) {
        const dio_pixel *texels = set->textures[k]->texels;
        vtexel *restrict results = set->results[k];
        for (int i = 0, count = list->count; i < count; i++) {
            const tap *at = &list->taps[i];
            vtexel texel = gather_and_filter(texels, at->index, at->stride, at->by);
            results[list->vectors[i]] =
                add_channels(results[list->vectors[i]], multiply_channels(texel, same_channels(at->share)));
        }
    }
    list->count = 0;
}

INLINE void list_tap(const map_set *set, const mip *level, vuv uv, vint share, int vector, tap_list *list) {
    vint u = wrap_coordinate(uv.u, level->width, set->layout->wrap[0]),
         v = wrap_coordinate(uv.v, level->height, set->layout->wrap[1]);
    if (set->filter == DIO_FILTER_NEAREST) {
        u = (u + 128) & ~255;
        v = (v + 128) & ~255;
    }
    if (list->count == LISTED_TAPS)
        read_taps(set, list);
    list->vectors[list->count] = vector;
    list->taps[list->count++] = (tap){
        level->offset + (v >> 8) * level->stride + (u >> 8), level->stride,
        weights_at((vuint)paired(u << 4, v << 4), precision_of(&(sampler){.filter = DIO_FILTER_BILINEAR})),
        low_halves((vshort)share)};
}

/* Around the first lane's texel and the last's. */
INLINE void prefetch_tap(const map_set *set, const tap *at) {
    for (int k = 0; k < set->count; k++) {
        const dio_pixel *texels = set->textures[k]->texels;
        __builtin_prefetch(texels + at->index[0]);
        __builtin_prefetch(texels + at->index[0] + at->stride[0]);
        __builtin_prefetch(texels + at->index[LANES - 1]);
        __builtin_prefetch(texels + at->index[LANES - 1] + at->stride[LANES - 1]);
    }
}

INLINE void list_level(const map_set *set, const mip *level, const taps *t, vfloat share, int vector,
                       tap_list *list) {
    vint each = round_int(share * INT16_MAX / to_float(t->count));
    vint left = pick_int(less(splat(0), share), t->count, splat_int(0));
    vuv uv = t->first;
    vmask is_wanted = first_lanes(LANES);
    do {
        list_tap(set, level, uv, pick_int(is_wanted, each, splat_int(0)), vector, list);
        uv = (vuv){uv.u + t->step.u, uv.v + t->step.v};
        left -= 1;
    } while (any(is_wanted = less_int(splat_int(0), left)));
    prefetch_tap(set, &list->taps[list->count - 1]);
}

static void read_set(const map_set *set, const taps planned[CHUNK], int count) {
    const dio_texture *sized = set->textures[0];
    int32_t offsets[16] = {0};
    for (int i = 0; i < sized->level_count; i++)
        offsets[i] = sized->levels[i].offset;
    for (int k = 0; k < set->count; k++)
        memset(set->results[k], 0, sizeof(vtexel) * count);
    tap_list list;
    list.count = 0;
    for (int i = 0; i < count; i++) {
        const taps *t = &planned[i];
        mip level = mip_of(sized, offsets, t->level);
        list_level(set, &level, t, 1 - t->coarser_share, i, &list);
        if (any(less(splat(0), t->coarser_share))) {
            level = mip_of(sized, offsets, t->level + 1);
            list_level(set, &level, t, t->coarser_share, i, &list);
        }
    }
    read_taps(set, &list);
}

static void read_at_points(const points *p, const map_set *set) {
    taps planned[CHUNK];
    for (int i = 0; i < p->count; i++)
        planned[i] = plan_taps(set, footprint_at(p, set->layout, i));
    read_set(set, planned, p->count);
}

typedef struct wanted_map {
    const dio_texture *texture; /* or NULL */
    const dio_uv_layout *layout;
} wanted_map;

static wanted_map colour_map_of(const dio_surface *surface) {
    if (surface->filling != DIO_FILL_TEXTURE)
        return (wanted_map){0};
    return (wanted_map){dio_surface_image(surface), &surface->image_layout};
}

static void list_maps(const points *p, wanted_map wanted[MAPS]) {
    static const dio_uv_layout lightmap_layout = {.set = 1, .wrap = {DIO_WRAP_CLAMP, DIO_WRAP_CLAMP}};
    const dio_surface *surface = p->surface;
    const dio_physical_surface *s = &surface->physical;
    const dio_texture_map *maps[MAPS] = {
        [MAP_METAL] = s->metal_map,
        [MAP_ROUGH] = s->rough_map,
        [MAP_NORMAL] = s->normal_map,
        [MAP_OCCLUSION] = s->occlusion_map,
        [MAP_SPECULAR] = s->specular_map,
        [MAP_SPECULAR_TINT] = s->specular_tint_map,
        [MAP_GLASS] = s->glass_map,
        [MAP_THICKNESS] = s->thickness_map,
        [MAP_COAT] = s->coat_map,
        [MAP_COAT_ROUGH] = s->coat_rough_map,
        [MAP_COAT_NORMAL] = s->coat_normal_map,
        [MAP_SHEEN] = s->sheen_map,
        [MAP_SHEEN_ROUGH] = s->sheen_rough_map,
        [MAP_IRIDESCENCE] = s->iridescence_map,
        [MAP_FILM] = s->film_map,
        [MAP_ANISOTROPY] = s->anisotropy_map,
    };
    for (int i = 0; i < MAPS; i++)
        wanted[i] = maps[i] && p->has & HAS_FACE_NORMALS
                        ? (wanted_map){maps[i]->drawn, dio_surface_layout_of(surface, maps[i])}
                        : (wanted_map){0};
    wanted[MAP_COLOUR] = colour_map_of(surface);
    wanted[MAP_GLOW] = (wanted_map){dio_surface_glow(surface), &surface->glow_layout};
    wanted[MAP_LIGHT] = (wanted_map){surface->lightmap, &lightmap_layout};
}

static bool joins(const map_set *set, wanted_map map) {
    const dio_texture_level *size = set->textures[0]->levels;
    return map.texture && map.texture->levels->width == size->width &&
           map.texture->levels->height == size->height &&
           (map.layout == set->layout ||
            !memcmp((const char *)map.layout, (const char *)set->layout, sizeof *map.layout));
}

/* Returns where its texels will be. One texture often serves as several maps. */
static vtexel *add_to_set(map_set *set, const dio_texture *texture, vtexel *room) {
    for (int k = 0; k < set->count; k++)
        if (set->textures[k] == texture)
            return set->results[k];
    set->textures[set->count] = texture;
    return set->results[set->count++] = room;
}

static void read_wanted(points *p, const wanted_map *wanted, int count) {
    memset(p->texels, 0, sizeof p->texels);
    for (int i = 0; i < count && p->has & HAS_FIRST_UVS; i++) {
        if (!wanted[i].texture || p->texels[i])
            continue;
        map_set set;
        set.layout = wanted[i].layout;
        set.has_one_level = i == MAP_LIGHT;
        set.filter = set.has_one_level ? DIO_FILTER_BILINEAR : p->surface->filter;
        set.textures[0] = wanted[i].texture;
        set.count = 0;
        for (int k = i; k < count; k++)
            if ((k == MAP_LIGHT) == set.has_one_level && joins(&set, wanted[k]))
                p->texels[k] = add_to_set(&set, wanted[k].texture, p->texel_room[k]);
        read_at_points(p, &set);
    }
}

void read_maps(points *p) {
    wanted_map wanted[MAPS];
    if (p->has & HAS_FIRST_UVS)
        list_maps(p, wanted);
    read_wanted(p, wanted, p->has & HAS_FIRST_UVS ? MAPS : 0);
}

void read_colour_map(points *p) {
    wanted_map wanted = colour_map_of(p->surface);
    read_wanted(p, &wanted, MAP_COLOUR + 1);
}

vmask is_colour_minified(const points *p, int i) {
    if (!p->texels[MAP_COLOUR])
        return first_lanes(0);
    const dio_texture_level *size = p->surface->image->levels;
    footprint f = footprint_at(p, &p->surface->image_layout, i);
    vuv x = {f.per_x.u * (float)size->width, f.per_x.v * (float)size->height},
        y = {f.per_y.u * (float)size->width, f.per_y.v * (float)size->height};
    return less(splat(2), max(x.u * x.u + x.v * x.v, y.u * y.u + y.v * y.v));
}

/* Differences over a texel or a pixel, whichever is more, so that the slope has no steps. */
void read_slopes(const points *p, const dio_texture_map *map, vuv slopes[CHUNK]) {
    enum { CORNER, ALONG_U, ALONG_V, PLACES };
    const dio_texture_level *size = map->drawn->levels;
    vtexel heights[PLACES][CHUNK];
    map_set set = {dio_surface_layout_of(p->surface, map), DIO_FILTER_TRILINEAR, .count = 1,
                   .textures = {map->drawn}};
    taps planned[CHUNK];
    vuv corners[CHUNK], reaches[CHUNK];
    for (int i = 0; i < p->count; i++) {
        footprint f = footprint_at(p, set.layout, i);
        planned[i] = plan_taps(&set, f);
        reaches[i] =
            (vuv){max(max(absolute(f.per_x.u), absolute(f.per_y.u)), splat(1 / (float)size->width)),
                  max(max(absolute(f.per_x.v), absolute(f.per_y.v)), splat(1 / (float)size->height))};
        corners[i] = (vuv){f.centre.u - reaches[i].u / 2, f.centre.v - reaches[i].v / 2};
    }
    for (int place = 0; place < PLACES; place++) {
        for (int i = 0; i < p->count; i++)
            planned[i].first = (vuv){corners[i].u + reaches[i].u * (float)(place == ALONG_U),
                                     corners[i].v + reaches[i].v * (float)(place == ALONG_V)};
        set.results[0] = heights[place];
        read_set(&set, planned, p->count);
    }
    for (int i = 0; i < p->count; i++) {
        vfloat corner = channel_of(heights[CORNER][i], map);
        slopes[i] = (vuv){(channel_of(heights[ALONG_U][i], map) - corner) / reaches[i].u,
                          (channel_of(heights[ALONG_V][i], map) - corner) / reaches[i].v};
    }
}

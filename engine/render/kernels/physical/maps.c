/* Reading a surface's maps.
 *
 * A pixel's footprint is an ellipse. Its width chooses the mip level, and taps are spread along its length.
 * Two levels are mixed only where they meet, so most pixels of a surface seen face on take one tap. */
#include "render/kernels/physical/points.h"
#include "render/kernels/shade/texels.h"

#define MOST_ANISOTROPY 16.0f
/* Texels are mixed as they are stored. For sRGB ones that shows once they are this many pixels wide. */
#define WIDE_TEXEL 6.0f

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

enum { SEVERAL_TAPS = -1 };

typedef struct taps {
    vuv first, step;
    vint count, level;
    vfloat coarser_share;
    vfloat texels_squared; /* of a pixel's length */
    int only_level;        /* where one tap of it serves every lane; otherwise SEVERAL_TAPS */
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

INLINE void plan_taps(const map_set *set, footprint f, taps *t) {
    const dio_texture_level *size = set->textures[0]->levels;
    vuv x = {f.per_x.u * (float)size->width, f.per_x.v * (float)size->height},
        y = {f.per_y.u * (float)size->width, f.per_y.v * (float)size->height};
    vfloat x_squared = x.u * x.u + x.v * x.v, y_squared = y.u * y.u + y.v * y.v;
    t->texels_squared = max(x_squared, y_squared);
    vfloat length_squared = clamp(t->texels_squared, 1, 0x1p40f);
    t->first = f.centre;
    t->only_level = 0;
    if (set->has_one_level || !any(less(splat(1), length_squared)))
        return;
    t->count = splat_int(1);
    t->step = (vuv){0};
    vfloat width_squared = length_squared;
    if (set->filter == DIO_FILTER_ANISOTROPIC) {
        vfloat ratio = min(length_squared / absolute(x.u * y.v - x.v * y.u),
                           min(root(length_squared), splat(MOST_ANISOTROPY)));
        ratio = max(ratio, splat(1));
        t->count = round_int(ratio * 0.6f + 0.45f);
        vfloat gaps = to_float(t->count - 1), narrowness = 1 / ratio;
        vfloat spacing = (1 - narrowness) / max(gaps, splat(1));
        vmask is_along_x = less(y_squared, x_squared);
        t->step = (vuv){pick(is_along_x, f.per_x.u, f.per_y.u) * spacing,
                        pick(is_along_x, f.per_x.v, f.per_y.v) * spacing};
        t->first = (vuv){f.centre.u - t->step.u * (gaps / 2), f.centre.v - t->step.v * (gaps / 2)};
        width_squared = max(length_squared * narrowness * narrowness, splat(1));
    }
    choose_level(set, width_squared, t);
    int level = t->level[0];
    t->only_level =
        every(equal_int((t->level ^ level) | (t->count - 1) | (vint)t->coarser_share, splat_int(0)))
            ? DIO_MIN(level, set->textures[0]->level_count - 1)
            : SEVERAL_TAPS;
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
    int32_t places[LANES]; /* offsets of texels */
    weights by;
    vshort share;
    int32_t start, stride; /* of the level */
    int vector;            /* of the chunk */
} tap;

typedef struct tap_list {
    tap taps[LISTED_TAPS];
    int count;
} tap_list;

/* The texel at each lane's offset, and the next. */
INLINE texel_pair gather_pair(const dio_pixel *row, const int32_t offsets[LANES]) {
    vint quads[4];
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        const int32_t *from[LANES / 4];
#pragma GCC unroll 4
        for (int i = 0; i < LANES / 4; i++)
            from[i] = (const int32_t *)row + offsets[4 * i + k];
        quads[k] = load_quads(from);
    }
    vint even = interleave_low(quads[0], quads[2]), odd = interleave_low(quads[1], quads[3]);
    return pair_up(interleave_low(even, odd), interleave_high(even, odd));
}

INLINE vtexel read_tap(const dio_pixel *texels, const tap *at) {
    return filter_rows(gather_pair(texels + at->start, at->places),
                       gather_pair(texels + at->start + at->stride, at->places), at->by);
}

static void read_taps(const map_set *set, tap_list *list) {
    for (int k = 0; k < set->count; k++) {
        const dio_pixel *texels = set->textures[k]->texels;
        vtexel *restrict results = set->results[k];
        for (const tap *at = list->taps, *end = at + list->count; at < end; at++)
            results[at->vector] = add_channels(
                results[at->vector], multiply_channels(read_tap(texels, at), same_channels(at->share)));
    }
    list->count = 0;
}

/* In 256ths of a texel. */
typedef struct texel_place {
    vint u, v;
} texel_place;

INLINE texel_place place_in(const map_set *set, const dio_texture_level *level, vuv uv) {
    texel_place at = {wrap_coordinate(uv.u, splat_int(level->width << 8), set->layout->wrap[0]),
                      wrap_coordinate(uv.v, splat_int(level->height << 8), set->layout->wrap[1])};
    return set->filter == DIO_FILTER_NEAREST ? (texel_place){(at.u + 128) & ~255, (at.v + 128) & ~255} : at;
}

INLINE weights bilinear_weights(vint places) {
    return weights_at((vuint)places, precision_of(&(sampler){.filter = DIO_FILTER_BILINEAR}));
}

INLINE void list_tap(const map_set *set, const dio_texture_level *level, texel_place at, vint share,
                     int vector, tap_list *list) {
    if (list->count == LISTED_TAPS)
        read_taps(set, list);
    tap *added = &list->taps[list->count++];
    spill(added->places, weigh_halves((vshort)(at.v >> 8), splat_int(level->stride)) + (at.u >> 8));
    added->by = bilinear_weights(paired(at.u << 4, at.v << 4));
    added->share = low_halves((vshort)share);
    added->start = level->offset;
    added->stride = level->stride;
    added->vector = vector;
    /* Above the first lane's texel and below the last's. */
    for (int k = 0; k < set->count; k++) {
        const dio_pixel *texels = set->textures[k]->texels + level->offset;
        __builtin_prefetch(texels + added->places[0]);
        __builtin_prefetch(texels + added->places[LANES - 1] + level->stride);
    }
}

static void list_levels(const map_set *set, const taps *t, int vector, tap_list *list) {
    const dio_texture *sized = set->textures[0];
    vint coarsest = pick_int(less(splat(0), t->coarser_share), t->level + 1, t->level);
    int number = t->level[0];
    while (any(less_int(t->level, splat_int(number))))
        number--;
    for (; any(less_int(splat_int(number - 1), coarsest)); number++) {
        vfloat share = pick(equal_int(t->level, splat_int(number)), 1 - t->coarser_share,
                            pick(equal_int(t->level, splat_int(number - 1)), t->coarser_share, splat(0)));
        const dio_texture_level *level = &sized->levels[DIO_MIN(number, sized->level_count - 1)];
        vint each = round_int(share * INT16_MAX / to_float(t->count));
        vint left = pick_int(less(splat(0), share), t->count, splat_int(0));
        vuv uv = t->first;
        for (vmask is_wanted; any(is_wanted = less_int(splat_int(0), left)); left -= 1) {
            list_tap(set, level, place_in(set, level, uv), pick_int(is_wanted, each, splat_int(0)), vector,
                     list);
            uv = (vuv){uv.u + t->step.u, uv.v + t->step.v};
        }
    }
}

/* Where a map is magnified, a vector mostly lies within 4x4 texels. Returns whether it does. */
INLINE bool read_in_window(const map_set *set, const dio_texture_level *level, texel_place at, int vector) {
    int left = DIO_MAX(at.u[0] + at.u[LANES - 1] - 512, 0) >> 9,
        top = DIO_MAX(at.v[0] + at.v[LANES - 1] - 512, 0) >> 9;
    vint across = at.u - (left << 8), down = at.v - (top << 8);
    if (LANES == 4 || any(reaches(across, down, 3 * 256)))
        return false;
    vint places = across << 4 | (vint)((vuint)down << 20);
    weights by = bilinear_weights(places);
    size_t stride = (size_t)level->stride, corner = level->offset + top * stride + left;
    for (int k = 0, count = set->count; k < count; k++)
        set->results[k][vector] =
            read_small_window(set->textures[k]->texels + corner, stride, (vuint)places, by);
    return true;
}

static void read_set(const map_set *set, const taps planned[CHUNK], int count) {
    const dio_texture_level *levels = set->textures[0]->levels;
    texel_place places[CHUNK];
    for (int i = 0; i < count; i++)
        if (planned[i].only_level != SEVERAL_TAPS)
            places[i] = place_in(set, levels + planned[i].only_level, planned[i].first);
    tap_list list;
    list.count = 0;
    for (int i = 0; i < count; i++) {
        int level = planned[i].only_level;
        if (level == 0 && read_in_window(set, levels, places[i], i))
            continue;
        for (int k = 0; k < set->count; k++)
            set->results[k][i] = (vtexel){0};
        if (level == SEVERAL_TAPS)
            list_levels(set, &planned[i], i, &list);
        else
            list_tap(set, levels + level, places[i], splat_int(INT16_MAX), i, &list);
    }
    read_taps(set, &list);
}

static vtriple mix_in_linear_light(const dio_texture *texture, texel_place at) {
    int stride = texture->levels->stride;
    vint index = (at.v >> 8) * stride + (at.u >> 8);
    vtriple rows[2];
    for (int row = 0; row < 2; row++) {
        vint texels[4];
        gather_quads(texture->texels, index + row * stride, texels);
        rows[row] = mix3(linear_colour(unpack_colour(texels[0]), 255),
                         linear_colour(unpack_colour(texels[1]), 255), to_float(at.u & 255) / 256);
    }
    return mix3(rows[0], rows[1], to_float(at.v & 255) / 256);
}

INLINE vfloat wide_share(vfloat texels_squared) {
    return clamp(2 - texels_squared * (2 * WIDE_TEXEL * WIDE_TEXEL), 0, 1);
}

static void reread_wide_texels(const map_set *set, const taps *t, int vector) {
    vfloat share = wide_share(t->texels_squared);
    if (!any(less(splat(0), share)))
        return;
    for (int k = 0; k < set->count; k++) {
        if (set->textures[k]->style.content != DIO_CONTENT_SRGB)
            continue;
        vtexel *texel = &set->results[k][vector];
        vtriple light =
            mix_in_linear_light(set->textures[k], place_in(set, set->textures[k]->levels, t->first));
        vtriple levels = {level_from_linear(light.x), level_from_linear(light.y), level_from_linear(light.z)};
        vtexel mixed = channels_from(
            clamp3(mix3(colour_from(*texel), scale3(levels, splat(TEXEL_ONE / 255)), share), TEXEL_ONE));
        *texel = (vtexel){mixed.red_blue,
                          (vshort)((vint)mixed.alpha_green | ((vint)texel->alpha_green & ~0xffff))};
    }
}

static void read_at_points(const points *p, const map_set *set) {
    taps planned[CHUNK];
    vfloat least = splat(INFINITY);
    if (p->count <= 0)
        return;
    for (int i = 0; i < p->count; i++) {
        plan_taps(set, footprint_at(p, set->layout, i), &planned[i]);
        least = min(planned[i].texels_squared, least);
    }
    read_set(set, planned, p->count);
    if (set->filter != DIO_FILTER_NEAREST && any(less(splat(0), wide_share(least))))
        for (int i = 0; i < p->count; i++)
            reread_wide_texels(set, &planned[i], i);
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

static void group_maps(points *p, const wanted_map *wanted, int count) {
    memset(p->texels, 0, sizeof p->texels);
    p->map_set_count = 0;
    for (int i = 0; i < count && p->has & HAS_FIRST_UVS; i++) {
        if (!wanted[i].texture || p->texels[i])
            continue;
        map_set *set = &p->map_sets[p->map_set_count++];
        set->layout = wanted[i].layout;
        set->has_one_level = i == MAP_LIGHT;
        set->filter = set->has_one_level ? DIO_FILTER_BILINEAR : p->surface->filter;
        set->textures[0] = wanted[i].texture;
        set->count = 0;
        for (int k = i; k < count; k++)
            if ((k == MAP_LIGHT) == set->has_one_level && joins(set, wanted[k]))
                p->texels[k] = add_to_set(set, wanted[k].texture, p->texel_room[k]);
    }
}

void choose_maps(points *p) {
    wanted_map wanted[MAPS];
    list_maps(p, wanted);
    group_maps(p, wanted, MAPS);
}

void choose_colour_map(points *p) {
    wanted_map wanted = colour_map_of(p->surface);
    group_maps(p, &wanted, MAP_COLOUR + 1);
}

void read_maps(points *p) {
    for (int i = 0; i < p->map_set_count; i++)
        read_at_points(p, &p->map_sets[i]);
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
        plan_taps(&set, f, &planned[i]);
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

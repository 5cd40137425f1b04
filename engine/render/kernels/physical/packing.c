/* Packing the pixels of a tile's patches into chunks of points, a surface at a time, and shading those. */
#include "base/hash.h"
#include "render/kernels/physical/attributes.h"

#define BRIGHTEST 1e9f

typedef struct packer {
    visibility *visibility;
    int filled;  /* points in the chunk */
    size_t done; /* points in the chunks before it */
    /* The place of the lowest sample that has a bit in the index, within the first four or the last. */
    ALIGNED float offsets[2][2][16];
    points points;
} packer;

static void list_sample_offsets(packer *k, int samples) {
    for (int half = 0; half < 2; half++)
        for (int bits = 0; bits < 16; bits++) {
            dio_sample_offset offset =
                dio_sample_pattern(samples)[(4 * half + __builtin_ctz(bits | 16)) % samples];
            k->offsets[half][0][bits] = (float)offset.x / DIO_SUBPIXELS;
            k->offsets[half][1][bits] = (float)offset.y / DIO_SUBPIXELS;
        }
}

/* A bit for each row of the inputs. */
static uint64_t rows_in_use(unsigned has) {
    const uint64_t rows[] = {0x3full << INPUT_UVS,      0x3full << (INPUT_UVS + UV_INPUTS),
                             7ull << INPUT_FACE_NORMAL, 0xfull << INPUT_NORMAL,
                             0xfull << INPUT_COLOUR,    0x3full << INPUT_U_GRADIENT,
                             1ull << INPUT_THICKNESS,   1ull << INPUT_BULGE};
    uint64_t used = (1 << INPUT_FACE_NORMAL) - 1;
    EACH_BIT (i, has)
        used |= rows[i];
    return used;
}

static void shade_chunk(packer *k) {
    points *p = &k->points;
    if (!k->filled)
        return;
    p->count = (k->filled + LANES - 1) / LANES;
    for (uint64_t rows = k->filled % LANES ? rows_in_use(p->has) : 0; rows; rows &= rows - 1) {
        float *end = p->inputs[__builtin_ctzll(rows)] + k->filled;
        int32_t last;
        memcpy(&last, end - 1, sizeof last);
        store(end, (vfloat)splat_int(last));
    }
    shade_points(p);
    size_t length = k->visibility->row_length;
    float *to = k->visibility->light.items + k->done;
    for (int i = 0; i < p->count; i++, to += LANES) {
        store3(to + ROW_LIGHT * length, length, clamp3(p->light[i], BRIGHTEST));
        store(to + ROW_BACKDROP * length, p->backdrops[i]);
        if (p->blends)
            store3(to + ROW_KEPT * length, length, p->kept[i]);
    }
    k->done += (size_t)k->filled;
    k->filled = 0;
}

INLINE vfloat sample_offset(const packer *k, vint samples, int axis) {
    vfloat offset = fetch16(k->offsets[0][axis], samples & 15);
    return k->points.tile->samples <= 4 ? offset
                                        : pick(equal_int(samples & 15, splat_int(0)),
                                               fetch16(k->offsets[1][axis], samples >> 4), offset);
}

/* A pixel that is wholly covered is shaded at its centre. Any other is shaded at a sample, which is sure to
 * be inside the triangle. */
INLINE void add_points(packer *k, patch *from, bool is_thin) {
    vfloat x = to_float(span_columns()) + from->x, y = to_float(span_rows()) + from->y;
    float *xs = k->points.inputs[INPUT_X] + k->filled, *ys = k->points.inputs[INPUT_Y] + k->filled;
    from->first_point = (int32_t)k->done + k->filled;
    if (from->is_whole && !is_thin) {
        store(xs, x);
        store(ys, y);
        k->filled += LANES;
        return;
    }
    vint samples = load_int(from->samples);
    vmask is_whole =
        is_thin ? first_lanes(0) : equal_int(samples, splat_int((1 << k->points.tile->samples) - 1));
    int32_t packed[2][LANES];
    vmask is_present = mask_from_bits(from->pixels);
    compress(packed[0], is_present, (vint)pick(is_whole, x, x + sample_offset(k, samples, 0)));
    k->filled += compress(packed[1], is_present, (vint)pick(is_whole, y, y + sample_offset(k, samples, 1)));
    store(xs, (vfloat)load_int(packed[0]));
    store(ys, (vfloat)load_int(packed[1]));
}

static void add_triangle(packer *k, const kept_batch *b, const input_planes *planes, int triangle) {
    patch *patches = k->visibility->patches.items;
    bool is_thin = planes->thin >> triangle & 1;
    for (int32_t next = b->first_patches[triangle]; next != NONE;) {
        int first = k->filled;
        for (; next != NONE && k->filled <= CHUNK_POINTS - LANES; next = patches[next].next)
            add_points(k, &patches[next], is_thin);
        interpolate_inputs(&k->points, b, planes, triangle, first, k->filled);
        if (next != NONE)
            shade_chunk(k);
    }
}

static void turn_to_draw(points *p, const dio_bin *bin, unsigned has) {
    const dio_placement *placement = &p->tile->pass->placements.items[bin->placement];
    p->surface = &placement->surfaces[bin->surface];
    p->probe = placement->probe;
    p->has = has;
    p->blends = bin->blends;
    p->refracts = bin->refracts;
    p->glass_rank = bin->glass_rank;
}

static void add_draw(packer *k, const kept_draw *draw) {
    points *p = &k->points;
    const dio_pass *pass = p->tile->pass;
    const dio_bin *bin = draw->bin;
    const dio_placement *placement = &pass->placements.items[bin->placement];
    unsigned has = inputs_needed(pass, bin);
    if (p->surface != &placement->surfaces[bin->surface] || p->probe != placement->probe || p->has != has ||
        p->blends != bin->blends || p->refracts != bin->refracts || p->glass_rank != bin->glass_rank) {
        shade_chunk(k);
        turn_to_draw(p, bin, has);
        choose_maps(p);
    }
    input_planes planes;
    EACH_BIT (number, draw->shown) {
        const kept_batch *b = &k->visibility->batches.items[draw->batches[number]];
        fit_inputs(pass, draw, b, has, b->shown, &planes);
        EACH_BIT (triangle, b->shown)
            add_triangle(k, b, &planes, (int)triangle);
    }
}

/* The rasterizer had no need of these, so they are far away. */
static void prefetch_attributes(const dio_cluster *cluster) {
    size_t row = sizeof(float) * dio_row_length(cluster->vertex_count);
    prefetch(cluster->normals, cluster->normals ? 3 * row : 0);
    prefetch(cluster->uvs, cluster->uvs ? 2 * row : 0);
    prefetch(cluster->tangents, cluster->tangents ? 4 * row : 0);
}

void shade_patches(visibility *v) {
    const dio_pass *pass = v->tile->pass;
    v->by_surface.count = 0;
    DIO_EACH (draw, v->draws)
        if (draw->shown) {
            uintptr_t surface =
                (uintptr_t)&pass->placements.items[draw->bin->placement].surfaces[draw->bin->surface];
            DIO_PUSH(v->by_surface,
                     (dio_keyed){(uint16_t)dio_hash_step(0, surface), (uint32_t)(draw - v->draws.items)});
        }
    dio_sort(&v->by_surface);
    /* A look-up reads sixteen values. An odd number of cache lines keeps the rows in different sets. */
    v->row_length = ((v->point_count + 31) / 16 | 1) * 16;
    DIO_RESERVE(v->light, v->row_length * LIGHT_ROWS);

    packer k;
    k.visibility = v;
    k.filled = 0;
    k.done = 0;
    k.points.surface = NULL;
    k.points.tile = v->tile;
    k.points.lights = v->lights;
    list_sample_offsets(&k, v->tile->samples);
    DIO_EACH (item, v->by_surface) {
        if (item != &DIO_LAST(v->by_surface))
            prefetch_attributes(v->draws.items[item[1].value].bin->cluster);
        add_draw(&k, &v->draws.items[item->value]);
    }
    shade_chunk(&k);
}

void find_alpha(const visibility *v, const kept_draw *draw, const kept_batch *b, const int32_t *spots,
                int count, vfloat alpha[CHUNK], vmask minified[CHUNK]) {
    points p;
    p.tile = v->tile;
    p.count = count;
    turn_to_draw(&p, draw->bin,
                 inputs_needed(v->tile->pass, draw->bin) & (HAS_FIRST_UVS | HAS_SECOND_UVS | HAS_COLOURS));
    unsigned wanted = 0;
    for (int i = 0; i < count; i++)
        wanted |= 1u << spot_triangle(spots[i]) % BATCH;
    input_planes planes;
    fit_inputs(v->tile->pass, draw, b, p.has, wanted, &planes);
    for (int i = 0; i < count; i++) {
        store(p.inputs[INPUT_X] + i * LANES, to_float(span_columns() + spot_x(spots[i])));
        store(p.inputs[INPUT_Y] + i * LANES, to_float(span_rows() + spot_y(spots[i])));
        interpolate_inputs(&p, b, &planes, spot_triangle(spots[i]) % BATCH, i * LANES, (i + 1) * LANES);
    }
    choose_colour_map(&p);
    read_maps(&p);
    for (int i = 0; i < count; i++) {
        alpha[i] = alpha_of(&p, i);
        minified[i] = is_colour_minified(&p, i);
    }
}

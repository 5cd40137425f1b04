/* Shading a queue: locates each chunk's pixels, runs the surface's stages, and writes the c-buffer. */
#include "render/kernels/raster/cbuffer.h"

/* Surfaces with no more than these are finished in one loop. */
enum { FLAT = PAINT_TEXTURE | PAINT_LIGHTMAP | PAINT_BLEND, SIMPLE = FLAT | PAINT_GRADED };

INLINE void find_span_origins(const dio_worker *w, chunk *c) {
    for (int first = 0; first < c->count; first += LANES) {
        pixels p = pixels_at(c->batches[0], load_int(c->spots + first));
        store_int(c->offsets + first, offsets_of(load_int(c->spots + first), w->samples));
        store(c->span_x + first, p.x);
        store(c->span_y + first, p.y);
    }
}

INLINE pixels pixel_centres(bool scattered, const chunk *c, int i) {
    return scattered ? pixels_at(c->batches[i], load_int(c->spots + i * LANES)) : centres_of_span(c, i);
}

INLINE vint samples_covered(bool scattered, const dio_worker *w, const chunk *c, int i) {
    if (scattered)
        return byte_of(load_int(c->spots + i * LANES), 3);
    vint covered = splat_int(0);
    for (int s = 0; s < w->samples; s++)
        covered = pick_int(mask_from_bits(w->won[s][c->first + i]), covered | 1 << s, covered);
    return covered;
}

/* A pixel's centre can be outside a triangle that covers only some of its samples, and colours
 * carried on past an edge are wild. Such a pixel is shaded at one of those samples. */
INLINE pixels inside_triangle(pixels centres, vint covered, int samples) {
    vmask is_partial = ~equal_int(covered, splat_int((1 << samples) - 1));
    pixels p = centres;
    for (int s = 0; s < samples && any(is_partial); s++) {
        dio_sample_offset offset = dio_sample_pattern(samples)[s];
        vmask here = is_partial & ~equal_int(covered & 1 << s, splat_int(0));
        p.x = pick(here, centres.x + (float)offset.x / DIO_SUBPIXELS, p.x);
        p.y = pick(here, centres.y + (float)offset.y / DIO_SUBPIXELS, p.y);
    }
    return p;
}

INLINE void locate(bool scattered, const dio_worker *w, chunk *c) {
    for (int i = 0, count = c->count, samples = w->samples; i < count; i++) {
        pixels p = pixel_centres(scattered, c, i);
        if (samples > 1) {
            c->covered[i] = samples_covered(scattered, w, c, i);
            p = inside_triangle(p, c->covered[i], samples);
        }
        c->x[i] = p.x;
        c->y[i] = p.y;
        c->over_q[i] = 1 / plane_at(&p, &p.batch->planes[PLANE_Q]);
    }
}

/* With several samples the chunk must have been located. */
INLINE void finish_graded(bool scattered, const dio_worker *w, chunk *c, unsigned features, int samples,
                          const vtexel *texels, const vtexel *lights) {
    for (int i = 0, count = c->count; i < count; i++) {
        pixels p = samples == 1 ? pixel_centres(scattered, c, i) : pixels_of(c, i, scattered);
        vfloat over_q = samples == 1 ? 1 / plane_at(&p, &p.batch->planes[PLANE_Q]) : c->over_q[i];
        vtriple colour = colour_at(&p, PLANE_COLOUR, true, over_q);
        if (features & PAINT_LIGHTMAP)
            colour = multiply3(colour, colour_from(lights[i]));
        if (features & PAINT_TEXTURE)
            colour = multiply3(colour, colour_from(texels[i]));
        if (scattered || !(features & PAINT_BLEND)) {
            write_colours(scattered, w, c, i, samples, pack_opaque(colour));
            continue;
        }
        vfloat kept =
            weigh_by_opacity(w->paint.surface, &colour, features & PAINT_TEXTURE ? &texels[i] : NULL);
        c->packed_colour[i] = pack_opaque(colour);
        c->packed_kept[i] = pack_steps(same_channels(low_halves((vshort)round_int(kept * 256))));
    }
}

INLINE void shade_graded(bool scattered, const dio_worker *w, chunk *c, unsigned features) {
    vtexel texels[CHUNK], lights[CHUNK];
    if (features & PAINT_TEXTURE)
        sample_image(w, c, texels);
    if (features & PAINT_LIGHTMAP)
        sample_lightmap(w, c, lights);
    if (w->samples > 1)
        finish_graded(scattered, w, c, features, w->samples, texels, lights);
    else if (scattered && features == PAINT_GRADED)
        finish_graded(scattered, w, c, PAINT_GRADED, 1, texels, lights);
    else
        finish_graded(scattered, w, c, features, 1, texels, lights);
}

/* What is behind a see-through surface has its own fog already, so only the rest takes the fog's colour. */
static void add_fog(const dio_worker *w, chunk *c) {
    const dio_fog fog = w->pass->frame->fog;
    bool blends = w->paint.features & PAINT_BLEND;

    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, c->scattered);
        vfloat share = clamp(distance_of(&w->pass->view, &p, c->over_q[i]) * (1 / fog.distance), 0, 1);
        vtriple colour = scale3(splat3(fog.colour.raw), splat(255));
        if (blends)
            colour = multiply3(colour, subtract3(same3(splat(1)), c->kept[i]));
        c->colour[i] =
            mix3(clamp3(c->colour[i], 255), colour, fog.mode == DIO_FOG_SQUARED ? share * share : share);
    }
}

/* A surface with holes takes the z-buffer only now, and only where it is solid. */
static void write_around_holes(const dio_worker *w, const chunk *c) {
    for (int i = 0; i < c->count; i++) {
        pixels p = pixel_centres(false, c, i);
        vmask is_solid = less(splat(0.5f), c->alpha[i]);
        vint colours = pack_opaque(c->colour[i]);
        vfloat depth = plane_at(&p, &p.batch->depth);
        for (int s = 0; s < w->samples; s++) {
            int32_t *sample = w->blocks + c->offsets[i] + s * SAMPLE_WORDS;
            vmask covered = is_solid & mask_from_bits(w->won[s][c->first + i]);
            vmask won = test_depth(sample, covered, depth_at_sample(&p, depth, w->samples, s), order_of(&p),
                                   of_triangle(&p, p.batch->slack), true);
            store_int_where(sample + COLOUR_PLANE, won, colours);
        }
    }
}

INLINE void shade_in_stages(bool scattered, dio_worker *w, chunk *c) {
    unsigned features = w->paint.features;
    (features & PAINT_LAYERS ? shade_layers : shade_filling)(w, c);
    if (features & PAINT_FOG)
        add_fog(w, c);
    if (features & PAINT_BLEND)
        for (int i = 0; i < c->count; i++) {
            c->packed_colour[i] = pack_opaque(c->colour[i]);
            c->packed_kept[i] = pack_factors(c->kept[i]);
        }
    else if (features & PAINT_HOLES)
        write_around_holes(w, c);
    else
        for (int i = 0; i < c->count; i++)
            write_colours(scattered, w, c, i, w->samples, pack_opaque(c->colour[i]));
}

/* Whether some stage will ask where each pixel is. */
INLINE bool needs_locating(bool scattered, unsigned features, int samples) {
    if (samples > 1 && features & (PAINT_GRADED | PAINT_BLEND))
        return true;
    if (scattered && features & (PAINT_TEXTURE | PAINT_LIGHTMAP | PAINT_LAYERS))
        return true;
    return features & PAINT_LAYERS ? features & (PAINT_GRADED | PAINT_FOG) : features & ~SIMPLE;
}

INLINE void shade_chunk(bool scattered, dio_worker *w, chunk *c) {
    unsigned features = w->paint.features;
    if (!scattered)
        find_span_origins(w, c);
    if (features & PAINT_ERASE) {
        for (int i = 0; i < c->count && !(features & PAINT_BLEND); i++)
            write_colours(scattered, w, c, i, w->samples, splat_int(w->clear_colour));
        return;
    }
    if (needs_locating(scattered, features, w->samples))
        locate(scattered, w, c);
    if (!(features & ~FLAT)) {
        shade_flat(w, c);
        return;
    }
    if (!(features & ~SIMPLE))
        shade_graded(scattered, w, c, features);
    else if ((features & ~PAINT_GRADED) == PAINT_LAYERS && !scattered && w->samples == 1)
        shade_opaque_layers(w, c);
    else
        shade_in_stages(scattered, w, c);
    if (features & PAINT_BLEND)
        blend_chunk(w, c);
}

/* Shading leaves the memory bus idle, so it fetches the rows that the blit will write. */
INLINE void prefetch_next_rows(dio_worker *w) {
    const dio_target *target = w->pass->target;
    for (int i = 0; i < 2 && w->rows_prefetched < w->height && target && !w->pass->outgrows_cache; i++) {
        size_t row = (size_t)w->tile.top + w->rows_prefetched++;
        const dio_pixel *first = target->image.pixels + row * target->image.stride + w->tile.left;
        for (int x = 0; x < w->width; x += 16)
            __builtin_prefetch(first + x, 0, 2);
    }
}

INLINE void shade_queue(bool scattered, dio_worker *w, const int32_t *queue, int first, int end) {
    int per_vector = scattered ? LANES : 1;
    chunk c;
    c.scattered = scattered;
    for (c.first = first; c.first < end; c.first += CHUNK * per_vector) {
        c.spots = queue + c.first;
        c.spot_count = DIO_MIN(end - c.first, CHUNK * per_vector);
        c.count = (c.spot_count + per_vector - 1) / per_vector;
        for (int i = 0; i < (scattered ? c.count : 1); i++)
            c.batches[i] = batch_of(w, c.spots[i * LANES]);
        prefetch_next_rows(w);
        shade_chunk(scattered, w, &c);
    }
}

/* Gouraud shading with nothing else is so little work that evaluating its planes would be most of it. */
static void shade_gouraud_spans(dio_worker *w, int first, int end) {
    enum { Q = 3, PLANES };
    const batch *b = batch_of(w, w->spans.spots[first]);
    const plane *planes[PLANES] = {&b->planes[PLANE_COLOUR], &b->planes[PLANE_COLOUR + 1],
                                   &b->planes[PLANE_COLOUR + 2], &b->planes[PLANE_Q]};
    block_steps steps[PLANES] = {0};
    int32_t *colours = w->blocks + COLOUR_PLANE;
    for (int triangle = -1; first < end; first += LANES) {
        const int32_t *spots = w->spans.spots + first, *won = w->won[0] + first;
        pixels blocks = blocks_at(b, load_int(spots));
        int32_t offsets[LANES];
        float at_blocks[PLANES][LANES];
        store_int(offsets, offsets_of(load_int(spots), 1));
#pragma GCC unroll 4
        for (int k = 0; k < PLANES; k++)
            store(at_blocks[k], plane_at(&blocks, planes[k]));
        prefetch_next_rows(w);
        for (int i = 0, count = DIO_MIN(end - first, LANES); i < count; i++) {
            if (spot_triangle(spots[i]) != triangle) {
                triangle = spot_triangle(spots[i]);
#pragma GCC unroll 4
                for (int k = 0; k < PLANES; k++)
                    steps[k] = steps_of(planes[k], triangle % BATCH);
            }
            vtriple colour = {stepped(&steps[0], at_blocks[0][i], offsets[i]),
                              stepped(&steps[1], at_blocks[1][i], offsets[i]),
                              stepped(&steps[2], at_blocks[2][i], offsets[i])};
            vfloat over_q = 1 / stepped(&steps[Q], at_blocks[Q][i], offsets[i]);
            store_int_where(colours + offsets[i], mask_from_bits(won[i]),
                            pack_opaque(scale3(colour, over_q)));
        }
    }
}

void shade_spans(dio_worker *w, int first, int end) {
    if (w->paint.features == PAINT_GRADED && w->samples == 1)
        shade_gouraud_spans(w, first, end);
    else
        shade_queue(false, w, w->spans.spots, first, end);
}

void shade_fragments(dio_worker *w) {
    shade_queue(true, w, w->fragments.spots, 0, w->fragments.count);
}

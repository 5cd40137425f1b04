/* Shading a queue: locates each chunk's pixels, runs the surface's stages, and writes the c-buffer. */
#include "render/kernels/physical/light_math.h"
#include "render/kernels/raster/cbuffer.h"
#include "render/kernels/shade/mirror.h"

/* Surfaces with no more than these are finished in one loop. */
enum { FLAT = SHADE_TEXTURE | SHADE_LIGHTMAP | SHADE_BLEND, SIMPLE = FLAT | SHADE_GRADED };

INLINE void find_span_origins(const shader *sh, chunk *c) {
    for (int first = 0; first < c->count; first += LANES) {
        pixels p = pixels_at(c->batches[0], load_int(c->spots + first));
        store_int(c->offsets + first, offsets_of(load_int(c->spots + first), sh->tile->samples));
        store(c->span_x + first, p.x);
        store(c->span_y + first, p.y);
    }
}

INLINE pixels pixel_centres(bool scattered, const chunk *c, int i) {
    return scattered ? pixels_at(c->batches[i], load_int(c->spots + i * LANES)) : centres_of_span(c, i);
}

/* Whether the triangle holds every sample of the chunk's spans. */
INLINE bool is_all_covered(const chunk *c, int samples) {
    vint missed = splat_int(0);
    for (int first = 0; first < c->count; first += LANES) {
        vint all = splat_int(-1);
#pragma GCC unroll 4
        for (int s = 0; s < samples; s++)
            all &= load_int(c->spans->won[s] + c->first + first);
        missed |= pick_int(first_lanes(c->count - first), all - ((1 << LANES) - 1), splat_int(0));
    }
    return !any(negative(missed));
}

INLINE void locate_with(bool scattered, chunk *c, int samples) {
    bool has_edges = samples > 1 && (scattered || !is_all_covered(c, samples));
    for (int i = 0, count = c->count; i < count; i++) {
        pixels p = pixel_centres(scattered, c, i);
        if (samples > 1)
            c->covered[i] =
                has_edges ? samples_covered(scattered, c, i, samples) : splat_int((1 << samples) - 1);
        if (has_edges)
            p = inside_triangle(p, c->covered[i], samples);
        c->x[i] = p.x;
        c->y[i] = p.y;
        c->over_q[i] = 1 / plane_at(&p, &p.batch->planes[PLANE_Q]);
    }
}

INLINE void locate(bool scattered, chunk *c) {
    if (c->samples == 1)
        locate_with(scattered, c, 1);
    else if (c->samples == 4)
        locate_with(scattered, c, 4);
    else
        locate_with(scattered, c, c->samples);
}

/* With several samples the chunk must have been located. */
INLINE void finish_graded(bool scattered, const shader *sh, chunk *c, unsigned features, int samples,
                          const vtexel *texels, const vtexel *lights) {
    for (int i = 0, count = c->count; i < count; i++) {
        pixels p = samples == 1 ? pixel_centres(scattered, c, i) : pixels_of(c, i, scattered);
        vfloat over_q = samples == 1 ? 1 / plane_at(&p, &p.batch->planes[PLANE_Q]) : c->over_q[i];
        vtriple colour = colour_at(&p, PLANE_COLOUR, true, over_q);
        if (features & SHADE_LIGHTMAP)
            colour = multiply3(colour, colour_from(lights[i]));
        if (features & SHADE_TEXTURE)
            colour = multiply3(colour, colour_from(texels[i]));
        if (scattered || !(features & SHADE_BLEND)) {
            write_colours(scattered, sh->tile, c, i, samples, pack_opaque(colour));
            continue;
        }
        vfloat kept = weigh_by_opacity(sh->surface, splat(sh->surface->opacity), &colour,
                                       features & SHADE_TEXTURE ? &texels[i] : NULL);
        c->packed_colour[i] = pack_opaque(colour);
        c->packed_kept[i] = pack_steps(same_channels(low_halves((vshort)round_int(kept * 256))));
    }
}

INLINE void shade_graded(bool scattered, const shader *sh, chunk *c, unsigned features) {
    vtexel texels[CHUNK], lights[CHUNK];
    if (features & SHADE_TEXTURE)
        sample_image(sh, c, texels);
    if (features & SHADE_LIGHTMAP)
        sample_lightmap(sh, c, lights);
    if (sh->tile->samples == 4)
        finish_graded(scattered, sh, c, features, 4, texels, lights);
    else if (sh->tile->samples > 1)
        finish_graded(scattered, sh, c, features, sh->tile->samples, texels, lights);
    else if (scattered && features == SHADE_GRADED)
        finish_graded(scattered, sh, c, SHADE_GRADED, 1, texels, lights);
    else
        finish_graded(scattered, sh, c, features, 1, texels, lights);
}

/* What is behind a see-through surface has its own fog already, so only the rest takes the fog's colour. */
static void add_fog(const shader *sh, chunk *c) {
    const dio_fog fog = sh->tile->pass->frame->fog;
    bool blends = sh->features & SHADE_BLEND;

    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, c->scattered);
        vfloat share = clamp(distance_of(&sh->tile->pass->view, &p, c->over_q[i]) * (1 / fog.distance), 0, 1);
        vtriple colour = scale3(splat3(fog.colour.raw), splat(255));
        if (blends)
            colour = multiply3(colour, subtract3(same3(splat(1)), c->kept[i]));
        c->colour[i] =
            mix3(clamp3(c->colour[i], 255), colour, fog.mode == DIO_FOG_SQUARED ? share * share : share);
    }
}

/* A surface with holes takes the z-buffer only now, and only where it is solid. Writes its colours there, or
 * if given a queue, notes the samples in that. */
INLINE void write_around_holes(const shader *sh, const chunk *c, span_queue *queue) {
    for (int i = 0, samples = c->samples; i < c->count; i++) {
        if (!any(less(splat(0), c->alpha[i]))) {
            for (int s = 0; queue && s < samples; s++)
                queue->won[s][c->first + i] = 0;
            continue;
        }
        pixels p = pixel_centres(false, c, i);
        vint dither = hole_dither(sh->tile, sh->drawn, c->batches[0], c->spots[i]);
        vint colours = queue ? splat_int(0) : pack_opaque(c->colour[i]);
        vfloat depth = plane_at(&p, &p.batch->depth);
        for (int s = 0; s < samples; s++) {
            int32_t *sample = sh->tile->blocks + c->offsets[i] + s * SAMPLE_WORDS;
            vmask is_solid = is_solid_at(c->alpha[i], dither, s, samples);
            vmask covered = is_solid & mask_from_bits(c->spans->won[s][c->first + i]);
            vmask won = test_depth(sample, covered, depth_at_sample(&p, depth, samples, s), order_of(&p),
                                   of_triangle(&p, p.batch->slack), true);
            if (queue)
                queue->won[s][c->first + i] = (int32_t)mask_bits(won);
            else
                store_int_where(sample + COLOUR_PLANE, won, colours);
        }
    }
}

/* It comes after the fog, since the mirror's picture has the fog of the whole way. */
static void add_mirror(const shader *sh, chunk *c) {
    const dio_pass *pass = sh->tile->pass;
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, c->scattered);
        vtriple position = scale3(ray_through(sh->tile, &p, pass->view.focal), c->over_q[i]);
        position.z = distance_of(&pass->view, &p, c->over_q[i]);
        reflection seen = read_mirror(pass, position, NULL, splat(0), sh->surface->mirror);
        if (sh->features & SHADE_LAYERS && sh->features & SHADE_BLEND)
            c->colour[i] = add_scaled3(c->colour[i], multiply3(c->kept[i], seen.light.colour), seen.share);
        else
            c->colour[i] = mix3(clamp3(c->colour[i], 255), seen.light.colour, seen.share);
        if (sh->features & SHADE_BLEND)
            c->kept[i] = scale3(c->kept[i], 1 - seen.share);
    }
}

/* In a shadow map, what is see-through multiplies the light, and notes its depth if it is the nearest. */
static void write_tints(const shader *sh, const chunk *c) {
    const dio_surface *surface = sh->surface;
    float glass = surface->physical.glass * (1 - surface->physical.metal);
    for (int i = 0; i < c->count; i++) {
        pixels p = pixel_centres(false, c, i);
        int32_t *sample = sh->tile->blocks + c->offsets[i];
        vmask won = mask_from_bits(c->spans->won[0][c->first + i]);
        vfloat cover = surface->blend == DIO_BLEND_OPAQUE ? splat(1) : c->alpha[i] * surface->opacity;
        vtriple passed = mix3(same3(splat(1)), scale3(linear_colour(c->colour[i], 255), splat(glass)), cover);
        store_int_where(sample + COLOUR_PLANE, won,
                        pack_opaque(multiply3(passed, unpack_colour(load_int(sample + COLOUR_PLANE)))));
        store_int_where(sample + ORDER_PLANE, won & less(splat(0), cover),
                        (vint)max(plane_at(&p, &p.batch->depth), (vfloat)load_int(sample + ORDER_PLANE)));
    }
}

INLINE void shade_in_stages(bool scattered, shader *sh, chunk *c) {
    unsigned features = sh->features;
    (features & SHADE_LAYERS ? shade_layers : shade_filling)(sh, c);
    if (features & SHADE_FOG)
        add_fog(sh, c);
    if (features & SHADE_MIRROR)
        add_mirror(sh, c);
    if (features & SHADE_BLEND)
        for (int i = 0; i < c->count; i++) {
            c->packed_colour[i] = pack_opaque(c->colour[i]);
            c->packed_kept[i] = pack_factors(c->kept[i]);
        }
    else if (features & SHADE_TINT)
        write_tints(sh, c);
    else if (features & SHADE_HOLES)
        write_around_holes(sh, c, NULL);
    else if (c->samples == 4)
        for (int i = 0; i < c->count; i++)
            write_colours(scattered, sh->tile, c, i, 4, pack_opaque(c->colour[i]));
    else
        for (int i = 0; i < c->count; i++)
            write_colours(scattered, sh->tile, c, i, sh->tile->samples, pack_opaque(c->colour[i]));
}

/* Whether some stage will ask where each pixel is. */
INLINE bool needs_locating(bool scattered, unsigned features, int samples) {
    if (samples > 1 && features & (SHADE_GRADED | SHADE_BLEND))
        return true;
    if (scattered && features & (SHADE_TEXTURE | SHADE_LIGHTMAP | SHADE_LAYERS))
        return true;
    return features & SHADE_LAYERS ? features & (SHADE_GRADED | SHADE_FOG | SHADE_MIRROR)
                                   : features & ~SIMPLE;
}

INLINE void shade_chunk(bool scattered, shader *sh, chunk *c) {
    unsigned features = sh->features;
    if (!scattered)
        find_span_origins(sh, c);
    if (features & SHADE_ERASE) {
        for (int i = 0; i < c->count && !(features & SHADE_BLEND); i++)
            write_colours(scattered, sh->tile, c, i, sh->tile->samples, splat_int(sh->tile->clear_colour));
        return;
    }
    if (needs_locating(scattered, features, sh->tile->samples))
        locate(scattered, c);
    if (!(features & ~FLAT)) {
        shade_flat(sh, c);
        return;
    }
    if (!(features & ~SIMPLE))
        shade_graded(scattered, sh, c, features);
    else if ((features & ~SHADE_GRADED) == SHADE_LAYERS && !scattered && sh->tile->samples == 1)
        shade_opaque_layers(sh, c);
    else
        shade_in_stages(scattered, sh, c);
    if (features & SHADE_BLEND)
        blend_chunk(sh, c);
}

/* Shading leaves the memory bus idle, so it fetches the rows that the blit will write. */
INLINE void prefetch_next_rows(shader *sh) {
    const dio_target *target = sh->tile->pass->target;
    for (int i = 0;
         i < 2 && sh->rows_prefetched < sh->tile->height && target && !sh->tile->pass->outgrows_cache; i++) {
        dio_rect window = sh->tile->pass->view.window;
        size_t row = (size_t)(sh->tile->rect.top - window.top) + sh->rows_prefetched++;
        const dio_pixel *first =
            target->image.pixels + row * target->image.stride + (sh->tile->rect.left - window.left);
        for (int x = 0; x < sh->tile->width; x += 16)
            __builtin_prefetch(first + x, 0, 2);
    }
}

INLINE void shade_queue(bool scattered, shader *sh, const span_queue *spans, const int32_t *queue, int first,
                        int end) {
    int per_vector = scattered ? LANES : 1;
    chunk c;
    c.scattered = scattered;
    c.spans = spans;
    c.samples = sh->tile->samples;
    for (c.first = first; c.first < end; c.first += CHUNK * per_vector) {
        c.spots = queue + c.first;
        c.spot_count = DIO_MIN(end - c.first, CHUNK * per_vector);
        c.count = (c.spot_count + per_vector - 1) / per_vector;
        for (int i = 0; i < (scattered ? c.count : 1); i++)
            c.batches[i] = batch_of(sh->drawn, c.spots[i * LANES]);
        prefetch_next_rows(sh);
        shade_chunk(scattered, sh, &c);
    }
}

/* Gouraud shading with nothing else is so little work that evaluating its planes would be most of it. */
static void shade_gouraud_spans(shader *sh, const span_queue *queue, int first, int end) {
    enum { Q = 3, PLANES };
    const batch *b = batch_of(sh->drawn, queue->spots[first]);
    const plane *planes[PLANES] = {&b->planes[PLANE_COLOUR], &b->planes[PLANE_COLOUR + 1],
                                   &b->planes[PLANE_COLOUR + 2], &b->planes[PLANE_Q]};
    block_steps steps[PLANES] = {0};
    int32_t *colours = sh->tile->blocks + COLOUR_PLANE;
    for (int triangle = -1; first < end; first += LANES) {
        const int32_t *spots = queue->spots + first, *won = queue->won[0] + first;
        pixels blocks = blocks_at(b, load_int(spots));
        int32_t offsets[LANES];
        float at_blocks[PLANES][LANES];
        store_int(offsets, offsets_of(load_int(spots), 1));
#pragma GCC unroll 4
        for (int k = 0; k < PLANES; k++)
            store(at_blocks[k], plane_at(&blocks, planes[k]));
        prefetch_next_rows(sh);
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

void cut_spans(const shader *sh, span_queue *queue, int first, int end) {
    chunk c;
    c.scattered = false;
    c.spans = queue;
    c.samples = sh->tile->samples;
    c.batches[0] = batch_of(sh->drawn, queue->spots[first]);
    for (c.first = first; c.first < end; c.first += CHUNK) {
        c.spots = queue->spots + c.first;
        c.count = c.spot_count = DIO_MIN(end - c.first, CHUNK);
        find_span_origins(sh, &c);
        if (sh->features & SHADE_CORNER_ALPHA)
            locate(false, &c);
        vtexel texels[CHUNK];
        if (sh->features & SHADE_TEXTURE)
            sample_image(sh, &c, texels);
        cut_holes(sh, &c, sh->features & SHADE_TEXTURE ? texels : NULL);
        write_around_holes(sh, &c, queue);
    }
}

void shade_spans(shader *sh, const span_queue *queue, int first, int end) {
    if (sh->features == SHADE_GRADED && sh->tile->samples == 1)
        shade_gouraud_spans(sh, queue, first, end);
    else
        shade_queue(false, sh, queue, queue->spots, first, end);
}

void shade_fragments(shader *sh, const fragment_queue *queue) {
    shade_queue(true, sh, NULL, queue->spots, 0, queue->count);
}

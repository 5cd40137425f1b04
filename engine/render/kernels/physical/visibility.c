/* Noting which triangle holds each sample, and cutting spans into patches. */
#include "render/kernels/physical/visibility.h"

#include "render/kernels/physical/points.h"

void begin_visibility(visibility *v) {
    v->draws.count = v->batches.count = v->patches.count = v->blended.count = v->point_count = 0;
}

void free_visibility(visibility *v) {
    DIO_FREE(v->draws);
    DIO_FREE(v->batches);
    DIO_FREE(v->patches);
    DIO_FREE(v->blended);
    DIO_FREE(v->light);
    dio_sorter_free(&v->by_surface);
}

INLINE vint islands_of(const dio_cluster *cluster, vint triangles) {
    vint own = byte_of(triangles, 3);
    return gather_int(cluster->islands, own >> 2) >> ((own & 3) << 3) & 255;
}

#define COPY(to, from, member) memcpy(&(to)->member, &(from)->member, sizeof(to)->member)

static kept_batch *keep_batch(visibility *v, const drawn_cluster *d, int number) {
    if (!v->has_draw) {
        DIO_PUSH(v->draws, (kept_draw){.bin = d->bin, .holds_pieces = d->holds_pieces});
        memset(DIO_LAST(v->draws).batches, NONE, sizeof DIO_LAST(v->draws).batches);
        v->has_draw = true;
    }
    int32_t *index = &DIO_LAST(v->draws).batches[number];
    if (*index != NONE)
        return &v->batches.items[*index];
    *index = (int32_t)v->batches.count;
    DIO_RESERVE(v->batches, v->batches.count + 1);
    kept_batch *kept = &v->batches.items[v->batches.count++];
    const batch *b = &d->batches[number];
    int count = DIO_MIN(d->triangle_count - number * BATCH, BATCH);
    int32_t draw_bits = v->draws.count <= MAX_DRAWS ? (int32_t)v->draws.count << DRAW_SHIFT : 0;
    for (int i = 0; i < count; i += LANES) {
        vint places = lane_numbers() + (number * BATCH + i),
             islands = islands_of(d->cluster, load_int(b->triangles + i));
        store_int(kept->ids + i,
                  draw_bits ? draw_bits | islands << PLACE_IN_DRAW_BITS | places : splat_int(0));
    }
    COPY(kept, b, triangles);
    COPY(kept, b, origin_x);
    COPY(kept, b, origin_y);
    COPY(kept, b, slopes);
    COPY(kept, b, q);
    COPY(kept, b, area);
    COPY(kept, b, depth);
    if (d->holds_pieces)
        COPY(kept, b, weights);
    memset(kept->first_patches, NONE, sizeof kept->first_patches);
    kept->shown = 0;
    v->tile->stats->triangles_drawn += (size_t)count;
    return kept;
}

INLINE patch *add_patch(visibility *v, int x, int y, vint samples) {
    DIO_RESERVE(v->patches, v->patches.count + 1);
    patch *added = &v->patches.items[v->patches.count++];
    store_int(added->samples, samples);
    added->x = (float)x;
    added->y = (float)y;
    added->pixels = mask_bits(less_int(splat_int(0), samples));
    added->is_whole = false;
    v->point_count += (size_t)__builtin_popcount(added->pixels);
    return added;
}

/* Marks a triangle as shown, and returns the head of its list of patches. */
INLINE int32_t *show_triangle(visibility *v, kept_draw *draw, unsigned place) {
    kept_batch *b = &v->batches.items[draw->batches[place / BATCH]];
    b->shown |= 1u << place % BATCH;
    draw->shown |= 1u << place / BATCH;
    return &b->first_patches[place % BATCH];
}

INLINE patch *add_patch_to(visibility *v, int32_t *list, int x, int y, vint samples) {
    int32_t index = (int32_t)v->patches.count;
    patch *added = add_patch(v, x, y, samples);
    added->next = *list;
    *list = index;
    return added;
}

INLINE vint samples_won(const span_queue *queue, int index, int samples) {
    vint won = splat_int(0);
    for (int s = 0; s < samples; s++)
        won = pick_int(mask_from_bits(queue->won[s][index]), won | 1 << s, won);
    return won;
}

INLINE pixels pixels_of_span(const batch *b, int32_t spot) {
    int triangle = spot_triangle(spot) % BATCH;
    return span_pixels(b, triangle, (float)spot_x(spot) - b->origin_x[triangle],
                       (float)spot_y(spot) - b->origin_y[triangle]);
}

/* For the patch that was added last. */
static blended_patch *add_blended(visibility *v, const batch *b, int32_t spot) {
    int32_t index = (int32_t)v->blended.count;
    DIO_RESERVE(v->blended, v->blended.count + 1);
    blended_patch *added = &v->blended.items[v->blended.count++];
    pixels p = pixels_of_span(b, spot);
    store(added->depths, plane_at(&p, &b->depth));
    added->patch = (int32_t)v->patches.count - 1;
    added->order = b->order[p.triangle];
    added->slack = b->slack[p.triangle];
    added->next = NONE;
    added->is_classic = false;
    span_patches *span = &v->spans[span_index(spot_x(spot), spot_y(spot))];
    *(span->first_blended == NONE ? &span->first_blended : &v->blended.items[span->last_blended].next) =
        index;
    span->last_blended = index;
    return added;
}

void keep_classic_chunk(visibility *v, const chunk *c) {
    for (int i = 0; i < c->count; i++) {
        add_patch(v, spot_x(c->spots[i]), spot_y(c->spots[i]),
                  samples_won(c->spans, c->first + i, v->tile->samples));
        blended_patch *added = add_blended(v, c->batches[0], c->spots[i]);
        added->is_classic = true;
        store_int(added->added, c->packed_colour[i]);
        store_int(added->kept, c->packed_kept[i]);
    }
}

INLINE void write_ids(const tile *t, const kept_batch *b, const span_queue *queue, int first, int end,
                      int samples) {
    for (int i = first; i < end; i++) {
        int32_t spot = queue->spots[i], *sample = pixel_of(t, spot) + COLOUR_PLANE;
        vint id = splat_int(b->ids[spot_triangle(spot) % BATCH]);
#pragma GCC unroll 4
        for (int s = 0; s < samples; s++, sample += SAMPLE_WORDS)
            store_int_where(sample, mask_from_bits(queue->won[s][i]), id);
    }
}

/* A cut-out surface takes the z-buffer only now. Alpha near the cutoff takes some of a pixel's samples, which
 * smooths the edges of its holes. Farther off, the image's alpha is the share of its texels that are solid.
 */
static void write_around_holes(const visibility *v, const drawn_cluster *d, const batch *b,
                               const kept_batch *kept, const span_queue *queue, int first, int end) {
    const tile *t = v->tile;
    float cutoff = cutoff_of(d->surface), opacity = d->surface->opacity;
    float per_alpha = opacity < cutoff || opacity == 0 ? 0 : 1 / opacity;
    float spread = DIO_MIN(DIO_MIN(cutoff, 1 - cutoff), 0.25f) * 2 / (float)t->samples;
    for (; first < end; first += CHUNK) {
        int count = DIO_MIN(end - first, CHUNK);
        vfloat alpha[CHUNK];
        vmask minified[CHUNK];
        find_alpha(v, &DIO_LAST(v->draws), kept, queue->spots + first, count, alpha, minified);
        for (int i = 0; i < count; i++) {
            int32_t spot = queue->spots[first + i], *sample = pixel_of(t, spot);
            pixels p = pixels_of_span(b, spot);
            vfloat depth = plane_at(&p, &b->depth);
            vint dither = hole_dither(t, d, b, spot);
            for (int s = 0; s < t->samples; s++, sample += SAMPLE_WORDS) {
                float least = cutoff + spread * ((float)s - (float)(t->samples - 1) / 2);
                vfloat share = pick(minified[i], alpha[i] * per_alpha,
                                    pick(less(alpha[i], splat(least)), splat(0), splat(1)));
                vmask covered =
                    mask_from_bits(queue->won[s][first + i]) & is_solid_at(share, dither, s, t->samples);
                vmask won = test_depth(sample, covered, depth_at_sample(&p, depth, t->samples, s),
                                       order_of(&p), of_triangle(&p, b->slack), true);
                store_int_where(sample + COLOUR_PLANE, won, splat_int(kept->ids[p.triangle]));
            }
        }
    }
}

void keep_spans(visibility *v, const drawn_cluster *d, int number, const span_queue *queue, int first,
                int end) {
    const tile *t = v->tile;
    const kept_batch *kept = keep_batch(v, d, number);
    if (d->bin->blends)
        for (int i = first; i < end; i++) {
            int32_t spot = queue->spots[i];
            add_patch_to(v, show_triangle(v, &DIO_LAST(v->draws), spot_triangle(spot)), spot_x(spot),
                         spot_y(spot), samples_won(queue, i, t->samples));
            add_blended(v, &d->batches[number], spot);
        }
    else if (dio_surface_has_holes(d->surface))
        write_around_holes(v, d, &d->batches[number], kept, queue, first, end);
    else if (t->samples == 4)
        write_ids(t, kept, queue, first, end, 4);
    else
        write_ids(t, kept, queue, first, end, t->samples);
}

void keep_fragments(visibility *v, const drawn_cluster *d, unsigned numbers, const fragment_queue *queue) {
    const tile *t = v->tile;
    EACH_BIT (number, numbers)
        keep_batch(v, d, (int)number);
    const kept_draw *draw = &DIO_LAST(v->draws);
    for (int first = 0; first < queue->count; first += LANES) {
        vint spots = load_int(queue->spots + first), offsets = offsets_of(spots, t->samples);
        const kept_batch *b = &v->batches.items[draw->batches[spot_triangle(queue->spots[first]) / BATCH]];
        vint ids = fetch16_int(b->ids, triangles_of(spots));
        for (int s = 0; s < t->samples; s++, offsets += SAMPLE_WORDS)
            scatter(t->blocks + COLOUR_PLANE,
                    pick_int(equal_int(spots & sample_bit(s), splat_int(0)), splat_int(SPARE_WORD), offsets),
                    ids);
    }
}

INLINE int32_t *show_by_id(visibility *v, int32_t id) {
    return show_triangle(v, &v->draws.items[(id >> DRAW_SHIFT) - 1], id & ((1 << PLACE_IN_DRAW_BITS) - 1));
}

/* Within a pixel, an island's first sample stands for all of them. */
INLINE void cut_span(visibility *v, int x, int y, vint ids[DIO_MAX_SAMPLES], int samples) {
    vint stands_for[DIO_MAX_SAMPLES], none = splat_int(0);
#pragma GCC unroll 4
    for (int first = 0; first < samples; first++) {
        stands_for[first] = splat_int(1 << first);
#pragma GCC unroll 4
        for (int s = first + 1; s < samples; s++) {
            vmask joins = equal_int((ids[s] ^ ids[first]) >> PLACE_IN_DRAW_BITS, none);
            stands_for[first] = pick_int(joins, stands_for[first] | 1 << s, stands_for[first]);
            ids[s] = pick_int(joins, none, ids[s]);
        }
    }
#pragma GCC unroll 4
    for (int first = 0; first < samples; first++)
        for (unsigned left; (left = mask_bits(less_int(none, ids[first])));) {
            int32_t id = ids[first][__builtin_ctz(left)];
            vint covered = none;
#pragma GCC unroll 4
            for (int s = first; s < samples; s++) {
                vmask is_its = equal_int(ids[s], splat_int(id));
                covered = pick_int(is_its, stands_for[s], covered);
                ids[s] = pick_int(is_its, none, ids[s]);
            }
            add_patch_to(v, show_by_id(v, id), x, y, covered);
        }
}

static __attribute__((noinline)) void cut_mixed_span(visibility *v, const int32_t *first, int x, int y) {
    int samples = v->tile->samples;
    vint ids[DIO_MAX_SAMPLES], least = splat_int(INT32_MAX);
    for (int s = 0; s < samples; s++) {
        ids[s] = load_int(first + s * SAMPLE_WORDS);
        least = min_int(least, ids[s]);
    }
    int32_t start = (int32_t)v->patches.count;
    if (samples == 4)
        cut_span(v, x, y, ids, 4);
    else
        cut_span(v, x, y, ids, samples);
    v->spans[span_index(x, y)] = (span_patches){start, (int32_t)v->patches.count - start, NONE, NONE,
                                                any(less_int(least, splat_int(1)))};
}

INLINE bool has_one_id(const int32_t *first, int samples) {
    vmask is_same = first_lanes(LANES);
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++)
        is_same &= equal_int(load_int(first + s * SAMPLE_WORDS), splat_int(*first));
    return every(is_same);
}

/* Down one column of the tile and up the next, so that a chunk's points are close together. */
INLINE void find_patches_with(visibility *restrict v, int samples) {
    enum { COLUMN = 4 * BLOCK_SIZE };
    int width = v->tile->width, last_row = (v->tile->height - 1) & -SPAN_ROWS;
    int32_t last_id = 0, *list = NULL;
    for (int left = 0; left < width; left += COLUMN)
        for (int row = 0; row <= last_row; row += SPAN_ROWS) {
            int y = left & COLUMN ? last_row - row : row;
            const int32_t *first = pixel_at(v->tile, left, y) + COLOUR_PLANE;
            span_patches *span = &v->spans[span_index(left, y)];
            for (int x = left; x < DIO_MIN(left + COLUMN, width);
                 x += BLOCK_SIZE, first += samples * SAMPLE_WORDS, span++) {
                int32_t id = *first;
                if (!has_one_id(first, samples)) {
                    cut_mixed_span(v, first, x, y);
                    continue;
                }
                *span = (span_patches){(int32_t)v->patches.count, id > 0, NONE, NONE, id <= 0};
                if (id <= 0)
                    continue;
                if (id != last_id)
                    list = show_by_id(v, last_id = id);
                add_patch_to(v, list, x, y, splat_int((1 << samples) - 1))->is_whole = true;
            }
        }
}

void find_patches(visibility *v) {
    if (v->tile->samples == 1)
        find_patches_with(v, 1);
    else if (v->tile->samples == 4)
        find_patches_with(v, 4);
    else
        find_patches_with(v, v->tile->samples);
}

/* Drawing a cluster's batches: set up, rasterize, and light and shade only what then shows.
 *
 * The spans of a costly surface wait until the rest of the tile is rasterized, so that pixels which
 * something nearer takes in the meantime are never shaded. */
#include "render/kernels/raster/rasterize.h"

#include "render/kernels/physical/visibility.h"
#include "render/kernels/raster/depth.h"

/* Takes a bit for each batch. */
static void light_batches(rasterizer *r, unsigned numbers) {
    if (!r->shader->is_prepared)
        prepare_shader(r->shader);
    EACH_BIT (number, numbers)
        if (!r->drawn.batches[number].is_lit) {
            int count = DIO_MIN(r->drawn.triangle_count - (int)number * BATCH, BATCH);
            light_batch(r->shader, &r->drawn.batches[number], count);
            r->tile->stats->triangles_drawn += (size_t)count;
        }
}

/* Returns the run's new end. */
static int drop_empty_spans(rasterizer *r, const span_run *run) {
    int kept = run->first;
    for (int first = run->first, end = run->end, samples = r->tile->samples; first < end; first += LANES) {
        vint any_won = splat_int(0);
        for (int s = 0; s < samples; s++)
            any_won |= load_int(r->spans.won[s] + first);
        vmask shows = first_lanes(end - first) & ~equal_int(any_won, splat_int(0));
        if (kept == first && every(shows)) {
            kept += LANES;
            continue;
        }
        for (int s = 0; s < samples; s++)
            compress(r->spans.won[s] + kept, shows, load_int(r->spans.won[s] + first));
        kept += compress(r->spans.spots + kept, shows, load_int(r->spans.spots + first));
    }
    return kept;
}

static void shade_run(rasterizer *r, const span_run *run) {
    int end = drop_empty_spans(r, run);
    if (end > run->first) {
        light_batches(r, 1u << run->number);
        shade_spans(r->shader, &r->spans, run->first, end);
    }
}

/* Gives up the samples that something nearer has taken, so that no pixel is shaded at a point inside it. */
INLINE void drop_covered_pixels(rasterizer *r, const span_run *run, int samples) {
    const int32_t *blocks = r->tile->blocks;
    for (int first = run->first, end = run->end; first < end; first += LANES) {
        vint spots = load_int(r->spans.spots + first);
        int32_t offsets[LANES], orders[LANES];
        store_int(offsets, offsets_of(spots, samples));
        store_int(orders, fetch16_int(run->batches[run->number].order, triangles_of(spots)));
        for (int i = 0, count = DIO_MIN(end - first, LANES); i < count; i++)
#pragma GCC unroll 4
            for (int s = 0; s < samples; s++)
                r->spans.won[s][first + i] &=
                    (int32_t)mask_bits(is_held_by(blocks + offsets[i] + s * SAMPLE_WORDS, orders[i]));
    }
}

static span_run current_run(const rasterizer *r, int number, int first) {
    return (span_run){r->drawn.bin, r->drawn.batches, r->drawn.triangle_count, number,
                      first,        r->spans.count,   r->drawn.holds_pieces};
}

static void return_to(rasterizer *r, const span_run *run, bool draws_edges) {
    select_cluster(r, run->bin, draws_edges);
    r->drawn.batches = run->batches;
    r->drawn.triangle_count = run->triangle_count;
    r->drawn.holds_pieces = run->holds_pieces;
}

/* Leaves the rasterizer at the cluster that it was drawing. */
static void empty_span_queue(rasterizer *r) {
    span_run current = current_run(r, 0, 0);
    bool draws_edges = r->drawn.draws_edges;
    DIO_EACH (run, r->deferred) {
        return_to(r, run, false);
        if (r->tile->samples == 1)
            drop_covered_pixels(r, run, 1);
        else if (r->tile->samples == 4)
            drop_covered_pixels(r, run, 4);
        else
            drop_covered_pixels(r, run, r->tile->samples);
        shade_run(r, run);
    }
    if (r->deferred.count)
        return_to(r, &current, draws_edges);
    r->deferred.count = 0;
    r->spans.count = r->waiting_blocks = 0;
}

void shade_deferred(rasterizer *r) {
    empty_span_queue(r);
    r->drawn.batches = r->batch_room;
}

typedef enum { NOT_AT_ALL, AT_ONCE, DEFERRED, PHYSICALLY } when_shaded;

static int blocks_in_boxes(const batch *b) {
    int blocks = 0;
    EACH_BIT (i, b->large)
        blocks += ((b->right[i] >> 2) - (b->left[i] >> 2) + 1) * ((b->bottom[i] >> 2) - (b->top[i] >> 2) + 1);
    return blocks;
}

/* How far a span hangs below the picture depends on LANES, so it must win nothing there. */
static void drop_rows_past_picture(rasterizer *r, int first) {
    for (int i = first; i < r->spans.count; i++) {
        int rows = r->tile->height - spot_y(r->spans.spots[i]);
        for (int s = 0; rows < SPAN_ROWS && s < r->tile->samples; s++)
            r->spans.won[s][i] &= (1 << rows * BLOCK_SIZE) - 1;
    }
}

static void draw_large(rasterizer *r, int number, bool is_solid, when_shaded when) {
    int first = r->spans.count;
    rasterize_large(r->tile, &r->drawn, &r->spans, number, is_solid);
    if (r->tile->height % SPAN_ROWS)
        drop_rows_past_picture(r, first);
    span_run run = current_run(r, number, first);
    r->spans.count = first;
    if (cuts_holes_first(r->shader) && when != PHYSICALLY && (run.end = drop_empty_spans(r, &run)) > first) {
        light_batches(r, 1u << number);
        cut_spans(r->shader, &r->spans, first, run.end);
    }
    if (when == AT_ONCE)
        shade_run(r, &run);
    if (when == PHYSICALLY && (run.end = drop_empty_spans(r, &run)) > first)
        keep_spans(r->visibility, &r->drawn, number, &r->spans, first, run.end);
    if (when == DEFERRED && (run.end = drop_empty_spans(r, &run)) > first) {
        DIO_PUSH(r->deferred, run);
        r->spans.count = (run.end + LANES - 1) & -LANES;
        r->waiting_blocks += blocks_in_boxes(&r->drawn.batches[number]);
        if (r->waiting_blocks > MOST_WAITING_BLOCKS)
            empty_span_queue(r);
    }
}

void draw_batches(rasterizer *r) {
    const dio_surface *surface = r->drawn.surface;
    /* Only a solid surface can take the z-buffer before it is shaded, as fragments must. */
    bool is_solid = !r->drawn.bin->blends && !r->drawn.bin->has_holes;
    when_shaded when = !is_solid && !cuts_holes_first(r->shader) ? AT_ONCE
                       : !r->tile->pass->target                  ? NOT_AT_ALL
                       : is_costly(r->shader)                    ? DEFERRED
                                                                 : AT_ONCE;
    if (r->visibility && is_shaded_physically(&r->drawn)) {
        when = PHYSICALLY;
        r->visibility->has_draw = false;
    }
    measure_batches(r->tile, &r->drawn, is_solid && !dio_surface_is_sky(surface));
    r->tile->stats->triangles_set_up += (size_t)r->drawn.triangle_count;

    int count = (r->drawn.triangle_count + BATCH - 1) / BATCH;
    unsigned with_large = 0;
    for (int number = 0; number < count; number++)
        with_large |= (unsigned)(r->drawn.batches[number].large != 0) << number;
    if (with_large)
        set_up(r->tile, &r->drawn, with_large);
    EACH_BIT (number, with_large)
        draw_large(r, (int)number, is_solid, when);
    unsigned with_fragments =
        r->drawn.small_rows ? rasterize_small(r->tile, &r->drawn, &r->fragments, with_large) : 0;
    prefetch_next_cluster(r);
    if (with_fragments && when == PHYSICALLY) {
        keep_fragments(r->visibility, &r->drawn, with_fragments, &r->fragments);
    } else if (with_fragments && when != NOT_AT_ALL) {
        light_batches(r, with_fragments);
        shade_fragments(r->shader, &r->fragments);
    }

    if (r->deferred.count && DIO_LAST(r->deferred).batches == r->drawn.batches)
        r->drawn.batches += count;
    if (r->drawn.batches + BATCHES > r->batch_room + DIO_COUNT(r->batch_room))
        shade_deferred(r);
}

/* Drawing a cluster's batches: set up, rasterize, and light and shade only what then shows.
 *
 * The spans of a costly surface wait until the rest of the tile is rasterized, so that pixels which
 * something nearer takes in the meantime are never shaded. */
#include "render/kernels/raster/depth.h"

/* Takes a bit for each batch. */
static void light_batches(dio_worker *w, unsigned numbers) {
    if (!w->has_paint)
        choose_paint(w);
    EACH_BIT (number, numbers)
        if (!w->batches[number].is_lit) {
            int count = DIO_MIN(w->triangle_count - (int)number * BATCH, BATCH);
            light_batch(w, &w->batches[number], count);
            w->stats->triangles_drawn += (size_t)count;
        }
}

/* Returns the run's new end. */
static int drop_empty_spans(dio_worker *w, const span_run *run) {
    int kept = run->first;
    for (int first = run->first, end = run->end, samples = w->samples; first < end; first += LANES) {
        vint any_won = splat_int(0);
        for (int s = 0; s < samples; s++)
            any_won |= load_int(w->won[s] + first);
        vmask shows = first_lanes(end - first) & ~equal_int(any_won, splat_int(0));
        for (int s = 0; s < samples; s++)
            compress(w->won[s] + kept, shows, load_int(w->won[s] + first));
        kept += compress(w->spans.spots + kept, shows, load_int(w->spans.spots + first));
    }
    return kept;
}

static void shade_run(dio_worker *w, const span_run *run) {
    int end = drop_empty_spans(w, run);
    if (end > run->first) {
        light_batches(w, 1u << run->number);
        shade_spans(w, run->first, end);
    }
}

/* A pixel with any sample left keeps them all here, so that where it is shaded does not depend on when. */
INLINE void give_up_taken_pixels(dio_worker *w, const span_run *run, int samples) {
    const int32_t *blocks = w->blocks;
    for (int first = run->first, end = run->end; first < end; first += LANES) {
        vint spots = load_int(w->spans.spots + first);
        int32_t offsets[LANES], orders[LANES];
        store_int(offsets, offsets_of(spots, samples));
        store_int(orders, fetch16_int(run->batches[run->number].order, triangles_of(spots)));
        for (int i = 0, count = DIO_MIN(end - first, LANES); i < count; i++) {
            vmask is_held = first_lanes(0);
            for (int s = 0; s < samples; s++)
                is_held |= is_held_by(blocks + offsets[i] + s * SAMPLE_WORDS, orders[i]);
            for (int s = 0; s < samples; s++)
                w->won[s][first + i] &= (int32_t)mask_bits(is_held);
        }
    }
}

static span_run present_run(const dio_worker *w, int number, int first) {
    return (span_run){w->bin, w->batches, w->triangle_count, number, first, w->spans.count, w->holds_pieces};
}

static void return_to(dio_worker *w, const span_run *run, bool draws_edges) {
    turn_to_cluster(w, run->bin, draws_edges);
    w->batches = run->batches;
    w->triangle_count = run->triangle_count;
    w->holds_pieces = run->holds_pieces;
}

/* Leaves the worker at the cluster that it was drawing. */
static void empty_span_queue(dio_worker *w) {
    span_run present = present_run(w, 0, 0);
    bool draws_edges = w->draws_edges;
    DIO_EACH (run, w->deferred) {
        return_to(w, run, false);
        if (w->samples == 1)
            give_up_taken_pixels(w, run, 1);
        else
            give_up_taken_pixels(w, run, w->samples);
        shade_run(w, run);
    }
    if (w->deferred.count)
        return_to(w, &present, draws_edges);
    w->deferred.count = 0;
    w->spans.count = 0;
}

void shade_deferred(dio_worker *w) {
    empty_span_queue(w);
    w->batches = w->batch_room;
}

typedef enum { NOT_AT_ALL, AT_ONCE, DEFERRED } when_shaded;

/* Deals with the spans queued from `first` on. */
static void end_run(dio_worker *w, int number, int first, when_shaded when) {
    span_run run = present_run(w, number, first);
    w->spans.count = first;
    if (when == AT_ONCE)
        shade_run(w, &run);
    if (when == DEFERRED && (run.end = drop_empty_spans(w, &run)) > first) {
        DIO_PUSH(w->deferred, run);
        w->spans.count = (run.end + LANES - 1) & -LANES;
    }
}

static void draw_large(dio_worker *w, int number, bool is_solid, when_shaded when) {
    int first = w->spans.count;
    for (unsigned left = w->batches[number].large; (left = rasterize_large(w, number, left, is_solid));
         first = 0) {
        end_run(w, number, first, when);
        empty_span_queue(w);
    }
    end_run(w, number, first, when);
}

static bool is_costly(const dio_worker *w, const dio_surface *surface) {
    if (surface->wireframe) /* its edges share its polygons' places in the order */
        return false;
    return surface->layers || surface->lightmap || surface->envmap || surface->phong ||
           (surface->shade && w->has_pixel_lights);
}

void draw_batches(dio_worker *w) {
    const dio_surface *surface = w->surface;
    /* Only a solid surface can take the z-buffer before it is shaded, as fragments must. */
    bool is_solid = !w->bin->blends && !dio_surface_has_holes(surface);
    when_shaded when = !is_solid               ? AT_ONCE
                       : !w->pass->target      ? NOT_AT_ALL
                       : is_costly(w, surface) ? DEFERRED
                                               : AT_ONCE;
    measure_batches(w, is_solid && !dio_surface_is_sky(surface));
    w->stats->triangles_set_up += (size_t)w->triangle_count;

    int count = (w->triangle_count + BATCH - 1) / BATCH;
    unsigned with_large = 0;
    for (int number = 0; number < count; number++)
        with_large |= (unsigned)(w->batches[number].large != 0) << number;
    if (with_large)
        set_up(w, with_large);
    EACH_BIT (number, with_large)
        draw_large(w, (int)number, is_solid, when);
    unsigned with_fragments = w->small_rows ? rasterize_small(w, with_large) : 0;
    prefetch_next_cluster(w);
    if (with_fragments && when != NOT_AT_ALL) {
        light_batches(w, with_fragments);
        shade_fragments(w);
    }

    if (w->deferred.count && DIO_LAST(w->deferred).batches == w->batches)
        w->batches += count;
    if (w->batches + BATCHES > w->batch_room + DIO_COUNT(w->batch_room))
        shade_deferred(w);
}

/* Drawing a cluster's batches: set up, rasterize, and light and shade only what then shows. */
#include "render/kernels/worker.h"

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

static int drop_empty_spans(dio_worker *w) {
    int kept = 0;
    for (int first = 0, count = w->spans.count, samples = w->samples; first < count; first += LANES) {
        vint any_won = splat_int(0);
        for (int s = 0; s < samples; s++)
            any_won |= load_int(w->won[s] + first);
        vmask shows = first_lanes(count - first) & ~equal_int(any_won, splat_int(0));
        for (int s = 0; s < samples; s++)
            compress(w->won[s] + kept, shows, load_int(w->won[s] + first));
        kept += compress(w->spans.spots + kept, shows, load_int(w->spans.spots + first));
    }
    return w->spans.count = kept;
}

static void flush_spans(dio_worker *w, int number, bool is_painted) {
    if (is_painted && drop_empty_spans(w)) {
        light_batches(w, 1u << number);
        shade_spans(w);
    }
    w->spans.count = 0;
}

void draw_batches(dio_worker *w) {
    /* Only a solid surface can take the z-buffer before it is shaded, as fragments must. */
    bool is_solid = !w->bin->blends && !surface_has_holes(surface_of(w->placement, w->group));
    bool is_painted = w->pass->target || !is_solid;
    set_up(w, is_solid);
    w->stats->triangles_set_up += (size_t)w->triangle_count;

    for (int number = 0; number * BATCH < w->triangle_count; number++) {
        EACH_BIT (lane, w->batches[number].large) {
            rasterize_large(w, number * BATCH + (int)lane, is_solid);
            if (w->spans.count > TILE_SPANS / 4)
                flush_spans(w, number, is_painted);
        }
        flush_spans(w, number, is_painted);
    }
    unsigned with_fragments = w->small_rows ? rasterize_small(w) : 0;
    if (with_fragments && is_painted) {
        light_batches(w, with_fragments);
        shade_fragments(w);
    }
}

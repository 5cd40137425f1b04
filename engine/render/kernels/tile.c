/* One tile from start to finish: its clusters, nearest first, then the background, the blended
 * surfaces and the blit. The c-buffer and z-buffer are the worker's own and stay in its cache. */
#include "base/hash.h"
#include "render/kernels/geometry/occlusion.h"

enum { MOST_HIDDEN_IN_A_GAP = 4 };

static bool rects_meet(dio_rect a, dio_rect b) {
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static void collect_bins(dio_worker *w) {
    const dio_pass *pass = w->pass;
    dio_rect tile = w->tile;
    w->bins.count = 0;
    DIO_EACH (run, pass->runs) {
        if (!rects_meet(run->rect, tile))
            continue;
        DIO_RESERVE(w->bins, w->bins.count + run->bin_count);
        for (uint32_t first = run->first_bin, end = first + run->bin_count; first < end; first += LANES) {
            vint low = load_int(pass->top_lefts.items + first),
                 high = load_int(pass->bottom_rights.items + first);
            vint gaps = (tile.right - (low & 0xffff)) | (tile.bottom - (low >> 16)) |
                        ((high & 0xffff) - tile.left) | ((high >> 16) - tile.top);
            EACH_BIT (lane, mask_bits(first_lanes((int)(end - first)) & ~negative(gaps)))
                w->bins.items[w->bins.count++] =
                    (dio_keyed){pass->bins.items[first + lane].distance, first + lane};
        }
    }
    dio_sort(&w->bins);
}

static void collect_lights(dio_worker *w) {
    w->lights.count = 0;
    w->has_pixel_lights = false;
    for (size_t i = 0; i < w->pass->light_count; i++)
        if (dio_light_reaches(&w->pass->lights[i], w->frustum)) {
            DIO_PUSH(w->lights, &w->pass->lights[i]);
            w->has_pixel_lights |= w->pass->lights[i].per_pixel;
        }
}

static void lay_out_blocks(dio_worker *w, int samples) {
    w->samples = samples;
    for (int i = 0; i < DIO_TILE_SIZE; i++) {
        int block = i / BLOCK_SIZE * SAMPLE_WORDS * samples, within = i % BLOCK_SIZE;
        w->column_offsets[i] = block + within;
        w->row_offsets[i] = block * ROW_BLOCKS + within * BLOCK_SIZE;
    }
}

static void clear_plane(const dio_worker *w, int plane_offset, int32_t value, int width, int height) {
    int row_words = (width + BLOCK_SIZE - 1) / BLOCK_SIZE * w->samples * SAMPLE_WORDS;
    for (int y = 0; y < height; y += BLOCK_SIZE)
#pragma GCC unroll 4
        for (int32_t *sample = pixel_at(w, 0, y) + plane_offset, *end = sample + row_words; sample < end;
             sample += SAMPLE_WORDS)
#pragma GCC unroll 4
            for (int i = 0; i < BLOCK_PIXELS; i += LANES)
                store_int(sample + i, splat_int(value));
}

static void clear(dio_worker *w) {
    const dio_pass *pass = w->pass;
    int32_t depth = ((vint)splat(pass->view.clear_depth))[0];
    cleared_plane wanted = {pass->target ? COLOUR_PLANE : DEPTH_PLANE, pass->target ? w->clear_colour : depth,
                            pass->tile_size, w->samples};
    if (memcmp(&wanted, &w->left_clear, sizeof wanted) != 0)
        clear_plane(w, wanted.offset, wanted.value, wanted.size, wanted.size);
    w->left_clear = wanted;
    if (pass->target)
        clear_plane(w, DEPTH_PLANE, depth, w->width, w->height);
    /* Nothing ties with an infinite depth, so then the old order can stay. */
    if (isfinite(pass->view.clear_depth))
        clear_plane(w, ORDER_PLANE, 0, w->width, w->height);
    for (int i = 0; i < pass->tile_size / BLOCK_SIZE * TILE_BLOCKS_ACROSS; i += LANES)
        store(w->known_depths + i, splat(pass->view.clear_depth));
}

/* A tile visits its clusters in no order that the processor could guess, and neither a large mesh nor a
 * crowd of instances fits in the cache. Each step of the way is fetched one turn ahead of the next.
 * Among hidden clusters the placements are left alone: to write them next frame, another core would
 * have to take them back. */
static void prefetch_ahead(dio_worker *w, size_t turn, bool is_drawing) {
    const dio_bin *bins = w->pass->bins.items;
    const dio_keyed *turns = w->bins.items;
    size_t last = w->bins.count - 1;
    __builtin_prefetch(&bins[turns[DIO_MIN(turn + 3, last)].value]);
    const dio_bin *later = &bins[turns[DIO_MIN(turn + 2, last)].value],
                  *next = &bins[turns[DIO_MIN(turn + 1, last)].value];
    if (!later->is_of_large_mesh) {
        if (is_drawing)
            prefetch(&w->pass->placements.items[later->placement], sizeof(dio_placement));
        return;
    }
    prefetch(later->cluster, sizeof(dio_cluster));
    prefetch_next_cluster(w);
    w->next_cluster = next->cluster;
}

/* Draws the bins of one kind, and leaves those of the other. */
static void draw_bins(dio_worker *w, bool blended) {
    bool culls = !w->pass->frame->culling_off;
    size_t left = 0, last_drawn = 0;
    for (size_t turn = 0; turn < w->bins.count; turn++) {
        dio_keyed item = w->bins.items[turn];
        const dio_bin *bin = &w->pass->bins.items[item.value];
        prefetch_ahead(w, turn, turn < last_drawn + MOST_HIDDEN_IN_A_GAP);
        if (bin->blends != blended)
            w->bins.items[left++] = item;
        else if (!culls || !is_hidden(w, item.value)) {
            draw_cluster(w, bin);
            last_drawn = turn;
        }
    }
    w->bins.count = left;
}

static void draw_blended(dio_worker *w) {
    w->blends_in_order = order_panes(w);
    if (!w->blends_in_order && !w->sheets)
        w->sheets = dio_allocate_aligned(sizeof *w->sheets * (TILE_SPANS + 1) * (MAX_SHEETS + 1));
    draw_bins(w, true);
    if (!w->blends_in_order)
        blend_sheets(w);
}

/* Any other background is painted afterwards, where the c-buffer is still 0. */
static bool has_plain_background(const dio_pass *pass) {
    const dio_background *background = &pass->frame->background;
    if (!pass->target)
        return true;
    return !background->underlay.pixels &&
           (pass->target->transparent ||
            (background->kind == DIO_BACKGROUND_COLOUR && !background->star_count));
}

static bool map_tile_has_changed(const dio_worker *w) {
    const dio_pass *pass = w->pass;
    uint64_t *kept =
        &pass->shadow_map->tile_hashes[w->tile.top / pass->tile_size][w->tile.left / pass->tile_size];
    uint64_t old = *kept, hash = pass->shadow_map->view_hash;
    DIO_EACH (item, w->bins)
        hash = dio_hash_step(hash + 1,
                             pass->placements.items[pass->bins.items[item->value].placement].instance->stamp);
    *kept = hash;
    return hash != old;
}

void draw_tile(dio_worker *w, const dio_pass *pass, dio_rect tile, dio_frame_stats *stats) {
    bool is_plain = has_plain_background(pass),
         is_filled = is_plain && pass->target && !pass->target->transparent;
    w->pass = pass;
    w->stats = stats;
    w->tile = tile;
    w->width = tile.right - tile.left + 1;
    w->height = tile.bottom - tile.top + 1;
    w->clear_colour = is_filled ? (int32_t)dio_pixel_from(pass->frame->background.colour, 1) : 0;
    collect_bins(w);
    stats->clusters_met += w->bins.count;
    if (!pass->target && !map_tile_has_changed(w))
        return;
    if (!w->bins.count && is_plain) {
        blit_empty(w);
        return;
    }

    if (w->samples != pass->view.samples)
        lay_out_blocks(w, pass->view.samples);
    dio_view_frustum(&pass->view, tile, w->frustum);
    collect_lights(w);
    w->rows_prefetched = 0;
    w->next_cluster = NULL;
    w->wariness = 0;
    clear(w);
    draw_bins(w, false);
    shade_deferred(w);
    if (!is_plain)
        paint_background(w);
    if (w->bins.count)
        draw_blended(w);
    blit(w);
}

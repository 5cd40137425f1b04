/* One tile from start to finish: its clusters, nearest first, then the background, the blended
 * surfaces and the blit. The c-buffer and z-buffer are the worker's own and stay in its cache. */
#include "base/hash.h"
#include "render/kernels/geometry/occlusion.h"
#include "render/kernels/kernels.h"
#include "render/kernels/output/output.h"
#include "render/kernels/shadow/map_tile.h"
#include "render/kernels/worker.h"

enum { MOST_HIDDEN_IN_A_GAP = 4 };

static bool rects_meet(dio_rect a, dio_rect b) {
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static void collect_bins(dio_worker *w) {
    const dio_pass *pass = w->tile.pass;
    dio_rect rect = w->tile.rect;
    w->bins.count = 0;
    DIO_EACH (run, pass->runs) {
        if (!rects_meet(run->rect, rect))
            continue;
        DIO_RESERVE(w->bins, w->bins.count + run->bin_count);
        for (uint32_t first = run->first_bin, end = first + run->bin_count; first < end; first += LANES) {
            vint low = load_int(pass->top_lefts.items + first),
                 high = load_int(pass->bottom_rights.items + first);
            vint gaps = (rect.right - (low & 0xffff)) | (rect.bottom - (low >> 16)) |
                        ((high & 0xffff) - rect.left) | ((high >> 16) - rect.top);
            EACH_BIT (lane, mask_bits(first_lanes((int)(end - first)) & ~negative(gaps)))
                w->bins.items[w->bins.count++] =
                    (dio_keyed){pass->bins.items[first + lane].distance, first + lane};
        }
    }
    dio_sort(&w->bins);
}

static void lay_out_blocks(tile *t, int samples) {
    t->samples = samples;
    for (int i = 0; i < DIO_TILE_SIZE; i++) {
        int block = i / BLOCK_SIZE * SAMPLE_WORDS * samples, within = i % BLOCK_SIZE;
        t->column_offsets[i] = block + within;
        t->row_offsets[i] = block * ROW_BLOCKS + within * BLOCK_SIZE;
    }
}

static void clear(tile *t) {
    const dio_pass *pass = t->pass;
    int32_t depth = ((vint)splat(pass->view.clear_depth))[0];
    cleared_plane wanted = {pass->target ? COLOUR_PLANE : DEPTH_PLANE, pass->target ? t->clear_colour : depth,
                            pass->tile_size, t->samples};
    if (memcmp(&wanted, &t->left_clear, sizeof wanted) != 0)
        clear_plane(t, wanted.offset, wanted.value, wanted.size, wanted.size);
    t->left_clear = wanted;
    if (pass->target)
        clear_plane(t, DEPTH_PLANE, depth, t->width, t->height);
    /* Nothing ties with an infinite depth, so then the old order can stay. */
    if (isfinite(pass->view.clear_depth))
        clear_plane(t, ORDER_PLANE, 0, t->width, t->height);
    for (int y = 0; y < pass->tile_size; y += SPAN_ROWS)
        for (int x = 0; x < pass->tile_size; x += BLOCK_SIZE * LANES)
            store(t->known_depths + span_index(x, y), splat(pass->view.clear_depth));
}

/* A tile visits its clusters in no order that the processor could guess, and neither a large mesh nor a
 * crowd of instances fits in the cache. Each step of the way is fetched one turn ahead of the next.
 * Among hidden clusters the placements are left alone: to write them next frame, another core would
 * have to take them back. */
static void prefetch_ahead(dio_worker *w, size_t turn, bool is_drawing) {
    const dio_bin *bins = w->tile.pass->bins.items;
    const dio_keyed *turns = w->bins.items;
    size_t last = w->bins.count - 1;
    __builtin_prefetch(&bins[turns[DIO_MIN(turn + 3, last)].value]);
    const dio_bin *later = &bins[turns[DIO_MIN(turn + 2, last)].value],
                  *next = &bins[turns[DIO_MIN(turn + 1, last)].value];
    if (!later->is_of_large_mesh) {
        if (is_drawing)
            prefetch(&w->tile.pass->placements.items[later->placement], sizeof(dio_placement));
        return;
    }
    prefetch(later->cluster, sizeof(dio_cluster));
    prefetch_next_cluster(&w->rasterizer);
    w->rasterizer.next_cluster = next->cluster;
}

/* Draws the bins of one kind, and leaves those of the other. */
static void draw_bins(dio_worker *w, bool blended) {
    bool culls = !w->tile.pass->frame->culling_off;
    size_t left = 0, last_drawn = 0;
    for (size_t turn = 0; turn < w->bins.count; turn++) {
        dio_keyed item = w->bins.items[turn];
        const dio_bin *bin = &w->tile.pass->bins.items[item.value];
        prefetch_ahead(w, turn, turn < last_drawn + MOST_HIDDEN_IN_A_GAP);
        if (bin->blends != blended)
            w->bins.items[left++] = item;
        else if (!culls || !is_hidden(&w->tile, item.value)) {
            draw_cluster(&w->rasterizer, bin);
            last_drawn = turn;
        }
    }
    w->bins.count = left;
}

static void draw_blended(dio_worker *w) {
    w->blending.is_in_order = order_panes(&w->tile, &w->bins);
    if (!w->blending.is_in_order && !w->blending.slots)
        w->blending.slots =
            dio_allocate_aligned(sizeof *w->blending.slots * (TILE_SPANS + 1) * (MAX_SLOTS + 1));
    draw_bins(w, true);
    if (!w->blending.is_in_order)
        blend_slots(&w->tile, &w->blending);
}

/* Any other background is drawn afterwards, where the c-buffer is still 0. */
static bool has_plain_background(const dio_pass *pass) {
    const dio_background *background = &pass->frame->background;
    return !background->underlay.pixels &&
           (pass->target->transparent ||
            (background->kind == DIO_BACKGROUND_COLOUR && !background->star_count));
}

static bool map_tile_has_changed(const dio_worker *w) {
    const dio_pass *pass = w->tile.pass;
    dio_shadow_map *map = pass->shadow_map;
    int row = w->tile.rect.top / pass->tile_size, column = w->tile.rect.left / pass->tile_size;
    uint64_t hash = map->view_hash;
    DIO_EACH (item, w->bins)
        hash = dio_hash_step(
            hash + 1,
            dio_caster_stamp(pass, pass->placements.items[pass->bins.items[item->value].placement].instance));
    map->tile_is_new[row][column] = hash != map->tile_hashes[row][column];
    map->tile_hashes[row][column] = hash;
    return map->tile_is_new[row][column];
}

static void drop_glass_in_front(dio_worker *w) {
    const dio_pass *pass = w->tile.pass;
    size_t left = 0;
    DIO_EACH (item, w->bins) {
        const dio_bin *bin = &pass->bins.items[item->value];
        if (!bin->refracts || pass->physical.behind[bin->glass_rank])
            w->bins.items[left++] = *item;
    }
    w->bins.count = left;
}

static void draw_solids(dio_worker *w) {
    tile *t = &w->tile;
    if (t->samples != t->pass->view.samples)
        lay_out_blocks(t, t->pass->view.samples);
    dio_view_frustum(&t->pass->view, t->rect, t->frustum);
    collect_lights(&w->shader);
    w->shader.rows_prefetched = 0;
    w->rasterizer.next_cluster = NULL;
    w->rasterizer.fragments.early_tests_left = 0;
    w->rasterizer.visibility = w->blending.visibility = dio_pass_is_physical(t->pass) ? &w->visibility : NULL;
    clear(t);
    if (w->rasterizer.visibility)
        begin_visibility(&w->visibility);
    draw_bins(w, false);
    shade_deferred(&w->rasterizer);
}

static void draw_map_tile(dio_worker *w) {
    const tile *t = &w->tile;
    bool is_empty = !w->bins.count;
    if (!is_empty) {
        draw_solids(w);
        store_map_slopes(t);
    }
    bool has_glass = w->bins.count;
    if (has_glass) {
        begin_map_tints(t);
        draw_bins(w, true);
    }
    store_map_tints(t, has_glass);
    store_map_depths(t, is_empty);
}

static void draw_physical_tile(dio_worker *w) {
    tile *t = &w->tile;
    const dio_pass *pass = t->pass;
    const dio_background *background = &pass->frame->background;
    bool is_plain = has_plain_background(pass);
    bool is_panorama = background->kind == DIO_BACKGROUND_PANORAMA && !background->underlay.pixels &&
                       !background->star_count;
    if (!w->bins.count && is_plain && !pass->physical.light) {
        t->clear_colour = developed_background(pass);
        blit_empty(t);
        return;
    }
    t->clear_colour = 0;
    if (!pass->physical.behind[0])
        drop_glass_in_front(w);
    draw_solids(w);
    find_patches(&w->visibility);
    if (!is_plain && !is_panorama)
        draw_background(t, w->overlays);
    w->blending.is_in_order = false;
    draw_bins(w, true);
    shade_patches(&w->visibility);
    resolve_light(&w->visibility);
    if (pass->target->depth)
        blit_distances(t);
    t->left_clear = (cleared_plane){0};
}

static void draw_classic_tile(dio_worker *w) {
    tile *t = &w->tile;
    const dio_pass *pass = t->pass;
    bool is_plain = has_plain_background(pass), is_filled = is_plain && !pass->target->transparent;
    t->clear_colour = is_filled ? (int32_t)dio_pixel_from(pass->frame->background.colour, 1) : 0;
    if (!w->bins.count && is_plain) {
        blit_empty(t);
        return;
    }
    draw_solids(w);
    if (!is_plain)
        draw_background(t, w->overlays);
    if (w->bins.count)
        draw_blended(w);
    blit(t);
}

void draw_tile(dio_worker *w, const dio_pass *pass, dio_rect rect, dio_frame_stats *stats) {
    tile *t = &w->tile;
    t->pass = pass;
    t->stats = stats;
    t->rect = rect;
    t->width = rect.right - rect.left + 1;
    t->height = rect.bottom - rect.top + 1;
    collect_bins(w);
    stats->clusters_met += w->bins.count;
    if (dio_pass_is_physical(pass))
        draw_physical_tile(w);
    else if (pass->target)
        draw_classic_tile(w);
    else if (map_tile_has_changed(w))
        draw_map_tile(w);
}

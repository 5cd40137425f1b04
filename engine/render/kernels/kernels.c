/* The table through which the renderer reaches this instruction set's build of the kernels. */
#include "render/kernels/kernels.h"

#include "render/kernels/worker.h"

static dio_worker *create_worker(void) {
    dio_worker *w = memset(dio_allocate_aligned(sizeof *w), 0, offsetof(dio_worker, rasterizer.spans.spots));
    w->shader.tile = w->rasterizer.tile = &w->tile;
    w->rasterizer.shader = &w->shader;
    w->rasterizer.drawn.batches = w->rasterizer.batch_room;
    w->shader.drawn = &w->rasterizer.drawn;
    w->shader.blending = &w->blending;
    w->visibility.tile = &w->tile;
    w->visibility.lights = &w->shader.lights;
    /* Sized for the most that a tile can need: the pages that are never touched cost nothing. */
    w->tile.blocks =
        dio_allocate_aligned(sizeof *w->tile.blocks * (TILE_BLOCKS + 1) * SAMPLE_WORDS * DIO_MAX_SAMPLES);
    w->overlays = dio_allocate_aligned(sizeof *w->overlays * TILE_PIXELS);
    return w;
}

static void destroy_worker(dio_worker *w) {
    free(w->tile.blocks);
    free(w->overlays);
    free(w->blending.slots);
    dio_sorter_free(&w->bins);
    DIO_FREE(w->rasterizer.deferred);
    DIO_FREE(w->shader.lights);
    DIO_FREE(w->shader.corner_lights);
    DIO_FREE(w->shader.pixel_lights);
    free_visibility(&w->visibility);
    free(w);
}

static void draw_and_publish(dio_worker *w, const dio_pass *pass, dio_rect rect, dio_frame_stats *stats) {
    draw_tile(w, pass, rect, stats);
    if (pass->outgrows_cache)
        end_streaming();
}

const dio_kernels DIO_KERNEL_TABLE(kernels) = {
    create_worker,    destroy_worker,   deform,           bake,        bin_run,
    draw_and_publish, find_silhouettes, spread_penumbras, develop_row, enlarge_row};

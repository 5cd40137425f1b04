/* The table through which the renderer reaches this instruction set's build of the kernels. */
#include "render/kernels/worker.h"

static dio_worker *create_worker(void) {
    dio_worker *w = memset(dio_allocate_aligned(sizeof *w), 0, offsetof(dio_worker, claims));
    w->batches = w->batch_room;
    /* Sized for the most that a tile can need: the pages that are never touched cost nothing. */
    w->blocks = dio_allocate_aligned(sizeof *w->blocks * (TILE_BLOCKS + 1) * SAMPLE_WORDS * DIO_MAX_SAMPLES);
    w->overlays = dio_allocate_aligned(sizeof *w->overlays * TILE_PIXELS);
    return w;
}

static void destroy_worker(dio_worker *w) {
    free(w->blocks);
    free(w->overlays);
    free(w->sheets);
    dio_sorter_free(&w->bins);
    DIO_FREE(w->deferred);
    DIO_FREE(w->lights);
    DIO_FREE(w->paint.corner_lights);
    DIO_FREE(w->paint.pixel_lights);
    free(w);
}

static void draw_and_publish(dio_worker *w, const dio_pass *pass, dio_rect tile, dio_frame_stats *stats) {
    draw_tile(w, pass, tile, stats);
    if (pass->outgrows_cache)
        end_streaming();
}

#define JOINED(set) dio_##set##_kernels
#define TABLE_OF(set) JOINED(set)

const dio_kernels TABLE_OF(DIO_KERNEL_SET) = {create_worker, destroy_worker, deform,
                                              bake,          bin_run,        draw_and_publish};

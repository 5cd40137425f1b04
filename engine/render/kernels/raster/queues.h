/* queues.h: the spots that rasterizing finds, and hands on to shading.
 *
 * Large triangles are shaded a span at a time. Small ones are shaded as fragments: single pixels,
 * packed together whichever triangles they belong to. Each vector of a queue is all of one batch. */
#pragma once
#include "render/kernels/geometry/cluster.h"

enum {
    QUEUE_LENGTH = DIO_CLUSTER_TRIANGLES * 64 + 2 * LANES, /* for all the fragments of a cluster */
    /* Spans stop waiting once their triangles' boxes hold this many blocks. Counting spans would make the
     * moment depend on LANES. */
    MOST_WAITING_BLOCKS = 8 * TILE_PIXELS / BLOCK_PIXELS,
    /* For those, a batch more, and padding after each run. */
    SPAN_QUEUE_LENGTH = MOST_WAITING_BLOCKS * BLOCK_PIXELS / LANES + BATCH * TILE_SPANS + 35 * 16,
};

/* Spans are listed a patch at a time: a vector's worth, in pixels. */
enum { PATCH_WIDTH = BLOCK_SIZE * BLOCK_SIZE, PATCH_HEIGHT = SPAN_ROWS * SPAN_ROWS };

typedef struct span_queue {
    int count;
    ALIGNED int32_t spots[SPAN_QUEUE_LENGTH];
    int32_t won[DIO_MAX_SAMPLES][SPAN_QUEUE_LENGTH]; /* of each span, a bit to each pixel */
} span_queue;

/* The samples that fragments will write to the z-buffer, unless another fragment is nearer. */
enum { MAX_WRITES = QUEUE_LENGTH * DIO_MAX_SAMPLES + 5 * BATCH };

enum { WRITE_OFFSET, WRITE_DEPTH, WRITE_LEAST_DEPTH, WRITE_ORDER, WRITE_FRAGMENT, WRITE_ROWS };

typedef struct depth_writes {
    int32_t rows[WRITE_ROWS][MAX_WRITES];
} depth_writes;

typedef struct fragment_queue {
    int count;
    /* After fragments have failed the depth test, those of this many more clusters get a quick one first. */
    int early_tests_left;
    ALIGNED int32_t spots[QUEUE_LENGTH];
    int32_t candidates[QUEUE_LENGTH]; /* before that quick test */
    depth_writes writes;              /* last, and mostly never touched */
} fragment_queue;

/* Queues the spans that the large triangles of batch `number` touch, with the pixels won in each. */
void rasterize_large(tile *t, const drawn_cluster *d, span_queue *queue, int number, bool writes_depth)
    KERNEL(rasterize_large);
/* Queues every small triangle's winning fragments, and returns a bit for each batch that has any. */
unsigned rasterize_small(const tile *t, const drawn_cluster *d, fragment_queue *queue,
                         unsigned set_up_already) KERNEL(rasterize_small);

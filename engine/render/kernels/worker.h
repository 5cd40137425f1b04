/* worker.h: a worker's memory. Each stage is given only its own part. */
#pragma once
#include "render/kernels/physical/visibility.h"
#include "render/kernels/raster/rasterize.h"

struct dio_worker {
    tile tile;
    dio_sorter bins; /* those that meet the tile; keys are their distances */
    int32_t *overlays;
    blend_buffer blending;
    shader shader;
    visibility visibility;
    rasterizer rasterizer; /* last, since it ends with long queues that need no clearing */
};

/* renderer.h: a frame packet in, pixels out.
 *
 * The bytes drawn depend on the frame and the target alone, never on the number of workers or the
 * instruction set. A renderer keeps its working memory, shadow maps and baked light from one frame
 * to the next. One thread at a time calls it. */
#pragma once
#include "base/simd/instruction_set.h"
#include "render/frame.h"

enum { DIO_MAX_PICTURE_SIDE = 16384, DIO_MAX_SAMPLES = 8 };

typedef struct dio_target {
    dio_image image; /* every pixel is written; fastest when rows start on 64 bytes */
    int samples;     /* 1, 2, 4 or 8 */
    /* The background becomes clear, and the image holds premultiplied alpha. Otherwise it is opaque. */
    bool transparent;
    /* Or NULL. Width x height distances along the camera's forward, INFINITY where nothing solid is. */
    float *depth;
    /* Or NULL. Under physical lighting, these take the place of the image's pixels, before exposure, depth of
     * field, bloom and the tone map. Each pixel has four: its linear red, green and blue, and the share of it
     * that is a plain background or fog; or with `transparent`, the share that is clear. */
    float *light;
    /* An equirectangular picture of all that is round the camera: level, with its heading in the middle. */
    bool is_panorama;
    /* Motion blur: this many frames are drawn in turn, numbered from 0, and the last leaves their mean. */
    int moment, moment_count;
    /* Between 0 and 1, for a plain picture alone: it is drawn at this share of its size, and stretched. */
    float resolution;
} dio_target;

/* A frame is a list of these. Each has its own visibility, and its own shadow maps where those follow the
 * camera. */
typedef struct dio_frame_view {
    dio_camera camera;
    /* Or NULL. For debugging: draw only what survives this camera's frustum and facing tests. */
    const dio_camera *culling_camera;
    dio_target target;
} dio_frame_view;

/* Sums over a frame's views. Clusters and triangles are counted once for each tile that meets them. */
typedef struct dio_frame_stats {
    size_t instances_in_view;
    size_t clusters_met, clusters_drawn;
    size_t triangles_set_up, triangles_drawn;
    size_t shadow_maps_drawn;
    bool drew_anything;
    double filter_ms, deform_ms, shadow_ms, bin_ms, tiles_ms;
    double serial_ms; /* the part of all these that one thread did while the others waited */
} dio_frame_stats;

typedef struct dio_renderer dio_renderer;

/* Borrows the pool, which may be NULL. The instruction set must be supported. */
dio_renderer *dio_renderer_create(dio_pool *pool, dio_simd simd);
void dio_renderer_destroy(dio_renderer *renderer);

dio_frame_stats dio_renderer_draw_views(dio_renderer *renderer, const dio_frame *frame,
                                        const dio_frame_view *views, size_t count);
/* The one view through the frame's own camera. */
dio_frame_stats dio_renderer_draw(dio_renderer *renderer, const dio_frame *frame, const dio_target *target);
/* The exposure in stops that `auto` would give that view of a physical frame. */
float dio_renderer_meter(dio_renderer *renderer, const dio_frame *frame, const dio_target *target);

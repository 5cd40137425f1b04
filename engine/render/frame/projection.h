/* projection.h: a camera and the picture that it fills, as the stages of a frame need them.
 *
 * View space has the eye at its origin, x to the right, y down and z forward, so that large world
 * coordinates cost no precision. "Distance" is z. "Depth" is what the z-buffer holds: it is linear
 * on the screen and greater is nearer. */
#pragma once
#include "render/frame.h"

enum {
    DIO_SUBPIXEL_BITS = 8,
    DIO_SUBPIXELS = 1 << DIO_SUBPIXEL_BITS,
    /* Triangles are clipped only this many pixels from the picture's centre, which is as far as
     * an edge can reach with its values across one tile still fitting in 32 bits. */
    DIO_GUARD_BAND = 12288,
};

/* Floating-point depth is as precise at any distance, so the near plane only keeps 1/z finite. */
#define DIO_NEAR_DISTANCE 1e-12f

/* Inclusive pixel bounds. */
typedef struct dio_rect {
    int left, top, right, bottom;
} dio_rect;

typedef struct dio_view {
    double axes[3][3]; /* right, down and forward in world space */
    double eye[3];
    float to_world[3][4]; /* for directions */
    bool parallel;
    float focal;        /* pixels to a unit: at distance 1, or anywhere in a parallel view */
    float far_distance; /* or INFINITY */
    float depth_origin; /* a parallel view's depth is this minus distance; otherwise it is 1/distance */
    float clear_depth;  /* the depth at far_distance */
    int width, height, samples;
    dio_rect window; /* the part that is drawn, and that the target holds: all of it, but in a mirror */
    bool is_clipped;
    double clip_plane[4]; /* in view space, as dio_view_frustum's planes are */
} dio_view;

/* A parallel view spends its precision on the distances that `bounds` reaches. */
dio_view dio_view_make(const dio_camera *camera, int width, int height, int samples, dio_box bounds);

/* Leaves out every point in world space for which (x, y, z, 1) dotted with the plane is negative. */
void dio_view_clip(dio_view *view, vec4s plane);

/* Rows of the matrix from a model's space to view space. */
void dio_view_matrix(const dio_view *view, const mat4s *world, double matrix[3][4]);
void dio_view_point(const dio_view *view, vec3s world, float point[3]);
void dio_view_direction(const dio_view *view, vec3s world, float direction[3]);

enum { DIO_FRUSTUM_SIDES = 4, DIO_FRUSTUM_PLANES = 5 };

/* The four sides of what a rectangle sees, with a margin for lines, and then the near plane, in
 * view space. Inside is where (x, y, z, 1) dotted with the plane is positive; normals are unit. */
void dio_view_frustum(const dio_view *view, dio_rect rect, float planes[DIO_FRUSTUM_PLANES][4]);

/* Where a pixel's samples lie, in subpixels from its centre. */
typedef struct dio_sample_offset {
    int x, y;
} dio_sample_offset;

/* The standard patterns of Direct3D and Vulkan. Each starts at the index of its count, less one. */
static inline const dio_sample_offset *dio_sample_pattern(int samples) {
    static const dio_sample_offset patterns[] = {
        {0, 0},    {64, 64}, {-64, -64}, {-32, -96}, {96, -32},   {-96, 32}, {32, 96},    {16, -48},
        {-16, 48}, {80, 16}, {-48, -80}, {-80, 80},  {-112, -16}, {48, 112}, {112, -112},
    };
    return patterns + samples - 1;
}

#include "render/frame/cube_faces.h"

#include "render/post/pyramid.h"

enum { SIDES = 4, TOP = 4, MARGIN = 2, ROWS_PER_JOB = 8 };

int dio_cube_face_side(dio_image whole) {
    return ((int)sqrt(0.18 * whole.width * whole.height) / 16 + 1) * 16;
}

/* Faces overlap by the margin, so that blending never reads past an edge. */
static float focal_of(int side) {
    return (float)side / 2 - MARGIN;
}

void dio_cube_faces_free(dio_cube_faces *cube) {
    DIO_FREE(cube->columns);
    DIO_FREE(cube->pixels);
    DIO_FREE(cube->light);
    DIO_FREE(cube->depth);
}

dio_target dio_cube_faces_begin(dio_cube_faces *cube, const dio_target *whole) {
    cube->columns.count = 0;
    for (int x = 0; x < whole->image.width; x++) {
        double angle = 2 * M_PI * ((x + 0.5) / whole->image.width - 0.5), quarters = round(angle / M_PI_2),
               rest = angle - quarters * M_PI_2;
        DIO_PUSH(cube->columns,
                 (dio_longitude){(float)sin(angle), (float)cos(angle), ((int)quarters + SIDES) % SIDES,
                                 (float)tan(rest), (float)(1 / cos(rest))});
    }
    int side = dio_cube_face_side(whole->image);
    size_t count = (size_t)side * side;
    DIO_RESERVE(cube->pixels, count);
    DIO_RESERVE(cube->light, whole->light ? 4 * count : 0);
    DIO_RESERVE(cube->depth, whole->depth ? count : 0);
    return (dio_target){.image = {whole->image.pixels ? cube->pixels.items : NULL, side, side, side},
                        .samples = whole->samples,
                        .transparent = whole->transparent,
                        .depth = whole->depth ? cube->depth.items : NULL,
                        .light = whole->light ? cube->light.items : NULL};
}

vec3s dio_camera_heading(const dio_camera *camera) {
    vec3s ahead = camera->forward;
    if (fabsf(ahead.y) > 0.9999f)
        ahead = glms_vec3_scale(camera->up, -ahead.y);
    return glms_vec3_normalize(dio_vec3(ahead.x, 0, ahead.z));
}

dio_camera dio_cube_face_camera(const dio_camera *camera, int face, int side) {
    vec3s forward = dio_camera_heading(camera), up = dio_vec3(0, 1, 0);
    for (int turn = 0; face < SIDES && turn < face; turn++)
        forward = glms_vec3_cross(forward, up);
    vec3s right = glms_vec3_cross(forward, up);
    if (face >= SIDES)
        forward = dio_vec3(0, face == TOP ? 1 : -1, 0);
    return (dio_camera){.position = camera->position,
                        .right = right,
                        .up = glms_vec3_cross(right, forward),
                        .forward = forward,
                        .view_angle = (float)(atan(side / 2.0 / focal_of(side)) * 360 / M_PI),
                        .far_distance = camera->far_distance,
                        .section = camera->section,
                        .origin = camera->origin};
}

typedef struct pasting {
    const dio_longitude *columns;
    int face;
    dio_target drawn, whole;
} pasting;

static inline dio_light_pixel light_between(const dio_target *drawn, float x, float y) {
    int left = (int)x, top = (int)y;
    const dio_light_pixel *upper =
                              (const dio_light_pixel *)drawn->light + (size_t)top * drawn->image.width + left,
                          *lower = upper + drawn->image.width;
    float down = y - (float)top;
    dio_light_pixel first = upper[0] + (lower[0] - upper[0]) * down,
                    second = upper[1] + (lower[1] - upper[1]) * down;
    return first + (second - first) * (x - (float)left);
}

/* Inlined for each kind of face and target, so that its loop does not ask. */
__attribute__((always_inline)) static inline void paste_row(const pasting *job, int row, bool is_side,
                                                            bool has_only_pixels) {
    const pasting p = *job;
    int width = p.whole.image.width, side = p.drawn.image.width;
    float slope = (float)tan(M_PI * (0.5 - (row + 0.5) / p.whole.image.height)), steepness = fabsf(slope);
    if (is_side ? steepness > 1 : steepness < 0.7f || (slope > 0) != (p.face == TOP))
        return;
    float focal = focal_of(side), middle = (float)side / 2 - 0.5f, run = is_side ? 0 : 1 / slope;
    /* A side lies within a quarter of the columns, which may run on past the right edge. */
    int first = is_side ? width * (3 + 2 * p.face) / 8 % width : 0, count = is_side ? width / 4 + 3 : width;
    for (int column = first; count--; column = column + 1 < width ? column + 1 : 0) {
        const dio_longitude *at = &p.columns[column];
        if ((is_side && at->side != p.face) || (steepness * at->secant <= 1) != is_side)
            continue;
        float across = is_side ? at->tangent : at->sine * fabsf(run),
              down = is_side ? -slope * at->secant : at->cosine * run;
        float x = middle + focal * across, y = middle + focal * down;
        size_t index = (size_t)row * width + column;
        if (!has_only_pixels && p.whole.light)
            ((dio_light_pixel *)p.whole.light)[index] = light_between(&p.drawn, x, y);
        else
            p.whole.image.pixels[(size_t)row * p.whole.image.stride + column] =
                dio_pixel_between(p.drawn.image, x, y);
        if (!has_only_pixels && p.whole.depth)
            p.whole.depth[index] =
                p.drawn.depth[lrintf(y) * side + lrintf(x)] * sqrtf(1 + across * across + down * down);
    }
}

static void paste_rows(void *context, size_t number, int worker) {
    const pasting *job = context;
    int first = (int)number * ROWS_PER_JOB;
    for (int row = first; row < DIO_MIN(first + ROWS_PER_JOB, job->whole.image.height); row++)
        if (job->whole.light || job->whole.depth)
            paste_row(job, row, job->face < SIDES, false);
        else if (job->face < SIDES)
            paste_row(job, row, true, true);
        else
            paste_row(job, row, false, true);
}

void dio_cube_face_paste(const dio_cube_faces *cube, int face, const dio_target *drawn,
                         const dio_target *whole, dio_pool *pool) {
    dio_pool_run(pool, (size_t)(whole->image.height + ROWS_PER_JOB - 1) / ROWS_PER_JOB, paste_rows,
                 &(pasting){cube->columns.items, face, *drawn, *whole});
}

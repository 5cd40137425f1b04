#include "app/window/grid.h"

#include "base/memory.h"
#include "render/canvas/canvas_ink.h"

enum { STEPS_PER_MAJOR = 10, NUMBERED_STEPS = 100 };

static const dio_pixel line_colour = 0xff9fb4c8, axis_colours[] = {0xffff6b60, 0xff6fdc6f, 0xff6fa8ff};
static const float hidden_share = 0.3f;

dio_grid dio_grid_for(const dio_camera *view) {
    vec3s way = glms_vec3_abs(view->forward);
    int normal = view->ortho_height > 0 && way.y < 0.1f ? (way.x > way.z ? 0 : 2) : 1;
    double height = fabs(dio_offset_by(view->origin, view->position).raw[normal]);
    double seen = view->ortho_height > 0 ? view->ortho_height : height / fmax(way.y, 0.3);
    return (dio_grid){normal, seen > 1e-6 ? pow(10, floor(log10(seen / 3))) : 1};
}

float dio_grid_distance(dio_grid grid, const dio_camera *view, dio_ray ray) {
    float distance = (float)(-(view->origin.raw[grid.normal] + ray.origin.raw[grid.normal]) /
                             ray.direction.raw[grid.normal]);
    return isfinite(distance) ? distance : -1;
}

typedef struct grid_job {
    dio_grid grid;
    const dio_camera *view;
    dio_image picture;
    const float *depth;
    vec3s phase; /* of the floating origin, within a major square */
} grid_job;

/* The cover of lines `step` apart, at a pixel over which the coordinate changes by `rate`. They fade out
 * before they are close enough to shimmer. */
static float line_cover(float coordinate, float step, float rate) {
    float away = fabsf(coordinate - step * rintf(coordinate / step));
    return away < rate ? (1 - away / rate) * glm_clamp_zo((step / rate - 3) / 12) : 0;
}

/* A ray whose direction advances by 1 along the view, so that it is linear across the picture. */
static dio_ray linear_ray(const grid_job *job, float x, float y) {
    dio_ray ray = dio_view_ray(job->view, dio_vec2(x, y), job->picture.width, job->picture.height);
    ray.direction = glms_vec3_divs(ray.direction, glms_vec3_dot(ray.direction, job->view->forward));
    return ray;
}

static void draw_row(void *context, size_t y, int worker) {
    const grid_job *job = context;
    int width = job->picture.width, normal = job->grid.normal;
    float middle = (float)y + 0.5f, step = (float)job->grid.step;
    dio_ray first = linear_ray(job, 0.5f, middle), last = linear_ray(job, (float)width + 0.5f, middle);
    /* How a point at distance 0 and at distance 1 moves for a pixel across, and for a pixel down. */
    vec3s shift = glms_vec3_divs(glms_vec3_sub(last.origin, first.origin), (float)width);
    vec3s turn = glms_vec3_divs(glms_vec3_sub(last.direction, first.direction), (float)width);
    float pixel_shift = glms_vec3_norm(shift), pixel_turn = glms_vec3_norm(turn);
    dio_pixel *pixels = dio_canvas_row(job->picture, (int)y);
    for (int x = 0; x < width; x++) {
        dio_ray ray = {glms_vec3_muladds(shift, (float)x, first.origin),
                       glms_vec3_muladds(turn, (float)x, first.direction)};
        float distance = dio_grid_distance(job->grid, job->view, ray), cover = 0;
        for (int axis = 0; axis < 3 && distance > 0; axis++) {
            if (axis == normal)
                continue;
            float slope = ray.direction.raw[axis] / ray.direction.raw[normal];
            vec2s change = dio_vec2(job->view->right.raw[axis] - slope * job->view->right.raw[normal],
                                    job->view->up.raw[axis] - slope * job->view->up.raw[normal]);
            float rate = glms_vec2_norm(change) * (pixel_shift + distance * pixel_turn);
            float coordinate =
                job->phase.raw[axis] + ray.origin.raw[axis] + distance * ray.direction.raw[axis];
            cover += 0.5f * (line_cover(coordinate, step, rate) +
                             line_cover(coordinate, STEPS_PER_MAJOR * step, 1.5f * rate));
        }
        if (cover > 0) {
            bool is_hidden = job->depth[y * (size_t)width + (size_t)x] < distance * 0.98f;
            pixels[x] = ink_over(ink_scale(line_colour, (uint32_t)(glm_clamp_zo(cover) *
                                                                   (is_hidden ? hidden_share : 1) * 255)),
                                 pixels[x]);
        }
    }
}

bool dio_guide_point(dio_image picture, const dio_camera *view, dio_dvec3 place, vec2s *point) {
    return dio_view_project(view, dio_offset_from(view->origin, place), picture.width, picture.height,
                            point) &&
           point->x >= 0 && point->y >= 0 && point->x < (float)picture.width &&
           point->y < (float)picture.height;
}

void dio_guide_line(dio_image picture, const dio_camera *view, dio_dvec3 from, dio_dvec3 to, float width,
                    dio_pixel colour) {
    vec2s ends[2];
    if (dio_view_project_line(view, dio_offset_from(view->origin, from), dio_offset_from(view->origin, to),
                              picture.width, picture.height, ends))
        dio_canvas_stroke(picture, ends[0], ends[1], width, colour);
}

void dio_guide_text(dio_image picture, vec2s point, int size, dio_pixel colour, const char *text) {
    dio_area box = dio_text_measure(text, size);
    box.width += 4;
    box.x = DIO_MIN((int)point.x + size / 3, picture.width - box.width);
    box.y = DIO_MIN((int)point.y + size / 3, picture.height - box.height);
    dio_canvas_fill(picture, box, 0xb414181f);
    dio_canvas_text(picture, box.x + 2, box.y, size, colour, text);
}

static dio_dvec3 on_axis(int axis, double distance) {
    dio_dvec3 place = {0};
    place.raw[axis] = distance;
    return place;
}

/* The pixels from a point to where the axis is at that distance, if that is ahead of the camera. */
static float room_to(const dio_camera *view, dio_image picture, vec2s point, int axis, double distance) {
    vec2s other = dio_vec2(INFINITY, INFINITY);
    dio_view_project(view, dio_offset_from(view->origin, on_axis(axis, distance)), picture.width,
                     picture.height, &other);
    return glms_vec2_distance(point, other);
}

/* Numbers thin out, from every step to every fifth and every tenth, as they crowd together. */
static void draw_axis(dio_grid grid, const dio_camera *view, dio_image picture, int axis, int size) {
    double middle =
        round(dio_offset_by(view->origin, view->position).raw[axis] / grid.step / STEPS_PER_MAJOR) *
        STEPS_PER_MAJOR;
    dio_guide_line(picture, view, on_axis(axis, (middle - NUMBERED_STEPS) * grid.step),
                   on_axis(axis, (middle + NUMBERED_STEPS) * grid.step), (float)size / 12,
                   axis_colours[axis]);
    for (int i = -NUMBERED_STEPS; i <= NUMBERED_STEPS; i++) {
        int interval = i % STEPS_PER_MAJOR == 0 ? STEPS_PER_MAJOR : i % 5 == 0 ? 5 : 1;
        double distance = (middle + i) * grid.step;
        vec2s point;
        if (distance == 0 || !dio_guide_point(picture, view, on_axis(axis, distance), &point) ||
            fminf(room_to(view, picture, point, axis, distance - interval * grid.step),
                  room_to(view, picture, point, axis, distance + interval * grid.step)) < 3 * (float)size)
            continue;
        char *text = dio_format("%c %.10g", "xyz"[axis], distance);
        dio_canvas_stroke(picture, point, point, (float)size / 3, axis_colours[axis]);
        dio_guide_text(picture, point, size, axis_colours[axis], text);
        free(text);
    }
}

void dio_grid_draw(dio_grid grid, const dio_camera *view, dio_image picture, const float *depth,
                   int text_size, dio_pool *pool) {
    grid_job job = {grid, view, picture, .depth = depth};
    for (int axis = 0; axis < 3; axis++)
        job.phase.raw[axis] = (float)fmod(view->origin.raw[axis], STEPS_PER_MAJOR * grid.step);
    dio_pool_run(pool, (size_t)picture.height, draw_row, &job);
    for (int axis = 0; axis < 3; axis++)
        draw_axis(grid, view, picture, axis, text_size);
}

#include "scene/camera/view.h"

float dio_view_half_height(const dio_camera *view, float depth) {
    return view->ortho_height > 0 ? view->ortho_height / 2 : depth * tanf(glm_rad(view->view_angle / 2));
}

dio_ray dio_view_ray(const dio_camera *view, vec2s point, int width, int height) {
    float scale = dio_view_half_height(view, 1) / (float)height;
    vec3s aside = glms_vec3_add(glms_vec3_scale(view->right, (2 * point.x - (float)width) * scale),
                                glms_vec3_scale(view->up, ((float)height - 2 * point.y) * scale));
    if (view->ortho_height > 0)
        return (dio_ray){glms_vec3_add(view->position, aside), view->forward};
    return (dio_ray){view->position, glms_vec3_normalize(glms_vec3_add(view->forward, aside))};
}

bool dio_view_project(const dio_camera *view, vec3s position, int width, int height, vec2s *point) {
    vec3s offset = glms_vec3_sub(position, view->position);
    float depth = glms_vec3_dot(offset, view->forward);
    if (!(depth > 0))
        return false;
    float scale = (float)height / 2 / dio_view_half_height(view, depth);
    *point = dio_vec2((float)width / 2 + glms_vec3_dot(offset, view->right) * scale,
                      (float)height / 2 - glms_vec3_dot(offset, view->up) * scale);
    return true;
}

bool dio_view_project_line(const dio_camera *view, vec3s from, vec3s to, int width, int height,
                           vec2s ends[2]) {
    vec3s places[] = {from, to};
    float depths[2];
    for (int i = 0; i < 2; i++)
        depths[i] = glms_vec3_dot(glms_vec3_sub(places[i], view->position), view->forward);
    float near = 1e-4f * fmaxf(depths[0], depths[1]);
    for (int i = 0; i < 2 && near > 0; i++)
        if (depths[i] < near)
            places[i] = glms_vec3_lerp(from, to, (near - depths[0]) / (depths[1] - depths[0]));
    return dio_view_project(view, places[0], width, height, &ends[0]) &&
           dio_view_project(view, places[1], width, height, &ends[1]) &&
           isfinite(glms_vec2_distance(ends[0], ends[1]));
}

/* The least that any point of the box lies along `normal`, counting from the camera. */
static float least_along(const dio_camera *view, dio_box box, vec3s normal) {
    return glms_vec3_dot(glms_vec3_sub(dio_box_centre(box), view->position), normal) -
           glms_vec3_dot(dio_box_reach(box), glms_vec3_abs(normal));
}

float dio_view_depth(const dio_camera *view, dio_box box) {
    return least_along(view, box, view->forward);
}

dio_view_result dio_view_test_box(const dio_camera *view, float aspect, dio_box box) {
    if (dio_box_is_empty(box))
        return DIO_BESIDE_VIEW;
    if (least_along(view, box, glms_vec3_negate(view->forward)) >= 0)
        return DIO_BEHIND_VIEW;

    /* A side of the view stands `start` from its axis, and spreads by `slope` for each unit of depth. */
    float start = dio_view_half_height(view, 0), slope = dio_view_half_height(view, 1) - start;
    const vec3s outward[] = {view->up, glms_vec3_negate(view->up), view->right,
                             glms_vec3_negate(view->right)};
    for (int side = 0; side < 4; side++) {
        float stretch = side < 2 ? 1 : aspect;
        vec3s normal = glms_vec3_sub(outward[side], glms_vec3_scale(view->forward, slope * stretch));
        if (least_along(view, box, normal) > start * stretch)
            return DIO_BESIDE_VIEW;
    }
    bool too_far = view->far_distance > 0 && dio_view_depth(view, box) > view->far_distance;
    return too_far ? DIO_BEYOND_VIEW : DIO_IN_VIEW;
}

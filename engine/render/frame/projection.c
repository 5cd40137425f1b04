#include "render/frame/projection.h"

enum { FRUSTUM_MARGIN = 2 };

static double dot_axis(const double axis[3], double x, double y, double z) {
    return axis[0] * x + axis[1] * y + axis[2] * z;
}

static double along_axis(const dio_view *view, int axis, const float point[3]) {
    return dot_axis(view->axes[axis], point[0] - view->eye[0], point[1] - view->eye[1],
                    point[2] - view->eye[2]);
}

/* A power of two, so that it seldom changes as things move. */
static float beyond_everything(const dio_view *view, dio_box bounds) {
    if (dio_box_is_empty(bounds))
        return 1;
    float corner[3];
    for (int i = 0; i < 3; i++)
        corner[i] = view->axes[2][i] > 0 ? bounds.max.raw[i] : bounds.min.raw[i];
    int exponent;
    frexp(DIO_CLAMP(1.25 * along_axis(view, 2, corner), 1e-12, 1e30), &exponent);
    return ldexpf(1, exponent);
}

dio_view dio_view_make(const dio_camera *camera, int width, int height, int samples, dio_box bounds) {
    dio_view view = {
        .parallel = camera->ortho_height > 0,
        .far_distance = camera->far_distance > 0 ? camera->far_distance : INFINITY,
        .width = width,
        .height = height,
        .samples = samples,
        .window = {0, 0, width - 1, height - 1},
    };
    for (int i = 0; i < 3; i++) {
        view.axes[0][i] = camera->right.raw[i];
        view.axes[1][i] = -camera->up.raw[i];
        view.axes[2][i] = camera->forward.raw[i];
        view.eye[i] = camera->position.raw[i];
        for (int axis = 0; axis < 3; axis++)
            view.to_world[i][axis] = (float)view.axes[axis][i];
    }
    if (view.parallel) {
        view.focal = (float)height / camera->ortho_height;
        view.depth_origin = beyond_everything(&view, bounds);
        view.clear_depth = view.depth_origin - view.far_distance;
    } else {
        view.focal = (float)(height / (2 * tan(camera->view_angle * M_PI / 360)));
        view.clear_depth = camera->far_distance > 0 ? 1 / camera->far_distance : -INFINITY;
    }
    return view;
}

void dio_view_clip(dio_view *view, vec4s plane) {
    double length = glms_vec3_norm(glms_vec3(plane));
    view->is_clipped = length > 0;
    if (!view->is_clipped)
        return;
    for (int axis = 0; axis < 3; axis++)
        view->clip_plane[axis] = dot_axis(view->axes[axis], plane.x, plane.y, plane.z) / length;
    view->clip_plane[3] = (dot_axis(view->eye, plane.x, plane.y, plane.z) + plane.w) / length;
}

void dio_view_matrix(const dio_view *view, const mat4s *world, double matrix[3][4]) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const float *axis = world->raw[column];
            matrix[row][column] = dot_axis(view->axes[row], axis[0], axis[1], axis[2]);
        }
        matrix[row][3] = along_axis(view, row, world->raw[3]);
    }
}

void dio_view_point(const dio_view *view, vec3s world, float point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (float)along_axis(view, axis, world.raw);
}

void dio_view_direction(const dio_view *view, vec3s world, float direction[3]) {
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (float)dot_axis(view->axes[axis], world.x, world.y, world.z);
}

void dio_view_frustum(const dio_view *view, dio_rect rect, float planes[DIO_FRUSTUM_PLANES][4]) {
    const int edges[DIO_FRUSTUM_SIDES] = {rect.left - FRUSTUM_MARGIN, rect.top - FRUSTUM_MARGIN,
                                          rect.right + 1 + FRUSTUM_MARGIN, rect.bottom + 1 + FRUSTUM_MARGIN};
    for (int side = 0; side < DIO_FRUSTUM_SIDES; side++) {
        int axis = side % 2;
        double slope = (edges[side] - (axis ? view->height : view->width) / 2.0) / view->focal;
        double scale = (side < 2 ? 1 : -1) / (view->parallel ? 1 : sqrt(1 + slope * slope));
        float *plane = planes[side];
        plane[0] = plane[1] = plane[2] = plane[3] = 0;
        plane[axis] = (float)scale;
        plane[view->parallel ? 3 : 2] = (float)(-slope * scale);
    }
    float *near = planes[DIO_FRUSTUM_SIDES];
    near[0] = near[1] = near[3] = 0;
    near[2] = 1;
}

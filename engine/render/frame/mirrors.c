#include "render/frame/mirrors.h"

enum { MOST_CANDIDATES = 256, MOST_CORNERS = 3 + DIO_FRUSTUM_PLANES + 1 };

#define SAME_PLANE 1e-4f /* of the distance */

typedef struct polygon {
    vec3s corners[MOST_CORNERS];
    int count;
} polygon;

typedef struct finder {
    dio_mirrors *mirrors;
    const dio_view *view;
    float bounds[DIO_FRUSTUM_PLANES + 1][4]; /* the frustum, and then the clip plane */
} finder;

static float height_over(const float plane[4], vec3s point) {
    return plane[0] * point.x + plane[1] * point.y + plane[2] * point.z + plane[3];
}

static polygon clipped(const polygon *whole, const float plane[4]) {
    polygon part = {.count = 0};
    for (int i = 0; i < whole->count; i++) {
        vec3s a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        float over_a = height_over(plane, a), over_b = height_over(plane, b);
        if (over_a >= 0 && part.count < MOST_CORNERS)
            part.corners[part.count++] = a;
        if ((over_a >= 0) != (over_b >= 0) && part.count < MOST_CORNERS)
            part.corners[part.count++] = glms_vec3_lerp(a, b, over_a / (over_a - over_b));
    }
    return part;
}

/* Returns NULL if there are too many, as a curved surface has. */
static dio_mirror *mirror_holding(dio_mirrors *mirrors, const vec3s corners[3], vec3s normal, float extent) {
    DIO_EACH (mirror, mirrors->planes) {
        float farthest = 0;
        for (int i = 0; i < 3; i++)
            farthest = fmaxf(farthest, fabsf(height_over(mirror->plane, corners[i])));
        if (farthest < SAME_PLANE * extent)
            return mirror;
    }
    if (mirrors->planes.count == MOST_CANDIDATES)
        return NULL;
    DIO_PUSH(mirrors->planes, (dio_mirror){{normal.x, normal.y, normal.z, -glms_vec3_dot(normal, corners[0])},
                                           .window = {INT32_MAX, INT32_MAX, -1, -1}});
    return &DIO_LAST(mirrors->planes);
}

/* Widens the mirror's window by a polygon that is in view, and by what blur and ripples may reach. */
static void cover(dio_mirror *mirror, const dio_view *view, const polygon *seen, const dio_surface *surface) {
    const dio_physical_surface *physical = &surface->physical;
    float rough = surface->is_physical ? physical->rough : 0;
    bool ripples = surface->is_physical && (physical->normal_map || physical->bump_map);
    int margin =
        2 + (int)((float)view->height * (2 * DIO_MIRROR_BLUR * rough * rough + (ripples ? 0.125f : 0)));
    vec2s at[MOST_CORNERS];
    for (int i = 0; i < seen->count; i++) {
        vec3s corner = seen->corners[i];
        float scale = view->parallel ? view->focal : view->focal / fmaxf(corner.z, DIO_NEAR_DISTANCE);
        at[i] = dio_vec2(glm_clamp(corner.x * scale + (float)view->width / 2, 0, (float)view->width),
                         glm_clamp(corner.y * scale + (float)view->height / 2, 0, (float)view->height));
        dio_rect *w = &mirror->window;
        *w = (dio_rect){DIO_MIN(w->left, (int)at[i].x - margin), DIO_MIN(w->top, (int)at[i].y - margin),
                        DIO_MAX(w->right, (int)at[i].x + margin), DIO_MAX(w->bottom, (int)at[i].y + margin)};
    }
    for (int i = 2; i < seen->count; i++)
        mirror->pixels +=
            fabsf(glms_vec2_cross(glms_vec2_sub(at[i - 1], at[0]), glms_vec2_sub(at[i], at[0]))) / 2;
    mirror->is_rough |= rough > 0;
}

/* `side` is 1 if only the counter-clockwise side can be seen, -1 if only the other, and 0 for both. */
static void add_triangle(const finder *f, const vec3s corners[3], float side, const dio_surface *surface,
                         const mat4s *world) {
    vec3s normal =
        glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    float away = f->view->parallel ? normal.z : glms_vec3_dot(normal, corners[0]),
          length = glms_vec3_norm(normal);
    if (!(length > 0 && isfinite(length) && away != 0) || away * side > 0)
        return;
    polygon seen = {{corners[0], corners[1], corners[2]}, 3};
    for (size_t i = 0; i < DIO_COUNT(f->bounds); i++)
        seen = clipped(&seen, f->bounds[i]);
    if (seen.count < 3)
        return;
    float extent =
        fmaxf(fmaxf(glms_vec3_norm(corners[0]), glms_vec3_norm(corners[1])), glms_vec3_norm(corners[2]));
    dio_mirror *mirror =
        mirror_holding(f->mirrors, corners, glms_vec3_divs(normal, away > 0 ? -length : length), extent);
    if (mirror) {
        mirror->extent = fmaxf(mirror->extent, extent);
        cover(mirror, f->view, &seen, surface);
        mirror->is_portal = surface->layers && surface->layers->is_portal;
        if (mirror->is_portal)
            mirror->portal =
                glms_mat4_mul(glms_mat4_mul(*world, surface->layers->portal), glms_mat4_inv(*world));
    }
}

static float side_seen(const dio_instance *instance, const dio_cluster_group *group, const dio_view *view) {
    vec3s eye = {{(float)view->eye[0], (float)view->eye[1], (float)view->eye[2]}};
    dio_winding winding = instance->surfaces[group->surface].winding;
    if (winding != DIO_WINDING_AUTO)
        return winding == DIO_WINDING_CCW ? 1 : -1;
    eye = glms_mat4_mulv3(glms_mat4_inv(instance->world), eye, 1);
    if (view->parallel || view->is_clipped || !glms_vec3_isvalid(eye) ||
        dio_box_holds(group->shell_box, (dio_box){eye, eye}))
        return 0;
    return group->sides == DIO_SIDES_CLOSED_CCW ? 1 : group->sides == DIO_SIDES_CLOSED_CW ? -1 : 0;
}

static void add_group(const finder *f, const dio_instance *instance, const dio_cluster_group *group) {
    double exact[3][4];
    dio_view_matrix(f->view, &instance->world, exact);
    mat4s to_view = glms_mat4_identity();
    for (int i = 0; i < 12; i++)
        to_view.raw[i % 4][i / 4] = (float)exact[i / 4][i % 4];
    float side = side_seen(instance, group, f->view) * (glms_mat4_det(to_view) < 0 ? -1.0f : 1.0f);
    const dio_cluster *first = &instance->clusters->clusters.items[group->first];
    for (const dio_cluster *cluster = first; cluster < first + group->count; cluster++) {
        size_t vertex_row = dio_row_length(cluster->vertex_count),
               row = dio_row_length(cluster->triangle_count);
        for (size_t i = 0; i < cluster->triangle_count; i++) {
            vec3s corners[3];
            for (size_t k = 0; k < 3; k++) {
                const float *at = cluster->positions + cluster->corners[k * row + i];
                corners[k] = glms_mat4_mulv3(to_view, dio_vec3(at[0], at[vertex_row], at[2 * vertex_row]), 1);
            }
            add_triangle(f, corners, side, &instance->surfaces[group->surface], &instance->world);
        }
    }
}

static bool has_mirror(const dio_instance *instance) {
    for (size_t i = 0; i < instance->clusters->mesh->surfaces.count; i++)
        if (instance->surfaces[i].mirror > 0)
            return true;
    return false;
}

static void keep_largest(dio_mirrors *mirrors, dio_rect within, size_t most) {
    dio_mirror *planes = mirrors->planes.items;
    size_t kept = 0;
    for (; kept < DIO_MIN(most, mirrors->planes.count); kept++) {
        size_t best = kept;
        for (size_t i = kept; i < mirrors->planes.count; i++)
            best = planes[i].pixels > planes[best].pixels ? i : best;
        dio_mirror largest = planes[best];
        dio_rect w = largest.window;
        if (largest.pixels < 1)
            break;
        largest.window = (dio_rect){DIO_CLAMP(w.left, within.left, within.right) & -DIO_WINDOW_STEP,
                                    DIO_CLAMP(w.top, within.top, within.bottom) & -DIO_WINDOW_STEP,
                                    DIO_CLAMP(w.right | (DIO_WINDOW_STEP - 1), within.left, within.right),
                                    DIO_CLAMP(w.bottom | (DIO_WINDOW_STEP - 1), within.top, within.bottom)};
        planes[best] = planes[kept];
        planes[kept] = largest;
    }
    mirrors->planes.count = kept;
}

void dio_find_mirrors(dio_mirrors *mirrors, const dio_frame *frame, const dio_view *view,
                      const dio_sorter *seen, size_t most) {
    finder f = {.mirrors = mirrors, .view = view};
    dio_view_frustum(view, view->window, f.bounds);
    for (int i = 0; i < 4; i++)
        f.bounds[DIO_FRUSTUM_PLANES][i] = (float)view->clip_plane[i];
    mirrors->planes.count = 0;
    const dio_surface *plain = NULL; /* neighbours often share their surfaces */
    for (size_t i = 0; most && i < seen->count; i++) {
        const dio_instance *instance = &frame->instances[seen->items[i].value];
        if (instance->surfaces == plain || !has_mirror(instance)) {
            plain = instance->surfaces;
            continue;
        }
        DIO_EACH (group, instance->clusters->groups)
            if (instance->surfaces[group->surface].mirror > 0)
                add_group(&f, instance, group);
    }
    keep_largest(mirrors, view->window, DIO_MIN(most, DIO_MAX_MIRRORS));
}

/* `normal` is the portal's, toward the camera. Only what lies beyond its other end is drawn. */
static void pass_through(const dio_mirror *mirror, vec3s normal, dio_camera *camera, vec4s *clip_plane) {
    vec3s onward = glms_vec3_normalize(glms_mat4_mulv3(mirror->portal, glms_vec3_negate(normal), 0));
    camera->position = glms_mat4_mulv3(mirror->portal, camera->position, 1);
    *clip_plane = glms_vec4(onward, -glms_vec3_dot(onward, camera->position) - mirror->plane[3]);
    vec3s *axes[] = {&camera->right, &camera->up, &camera->forward};
    for (size_t i = 0; i < DIO_COUNT(axes); i++)
        *axes[i] = glms_vec3_normalize(glms_mat4_mulv3(mirror->portal, *axes[i], 0));
}

void dio_reflect_camera(const dio_mirror *mirror, const dio_view *view, dio_camera *camera,
                        vec4s *clip_plane) {
    vec3s normal;
    for (int i = 0; i < 3; i++)
        normal.raw[i] = view->to_world[i][0] * mirror->plane[0] + view->to_world[i][1] * mirror->plane[1] +
                        view->to_world[i][2] * mirror->plane[2];
    if (mirror->is_portal) {
        pass_through(mirror, normal, camera, clip_plane);
        return;
    }
    /* The plane is moved forward by more than its own rounding, so that the mirror is left out. */
    float height = mirror->plane[3],
          rounding = (mirror->extent + glms_vec3_norm(camera->position)) * 0x1p-19f;
    *clip_plane = glms_vec4(normal, height - glms_vec3_dot(normal, camera->position) - rounding -
                                        SAME_PLANE * fabsf(height));
    camera->position = glms_vec3_sub(camera->position, glms_vec3_scale(normal, 2 * height));
    vec3s *axes[] = {&camera->right, &camera->up, &camera->forward};
    for (size_t i = 0; i < DIO_COUNT(axes); i++)
        *axes[i] = glms_vec3_sub(*axes[i], glms_vec3_scale(normal, 2 * glms_vec3_dot(normal, *axes[i])));
}

void dio_picture_from_pixels(const dio_pyramid *picture, const dio_pixel *pixels) {
    typedef int32_t channels __attribute__((vector_size(16)));
    dio_light_image image = dio_pyramid_image(picture, 0);
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        channels bits = (int32_t)pixels[i] & (channels){0xff0000, 0xff00, 0xff, 0};
        image.pixels[i] =
            __builtin_convertvector(bits, dio_light_pixel) * (dio_light_pixel){0x1p-16f, 0x1p-8f, 1, 0};
    }
}

void dio_mirrors_free(dio_mirrors *mirrors) {
    DIO_FREE(mirrors->planes);
    for (int i = 0; i < DIO_MAX_MIRRORS; i++)
        DIO_FREE(mirrors->pictures[i].floats);
}

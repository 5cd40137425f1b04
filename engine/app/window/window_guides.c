/* What helps to place things: the grid, marks for what cannot be seen, and measuring with the mouse. */
#include "app/window/grid.h"
#include "app/window/window.h"
#include "base/terminal.h"
#include "physics/collision.h"
#include "render/canvas/canvas_label.h"

enum { MOST_MARKS = 500, SUN_RAYS = 8 };

static const dio_pixel light_colour = 0xffffd068, camera_colour = 0xff68e0ff, path_colour = 0xffff9be0;

void dio_window_toggle_guides(dio_window *window, int amount) {
    window->guides.are_shown = !window->guides.are_shown;
    window->guides.clicks = 0;
    if (window->guides.are_shown)
        dio_window_notify(window, "Guides: click two points to measure between them");
}

/* On an object, or else on the grid. */
static bool find_pointed_place(dio_window *window, dio_dvec3 *place) {
    const dio_camera *view = &window->guides.view;
    dio_ray ray = dio_view_ray(view, window->pointer, window->size.width, window->size.height);
    dio_obstacles drawn = dio_obstacles_of(dio_runtime_scene(window->runtime));
    drawn.as_drawn = dio_runtime_scene(window->runtime);
    float cut = dio_view_cut_by(view, ray.origin),
          descent = -glms_vec3_dot(ray.direction, view->section.normal);
    if (cut > 0 && descent > 0)
        ray.origin = glms_vec3_muladds(ray.direction, cut / descent, ray.origin);
    dio_hit hit;
    float distance = dio_collide_ray(&drawn, dio_widen(ray.origin), ray.direction, INFINITY, &hit)
                         ? hit.fraction
                         : dio_grid_distance(dio_grid_for(view), view, ray);
    *place = dio_offset_by(view->origin, glms_vec3_muladds(ray.direction, distance, ray.origin));
    return distance >= 0;
}

static char *distance_text(const dio_guides *guides) {
    return dio_format("%.5g", (double)glms_vec3_norm(dio_offset_from(guides->ends[0], guides->ends[1])));
}

void dio_window_measure(dio_window *window) {
    dio_guides *guides = &window->guides;
    dio_dvec3 place;
    if (!guides->are_shown || !find_pointed_place(window, &place))
        return;
    guides->clicks = guides->clicks % 2 + 1;
    guides->ends[guides->clicks - 1] = place;
    window->stale = true;
    if (guides->clicks < 2)
        return;
    char *distance = distance_text(guides);
    char *parts =
        dio_point_text(dio_dvec3_sub(guides->ends[1], guides->ends[0]), window->orbit.distance, " ");
    dio_terminal_print(stdout, "distance %s, by %s\n", distance, parts);
    dio_window_notify(window, "Distance %s, by %s", distance, parts);
    free(distance);
    free(parts);
}

/* ---- Marks ---- */

typedef struct drawing {
    dio_image picture;
    const dio_camera *view;
    dio_scene *scene;
    int size; /* of text */
    float line_width;
} drawing;

/* The length in the world that looks this many lines of text long, at a place. */
static float length_at(const drawing *d, dio_dvec3 place, float lines) {
    float depth = glms_vec3_dot(glms_vec3_sub(dio_offset_from(d->view->origin, place), d->view->position),
                                d->view->forward);
    return 2 * dio_view_half_height(d->view, depth) * lines * (float)d->size / (float)d->picture.height;
}

static void mark_light(const drawing *d, dio_node node, dio_dvec3 place, vec2s point) {
    dio_canvas_stroke(d->picture, point, point, (float)d->size * 0.7f, DIO_BLACK);
    dio_canvas_stroke(d->picture, point, point, (float)d->size * 0.55f, light_colour);
    for (int i = 0; i < SUN_RAYS; i++) {
        vec2s ray = glms_vec2_rotate(dio_vec2((float)d->size, 0), 2 * GLM_PIf * (float)i / SUN_RAYS);
        dio_canvas_stroke(d->picture, glms_vec2_muladds(ray, 0.48f, point),
                          glms_vec2_muladds(ray, 0.7f, point), d->line_width, light_colour);
    }
    dio_light_kind kind = dio_node_light(d->scene, node)->kind;
    vec3s beam = glms_quat_rotatev(dio_node_world_orientation(d->scene, node),
                                   dio_vec3(0, 0, -length_at(d, place, 4)));
    if (kind == DIO_LIGHT_DISTANT || kind == DIO_LIGHT_SPOT)
        dio_guide_line(d->picture, d->view, place, dio_offset_by(place, beam), d->line_width, light_colour);
}

static void mark_camera(const drawing *d, dio_node node, dio_dvec3 place) {
    dio_camera seen = dio_node_view(d->scene, node);
    seen.ortho_height = 0;
    dio_dvec3 corners[4];
    for (int i = 0; i < 4; i++) {
        vec2s corner =
            dio_vec2(i == 1 || i == 2 ? (float)d->picture.width : 0, i < 2 ? 0 : (float)d->picture.height);
        vec3s way = dio_view_ray(&seen, corner, d->picture.width, d->picture.height).direction;
        corners[i] = dio_offset_by(place, glms_vec3_scale(way, length_at(d, place, 2.5f)));
    }
    for (int i = 0; i < 4; i++) {
        dio_guide_line(d->picture, d->view, place, corners[i], d->line_width, camera_colour);
        dio_guide_line(d->picture, d->view, corners[i], corners[(i + 1) % 4], d->line_width, camera_colour);
    }
}

static void mark_nodes(const drawing *d) {
    int marks = 0;
    for (dio_node node = DIO_NO_NODE;
         marks < MOST_MARKS && !dio_node_is_none(node = dio_node_next_under(d->scene, DIO_NO_NODE, node));) {
        dio_node_kind kind = dio_node_kind_of(d->scene, node);
        if ((kind != DIO_NODE_LIGHT && kind != DIO_NODE_CAMERA) ||
            dio_node_equals(node, dio_scene_camera(d->scene)))
            continue;
        dio_dvec3 place = dio_node_world_place(d->scene, node);
        vec2s point;
        if (!dio_guide_point(d->picture, d->view, place, &point))
            continue;
        marks++;
        if (kind == DIO_NODE_LIGHT)
            mark_light(d, node, place, point);
        else
            mark_camera(d, node, place);
        if (dio_node_name(d->scene, node))
            dio_guide_text(d->picture, glms_vec2_adds(point, (float)d->size / 3), d->size,
                           kind == DIO_NODE_LIGHT ? light_colour : camera_colour,
                           dio_node_name(d->scene, node));
    }
}

static void mark_tracks(const drawing *d, const dio_tracks *tracks) {
    vec2s last_number = dio_vec2(INFINITY, INFINITY), point;
    DIO_EACH (step, *tracks) {
        dio_pixel colour = step->is_camera ? camera_colour : path_colour;
        dio_guide_line(d->picture, d->view, step->from, step->to, d->line_width, colour);
        if (!step->second || !dio_guide_point(d->picture, d->view, step->to, &point))
            continue;
        dio_canvas_stroke(d->picture, point, point, (float)d->size / 3, colour);
        if (step->is_camera && glms_vec2_distance(point, last_number) > 3 * (float)d->size) {
            char *text = dio_format("%d s", step->second);
            dio_guide_text(d->picture, last_number = point, d->size, colour, text);
            free(text);
        }
    }
}

static void mark_measure(const drawing *d, const dio_guides *guides) {
    vec2s ends[2];
    if (guides->clicks == 1 && dio_guide_point(d->picture, d->view, guides->ends[0], ends))
        dio_canvas_stroke(d->picture, ends[0], ends[0], (float)d->size / 2, DIO_WHITE);
    if (guides->clicks < 2 ||
        !dio_view_project_line(d->view, dio_offset_from(d->view->origin, guides->ends[0]),
                               dio_offset_from(d->view->origin, guides->ends[1]), d->picture.width,
                               d->picture.height, ends))
        return;
    dio_canvas_dimension(d->picture, ends[0], ends[1], 1.5f * (float)d->size, DIO_WHITE);
    vec2s middle = glms_vec2_lerp(ends[0], ends[1], 0.5f),
          corner = dio_vec2((float)d->picture.width, (float)d->picture.height);
    char *text = distance_text(guides);
    dio_guide_text(d->picture, glms_vec2_minv(glms_vec2_maxv(middle, glms_vec2_zero()), corner), d->size,
                   DIO_WHITE, text);
    free(text);
}

void dio_window_draw_guides(dio_window *window, dio_image picture, const float *depth) {
    dio_guides *guides = &window->guides;
    if (!guides->has_tracks && dio_runtime_has_scripts(window->runtime))
        dio_tracks_find(&guides->tracks, &window->options);
    guides->has_tracks = true;

    int size = dio_window_text_size(window->size);
    drawing d = {picture, &guides->view, dio_runtime_scene(window->runtime), size, (float)size / 10};
    dio_grid_draw(dio_grid_for(d.view), d.view, picture, depth, size, dio_runtime_pool(window->runtime));
    mark_tracks(&d, &guides->tracks);
    mark_nodes(&d);
    mark_measure(&d, guides);

    dio_dvec3 place;
    if (!window->captured && !glms_vec2_eq(window->pointer, 0) && find_pointed_place(window, &place)) {
        char *text = dio_point_text(place, window->orbit.distance, " ");
        dio_guide_text(picture, glms_vec2_adds(window->pointer, (float)size / 2), size, DIO_WHITE, text);
        free(text);
    }
}

#include "app/web/stops.h"

#include "app/playback.h"
#include "base/sort.h"
#include "physics/collision.h"
#include "render/frame/cube_faces.h"
#include "scene/camera/view.h"

enum { MOST_ALONG_TOUR = 12, MOST_MARKERS = 6, SURVEY_RAYS = 64 };

static const float least_spacing = 2.5f, eye_height = 1.6f, widest_room = 15, widest_building = 40;
static const float least_marker_angle = 0.2f; /* closer ones would cover each other */

/* Its fraction is the distance, and INFINITY if nothing that is drawn lies that way. */
static dio_hit surface_toward(dio_scene *scene, dio_dvec3 from, vec3s direction) {
    dio_obstacles drawn = dio_obstacles_of(scene);
    drawn.as_drawn = scene;
    dio_hit hit;
    return dio_collide_ray(&drawn, from, direction, INFINITY, &hit) ? hit : (dio_hit){.fraction = INFINITY};
}

static float distance_to_surface(dio_scene *scene, dio_dvec3 from, vec3s direction) {
    return surface_toward(scene, from, direction).fraction;
}

static dio_stop stop_at(dio_runtime *runtime, dio_camera view) {
    dio_stop stop = {view, dio_runtime_time(runtime), NULL, 0};
    float drop = distance_to_surface(dio_runtime_scene(runtime), dio_stop_place(&stop), dio_vec3(0, -1, 0));
    stop.floor = dio_stop_place(&stop).y - (isfinite(drop) ? drop : eye_height);
    return stop;
}

static vec3s way_between(const dio_stop *from, const dio_stop *to) {
    return dio_offset_from(dio_stop_place(from), dio_stop_place(to));
}

/* Choosing */

static bool stands_in_scene(dio_camera view) {
    return view.ortho_height <= 0 && !dio_section_exists(view.section);
}

static void add_camera(dio_stops *stops, dio_runtime *runtime, dio_node camera) {
    dio_scene *scene = dio_runtime_scene(runtime);
    dio_camera view = dio_node_view(scene, camera);
    if (!stands_in_scene(view))
        return;
    DIO_PUSH(*stops, stop_at(runtime, view));
    const char *name = dio_node_name(scene, camera);
    DIO_LAST(*stops).name = name ? dio_string_copy(name) : NULL;
}

dio_stops dio_stops_at_cameras(dio_runtime *runtime) {
    dio_scene *scene = dio_runtime_scene(runtime);
    dio_node in_use = dio_scene_camera(scene);
    dio_stops stops = {0};
    add_camera(&stops, runtime, in_use);
    for (dio_node node = DIO_NO_NODE;
         !dio_node_is_none(node = dio_node_next_under(scene, DIO_NO_NODE, node));)
        if (dio_node_kind_of(scene, node) == DIO_NODE_CAMERA && !dio_node_equals(node, in_use))
            add_camera(&stops, runtime, node);
    return stops;
}

static bool is_near_any(const dio_stops *stops, const dio_stop *stop, float distance) {
    DIO_EACH (other, *stops)
        if (glms_vec3_norm(way_between(other, stop)) < distance)
            return true;
    return false;
}

static int by_time(const void *a, const void *b) {
    double difference = ((const dio_stop *)a)->time - ((const dio_stop *)b)->time;
    return (difference > 0) - (difference < 0);
}

/* Where the tour starts, ends or stands still is what its author wanted seen, so those places come first. */
static dio_stops spaced_out(const dio_stops *way, float spacing) {
    dio_stops stops = {0};
    DIO_EACH (step, *way) {
        bool rests =
            step == way->items || step == &DIO_LAST(*way) || glms_vec3_eq(way_between(step, step + 1), 0);
        if (rests && !is_near_any(&stops, step, spacing / 3))
            DIO_PUSH(stops, *step);
    }
    DIO_EACH (step, *way)
        if (!is_near_any(&stops, step, spacing))
            DIO_PUSH(stops, *step);
    if (stops.count)
        dio_stable_sort(stops.items, stops.count, sizeof *stops.items, by_time);
    return stops;
}

dio_stops dio_stops_along_tour(dio_runtime *runtime, const dio_options *options, dio_range frames,
                               dio_report *report) {
    dio_stops way = {0}, stops = {0};
    int frame = frames.first;
    for (; frame < frames.end &&
           dio_playback_seek(runtime, options, dio_playback_time_of(options, frame), report);
         frame++)
        if (stands_in_scene(dio_playback_view(runtime)))
            DIO_PUSH(way, stop_at(runtime, dio_playback_view(runtime)));
    for (int tries = 0; frame == frames.end && (tries == 0 || stops.count > MOST_ALONG_TOUR); tries++) {
        DIO_FREE(stops);
        stops = spaced_out(&way, least_spacing * powf(1.1f, (float)tries));
    }
    DIO_FREE(way);
    return stops;
}

void dio_stops_free(dio_stops *stops) {
    DIO_EACH (stop, *stops)
        free(stop->name);
    DIO_FREE(*stops);
}

/* Relating */

static float heading_of(vec3s direction) {
    return atan2f(direction.x, -direction.z);
}

static bool covers_a_marker(const dio_page_stop *marked, dio_bearing bearing) {
    DIO_EACH (other, marked->markers)
        if (hypotf(remainderf(other->bearing.yaw - bearing.yaw, 2 * GLM_PIf),
                   other->bearing.pitch - bearing.pitch) < least_marker_angle)
            return true;
    return false;
}

/* It hangs a little below the other stop's eye, but not so low as to be off the screen. */
static void add_marker(const dio_stops *stops, size_t from, size_t to, dio_scene *scene,
                       dio_page_stop *marked) {
    vec3s way = way_between(&stops->items[from], &stops->items[to]);
    float distance = glms_vec3_norm(way), level_distance = hypotf(way.x, way.z);
    if (distance == 0)
        return;
    dio_page_marker marker = {to,
                              {heading_of(way) - marked->heading,
                               atan2f(way.y - fminf(eye_height / 2, level_distance / 3), level_distance)},
                              distance_to_surface(scene, dio_stop_place(&stops->items[from]),
                                                  glms_vec3_divs(way, distance)) < distance};
    bool is_next = to + 1 == from || from + 1 == to;
    if ((is_next || (!marker.is_hidden && marked->markers.count < MOST_MARKERS)) &&
        !covers_a_marker(marked, marker.bearing))
        DIO_PUSH(marked->markers, marker);
}

void dio_stops_mark(const dio_stops *stops, size_t index, dio_scene *scene, dio_page_stop *marked) {
    const dio_camera *view = &stops->items[index].view;
    marked->heading = heading_of(dio_camera_heading(view));
    marked->pitch = asinf(DIO_CLAMP(view->forward.y, -1, 1));
    for (size_t apart = 1; apart < stops->count; apart++) {
        if (index + apart < stops->count)
            add_marker(stops, index, index + apart, scene, marked);
        if (apart <= index)
            add_marker(stops, index, index - apart, scene, marked);
    }
}

dio_box dio_stop_add_surroundings(const dio_stop *stop, dio_scene *scene, dio_dvec3 origin, dio_box box) {
    vec3s eye = dio_offset_from(origin, dio_stop_place(stop));
    for (int i = 0; i < SURVEY_RAYS; i++) {
        float angle = 2 * GLM_PIf * (float)i / SURVEY_RAYS;
        vec3s direction = dio_vec3(sinf(angle), 0, cosf(angle));
        dio_hit hit = surface_toward(scene, dio_stop_place(stop), direction);
        box = dio_box_add(box,
                          glms_vec3_muladds(direction, hit.fraction < widest_room ? hit.fraction : 1, eye));
        if (hit.fraction >= widest_room)
            continue;
        dio_box wall = dio_node_bounds(scene, hit.node);
        vec3s shift = dio_offset_from(origin, dio_scene_origin(scene));
        if (glms_vec3_distance(wall.min, wall.max) < widest_building)
            box =
                dio_box_join(box, (dio_box){glms_vec3_add(wall.min, shift), glms_vec3_add(wall.max, shift)});
    }
    return box;
}

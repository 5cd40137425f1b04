/* Camera nodes, the one in use, and the one that a scene without any supplies. */
#include "scene/graph.h"
#include "scene/rotation.h"
#include "scene/view.h"

dio_lens *dio_node_lens(dio_scene *scene, dio_node node) {
    return dio_node_kind_of(scene, node) == DIO_NODE_CAMERA ? scene->records.items[node.index].lens : NULL;
}

dio_camera dio_node_view(dio_scene *scene, dio_node camera) {
    const dio_lens *own = dio_node_lens(scene, camera);
    dio_lens lens = own ? *own : (dio_lens){.view_angle = DIO_VIEW_ANGLE};
    mat3s axes = glms_quat_mat3(dio_node_world_orientation(scene, camera));
    vec3s position = dio_node_world_position(scene, camera);
    return (dio_camera){
        .position = glms_vec3_isvalid(position) ? position : glms_vec3_zero(),
        .right = axes.col[0],
        .up = axes.col[1],
        .forward = glms_vec3_negate(axes.col[2]),
        .view_angle = lens.view_angle,
        .ortho_height = lens.ortho_height,
        .far_distance = lens.far_distance > 0 ? lens.far_distance : scene->environment.render_distance,
    };
}

void dio_node_set_view(dio_scene *scene, dio_node camera, const dio_camera *view) {
    dio_lens *lens = dio_node_lens(scene, camera);
    if (!lens)
        return;
    lens->view_angle = view->view_angle;
    lens->ortho_height = view->ortho_height;
    dio_node_set_world_position(scene, camera, view->position);
    dio_node_set_world_orientation(scene, camera, dio_rotation_looking(view->forward, view->up));
}

void dio_node_frame(dio_scene *scene, dio_node camera, dio_box box, vec3s from, float aspect) {
    dio_lens *lens = dio_node_lens(scene, camera);
    if (!lens)
        return;
    if (dio_box_is_empty(box))
        box = (dio_box){dio_vec3(-1, -1, -1), dio_vec3(1, 1, 1)};
    vec3s reach = dio_box_reach(box);
    float radius = hypotf(hypotf(reach.x, reach.y), reach.z), narrowing = DIO_MIN(aspect, 1);
    if (radius == 0)
        radius = 1;
    if (lens->ortho_height > 0)
        lens->ortho_height = 2 * radius / narrowing;

    float half_angle = atanf(tanf(glm_rad(lens->view_angle / 2)) * narrowing);
    vec3s offset = glms_vec3_scale_as(from, radius / sinf(half_angle));
    dio_node_set_world_position(scene, camera, glms_vec3_add(dio_box_centre(box), offset));
    dio_node_set_world_orientation(scene, camera, dio_rotation_looking(glms_vec3_negate(from), DIO_UP));
}

/* Only its place is the scene's to choose: a lens or a target that a script has given it stays. */
static void frame_supplied_camera(dio_scene *scene, dio_box box) {
    dio_node camera = scene->supplied_camera, target = dio_node_target(scene, camera);
    dio_lens *lens = dio_node_lens(scene, camera);
    if (!lens)
        return;
    float ortho_height = lens->ortho_height;
    if (!dio_graph_spawn(scene, camera))
        dio_node_frame(scene, camera, box, dio_vec3(0.5f, 0.4f, 0.77f),
                       (float)scene->width / (float)scene->height);
    lens->ortho_height = ortho_height;
    dio_node_set_target(scene, camera, target);
    scene->framing = true;
}

/* A script may add what there is to see after the camera was first asked for. But a camera that went
 * on following the bounds would sway with everything that moves. */
void dio_graph_compose(dio_scene *scene, bool for_good) {
    if (!scene->camera.index) {
        if (!scene->supplied_camera.index)
            scene->supplied_camera = dio_scene_add_camera(scene);
        scene->camera = scene->supplied_camera;
        scene->framing = true;
    }
    if (!scene->framing || dio_scene_chosen_camera(scene).index || !dio_box_is_empty(scene->framed))
        return;
    dio_box bounds = dio_node_bounds(scene, DIO_NO_NODE);
    frame_supplied_camera(scene, bounds);
    if (for_good)
        scene->framed = bounds;
}

dio_node dio_scene_camera(dio_scene *scene) {
    if (!scene->camera.index) {
        scene->framed = DIO_EMPTY_BOX;
        dio_graph_compose(scene, false);
    }
    return scene->camera;
}

dio_node dio_scene_chosen_camera(const dio_scene *scene) {
    return dio_node_equals(scene->camera, scene->supplied_camera) ? DIO_NO_NODE : scene->camera;
}

void dio_scene_set_camera(dio_scene *scene, dio_node camera) {
    if (dio_node_lens(scene, camera))
        scene->camera = camera;
    else if (!camera.index)
        scene->camera = scene->supplied_camera;
}

void dio_scene_set_picture_size(dio_scene *scene, int width, int height) {
    if (width == scene->width && height == scene->height)
        return;
    scene->width = width;
    scene->height = height;
    if (scene->framing && !dio_box_is_empty(scene->framed))
        frame_supplied_camera(scene, scene->framed);
}

void dio_scene_picture_size(const dio_scene *scene, int *width, int *height) {
    *width = scene->width;
    *height = scene->height;
}

#include "scene/camera/cameras.h"

#include "scene/camera/framing.h"
#include "scene/camera/view.h"
#include "scene/graph.h"
#include "scene/instances/maps.h"
#include "scene/rotation.h"

enum { CLOSE_VIEW_ANGLE = 40 }; /* a wider lens distorts a model that fills the picture */

struct dio_cameras {
    dio_node in_use, supplied;
    dio_box framed;        /* what the supplied camera looks at; empty until that is settled for good */
    dio_dvec3 framed_from; /* the floating origin, when that was measured */
    dio_dvec3 centre;      /* of the box that it last looked at */
    bool is_centred;       /* on that, and not at a map's spawn point */
    dio_framing framing;
    int width, height; /* of the picture */
};

struct dio_cameras *dio_cameras_create(void) {
    struct dio_cameras cameras = {
        .framed = DIO_EMPTY_BOX, .framing.fit = DIO_FIT_SPHERE, .width = 640, .height = 480};
    return dio_duplicate(&cameras, sizeof cameras);
}

void dio_cameras_destroy(struct dio_cameras *cameras) {
    free(cameras);
}

/* Whether the supplied camera still stands where the scene put it. */
static bool is_framing(const dio_scene *scene) {
    const dio_record *record = dio_graph_record(scene, scene->cameras->supplied);
    return record && record->auto_placed;
}

dio_node dio_scene_add_camera(dio_scene *scene) {
    dio_node node = dio_graph_add(scene, DIO_NODE_CAMERA, 0);
    if (!node.index)
        return node;
    dio_lens lens = {.view_angle = DIO_VIEW_ANGLE, .blur = 1};
    scene->records.items[node.index].lens = dio_duplicate(&lens, sizeof lens);
    bool is_first =
        !scene->cameras->in_use.index || (is_framing(scene) && !dio_scene_chosen_camera(scene).index);
    if (is_first && !scene->cameras->framing.has_direction)
        scene->cameras->in_use = node;
    return node;
}

static dio_node first_camera(const dio_scene *scene) {
    uint32_t i = dio_graph_next(scene, 0, 0);
    while (i && scene->records.items[i].kind != DIO_NODE_CAMERA)
        i = dio_graph_next(scene, 0, i);
    return dio_graph_handle(scene, i);
}

void dio_cameras_prune(dio_scene *scene) {
    struct dio_cameras *cameras = scene->cameras;
    if (!dio_node_exists(scene, cameras->supplied))
        cameras->supplied = DIO_NO_NODE;
    if (cameras->in_use.index && !dio_node_exists(scene, cameras->in_use))
        cameras->in_use = first_camera(scene);
}

dio_node dio_cameras_in_use(const dio_scene *scene) {
    return scene->cameras->in_use;
}

dio_node dio_cameras_supplied(const dio_scene *scene) {
    return scene->cameras->supplied;
}

dio_lens *dio_node_lens(dio_scene *scene, dio_node node) {
    return dio_node_kind_of(scene, node) == DIO_NODE_CAMERA ? scene->records.items[node.index].lens : NULL;
}

dio_camera dio_node_view(dio_scene *scene, dio_node camera) {
    const dio_lens *own = dio_node_lens(scene, camera);
    dio_lens lens = own ? *own : (dio_lens){.view_angle = DIO_VIEW_ANGLE};
    mat3s axes = glms_quat_mat3(dio_node_world_orientation(scene, camera));
    vec3s position = dio_node_world_position(scene, camera);
    if (lens.focus_node.index && dio_node_exists(scene, lens.focus_node)) {
        vec3s back = glms_vec3_sub(position, dio_node_world_position(scene, lens.focus_node));
        lens.focus_distance = fmaxf(glms_vec3_dot(back, axes.col[2]), 0);
    }
    return (dio_camera){
        .position = glms_vec3_isvalid(position) ? position : glms_vec3_zero(),
        .origin = scene->origin,
        .right = axes.col[0],
        .up = axes.col[1],
        .forward = glms_vec3_negate(axes.col[2]),
        .view_angle = lens.view_angle,
        .ortho_height = lens.ortho_height,
        .focus_distance = lens.focus_distance,
        .blur = lens.blur,
        .section = lens.section,
        .far_distance = lens.far_distance > 0 ? lens.far_distance : scene->environment.render_distance,
    };
}

void dio_node_set_view(dio_scene *scene, dio_node camera, const dio_camera *view) {
    dio_lens *lens = dio_node_lens(scene, camera);
    if (!lens)
        return;
    lens->view_angle = view->view_angle;
    lens->ortho_height = view->ortho_height;
    dio_node_set_world_place(scene, camera, dio_offset_by(view->origin, view->position));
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

static vec3s direction_of(dio_framing framing) {
    if (!framing.has_direction)
        return dio_vec3(0.5f, 0.4f, 0.77f);
    /* Just short of the pole, so that the azimuth still says which way is up. */
    float azimuth = glm_rad(framing.azimuth),
          elevation = glm_rad(glm_clamp(framing.elevation, -89.9f, 89.9f));
    return dio_vec3(sinf(azimuth) * cosf(elevation), sinf(elevation), cosf(azimuth) * cosf(elevation));
}

static void frame_box(dio_scene *scene, dio_node camera, dio_box box) {
    struct dio_cameras *cameras = scene->cameras;
    float aspect = (float)cameras->width / (float)cameras->height;
    dio_node_frame(scene, camera, box, direction_of(cameras->framing), aspect);
    if (cameras->framing.fit == DIO_FIT_SPHERE || dio_box_is_empty(box) || glms_vec3_eqv(box.min, box.max))
        return;
    dio_lens *lens = dio_node_lens(scene, camera);
    if (lens->view_angle == DIO_VIEW_ANGLE) /* or else a script has chosen it */
        lens->view_angle = CLOSE_VIEW_ANGLE;
    dio_camera view = dio_node_view(scene, camera);
    vec3s position = dio_framing_position(scene, &view, aspect, box, cameras->framing.fit);
    if (glms_vec3_isvalid(position))
        dio_node_set_world_position(scene, camera, position);
}

/* Only its place is the scene's to choose: a lens or a target that a script has given it stays. */
static void frame_supplied_camera(dio_scene *scene, dio_box box) {
    dio_node camera = scene->cameras->supplied, target = dio_node_target(scene, camera);
    dio_lens *lens = dio_node_lens(scene, camera);
    if (!lens)
        return;
    float ortho_height = lens->ortho_height;
    scene->cameras->is_centred = scene->cameras->framing.has_direction || !dio_maps_spawn(scene, camera);
    if (scene->cameras->is_centred)
        frame_box(scene, camera, box);
    scene->cameras->centre =
        dio_offset_by(scene->origin, dio_box_is_empty(box) ? glms_vec3_zero() : dio_box_centre(box));
    lens->ortho_height = ortho_height;
    dio_node_set_target(scene, camera, target);
    scene->records.items[camera.index].auto_placed = true;
}

/* A script may add what there is to see after the camera was first asked for. But a camera that went
 * on following the bounds would sway with everything that moves. */
void dio_cameras_supply(dio_scene *scene, bool for_good) {
    if (!scene->cameras->in_use.index) {
        if (!scene->cameras->supplied.index)
            scene->cameras->supplied = dio_scene_add_camera(scene);
        scene->cameras->in_use = scene->cameras->supplied;
        scene->records.items[scene->cameras->in_use.index].auto_placed = true;
    }
    if (!is_framing(scene) || dio_scene_chosen_camera(scene).index ||
        !dio_box_is_empty(scene->cameras->framed))
        return;
    dio_box bounds = dio_node_bounds(scene, DIO_NO_NODE);
    if (dio_box_is_finite(bounds) &&
        dio_graph_keep_origin_near(scene, dio_offset_by(scene->origin, dio_box_centre(bounds))))
        bounds = dio_node_bounds(scene, DIO_NO_NODE);
    scene->cameras->framed_from = scene->origin;
    bounds = dio_framing_bounds(scene, bounds);
    frame_supplied_camera(scene, bounds);
    if (for_good || scene->cameras->framing.fit != DIO_FIT_SPHERE) /* no script will add more */
        scene->cameras->framed = bounds;
}

void dio_scene_set_framing(dio_scene *scene, dio_framing framing) {
    scene->cameras->framing = framing;
    if (framing.has_direction)
        scene->cameras->in_use = DIO_NO_NODE;
    dio_scene_reframe(scene);
}

void dio_scene_set_fit(dio_scene *scene, dio_fit fit) {
    const dio_lens *lens = dio_node_lens(scene, scene->cameras->supplied);
    if (lens && lens->ortho_height > 0)
        return;
    scene->cameras->framing.fit = fit;
    dio_scene_reframe(scene);
}

void dio_scene_reframe(dio_scene *scene) {
    scene->cameras->framed = DIO_EMPTY_BOX;
    if (scene->cameras->in_use.index)
        dio_cameras_supply(scene, false);
}

bool dio_scene_framed_centre(dio_scene *scene, dio_dvec3 *centre) {
    dio_cameras_supply(scene, false);
    *centre = scene->cameras->centre;
    return is_framing(scene) && !dio_scene_chosen_camera(scene).index && scene->cameras->is_centred;
}

dio_node dio_scene_camera(dio_scene *scene) {
    if (!scene->cameras->in_use.index) {
        scene->cameras->framed = DIO_EMPTY_BOX;
        dio_cameras_supply(scene, false);
    }
    return scene->cameras->in_use;
}

dio_node dio_scene_chosen_camera(const dio_scene *scene) {
    return dio_node_equals(scene->cameras->in_use, scene->cameras->supplied) ? DIO_NO_NODE
                                                                             : scene->cameras->in_use;
}

void dio_scene_set_camera(dio_scene *scene, dio_node camera) {
    if (dio_node_lens(scene, camera))
        scene->cameras->in_use = camera;
    else if (!camera.index)
        scene->cameras->in_use = scene->cameras->supplied;
}

void dio_scene_set_picture_size(dio_scene *scene, int width, int height) {
    if (width == scene->cameras->width && height == scene->cameras->height)
        return;
    scene->cameras->width = width;
    scene->cameras->height = height;
    mat4s shift = glms_translate_make(dio_offset_from(scene->origin, scene->cameras->framed_from));
    if (is_framing(scene) && !dio_box_is_empty(scene->cameras->framed))
        frame_supplied_camera(scene, dio_box_transform(scene->cameras->framed, shift));
}

void dio_scene_picture_size(const dio_scene *scene, int *width, int *height) {
    *width = scene->cameras->width;
    *height = scene->cameras->height;
}

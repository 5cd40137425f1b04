#include "physics/character.h"

#include "input/controls.h"
#include "scene/rotation.h"

float dio_scene_map_unit(dio_scene *scene) {
    dio_node map = dio_scene_first_map(scene);
    return dio_node_is_none(map) ? 0 : glms_decompose_scalev(dio_node_world(scene, map)).y;
}

void dio_character_choose_gait(dio_character *character, dio_scene *scene) {
    if (character->has_gait)
        return;
    float unit = dio_scene_map_unit(scene);
    dio_gait gait = dio_map_gait;
    float *lengths[] = {&gait.height,      &gait.radius, &gait.eye_height,
                        &gait.step_height, &gait.speed,  &gait.jump_speed};
    for (size_t i = 0; i < DIO_COUNT(lengths); i++)
        *lengths[i] *= unit;
    character->walker.gait = unit > 0 ? gait : dio_person_gait;
    character->has_gait = true;
}

bool dio_character_follow(dio_character *character, dio_scene *scene, dio_node camera) {
    bool is_new = !dio_node_equals(camera, character->camera);
    character->camera = camera;
    if (dio_node_is_none(camera))
        return false;
    dio_dvec3 place = dio_node_world_place(scene, camera);
    if (!is_new && dio_dvec3_equals(place, character->shown_at))
        return false;
    vec3s eye = dio_node_world_position(scene, camera);
    dio_character_choose_gait(character, scene);
    dio_walker_place(&character->walker, eye);
    character->previous_eye = eye;
    character->shown_at = place;
    if (is_new)
        character->start = eye;
    return true;
}

void dio_character_shift(dio_character *character, vec3s shift) {
    character->walker.feet = glms_vec3_add(character->walker.feet, shift);
    character->previous_eye = glms_vec3_add(character->previous_eye, shift);
    character->start = glms_vec3_add(character->start, shift);
    character->ground_world = glms_mat4_mul(glms_translate_make(shift), character->ground_world);
}

void dio_character_steer(dio_character *character, dio_scene *scene, const dio_input *input, float seconds) {
    versors facing = dio_node_world_orientation(scene, character->camera);
    vec3s forward = glms_quat_rotatev(facing, DIO_FORWARD),
          right = glms_quat_rotatev(facing, dio_vec3(1, 0, 0));
    vec2s look = dio_controls_look(input, seconds), wish = dio_controls_stride(input);

    float yaw = atan2f(-right.z, right.x) + glm_rad(look.x);
    float pitch = glm_deg(asinf(DIO_CLAMP(forward.y, -1, 1))) + look.y;
    facing = dio_rotation_from_angles(dio_vec3(DIO_CLAMP(pitch, -89, 89), glm_deg(yaw), 0));
    if (look.x != 0 || look.y != 0)
        dio_node_set_world_orientation(scene, character->camera, facing);

    if (!character->walker.swimming)
        facing = glms_quatv(yaw, DIO_UP);
    wish = glms_vec2_scale(wish, dio_input_shift(input) ? 0.4f : 1);
    character->held.direction = glms_quat_rotatev(facing, dio_vec3(wish.x, 0, -wish.y));
    /* A tap lasts until a step has seen it, however short the frames are. */
    character->ordered.jump |= dio_input_pressed(input, DIO_KEY_SPACE);
    character->held.jump = input->keys[DIO_KEY_SPACE] || input->pad_buttons[DIO_PAD_A];
}

static void follow_ground(dio_character *character, dio_scene *scene) {
    dio_walker *walker = &character->walker;
    if (dio_node_is_none(walker->ground) || !dio_node_exists(scene, walker->ground) ||
        !(fabsf(glms_mat4_det(character->ground_world)) > 1e-30f))
        return;
    vec3s spot = glms_mat4_mulv3(glms_mat4_inv(character->ground_world), walker->feet, 1);
    walker->carried = glms_vec3_sub(glms_mat4_mulv3(dio_node_world(scene, walker->ground), spot, 1),
                                    glms_mat4_mulv3(character->ground_world, spot, 1));
}

static bool has_left_the_world(const dio_character *character, dio_scene *scene) {
    const dio_walker *walker = &character->walker;
    float ceiling = walker->feet.y + 20 * walker->gait.height;
    return dio_node_is_none(walker->ground) && walker->velocity.y < 0 && character->start.y > ceiling &&
           dio_node_bounds(scene, DIO_NO_NODE).min.y > ceiling;
}

void dio_character_step(dio_character *character, dio_scene *scene, dio_obstacles obstacles, float gravity,
                        float seconds) {
    dio_walker *walker = &character->walker;
    dio_stride stride = {glms_vec3_add(character->held.direction, character->ordered.direction),
                         character->held.jump || character->ordered.jump};
    stride.direction = glms_vec3_divs(stride.direction, fmaxf(glms_vec3_norm(stride.direction), 1));
    character->ordered.jump = false;
    character->previous_eye = dio_walker_eye(walker);

    obstacles.contents |= DIO_CONTENTS_BARRIER;
    follow_ground(character, scene);
    dio_walker_step(walker, &obstacles, stride, gravity, seconds);
    character->ground_world = dio_node_world(scene, walker->ground);
    if (has_left_the_world(character, scene))
        dio_walker_place(walker, character->previous_eye = character->start);
}

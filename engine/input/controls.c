#include "input/controls.h"

#include <string.h>

const char *const dio_control_names[] = {"none", "orbit", "fly", "six", "walk", NULL};

static const float default_zoom_step = 0.1f;
static const float steps_per_second = 20;
static const float orbit_degrees_per_point = 0.35f, look_degrees_per_point = 0.15f;
static const float points_per_view = 700; /* a pan of this many moves the scene by the view's height */
static const float steepest_pitch = 89.5f, shift_boost = 4;
static const vec3s world_up = {{0, 1, 0}};

dio_controls dio_controls_for(dio_control_mode mode, const dio_camera *camera, dio_box bounds) {
    dio_controls controls = {mode, .distance = 5, .speed = 3, DIO_DEFAULT_TURN_STEP, default_zoom_step};
    float radius = dio_box_is_empty(bounds) ? 0 : glms_vec3_norm(dio_box_reach(bounds));
    if (radius > 0) {
        float ahead = glms_vec3_dot(glms_vec3_sub(dio_box_centre(bounds), camera->position), camera->forward);
        controls.distance = fmaxf(ahead, radius / 4);
        bool is_inside = dio_box_overlaps(bounds, (dio_box){camera->position, camera->position});
        controls.speed = radius / (is_inside ? 6.0f : 2.0f);
    }
    return controls;
}

/* A whole step on the frame when a key goes down, however short the tap, and then a steady rate. */
static float key_steps(const dio_input *input, dio_key negative, dio_key positive, float seconds) {
    int taps = dio_input_pressed(input, positive) - dio_input_pressed(input, negative);
    return taps ? (float)taps : dio_input_axis(input, negative, positive) * steps_per_second * seconds;
}

/* Right and down are positive. */
static vec2s turn_steps(const dio_input *input, float seconds) {
    float stick_steps = 1.5f * steps_per_second * seconds;
    return dio_vec2(key_steps(input, DIO_KEY_LEFT, DIO_KEY_RIGHT, seconds) +
                        input->pad_axes[DIO_AXIS_RIGHT_X] * stick_steps,
                    key_steps(input, DIO_KEY_UP, DIO_KEY_DOWN, seconds) +
                        input->pad_axes[DIO_AXIS_RIGHT_Y] * stick_steps);
}

static vec2s look(const dio_input *input, float seconds, float turn_step) {
    vec2s mouse = input->mouse_captured
                      ? input->mouse_motion
                      : glms_vec2_add(input->drags[DIO_MOUSE_LEFT], input->drags[DIO_MOUSE_RIGHT]);
    return glms_vec2_add(glms_vec2_scale(mouse, -look_degrees_per_point),
                         glms_vec2_scale(turn_steps(input, seconds), -turn_step));
}

vec2s dio_controls_look(const dio_input *input, float seconds) {
    return look(input, seconds, DIO_DEFAULT_TURN_STEP);
}

vec2s dio_controls_stride(const dio_input *input) {
    vec2s wish = dio_vec2(dio_input_axis(input, 'a', 'd') + input->pad_axes[DIO_AXIS_LEFT_X],
                          dio_input_axis(input, 's', 'w') - input->pad_axes[DIO_AXIS_LEFT_Y]);
    return glms_vec2_divs(wish, fmaxf(glms_vec2_norm(wish), 1));
}

static void move(dio_camera *camera, vec3s direction, float distance) {
    camera->position = glms_vec3_muladds(direction, distance, camera->position);
}

/* Squares the axes up again, or rounding would skew them over thousands of frames. */
static void turn(dio_camera *camera, vec3s axis, float degrees) {
    if (degrees == 0)
        return;
    camera->forward = glms_vec3_normalize(glms_vec3_rotate(camera->forward, glm_rad(degrees), axis));
    camera->right = glms_vec3_crossn(camera->forward, glms_vec3_rotate(camera->up, glm_rad(degrees), axis));
    camera->up = glms_vec3_cross(camera->right, camera->forward);
}

/* Turns left and up, never over the top, and levels a tilted horizon. */
static void turn_level(dio_camera *camera, vec2s degrees) {
    if (degrees.x == 0 && degrees.y == 0)
        return;
    float pitch = glm_deg(asinf(glm_clamp(camera->forward.y, -1, 1)));
    if (fabsf(pitch) < steepest_pitch) {
        camera->right = glms_vec3_crossn(camera->forward, world_up);
        camera->up = glms_vec3_cross(camera->right, camera->forward);
    }
    turn(camera, camera->right, glm_clamp(pitch + degrees.y, -steepest_pitch, steepest_pitch) - pitch);
    turn(camera, world_up, degrees.x);
}

static void orbit(dio_controls *controls, const dio_input *input, float seconds, dio_camera *camera) {
    vec2s dragged = glms_vec2_scale(input->drags[DIO_MOUSE_LEFT], -orbit_degrees_per_point);
    vec2s degrees = glms_vec2_muladds(turn_steps(input, seconds), controls->turn_step, dragged);
    float zoom_steps = input->wheel.y + key_steps(input, 'v', DIO_KEY_SPACE, seconds) -
                       input->pad_axes[DIO_AXIS_LEFT_Y] * steps_per_second * seconds;
    if (degrees.x != 0 || degrees.y != 0 || zoom_steps != 0) {
        float distance =
            glm_clamp(controls->distance * powf(1 - controls->zoom_step, zoom_steps), 1e-6f, 1e12f);
        move(camera, camera->forward, controls->distance);
        turn_level(camera, degrees);
        move(camera, camera->forward, -distance);
        camera->ortho_height *= distance / controls->distance;
        controls->distance = distance;
    }

    vec2s pan = glms_vec2_add(input->drags[DIO_MOUSE_RIGHT], input->drags[DIO_MOUSE_MIDDLE]);
    float view_height = camera->ortho_height > 0
                            ? camera->ortho_height
                            : 2 * controls->distance * tanf(glm_rad(camera->view_angle) / 2);
    move(camera, camera->right, -pan.x * view_height / points_per_view);
    move(camera, camera->up, pan.y * view_height / points_per_view);
}

static void fly(dio_controls *controls, const dio_input *input, float seconds, dio_camera *camera) {
    controls->speed = glm_clamp(controls->speed * powf(1.25f, input->wheel.y), 1e-6f, 1e12f);
    float reach = controls->speed * seconds * (dio_input_shift(input) ? shift_boost : 1);
    float triggers = input->pad_axes[DIO_AXIS_RIGHT_TRIGGER] - input->pad_axes[DIO_AXIS_LEFT_TRIGGER];
    vec2s degrees = look(input, seconds, controls->turn_step);
    if (controls->mode == DIO_CONTROL_SIX) {
        float roll_steps = key_steps(input, 'q', 'e', seconds) + triggers * steps_per_second * seconds;
        turn(camera, camera->up, degrees.x);
        turn(camera, camera->right, degrees.y);
        turn(camera, camera->forward, roll_steps * controls->turn_step);
    } else {
        turn_level(camera, degrees);
        move(camera, world_up, (dio_input_axis(input, 'q', 'e') + triggers) * reach);
    }
    vec2s stride = dio_controls_stride(input);
    move(camera, camera->right, stride.x * reach);
    move(camera, camera->forward, stride.y * reach);
}

bool dio_controls_use_place(dio_control_mode mode, dio_key place) {
    static const char *const places[] = {[DIO_CONTROL_NONE] = "",
                                         [DIO_CONTROL_ORBIT] = "v",
                                         [DIO_CONTROL_FLY] = "wasdqe",
                                         [DIO_CONTROL_SIX] = "wasdqe",
                                         [DIO_CONTROL_WALK] = "wasd"};
    return place != DIO_KEY_NONE && strchr(places[mode], (int)place);
}

bool dio_controls_steer(dio_controls *controls, const dio_input *input, float seconds, dio_camera *camera) {
    dio_camera before = *camera;
    if (controls->mode == DIO_CONTROL_ORBIT)
        orbit(controls, input, seconds, camera);
    else if (controls->mode == DIO_CONTROL_FLY || controls->mode == DIO_CONTROL_SIX)
        fly(controls, input, seconds, camera);
    return !dio_controls_same_view(&before, camera);
}

bool dio_controls_same_view(const dio_camera *a, const dio_camera *b) {
    return glms_vec3_eqv(a->position, b->position) && glms_vec3_eqv(a->forward, b->forward) &&
           glms_vec3_eqv(a->up, b->up) && a->view_angle == b->view_angle &&
           a->ortho_height == b->ortho_height;
}

#include "input/controls.h"
#include "tests/scene/vectors.h"
#include "tests/support/suite.h"

/* A camera at (0, 0, 10) that looks at a box around the origin. */
typedef struct rig {
    dio_camera camera;
    dio_controls controls;
    dio_input input;
} rig;

static rig rig_for(dio_control_mode mode) {
    rig r = {.camera = {{{0, 0, 10}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, -1}}, .view_angle = 60}};
    r.controls = dio_controls_for(mode, &r.camera, (dio_box){{{-1, -1, -1}}, {{1, 1, 1}}});
    return r;
}

static void send(rig *r, dio_event_kind kind, int code) {
    dio_input_feed(&r->input, (dio_event){kind, .code = code});
}

static bool frame(rig *r, float seconds) {
    bool moved = dio_controls_steer(&r->controls, &r->input, seconds, &r->camera);
    dio_input_next_frame(&r->input);
    dio_input_free(&r->input);
    return moved;
}

static void tap(rig *r, int key, int times) {
    for (int i = 0; i < times; i++) {
        send(r, DIO_EVENT_KEY_PRESSED, key);
        send(r, DIO_EVENT_KEY_RELEASED, key);
        frame(r, 0.01f);
    }
}

static void key_names_go_both_ways(void **state) {
    for (int key = 1; key < DIO_KEY_COUNT; key++)
        if (dio_key_name((dio_key)key))
            assert_int_equal(dio_key_named(dio_key_name((dio_key)key)), key);
    assert_string_equal(dio_key_name(DIO_KEY_LEFT_SHIFT), "lshift");
    assert_string_equal(dio_key_name(DIO_KEY_F1 + 11), "f12");
    assert_int_equal(dio_key_named("W"), DIO_KEY_NONE);
    assert_int_equal(dio_key_named(""), DIO_KEY_NONE);
}

static void nothing_moves_without_input(void **state) {
    for (int mode = DIO_CONTROL_NONE; mode <= DIO_CONTROL_WALK; mode++) {
        rig r = rig_for((dio_control_mode)mode);
        dio_input_feed(&r.input, (dio_event){DIO_EVENT_MOUSE_MOVED, .amount = {{30, 30}}});
        assert_false(frame(&r, 1));
    }
}

static void orbiting_circles_the_middle_and_stops_short_of_the_pole(void **state) {
    rig r = rig_for(DIO_CONTROL_ORBIT);
    tap(&r, DIO_KEY_RIGHT, 18);
    assert_at(r.camera.position, 10, 0, 0);
    assert_at(r.camera.forward, -1, 0, 0);
    tap(&r, DIO_KEY_SPACE, 2);
    assert_at(r.camera.position, 8.1f, 0, 0);
    tap(&r, 'v', 2);
    tap(&r, DIO_KEY_UP, 40);
    assert_at(r.camera.position, 10 * cosf(glm_rad(89.5f)), 10, 0);
    assert_at(r.camera.right, 0, 0, -1);
}

static void a_drag_within_one_frame_counts(void **state) {
    rig r = rig_for(DIO_CONTROL_ORBIT);
    send(&r, DIO_EVENT_MOUSE_PRESSED, DIO_MOUSE_LEFT);
    dio_input_feed(&r.input, (dio_event){DIO_EVENT_MOUSE_MOVED, .amount = {{100, 0}}});
    send(&r, DIO_EVENT_MOUSE_RELEASED, DIO_MOUSE_LEFT);
    assert_true(frame(&r, 0));
    assert_at(r.camera.position, -10 * sinf(glm_rad(35)), 0, 10 * cosf(glm_rad(35)));
}

static void flying_is_no_faster_on_the_diagonal(void **state) {
    rig r = rig_for(DIO_CONTROL_FLY);
    r.controls.speed = 2;
    send(&r, DIO_EVENT_KEY_PRESSED, 'w');
    send(&r, DIO_EVENT_KEY_PRESSED, 'd');
    frame(&r, 0.5f);
    assert_at(r.camera.position, sqrtf(0.5f), 0, 10 - sqrtf(0.5f));
}

static void six_degrees_roll_and_loop(void **state) {
    rig r = rig_for(DIO_CONTROL_SIX);
    tap(&r, 'e', 18);
    assert_at(r.camera.up, 1, 0, 0);
    tap(&r, DIO_KEY_UP, 36);
    assert_at(r.camera.forward, 0, 0, 1);
    assert_at(r.camera.up, -1, 0, 0);
}

DIO_SUITE(controls, cmocka_unit_test(key_names_go_both_ways), cmocka_unit_test(nothing_moves_without_input),
          cmocka_unit_test(orbiting_circles_the_middle_and_stops_short_of_the_pole),
          cmocka_unit_test(a_drag_within_one_frame_counts),
          cmocka_unit_test(flying_is_no_faster_on_the_diagonal), cmocka_unit_test(six_degrees_roll_and_loop))

#include "asset/adjust.h"
#include "tests/formats/model_checks.h"

#include <string.h>

enum { SLIDE, RAISED, TURN };

static void add_clip(dio_model *model, const char *name, float duration, dio_track_kind kind, uint32_t keys,
                     const float *values) {
    DIO_PUSH(model->clips, (dio_clip){.name = dio_string_copy(name), .duration = duration});
    dio_track *track = dio_clip_add_track(&DIO_LAST(model->clips), kind, 0, keys, DIO_KEYS_EVEN);
    memcpy(track->values, values, sizeof *values * keys * dio_track_width(kind));
}

/* A triangle on one joint, which slides 10 along X in 2 s, stands 4 up, or turns 160 degrees in 1 s. */
static dio_model *make_model(void) {
    dio_model *model = model_from("a.obj", "v 1 0 0\nv 3 0 0\nv 1 1 0\nf 1 2 3\n");
    DIO_PUSH(
        model->joints,
        (dio_joint){dio_string_copy("root"), DIO_NONE, {.rotation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}}});
    model->parts.items[0].joint = 0;
    add_clip(model, "slide", 2, DIO_TRACK_POSITION, 2, (float[]){0, 0, 0, 10, 0, 0});
    add_clip(model, "raised", 0, DIO_TRACK_POSITION, 1, (float[]){0, 4, 0});
    /* The second key is negated, which is the same rotation. */
    add_clip(model, "turn", 1, DIO_TRACK_ROTATION, 2,
             (float[]){0, 0, 0, 1, 0, 0, -sinf(glm_rad(80)), -cosf(glm_rad(80))});
    dio_model_measure(model);
    return model;
}

static dio_player *playing(dio_playback playback, double now) {
    dio_model *model = make_model();
    dio_player *player = dio_player_create(model);
    dio_model_release(model);
    dio_player_play(player, playback, now);
    return player;
}

static vec3s place_at(dio_player *player, double now) {
    dio_player_pose(player, now);
    return glms_vec3(dio_player_joint(player, 0).col[3]);
}

static void a_clip_plays_once_and_holds(void **state) {
    dio_player *player = playing((dio_playback){.clip = SLIDE, .speed = 2}, 5);
    assert_float_equal(place_at(player, 5.25).x, 2.5, 1e-6);
    assert_float_equal(dio_player_end_time(player, 5.25), 6, 1e-9);
    assert_true(dio_player_is_moving(player, 5.9) && !dio_player_is_moving(player, 6));
    assert_float_equal(place_at(player, 60).x, 10, 0);
    assert_false(dio_player_pose(player, 61));
    assert_float_equal(place_at(player, 5.25).x, 2.5, 1e-6);
    dio_player_destroy(player);
}

static void a_loop_keeps_time_and_changes_speed_without_a_jump(void **state) {
    dio_player *player = playing((dio_playback){.clip = SLIDE, .speed = 1, .loop = true}, 0);
    assert_float_equal(place_at(player, 86400.5).x, 2.5, 1e-5);
    assert_float_equal(dio_player_end_time(player, 4), 6, 1e-9);
    dio_player_set_speed(player, -0.5f, 5);
    assert_float_equal(place_at(player, 5).x, 5, 1e-6);
    assert_float_equal(place_at(player, 8).x, 7.5, 1e-6);
    dio_player_set_loop(player, false, 8);
    assert_float_equal(dio_player_end_time(player, 8), 11, 1e-9);
    dio_player_set_speed(player, 0, 9);
    assert_true(isinf(dio_player_end_time(player, 9)) && !dio_player_is_moving(player, 9));
    dio_player_destroy(player);
}

static void a_stretch_plays_backward_from_its_end(void **state) {
    dio_player *player = playing((dio_playback){.clip = SLIDE, .speed = -1, .from = 0.5f, .to = 1}, 0);
    assert_float_equal(place_at(player, 0).x, 5, 1e-6);
    assert_float_equal(place_at(player, 9).x, 2.5, 1e-6);
    dio_player_destroy(player);
}

static void a_fade_mixes_both_clips_and_may_be_cut_short(void **state) {
    dio_player *player = playing((dio_playback){.clip = SLIDE, .speed = 1}, 0);
    dio_player_play(player, (dio_playback){.clip = RAISED, .speed = 1, .fade = 1}, 1);
    assert_vector(place_at(player, 1.25), 6.25 * 0.75, 1, 0, 1e-5);
    dio_player_play(player, (dio_playback){.clip = DIO_NONE, .speed = 1, .fade = 2}, 1.5);
    assert_vector(place_at(player, 1.5), 3.75, 2, 0, 1e-5);
    assert_vector(place_at(player, 2.5), 1.875, 1, 0, 1e-5);
    assert_true(dio_player_is_moving(player, 3) && !dio_player_is_moving(player, 3.5));
    dio_player_destroy(player);
}

static void rotations_take_the_short_arc_at_an_even_rate(void **state) {
    dio_player *player = playing((dio_playback){.clip = TURN, .speed = 1}, 0);
    dio_player_pose(player, 0.25);
    assert_vector(glms_vec3(dio_player_joint(player, 0).col[0]), cosf(glm_rad(40)), sinf(glm_rad(40)), 0,
                  1e-6);
    dio_player_destroy(player);
}

static void an_adjusted_model_moves_at_its_new_scale_and_leaves_the_original(void **state) {
    dio_model *model = make_model();
    dio_model *fitted =
        dio_model_adjusted(model, &(dio_adjustment){.fit = 1, .scale = 3, .reverse_winding = true});
    assert_vector(fitted->bounds.max, 1.5, 0.75, 0, 1e-6);
    assert_vector(model->bounds.max, 3, 1, 0, 0);
    assert_int_not_equal(first_mesh(fitted)->corners.items[1], first_mesh(model)->corners.items[1]);
    dio_model_release(model);
    assert_float_equal(measure_clip(fitted, "slide", 2).box.max.x, 1.5 + 15, 1e-5);
    dio_model_release(fitted);
}

DIO_SUITE(animation, cmocka_unit_test(a_clip_plays_once_and_holds),
          cmocka_unit_test(a_loop_keeps_time_and_changes_speed_without_a_jump),
          cmocka_unit_test(a_stretch_plays_backward_from_its_end),
          cmocka_unit_test(a_fade_mixes_both_clips_and_may_be_cut_short),
          cmocka_unit_test(rotations_take_the_short_arc_at_an_even_rate),
          cmocka_unit_test(an_adjusted_model_moves_at_its_new_scale_and_leaves_the_original))

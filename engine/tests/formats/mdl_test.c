/* Quake's and Half-Life's models. */
#include "tests/formats/model_checks.h"

static void put_pose(byte_builder *file, const char *name, int height) {
    size_t start = file->count;
    put(file, "ii z", 0, 0, name);
    pad_to(file, start + 24);
    put(file, "bbbb bbbb bbbb", 0, 0, 0, 0, 0, 0, height, 0, 2, 0, 0, 0);
}

/* One triangle, which grows in height. A skin and a group of two; run1 to run3, and then a group. */
static void write_quake(void) {
    byte_builder file = {0};
    put(&file, "bbbb i fff fff", 'I', 'D', 'P', 'O', 6, 1., 1., .5, 0., 7., -1.);
    pad_to(&file, 48);
    put(&file, "iiiiii iii", 2, 2, 1, 3, 1, 4, 0, 0, 0);
    put(&file, "i bb ii ff bb bb", 0, 1, 1, 1, 2, .25, .5, 2, 2, 3, 3);
    put(&file, "iii iii iii iiii", 32, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 2);
    for (int i = 1; i <= 3; i++) {
        put(&file, "i", 0);
        put_pose(&file, test_format("run%d", i), 4 * i);
    }
    put(&file, "ii ii ff", 1, 2, 0, 0, .5, .75);
    put_pose(&file, "flame1", 20);
    put_pose(&file, "flame2", 40);
    save_bytes("progs/a.mdl", &file);
}

static void quake_poses_are_blended_and_loop_back_to_the_first(void **state) {
    write_quake();
    dio_model *model = load_model("progs/a.mdl");
    assert_vector(model->bounds.max, 2, 1, -7, 0);
    assert_float_equal(measure_clip(model, "run", 0.15).box.max.y, 4, 1e-5);
    assert_float_equal(measure_clip(model, "run", 9).box.max.y, 5, 1e-5);
    assert_float_equal(measure_clip(model, "flame", 0.25).box.max.y, 14, 1e-5);
    assert_float_equal(first_mesh(model)->uvs.items[2].x, 0.75, 0); /* on the seam, and facing back */

    dio_player *player = dio_player_create(model);
    dio_player_play(player, (dio_playback){.clip = 0, .speed = 1, .loop = true}, 0);
    dio_player_pose(player, 0.55);
    assert_float_equal(measure_pose(player).box.max.y, 3, 1e-4);
    dio_player_destroy(player);
    dio_model_release(model);
    assert_refused_when_cut("progs/a.mdl", SIZE_MAX, 500);
}

static void quake_skins_use_the_palette_or_warn(void **state) {
    write_quake();
    const char *messages;
    dio_model_release(try_model("progs/a.mdl", &messages));
    assert_contains(messages, "warning: its colours are only approximate");
    byte_builder palette = {0};
    for (int i = 0; i < 256; i++)
        put(&palette, "bbb", i, 0, 9);
    save_bytes("progs/gfx/palette.lmp", &palette);
    dio_model *model = try_model("progs/a.mdl", &messages);
    assert_string_equal(messages, "");
    assert_int_equal(surface_at(model, 0)->image->texels[0], 0xff010009);

    dio_player *player = dio_player_create(model);
    assert_true(dio_player_set_skin(player, 1) && !dio_player_set_skin(player, 2));
    for (int step = 0; step < 4; step++) {
        dio_player_pose(player, 0.1 + step * 0.25);
        assert_int_equal(dio_player_parts(player)->surfaces->image->texels[0],
                         step % 2 ? 0xff030009 : 0xff020009);
    }
    dio_player_destroy(player);
    dio_model_release(model);
}

/* A parent and a child bone, one triangle on the child, two skins, and a second, empty body choice. The
 * sequence turns the parent a quarter about Z in two frames, and holds for a third. */
static void write_halflife(int span) {
    enum {
        BONES = 244,
        SEQUENCE = 468,
        STREAMS = 644,
        GROUP = 680,
        SUBMODELS = 756,
        DATA = 980,
        MESH = 1032,
        TEXTURES = 1080,
        SKINS = 1240,
        TEXELS = 1244,
        END = 2782
    };
    byte_builder file = {0};
    put(&file, "bbbb i", 'I', 'D', 'S', 'T', 10);
    pad_to(&file, 72);
    put(&file, "i", END);
    pad_to(&file, 140);
    put(&file, "ii ii ii ii ii iii iii ii", 2, BONES, 0, 0, 0, 0, 1, SEQUENCE, 0, 0, 2, TEXTURES, TEXELS, 1,
        2, SKINS, 1, GROUP);
    for (int bone = 0; bone < 2; bone++) {
        pad_to(&file, BONES + 112 * bone);
        put(&file, "z", bone ? "hand" : "arm");
        pad_to(&file, BONES + 112 * bone + 32);
        put(&file, "ii iiiiii ffffff ffffff", bone - 1, 0, -1, -1, -1, -1, -1, -1, 10. * bone, 0., 0., 0., 0.,
            0., 0., 0., 0., 0., 0., M_PI / 200);
    }
    put(&file, "z", "swing");
    pad_to(&file, SEQUENCE + 32);
    put(&file, "f iiiii i", 2., 0, 0, 0, 0, 0, 3);
    pad_to(&file, SEQUENCE + 120);
    put(&file, "ii", 1, STREAMS);
    pad_to(&file, STREAMS);
    put(&file, "ssssss ssssss bb ss", 0, 0, 0, 0, 0, 24, 0, 0, 0, 0, 0, 0, 2, span, 0, 100);
    pad_to(&file, GROUP);
    put(&file, "z", "weapon");
    pad_to(&file, GROUP + 64);
    put(&file, "iii", 2, 1, SUBMODELS);
    pad_to(&file, SUBMODELS + 72);
    put(&file, "ii iii iii", 1, MESH, 3, DATA, DATA + 4, 1, DATA, DATA + 40);
    pad_to(&file, DATA);
    put(&file, "bbbb fff fff fff fff", 1, 1, 1, 0, 0., 0., 0., 0., 0., 1., 1., 0., 0., 0., -1., 0.);
    put(&file, "iiiii s ssss ssss ssss s", 1, MESH + 20, 0, 0, 0, -3, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0);
    for (int i = 0; i < 2; i++) {
        pad_to(&file, TEXTURES + 80 * i + 64);
        put(&file, "iiii", i ? 0x40 : 0, 1, 1, TEXELS + 769 * i);
    }
    put(&file, "ss b bbb", 0, 1, 0, 10, 20, 30);
    pad_to(&file, TEXELS + 769);
    put(&file, "b", 255);
    pad_to(&file, END);
    save_bytes("a.mdl", &file);
}

static void half_life_bones_carry_their_children_and_choices_apply(void **state) {
    write_halflife(0);
    assert_contains(refusal_of("a.mdl"), "sequence 'swing' is damaged");
    write_halflife(3);
    dio_model *model = load_model("a.mdl");
    assert_vector(model->bounds.max, 11, 1, 0, 1e-5);
    assert_vector(measure_clip(model, "swing", 0.25).box.max, 11 * M_SQRT1_2, 1, -10 * M_SQRT1_2, 1e-4);
    assert_vector(measure_clip(model, "swing", 0.9).box.min, 0, 0, -11, 1e-4);
    assert_int_equal(surface_at(model, 0)->image->texels[0], 0xff0a141e);

    dio_player *player = dio_player_create(model);
    assert_vector(glms_vec3(dio_player_joint(player, dio_model_find_joint(model, "HAND", NULL)).col[3]), 10,
                  0, 0, 1e-5);
    assert_true(dio_player_set_skin(player, 1) && dio_player_pose(player, 0));
    assert_int_equal(dio_player_parts(player)->surfaces->blend, DIO_BLEND_KEY);
    assert_true(dio_player_set_body(player, dio_model_find_body_group(model, "weapon", NULL), 1));
    assert_true(dio_player_pose(player, 0) && !dio_player_parts(player)->visible);
    dio_player_destroy(player);
    dio_model_release(model);
    assert_refused_when_cut("a.mdl", SIZE_MAX, 100);
}

/* The second skin is one hole all over, and the second body is empty. */
static void a_script_chooses_skin_and_body(void **state) {
    write_halflife(3);
    test_write("a.lua", "local model = scene:add('a.mdl', {shade = false, winding = 'auto'})\n"
                        "scene.camera = scene:add_camera {position = {10.2, 0.2, 5}, ortho = 0.01}\n"
                        "wait(1) model.skin = 1\n"
                        "wait(1) model.skin = 0\n"
                        "wait(1) model:set_body('weapon', 1)\n");
    test_run_ok("diorama render a.lua -o %%d.png --size 1x1 --fps 1 --frames 4");
    for (int frame = 0; frame < 4; frame++)
        assert_int_equal(test_read_picture(test_format("%d.png", frame)).pixels[0],
                         frame % 2 ? DIO_BLACK : 0xff0a141e);
}

/* The pixel in the middle of a view from the front, in white ambient light. */
static dio_pixel seen_at(const char *place, double ambient, const char *object) {
    test_write(
        "a.scn",
        test_format("camera %s  0 0 -1  0 1 0  5\nlight ambient %g %g %g\nobject %s\nwinding auto\nend\n",
                    place, ambient, ambient, ambient, object));
    test_run_ok("diorama render a.scn -o a.png --size 5x5");
    return test_pixel(test_read_picture("a.png"), 2, 2);
}

static void a_scene_chooses_the_skin_and_the_body(void **state) {
    write_halflife(3);
    assert_int_equal(seen_at("10.2 0.2 1", 1, "a.mdl"), 0xff0a141e);
    assert_int_equal(seen_at("10.2 0.2 1", 1, "a.mdl\nskin 1"), DIO_BLACK); /* masked */
    assert_int_equal(seen_at("10.2 0.2 1", 1, "a.mdl\nbody weapon 1"), DIO_BLACK);
    test_write("b.scn", "object a.mdl\nskin 2\nobject a.mdl\nbody wepon 1\nend\n");
    const char *errors = test_run("diorama check b.scn").err;
    assert_contains(errors, "b.scn:2:");
    assert_contains(errors, "'weapon'");
}

static void a_resized_model_does_not_resize_what_it_holds(void **state) {
    write_halflife(3);
    dio_model *model = load_model("a.mdl"),
              *small = dio_model_adjusted(model, &(dio_adjustment){.scale = 0.1f});
    dio_player *player = dio_player_create(small);
    mat4s hand = dio_player_joint(player, dio_model_find_joint(small, "hand", NULL));
    assert_vector(glms_mat4_mulv3(hand, dio_vec3(2, 0, 0), 1), 3, 0, 0, 1e-5);
    dio_player_destroy(player);
    dio_model_release(small);
    dio_model_release(model);
}

static void quake_full_bright_colours_ignore_the_light(void **state) {
    enum { FIRST_SKIN = 88 };
    byte_builder palette = {0};
    for (int i = 0; i < 256; i++)
        put(&palette, "bbb", 200, 100, 40);
    save_bytes("gfx/palette.lmp", &palette);
    write_quake();
    dio_bytes model = test_read_bytes("progs/a.mdl");
    for (int index = 223; index <= 224; index++) {
        model.data[FIRST_SKIN] = model.data[FIRST_SKIN + 1] = (uint8_t)index;
        test_write_bytes("progs/a.mdl", model.data, model.size);
        assert_int_equal(seen_at("0.5 -0.5 -5", 0.25, "progs/a.mdl"), index == 224 ? 0xffc86428 : 0xff32190a);
    }
}

/* The compiler stores the box of each sequence, which is a check that owes nothing to this reader. */
static void a_real_walk_fills_its_stored_box(void **state) {
    const char *messages;
    dio_model *man = try_model(sample_path("MDL/MDL (HL1)/man.mdl"), &messages);
    assert_string_equal(messages, "");
    assert_int_equal(man->clips.count, 3);
    assert_non_null(surface_at(man, 0)->image);
    int walk = dio_model_find_clip(man, "walk", NULL);
    dio_player *player = dio_player_create(man);
    dio_player_play(player, (dio_playback){.clip = walk, .speed = 1}, 0);
    dio_box box = DIO_EMPTY_BOX;
    DIO_EACH (part, man->parts)
        for (int frame = 0; frame < 26; frame++) {
            dio_player_set_body(player, part->body_group, part->body_choice);
            dio_player_pose(player, (double)man->clips.items[walk].duration * frame / 25);
            box = dio_box_join(box, dio_player_tight_bounds(player));
        }
    assert_vector(box.min, -2.0, 0, -1.8, 0.2);
    assert_vector(box.max, 2.1, 9.8, 1.8, 0.2);
    dio_player_destroy(player);
    dio_model_release(man);

    test_run_ok("cp '%s' lone.mdl", sample_path("MDL/MDL (HL1)/man.mdl"));
    dio_model_release(try_model("lone.mdl", &messages));
    assert_contains(messages, "warning: 'loneT.mdl' was not found");
    assert_contains(messages, "warning: 'lone01.mdl' was not found");
    assert_contains(refusal_of(sample_path("MDL/MDL (HL1)/manT.mdl")), "open the model named without that");
}

DIO_SUITE(mdl, cmocka_unit_test(a_scene_chooses_the_skin_and_the_body),
          cmocka_unit_test(a_resized_model_does_not_resize_what_it_holds),
          cmocka_unit_test(quake_full_bright_colours_ignore_the_light),
          cmocka_unit_test(quake_poses_are_blended_and_loop_back_to_the_first),
          cmocka_unit_test(quake_skins_use_the_palette_or_warn),
          cmocka_unit_test(a_script_chooses_skin_and_body),
          cmocka_unit_test(half_life_bones_carry_their_children_and_choices_apply),
          cmocka_unit_test(a_real_walk_fills_its_stored_box))

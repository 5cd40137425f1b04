/* Scenes and models 5,000 km out, where floats are half a metre apart, against the same at the origin. */
#include "base/dvec3.h"
#include "scene/scene.h"
#include "tests/support/harness.h"

static const dio_dvec3 places[] = {{{0, 0, 0}}, {{512345.25, 120, -5000003.5}}};

/* "x y z" of an offset from the place. */
static const char *at(int place, double x, double y, double z) {
    return test_format("%.3f %.3f %.3f", places[place].x + x, places[place].y + y, places[place].z + z);
}

/* 0.png and 1.png may differ along edges, but in no more. */
static void assert_pictures_agree(void) {
    dio_image first = test_read_picture("0.png"), second = test_read_picture("1.png");
    int lit = 0, different = 0;
    for (int i = 0; i < first.width * first.height; i++) {
        vec3s a = dio_pixel_colour(test_pixel(first, i % first.width, i / first.width));
        vec3s b = dio_pixel_colour(test_pixel(second, i % first.width, i / first.width));
        lit += glms_vec3_max(a) > 0.05f;
        different += glms_vec3_distance(a, b) > 0.05f;
    }
    assert_true(lit > 200);
    assert_in_range(different, 0, lit / 100);
}

static void render(const char *file, int place) {
    test_run_ok("diorama render %s -o %d.png --size 128x96 --aa 1 --time 0.5", file, place);
}

static const char *wedge(int place) {
    return test_format("vert %s\nvert %s\nvert %s\nvert %s\n"
                       "poly 3 1 2 3\nshade 1\npoly 3 1 3 4\nshade 1\nend\n",
                       at(place, 0, 0, 0), at(place, 0.9, 0, 0.12), at(place, 0.7, 0.8, 0.12),
                       at(place, 0.1, 0.6, 0.3));
}

static void scenes_draw_and_cast_shadows(void **state) {
    for (int i = 0; i < 2; i++) {
        test_write("wedge.3do", wedge(i));
        test_write("a.scn",
                   test_format("light distant -1 -2 -1 1 1 1\nshadow 1\nlight omni %s 1 0 0\nrange 3\n"
                               "camera %s\ntarget %s\nobject plane %s 0 0 0 6 1 6\n"
                               "object cone %s 0 20 0\nobject wedge.3do\n"
                               "object wedge.3do %s 0 35 0\npivot %s\nend\n",
                               at(i, 0.3, 0.7, 1.2), at(i, 1.1, 1.7, 3.3), at(i, 0.2, 0.1, 0.1),
                               at(i, 0, 0, 0), at(i, -0.85, 0.5, 0.15), at(i, 1.1, 0, -0.6),
                               at(i, 0.1, 0, 0.1)));
        render("a.scn", i);
    }
    assert_pictures_agree();
}

static void a_model_by_itself_is_framed(void **state) {
    for (int i = 0; i < 2; i++) {
        test_write("wedge.3do", wedge(i));
        render("wedge.3do", i);
    }
    assert_pictures_agree();
    assert_contains(test_run_ok("diorama info wedge.3do").out, "512346.15 120.8 -5000003.2");
}

static void converting_keeps_every_digit(void **state) {
    test_write("wedge.3do", wedge(1));
    test_run_ok("diorama convert wedge.3do a.plg && diorama convert a.plg b.3do");
    assert_contains(test_read("b.3do"), "vert 512346.15 120 -5000003.38\n");
    test_run_ok("diorama convert wedge.3do c.3do --scale 2");
    assert_contains(test_read("c.3do"), "vert 1024692.3 240 -10000006.76\n");
    test_run_ok("diorama convert wedge.3do d.3do --centre");
    assert_contains(test_run_ok("diorama info d.3do").out, "0.45 0.4 0.15");
    test_result floats = test_run("diorama convert wedge.3do e.bmf");
    assert_int_equal(floats.status, 1);
    assert_contains(floats.err, "--centre");
}

static void write_script(int place, const char *body) {
    test_write("a.lua",
               test_format("local O = vec3(%.3f, %.3f, %.3f)\n"
                           "local function at(x, y, z) return O + vec3(x, y, z) end\n"
                           "local function same(a, b) assert(a:distance(b) < 2e-3, a .. ' ' .. b) end\n"
                           "scene:add('plane', { position = O, scale = 40 })\n%s",
                           places[place].x, places[place].y, places[place].z, body));
}

static void scripts_draw(void **state) {
    for (int i = 0; i < 2; i++) {
        write_script(
            i, "scene:add(diorama.mesh { positions = { at(0, 0, 0), at(.8, 0, .1), at(.1, .9, .2) } },\n"
               "  { colour = '#f00' })\n"
               "function diorama.draw(_, gl)\n"
               "  gl:colour(0, 1, 0) gl:begin 'triangles'\n"
               "  gl:vertex(at(-1.1, 0, 0)) gl:vertex(at(-.3, 0, .1)) gl:vertex(at(-.6, .8, .2))\n"
               "  gl:finish() gl:translate(at(1.6, .3, .1)) gl:colour(0, 0, 1) gl:draw 'box'\n"
               "end\n"
               "scene.camera = scene:add_camera { position = at(.1, 1.2, 4.1) }\n"
               "scene.camera:follow { at(.7, 1.3, 3.2), at(2.2, 1.1, 3.3), speed = 1, look = O }\n");
        render("a.lua", i);
    }
    assert_pictures_agree();
}

static void run_far(const char *body) {
    write_script(1, body);
    assert_lacks(test_run_ok("diorama check --run a.lua").out, "still going");
}

static void scripts_measure_and_pick(void **state) {
    run_far("local box = scene:add('box', { position = at(.12, .5, .12), scale = .2 })\n"
            "assert(box.position == at(.12, .5, .12) and box.position ~= at(.12, .5, .11))\n"
            "same(box:bounds(), at(.02, .4, .02))\n"
            "same(box:to_local(at(.22, .5, .12)), vec3(.5, 0, 0))\n"
            "same(scene:raycast(at(.2, .5, 3.1), {0, 0, -1}).position, at(.2, .5, .22))\n"
            "scene.camera = scene:add_camera { position = at(.2, .55, 3.1) }\n"
            "local width, height = diorama.size()\n"
            "same(scene:pick(width / 2, height / 2).position, at(.2, .55, .22))\n"
            "spawn(function() box:move_by({0, 0, .2}, 2) end)\n"
            "wait(.5)\n"
            "same(box.position, at(.12, .5, .17))\n");
}

static void a_walker_stops_at_a_wall(void **state) {
    run_far("scene:add('box', { position = at(0, 1, -2.13), scale = {4, 2, .1} })\n"
            "scene.camera = scene:add_camera { position = {0, 1.7, 0} }\n"
            "wait(.1)\n"
            "scene.camera.position = at(.1, 1.7, .1)\n"
            "scene.camera:control 'walk'\n"
            "scene.walker:go {0, 0, -1}\n"
            "wait(2)\n"
            "assert(scene.walker.feet:distance(at(.1, 0, -1.83)) < .02, tostring(scene.walker.feet))\n");
}

/* One of the two is always far from the camera. */
static void balls_roll_alike_in_two_places_at_once(void **state) {
    run_far("scene.camera = scene:add_camera()\n"
            "scene:add('plane', { scale = 40 })\n"
            "local balls, entered = {}, {}\n"
            "for i, o in ipairs { vec3(), O } do\n"
            "  scene:add('box', { position = o + vec3(0, 0, 1.13), scale = {4, 2, .1} })\n"
            "  scene:add_trigger { position = o + vec3(0, 0, .61), size = {1, 1, .1},\n"
            "    on_enter = function(body) entered[i] = body.ball and (entered[i] or diorama.time()) end }\n"
            "  balls[i] = scene:add('sphere', { position = o + vec3(0, .3, 0), scale = .2 })\n"
            "  balls[i]:add_ball { velocity = {.1, 0, 1.5} }\n"
            "end\n"
            "wait(.3)\n"
            "scene.camera.position = at(9, 9, 9)\n"
            "wait(2)\n"
            "assert(balls[1].x > .05 and entered[1] and entered[1] == entered[2])\n"
            "same(balls[2].position - O, balls[1].position)\n");
}

static dio_dvec3 origin_for(dio_scene *scene, double time, double x) {
    dio_scene_advance(scene, time);
    dio_node_set_place(scene, dio_scene_camera(scene), (dio_dvec3){{x, 2, 0}});
    dio_scene_update_origin(scene);
    return dio_scene_origin(scene);
}

static void the_origin_moves_only_when_it_must(void **state) {
    dio_scene *scene = dio_scene_create();
    assert_true(origin_for(scene, 0, 4000).x == 0);
    assert_true(origin_for(scene, 0, 512010).x == 512000);
    for (int second = 1; second < 16; second++)
        assert_true(origin_for(scene, second, 512000 + 1000 * second).x == 512000);
    assert_true(origin_for(scene, 16, 1024010).x == 1024000);
    assert_true(dio_dvec3_equals(origin_for(scene, 17, 3000), DIO_DVEC3_ZERO));
    dio_scene_destroy(scene);
}

DIO_SUITE(far, cmocka_unit_test(the_origin_moves_only_when_it_must),
          cmocka_unit_test(scenes_draw_and_cast_shadows), cmocka_unit_test(a_model_by_itself_is_framed),
          cmocka_unit_test(converting_keeps_every_digit), cmocka_unit_test(scripts_draw),
          cmocka_unit_test(scripts_measure_and_pick), cmocka_unit_test(a_walker_stops_at_a_wall),
          cmocka_unit_test(balls_roll_alike_in_two_places_at_once))

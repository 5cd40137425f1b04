#include "tests/formats/model_checks.h"

#include <string.h>

/* A red house, 4 by 3 by 2, with a concave floor plan. */
static const char house[] = "mtllib house.mtl\nusemtl red\n"
                            "v 4 0 1\nv 2 0 1\nv 2 0 2\nv 0 0 2\nv 0 0 0\nv 4 0 0\n"
                            "v 4 3 1\nv 2 3 1\nv 2 3 2\nv 0 3 2\nv 0 3 0\nv 4 3 0\n"
                            "f 1 2 3 4 5 6\nf 12 11 10 9 8 7\nf 1 7 8 2\nf 2 8 9 3\nf 3 9 10 4\nf 4 10 11 "
                            "5\nf 5 11 12 6\nf 6 12 7 1\n";

static void write_house(void) {
    test_write("house.obj", house);
    test_write("house.mtl", "newmtl red\nKd 1 0 0\n");
}

/* Every format that is written, and those that take strips once more. */
static const char *const targets[][2] = {
    {"a.3do", ""}, {"a.obj", ""},         {"a.plg", ""},       {"a.bmf", ""}, {"a.glb", ""},
    {"a.h", ""},   {"b.bmf", "--strips"}, {"b.h", "--strips"}, {"a.vo", ""},  {"a.gvo", ""}};

static void round_trips_keep_the_geometry_and_colour(void **state) {
    write_house();
    for (size_t i = 0; i < DIO_COUNT(targets); i++) {
        test_result result = test_run_ok("diorama convert house.obj %s %s", targets[i][0], targets[i][1]);
        dio_model *model = load_model(targets[i][0]);
        model_measures m = measure_model(model);
        assert_int_equal(m.triangles, 20);
        assert_float_equal(m.area, 2 * 6 + 12 * 3, 1e-5);
        assert_float_equal(m.volume, 18, 1e-5);
        assert_vector(m.box.max, 4, 3, 2, 0);
        if (strstr(targets[i][0], "vo")) {
            assert_contains(result.err, "cannot hold the model's colours");
        } else {
            assert_string_equal(result.err, "");
            assert_int_equal(first_mesh(model)->polygons.items[0].colour, 0xffff0000);
        }
        dio_model_release(model);
    }
}

static void textures_and_their_coordinates_travel_with_the_model(void **state) {
    test_write_png("in/tile.png", (dio_image){(dio_pixel[]){0xff102030, 0xff405060}, 1, 2, 1});
    test_write("in/a.3do", "vert 0 0 0\nvert 1 0 0\nvert 0 1 0\npoly 3 1 2 3 tile.png\n"
                           "texvert 1 0.5 0.25\ntexvert 2 1 0.25\ntexvert 3 0 0.25\nend\n");
    test_write("tile.png", "someone else's");
    static const char *const names[] = {"my model.obj", "a.bmf", "a.3do", "alone/a.glb"};
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        test_run_ok("mkdir -p alone && diorama convert in/a.3do '%s'", names[i]);
        dio_model *model = load_model(names[i]);
        assert_int_equal(surface_at(model, 0)->image->texels[0], 0xff102030);
        assert_float_equal(first_mesh(model)->uvs.items[0].y, 0.25, 0);
        dio_model_release(model);
    }
    assert_string_equal(test_read("tile.png"), "someone else's");
    assert_string_equal(test_run_ok("ls alone tile-*").out, "tile-2.png\n\nalone:\na.glb\n");
    assert_contains(test_run_ok("diorama convert in/a.3do a.plg").err,
                    "a.plg: warning: this format cannot hold the model's textures");
    assert_int_equal(test_run("diorama convert in/a.3do strict.h --strict").status, 1);
    assert_false(test_exists("strict.h") || test_exists("strict.gl"));
}

static void sixteen_bit_limits_split_or_refuse(void **state) {
    enum { TRIANGLES = 22000 };
    FILE *file = fopen("big.3do", "we");
    for (int i = 0; i < TRIANGLES; i++)
        fprintf(file, "vert %d 0 0\nvert %d 2 0\nvert %d 0 1\n", i, i, i);
    for (int i = 0; i < TRIANGLES; i++)
        fprintf(file, "poly 3 %d %d %d\n", 3 * i + 1, 3 * i + 2, 3 * i + 3);
    fputs("end\n", file);
    fclose(file);
    for (int strips = 0; strips < 2; strips++) {
        test_run_ok("diorama convert big.3do big.bmf %s", strips ? "--strips" : "");
        dio_model *model = load_model("big.bmf");
        assert_float_equal(measure_model(model).area, TRIANGLES, 1e-3);
        assert_float_equal(model->bounds.max.x, TRIANGLES - 1, 0);
        dio_model_release(model);
    }
    test_write("big.vo", "old");
    test_result result = test_run("diorama convert big.3do big.vo");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "66000 vertices");
    assert_string_equal(test_read("big.vo"), "old");
    test_run_ok("rm big.*");
}

static void positions_that_a_vo_cannot_hold_are_scaled_with_a_warning(void **state) {
    write_house();
    assert_contains(test_run_ok("diorama convert house.obj a.vo --scale 10000").err,
                    "multiplied by 0.5 and rounded");
    assert_contains(test_run_ok("diorama convert house.obj a.vo --scale 0.25").err,
                    "multiplied by 16384 and rounded");
    dio_model *model = load_model("a.vo");
    assert_vector(model->bounds.max, 16384, 12288, 8192, 0);
    dio_model_release(model);
}

static double volume_after(const char *arguments) {
    test_run_ok("diorama convert %s", arguments);
    dio_model *model = load_model("out.obj");
    double volume = measure_model(model).volume;
    dio_model_release(model);
    return volume;
}

static void the_mesh_tools_apply_and_a_clockwise_3do_comes_out_right_side_out(void **state) {
    write_house();
    assert_float_equal(volume_after("house.obj out.obj --fit 2"), 18.0 / 8, 1e-5);
    assert_float_equal(volume_after("house.obj out.obj --reverse"), -18, 1e-5);
    test_run_ok("diorama convert house.obj clockwise.3do --reverse");
    assert_float_equal(volume_after("clockwise.3do out.obj"), 18, 1e-5);
    assert_float_equal(volume_after("clockwise.3do out.obj --reverse"), -18, 1e-5);
}

static void bad_usage_is_explained(void **state) {
    write_house();
    test_result result = test_run("diorama convert house.obj a.fbx");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "only as one of .3do, .obj");
    assert_contains(test_run("diorama convert house.obj a.obj --strips").err, "only .bmf and .h");
    assert_int_equal(test_run("diorama convert house.obj nowhere/a.obj").status, 1);
}

/* Draws the list from the front and prints the picture's pixels, lit from straight ahead. */
static const char viewer[] =
    "#include \"my house.h\"\n#include <EGL/egl.h>\n#include <EGL/eglext.h>\n"
    "int main(void) {\n"
    "    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, "
    "NULL);\n"
    "    EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, "
    "EGL_RED_SIZE, 8, EGL_NONE};\n"
    "    EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE}, count;\n"
    "    EGLConfig config;\n"
    "    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wanted, &config, 1, &count)) "
    "return 1;\n"
    "    eglBindAPI(EGL_OPENGL_API);\n"
    "    EGLSurface surface = eglCreatePbufferSurface(display, config, size);\n"
    "    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL))) "
    "return 2;\n"
    "    GLuint list = GL3DS_initialize_my_house();\n"
    "    glMatrixMode(GL_PROJECTION);\n    glOrtho(-2, 6, -2, 6, -9, 9);\n"
    "    glEnable(GL_LIGHTING);\n    glEnable(GL_LIGHT0);\n"
    "    glClear(GL_COLOR_BUFFER_BIT);\n    glCallList(list);\n"
    "    unsigned char pixels[64][4];\n"
    "    glReadPixels(0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, pixels);\n"
    "    for (int i = 0; i < 64; i++) putchar(pixels[i][0] == 255 && !pixels[i][1] ? 'R' : pixels[i][0] ? "
    "'?' : '.');\n"
    "    return "
    "glGetError() != GL_NO_ERROR;\n"
    "}\n";

static void the_c_code_compiles_and_draws_on_mesa(void **state) {
    test_need_program("cc");
    write_house();
    test_write("main.c", viewer);
    for (int strips = 0; strips < 2; strips++) {
        test_run_ok("diorama convert house.obj 'my house.h' %s", strips ? "--strips" : "");
        test_run_ok("cc -Wall -Wextra -Werror main.c -o draw -lEGL -lOpenGL");
        assert_string_equal(test_run_ok("LIBGL_ALWAYS_SOFTWARE=1 ./draw").out,
                            "..................RRRR....RRRR....RRRR..........................");
    }
    assert_contains(test_read("my house.h"), "GL_TRIANGLE_STRIP");
}

static void a_texture_keeps_its_tint_and_glow_or_leaves_its_mean_colour(void **state) {
    test_write_png("a.png", (dio_image){(dio_pixel[]){0xffee0000, 0xffee00cc}, 2, 1, 2});
    test_write("a.3do",
               "vert 0 0 0\nvert 1 0 0\nvert 0 1 0\npoly 3 1 2 3 a.png\ntint 0.5 0.5 0.5\nglow a.png\nend\n");
    static const char *const names[] = {"b.obj", "b.glb", "b.3do"};
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        test_run_ok("diorama convert a.3do %s", names[i]);
        dio_model *model = load_model(names[i]);
        assert_vector(surface_at(model, 0)->tint, 0.5, 0.5, 0.5, 1e-3);
        assert_int_equal(surface_at(model, 0)->glow->texels[1], 0xffee00cc);
        dio_model_release(model);
    }
    test_run_ok("diorama convert a.3do b.h");
    dio_model *model = load_model("b.h");
    assert_int_equal(first_mesh(model)->polygons.items[0].colour, 0xff770033);
    dio_model_release(model);
}

DIO_SUITE(convert, cmocka_unit_test(a_texture_keeps_its_tint_and_glow_or_leaves_its_mean_colour),
          cmocka_unit_test(round_trips_keep_the_geometry_and_colour),
          cmocka_unit_test(textures_and_their_coordinates_travel_with_the_model),
          cmocka_unit_test(sixteen_bit_limits_split_or_refuse),
          cmocka_unit_test(positions_that_a_vo_cannot_hold_are_scaled_with_a_warning),
          cmocka_unit_test(the_mesh_tools_apply_and_a_clockwise_3do_comes_out_right_side_out),
          cmocka_unit_test(bad_usage_is_explained), cmocka_unit_test(the_c_code_compiles_and_draws_on_mesa))

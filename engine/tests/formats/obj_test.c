#include "tests/formats/model_checks.h"

#define TRIANGLE "v 0 0 0\nv 2 0 0\nv 0 0.5 0\n"
/* Two faces that meet at a right angle along the Z axis, facing +Y and +X. */
#define CORNER "v 0 0 0\nv 0 0 1\nv -1 0 0\nv 0 -1 0\n"

static void a_concave_face_stays_one_polygon(void **state) {
    dio_model *model =
        model_from("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n");
    assert_int_equal(first_mesh(model)->polygons.count, 1);
    assert_float_equal(measure_model(model).area, 3, 1e-6);
    assert_true(dio_model_is_still(model) && surface_at(model, 0)->shade);
    dio_model_release(model);
}

static void every_way_of_typing_gives_the_same_triangle(void **state) {
    static const char *const texts[] = {
        "v 0 0 0\nv 2 0 0\nv 0 0.5 0\nf 1 2 3",
        "  v 0 0 0\n\tv\t2 0 0\n v 0 .5 0\n  f 1 2 3\n",
        "v 0 0 0 # 1 thing\nv 2,0 0 0\nv 0 0,5 0\nf -3 -2 -1 # last\n",
        "\xef\xbb\xbfv 0 0 0\r\nv +2. 0 0\r\nv 0 5E-1 0\r\nf 1/ 2// \\\r\n 3\r\n",
        "v 0 0 0 1\nv 2 0 0 1\nv 0 0.5 0 1\nvn nan nan nan\nvt 0\ng\no\nusemtl\nf 1/1/1 2/1/1 3/1/1\n",
        (TRIANGLE "v 9 9 9\nvt -1.#IND00 -1.#IND00\nf 1/1 2/1 3/1\n"),
    };
    for (size_t i = 0; i < DIO_COUNT(texts); i++) {
        dio_model *model = model_from("a.obj", texts[i]);
        assert_vector(model->bounds.max, 2, 0.5, 0, 0);
        assert_float_equal(measure_model(model).area, 0.5, 0);
        dio_model_release(model);
    }
}

static void mistakes_are_named_with_their_place(void **state) {
    assert_contains(refusal_of_text("a.obj", TRIANGLE "f 1 2 9\n"),
                    "a.obj:4:7: error: vertex 9 does not exist (3 defined");
    assert_contains(refusal_of_text("a.obj", TRIANGLE "f 1 2"),
                    "a.obj:4:6: error: 'f' needs at least 3 corners");
    assert_contains(refusal_of_text("a.obj", "v 1 2\n" TRIANGLE "f 1 2 3\n"),
                    "a.obj:1:1: error: expected 'v x y z");
    assert_contains(refusal_of_text("a.obj", "v 1 2 1e99\n"), "'1e99' is not a finite number");
    assert_contains(refusal_of_text("a.obj", "v1 2 3\n" TRIANGLE "f 1 2 3\n"),
                    "'v1' is not an OBJ statement");
    test_run_ok("seq -f 'newmtl m%%g' 20001 > many.mtl");
    assert_contains(refusal_of_text("a.obj", "mtllib many.mtl\n"), "more materials than the limit of 20000");
    assert_contains(refusal_of_text("a.obj", TRIANGLE "vt 0 0\n"), "it holds no faces");
}

static void materials_and_images_are_found_as_artists_name_them(void **state) {
    test_write_png("Wood Grain.png", (dio_image){(dio_pixel[]){0xff102030}, 1, 1, 1});
    test_write(
        "Stuff.MTL",
        "\xef\xbb\xbfnewmtl red glass\r\n  Kd 1 0 0\r\n  d 0.25\r\n"
        "newmtl wood\r\nKd .8 .8 .8\r\nmap_Kd C:\\art\\wood grain.TGA\r\nnewmtl lost\r\nmap_Kd lost.png");
    test_write("a.obj", TRIANGLE "vt 0.25 0.75\nusemtl red glass\nf 1 2 3\nusemtl wood\nf 1/1 2/1 3/1\n"
                                 "usemtl lost\nf 1 2 3\nusemtl steel\nf 1 2 3\nmtllib stuff.mtl\n");
    const char *messages;
    dio_model *model = try_model("a.obj", &messages);
    assert_int_equal(first_mesh(model)->polygons.items[0].colour, 0xffff0000);
    assert_int_equal(surface_at(model, 0)->blend, DIO_BLEND_ALPHA);
    assert_float_equal(surface_at(model, 0)->opacity, 0.25, 0);
    assert_int_equal(surface_at(model, 1)->image->texels[0], 0xff102030);
    assert_float_equal(first_mesh(model)->uvs.items[3].y, 0.25, 0);
    assert_null(surface_at(model, 2)->image);
    assert_contains(messages, "warning: texture 'lost.png': not found");
    assert_contains(messages, "a.obj:11:8: warning: no material named 'steel'");
    dio_model_release(model);
}

static void an_untidy_mtl_still_gives_its_materials(void **state) {
    test_write_png("a b.png", (dio_image){(dio_pixel[]){DIO_WHITE}, 1, 1, 1});
    test_write("a.mtl", "map_Kd stray.png\nnewmtl one # first\nKd 0,2 # grey\nKs spectral a.rfl\n"
                        "newmtl two\nkd 0 1 0\nmap_Kd -s 4 2 -o 0.5 -clamp on -bm 1 \"a b.png\"\n");
    test_write("a.obj",
               "mtllib a.mtl\n" TRIANGLE "vt 1 1\nf 1 2 3\nusemtl one\nf 1 2 3\nusemtl two\nf 1/1 2/1 3/1\n");
    const char *messages;
    dio_model *model = try_model("a.obj", &messages);
    assert_contains(messages, "a.mtl:4:4: warning: this 'Ks' is ignored");
    assert_int_equal(first_mesh(model)->polygons.items[0].colour, 0xff999999);
    assert_int_equal(first_mesh(model)->polygons.items[1].colour, 0xff333333);
    assert_true(surface_at(model, 2)->image && surface_at(model, 2)->wrap == DIO_WRAP_CLAMP);
    assert_vector(surface_at(model, 2)->tint, 0, 1, 0, 0);
    assert_vector(dio_vec3(first_mesh(model)->uvs.items[6].x, first_mesh(model)->uvs.items[6].y, 0), 4.5, -1,
                  0, 0);
    dio_model_release(model);
}

static void a_separate_opacity_map_becomes_the_alpha(void **state) {
    test_write_png("leaf.png", (dio_image){(dio_pixel[]){0xff00ff00, 0xff00ff00}, 2, 1, 2});
    test_write_png("mask.png", (dio_image){(dio_pixel[]){0xff404040, DIO_WHITE}, 2, 1, 2});
    test_write("a.mtl", "newmtl leaf\nmap_Kd leaf.png\nmap_d mask.png\n");
    dio_model *model = model_from("a.obj", "mtllib a.mtl\nusemtl leaf\n" TRIANGLE "f 1 2 3\n");
    assert_int_equal(surface_at(model, 0)->blend, DIO_BLEND_ALPHA);
    assert_memory_equal(surface_at(model, 0)->image->texels, ((dio_pixel[]){0x4000ff00, 0xff00ff00}), 8);
    dio_model_release(model);
}

static void nothing_outside_the_root_is_read(void **state) {
    test_write("outside.mtl", "newmtl red\nKd 1 0 0\n");
    test_write("project/a.obj", "mtllib ../outside.mtl\nusemtl red\n" TRIANGLE "f 1 2 3\n");
    const char *messages;
    dio_model *model = try_model("project/a.obj", &messages);
    assert_contains(messages, "materials '../outside.mtl': not found");
    assert_int_equal(first_mesh(model)->polygons.items[0].colour, 0xff999999);
    dio_model_release(model);
}

static void smoothing_groups_decide_which_edges_are_sharp(void **state) {
    dio_model *smooth = model_from("a.obj", CORNER "s 3\nf 1 3 2\ng other\nf 1 2 4\n");
    assert_vector(first_mesh(smooth)->normals.items[0], M_SQRT1_2, M_SQRT1_2, 0, 1e-6);
    dio_model *sharp = model_from("b.obj", CORNER "s 3\nf 1 3 2\ns 1\nf 1 2 4\n");
    assert_vector(first_mesh(sharp)->normals.items[0], 0, 1, 0, 1e-6);
    assert_int_equal(first_mesh(sharp)->positions.count, 4);
    dio_model_release(smooth);
    dio_model_release(sharp);
}

static void faces_back_to_back_show_their_counter_clockwise_sides(void **state) {
    dio_model *model = model_from("a.obj", CORNER "f 1 2 3\nf 3 2 1\nf 1 2 4\n");
    assert_int_equal(surface_at(model, 0)->winding, DIO_WINDING_CCW);
    assert_int_equal(surface_at(model, 1)->winding, DIO_WINDING_CCW);
    assert_int_equal(surface_at(model, 2)->winding, DIO_WINDING_AUTO);
    dio_model_release(model);
}

static void a_3do_shows_its_clockwise_sides_however_they_are_cut(void **state) {
    dio_model *model = model_from(
        "a.3do",
        "vert 0 0 0\nvert 1 0 0\nvert 1 1 0\nvert 0 1 0\npoly 4 1 2 3 4\npoly 3 4 2 1\npoly 3 4 3 2\nend\n");
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(surface_at(model, i)->winding, DIO_WINDING_CW);
    dio_model_release(model);
}

static void lines_points_and_vertex_colours_are_kept(void **state) {
    dio_model *model = model_from("a.obj", "v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0 0 0 1\nf 1 2 3\nl 1 2 3\np 1\n");
    assert_int_equal(first_mesh(model)->polygons.count, 4);
    assert_int_equal(model->triangle_count, 1);
    assert_int_equal(first_mesh(model)->colours.items[2], 0xff0000ff);
    dio_model_release(model);
}

static void sides_are_found_however_they_are_cut(void **state) {
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0.5 0.5 0\nv 1 1 0.05\n"
    static const struct {
        const char *text;
        dio_winding winding;
    } cases[] = {
        {SQUARE "f 1 2 3\nf 1 3 4\nf 4 2 1\nf 4 3 2\n", DIO_WINDING_CCW},
        {SQUARE "f 1 2 6\nf 1 6 4\nf 4 2 1\nf 4 6 2\n", DIO_WINDING_CCW},
        {SQUARE "f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n", DIO_WINDING_CCW},
        {SQUARE "f 1 2 3\nf 4 3 1\n", DIO_WINDING_AUTO}, /* side by side, and only wound carelessly */
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        dio_model *model = model_from("a.obj", cases[i].text);
        for (size_t k = 0; k < first_mesh(model)->polygons.count; k++)
            assert_int_equal(surface_at(model, k)->winding, cases[i].winding);
        dio_model_release(model);
    }
}

static void materials_are_read_as_exporters_mean_them(void **state) {
    test_write_png("Map #3.png", (dio_image){(dio_pixel[]){0xff00ff00, 0}, 2, 1, 2});
    test_write_png("n.png", (dio_image){(dio_pixel[]){0xff8080ff}, 1, 1, 1});
    test_write_png("h.png", (dio_image){(dio_pixel[]){0xff808080}, 1, 1, 1});
    test_write("a.mtl",
               "newmtl Material #1\nd 0.9\nTr 0.9\nKs 1 1 1\nNs 50\nillum 1\nPr 0.3\nPm 1\nbump h.png\n"
               "newmtl Material #2\nmap_Kd Map #3.png\nKs 1 1 1\nNs 2\nmap_Bump -s 3 1 -bm 0.5 n.png\n");
    dio_model *model =
        model_from("a.obj", "mtllib a.mtl\n" TRIANGLE
                            "o Hut\nusemtl Material #1\nf 1 2 3\ng Door\nusemtl Material #2\nf 1 2 3\n");
    const dio_surface *first = surface_at(model, 0), *second = surface_at(model, 1);
    assert_vector(dio_vec3(first->opacity, first->physical.rough, first->physical.metal), 0.9, 0.3, 1, 1e-6);
    assert_true(first->specular.x == 0 && second->specular.x < 0.1f && second->blend == DIO_BLEND_CUTOUT);
    assert_true(first->physical.bump_map && second->physical.normal_map &&
                second->physical.normal_strength == 0.5f);
    assert_string_equal(model->material_names.items[second->material - 1], "Material #2");
    assert_float_equal(second->physical.normal_map->layout.transform[0][0], 3, 1e-6);
    const dio_joint *door = &model->joints.items[model->parts.items[0].pieces.items[1].joint];
    assert_string_equal(door->name, "Door");
    assert_string_equal(model->joints.items[door->parent].name, "Hut");
    dio_model_release(model);
}

static void a_scan_keeps_its_points_colours_and_place(void **state) {
    dio_model *model = model_from("a.obj", "v 5000000.01 0 0 204 102 51\nv 5000000.03 0 0 0 0 1\n");
    assert_int_equal(first_mesh(model)->polygons.count, 2);
    assert_memory_equal(first_mesh(model)->colours.items, ((dio_pixel[]){0xffcc6633, 0xff000001}), 8);
    assert_float_equal(model->bounds.max.x - model->bounds.min.x, 0.02, 1e-4);
    dio_model_release(model);
}

static void a_last_zero_byte_is_no_harm(void **state) {
    byte_builder bytes = {0};
    put(&bytes, "z", TRIANGLE "f 1 2 3\n");
    save_bytes("a.obj", &bytes);
    dio_model *model = load_model("a.obj");
    assert_int_equal(model->triangle_count, 1);
    dio_model_release(model);
}

static void a_stray_curve_is_a_warning(void **state) {
    test_write("a.obj", TRIANGLE "f 1 2 3\ncstype bspline\ncurv 0 1 1 2\nend\n");
    const char *messages;
    dio_model *model = try_model("a.obj", &messages);
    assert_contains(messages, "a.obj:6:1: warning: free-form curves are not drawn");
    assert_int_equal(model->triangle_count, 1);
    dio_model_release(model);
}

DIO_SUITE(obj, cmocka_unit_test(a_last_zero_byte_is_no_harm),
          cmocka_unit_test(a_3do_shows_its_clockwise_sides_however_they_are_cut),
          cmocka_unit_test(sides_are_found_however_they_are_cut),
          cmocka_unit_test(materials_are_read_as_exporters_mean_them),
          cmocka_unit_test(a_scan_keeps_its_points_colours_and_place),
          cmocka_unit_test(a_stray_curve_is_a_warning),
          cmocka_unit_test(a_separate_opacity_map_becomes_the_alpha),
          cmocka_unit_test(an_untidy_mtl_still_gives_its_materials),
          cmocka_unit_test(a_concave_face_stays_one_polygon),
          cmocka_unit_test(every_way_of_typing_gives_the_same_triangle),
          cmocka_unit_test(mistakes_are_named_with_their_place),
          cmocka_unit_test(materials_and_images_are_found_as_artists_name_them),
          cmocka_unit_test(nothing_outside_the_root_is_read),
          cmocka_unit_test(smoothing_groups_decide_which_edges_are_sharp),
          cmocka_unit_test(faces_back_to_back_show_their_counter_clockwise_sides),
          cmocka_unit_test(lines_points_and_vertex_colours_are_kept))

/* VO, GVO, BMF and VIEW3DS's headers, from files built byte by byte. */
#include "tests/formats/model_checks.h"

static void vo_polygons_end_at_a_spare_slot(void **state) {
    byte_builder file = {0};
    put(&file, "s s sss sss sss sss", 0x8003, 4, 0, 0, 0, 4, 0, 0, 4, -2, 0, 0, -2, 0);
    put(&file, "sb ssss ssss ssss", 3, 4, 0, 1, 2, 3, 0, 1, 2, 2, 0, 1, 2, 0xffff);
    save_bytes("a.vo", &file);
    dio_model *model = load_model("a.vo");
    assert_int_equal(model->triangle_count, 4);
    assert_float_equal(measure_model(model).area, 8 + 4 + 4, 0);
    assert_vector(model->bounds.min, 0, -2, 0, 0);
    dio_model_release(model);
    assert_refused_when_cut("a.vo", SIZE_MAX, 100);
}

static void gvo_has_normals_and_texels(void **state) {
    byte_builder file = {0};
    put(&file, "bbb s s sss sss sss", 'G', 'V', 'O', 63, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    put(&file, "s sss sss", 1, 0, 1, 2, 0, 0, 256);
    put(&file, "sss sss sss bbbbbb b", 0, 300, 400, 0, 0, 256, 0, 0, 256, 0, 0, 128, 64, 0, 0, 7);
    save_bytes("a.gvo", &file);
    dio_model *model = load_model("a.gvo");
    assert_vector(first_mesh(model)->normals.items[0], 0, 0.6, 0.8, 1e-6);
    assert_float_equal(first_mesh(model)->uvs.items[1].y, 0.25, 0);
    dio_model_release(model);
    assert_refused_when_cut("a.gvo", SIZE_MAX, 100);
}

/* A zigzag of unit squares in the plane z = 0. */
static void put_ladder(byte_builder *file, int vertices) {
    for (int i = 0; i < vertices; i++)
        put(file, "ff fff fff", 0.0, 0.25, 0.0, 0.0, 1.0, (double)(i % 2), floor(i / 2.0), 0.0);
}

static void write_bmf(int last_index) {
    byte_builder file = {0};
    put(&file, "ss sz ffff ffff ffff s", 1, 1, 1, "", 0., 0., 0., 0., 1., 0., 0., 5e35, 0., 0., 0., 0., 6);
    put_ladder(&file, 6);
    put(&file, "s ss s", 2, 4, 5, 9);
    put(&file, "ssss sssss", 0, 1, 2, 3, 2, 2, 2, 3, last_index);
    save_bytes("a.bmf", &file);
}

static void bmf_strips_wind_one_way_and_drop_their_turns(void **state) {
    write_bmf(6);
    assert_contains(refusal_of("a.bmf"),
                    "material 1 of 1, at byte 4: a triangle uses a vertex that does not exist");
    write_bmf(4);
    dio_model *model = load_model("a.bmf");
    dio_mesh *mesh = first_mesh(model);
    assert_memory_equal(mesh->corners.items, ((uint32_t[]){0, 1, 2, 2, 1, 3, 2, 3, 4}), 9 * sizeof(uint32_t));
    assert_int_equal(model->triangle_count, 3);
    assert_int_equal(mesh->polygons.items[0].colour, 0xffff0000);
    assert_int_equal(surface_at(model, 0)->blend, DIO_BLEND_OPAQUE);
    assert_float_equal(mesh->uvs.items[0].y, 0.75, 0);
    dio_model_release(model);
    assert_refused_when_cut("a.bmf", SIZE_MAX, 300);
}

static const char *edited_header(const char *draw) {
    return test_format(
        "static GLfloat GL3DS_MATERIAL_a[24] = {\n1,1,1,1, 1,1,1,1, 1,1,1,1,\n"
        "0,0,0,1, 0.0f,1e0,0.00000000000000000000,0.5, 0,0,0,1};\n"
        "static GLfloat GL3DS_VERTEX_a[32];\nstatic GLuint GL3DS_INDEX_a[] = {\n0,1,2,\n2,1,3};\n"
        "GLint GL3DS_initialize_a() {\n  FILE *f = fopen(\"C://models//other.gl\", \"rb\");\n"
        "  glFrontFace(GL_CW); glEnable(GL_CULL_FACE);\n"
        "  glDrawElements(GL_TRIANGLES, 0, GL_UNSIGNED_INT, &GL3DS_INDEX_a[0]);\n"
        "  // glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, &GL3DS_INDEX_a[0]);\n"
        "  glMaterialfv (GL_FRONT, GL_DIFFUSE, /* green */ &GL3DS_MATERIAL_a[12+4]);\n"
        "  glDrawElements(GL_TRIANGLES, %s);\n}",
        draw);
}

static void a_header_is_followed_as_edited(void **state) {
    assert_contains(refusal_of_text("a.h", edited_header("3, GL_UNSIGNED_INT, GL3DS_INDEX_a")),
                    "other.gl', which was not found");
    byte_builder file = {0};
    put_ladder(&file, 3);
    save_bytes("other.gl", &file);
    assert_contains(refusal_of("a.h"), "other.gl: error: cut short");
    put_ladder(&file, 4);
    save_bytes("other.gl", &file);
    assert_contains(refusal_of_text("a.h", edited_header("6, GL_UNSIGNED_INT, &GL3DS_INDEX_a[3]")),
                    "past the end of the index table");

    dio_model *model = model_from("a.h", edited_header("3, GL_UNSIGNED_INT, &GL3DS_INDEX_a[9-2*3]"));
    assert_int_equal(model->triangle_count, 1);
    assert_memory_equal(first_mesh(model)->corners.items, ((uint32_t[]){3, 1, 2}), 3 * sizeof(uint32_t));
    assert_int_equal(first_mesh(model)->polygons.items[0].colour, 0xff00ff00);
    assert_float_equal(surface_at(model, 0)->opacity, 0.5, 0);
    assert_int_equal(surface_at(model, 0)->winding, DIO_WINDING_CCW);
    dio_model_release(model);
    assert_refused_when_cut("a.h", SIZE_MAX, 300);
}

static void files_that_cannot_be_read_say_what_to_open(void **state) {
    assert_contains(refusal_of_text("a.P3d", "x"), "not public: open the ASE export");
    assert_contains(refusal_of_text("a.gl", "x"), "open the .h");
    assert_contains(refusal_of_text("a.mdl", "MDL7"), "neither IDST nor IDPO");
    assert_contains(refusal_of_text("a.h", "int x;"), "not a VIEW3DS export");
    assert_contains(refusal_of_text("a.doc", "x"), "one of .3do, .obj");
}

DIO_SUITE(small_formats, cmocka_unit_test(vo_polygons_end_at_a_spare_slot),
          cmocka_unit_test(gvo_has_normals_and_texels),
          cmocka_unit_test(bmf_strips_wind_one_way_and_drop_their_turns),
          cmocka_unit_test(a_header_is_followed_as_edited),
          cmocka_unit_test(files_that_cannot_be_read_say_what_to_open))

#include "formats/formats.h"

#include "asset/material/surface_fields.h"
#include "asset/mesh/normals.h"
#include "asset/mesh/shapes.h"
#include "asset/mesh/triangulate.h"
#include "tests/asset/samples.h"

#include <string.h>

#define SQUARE "vert 0 0 0\nvert 1 0 0\nvert 1 1 0\nvert 0 1 0\n"
#define QUAD SQUARE "poly 4 1 2 3 4\n"

static const char *messages;

/* The file's mesh, to release, or NULL. */
static dio_mesh *open_model(const char *path, dio_load load) {
    dio_report report = {0};
    load.files = dio_files_create();
    load.report = &report;
    dio_model *model = dio_model_load(&load, dio_files_open(load.files, path, NULL, &report));
    dio_mesh *mesh = model ? dio_mesh_retain(model->parts.items[0].mesh) : NULL;
    dio_model_release(model);
    dio_files_destroy(load.files);
    messages = test_report_text(&report);
    return mesh;
}

static dio_mesh *read_with(const char *text, dio_load load) {
    test_write_png("old wall.png", (dio_image){(dio_pixel[8]){DIO_WHITE}, 4, 2, 4});
    test_write("m.3do", text);
    return open_model("m.3do", load);
}

static dio_mesh *read_cleanly(const char *text) {
    dio_mesh *mesh = read_with(text, (dio_load){0});
    assert_string_equal(messages, "");
    return mesh;
}

static dio_surface surface_of(const dio_mesh *mesh, size_t polygon) {
    return dio_surface_resolve(&mesh->surfaces.items[mesh->polygons.items[polygon].surface], NULL);
}

static void faults_are_named_with_their_place(void **state) {
    static const char *const CASES[][2] = {
        {SQUARE "poly 3 1 9 2\nend",
         "m.3do:5:10: error: vertex 9 does not exist (4 defined)\n    poly 3 1 9 2\n             ^"},
        {SQUARE "poly 3 0 1 4\nend", "5:8: error: vertex 0 is used here and vertex 4 on line 5"},
        {"poly 3 0 0 0\nend", "vertex 0 does not exist"},
        {SQUARE "poly 3 1 2 -1\nend", "5:12: error: expected a vertex number"},
        {SQUARE "poly 3 1 2 2.5\nend", "whole number"},
        {SQUARE "poly 4 1 2 3\nend", "says 4 corners, but 3 vertex numbers follow"},
        {SQUARE "poly 3 1 2 3 4\nend", "says 3 corners, but 4 vertex numbers follow"},
        {SQUARE "poly 1 2 3\nend", "that count comes first"},
        {SQUARE "poly 3 1 2 3 old wall.png\nend", "needs quotes"},
        {SQUARE "poly 3 1 2 3 \"old wall.png\nend", "5:14: error: this quote is never closed"},
        {SQUARE "poly 3 1 2 3 gone.png\nend", "5:14: error: "},
        {"vert 0,5 1,25 0\nend", "1:6: error: a comma separates fields, and decimals need a dot"},
        {"vert 1 2\nend", "1:9: error: expected a number; write 'vert x y z'"},
        {"vert 1 nan 2\nend", "expected a number, not 'nan'"},
        {"vert 1 1e39 2\nend", "too large"},
        {"vert 1 2 3 // top\nend", "a comment starts with"},
        {"vert 1\u00a02 3\nend", "no-break space"},
        {"vert 1 \u22122 3\nend", "typographic dash"},
        {QUAD, "no 'end'"},
        {"", "no 'end'"},
        {QUAD "colur 1 0 0\nend", "unknown command 'colur'; did you mean 'colour'?"},
        {QUAD "colour 255 0 0\nend", "255"},
        {QUAD "colour 0,5 1 1\nend", "decimals need a dot"},
        {QUAD "specular 1 0,5 1\nend", "decimals need a dot"},
        {QUAD "colour 5 1 0 0\nend", "corner 5 does not exist"},
        {QUAD "blend alfa\nend", "did you mean 'alpha'?"},
        {QUAD "filling 3\nend", "from 0 to 2"},
        {QUAD "shade 2\nend", "expected 0 or 1"},
        {QUAD "opacity 50\nend", "from 0 to 1"},
        {QUAD "texture wall.png\nend", "write 'image wall.png'"},
        {QUAD "texvert 1 0 0\nend", "corner 2 of this polygon has no texvert"},
        {QUAD "texvert 0 0 0\ntexvert 4 0 0\nend", "count from 0 or from 1"},
        {QUAD "light ambient 1 1 1\nend", "belongs in a scene"},
        {"texvert 1 0 0\n" QUAD "end", "goes below its 'poly'"},
    };
    for (size_t i = 0; i < DIO_COUNT(CASES); i++) {
        assert_null(read_with(CASES[i][0], (dio_load){0}));
        assert_contains(messages, CASES[i][1]);
        assert_lacks(strstr(messages, "error:") + 1, "error:");
    }
}

static void one_run_reports_every_fault(void **state) {
    assert_null(read_with("vert 0 0\n" SQUARE "poly 3 1 2 7\nshad 1\npoly 2 1 2\ncolour 3 1 1 1\nend\n",
                          (dio_load){0}));
    const char *const places[] = {"3do:1:", "3do:6:", "3do:7:", "3do:8:"};
    for (size_t i = 0; i < DIO_COUNT(places); i++)
        assert_contains(messages, places[i]);
    assert_lacks(messages, "3do:9:");
}

static void likely_slips_are_warnings(void **state) {
    static const char *const CASES[][2] = {
        {QUAD "colour 1 0 0\ncolour 0 0 1 0\nend", "7:1: warning: this replaces"},
        {QUAD "shade 1\nshade 0\nend", "7:1: warning: this replaces"},
        {QUAD "end\n! fine\npoly 3 1 2 3\n", "8:1: warning: this is ignored"},
        {QUAD "texture 2\nend", "6:9: warning: texture slot 2 is not declared"},
        {SQUARE "end", "nothing to draw"},
    };
    for (size_t i = 0; i < DIO_COUNT(CASES); i++) {
        dio_mesh *mesh = read_with(CASES[i][0], (dio_load){0});
        assert_non_null(mesh);
        assert_contains(messages, CASES[i][1]);
        dio_mesh_release(mesh);
    }
}

static void corners_in_the_wrong_order_get_a_warning(void **state) {
    const char *square = "vert 0 0 0\nvert 3 0 0\nvert 0 3 0\nvert 3 3 0\nvert 1 1 0\n";
    dio_mesh_release(read_cleanly(test_format("%spoly 4 1 2 4 3\npoly 4 1 2 5 3\nend", square)));
    dio_mesh_release(read_with(test_format("%spoly 3 1 2 3\npoly 4 1 2 3 4\nend", square), (dio_load){0}));
    assert_contains(messages, "the edges of polygon 2 cross");
    assert_null(read_with("shininess 4\nend", (dio_load){0}));
    assert_contains(messages, "did you mean 'specular'");
    assert_null(read_with(QUAD "poly 3 1 2 3 // the roof\nend", (dio_load){0}));
    assert_contains(messages, "a comment starts with");
}

static double filled_area(const char *text) {
    dio_mesh *mesh = read_with(text, (dio_load){0});
    dio_triangle *triangles = dio_mesh_triangulate(mesh);
    double area = 0;
    for (size_t i = 0; i < dio_mesh_triangle_count(mesh); i++) {
        vec3s at[3];
        for (int k = 0; k < 3; k++)
            at[k] = dio_corner_position(mesh, triangles[i].corners[k]);
        area += glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(at[1], at[0]), glms_vec3_sub(at[2], at[0]))) / 2;
    }
    free(triangles);
    dio_mesh_release(mesh);
    return area;
}

/* Against a count of the points of a grid that a ray leaves by an odd number of edges. */
static void a_polygon_that_crosses_itself_is_filled_by_the_even_odd_rule(void **state) {
    enum { GRID = 200 };
    assert_float_equal(filled_area(SQUARE "poly 3 1 2 3\npoly 4 1 2 4 3\npoly 4 1 2 3 4\nend"), 2, 1e-3);
    uint32_t seed = 7;
    for (int trial = 0; trial < 60; trial++) {
        int count = 4 + trial % 6, inside = 0;
        double x[10], y[10];
        const char *text = "", *corners = "";
        for (int i = 0; i < count; i++) {
            x[i] = (double)((seed = seed * 1664525 + 1013904223) >> 16) / 65536;
            y[i] = (double)((seed = seed * 1664525 + 1013904223) >> 16) / 65536;
            text = test_format("%svert %.6f 1 %.6f\n", text, x[i], y[i]);
            corners = test_format("%s %d", corners, i + 1);
        }
        for (int cell = 0; cell < GRID * GRID; cell++) {
            int row = cell / GRID, crossings = 0;
            double px = (cell % GRID + 0.5) / GRID, py = (row + 0.5) / GRID;
            for (int i = 0, k = count - 1; i < count; k = i++)
                crossings +=
                    (y[i] > py) != (y[k] > py) && px < x[i] + (py - y[i]) / (y[k] - y[i]) * (x[k] - x[i]);
            inside += crossings % 2;
        }
        assert_float_equal(filled_area(test_format("%spoly %d%s\nend", text, count, corners)),
                           (double)inside / GRID / GRID, 0.002);
    }
}

static void vertices_count_from_one_unless_zero_is_used(void **state) {
    const char *const texts[] = {"poly 3 2 3 4 none\npoly 3 1 2 3 0\n" SQUARE "end",
                                 SQUARE "POLY 3,1,2,3,\"\"\npoly 3 0 1 2\nend"};
    for (size_t i = 0; i < DIO_COUNT(texts); i++) {
        dio_mesh *mesh = read_cleanly(texts[i]);
        assert_memory_equal(mesh->corners.items, ((uint32_t[]){1, 2, 3, 0, 1, 2}), 6 * sizeof(uint32_t));
        dio_mesh_release(mesh);
    }
}

static void commands_go_to_the_polygon_above_or_to_all(void **state) {
    dio_mesh *mesh =
        read_cleanly("color 0 0 1\nshade 1\n" QUAD
                     "poly 3 1 2 3\ncolour 2 0 1 0\ncolour 0 1 0 0\nshade 0\npoly 3 1 2 3\nshade 1\nend");
    assert_int_equal(mesh->polygons.items[0].colour, 0xff0000ff);
    assert_memory_equal(mesh->colours.items + 4, ((dio_pixel[]){0xffff0000, 0xff00ff00, 0xffff0000}),
                        3 * sizeof(dio_pixel));
    assert_int_equal(mesh->colours.count, 10);
    assert_int_equal(surface_of(mesh, 1).filling, DIO_FILL_CORNERS);
    assert_true(surface_of(mesh, 0).shade && !surface_of(mesh, 1).shade);
    assert_int_equal(mesh->surfaces.count, 2);
    dio_mesh_release(mesh);
}

static void texverts_count_either_way_in_either_unit(void **state) {
    dio_mesh *mesh = read_cleanly(
        SQUARE "poly 3 1 2 3 \"OLD WALL.png\"\ntexvert 1 0 0\ntexmap 3 1 1\ntexvert 2 .5 2\ntexunits pixels\n"
               "poly 3 1 2 3\ntexvert 2 4 2\ntexvert 1 2 4\ntexvert 0 0 0\nimage \"old wall.png\"\nend");
    assert_memory_equal(mesh->uvs.items, ((float[]){0, 0, 0.5f, 2, 1, 1, 0, 0, 0.5f, 2, 1, 1}),
                        6 * sizeof(vec2s));
    assert_int_equal(surface_of(mesh, 0).filling, DIO_FILL_TEXTURE);
    dio_mesh_release(mesh);
}

static void slots_serve_polygons_that_name_no_image(void **state) {
    dio_texture *first = dio_texture_create((dio_image){(dio_pixel[]){DIO_WHITE}, 1, 1, 1}, NULL);
    const dio_texture_slot slots[] = {{"first.png", first}, {"gone.pcx", NULL}};
    dio_load load = {.slots = slots, .slot_count = 2};
    dio_mesh *mesh =
        read_with(QUAD "filling 2\npoly 3 1 2 3\npoly 3 1 2 3 \"old wall.png\"\ntexture 1\nend", load);
    assert_ptr_equal(surface_of(mesh, 0).image, first);
    assert_null(surface_of(mesh, 1).image);
    assert_int_equal(surface_of(mesh, 2).image->levels[0].width, 4);
    assert_null(read_with(QUAD "texture 1\nend", load));
    assert_contains(messages, "gone.pcx");
    dio_mesh_release(mesh);
    dio_texture_release(first);
}

static void norms_count_only_when_there_is_one_a_vertex(void **state) {
    for (int count = 0; count < 6; count++) {
        dio_mesh *mesh =
            read_cleanly(test_format("%.*s" QUAD "gouraud 1\nend", 11 * count,
                                     "norm 1 0 0\nnorm 0 1 0\nnorm 0 0 1\nnorm 0 0 1\nnorm 0 0 1\n"));
        assert_int_equal(mesh->polygons.items[0].has, count == 4 ? DIO_HAS_NORMALS : 0);
        if (count == 4)
            assert_vec3_near(mesh->normals.items[1], 0, 1, 0);
        dio_mesh_release(mesh);
    }
}

static void leftover_norms_reach_only_polygons_that_ask(void **state) {
    dio_mesh *mesh = read_cleanly("vert 0 0 0\nvert 1 0 0\nvert 0 1 0\nvert 0 0 1\n"
                                  "norm 1 1 1\nnorm 1 1 1\nnorm 1 1 1\nnorm 1 1 1\n"
                                  "poly 3 1 2 3\npoly 3 1 2 4\ngouraud 1\nend");
    assert_int_equal(mesh->polygons.items[0].has, 0);
    assert_int_equal(mesh->polygons.items[1].has, DIO_HAS_NORMALS);
    dio_mesh_release(mesh);
}

static void a_model_by_itself_is_lit_unless_it_speaks_of_shade(void **state) {
    for (int i = 0; i < 4; i++) {
        dio_mesh *mesh =
            read_with(i & 1 ? QUAD "poly 3 1 2 3\nshade 1\nend" : QUAD "end", (dio_load){.by_itself = i & 2});
        assert_int_equal(surface_of(mesh, 0).shade, i == 2);
        dio_mesh_release(mesh);
    }
}

static void save(dio_mesh *mesh, const char *path) {
    dio_report report = {0};
    dio_model *model = dio_model_from_mesh(dio_mesh_retain(mesh));
    assert_true(dio_model_save(&(dio_save){.path = path, .report = &report}, model));
    assert_string_equal(test_report_text(&report), "");
    dio_model_release(model);
}

static void check_same_polygon(const dio_mesh *mesh, const dio_mesh *again, size_t index) {
    const dio_polygon *polygon = &mesh->polygons.items[index];
    assert_int_equal(again->polygons.items[index].colour, polygon->colour);
    assert_int_equal(again->polygons.items[index].has, polygon->has);
    dio_surface before = surface_of(mesh, index), after = surface_of(again, index);
    assert_int_equal(!before.image, !after.image);
    after.image = before.image;
    if (!before.image && !(polygon->has & DIO_HAS_COLOURS))
        after.filling = before.filling; /* either way it is the polygon's colour */
    before.given = after.given = DIO_GIVEN(DIO_SURFACE_FIELDS) - 1;
    assert_true(dio_surface_equals(&before, &after));
    DIO_EACH_CORNER (corner, polygon) {
        assert_true(glms_vec3_eqv(dio_corner_position(mesh, corner), dio_corner_position(again, corner)));
        assert_true(!mesh->uvs.count || glms_vec2_eqv(mesh->uvs.items[corner], again->uvs.items[corner]));
        assert_true(!mesh->colours.count || mesh->colours.items[corner] == again->colours.items[corner]);
        if (dio_polygon_has_normals(mesh, polygon))
            assert_true(glms_vec3_dot(dio_unit_normal(mesh->normals.items[corner]),
                                      dio_unit_normal(again->normals.items[corner])) > 0.99999f);
    }
}

static void check_round_trip(dio_mesh *mesh) {
    save(mesh, "my copy.3do");
    dio_mesh *again = open_model("my copy.3do", (dio_load){0});
    assert_string_equal(messages, "");
    assert_int_equal(again->polygons.count, mesh->polygons.count);
    for (size_t i = 0; i < mesh->polygons.count; i++)
        check_same_polygon(mesh, again, i);
    dio_mesh_release(again);
    dio_mesh_release(mesh);
}

static void every_command_survives_writing(void **state) {
    dio_mesh *mesh =
        read_cleanly("phong 1\nvert 0.1 1e-7 12345.678\n" QUAD
                     "tint .1 .2 .3\nemissive .4 .5 .6\nspecular 1 .5 0 77\ncrease 33\nwinding cw\n"
                     "envmap chrome .25\ntile 2.5\nscroll -1 3\nfilter trilinear\nwrap clamp\nperspective "
                     "auto 2\nblend glenz\nopacity .7\n"
                     "wireframe hidden\nwirecolor 0 1 0\nshadow 0\ncolour .1 .9 .3\ncolour 2 1 1 0\n"
                     "poly 3 3 4 5 \"old wall.png\"\ntexvert 1 0 0\ntexvert 2 1 0\ntexvert 3 .3 1\nline 1 "
                     "5\npoint 2\nend");
    dio_surface first = surface_of(mesh, 0);
    assert_true(first.shininess == 77 && first.envmap_share == 0.25f && first.distortion == 2 &&
                first.wireframe == DIO_WIRE_HIDDEN);
    check_round_trip(mesh);
    assert_contains(test_read("my copy.3do"), "\nphong 1\n");
    assert_lacks(test_read("my copy.3do"), "  phong");
    check_round_trip(dio_shape_create("cylinder"));
}

static void a_lightmap_is_written_unless_it_has_coordinates_of_its_own(void **state) {
    dio_mesh *mesh = read_cleanly(QUAD "lightmap \"old wall.png\"\nend");
    save(mesh, "lit.3do");
    dio_mesh *again = open_model("lit.3do", (dio_load){0});
    assert_int_equal(surface_of(again, 0).lightmap->levels[0].width, 4);
    dio_mesh_release(again);

    DIO_RESIZE(mesh->lightmap_uvs, mesh->corners.count);
    dio_report report = {0};
    dio_model *model = dio_model_from_mesh(mesh);
    assert_true(dio_model_save(&(dio_save){.path = "map.3do", .report = &report}, model));
    assert_contains(test_report_text(&report), "cannot hold a map's lightmaps");
    assert_lacks(test_read("map.3do"), "lightmap");
    dio_model_release(model);
}

static void real_files_have_their_known_counts(void **state) {
    char *table = test_keep(dio_string_copy(test_read(test_corpus_path("3do/SOURCES.tsv"))));
    int checked = 0;
    for (char *line; (line = strsep(&table, "\n"));) {
        const char *columns[7];
        for (size_t i = 0; i < DIO_COUNT(columns); i++)
            columns[i] = strsep(&line, "\t");
        if (!strcasestr(columns[0], ".3do"))
            continue;
        dio_mesh *mesh = open_model(test_corpus_path(test_format("3do/%s", columns[0])), (dio_load){0});
        assert_string_equal(messages, "");
        assert_string_equal(test_format("%zu %zu %zu", mesh->positions.count, mesh->polygons.count,
                                        dio_mesh_triangle_count(mesh)),
                            test_format("%s %s %s", columns[4], columns[5], columns[6]));
        check_round_trip(mesh);
        checked++;
    }
    assert_true(checked > 0);
}

DIO_SUITE(3do, cmocka_unit_test(faults_are_named_with_their_place),
          cmocka_unit_test(one_run_reports_every_fault), cmocka_unit_test(likely_slips_are_warnings),
          cmocka_unit_test(corners_in_the_wrong_order_get_a_warning),
          cmocka_unit_test(a_polygon_that_crosses_itself_is_filled_by_the_even_odd_rule),
          cmocka_unit_test(vertices_count_from_one_unless_zero_is_used),
          cmocka_unit_test(commands_go_to_the_polygon_above_or_to_all),
          cmocka_unit_test(texverts_count_either_way_in_either_unit),
          cmocka_unit_test(slots_serve_polygons_that_name_no_image),
          cmocka_unit_test(norms_count_only_when_there_is_one_a_vertex),
          cmocka_unit_test(leftover_norms_reach_only_polygons_that_ask),
          cmocka_unit_test(a_model_by_itself_is_lit_unless_it_speaks_of_shade),
          cmocka_unit_test(every_command_survives_writing),
          cmocka_unit_test(a_lightmap_is_written_unless_it_has_coordinates_of_its_own),
          cmocka_unit_test(real_files_have_their_known_counts))

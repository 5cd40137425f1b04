#include "platform/isolation.h"
#include "tests/formats/model_checks.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#define STL_FACET \
    "facet normal 0 -1 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 5\nendloop\nendfacet\n"
#define PLY_VERTICES                                                                                  \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" \
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define PLY_FACES "element face 1\nproperty list uchar int vertex_indices\n"
#define PLY_BODY "end_header\n0 0 0 255 128 0\n1 0 0 0 0 0\n0 2 0 0 0 0\n"

static void assert_size(dio_model *model, float x, float y, float z) {
    assert_vector(model->bounds.max, x, y, z, 1e-5);
    dio_model_release(model);
}

static void stl_stands_up_and_ply_keeps_its_colours(void **state) {
    assert_size(model_from("a.STL", "solid a\n" STL_FACET "endsolid a\n"), 1, 5, 0);
    dio_model *model = model_from("a.ply", PLY_VERTICES PLY_FACES PLY_BODY "3 0 1 2\n");
    assert_int_equal(first_mesh(model)->colours.items[0], 0xffff8000);
    assert_size(model, 1, 2, 0);
    model = model_from("cloud.ply", PLY_VERTICES PLY_BODY);
    assert_int_equal(first_mesh(model)->polygons.count, 3);
    assert_size(model, 1, 2, 0);
    assert_contains(refusal_of_text("b.ply", PLY_VERTICES PLY_FACES PLY_BODY "3 0 1 7\n"), "vertex");
}

static void collada_is_upright_in_metres(void **state) {
    assert_size(
        model_from(
            "a.dae",
            "<COLLADA version='1.4.1'><asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>"
            "<library_geometries><geometry id='g'><mesh><source id='p'>"
            "<float_array id='a' count='9'>0 0 0 2 0 0 0 0 6</float_array><technique_common>"
            "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/>"
            "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>"
            "</source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
            "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles>"
            "</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id='s'>"
            "<node id='Sail'><instance_geometry url='#g'/></node></visual_scene></library_visual_scenes>"
            "<scene><instance_visual_scene url='#s'/></scene></COLLADA>"),
        1, 3, 0);
}

static void fbx_is_upright_in_metres(void **state) {
    assert_size(model_from("a.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                                    "GlobalSettings: {\nProperties70: {\n"
                                    "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                                    "P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
                                    "P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
                                    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",10\n}\n}\n"
                                    "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\n"
                                    "Vertices: *9 {\na: 0,0,0,10,0,0,0,-20,30\n}\n"
                                    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
                                    "Model: 2, \"Model::Sail\", \"Mesh\" {\nVersion: 232\n}\n}\n"
                                    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n"),
                1, 3, 2);
}

static void a_3mf_is_upright_in_metres(void **state) {
    test_need_program("zip");
    test_write("_rels/.rels", "<Relationships><Relationship Target='/3D/a.model' Id='r' Type='http://"
                              "schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>");
    test_write("3D/a.model",
               "<model unit=\"inch\"><resources><object id='1' type='model'><mesh><vertices>"
               "<vertex x='0' y='0' z='0'/><vertex x='10' y='0' z='0'/><vertex x='0' y='0' z='100'/>"
               "</vertices><triangles><triangle v1='0' v2='1' v3='2'/></triangles></mesh></object>"
               "</resources><build><item objectid='1'/></build></model>");
    test_run_ok("zip -qrD a.3mf _rels 3D");
    assert_size(load_model("a.3mf"), 0.254f, 2.54f, 0);
}

static void an_fbx_skin_follows_its_clip(void **state) {
    dio_model *model = load_model(sample_path("FBX/huesitos.fbx"));
    assert_true(model->parts.items->bindings.count > 1);
    const dio_clip *clip = model->clips.items;
    dio_box start = measure_clip(model, clip->name, 0).box,
            later = measure_clip(model, clip->name, clip->duration / 2).box;
    float size = glms_vec3_distance(start.min, start.max);
    assert_true(glms_vec3_distance(start.max, later.max) + glms_vec3_distance(start.min, later.min) >
                size / 50);
    assert_true(glms_vec3_distance(later.min, later.max) < 2 * size);
    dio_model_release(model);
}

static void files_cut_short_are_refused(void **state) {
    static const char *const names[][2] = {{"FBX/box.fbx", "a.fbx"},
                                           {"Collada/cube_triangulate.dae", "a.dae"},
                                           {"STL/Spider_binary.stl", "a.stl"},
                                           {"PLY/cube_binary.ply", "a.ply"},
                                           {"3MF/box.3mf", "a.3mf"}};
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        dio_bytes whole = test_read_bytes(sample_path(names[i][0]));
        test_write_bytes(names[i][1], whole.data, whole.size);
        dio_model_release(load_model(names[i][1]));
        assert_refused_when_cut(names[i][1], whole.size * 9 / 10, 6);
    }
}

static void misbehave(const void *how, FILE *output) {
    if (!strcmp(how, "crash"))
        raise(SIGSEGV);
    for (volatile bool hangs = !strcmp(how, "hang"); hangs;) {
    }
    while (!strcmp(how, "flood"))
        fputs("more", output);
    fputs(fopen("a.txt", "re") ? "opened" : "shut", output);
}

static int outcome_of(const char *how) {
    dio_isolated result = dio_run_isolated(misbehave, how, (dio_isolation_limits){1, 1 << 28, 1 << 20});
    bool is_shut = result.size == 4 && !memcmp(result.data, "shut", 4);
    free(result.data);
    return result.outcome == DIO_ISOLATED_FINISHED && !is_shut ? -1 : (int)result.outcome;
}

static void *finish_several(void *failures) {
    for (int i = 0; i < 5; i++)
        *(int *)failures += outcome_of("behave") != DIO_ISOLATED_FINISHED;
    return NULL;
}

static void isolated_work_can_neither_harm_nor_open_files(void **state) {
    test_write("a.txt", "");
    pthread_t other;
    int failures = 0;
    pthread_create(&other, NULL, finish_several, &failures);
    int outcomes[] = {outcome_of("crash"), outcome_of("flood"), outcome_of("hang")};
    pthread_join(other, NULL);
    assert_int_equal(failures, 0);
    assert_int_equal(outcomes[0], DIO_ISOLATED_CRASHED);
    assert_int_equal(outcomes[1], DIO_ISOLATED_TOO_LARGE);
    assert_int_equal(outcomes[2], DIO_ISOLATED_TOO_SLOW);
}

DIO_SUITE(assimp, cmocka_unit_test(stl_stands_up_and_ply_keeps_its_colours),
          cmocka_unit_test(collada_is_upright_in_metres), cmocka_unit_test(fbx_is_upright_in_metres),
          cmocka_unit_test(a_3mf_is_upright_in_metres), cmocka_unit_test(an_fbx_skin_follows_its_clip),
          cmocka_unit_test(files_cut_short_are_refused),
          cmocka_unit_test(isolated_work_can_neither_harm_nor_open_files))

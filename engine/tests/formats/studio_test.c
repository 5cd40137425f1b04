/* 3DS and ASE. */
#include "tests/formats/model_checks.h"

/* Returns where the chunk starts, for close_chunk to fill in its length. */
static size_t open_chunk(byte_builder *file, int id) {
    put(file, "si", id, 0);
    return file->count - 6;
}

static void close_chunk(byte_builder *file, size_t start) {
    for (int i = 0; i < 4; i++)
        file->items[start + 2 + i] = (uint8_t)((file->count - start) >> 8 * i);
}

/* Two faces at a right angle, facing +Z and +X in the file. Only the second has a material. */
static void write_3ds(int first_mask, int second_mask, int last_vertex, bool spins) {
    byte_builder file = {0};
    size_t open[5] = {open_chunk(&file, 0x4d4d)};
    open[1] = open_chunk(&file, 0x3d3d);
    put(&file, "si f", 0x0100, 10, 4.0);
    put(&file, "si siz si sibbb si sif", 0xafff, 47, 0xa000, 10, "Red", 0xa020, 15, 0x11, 9, 255, 0, 0,
        0xa050, 16, 0x31, 10, 0.25);
    open[2] = open_chunk(&file, 0x4000);
    put(&file, "z", "corner");
    open[3] = open_chunk(&file, 0x4100);
    put(&file, "si s fff fff fff fff", 0x4110, 56, 4, 0., 0., 0., 0., 2., 0., -1., 0., 0., 0., 0., -3.);
    open[4] = open_chunk(&file, 0x4120);
    put(&file, "s ssss ssss", 2, 0, 1, 2, 0, 1, 0, last_vertex, 0);
    put(&file, "si z ss si ii", 0x4130, 14, "RED", 1, 1, 0x4150, 14, first_mask, second_mask);
    for (int i = 1; i < 5; i++)
        close_chunk(&file, open[i]);
    if (spins) { /* twice round, clockwise from above, in 240 frames */
        put(&file, "si si siz sss", 0xb000, 95, 0xb002, 89, 0xb010, 19, "corner", 0, 0, -1);
        put(&file, "si sii i is ffff is ffff", 0xb021, 64, 0, 0, 0, 2, 0, 0, 0., 0., 0., 1., 240, 0, 4 * M_PI,
            0., 0., 1.);
    }
    close_chunk(&file, open[0]);
    save_bytes("a.3ds", &file);
}

static void a_3ds_keeps_its_size_materials_and_smoothing(void **state) {
    write_3ds(0, 0, 4, false);
    assert_contains(refusal_of("a.3ds"), "has a face with a vertex that does not exist");
    static const int masks[][3] = {{0, 0, false}, {0, 1, false}, {1, 2, false}, {3, 6, true}};
    for (size_t i = 0; i < DIO_COUNT(masks); i++) {
        write_3ds(masks[i][0], masks[i][1], 3, false);
        dio_model *model = load_model("a.3ds");
        assert_vector(model->bounds.min, -1, -3, -2, 1e-6);
        assert_int_equal(first_mesh(model)->polygons.items[1].colour, 0xffff0000);
        assert_float_equal(surface_at(model, 1)->opacity, 0.75, 1e-4);
        assert_int_equal(first_mesh(model)->normals.items[3].y > 0.1f, masks[i][2]);
        dio_model_release(model);
    }
    assert_refused_when_cut("a.3ds", SIZE_MAX, 300);
}

static void a_3ds_key_may_be_several_whole_turns(void **state) {
    write_3ds(0, 0, 3, true);
    dio_model *model = load_model("a.3ds");
    assert_float_equal(model->clips.items[0].duration, 8, 1e-6);
    assert_vector(measure_clip(model, "default", 5).box.min, 0, -3, -1, 1e-3);
    dio_model_release(model);
}

static const char *ase_with(const char *materials, const char *counts, const char *faces,
                            const char *ending) {
    return test_format(
        "*3DSMAX_ASCIIEXPORT 200\n%s\n*GROUP \"all {\" {\n*GEOMOBJECT {\n*NODE_NAME \"corner\"\n*MESH {\n%s\n"
        "*MESH_VERTEX_LIST {\n*MESH_VERTEX 0 0 0 0\n*MESH_VERTEX 1 0 2,5 0\n*MESH_VERTEX 2 -1 0 0\n"
        "*MESH_VERTEX 3 0 0 -3\n}\n*MESH_FACE_LIST {\n%s\n}\n}\n%s\n}\n}",
        materials, counts, faces, ending);
}

#define FACES(first, second) "*MESH_FACE 0: A: 0 B: 1 C: 2 " first "\n*MESH_FACE 1 A:1 B:0 C:3 AB: 1 " second

static void an_ase_is_read_by_its_lists_and_not_its_counts(void **state) {
    dio_model *model =
        model_from("a.ase", ase_with("", "*MESH_NUMVERTEX 1 *MESH_NUMFACES 1",
                                     FACES("*MESH_SMOOTHING *MESH_MTLID 4", "*MESH_SMOOTHING 0"),
                                     "*WIREFRAME_COLOR 0 0 1"));
    assert_int_equal(model->triangle_count, 2);
    assert_vector(model->bounds.min, -1, -3, -2.5, 1e-6);
    assert_int_equal(first_mesh(model)->polygons.items[1].colour, 0xff0000ff);
    assert_vector(first_mesh(model)->normals.items[0], 0, 1, 0, 1e-6);
    dio_model_release(model);
    assert_refused_when_cut("a.ase", SIZE_MAX, 500);

    assert_contains(refusal_of_text("b.ase", ase_with("", "*MESH_NUMFACES 2000000000", FACES("", ""), "")),
                    "b.ase:7:1: error: 2000000000 are declared, but 2 are listed");
    assert_contains(refusal_of_text("b.ase", ase_with("", "", "*MESH_FACE 0: A: 0 B: 1 C: 4", "")),
                    "b.ase:15:1: error: vertex 4 does not exist");
    assert_contains(refusal_of_text("b.ase", ase_with("", "*MESH_TVERTLIST {", FACES("", ""), "")),
                    "b.ase:7:18: error: this list is not closed");

    model =
        model_from("c.ase", ase_with("", "*MESH_FACEMAPLIST { *MESH_FACEMAP 0 { *MESH_FACEMAPVERT 0 0 0 } }",
                                     FACES("", ""), ""));
    assert_int_equal(model->triangle_count, 2);
    dio_model_release(model);
}

static void ase_faces_choose_submaterials_and_share_groups(void **state) {
    dio_model *model = model_from(
        "a.ase", ase_with("*MATERIAL_LIST { *MATERIAL { *SUBMATERIAL 0 { *MATERIAL_DIFFUSE 1 0 0 } "
                          "*SUBMATERIAL 1 { *MATERIAL_DIFFUSE 0 1 0 } } }",
                          "", FACES("*MESH_SMOOTHING 1,32 *MESH_MTLID 1", "*MESH_SMOOTHING 32 *MESH_MTLID 4"),
                          "*MATERIAL_REF 0"));
    assert_int_equal(first_mesh(model)->polygons.items[1].colour, 0xffff0000);
    assert_int_equal(first_mesh(model)->polygons.items[0].colour, 0xff00ff00);
    assert_vector(first_mesh(model)->normals.items[0], M_SQRT1_2, M_SQRT1_2, 0, 1e-6);
    dio_model_release(model);
}

static void ase_objects_keep_their_own_channels_and_motion(void **state) {
    const char *mesh = "*MESH_VERTEX_LIST { *MESH_VERTEX 0 0 0 0 *MESH_VERTEX 1 1 0 0 *MESH_VERTEX 2 0 1 0 } "
                       "*MESH_FACE_LIST { *MESH_FACE 0: A: 0 B: 1 C: 2 } ";
    dio_model *model = model_from(
        "a.ase", test_format("*3DSMAX_ASCIIEXPORT 200 *SCENE { *SCENE_FIRSTFRAME 30 } *MATERIAL_LIST { "
                             "*MATERIAL { *MAP_DIFFUSE { "
                             "*BITMAP \"a.png\" *UVW_U_TILING 2,0 *UVW_ANGLE 1,5707963 } } } "
                             "*GEOMOBJECT { *NODE_PARENT \"lift\" *MESH { %s } *MATERIAL_REF 0 } "
                             "*GEOMOBJECT { *MESH { %s *MESH_TVERTLIST { *MESH_TVERT 0 0.5 0.25 0 } "
                             "*MESH_TFACELIST { *MESH_TFACE 0 0 0 0 } } *MATERIAL_REF 0 } "
                             "*HELPEROBJECT { *NODE_NAME \"lift\" *TM_ANIMATION { *CONTROL_POS_TRACK { "
                             "*CONTROL_POS_SAMPLE 4800 0 0 0 *CONTROL_POS_SAMPLE 9600 0 0 6 } } }",
                             mesh, mesh));
    assert_false(first_mesh(model)->polygons.items[0].has & DIO_HAS_UVS);
    assert_float_equal(measure_clip(model, "default", 0.5).box.max.y, 3, 1e-5);
    assert_float_equal(measure_clip(model, "default", 0.5).box.min.y, 0, 0);
    vec2s uv = model->parts.items[1].mesh->uvs.items[0];
    /* The image turns clockwise, so its u runs down the surface. */
    assert_vector(dio_vec3(uv.x, uv.y, 0), 1, 0.5, 0, 1e-5);
    dio_model_release(model);
}

/* The ASE export of the same scene has the camera's aim worked out for every frame. */
static void a_3ds_object_follows_the_camera_that_it_hangs_from(void **state) {
    dio_model *keyed = load_model(sample_path("3DS/CameraRollAnimWithChildObject.3ds"));
    dio_model *sampled = load_model(sample_path("ASE/CameraRollAnimWithChildObject.ase"));
    for (int seconds = 0; seconds <= 4; seconds += 4) {
        dio_box box = measure_clip(sampled, "default", seconds).box;
        assert_vector(measure_clip(keyed, "default", seconds).box.max, box.max.x, box.max.y, box.max.z, 0.5);
    }
    dio_model_release(keyed);
    dio_model_release(sampled);
}

static void utf16_is_read_and_not_made_up(void **state) {
    dio_model *model = load_model(sample_path("ASE/ThreeCubesGreen_UTF16BE.ASE"));
    assert_int_equal(model->triangle_count, 36);
    assert_int_equal(model->parts.count, 1);
    dio_model_release(model);
}

static double height_under(const char *track, double seconds) {
    dio_model *model =
        model_from("a.ase", ase_with("", "", FACES("", ""), test_format("*TM_ANIMATION { %s }", track)));
    double height = measure_clip(model, "default", seconds).box.max.y;
    dio_model_release(model);
    return height;
}

static void keys_follow_their_tangents_and_easing(void **state) {
    /* The handles are at 1.6 and 6 - 3.2, and half way a Bezier curve weighs each by 3/8. */
    const char *bezier = "*CONTROL_POS_BEZIER { *CONTROL_BEZIER_POS_KEY 0 0 0 0  0 0 0  0 0 0.001 0 "
                         "*CONTROL_BEZIER_POS_KEY 4800 0 0 6  0 0 -0.002  0 0 0 0 }";
    assert_float_equal(height_under(bezier, 0.5), (3 * 1.6 + 3 * 2.8 + 6) / 8, 1e-4);
    /* Speeding up evenly all the way, it has gone a quarter of it in half the time. */
    const char *eased = "*CONTROL_POS_TCB { *CONTROL_TCB_POS_KEY 0 0 0 0  0 0 0 0 1 *CONTROL_TCB_POS_KEY "
                        "4800 0 0 8  0 0 0 0 0 }";
    assert_float_equal(height_under(eased, 0.5), 2, 1e-4);
}

static void both_formats_agree_on_a_camera(void **state) {
    dio_model *models[] = {load_model(sample_path("3DS/CameraRollAnim.3ds")),
                           load_model(sample_path("ASE/CameraRollAnim.ase"))};
    mat4s views[2];
    for (int i = 0; i < 2; i++) {
        dio_player *player = dio_player_create(models[i]);
        views[i] = dio_player_joint(player, models[i]->cameras.items[0].joint);
        dio_player_destroy(player);
    }
    for (int i = 0; i < 4; i++)
        assert_vector(glms_vec3(views[0].col[i]), views[1].col[i].x, views[1].col[i].y, views[1].col[i].z,
                      0.02);
    assert_float_equal(models[0]->cameras.items[0].view_angle, models[1]->cameras.items[0].view_angle, 1);
    dio_model_release(models[0]);
    dio_model_release(models[1]);
}

DIO_SUITE(studio, cmocka_unit_test(keys_follow_their_tangents_and_easing),
          cmocka_unit_test(both_formats_agree_on_a_camera),
          cmocka_unit_test(ase_objects_keep_their_own_channels_and_motion),
          cmocka_unit_test(a_3ds_object_follows_the_camera_that_it_hangs_from),
          cmocka_unit_test(a_3ds_key_may_be_several_whole_turns),
          cmocka_unit_test(a_3ds_keeps_its_size_materials_and_smoothing),
          cmocka_unit_test(an_ase_is_read_by_its_lists_and_not_its_counts),
          cmocka_unit_test(ase_faces_choose_submaterials_and_share_groups),
          cmocka_unit_test(utf16_is_read_and_not_made_up))

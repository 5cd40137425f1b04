#include "tests/formats/model_checks.h"

#include "formats/gltf/gltf_meshopt.h"
#include "platform/library.h"
#include "tests/render/linear.h"

#include <meshoptimizer.h>

#define ENCODER_FUNCTIONS(F) F(meshopt_encodeVertexBuffer)
DIO_LIBRARY(test_encoder, DIO_SONAME(meshoptimizer), ENCODER_FUNCTIONS);

enum { TRIANGLE, UVS, TIMES, MOVES, JOINTS, WEIGHTS, BINDS, SHARES };

/* Single quotes become double. */
static void write_json(const char *json) {
    char *text = test_keep(dio_string_copy(json));
    for (char *c = text; *c; c++)
        if (*c == '\'')
            *c = '"';
    test_write("a.gltf", text);
}

/* A document with the accessors above, and `rest` for its other members. */
static void write_gltf(const char *rest) {
    byte_builder data = {0};
    put(&data, "fff fff fff", 0., 0., 0., 1., 0., 0., 0., 1., 0.);
    put(&data, "ff ff ff ff fff fff", 0., 0., 1., 0., 0., 1., 0., 2., 0., 0., 0., 0., 0., 4.);
    put(&data, "bbbb bbbb bbbb", 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0);
    put(&data, "ffff ffff ffff", 1., 0., 0., 0., .25, .75, 0., 0., 1., 0., 0., 0.);
    for (int i = 0; i < 32; i++)
        put(&data, "f", i % 16 % 5 ? 0. : 1.);
    put(&data, "ff", 0., 1.);
    save_bytes("the data.bin", &data);
    write_json(
        test_format("{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],"
                    "'buffers':[{'uri':'the%%20data.bin','byteLength':288}],'bufferViews':[{'buffer':0,'"
                    "byteLength':288}],'accessors':["
                    "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
                    "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC2'},"
                    "{'bufferView':0,'byteOffset':60,'componentType':5126,'count':2,'type':'SCALAR'},"
                    "{'bufferView':0,'byteOffset':68,'componentType':5126,'count':2,'type':'VEC3'},"
                    "{'bufferView':0,'byteOffset':92,'componentType':5121,'count':3,'type':'VEC4'},"
                    "{'bufferView':0,'byteOffset':104,'componentType':5126,'count':3,'type':'VEC4'},"
                    "{'bufferView':0,'byteOffset':152,'componentType':5126,'count':2,'type':'MAT4'},"
                    "{'bufferView':0,'byteOffset':280,'componentType':5126,'count':2,'type':'SCALAR'}],%s}",
                    rest));
}

static dio_model *gltf_with(const char *rest) {
    write_gltf(rest);
    return load_model("a.gltf");
}

static const char *animation(const char *name, int node, const char *path, int output,
                             const char *interpolation) {
    return test_format("{'name':'%s','channels':[{'sampler':0,'target':{'node':%d,'path':'%s'}}],"
                       "'samplers':[{'input':%d,'output':%d,'interpolation':'%s'}]}",
                       name, node, path, TIMES, output, interpolation);
}

#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"

static void a_still_hierarchy_is_one_mesh_and_a_mirror_keeps_its_front(void **state) {
    dio_model *model = gltf_with(
        MESH ",'nodes':[{'translation':[0,0,3],'children':[1,2]},{'mesh':0},{'mesh':0,'scale':[-2,1,1]}]");
    assert_true(dio_model_is_still(model) && model->parts.count == 1);
    assert_vector(model->bounds.min, -2, 0, 3, 0);
    assert_float_equal(measure_model(model).volume, (0.5 + 1) * 3 / 3, 1e-6);
    dio_model_release(model);
}

static void tracks_move_the_right_node_though_names_repeat(void **state) {
    dio_model *model =
        gltf_with(test_format(MESH ",'nodes':[{'name':'x','mesh':0,'children':[1]},{'name':'x','children':[2]"
                                   "},{'name':'tip','mesh':0}],'animations':[%s,%s]",
                              animation("glide", 1, "translation", MOVES, "LINEAR"),
                              animation("jump", 1, "translation", MOVES, "STEP")));
    assert_int_equal(model->parts.count, 2);
    assert_int_not_equal(dio_model_find_joint(model, "tip", NULL), DIO_NONE);
    assert_float_equal(measure_clip(model, "glide", 0.5).box.min.z, 0, 0);
    assert_float_equal(measure_clip(model, "glide", 0.5).box.max.z, 1, 1e-6);
    assert_float_equal(measure_clip(model, "jump", 1.99).box.max.z, 0, 0);
    assert_float_equal(measure_clip(model, "jump", 2).box.max.z, 4, 0);
    dio_model_release(model);
}

static void morphs_apply_first_and_then_weighted_joints(void **state) {
    dio_model *model =
        gltf_with(test_format("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':%d,'WEIGHTS_0'"
                              ":%d},'targets':[{'POSITION':0}]}]}],"
                              "'skins':[{'joints':[2,3],'inverseBindMatrices':%d}],"
                              "'nodes':[{'children':[1,2]},{'mesh':0,'skin':0,'translation':[9,9,9]},{'"
                              "children':[3]},{}],'animations':[%s,%s]",
                              JOINTS, WEIGHTS, BINDS, animation("lean", 3, "translation", MOVES, "LINEAR"),
                              animation("swell", 1, "weights", SHARES, "LINEAR")));
    assert_vector(model->bounds.max, 1, 1, 0, 0);
    dio_player *player = dio_player_create(model);
    dio_player_play(player, (dio_playback){.clip = 0, .speed = 1}, 0);
    dio_player_pose(player, 2);
    dio_mesh *posed = dio_player_bake(player);
    assert_vector(posed->positions.items[0], 0, 0, 0, 0);
    assert_vector(posed->positions.items[1], 1, 0, 3, 1e-6);
    assert_vector(posed->positions.items[2], 0, 1, 4, 1e-6);
    assert_vector(measure_clip(model, "swell", 1).box.max, 1.5, 1.5, 0, 1e-6);
    dio_mesh_release(posed);
    dio_player_destroy(player);
    dio_model_release(model);
}

/* The same set three times over means the same, but four of its six joints would not. */
static void a_vertex_follows_more_than_four_joints(void **state) {
    static const char *const more[] = {"", ",'JOINTS_1':4,'WEIGHTS_1':5,'JOINTS_2':4,'WEIGHTS_2':5"};
    for (int i = 0; i < 2; i++) {
        dio_model *model = gltf_with(test_format(
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5%s}}]}],"
            "'skins':[{'joints':[2,3]}],'nodes':[{'children':[1,2,3]},{'mesh':0,'skin':0},"
            "{'translation':[4,0,0]},{}]",
            more[i]));
        dio_player *player = dio_player_create(model);
        dio_mesh *posed = dio_player_bake(player);
        assert_vector(posed->positions.items[1], 2, 0, 0, 1e-6);
        dio_mesh_release(posed);
        dio_player_destroy(player);
        dio_model_release(model);
        test_write("a.scn", "camera 2 0.5 4  0 0 -1  0 1 0  60\nobject a.gltf\nwinding auto\nend");
        test_run_ok("diorama render a.scn --size 64x64 %s a.png", i ? "--tolerance 8 --ref" : "-o");
    }
}

static void a_skin_needs_no_bind_matrices(void **state) {
    dio_model *model =
        gltf_with("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}}]}],"
                  "'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'skin':0,'children':[1,2]},{},{'translation'"
                  ":[0,0,4]}]");
    assert_vector(model->bounds.max, 1, 1, 4, 1e-6);
    dio_model_release(model);
}

/* The tangent is +Y, across the image's own. Its joint turns it to -X, where the map then leans to the light.
 */
static void joints_turn_tangents(void **state) {
    byte_builder data = {0};
    put(&data, "fff fff fff", -9., -9., 0., 9., -9., 0., 0., 9., 0.);
    for (int i = 0; i < 3; i++)
        put(&data, "fff ffff ff ffff bbbb", 0., 0., 1., 0., 1., 0., 1., i % 2 * 1., i < 2 ? 1. : 0., 1., 0.,
            0., 0., 0, 0, 0, 0);
    save_bytes("a.bin", &data);
    test_write_png("a.png", (dio_image){(dio_pixel[]){0xffcc80e6}, 1, 1, 1});
    write_json(
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin'}],"
        "'bufferViews':[{'buffer':0,'byteLength':36},{'buffer':0,'byteOffset':36,'byteLength':168,'"
        "byteStride':56}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':1,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':1,'byteOffset':12,'componentType':5126,'count':3,'type':'VEC4'},"
        "{'bufferView':1,'byteOffset':28,'componentType':5126,'count':3,'type':'VEC2'},"
        "{'bufferView':1,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC4'},"
        "{'bufferView':1,'byteOffset':52,'componentType':5121,'count':3,'type':'VEC4'}],"
        "'meshes':[{'primitives':[{'material':0,'attributes':"
        "{'POSITION':0,'NORMAL':1,'TANGENT':2,'TEXCOORD_0':3,'WEIGHTS_0':4,'JOINTS_0':5}}]}],"
        "'images':[{'uri':'a.png'}],'textures':[{'source':0}],'materials':[{'normalTexture':{'index':0}}],"
        "'skins':[{'joints':[1]}],'nodes':[{'mesh':0,'skin':0},{'rotation':[0,0,0.70710678,0.70710678]}]}");
    dio_float_image image = test_render_light(
        "", PHYSICAL FRONT "light distant 3 0 -4  1 1 1\nshadow 0\nobject a.gltf\nmetal 0\nspecular 0 0 0\n");
    assert_level(image, 32, 32, 1, 0.01f);
}

static void materials_keep_their_mask_and_texture_transform(void **state) {
    test_write_png("leaf one.png", (dio_image){(dio_pixel[]){0x20ffffff, 0xff000000}, 2, 1, 2});
    dio_model *model = gltf_with("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'"
                                 "material':0}]}],'nodes':[{'mesh':0}],"
                                 "'images':[{'uri':'leaf%20one.png'}],'textures':[{'source':0}],'"
                                 "extensionsUsed':['KHR_texture_transform'],"
                                 "'materials':[{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':"
                                 "[1,0.5,0,1],'baseColorTexture':{'index':0,"
                                 "'extensions':{'KHR_texture_transform':{'offset':[0.1,0.2],'scale':[2,3],'"
                                 "rotation':1.57079633}}}}}]");
    const dio_surface *surface = surface_at(model, 0);
    assert_true(surface->blend == DIO_BLEND_CUTOUT && surface->winding == DIO_WINDING_CCW && surface->shade);
    assert_int_equal(surface->image->texels[0], 0x20ffffff);
    assert_vector(surface->tint, 1, 0.7354, 0, 1e-4); /* half as much light */
    const vec2s *uvs = first_mesh(model)->uvs.items;  /* a quarter turn takes (1, 0) to (0, -1) */
    assert_vector(dio_vec3(uvs[0].x, uvs[1].x, uvs[2].x), 0.1, 0.1, 3.1, 1e-5);
    assert_vector(dio_vec3(uvs[0].y, uvs[1].y, uvs[2].y), 0.2, -1.8, 0.2, 1e-5);
    dio_model_release(model);
}

static void cubic_keys_follow_their_tangents(void **state) {
    byte_builder data = {0};
    put(&data, "fff fff fff ff", 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 2.);
    put(&data, "fff fff fff fff fff fff", 9., 9., 9., 0., 0., 0., 0., 0., 3., 0., 0., -1., 0., 0., 4., 9., 9.,
        9.);
    save_bytes("b.bin", &data);
    write_json("{'asset':{'version':'2.0'},'buffers':[{'uri':'b.bin','byteLength':116}],"
               "'bufferViews':[{'buffer':0,'byteLength':116}],'accessors':["
               "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
               "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':2,'type':'SCALAR'},"
               "{'bufferView':0,'byteOffset':44,'componentType':5126,'count':6,'type':'VEC3'}]," MESH
               ",'nodes':[{'mesh':0}],'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':'"
               "translation'}}],"
               "'samplers':[{'input':1,'output':2,'interpolation':'CUBICSPLINE'}]}]}");
    dio_model *model = load_model("a.gltf");
    /* Half way, Hermite's weights are 1/2 for each value, and 1/8 of the span for each slope. */
    assert_vector(measure_clip(model, "default", 1).box.min, 0, 0, 2 + 2.0 / 8 * (3 + 1), 1e-5);
    assert_vector(measure_clip(model, "default", 2).box.min, 0, 0, 4, 1e-5);
    dio_model_release(model);
}

/* The buffer is the bytes 0 0 0, 255 0 0, 0 51 0, and then 1, 7 8 9. */
static void packed_and_sparse_attributes_are_unpacked(void **state) {
    write_json(
        "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_mesh_quantization'],"
        "'buffers':[{'uri':'data:application/gltf-buffer;base64,AAAA/wAAADMAAQcICQ==','byteLength':13}],"
        "'bufferViews':[{'buffer':0,'byteLength':13},{'buffer':0,'byteLength':9,'byteStride':3}],'accessors':"
        "["
        "{'bufferView':0,'componentType':5120,'count':3,'type':'VEC3','sparse':{'count':1,"
        "'indices':{'bufferView':0,'byteOffset':9,'componentType':5121},'values':{'bufferView':0,'byteOffset'"
        ":10}}},"
        "{'bufferView':1,'componentType':5121,'normalized':true,'count':3,'type':'VEC2'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}],'nodes':[{'mesh':0}]}");
    dio_model *model = load_model("a.gltf");
    assert_vector(model->bounds.max, 7, 51, 9, 0);
    const vec2s *uvs = first_mesh(model)->uvs.items;
    assert_vector(dio_vec3(uvs[1].x, uvs[1].y, uvs[2].y), 1, 0, 0.2, 1e-6);
    dio_model_release(model);
}

static void one_mesh_may_have_two_skins(void **state) {
    dio_model *model = gltf_with(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}}]}],"
        "'skins':[{'joints':[1,2]},{'joints':[1,3]}],'nodes':[{'mesh':0,'skin':0,'children':[1,2,3,4]},{},"
        "{'translation':[0,0,4]},{'translation':[0,0,-5]},{'mesh':0,'skin':1}]");
    assert_float_equal(model->bounds.max.z, 4, 1e-6);
    assert_float_equal(model->bounds.min.z, -5, 1e-6);
    dio_model_release(model);
}

static void samplers_and_emissive_images_are_kept(void **state) {
    test_write_png("a.png", (dio_image){(dio_pixel[]){0xffff0000, 0xff0000ff}, 2, 1, 2});
    dio_model *model = gltf_with(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'nodes':[{'mesh':0}],'images':[{'uri':'a.png'}],'samplers':[{'magFilter':9728,'wrapS':33648}],"
        "'textures':[{'source':0,'sampler':0}],'materials':[{'emissiveFactor':[1,0.5,0],'emissiveTexture':{'"
        "index':0},"
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]");
    const dio_surface *surface = surface_at(model, 0);
    assert_int_equal(surface->filter, DIO_FILTER_NEAREST);
    assert_ptr_equal(surface->glow, surface->image);
    assert_true(surface->glow_layout.wrap[0] == DIO_WRAP_MIRROR &&
                surface->glow_layout.wrap[1] == DIO_WRAP_REPEAT);
    assert_vector(surface->emissive, 1, 0.5, 0, 0);
    dio_model_release(model);
}

static void damage_is_refused(void **state) {
    write_gltf(MESH ",'nodes':[{'mesh':1}]");
    assert_contains(refusal_of("a.gltf"), "a 'mesh' is missing, or is not the number of one of its 1 meshes");
    write_gltf(MESH ",'nodes':[{'mesh':0}],'extensionsRequired':['KHR_texture_basisu']");
    assert_contains(refusal_of("a.gltf"), "ktxdecompress");
    write_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':{'KHR_draco_mesh_"
               "compression':{'bufferView':0}}}]}],'nodes':[{'mesh':0}]");
    assert_contains(refusal_of("a.gltf"), "the Draco data of buffer view 0 is damaged");
    write_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}}]}],'skins':"
               "[{'joints':[0]}],'nodes':[{'mesh':0,'skin':0}]");
    assert_contains(refusal_of("a.gltf"), "uses a joint that its skin does not have");
    write_gltf(MESH ",'nodes':[{'mesh':0,'children':[1]},{'children':[0]}]");
    assert_contains(refusal_of("a.gltf"), "its nodes form a loop");
    write_gltf(MESH ",'nodes':[{'children':[1,1]},{'mesh':0}]");
    assert_contains(refusal_of("a.gltf"), "node 0 has a child that is missing, or has another parent");
    write_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':3}}]}],'nodes':[{'mesh':0}]");
    assert_contains(refusal_of("a.gltf"), "attributes that differ in length");
    write_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5,'WEIGHTS_1':"
               "5}}]}],'nodes':[{'mesh':0}]");
    assert_contains(refusal_of("a.gltf"), "one set of weights for each set of joints");
    write_gltf("'meshes':[{'primitives':[{'attributes':{'POSITION':1}}]}],'nodes':[{'mesh':0}]");
    assert_contains(refusal_of("a.gltf"), "mesh 0 has an attribute of the wrong type");
    test_write("the data.bin", "short");
    assert_contains(refusal_of("a.gltf"), "buffer 0 is cut short");
    assert_contains(refusal_of_text("b.gltf", "{\n\"asset\":"), "b.gltf:2:8: error: not valid JSON");
    assert_contains(refusal_of_text("b.gltf", "{\"asset\":{\"version\":\"1.0\"}}"), "only glTF 2");
    test_write("inner/b.gltf",
               "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"../the%20data.bin\"}]}");
    assert_contains(refusal_of("inner/b.gltf"), "--root");
}

static void real_files_are_read_whole_or_refused(void **state) {
    const char *box = sample_path("glTF2/BoxTextured-glTF-Binary/BoxTextured.glb");
    dio_model *model = load_model(box);
    assert_float_equal(measure_model(model).volume, 1, 1e-5);
    assert_non_null(surface_at(model, 0)->image);
    dio_model_release(model);
    assert_refused_when_cut(box, SIZE_MAX, 40);
    assert_contains(refusal_of(sample_path("glTF2/IndexOutOfRange/IndexOutOfRange.gltf")),
                    "vertices that it does not have");
}

static void names_cameras_and_lights_are_kept(void **state) {
    dio_model *model =
        gltf_with("'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':1.0}]}],'materials':[{},{"
                  "'name':'oak'}],"
                  "'extras':123456789012345678901234567890,'cameras':[{'type':'perspective','perspective':{'"
                  "yfov':0.5}}],"
                  "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':6.2831853,'"
                  "color':[1,0.5,0]}]}},"
                  "'nodes':[{'name':'House','mesh':0,'children':[2,1]},{'name':'Door','mesh':0},"
                  "{'name':'Eye','camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}},{'mesh':0}]");
    assert_true(dio_model_is_still(model) && model->triangle_count == 2);
    dio_part_piece door = model->parts.items[0].pieces.items[1];
    assert_true(door.joint == dio_model_find_joint(model, "Door", NULL) && door.first_polygon == 1 &&
                door.polygon_count == 1);
    assert_int_equal(model->joints.items[door.joint].parent, dio_model_find_joint(model, "House", NULL));
    assert_string_equal(model->material_names.items[surface_at(model, 0)->material - 1], "oak");
    assert_int_equal(model->cameras.items[0].joint, dio_model_find_joint(model, "Eye", NULL));
    assert_float_equal(model->cameras.items[0].view_angle, 28.648, 1e-3);
    assert_vector(model->lights.items[0].colour, 2, 1, 0, 1e-5);
    assert_float_equal(model->lights.items[0].outer_angle, 45, 1e-4);
    dio_model_release(model);
}

static void extensions_fill_the_physical_fields(void **state) {
    test_write_png("a.png", (dio_image){(dio_pixel[]){DIO_WHITE}, 1, 1, 1});
    write_gltf(
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_3':1},'material':0}]}]"
        ","
        "'nodes':[{'mesh':0}],'images':[{'uri':'a.png'}],'textures':[{'source':0}],'extensionsUsed':['EXT_"
        "unheard_of'],"
        "'materials':[{'pbrMetallicRoughness':{'roughnessFactor':0.25,'baseColorTexture':{'index':0}},"
        "'occlusionTexture':{'index':0,'strength':0.5,'extensions':{'KHR_texture_transform':{'texCoord':3,'"
        "scale':[4,4]}}},"
        "'emissiveFactor':[1,0.5,0],'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':8},"
        "'KHR_materials_transmission':{'transmissionFactor':0.75},'KHR_materials_ior':{'ior':1.33},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':0.5},'KHR_materials_anisotropy':{'anisotropyRotation':"
        "1.5707963}}}]");
    const char *messages;
    dio_model *model = try_model("a.gltf", &messages);
    assert_contains(messages, "warning: the extension EXT_unheard_of is not read");
    const dio_physical_surface *physical = &surface_at(model, 0)->physical;
    assert_vector(dio_vec3(physical->metal, physical->rough, physical->glass), 1, 0.25, 0.75, 0);
    assert_vector(dio_vec3(physical->ior, physical->coat, physical->anisotropy_angle), 1.33, 0.5, 90, 1e-4);
    assert_vector(surface_at(model, 0)->emissive, 8, 4, 0, 0);
    assert_true(physical->occlusion_map->layout.set == 1 && physical->occlusion_strength == 0.5f);
    assert_float_equal(first_mesh(model)->lightmap_uvs.items[1].x, 4, 0);
    dio_model_release(model);
}

static void a_glow_needs_no_colour_image(void **state) {
    test_write_png("a.png", (dio_image){(dio_pixel[]){0xff00ff00}, 1, 1, 1});
    dio_model *model =
        gltf_with("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
                  "'nodes':[{'mesh':0}],'images':[{'uri':'a.png'}],'textures':[{'source':0}],"
                  "'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}}]");
    dio_surface classic = dio_surface_resolve(surface_at(model, 0), NULL);
    assert_int_equal(dio_surface_uv_sets(&classic), 1);
    dio_model_release(model);
}

static void write_meshopt(size_t bytes_cut) {
    const float positions[] = {0, 0, 0, 2, 0, 0, 0, 3, 4};
    byte_builder data = {0};
    pad_to(&data, 1000);
    assert_null(test_encoder_load());
    data.count =
        test_encoder.meshopt_encodeVertexBuffer(data.items, data.count, positions, 3, 12) - bytes_cut;
    write_json(test_format("{'asset':{'version':'2.0'},'extensionsRequired':['EXT_meshopt_compression'],'"
                           "buffers':[{'uri':'a.bin'},{'byteLength':36}],"
                           "'bufferViews':[{'buffer':1,'byteLength':36,'extensions':{'EXT_meshopt_"
                           "compression':{'buffer':0,'byteLength':%zu,"
                           "'byteStride':12,'count':3,'mode':'ATTRIBUTES'}}}],"
                           "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],'"
                           "nodes':[{'mesh':0}]," MESH "}",
                           data.count));
    save_bytes("a.bin", &data);
}

static void meshopt_views_are_unpacked_whole_or_refused(void **state) {
    write_meshopt(0);
    dio_model *model = load_model("a.gltf");
    assert_vector(model->bounds.max, 2, 3, 4, 0);
    dio_model_release(model);
    write_meshopt(1);
    assert_contains(refusal_of("a.gltf"), "the meshopt data of buffer view 0 is damaged");
}

/* The stream is put together from the specification, with each kind of group, control and channel. */
static void the_second_meshopt_version_is_unpacked(void **state) {
    const uint8_t stream[] = {
        0xa1, 0xa4, 0xaf, 0xab,                   /* controls: narrow, wide, zero, zero; literals and zeros */
        0x01, 0x02, 0x00, 0x05,                   /* one bit each, and the second escapes to -3 */
        0x02, 0x24, 0,    0,    0,    0, 0, 0, 0, /* four bits each: 1 and 2 */
        0x02, 0x01, 0x02, 0x00,                   /* halves: 257 and -1 */
        0x21, 0x00,                               /* bits to flip, rotated by four */
        0,    0,    0,    0,    0,    0, 0, 0, 0, /* padding */
        10,   20,   30,   40,   0xff, 0, 7, 0, 1, 0, 0, 0, 0x00, 0x01, 0x42};
    const uint8_t wanted[] = {10, 21, 30, 40, 0,    2, 7, 0, 3, 0, 0, 0x10,
                              7,  23, 30, 40, 0xff, 1, 7, 0, 3, 0, 0, 0x10};
    uint8_t found[sizeof wanted];
    assert_true(dio_gltf_unpack_attributes((dio_gltf_bytes){stream, sizeof stream}, found, 2, 12));
    assert_memory_equal(found, wanted, sizeof wanted);
    for (size_t size = 1; size < sizeof stream; size++)
        assert_false(dio_gltf_unpack_attributes((dio_gltf_bytes){stream, size}, found, 2, 12));

    uint8_t colour[] = {8, 3, 0xfe, 0x0f}; /* four bits each */
    dio_gltf_undo_colour_filter(colour, 1, 4);
    assert_memory_equal(colour, ((uint8_t[]){13 * 17, 6 * 17, 7 * 17, 255}), 4);
}

static void a_large_mesh_that_is_repeated_is_not_copied(void **state) {
    enum { VERTICES = 60000, COPIES = 20 };
    byte_builder data = {0};
    put(&data, "fff fff fff", 0., 0., 0., 1., 0., 0., 0., 1., 0.);
    pad_to(&data, (size_t)12 * VERTICES);
    save_bytes("a.bin", &data);
    const char *nodes = "{'mesh':0}";
    for (int i = 1; i < COPIES; i++)
        nodes = test_format("%s,{'mesh':0,'translation':[0,0,%d]}", nodes, i);
    write_json(test_format(
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin'}],'bufferViews':[{'buffer':0,'byteLength':%d}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':%d,'type':'VEC3'}],'nodes':[%s]," MESH "}",
        12 * VERTICES, VERTICES, nodes));
    dio_model *model = load_model("a.gltf");
    assert_true(model->parts.count == COPIES && DIO_LAST(model->parts).mesh == first_mesh(model));
    assert_vector(model->bounds.max, 1, 1, COPIES - 1, 0);
    dio_model_release(model);
}

static void gloss_is_its_factor_times_its_map(void **state) {
    test_write_png("a.png", (dio_image){(dio_pixel[]){0xc8ffffff}, 1, 1, 1});
    dio_model *model =
        gltf_with("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
                  "'nodes':[{'mesh':0}],'images':[{'uri':'a.png'}],'textures':[{'source':0}],'materials':[{'"
                  "extensions':"
                  "{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.5,'specularGlossinessTexture'"
                  ":{'index':0}}}}]");
    const dio_physical_surface *physical = &surface_at(model, 0)->physical;
    assert_true(physical->metal == 0 && physical->rough == 1 && physical->rough_map->is_inverted);
    assert_int_equal(physical->rough_map->texture->texels[0] >> 24, 100);
    dio_model_release(model);
}

static void variants_are_skins(void **state) {
    dio_model *model = gltf_with("'extensions':{'KHR_materials_variants':{'variants':[{'name':'plain'},{'"
                                 "name':'red'}]}},'nodes':[{'mesh':0}],"
                                 "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]}}],'"
                                 "meshes':[{'primitives':[{'attributes':"
                                 "{'POSITION':0},'extensions':{'KHR_materials_variants':{'mappings':[{'"
                                 "material':0,'variants':[1]}]}}}]}]");
    assert_string_equal(model->skins.items[2].name, "red");
    dio_player *player = dio_player_create(model);
    for (int skin = 0; skin < 3; skin++) {
        dio_player_set_skin(player, skin);
        dio_player_pose(player, 0);
        assert_vector(dio_player_parts(player)->surfaces->colour, 1, skin < 2, skin < 2, 0);
    }
    dio_player_destroy(player);
    dio_model_release(model);
}

static void gpu_instances_stand_under_their_node(void **state) {
    dio_model *model = gltf_with(MESH ",'nodes':[{'mesh':0,'scale':[1,1,2],'extensions':{'EXT_mesh_gpu_"
                                      "instancing':{'attributes':{'TRANSLATION':3}}}}]");
    assert_int_equal(model->triangle_count, 2);
    assert_vector(model->bounds.max, 1, 1, 8, 0);
    dio_model_release(model);
}

static void a_mirrored_skin_keeps_its_front(void **state) {
    dio_model *model =
        gltf_with("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}}]}],"
                  "'skins':[{'joints':[1,1]}],'nodes':[{'mesh':0,'skin':0,'scale':[-1,1,1],'translation':[0,"
                  "0,3],'children':[1]},{}]");
    assert_float_equal(measure_model(model).volume, 0.5, 1e-6);
    dio_model_release(model);
}

static void far_nodes_keep_their_detail(void **state) {
    dio_model *model = gltf_with(
        MESH ",'nodes':[{'translation':[5000000.125,0,0],'children':[1]},{'mesh':0,'scale':[0.01,1,1]}]");
    assert_true(fabs(model->origin.x + model->bounds.min.x - 5000000.125) < 1e-4);
    assert_float_equal(model->bounds.max.x - model->bounds.min.x, 0.01, 1e-4);
    dio_model_release(model);
}

DIO_SUITE(gltf, cmocka_unit_test(gloss_is_its_factor_times_its_map),
          cmocka_unit_test(meshopt_views_are_unpacked_whole_or_refused),
          cmocka_unit_test(the_second_meshopt_version_is_unpacked), cmocka_unit_test(joints_turn_tangents),
          cmocka_unit_test(a_large_mesh_that_is_repeated_is_not_copied),
          cmocka_unit_test(a_glow_needs_no_colour_image), cmocka_unit_test(names_cameras_and_lights_are_kept),
          cmocka_unit_test(extensions_fill_the_physical_fields), cmocka_unit_test(variants_are_skins),
          cmocka_unit_test(gpu_instances_stand_under_their_node),
          cmocka_unit_test(a_mirrored_skin_keeps_its_front), cmocka_unit_test(far_nodes_keep_their_detail),
          cmocka_unit_test(cubic_keys_follow_their_tangents),
          cmocka_unit_test(packed_and_sparse_attributes_are_unpacked),
          cmocka_unit_test(one_mesh_may_have_two_skins),
          cmocka_unit_test(samplers_and_emissive_images_are_kept),
          cmocka_unit_test(a_vertex_follows_more_than_four_joints),
          cmocka_unit_test(a_skin_needs_no_bind_matrices),
          cmocka_unit_test(a_still_hierarchy_is_one_mesh_and_a_mirror_keeps_its_front),
          cmocka_unit_test(tracks_move_the_right_node_though_names_repeat),
          cmocka_unit_test(morphs_apply_first_and_then_weighted_joints),
          cmocka_unit_test(materials_keep_their_mask_and_texture_transform),
          cmocka_unit_test(damage_is_refused), cmocka_unit_test(real_files_are_read_whole_or_refused))

/* Reading and drawing maps, against values worked out from the format. */
#include "asset/map/map.h"
#include "render/clusters/map_visibility.h"
#include "scene/instances/packet.h"
#include "tests/runtime/opened.h"
#include "tests/worlds/small_map.h"

#include <string.h>

static const char lit_wall[] = "{\nmap $lightmap\n}\n{\nmap textures/t/plain.tga\nblendFunc filter\n}";

/* The scene's lines follow the map's. */
static dio_model *open_map(const char *wall_shader, const char *lines) {
    test_write_map(wall_shader);
    dio_scene *scene = test_open_scene(test_format("object maps/small.bsp\nname map\n%s\nend\n", lines));
    return dio_node_model(scene, test_node("map"));
}

static const dio_surface *wall_of(const dio_model *level) {
    return &level->parts.items[0].mesh->surfaces.items[1];
}

static void a_map_is_an_object_with_a_spawn_point(void **state) {
    open_map(lit_wall, "");
    dio_scene *scene = dio_runtime_scene(opened.runtime);
    assert_int_equal(dio_scene_census(scene).triangles, 5 * 2 + 32);
    dio_node camera = dio_scene_camera(scene);
    assert_at(dio_node_world_position(scene, camera), 0, 24 + 9 + 26, 0);
    assert_at(glms_quat_rotatev(dio_node_orientation(scene, camera), dio_vec3(0, 0, -1)), 1, 0, 0);
    assert_at(dio_node_bounds(scene, test_node("map/*1")).max, 616, 128, 64);
}

static void light_is_four_times_what_is_stored(void **state) {
    open_map(lit_wall, "camera 100 50 0  0 -1 0  0 0 -1  60");
    assert_middle(100, 100, 100); /* 200 x 128/255 */
    open_map(lit_wall, "camera 800 50 0  0 -1 0  0 0 -1  60");
    assert_middle(50, 100, 151); /* 200 x (64, 128, 192)/255 */
    open_map(lit_wall, "camera 550 50 0  1 0 0  0 1 0  60");
    assert_middle(200, 100, 49); /* (800, 400, 200) keeps its hue as (255, 127, 63) */
}

static void a_scenes_lights_and_fog_reach_a_map(void **state) {
    open_map(lit_wall, "camera 100 50 0  0 -1 0  0 0 -1  60\nlight distant 0 -1 0  0.25 0 0");
    assert_middle(150, 100, 100);
    open_map(lit_wall, "camera 100 50 0  0 -1 0  0 0 -1  60\nfog 0 0 1 100");
    assert_middle(50, 50, 178);
}

static void the_light_grid_lights_models(void **state) {
    const dio_map *map = open_map(lit_wall, "object box 0 0 -256\ncamera 0 5 -256  0 -1 0  0 0 -1  10")->map;
    dio_light_sample sample;
    assert_true(dio_map_light_at(map, dio_vec3(512, 512, -256), &sample));
    assert_int_equal(sample.ambient, 0xff50c878); /* 4 x (20, 50, 30) */
    assert_at(sample.towards, 0, 0, -1);
    assert_false(dio_map_light_at(map, dio_vec3(0, 9000, 0), &sample));
    dio_image picture = test_draw();
    vec3s top = dio_pixel_colour(test_pixel(picture, 16, 16));
    assert_float_equal(top.y - top.x, 0.5f * (200 - 40) / 255, 0.01);
}

static void common_scripts_become_plain_surfaces(void **state) {
    static const struct {
        const char *shader;
        bool is_plain;
    } cases[] = {
        {lit_wall, true},
        {"{\nmap textures/t/plain\ntcMod scale 2 3\n}\n{\nmap $lightmap\nblendFunc GL_ZERO GL_SRC_COLOR\n}\n"
         "{\nmap textures/t/absent\nblendFunc add\ndetail\n}",
         true},
        {"{\nmap textures/t/plain\nrgbGen vertex\n}", true},
        {"{\nmap textures/t/red\ntcMod scroll 1 0\n}\n{\nmap textures/t/plain\n}", true},
        {"{\nmap textures/t/plain\n}\n{\nmap textures/t/red\nalphaFunc GE128\n}", false},
        {"{\nmap textures/t/red\nalphaFunc GE128\n}\n{\nmap textures/t/plain\n}", false},
        {"{\nmap textures/t/plain\ntcMod scroll 1 0\n}", false},
        {"{\nmap textures/t/plain\nalphaFunc GE128\n}", false},
        {"polygonOffset\n{\nmap textures/t/plain\n}", false},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++)
        assert_int_equal(wall_of(open_map(cases[i].shader, ""))->layers == NULL, cases[i].is_plain);
}

static void stages_blend_as_their_scripts_say(void **state) {
    static const struct {
        const char *shader;
        int red, green, blue;
    } cases[] = {
        {"{\nmap textures/t/red\nblendFunc add\n}", 255, 51, 102},
        {"{\nmap textures/t/red\nblendFunc blend\n}", 64, 38, 76},
        {"{\nmap textures/t/plain\nblendFunc GL_DST_COLOR GL_SRC_COLOR\n}", 0, 80, 160},
        {"{\nmap textures/t/red\nalphaFunc GE128\n}", 0, 51, 102},
        {"{\nmap textures/t/red\nalphaFunc LT128\n}", 255, 0, 0},
        {"{\nmap textures/t/red\nalphaFunc GE128\ndepthWrite\n}\n{\nmap $lightmap\nblendFunc "
         "filter\ndepthFunc equal\n}",
         0, 51, 102},
        {"{\nmap $whiteimage\nrgbGen const ( 1 0.5 0.25 )\n}\n{\nmap $lightmap\nblendFunc filter\n}", 128, 64,
         32},
        {"{\nmap $whiteimage\nrgbGen oneMinusVertex\n}", 191, 127, 63},
        {"{ map $whiteimage\nrgbGen wave sin 0.5 0.25 0.25 1 }", 191, 191, 191},
        {"cull back\n{\nmap textures/t/red\n}", 0, 51, 102},
        {"cull none\n{\nmap textures/t/red\n}", 255, 0, 0},
        {"surfaceparm fog", 0, 51, 102},
        {"{ map $whiteimage rgbGen const ( 1 0 0 ) blendFunc add }", 255, 51, 102},
        {"{ map textures/t/red }\n}\ntextures/t/wall\n{\n{ map $whiteimage }", 255, 0, 0},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        open_map(cases[i].shader, "backcolour 0 0.2 0.4\ncamera 206 80 50  1 0 -1  0 1 0  4");
        assert_middle(cases[i].red, cases[i].green, cases[i].blue);
    }
}

static vec3s row_of(const dio_layer *layer, int row) {
    return dio_vec3(layer->transform[row][0], layer->transform[row][1], layer->transform[row][2]);
}

static void layers_follow_the_time(void **state) {
    dio_model *level =
        open_map("{\nanimMap 2 textures/t/red textures/t/plain\nrgbGen wave sawtooth 0 1 0 1\n"
                 "tcMod scale 2 4\ntcMod scroll 0.5 2\ntcMod turb 0 0.1 0.5 1\n}\n"
                 "{\nclampMap textures/t/red\ntcMod rotate 120\ntcMod stretch square 1 0.5 0 1\n"
                 "alphaGen wave triangle 1 0.5 0 1\nblendFunc blend\n}",
                 "");
    dio_map_animate(level->map, 0.75);
    const dio_layer *first = wall_of(level)->layers->items, *second = first + 1;
    assert_string_equal(first->image->name, "textures/t/plain.png");
    assert_int_equal(first->colour, 0xffbfbfbf);
    assert_at(row_of(first, 0), 2, 0, 0.375f);
    assert_at(row_of(first, 1), 0, 4, 0.5f);
    assert_float_equal(first->ripple_phase, 0.25, 1e-6);
    /* A quarter turn back about the middle, then twice the size. */
    assert_at(row_of(second, 0), 0, 2, -0.5f);
    assert_at(row_of(second, 1), -2, 0, 1.5f);
    assert_int_equal(second->colour >> 24, 128);
}

static void a_ripple_is_scaled_by_the_steps_after_it(void **state) {
    const dio_layer *layer =
        wall_of(
            open_map("{\nmap textures/t/red\ntcMod scale 5 5\ntcMod turb 0 1 0 1\ntcMod scale 0.5 2\n}", ""))
            ->layers->items;
    assert_true(layer->ripple_axes[0].x == 0.5f && layer->ripple_axes[1].y == 2 &&
                layer->ripple_axes[0].y == 0);
}

static void the_lowest_mount_wins_a_shaders_name(void **state) {
    test_write("over/scripts/z.shader", "textures/t/wall { { map $whiteimage } }");
    open_map("{ map textures/t/red }", "mount over\ncamera 206 80 0  1 0 0  0 1 0  4");
    assert_middle(255, 0, 0);
}

/* The floor is (50, 100, 151). The second eye is above the fog, and looks through 200 of it. */
static void fog_thickens_with_the_root_of_the_distance(void **state) {
    const char *scripts = "{ map $whiteimage }\n}\ntextures/t/fog\n{\nfogParms ( 1 0 0 ) 800";
    open_map(scripts, "camera 800 50 0  0 -1 0  0 0 -1  4");
    assert_middle(101, 75, 113);
    open_map(scripts, "camera 800 400 0  0 -1 0  0 0 -1  4");
    assert_middle(153, 50, 75);
}

/* From far off along -X, the reflection runs along -X too: (1216 / |(1216, 37, 1980)|)^4 is 0.075. */
static void a_highlight_comes_from_the_games_one_light(void **state) {
    open_map("{ map $whiteimage rgbGen const ( 0 0 0 ) }\n{ map $whiteimage blendFunc GL_SRC_ALPHA GL_ONE\n"
             "alphaGen lightingSpecular }",
             "camera 0 59 0  1 0 0  0 1 0  60\northo 10");
    assert_middle(19, 19, 19);
}

static void vertices_deform(void **state) {
    static const struct {
        const char *deform;
        float x, top;
    } cases[] = {{"wave 1e7 square 3 4 0.25 0", 249, 123},
                 {"move 0 0 2 sawtooth 0 10 0.5 0", 256, 133},
                 {"bulge 0 5 3.14159265", 251, 123},
                 {"autosprite", 320, 59}};
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        open_map(test_format("deformVertexes %s\n{ map $whiteimage }", cases[i].deform),
                 "camera 256 400 0  0 -1 0  0 0 -1  60");
        assert_true(dio_runtime_seek(opened.runtime, 0.5, 30, &opened.report));
        test_draw();
        dio_box box = dio_mesh_bounds(
            dio_node_model(dio_runtime_scene(opened.runtime), test_node("map"))->map->deformed.mesh);
        assert_float_equal(box.max.x, cases[i].x, 0.01);
        assert_float_equal(box.max.y, cases[i].top, 0.01);
    }
}

static void a_mirror_shows_what_is_behind_the_eye_and_a_portal_its_cameras_view(void **state) {
    const char *lines =
        "camera 206 60 0  1 0 0  0 1 0  4\nobject box 100 60 0  0 0 0  30 30 30\nshade 0\ncolour 0 1 0";
    open_map("portal\n{ map textures/t/red blendFunc blend }", lines);
    assert_middle(64, 191, 0);
    open_map("portal // remote\n{ map $whiteimage blendFunc blend alphaGen portal 1e6 }", lines);
    assert_middle(200, 100, 49); /* the door */
}

static void the_sky_box_is_the_right_way_round(void **state) {
    /* Each side's top left quarter is red, its top right green, and its bottom left blue. In the file's
     * axes, (s, t) is (-y, z) toward +X, (x, z) toward +Y, and (-y, -x) overhead. */
    open_map(lit_wall, "camera 0 80 0  1 0.5 -0.5  0 1 0  10");
    assert_middle(255, 0, 0);
    open_map(lit_wall, "camera 0 80 0  0.5 0.5 -1  0 1 0  10");
    assert_middle(0, 255, 0);
    open_map(lit_wall, "camera 0 80 0  0.5 1 -0.5  0 1 0  10");
    assert_middle(0, 0, 255);
    open_map(lit_wall, "camera 0 80 0  -0.5 1 0.5  0 1 0  10");
    assert_middle(0, 255, 0);
}

static size_t triangles_seen_from(dio_model *level, vec3s eye) {
    const dio_clusters *clusters = dio_mesh_clusters(level->parts.items[0].mesh, NULL, NULL);
    const uint16_t *masks = dio_map_potentially_visible(level->map, clusters, eye);
    size_t triangles = 0;
    for (size_t g = 0; g < clusters->groups.count; g++)
        for (uint32_t i = 0; i < clusters->groups.items[g].count; i++)
            if (masks[g] >> i & 1)
                triangles += clusters->clusters.items[clusters->groups.items[g].first + i].triangle_count;
    return triangles;
}

static void only_what_a_cell_sees_is_offered(void **state) {
    dio_model *level = open_map(lit_wall, "");
    assert_int_equal(triangles_seen_from(level, dio_vec3(511, 50, 0)), 3 * 2 + 32);
    assert_int_equal(triangles_seen_from(level, dio_vec3(513, 50, 0)), 2);
}

static size_t clusters_for_two_far_triangles(bool is_level) {
    dio_mesh *mesh = dio_mesh_create();
    dio_polygon triangle = {.corner_count = 3, .surface = dio_mesh_add_surface(mesh, &(dio_surface){0})};
    for (int far = 0; far < 2; far++) {
        dio_corner corners[3] = {0};
        for (int k = 0; k < 3; k++) {
            corners[k].position = dio_mesh_add_position(mesh, dio_vec3(100 * far + (k == 1), k == 2, 0));
            if (is_level)
                DIO_PUSH(mesh->lightmap_uvs, glms_vec2_zero());
        }
        dio_mesh_add_polygon(mesh, triangle, corners);
    }
    size_t count = dio_mesh_clusters(mesh, NULL, NULL)->clusters.count;
    dio_mesh_release(mesh);
    return count;
}

static void a_levels_clusters_span_no_gaps(void **state) {
    assert_int_equal(clusters_for_two_far_triangles(false), 1);
    assert_int_equal(clusters_for_two_far_triangles(true), 2);
}

static void a_missing_image_is_a_warning(void **state) {
    test_write_map("{\nmap textures/t/absent.tga\n}");
    assert_contains(test_try_scene("object maps/small.bsp\nend\n"),
                    "small.bsp: warning: image 'textures/t/absent.tga' is missing");
    assert_middle(128, 128, 128);
}

static const char *refusal_of(dio_bytes map, size_t size) {
    test_write_bytes("bad.bsp", map.data, size);
    const char *messages = test_try_file("bad.bsp");
    assert_null(opened.runtime);
    return messages;
}

static void damage_is_named(void **state) {
    static const struct {
        int lump, field;
        int32_t value;
        const char *message;
    } cases[] = {
        {2, 0, 0x7fc00000, "plane 0 has no unit normal"},
        {3, 1, 0, "node 0 has a child that does not exist or comes before it"},
        {4, 0, 2, "leaf 0 is in a cluster"},
        {4, 9, -1, "leaf 0 lists faces"},
        {5, 2, 99, "leaf face 2 names a face"},
        {7, 7, 99, "model 0 names faces"},
        {8, 2, 99, "brush 0 names sides or a shader"},
        {9, 0, -1, "brush side 0 names a plane"},
        {10, 11, 0x7f800000, "vertex 1 is not a number"},
        {11, 0, 4, "face 0 has an index past its last vertex"},
        {13, 3, -2, "face 0 names vertices"},
        {13, 3 * 26 + 24, 5, "face 3 is a patch"},
        {16, 0, 99, "no room for 99 clusters"},
        {0, 0, 0x207d207d, "entity 0 is not a list"},
    };
    dio_bytes map = test_write_map(lit_wall);
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        dio_bytes copy = {test_keep(dio_duplicate(map.data, map.size)), map.size};
        memcpy(test_map_lump(copy, cases[i].lump) + 4 * (size_t)cases[i].field, &cases[i].value, 4);
        assert_contains(refusal_of(copy, copy.size), cases[i].message);
    }
    for (size_t size = 1; size < map.size; size += 1 + size / 2)
        assert_contains(refusal_of(map, size), "cut short");
    assert_contains(refusal_of(map, map.size - 1), "cut short");
    map.data[4] = 38;
    assert_contains(refusal_of(map, map.size), "is a map for Quake II");
}

DIO_SUITE(bsp, cmocka_unit_test(a_levels_clusters_span_no_gaps),
          OPENING_TEST(a_map_is_an_object_with_a_spawn_point),
          OPENING_TEST(light_is_four_times_what_is_stored), OPENING_TEST(a_scenes_lights_and_fog_reach_a_map),
          OPENING_TEST(the_light_grid_lights_models), OPENING_TEST(common_scripts_become_plain_surfaces),
          OPENING_TEST(stages_blend_as_their_scripts_say), OPENING_TEST(layers_follow_the_time),
          OPENING_TEST(a_ripple_is_scaled_by_the_steps_after_it),
          OPENING_TEST(the_lowest_mount_wins_a_shaders_name),
          OPENING_TEST(fog_thickens_with_the_root_of_the_distance),
          OPENING_TEST(a_highlight_comes_from_the_games_one_light), OPENING_TEST(vertices_deform),
          OPENING_TEST(a_mirror_shows_what_is_behind_the_eye_and_a_portal_its_cameras_view),
          OPENING_TEST(the_sky_box_is_the_right_way_round), OPENING_TEST(only_what_a_cell_sees_is_offered),
          OPENING_TEST(a_missing_image_is_a_warning), OPENING_TEST(damage_is_named))

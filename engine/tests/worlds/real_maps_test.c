/* The fifty maps of OpenArena 0.8.1, where DIORAMA_MAPS holds them. */
#include "asset/map/map.h"
#include "formats/formats.h"
#include "physics/collision.h"
#include "physics/walk.h"
#include "rays/touch.h"
#include "runtime/runtime.h"
#include "scene/rotation.h"
#include "tests/support/harness.h"

#include <string.h>

static dio_files *mount_paks(bool with_images) {
    const char *paks[] = {test_maps_path("pak1-maps.pk3"), test_maps_path("pak0.pk3"),
                          test_maps_path("pak4-textures.pk3")};
    dio_files *files = dio_files_create();
    dio_report report = {0};
    for (int i = 0; i < (with_images ? 3 : 1); i++)
        assert_true(dio_files_mount(files, paks[i], &report));
    return files;
}

/* Of czest2ctf's triangles, 128 belong to triggers and to fog, and are not drawn. */
static void counts_match_the_files(void **state) {
    static const struct {
        const char *name;
        size_t triangles, cells, spawn_points;
    } maps[] = {{"q3dm6ish", 2621, 247, 11},         {"oa_dm4", 4093, 332, 7},
                {"oa_dm3", 7224 + 15296, 911, 9},    {"oa_dm5", 18340 + 22272, 584, 7},
                {"wrackdm17", 3087 + 5504, 495, 25}, {"czest2ctf", 36808 + 512 - 128, 1618, 6}};
    dio_files *files = mount_paks(true);
    for (size_t i = 0; i < DIO_COUNT(maps); i++) {
        dio_report report = {0};
        dio_model *level =
            dio_model_load(&(dio_load){.files = files, .report = &report},
                           dio_files_find(files, NULL, test_format("maps/%s.bsp", maps[i].name)));
        assert_string_equal(test_report_text(&report), "");
        size_t triangles = level->triangle_count, spawn_points = 0;
        DIO_EACH (piece, level->map->pieces)
            triangles += piece->model ? piece->model->triangle_count : 0;
        DIO_EACH (entity, level->map->entities)
            spawn_points += dio_entity_is_spawn_point(entity);
        assert_int_equal(triangles, maps[i].triangles);
        assert_int_equal(level->map->visibility.cell_count, maps[i].cells);
        assert_int_equal(spawn_points, maps[i].spawn_points);
        assert_true(level->map->light_grid.samples.count > 0);
        dio_model_release(level);
    }
    dio_files_destroy(files);
}

/* Straight from the planes, with none of the engine's collision code. */
static bool is_in_a_brush(const dio_solid *solid, vec3s centre, vec3s reach) {
    dio_box box = dio_box_around(centre, reach);
    DIO_EACH (brush, solid->brushes) {
        bool inside = dio_box_overlaps(box, brush->box) &&
                      brush->contents & (DIO_CONTENTS_SOLID | DIO_CONTENTS_BARRIER);
        for (uint32_t i = 0; inside && i < brush->plane_count; i++) {
            dio_plane plane = solid->planes.items[brush->first_plane + i];
            inside = dio_plane_height(plane, centre) < glms_vec3_dot(glms_vec3_abs(plane.normal), reach);
        }
        if (inside)
            return true;
    }
    return false;
}

static const dio_entity *any_spawn_point(const dio_map *map, uint64_t *seed) {
    for (;;) {
        const dio_entity *entity =
            &map->entities.items[(size_t)test_random(seed, 0, (double)map->entities.count)];
        if (dio_entity_is_spawn_point(entity))
            return entity;
    }
}

static void walk_at_random(dio_model *level, const char *name) {
    dio_scene *scene = dio_scene_create();
    dio_scene_add_object(scene, level);
    dio_obstacles obstacles = dio_obstacles_of(scene);
    obstacles.contents |= DIO_CONTENTS_BARRIER;
    dio_walker walker = {.gait = dio_map_gait};
    dio_stride stride = {0};
    uint64_t seed = 1;
    float travelled = 0;
    for (int step = 0; step < 10000; step++) {
        if (step % 1000 == 0) {
            dio_walker_place(&walker, dio_entity_eye(any_spawn_point(level->map, &seed)));
        }
        if (step % 40 == 0) {
            float heading = (float)test_random(&seed, 0, 2 * M_PI);
            stride = (dio_stride){dio_vec3(cosf(heading), 0, sinf(heading)), test_random(&seed, 0, 1) < 0.3};
        }
        if (step % 1000 == 700) /* as a jump pad might, only harder */
            walker.velocity = glms_vec3_scale(glms_vec3_add(stride.direction, dio_vec3(0, 0.3f, 0)), 20000);
        vec3s before = walker.feet;
        dio_walker_step(&walker, &obstacles, stride, 800, (float)test_random(&seed, 1.0 / 120, 1.0 / 30));
        travelled += glms_vec3_distance(before, walker.feet);

        dio_sweep here = {.collider = dio_walker_collider(&walker), .from = dio_walker_centre(&walker)};
        dio_hit hit;
        if (is_in_a_brush(level->parts.items[0].mesh->solid, here.from, here.collider.reach) ||
            dio_collide_sweep(&obstacles, &here, &hit))
            fail_msg("%s: inside a solid at step %d, at %g %g %g", name, step, here.from.x, here.from.y,
                     here.from.z);
        if (dio_map_cell_at(level->map, here.from) == DIO_NONE)
            fail_msg("%s: outside the level at step %d, at %g %g %g", name, step, here.from.x, here.from.y,
                     here.from.z);
    }
    if (travelled < 15000)
        fail_msg("%s: walked only %g units", name, travelled);
    dio_scene_destroy(scene);
}

static void a_random_walk_never_ends_in_a_solid(void **state) {
    dio_files *files = mount_paks(false);
    dio_file_list maps = dio_files_list(files, "maps", "bsp");
    assert_int_equal(maps.count, 50);
    DIO_EACH (file, maps) {
        dio_report report = {0};
        dio_model *level = dio_model_load(&(dio_load){.files = files, .report = &report}, *file);
        assert_lacks(test_report_text(&report), "error");
        walk_at_random(level, (*file)->path);
        dio_model_release(level);
    }
    DIO_FREE(maps);
    dio_files_destroy(files);
}

static void draw_views(dio_runtime *runtime, const char *name) {
    enum { WIDTH = 160, HEIGHT = 100, VIEWS = 6 };
    static dio_pixel pixels[2][WIDTH * HEIGHT];
    dio_scene *scene = dio_runtime_scene(runtime);
    const dio_map *map = dio_node_model(scene, dio_scene_first_map(scene))->map;
    dio_report report = {0};
    uint64_t seed = 2;
    int lit = 0, differing = 0;
    for (int view = 0; view < VIEWS; view++) {
        dio_node_set_position(scene, dio_scene_camera(scene), dio_entity_eye(any_spawn_point(map, &seed)));
        dio_node_set_rotation(scene, dio_scene_camera(scene),
                              dio_vec3(-10, (float)test_random(&seed, 0, 360), 0));
        assert_true(dio_runtime_advance(runtime, view, &report));
        for (int off = 0; off < 2; off++) {
            dio_target target = {.image = {pixels[off], WIDTH, HEIGHT, WIDTH}, .samples = 1};
            assert_true(dio_runtime_draw(runtime, &target, &(dio_draw_options){.culling_off = off}, &report));
        }
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            lit += pixels[0][i] != DIO_BLACK;
            differing += pixels[0][i] != pixels[1][i];
        }
    }
    if (lit < WIDTH * HEIGHT * VIEWS / 10 || differing > 0)
        fail_msg("%s: %d pixels are lit, and %d change with culling off", name, lit, differing);
}

static void every_map_draws_the_same_with_culling_off(void **state) {
    dio_files *files = mount_paks(false);
    dio_file_list maps = dio_files_list(files, "maps", "bsp");
    const char *paks[] = {test_maps_path("pak0.pk3"), test_maps_path("pak1-maps.pk3"),
                          test_maps_path("pak4-textures.pk3")};
    DIO_EACH (file, maps) {
        dio_report report = {0};
        dio_runtime *runtime = dio_runtime_open(
            &(dio_runtime_options){.file = (*file)->path, .mounts = paks, .mount_count = DIO_COUNT(paks)},
            &report);
        assert_lacks(test_report_text(&report), "error");
        draw_views(runtime, (*file)->path);
        dio_runtime_close(runtime);
    }
    DIO_FREE(maps);
    dio_files_destroy(files);
}

DIO_SUITE(real_maps, cmocka_unit_test(every_map_draws_the_same_with_culling_off),
          cmocka_unit_test(counts_match_the_files), cmocka_unit_test(a_random_walk_never_ends_in_a_solid))

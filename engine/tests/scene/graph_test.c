#include "asset/mesh/shapes.h"
#include "asset/model.h"
#include "render/frame/filter.h"
#include "scene/camera/view.h"
#include "scene/instances/packet.h"
#include "scene/rotation.h"
#include "tests/scene/vectors.h"
#include "tests/support/harness.h"

static dio_scene *scene;
static dio_model *box;

static int set_up(void **state) {
    scene = dio_scene_create();
    box = dio_model_from_mesh(dio_shape_create("box"));
    return test_enter(state);
}

static int tear_down(void **state) {
    dio_scene_destroy(scene);
    assert_int_equal(box->references, 1);
    dio_model_release(box);
    return test_leave(state);
}

static dio_node add_box(dio_node parent, vec3s position) {
    dio_node node = dio_scene_add_object(scene, box);
    dio_node_set_position(scene, node, position);
    assert_int_equal(dio_node_set_parent(scene, node, parent), DIO_PARENTED);
    return node;
}

static dio_surface coloured(float red) {
    return (dio_surface){.given = DIO_GIVEN(DIO_SURFACE_COLOUR), .colour = dio_vec3(red, 0, 0)};
}

static void a_removed_node_is_harmless(void **state) {
    dio_node parent = add_box(DIO_NO_NODE, dio_vec3(1, 0, 0)), child = add_box(parent, dio_vec3(0, 1, 0));
    dio_node_set_name(scene, child, "child");
    dio_node_remove(scene, parent);
    dio_node heirs[] = {add_box(DIO_NO_NODE, dio_vec3(5, 5, 5)), add_box(DIO_NO_NODE, dio_vec3(5, 5, 5))};

    assert_false(dio_node_exists(scene, parent) || dio_node_exists(scene, child));
    dio_node_set_position(scene, child, dio_vec3(9, 9, 9));
    dio_node_set_parent(scene, heirs[0], parent);
    dio_node_remove(scene, parent);
    assert_null(dio_node_model(scene, child));
    assert_true(dio_node_is_none(dio_scene_find(scene, DIO_NO_NODE, "child")));
    assert_int_equal(dio_scene_node_count(scene), 2);
    for (int i = 0; i < 2; i++)
        assert_at(dio_node_world_position(scene, heirs[i]), 5, 5, 5);
}

static void placement_runs_pivot_scale_rotate_translate(void **state) {
    dio_node door = add_box(DIO_NO_NODE, dio_vec3(10, 0, 0));
    dio_node_set_pivot(scene, door, (dio_dvec3){{-0.5, 0, 0}});
    dio_node_set_scale(scene, door, dio_vec3(2, 1, 1));
    dio_node_set_rotation(scene, door, dio_vec3(0, 450, 0));
    dio_node handle = add_box(door, dio_vec3(0.5f, 0, 0));

    assert_at(dio_node_rotation(scene, door), 0, 450, 0);
    assert_at(dio_node_world_position(scene, door), 10, 0, 0);
    assert_at(dio_node_world_position(scene, handle), 10, 0, -2);
    assert_at(dio_node_bounds(scene, door).min, 9.5f, -0.5f, -3);
    dio_node_set_world_position(scene, handle, dio_vec3(1, 2, 3));
    assert_at(dio_node_world_position(scene, handle), 1, 2, 3);
}

static void a_camera_looks_truly_under_a_mirrored_uneven_parent(void **state) {
    dio_node rig = dio_scene_add_group(scene), camera = dio_scene_add_camera(scene);
    dio_node_set_scale(scene, rig, dio_vec3(-3, 1, 0.5f));
    dio_node_set_rotation(scene, rig, dio_vec3(20, 30, 40));
    dio_node_set_parent(scene, camera, rig);
    dio_node_look_at(scene, camera, (dio_dvec3){{3, 0, 4}}, DIO_UP);
    dio_camera view = dio_node_view(scene, camera);
    assert_at(view.forward, 0.6f, 0, 0.8f);
    assert_at(view.up, 0, 1, 0);
    assert_at(view.right, -0.8f, 0, 0.6f);
}

static void a_target_is_followed_until_the_node_is_turned(void **state) {
    dio_node camera = dio_scene_add_camera(scene), ball = add_box(DIO_NO_NODE, dio_vec3(5, 0, 0));
    dio_node_set_target(scene, camera, ball);
    dio_node_set_position(scene, ball, dio_vec3(0, 0, 5));
    assert_at(dio_node_view(scene, camera).forward, 0, 0, 1);
    dio_node_set_rotation(scene, camera, dio_vec3(0, 90, 0));
    dio_scene_advance(scene, 1);
    assert_at(dio_node_view(scene, camera).forward, -1, 0, 0);
}

static void parents_cannot_loop_or_go_too_deep(void **state) {
    dio_node top = add_box(DIO_NO_NODE, dio_vec3(1, 0, 0)), last = top;
    for (int depth = 1; depth < DIO_MAX_DEPTH; depth++)
        last = add_box(last, dio_vec3(1, 0, 0));
    dio_node spare = dio_scene_add_group(scene);
    assert_int_equal(dio_node_set_parent(scene, top, last), DIO_PARENT_CYCLE);
    assert_int_equal(dio_node_set_parent(scene, top, top), DIO_PARENT_CYCLE);
    assert_int_equal(dio_node_set_parent(scene, spare, last), DIO_PARENT_TOO_DEEP);
    assert_int_equal(dio_node_set_parent(scene, top, spare), DIO_PARENT_TOO_DEEP);
    assert_at(dio_node_world_position(scene, last), DIO_MAX_DEPTH, 0, 0);
    assert_int_equal(dio_scene_layout(scene).count, DIO_MAX_DEPTH);
}

static void a_clone_has_its_own_names_and_targets(void **state) {
    dio_node chair = dio_scene_add_group(scene), seat = add_box(chair, dio_vec3(0, 1, 0));
    dio_node lamp = dio_scene_add_light(scene, DIO_LIGHT_SPOT);
    dio_node_set_parent(scene, lamp, chair);
    dio_node_set_target(scene, lamp, seat);
    dio_node_set_name(scene, seat, "seat");

    dio_node copy = dio_node_clone(scene, chair);
    assert_false(dio_node_set_name(scene, copy, "seat"));
    assert_true(dio_node_set_name(scene, copy, "chair2"));
    dio_node copied_seat = dio_scene_find(scene, DIO_NO_NODE, "chair2/seat");
    assert_true(dio_node_equals(copied_seat, dio_node_first_child(scene, copy)));
    assert_true(
        dio_node_equals(dio_node_target(scene, dio_node_next_sibling(scene, copied_seat)), copied_seat));
    assert_true(dio_node_equals(dio_scene_find(scene, DIO_NO_NODE, "seat"), seat));
    assert_string_equal(test_keep(dio_scene_nearest_path(scene, DIO_NO_NODE, "chiar2/set")), "chair2/seat");

    dio_node_set_parent(scene, copied_seat, DIO_NO_NODE);
    assert_string_equal(test_keep(dio_node_path(scene, copied_seat)), "chair2/seat");
    dio_node_remove(scene, copy);
    assert_null(dio_node_name(scene, copied_seat));
}

static void the_last_word_on_a_surface_is_the_one_seen(void **state) {
    dio_node group = dio_scene_add_group(scene), child = add_box(group, glms_vec3_zero());
    dio_surface first = coloured(0.25f), second = coloured(0.75f);
    dio_node_set_surface(scene, child, &first);
    dio_node_set_surface(scene, group, &second);
    assert_at(dio_node_surface(scene, child).colour, 0.75f, 0, 0);
    dio_node_set_surface(scene, child, &first);
    assert_at(dio_node_surface(scene, child).colour, 0.25f, 0, 0);
    dio_node_clear_surface(scene, child, first.given);
    assert_at(dio_node_surface(scene, child).colour, 0.75f, 0, 0);
}

static dio_frame frame_at(double time) {
    dio_scene_end_frame(scene);
    dio_scene_advance(scene, time);
    return dio_scene_begin_frame(scene, NULL, NULL, NULL);
}

static void only_what_moved_is_worked_on(void **state) {
    enum { COUNT = 1000 };
    dio_node nodes[COUNT];
    for (int i = 0; i < COUNT; i++)
        nodes[i] = add_box(DIO_NO_NODE, dio_vec3((float)i, 0, 0));
    dio_frame frame = frame_at(0);
    assert_int_equal(frame.loose_count, 0);
    assert_ptr_equal(frame.instances[0].surfaces, frame.instances[COUNT - 1].surfaces);
    uint64_t newest = frame.instances[COUNT - 1].stamp;

    dio_scene_advance(scene, 1);
    dio_node_set_position(scene, nodes[7], dio_vec3(0, 50, 0));
    frame = frame_at(1);
    assert_int_equal(frame.loose_count, 1);
    assert_at(dio_box_centre(frame.instances[frame.loose[0]].box), 0, 50, 0);
    size_t renewed = 0;
    for (size_t i = 0; i < frame.instance_count; i++)
        renewed += frame.instances[i].stamp > newest;
    assert_int_equal(renewed, 1);
}

static size_t count_still(dio_frame frame) {
    size_t count = 0;
    for (size_t i = 0; i < frame.instance_count; i++)
        count += frame.instances[i].still;
    return count;
}

static void what_stops_moving_returns_to_the_hierarchy(void **state) {
    dio_node group = dio_scene_add_group(scene), spinner = add_box(DIO_NO_NODE, glms_vec3_zero());
    for (int i = 0; i < 100; i++)
        add_box(group, dio_vec3((float)i, 0, 0));
    for (int step = 1; step <= 80; step++) {
        double time = step / 10.0;
        dio_scene_advance(scene, time);
        dio_node_set_rotation(scene, spinner, dio_vec3(0, (float)step, 0));
        if (step == 5 || step == 35)
            dio_node_set_position(scene, group, dio_vec3(0, (float)step, 0));
        if (step > 10 && step < 19) /* it makes no difference which frames are drawn */
            continue;
        dio_frame frame = frame_at(time);
        bool rests = step < 5 || (step >= 20 && step < 35) || step >= 60; /* the second wait is longer */
        assert_int_equal(count_still(frame), rests ? 100 : 0);
        assert_int_equal(frame.loose_count, rests ? 1 : 101);
    }
}

static void a_frames_bounds_leave_out_what_has_gone(void **state) {
    for (int i = 0; i < 100; i++)
        add_box(DIO_NO_NODE, dio_vec3((float)i, 0, 0));
    dio_node far = add_box(DIO_NO_NODE, dio_vec3(0, 0, 900));
    frame_at(0);
    dio_node_remove(scene, far);
    dio_frame frame = frame_at(0);
    assert_at(dio_frame_bounds(&frame).max, 99.5f, 0.5f, 0.5f);
}

static void workers_move_many_nodes_to_their_places(void **state) {
    enum { COUNT = 5000 };
    dio_node *nodes = test_keep(DIO_NEW(dio_node, COUNT)), group = dio_scene_add_group(scene);
    dio_node_set_position(scene, group, dio_vec3(0, 0, 7));
    for (int i = 0; i < COUNT; i++)
        nodes[i] = add_box(i % 2 ? group : DIO_NO_NODE, glms_vec3_zero());
    dio_pool *pool = dio_pool_create(3);
    for (int time = 1; time <= 3; time++) {
        dio_scene_advance(scene, time);
        for (int i = 0; i < COUNT; i++)
            dio_node_set_position(scene, nodes[i], dio_vec3((float)nodes[i].index, (float)time, 0));
        dio_frame frame = dio_scene_begin_frame(scene, NULL, NULL, pool);
        dio_layout layout = dio_scene_layout(scene);
        assert_int_equal(frame.loose_count, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            dio_node node = layout.owners[frame.loose[i]].node;
            float z = dio_node_is_none(dio_node_parent(scene, node)) ? 0 : 7;
            assert_at(glms_vec3_sub(dio_box_centre(frame.instances[frame.loose[i]].box),
                                    dio_vec3((float)node.index, 0, 0)),
                      0, (float)time, z);
        }
    }
    dio_pool_destroy(pool);
}

static void an_edited_mesh_moves_its_boxes(void **state) {
    add_box(DIO_NO_NODE, dio_vec3(10, 0, 0));
    frame_at(1);
    dio_mesh *mesh = box->parts.items[0].mesh;
    DIO_EACH (position, mesh->positions)
        position->y *= 8;
    dio_mesh_changed(mesh, DIO_CHANGED_POSITIONS);
    dio_frame frame = frame_at(2);
    assert_int_equal(frame.loose_count, 1);
    assert_at(frame.instances[frame.loose[0]].box.max, 10.5f, 4, 0.5f);
    assert_at(frame.instances[frame.loose[0]].clusters->box.max, 0.5f, 4, 0.5f);
}

static void a_transient_lasts_one_frame_in_its_latest_shape(void **state) {
    dio_mesh *mesh = box->parts.items[0].mesh;
    mesh->positions.items[0].y = 7;
    dio_mesh_changed(mesh, DIO_CHANGED_POSITIONS);
    dio_scene_show_model(scene, box, (dio_transform){.matrix = glms_translate_make(dio_vec3(3, 0, 0))}, NULL);
    dio_frame frame = dio_scene_begin_frame(scene, NULL, NULL, NULL);
    assert_int_equal(frame.loose_count, 1);
    assert_at(frame.instances[frame.loose[0]].box.max, 3.5f, 7, 0.5f);
    assert_int_equal(frame_at(0).loose_count, 0);
}

static void change_something(dio_node *nodes, size_t count, uint64_t *seed) {
    dio_node *node = &nodes[(size_t)test_random(seed, 0, (double)count)];
    dio_node other = nodes[(size_t)test_random(seed, 0, (double)count)];
    dio_surface surface = coloured((float)(int)test_random(seed, 0, 4) / 4);
    int choice = (int)test_random(seed, 0, 14);
    if (!dio_node_exists(scene, *node) && choice == 0 && dio_scene_node_count(scene) < count)
        *node = dio_node_clone(scene, other);
    else if (!dio_node_exists(scene, *node))
        *node = add_box(DIO_NO_NODE, test_random_vector(seed, -9, 9));
    else if (choice == 0)
        dio_node_remove(scene, *node);
    else if (choice < 4)
        dio_node_set_parent(scene, *node, choice == 1 ? DIO_NO_NODE : other);
    else if (choice < 6)
        dio_node_set_position(scene, *node, test_random_vector(seed, -9, 9));
    else if (choice < 7)
        dio_node_set_rotation(scene, *node, test_random_vector(seed, -180, 180));
    else if (choice < 10)
        dio_node_set_visible(scene, *node, choice > 7);
    else
        dio_node_set_surface(scene, *node, &surface);
}

static bool is_shown(dio_node node) {
    while (!dio_node_is_none(node) && dio_node_visible(scene, node))
        node = dio_node_parent(scene, node);
    return dio_node_is_none(node);
}

static void check_instance(const dio_frame *frame, const dio_layout *layout, uint32_t slot) {
    dio_node node = layout->owners[slot].node;
    const dio_instance *instance = &frame->instances[slot];
    mat4s world = dio_node_world(scene, node);
    for (int column = 0; column < 4; column++)
        assert_near(glms_vec3(instance->world.col[column]), glms_vec3(world.col[column]));
    assert_int_equal(instance->clusters != NULL, is_shown(node));
    dio_surface over = dio_node_surface(scene, node);
    if (instance->clusters && over.given)
        assert_near(instance->surfaces[0].colour, over.colour);
}

/* After any history, the packet leads to each object exactly once, as a fresh look at the tree finds it. */
static void the_packet_keeps_up_with_random_edits(void **state) {
    enum { COUNT = 200, FRAMES = 300 };
    dio_node nodes[COUNT] = {0};
    uint64_t seed = 3;
    for (int step = 0; step < FRAMES; step++) {
        for (int change = 0; change < 12; change++)
            change_something(nodes, COUNT, &seed);
        dio_frame frame = frame_at(floor(step / 3.0));
        dio_layout layout = dio_scene_layout(scene);
        bool *seen = test_keep(DIO_NEW(bool, layout.count));
        size_t reached = frame.loose_count;
        for (size_t i = 0; i < frame.loose_count; i++) {
            check_instance(&frame, &layout, frame.loose[i]);
            seen[frame.loose[i]] = true;
        }
        DIO_EACH (branch, layout.hierarchy->branches)
            for (int i = 0; i < DIO_BRANCHING; i++) {
                if (branch->children[i] >= 0)
                    continue;
                DIO_EACH_ITEM (slot, layout.hierarchy, ~branch->children[i]) {
                    if (!frame.instances[*slot].still)
                        continue;
                    check_instance(&frame, &layout, *slot);
                    assert_true(dio_box_holds(dio_child_box(branch, i), frame.instances[*slot].box));
                    assert_false(seen[*slot]);
                    reached++;
                }
            }
        assert_int_equal(reached, dio_scene_census(scene).objects);
    }
}

static void scales_past_the_largest_number_draw_nothing(void **state) {
    dio_node outer = add_box(DIO_NO_NODE, glms_vec3_zero()), inner = add_box(outer, glms_vec3_zero());
    dio_node_set_scale(scene, outer, dio_vec3(1e25f, 1e25f, 1e25f));
    dio_node_set_scale(scene, inner, dio_vec3(1e25f, 1e25f, 1e25f));
    dio_frame frame = frame_at(0);
    assert_int_equal(frame.instance_count, 1);
    assert_true(glms_vec3_isvalid(frame.camera.position) && glms_vec3_isvalid(frame.camera.forward));
}

static void the_supplied_camera_frames_everything_and_then_holds(void **state) {
    dio_scene_set_picture_size(scene, 200, 100);
    dio_node camera = dio_scene_camera(scene), node = add_box(DIO_NO_NODE, dio_vec3(100, 0, 0));
    vec3s from = glms_vec3_normalize(dio_vec3(0.5f, 0.4f, 0.77f));
    vec3s wanted = glms_vec3_add(dio_vec3(100, 0, 0), glms_vec3_scale(from, sqrtf(0.75f) / 0.5f));
    dio_scene_advance(scene, 1);
    dio_node_set_position(scene, node, glms_vec3_zero());
    dio_frame frame = frame_at(2);
    assert_near(frame.camera.position, wanted);
    assert_near(frame.camera.forward, glms_vec3_negate(from));
    assert_int_equal(dio_scene_census(scene).cameras, 0);
    assert_int_equal(frame.light_count, 1);
    assert_near(frame.lights[0].direction, frame.camera.forward);

    dio_node_remove(scene, camera);
    assert_at(glms_vec3_cross(frame_at(3).camera.position, from), 0, 0, 0);
}

static void rays_and_projection_agree(void **state) {
    dio_node camera = dio_scene_add_camera(scene);
    dio_node_lens(scene, camera)->view_angle = 90;
    dio_camera view = dio_node_view(scene, camera);
    assert_near(dio_view_ray(&view, dio_vec2(200, 0), 200, 100).direction,
                glms_vec3_normalize(dio_vec3(2, 1, -1)));
    vec2s point;
    assert_true(dio_view_project(&view, dio_vec3(5, -5, -10), 200, 100, &point));
    assert_at(dio_vec3(point.x, point.y, 0), 125, 75, 0);
    assert_false(dio_view_project(&view, dio_vec3(0, 0, 1), 200, 100, &point));

    dio_box aside = {dio_vec3(19, 0, -10), dio_vec3(19.5f, 1, -9.9f)};
    assert_int_equal(dio_view_test_box(&view, 2, aside), DIO_IN_VIEW);
    assert_int_equal(dio_view_test_box(&view, 1.8f, aside), DIO_BESIDE_VIEW);
    view.ortho_height = 10;
    assert_at(dio_view_ray(&view, dio_vec2(200, 0), 200, 100).origin, 10, 5, 0);
    assert_int_equal(dio_view_test_box(&view, 2, aside), DIO_BESIDE_VIEW);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
/* Against a plain walk of the tree, among namesakes that come, go and change places. */
static void a_name_is_found_first_under_any_node(void **state) {
    enum { COUNT = 60 };
    dio_scene *own = dio_scene_create();
    dio_node nodes[COUNT] = {0};
    uint64_t seed = 5;
    for (int round = 0; round < 3000; round++) {
        dio_node *node = &nodes[(int)test_random(&seed, 0, COUNT)],
                 other = nodes[(int)test_random(&seed, 0, COUNT)];
        const char name[] = {(char)('a' + (int)test_random(&seed, 0, 8)), 0};
        if (!dio_node_exists(own, *node)) {
            *node = dio_scene_add_group(own);
            dio_node scope = dio_scene_add_group(own);
            dio_node_set_scope(own, *node, scope);
            dio_node_set_name(own, *node, name);
            if (round % 7 == 0)
                dio_node_remove(own, scope);
        } else if (round % 19 == 0) {
            dio_node_remove(own, *node);
        } else {
            dio_node_set_parent(own, *node, other);
        }
        if (!dio_node_exists(own, other))
            continue;
        dio_node first = other;
        do
            first = dio_node_next_under(own, other, first);
        while (first.index && !(dio_node_name(own, first) && dio_node_name(own, first)[0] == name[0]));
        assert_int_equal(dio_scene_find(own, other, name).index, first.index);
    }
    dio_scene_destroy(own);
}

DIO_SUITE(graph, cmocka_unit_test(a_name_is_found_first_under_any_node), TEST(a_removed_node_is_harmless),
          TEST(placement_runs_pivot_scale_rotate_translate),
          TEST(a_camera_looks_truly_under_a_mirrored_uneven_parent),
          TEST(a_target_is_followed_until_the_node_is_turned), TEST(parents_cannot_loop_or_go_too_deep),
          TEST(a_clone_has_its_own_names_and_targets), TEST(the_last_word_on_a_surface_is_the_one_seen),
          TEST(only_what_moved_is_worked_on), TEST(a_frames_bounds_leave_out_what_has_gone),
          TEST(what_stops_moving_returns_to_the_hierarchy), TEST(workers_move_many_nodes_to_their_places),
          TEST(an_edited_mesh_moves_its_boxes), TEST(the_packet_keeps_up_with_random_edits),
          TEST(scales_past_the_largest_number_draw_nothing),
          TEST(the_supplied_camera_frames_everything_and_then_holds),
          TEST(a_transient_lasts_one_frame_in_its_latest_shape), TEST(rays_and_projection_agree))

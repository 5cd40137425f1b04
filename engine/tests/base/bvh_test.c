#include "rays/bvh.h"

#include "tests/support/harness.h"

static void check_node(const dio_bvh *bvh, const dio_box *boxes, uint32_t index, int depth, int *visits) {
    const dio_bvh_node *node = &bvh->nodes.items[index];
    assert_true(depth < DIO_BVH_DEPTH && node->count <= 4);
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        assert_true(dio_box_holds(node->box, boxes[bvh->items.items[i]]));
        visits[bvh->items.items[i]]++;
    }
    for (uint32_t child = node->first; !node->count && child < node->first + 2; child++) {
        assert_true(dio_box_holds(node->box, bvh->nodes.items[child].box));
        check_node(bvh, boxes, child, depth + 1, visits);
    }
}

static void every_box_is_held_once_however_they_lie(void **state) {
    enum { COUNT = 5000, SCATTERED = 0, HEAPED, EVER_FURTHER, LAYOUTS };
    uint64_t seed = 5;
    dio_box *boxes = test_keep(DIO_NEW(dio_box, COUNT));
    dio_bvh bvh = {0};
    for (int layout = SCATTERED; layout < LAYOUTS; layout++) {
        for (int i = 0; i < COUNT; i++) {
            double x = layout == HEAPED      ? 1
                       : layout == SCATTERED ? test_random(&seed, -9, 9)
                                             : exp2(test_random(&seed, -120, 127));
            vec3s at = dio_vec3((float)x, layout == SCATTERED ? (float)test_random(&seed, -9, 9) : 0, 0);
            boxes[i] = i % 7 ? (dio_box){at, glms_vec3_adds(at, 0.1f)} : DIO_EMPTY_BOX;
        }
        dio_bvh_build(&bvh, boxes, COUNT);
        int *visits = test_keep(DIO_NEW(int, COUNT));
        check_node(&bvh, boxes, 0, 1, visits);
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(visits[i], i % 7 != 0);
    }
    dio_bvh_build(&bvh, boxes, 1);
    assert_int_equal(bvh.nodes.count, 0);
    dio_bvh_free(&bvh);
}

DIO_SUITE(bvh, cmocka_unit_test(every_box_is_held_once_however_they_lie))

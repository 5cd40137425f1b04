/* The camera that a model is given: it holds all of it, and wastes little of the picture. */
#include "tests/app/samples.h"

typedef struct extent {
    int left, top, right, bottom; /* the margins that nothing was drawn in, in any frame */
    int width, height;
} extent;

static extent drawn_extent(const char *arguments, int frames) {
    test_run_ok(
        "rm -rf f; diorama render %s --transparent --lighting classic --aa 1 --frames %d -o f/%%d.png",
        arguments, frames);
    extent all = {9999, 9999, 9999, 9999, 0, 0};
    for (int frame = 0; frame < frames; frame++) {
        dio_image picture = test_read_picture(test_format("f/%d.png", frame));
        int drawn = 0;
        for (int y = 0; y < picture.height; y++)
            for (int x = 0; x < picture.width; x++)
                if (test_pixel(picture, x, y) >> 24) {
                    drawn++;
                    all = (extent){DIO_MIN(all.left, x),
                                   DIO_MIN(all.top, y),
                                   DIO_MIN(all.right, picture.width - 1 - x),
                                   DIO_MIN(all.bottom, picture.height - 1 - y),
                                   picture.width,
                                   picture.height};
                }
        assert_int_not_equal(drawn, 0);
    }
    return all;
}

/* The fit is nine tenths of one side; a few frames, and whole pixels, may miss the very extreme. */
static void assert_held_and_filled(const char *arguments, int frames) {
    extent e = drawn_extent(arguments, frames);
    assert_true(DIO_MIN(e.left, e.right) >= e.width * 0.04 && DIO_MIN(e.top, e.bottom) >= e.height * 0.04);
    assert_true(e.left + e.right <= e.width * 0.18 || e.top + e.bottom <= e.height * 0.18);
}

static const char *const sizes[] = {"200x100", "100x300", "100x100", "200x100 --rotate 90"};

static void any_shape_fills_any_picture_still_or_turning(void **state) {
    static const char *const objects[] = {"sphere", "box 0 0 0  0 0 0  10 1 1",
                                          "cylinder 0 0 0  0 0 20  1 12 1",
                                          "box 900 -70 3  10 30 0  8 0.5 8\nobject sphere 905 -67 0"};
    for (size_t i = 0; i < DIO_COUNT(objects); i++)
        for (size_t k = 0; k < DIO_COUNT(sizes); k++) {
            test_write("a.scn", test_format("object %s\nend\n", objects[i]));
            assert_held_and_filled(test_format("a.scn --size %s", sizes[k]), 1);
            assert_held_and_filled(test_format("a.scn --size %s --orbit 1 --fps 24", sizes[k]), 24);
        }
}

/* A unit triangle that is 6 higher at 0.5 s, and 4 to the right at 1 s. */
static void write_jumper(void) {
    static const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0.5f, 1, 0, 0, 0, 0, 6, 0, 4, 0, 0};
    test_write_bytes("a.bin", numbers, sizeof numbers);
    test_write("a.gltf",
               "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
               "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
               "\"materials\":[{\"doubleSided\":true}],\"buffers\":[{\"byteLength\":84,\"uri\":\"a.bin\"}],"
               "\"bufferViews\":[{\"buffer\":0,\"byteLength\":84}],\"accessors\":["
               "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
               "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5126,\"count\":3,\"type\":\"SCALAR\"},"
               "{\"bufferView\":0,\"byteOffset\":48,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
               "\"animations\":[{\"name\":\"jump\",\"samplers\":[{\"input\":1,\"output\":2}],"
               "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}]}");
}

static void an_animation_stays_in_the_picture(void **state) {
    write_jumper();
    test_write("play.lua", "scene:add('a.gltf'):play 'jump'\n");
    test_write("spin.lua", "scene:add('sphere', {scale = {3, 1, 1}}):turn({0, 0, 180}, 1)\n");
    for (size_t k = 0; k < DIO_COUNT(sizes); k++) {
        assert_held_and_filled(test_format("a.gltf --animation jump --fps 40 --size %s", sizes[k]), 40);
        extent turning =
            drawn_extent(test_format("a.gltf --animation jump --fps 4 --orbit 7 --size %s", sizes[k]), 28);
        assert_held_and_filled(test_format("play.lua --fps 40 --size %s", sizes[k]), 40);
        extent scripted = drawn_extent(test_format("spin.lua --fps 8 --size %s", sizes[k]), 8);
        assert_true(turning.left && turning.top && turning.right && turning.bottom);
        assert_true(scripted.left && scripted.top && scripted.right && scripted.bottom);
    }
}

static void a_view_names_the_side_to_look_from(void **state) {
    static const struct {
        const char *view;
        uint32_t colour;
    } cases[] = {
        {"0,0", 0x0000ff}, {"90,0", 0xff0000}, {"-270,0", 0xff0000}, {"0,90", 0x00ff00}, {"180,0", 0xffffff}};
    test_write("a.scn",
               "camera 0 0 50  0 0 1  0 1 0  60\nobject box 0 0 0  0 0 0  2 2 2\nshade 0\ncolour 1 1 1\n"
               "object box 1 0 0\nshade 0\ncolour 1 0 0\nobject box 0 1 0\nshade 0\ncolour 0 1 0\n"
               "object box 0 0 1\nshade 0\ncolour 0 0 1\nend\n");
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        test_run_ok("diorama render a.scn --size 33x33 --view %s -o a.png", cases[i].view);
        assert_int_equal(rgb_at(test_read_picture("a.png"), 16, 16), cases[i].colour);
    }
    assert_fails(test_run("diorama render a.scn --view 0,91 -o a.png"), 2, "an elevation from -90 to 90");
    assert_fails(test_run("diorama render a.scn --view 0,0 --camera c -o a.png"), 2, "only one of");
}

DIO_SUITE(framing, cmocka_unit_test(any_shape_fills_any_picture_still_or_turning),
          cmocka_unit_test(an_animation_stays_in_the_picture),
          cmocka_unit_test(a_view_names_the_side_to_look_from))

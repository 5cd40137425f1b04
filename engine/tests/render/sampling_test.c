/* Images at their edges, far off and at a slant. */
#include "tests/render/picture.h"

static float mean_green(dio_image image, int left, int top, int side) {
    float sum = 0;
    for (int y = top; y < top + side; y++)
        for (int x = left; x < left + side; x++)
            sum += dio_pixel_colour(image.pixels[y * image.stride + x]).y;
    return sum / (float)(side * side);
}

static void white_on_white_has_no_rim(void **state) {
    dio_pixel spots[16 * 16] = {0};
    for (int i = 0; i < 16 * 16; i += 7)
        spots[i] = DIO_WHITE;
    test_write_texture("spots.png", 16, 16, spots);
    const char *const blends[] = {"alpha", "mixed", "key", "cutout"}, *const filters[] = {"bilinear",
                                                                                          "trilinear"};
    for (size_t i = 0; i < DIO_COUNT(blends); i++) {
        dio_image image = test_render("",
                                      "backcolour 1 1 1\ncamera 0 1 0  0 -0.4 -1  0 1 0  60\n"
                                      "object plane 0 0 0  0 0 0  99 1 99\nshade 0\nimage spots.png\ntile 1\n"
                                      "blend %s\nopacity 1\nfilter %s",
                                      blends[i], filters[i % 2]);
        for (int y = 0; y < 64; y++)
            for (int x = 0; x < 64; x++)
                assert_grey(image, x, y, 1);
    }
}

static void a_railing_and_its_shadow_keep_their_coverage(void **state) {
    test_write_texture("rail.png", 8, 1, (dio_pixel[8]){DIO_WHITE, DIO_WHITE});
    const float repeats[] = {4, 0.37f, 0.01f};
    for (size_t i = 0; i < DIO_COUNT(repeats); i++) {
        dio_image image =
            test_render(i % 2 ? "--aa 4" : "", PARALLEL WALL "shade 0\nimage rail.png\nblend %s\ntile %g",
                        i % 2 ? "cutout" : "key", repeats[i]);
        assert_float_equal(mean_green(image, 0, 0, 64), 0.25f, 0.03f);
    }
    dio_image shadow =
        test_render("", PARALLEL
                    "light ambient 0 0 0\nlight distant 0 0 -1  1 1 1\nshadow 1\n" WALL
                    "colour 1 1 1\nobject plane 0 0 5  90 0 0  8 1 8\nimage rail.png\nblend key\ntile 0.001");
    assert_float_equal(mean_green(shadow, 8, 8, 48), 0.75f, 0.04f);
}

static void a_cutoff_is_where_holes_begin(void **state) {
    test_write_texture("faint.png", 2, 1, (dio_pixel[]){0x33ffffff, 0x66ffffff});
    dio_image image = test_render("", PARALLEL WALL "shade 0\nimage faint.png\nfilter nearest\ncutoff 0.3");
    assert_grey(image, 16, 32, 0);
    assert_grey(image, 48, 32, 1);
}

static void edges_never_show_the_rest_of_an_atlas(void **state) {
    dio_pixel atlas[16];
    for (int i = 0; i < 16; i++)
        atlas[i] = i == 5 ? 0xff00ff00 : 0xffff0000;
    test_write_texture("atlas.png", 4, 4, atlas);
    test_write(
        "tile.3do",
        "vert -2 -2 0\nvert 2 -2 0\nvert 2 2 0\nvert -2 2 0\nfilter nearest\npoly 4 1 2 3 4 atlas.png\n"
        "texvert 1 .251 .251\ntexvert 2 .499 .251\ntexvert 3 .499 .499\ntexvert 4 .251 .499\nend");
    dio_image image = test_render("--aa 4", FRONT "object tile.3do 0 0 0  20 30 17");
    assert_colour(image, 32, 32, 0, 1, 0);
    for (int i = 0; i < 64 * 64; i++)
        assert_int_equal(image.pixels[i] >> 16 & 255, 0);
}

static void stripes_at_a_slant_stay_apart_when_filtered_anisotropically(void **state) {
    static dio_pixel stripes[64 * 64];
    for (int i = 0; i < 64 * 64; i++)
        stripes[i] = i % 8 < 4 ? DIO_WHITE : DIO_BLACK;
    test_write_texture("stripes.png", 64, 64, stripes);
    /* A texel to a pixel across, and eight down. */
    const char *scene = PARALLEL "object plane 0 0 0  90 0 0  8 1 1\nshade 0\nimage stripes.png\nfilter";
    assert_grey(test_render("", "%s bilinear", scene), 33, 32, 0.5f);
    dio_image image = test_render("", "%s anisotropic", scene);
    for (int x = 0; x < 64; x++)
        assert_grey(image, x, 32, x % 8 < 4);
}

static void a_mirrored_image_turns_back_at_each_edge(void **state) {
    test_write_texture("halves.png", 2, 1, (dio_pixel[]){DIO_WHITE, DIO_BLACK});
    dio_image image =
        test_render("", PARALLEL WALL "shade 0\nimage halves.png\nfilter nearest\nwrap mirror\nscroll -1 0");
    assert_grey(image, 16, 32, 0);
    assert_grey(image, 48, 32, 1);
}

DIO_SUITE(sampling, cmocka_unit_test(white_on_white_has_no_rim),
          cmocka_unit_test(a_railing_and_its_shadow_keep_their_coverage),
          cmocka_unit_test(a_cutoff_is_where_holes_begin),
          cmocka_unit_test(edges_never_show_the_rest_of_an_atlas),
          cmocka_unit_test(stripes_at_a_slant_stay_apart_when_filtered_anisotropically),
          cmocka_unit_test(a_mirrored_image_turns_back_at_each_edge))

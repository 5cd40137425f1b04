#include "asset/texture/texture.h"

#include "tests/support/harness.h"

static dio_pixel texel(const dio_texture *texture, int level, int x, int y) {
    return texture->texels[texture->levels[level].offset + y * texture->levels[level].stride + x];
}

static dio_texture *texture_of(dio_pixel *pixels, int width, int height) {
    return dio_texture_create((dio_image){pixels, width, height, width}, NULL);
}

static void every_size_keeps_its_mean_and_repeats_into_the_apron(void **state) {
    uint64_t seed = 3;
    dio_pixel pixels[23 * 23];
    for (int size = 0; size < 23 * 23; size++) {
        int width = size % 23 + 1, height = size / 23 + 1;
        double mean = 0;
        for (int i = 0; i < width * height; i++) {
            pixels[i] = DIO_BLACK | (dio_pixel)test_random(&seed, 0, 256);
            mean += (double)(pixels[i] & 255) / (width * height);
        }
        dio_texture *texture = texture_of(pixels, width, height);
        assert_false(texture->has_alpha);
        int last = texture->level_count - 1;
        assert_int_equal(texture->levels[last].width * texture->levels[last].height, 1);
        assert_float_equal((texel(texture, last, 0, 0) & 255), mean, 1.5);
        for (int y = 0; y < height + DIO_TEXTURE_APRON; y++)
            for (int x = 0; x < width + DIO_TEXTURE_APRON; x++)
                assert_int_equal(texel(texture, 0, x, y), pixels[y % height * width + x % width]);
        dio_texture_release(texture);
    }
}

static void unseen_colour_does_not_tint_smaller_levels(void **state) {
    dio_texture *texture = texture_of((dio_pixel[]){0xffff0000, 0x0000ff00, 0x0000ff00, 0x550000ff}, 2, 2);
    assert_true(texture->has_alpha);
    dio_texture *straight = dio_texture_prepare(texture, (dio_texture_style){.alpha = DIO_ALPHA_STRAIGHT});
    assert_int_equal(texel(straight, 1, 0, 0), 0x55bf0040);
    dio_texture_release(texture);
}

static void holes_take_their_neighbours_colour_and_follow_edits(void **state) {
    dio_pixel row[] = {0xff204080, DIO_BLACK, DIO_BLACK, DIO_BLACK,
                       DIO_BLACK,  DIO_BLACK, DIO_BLACK, DIO_BLACK};
    dio_texture *texture = texture_of(row, 8, 1), *keyed = dio_texture_keyed(texture);
    assert_int_equal(texel(keyed, 0, 1, 0), 0x00204080);
    assert_int_equal(texel(keyed, 0, 7, 0), 0x00204080);
    assert_int_equal(texel(keyed, 1, 0, 0), 0x80204080);
    assert_int_equal(texel(keyed, 1, 3, 0), 0x00204080);
    dio_texture_edit(texture).pixels[1] = 0xff204080;
    keyed = dio_texture_keyed(texture);
    assert_int_equal(texel(texture, 1, 0, 0), 0xff204080);
    assert_int_equal(texel(keyed, 1, 0, 0), 0xff204080);
    dio_texture_release(texture);
}

static void smaller_levels_of_a_cutout_hold_its_solid_share(void **state) {
    dio_pixel row[] = {0xc8ffffff, 0x64ffffff, 0x64ffffff, 0x64ffffff};
    dio_texture *texture = texture_of(row, 4, 1);
    dio_texture *cut =
        dio_texture_prepare(texture, (dio_texture_style){.alpha = DIO_ALPHA_STRAIGHT, .cutoff = 128});
    assert_int_equal(texel(cut, 0, 0, 0), row[0]);
    assert_int_equal(texel(cut, 2, 0, 0), 0x40ffffff);
    dio_texture_release(texture);
}

static void colours_are_averaged_as_light_and_data_as_numbers(void **state) {
    dio_pixel chequer[] = {DIO_WHITE, DIO_BLACK, DIO_BLACK, DIO_WHITE};
    for (int height = 1; height <= 2; height++) {
        dio_texture *texture = texture_of(chequer, 2, height);
        dio_texture *colour = dio_texture_prepare(texture, (dio_texture_style){.content = DIO_CONTENT_SRGB});
        assert_ptr_equal(colour, texture);
        assert_int_equal(texel(dio_texture_prepare(texture, (dio_texture_style){0}), 1, 0, 0), 0xff808080);
        assert_int_equal(texel(colour, 1, 0, 0), 0xffbcbcbc); /* 0.5 is 188 in sRGB */
        dio_texture_release(texture);
    }
}

static void normals_keep_their_spread(void **state) {
    /* 20 degrees to either side: their mean is cos 20 long, so the spread is root(2 (1 - 0.94) / 0.94). */
    dio_texture *texture = texture_of((dio_pixel[]){0xffab80f7, 0xff5480f7}, 2, 1);
    dio_pixel mean =
        texel(dio_texture_prepare(texture, (dio_texture_style){.content = DIO_CONTENT_NORMALS}), 1, 0, 0);
    assert_int_equal(mean & 255, 255);
    assert_float_equal((1 - (float)(mean >> 24) / 255), 0.358f, 0.01f);
    dio_texture_release(texture);
}

DIO_SUITE(texture, cmocka_unit_test(smaller_levels_of_a_cutout_hold_its_solid_share),
          cmocka_unit_test(colours_are_averaged_as_light_and_data_as_numbers),
          cmocka_unit_test(normals_keep_their_spread),
          cmocka_unit_test(every_size_keeps_its_mean_and_repeats_into_the_apron),
          cmocka_unit_test(unseen_colour_does_not_tint_smaller_levels),
          cmocka_unit_test(holes_take_their_neighbours_colour_and_follow_edits))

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
    assert_int_equal(texel(texture, 1, 0, 0), 0x55bf0040);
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
    dio_texture_refresh(texture);
    assert_int_equal(texel(texture, 1, 0, 0), 0xff204080);
    assert_int_equal(texel(keyed, 1, 0, 0), 0xff204080);
    dio_texture_release(texture);
}

static void a_thin_fence_does_not_vanish_in_smaller_levels(void **state) {
    dio_pixel row[16] = {[0] = DIO_WHITE, [4] = DIO_WHITE, [8] = DIO_WHITE, [12] = DIO_WHITE};
    dio_texture *texture = texture_of(row, 16, 1), *keyed = dio_texture_keyed(texture);
    for (int level = 0; level < keyed->level_count; level++)
        assert_true(texel(keyed, level, 0, 0) >> 24 >= 128);
    assert_int_equal(texel(keyed, 1, 1, 0) >> 24, 0);
    dio_texture_release(texture);
}

DIO_SUITE(texture, cmocka_unit_test(a_thin_fence_does_not_vanish_in_smaller_levels),
          cmocka_unit_test(every_size_keeps_its_mean_and_repeats_into_the_apron),
          cmocka_unit_test(unseen_colour_does_not_tint_smaller_levels),
          cmocka_unit_test(holes_take_their_neighbours_colour_and_follow_edits))

/* What a window gives up to keep up with the display. */
#include "render/frame/pass.h"
#include "render/quality.h"
#include "tests/support/harness.h"

static const double refresh_ms = 16;

/* Draws frames whose pixels take this long at full size with one sample. Returns the time of the last. */
static double settle(dio_quality *quality, double full_ms, double other_ms, int frames) {
    double ms = 0;
    while (frames--) {
        double side = dio_quality_resolution(*quality);
        ms = full_ms * side * side * (dio_quality_is_smooth(*quality) ? 2 : 1);
        dio_quality_adapt(quality, ms + other_ms, ms, refresh_ms);
    }
    return ms + other_ms;
}

static void it_settles_within_the_refresh_and_recovers(void **state) {
    for (int full_ms = 7; full_ms < 100; full_ms += 3) {
        dio_quality quality = {0};
        assert_in_range(settle(&quality, full_ms, 1, 60), 5, refresh_ms - 1);
        int step = quality.step;
        for (int frame = 0; frame < 30; frame++) {
            settle(&quality, full_ms, 1, 1);
            assert_int_equal(quality.step, step);
        }
        settle(&quality, 2, 1, 60);
        assert_true(dio_quality_is_smooth(quality) && dio_quality_resolution(quality) == 1);
    }
}

static void a_hitch_or_a_slow_script_costs_no_pixels(void **state) {
    dio_quality quality = {0};
    settle(&quality, 2, 1, 10);
    settle(&quality, 500, 1, 1);
    assert_true(dio_quality_is_smooth(quality));
    settle(&quality, 4, 100, 60);
    assert_true(dio_quality_is_smooth(quality));
}

static void a_stretched_ramp_is_still_a_ramp(void **state) {
    dio_pixel small[3][16] = {0}, large[6][26];
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 13; x++)
            small[y][x] = DIO_BLACK | (dio_pixel)(20 * x) << 16 | (dio_pixel)(200 - 100 * y);
    for (int y = 0; y < 6; y++) {
        dio_kernels_for(DIO_SIMD_AUTO)
            ->enlarge_row((dio_image){*small, 13, 3, 16}, (dio_image){*large, 26, 6, 26}, y);
        for (int x = 0; x < 26; x++)
            assert_int_equal(large[y][x], DIO_BLACK | DIO_CLAMP(10 * x - 5, 0, 240) << 16 |
                                              DIO_CLAMP(225 - 50 * y, 0, 200));
    }
}

DIO_SUITE(window_quality, cmocka_unit_test(a_stretched_ramp_is_still_a_ramp),
          cmocka_unit_test(it_settles_within_the_refresh_and_recovers),
          cmocka_unit_test(a_hitch_or_a_slow_script_costs_no_pixels))

#include "render/post/meter.h"

#include "base/math.h"

#define MIDDLE 0.32     /* the mean of light/(1 + light) that is aimed for: high, since most rooms are pale */
#define MOST_STOPS 16   /* either way */
#define ADAPTATION 0.95 /* under 1, so that a cellar still looks darker than a garden */
#define BRIGHTEST_SUBJECT 3

typedef struct reading {
    float light, weight;
} reading;

static reading read_pixel(dio_light_image view, int x, int y) {
    dio_light_pixel pixel = dio_light_row(view, y)[x];
    float across = ((float)x + 0.5f) / (float)view.width, down = ((float)y + 0.5f) / (float)view.height;
    float luminance = 0.2126f * pixel[0] + 0.7152f * pixel[1] + 0.0722f * pixel[2];
    /* In a panorama, each pixel counts about as much as it covers of the sphere. */
    float weight = view.wraps ? down * (1 - down) : sqrtf(across * (1 - across) * down * (1 - down));
    return (reading){luminance, (1 - pixel[3]) * weight};
}

float dio_meter_exposure(dio_light_image view) {
    DIO_ARRAY(reading) readings = {0};
    double total = 0, square_roots = 0, fourth_roots = 0;
    for (int y = 0; y < view.height; y++)
        for (int x = 0; x < view.width; x++) {
            reading next = read_pixel(view, x, y);
            DIO_PUSH(readings, next);
            total += next.weight;
            square_roots += next.weight * sqrtf(next.light);
            fourth_roots += next.weight * sqrtf(sqrtf(next.light));
        }
    double stops = 0;
    for (int halving = 1; halving <= 18 && fourth_roots > 0; halving++) {
        float scale = (float)exp2(stops), sum = 0;
        DIO_EACH (each, readings)
            sum += each->weight * each->light * scale / (1 + each->light * scale);
        stops += ldexp(sum < MIDDLE * total ? MOST_STOPS : -MOST_STOPS, -halving);
    }
    DIO_FREE(readings);
    /* A lit thing in the dark would be burnt out to raise that mean. This level ignores what is black. */
    if (fourth_roots > 0)
        stops = fmin(stops, log2(BRIGHTEST_SUBJECT) - 4 * log2(square_roots / fourth_roots));
    return (float)(stops * ADAPTATION);
}

bool dio_picture_is_washed_out(dio_image picture) {
    enum { STEPS = 32, NEARLY_BLACK = 32, NEARLY_WHITE = 240 };
    int dark = 0, bright = 0, seen = 0;
    for (int i = 0; i < STEPS * STEPS; i++) {
        size_t x = (2 * (i % STEPS) + 1) * picture.width / (2 * STEPS),
               y = (2 * (i / STEPS) + 1) * picture.height / (2 * STEPS);
        dio_pixel pixel = picture.pixels[y * picture.stride + x];
        float peak = 255 * glms_vec3_max(dio_pixel_colour(pixel));
        if (pixel < DIO_BLACK)
            continue;
        seen++;
        dark += peak < NEARLY_BLACK;
        bright += peak > NEARLY_WHITE;
    }
    return dark > seen * 0.95 || bright > seen * 0.85;
}

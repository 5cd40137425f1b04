#include "render/frame/stars.h"

/* The top of a linear congruential generator, from -1 to 1. */
static float next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) * 0x1p-23f - 1;
}

/* Even over the sphere, and not of unit length. */
static vec3s random_direction(uint64_t *state) {
    vec3s point;
    do
        for (int i = 0; i < 3; i++)
            point.raw[i] = next_random(state);
    while (glms_vec3_norm2(point) > 1);
    return point;
}

void dio_stars_project(dio_stars *stars, const dio_background *background, const dio_view *view) {
    uint64_t state = background->star_seed;
    float focal = view->parallel ? (float)view->height : view->focal;
    stars->count = 0;
    for (uint32_t i = 0; i < background->star_count; i++) {
        float toward[3];
        dio_view_direction(view, random_direction(&state), toward);
        float magnitude = next_random(&state);
        float x = (float)view->width / 2 + focal * toward[0] / toward[2];
        float y = (float)view->height / 2 + focal * toward[1] / toward[2];
        if (toward[2] > 0 && x >= 0 && y >= 0 && x < (float)view->width && y < (float)view->height)
            DIO_PUSH(*stars, (dio_keyed){(uint32_t)x | (uint32_t)y << 16,
                                         70 + (uint32_t)(185 * magnitude * magnitude)});
    }
    dio_sort(stars);
}

size_t dio_stars_from_row(const dio_stars *stars, int row) {
    size_t low = 0, high = stars->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((int)(stars->items[middle].key >> 16) < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

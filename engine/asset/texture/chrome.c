/* The look of chrome is its sharp horizon: pale sky against dark ground, each fading away from it.
 * Only arithmetic and square roots are used, so the texels are the same on every machine. */
#include "asset/mesh/shapes.h"

#include <stdatomic.h>

enum { SIDE = 256 };

typedef struct stop {
    float height; /* the sine of the angle above the horizon */
    vec3s colour;
} stop;

static const stop BANDS[] = {
    {-1.00f, {{0.80f, 0.76f, 0.72f}}}, {-0.60f, {{0.56f, 0.48f, 0.41f}}}, {-0.22f, {{0.25f, 0.19f, 0.15f}}},
    {-0.02f, {{0.06f, 0.05f, 0.06f}}}, {0.01f, {{1.00f, 0.97f, 0.90f}}},  {0.16f, {{0.84f, 0.90f, 0.97f}}},
    {0.55f, {{0.42f, 0.60f, 0.87f}}},  {1.00f, {{0.13f, 0.24f, 0.52f}}},
};

static vec3s band_colour(float height) {
    const stop *above = &BANDS[1];
    while (above < &BANDS[DIO_COUNT(BANDS) - 1] && above->height < height)
        above++;
    const stop *below = above - 1;
    return glms_vec3_lerp(below->colour, above->colour,
                          (height - below->height) / (above->height - below->height));
}

/* Low hills, from a polynomial that swings four times each way, give the horizon something to slide. */
static float hill_height(vec3s way) {
    float swing = 2 * way.x * way.x - 1;
    swing = 2 * swing * swing - 1;
    return 0.03f * swing + 0.035f * way.x * (2 * swing * swing - 1);
}

static float glow(vec3s way, vec3s toward, float core, float halo) {
    float nearness = glms_vec3_dot(way, glms_vec3_normalize(toward));
    float haze = glm_smoothstep(halo, 1, nearness);
    return glm_smoothstep(core - 0.008f, core, nearness) + 0.45f * haze * haze;
}

static vec3s surroundings(vec3s way) {
    float light = glow(way, dio_vec3(-0.55f, 0.62f, 0.56f), 0.985f, 0.8f) +
                  0.55f * glow(way, dio_vec3(0.85f, 0.45f, 0.1f), 0.975f, 0.85f);
    return glms_vec3_lerp(band_colour(way.y - hill_height(way)), glms_vec3_one(), DIO_MIN(light, 1.0f));
}

/* What a ball that fills the picture mirrors there. Past its rim, the rim goes on. */
static vec3s reflection_at(int column, int row) {
    vec3s normal = dio_vec3(((float)column + 0.5f) * 2 / SIDE - 1, 1 - ((float)row + 0.5f) * 2 / SIDE, 0);
    normal.z = sqrtf(fmaxf(1 - glms_vec3_norm2(normal), 0));
    /* Tilted a little toward the normal, so that the rim is not all one colour. */
    vec3s mirrored = glms_vec3_sub(glms_vec3_scale(normal, 2 * normal.z), dio_vec3(0, 0, 1));
    return glms_vec3_normalize(glms_vec3_add(mirrored, glms_vec3_scale(normal, 0.5f)));
}

static dio_texture *make_chrome(void) {
    dio_image image = {DIO_NEW(dio_pixel, (size_t)SIDE * SIDE), SIDE, SIDE, SIDE};
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            image.pixels[row * SIDE + column] = dio_pixel_from(surroundings(reflection_at(column, row)), 1);
    dio_texture *chrome = dio_texture_create(image, DIO_CHROME);
    free(image.pixels);
    return chrome;
}

dio_texture *dio_chrome_create(void) {
    static dio_texture *_Atomic shared;
    if (!shared) {
        dio_texture *made = make_chrome(), *none = NULL;
        made->is_permanent = true;
        if (!atomic_compare_exchange_strong(&shared, &none, made)) { /* another thread was quicker */
            made->is_permanent = false;
            dio_texture_release(made);
        }
    }
    return shared;
}

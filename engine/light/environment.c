#include "light/environment.h"

#include "base/hash.h"
#include "light/environment_paint.h"
#include "light/environment_panorama.h"

enum { SKY_WIDTH = 256, STUDIO_WIDTH = 512 };

/* Skies are made with the sun at whole steps of height, and mixed between. */
#define SKY_STEP 2.0f
#define LOWEST_SUN (-18.0f)
#define SUN_DEGREES 0.53f
#define SUN_DISC_RADIANCE 60.0f
#define BRIGHTEST_TEXEL 1e7f

typedef enum { PHOTOGRAPH, SKY, STUDIO } map_kind;

typedef struct sky_step {
    int number;
    dio_panorama panorama;
} sky_step;

struct dio_environment_map {
    map_kind kind;
    int references;
    uint64_t identity;
    float *image; /* a photograph's, until first use */
    int width, height;
    dio_panorama panorama;
    vec3s toward_sun, sunlight; /* taken out of a photograph; black if it had none */
    sky_step steps[2];          /* an even one and an odd one */
    float elevation;            /* of the sun in a sky's panorama */
};

static dio_environment_map *create(map_kind kind) {
    dio_environment_map *map = DIO_NEW(dio_environment_map, 1);
    *map = (dio_environment_map){.kind = kind, .references = 1, .identity = kind};
    return map;
}

dio_environment_map *dio_environment_from_image(float *rgb, int width, int height) {
    dio_environment_map *map = create(PHOTOGRAPH);
    map->image = rgb;
    map->width = width;
    map->height = height;
    return map;
}

dio_environment_map *dio_environment_sky(void) {
    return create(SKY);
}

dio_environment_map *dio_environment_studio(void) {
    return create(STUDIO);
}

dio_environment_map *dio_environment_retain(dio_environment_map *map) {
    if (map)
        map->references++;
    return map;
}

void dio_environment_release(dio_environment_map *map) {
    if (!map || --map->references > 0)
        return;
    free(map->image);
    free((void *)map->panorama.texels);
    for (size_t i = 0; i < DIO_COUNT(map->steps); i++)
        free((void *)map->steps[i].panorama.texels);
    free(map);
}

static float peak_of(vec3s colour) {
    return glms_vec3_max(colour);
}

typedef struct survey {
    size_t brightest;
    double total; /* of each texel's peak, times its solid angle */
} survey;

/* Also replaces what is not an amount of light. */
static survey survey_image(dio_environment_map *map) {
    survey found = {0};
    vec3s *texels = (vec3s *)map->image;
    float greatest = 0;
    for (int y = 0; y < map->height; y++) {
        double sum = 0;
        for (size_t i = (size_t)y * map->width, end = i + map->width; i < end; i++) {
            for (float *value = texels[i].raw; value < texels[i].raw + 3; value++)
                *value = *value > 0 ? DIO_MIN(*value, BRIGHTEST_TEXEL) : 0;
            float peak = peak_of(texels[i]);
            sum += peak;
            if (peak > greatest) {
                greatest = peak;
                found.brightest = i;
            }
        }
        found.total += sum * dio_panorama_texel_angle(y, map->width, map->height);
    }
    return found;
}

/* Sums what is over `level` within a few degrees of `toward`, and if it `removes`, takes it out. */
static void gather_sun(dio_environment_map *map, vec3s toward, float level, bool removes) {
    const float reach = glm_rad(5);
    int middle = (int)(acosf(toward.y) / GLM_PIf * (float)map->height),
        rows = (int)(reach / GLM_PIf * (float)map->height) + 1;
    map->toward_sun = map->sunlight = glms_vec3_zero();
    for (int y = DIO_MAX(middle - rows, 0); y < DIO_MIN(middle + rows + 1, map->height); y++)
        for (int x = 0; x < map->width; x++) {
            vec3s *texel = (vec3s *)map->image + (size_t)y * map->width + x;
            if (peak_of(*texel) <= level)
                continue;
            vec3s direction = dio_panorama_direction(x, y, map->width, map->height);
            if (glms_vec3_dot(direction, toward) < cosf(reach))
                continue;
            vec3s left = glms_vec3_scale(*texel, level / peak_of(*texel));
            vec3s light =
                glms_vec3_scale(glms_vec3_sub(*texel, left),
                                (float)(dio_panorama_texel_angle(y, map->width, map->height) / M_PI));
            map->sunlight = glms_vec3_add(map->sunlight, light);
            map->toward_sun = glms_vec3_add(map->toward_sun, glms_vec3_scale(direction, peak_of(light)));
            if (removes)
                *texel = left;
        }
    map->toward_sun = glms_vec3_normalize(map->toward_sun);
}

/* A sun is a small spot, far over the mean, that gives a good part of all the light. */
static void prepare_photograph(dio_environment_map *map, dio_pool *pool) {
    survey found = survey_image(map);
    vec3s toward = dio_panorama_direction((int)(found.brightest % map->width),
                                          (int)(found.brightest / map->width), map->width, map->height);
    float level = (float)(20 * found.total / (4 * M_PI));
    gather_sun(map, toward, level, false);
    if (peak_of(map->sunlight) * M_PI > 0.1 * found.total)
        gather_sun(map, toward, level, true);
    else
        map->sunlight = glms_vec3_zero();
    map->panorama = dio_panorama_make(map->image, map->width, map->height, pool);
    map->image = NULL;
    map->identity = dio_panorama_hash(&map->panorama);
}

static const dio_panorama *sky_at_step(dio_environment_map *map, int number, dio_pool *pool) {
    sky_step *step = &map->steps[number % 2];
    if (!step->panorama.texels || step->number != number) {
        free((void *)step->panorama.texels);
        float *image = dio_paint_sky(LOWEST_SUN + (float)number * SKY_STEP, SKY_WIDTH, SKY_WIDTH / 2);
        *step = (sky_step){number, dio_panorama_make(image, SKY_WIDTH, SKY_WIDTH / 2, pool)};
    }
    return &step->panorama;
}

static void prepare_sky(dio_environment_map *map, float elevation, dio_pool *pool) {
    if (map->panorama.texels && map->elevation == elevation)
        return;
    float steps = (DIO_MAX(elevation, LOWEST_SUN) - LOWEST_SUN) / SKY_STEP, share = steps - floorf(steps);
    const dio_panorama *lower = sky_at_step(map, (int)steps, pool),
                       *higher = sky_at_step(map, (int)steps + 1, pool);
    dio_panorama_mix(&map->panorama, lower, higher, share);
    map->elevation = elevation;
    map->identity = dio_hash_floats(SKY, &elevation, 1);
}

static vec3s turned(vec3s direction, float degrees) {
    return glms_vec3_rotate(direction, glm_rad(degrees), dio_vec3(0, 1, 0));
}

static dio_light sun_from(vec3s toward, vec3s colour) {
    return (dio_light){.kind = DIO_LIGHT_DISTANT,
                       .direction = glms_vec3_negate(toward),
                       .colour = colour,
                       .size = SUN_DEGREES,
                       .casts_shadows = true};
}

static dio_environment_light light_of_sky(dio_environment_map *map, float strength, float degrees,
                                          const dio_light *distant, dio_pool *pool) {
    vec3s toward = distant ? glms_vec3_negate(distant->direction)
                           : turned(glms_vec3_normalize(dio_vec3(-0.5f, 0.7f, 0.55f)), degrees);
    float elevation = glm_deg(asinf(DIO_CLAMP(toward.y, -1, 1)));
    prepare_sky(map, elevation, pool);
    vec3s sunlight = glms_vec3_scale(dio_sunlight_at(elevation), strength);
    dio_environment_light light = {map->panorama, !distant, sun_from(toward, sunlight)};
    light.panorama.turns = -atan2f(toward.x, -toward.z) / (2 * GLM_PIf);
    light.panorama.toward_sun = toward;
    light.panorama.sun_radiance = glms_vec3_scale(sunlight, SUN_DISC_RADIANCE);
    return light;
}

static dio_environment_light light_of_image(dio_environment_map *map, float strength, float degrees,
                                            dio_pool *pool) {
    if (map->image)
        prepare_photograph(map, pool);
    if (!map->panorama.texels)
        map->panorama = dio_panorama_make(dio_paint_studio(STUDIO_WIDTH, STUDIO_WIDTH / 2), STUDIO_WIDTH,
                                          STUDIO_WIDTH / 2, pool);
    dio_environment_light light = {
        map->panorama, peak_of(map->sunlight) > 0,
        sun_from(turned(map->toward_sun, degrees), glms_vec3_scale(map->sunlight, strength))};
    light.panorama.turns = fmodf(degrees / 360, 1);
    return light;
}

dio_environment_light dio_environment_light_of(dio_environment_map *map, float strength, float degrees,
                                               const dio_light *distant, dio_pool *pool) {
    dio_environment_light light = map->kind == SKY ? light_of_sky(map, strength, degrees, distant, pool)
                                                   : light_of_image(map, strength, degrees, pool);
    light.panorama.strength = strength;
    light.panorama.key = dio_hash_floats(map->identity, (float[]){strength, light.panorama.turns}, 2) | 1;
    return light;
}

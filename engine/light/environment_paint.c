#include "light/environment_paint.h"

#include "base/memory.h"
#include "light/environment_panorama.h"

static float smooth_step(float from, float to, float value) {
    float t = DIO_CLAMP((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* The sky's colours with the sun at one height. Between those listed, their logarithms are mixed. */
typedef struct palette {
    float elevation;
    vec3s zenith, horizon; /* away from the sun */
    vec3s band;            /* along the horizon under the sun */
    vec3s halo;            /* around the sun */
    vec3s sunlight;
} palette;

static const palette palettes[] = {
    {-18,
     {{.0006f, .0010f, .0030f}},
     {{.0016f, .0022f, .0045f}},
     {{.0018f, .0024f, .0048f}},
     {{1e-5f, 1e-5f, 1e-5f}},
     {{1e-6f, 1e-6f, 1e-6f}}},
    {-6,
     {{.005f, .011f, .042f}},
     {{.020f, .026f, .066f}},
     {{.26f, .085f, .035f}},
     {{.02f, .02f, .03f}},
     {{1e-4f, 1e-5f, 1e-6f}}},
    {0,
     {{.026f, .056f, .165f}},
     {{.21f, .165f, .23f}},
     {{1.15f, .36f, .075f}},
     {{.50f, .25f, .10f}},
     {{.40f, .10f, .02f}}},
    {6,
     {{.050f, .115f, .31f}},
     {{.45f, .39f, .39f}},
     {{1.25f, .68f, .27f}},
     {{.85f, .55f, .26f}},
     {{.85f, .48f, .20f}}},
    {18,
     {{.06f, .19f, .48f}},
     {{.53f, .64f, .74f}},
     {{.95f, .87f, .74f}},
     {{.72f, .63f, .48f}},
     {{1, .84f, .64f}}},
    {40,
     {{.07f, .23f, .58f}},
     {{.54f, .72f, .88f}},
     {{.72f, .81f, .92f}},
     {{.55f, .52f, .44f}},
     {{1, .95f, .87f}}},
    {90,
     {{.08f, .25f, .62f}},
     {{.56f, .74f, .90f}},
     {{.56f, .74f, .90f}},
     {{.50f, .48f, .42f}},
     {{1, .98f, .94f}}},
};

static vec3s mix_ratios(vec3s a, vec3s b, float share) {
    for (int i = 0; i < 3; i++)
        a.raw[i] *= powf(b.raw[i] / a.raw[i], share);
    return a;
}

static palette palette_at(float elevation) {
    const palette *low = palettes;
    while (low + 2 < palettes + DIO_COUNT(palettes) && elevation > low[1].elevation)
        low++;
    float share = DIO_CLAMP((elevation - low->elevation) / (low[1].elevation - low->elevation), 0, 1);
    return (palette){elevation,
                     mix_ratios(low->zenith, low[1].zenith, share),
                     mix_ratios(low->horizon, low[1].horizon, share),
                     mix_ratios(low->band, low[1].band, share),
                     mix_ratios(low->halo, low[1].halo, share),
                     mix_ratios(low->sunlight, low[1].sunlight, share)};
}

vec3s dio_sunlight_at(float elevation) {
    return palette_at(elevation).sunlight;
}

/* Henyey and Greenstein's lobe, scaled to 1 along its axis. */
static float forward_scatter(float cosine, float g) {
    float near = (1 - g) / sqrtf(1 + g * g - 2 * g * cosine);
    return near * near * near;
}

static void paint_sky_row(const palette *p, float rise, vec3s *row, int width) {
    float sun_rise = sinf(glm_rad(p->elevation)), sun_run = cosf(glm_rad(p->elevation));
    float up = DIO_MAX(rise, 0), run = sqrtf(1 - up * up);
    float haze = 0.55f * expf(-3.2f * up) + 0.45f * expf(-11 * up) - 0.0224f * up;
    /* Red hugs the horizon and green lies over it, as at any sunset. */
    vec3s band_share = dio_vec3(expf(-6.5f * up), expf(-5 * up), expf(-9 * up));
    vec3s clear = glms_vec3_lerp(p->zenith, p->horizon, haze);
    vec3s band = glms_vec3_mul(glms_vec3_sub(p->band, p->horizon), glms_vec3_scale(band_share, run));

    vec3s on_ground = glms_vec3_add(glms_vec3_lerp(p->zenith, p->horizon, 0.25f),
                                    glms_vec3_scale(p->sunlight, DIO_MAX(sun_rise, 0)));
    vec3s ground = glms_vec3_mul(on_ground, dio_vec3(0.2f, 0.18f, 0.13f));
    float ground_share = 1 - expf(22 * DIO_MIN(rise, 0));
    for (int x = 0; x < width / 2; x++) {
        float toward = -cosf(2 * GLM_PIf * (x + 0.5f) / width),
              cosine = toward * run * sun_run + up * sun_rise;
        float side = (1 + toward) / 2;
        float halo = 0.45f * forward_scatter(cosine, 0.55f) + 1.3f * forward_scatter(cosine, 0.91f);
        vec3s sky = glms_vec3_add(clear, glms_vec3_scale(band, side * side * side));
        sky = glms_vec3_add(sky, glms_vec3_scale(p->halo, halo));
        row[x] = row[width - 1 - x] = glms_vec3_lerp(sky, ground, ground_share);
    }
}

float *dio_paint_sky(float elevation, int width, int height) {
    vec3s *texels = DIO_NEW(vec3s, (size_t)width * height);
    palette p = palette_at(elevation);
    for (int y = 0; y < height; y++)
        paint_sky_row(&p, dio_panorama_direction(0, y, width, height).y, texels + (size_t)y * width, width);
    return texels->raw;
}

/* A soft box, at distance 1 and facing the middle. */
typedef struct panel {
    vec3s toward;
    float half_width, half_height, radiance;
} panel;

static const panel panels[] = {
    {{{-0.55f, 0.55f, 0.65f}}, 0.34f, 0.26f, 8},  /* key */
    {{{0.85f, 0.2f, 0.45f}}, 0.22f, 0.42f, 3.2f}, /* fill */
    {{{0.45f, 0.4f, -0.8f}}, 0.12f, 0.45f, 7},    /* rim */
    {{{-0.85f, 0.2f, -0.45f}}, 0.16f, 0.4f, 4},   /* rim */
    {{{0.05f, 1, -0.1f}}, 0.4f, 0.25f, 3},        /* overhead */
};

static void add_panel(const panel *p, const vec3s *directions, size_t count, float *radiances) {
    const float soft_edge = 0.035f;
    vec3s toward = glms_vec3_normalize(p->toward);
    vec3s right = glms_vec3_normalize(glms_vec3_cross(toward, dio_vec3(0, 1, 0)));
    vec3s up = glms_vec3_cross(right, toward);
    for (size_t i = 0; i < count; i++) {
        float along = glms_vec3_dot(directions[i], toward);
        if (along < 0.8f)
            continue;
        float x = fabsf(glms_vec3_dot(directions[i], right)), y = fabsf(glms_vec3_dot(directions[i], up));
        radiances[i] += p->radiance * smooth_step(soft_edge, -soft_edge, x / along - p->half_width) *
                        smooth_step(soft_edge, -soft_edge, y / along - p->half_height);
    }
}

float *dio_paint_studio(int width, int height) {
    vec3s *texels = DIO_NEW(vec3s, (size_t)width * height), *around = DIO_NEW(vec3s, 2 * (size_t)width);
    vec3s *directions = around + width;
    float *radiances = DIO_NEW(float, (size_t)width);
    for (int x = 0; x < width; x++)
        around[x] = dio_panorama_direction(x, 0, width, 1);
    for (int y = 0; y < height; y++) {
        float rise = dio_panorama_direction(0, y, width, height).y, run = sqrtf(1 - rise * rise);
        float room = 0.16f + 0.2f * smooth_step(-0.25f, 0.3f, rise) + 0.1f * smooth_step(-0.3f, -1, rise);
        for (int x = 0; x < width; x++) {
            directions[x] = dio_vec3(around[x].x * run, rise, around[x].z * run);
            radiances[x] = room;
        }
        for (size_t i = 0; i < DIO_COUNT(panels); i++)
            add_panel(&panels[i], directions, (size_t)width, radiances);
        for (int x = 0; x < width; x++)
            texels[(size_t)y * width + x] = glms_vec3_broadcast(radiances[x]);
    }
    free(around);
    free(radiances);
    return texels->raw;
}

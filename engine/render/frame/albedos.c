#include "render/frame/albedos.h"

#include "base/math.h"
#include "base/memory.h"

/* Every fourth row is integrated, over facets in rings about the normal. */
enum { ROW_STEP = 4, RINGS = 24, SPOKES = 8 };

typedef struct facet {
    float cosine;     /* with the normal */
    float eye, light; /* the cosines of the eye with the facet, and of the mirrored light with the normal */
} facet;

static facet facet_at(float cosine, float spoke_cosine, float eye_cosine) {
    float eye =
        cosine * eye_cosine + spoke_cosine * sqrtf((1 - cosine * cosine) * (1 - eye_cosine * eye_cosine));
    return (facet){cosine, eye, 2 * eye * cosine - eye_cosine};
}

/* Facets are spread as the distribution is, so that only the visibility is left to weigh them by. */
static vec2s gloss_albedo(float roughness, float eye_cosine, const float spokes[SPOKES]) {
    float alpha_squared = roughness * roughness * roughness * roughness, smooth = 1 - alpha_squared;
    vec2s sum = {0};
    for (int ring = 0; ring < RINGS; ring++) {
        float t = ((float)ring + 0.5f) / RINGS, beyond = t * t; /* crowded toward the tail */
        float cosine = sqrtf(beyond / (beyond * smooth + alpha_squared));
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            facet f = facet_at(DIO_MIN(cosine, 1), spokes[spoke], eye_cosine);
            if (f.light <= 0)
                continue;
            float masking = f.light * sqrtf(eye_cosine * eye_cosine * smooth + alpha_squared) +
                            eye_cosine * sqrtf(f.light * f.light * smooth + alpha_squared);
            float weight = 4 * t * f.light * f.eye / (f.cosine * masking * RINGS * SPOKES);
            float fall = 1 - f.eye, grazing = fall * fall * fall * fall * fall;
            sum = glms_vec2_add(sum, dio_vec2(weight * (1 - grazing), weight * grazing));
        }
    }
    return glms_vec2_scale(sum, 1 / DIO_MAX(sum.x + sum.y, 1));
}

static vec2s sheen_albedo(float roughness, float eye_cosine, const float spokes[SPOKES]) {
    roughness = DIO_MAX(roughness, DIO_LEAST_SHEEN_ROUGHNESS);
    float power = 1 / (roughness * roughness), sum = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        float cosine = ((float)ring + 0.5f) / RINGS,
              facets = (2 + power) * powf(1 - cosine * cosine, power / 2);
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            facet f = facet_at(cosine, spokes[spoke], eye_cosine);
            if (f.light > 0)
                sum += facets * f.light * f.eye /
                       ((f.light + eye_cosine - f.light * eye_cosine) * RINGS * SPOKES);
        }
    }
    return dio_vec2(DIO_MIN(sum, 1), 0);
}

typedef vec2s albedo_function(float roughness, float eye_cosine, const float spokes[SPOKES]);

static void fill(dio_albedo_table table, albedo_function *albedo) {
    float spokes[SPOKES];
    for (int i = 0; i < SPOKES; i++)
        spokes[i] = (float)cos(M_PI * (i + 0.5) / SPOKES);
    for (int row = 0; row < DIO_ALBEDO_ROWS; row += ROW_STEP) {
        float roughness = (float)row / (DIO_ALBEDO_ROWS - 1);
        vec2s next = albedo(roughness, 0.01f, spokes);
        for (int column = 0; column < DIO_ALBEDO_COSINES; column++) {
            vec2s here = next;
            next = albedo(roughness, (float)(column + 1) / DIO_ALBEDO_COSINES, spokes);
            glm_vec4_copy((vec4){here.x, here.y, next.x - here.x, next.y - here.y}, table[row][column]);
        }
    }
    for (int row = 0; row < DIO_ALBEDO_ROWS; row++)
        for (int column = 0, before = row - row % ROW_STEP; before < row && column < DIO_ALBEDO_COSINES;
             column++)
            glm_vec4_lerp(table[before][column], table[before + ROW_STEP][column],
                          (float)(row - before) / ROW_STEP, table[row][column]);
}

dio_albedos *dio_albedos_create(void) {
    dio_albedos *albedos = DIO_NEW(dio_albedos, 1);
    fill(albedos->gloss, gloss_albedo);
    fill(albedos->sheen, sheen_albedo);
    return albedos;
}

#include "render/frame/lights.h"

/* Far past white, and low enough that a sum of lights still converts to an integer. */
#define BRIGHTEST 1e4f

static float cosine_of_degrees(float degrees) {
    return (float)cos(degrees * M_PI / 180);
}

dio_view_light dio_light_in_view(const dio_light *light, const dio_view *view) {
    bool has_range = light->kind != DIO_LIGHT_DISTANT && light->range > 0;
    dio_view_light seen = {
        .kind = light->kind,
        .size = light->kind == DIO_LIGHT_DISTANT ? glm_rad(light->size) / 2 : light->size,

        .per_pixel = light->casts_shadows || light->kind == DIO_LIGHT_SPOT || (has_range && !light->fixed),
    };
    glm_vec3_copy(glms_vec3_clamp(light->colour, -BRIGHTEST, BRIGHTEST).raw, seen.colour);
    seen.bakes = light->fixed && !seen.per_pixel;
    dio_view_point(view, light->position, seen.position);
    dio_view_direction(view, glms_vec3_negate(light->direction), seen.backward);
    if (has_range) {
        seen.range = light->range;
        seen.inverse_range_squared = 1 / (light->range * light->range);
    }
    if (light->kind == DIO_LIGHT_SPOT) {
        seen.outer_cosine = cosine_of_degrees(light->outer_angle);
        seen.cone_scale = 1 / fmaxf(cosine_of_degrees(light->inner_angle) - seen.outer_cosine, 1e-6f);
    }
    return seen;
}

bool dio_light_reaches(const dio_view_light *light, const float planes[DIO_FRUSTUM_PLANES][4]) {
    const float *at = light->position;
    for (int i = 0; light->range > 0 && i < DIO_FRUSTUM_PLANES; i++)
        if (planes[i][0] * at[0] + planes[i][1] * at[1] + planes[i][2] * at[2] + planes[i][3] < -light->range)
            return false;
    return true;
}

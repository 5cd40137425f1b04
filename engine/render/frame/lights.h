/* lights.h: the first step of a frame, which brings the lights into the space where lighting is done. */
#pragma once
#include "render/shadow/shadow_map.h"

typedef struct dio_view_light {
    dio_light_kind kind;
    float position[3];
    float backward[3]; /* against the way the light travels */
    float colour[3];
    float range, inverse_range_squared; /* both 0 with no fall-off */
    float outer_cosine, cone_scale;     /* (cosine - outer_cosine) x cone_scale is 1 at the inner angle */
    float size;                         /* a radius, or for a distant light an angle in radians */
    /* A pool of light or a shadow would be lost between corners, so these light every pixel. */
    bool per_pixel;
    bool bakes;
    const dio_shadow *shadow; /* or NULL */
} dio_view_light;

dio_view_light dio_light_in_view(const dio_light *light, const dio_view *view);

/* Whether any of the light falls inside a frustum from dio_view_frustum. */
bool dio_light_reaches(const dio_view_light *light, const float planes[DIO_FRUSTUM_PLANES][4]);

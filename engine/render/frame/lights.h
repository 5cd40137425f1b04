/* lights.h: the first step of a frame, which brings the lights into the space where lighting is done. */
#pragma once
#include "render/frame/projection.h"

enum { DIO_MAX_SHADOW_MAPS = 6 };

typedef enum {
    DIO_SHADOW_NESTED, /* a distant light: parallel maps, each finer and smaller than the last */
    DIO_SHADOW_CONE,   /* one map along the light's z */
    DIO_SHADOW_CUBE,   /* maps toward +x, -x, +y, -y, +z and -z */
} dio_shadow_kind;

/* A light's depth maps, as the kernels look them up. */
typedef struct dio_shadow {
    dio_shadow_kind kind;
    float to_light[3][4]; /* from the camera's view space to that of the first map */
    const float *depths;  /* the maps, one after another, each size x size */
    int size, map_count;
    float focal[DIO_MAX_SHADOW_MAPS];
    float centre[DIO_MAX_SHADOW_MAPS][2]; /* of nested maps, in the first one's space */
    float depth_origin;
} dio_shadow;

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

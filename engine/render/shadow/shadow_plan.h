/* shadow_plan.h: where a light's shadow maps lie, with nothing for the author to tune.
 *
 * A plan is a function of the frame alone, so that a frame looks the same whichever frames were
 * drawn before it. */
#pragma once
#include "render/frame/lights.h"
#include "render/frame/sort.h"

/* Every instance of a frame. */
typedef struct dio_casters {
    const dio_frame *frame;
    const dio_camera *camera; /* of the view that the maps are for */
    dio_sorter list;          /* values index the frame's instances */
    dio_box bounds;
    uint64_t hash; /* changes if any map may have */
    bool has_tints;
} dio_casters;

typedef struct dio_shadow_plan {
    dio_shadow shadow; /* all but its texels */
    dio_view views[DIO_MAX_SHADOW_MAPS];
    bool is_seen[DIO_MAX_SHADOW_MAPS]; /* the camera may need that map */
} dio_shadow_plan;

/* A light whose shadows a view needs. */
typedef struct dio_shadow_need {
    size_t light; /* among the frame's */
    dio_shadow_kind kind;
    int size;
    bool is_soft;
    float pixels;                /* across what a lamp reaches */
    struct dio_light_maps *maps; /* left for the store to set */
} dio_shadow_need;

/* Takes room for a need for each of the frame's lights, and returns how many there are. The lamps' maps
 * together keep within a fixed number of texels. */
size_t dio_list_shadow_needs(const dio_casters *casters, const dio_view *view, const dio_view_light *lights,
                             dio_shadow_need *needs);

void dio_plan_shadow(dio_shadow_plan *plan, const dio_shadow_need *need, const dio_casters *casters,
                     const dio_view *view);

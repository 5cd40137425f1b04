/* shadow_plan.h: where a light's shadow maps lie, with nothing for the author to tune.
 *
 * A plan is a function of the frame alone, so that a frame looks the same whichever frames were
 * drawn before it. */
#pragma once
#include "render/frame/lights.h"
#include "render/frame/sort.h"

/* Texels that the filter and its window may read past what a map must hold. */
enum { DIO_SHADOW_BORDER = 8 };

/* Every instance of a frame. */
typedef struct dio_casters {
    const dio_frame *frame;
    const dio_camera *camera; /* of the view that the maps are for */
    dio_sorter list;          /* values index the frame's instances */
    dio_box bounds;
} dio_casters;

typedef struct dio_shadow_plan {
    dio_shadow shadow; /* all but its depths */
    dio_view views[DIO_MAX_SHADOW_MAPS];
    bool is_seen[DIO_MAX_SHADOW_MAPS]; /* the camera may need that map */
    DIO_ARRAY(uint32_t) body;          /* instances that are the lamp itself, and cast nothing */
} dio_shadow_plan;

/* Replaces the plan, reusing its memory. Among many lights, spot and omni maps are smaller. */
void dio_plan_shadow(dio_shadow_plan *plan, const dio_light *light, const dio_casters *casters,
                     const dio_view *camera, bool among_many);

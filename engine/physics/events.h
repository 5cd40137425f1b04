/* events.h: something that happened to a body, which a script may want to hear of. */
#pragma once
#include "scene/scene.h"

typedef enum { DIO_ENTERED, DIO_LEFT, DIO_STRUCK } dio_body_event_kind;

typedef struct dio_body_event {
    dio_body_event_kind kind;
    dio_node subject; /* the trigger, or the ball that reports its hits */
    dio_node other;   /* the body that entered or left, or what the ball struck */
    vec3s normal;     /* of a hit, away from the other */
    float speed;      /* of a hit, along the normal */
} dio_body_event;

typedef DIO_ARRAY(dio_body_event) dio_body_events;

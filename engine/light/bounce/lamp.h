/* lamp.h: emissive objects that are aimed at, as many small discs of equal power.
 *
 * The discs are sorted into a tree. A point takes one disc for a whole cluster that looks small from there.
 */
#pragma once
#include "light/bounce/links.h"

typedef struct dio_lamp_disc {
    vec3s position, normal;
    dio_rgb emission;
    float area;
    bool is_two_sided;
} dio_lamp_disc;

typedef struct dio_lamp_cluster {
    vec3s centre;
    float radius;
    uint32_t count;   /* of its discs */
    uint32_t typical; /* the one that stands for them */
    uint32_t end;     /* its halves and theirs come next, up to this cluster */
} dio_lamp_cluster;

typedef struct dio_lamp {
    DIO_ARRAY(dio_lamp_disc) discs;
    DIO_ARRAY(dio_lamp_cluster) clusters;
    dio_box box;
    float width;          /* the middle one of the box's three sizes */
    float widest;         /* a cluster's radius over its distance, for one disc to do */
    float least_height;   /* above a surface, for its light to change no faster than surfels can show */
    float shut_in_height; /* under which light is trapped, as between a screen and its case */
} dio_lamp;

/* One patch, or one point, as it is lit. */
typedef struct dio_receiver {
    const dio_tracer *tracer;
    const vec3s *points;
    int point_count;
    vec3s middle, normal;
    float point_area;
    bool is_far; /* so that a few blocked rays show it to be hidden */
} dio_receiver;

/* Of the part of an object that emits. */
float dio_emitting_area(const dio_light_object *object);

dio_lamp *dio_lamp_create(const dio_light_object *const *objects, size_t count, float finest);
dio_gathered dio_lamp_on(const dio_lamp *lamp, const dio_receiver *receiver);
/* Accepts NULL. */
void dio_lamp_destroy(dio_lamp *lamp);

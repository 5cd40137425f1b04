/* bounced_light.h: the light that does not come straight from a lamp, as a frame holds it.
 *
 * It is known at surfels: small discs that overlap all over the scene's surfaces. A point takes a weighted
 * mean of those that it lies on. light/bounce/ makes all this. Everything is in world space. */
#pragma once
#include "rays/hierarchy.h"

enum { DIO_SURFEL_WALLS = 3, DIO_MOST_PROBES = 108, DIO_NO_PROBE = -1 };

/* A point that lies on no surfel may take light from one that it is up to this many thicknesses above. */
enum { DIO_LOOSE_HEIGHT = 2 };

typedef struct dio_surfel {
    vec3s position, normal;
    float falloff;          /* 1 / radius^2 */
    float thinness;         /* 1 / the height above or below it at which it ends */
    float strength;         /* its weight beside others */
    int32_t is_last_resort; /* it serves only points that lie on no other */
    /* Planes that cut the disc off, so that light never passes a wall. Dotted with (offset, 1), each is
     * negative beyond the wall, and 1 where the surfel has its whole weight again. */
    int32_t wall_count;
    vec4s walls[DIO_SURFEL_WALLS];
} dio_surfel;

typedef struct dio_surfel_light {
    vec3s irradiance; /* over pi: what a white matte surface would show */
    float exposure;   /* multiplies the strength; 0 while the surfel lies buried inside something */
    /* It is multiplied by 1 + gradient . (offset from the surfel) + tilt . (the normal that is lit). */
    vec3s gradient, tilt;
    int32_t probe;  /* that shows the room which the surfel is in */
    float openness; /* to what that probe, or else the panorama, shows: less than 1 under a table */
} dio_surfel_light;

/* A part of a moving object's surface, as it shades what is near. */
typedef struct dio_occluder {
    vec3s position;
    float area;
} dio_occluder;

/* An object that is not where the surfels were laid. It carries some of its own. */
typedef struct dio_lit_mover {
    uint32_t first_surfel, surfel_count;
    uint32_t first_occluder, occluder_count;
    vec3s centre;
    float reach; /* beyond which its occluders do nothing */
    float albedo;
    vec3s toward_light; /* unit: where most of the light on it comes from */
    float directness;   /* from 0, for light that comes evenly from all round, to 1 for all from one side */
} dio_lit_mover;

/* Level n of a probe is DIO_PROBE_SIDE >> n texels square, with a border of one all round. */
enum { DIO_PROBE_SIDE = 256, DIO_PROBE_LEVELS = 7 };

/* The middle of a room, and a box that stands for its walls. */
typedef struct dio_room {
    vec3s position;
    vec2s across;      /* the unit x and z of the box's first axis; its second is Y */
    vec3s least, most; /* the box, from `position` and along those axes */
} dio_room;

/* A picture taken from there, folded as an octahedron about Y. */
typedef struct dio_room_probe {
    dio_room room;
    const float *texels; /* four floats to each: red, green, blue, and the share of the panorama to add */
} dio_room_probe;

static inline int dio_probe_level_offset(int level) {
    int offset = 0;
    for (int above = 0; above < level; above++)
        offset += ((DIO_PROBE_SIDE >> above) + 2) * ((DIO_PROBE_SIDE >> above) + 2);
    return offset;
}

typedef struct dio_disc_tree {
    dio_hierarchy hierarchy;
    dio_branch *leaves; /* as branches whose children are surfels */
} dio_disc_tree;

typedef struct dio_bounced_light {
    const dio_disc_tree *discs, *first_discs; /* of all the surfels, and of those that are no last resort */
    const dio_surfel *surfels;
    const dio_surfel *cut_surfels; /* the same, cut off at moving walls too; so they may leave gaps */
    const dio_surfel_light *lights;
    float lift; /* a point is moved this far toward the eye, to be on the near side of any wall that it
                   touches */

    const int32_t *mover_of_instance; /* negative for none; NULL if there are no movers */
    const dio_lit_mover *movers;
    const dio_surfel *mover_surfels;
    const dio_surfel_light *mover_lights;
    const dio_occluder *occluders;
    const dio_hierarchy *mover_hierarchy; /* over the reach of those with occluders */

    const dio_room_probe *probes;
} dio_bounced_light;

/* solid.h: something to collide with: convex brushes and loose triangles, in a hierarchy. */
#pragma once
#include "rays/hierarchy.h"

/* What a brush or a facet is made of. A query names the kinds that it is stopped by. */
typedef enum {
    DIO_CONTENTS_SOLID = 1,
    DIO_CONTENTS_BARRIER = 2, /* unseen, and stops only a walker */
    DIO_CONTENTS_WATER = 4,
    DIO_CONTENTS_SLIME = 8,
    DIO_CONTENTS_LAVA = 16,
    DIO_CONTENTS_TRIGGER = 32,
} dio_contents;

/* The points p where dot(normal, p) = distance. The normal is unit, and points to the front. */
typedef struct dio_plane {
    vec3s normal;
    float distance;
} dio_plane;

static inline float dio_plane_height(dio_plane plane, vec3s point) {
    return glms_vec3_dot(plane.normal, point) - plane.distance;
}

void dio_box_planes(dio_box box, dio_plane planes[6]);

enum { DIO_MAX_BRUSH_PLANES = 1024 };

/* The space behind all of its planes. */
typedef struct dio_brush {
    dio_box box;
    uint32_t first_plane, plane_count;
    unsigned contents;
} dio_brush;

typedef struct dio_facet {
    vec3s corners[3];
    uint32_t polygon; /* of the mesh, or DIO_NO_POLYGON */
    unsigned contents;
} dio_facet;

#define DIO_NO_POLYGON UINT32_MAX

static inline dio_box dio_facet_bounds(const dio_facet *facet) {
    const vec3s *corners = facet->corners;
    return dio_box_add(dio_box_add((dio_box){corners[0], corners[0]}, corners[1]), corners[2]);
}

typedef struct dio_solid {
    DIO_ARRAY(dio_plane) planes;
    DIO_ARRAY(dio_brush) brushes;
    DIO_ARRAY(dio_facet) facets; /* each stops things from both sides */
    dio_hierarchy hierarchy;     /* its items number the brushes and then the facets */
    uint32_t revision;           /* of the mesh that it was made from */
} dio_solid;

/* Builds the hierarchy, once the brushes and facets are in. */
void dio_solid_finish(dio_solid *solid);
/* A finished solid of one brush. */
dio_solid *dio_solid_box(dio_box box, unsigned contents);
/* Accepts NULL. */
void dio_solid_destroy(dio_solid *solid);

/* Empty for NULL. */
dio_box dio_solid_bounds(const dio_solid *solid);

/* map_deform.h: faces of a level whose vertices move, as Quake III's `deformVertexes` says. */
#pragma once
#include "asset/material/layer_motion.h"
#include "asset/mesh/mesh.h"

enum { DIO_MAX_DEFORMS = 3 };

typedef struct dio_deform {
    enum {
        DIO_DEFORM_WAVE, /* along the normal, by the wave; `vector` dotted with the position adds to its phase
                          */
        DIO_DEFORM_MOVE, /* along `vector`, by the wave */
        DIO_DEFORM_BULGE,        /* along the normal, by the wave; vector.x times u adds to its phase */
        DIO_DEFORM_SPRITE,       /* each four vertices become a square that faces the eye */
        DIO_DEFORM_AXIAL_SPRITE, /* each four turn to the eye about their longer axis */
    } kind;
    vec3s vector;
    dio_wave wave;
} dio_deform;

/* Applied in order. */
typedef struct dio_deforms {
    dio_deform items[DIO_MAX_DEFORMS];
    int count;
} dio_deforms;

typedef struct dio_deformed_vertex {
    vec3s position, normal;
    vec2s uv;
} dio_deformed_vertex;

typedef struct dio_deformed_face {
    dio_deforms deforms;
    uint32_t first, count; /* among the vertices */
} dio_deformed_face;

typedef struct dio_deformed {
    dio_mesh *mesh;                          /* borrowed from one of the map's pieces, or NULL */
    DIO_ARRAY(dio_deformed_vertex) vertices; /* at rest, one for each of its positions */
    DIO_ARRAY(dio_deformed_face) faces;
} dio_deformed;

/* Moves the mesh's positions. The view's axes are unit, in the mesh's space. */
void dio_deformed_move(dio_deformed *deformed, double seconds, vec3s right, vec3s up);

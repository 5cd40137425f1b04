/* shells.h: finds the closed parts of a mesh and their outsides, however each polygon winds. */
#pragma once
#include "asset/mesh/sides.h"
#include "asset/mesh/topology.h"

typedef struct dio_shells {
    /* One a polygon. */
    uint8_t *sides;   /* a dio_sides, from the geometry alone */
    uint32_t *shells; /* which of `boxes` is around it, if it is closed */
    DIO_ARRAY(dio_box) boxes;
} dio_shells;

static inline bool dio_sides_are_closed(dio_sides sides) {
    return sides == DIO_SIDES_CLOSED_CCW || sides == DIO_SIDES_CLOSED_CW;
}

dio_shells dio_shells_find(const dio_topology *topology);
/* The same for a caller with no other use for the topology. */
dio_shells dio_mesh_shells(const dio_mesh *mesh);
void dio_shells_free(dio_shells *shells);

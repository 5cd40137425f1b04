/* topology.h: which polygons meet along which edges.
 *
 * Polygons are neighbours where their corners are in the same places, whatever the indices, so a
 * seam that repeats positions is no gap. An edge goes by the corner that it starts from. */
#pragma once
#include "asset/mesh/mesh.h"
#include "base/pool.h"

#define DIO_NO_EDGE UINT32_MAX

typedef struct dio_topology {
    const dio_mesh *mesh;
    /* One a corner. */
    uint32_t *places;   /* its welded position */
    uint32_t *polygons; /* the polygon that it belongs to */
    uint32_t *across;   /* the same edge in the neighbour; DIO_NO_EDGE at a border or where several meet */
    /* One a polygon. */
    bool *paired; /* back to back with another; these are neighbours only to their own kind */
} dio_topology;

/* For each position, the first that is in the same place. For the caller to free. */
uint32_t *dio_mesh_weld(const dio_mesh *mesh);

dio_topology dio_topology_create(const dio_mesh *mesh, dio_pool *pool);
void dio_topology_free(dio_topology *topology);

static inline const dio_polygon *dio_polygon_at(const dio_topology *topology, uint32_t corner) {
    return &topology->mesh->polygons.items[topology->polygons[corner]];
}

/* Neighbours that wind alike run along their shared edge in opposite directions. */
static inline bool dio_winds_alike(const dio_topology *topology, uint32_t edge) {
    return topology->places[edge] != topology->places[topology->across[edge]];
}

/* Whether an edge starts and ends in one place. */
static inline bool dio_edge_is_collapsed(const dio_topology *topology, const dio_polygon *polygon,
                                         uint32_t edge) {
    return topology->places[edge] == topology->places[dio_corner_after(polygon, edge)];
}

typedef DIO_ARRAY(uint32_t) dio_region;

/* Lists the polygons reached from `seed`. `cross` is shown every edge of each, borders too, and
 * returns whether to go on to the neighbour, which it must not do twice for one polygon. */
static inline void dio_topology_flood(const dio_topology *topology, uint32_t seed, dio_region *region,
                                      bool (*cross)(void *context, uint32_t edge), void *context) {
    region->count = 0;
    DIO_PUSH(*region, seed);
    for (size_t i = 0; i < region->count; i++) {
        const dio_polygon *polygon = &topology->mesh->polygons.items[region->items[i]];
        DIO_EACH_CORNER (edge, polygon)
            if (!dio_edge_is_collapsed(topology, polygon, edge) && cross(context, edge))
                DIO_PUSH(*region, topology->polygons[topology->across[edge]]);
    }
}

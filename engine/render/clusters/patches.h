/* patches.h: divides indexed triangles into full, round patches that each fit a cluster. */
#pragma once
#include "render/clusters/clusters.h"

typedef struct dio_patch {
    uint32_t vertices[DIO_CLUSTER_VERTICES];
    uint32_t triangles[DIO_CLUSTER_TRIANGLES];
    uint8_t corners[DIO_CLUSTER_TRIANGLES][3]; /* indices into `vertices` */
    int vertex_count, triangle_count;
    dio_box box;
} dio_patch;

typedef DIO_ARRAY(dio_patch) dio_patches;

/* `indices` has three vertices a triangle. `order` lists the triangles so that neighbours in
 * space are near one another. With `keeps_tight`, triangles that are not joined share a patch only
 * if that adds no empty space. The caller frees the items. */
dio_patches dio_patches_grow(const uint32_t *indices, const uint32_t *order, uint32_t triangle_count,
                             const vec3s *positions, uint32_t vertex_count, bool keeps_tight);

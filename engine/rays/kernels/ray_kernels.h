/* ray_kernels.h: the walks of a hierarchy, once for each instruction set. Private to rays/. */
#pragma once
#include "rays/search.h"
#include "rays/triangle_tree.h"

typedef struct dio_ray_kernels {
    int32_t (*next_leaf)(dio_search *search, float limit);
    bool (*cast)(const dio_triangle_tree *tree, const dio_ray_query *query, dio_ray_hit *hit);
} dio_ray_kernels;

DIO_KERNEL_TABLES(dio_ray_kernels, ray_kernels)

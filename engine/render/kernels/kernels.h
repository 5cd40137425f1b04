/* kernels.h: the entry points that fill this instruction set's dio_kernels, which describes them. */
#pragma once
#include "base/simd/simd.h"
#include "render/frame/pass.h"

void deform(const dio_instance *instance, dio_clusters *posed) KERNEL(deform);
void bake(const dio_placement *placement, const dio_view_light *lights, size_t light_count, int32_t *baked)
    KERNEL(bake);
void bin_run(dio_pass *pass, dio_run *run) KERNEL(bin_run);
void draw_tile(dio_worker *w, const dio_pass *pass, dio_rect rect, dio_frame_stats *stats) KERNEL(draw_tile);
void find_silhouettes(const dio_shadow_map *map, int row) KERNEL(find_silhouettes);
void spread_penumbras(const dio_shadow_map *map, int row) KERNEL(spread_penumbras);
void develop_row(const dio_pass *pass, const float *light, int y) KERNEL(develop_row);
void enlarge_row(dio_image from, dio_image to, int y) KERNEL(enlarge_row);

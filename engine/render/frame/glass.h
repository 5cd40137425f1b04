/* glass.h: how each piece of glass is drawn under physical lighting.
 *
 * A smooth sheet only tints what is behind it, and is blended. Glass that is thick or rough refracts: it is
 * drawn as a solid surface, which reads a picture of the view made without it. Where several such objects
 * overlap they are ranked from the front, and each rank's picture holds the glass of those behind. */
#pragma once
#include "render/frame/pass.h"

/* In the world's units. */
float dio_glass_thickness(const dio_placement *placement, const dio_cluster_group *group);

/* Marks those of a run's bins that are glass as blending or refracting. */
void dio_sort_glass(dio_pass *pass, dio_run *run);
/* Ranks the bins that refract, and gives the whole tiles that each rank may read. Returns how many there are.
 */
int dio_rank_glass(dio_pass *pass, dio_rect rects[DIO_GLASS_RANKS]);

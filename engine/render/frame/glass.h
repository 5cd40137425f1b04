/* glass.h: how each piece of glass is drawn under physical lighting.
 *
 * A smooth sheet only tints what is behind it, and is blended. Glass that is thick or rough refracts: it is
 * drawn as a solid surface, which reads a picture of the view made without it. */
#pragma once
#include "render/frame/pass.h"

/* In the world's units. */
float dio_glass_thickness(const dio_placement *placement, const dio_cluster_group *group);

/* Marks those of a run's bins that are glass as blending or refracting. */
void dio_sort_glass(dio_pass *pass, dio_run *run);
/* The whole tiles that refracting glass may read. Returns false if there is none. */
bool dio_find_refracted_rect(const dio_pass *pass, dio_rect *rect);

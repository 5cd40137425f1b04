/* grid.h: a measured grid through the world's origin, over a finished picture. It is faint where the scene
 * hides it. It lies on the ground, unless a parallel view would see that edge on. */
#pragma once
#include "base/pool.h"
#include "scene/camera/view.h"

typedef struct dio_grid {
    int normal;  /* the axis that it stands across */
    double step; /* between its lines: a power of ten that suits the view */
} dio_grid;

dio_grid dio_grid_for(const dio_camera *view);
/* How far along the ray it is, or a negative number. */
float dio_grid_distance(dio_grid grid, const dio_camera *view, dio_ray ray);
/* `depth` is as in dio_target. */
void dio_grid_draw(dio_grid grid, const dio_camera *view, dio_image picture, const float *depth,
                   int text_size, dio_pool *pool);

/* Where a place is seen. False if it is not in the picture. */
bool dio_guide_point(dio_image picture, const dio_camera *view, dio_dvec3 place, vec2s *point);
void dio_guide_line(dio_image picture, const dio_camera *view, dio_dvec3 from, dio_dvec3 to, float width,
                    dio_pixel colour);
/* On a dark panel, just right of and below a point. */
void dio_guide_text(dio_image picture, vec2s point, int size, dio_pixel colour, const char *text);

/* view.h: what a camera sees. An aspect is a picture's width over its height. */
#pragma once
#include "scene/scene.h"

typedef struct dio_ray {
    vec3s origin, direction; /* the direction is unit */
} dio_ray;

/* A camera node as it now stands in the world. */
dio_camera dio_node_view(dio_scene *scene, dio_node camera);
/* Gives it the place, the axes, the view angle and the parallel height of a view. */
void dio_node_set_view(dio_scene *scene, dio_node camera, const dio_camera *view);

/* The same view, measured from another origin. */
static inline dio_camera dio_view_from(dio_camera view, dio_dvec3 origin) {
    view.position = dio_offset_from(origin, dio_offset_by(view.origin, view.position));
    view.origin = origin;
    return view;
}

/* Above 0 for a position that the view's section leaves out. */
static inline float dio_view_cut_by(const dio_camera *view, vec3s position) {
    dio_dvec3 place = dio_offset_by(view->origin, position);
    vec3s normal = view->section.normal;
    return dio_section_exists(view->section) ? (float)(normal.x * place.raw[0] + normal.y * place.raw[1] +
                                                       normal.z * place.raw[2] - view->section.offset)
                                             : 0;
}

/* Points are in pixels from the picture's top left corner, so the first pixel's centre is (0.5, 0.5). */
dio_ray dio_view_ray(const dio_camera *view, vec2s point, int width, int height);
/* Fails for a position that is behind the camera. */
bool dio_view_project(const dio_camera *view, vec3s position, int width, int height, vec2s *point);
/* The same for the part of a line that is ahead of it. */
bool dio_view_project_line(const dio_camera *view, vec3s from, vec3s to, int width, int height,
                           vec2s ends[2]);
/* Half the height of what is seen, at some depth. */
float dio_view_half_height(const dio_camera *view, float depth);

typedef enum { DIO_IN_VIEW, DIO_BEHIND_VIEW, DIO_BEYOND_VIEW, DIO_BESIDE_VIEW } dio_view_result;

/* Whether any of a box may be in the picture, hidden or not, and if not then why. */
dio_view_result dio_view_test_box(const dio_camera *view, float aspect, dio_box box);

/* Stands the camera back from the box, on the side that `from` points to, so that the sphere around
 * the box fills the view. */
void dio_node_frame(dio_scene *scene, dio_node camera, dio_box box, vec3s from, float aspect);

/* The size of the picture, which scripts and the supplied camera go by. It starts as 640 by 480. */
void dio_scene_set_picture_size(dio_scene *scene, int width, int height);
void dio_scene_picture_size(const dio_scene *scene, int *width, int *height);
/* How far ahead the nearest part of the box is. */
float dio_view_depth(const dio_camera *view, dio_box box);

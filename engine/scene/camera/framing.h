/* framing.h: where a camera must stand to see everything, through every pose of the animations now playing.
 */
#pragma once
#include "scene/scene.h"

/* What must stay in the picture. The first two are for scenes that no script will change. */
typedef enum {
    DIO_FIT_VIEW,      /* everything, from this one side */
    DIO_FIT_TURNTABLE, /* everything, as the camera circles the vertical axis */
    DIO_FIT_SPHERE,    /* a sphere around everything, which a script may then turn any way */
} dio_fit;

/* For the camera that a scene supplies. */
typedef struct dio_framing {
    dio_fit fit;
    bool has_direction;       /* the scene's own cameras, and a map's spawn points, are then passed over */
    float azimuth, elevation; /* degrees: from +Z towards +X, and above the horizon */
} dio_framing;

/* A scene starts with DIO_FIT_SPHERE and no direction. */
void dio_scene_set_framing(dio_scene *scene, dio_framing framing);
/* Once the scripts have ended. A parallel view that they have chosen keeps its place. */
void dio_scene_set_fit(dio_scene *scene, dio_fit fit);
/* After a change of animation. Does nothing to a camera that has been moved. */
void dio_scene_reframe(dio_scene *scene);
/* A point on the axis that the framing allows for. Fails unless the scene placed the camera in use. */
bool dio_scene_framed_centre(dio_scene *scene, dio_dvec3 *centre);

/* The scene's `bounds`, grown to hold every pose. */
dio_box dio_framing_bounds(dio_scene *scene, dio_box bounds);
/* The nearest place from which this perspective view holds everything, with a margin. `box` is from
 * dio_framing_bounds, and a turntable circles its centre. */
vec3s dio_framing_position(dio_scene *scene, const dio_camera *view, float aspect, dio_box box, dio_fit fit);

/* explain.h: reasons, in words, why a scene does not look as its author hoped. The caller frees each. */
#pragma once
#include "scene/scene.h"

/* Why a camera drew nothing, as "all 3 objects are behind the camera". */
char *dio_scene_explain_empty(dio_scene *scene, const dio_camera *view);

/* Why the scene's lights make no difference to the picture, or NULL if they do. Unless `as_placed`,
 * things may yet move, and so distance is no reason. */
char *dio_scene_explain_dark(dio_scene *scene, bool as_placed);

/* Whether all that the frame holds in view is lost in a fog of the background's colour. */
bool dio_frame_is_lost_in_fog(const dio_frame *frame, float aspect);

/* labels.h: puts labels and dimensions over a picture. What is drawn depends on that frame alone. */
#pragma once
#include "base/pool.h"
#include "scene/label.h"

/* Call between dio_scene_begin_frame and dio_scene_end_frame, with that frame's camera. */
void dio_labels_draw(dio_scene *scene, const dio_camera *view, const dio_label *labels, size_t count,
                     dio_image picture, dio_pool *pool);

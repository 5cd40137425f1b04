/* gltf_staging.h: what surrounds a scene, which glTF has no words for. It travels in the document's `extras`,
 * where other programs pass over it, and is restored when the file is opened by itself. */
#pragma once
#include "formats/formats.h"
#include "formats/gltf/gltf_json.h"
#include "scene/scene.h"

#define DIO_GLTF_GENERATOR "Diorama 3D engine"
/* Version 1.0.0 signed its files so, and wrote sRGB numbers where glTF has linear ones. */
#define DIO_GLTF_FIRST_GENERATOR "Diorama"
#define DIO_GLTF_TOUR "tour"

/* Warns of what even this cannot hold. */
json_t *dio_gltf_describe_staging(dio_save *save, dio_scene *scene);
/* For an object whose model has `staging`: also chooses its camera, and plays its tour. Returns the name of
 * the environment for the caller to set, or NULL. */
const char *dio_gltf_restore_staging(dio_scene *scene, dio_node object);

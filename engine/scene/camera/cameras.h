/* cameras.h: the camera in use, and the one that a scene without any supplies. */
#pragma once
#include "scene/scene.h"

struct dio_cameras *dio_cameras_create(void);
void dio_cameras_destroy(struct dio_cameras *cameras);

/* After nodes have been removed: chooses another camera if the one in use was among them. */
void dio_cameras_prune(dio_scene *scene);
/* Each is DIO_NO_NODE until there is one. */
dio_node dio_cameras_in_use(const dio_scene *scene);
dio_node dio_cameras_supplied(const dio_scene *scene);
/* Supplies a camera if there is none, and frames everything with it, until it has done so `for_good`. */
void dio_cameras_supply(dio_scene *scene, bool for_good);

/* maps.h: what a compiled level adds to being an object: pieces, a spawn point, visibility and light. */
#pragma once
#include "scene/scene.h"

struct dio_maps *dio_maps_create(void);
void dio_maps_destroy(struct dio_maps *maps);

/* Lists an object whose model is a map. */
void dio_maps_add(dio_scene *scene, dio_node node);
bool dio_maps_any(const dio_scene *scene);
void dio_maps_add_pieces(dio_scene *scene, dio_node node);
/* Before the instances are updated: moves the faces that deform, some of which turn to the view. */
void dio_maps_deform(dio_scene *scene, const dio_camera *view);
/* Before the unprepared slots are prepared: takes their light from the maps that they stand in. */
void dio_maps_probe(dio_scene *scene);
/* After: animates the maps, and gives each instance its map. */
void dio_maps_animate(dio_scene *scene);
/* Stands the camera on the first spawn point of the first map, if there is one. */
bool dio_maps_spawn(dio_scene *scene, dio_node camera);

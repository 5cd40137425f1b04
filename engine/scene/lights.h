/* lights.h: a scene's light nodes, and the lights that they give a frame. */
#pragma once
#include "scene/graph.h"

typedef DIO_ARRAY(dio_light) dio_light_list;

struct dio_lights *dio_lights_create(void);
void dio_lights_destroy(struct dio_lights *lights);

/* Gives a new node a copy of the light. */
void dio_lights_add(dio_scene *scene, dio_node node, const dio_light *light);
/* Forgets those that have gone. */
void dio_lights_prune(dio_scene *scene);
/* Whether it has any, hidden or not. */
bool dio_lights_exist(dio_scene *scene);
/* Those that shine, as they stand in the world. The scene owns the list, until the next call. */
dio_light_list *dio_lights_gather(dio_scene *scene);
/* Whether a light casts shadows, if need be by the default of the scene's lighting. */
bool dio_lights_casts(const dio_scene *scene, const dio_light *light);

/* settings.h: the fields of lights, of cameras and of the scene as a whole, in one table that scene files and
 * Lua both go through. */
#pragma once
#include "asset/field.h"
#include "scene/scene.h"

typedef enum {
    DIO_SET_LIGHT_KIND,
    DIO_SET_LIGHT_COLOUR,
    DIO_SET_LIGHT_SHADOW,
    DIO_SET_LIGHT_RANGE,
    DIO_SET_LIGHT_FIXED,
    DIO_SET_LIGHT_SIZE,
    DIO_SET_INNER_ANGLE,
    DIO_SET_OUTER_ANGLE,

    DIO_SET_VIEW_ANGLE,
    DIO_SET_ORTHO,
    DIO_SET_FAR,
    DIO_SET_FOCUS,
    DIO_SET_BLUR,

    DIO_SET_AMBIENT,
    DIO_SET_RENDER_DISTANCE,
    DIO_SET_FOG_COLOUR,
    DIO_SET_FOG_DISTANCE,
    DIO_SET_BACKGROUND_COLOUR,
    DIO_SET_BACKGROUND_BOTTOM,
    DIO_SET_LIGHTING,
    DIO_SET_ENVIRONMENT_STRENGTH,
    DIO_SET_ENVIRONMENT_DEGREES,
    DIO_SET_EXPOSURE,
    DIO_SET_TONEMAP,
    DIO_SET_BOUNCE,
    DIO_SET_BLOOM,

    DIO_SETTING_COUNT,
    DIO_FIRST_CAMERA_SETTING = DIO_SET_VIEW_ANGLE,
    DIO_FIRST_SCENE_SETTING = DIO_SET_AMBIENT,
} dio_setting;

extern const dio_field_spec dio_settings[];

/* The node must be a light or a camera if the setting is theirs, and is otherwise ignored. */
dio_field_value dio_setting_get(dio_scene *scene, dio_node node, dio_setting setting);
/* The value must have passed dio_field_check. A spot's two angles push each other along, so that they can be
 * set in either order. */
void dio_setting_set(dio_scene *scene, dio_node node, dio_setting setting, dio_field_value value);

/* Until an exposure is next set. */
void dio_scene_expose_automatically(dio_scene *scene);
/* Sets the lighting for good. Under either kind, physical fields are then accepted. */
void dio_scene_force_lighting(dio_scene *scene, dio_lighting lighting);
/* Retains the map and copies its name. Both may be NULL. */
void dio_scene_set_environment(dio_scene *scene, struct dio_environment_map *map, const char *name);

/* Each returns NULL if the scene's lighting allows the thing, and otherwise an error that ends with `remedy`,
 * for the caller to free. The second is for a surface's fields too. */
char *dio_scene_check_physical(dio_scene *scene, const char *what, const char *remedy);
char *dio_scene_check_field(dio_scene *scene, const dio_field_spec *spec, dio_field_value value,
                            const char *remedy);

/* character.h: a walker tied to a camera, and steered by the input and by scripts. */
#pragma once
#include "input/input.h"
#include "physics/walk.h"

/* All zero is nobody walking. */
typedef struct dio_character {
    dio_walker walker;
    bool has_gait;
    dio_node camera;    /* DIO_NO_NODE while nobody walks */
    vec3s previous_eye; /* before the last step */
    dio_dvec3 shown_at; /* where the camera was left, so that a script's change is noticed */
    vec3s start;        /* where it comes back to after falling out of the world */
    mat4s ground_world; /* of what it stands on, at the last step */
    dio_stride held;    /* by the keys and sticks that are down */
    dio_stride ordered; /* by a script; its jump, which a tap of the key also sets, is for one step */
} dio_character;

/* The length in the world of one of the first map's units, or 0 in a scene that has no map. */
float dio_scene_map_unit(dio_scene *scene);

/* The first time, gives the walker a map's gait if the scene has one, or else a person's. */
void dio_character_choose_gait(dio_character *character, dio_scene *scene);
/* Takes up a camera, or DIO_NO_NODE. Returns true if the walker had to be put where that now is. */
bool dio_character_follow(dio_character *character, dio_scene *scene, dio_node camera);
/* Adds to every place that it keeps, when the floating origin has moved. */
void dio_character_shift(dio_character *character, vec3s shift);
/* Turns the camera by one frame of input, and notes which way the user wants to go. */
void dio_character_steer(dio_character *character, dio_scene *scene, const dio_input *input, float seconds);
void dio_character_step(dio_character *character, dio_scene *scene, dio_obstacles obstacles, float gravity,
                        float seconds);

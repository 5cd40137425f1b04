/* physics.h: all that moves by itself in a scene: balls and a walking camera, and the triggers that
 * notice them.
 *
 * Time passes in fixed steps, so the result does not depend on the frame rate. Bodies are tied to
 * nodes: moving the node moves the body, and removing the node ends it. */
#pragma once
#include "input/controls.h"
#include "physics/balls.h"
#include "physics/triggers.h"
#include "physics/walk.h"

enum { DIO_STEPS_PER_SECOND = 120 };

typedef struct dio_physics dio_physics;

/* Borrows all three. The camera in use walks whenever the controls' mode is DIO_CONTROL_WALK. */
dio_physics *dio_physics_create(dio_scene *scene, const dio_controls *controls, const dio_input *input);
/* Accepts NULL. */
void dio_physics_destroy(dio_physics *physics);

/* Once a frame, before anything else here: takes in that frame's input. */
void dio_physics_steer(dio_physics *physics, float seconds);
/* Steps up to a time, and puts the nodes where they then are. It stops early, and returns true, after a
 * step that had events: deal with them and call it again. The obstacles stand as at `posed_at`. */
bool dio_physics_advance(dio_physics *physics, double time, double posed_at);
/* When the next step toward `time` starts, so that the caller can pose the scene for that moment, advance
 * by the one step, and give the moment as `posed_at`. False if none is due, or there are no bodies. */
bool dio_physics_next_step(const dio_physics *physics, double time, double *start);
/* In place of advancing, for a time between two frames. It fails unless there are many bodies and no step is
 * due. Their nodes then stay where they are until they are shown, or the next advance. */
bool dio_physics_defer(dio_physics *physics, double time);
bool dio_physics_is_deferred(const dio_physics *physics);
/* The node, and those that it hangs from. Returns whether any had yet to be shown. */
bool dio_physics_show(dio_physics *physics, dio_node node);
void dio_physics_show_all(dio_physics *physics);
/* In place of showing them all before a query: tells the scene how far each may be from its node. */
void dio_physics_add_drifts(dio_physics *physics);
/* Around the scripts' `update`. Balls are then shown out of the way of what it has moved into them. */
void dio_physics_begin_update(dio_physics *physics);
void dio_physics_end_update(dio_physics *physics);
/* In place of steering and advancing, while the time stands still: only the walker moves, and sets nothing
 * off. */
void dio_physics_walk_paused(dio_physics *physics, float seconds);
/* Whether advancing with no input would leave everything where it is. */
bool dio_physics_is_at_rest(const dio_physics *physics);

/* Those of the last step, and the time at which it began. */
const dio_body_events *dio_physics_events(const dio_physics *physics);
double dio_physics_time(const dio_physics *physics);

/* Until it is set, this is 800 units a second squared downward in a map, and otherwise 9.81. */
vec3s dio_physics_gravity(dio_physics *physics);
void dio_physics_set_gravity(dio_physics *physics, vec3s gravity);

/* To read or write, with its eye where the camera now is. Its gait starts as a map's if the scene has one, or
 * else as a person's. */
dio_walker *dio_physics_walker(dio_physics *physics);
/* Whether it is the body of the camera in use. */
bool dio_physics_is_walking(const dio_physics *physics);
/* To write: how it walks, as well as by the input. The direction lasts, and the jump is for one step. */
dio_stride *dio_physics_stride(dio_physics *physics);

/* Makes the node a ball, or changes the one that it is. Balls collide as spheres, whatever they show. */
void dio_physics_set_ball(dio_physics *physics, dio_node node, const dio_ball *ball);
/* NULL if the node is not one. It lasts until the next call that changes anything. */
const dio_ball *dio_physics_ball(const dio_physics *physics, dio_node node);
void dio_physics_remove_ball(dio_physics *physics, dio_node node);

/* Replaces any that the node has. Retains the owner. */
void dio_physics_set_trigger(dio_physics *physics, const dio_trigger *trigger);
void dio_physics_remove_trigger(dio_physics *physics, dio_node node);

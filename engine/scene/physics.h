/* physics.h: all that moves by itself in a scene: balls and a walking camera, and the triggers that
 * notice them.
 *
 * Time passes in fixed steps, so the result does not depend on the frame rate. Bodies are tied to
 * nodes: moving the node moves the body, and removing the node ends it. */
#pragma once
#include "scene/controls.h"
#include "scene/walk.h"

enum { DIO_STEPS_PER_SECOND = 120 };

typedef struct dio_physics dio_physics;

/* Borrows all three. The camera in use walks whenever the controls' mode is DIO_CONTROL_WALK. */
dio_physics *dio_physics_create(dio_scene *scene, const dio_controls *controls, const dio_input *input);
/* Accepts NULL. */
void dio_physics_destroy(dio_physics *physics);

/* Once a frame, before anything else here: takes in that frame's input. */
void dio_physics_steer(dio_physics *physics, float seconds);
/* Steps up to a time, and puts the nodes where they then are. It stops early, and returns true, after a
 * step that had events: deal with them and call it again. */
bool dio_physics_advance(dio_physics *physics, double time);
/* Whether advancing with no input would leave everything where it is. */
bool dio_physics_is_at_rest(const dio_physics *physics);

typedef enum { DIO_ENTERED, DIO_LEFT, DIO_STRUCK } dio_contact_kind;

typedef struct dio_contact {
    dio_contact_kind kind;
    dio_node subject; /* the trigger, or the ball that reports its hits */
    dio_node other;   /* the body that entered or left, or what the ball struck */
    vec3s normal;     /* of a hit, away from the other */
    float speed;      /* of a hit, along the normal */
} dio_contact;

typedef DIO_ARRAY(dio_contact) dio_contacts;

/* Those of the last step, and the time at which it ended. */
const dio_contacts *dio_physics_events(const dio_physics *physics);
double dio_physics_time(const dio_physics *physics);

/* Until it is set, this is 800 units a second squared downward in a map, and otherwise 9.81. */
vec3s dio_physics_gravity(dio_physics *physics);
void dio_physics_set_gravity(dio_physics *physics, vec3s gravity);

/* To read or write. Its gait starts as a map's if the scene has one, or else as a person's. */
dio_walker *dio_physics_walker(dio_physics *physics);
/* Walks this way, as well as by the input, until told otherwise. */
void dio_physics_set_stride(dio_physics *physics, dio_stride stride);

typedef struct dio_ball {
    float radius, mass;
    float bounce;   /* the share of its speed into a surface that it leaves with */
    float friction; /* Coulomb's coefficient */
    vec3s velocity;
    vec3s spin; /* radians a second, about its own direction */
    bool reports_hits;
} dio_ball;

/* Makes the node a ball, or changes the one that it is. The node stops being solid. */
void dio_physics_set_ball(dio_physics *physics, dio_node node, const dio_ball *ball);
/* NULL if the node is not one. It lasts until the next call that changes anything. */
const dio_ball *dio_physics_ball(const dio_physics *physics, dio_node node);
void dio_physics_remove_ball(dio_physics *physics, dio_node node);

/* A volume in a node's space. */
typedef struct dio_trigger {
    dio_node node;
    dio_box box;
    bool is_round;           /* the ellipsoid that fits the box, in place of the box */
    const dio_solid *volume; /* or NULL; brushes within the box, which `owner` keeps */
    struct dio_model *owner;
} dio_trigger;

/* Replaces any that the node has. Retains the owner. */
void dio_physics_set_trigger(dio_physics *physics, const dio_trigger *trigger);
void dio_physics_remove_trigger(dio_physics *physics, dio_node node);

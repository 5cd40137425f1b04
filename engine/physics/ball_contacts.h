/* ball_contacts.h: the impulses between balls and what they touch. */
#pragma once
#include "physics/balls.h"

typedef struct dio_ball_contact {
    dio_body *body, *other; /* `other` is NULL for what cannot be moved */
    dio_node other_node;
    vec3s other_velocity; /* of what cannot be moved */
    vec3s normal;         /* away from the other */
    float clearance;      /* below 0 when they overlap */
    /* Along the normal, and friction's. They start as the last step's, which is what holds a pile up. */
    float impulse;
    vec3s friction_impulse;

    /* The solver's own. */
    float inverse_mass, other_inverse_mass;
    float mass; /* the impulse that changes the speed of parting by 1 */
    float friction;
    float free_speed; /* that closes the clearance in just one step */
} dio_ball_contact;

/* Bounces the balls, adds gravity, and leaves each with a velocity and a path that enter no contact. */
void dio_ball_contacts_solve(dio_balls *balls, const dio_ball_step *step);

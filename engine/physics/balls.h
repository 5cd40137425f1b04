/* balls.h: spheres that fall, bounce, roll and pile up, against the world and each other.
 *
 * A step finds what each ball touches, settles their velocities (ball_contacts.h), and then moves them.
 * Moving only ever cuts a path short at the first thing in its way, so nothing is passed through;
 * the next step finds the two touching, and they bounce. */
#pragma once
#include "physics/events.h"
#include "physics/movers.h"

typedef struct dio_ball {
    float radius, mass;
    float bounce;   /* the share of its speed into a surface that it leaves with */
    float friction; /* Coulomb's coefficient */
    vec3s velocity;
    vec3s spin; /* radians a second, about its own direction */
    bool reports_hits;
} dio_ball;

/* A ball in play. */
typedef struct dio_body {
    dio_ball ball;
    dio_node node;
    uint64_t serial;
    dio_dvec3 position, previous_position; /* from the floating origin, which may be far from any one ball */
    versors orientation;
    dio_dvec3 shown_at; /* what its node's world position was left as, so that a script's change is noticed */
    double shown_time;

    /* The rest belongs to the step. */
    vec3s path;
    vec3s pushed;     /* by what has just moved into it */
    vec3s overdue;    /* how far it would have gone, had it been struck on time */
    float travelled;  /* the share of the path that is clear */
    float depth;      /* of its deepest contact with the world */
    bool is_held;     /* some contact pushed on it */
    bool is_crowded;  /* it was put among so many others that it passes through them */
    bool is_embedded; /* it is deep in another */
    dio_box range;    /* while it stays in here, it can touch only the balls that it is paired with */
    uint32_t first_pair, pair_count;
    uint32_t first_contact, contact_count;
} dio_body;

/* Something that is not a ball, and that balls cannot move: the walker. */
typedef struct dio_kinematic_box {
    dio_node node; /* DIO_NO_NODE if there is none */
    dio_box box;
    vec3s velocity;
} dio_kinematic_box;

typedef DIO_ARRAY(struct dio_ball_contact) dio_ball_contacts;

/* All zero is none. */
typedef struct dio_balls {
    DIO_ARRAY(dio_body) bodies;
    bool may_be_crowded; /* set this after putting one somewhere */
    bool pairs_stale;    /* set this after adding or removing one */

    DIO_ARRAY(uint32_t) partners; /* the later ball of each pair */
    dio_ball_contacts contacts, earlier_contacts;
    dio_overlaps overlaps;
    dio_hierarchy hierarchy;
} dio_balls;

typedef struct dio_ball_step {
    const dio_obstacles *obstacles;
    const dio_movers *movers;
    dio_kinematic_box walker;
    vec3s gravity;
    double start;
    float seconds;
    dio_body_events *events;
} dio_ball_step;

void dio_balls_step(dio_balls *balls, const dio_ball_step *step);
/* Where a ball at `position`, from the floating origin, would be pushed to by what has moved into it. */
dio_dvec3 dio_ball_pushed(const dio_body *body, dio_dvec3 position, const dio_movers *movers,
                          const dio_obstacles *obstacles);
/* Gives way to what has moved into them. */
void dio_balls_yield(dio_balls *balls, const dio_movers *movers, const dio_obstacles *obstacles);
void dio_balls_free(dio_balls *balls);

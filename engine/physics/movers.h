/* movers.h: the obstacles that scripts move, as bodies meet them.
 *
 * They jump from one place to the next, so this works out what lay between: how fast their
 * surfaces go, and what they swept before them. */
#pragma once
#include "physics/collision.h"

/* All zero is none. */
typedef struct dio_movers {
    DIO_ARRAY(uint32_t) slots;               /* the layout's loose instances that are obstacles */
    dio_hierarchy hierarchy;                 /* over those */
    DIO_ARRAY(struct dio_last_place) places; /* by slot */
    DIO_ARRAY(struct dio_move) moves;        /* under way, by node */
    dio_hierarchy swept;                     /* over those, if they are many */
    double time;
    double updated_at; /* the time of the last `update` */
    bool has_run;
} dio_movers;

/* Notes what has moved, and narrows the obstacles' loose instances to those that count.
 * `queries` is about how many each step will make. */
void dio_movers_update(dio_movers *movers, dio_obstacles *obstacles, double time, size_t queries);
/* Notes which have been moved by the `update` at `time`: those with a later stamp than this. `ahead` is left
 * with just those moves, which the bodies have yet to meet, and the obstacles are narrowed to suit it. */
void dio_movers_note_update(dio_movers *movers, dio_obstacles *obstacles, double time, uint64_t stamp,
                            dio_movers *ahead, size_t queries);
/* Adds to every place that it keeps, when the floating origin has moved. */
void dio_movers_shift(dio_movers *movers, vec3s shift);
void dio_movers_free(dio_movers *movers);

/* Of the node's surface at a point. Zero if it has not moved. */
vec3s dio_movers_velocity(const dio_movers *movers, dio_node node, vec3s point);
/* If `update` moves the node: the time that its last move took. Else 0. */
float dio_movers_frame_seconds(const dio_movers *movers, dio_node node);
/* Where a collider at rest, at the sweep's start, has been pushed to by all but `carrier`. */
vec3s dio_movers_push(const dio_movers *movers, const dio_obstacles *obstacles, dio_sweep rest,
                      dio_node carrier);

/* way.h: finding a way on foot: through doors, round furniture and up stairs.
 *
 * Nothing is prepared beforehand. The search feels its way with the collision queries, so it works in
 * anything that can be walked in, as that stands now, at a cost that follows the floor that it explores. */
#pragma once
#include "physics/footing.h"

typedef struct dio_goal {
    dio_box box;     /* to end in sight of */
    vec3s feet;      /* the floor under it */
    bool is_exact;   /* one can stand there, and the way should end there */
    float stand_off; /* or else it ends once it is this near the box */
    float tolerance; /* how far short it may end, if it can get no nearer */
} dio_goal;

dio_goal dio_goal_at(const dio_terrain *terrain, vec3s point);
/* The middle of what the node shows, if that is a room or a floor; or else a place from which to see it. */
dio_goal dio_goal_for(const dio_terrain *terrain, dio_scene *scene, dio_node node);

/* A place to stand, near and in sight of a point that would usually be this far above the floor. */
bool dio_find_start(const dio_terrain *terrain, vec3s point, float height, vec3s *feet);

/* Places for the feet, about the walker's radius apart. */
typedef DIO_ARRAY(vec3s) dio_way;

/* way_search.c. With no way to the goal, it gives the one that comes nearest, and returns false. */
bool dio_way_search(const dio_terrain *terrain, vec3s start, const dio_goal *goal, dio_way *way);
/* What a pace counts as: its length, and more for climbing or for squeezing past things. */
float dio_pace_cost(vec3s from, vec3s to, bool is_cramped);

/* way_smoothing.c. Straightens it, rounds its corners, and eases it away from walls and drops. */
void dio_way_smooth(const dio_terrain *terrain, dio_way *way);

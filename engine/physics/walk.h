/* walk.h: a person as an upright box that runs, jumps, climbs steps and slides along walls. */
#pragma once
#include "physics/movers.h"

/* Lengths and speeds are in the scene's units. */
typedef struct dio_gait {
    float height, radius; /* of the box; the radius is half its width */
    float eye_height, step_height;
    float slope; /* degrees: the steepest ground that can be stood on */
    float speed, jump_speed;
} dio_gait;

/* For scenes in metres, and for Quake III maps in their own units. */
extern const dio_gait dio_person_gait, dio_map_gait;

typedef struct dio_walker {
    dio_gait gait;
    vec3s feet, velocity;
    dio_node ground; /* what it stands on, or DIO_NO_NODE in the air */
    vec3s ground_normal;
    vec3s carried; /* how far the ground has moved under it since the last step */
    float climbed; /* how far the eye lags below its place, after a step up or down */
    bool swimming, just_placed;
} dio_walker;

/* What the person is trying to do. */
typedef struct dio_stride {
    vec3s direction; /* no longer than 1; its Y counts only in water */
    bool jump;
} dio_stride;

/* Moves on by a short time. `gravity` is the downward acceleration. */
void dio_walker_step(dio_walker *walker, const dio_obstacles *obstacles, dio_stride stride, float gravity,
                     float seconds);

/* Gives way to what has moved into it. */
void dio_walker_yield(dio_walker *walker, const dio_movers *movers, const dio_obstacles *obstacles);

/* How far the box keeps from surfaces. */
float dio_gait_gap(const dio_gait *gait, vec3s feet);
dio_collider dio_walker_collider(const dio_walker *walker);
vec3s dio_walker_centre(const dio_walker *walker);
vec3s dio_walker_eye(const dio_walker *walker);
/* Puts the eye here, at rest. The next step frees the box from anything that it is then in. */
void dio_walker_place(dio_walker *walker, vec3s eye);

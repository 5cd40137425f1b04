/* animation.h: a player, which poses one object's model.
 *
 * The pose is a pure function of the time and of the calls made so far: nothing accumulates from
 * frame to frame. Times are the scene's, in seconds. A player only samples clips into matrices and
 * weights; the renderer moves the vertices. Different players may be posed on different threads. */
#pragma once
#include "asset/model.h"

/* Morphs are applied first, then the joints' matrices, which lead into the mesh's own space. */
typedef struct dio_pose {
    const mat4s *joints;        /* enough for every influence, or NULL */
    const float *morph_weights; /* one for each of the mesh's morphs, or NULL */
} dio_pose;

/* One of the model's parts, as last posed. */
typedef struct dio_posed_part {
    bool visible;                /* false if another choice of its body group is shown: ignore the rest */
    mat4s matrix;                /* from the mesh's space into the model's */
    const dio_pose *pose;        /* NULL if the mesh keeps its shape */
    dio_box box;                 /* in the model's space, `matrix` applied; never too small */
    const dio_surface *surfaces; /* in place of the mesh's own; the pointer changes with the skin */
} dio_posed_part;

typedef struct dio_playback {
    int clip; /* DIO_NONE is the rest pose, and DIO_ALL_CLIPS plays them all to one clock */
    bool loop;
    float speed; /* 1 as authored; below 0 it runs backward from the end */
    float fade;  /* seconds over which it takes over from what was playing */
    /* With `to` above `from`: only that stretch of the clip, in its own seconds. */
    float from, to;
    bool joins; /* what was playing plays on, wherever this clip has no track */
} dio_playback;

typedef struct dio_player dio_player;

/* Retains the model, and starts posed at rest. */
dio_player *dio_player_create(dio_model *model);
/* Plays what `player` plays, on `model`: its own, or an adjusted copy of that. */
dio_player *dio_player_clone(const dio_player *player, dio_model *model);
/* Accepts NULL. */
void dio_player_destroy(dio_player *player);

void dio_player_play(dio_player *player, dio_playback playback, double now);
/* Both carry on from the present pose, and reach every clip that is playing. A speed of 0 pauses. */
void dio_player_set_speed(dio_player *player, float speed, double now);
void dio_player_set_loop(dio_player *player, bool loop, double now);
/* Of the clip that any others joined. */
dio_playback dio_player_playback(const dio_player *player);
/* When the pass through the latest clip that is under way at `now` ends (or ended, if it does not loop).
 * INFINITY while paused; `now` at rest. */
double dio_player_end_time(const dio_player *player, double now);
/* Whether the pose can still change after `now` with no further call. */
bool dio_player_is_moving(const dio_player *player, double now);

/* Both count from 0, and return false if there is no such choice. */
bool dio_player_set_skin(dio_player *player, int skin);
bool dio_player_set_body(dio_player *player, int group, int choice);
int dio_player_skin(const dio_player *player);

/* Moves a joint in its own space, after any clip has. Returns whether that changes anything. */
bool dio_player_set_offset(dio_player *player, int joint, mat4s offset);
/* For the player of a model that was split off the leader's: whether the leader has been told anything since
 * it last followed; and making it play the same. */
bool dio_player_lags(const dio_player *player, const dio_player *leader);
void dio_player_follow(dio_player *player, const dio_player *leader);

/* Brings all that follows up to date. Returns false, at no cost, if it already was. */
bool dio_player_pose(dio_player *player, double now);
/* One for each of the model's parts. These, and their poses, stay at one address for the player's life. */
const dio_posed_part *dio_player_parts(const dio_player *player);
/* Around every visible position, in the model's space. It visits them all, so is slow. */
dio_box dio_player_tight_bounds(const dio_player *player);
/* From the joint's space into the model's. Find the number with dio_model_find_joint. */
mat4s dio_player_joint(const dio_player *player, int joint);
/* As the clips have it, without its offset. */
dio_joint_state dio_player_joint_state(const dio_player *player, int joint);

/* A new mesh of every visible part as last posed, in the model's space: for export and collisions. */
dio_mesh *dio_player_bake(const dio_player *player);

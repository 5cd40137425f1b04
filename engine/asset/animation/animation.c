#include "asset/animation/animation.h"

#include "asset/animation/clip.h"
#include "asset/animation/deform.h"
#include "asset/mesh/mesh_tools.h"

#include <string.h>

/* A playback under way: at the time `since`, it was `progress` seconds into its stretch of the clip. */
typedef struct run {
    dio_playback playback;
    double since, progress;
    double start, length; /* of the stretch */
    double closing;       /* what looping adds to the length */
} run;

/* All that the clock contributes to a pose. */
typedef struct moment {
    float seconds, fading_seconds;
    float fading_share;
    uint32_t skin_frame;
} moment;

typedef struct timeline {
    run current, fading;
    double fade_start;
    bool fades_from_held; /* a fade was itself cut short, and its pose held */
    int skin;
} timeline;

struct dio_player {
    dio_model *model;
    timeline timeline;
    int *body;

    moment posed_at;
    bool stale;
    dio_posture posture, other, held;
    mat4s *joints, *bindings;
    dio_pose *poses;
    dio_posed_part *parts;
};

static double length_of(const run *r) {
    return r->length + (r->playback.loop ? r->closing : 0);
}

static double progress_at(const run *r, double now) {
    double length = length_of(r);
    double progress = r->progress + r->playback.speed * DIO_MAX(now - r->since, 0);
    if (r->playback.loop && length > 0 && progress != r->progress)
        progress -= floor(progress / length) * length;
    return fmin(fmax(progress, 0), length);
}

static float seconds_at(const run *r, double now) {
    return (float)(r->start + progress_at(r, now));
}

static moment moment_at(const dio_player *player, double now) {
    const timeline *t = &player->timeline;
    moment m = {.seconds = seconds_at(&t->current, now)};
    double fade = t->current.playback.fade;
    if (fade > 0 && now < t->fade_start + fade) {
        m.fading_share = (float)fmin(1 - (now - t->fade_start) / fade, 1);
        m.fading_seconds = seconds_at(&t->fading, now);
    }
    if (player->model->skins.count) {
        const dio_skin *skin = &player->model->skins.items[t->skin];
        m.skin_frame = skin->first_frame;
        if (skin->frame_count > 1)
            m.skin_frame += (uint32_t)fmod(fmax(now, 0) / skin->seconds_per_frame, skin->frame_count);
    }
    return m;
}

static void take_posture(dio_player *player, moment m) {
    const timeline *t = &player->timeline;
    const dio_model *model = player->model;
    dio_posture_sample(player->posture, model, t->current.playback.clip, m.seconds);
    if (m.fading_share == 0)
        return;
    if (!t->fades_from_held)
        dio_posture_sample(player->other, model, t->fading.playback.clip, m.fading_seconds);
    dio_posture_blend(player->posture, model, t->fades_from_held ? player->held : player->other,
                      m.fading_share);
}

static void place_joints(dio_player *player) {
    const dio_model *model = player->model;
    for (size_t i = 0; i < model->joints.count; i++) {
        mat4s local = dio_joint_matrix(&player->posture.joints[i]);
        int parent = model->joints.items[i].parent;
        player->joints[i] = glms_mat4_mul(parent == DIO_NONE ? model->root : player->joints[parent], local);
    }
}

/* The box of every offset that the weighted morphs can add to a position. */
static dio_box morph_slack(const dio_part *part, const float *weights) {
    dio_box slack = {0};
    for (size_t i = 0; i < part->morph_boxes.count; i++) {
        if (weights[i] == 0)
            continue;
        dio_box box = part->morph_boxes.items[i];
        slack.min = glms_vec3_muladds(weights[i] > 0 ? box.min : box.max, weights[i], slack.min);
        slack.max = glms_vec3_muladds(weights[i] > 0 ? box.max : box.min, weights[i], slack.max);
    }
    return slack;
}

/* Widens `low` and `high` to hold the box, with its slack, as the matrix carries it. In four lanes, since
 * this runs for every bone of every character. */
static inline void carry_box(dio_box box, dio_box slack, const mat4s *matrix, vec4s *low, vec4s *high) {
    if (dio_box_is_empty(box))
        return;
    vec4s least = matrix->col[3], greatest = least;
    for (int axis = 0; axis < 3; axis++) {
        vec4s a = glms_vec4_scale(matrix->col[axis], box.min.raw[axis] + slack.min.raw[axis]);
        vec4s b = glms_vec4_scale(matrix->col[axis], box.max.raw[axis] + slack.max.raw[axis]);
        least = glms_vec4_minadd(a, b, least);
        greatest = glms_vec4_maxadd(a, b, greatest);
    }
    *low = glms_vec4_minv(*low, least);
    *high = glms_vec4_maxv(*high, greatest);
}

/* A skinned position is a mean of points in its joints' boxes, so it lies in the box around those. */
static void place_part(const dio_player *player, const dio_part *part, dio_posed_part *posed,
                       mat4s *bindings) {
    dio_box slack = morph_slack(part, player->posture.weights + part->first_weight);
    posed->matrix = part->joint == DIO_NONE ? glms_mat4_identity() : player->joints[part->joint];
    vec4s low = glms_vec4_broadcast(INFINITY), high = glms_vec4_broadcast(-INFINITY);
    if (!part->bindings.count)
        carry_box(part->box, slack, &posed->matrix, &low, &high);
    for (size_t i = 0; i < part->bindings.count; i++) {
        const dio_binding *binding = &part->bindings.items[i];
        bindings[i] = glms_mat4_mul(player->joints[binding->joint], binding->inverse_bind);
        carry_box(binding->box, slack, &bindings[i], &low, &high);
    }
    posed->box = (dio_box){glms_vec3(low), glms_vec3(high)};
}

bool dio_player_pose(dio_player *player, double now) {
    moment m = moment_at(player, now), last = player->posed_at;
    if (!player->stale && m.seconds == last.seconds && m.fading_seconds == last.fading_seconds &&
        m.fading_share == last.fading_share && m.skin_frame == last.skin_frame)
        return false;
    player->stale = false;
    player->posed_at = m;
    take_posture(player, m);
    place_joints(player);

    mat4s *bindings = player->bindings;
    dio_posed_part *posed = player->parts;
    DIO_EACH (part, player->model->parts) {
        posed->visible = part->body_group == DIO_NONE || player->body[part->body_group] == part->body_choice;
        posed->surfaces = m.skin_frame && part->variant_surfaces.count
                              ? part->variant_surfaces.items + (m.skin_frame - 1) * part->mesh->surfaces.count
                              : part->mesh->surfaces.items;
        if (posed->visible)
            place_part(player, part, posed, bindings);
        bindings += part->bindings.count;
        posed++;
    }
    return true;
}

static void link_poses(dio_player *player) {
    const dio_model *model = player->model;
    size_t binding_count = 0;
    DIO_EACH (part, model->parts)
        binding_count += part->bindings.count;
    mat4s *bindings = player->bindings = DIO_NEW(mat4s, binding_count);

    for (size_t i = 0; i < model->parts.count; i++) {
        const dio_part *part = &model->parts.items[i];
        dio_pose *pose = &player->poses[i];
        pose->joints = part->bindings.count ? bindings : NULL;
        pose->morph_weights = part->mesh->morphs.count ? player->posture.weights + part->first_weight : NULL;
        player->parts[i].pose = pose->joints || pose->morph_weights ? pose : NULL;
        bindings += part->bindings.count;
    }
}

dio_player *dio_player_create(dio_model *model) {
    dio_player *player = DIO_NEW(dio_player, 1);
    *player = (dio_player){
        .model = dio_model_retain(model),
        .timeline.current.playback = {.clip = DIO_NONE, .loop = true, .speed = 1},
        .body = DIO_NEW(int, model->body_groups.count),
        .stale = true,
        .posture = dio_posture_create(model),
        .other = dio_posture_create(model),
        .held = dio_posture_create(model),
        .joints = DIO_NEW(mat4s, model->joints.count),
        .poses = DIO_NEW(dio_pose, model->parts.count),
        .parts = DIO_NEW(dio_posed_part, model->parts.count),
    };
    link_poses(player);
    dio_player_pose(player, 0);
    return player;
}

dio_player *dio_player_clone(const dio_player *player, dio_model *model) {
    dio_player *clone = dio_player_create(model);
    clone->timeline = player->timeline;
    memcpy(clone->body, player->body, model->body_groups.count * sizeof *clone->body);
    dio_posture_copy(clone->held, model, player->held);
    clone->stale = true;
    return clone;
}

void dio_player_destroy(dio_player *player) {
    if (!player)
        return;
    dio_posture_free(player->posture);
    dio_posture_free(player->other);
    dio_posture_free(player->held);
    free(player->body);
    free(player->joints);
    free(player->bindings);
    free(player->poses);
    free(player->parts);
    dio_model_release(player->model);
    free(player);
}

void dio_player_play(dio_player *player, dio_playback playback, double now) {
    timeline *t = &player->timeline;
    bool mid_fade = moment_at(player, now).fading_share > 0;
    if (mid_fade) {
        take_posture(player, moment_at(player, now));
        dio_posture_copy(player->held, player->model, player->posture);
    }
    t->fades_from_held = mid_fade;
    t->fading = t->current;
    t->fade_start = now;

    double duration = playback.clip == DIO_NONE ? 0 : player->model->clips.items[playback.clip].duration;
    t->current = (run){.playback = playback, .since = now, .length = duration};
    if (playback.to <= playback.from) {
        t->current.closing = duration > 0 ? player->model->clips.items[playback.clip].closing : 0;
    } else {
        t->current.start = DIO_CLAMP(playback.from, 0, duration);
        t->current.length = DIO_CLAMP(playback.to, 0, duration) - t->current.start;
    }
    t->current.progress = playback.speed < 0 ? length_of(&t->current) : 0;
    player->stale = true;
}

/* Restarts the arithmetic from `now`, so that a change of rules does not reach into the past. */
static dio_playback *playback_from(dio_player *player, double now) {
    run *r = &player->timeline.current;
    r->progress = progress_at(r, now);
    r->since = now;
    return &r->playback;
}

void dio_player_set_speed(dio_player *player, float speed, double now) {
    playback_from(player, now)->speed = speed;
}

void dio_player_set_loop(dio_player *player, bool loop, double now) {
    playback_from(player, now)->loop = loop;
}

dio_playback dio_player_playback(const dio_player *player) {
    return player->timeline.current.playback;
}

double dio_player_end_time(const dio_player *player, double now) {
    const run *r = &player->timeline.current;
    if (r->length == 0)
        return now;
    double speed = r->playback.speed;
    if (speed == 0)
        return INFINITY;
    double end = r->since + (speed > 0 ? length_of(r) - r->progress : r->progress) / fabs(speed);
    double period = length_of(r) / fabs(speed);
    /* The slack lets a script that has just waited out one pass wait for the next. */
    if (r->playback.loop)
        end += fmax(floor((now - end) / period + 1e-9) + 1, 0) * period;
    return end;
}

bool dio_player_is_moving(const dio_player *player, double now) {
    const timeline *t = &player->timeline;
    const dio_model *model = player->model;
    return (t->current.playback.speed != 0 && dio_player_end_time(player, now) > now) ||
           moment_at(player, now).fading_share > 0 ||
           (model->skins.count && model->skins.items[t->skin].frame_count > 1);
}

bool dio_player_set_skin(dio_player *player, int skin) {
    if (skin < 0 || (size_t)skin >= DIO_MAX(player->model->skins.count, 1))
        return false;
    player->timeline.skin = skin;
    return true;
}

bool dio_player_set_body(dio_player *player, int group, int choice) {
    const dio_model *model = player->model;
    if (group < 0 || (size_t)group >= model->body_groups.count || choice < 0 ||
        choice >= model->body_groups.items[group].choice_count)
        return false;
    player->body[group] = choice;
    player->stale = true;
    return true;
}

int dio_player_skin(const dio_player *player) {
    return player->timeline.skin;
}

const dio_posed_part *dio_player_parts(const dio_player *player) {
    return player->parts;
}

mat4s dio_player_joint(const dio_player *player, int joint) {
    /* `fit` and `scale` resize the model, and not what is hung from it. */
    float size = glms_vec4_norm(player->model->root.col[0]);
    return glms_scale(player->joints[joint], glms_vec3_broadcast(isnormal(size) ? 1 / size : 1));
}

dio_box dio_player_tight_bounds(const dio_player *player) {
    dio_box bounds = DIO_EMPTY_BOX;
    for (size_t i = 0; i < player->model->parts.count; i++) {
        const dio_mesh *mesh = player->model->parts.items[i].mesh;
        const dio_posed_part *posed = &player->parts[i];
        for (uint32_t k = 0; posed->visible && k < mesh->positions.count; k++)
            bounds = dio_box_add(bounds,
                                 glms_mat4_mulv3(posed->matrix, dio_posed_position(mesh, posed->pose, k), 1));
    }
    return bounds;
}

dio_mesh *dio_player_bake(const dio_player *player) {
    dio_mesh *whole = dio_mesh_create();
    for (size_t i = 0; i < player->model->parts.count; i++) {
        const dio_posed_part *posed = &player->parts[i];
        if (!posed->visible)
            continue;
        dio_mesh *mesh = dio_posed_mesh(player->model->parts.items[i].mesh, posed->pose, posed->surfaces);
        dio_mesh_append(whole, mesh, posed->matrix);
        dio_mesh_release(mesh);
    }
    return whole;
}

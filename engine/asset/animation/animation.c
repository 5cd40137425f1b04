#include "asset/animation/animation.h"

#include "asset/animation/clip.h"
#include "asset/animation/deform.h"
#include "asset/mesh/mesh_tools.h"
#include "asset/split.h"

#include <string.h>

/* A playback under way: at the time `since`, it was `progress` seconds into its stretch of the clip. */
typedef struct run {
    dio_playback playback;
    double since, progress;
    double start, length; /* of the stretch */
    double closing;       /* what looping adds to the length */
    double began;         /* when its fade did */
} run;

/* All that the clock contributes to a pose. */
typedef struct moment {
    float seconds, fading_seconds;
    float fading_share;
    uint32_t skin_frame;
    double joined_time; /* the clock while a clip that joined is running, and otherwise -1 */
} moment;

typedef struct timeline {
    run current, fading;
    bool fades_from_held; /* what it fades from was more than one clip, and that pose is held */
    int skin;
} timeline;

struct dio_player {
    dio_model *model;
    timeline timeline;
    DIO_ARRAY(run) joined; /* over the timeline's, in order */
    int *body;
    mat4s *offsets;              /* NULL, or one for each joint */
    uint64_t revision, followed; /* counts what it has been told; and the leader's count */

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

/* How much of what was playing before it still shows. */
static float share_faded_from(const run *r, double now) {
    double fade = r->playback.fade;
    return fade > 0 && now < r->began + fade ? (float)fmin(1 - (now - r->began) / fade, 1) : 0;
}

static double end_time_of(const run *r, double now) {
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

static bool is_running(const run *r, double now) {
    return (r->playback.speed != 0 && end_time_of(r, now) > now) || share_faded_from(r, now) > 0;
}

static moment moment_at(const dio_player *player, double now) {
    const timeline *t = &player->timeline;
    moment m = {.seconds = seconds_at(&t->current, now),
                .fading_share = share_faded_from(&t->current, now),
                .joined_time = -1};
    if (m.fading_share > 0)
        m.fading_seconds = seconds_at(&t->fading, now);
    DIO_EACH (r, player->joined)
        if (is_running(r, now))
            m.joined_time = now;
    if (player->model->skins.count) {
        const dio_skin *skin = &player->model->skins.items[t->skin];
        m.skin_frame = skin->first_frame;
        if (skin->frame_count > 1)
            m.skin_frame += (uint32_t)fmod(fmax(now, 0) / skin->seconds_per_frame, skin->frame_count);
    }
    return m;
}

static void take_posture(dio_player *player, moment m, double now) {
    const timeline *t = &player->timeline;
    const dio_model *model = player->model;
    dio_posture_sample(player->posture, model, t->current.playback.clip, m.seconds);
    if (m.fading_share > 0) {
        if (!t->fades_from_held)
            dio_posture_sample(player->other, model, t->fading.playback.clip, m.fading_seconds);
        dio_posture_blend(player->posture, model, t->fades_from_held ? player->held : player->other,
                          m.fading_share);
    }
    DIO_EACH (r, player->joined) {
        float share = share_faded_from(r, now);
        if (share > 0)
            dio_posture_copy(player->other, model, player->posture);
        dio_posture_overlay(player->posture, model, r->playback.clip, seconds_at(r, now));
        if (share > 0)
            dio_posture_blend(player->posture, model, player->other, share);
    }
}

static void place_joints(dio_player *player) {
    const dio_model *model = player->model;
    for (size_t i = 0; i < model->joints.count; i++) {
        mat4s local = dio_joint_matrix(&player->posture.joints[i]);
        if (player->offsets)
            local = glms_mat4_mul(local, player->offsets[i]);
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
        m.fading_share == last.fading_share && m.skin_frame == last.skin_frame &&
        m.joined_time == last.joined_time)
        return false;
    player->stale = false;
    player->posed_at = m;
    take_posture(player, m, now);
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

static void note_change(dio_player *player) {
    player->stale = true;
    player->revision++;
}

static void copy_playing(dio_player *player, const dio_player *from) {
    const dio_model *model = player->model;
    player->timeline = from->timeline;
    player->joined.count = 0;
    DIO_EACH (r, from->joined)
        DIO_PUSH(player->joined, *r);
    memcpy(player->body, from->body, model->body_groups.count * sizeof *player->body);
    dio_posture_copy(player->held, model, from->held);
    free(player->offsets);
    player->offsets =
        from->offsets ? dio_duplicate(from->offsets, model->joints.count * sizeof *from->offsets) : NULL;
}

dio_player *dio_player_clone(const dio_player *player, dio_model *model) {
    dio_player *clone = dio_player_create(model);
    copy_playing(clone, player);
    clone->revision = player->revision;
    note_change(clone);
    return clone;
}

bool dio_player_lags(const dio_player *player, const dio_player *leader) {
    return player->followed != leader->revision;
}

void dio_player_follow(dio_player *player, const dio_player *leader) {
    if (player->model->joints.items == leader->model->joints.items)
        copy_playing(player, leader);
    if (player->model->skins.items == leader->model->skins.items)
        player->timeline.skin = leader->timeline.skin;
    else
        player->timeline.skin = 0;
    player->followed = leader->revision;
    note_change(player);
}

bool dio_player_set_offset(dio_player *player, int joint, mat4s offset) {
    size_t count = player->model->joints.count;
    if (!player->offsets) {
        player->offsets = DIO_NEW(mat4s, count);
        glms_mat4_identity_array(player->offsets, count);
    }
    bool is_same = true;
    for (int i = 0; i < 4; i++)
        is_same &= glms_vec4_eqv(player->offsets[joint].col[i], offset.col[i]);
    if (is_same)
        return false;
    player->offsets[joint] = offset;
    note_change(player);
    return true;
}

void dio_player_destroy(dio_player *player) {
    if (!player)
        return;
    dio_posture_free(player->posture);
    dio_posture_free(player->other);
    dio_posture_free(player->held);
    DIO_FREE(player->joined);
    free(player->body);
    free(player->offsets);
    free(player->joints);
    free(player->bindings);
    free(player->poses);
    free(player->parts);
    dio_model_release(player->model);
    free(player);
}

static run start_run(const dio_model *model, dio_playback playback, double now) {
    double duration = dio_clip_duration(model, playback.clip);
    run r = {.playback = playback, .since = now, .length = duration, .began = now};
    if (playback.to <= playback.from) {
        r.closing = playback.clip >= 0 && duration > 0 ? model->clips.items[playback.clip].closing : 0;
    } else {
        r.start = DIO_CLAMP(playback.from, 0, duration);
        r.length = DIO_CLAMP(playback.to, 0, duration) - r.start;
    }
    r.progress = playback.speed < 0 ? length_of(&r) : 0;
    return r;
}

/* A clip that joins again starts again, over the others. */
static void join(dio_player *player, run added) {
    size_t kept = 0;
    DIO_EACH (r, player->joined)
        if (r->playback.clip != added.playback.clip)
            player->joined.items[kept++] = *r;
    player->joined.count = kept;
    DIO_PUSH(player->joined, added);
}

void dio_player_play(dio_player *player, dio_playback playback, double now) {
    timeline *t = &player->timeline;
    run started = start_run(player->model, playback, now);
    note_change(player);
    if (playback.joins && (t->current.playback.clip != DIO_NONE || is_running(&t->current, now))) {
        join(player, started);
        return;
    }
    moment m = moment_at(player, now);
    bool holds = m.fading_share > 0 || player->joined.count;
    if (holds) {
        take_posture(player, m, now);
        dio_posture_copy(player->held, player->model, player->posture);
    }
    player->joined.count = 0;
    t->fades_from_held = holds;
    t->fading = t->current;
    t->current = started;
}

/* Restarts the arithmetic from `now`, so that a change of rules does not reach into the past. */
static dio_playback *playback_from(run *r, double now) {
    r->progress = progress_at(r, now);
    r->since = now;
    return &r->playback;
}

void dio_player_set_speed(dio_player *player, float speed, double now) {
    playback_from(&player->timeline.current, now)->speed = speed;
    DIO_EACH (r, player->joined)
        playback_from(r, now)->speed = speed;
    note_change(player);
}

void dio_player_set_loop(dio_player *player, bool loop, double now) {
    playback_from(&player->timeline.current, now)->loop = loop;
    DIO_EACH (r, player->joined)
        playback_from(r, now)->loop = loop;
    note_change(player);
}

dio_playback dio_player_playback(const dio_player *player) {
    return player->timeline.current.playback;
}

double dio_player_end_time(const dio_player *player, double now) {
    return end_time_of(player->joined.count ? &DIO_LAST(player->joined) : &player->timeline.current, now);
}

bool dio_player_is_moving(const dio_player *player, double now) {
    const timeline *t = &player->timeline;
    const dio_model *model = player->model;
    return is_running(&t->current, now) || moment_at(player, now).joined_time >= 0 ||
           (model->skins.count && model->skins.items[t->skin].frame_count > 1);
}

bool dio_player_set_skin(dio_player *player, int skin) {
    if (skin < 0 || (size_t)skin >= DIO_MAX(player->model->skins.count, 1))
        return false;
    player->timeline.skin = skin;
    note_change(player);
    return true;
}

bool dio_player_set_body(dio_player *player, int group, int choice) {
    const dio_model *model = player->model;
    if (group < 0 || (size_t)group >= model->body_groups.count || choice < 0 ||
        choice >= model->body_groups.items[group].choice_count)
        return false;
    player->body[group] = choice;
    note_change(player);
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
    return glms_scale_uni(player->joints[joint], 1 / dio_model_unit(player->model));
}

dio_joint_state dio_player_joint_state(const dio_player *player, int joint) {
    return player->posture.joints[joint];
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

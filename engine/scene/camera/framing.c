#include "scene/camera/framing.h"

#include "asset/animation/deform.h"
#include "scene/instances/objects.h"

static const float share_filled = 0.9f; /* of the picture's width or height */
static const double poses_per_second = 60;
/* These bound the time taken, and are shared among all the objects. Past them, boxes stand in for meshes. */
enum { MOST_POINTS = 1 << 24, MOST_POSES = 1 << 12, POSED_POINT_COST = 4 };
enum { FEWEST_POSES = 8, POSES_OF_SHORT_CLIP = 32 };

/* A walk over the points of everything visible, in the world. */
typedef struct point_walk {
    void (*visit)(void *context, vec3s point);
    void *context;
    bool only_animated;
    size_t points_per_object, poses_per_object;
} point_walk;

static void visit_box(const point_walk *walk, dio_box box, mat4s world) {
    for (int i = 0; i < 8 && !dio_box_is_empty(box); i++) {
        vec3s corner = dio_vec3(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                                i & 4 ? box.max.z : box.min.z);
        walk->visit(walk->context, glms_mat4_mulv3(world, corner, 1));
    }
}

/* `player` is NULL for a still model. */
static void visit_pose(const point_walk *walk, const dio_model *model, const dio_player *player, mat4s world,
                       bool is_exact) {
    for (size_t i = 0; i < model->parts.count; i++) {
        const dio_part *part = &model->parts.items[i];
        dio_posed_part posed = player ? dio_player_parts(player)[i]
                                      : (dio_posed_part){true, glms_mat4_identity(), .box = part->box};
        if (!posed.visible)
            continue;
        if (!is_exact) {
            visit_box(walk, posed.box, world);
            continue;
        }
        mat4s matrix = glms_mat4_mul(world, posed.matrix);
        for (uint32_t k = 0; k < part->mesh->positions.count; k++)
            walk->visit(walk->context,
                        glms_mat4_mulv3(matrix, dio_posed_position(part->mesh, posed.pose, k), 1));
    }
}

static size_t point_count(const dio_model *model) {
    size_t count = 0;
    DIO_EACH (part, model->parts)
        count += part->mesh->positions.count;
    return count;
}

/* Evenly spaced, but moved onto any key nearby, since a pose is often at its extreme there. */
static double *pose_times(const dio_clip *clip, double start, double length, size_t count) {
    double *times = DIO_NEW(double, count), step = length / (double)(count - 1);
    for (size_t i = 0; i < count; i++)
        times[i] = (double)i * step;
    DIO_EACH (track, clip->tracks)
        for (uint32_t key = 0; track->times && key < track->key_count; key++) {
            double time = track->times[key] - start;
            if (time > step / 2 && time < length - step / 2)
                times[lround(time / step)] = time;
        }
    return times;
}

static void visit_clip(const point_walk *walk, dio_model *model, const dio_player *playing, mat4s world) {
    dio_playback was = dio_player_playback(playing);
    dio_player *player = dio_player_clone(playing, model);
    dio_player_play(player, (dio_playback){was.clip, .speed = 1, .from = was.from, .to = was.to}, 0);
    double length = dio_player_end_time(player, 0);
    size_t count =
        (size_t)fmin(fmax(length * poses_per_second, POSES_OF_SHORT_CLIP), (double)walk->poses_per_object);
    double *times = pose_times(&model->clips.items[DIO_MAX(was.clip, 0)], was.to > was.from ? was.from : 0,
                               length, count);
    bool is_exact = point_count(model) * count * POSED_POINT_COST <= walk->points_per_object;
    for (size_t i = 0; i < count; i++) {
        dio_player_pose(player, times[i]);
        visit_pose(walk, model, player, world, is_exact);
    }
    free(times);
    dio_player_destroy(player);
}

static void visit_object(const point_walk *walk, dio_scene *scene, uint32_t index,
                         const dio_transform *world) {
    dio_model *model = scene->records.items[index].usage->model;
    const dio_player *player = dio_graph_posed(scene, index);
    dio_transform placed = dio_transform_for_model(*world, model);
    mat4s matrix = dio_transform_matrix(&placed, scene->origin);
    if (!dio_box_is_finite(dio_box_transform(model->bounds, matrix)))
        return;
    if (player && dio_player_playback(player).clip != DIO_NONE && dio_player_is_moving(player, scene->time))
        visit_clip(walk, model, player, matrix);
    else if (!walk->only_animated)
        visit_pose(walk, model, player, matrix, point_count(model) <= walk->points_per_object);
}

static void visit_children(const point_walk *walk, dio_scene *scene, uint32_t parent,
                           const dio_transform *world) {
    for (uint32_t i = scene->records.items[parent].first_child; i; i = scene->records.items[i].next) {
        if (scene->records.items[i].hidden)
            continue;
        dio_transform child_world = dio_graph_descend(scene, i, world);
        if (scene->records.items[i].kind == DIO_NODE_OBJECT)
            visit_object(walk, scene, i, &child_world);
        visit_children(walk, scene, i, &child_world);
    }
}

static void visit_scene(point_walk walk, dio_scene *scene) {
    size_t objects = DIO_MAX(dio_scene_census(scene).objects, 1);
    walk.points_per_object = walk.only_animated ? 0 : MOST_POINTS / objects;
    walk.poses_per_object = DIO_MAX(MOST_POSES / objects, FEWEST_POSES);
    dio_transform top = dio_node_transform(scene, DIO_NO_NODE);
    visit_children(&walk, scene, 0, &top);
}

static void add_to_box(void *box, vec3s point) {
    *(dio_box *)box = dio_box_add(*(dio_box *)box, point);
}

dio_box dio_framing_bounds(dio_scene *scene, dio_box bounds) {
    dio_box grown = bounds;
    if (dio_scene_is_animated(scene))
        visit_scene((point_walk){add_to_box, &grown, .only_animated = true}, scene);
    return dio_box_is_finite(grown) ? grown : bounds;
}

/* The four sides of the view, and a plane that faces the camera, each pushed in until it touches a point. */
enum { RIGHT, LEFT, TOP, BOTTOM, FRONT, PLANES };

typedef struct enclosure {
    vec3s centre, normals[PLANES];
    bool turns;
    float normal_radii[PLANES]; /* from the vertical axis */
    float reaches[PLANES];      /* of the farthest point along each normal, from the centre */
} enclosure;

static void enclose(void *context, vec3s point) {
    enclosure *planes = context;
    vec3s offset = glms_vec3_sub(point, planes->centre);
    float radius = planes->turns ? sqrtf(offset.x * offset.x + offset.z * offset.z) : 0;
    for (int i = 0; i < PLANES; i++) {
        float reach = planes->turns ? radius * planes->normal_radii[i] + offset.y * planes->normals[i].y
                                    : glms_vec3_dot(offset, planes->normals[i]);
        planes->reaches[i] = DIO_MAX(planes->reaches[i], reach);
    }
}

vec3s dio_framing_position(dio_scene *scene, const dio_camera *view, float aspect, dio_box box, dio_fit fit) {
    float slope_y = tanf(glm_rad(view->view_angle / 2)) * share_filled, slope_x = slope_y * aspect;
    vec3s back = glms_vec3_negate(view->forward);
    enclosure planes = {dio_box_centre(box),
                        {[RIGHT] = glms_vec3_muladds(back, slope_x, view->right),
                         [LEFT] = glms_vec3_muladds(back, slope_x, glms_vec3_negate(view->right)),
                         [TOP] = glms_vec3_muladds(back, slope_y, view->up),
                         [BOTTOM] = glms_vec3_muladds(back, slope_y, glms_vec3_negate(view->up)),
                         [FRONT] = back},
                        .turns = fit == DIO_FIT_TURNTABLE};
    for (int i = 0; i < PLANES; i++) {
        planes.normal_radii[i] = hypotf(planes.normals[i].x, planes.normals[i].z);
        planes.reaches[i] = -INFINITY;
    }
    visit_scene((point_walk){enclose, &planes, .only_animated = false}, scene);

    /* Opposite sides meet in a line, and the camera stands at or behind both lines. It also keeps clear of
     * something long that points at it. */
    const float *reach = planes.reaches;
    float distance =
        fmaxf((reach[RIGHT] + reach[LEFT]) / (2 * slope_x), (reach[TOP] + reach[BOTTOM]) / (2 * slope_y));
    distance = fmaxf(distance, reach[FRONT] + glms_vec3_max(dio_box_reach(box)) / 4);
    vec3s position = glms_vec3_muladds(back, distance, planes.centre);
    position = glms_vec3_muladds(view->right, (reach[RIGHT] - reach[LEFT]) / 2, position);
    return glms_vec3_muladds(view->up, (reach[TOP] - reach[BOTTOM]) / 2, position);
}

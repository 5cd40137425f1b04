/* Deforming: morphs and skins an instance's vertices once, however many tiles and views draw it. */
#include "render/kernels/kernels.h"
#include "render/kernels/simd/vmath.h"

typedef struct vertices {
    vtriple position, normal;
} vertices;

INLINE vtriple gather3(const vec3s *array, vint index) {
    return (vtriple){gather(array->raw, index * 3), gather(array->raw + 1, index * 3),
                     gather(array->raw + 2, index * 3)};
}

INLINE void morph(vertices *v, const dio_mesh *mesh, const float *weights, vint sources, bool has_normals) {
    for (size_t i = 0; i < mesh->morphs.count; i++) {
        const dio_morph *target = &mesh->morphs.items[i];
        if (weights[i] == 0)
            continue;
        v->position = add3(v->position, scale3(gather3(target->positions, sources), splat(weights[i])));
        if (has_normals && target->normals)
            v->normal = add3(v->normal, scale3(gather3(target->normals, sources), splat(weights[i])));
    }
}

/* A vector of neighbouring vertices follows only a few joints, so each of those is applied to all
 * the lanes, by weight. They go in order of number, which makes every lane's sum its own affair. */
INLINE vertices follow_joints(const vertices *v, const mat4s *matrices, const vint *words, int count) {
    enum { DONE = INT32_MAX };
    const vint *weights = words + DIO_JOINTS_PER_POSITION / 2;
    vint joints[DIO_JOINTS_PER_POSITION];
    for (int k = 0; k < count; k++)
        joints[k] = pick_int(less(splat(0), (vfloat)weights[k]), words[k / 2] >> k % 2 * 16 & 0xffff,
                             splat_int(DONE));

    vertices sum = {0};
    for (;;) {
        vint lowest = joints[0];
        for (int k = 1; k < count; k++)
            lowest = min_int(lowest, joints[k]);
        int joint = -greatest_lane(-lowest);
        if (joint == DONE)
            return sum;
        vfloat weight = splat(0);
        for (int k = 0; k < count; k++) {
            vmask follows = equal_int(joints[k], splat_int(joint));
            weight = pick(follows, weight + (vfloat)weights[k], weight);
            joints[k] = pick_int(follows, splat_int(DONE), joints[k]);
        }
        const vec4 *columns = matrices[joint].raw;
        vtriple position = splat3(columns[3]), normal = same3(splat(0));
        position =
            add3(add3(position, scale3(splat3(columns[0]), v->position.x)),
                 add3(scale3(splat3(columns[1]), v->position.y), scale3(splat3(columns[2]), v->position.z)));
        normal = add3(scale3(splat3(columns[0]), v->normal.x),
                      add3(scale3(splat3(columns[1]), v->normal.y), scale3(splat3(columns[2]), v->normal.z)));
        sum = (vertices){add3(sum.position, scale3(position, weight)),
                         add3(sum.normal, scale3(normal, weight))};
    }
}

/* The heaviest joints come first, and few vertices have even four. */
INLINE vertices skin(const vertices *v, const dio_mesh *mesh, const mat4s *matrices, vint sources) {
    enum { WORDS = sizeof(dio_influence) / sizeof(int32_t), FOURTH_WEIGHT = 7 };
    vint words[WORDS];
    gather_quads(mesh->influences.items, sources * WORDS, words);
    gather_quads(mesh->influences.items, sources * WORDS + 4, words + 4);
    if (greatest_lane(words[FOURTH_WEIGHT]) > 0) {
        gather_quads(mesh->influences.items, sources * WORDS + 8, words + 8);
        if (greatest_lane(words[FOURTH_WEIGHT + 1]) > 0)
            return follow_joints(v, matrices, words, DIO_JOINTS_PER_POSITION);
    }
    return follow_joints(v, matrices, words, 4);
}

static void pose_vertices(const dio_instance *instance, const dio_cluster *rest, dio_cluster *posed) {
    const dio_mesh *mesh = instance->clusters->mesh;
    const dio_pose *pose = instance->pose;
    int row = dio_row_length(rest->vertex_count);
    for (int i = 0; i < row; i += LANES) {
        vint sources = load_int(rest->sources + i);
        vertices v = {load3(rest->positions + i, row),
                      rest->normals ? load3(rest->normals + i, row) : same3(splat(0))};
        if (pose->morph_weights)
            morph(&v, mesh, pose->morph_weights, sources, rest->normals);
        if (pose->joints && mesh->influences.count)
            v = skin(&v, mesh, pose->joints, sources);
        store3(posed->positions + i, row, v.position);
        if (rest->normals)
            store3(posed->normals + i, row, unit3(v.normal));
    }
}

static void pose_tangents(const dio_instance *instance, const dio_cluster *rest, dio_cluster *posed) {
    const dio_mesh *mesh = instance->clusters->mesh;
    size_t row = dio_row_length(rest->vertex_count);
    memcpy(posed->tangents, rest->tangents, 4 * row * sizeof *rest->tangents);
    for (size_t i = 0; i < row && instance->pose->joints && mesh->influences.count; i += LANES) {
        vertices v = {.normal = load3(rest->tangents + i, row)};
        store3(posed->tangents + i, row,
               skin(&v, mesh, instance->pose->joints, load_int(rest->sources + i)).normal);
    }
}

static void renew_face_normals(dio_cluster *posed) {
    size_t vertex_row = dio_row_length(posed->vertex_count), row = dio_row_length(posed->triangle_count);
    for (size_t i = 0; i < row; i += LANES) {
        vtriple at[3];
        for (int k = 0; k < 3; k++)
            at[k] = fetch3(posed->positions, vertex_row, load_bytes(posed->corners + k * row + i));
        store3(posed->face_normals + i, row, unit3(cross3(subtract3(at[1], at[0]), subtract3(at[2], at[0]))));
    }
}

static void renew_bounds(const dio_cluster *posed, dio_cluster_group *group, uint32_t member,
                         dio_box *whole) {
    int row = dio_row_length(posed->vertex_count);
    for (int axis = 0; axis < 3; axis++) {
        const float *values = posed->positions + axis * row;
        vfloat least = load(values), most = least;
        for (int i = LANES; i < row; i += LANES) {
            least = min(least, load(values + i));
            most = max(most, load(values + i));
        }
        float low = least[0], high = most[0];
        for (int lane = 1; lane < LANES; lane++) {
            low = DIO_MIN(low, least[lane]);
            high = DIO_MAX(high, most[lane]);
        }
        group->centres[axis][member] = (low + high) / 2;
        group->reaches[axis][member] = (high - low) / 2;
        whole->min.raw[axis] = DIO_MIN(whole->min.raw[axis], low);
        whole->max.raw[axis] = DIO_MAX(whole->max.raw[axis], high);
    }
    group->cone_sines[member] = 2;
}

void deform(const dio_instance *instance, dio_clusters *posed) {
    posed->box = DIO_EMPTY_BOX;
    DIO_EACH (group, posed->groups)
        for (uint32_t member = 0; member < group->count; member++) {
            dio_cluster *cluster = &posed->clusters.items[group->first + member];
            const dio_cluster *rest = &instance->clusters->clusters.items[group->first + member];
            pose_vertices(instance, rest, cluster);
            if (cluster->tangents)
                pose_tangents(instance, rest, cluster);
            if (cluster->face_normals)
                renew_face_normals(cluster);
            renew_bounds(cluster, group, member, &posed->box);
        }
    DIO_EACH (group, posed->groups)
        group->box = group->shell_box = posed->box;
}

/* A crowd of skinned figures, as a glTF file: tapering limbs around a skeleton that walks. */
#include "asset/mesh/mesh.h"
#include "bench/generate.h"

#include <jansson.h>

enum { LIMB_JOINTS = 3, RINGS = 17, SIDES = 10, KEYS = 17, CROWD_COLUMNS = 20 };

static const struct limb {
    vec3s root, tip;
    float thickness, swing; /* the swing is in radians, about X */
} limbs[] = {
    {{{0, 0.8f, 0}}, {{0, 1.5f, 0}}, 0.2f, 0.05f},
    {{{0, 1.45f, 0}}, {{0, 1.8f, 0}}, 0.12f, -0.05f},
    {{{0.14f, 1.42f, 0}}, {{0.4f, 0.75f, 0}}, 0.06f, 0.3f},
    {{{-0.14f, 1.42f, 0}}, {{-0.4f, 0.75f, 0}}, 0.06f, -0.3f},
    {{{0.08f, 1, 0}}, {{0.16f, 0, 0}}, 0.09f, -0.25f},
    {{{-0.08f, 1, 0}}, {{-0.16f, 0, 0}}, 0.09f, 0.25f},
};

enum { LIMBS = DIO_COUNT(limbs), JOINTS = LIMBS * LIMB_JOINTS, VERTICES = LIMBS * RINGS * SIDES };

/* The whole of the glTF file's buffer. */
typedef struct figure {
    vec3s positions[VERTICES], normals[VERTICES];
    uint16_t joints[VERTICES][4];
    vec4s weights[VERTICES];
    mat4s inverse_binds[JOINTS];
    float times[KEYS];
    versors rotations[JOINTS][KEYS];
    uint16_t indices[LIMBS][RINGS - 1][SIDES][6];
} figure;

static vec3s joint_position(int joint) {
    const struct limb *limb = &limbs[joint / LIMB_JOINTS];
    return glms_vec3_lerp(limb->root, limb->tip, (float)(joint % LIMB_JOINTS) / LIMB_JOINTS);
}

static void shape_vertex(figure *body, int limb, int ring, int side) {
    int at = (limb * RINGS + ring) * SIDES + side;
    float latitude = GLM_PIf * (float)ring / (RINGS - 1), share = (1 - cosf(latitude)) / 2;
    vec3s axis = glms_vec3_sub(limbs[limb].tip, limbs[limb].root);
    vec3s outward = glms_vec3_rotate(dio_vec3(0, 0, 1), 2 * GLM_PIf * (float)side / SIDES, axis);
    float girth = ring % (RINGS - 1) ? sinf(latitude) * limbs[limb].thickness : 0;
    body->positions[at] = glms_vec3_add(glms_vec3_lerp(limbs[limb].root, limbs[limb].tip, share),
                                        glms_vec3_scale(outward, girth));
    vec3s lengthwise =
        glms_vec3_scale(axis, -2 * cosf(latitude) * limbs[limb].thickness / glms_vec3_norm2(axis));
    body->normals[at] =
        glms_vec3_normalize(glms_vec3_add(glms_vec3_scale(outward, sinf(latitude)), lengthwise));

    float along = glm_clamp(share * LIMB_JOINTS - 0.5f, 0, LIMB_JOINTS - 1.001f);
    for (int i = 0; i < 2; i++) {
        body->joints[at][i] = (uint16_t)(limb * LIMB_JOINTS + (int)along + i);
        body->weights[at].raw[i] = 1 - fabsf(along - floorf(along) - (float)i);
    }
    int beside = at - side + (side + 1) % SIDES;
    const int quad[] = {at, beside, beside + SIDES, at, beside + SIDES, at + SIDES};
    for (int i = 0; i < 6 && ring < RINGS - 1; i++)
        body->indices[limb][ring][side][i] = (uint16_t)quad[i];
}

static void shape_figure(figure *body) {
    for (int i = 0; i < VERTICES; i++)
        shape_vertex(body, i / (RINGS * SIDES), i / SIDES % RINGS, i % SIDES);
    for (int joint = 0; joint < JOINTS; joint++) {
        body->inverse_binds[joint] = glms_translate_make(glms_vec3_negate(joint_position(joint)));
        for (int key = 0; key < KEYS; key++) {
            body->times[key] = (float)key / (KEYS - 1);
            float phase = 2 * GLM_PIf * body->times[key] - 0.5f * (float)(joint % LIMB_JOINTS);
            body->rotations[joint][key] = glms_quat(limbs[joint / LIMB_JOINTS].swing * sinf(phase), 1, 0, 0);
        }
    }
}

enum { GLTF_UINT16 = 5123, GLTF_FLOAT = 5126 };

static int add_accessor(json_t *accessors, size_t offset, int component, const char *type, int count) {
    json_array_append_new(accessors, json_pack("{si si si ss si}", "bufferView", 0, "byteOffset", (int)offset,
                                               "componentType", component, "type", type, "count", count));
    return (int)json_array_size(accessors) - 1;
}

static json_t *describe_mesh(json_t *accessors) {
    int positions = add_accessor(accessors, offsetof(figure, positions), GLTF_FLOAT, "VEC3", VERTICES);
    int normals = add_accessor(accessors, offsetof(figure, normals), GLTF_FLOAT, "VEC3", VERTICES);
    int joints = add_accessor(accessors, offsetof(figure, joints), GLTF_UINT16, "VEC4", VERTICES);
    int weights = add_accessor(accessors, offsetof(figure, weights), GLTF_FLOAT, "VEC4", VERTICES);
    int indices = add_accessor(accessors, offsetof(figure, indices), GLTF_UINT16, "SCALAR",
                               LIMBS * (RINGS - 1) * SIDES * 6);
    return json_pack("{s[{s{si si si si} si si}]}", "primitives", "attributes", "POSITION", positions,
                     "NORMAL", normals, "JOINTS_0", joints, "WEIGHTS_0", weights, "indices", indices,
                     "material", 0);
}

static json_t *describe_walk(json_t *accessors) {
    int times = add_accessor(accessors, offsetof(figure, times), GLTF_FLOAT, "SCALAR", KEYS);
    json_t *samplers = json_array(), *channels = json_array();
    for (int joint = 0; joint < JOINTS; joint++) {
        size_t offset = offsetof(figure, rotations) + sizeof(versors) * KEYS * joint;
        int rotations = add_accessor(accessors, offset, GLTF_FLOAT, "VEC4", KEYS);
        json_array_append_new(samplers, json_pack("{si si}", "input", times, "output", rotations));
        json_array_append_new(channels, json_pack("{si s{si ss}}", "sampler", joint, "target", "node", joint,
                                                  "path", "rotation"));
    }
    return json_pack("{ss so so}", "name", "walk", "samplers", samplers, "channels", channels);
}

/* The joints are the first nodes, and the skinned mesh is the last. */
static json_t *describe_skin(json_t *accessors, json_t *nodes, json_t *roots) {
    json_t *joints = json_array();
    for (int joint = 0; joint < JOINTS; joint++) {
        vec3s place = joint_position(joint);
        if (joint % LIMB_JOINTS)
            place = glms_vec3_sub(place, joint_position(joint - 1));
        else
            json_array_append_new(roots, json_integer(joint));
        json_t *children = (joint + 1) % LIMB_JOINTS ? json_pack("[i]", joint + 1) : NULL;
        json_array_append_new(nodes,
                              json_pack("{s[fff] so*}", "translation", XYZ(place), "children", children));
        json_array_append_new(joints, json_integer(joint));
    }
    json_array_append_new(roots, json_integer(JOINTS));
    json_array_append_new(nodes, json_pack("{si si}", "mesh", 0, "skin", 0));
    int binds = add_accessor(accessors, offsetof(figure, inverse_binds), GLTF_FLOAT, "MAT4", JOINTS);
    return json_pack("{so si}", "joints", joints, "inverseBindMatrices", binds);
}

void write_walking_figure(const bench_job *job) {
    figure *body = DIO_NEW(figure, 1);
    shape_figure(body);
    write_bytes(job, "figure.bin", body, sizeof *body);
    free(body);

    json_t *accessors = json_array(), *nodes = json_array(), *roots = json_array();
    json_t *mesh = describe_mesh(accessors), *skin = describe_skin(accessors, nodes, roots);
    json_t *walk = describe_walk(accessors);
    json_t *document = json_pack(
        "{s{ss} s[{ss si}] s[{si si}] s[{}] so so si s[{so}] s[o] s[o] s[o]}", "asset", "version", "2.0",
        "buffers", "uri", "figure.bin", "byteLength", (int)sizeof(figure), "bufferViews", "buffer", 0,
        "byteLength", (int)sizeof(figure), "materials", "accessors", accessors, "nodes", nodes, "scene", 0,
        "scenes", "nodes", roots, "meshes", mesh, "skins", skin, "animations", walk);
    FILE *file = open_file(job, "figure.gltf");
    json_dumpf(document, file, 0);
    close_file(file);
    json_decref(document);
}

const char *make_crowd(const bench_job *job) {
    write_walking_figure(job);
    dice random = dice_for(job);
    FILE *scene = begin_scene(job, NULL);
    for (int i = 0; i < job->settings.count; i++) {
        div_t cell = div(i, CROWD_COLUMNS);
        vec3s colour = roll_vec3(&random, 0.4f, 1);
        fprintf(scene, "object figure.gltf %g 0 %g  0 %.0f 0\nanimation walk\ncolour %.2f %.2f %.2f\n",
                0.9 * (cell.rem - 9.5), -1.2 * cell.quot, roll(&random, -60, 60), XYZ(colour));
    }
    return end_scene(job, scene, 0, "sin(t - seeded), 6, 8", "0, 0, -3");
}

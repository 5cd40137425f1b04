#include "asset/split.h"

#include "asset/mesh/mesh_tools.h"
#include "base/sort.h"

float dio_model_unit(const dio_model *model) {
    float unit = glms_vec4_norm(model->root.col[0]);
    return isnormal(unit) ? unit : 1;
}

dio_joint_state dio_node_state(const dio_model *model, int joint, dio_joint_state state) {
    float unit = dio_model_unit(model);
    if (model->joints.items[joint].parent != DIO_NONE) {
        state.position = glms_vec3_scale(state.position, unit);
        return state;
    }
    state.position = glms_mat4_mulv3(model->root, state.position, 1);
    state.rotation = glms_quat_mul(glms_mat4_quat(glms_scale_uni(model->root, 1 / unit)), state.rotation);
    return state;
}

static bool is_flat(vec3s scale) {
    return !isnormal(scale.x * scale.y * scale.z);
}

dio_joint_state dio_node_rest_state(const dio_model *model, int joint) {
    dio_joint_state state = dio_node_state(model, joint, model->joints.items[joint].rest);
    if (is_flat(state.scale))
        state.scale = glms_vec3_one();
    return state;
}

mat4s dio_node_rest_matrix(const dio_model *model, int joint) {
    mat4s matrix = glms_mat4_identity();
    for (; joint != DIO_NONE; joint = model->joints.items[joint].parent) {
        dio_joint_state state = dio_node_rest_state(model, joint);
        matrix = glms_mat4_mul(dio_joint_matrix(&state), matrix);
    }
    return matrix;
}

/* ---- Cutting a mesh ---- */

/* Renumbers the items of a list that a cut uses. Numbers below `floor` are from earlier cuts. */
typedef struct renumbering {
    size_t *numbers, floor;
    DIO_ARRAY(uint32_t) used;
} renumbering;

static uint32_t renumber(renumbering *r, uint32_t old) {
    if (r->numbers[old] <= r->floor) {
        DIO_PUSH(r->used, old);
        r->numbers[old] = r->floor + r->used.count;
    }
    return (uint32_t)(r->numbers[old] - r->floor - 1);
}

static void restart(renumbering *r) {
    r->floor += r->used.count;
    r->used.count = 0;
}

typedef struct cutter {
    const dio_mesh *mesh;
    renumbering positions, surfaces;
} cutter;

#define COPY_CORNER(array) (from->array.count ? DIO_PUSH(to->array, from->array.items[corner]) : (void)0)

static void copy_polygon(cutter *c, dio_mesh *to, const dio_polygon *polygon) {
    const dio_mesh *from = c->mesh;
    DIO_PUSH(to->polygons, *polygon);
    DIO_LAST(to->polygons).first_corner = (uint32_t)to->corners.count;
    DIO_LAST(to->polygons).surface = renumber(&c->surfaces, polygon->surface);
    DIO_EACH_CORNER (corner, polygon) {
        DIO_PUSH(to->corners, renumber(&c->positions, from->corners.items[corner]));
        COPY_CORNER(normals);
        COPY_CORNER(uvs);
        COPY_CORNER(lightmap_uvs);
        COPY_CORNER(tangents);
        COPY_CORNER(colours);
    }
}

static dio_mesh *cut(cutter *c, const dio_part_piece *pieces, const dio_part_piece *end) {
    dio_mesh *mesh = dio_mesh_create();
    restart(&c->positions);
    restart(&c->surfaces);
    for (; pieces < end; pieces++)
        for (uint32_t i = 0; i < pieces->polygon_count; i++)
            copy_polygon(c, mesh, &c->mesh->polygons.items[pieces->first_polygon + i]);
    DIO_EACH (position, c->positions.used)
        DIO_PUSH(mesh->positions, c->mesh->positions.items[*position]);
    DIO_EACH (surface, c->surfaces.used)
        dio_mesh_add_surface(mesh, &c->mesh->surfaces.items[*surface]);
    return mesh;
}

/* ---- Sharing the parts out ---- */

typedef struct splitter {
    dio_model *model;
    dio_split *split;
    const dio_mesh *last_shared; /* parts that share a mesh come together, and go on sharing it */
    dio_mesh *last_resized;
} splitter;

/* Takes over a reference to the mesh. `joint` is the one that is still to carry it. */
static dio_part *give(splitter *s, dio_model **owner, const dio_part *part, dio_mesh *mesh, int joint) {
    const dio_model *whole = s->model;
    if (!*owner) {
        *owner = dio_model_create();
        (*owner)->original = dio_model_retain(s->model);
        (*owner)->is_split_off = true;
        (*owner)->material_names = whole->material_names;
        (*owner)->winds_either_way = whole->winds_either_way;
    }
    dio_model *model = *owner;
    if (joint != DIO_NONE || part->bindings.count || mesh->morphs.count || part->body_group != DIO_NONE) {
        model->joints = whole->joints;
        model->weights = whole->weights;
        model->clips = whole->clips;
        model->body_groups = whole->body_groups;
        model->root = whole->root;
    }
    if (part->variant_surfaces.count)
        model->skins = whole->skins;
    dio_part *given = dio_model_add_part(model, mesh);
    given->joint = joint;
    given->first_weight = part->first_weight;
    given->body_group = part->body_group;
    given->body_choice = part->body_choice;
    DIO_EACH (binding, part->bindings)
        DIO_PUSH(given->bindings, *binding);
    return given;
}

/* `kept` lists the part's surfaces that the given mesh has, or is NULL if it has them all. */
static void give_variants(dio_part *given, const dio_part *part, const uint32_t *kept) {
    for (size_t first = 0; first < part->variant_surfaces.count; first += part->mesh->surfaces.count)
        for (size_t i = 0; i < given->mesh->surfaces.count; i++) {
            DIO_PUSH(given->variant_surfaces, part->variant_surfaces.items[first + (kept ? kept[i] : i)]);
            dio_surface_retain(&DIO_LAST(given->variant_surfaces));
        }
}

static mat4s into_node(const dio_model *model, const dio_part *part, int joint) {
    mat4s matrix = glms_scale_uni(glms_mat4_identity(), part->joint == DIO_NONE ? 1 : dio_model_unit(model));
    if (part->joint == joint)
        return matrix;
    matrix = glms_mat4_mul(dio_node_rest_matrix(model, part->joint), matrix);
    return glms_mat4_mul(glms_mat4_inv(dio_node_rest_matrix(model, joint)), matrix);
}

static dio_mesh *moved_mesh(splitter *s, const dio_part *part, int joint) {
    mat4s matrix = into_node(s->model, part, joint);
    if (dio_is_identity(matrix))
        return dio_mesh_retain(part->mesh);
    if (part->mesh == s->last_shared)
        return dio_mesh_retain(s->last_resized);
    s->last_shared = part->mesh;
    s->last_resized = dio_mesh_copy(part->mesh);
    dio_mesh_transform(s->last_resized, matrix);
    return s->last_resized;
}

static void give_whole(splitter *s, const dio_part *part, int joint) {
    dio_part *given;
    if (joint == DIO_NONE)
        given = give(s, &s->split->rest, part, dio_mesh_retain(part->mesh), part->joint);
    else if (part->bindings.count)
        given = give(s, &s->split->nodes[joint].skinned, part, dio_mesh_retain(part->mesh), DIO_NONE);
    else
        given = give(s, &s->split->nodes[joint].rigid, part, moved_mesh(s, part, joint), DIO_NONE);
    give_variants(given, part, NULL);
}

static int compare_pieces(const void *left, const void *right) {
    const dio_part_piece *a = left, *b = right;
    return a->joint != b->joint ? a->joint - b->joint : a->first_polygon < b->first_polygon ? -1 : 1;
}

static void give_pieces(splitter *s, const dio_part *part) {
    const dio_mesh *whole = part->mesh;
    DIO_ARRAY(dio_part_piece) pieces = {0};
    uint32_t next = 0;
    for (size_t i = 0; i <= part->pieces.count; i++) {
        dio_part_piece piece = i < part->pieces.count
                                   ? part->pieces.items[i]
                                   : (dio_part_piece){.first_polygon = (uint32_t)whole->polygons.count};
        if (piece.first_polygon > next)
            DIO_PUSH(pieces, (dio_part_piece){DIO_NONE, next, piece.first_polygon - next});
        if (piece.polygon_count)
            DIO_PUSH(pieces, piece);
        next = piece.first_polygon + piece.polygon_count;
    }
    if (pieces.items)
        dio_stable_sort(pieces.items, pieces.count, sizeof *pieces.items, compare_pieces);

    cutter c = {whole, .positions.numbers = DIO_NEW(size_t, whole->positions.count),
                .surfaces.numbers = DIO_NEW(size_t, whole->surfaces.count)};
    for (size_t first = 0, end = 0; first < pieces.count; first = end) {
        int joint = pieces.items[first].joint;
        while (end < pieces.count && pieces.items[end].joint == joint)
            end++;
        dio_mesh *mesh = cut(&c, pieces.items + first, pieces.items + end);
        if (joint != DIO_NONE)
            dio_mesh_transform(mesh, into_node(s->model, part, joint));
        dio_part *given = joint == DIO_NONE ? give(s, &s->split->rest, part, mesh, part->joint)
                                            : give(s, &s->split->nodes[joint].rigid, part, mesh, DIO_NONE);
        give_variants(given, part, c.surfaces.used.items);
    }
    free(c.positions.numbers);
    free(c.surfaces.numbers);
    DIO_FREE(c.positions.used);
    DIO_FREE(c.surfaces.used);
    DIO_FREE(pieces);
}

static void list_contents(dio_split *split, const dio_model *model) {
    for (size_t i = 0; i < split->count; i++)
        split->nodes[i] = (dio_split_node){.camera = DIO_NONE, .light = DIO_NONE};
    DIO_EACH (joint, model->joints)
        if (joint->parent != DIO_NONE)
            split->nodes[joint->parent].has_children = true;
    DIO_EACH (part, model->parts)
        DIO_EACH (binding, part->bindings)
            for (int joint = binding->joint; joint != DIO_NONE && !split->nodes[joint].is_in_skeleton;
                 joint = model->joints.items[joint].parent)
                split->nodes[joint].is_in_skeleton = true;
    bool *is_keyed = dio_model_keyed_joints(model, split->count);
    for (size_t i = 0; model->clips.count && i < split->count; i++)
        split->nodes[i].is_animated = is_keyed[i] || is_flat(model->joints.items[i].rest.scale);
    free(is_keyed);
    DIO_EACH (camera, model->cameras)
        split->nodes[camera->joint].camera = (int)(camera - model->cameras.items);
    DIO_EACH (light, model->lights)
        split->nodes[light->joint].light = (int)(light - model->lights.items);
}

static void measure(dio_model *model) {
    if (model)
        dio_model_measure(model);
}

dio_split *dio_split_create(dio_model *model) {
    size_t count = model->joints.count;
    dio_split *split = (dio_split *)DIO_NEW(char, sizeof *split + count * sizeof *split->nodes);
    split->count = count;
    list_contents(split, model);
    splitter s = {.model = model, .split = split};
    DIO_EACH (part, model->parts) {
        if (!part->pieces.count)
            give_whole(&s, part, DIO_NONE);
        else if (part->pieces.items->polygon_count == part->mesh->polygons.count)
            give_whole(&s, part, part->pieces.items->joint);
        else
            give_pieces(&s, part);
    }
    if (split->rest)
        split->rest->origin = model->origin;
    measure(split->rest);
    for (size_t i = 0; i < count; i++) {
        measure(split->nodes[i].rigid);
        measure(split->nodes[i].skinned);
    }
    return split;
}

void dio_split_destroy(dio_split *split) {
    if (!split)
        return;
    dio_model_release(split->rest);
    for (size_t i = 0; i < split->count; i++) {
        dio_model_release(split->nodes[i].rigid);
        dio_model_release(split->nodes[i].skinned);
    }
    free(split);
}

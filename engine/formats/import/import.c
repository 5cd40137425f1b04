/* import.c: nodes become joints, and instances as few parts as the clips allow. */
#include "formats/import/import.h"

#include "asset/mesh/mesh_tools.h"
#include "base/budget.h"

#include <string.h>

/* A mesh whose copies would have more corners than this is shared by a part for each instance. */
enum { MOST_COPIED_CORNERS = 1000000 };

/* How a node gets to where it is. */
typedef struct placement {
    int joint;
    int carrier;        /* the joint of the nearest animated node at or above it, or DIO_NONE */
    mat4s to_carrier;   /* or into the model's space, if there is none */
    dio_dvec3 position; /* the same matrix's, in full */
} placement;

typedef struct assembly {
    dio_import *import;
    dio_model *model;
    placement *placements; /* may be indexed by DIO_NONE */
    size_t *carried_parts; /* for DIO_NONE and each joint: the part that it carries, plus 1 */
    struct material_use {
        const dio_mesh *mesh; /* the last that had it */
        uint32_t surface;
    } * uses;
} assembly;

static void release_mesh(void *mesh) {
    dio_mesh_release(mesh);
}

dio_mesh *dio_import_keep_mesh(dio_import *import, dio_mesh *mesh) {
    return dio_arena_defer(import->arena, release_mesh, mesh);
}

dio_mesh *dio_import_mesh(dio_import *import) {
    return dio_import_keep_mesh(import, dio_mesh_create());
}

dio_import_instance *dio_import_add_instance(dio_import *import, dio_mesh *mesh, int node) {
    DIO_ARENA_PUSH(import->arena, import->instances,
                   (dio_import_instance){dio_mesh_retain(mesh), node, .matrix = glms_mat4_identity()});
    return &DIO_LAST(import->instances);
}

void dio_influence_add(dio_influence *influence, uint16_t joint, float weight) {
    int place = DIO_JOINTS_PER_POSITION;
    for (; place > 0 && influence->weights[place - 1] < weight; place--)
        if (place < DIO_JOINTS_PER_POSITION) {
            influence->joints[place] = influence->joints[place - 1];
            influence->weights[place] = influence->weights[place - 1];
        }
    if (place < DIO_JOINTS_PER_POSITION) {
        influence->joints[place] = joint;
        influence->weights[place] = weight;
    }
}

void dio_influence_normalise(dio_influence *influence) {
    float total = 0;
    for (int k = 0; k < DIO_JOINTS_PER_POSITION; k++)
        total += influence->weights[k];
    if (!isnormal(total))
        *influence = (dio_influence){.weights = {total = 1}};
    for (int k = 0; k < DIO_JOINTS_PER_POSITION; k++)
        influence->weights[k] /= total;
}

static bool is_deformed(const dio_import_instance *instance) {
    return instance->binding_count || instance->mesh->morphs.count;
}

/* ---- Joints ---- */

static void place_below(placement *own, const placement *above, const dio_import_node *node,
                        bool is_animated) {
    own->carrier = is_animated ? own->joint : above->carrier;
    own->to_carrier = is_animated ? glms_mat4_identity() : glms_mat4_mul(above->to_carrier, node->matrix);
    dio_dvec3 step = dio_offset_by(dio_widen(glms_vec3(node->matrix.col[3])), node->residue);
    own->position = dio_dvec3_add(above->position, dio_dvec3_turn(glms_mat4_pick3(above->to_carrier), step));
}

/* In a path, a slash is a step. */
static char *part_name(const char *name) {
    char *copy = dio_string_copy(name);
    for (char *slash; (slash = strchr(copy, '/'));)
        *slash = '_';
    return copy;
}

/* So that every camera and light can be reached. Returns the joint. */
static int name_joint(assembly *a, int node, const char *name, const char *kind, ptrdiff_t number) {
    int joint = a->placements[node].joint;
    char **own = &a->model->joints.items[joint].name;
    if (!**own) {
        free(*own);
        *own = *name ? part_name(name) : dio_format("%s%td", kind, number + 1);
    }
    return joint;
}

static bool add_joints(assembly *a) {
    dio_import *import = a->import;
    const bool *is_keyed =
        dio_arena_adopt(import->arena, dio_model_keyed_joints(a->model, import->nodes.count));
    a->placements[DIO_NONE] =
        (placement){.joint = DIO_NONE, .carrier = DIO_NONE, .to_carrier = a->model->root};
    const uint32_t *order = dio_import_order_nodes(import);
    for (size_t i = 0; i < import->nodes.count; i++) {
        const dio_import_node *node = &import->nodes.items[order[i]];
        const placement *above = &a->placements[node->joint.parent];
        if (!dio_import_check_finite(import, (const float *)&node->matrix, 16, "a node's transform") ||
            !dio_import_check_finite(import, node->joint.rest.rotation.raw, 4, "a node's rotation"))
            return false;
        a->placements[order[i]].joint = (int)i;
        place_below(&a->placements[order[i]], above, node, is_keyed[order[i]]);
        DIO_PUSH(a->model->joints, (dio_joint){part_name(node->joint.name), above->joint, node->joint.rest});
    }
    DIO_EACH (clip, a->model->clips)
        DIO_EACH (track, clip->tracks)
            if (track->kind != DIO_TRACK_WEIGHT)
                track->target = (uint32_t)a->placements[track->target].joint;
    DIO_EACH (camera, a->model->cameras)
        camera->joint =
            name_joint(a, camera->joint, camera->name, "camera", camera - a->model->cameras.items);
    DIO_EACH (light, a->model->lights)
        light->joint = name_joint(a, light->joint, light->name, "light", light - a->model->lights.items);
    return true;
}

/* Nodes far from the origin would round the positions that they place. */
static void choose_origin(assembly *a) {
    dio_import *import = a->import;
    dio_model *model = a->model;
    DIO_ARRAY(dio_dvec3) places = {0};
    DIO_EACH (instance, import->instances) {
        if (model->clips.count || is_deformed(instance) || instance->is_in_world_space ||
            instance->node == DIO_NONE)
            return;
        const placement *by = &a->placements[instance->node];
        vec3s vertex = glms_mat4_mulv3(instance->matrix, instance->mesh->positions.items[0], 1);
        DIO_ARENA_PUSH(import->arena, places,
                       dio_offset_by(by->position, glms_mat4_mulv3(by->to_carrier, vertex, 0)));
    }
    if (!dio_is_far(a->placements[import->instances.items[0].node].position))
        return;
    model->origin = dio_origin_among(places.items, places.count);
    model->root.col[3] = glms_vec4(dio_offset_from(model->origin, DIO_DVEC3_ZERO), 1);
    for (placement *each = a->placements; each < a->placements + import->nodes.count; each++)
        each->to_carrier.col[3] = glms_vec4(dio_offset_from(model->origin, each->position), 1);
}

/* ---- Parts ---- */

static void note_piece(dio_part *part, int joint, size_t first, size_t end) {
    dio_part_piece *last = part->pieces.count ? &DIO_LAST(part->pieces) : NULL;
    if (last && last->joint == joint && last->first_polygon + last->polygon_count == first)
        last->polygon_count += (uint32_t)(end - first);
    else if (joint != DIO_NONE && end > first)
        DIO_PUSH(part->pieces, (dio_part_piece){joint, (uint32_t)first, (uint32_t)(end - first)});
}

/* A mesh that is the caller's to change. Its last instance takes the original, which the arena also holds. */
static dio_mesh *take_mesh(dio_import_instance *instance) {
    dio_mesh *mesh = instance->mesh;
    instance->mesh = NULL;
    if (mesh->references == 2)
        return mesh;
    dio_mesh_release(mesh);
    return dio_mesh_copy(mesh);
}

static void merge_instance(assembly *a, dio_import_instance *instance) {
    const placement *by = &a->placements[instance->is_in_world_space ? DIO_NONE : instance->node];
    mat4s matrix = glms_mat4_mul(by->to_carrier, instance->matrix);
    size_t *number = &a->carried_parts[by->carrier], first_polygon = 0;
    if (*number) {
        dio_mesh *whole = a->model->parts.items[*number - 1].mesh;
        first_polygon = whole->polygons.count;
        dio_mesh_append(whole, instance->mesh, matrix);
    } else {
        dio_mesh *mesh = take_mesh(instance);
        dio_mesh_transform(mesh, matrix);
        dio_model_add_part(a->model, mesh)->joint = by->carrier;
        *number = a->model->parts.count;
    }
    dio_part *part = &a->model->parts.items[*number - 1];
    note_piece(part, a->placements[instance->node].joint, first_polygon, part->mesh->polygons.count);
    for (size_t i = 0; i < instance->piece_count; i++) {
        const dio_part_piece *piece = &instance->pieces[i];
        note_piece(part, a->placements[piece->joint].joint, first_polygon + piece->first_polygon,
                   i + 1 < instance->piece_count ? first_polygon + piece[1].first_polygon
                                                 : part->mesh->polygons.count);
    }
}

static void add_own_part(assembly *a, const dio_import_instance *instance, dio_mesh *mesh) {
    dio_part *part = dio_model_add_part(a->model, mesh);
    const placement *by = &a->placements[instance->node];
    part->joint = instance->binding_count ? DIO_NONE : by->joint;
    part->first_weight = instance->first_weight;
    for (size_t i = 0; i < instance->binding_count; i++) {
        DIO_PUSH(part->bindings, instance->bindings[i]);
        DIO_LAST(part->bindings).joint = a->placements[instance->bindings[i].joint].joint;
    }
    note_piece(part, by->joint, 0, mesh->polygons.count);
    a->model->joints_are_fixed = false;
}

/* Of the instances from this one on: how many in a row show its mesh just as their nodes stand. */
static size_t count_plain_repeats(const dio_import *import, const dio_import_instance *first) {
    const dio_import_instance *end = first;
    while (end <= &DIO_LAST(import->instances) && end->mesh == first->mesh && !is_deformed(end) &&
           !end->is_in_world_space && end->node != DIO_NONE && dio_is_identity(end->matrix))
        end++;
    return (size_t)(end - first);
}

static void add_parts(assembly *a) {
    dio_import *import = a->import;
    bool can_share =
        import->nodes.count <= DIO_MAX_JOINTS && dio_dvec3_equals(a->model->origin, DIO_DVEC3_ZERO);
    for (size_t i = 0; i < import->instances.count;) {
        dio_import_instance *first = &import->instances.items[i];
        size_t count = DIO_MAX(count_plain_repeats(import, first), 1);
        bool is_shared = can_share && (count - 1) * first->mesh->corners.count > MOST_COPIED_CORNERS;
        dio_mesh *own = is_shared || is_deformed(first) ? take_mesh(first) : NULL;
        for (dio_import_instance *instance = first; instance < first + count; instance++)
            if (own)
                add_own_part(a, instance, dio_mesh_retain(own));
            else
                merge_instance(a, instance);
        dio_mesh_release(own);
        i += count;
    }
}

/* Turns the polygons' materials into the mesh's surfaces, and gives the part its variants of those. */
static void add_surfaces(assembly *a, dio_part *part) {
    const dio_import *import = a->import;
    dio_mesh *mesh = part->mesh;
    DIO_ARRAY(uint32_t) materials = {0};
    DIO_EACH (polygon, mesh->polygons) {
        struct material_use *use = &a->uses[polygon->surface];
        if (use->mesh != mesh) {
            *use = (struct material_use){
                mesh, dio_mesh_add_surface(mesh, &import->materials.items[polygon->surface].surface)};
            DIO_ARENA_PUSH(import->arena, materials, polygon->surface);
        }
        polygon->surface = use->surface;
    }
    for (size_t skin = 1; skin < a->model->skins.count; skin++)
        DIO_EACH (number, materials) {
            const uint32_t *variants = import->materials.items[*number].variants;
            DIO_PUSH(part->variant_surfaces,
                     import->materials.items[variants ? variants[skin - 1] : *number].surface);
            dio_surface_retain(&DIO_LAST(part->variant_surfaces));
        }
}

static bool finish_parts(assembly *a) {
    DIO_EACH (part, a->model->parts) {
        if (part->mesh->surfaces.count) { /* it is shared with the part before */
            DIO_EACH (surface, part[-1].variant_surfaces) {
                DIO_PUSH(part->variant_surfaces, *surface);
                dio_surface_retain(surface);
            }
            continue;
        }
        if (!dio_import_check_finite(a->import, (const float *)part->mesh->positions.items,
                                     3 * part->mesh->positions.count, "a vertex's position"))
            return false;
        add_surfaces(a, part);
    }
    return true;
}

/* A small file can ask for a great deal, by showing a mesh many times. */
static bool check_size(dio_import *import) {
    double positions = 0, corners = 0;
    DIO_EACH (instance, import->instances) {
        positions += (double)instance->mesh->positions.count * (double)(1 + instance->mesh->morphs.count) +
                     (double)instance->binding_count;
        corners += (double)instance->mesh->corners.count;
    }
    if (corners == 0)
        return DIO_IMPORT_REFUSE(import, "it holds no polygons");
    if (positions <= DIO_MAX_POSITIONS && corners <= DIO_MAX_CORNERS)
        return dio_budget_check((size_t)(positions * sizeof(vec3s) + corners * sizeof(uint32_t)),
                                DIO_IN_FILE(import->source->file->name), import->load->report);
    return DIO_IMPORT_REFUSE(import, "its nodes show more than the limit of %d vertices or %d corners",
                             DIO_MAX_POSITIONS, DIO_MAX_CORNERS);
}

static bool assemble(dio_import *import) {
    dio_model *model = import->model;
    assembly a = {
        .import = import,
        .model = model,
        .placements = DIO_ARENA_NEW(import->arena, placement, import->nodes.count + 1) + 1,
        .carried_parts = DIO_ARENA_NEW(import->arena, size_t, import->nodes.count + 1) + 1,
        .uses = DIO_ARENA_NEW(import->arena, struct material_use, import->materials.count),
    };
    if (!check_size(import) || !add_joints(&a))
        return false;
    choose_origin(&a);
    model->joints_are_fixed = !model->clips.count;
    add_parts(&a);
    if (!model->joints_are_fixed && model->joints.count > DIO_MAX_JOINTS)
        return DIO_IMPORT_REFUSE(import, "%zu nodes: the limit in an animated model is %d",
                                 model->joints.count, DIO_MAX_JOINTS);
    return finish_parts(&a);
}

dio_model *dio_import_model(dio_load *load, const dio_source *source, bool (*read)(dio_import *import)) {
    dio_import import = {load, source, load->arena, dio_model_create(),
                         .masked_numbers = dio_arena_names(load->arena)};
    bool ok = read(&import) && assemble(&import);
    DIO_EACH (material, import.materials)
        dio_surface_release(&material->surface);
    DIO_EACH (instance, import.instances)
        dio_mesh_release(instance->mesh);
    return dio_model_if(ok, import.model);
}

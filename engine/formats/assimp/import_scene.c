/* import_scene.c: nodes become joints, and assimp's meshes as few parts as the clips allow. */
#include "formats/assimp/conversion.h"

/* How a node gets to where it is. */
typedef struct carriage {
    bool animated;
    int carrier;      /* the joint of the nearest animated node at or above it, or DIO_NONE */
    mat4s to_carrier; /* or into the model's space, if there is none */
} carriage;

typedef struct assembly {
    dio_conversion *c;
    dio_import *import;
    uint32_t *order; /* the nodes, parents first */
    carriage *carriages;
    DIO_ARRAY(dio_import_piece) pieces; /* in order of object */
    dio_import_mesh *targets;           /* one for all that never moves, then one for each joint */
} assembly;

static bool is_deformed(const struct aiMesh *mesh) {
    return mesh->mNumBones || mesh->mNumAnimMeshes;
}

/* The mended file names each node by its number. */
static void list_gltf_pieces(assembly *a, const struct aiNode *node) { // NOLINT(misc-no-recursion)
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = a->c->scene->mMeshes[node->mMeshes[i]];
        DIO_PUSH(a->pieces, (dio_import_piece){.object = (uint32_t)strtoul(node->mName.data, NULL, 10),
                                               .mesh = mesh,
                                               .face_count = mesh->mNumFaces});
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        list_gltf_pieces(a, node->mChildren[i]);
}

/* Also checks that assimp kept every face that the reader counted. */
static bool list_noted_pieces(assembly *a) {
    size_t faces = 0;
    for (unsigned i = 0; i < a->c->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = a->c->scene->mMeshes[i];
        for (unsigned k = 0; k < mesh->mNumFaces; k++) {
            uint32_t object = faces < a->import->notes.count ? a->import->notes.items[faces].object : 0;
            if (k == 0 || object != DIO_LAST(a->pieces).object)
                DIO_PUSH(a->pieces, (dio_import_piece){object, mesh, .first_face = k, .first_note = faces});
            DIO_LAST(a->pieces).face_count++;
            faces += mesh->mFaces[k].mNumIndices >= 3;
        }
    }
    return faces == a->import->notes.count ||
           dio_refuse(a->import->load, a->import->source, "it has %zu faces, but %zu were read",
                      a->import->notes.count, faces);
}

/* Returns where each object's pieces start, and after those where the last one's end. */
static size_t *sort_pieces(assembly *a, size_t *object_count) {
    *object_count = 0;
    DIO_EACH (piece, a->pieces)
        *object_count = DIO_MAX(*object_count, (size_t)piece->object + 1);
    size_t *starts = DIO_NEW(size_t, *object_count + 1);
    DIO_EACH (piece, a->pieces)
        starts[piece->object]++;
    for (size_t i = 0; i < *object_count; i++)
        starts[i + 1] += starts[i];
    dio_import_piece *unsorted = dio_duplicate(a->pieces.items, a->pieces.count * sizeof *unsorted);
    for (size_t i = a->pieces.count; i--;)
        a->pieces.items[--starts[unsorted[i].object]] = unsorted[i];
    free(unsorted);
    return starts;
}

static void find_carriers(assembly *a) {
    for (size_t i = 0; i < a->import->nodes.count; i++)
        a->c->joint_numbers[a->order[i]] = (int)i;
    DIO_EACH (clip, a->import->model->clips)
        DIO_EACH (track, clip->tracks)
            if (track->kind != DIO_TRACK_WEIGHT) {
                a->carriages[track->target].animated = true;
                track->target = a->c->joint_numbers[track->target];
            }
    const carriage still = {.carrier = DIO_NONE, .to_carrier = a->import->model->root};
    for (size_t i = 0; i < a->import->nodes.count; i++) {
        const dio_import_node *node = &a->import->nodes.items[a->order[i]];
        const carriage *above = node->joint.parent == DIO_NONE ? &still : &a->carriages[node->joint.parent];
        carriage *own = &a->carriages[a->order[i]];
        own->carrier = own->animated ? (int)i : above->carrier;
        own->to_carrier =
            own->animated ? glms_mat4_identity() : glms_mat4_mul(above->to_carrier, node->matrix);
    }
}

static bool add_joints(assembly *a) {
    dio_import *import = a->import;
    if (import->nodes.count > DIO_MAX_JOINTS)
        return dio_refuse(import->load, import->source, "%zu nodes: the limit in an animated model is %d",
                          import->nodes.count, DIO_MAX_JOINTS);
    for (size_t i = 0; i < import->nodes.count; i++) {
        dio_joint joint = import->nodes.items[a->order[i]].joint;
        mat4s matrix = dio_joint_matrix(&joint.rest);
        if (!dio_import_check_finite(import, (const float *)&matrix, 16, "a node's transform"))
            return false;
        joint.name = dio_string_copy(joint.name);
        joint.parent = joint.parent == DIO_NONE ? DIO_NONE : a->c->joint_numbers[joint.parent];
        DIO_PUSH(import->model->joints, joint);
    }
    return true;
}

static dio_import_mesh *target_on(assembly *a, int carrier) {
    dio_import_mesh *target = &a->targets[carrier + 1];
    if (!target->mesh)
        dio_model_add_part(a->import->model, target->mesh = dio_mesh_create())->joint = carrier;
    return target;
}

static bool show_piece(assembly *a, uint32_t number, const dio_import_piece *piece) {
    const dio_import_node *node = &a->import->nodes.items[number];
    const carriage *by = &a->carriages[number];
    if (!is_deformed(piece->mesh))
        return dio_convert_piece(a->c, target_on(a, by->carrier), piece,
                                 glms_mat4_mul(by->to_carrier, node->object_matrix), number);

    dio_import_mesh target = {.mesh = dio_mesh_create()};
    dio_part *part = dio_model_add_part(a->import->model, target.mesh);
    part->joint = piece->mesh->mNumBones ? DIO_NONE : a->c->joint_numbers[number];
    part->first_weight = node->first_weight;
    bool ok = dio_convert_piece(a->c, &target, piece, glms_mat4_identity(), 0) &&
              dio_convert_deformers(a->c, part, piece->mesh);
    dio_finish_mesh(&target);
    return ok;
}

/* A mesh is copied for each node that shows it, so a small file can ask for a great deal. */
static bool check_size(assembly *a, const size_t *starts, size_t object_count) {
    uint64_t positions = 0, corners = 0;
    DIO_EACH (node, a->import->nodes)
        for (size_t i = 0; node->object < object_count && starts[node->object] + i < starts[node->object + 1];
             i++) {
            const dio_import_piece *piece = &a->pieces.items[starts[node->object] + i];
            const struct aiMesh *mesh = piece->mesh;
            uint64_t vertices =
                piece->face_count < mesh->mNumFaces ? 3 * piece->face_count : mesh->mNumVertices;
            positions += vertices * (1 + mesh->mNumAnimMeshes);
            corners += (uint64_t)piece->face_count * 3;
        }
    return (positions <= DIO_MAX_POSITIONS && corners <= DIO_MAX_CORNERS) ||
           dio_refuse(a->import->load, a->import->source,
                      "its nodes show more than the limit of %d vertices or %d corners", DIO_MAX_POSITIONS,
                      DIO_MAX_CORNERS);
}

static bool add_parts(assembly *a) {
    size_t object_count, *starts = sort_pieces(a, &object_count);
    uint32_t node_count = (uint32_t)a->import->nodes.count;
    bool *shown = DIO_NEW(bool, object_count), ok = check_size(a, starts, object_count);
    for (uint32_t i = 0; i < node_count; i++) {
        uint32_t object = a->import->nodes.items[i].object;
        if (object >= object_count)
            continue;
        shown[object] = true;
        for (size_t k = starts[object]; ok && k < starts[object + 1]; k++)
            ok = show_piece(a, i, &a->pieces.items[k]);
    }
    DIO_EACH (piece, a->pieces)
        if (ok && !shown[piece->object])
            ok = dio_convert_piece(a->c, target_on(a, DIO_NONE), piece, a->import->model->root,
                                   node_count + piece->object);
    for (size_t i = 0; i <= node_count; i++)
        if (a->targets[i].mesh)
            dio_finish_mesh(&a->targets[i]);
    free(shown);
    free(starts);
    return ok;
}

static bool assemble(assembly *a) {
    if (a->import->dialect != DIO_IMPORT_GLTF) {
        if (!list_noted_pieces(a))
            return false;
    } else if (a->c->scene->mRootNode) {
        list_gltf_pieces(a, a->c->scene->mRootNode);
    }
    if (!a->pieces.count)
        return dio_refuse(a->import->load, a->import->source, "it holds no polygons");
    bool moves = a->import->model->clips.count;
    DIO_EACH (piece, a->pieces)
        moves |= is_deformed(piece->mesh);
    find_carriers(a);
    return (!moves || add_joints(a)) && add_parts(a);
}

bool dio_convert_scene(dio_import *import, const struct aiScene *scene) {
    dio_conversion c = {
        .import = import,
        .scene = scene,
        .joint_numbers = DIO_NEW(int, import->nodes.count),
        .materials = DIO_NEW(dio_import_material, scene->mNumMaterials),
    };
    assembly a = {
        .c = &c,
        .import = import,
        .order = dio_import_order_nodes(import),
        .carriages = DIO_NEW(carriage, import->nodes.count),
        .targets = DIO_NEW(dio_import_mesh, import->nodes.count + 1),
    };
    bool ok = assemble(&a);
    free(a.order);
    free(a.carriages);
    free(a.targets);
    DIO_FREE(a.pieces);
    DIO_EACH (texture, c.textures)
        dio_texture_release(*texture);
    DIO_FREE(c.textures);
    dio_names_free(&c.texture_numbers);
    free(c.materials);
    free(c.joint_numbers);
    return ok;
}

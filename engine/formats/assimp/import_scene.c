/* import_scene.c: assimp's nodes become joints, and its meshes as few parts as the clips allow. */
#include "formats/assimp/conversion.h"

#include <assimp/cimport.h>

bool dio_check_finite(dio_conversion *c, const float *numbers, size_t count, const char *what) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            return dio_refuse(c->import->load, c->import->source, "%s is not a finite number", what);
    return true;
}

static void list_nodes(dio_conversion *c) {
    DIO_PUSH(c->nodes, (dio_import_node){.node = c->scene->mRootNode, .parent = DIO_NONE});
    for (size_t i = 0; i < c->nodes.count; i++) {
        const struct aiNode *node = c->nodes.items[i].node;
        if (dio_names_get(&c->node_numbers, node->mName.data) == DIO_NOT_FOUND)
            dio_names_set(&c->node_numbers, node->mName.data, (uint32_t)i);
        for (unsigned k = 0; k < node->mNumChildren; k++)
            DIO_PUSH(c->nodes, (dio_import_node){.node = node->mChildren[k], .parent = (int)i});
    }
}

static bool is_deformed(const struct aiMesh *mesh) {
    return mesh->mNumBones || mesh->mNumAnimMeshes;
}

/* Returns whether any mesh has bones or morphs. */
static bool mark_nodes_that_matter(dio_conversion *c) {
    bool deformed = false;
    for (unsigned i = 0; i < c->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = c->scene->mMeshes[i];
        deformed |= is_deformed(mesh);
        for (unsigned k = 0; k < mesh->mNumBones; k++) {
            uint32_t bone = dio_names_get(&c->node_numbers, mesh->mBones[k]->mName.data);
            if (bone != DIO_NOT_FOUND)
                c->nodes.items[bone].matters = true;
        }
    }
    for (size_t i = c->nodes.count; i-- > 1;) {
        dio_import_node *node = &c->nodes.items[i];
        node->matters |= node->node->mNumMeshes > 0;
        c->nodes.items[node->parent].matters |= node->matters;
    }
    c->nodes.items[0].matters = true;
    return deformed;
}

static void find_carriers(dio_conversion *c) {
    for (size_t i = 0; i < c->nodes.count; i++) {
        dio_import_node *node = &c->nodes.items[i];
        node->carrier = node->animated ? (int)i : DIO_NONE;
        node->to_carrier =
            node->animated ? glms_mat4_identity() : dio_from_ai_matrix(node->node->mTransformation);
        if (!node->animated && node->parent != DIO_NONE) {
            const dio_import_node *parent = &c->nodes.items[node->parent];
            node->carrier = parent->carrier;
            node->to_carrier = glms_mat4_mul(parent->to_carrier, node->to_carrier);
        }
    }
}

static const char *true_name(const dio_import *import, const char *name) {
    char *end;
    size_t index = strtoul(name, &end, 10);
    return end > name && !*end && index < import->node_names.count ? import->node_names.items[index] : name;
}

static bool add_joints(dio_conversion *c) {
    if (c->nodes.count > DIO_MAX_JOINTS)
        return dio_refuse(c->import->load, c->import->source,
                          "%zu nodes: the limit in an animated model is %d", c->nodes.count, DIO_MAX_JOINTS);
    DIO_EACH (node, c->nodes) {
        mat4s matrix = dio_from_ai_matrix(node->node->mTransformation);
        if (!dio_check_finite(c, (const float *)&matrix, 16, "a node's transform"))
            return false;
        struct aiVector3D scale, position;
        struct aiQuaternion q;
        aiDecomposeMatrix(&node->node->mTransformation, &scale, &q, &position);
        DIO_PUSH(c->model->joints, (dio_joint){dio_string_copy(true_name(c->import, node->node->mName.data)),
                                               node->parent,
                                               {dio_from_ai_vector(position),
                                                glms_quat_normalize((versors){{q.x, q.y, q.z, q.w}}),
                                                dio_from_ai_vector(scale)}});
    }
    return true;
}

/* Checks that assimp kept every face that the reader counted. */
static bool match_notes(dio_conversion *c) {
    size_t faces = 0;
    for (unsigned i = 0; i < c->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = c->scene->mMeshes[i];
        c->first_notes[i] = faces;
        for (unsigned k = 0; k < mesh->mNumFaces; k++)
            faces += mesh->mFaces[k].mNumIndices >= 3;
    }
    return c->import->dialect == DIO_IMPORT_GLTF || faces == c->import->notes.count ||
           dio_refuse(c->import->load, c->import->source, "it has %zu faces, but %zu were read",
                      c->import->notes.count, faces);
}

/* A mesh is copied for each node that shows it, so a small file can ask for a great deal. */
static bool check_size(dio_conversion *c) {
    uint64_t positions = 0, corners = 0;
    DIO_EACH (node, c->nodes)
        for (unsigned i = 0; i < node->node->mNumMeshes; i++) {
            const struct aiMesh *mesh = c->scene->mMeshes[node->node->mMeshes[i]];
            positions += (uint64_t)mesh->mNumVertices * (1 + mesh->mNumAnimMeshes);
            corners += (uint64_t)mesh->mNumFaces * 3;
        }
    return (positions <= DIO_MAX_POSITIONS && corners <= DIO_MAX_CORNERS) ||
           dio_refuse(c->import->load, c->import->source,
                      "its nodes show more than the limit of %d vertices or %d corners", DIO_MAX_POSITIONS,
                      DIO_MAX_CORNERS);
}

/* `targets` has a place for each node, after one for all that never moves. */
static dio_import_mesh *target_on(dio_conversion *c, dio_import_mesh *targets, int carrier) {
    dio_import_mesh *target = &targets[carrier + 1];
    if (!target->mesh)
        dio_model_add_part(c->model, target->mesh = dio_mesh_create())->joint = carrier;
    return target;
}

static bool add_deformed_part(dio_conversion *c, dio_import_node *node, unsigned index) {
    const struct aiMesh *mesh = c->scene->mMeshes[index];
    dio_import_mesh target = {.mesh = dio_mesh_create()};
    dio_part *part = dio_model_add_part(c->model, target.mesh);
    if (!mesh->mNumBones)
        part->joint = (int)(node - c->nodes.items);
    bool ok = dio_convert_mesh(c, &target, index, glms_mat4_identity(), 0) &&
              dio_convert_deformers(c, part, mesh, node);
    dio_finish_mesh(&target);
    return ok;
}

static bool add_parts(dio_conversion *c) {
    dio_import_mesh *targets = DIO_NEW(dio_import_mesh, c->nodes.count + 1);
    bool *shown = DIO_NEW(bool, c->scene->mNumMeshes), ok = true;
    for (uint32_t i = 0; i < c->nodes.count; i++) {
        dio_import_node *node = &c->nodes.items[i];
        for (unsigned k = 0; ok && k < node->node->mNumMeshes; k++) {
            unsigned index = node->node->mMeshes[k];
            const struct aiMesh *mesh = c->scene->mMeshes[index];
            shown[index] = true;
            /* Without a keyframer, assimp gives each material of a 3DS object a node of its own. */
            uint32_t object = c->import->dialect == DIO_IMPORT_3DS
                                  ? dio_hash_bytes(mesh->mName.data, mesh->mName.length)
                                  : i;
            ok = is_deformed(mesh) ? add_deformed_part(c, node, index)
                                   : dio_convert_mesh(c, target_on(c, targets, node->carrier), index,
                                                      node->to_carrier, object);
        }
    }
    /* An object that the 3DS keyframer leaves out stays where the file put it. */
    for (unsigned i = 0; ok && c->import->dialect != DIO_IMPORT_GLTF && i < c->scene->mNumMeshes; i++)
        if (!shown[i])
            ok = dio_convert_mesh(c, target_on(c, targets, DIO_NONE), i, c->nodes.items[0].to_carrier, 0);
    for (size_t i = 0; i <= c->nodes.count; i++)
        if (targets[i].mesh)
            dio_finish_mesh(&targets[i]);
    free(targets);
    free(shown);
    return ok;
}

static bool convert(dio_conversion *c) {
    if (!c->scene->mRootNode || !c->scene->mNumMeshes)
        return dio_refuse(c->import->load, c->import->source, "it holds no polygons");
    list_nodes(c);
    bool moves = mark_nodes_that_matter(c);
    moves |= dio_mark_animated_nodes(c);
    find_carriers(c);
    return match_notes(c) && check_size(c) && (!moves || add_joints(c)) && add_parts(c) &&
           (!moves || dio_convert_clips(c));
}

dio_model *dio_convert_scene(dio_import *import, const struct aiScene *scene) {
    dio_conversion c = {
        .import = import,
        .scene = scene,
        .model = dio_model_create(),
        .materials = DIO_NEW(dio_import_material, scene->mNumMaterials),
        .first_notes = DIO_NEW(size_t, scene->mNumMeshes),
    };
    bool ok = convert(&c);
    DIO_EACH (texture, c.textures)
        dio_texture_release(*texture);
    DIO_FREE(c.textures);
    DIO_FREE(c.nodes);
    dio_names_free(&c.texture_numbers);
    dio_names_free(&c.node_numbers);
    free(c.materials);
    free(c.first_notes);
    return dio_model_if(ok, c.model);
}

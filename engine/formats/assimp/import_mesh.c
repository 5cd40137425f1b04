/* import_mesh.c: the polygons, bones and morphs of one of assimp's meshes. */
#include "formats/assimp/conversion.h"

typedef struct mesh_source {
    const struct aiMesh *mesh;
    dio_import_material *material;
    const struct aiVector3D *normals, *uvs;
    mat3s normal_matrix;
    unsigned first_vertex, vertex_end;
    uint32_t first_position;
} mesh_source;

static dio_corner convert_corner(const mesh_source *from, unsigned vertex) {
    dio_corner corner = {.position = from->first_position + vertex - from->first_vertex};
    if (from->normals)
        corner.normal = glms_mat3_mulv(from->normal_matrix, dio_from_ai_vector(from->normals[vertex]));
    if (from->uvs) {
        struct aiVector3D uv = from->uvs[vertex];
        corner.uv = glms_vec2(glms_mat3_mulv(from->material->uv_transform, dio_vec3(uv.x, uv.y, 1)));
    }
    if (from->mesh->mColors[0]) {
        struct aiColor4D given = from->mesh->mColors[0][vertex];
        vec3s colour = dio_vec3(given.r, given.g, given.b);
        if (from->material->tints_corners)
            colour = glms_vec3_mul(colour, dio_pixel_colour(from->material->colour));
        corner.colour = glms_vec3_isvalid(colour) ? dio_pixel_from(colour, 1) : DIO_WHITE;
    }
    return corner;
}

static uint32_t surface_for(dio_mesh *mesh, dio_import_material *material) {
    if (material->mesh != mesh)
        material->surface_index = dio_mesh_add_surface(mesh, &material->surface);
    material->mesh = mesh;
    return material->surface_index;
}

/* Only an ASE's meshes hold several objects, and there each face has three vertices of its own, in order. */
static mesh_source source_of(dio_conversion *c, const dio_import_piece *piece, mat4s matrix) {
    const struct aiMesh *mesh = piece->mesh;
    dio_import_material *material = dio_convert_material(c, mesh->mMaterialIndex);
    bool is_whole = piece->face_count == mesh->mNumFaces;
    /* The normals that assimp makes for the other two treat "no smoothing group" as every group. */
    bool own_normals = c->import->dialect == DIO_IMPORT_OBJ || c->import->dialect == DIO_IMPORT_GLTF;
    return (mesh_source){
        .mesh = mesh,
        .material = material,
        .normals = own_normals ? mesh->mNormals : NULL,
        .uvs = mesh->mTextureCoords[material->uv_set],
        .normal_matrix = glms_mat3_transpose(glms_mat3_inv(glms_mat4_pick3(matrix))),
        .first_vertex = 3 * piece->first_face,
        .vertex_end = is_whole ? mesh->mNumVertices
                               : DIO_MIN(3 * (piece->first_face + piece->face_count), mesh->mNumVertices),
    };
}

static bool add_positions(dio_conversion *c, dio_import_mesh *target, const mesh_source *from, mat4s matrix,
                          uint32_t copy) {
    if (from->vertex_end && !from->mesh->mVertices)
        return dio_refuse(c->import->load, c->import->source, "a mesh has no positions");
    for (unsigned i = from->first_vertex; i < from->vertex_end; i++) {
        vec3s position = glms_mat4_mulv3(matrix, dio_from_ai_vector(from->mesh->mVertices[i]), 1);
        if (!dio_import_check_finite(c->import, position.raw, 3, "a vertex's position"))
            return false;
        DIO_PUSH(target->mesh->positions, position);
        DIO_PUSH(target->copies, copy);
    }
    return true;
}

bool dio_convert_piece(dio_conversion *c, dio_import_mesh *target, const dio_import_piece *piece,
                       mat4s matrix, uint32_t copy) {
    mesh_source from = source_of(c, piece, matrix);
    from.first_position = (uint32_t)target->mesh->positions.count;
    dio_polygon polygon = {.surface = surface_for(target->mesh, from.material)};
    unsigned has = (from.normals ? DIO_HAS_NORMALS : 0) | (from.uvs ? DIO_HAS_UVS : 0) |
                   (from.mesh->mColors[0] ? DIO_HAS_COLOURS : 0);
    bool ok = add_positions(c, target, &from, matrix, copy), mirrored = glms_mat4_det(matrix) < 0;

    DIO_ARRAY(dio_corner) corners = {0};
    size_t next_note = piece->first_note;
    for (unsigned i = 0; ok && i < piece->face_count; i++) {
        const struct aiFace *face = &from.mesh->mFaces[piece->first_face + i];
        unsigned count = polygon.corner_count = face->mNumIndices;
        DIO_RESIZE(corners, count);
        for (unsigned k = 0; ok && k < count; k++) {
            ok = (face->mIndices[k] >= from.first_vertex && face->mIndices[k] < from.vertex_end) ||
                 dio_refuse(c->import->load, c->import->source, "a face uses a vertex that does not exist");
            if (ok)
                corners.items[mirrored ? count - 1 - k : k] = convert_corner(&from, face->mIndices[k]);
        }
        if (!ok || !count)
            continue;
        /* glTF has no notes, and is flat where it has no normals. */
        dio_face_note note = {.smoothing = DIO_SMOOTH_BY_MASK};
        if (count >= 3 && c->import->notes.count)
            note = c->import->notes.items[next_note++];
        polygon.colour = note.colour ? note.colour : from.material->colour;
        polygon.has = has & ~note.lacks;
        dio_add_imported_polygon(target->mesh, polygon, corners.items);
        DIO_PUSH(target->notes, note);
    }
    DIO_FREE(corners);
    return ok;
}

/* Keeps the heaviest, in order. */
static void add_influence(dio_influence *influence, uint16_t joint, float weight) {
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

static void normalise_influence(dio_influence *influence) {
    float total = 0;
    for (int k = 0; k < DIO_JOINTS_PER_POSITION; k++)
        total += influence->weights[k];
    if (!isnormal(total))
        *influence = (dio_influence){.weights = {total = 1}};
    for (int k = 0; k < DIO_JOINTS_PER_POSITION; k++)
        influence->weights[k] /= total;
}

static bool convert_bones(dio_conversion *c, dio_part *part, const struct aiMesh *from) {
    dio_mesh *mesh = part->mesh;
    for (unsigned i = 0; from->mNumBones && i < from->mNumVertices; i++)
        DIO_PUSH(mesh->influences, (dio_influence){0});
    for (unsigned i = 0; i < from->mNumBones; i++) {
        const struct aiBone *bone = from->mBones[i];
        size_t node = strtoul(bone->mName.data, NULL, 10);
        if (node >= c->import->nodes.count || i >= DIO_MAX_JOINTS)
            return dio_refuse(c->import->load, c->import->source, "a skin uses a joint that does not exist");
        mat4s inverse_bind = dio_from_ai_matrix(bone->mOffsetMatrix);
        if (!dio_import_check_finite(c->import, (const float *)&inverse_bind, 16, "a joint's bind matrix"))
            return false;
        DIO_PUSH(part->bindings,
                 (dio_binding){.joint = c->joint_numbers[node], .inverse_bind = inverse_bind});
        for (const struct aiVertexWeight *w = bone->mWeights; w < bone->mWeights + bone->mNumWeights; w++)
            if (w->mVertexId < from->mNumVertices)
                add_influence(&mesh->influences.items[w->mVertexId], (uint16_t)i, w->mWeight);
    }
    DIO_EACH (influence, mesh->influences)
        normalise_influence(influence);
    return true;
}

/* assimp gives a morph's finished vectors; we keep what it adds. */
static vec3s *offsets(const struct aiVector3D *morphed, const struct aiVector3D *base, unsigned count) {
    vec3s *result = DIO_NEW(vec3s, count);
    for (unsigned i = 0; morphed && i < count; i++)
        result[i] = glms_vec3_sub(dio_from_ai_vector(morphed[i]), dio_from_ai_vector(base[i]));
    return result;
}

static bool convert_morphs(dio_conversion *c, dio_part *part, const struct aiMesh *from) {
    size_t numbers = (size_t)from->mNumVertices * 3;
    for (unsigned i = 0; i < from->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *target = from->mAnimMeshes[i];
        dio_morph morph = {.positions = offsets(target->mVertices, from->mVertices, from->mNumVertices)};
        if (target->mNormals && from->mNormals)
            morph.normals = offsets(target->mNormals, from->mNormals, from->mNumVertices);
        DIO_PUSH(part->mesh->morphs, morph);
        if (!dio_import_check_finite(c->import, (const float *)morph.positions, numbers,
                                     "a morph's position") ||
            !dio_import_check_finite(c->import, (const float *)morph.normals, morph.normals ? numbers : 0,
                                     "a morph's normal"))
            return false;
    }
    return part->first_weight + part->mesh->morphs.count <= c->import->model->weights.count ||
           dio_refuse(c->import->load, c->import->source, "a mesh has more morphs than weights");
}

bool dio_convert_deformers(dio_conversion *c, dio_part *part, const struct aiMesh *mesh) {
    return convert_bones(c, part, mesh) && convert_morphs(c, part, mesh);
}

/* conversion.h: from assimp's scene to a model. Shared by the import_*.c files. */
#pragma once
#include "formats/assimp/import.h"

#include <assimp/scene.h>

typedef struct dio_import_node {
    const struct aiNode *node;
    int parent;
    bool matters; /* it, or a node below it, holds a mesh or is a bone */
    bool animated;
    int carrier;      /* the nearest animated node at or above it, or DIO_NONE */
    mat4s to_carrier; /* or into the model's space, if there is none */
    uint32_t first_weight, weight_count;
} dio_import_node;

typedef struct dio_import_material {
    bool converted;
    dio_surface surface; /* its image is borrowed from the conversion's textures */
    dio_pixel colour;
    bool tints_corners;
    unsigned uv_set;
    mat3s uv_transform; /* from assimp's coordinates into ours */
    /* Where it was last put. */
    const dio_mesh *mesh;
    uint32_t surface_index;
} dio_import_material;

typedef struct dio_conversion {
    dio_import *import;
    const struct aiScene *scene;
    dio_model *model;
    DIO_ARRAY(dio_import_node) nodes; /* parents first; node i becomes joint i */
    dio_names node_numbers;
    dio_import_material *materials;
    DIO_ARRAY(dio_texture *) textures;
    dio_names texture_numbers;
    size_t *first_notes; /* for each of assimp's meshes */
} dio_conversion;

/* A mesh under construction from several of assimp's. */
typedef struct dio_import_mesh {
    dio_mesh *mesh;
    DIO_ARRAY(uint32_t) objects;    /* for each position: only those of one object are welded */
    DIO_ARRAY(dio_face_note) notes; /* for each polygon */
} dio_import_mesh;

dio_model *dio_convert_scene(dio_import *import, const struct aiScene *scene);

/* Converts it on first use. */
dio_import_material *dio_convert_material(dio_conversion *c, unsigned index);

/* Appends one of assimp's meshes. It becomes the positions at the end, in the same order. */
bool dio_convert_mesh(dio_conversion *c, dio_import_mesh *target, unsigned index, mat4s matrix,
                      uint32_t object);
/* Welds positions, works out normals from smoothing groups, and frees all but the mesh. */
void dio_finish_mesh(dio_import_mesh *target);
/* Gives a part, made from that one mesh alone, its bones and morphs. */
bool dio_convert_deformers(dio_conversion *c, dio_part *part, const struct aiMesh *mesh,
                           dio_import_node *node);

/* Marks the nodes that a clip moves. Returns whether there are any. */
bool dio_mark_animated_nodes(dio_conversion *c);
bool dio_convert_clips(dio_conversion *c);

static inline vec3s dio_from_ai_vector(struct aiVector3D v) {
    return dio_vec3(v.x, v.y, v.z);
}

/* assimp's are row-major. */
static inline mat4s dio_from_ai_matrix(struct aiMatrix4x4 m) {
    return (mat4s){
        {{m.a1, m.b1, m.c1, 0}, {m.a2, m.b2, m.c2, 0}, {m.a3, m.b3, m.c3, 0}, {m.a4, m.b4, m.c4, 1}}};
}

/* Refuses the file unless all are finite. `what` completes "... is not a finite number". */
bool dio_check_finite(dio_conversion *c, const float *numbers, size_t count, const char *what);

/* conversion.h: from assimp's scene to a model. Shared by the import_*.c files. */
#pragma once
#include "formats/assimp/import.h"

#include <assimp/scene.h>

/* The faces of one of assimp's meshes that belong to one object. In glTF, each node has its own object. */
typedef struct dio_import_piece {
    uint32_t object;
    const struct aiMesh *mesh;
    unsigned first_face, face_count;
    size_t first_note;
} dio_import_piece;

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
    int *joint_numbers; /* for each node */
    dio_import_material *materials;
    DIO_ARRAY(dio_texture *) textures;
    dio_names texture_numbers;
} dio_conversion;

/* A mesh under construction from several of assimp's. */
typedef struct dio_import_mesh {
    dio_mesh *mesh;
    DIO_ARRAY(uint32_t) copies;     /* for each position */
    DIO_ARRAY(dio_face_note) notes; /* for each polygon */
} dio_import_mesh;

bool dio_convert_scene(dio_import *import, const struct aiScene *scene);

typedef struct dio_texture_recipe {
    const dio_texture *mask; /* its alpha, or else its brightness, becomes the alpha */
    float cutoff;            /* for `blend key`: an alpha under this becomes a hole */
    bool mirrors[2];         /* doubles it with its mirror image: across, down */
} dio_texture_recipe;

/* Both give a texture that the conversion keeps. The first may give NULL, which the second takes for white.
 */
dio_texture *dio_convert_texture(dio_conversion *c, const char *name);
dio_texture *dio_remake_texture(dio_conversion *c, dio_texture *texture, dio_texture_recipe recipe);

/* Converts it on first use. */
dio_import_material *dio_convert_material(dio_conversion *c, unsigned index);

/* Its vertices become the positions at the end, in the same order. Those of one `copy` may be welded. */
bool dio_convert_piece(dio_conversion *c, dio_import_mesh *target, const dio_import_piece *piece,
                       mat4s matrix, uint32_t copy);
/* Welds positions, works out normals from smoothing groups, and frees all but the mesh. */
void dio_finish_mesh(dio_import_mesh *target);
/* Gives a part, made from that one mesh alone, its bones and morphs. */
bool dio_convert_deformers(dio_conversion *c, dio_part *part, const struct aiMesh *mesh);

static inline vec3s dio_from_ai_vector(struct aiVector3D v) {
    return dio_vec3(v.x, v.y, v.z);
}

/* assimp's are row-major. */
static inline mat4s dio_from_ai_matrix(struct aiMatrix4x4 m) {
    return (mat4s){
        {{m.a1, m.b1, m.c1, 0}, {m.a2, m.b2, m.c2, 0}, {m.a3, m.b3, m.c3, 0}, {m.a4, m.b4, m.c4, 1}}};
}

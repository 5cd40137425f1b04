/* import.h: from a file's nodes, meshes and materials to a model.
 *
 * The readers of formats that hold whole scenes describe the file here as it stands, and the import makes of
 * it as few parts as its clips allow. All but the model lasts as long as the load's arena. Whatever returns
 * false has refused the file. */
#pragma once
#include "formats/common/reading.h"

enum { DIO_MAX_NODE_DEPTH = 1000, DIO_MAX_IMPORT_OBJECTS = 20000 };

/* For a face with no material. */
#define DIO_IMPORT_GREY 0xff999999u

typedef struct dio_import_node {
    dio_joint joint; /* its parent may come later */
    mat4s matrix;    /* the rest state, with any shear that it cannot hold */
    vec3s residue;   /* what its position loses as floats */
} dio_import_node;

typedef struct dio_import_material {
    dio_surface surface; /* retained */
    dio_pixel colour;    /* for its polygons */
    uint32_t
        *variants; /* NULL, or the material that replaces it in each of the model's skins but the first */
} dio_import_material;

/* One appearance of a mesh. Only those that come together can share their mesh in the model. */
typedef struct dio_import_instance {
    dio_mesh *mesh;              /* from dio_import_mesh: a polygon's `surface` is the number of a material */
    int node;                    /* or DIO_NONE */
    mat4s matrix;                /* into the node's space */
    bool is_in_world_space;      /* its node, which never moves, only names it */
    uint32_t first_weight;       /* of its morphs, among the model's */
    const dio_binding *bindings; /* for a mesh with influences; their joints are nodes */
    size_t binding_count;
    /* For a mesh that several nodes share out: where each one's polygons start, in order. */
    const dio_part_piece *pieces;
    size_t piece_count;
} dio_import_instance;

typedef struct dio_import {
    dio_load *load;
    const dio_source *source;
    dio_arena *arena;
    /* The reader gives it its root, weights, clips, skins, cameras and lights. Where these name a joint, they
     * hold a node's number until the import ends. */
    dio_model *model;
    DIO_ARRAY(dio_import_node) nodes;
    DIO_ARRAY(dio_import_material) materials;
    DIO_ARRAY(dio_import_instance) instances;
    double key_numbers;
    DIO_ARRAY(dio_texture *) masked;
    dio_names *masked_numbers;
} dio_import;

/* Has `read` describe the file, and assembles the model. */
dio_model *dio_import_model(dio_load *load, const dio_source *source, bool (*read)(dio_import *import));

#define DIO_IMPORT_REFUSE(import, ...) dio_refuse((import)->load, (import)->source, __VA_ARGS__)
#define DIO_IMPORT_WARN(import, ...) \
    dio_warning((import)->load->report, DIO_IN_FILE((import)->source->file->name), __VA_ARGS__)

/* Refuses more than DIO_MAX_IMPORT_OBJECTS of `what`. */
bool dio_import_check_count(dio_import *import, size_t count, const char *what);
/* `what` completes "... is not a finite number". */
bool dio_import_check_finite(dio_import *import, const float *numbers, size_t count, const char *what);

/* ---- Meshes. A pointer that these return holds until the next of its kind is added. ---- */

/* Has the arena release the mesh, and returns it. The second makes an empty one. */
dio_mesh *dio_import_keep_mesh(dio_import *import, dio_mesh *mesh);
dio_mesh *dio_import_mesh(dio_import *import);
dio_import_instance *dio_import_add_instance(dio_import *import, dio_mesh *mesh, int node);

/* Keeps the heaviest joints, in order; and then makes their weights sum to 1. */
void dio_influence_add(dio_influence *influence, uint16_t joint, float weight);
void dio_influence_normalise(dio_influence *influence);

/* Which faces are smoothed together. Group 0 is flat. */
typedef struct dio_smoothing_group {
    enum {
        DIO_SMOOTH_BY_ANGLE,  /* the file does not say */
        DIO_SMOOTH_BY_MASK,   /* with faces that have a bit in common */
        DIO_SMOOTH_BY_NUMBER, /* with faces that have the same */
    } rule;
    uint32_t value;
} dio_smoothing_group;

/* Joins the positions that are in one place and drops those that no polygon uses. Then gives normals to the
 * polygons that have a group and no normals. There is one group for each polygon. */
void dio_import_smooth(dio_mesh *mesh, const dio_smoothing_group *groups);

/* From texture coordinates in which v runs up the image, into ours. */
#define DIO_FLIP_V ((mat3s){{{1, 0, 0}, {0, -1, 0}, {0, 1, 1}}})

static inline vec2s dio_transformed_uv(const mat3s *matrix, vec2s uv) {
    const float(*m)[3] = matrix->raw;
    return dio_sound_uv(
        dio_vec2(m[0][0] * uv.x + m[1][0] * uv.y + m[2][0], m[0][1] * uv.x + m[1][1] * uv.y + m[2][1]));
}

/* ---- Materials ---- */

/* Grey and lit. The name may be NULL. */
dio_import_material *dio_import_add_material(dio_import *import, const char *name);
/* Gives a field that holds numbers, bringing each within its range. */
void dio_import_set(dio_surface *surface, dio_surface_field field, const float *numbers);
/* Gives a field that holds a texture or a map, unless the texture is NULL. */
void dio_import_set_texture(dio_surface *surface, dio_surface_field field, dio_texture *texture);
/* Classic lighting shows a glow only over an image, so this gives a white one to a surface that needs it. */
void dio_import_underlay_glow(dio_surface *surface);
/* From the opacity, and from the alpha of the colour image or of a mask. Either may be NULL. */
void dio_import_set_blend(dio_surface *surface, float opacity, const dio_texture *image,
                          const dio_texture *mask);
/* Blinn's highlight, unless it is too dim or too broad to be one. */
void dio_import_set_highlight(dio_surface *surface, vec3s colour, float power);

/* Has the arena release the texture, which may be NULL, and returns it. */
dio_texture *dio_import_keep_texture(dio_import *import, dio_texture *texture);
/* As dio_load_foreign_texture, but the arena releases it. A NULL or empty name gives NULL. */
dio_texture *dio_import_texture(dio_import *import, const char *name);
/* The image (white if NULL) with the mask's alpha, or else its brightness, as its alpha. `to_mask` leads from
 * the image's coordinates to the mask's. */
dio_texture *dio_import_masked(dio_import *import, dio_texture *image, const dio_texture *mask,
                               mat3s to_mask);

/* ---- Nodes and clips ---- */

/* At the origin, with no parent. Borrows the name. */
dio_import_node *dio_import_add_node(dio_import *import, const char *name);
/* Sets its matrix, and the nearest rest state. A mirror is a scale that is negative on every axis. */
void dio_import_place_node(dio_import_node *node, mat4s matrix);
/* Refuses a hierarchy that is too deep, or has a loop. Call it once every parent is set. */
bool dio_import_check_depth(dio_import *import);
/* After that check: every node's number, parents first; and where every node stands at rest. */
uint32_t *dio_import_order_nodes(const dio_import *import);
mat4s *dio_import_world_matrices(const dio_import *import);

/* Call before adding a track of that many numbers. Refuses the file once they are too many. */
bool dio_import_count_keys(dio_import *import, double numbers);
/* Checks a track that has been filled in, and lengthens its clip to hold it. */
bool dio_import_finish_track(dio_import *import, dio_clip *clip, const dio_track *track);

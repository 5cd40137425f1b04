/* shapes.h: copies of meshes and images as light meets them, so that a solver can run while the scene
 * changes.
 *
 * A library makes each once and owns it. Only the main thread asks it for more. */
#pragma once
#include "asset/animation/animation.h"
#include "rays/triangle_tree.h"
#include "render/clusters/clusters.h"

typedef struct dio_shape_triangle {
    vec2s uvs[3];
    uint32_t sources[3]; /* the mesh's positions, for posing */
    dio_pixel colour;    /* the mean of its corners, or if they have none its polygon's */
    uint32_t surface;
    int16_t outside; /* of a closed shell: 1 for its counter-clockwise side, -1 for the other; else 0 */
    bool is_leaf, has_corner_colours;
} dio_shape_triangle;

/* In the mesh's space. */
typedef struct dio_light_shape {
    DIO_ARRAY(dio_shape_triangle) triangles;
    DIO_ARRAY(vec3s) corners; /* three to each */
    dio_triangle_tree tree;   /* empty until someone builds it */
    dio_box box;
    uint64_t hash;
} dio_light_shape;

/* A small level of a texture, as linear light and alpha. */
typedef struct dio_thumbnail {
    vec4s *texels, mean;
    uint8_t *alphas; /* the same again, in a sixteenth of the cache */
    int width, height;
    uint64_t hash;
} dio_thumbnail;

typedef struct dio_shape_library dio_shape_library;

dio_shape_library *dio_shape_library_create(void);
void dio_shape_library_destroy(dio_shape_library *library);
/* Frees what has not been asked for since the last sweep. */
void dio_shape_library_sweep(dio_shape_library *library);

dio_light_shape *dio_light_shape_of(dio_shape_library *library, const dio_clusters *clusters);
/* NULL for NULL. */
const dio_thumbnail *dio_thumbnail_of(dio_shape_library *library, dio_texture *texture);

/* Repeats. */
vec4s dio_thumbnail_at(const dio_thumbnail *thumbnail, vec2s uv);
float dio_thumbnail_alpha_at(const dio_thumbnail *thumbnail, vec2s uv);
vec3s dio_linear_pixel(dio_pixel pixel);

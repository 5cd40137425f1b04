/* assimp_report.h: what the process that runs assimp tells the one that asked.
 *
 * Numbers are 32 bits. A text or a block is its length and then its bytes; a text's include its NUL. In
 * order:
 *
 *   text: why the file is refused, and then no more; or empty
 *   the matrix that stands the model upright, in metres; whether morphs were left out
 *   count, and for each embedded image: name, width (0 if it is a file), block
 *   count, and for each material: name, dio_assimp_material, a file name for each dio_assimp_map
 *   count, and for each node, parents first: name, parent, matrix, count, the number of each mesh
 *   count, and for each mesh: material, vertex count, DIO_HAS bits; positions, normals, uvs, colours;
 *       count, and for each face: count, vertices;
 *       count, and for each bone: name, matrix, count, pairs of vertex and weight
 *   count, and for each clip: name, count, and for each node that it moves: name, and for position,
 *       rotation and scale: count, keys of a time and a value */
#pragma once
#include "formats/formats.h"

typedef enum {
    DIO_ASSIMP_IMAGE,
    DIO_ASSIMP_GLOW,
    DIO_ASSIMP_MASK,
    DIO_ASSIMP_NORMALS,
    DIO_ASSIMP_MAPS
} dio_assimp_map;

typedef struct dio_assimp_material {
    vec3s colour, emissive, specular;
    float opacity, shininess;
    vec2s offset, scale; /* of the image */
    uint32_t clamps;
} dio_assimp_material;

/* NULL once all that dio_assimp_report needs for this file is loaded, else why it cannot be. */
const char *dio_assimp_load(const dio_source *source);
/* For dio_run_isolated, with a dio_source. */
void dio_assimp_report(const void *source, FILE *output);

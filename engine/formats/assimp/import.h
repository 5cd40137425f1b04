/* import.h: reading through assimp.
 *
 * assimp reports success on files that it has only partly understood, and trusts the counts in them.
 * So each format's reader first checks the file, with errors that name the place, and hands over a
 * mended copy from memory. assimp never sees a path: the other files it may open are listed here.
 *
 * assimp supplies meshes and materials. It drops how keys are joined, the aim of cameras and whole turns,
 * and its hierarchies take quadratic time, so the readers fill in the nodes and clips themselves. */
#pragma once
#include "base/names.h"
#include "formats/common/reading.h"

enum { DIO_MAX_NODE_DEPTH = 1000, DIO_MAX_IMPORT_OBJECTS = 20000 };

/* For a face with no material. */
#define DIO_IMPORT_GREY 0xff999999u

typedef enum { DIO_IMPORT_OBJ, DIO_IMPORT_3DS, DIO_IMPORT_ASE, DIO_IMPORT_GLTF } dio_dialect;

typedef enum {
    DIO_SMOOTH_BY_ANGLE,  /* the file does not say */
    DIO_SMOOTH_BY_MASK,   /* with faces that have a bit of `groups` in common; 0 is flat */
    DIO_SMOOTH_BY_NUMBER, /* with faces whose `groups` is the same; 0 is flat */
} dio_smoothing_rule;

/* What the file says about a face and assimp drops or gets wrong. */
typedef struct dio_face_note {
    dio_smoothing_rule smoothing;
    uint32_t groups;
    dio_pixel colour; /* in place of the material's, unless 0 */
    uint32_t object, material, face;
    uint8_t lacks; /* DIO_HAS bits for what assimp was given only as padding */
} dio_face_note;

typedef struct dio_import_node {
    dio_joint joint; /* its parent may come later */
    mat4s matrix;    /* the rest state, with any shear that it cannot hold */
    uint32_t object; /* the one it shows, or DIO_NOT_FOUND. One that no node shows stands as stored */
    mat4s object_matrix;
    uint32_t first_weight; /* of its morphs, among the model's */
} dio_import_node;

typedef struct dio_image_placement {
    vec2s offset, scale;
} dio_image_placement;

typedef struct dio_import {
    dio_load *load;
    const dio_source *source;
    dio_dialect dialect;
    dio_model *model; /* the reader gives it its root, weights and clips, whose tracks move `nodes` */
    DIO_ARRAY(dio_import_node) nodes;
    double key_numbers;

    FILE *mended; /* the reader writes here what assimp is to read */
    char *mended_data;
    size_t mended_size;
    DIO_ARRAY(dio_bytes) side_files;

    /* One for each face, in the order of assimp's meshes; or none at all, for glTF. */
    DIO_ARRAY(dio_face_note) notes;
    /* For each of an OBJ's materials, which are named by number: the options of its image that assimp skips.
     */
    DIO_ARRAY(dio_image_placement) image_placements;
} dio_import;

/* Calls `mend`, and if that succeeds has assimp read the result. */
dio_model *dio_import_model(dio_load *load, const dio_source *source, dio_dialect dialect,
                            bool (*mend)(dio_import *import));

/* Takes over the bytes. The mended file refers to them as DIO_SIDE_FILE with the number returned. */
size_t dio_import_side_file(dio_import *import, dio_bytes bytes);
#define DIO_SIDE_FILE "side%zu"
/* NULL if the name is not a side file's. */
const dio_bytes *dio_import_find_side_file(const dio_import *import, const char *name);

/* Puts the notes from `first` on into assimp's order: by material, then as in the file. */
void dio_import_sort_notes(dio_import *import, size_t first);
/* Refuses more than DIO_MAX_IMPORT_OBJECTS of `what`, each of which costs assimp tens of kilobytes. */
bool dio_import_check_count(dio_import *import, size_t count, const char *what);

/* Takes over the name. The node is at the origin and shows nothing; the pointer holds until the next is
 * added. */
dio_import_node *dio_import_add_node(dio_import *import, char *name);
/* Sets its matrix, and the nearest rest state. A mirror is a scale that is negative on every axis. */
void dio_import_place_node(dio_import_node *node, mat4s matrix);
/* Refuses a hierarchy that is too deep for assimp's recursion, or has a loop. */
bool dio_import_check_depth(dio_import *import);
/* After that check: every node's number, parents first. The caller frees it. */
uint32_t *dio_import_order_nodes(const dio_import *import);
/* Likewise: where every node stands at rest. */
mat4s *dio_import_world_matrices(const dio_import *import);

/* Refuses the file unless all are finite. `what` completes "... is not a finite number". */
bool dio_import_check_finite(dio_import *import, const float *numbers, size_t count, const char *what);
/* Call before adding a track of that many numbers. Refuses the file once they are too many. */
bool dio_import_count_keys(dio_import *import, double numbers);
/* Checks a track that has been filled in, and lengthens its clip to hold it. */
bool dio_import_finish_track(dio_import *import, dio_clip *clip, const dio_track *track);

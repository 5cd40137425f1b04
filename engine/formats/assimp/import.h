/* import.h: reading through assimp.
 *
 * assimp reports success on files that it has only partly understood, and trusts the counts in them.
 * So each format's reader first checks the file, with errors that name the place, and hands over a
 * mended copy from memory. assimp never sees a path: the other files it may open are listed here. */
#pragma once
#include "base/names.h"
#include "formats/reading.h"

enum { DIO_MAX_NODE_DEPTH = 1000, DIO_MAX_IMPORT_OBJECTS = 20000 };

/* For a face with no material. */
#define DIO_IMPORT_GREY 0xff999999u

/* A 3DS rotation key may be several whole turns, which a quaternion cannot hold. So assimp is given each
 * step divided by this. */
enum { DIO_3DS_STEP_DIVISOR = 64 };

typedef enum { DIO_IMPORT_OBJ, DIO_IMPORT_3DS, DIO_IMPORT_ASE, DIO_IMPORT_GLTF } dio_dialect;

typedef enum {
    DIO_SMOOTH_BY_ANGLE,  /* the file does not say */
    DIO_SMOOTH_BY_MASK,   /* with faces that have a bit of `groups` in common; 0 is flat */
    DIO_SMOOTH_BY_NUMBER, /* with faces whose `groups` is the same; 0 is flat */
} dio_smoothing;

/* What the file says about a face and assimp drops or gets wrong. */
typedef struct dio_face_note {
    dio_smoothing smoothing;
    uint32_t groups;
    dio_pixel colour; /* in place of the material's, unless 0 */
    uint32_t material, face;
} dio_face_note;

typedef struct dio_image_placement {
    vec2s offset, scale;
} dio_image_placement;

typedef struct dio_import {
    dio_load *load;
    const dio_source *source;
    dio_dialect dialect;

    FILE *mended; /* the reader writes here what assimp is to read */
    char *mended_data;
    size_t mended_size;
    DIO_ARRAY(dio_bytes) side_files;

    /* One for each face, in the order of assimp's meshes; or none at all, for glTF. */
    DIO_ARRAY(dio_face_note) notes;
    /* If there are any, the mended file calls each node by its index here, since names may repeat. */
    DIO_ARRAY(char *) node_names;
    /* Likewise for an OBJ's materials, with the options of their images that assimp skips. */
    DIO_ARRAY(dio_image_placement) image_placements;
    dio_names stepped_tracks; /* by dio_track_label */
} dio_import;

/* Calls `mend`, and if that succeeds has assimp read the result. */
dio_model *dio_import_model(dio_load *load, const dio_source *source, dio_dialect dialect,
                            bool (*mend)(dio_import *import));

/* Takes over the bytes. The mended file refers to them as DIO_SIDE_FILE with the number returned. */
size_t dio_import_side_file(dio_import *import, dio_bytes bytes);
#define DIO_SIDE_FILE "side%zu"

/* Puts one object's notes, from `first` on, into assimp's order: by material, then as in the file. */
void dio_import_sort_notes(dio_import *import, size_t first);
/* Refuses more than DIO_MAX_IMPORT_OBJECTS of `what`, each of which costs assimp tens of kilobytes. */
bool dio_import_check_count(dio_import *import, size_t count, const char *what);
/* Refuses a hierarchy that is too deep for assimp's recursion, or has a loop. */
bool dio_import_check_depth(dio_import *import, const int *parents, size_t count);

/* A key for stepped_tracks, for the caller to free. `node` is its name in the mended file. */
static inline char *dio_track_label(size_t clip, const char *node, dio_track_kind kind) {
    return dio_format("%zu %s %d", clip, node, (int)kind);
}

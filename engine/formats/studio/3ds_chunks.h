/* 3ds_chunks.h: the tree of chunks in a 3DS file, and the keyframer's share of it. */
#pragma once
#include "formats/common/cursor.h"
#include "formats/import/import.h"

enum { DIO_CHUNK_HEADER_BYTES = 6 };

typedef struct dio_3ds_chunk {
    unsigned id;
    size_t offset;
    dio_cursor body;
} dio_3ds_chunk;

/* Visits the chunks in what remains of the parent, and refuses one that does not fit or is overrun. */
bool dio_3ds_chunk_visit(dio_import *import, dio_3ds_chunk *parent,
                         bool (*visit)(void *reader, dio_3ds_chunk *chunk), void *reader);
bool dio_3ds_chunk_refuse(dio_import *import, const dio_3ds_chunk *chunk, const char *cause);
/* The string at the cursor, or "" if it overruns the chunk. */
const char *dio_3ds_chunk_name(dio_3ds_chunk *chunk);

/* A name as UTF-8, in the import's arena. */
const char *dio_3ds_text(dio_import *import, const char *name);

/* A mesh or a camera. */
typedef struct dio_3ds_object {
    const char *name;
    dio_mesh *mesh;
    float view_angle;
    mat4s axes; /* where it stood when it was stored */
    bool has_node;
} dio_3ds_object;

typedef struct dio_3ds_objects {
    dio_names *numbers; /* the first of each name */
    DIO_ARRAY(dio_3ds_object) list;
} dio_3ds_objects;

/* Adds the nodes, with the objects on them, and a clip if any moves. */
bool dio_3ds_read_keyframer(dio_import *import, dio_3ds_chunk *chunk, dio_3ds_objects *objects);

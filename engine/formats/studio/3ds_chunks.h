/* 3ds_chunks.h: the tree of chunks in a 3DS file, and the keyframer's share of it. */
#pragma once
#include "formats/assimp/import.h"
#include "formats/common/cursor.h"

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

typedef struct dio_3ds_objects {
    dio_names numbers;         /* the first of each name */
    DIO_ARRAY(mat4s) matrices; /* where each one's axes stood when its vertices were stored */
} dio_3ds_objects;

/* Adds nodes and a clip, unless the keyframer neither moves nor repeats any object. */
bool dio_3ds_read_keyframer(dio_import *import, dio_3ds_chunk *chunk, const dio_3ds_objects *objects);

/* ase_nodes.h: the hierarchy and tracks of an ASE file. */
#pragma once
#include "formats/import/import.h"
#include "formats/studio/ase_items.h"

typedef struct dio_ase_object {
    const dio_ase_item *item;
    dio_mesh *mesh; /* or NULL */
} dio_ase_object;

typedef DIO_ARRAY(dio_ase_object) dio_ase_objects;

/* Adds a node for each object, with its mesh or camera, and a clip if any of those moves. `scene` may be
 * NULL. */
bool dio_ase_read_nodes(dio_import *import, const dio_ase_item *scene, dio_ase_objects objects);

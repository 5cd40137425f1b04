/* ase_nodes.h: the hierarchy and tracks of an ASE file. */
#pragma once
#include "formats/assimp/import.h"
#include "formats/studio/ase_items.h"

typedef DIO_ARRAY(const dio_ase_item *) dio_ase_objects;

/* Adds a node for each object, and a clip, if any mesh moves. `scene` may be NULL. */
bool dio_ase_read_nodes(dio_import *import, const dio_ase_item *scene, dio_ase_objects objects);

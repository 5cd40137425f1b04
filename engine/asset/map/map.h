/* map.h: what a compiled level knows beyond its polygons: what can be seen from where, how its air
 * is lit, how its surfaces move, and what stands in it.
 *
 * A map hangs on the model whose only part is the level's still geometry. Everything here is in
 * that model's space, which has Y up. */
#pragma once
#include "asset/map/map_deform.h"
#include "asset/model.h"
#include "rays/solid.h"

/* A child below zero is leaf -child - 1. Children come after their parents. */
typedef struct dio_map_node {
    dio_plane plane;
    int32_t front, back;
} dio_map_node;

typedef struct dio_map_leaf {
    int32_t cell;                    /* DIO_NONE inside a wall or outside the level */
    uint32_t first_face, face_count; /* in leaf_faces */
} dio_map_leaf;

/* What the renderer keeps of the potentially visible set, for one clustering of the level's mesh. */
typedef struct dio_map_masks {
    const struct dio_clusters *clusters;
    uint32_t revision;
    uint16_t **by_cell; /* each is made when an eye first enters its cell */
    struct dio_map_masks *next;
} dio_map_masks;

/* The potentially visible set: for each cell of the level, the cells that might be seen from it. */
typedef struct dio_map_visibility {
    DIO_ARRAY(dio_map_node) nodes;
    DIO_ARRAY(dio_map_leaf) leaves;
    DIO_ARRAY(uint32_t) leaf_faces;
    DIO_ARRAY(uint32_t) polygon_faces; /* the face that each of the mesh's polygons came from */
    DIO_ARRAY(uint8_t) rows;           /* a bit for each pair of cells; empty if all see all */
    uint32_t face_count, cell_count, row_bytes;
    dio_map_masks *masks;
} dio_map_visibility;

typedef struct dio_light_sample {
    dio_pixel ambient, colour; /* both black inside a wall */
    vec3s towards;             /* unit: the way to the light */
} dio_light_sample;

/* X runs fastest, then Y, then Z. */
typedef struct dio_light_grid {
    vec3s origin, spacing;
    int counts[3];
    DIO_ARRAY(dio_light_sample) samples; /* empty if the level has none */
} dio_light_grid;

typedef struct dio_entity_field {
    char *key, *value; /* as written, so Z is up; the key is in lower case */
} dio_entity_field;

typedef struct dio_entity {
    DIO_ARRAY(dio_entity_field) fields;
    const char *class_name; /* never NULL */
    vec3s position;
    vec3s direction; /* unit: the way it faces or moves */
    int piece;       /* or DIO_NONE */
} dio_entity;

/* A door, a platform or the volume of a trigger. A node that shows the map gets a child for each
 * piece that has a model, with the piece's name and position. */
typedef struct dio_map_piece {
    char *name;       /* "*3"; NULL for the faces that deform */
    vec3s position;   /* of its space in the map's */
    dio_box box;      /* in its own space */
    dio_model *model; /* NULL for a volume, which is neither drawn nor solid */
    dio_solid *volume;
} dio_map_piece;

typedef struct dio_map {
    dio_map_visibility visibility;
    dio_light_grid light_grid;
    DIO_ARRAY(dio_entity) entities;
    DIO_ARRAY(dio_map_piece) pieces;
    DIO_ARRAY(dio_layer_motion) motions;
    dio_deformed deformed;
    DIO_ARRAY(dio_layers *) layers; /* retained: all that the motions point into */
} dio_map;

void dio_map_destroy(dio_map *map);
void dio_map_forget_masks(dio_map_visibility *visibility);

/* The value of a key, or NULL. */
const char *dio_entity_value(const dio_entity *entity, const char *key);
bool dio_entity_is_spawn_point(const dio_entity *entity);
/* Where the eye of someone who arrives at this entity is. */
vec3s dio_entity_eye(const dio_entity *entity);
/* Where the eye of someone on the first spawn point is, and which way it looks. False if there is none. */
bool dio_map_first_view(const dio_map *map, vec3s *eye, vec3s *forward);

/* DIO_NONE inside a wall or outside the level. */
int dio_map_cell_at(const dio_map *map, vec3s point);

/* The light at a point, for a model that stands there. False outside the level. */
bool dio_map_light_at(const dio_map *map, vec3s point, dio_light_sample *light);

/* Sets the layers of every surface, the pieces' too, to their values at this time. */
void dio_map_animate(dio_map *map, double seconds);

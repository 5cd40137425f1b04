/* mesh.h: geometry as its author wrote it: polygons over shared positions.
 *
 * Readers fill the arrays directly and must leave every index in range and every number finite.
 * What the renderer draws is derived from this (clusters.h). Meshes are counted: create gives
 * the first reference. Main thread only. */
#pragma once
#include "asset/material/surface.h"
#include "base/array.h"

enum { DIO_MAX_POSITIONS = 50000000, DIO_MAX_CORNERS = 200000000, DIO_JOINTS_PER_POSITION = 8 };

/* Which of the mesh's per-corner arrays hold something for a polygon. What is missing is calculated
 * when needed: normals from the crease angle, texture coordinates by laying the image flat. */
enum { DIO_HAS_NORMALS = 1, DIO_HAS_UVS = 2, DIO_HAS_COLOURS = 4 };

typedef struct dio_polygon {
    uint32_t first_corner;
    uint32_t corner_count; /* 1 is a point and 2 a line; more may be concave */
    uint32_t surface;
    dio_pixel colour; /* used unless the surface gives one */
    uint8_t has;      /* DIO_HAS bits */
} dio_polygon;

/* Weights sum to 1, heaviest first. Joints index the matrices of an instance's pose. */
typedef struct dio_influence {
    uint16_t joints[DIO_JOINTS_PER_POSITION];
    float weights[DIO_JOINTS_PER_POSITION];
} dio_influence;

/* What a weight of 1 adds to each position, and to the normals there (which may be NULL). */
typedef struct dio_morph {
    vec3s *positions, *normals;
} dio_morph;

typedef struct dio_mesh {
    DIO_ARRAY(vec3s) positions;
    DIO_ARRAY(dio_polygon) polygons;
    DIO_ARRAY(uint32_t) corners;     /* the position at each corner */
    DIO_ARRAY(dio_surface) surfaces; /* retained, and not resolved */

    /* Each is empty or has one entry a corner. */
    DIO_ARRAY(vec3s) normals;
    DIO_ARRAY(vec2s) uvs;
    DIO_ARRAY(vec2s) lightmap_uvs; /* the second set: for a lightmap, or any map that asks for it */
    /* As glTF's: unit along u, and w (1 or -1) times normal x tangent points up the image. All zero at a
     * corner that has none. */
    DIO_ARRAY(vec4s) tangents;
    DIO_ARRAY(dio_pixel) colours;

    DIO_ARRAY(dio_influence) influences; /* empty, or one a position */
    DIO_ARRAY(dio_morph) morphs;

    struct dio_clusters *clusters;                /* the derived forms made so far, as a list */
    void (*free_clusters)(struct dio_mesh *mesh); /* set by whatever makes them */
    unsigned changes;                             /* the dio_mesh_change bits that they have yet to hear of */
    struct dio_rest_shape *rest;   /* NULL until the positions first change; see rest_shape.h */
    struct dio_solid *solid;       /* what things collide with in place of the polygons, or NULL */
    struct dio_solid *facets;      /* the polygons made ready for collision, once asked for */
    struct dio_posed_solid *posed; /* the same, in the pose last asked for */
    uint32_t revision;             /* counts changes */
    int references;
} dio_mesh;

dio_mesh *dio_mesh_create(void);
/* Both accept NULL. */
dio_mesh *dio_mesh_retain(dio_mesh *mesh);
void dio_mesh_release(dio_mesh *mesh);

typedef enum {
    DIO_CHANGED_POSITIONS = 1, /* values only; calculated normals and bounds follow */
    DIO_CHANGED_COLOURS = 2,   /* values only, of corners or polygons */
    DIO_CHANGED_ANYTHING = 4,
} dio_mesh_change;

/* Call after editing a mesh that may have been drawn. The first two keep the clusters' layout,
 * and are cheap enough for every frame. */
void dio_mesh_changed(dio_mesh *mesh, dio_mesh_change change);

static inline vec3s dio_corner_position(const dio_mesh *mesh, uint32_t corner) {
    return mesh->positions.items[mesh->corners.items[corner]];
}

/* The corners on either side of one, around its polygon. */
static inline uint32_t dio_corner_after(const dio_polygon *polygon, uint32_t corner) {
    return corner + 1 < polygon->first_corner + polygon->corner_count ? corner + 1 : polygon->first_corner;
}

static inline uint32_t dio_corner_before(const dio_polygon *polygon, uint32_t corner) {
    return corner > polygon->first_corner ? corner - 1 : corner + polygon->corner_count - 1;
}

#define DIO_EACH_CORNER(corner, polygon)            \
    for (uint32_t corner = (polygon)->first_corner; \
         corner < (polygon)->first_corner + (polygon)->corner_count; corner++)

dio_box dio_mesh_bounds(const dio_mesh *mesh);
size_t dio_mesh_triangle_count(const dio_mesh *mesh);

/* Both return the new item's index. The surface is retained. */
uint32_t dio_mesh_add_position(dio_mesh *mesh, vec3s position);
uint32_t dio_mesh_add_surface(dio_mesh *mesh, const dio_surface *surface);

/* One corner, for building. Only what the polygon `has` is read. */
typedef struct dio_corner {
    uint32_t position;
    vec3s normal;
    vec2s uv;
    dio_pixel colour;
} dio_corner;

/* Makes room for so many in all, in the per-corner arrays named by `has` too. */
void dio_mesh_reserve(dio_mesh *mesh, size_t polygons, size_t corners, unsigned has);
/* Adds a polygon whose first_corner is filled in here, keeping the per-corner arrays in step. */
void dio_mesh_add_polygon(dio_mesh *mesh, dio_polygon polygon, const dio_corner *corners);

/* Gives the per-corner arrays named by `has`, and those already in use, an entry for every corner.
 * New entries are zero, or white. */
void dio_mesh_extend_corners(dio_mesh *mesh, unsigned has);

/* Frees the influences and the morphs. */
void dio_mesh_drop_animation(dio_mesh *mesh);

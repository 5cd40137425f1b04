/* cluster_layout.h: what the files that make clusters share. Private to this folder.
 *
 *   clusters.c      finds the layout for a set of surfaces, and keeps it up to date
 *   cluster_plan.c  works out what each corner carries, and sorts the triangles into chunks
 *   cluster_cut.c   cuts one chunk into patches, and those into groups
 *   cluster_rows.c  writes a chunk's rows and bounds
 *
 * Chunks are made side by side on the pool. Their extent depends on the mesh alone. */
#pragma once
#include "asset/mesh/smoothing.h"
#include "asset/mesh/uvs.h"
#include "render/clusters/patches.h"

/* All that a surface asks of its clusters. It has no padding, and is compared as bytes. */
typedef struct dio_needs {
    bool normals, face_normals, uvs, lightmap_uvs, spans, colours, is_opaque;
    bool tangents, islands, thickness;
    uint16_t winding;
    float crease;
} dio_needs;

/* Something with a place, to be sorted among its neighbours. */
typedef struct dio_spot {
    vec3s centre;
    uint32_t index;
} dio_spot;

/* Nearby triangles that are alike enough to share a group. */
typedef struct dio_chunk {
    dio_spot *spots; /* its stretch of the layout's */
    uint32_t spot_count;
    uint32_t surface;
    dio_sides sides;
    uint8_t corners_used;
    bool has_colours;

    /* In the order of the clusters. Their vertices are mesh corners, and their triangles the layout's. */
    dio_patches patches;
    dio_cluster *clusters; /* its own while it is being made, and then its stretch of the layout's */
    dio_cluster_group *groups;
    uint32_t cluster_count;
    void *rows;
    bool colours_parted; /* corners that share a vertex no longer share a colour */
} dio_chunk;

typedef enum { DIO_NORMALS_CALCULATED, DIO_NORMALS_GIVEN, DIO_NORMALS_GIVEN_REVERSED } dio_normal_source;

typedef struct dio_cluster_layout {
    dio_clusters ready;
    dio_needs *needs; /* one a surface */
    size_t need_count;
    unsigned changes;   /* dio_mesh_change bits not yet acted on */
    bool is_editable;   /* the plan is kept, so that rows can be written again */
    bool parts_colours; /* no two coloured corners share a vertex */
    DIO_ARRAY(dio_chunk) chunks;

    /* The plan. */
    dio_mesh shape; /* a borrowed view of the mesh, in its rest shape if it has one */
    dio_triangle *triangles;
    dio_spot *spots;
    uint8_t *normal_sources; /* one a polygon */
    vec3s *face_normals;     /* one a polygon, if any is lit flat */
    dio_smoothing smoothing;
    dio_shells shells;
    vec2s *laid_uvs; /* NULL if the mesh's own will do */
    dio_charts charts;
} dio_cluster_layout;

void dio_layout_plan(dio_cluster_layout *layout, dio_pool *pool);
/* Brings the plan's normals up to date with the mesh's positions. */
void dio_layout_follow_positions(dio_cluster_layout *layout, dio_pool *pool);
void dio_layout_drop_plan(dio_cluster_layout *layout);

/* Moves to the front the spots in one half of the space that they fill, and returns how many:
 * neither none nor all. */
uint32_t dio_spots_halve(dio_spot *spots, uint32_t count);
void dio_chunk_cut(const dio_cluster_layout *layout, dio_chunk *chunk);

/* The first allocates the rows and writes those that never change; the others write the rest. */
void dio_chunk_write_rows(const dio_cluster_layout *layout, dio_chunk *chunk);
void dio_chunk_write_positions(const dio_cluster_layout *layout, const dio_chunk *chunk);
void dio_chunk_write_colours(const dio_cluster_layout *layout, dio_chunk *chunk);

static inline vec2s dio_layout_uv(const dio_cluster_layout *layout, uint32_t corner) {
    return layout->laid_uvs ? layout->laid_uvs[corner] : layout->shape.uvs.items[corner];
}

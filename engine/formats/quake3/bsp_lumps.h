/* bsp_lumps.h: a Quake III map (IBSP 46) just as its file holds it, with every range and index checked.
 *
 * Z is still up, and front faces wind clockwise. */
#pragma once
#include "formats/formats.h"
#include "rays/solid.h"

enum {
    DIO_BSP_LIGHTMAP_SIDE = 128,
    DIO_BSP_PATCH_STEPS = 4, /* along each side of a Bezier piece: the same for all, so no cracks open */
    DIO_BSP_MAX_TRIANGLES = 10000000,
    DIO_BSP_MAX_LIGHTMAPS = 4096,
    DIO_BSP_MAX_COORDINATE = 10000000,
};

enum { DIO_BSP_PLANAR = 1, DIO_BSP_PATCH, DIO_BSP_MESH, DIO_BSP_FLARE };
enum { DIO_BSP_NO_DRAW = 0x80, DIO_BSP_NOT_SOLID = 0x4000 };

/* Unsigned, so that a negative number fails the same check as one that is too large. */
typedef struct dio_bsp_range {
    uint32_t first, count;
} dio_bsp_range;

typedef struct dio_bsp_shader {
    char name[64];
    uint32_t flags, contents;
} dio_bsp_shader;

typedef struct dio_bsp_node {
    uint32_t plane;
    int32_t children[2], bounds[6];
} dio_bsp_node;

typedef struct dio_bsp_leaf {
    int32_t cluster, area, bounds[6];
    dio_bsp_range faces, brushes;
} dio_bsp_leaf;

typedef struct dio_bsp_model {
    dio_box box;
    dio_bsp_range faces, brushes;
} dio_bsp_model;

typedef struct dio_bsp_brush {
    dio_bsp_range sides;
    uint32_t shader;
} dio_bsp_brush;

typedef struct dio_bsp_side {
    uint32_t plane, shader;
} dio_bsp_side;

typedef struct dio_bsp_vertex {
    vec3s position;
    vec2s uv, lightmap_uv;
    vec3s normal;
    uint8_t colour[4];
} dio_bsp_vertex;

/* Unchecked: one that makes no sense is left out. */
typedef struct dio_bsp_fog {
    char shader[64];
    uint32_t brush, visible_side;
} dio_bsp_fog;

typedef struct dio_bsp_face {
    uint32_t shader, fog, type;
    dio_bsp_range vertices, indices; /* the indices count from the face's first vertex */
    int32_t lightmap;                /* below zero: lit by its vertices' colours */
    uint32_t unused[16];
    uint32_t patch_width, patch_height;
} dio_bsp_face;

typedef struct dio_bsp_lightmap {
    uint8_t texels[DIO_BSP_LIGHTMAP_SIDE][DIO_BSP_LIGHTMAP_SIDE][3];
} dio_bsp_lightmap;

typedef struct dio_bsp_light {
    uint8_t ambient[3], colour[3], polar_angle, azimuth;
} dio_bsp_light;

typedef struct dio_bsp {
    dio_load *load;
    const dio_file *file;

    DIO_ARRAY(char) entities;
    DIO_ARRAY(dio_bsp_shader) shaders;
    DIO_ARRAY(dio_plane) planes;
    DIO_ARRAY(dio_bsp_node) nodes;
    DIO_ARRAY(dio_bsp_leaf) leaves;
    DIO_ARRAY(uint32_t) leaf_faces;
    DIO_ARRAY(dio_bsp_model) models;
    DIO_ARRAY(dio_bsp_brush) brushes;
    DIO_ARRAY(dio_bsp_side) sides;
    DIO_ARRAY(dio_bsp_vertex) vertices;
    DIO_ARRAY(uint32_t) indices;
    DIO_ARRAY(dio_bsp_fog) fogs;
    DIO_ARRAY(dio_bsp_face) faces;
    DIO_ARRAY(dio_bsp_lightmap) lightmaps;
    DIO_ARRAY(dio_bsp_light) lights;
    DIO_ARRAY(uint8_t) visibility; /* its rows alone */
    uint32_t cluster_count, row_bytes;
} dio_bsp;

/* Its lumps are in the load's arena. */
bool dio_bsp_read(dio_bsp *bsp, dio_load *load, const dio_source *source);

#define DIO_BSP_ERROR(bsp, ...) dio_error((bsp)->load->report, DIO_IN_FILE((bsp)->file->name), __VA_ARGS__)

/* Light is stored at a quarter of its strength. Where that overflows, the hue is kept. */
dio_pixel dio_bsp_brighten(const uint8_t stored[3]);

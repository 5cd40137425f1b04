/* writing.h: what the writers of other programs' formats have in common. */
#pragma once
#include "formats/formats.h"
#include "formats/view3ds/view3ds.h"
#include "scene/scene.h"

/* What a format can hold, beyond triangles. */
enum {
    DIO_HOLDS_COLOURS = 1 << 0,
    DIO_HOLDS_CORNER_COLOURS = 1 << 1,
    DIO_HOLDS_TEXTURES = 1 << 2,
    DIO_HOLDS_NORMALS = 1 << 3,
    DIO_HOLDS_TRANSPARENCY = 1 << 4,
    DIO_HOLDS_HIGHLIGHTS = 1 << 5,
    DIO_HOLDS_GLOW = 1 << 6,
    DIO_HOLDS_UNLIT = 1 << 7,
    DIO_HOLDS_LINES = 1 << 8,
    DIO_HOLDS_PHYSICAL = 1 << 9,
    DIO_HOLDS_EFFECTS = 1 << 10, /* none does */
};

/* How an object shows one of its meshes. */
typedef struct dio_showing {
    const dio_surface *surfaces; /* in place of the mesh's own */
    const dio_surface *over;
    mat4s world;        /* which `tile` depends on */
    bool turns_outward; /* closed shapes that may wind either way are to be counter-clockwise */
} dio_showing;

/* Borrows the textures. It no longer depends on the scene's lighting. `over` may be NULL. */
dio_surface dio_surface_as_shown(const dio_surface *own, const dio_surface *over);
/* A copy that looks so by itself. */
dio_mesh *dio_mesh_as_shown(const dio_mesh *mesh, const dio_showing *showing);
/* A still model of one part: all that is visible. */
dio_model *dio_scene_flatten(dio_scene *scene);

/* Polygons that look alike. */
typedef struct dio_export_material {
    dio_surface surface; /* resolved */
    dio_texture *image;  /* NULL unless it is drawn and can be held. A keyed image has its holes as alpha */
    vec3s colour;        /* multiplies the image and the corner colours, if there are any */
    float opacity;
    bool has_corner_colours;
    uint32_t first, count; /* in the export's `order` */
} dio_export_material;

/* A mesh with all that the engine would work out for itself spelt out. */
typedef struct dio_export {
    dio_mesh *mesh; /* a normal and a uv at every corner */
    DIO_ARRAY(dio_export_material) materials;
    uint32_t *order; /* the polygons, material by material */
} dio_export;

/* Warns of all that the mesh has and the format does not hold. */
dio_export dio_export_create(dio_save *save, const dio_mesh *mesh, unsigned holds);
void dio_export_free(dio_export *export);
/* What a polygon would have, given this surface. */
dio_export_material dio_export_material_of(const dio_polygon *polygon, const dio_surface *surface,
                                           unsigned holds);

/* Indexed triangles of one material, as a graphics card takes them. */
typedef struct dio_batch {
    const dio_export_material *material;
    DIO_ARRAY(dio_gl_vertex) vertices;
    DIO_ARRAY(uint32_t) indices;
} dio_batch;

typedef DIO_ARRAY(dio_batch) dio_batches;

/* None is empty, or has more than `most_triangles`. Refuses, and gives none, if there are no triangles. */
dio_batches dio_export_batches(dio_save *save, const dio_export *export, size_t most_triangles);
void dio_batches_free(dio_batches *batches);
/* Turns the indices into strips, with `separator` between them; 0 joins them by repeated indices. */
void dio_batch_make_strips(dio_batch *batch, uint32_t separator);

/* An error against the file being written. Always returns false. */
bool dio_save_refuse(dio_save *save, const char *format, ...) DIO_PRINTF(2, 3);
/* The file's name without folder or ending, with only letters, digits and _ in it. The caller frees it. */
char *dio_save_identifier(const char *path);
/* Opens the file that is named like the model, with another ending. `name` is set to its bare name,
 * which lasts until the save ends. NULL with an error if it cannot. */
FILE *dio_save_companion(dio_save *save, const char *extension, const char **name);

/* Little-endian. */
void dio_put_u16(FILE *stream, unsigned value);
void dio_put_u32(FILE *stream, uint32_t value);
void dio_put_floats(FILE *stream, const float *values, size_t count);
void dio_put_gl_vertices(FILE *stream, const dio_batch *batch);
/* A line of the label, then each number after a space, in the fewest digits that read back the same. */
void dio_print_floats(FILE *stream, const char *label, const float *values, size_t count);
/* The same for a position, with the origin added. */
void dio_print_place(FILE *stream, const char *label, dio_dvec3 origin, vec3s position);

dio_writer dio_write_obj, dio_write_plg, dio_write_vo, dio_write_bmf, dio_write_gl_header;
bool dio_write_glb_model(dio_save *save, dio_model *model, FILE *stream);
bool dio_write_glb_scene(dio_save *save, dio_scene *scene, const dio_tour *tour, FILE *stream);

/* Opens the model's own file, or returns NULL. Either way, end with whether all has gone well. */
FILE *dio_save_begin(dio_save *save);
/* Gives every file its name, or else discards them all. Returns which. */
bool dio_save_end(dio_save *save, bool ok);

/* gltf.h: a glTF 2 document being read. Shared by read_gltf.c and the gltf_*.c files. */
#pragma once
#include "formats/gltf/gltf_json.h"
#include "formats/import/import.h"

/* An accessor, unpacked: `count` elements of `width` numbers. With no data, it was not given. */
typedef struct dio_gltf_array {
    union {
        const float *numbers;
        const uint32_t *indices;
    };
    size_t count, width;
} dio_gltf_array;

typedef struct dio_gltf_bytes {
    const uint8_t *data;
    size_t size;
} dio_gltf_bytes;

/* Where one of a mesh's two coordinate sets comes from. */
typedef struct dio_gltf_uv_source {
    size_t attribute;     /* the n of TEXCOORD_n */
    dio_uv_layout layout; /* only its transform */
} dio_gltf_uv_source;

/* One of the document's materials, made for one kind of primitive. */
typedef struct dio_gltf_material {
    uint32_t number; /* among the import's */
    dio_gltf_uv_source uv_sources[2];
    size_t uv_set_count;
    bool uses_alpha;
} dio_gltf_material;

/* What a primitive has, or is. */
enum { DIO_GLTF_HAS_NORMALS = 1, DIO_GLTF_HAS_COLOURS = 2, DIO_GLTF_HAS_NO_FACES = 4, DIO_GLTF_KINDS = 8 };

typedef struct dio_gltf {
    dio_import *import;
    dio_arena *arena;
    const json_t *document;
    dio_gltf_bytes chunk; /* a GLB's binary one */
    double stored_bytes, unpacked_bytes;
    size_t variant_count;
    bool holds_srgb; /* where colours should be linear; see DIO_GLTF_FIRST_GENERATOR */

    /* One for each in the document. All but the buffers are filled in on first use. */
    dio_gltf_bytes *buffers, *views;
    dio_gltf_array *accessors, *index_accessors;
    struct dio_gltf_image *images;
    dio_gltf_material *(*materials)[DIO_GLTF_KINDS]; /* with one more, for the default */
    uint32_t *first_weights;                         /* of each node; with one more, for the end */
} dio_gltf;

#define DIO_GLTF_REFUSE(gltf, ...) DIO_IMPORT_REFUSE((gltf)->import, __VA_ARGS__)
/* An array with an item for each in one of the document's lists, and one more. */
#define DIO_GLTF_NEW(gltf, type, list) \
    DIO_ARENA_NEW((gltf)->arena, type, dio_gltf_count((gltf)->document, list) + 1)

/* ---- gltf_buffers.c ---- */

/* The item of the document's list that the object's member names; or NULL, with an error. */
const json_t *dio_gltf_require(dio_gltf *gltf, const char *list, const json_t *object, const char *key);
/* Call before unpacking so many bytes. Refuses the file once they are too many. */
bool dio_gltf_count_bytes(dio_gltf *gltf, double bytes);
bool dio_gltf_read_buffers(dio_gltf *gltf);
/* The bytes of the view that the object's `bufferView` names. */
bool dio_gltf_view(dio_gltf *gltf, const json_t *object, dio_gltf_bytes *bytes);
/* What a `data:` URI holds; no data for any other. */
dio_gltf_bytes dio_gltf_inline_data(dio_gltf *gltf, const char *uri);
char *dio_gltf_file_name(dio_gltf *gltf, const char *uri);

/* ---- gltf_accessors.c. Each reads the accessor that the object's member names, if it has that member. ----
 */

bool dio_gltf_numbers(dio_gltf *gltf, const json_t *object, const char *key, dio_gltf_array *array);

/* A primitive's data, which may be compressed by Draco. */
typedef struct dio_gltf_primitive {
    const json_t *json, *draco_ids;
    const struct dio_draco_mesh *draco;
    dio_gltf_array indices;
} dio_gltf_primitive;

bool dio_gltf_open_primitive(dio_gltf *gltf, const json_t *json, dio_gltf_primitive *primitive);
bool dio_gltf_attribute(dio_gltf *gltf, const dio_gltf_primitive *primitive, const char *name,
                        dio_gltf_array *array);

/* ---- gltf_images.c ---- */

/* Decodes at once, on all workers, the embedded images that textures use. */
bool dio_gltf_read_images(dio_gltf *gltf);
/* Borrowed. NULL, with a warning, if it cannot be had. */
dio_texture *dio_gltf_texture(dio_gltf *gltf, const json_t *texture);

/* ---- gltf_materials.c, gltf_meshes.c, gltf_nodes.c and gltf_clips.c ---- */

/* `kind` has DIO_GLTF_HAS bits. NULL with an error. */
const dio_gltf_material *dio_gltf_material_of(dio_gltf *gltf, const json_t *primitive, unsigned kind);
/* The primitive of mesh `number` as a mesh of the import; or NULL, with an error. */
dio_mesh *dio_gltf_read_primitive(dio_gltf *gltf, const json_t *json, size_t number);
bool dio_gltf_read_nodes(dio_gltf *gltf);
bool dio_gltf_read_clips(dio_gltf *gltf);

/* The names of a node's properties, in the order of dio_track_kind. */
extern const char *const dio_gltf_paths[4];

/* glb_writer.h: a glTF 2 binary being written. Shared by write_glb.c and the glb_*.c files. */
#pragma once
#include "formats/common/writing.h"
#include "formats/gltf/gltf_json.h"

typedef struct dio_glb {
    dio_save *save;
    dio_arena arena;
    json_t *document;
    json_t *made; /* primitives, which meshes share */
    DIO_ARRAY(uint8_t) binary;
    dio_names *known; /* whatever has been added, by a description of it, so that nothing is written twice */
    bool is_physical;
    size_t variant_count; /* of a model written by itself: its skins after the first */
} dio_glb;

/* ---- glb_document.c. Each returns an index into one of the document's lists. ---- */

/* Takes over the item. One that equals an earlier item has that one's index. */
int dio_glb_add(dio_glb *glb, const char *list, json_t *item);
/* Equal bytes share a view only if they have the same `use`, which is any number. */
int dio_glb_add_view(dio_glb *glb, const void *bytes, size_t size, int use);

typedef struct dio_glb_layout {
    int component, width, target;
    bool has_bounds;
} dio_glb_layout;

enum { DIO_GLB_VERTICES = 34962, DIO_GLB_INDICES };

int dio_glb_add_accessor(dio_glb *glb, const void *elements, size_t count, dio_glb_layout layout);

/* Looks up what was made earlier from the thing so described. DIO_NONE if nothing was. */
int dio_glb_recall(const dio_glb *glb, const char *description);
/* Returns the index. */
int dio_glb_remember(dio_glb *glb, const char *description, int index);

/* The object's member of that name, or its extension, made on first use. */
json_t *dio_glb_member(json_t *object, const char *key);
json_t *dio_glb_extension(dio_glb *glb, json_t *object, const char *name);
json_t *dio_glb_numbers(const float *numbers, size_t count);
/* Sets its name, unless that is NULL or empty. */
void dio_glb_name(json_t *object, const char *name);
bool dio_glb_write(dio_glb *glb, FILE *stream);

/* ---- glb_materials.c ---- */

/* What a material needs to know of the polygons that wear it. */
typedef struct dio_glb_extent {
    float repeat; /* world units to one repeat of the image */
    float depth;  /* through the mesh, in its own units */
} dio_glb_extent;

int dio_glb_add_material(dio_glb *glb, const dio_export_material *material, const char *name,
                         dio_glb_extent extent);

/* ---- glb_meshes.c ---- */

/* Appends the primitives of one part, as it is shown with these surfaces and that override. */
void dio_glb_add_primitives(dio_glb *glb, json_t *primitives, const dio_model *model, const dio_part *part,
                            const dio_showing *showing);

/* ---- glb_clips.c ---- */

/* Adds a sampler and its channel to an animation. Times that do not rise are parted. */
void dio_glb_add_channel(dio_glb *glb, json_t *animation, int node, const dio_track *track, size_t width);

/* The node that shows a run of a model's weights. */
typedef struct dio_glb_morphed {
    int node;
    uint32_t first_weight, count;
} dio_glb_morphed;

typedef DIO_ARRAY(dio_glb_morphed) dio_glb_morphed_list;

/* `nodes` has one for each joint, or DIO_NONE. */
void dio_glb_add_clips(dio_glb *glb, const dio_model *model, const int *nodes,
                       const dio_glb_morphed_list *morphed);

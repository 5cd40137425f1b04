/* peer_parts.h: what the files of the llvmpipe peer share. */
#pragma once
#include "asset/material/layers.h"
#include "bench/peer/peer.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdio.h>

enum { PEER_FRAMES_IN_FLIGHT = 2, PEER_SHADOW_SIDE = 2048, PEER_MAX_LIGHTS = 16 };

/* Attribute and uniform locations and texture units, as the shaders declare them. */
enum { AT_POSITION, AT_NORMAL, AT_UV, AT_LIGHTMAP_UV, AT_COLOUR, AT_JOINTS, AT_WEIGHTS, AT_PLACEMENT };
enum { UNIT_IMAGE, UNIT_LIGHTMAP, UNIT_ENVMAP, UNIT_SHADOW, UNIT_LAYERS };
enum { UNIT_SKY_BOX = UNIT_LAYERS + DIO_MAX_LAYERS };
enum { UNIFORM_PLACEMENT = 0, UNIFORM_LAYERS = 8, UNIFORM_JOINTS = 48 };

/* The uniform block that holds for a whole pass. */
typedef struct peer_view {
    mat4s clip_from_world, shadow_from_world;
    vec4s eye, right, up, forward, ambient;
    vec4s shadow_texel;                  /* its size in the world */
    vec4s light_places[PEER_MAX_LIGHTS]; /* a position and 1/range^2, or the way to a distant light */
    vec4s light_colours[PEER_MAX_LIGHTS];
} peer_view;

/* What differs between instances of a part: uniforms for a plain draw, attributes for an instanced one. */
typedef struct peer_placement {
    vec4s world_rows[3], normal_rows[3], colour;
} peer_placement;

/* One cluster's indices, where a map's PVS chooses among them. */
typedef struct peer_range {
    uint32_t group, lane, first, count;
    dio_box box;
} peer_range;

/* A sampler is these bits. */
enum { PEER_CLAMPED = 1, PEER_NO_MIPS = 2, PEER_SAMPLER_KINDS = 4 };

/* A pass is these bits. */
enum { PEER_INSTANCED = 1, PEER_DEPTH_ONLY = 2, PEER_PASS_KINDS = 4 };

/* The triangles of one model that share a surface. */
typedef struct peer_part {
    uint32_t surface;
    GLuint vertex_array;
    GLenum index_type;
    GLsizei index_count;
    dio_sides sides;
    bool has_colours;
    dio_pixel colour; /* of every polygon, unless it has_colours */
    int joint_count, influence_count;
    dio_box box;
    DIO_ARRAY(peer_range) ranges;
    /* Made on first use, for the surface seen then. Blended layers take a pass each. */
    GLuint programs[PEER_PASS_KINDS][DIO_MAX_LAYERS];
} peer_part;

typedef struct peer_model {
    const dio_clusters *clusters;
    DIO_ARRAY(peer_part) parts;
} peer_model;

typedef enum { PEER_SOLID, PEER_SKY, PEER_DECAL, PEER_BLENDED } peer_stage;

typedef struct peer_item {
    peer_part *part;
    const dio_instance *instance;
    float distance;
    peer_stage stage;
    uint32_t first, ranges; /* in the peer's `counts` and `offsets`; no ranges means the whole part */
} peer_item;

typedef struct peer_texture {
    const void *key;
    GLuint name;
} peer_texture;

typedef struct peer_shader {
    char *source;
    GLuint program;
} peer_shader;

/* What a frame in flight has to itself. */
typedef struct peer_slot {
    GLuint drawn, resolved, shadow; /* framebuffers */
    GLuint shadow_map, view, shadow_view;
    GLsync done;
} peer_slot;

struct peer {
    int width, height, samples;
    peer_slot slots[PEER_FRAMES_IN_FLIGHT];
    unsigned frame_number;
    bool has_physical_tables;
    float focal_pixels; /* from the eye to the picture */
    GLuint placement_buffer, samplers[PEER_SAMPLER_KINDS];
    DIO_ARRAY(peer_model) models;
    DIO_ARRAY(peer_texture) textures;
    DIO_ARRAY(peer_shader) shaders;
    DIO_ARRAY(peer_item) items;
    DIO_ARRAY(peer_placement) placements;
    DIO_ARRAY(vec4s) joint_rows;
    DIO_ARRAY(GLsizei) counts;
    DIO_ARRAY(const void *) offsets;
};

/* Each of these makes its object on first use. */
peer_model *peer_model_of(peer *gl, const dio_instance *instance);
GLuint peer_texture_of(peer *gl, const dio_texture *texture);
GLuint peer_sky_box_of(peer *gl, dio_texture *const faces[6]);
GLuint peer_program_of(peer *gl, const dio_frame *frame, const peer_item *item, unsigned pass, int layer);

/* The texture may be NULL. */
void peer_bind_texture(peer *gl, GLuint unit, const dio_texture *texture, unsigned sampler);
void peer_define_flag(FILE *source, const char *name, bool value);

/* A surface under physical lighting: the rest of its shader, and its textures. */
void peer_write_physical(FILE *source, const dio_frame *frame, const peer_item *item);
void peer_set_physical(peer *gl, const dio_frame *frame, const dio_surface *surface);

/* Fills `items` with what the matrix can see, in drawing order. */
void peer_gather(peer *gl, const dio_frame *frame, mat4s clip_from_world, bool instanced);

static inline const dio_surface *peer_surface_of(const peer_item *item) {
    return &item->instance->surfaces[item->part->surface];
}

/* Layers over a solid first one are all mixed in one shader. */
static inline bool peer_layers_are_fused(const dio_layers *layers) {
    return layers->is_sky ||
           (layers->items[0].source == DIO_FACTOR_ONE && layers->items[0].destination == DIO_FACTOR_ZERO);
}

static inline bool peer_is_two_sided(const peer_item *item) {
    const dio_surface *surface = peer_surface_of(item);
    return surface->winding == DIO_WINDING_AUTO && item->part->sides == DIO_SIDES_OPEN;
}

static inline bool peer_is_clockwise(const peer_item *item) {
    dio_winding winding = peer_surface_of(item)->winding;
    return winding == DIO_WINDING_AUTO ? item->part->sides > DIO_SIDES_CLOSED_CCW : winding == DIO_WINDING_CW;
}

/* The one distant light that the peer casts shadows from, or -1. */
static inline int peer_shadow_light(const dio_frame *frame) {
    for (size_t i = 0; i < frame->light_count; i++)
        if (frame->lights[i].casts_shadows)
            return (int)i;
    return -1;
}

/* Whether the colour comes from the vertices, and is not one for the whole instance. */
static inline bool peer_uses_colours(const peer_item *item) {
    const dio_surface *surface = peer_surface_of(item);
    bool is_replaced = surface->filling == DIO_FILL_SOLID && surface->given & DIO_GIVEN(DIO_SURFACE_COLOUR);
    return item->part->has_colours && (surface->layers || !is_replaced);
}

static inline const dio_texture *peer_layer_image(const dio_surface *surface, int layer) {
    const dio_layer *item = &surface->layers->items[layer];
    return item->mapping == DIO_MAPPING_LIGHTMAP ? surface->lightmap : item->image;
}

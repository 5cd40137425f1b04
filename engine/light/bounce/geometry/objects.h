/* objects.h: a frame's instances as light meets them. A set of objects shares nothing with the scene. */
#pragma once
#include "base/arena.h"
#include "light/bounce/geometry/shapes.h"
#include "render/frame.h"

/* What a surface does to light. Colours are linear. */
typedef struct dio_coating {
    vec3s tint, emission;
    const dio_thumbnail *image, *glow;
    float uv_transform[2][3];
    vec3s colour; /* where no corner has one, unless it uses its polygons' */
    bool uses_polygon_colour;
    bool is_tiled; /* its images count as their means */
    float gloss;   /* what it reflects of any colour */

    dio_winding winding;
    bool casts;
    float opacity, cutoff; /* with a cutoff, it is either solid or a hole */
    bool uses_alpha;       /* of the image */
    float glass, mirror;   /* the shares that pass through it, tinted, and that it reflects sharply */
    bool is_metal, is_glossy;
} dio_coating;

typedef struct dio_light_object {
    dio_light_shape *shape;
    const dio_coating *coatings; /* one for each of the mesh's surfaces */
    uint32_t coating_count;
    uint32_t instance;
    mat4s world, inverse;
    dio_box box;
    /* The first covers its shape, its place and what it lets through; the second what it reflects and emits.
     */
    uint64_t form_hash, colour_hash;
    bool is_opaque, emits, is_mirrored;
    bool is_hollow; /* a lamp or the eye is inside one of its closed shells */
    bool is_lamp;   /* it emits, and is so small that rays would seldom find it, so it is aimed at instead */
    bool is_untraced; /* it changes shape, and rays pass through it */
    bool is_minor;    /* too small, or too restless, to change the light that bounces about a room */
} dio_light_object;

/* Such as a ground, whose size says nothing of the scene's. */
static inline bool dio_is_plain_sheet(const dio_light_object *object) {
    vec3s reach = dio_box_reach(object->box);
    return object->shape->triangles.count <= 12 && glms_vec3_min(reach) <= 0.005f * glms_vec3_max(reach);
}

typedef struct dio_merged_triangle {
    uint32_t object, triangle;
} dio_merged_triangle;

/* All zero is an empty set. */
typedef struct dio_light_objects {
    DIO_ARRAY(dio_light_object) list;
    /* Most objects share one tree, which is quickest. The much repeated keep their shape's own. */
    dio_triangle_tree merged;
    DIO_ARRAY(dio_merged_triangle) merged_triangles;
    dio_hierarchy instanced;

    dio_arena arena;
    const dio_surface *last_surfaces; /* neighbours often share their coatings */
    dio_light_object last_coated;
} dio_light_objects;

/* Main thread only. The object borrows from the library and from the set's arena, but is not added to the
 * set.
 */
dio_light_object dio_light_object_of(dio_light_objects *objects, dio_shape_library *library,
                                     const dio_frame *frame, uint32_t number);
/* Makes the trees, so that rays can be cast. Without `merges`, every object is instanced. */
void dio_light_objects_build(dio_light_objects *objects, bool merges);
void dio_light_objects_free(dio_light_objects *objects);

void dio_object_triangle(const dio_light_object *object, uint32_t triangle, vec3s corners[3]);

/* Of the counter-clockwise side, and twice the area long. */
static inline vec3s dio_area_vector(const vec3s corners[3]) {
    return glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
}

/* Of the side from which a triangle's corners run counter-clockwise in the world, or else of the other. */
static inline bool dio_is_buried_side(const dio_light_object *object, uint32_t triangle,
                                      bool is_counter_clockwise) {
    int32_t outside = object->shape->triangles.items[triangle].outside;
    return outside && !object->is_hollow && (outside > 0) != (is_counter_clockwise != object->is_mirrored);
}

static inline const dio_coating *dio_coating_of(const dio_light_object *object, uint32_t triangle) {
    return &object->coatings[object->shape->triangles.items[triangle].surface];
}

/* Leaves and the like are lit as a cloud: by a few round surfels, and not leaf by leaf. */
static inline bool dio_is_leafy(const dio_light_object *object, uint32_t triangle) {
    return object->shape->triangles.items[triangle].is_leaf ||
           (!object->is_opaque && dio_coating_of(object, triangle)->uses_alpha);
}

/* A point of an object. u and v are the shares of the triangle's second and third corners. */
typedef struct dio_object_point {
    const dio_light_object *object;
    uint32_t triangle;
    float u, v;
} dio_object_point;

/* The least height of its triangle. */
float dio_width_at(dio_object_point point);
/* The surface's colour there, and how much of the light that arrives it stops. */
vec3s dio_colour_at(dio_object_point point);
float dio_opacity_at(dio_object_point point);
/* All that it reflects, as if it were matte. */
vec3s dio_albedo_at(dio_object_point point);
vec3s dio_emission_at(dio_object_point point);

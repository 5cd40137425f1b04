/* frame.h: everything that one picture is drawn from.
 *
 * The renderer knows nothing of scenes: it reads this packet, which borrows all that it points to
 * for the length of the call. Positions and directions are in world space, and finite. */
#pragma once
#include "asset/animation/animation.h"
#include "base/dvec3.h"
#include "rays/hierarchy.h"
#include "render/bounced_light.h"
#include "render/clusters/clusters.h"
#include "render/panorama.h"

/* Leaves out every point p of the world with normal . p > offset. With a zero normal there is none. */
typedef struct dio_section {
    vec3s normal, colour; /* the colour fills the faces that it cuts in closed shapes */
    double offset;
} dio_section;

static inline bool dio_section_exists(dio_section section) {
    return !glms_vec3_eq(section.normal, 0);
}

typedef struct dio_camera {
    vec3s position;
    vec3s right, up, forward; /* unit and perpendicular; forward = up x right */
    float view_angle;         /* vertical, in degrees */
    float ortho_height;       /* above 0: a parallel view this many units tall */
    float far_distance;       /* along forward; 0 for no limit */
    /* Depth of field, in physical lighting. What is this far along forward is sharp, and what is infinitely
     * far is spread over `blur` hundredths of the picture's height. 0 for either: all is sharp. */
    float focus_distance, blur;
    dio_section section;
    dio_dvec3 origin; /* of the space that `position` is in; for a frame, that of all its floats */
} dio_camera;

typedef enum {
    DIO_LIGHT_DISTANT,
    DIO_LIGHT_OMNI,
    DIO_LIGHT_SPOT,
    DIO_LIGHT_DIFFUSE, /* an omni light that ignores which way a face points */
} dio_light_kind;

typedef struct dio_light {
    dio_light_kind kind;
    vec3s position;
    vec3s direction; /* unit: the way the light travels */
    vec3s colour;
    float range; /* the light is scaled by (1 - (distance/range)^2)^2; 0 for no fall-off */
    /* Degrees from a spot's axis: full within the inner, none past the outer, and a smoothstep of
     * the cosine between. */
    float inner_angle, outer_angle;
    float size; /* in physical lighting, softens shadows: a radius, or degrees for a distant light */
    bool casts_shadows;
    bool shadow_given; /* the scene's own: otherwise its kind of lighting decides that */
    bool fixed;        /* baked into the corners of still instances */
    bool is_headlight; /* of a scene with no lights of its own: it follows the camera, and does not bounce */
} dio_light;

/* Light that reaches one instance only, such as a map's light grid gives. Added to the rest. */
typedef struct dio_probe {
    vec3s ambient, colour;
    vec3s direction; /* unit: the way `colour` travels */
} dio_probe;

typedef struct dio_instance {
    mat4s world;
    dio_box box;                  /* in world space, around the instance as posed */
    const dio_clusters *clusters; /* NULL: an unused or hidden slot */
    /* One for each of the mesh's surfaces, resolved with the override that `clusters` was made for. */
    const dio_surface *surfaces;
    const dio_pose *pose;   /* or NULL */
    const dio_probe *probe; /* or NULL */
    struct dio_map *map;    /* or NULL: a level, which knows what can be seen from where */
    uint32_t order; /* where two surfaces coincide, the greater order and then the later polygon shows */
    /* Differs from that of every other instance, and from its own earlier values, whenever the place,
     * pose, mesh or surfaces do. Shadow maps and baked light are kept until it changes. */
    uint64_t stamp;
    bool still;      /* not expected to move: fixed lights are baked into it */
    bool is_settled; /* still, or a part that none of its model's clips moves: light is solved on it */
} dio_instance;

typedef enum { DIO_FOG_NONE, DIO_FOG_LINEAR, DIO_FOG_SQUARED } dio_fog_mode;

typedef struct dio_fog {
    dio_fog_mode mode;
    vec3s colour;
    float distance;
} dio_fog;

typedef enum {
    DIO_BACKGROUND_COLOUR,
    DIO_BACKGROUND_GRADIENT, /* `colour` at the top of the picture to `bottom_colour` at its foot */
    DIO_BACKGROUND_IMAGE,    /* images[0], scaled to cover the picture */
    /* Six images, toward +X, -X, +Y, -Y, +Z and -Z, as seen from inside: the four sides upright,
     * the top and bottom as when one faces -Z and then looks up or down. */
    DIO_BACKGROUND_SKY_BOX,
    DIO_BACKGROUND_PANORAMA, /* the frame's, in physical lighting */
} dio_background_kind;

typedef struct dio_background {
    dio_background_kind kind;
    vec3s colour, bottom_colour;
    dio_texture *images[6];
    uint32_t star_count, star_seed; /* stars lie over any kind, infinitely far away */
    /* If it has pixels: premultiplied, the size of the picture, over the rest and under the scene. */
    dio_image underlay;
} dio_background;

typedef enum { DIO_TONEMAP_NEUTRAL, DIO_TONEMAP_FILMIC, DIO_TONEMAP_NONE } dio_tonemap;

/* How linear light becomes a picture. */
typedef struct dio_film {
    float exposure;     /* in stops */
    bool auto_exposure; /* adds what the frame's own light calls for */
    dio_tonemap tonemap;
    float bloom;
} dio_film;

typedef struct dio_frame {
    dio_camera camera;
    /* Or NULL. For debugging: draw only what survives this camera's frustum and facing tests. */
    const dio_camera *culling_camera;
    bool culling_off; /* skip every test that only saves time; the picture is the same */

    const dio_instance *instances;
    size_t instance_count;
    /* With a hierarchy, the instances drawn are its items that are still `still`, and those listed in
     * `loose`. Without one, all of them are. */
    const dio_hierarchy *hierarchy;
    const uint32_t *loose;
    size_t loose_count;

    const dio_light *lights;
    size_t light_count;
    vec3s ambient;
    dio_fog fog;
    dio_background background;

    bool is_physical; /* otherwise the rest is unused */
    dio_panorama panorama;
    dio_film film;
    bool bounces;                     /* light goes on from the surfaces that it meets */
    const dio_bounced_light *bounced; /* NULL: the panorama and the ambient light reach everywhere */
} dio_frame;

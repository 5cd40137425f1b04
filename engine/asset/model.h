/* model.h: all that one model file holds: meshes, the joints that carry them, and clips that move those.
 *
 * A model is shared by every object that shows it; what differs between them is in a player
 * (animation.h). Each part is drawn as an instance of its own, so readers merge whatever never
 * moves apart. Models are counted: create gives the first reference. Main thread only. */
#pragma once
#include "asset/mesh/mesh.h"
#include "base/dvec3.h"

enum { DIO_NONE = -1, DIO_ALL_CLIPS = -2, DIO_MAX_JOINTS = 65535, DIO_MAX_KEY_NUMBERS = 100000000 };

/* Scale, then rotate, then move. */
typedef struct dio_joint_state {
    vec3s position;
    versors rotation;
    vec3s scale;
} dio_joint_state;

static inline mat4s dio_joint_matrix(const dio_joint_state *state) {
    mat4s matrix = glms_quat_mat4(state->rotation);
    for (int axis = 0; axis < 3; axis++)
        matrix.col[axis] = glms_vec4_scale(matrix.col[axis], state->scale.raw[axis]);
    matrix.col[3] = glms_vec4(state->position, 1);
    return matrix;
}

typedef struct dio_joint {
    char *name;           /* may be empty or repeated */
    int parent;           /* an earlier joint, or DIO_NONE */
    dio_joint_state rest; /* relative to the parent; kept wherever a clip has no track */
} dio_joint;

/* What one joint number in a mesh's influences stands for. */
typedef struct dio_binding {
    int joint;
    mat4s inverse_bind; /* from the mesh's space into the joint's */
    dio_box box;        /* derived: the positions that it moves, in the mesh's space */
} dio_binding;

/* A run of a part's polygons that came from one node of the file. They are in the part's space. */
typedef struct dio_part_piece {
    int joint;
    uint32_t first_polygon, polygon_count;
} dio_part_piece;

typedef struct dio_part {
    dio_mesh *mesh;
    int joint;                       /* carries the whole mesh; DIO_NONE if it is skinned or never moves */
    DIO_ARRAY(dio_binding) bindings; /* empty unless the mesh has influences */
    uint32_t first_weight;           /* where its morphs' weights start among the model's */
    int body_group, body_choice;     /* shown only while that group has that choice; DIO_NONE: always */
    /* Retained. For each frame of the model's skins after the first, what replaces all the mesh's surfaces.
     */
    DIO_ARRAY(dio_surface) variant_surfaces;

    DIO_ARRAY(dio_part_piece) pieces; /* in order; empty if the format has no nodes */

    bool is_animated;               /* derived: some clip moves its joint, or one above that */
    dio_box box;                    /* derived: around the mesh and its solid */
    DIO_ARRAY(dio_box) morph_boxes; /* derived: the bounds of each morph's offsets */
} dio_part;

typedef enum { DIO_TRACK_POSITION, DIO_TRACK_ROTATION, DIO_TRACK_SCALE, DIO_TRACK_WEIGHT } dio_track_kind;

typedef enum {
    DIO_KEYS_EVEN,    /* like the next, but spread evenly over the clip, with no times */
    DIO_KEYS_LINEAR,  /* joined by straight lines, or rotations by the short arc */
    DIO_KEYS_STEPPED, /* each holds until the next */
    DIO_KEYS_CUBIC, /* each is three values: its slope coming in, itself, and its slope going out, per second
                     */
} dio_keys;

/* The first and last keys hold. */
typedef struct dio_track {
    dio_track_kind kind;
    dio_keys keys;
    uint32_t target;    /* a joint, or one of the model's weights */
    uint32_t key_count; /* at least 1 */
    float *times;       /* seconds, never falling */
    float *values;      /* dio_track_width() numbers each; rotations are unit, as x, y, z, w */
} dio_track;

typedef struct dio_clip {
    char *name;
    float duration; /* seconds; 0 for a single pose */
    float closing;  /* further seconds in which a loop returns from the last pose to the first */
    DIO_ARRAY(dio_track) tracks;
} dio_clip;

/* A set of alternatives, such as heads, of which one is shown. */
typedef struct dio_body_group {
    char *name;
    int choice_count;
} dio_body_group;

/* A choice of materials: one frame, or several in a row that follow one another for ever. */
typedef struct dio_skin {
    char *name; /* or NULL */
    uint32_t first_frame, frame_count;
    float seconds_per_frame;
} dio_skin;

/* Cameras and lights look along their joint's -Z, with its Y up. Angles are in degrees. */
typedef struct dio_model_camera {
    char *name;
    int joint;
    float view_angle;
    bool is_angle_across; /* else it is from the top of the picture to the bottom */
    float ortho_height;   /* 0 for perspective */
    float far_distance;   /* 0 for no limit */
} dio_model_camera;

typedef struct dio_model_light {
    char *name;
    int joint;
    enum {
        DIO_MODEL_LIGHT_DISTANT,
        DIO_MODEL_LIGHT_OMNI,
        DIO_MODEL_LIGHT_SPOT,
        DIO_MODEL_LIGHT_DIFFUSE
    } kind;
    vec3s colour; /* linear, in the units of physical lighting */
    float range;  /* 0 for no limit */
    float inner_angle, outer_angle;
    float size;
    int shadow; /* above 0 it casts them, and below 0 not; 0 leaves that to the lighting */
} dio_model_light;

typedef struct dio_model {
    DIO_ARRAY(dio_part) parts;
    DIO_ARRAY(dio_joint) joints; /* every node of the file */
    bool joints_are_fixed;       /* no part follows one, and no clip moves one */
    DIO_ARRAY(float) weights;    /* of every morph, at rest */
    DIO_ARRAY(dio_clip) clips;
    DIO_ARRAY(dio_body_group) body_groups;
    DIO_ARRAY(dio_skin) skins;        /* empty if there is no choice */
    DIO_ARRAY(char *) material_names; /* a surface's `material` counts these from 1 */
    DIO_ARRAY(dio_model_camera) cameras;
    DIO_ARRAY(dio_model_light) lights;
    mat4s root;            /* from the space of the joints that have no parent into the model's */
    dio_dvec3 origin;      /* to add to its positions, joints and bounds; zero unless they lie far off */
    bool winds_either_way; /* its format does not say which way round a polygon's front is */

    bool is_classic; /* made for classic lighting, and its lights too, though its format is physical */
    char *staging;   /* or NULL: what surrounded the scene that it was written from; see gltf_staging.h */

    dio_box bounds;        /* derived: at rest, with the first choice of each body group */
    size_t triangle_count; /* derived: of those same parts */

    struct dio_shape *bevelled; /* or NULL: its description, to build it again for another scale */
    uint32_t built_revision;    /* of its mesh */

    struct dio_map *map; /* a level's visibility, brushes and entities, or NULL */
    void (*destroy_map)(struct dio_map *map);

    struct dio_model
        *original; /* if this is an adjusted copy, or split off: the owner of all but its parts */
    bool is_split_off;
    int references;
} dio_model;

dio_model *dio_model_create(void);
/* Both accept NULL. */
dio_model *dio_model_retain(dio_model *model);
void dio_model_release(dio_model *model);

/* Takes over a reference to the mesh. The part is still and always shown until edited; the pointer
 * holds until the next is added. */
dio_part *dio_model_add_part(dio_model *model, dio_mesh *mesh);
void dio_model_drop_empty_parts(dio_model *model);
/* Works out everything marked "derived". Call once it is built, and again if its meshes are edited. */
void dio_model_measure(dio_model *model);
/* For each joint, whether some clip has a track for it. For the caller to free. */
bool *dio_model_keyed_joints(const dio_model *model, size_t joint_count);
/* For readers: replaces the mesh's positions by these, as measured from an origin, which it returns for
 * the model. For several meshes, use dio_origin_among and dio_offset_from. */
dio_dvec3 dio_mesh_take_places(dio_mesh *mesh, const dio_dvec3 *places, size_t count);
/* A measured model of one still part. Takes over a reference to the mesh. */
dio_model *dio_model_from_mesh(dio_mesh *mesh);

/* Given an object's transform, the one for its model's positions and joints. */
static inline dio_transform dio_transform_for_model(dio_transform transform, const dio_model *model) {
    if (!dio_dvec3_equals(model->origin, DIO_DVEC3_ZERO))
        dio_transform_shift(&transform, model->origin);
    return transform;
}

/* Whether it needs no player: every part is shown, just as its mesh stands. */
bool dio_model_is_still(const dio_model *model);

/* The first of that name, ignoring case, or DIO_NONE. `nearest`, unless NULL, is then set to the
 * name that was probably meant, or to NULL. Unless a clip has the name, "all" gives DIO_ALL_CLIPS. */
int dio_model_find_clip(const dio_model *model, const char *name, const char **nearest);
int dio_model_find_joint(const dio_model *model, const char *name, const char **nearest);
int dio_model_find_skin(const dio_model *model, const char *name, const char **nearest);
int dio_model_find_body_group(const dio_model *model, const char *name, const char **nearest);

static inline int dio_track_width(dio_track_kind kind) {
    return kind == DIO_TRACK_WEIGHT ? 1 : kind == DIO_TRACK_ROTATION ? 4 : 3;
}

/* Adds a track with zeroed values, and times if it has them, for the caller to fill in. */
dio_track *dio_clip_add_track(dio_clip *clip, dio_track_kind kind, uint32_t target, uint32_t key_count,
                              dio_keys keys);

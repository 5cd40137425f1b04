/* host.h: the state behind a dio_script, and what the host's own files ask of each other.
 *
 * Mechanism is C, and policy is the Lua in builtin/. The two meet in `core`, a table that scripts
 * cannot reach: C adds primitives to it, and the built-in Lua adds the hooks that C calls. */
#pragma once
#include "asset/material/surface_fields.h"
#include "base/nearest.h"
#include "script/api/binding.h"
#include "script/host/watchdog.h"

#include <signal.h>

typedef struct dio_script_source {
    const dio_file *file;
    char *text;
} dio_script_source;

typedef enum { DIO_WITHIN_LIMITS, DIO_OUT_OF_TIME, DIO_OUT_OF_MEMORY } dio_overrun;

typedef struct dio_script_layer {
    dio_image image;
    int top, bottom; /* the rows drawn on */
} dio_script_layer;

struct dio_script {
    dio_script_setup setup;
    lua_State *state;
    lua_State *volatile running; /* the coroutine to interrupt */
    dio_report *report;          /* of the call under way, or NULL */
    DIO_ARRAY(dio_script_source) sources;
    DIO_ARRAY(dio_event) events;
    dio_overlaps overlaps; /* of the last query, kept here so that no error can leak them */

    dio_watchdog *watchdog;
    volatile sig_atomic_t overrun;
    size_t memory, refused_size; /* bytes held, meshes, textures and nodes included */
    size_t charged_nodes;
    uint64_t blocks_made;
    void *spare_blocks[128]; /* by size */
    size_t spare_count;

    /* Short cuts for what scripts do by the thousand. */
    int vec3_metatable;       /* a reference in the registry */
    const void *position_key; /* the one string "position" */

    double clock;
    bool poses_stale; /* the running task is between frames, so moves must catch up before a node is read */
    bool drawing, warned_of_draw, failed, closing;
    bool busy, lively;
    double end_time;

    dio_script_layer under, over;
};

static inline dio_script *dio_lua_script(lua_State *L) {
    return *(dio_script **)lua_getextraspace(L);
}

/* ---- script.c ---- */

void dio_lua_extend_core(lua_State *L, const luaL_Reg *functions);
void dio_lua_push_core(lua_State *L, const char *name);

/* ---- lua_limits.c ---- */

/* Here and in dio_lua_interrupt, `context` is the dio_script. */
void *dio_lua_allocate(void *context, void *block, size_t old_size, size_t size);
void dio_lua_free_spares(dio_script *script);
void dio_lua_pace_collector(lua_State *L);
/* Numbers tables, closures, coroutines and objects in the order of their making. */
uint64_t dio_lua_serial(lua_State *L, int index);
void dio_lua_interrupt(void *context);
/* If a limit has been passed, stops the scripts with an error at the line that `culprit` is on. */
void dio_lua_enforce_limits(lua_State *L, lua_State *culprit);
/* Counts memory that the engine is about to hold for the script against its limit, and gives it back. */
void dio_lua_charge(lua_State *L, size_t bytes);
void dio_lua_refund(lua_State *L, size_t bytes);
/* For the __gc of an object that was charged for. While the engine still uses what it stands for, this
 * keeps the object, and its charge, for another cycle and returns false. */
bool dio_lua_let_go(lua_State *L, size_t charge, bool still_used);

/* ---- lua_errors.c ---- */

/* The innermost line of a user's file that the coroutine is running. `file` may be NULL. */
dio_place dio_lua_place(lua_State *L, const dio_file **file);
/* Reports the error that stops the scripts, unless one already has. */
void dio_lua_report_failure(lua_State *culprit, const char *message);
/* As dio_nearest_offer, but our word for what other engines call the word is the nearest of all. */
void dio_lua_offer(dio_nearest *nearest, const char *candidate);
/* Offers each string key of a table, and returns the nearest to `word`, or NULL. */
const char *dio_lua_nearest_key(lua_State *L, int table, const char *word);
/* Raises an error that says `message`, which is freed. */
_Noreturn void dio_lua_raise_owned(lua_State *L, char *message);

/* ---- lua_files.c ---- */

/* Pushes the file as a function, or else a message. */
bool dio_lua_compile(lua_State *L, const dio_file *file, const char *text, size_t length);
/* Bracket one call of the loader, for the name at `index`. Finishing raises the error, if there was one. */
dio_script_request dio_lua_begin_request(lua_State *L, int index, dio_report *report);
void dio_lua_finish_request(lua_State *L, const dio_script_request *request, bool succeeded);

/* ---- lua_order.c ---- */

/* Pushes a list of the table's keys, in the order of `pairs`, and returns their count. */
lua_Integer dio_lua_push_keys(lua_State *L, int table);

/* ---- lua_class.c ---- */

/* As dio_lua_new, but not zeroed, and left for the caller to give its metatable. */
static inline void *dio_lua_new_bare(lua_State *L, const dio_lua_class *class, size_t size, int user_values) {
    dio_lua_object *object = lua_newuserdatauv(L, sizeof *object + size, user_values);
    *object = (dio_lua_object){class, dio_lua_script(L)->blocks_made};
    return object + 1;
}

/* The __newindex of a class whose own has nothing better to do. */
int dio_lua_set_member(lua_State *L);
/* Assigns each field of the table at `fields`, which may be nil, to the object. */
void dio_lua_assign(lua_State *L, int object, int fields);

/* ---- lua_vec3.c ---- */

/* Three numbers from `index` on, or one vec3 there. */
vec3s dio_lua_check_xyz(lua_State *L, int index, const char *what);
/* {u, v}, or the x and y of a vec3. */
vec2s dio_lua_check_pair(lua_State *L, int index, const char *what);
/* A vec3, or one number for all three axes. */
vec3s dio_lua_check_scale(lua_State *L, int index);

/* ---- lua_values.c ---- */

/* The colour that a callback returned from `index` on: r, g, b and perhaps a; a grey; or one colour. */
dio_pixel dio_lua_check_channels(lua_State *L, int index, const char *what);

/* ---- lua_node.c, lua_scene.c ---- */

/* By dio_node_kind, and then NULL. */
extern const char *const dio_lua_kind_names[];

bool dio_lua_is_node(lua_State *L, int index);
/* The node at index 1, which is about to be changed. */
dio_node dio_lua_check_changed_node(lua_State *L);
/* Raises an error unless the node at index 1 is of this kind, which `member` belongs to. */
dio_node dio_lua_check_kind(lua_State *L, dio_node_kind kind, const char *member);
void dio_lua_check_parenting(lua_State *L, dio_parenting outcome);
/* The scene keeps its slots, so the charge is for the most nodes that there have been. */
void dio_lua_charge_nodes(lua_State *L);
/* Pushes a node that was just made, having charged for it, and assigns it the table at `fields`. */
int dio_lua_push_new_node(lua_State *L, dio_node node, int fields);
/* These serve the scene, as DIO_NO_NODE, and nodes alike. */
int dio_lua_push_found(lua_State *L, dio_node scope, bool required);
int dio_lua_push_children(lua_State *L, dio_node parent);
int dio_lua_push_bounds(lua_State *L, dio_node node);
/* Pushes two corners, or nothing for an empty box, and returns how many. */
int dio_lua_push_box(lua_State *L, dio_box box);

/* ---- lua_surface.c ---- */

/* Gives the class a field for each surface command, whose `which` indexes dio_surface_fields. */
void dio_lua_add_surface_fields(lua_State *L, const dio_lua_class *class, dio_lua_field accessors);
void dio_lua_push_surface_field(lua_State *L, const dio_surface *surface, const dio_field_spec *spec);
/* Sets the command in a surface that retains its textures. */
void dio_lua_keep_surface_field(lua_State *L, int index, const dio_field_spec *spec, dio_surface *kept);
/* A node's surface fields. */
void dio_lua_get_node_surface(lua_State *L, const dio_lua_field *field);
void dio_lua_set_node_surface(lua_State *L, const dio_lua_field *field);

/* ---- lua_texture.c, lua_model.c, lua_arrays.c ---- */

extern const dio_lua_class dio_lua_texture_class, dio_lua_mesh_class;

/* Each takes an object or a file's name, which it replaces by the object. The result is borrowed from it. */
dio_texture *dio_lua_check_texture(lua_State *L, int index);
struct dio_model *dio_lua_check_model(lua_State *L, int index);
/* NULL is nil. */
void dio_lua_push_texture(lua_State *L, dio_texture *texture);
/* The pixels of the texture at `index`, which a script must have made, to write in. */
dio_image dio_lua_edit_texture(lua_State *L, int index);

/* A Model, or a Mesh, which is a model of one part that its script may edit. */
typedef struct dio_lua_model {
    struct dio_model *model;
    size_t charge;
} dio_lua_model;

extern const luaL_Reg dio_lua_model_metamethods[];

/* Both charge, and add the bytes to `*charge`. The second is for what a model costs even when empty. */
void dio_lua_charge_geometry(lua_State *L, size_t *charge, size_t positions, size_t corners);
void dio_lua_charge_model(lua_State *L, size_t *charge);

typedef enum {
    DIO_LUA_POINTS,
    DIO_LUA_LINES,
    DIO_LUA_TRIANGLES,
    DIO_LUA_QUADS,
    DIO_LUA_LINE_STRIP,
    DIO_LUA_LINE_LOOP,
    DIO_LUA_TRIANGLE_STRIP,
    DIO_LUA_TRIANGLE_FAN,
    DIO_LUA_QUAD_STRIP,
    DIO_LUA_POLYGON,
    DIO_LUA_PRIMITIVES
} dio_lua_primitive;

/* In that order, and then NULL. */
extern const char *const dio_lua_primitive_names[];

/* Joins a run of corners into polygons as OpenGL would. `has` is DIO_HAS bits. */
void dio_lua_add_primitives(lua_State *L, dio_mesh *mesh, dio_lua_primitive primitive,
                            const dio_corner *corners, size_t count, unsigned has);

size_t dio_lua_most_corners(dio_lua_primitive primitive, size_t count);

/* Arrays with an entry for each vertex. Those not given are NULL. */
typedef struct dio_lua_vertices {
    size_t count;
    const vec3s *positions, *normals;
    const vec2s *uvs;
    const dio_pixel *colours;
    unsigned has;
} dio_lua_vertices;

/* Each reads a list, of items or of their numbers in a row, into a block that it leaves on the stack. */
const float *dio_lua_check_rows(lua_State *L, int index, const char *what, int width, size_t *count);
const dio_pixel *dio_lua_check_pixels(lua_State *L, int index, const char *what, size_t *count);
/* Raises "there are 3 `what` for 4 `of`" unless the counts agree. */
void dio_lua_check_count(lua_State *L, const char *what, size_t count, size_t wanted, const char *of);
/* From the table's positions, normals, uvs and colours. */
dio_lua_vertices dio_lua_check_vertices(lua_State *L, int table);
/* The vertices that a list of indices names; if it is nil, all of them. */
dio_corner *dio_lua_check_corners(lua_State *L, int index, const dio_lua_vertices *vertices, size_t *count);

/* ---- lua_canvas.c, lua_immediate.c, lua_input.c ---- */

void dio_lua_clear_layers(dio_script *script);
/* Shows what immediate mode has gathered, and readies it for the next frame. */
void dio_lua_finish_immediate(lua_State *L);
/* Pushes the name of the event's callback and its arguments, and returns how many values that is. */
int dio_lua_push_event(lua_State *L, const dio_event *event);

/* Each adds its part of the API, and finds `core` on the stack. */
enum { DIO_LUA_CORE = 1 };

void dio_lua_open_sandbox(lua_State *L), dio_lua_open_order(lua_State *L), dio_lua_open_errors(lua_State *L),
    dio_lua_open_files(lua_State *L), dio_lua_open_classes(lua_State *L), dio_lua_open_values(lua_State *L),
    dio_lua_open_vec3(lua_State *L), dio_lua_open_scene(lua_State *L), dio_lua_open_environment(lua_State *L),
    dio_lua_open_node(lua_State *L), dio_lua_open_placement(lua_State *L), dio_lua_open_surface(lua_State *L),
    dio_lua_open_light(lua_State *L), dio_lua_open_camera(lua_State *L), dio_lua_open_model(lua_State *L),
    dio_lua_open_animation(lua_State *L), dio_lua_open_mesh(lua_State *L), dio_lua_open_texture(lua_State *L),
    dio_lua_open_canvas(lua_State *L), dio_lua_open_immediate(lua_State *L), dio_lua_open_input(lua_State *L),
    dio_lua_open_path(lua_State *L), dio_lua_open_noise(lua_State *L), dio_lua_open_glide(lua_State *L),
    dio_lua_open_gaze(lua_State *L);

/* Immediate mode, in the manner of OpenGL 1.
 *
 * Vertices are moved into the world as they arrive, and gathered into as few meshes as may be, since each is
 * costly to make ready. A mesh joins the scene for a single frame, so it is lit and sorted like any other. */
#include "asset/model.h"
#include "scene/instances/packet.h"
#include "script/api/assets/arrays.h"
#include "script/api/assets/assets.h"
#include "script/api/scene/nodes.h"
#include "script/api/scene/surface.h"

enum { MOST_PUSHES = 256, NOT_BEGUN = -1 };

/* What push and pop save. */
typedef struct gl_state {
    dio_transform world;
    dio_surface surface; /* retained */
    dio_corner vertex;   /* the normal, texture coordinates and colour for the next vertex */
    bool coloured;
} gl_state;

/* A mesh, or else a model with its place and surface. All are retained. */
typedef struct gathered {
    dio_mesh *mesh;
    dio_model *model;
    dio_transform world;
    dio_surface over;
} gathered;

typedef struct immediate {
    DIO_ARRAY(gathered) drawn;
    gl_state now;
    DIO_ARRAY(gl_state) saved;
    dio_mesh *batch; /* or NULL */
    size_t finished; /* of its polygons, those that have been given their surface */
    int primitive;   /* between begin and finish */
    DIO_ARRAY(dio_corner) corners;
    unsigned has;
    mat4s normal_matrix;
} immediate;

static const dio_lua_class gl_class;

static void reset(immediate *gl) {
    dio_surface_release(&gl->now.surface);
    DIO_EACH (state, gl->saved)
        dio_surface_release(&state->surface);
    DIO_FREE(gl->saved);
    DIO_FREE(gl->corners);
    dio_mesh_release(gl->batch);
    *gl = (immediate){.drawn = gl->drawn,
                      .now = {.world.matrix = GLMS_MAT4_IDENTITY_INIT, .vertex.colour = DIO_WHITE},
                      .primitive = NOT_BEGUN};
}

static void hand_over(immediate *gl) {
    if (gl->batch)
        DIO_PUSH(gl->drawn, (gathered){.mesh = gl->batch});
    gl->batch = NULL;
    gl->finished = 0;
}

/* Call before the surface changes. */
static void flush(immediate *gl) {
    if (!gl->batch || gl->finished == gl->batch->polygons.count)
        return;
    uint32_t surface = dio_mesh_add_surface(gl->batch, &gl->now.surface);
    while (gl->finished < gl->batch->polygons.count)
        gl->batch->polygons.items[gl->finished++].surface = surface;
    /* In one mesh, the next surface's polygons would be smoothed into these. */
    dio_surface resolved = dio_surface_resolve(&gl->now.surface, NULL);
    if (dio_surface_is_smooth(&resolved))
        hand_over(gl);
}

static void forget_drawn(immediate *gl) {
    DIO_EACH (each, gl->drawn) {
        dio_mesh_release(each->mesh);
        dio_model_release(each->model);
        if (each->model)
            dio_surface_release(&each->over);
    }
    gl->drawn.count = 0;
}

static immediate *push_gl(lua_State *L) {
    dio_lua_push_core(L, "gl");
    return dio_lua_check(L, -1, &gl_class);
}

void dio_lua_clear_immediate(lua_State *L) {
    forget_drawn(push_gl(L));
}

void dio_lua_show_immediate(lua_State *L) {
    const immediate *gl = push_gl(L);
    DIO_EACH (each, gl->drawn)
        if (each->mesh)
            dio_scene_show_mesh(dio_lua_scene(L), each->mesh, glms_mat4_identity(), NULL);
        else
            dio_scene_show_model(dio_lua_scene(L), each->model, each->world, &each->over);
}

void dio_lua_finish_immediate(lua_State *L) {
    immediate *gl = push_gl(L);
    if (gl->primitive != NOT_BEGUN)
        dio_lua_error(L, "draw ended after a gl:begin that has no gl:finish");
    flush(gl);
    hand_over(gl);
    reset(gl);
}

static immediate *check_gl(lua_State *L) {
    immediate *gl = dio_lua_check(L, 1, &gl_class);
    if (!dio_lua_context_of(L)->drawing)
        dio_lua_error(L, "gl can be used only in diorama.draw");
    return gl;
}

static immediate *check_idle(lua_State *L) {
    immediate *gl = check_gl(L);
    if (gl->primitive != NOT_BEGUN)
        dio_lua_error(L, "only vertex, colour, uv and normal may come between gl:begin and gl:finish");
    return gl;
}

/* ---- The state ---- */

static int push(lua_State *L) {
    immediate *gl = check_idle(L);
    if (gl->saved.count == MOST_PUSHES)
        dio_lua_error(L, "gl:push nests at most %d deep; is a gl:pop missing?", MOST_PUSHES);
    dio_surface_retain(&gl->now.surface);
    DIO_PUSH(gl->saved, gl->now);
    return 0;
}

static int pop(lua_State *L) {
    immediate *gl = check_idle(L);
    if (!gl->saved.count)
        dio_lua_error(L, "gl:pop has no gl:push to undo");
    if (!dio_surface_equals(&gl->now.surface, &DIO_LAST(gl->saved).surface))
        flush(gl);
    dio_surface_release(&gl->now.surface);
    gl->now = gl->saved.items[--gl->saved.count];
    return 0;
}

static int transform(lua_State *L, mat4s by) {
    immediate *gl = check_idle(L);
    mat4s product = glms_mat4_mul(gl->now.world.matrix, by);
    for (int i = 0; i < 4; i++)
        if (!glms_vec4_isvalid(product.col[i]))
            dio_lua_error(L, "the transform is no longer finite");
    gl->now.world.matrix = product;
    return 0;
}

static int translate(lua_State *L) {
    dio_dvec3 offset = dio_lua_check_place_xyz(L, 2, "the offset");
    if (!dio_is_far(offset))
        return transform(L, glms_translate_make(dio_narrow(offset)));
    dio_transform *world = &check_idle(L)->now.world;
    dio_transform_shift(world, offset);
    if (!glms_vec3_isvalid(dio_narrow(world->base)))
        dio_lua_error(L, "the transform is no longer finite");
    return 0;
}

static int rotate(lua_State *L) {
    double degrees = dio_lua_check_number(L, 2, "the angle");
    vec3s axis = dio_lua_check_xyz(L, 3, "the axis");
    if (glms_vec3_eq(axis, 0))
        dio_lua_error(L, "the axis must not be zero");
    return transform(L, glms_rotate_make(glm_rad((float)fmod(degrees, 360)), axis));
}

static int scale(lua_State *L) {
    return transform(L, glms_scale_make(lua_isnoneornil(L, 3) ? dio_lua_check_scale(L, 2)
                                                              : dio_lua_check_xyz(L, 2, "scale")));
}

/* gl:origin([node]) */
static int origin(lua_State *L) {
    dio_node node = lua_isnoneornil(L, 2) ? DIO_NO_NODE : dio_lua_check_node(L, 2);
    check_idle(L)->now.world = dio_node_transform(dio_lua_scene(L), node);
    return 0;
}

static void get_surface(lua_State *L, const dio_lua_field *field) {
    dio_surface resolved = dio_surface_resolve(&check_gl(L)->now.surface, NULL);
    dio_lua_push_surface_field(L, &resolved, &dio_surface_fields[field->which]);
}

static void set_surface(lua_State *L, const dio_lua_field *field) {
    immediate *gl = check_idle(L);
    flush(gl);
    dio_lua_keep_surface_field(L, DIO_LUA_VALUE, &dio_surface_fields[field->which], &gl->now.surface);
}

static int colour(lua_State *L) {
    immediate *gl = check_gl(L);
    gl->now.vertex.colour = dio_lua_check_channels(L, 2, "the colour");
    gl->now.coloured = true;
    return 0;
}

static int uv(lua_State *L) {
    immediate *gl = check_gl(L);
    gl->now.vertex.uv =
        dio_vec2((float)dio_lua_check_number(L, 2, "u"), (float)dio_lua_check_number(L, 3, "v"));
    gl->has |= DIO_HAS_UVS;
    return 0;
}

static int normal(lua_State *L) {
    immediate *gl = check_gl(L);
    gl->now.vertex.normal = dio_lua_check_xyz(L, 2, "the normal");
    gl->has |= DIO_HAS_NORMALS;
    return 0;
}

/* ---- Geometry ---- */

static void begin_primitive(lua_State *L, immediate *gl) {
    gl->primitive = dio_lua_check_choice(L, 2, "primitive", dio_lua_primitive_names);
    gl->corners.count = 0;
    gl->normal_matrix = glms_mat4_transpose(glms_mat4_inv(gl->now.world.matrix));
    if (!gl->batch)
        gl->batch = dio_mesh_create();
}

static uint32_t add_position(lua_State *L, immediate *gl, dio_dvec3 place) {
    vec3s position =
        dio_offset_from(dio_scene_origin(dio_lua_scene(L)), dio_transform_point(gl->now.world, place));
    if (!glms_vec3_isvalid(position))
        dio_lua_error(L, "the vertex is not finite once it is transformed");
    return dio_mesh_add_position(gl->batch, position);
}

static void finish_primitive(lua_State *L, immediate *gl, dio_corner *corners, size_t count, unsigned has) {
    for (size_t i = 0; i < count && has & DIO_HAS_NORMALS; i++) {
        corners[i].normal = glms_vec3_normalize(glms_mat4_mulv3(gl->normal_matrix, corners[i].normal, 0));
        if (!glms_vec3_isvalid(corners[i].normal) || glms_vec3_eq(corners[i].normal, 0))
            has &= ~DIO_HAS_NORMALS;
    }
    dio_lua_primitive primitive = (dio_lua_primitive)gl->primitive;
    gl->primitive = NOT_BEGUN;
    dio_lua_add_primitives(L, gl->batch, primitive, corners, count, has | DIO_HAS_COLOURS);
}

static int begin(lua_State *L) {
    begin_primitive(L, check_idle(L));
    return 0;
}

static immediate *check_begun(lua_State *L, const char *method) {
    immediate *gl = check_gl(L);
    if (gl->primitive == NOT_BEGUN)
        dio_lua_error(L, "gl:%s needs a gl:begin before it", method);
    return gl;
}

static int vertex(lua_State *L) {
    check_gl(L);
    if (lua_gettop(L) == 3)
        lua_pushnumber(L, 0);
    dio_dvec3 position = dio_lua_check_place_xyz(L, 2, "the vertex");
    immediate *gl = check_begun(L, "vertex");
    gl->now.vertex.position = add_position(L, gl, position);
    DIO_PUSH(gl->corners, gl->now.vertex);
    return 0;
}

/* Texture coordinates and normals are the engine's to work out again for the next primitive. */
static int finish(lua_State *L) {
    immediate *gl = check_begun(L, "finish");
    finish_primitive(L, gl, gl->corners.items, gl->corners.count, gl->has);
    gl->has = 0;
    return 0;
}

/* gl:arrays(primitive, { positions = ..., indices = ... }) */
static int arrays(lua_State *L) {
    check_gl(L);
    if (!lua_istable(L, 3))
        dio_lua_mismatch(L, 3, "the arrays", "a table");
    dio_lua_check_options(L, 3,
                          (const char *const[]){"positions", "normals", "uvs", "colours", "indices", NULL});
    dio_lua_vertices vertices = dio_lua_check_vertices(L, 3);
    lua_getfield(L, 3, "indices");
    size_t count;
    dio_corner *corners = dio_lua_check_corners(L, -1, &vertices, &count);

    immediate *gl = check_idle(L);
    begin_primitive(L, gl);
    uint32_t first = (uint32_t)gl->batch->positions.count;
    for (size_t i = 0; i < vertices.count; i++)
        add_position(L, gl, dio_offset_by(vertices.origin, vertices.positions[i]));
    for (size_t i = 0; i < count; i++) {
        corners[i].position += first;
        if (!vertices.colours)
            corners[i].colour = gl->now.vertex.colour;
    }
    finish_primitive(L, gl, corners, count, vertices.has);
    return 0;
}

static int draw(lua_State *L) {
    immediate *gl = check_idle(L);
    struct dio_model *model = dio_lua_check_model(L, 2);
    dio_surface over = gl->now.surface;
    if (gl->now.coloured) {
        over.colour = dio_pixel_colour(gl->now.vertex.colour);
        over.given |= DIO_GIVEN(DIO_SURFACE_COLOUR);
    }
    if (gl->finished) { /* what was drawn earlier must come earlier */
        flush(gl);
        hand_over(gl);
    }
    dio_surface_retain(&over);
    DIO_PUSH(gl->drawn, (gathered){NULL, dio_model_retain(model), gl->now.world, over});
    return 0;
}

static int collect(lua_State *L) {
    immediate *gl = dio_lua_check(L, 1, &gl_class);
    reset(gl);
    forget_drawn(gl);
    DIO_FREE(gl->drawn);
    return 0;
}

static const dio_lua_class gl_class = {.name = "Gl",
                                       .metamethods = (const luaL_Reg[]){{"__gc", collect}, {0}}};

void dio_lua_open_immediate(lua_State *L) {
    static const luaL_Reg methods[] = {{"push", push},     {"pop", pop},       {"translate", translate},
                                       {"rotate", rotate}, {"scale", scale},   {"origin", origin},
                                       {"colour", colour}, {"uv", uv},         {"normal", normal},
                                       {"begin", begin},   {"vertex", vertex}, {"finish", finish},
                                       {"arrays", arrays}, {"draw", draw},     {0}};
    dio_lua_add_surface_fields(L, &gl_class, (dio_lua_field){.get = get_surface, .set = set_surface});
    dio_lua_extend(L, &gl_class, methods, NULL); /* the method takes the name `colour` */
    reset(dio_lua_new(L, &gl_class, sizeof(immediate)));
    lua_setfield(L, DIO_LUA_CORE, "gl");
}

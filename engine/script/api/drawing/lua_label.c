/* What a script asks to have drawn with each view: labels, dimensions, and the camera that it fades from. */
#include "render/canvas/canvas_label.h"
#include "scene/camera/view.h"
#include "script/api/drawing/drawing.h"
#include "script/api/scene/nodes.h"
#include "script/host/limits.h"

#include <string.h>

enum { MOST_LABEL_BYTES = 4096, LARGEST_LABEL_SIZE = 1000 };

static const dio_pixel usual_background = 0xc814171c;

/* Its user value is its text. */
typedef struct script_label {
    dio_label label;
    dio_font *font;
    float given_size; /* or 0 */
    dio_pixel background;
    int picture_width, picture_height; /* that the sprites were made for */
} script_label;

/* What this frame shows. Its user value lists the labels, so that they outlast it. */
typedef struct shown_labels {
    DIO_ARRAY(dio_label) labels;
    dio_node earlier_camera;
    float earlier_share;
} shown_labels;

static int collect_label(lua_State *L), collect_shown(lua_State *L);

static const dio_lua_class label_class = {.name = "Label",
                                          .metamethods = (const luaL_Reg[]){{"__gc", collect_label}, {0}}};
static const dio_lua_class shown_class = {.name = "Labels",
                                          .metamethods = (const luaL_Reg[]){{"__gc", collect_shown}, {0}}};

static void free_sprites(dio_label *label) {
    free(label->plate.pixels);
    free(label->pin.pixels);
    label->plate = label->pin = (dio_image){0};
}

static int collect_label(lua_State *L) {
    free_sprites(&((script_label *)dio_lua_check(L, 1, &label_class))->label);
    return 0;
}

static int collect_shown(lua_State *L) {
    shown_labels *shown = dio_lua_check(L, 1, &shown_class);
    DIO_FREE(shown->labels);
    return 0;
}

static shown_labels *push_shown(lua_State *L) {
    dio_lua_push_core(L, "shown_labels");
    return dio_lua_test(L, -1, &shown_class);
}

static const dio_text_layout *lay_out_label(lua_State *L, const script_label *own, const char *text) {
    int width, height;
    dio_scene_picture_size(dio_lua_scene(L), &width, &height);
    float size = own->given_size > 0 ? own->given_size : dio_label_size(width, height);
    return dio_lua_lay_out(
        L, (dio_text_style){own->font, size, DIO_ALIGN_CENTRE, fmaxf(0.6f * (float)width, 8 * size)}, text);
}

static script_label *push_label(lua_State *L, int text, int options) {
    if (strlen(dio_lua_check_text(L, text)) > MOST_LABEL_BYTES)
        dio_lua_error(L, "a label may have at most %d bytes", MOST_LABEL_BYTES);
    script_label made = {.label = {.opacity = 1, .colour = DIO_WHITE}, .background = usual_background};
    if (dio_lua_option(L, options, "colour"))
        made.label.colour = dio_lua_check_pixel(L, -1, "colour");
    if (dio_lua_option(L, options, "background"))
        made.background = dio_lua_check_pixel(L, -1, "background");
    if (dio_lua_option(L, options, "size"))
        made.given_size = (float)dio_lua_check_range(L, -1, "size", 1, LARGEST_LABEL_SIZE);
    if (!dio_lua_option(L, options, "font"))
        lua_pushliteral(L, "sans");
    made.font = dio_lua_check_font(L, lua_gettop(L));
    lay_out_label(L, &made, lua_tostring(L, text)); /* any warning belongs to this line */

    script_label *own = dio_lua_new(L, &label_class, sizeof *own);
    *own = made;
    lua_pushvalue(L, text);
    lua_setiuservalue(L, -2, 1);
    return own;
}

static void make_sprites(lua_State *L, script_label *own, const char *text) {
    const dio_text_layout *layout = lay_out_label(L, own, text);
    dio_lua_check_room(
        L, (size_t)((layout->width + (double)layout->size) * (layout->height + (double)layout->size)) *
               sizeof(dio_pixel));
    dio_label *label = &own->label;
    free_sprites(label);
    label->size = layout->size;
    label->plate = dio_sprite_plate(dio_lua_fonts(L), layout, label->colour, own->background);
    if (!label->is_dimension)
        label->pin = dio_sprite_pin(label->size, label->colour);
}

static void show(lua_State *L, int index) {
    script_label *own = dio_lua_check(L, index, &label_class);
    int width, height;
    dio_scene_picture_size(dio_lua_scene(L), &width, &height);
    if (width != own->picture_width || height != own->picture_height) {
        lua_getiuservalue(L, index, 1);
        make_sprites(L, own, lua_tostring(L, -1));
        own->picture_width = width;
        own->picture_height = height;
    }
    shown_labels *shown = push_shown(L);
    lua_getiuservalue(L, -1, 1);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)shown->labels.count + 1);
    DIO_PUSH(shown->labels, own->label);
}

/* core.new_label(node or point, text, options) */
static int new_label(lua_State *L) {
    lua_settop(L, 3);
    dio_lua_check_options(L, 3, (const char *const[]){"colour", "background", "size", "font", NULL});
    dio_dvec3 place = dio_lua_check_point(L, 1, "the place");
    dio_label *label = &push_label(L, 2, 3)->label;
    label->node = dio_lua_is_node(L, 1) ? dio_lua_check_node(L, 1) : DIO_NO_NODE;
    label->place = place;
    return 1;
}

/* core.show_label(label, opacity) */
static int show_label(lua_State *L) {
    ((script_label *)dio_lua_check(L, 1, &label_class))->label.opacity = (float)lua_tonumber(L, 2);
    show(L, 1);
    return 0;
}

/* hud:dimension(from, to [, options]) */
static int dimension(lua_State *L) {
    enum { FROM = 2, TO, OPTIONS, TEXT };
    lua_settop(L, OPTIONS);
    dio_lua_check(L, 1, &dio_lua_hud_class);
    if (!dio_lua_context_of(L)->drawing)
        dio_lua_error(L, "the hud can be drawn on only in diorama.draw");
    dio_dvec3 from = dio_lua_check_point(L, FROM, "the start"), to = dio_lua_check_point(L, TO, "the end");
    dio_lua_check_options(L, OPTIONS,
                          (const char *const[]){"text", "colour", "background", "size", "font", NULL});
    if (!dio_lua_option(L, OPTIONS, "text")) {
        char length[64];
        double metres = glms_vec3_norm(dio_offset_from(from, to));
        snprintf(length, sizeof length, metres < 0.1 ? "%.3g mm" : "%.2f m",
                 metres < 0.1 ? metres * 1000 : metres);
        lua_pushstring(L, length);
    }
    dio_label *label = &push_label(L, TEXT, OPTIONS)->label;
    label->is_dimension = true;
    label->place = from;
    label->end = to;
    if (!dio_lua_context_of(L)->discarding)
        show(L, lua_gettop(L));
    return 0;
}

/* core.show_camera(camera, share) */
static int show_camera(lua_State *L) {
    shown_labels *shown = push_shown(L);
    shown->earlier_camera = dio_lua_check_node(L, 1);
    shown->earlier_share = (float)lua_tonumber(L, 2);
    return 0;
}

void dio_lua_clear_labels(lua_State *L) {
    shown_labels *shown = push_shown(L);
    shown->labels.count = 0;
    shown->earlier_share = 0;
    lua_pop(L, 1);
}

void dio_lua_add_labels(lua_State *L, dio_script_layers *layers) {
    const shown_labels *shown = push_shown(L);
    layers->labels = shown->labels.items;
    layers->label_count = shown->labels.count;
    layers->earlier_camera = shown->earlier_camera;
    layers->earlier_share = shown->earlier_share;
    lua_pop(L, 1);
}

void dio_lua_open_labels(lua_State *L) {
    dio_lua_extend(L, &label_class, NULL, NULL);
    dio_lua_extend(L, &shown_class, NULL, NULL);
    dio_lua_extend(L, &dio_lua_hud_class, (const luaL_Reg[]){{"dimension", dimension}, {0}}, NULL);
    dio_lua_extend_core(
        L, (const luaL_Reg[]){
               {"new_label", new_label}, {"show_label", show_label}, {"show_camera", show_camera}, {0}});
    dio_lua_new(L, &shown_class, sizeof(shown_labels));
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    lua_setfield(L, DIO_LUA_CORE, "shown_labels");
}

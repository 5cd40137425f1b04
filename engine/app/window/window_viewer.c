#include "app/output/file_names.h"
#include "app/picture_transform.h"
#include "app/playback.h"
#include "app/window/window.h"
#include "asset/mesh/mesh_tools.h"
#include "asset/mesh/normals.h"
#include "asset/mesh/shapes.h"
#include "formats/formats.h"
#include "scene/camera/framing.h"
#include "scene/camera/view.h"

enum { OWN_SHADING, FLAT, GOURAUD, PHONG, CHROME, SHADINGS };
enum { WIREFRAMES = DIO_WIRE_HIDDEN + 1, MOST_SCALE_STEPS = 100 };

static const char *const shading_names[] = {"the model's own", "flat", "Gouraud", "Phong", "chrome"};
static const char *const wireframe_names[] = {"the model's own", "edges only", "over the solid",
                                              "hidden lines removed"};

static dio_surface shading_surface(int shading) {
    dio_surface surface = {.shade = true, .gouraud = shading >= GOURAUD, .phong = shading >= PHONG};
    if (shading != OWN_SHADING)
        surface.given =
            DIO_GIVEN(DIO_SURFACE_SHADE) | DIO_GIVEN(DIO_SURFACE_GOURAUD) | DIO_GIVEN(DIO_SURFACE_PHONG);
    if (shading >= GOURAUD) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_CREASE);
        surface.crease = DIO_DEFAULT_CREASE;
    }
    if (shading == PHONG) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_SPECULAR) | DIO_GIVEN(DIO_SURFACE_SHININESS);
        surface.specular = dio_vec3(0.5f, 0.5f, 0.5f);
        surface.shininess = 40;
    }
    if (shading == CHROME) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_ENVMAP) | DIO_GIVEN(DIO_SURFACE_ENVMAP_SHARE);
        surface.envmap = dio_chrome_create();
        surface.envmap_share = 1;
    }
    return surface;
}

/* By the sign of the volume that the polygons enclose. */
static bool winds_clockwise(const dio_model *model) {
    double volume = 0;
    DIO_EACH (part, model->parts)
        DIO_EACH (polygon, part->mesh->polygons) {
            double area[3];
            dio_polygon_area(part->mesh, polygon, area);
            vec3s out = glms_vec3_sub(dio_corner_position(part->mesh, polygon->first_corner),
                                      dio_box_centre(part->box));
            volume += area[0] * out.x + area[1] * out.y + area[2] * out.z;
        }
    return volume < 0;
}

/* Flipping and reversing would not show on polygons with two sides. So while either is on, such a
 * model is shown with one, counter-clockwise. */
static bool needs_one_side(const dio_viewer *viewer) {
    DIO_EACH (part, viewer->model->parts)
        DIO_EACH (surface, part->mesh->surfaces)
            if (surface->winding != DIO_WINDING_AUTO)
                return false;
    return viewer->flipped || viewer->reversed;
}

static dio_model *adjusted_model(const dio_viewer *viewer, bool reversed) {
    return dio_model_adjusted(
        viewer->model, &(dio_adjustment){.reverse_winding = reversed, .flip_normals = viewer->flipped});
}

static void apply_surface(dio_window *window, dio_scene *scene, dio_node node) {
    const dio_viewer *viewer = &window->viewer;
    dio_surface surface = shading_surface(viewer->shading);
    if (viewer->wireframe) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_WIREFRAME);
        surface.wireframe = (dio_wireframe)viewer->wireframe;
    }
    if (needs_one_side(viewer)) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_WINDING);
        surface.winding = DIO_WINDING_CCW;
    }
    dio_node_clear_surface(scene, node, ~0u);
    dio_node_set_surface(scene, node, &surface);
    dio_surface_release(&surface);
}

static void apply_mesh_tools(dio_window *window, dio_scene *scene, dio_node node) {
    const dio_viewer *viewer = &window->viewer;
    dio_model *model = adjusted_model(viewer, viewer->reversed !=
                                                  (needs_one_side(viewer) && winds_clockwise(viewer->model)));
    dio_node_set_model(scene, node, model);
    dio_model_release(model);
}

static float scale_of(const dio_viewer *viewer) {
    return powf(2, (float)viewer->scale_steps / 4);
}

static void apply_placement(dio_window *window, dio_scene *scene, dio_node node) {
    const dio_viewer *viewer = &window->viewer;
    vec3s centre =
        dio_box_is_empty(viewer->model->bounds) ? glms_vec3_zero() : dio_box_centre(viewer->model->bounds);
    dio_dvec3 place = dio_offset_by(viewer->model->origin, centre);
    dio_node_set_pivot(scene, node, place);
    dio_node_set_place(scene, node, place);
    dio_node_set_rotation(scene, node, viewer->turn);
    dio_node_set_scale(scene, node, glms_vec3_broadcast(scale_of(viewer)));
}

/* The number after the last clip's is the rest pose. */
static void apply_clip(dio_window *window, dio_scene *scene, dio_node node) {
    int clip = window->viewer.clip - 1;
    if (clip >= 0)
        dio_player_play(
            dio_node_player(scene, node),
            (dio_playback){.clip = (size_t)clip < window->viewer.model->clips.count ? clip : DIO_NONE,
                           .loop = true,
                           .speed = 1},
            dio_scene_time(scene));
}

static void apply(dio_window *window, void (*change)(dio_window *, dio_scene *, dio_node)) {
    change(window, dio_runtime_scene(window->runtime), dio_runtime_subject(window->runtime));
}

void dio_viewer_attach(dio_window *window) {
    dio_viewer *viewer = &window->viewer;
    dio_model_release(viewer->model);
    viewer->model = dio_model_retain(
        dio_node_model(dio_runtime_scene(window->runtime), dio_runtime_subject(window->runtime)));
    if (!viewer->model)
        return;
    if (viewer->flipped || viewer->reversed)
        apply(window, apply_mesh_tools);
    if (viewer->flipped || viewer->reversed || viewer->shading || viewer->wireframe)
        apply(window, apply_surface);
    if (viewer->scale_steps || glms_vec3_norm2(viewer->turn) > 0)
        apply(window, apply_placement);
    apply(window, apply_clip);
}

static int cycle(int value, int amount, int count) {
    return (value + amount + count) % count;
}

static void next_shading(dio_window *window, int amount) {
    window->viewer.shading = cycle(window->viewer.shading, amount, SHADINGS);
    apply(window, apply_surface);
    dio_window_notify(window, "Shading: %s", shading_names[window->viewer.shading]);
}

static void next_wireframe(dio_window *window, int amount) {
    window->viewer.wireframe = cycle(window->viewer.wireframe, amount, WIREFRAMES);
    apply(window, apply_surface);
    dio_window_notify(window, "Wireframe: %s", wireframe_names[window->viewer.wireframe]);
}

static void toggle_tool(dio_window *window, bool *tool, const char *subject, const char *change) {
    *tool = !*tool;
    apply(window, apply_mesh_tools);
    apply(window, apply_surface);
    dio_window_notify(window, "%s: %s", subject, *tool ? change : "as in the file");
}

static void flip_normals(dio_window *window, int amount) {
    toggle_tool(window, &window->viewer.flipped, "Normals", "flipped");
}

static void reverse_winding(dio_window *window, int amount) {
    toggle_tool(window, &window->viewer.reversed, "Winding", "reversed");
}

static void toggle_stars(dio_window *window, int amount) {
    window->viewer.stars = !window->viewer.stars;
}

static void next_clip(dio_window *window, int amount) {
    const dio_model *model = window->viewer.model;
    int count = (int)model->clips.count;
    if (count == 0) {
        dio_window_notify(window, "This model has no animations");
        return;
    }
    dio_player *player =
        dio_node_player(dio_runtime_scene(window->runtime), dio_runtime_subject(window->runtime));
    int playing = dio_player_playback(player).clip,
        clip = cycle(playing < 0 ? count : playing, amount, count + 1);
    window->viewer.clip = clip + 1;
    apply(window, apply_clip);
    dio_scene_reframe(dio_runtime_scene(window->runtime));
    if (clip < count)
        dio_window_notify(window, "Animation %d of %d: %s", clip + 1, count, model->clips.items[clip].name);
    else
        dio_window_notify(window, "At rest");
}

static void next_skin(dio_window *window, int amount) {
    const dio_model *model = window->viewer.model;
    int count = (int)model->skins.count;
    if (count < 2) {
        dio_window_notify(window, "This model has one skin");
        return;
    }
    dio_player *player =
        dio_node_player(dio_runtime_scene(window->runtime), dio_runtime_subject(window->runtime));
    int skin = cycle(dio_player_skin(player), amount, count);
    dio_player_set_skin(player, skin);
    dio_window_notify(window, "Skin %d %s", skin,
                      model->skins.items[skin].name ? model->skins.items[skin].name : "");
}

static void next_camera(dio_window *window, int amount) {
    const dio_model *model = window->viewer.model;
    dio_scene *scene = dio_runtime_scene(window->runtime);
    if (!model->cameras.count) {
        dio_window_notify(window, "This model has no cameras");
        return;
    }
    int number = window->viewer.camera = cycle(window->viewer.camera, amount, (int)model->cameras.count + 1);
    const char *name =
        number ? model->joints.items[model->cameras.items[number - 1].joint].name : "the viewer's";
    dio_scene_set_camera(scene, number ? dio_scene_find(scene, dio_runtime_subject(window->runtime), name)
                                       : DIO_NO_NODE);
    dio_controls *controls = dio_window_controls(window);
    *controls = dio_window_controls_for(window, controls->mode);
    dio_window_notify(window, "Camera: %s", name);
}

/* The parts and then the materials, a page at a time. */
static void list_parts(dio_window *window, int amount) {
    enum { PAGE = 20 };
    const dio_model *model = window->viewer.model;
    DIO_ARRAY(char *) lines = {0};
    DIO_EACH (joint, model->joints) {
        const char *parent = joint->parent == DIO_NONE ? "" : model->joints.items[joint->parent].name;
        if (*joint->name)
            DIO_PUSH(lines,
                     dio_format("part      %.40s%s%.30s", joint->name, *parent ? "  in " : "", parent));
    }
    DIO_EACH (name, model->material_names)
        if (**name)
            DIO_PUSH(lines, dio_format("material  %.40s", *name));
    size_t first = (size_t)window->viewer.list_page++ * PAGE, end = DIO_MIN(first + PAGE, lines.count);
    free(window->viewer.list);
    window->viewer.list = first < end ? dio_format("%zu to %zu of %zu", first + 1, end, lines.count) : NULL;
    for (size_t i = first; i < end; i++) {
        char *longer = dio_format("%s\n%s", window->viewer.list, lines.items[i]);
        free(window->viewer.list);
        window->viewer.list = longer;
    }
    if (first >= end)
        window->viewer.list_page = 0;
    if (!lines.count)
        dio_window_notify(window, "This model names no parts or materials");
    window->stale = true;
    DIO_EACH (line, lines)
        free(*line);
    DIO_FREE(lines);
}

/* The amount is 1, 2 or 3 for X, Y or Z, and negative to turn back. */
static void turn(dio_window *window, int amount) {
    vec3s *angles = &window->viewer.turn;
    float step = window->options.turn_step > 0 ? (float)window->options.turn_step : DIO_DEFAULT_TURN_STEP;
    float *angle = &angles->raw[abs(amount) - 1];
    *angle = fmodf(*angle + (amount > 0 ? step : -step), 360);
    apply(window, apply_placement);
    dio_window_notify(window, "Rotation %g %g %g", (double)angles->x, (double)angles->y, (double)angles->z);
}

static void scale(dio_window *window, int amount) {
    window->viewer.scale_steps =
        DIO_CLAMP(window->viewer.scale_steps + amount, -MOST_SCALE_STEPS, MOST_SCALE_STEPS);
    apply(window, apply_placement);
    dio_window_notify(window, "Scale %.3g", (double)scale_of(&window->viewer));
}

static void frame_model(dio_window *window, int amount) {
    dio_scene *scene = dio_runtime_scene(window->runtime);
    dio_size size = dio_drawn_size(&window->options, window->size);
    dio_node_frame(
        scene, dio_scene_camera(scene), dio_framing_bounds(scene, dio_node_bounds(scene, DIO_NO_NODE)),
        glms_vec3_negate(dio_playback_view(window->runtime).forward), (float)size.width / (float)size.height);
    dio_controls *controls = dio_window_controls(window);
    *controls = dio_window_controls_for(window, controls->mode);
    window->steered = true;
}

/* A new model: this one as it stands, posed, turned and scaled. */
static dio_model *bake(dio_window *window) {
    dio_scene *scene = dio_runtime_scene(window->runtime);
    dio_node node = dio_runtime_subject(window->runtime);
    dio_model *adjusted = adjusted_model(&window->viewer, window->viewer.reversed);
    dio_player *player = dio_player_clone(dio_node_player(scene, node), adjusted);
    dio_player_pose(player, dio_scene_time(scene));
    dio_mesh *mesh = dio_player_bake(player);
    dio_transform world = dio_transform_for_model(dio_node_transform(scene, node), adjusted);
    dio_mesh_transform(mesh, world.matrix);
    dio_player_destroy(player);
    dio_model_release(adjusted);
    dio_model *baked = dio_model_from_mesh(mesh);
    baked->origin = world.base;
    return baked;
}

static void export_model(dio_window *window, int amount) {
    dio_model *model = bake(window);

    const char *wanted = window->options.output ? window->options.output : "export-%d.3do";
    char *name = dio_name_is_numbered(wanted) ? dio_name_unused(wanted) : dio_string_copy(wanted);
    dio_report report = {0};
    if (dio_model_save(&(dio_save){.path = name, .report = &report}, model))
        dio_window_notify(window, "Saved %s", name);
    dio_window_report_briefly(window, &report);
    free(name);
    dio_model_release(model);
}

const dio_action dio_viewer_actions[] = {
    {'g', "Flat, Gouraud, Phong, chrome", next_shading, .amount = 1},
    {'l', "Wireframe", next_wireframe, .amount = 1},
    {'f', "Flip the normals", .run = flip_normals},
    {'r', "Reverse the winding", .run = reverse_winding},
    {'b', "Stars", .run = toggle_stars},
    {'n', "Next animation", next_clip, .amount = 1},
    {'k', "Next skin", next_skin, .amount = 1},
    {'j', "Next camera", next_camera, .amount = 1},
    {'i', "List the parts and materials", .run = list_parts},
    {'x', "Turn about X (Shift: back)", turn, 1, true},
    {'y', "Turn about Y", turn, 2, true},
    {'z', "Turn about Z", turn, 3, true},
    {'=', "Larger", scale, 1, true},
    {'-', "Smaller", scale, -1, true},
    {'c', "Centre it in the view", .run = frame_model},
    {'o', "Export", .run = export_model},
    {0},
};

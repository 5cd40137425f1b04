/* save.c: makes a model or a scene ready for the writer of its format. */
#include "formats/common/meshopt.h"
#include "formats/common/writing.h"

#include "asset/animation/animation.h"
#include "asset/mesh/mesh_tools.h"

bool dio_save_check(dio_save *save) {
    const char *failure = save->strips ? dio_meshopt_load() : NULL;
    if (failure)
        return dio_save_refuse(save, "for strips, %s", failure);
    const dio_model_format *format = dio_model_format_of(save->path);
    if (format && (format->write || format->holds_scenes))
        return !save->strips || format->takes_strips ||
               dio_save_refuse(save, "only .bmf and .h files hold triangle strips");
    char *known = dio_model_extensions(true);
    dio_save_refuse(save, "a model can be written only as one of %s", known);
    free(known);
    return false;
}

static void warn_of_stillness(dio_save *save, const dio_model *model, bool holds_scenes) {
    dio_place place = DIO_IN_FILE(save->path);
    bool has_choices = model->skins.count && !holds_scenes;
    DIO_EACH (group, model->body_groups)
        has_choices |= group->choice_count > 1;
    if (!holds_scenes && (model->clips.count || (model->joints.count && !model->joints_are_fixed)))
        dio_warning(save->report, place,
                    "the model is written at rest: its joints and animations are left out");
    if (has_choices)
        dio_warning(save->report, place, "only %sthe first choice in each body group %s written",
                    holds_scenes ? "" : "the first skin and ", holds_scenes ? "is" : "are");
    if (model->map)
        dio_warning(save->report, place,
                    "only the map's polygons are written, not its visibility or entities");
}

/* One still part. Programs that read the other formats take counter-clockwise for the front. */
static dio_model *flatten(const dio_save *save, dio_model *model) {
    dio_player *player = dio_player_create(model);
    dio_mesh *mesh = dio_player_bake(player);
    dio_player_destroy(player);
    if (model->winds_either_way && dio_model_format_of(save->path)->write != dio_write_3do)
        dio_mesh_wind_counter_clockwise(mesh);
    dio_model *flat = dio_model_from_mesh(mesh);
    flat->origin = model->origin;
    dio_model *adjusted = dio_model_adjusted(flat, &save->adjustment);
    dio_model_release(flat);
    return adjusted;
}

/* For a format that has only floats: adds the origin to the positions, unless that would bend the shape. */
static bool fold_in_origin(dio_save *save, dio_model *flat) {
    if (dio_dvec3_equals(save->origin, DIO_DVEC3_ZERO))
        return true;
    float most_error = 1e-4f * glms_vec3_max(dio_box_reach(flat->bounds));
    DIO_EACH (position, flat->parts.items[0].mesh->positions) {
        dio_dvec3 place = dio_offset_by(save->origin, *position);
        if (glms_vec3_norm(dio_residue(place)) > most_error)
            return dio_save_refuse(save,
                                   "the model lies %.0f units from the origin, where this format would round "
                                   "its shape away; add --centre, or write .3do, .obj, .plg or .glb",
                                   dio_dvec3_extent(save->origin));
        *position = dio_narrow(place);
    }
    return true;
}

static bool takes_origin(dio_writer *write) {
    return write == dio_write_3do || write == dio_write_obj || write == dio_write_plg;
}

static bool write_still(dio_save *save, dio_model *model, FILE *stream) {
    dio_writer *write = dio_model_format_of(save->path)->write;
    dio_model *flat = flatten(save, model);
    const dio_mesh *mesh = flat->parts.items[0].mesh;
    save->origin = flat->origin;
    bool ok = (mesh->polygons.count || dio_save_refuse(save, "the model has no polygons to write")) &&
              (takes_origin(write) || fold_in_origin(save, flat)) && write(save, mesh, stream);
    dio_model_release(flat);
    return ok;
}

static bool write_whole(dio_save *save, dio_model *model, FILE *stream) {
    dio_model *adjusted = dio_model_adjusted(model, &save->adjustment);
    bool ok = dio_write_glb_model(save, adjusted, stream);
    dio_model_release(adjusted);
    return ok;
}

bool dio_model_save(dio_save *save, dio_model *model) {
    if (!dio_save_check(save))
        return false;
    bool holds_scenes = dio_model_format_of(save->path)->holds_scenes;
    warn_of_stillness(save, model, holds_scenes);
    FILE *stream = dio_save_begin(save);
    return dio_save_end(save, stream && (holds_scenes ? write_whole : write_still)(save, model, stream));
}

bool dio_scene_save(dio_save *save, dio_scene *scene, const dio_tour *tour) {
    if (!dio_save_check(save))
        return false;
    if (!dio_model_format_of(save->path)->holds_scenes) {
        dio_model *flat = dio_scene_flatten(scene);
        bool ok = dio_model_save(save, flat);
        dio_model_release(flat);
        return ok;
    }
    if (!dio_adjustment_is_empty(&save->adjustment))
        return dio_save_refuse(save, "the mesh tools cannot be applied to a scene that keeps its nodes");
    FILE *stream = dio_save_begin(save);
    return dio_save_end(save, stream && dio_write_glb_scene(save, scene, tour, stream));
}

/* save.c: writing a model and the files that go with it: all of them, or none. */
#include "formats/common/meshopt.h"
#include "formats/common/writing.h"

#include "asset/animation/animation.h"
#include "asset/mesh/mesh_tools.h"
#include "base/names.h"
#include "files/inputs.h"
#include "files/output.h"
#include "files/path.h"
#include "image/image.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

typedef struct saved_texture {
    const dio_texture *texture;
    const char *name;
} saved_texture;

struct dio_save_state {
    int folder_length; /* of the path, with its last slash */
    DIO_ARRAY(dio_output *) outputs;
    dio_names names;
    DIO_ARRAY(saved_texture) textures;
};

bool dio_save_refuse(dio_save *save, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dio_report_add(save->report, true, DIO_IN_FILE(save->path), format, arguments);
    va_end(arguments);
    return false;
}

static char *stem_of(const char *path) {
    const char *base = dio_path_leaf(path), *dot = strrchr(base, '.');
    return dio_format("%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base);
}

char *dio_save_identifier(const char *path) {
    char *stem = stem_of(path);
    for (unsigned char *c = (unsigned char *)stem; *c; c++)
        if (*c > 127 || !isalnum(*c))
            *c = '_';
    if (*stem)
        return stem;
    free(stem);
    return dio_string_copy("model");
}

static char *path_beside(const dio_save *save, const char *name) {
    return dio_format("%.*s%s", save->state->folder_length, save->path, name);
}

static FILE *open_beside(dio_save *save, const char *name) {
    char *path = path_beside(save, name);
    dio_output *output = dio_output_open(path, save->report);
    free(path);
    if (output)
        DIO_PUSH(save->state->outputs, output);
    return output ? dio_output_stream(output) : NULL;
}

FILE *dio_save_companion(dio_save *save, const char *extension, const char **name) {
    char *stem = stem_of(save->path), *wanted = dio_format("%s.%s", stem, extension);
    for (char *c = wanted; *c; c++) /* it will be quoted on one line of the model's file */
        if (iscntrl((unsigned char)*c) || strchr("\"\\?", *c))
            *c = '_';
    *name = dio_names_set(&save->state->names, wanted, 0);
    free(stem);
    free(wanted);
    return open_beside(save, *name);
}

/* The user named only the model, so an image never replaces a file that differs from it. */
static bool is_free_for(const dio_save *save, const char *name, dio_bytes png) {
    char *path = path_beside(save, name);
    FILE *file = fopen(path, "rb");
    bool is_free = file || errno != EACCES;
    free(path);
    for (size_t i = 0; file && is_free && i <= png.size; i++)
        is_free = getc(file) == (i < png.size ? png.data[i] : EOF);
    if (file)
        fclose(file);
    return is_free && dio_names_get(&save->state->names, name) == DIO_NOT_FOUND;
}

const char *dio_save_texture(dio_save *save, const dio_texture *texture) {
    DIO_EACH (saved, save->state->textures)
        if (saved->texture == texture)
            return saved->name;
    dio_bytes png = dio_image_encode_png(dio_texture_image(texture), texture->has_alpha, NULL);
    char *stem = dio_save_identifier(texture->name ? texture->name : save->path);
    char *wanted = dio_format("%s.png", stem);
    for (int number = 2; !is_free_for(save, wanted, png); number++) {
        free(wanted);
        wanted = dio_format("%s-%d.png", stem, number);
    }
    const char *name = dio_names_set(&save->state->names, wanted, 0);
    char *path = path_beside(save, name);
    bool is_there = dio_inputs_include(path); /* the image that was read, with these very bytes */
    FILE *stream = is_there ? NULL : open_beside(save, name);
    if (stream)
        fwrite(png.data, 1, png.size, stream);
    if (stream || is_there)
        DIO_PUSH(save->state->textures, (saved_texture){texture, name});
    free(path);
    free(png.data);
    free(stem);
    free(wanted);
    return stream || is_there ? name : NULL;
}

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

/* A full disk shows when flushing, before any file has its name. The model itself is named last. */
static bool finish_outputs(dio_save *save, bool ok) {
    struct dio_save_state *state = save->state;
    DIO_EACH (output, state->outputs)
        if (ok && (fflush(dio_output_stream(*output)) != 0 || ferror(dio_output_stream(*output)))) {
            ok = dio_output_commit(*output, save->report);
            *output = NULL;
        }
    for (size_t i = state->outputs.count; i--;) {
        if (ok && state->outputs.items[i])
            ok = dio_output_commit(state->outputs.items[i], save->report);
        else
            dio_output_abandon(state->outputs.items[i]);
    }
    return ok;
}

static FILE *begin_files(dio_save *save) {
    save->state = DIO_NEW(struct dio_save_state, 1);
    save->state->folder_length = (int)(dio_path_leaf(save->path) - save->path);
    return open_beside(save, dio_path_leaf(save->path));
}

static bool end_files(dio_save *save, bool ok) {
    ok = finish_outputs(save, ok && !(save->strict && save->report->warnings));
    DIO_FREE(save->state->outputs);
    DIO_FREE(save->state->textures);
    dio_names_free(&save->state->names);
    free(save->state);
    save->state = NULL;
    return ok;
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
    FILE *stream = begin_files(save);
    return end_files(save, stream && (holds_scenes ? write_whole : write_still)(save, model, stream));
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
    FILE *stream = begin_files(save);
    return end_files(save, stream && dio_write_glb_scene(save, scene, tour, stream));
}

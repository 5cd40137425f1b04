/* What the reader keeps: declarations, sources, and what each name given to `object` stands for. */
#include "asset/mesh/shapes.h"
#include "formats/kit/kit.h"
#include "formats/scn/scn_reader.h"
#include "platform/libc.h"

#include <string.h>

static dio_scn_declarations *add_declarations(dio_scn *scn, const dio_file *placed) {
    dio_scn_declarations *declarations = DIO_ARENA_NEW(&scn->arena, dio_scn_declarations, 1);
    declarations->placed = placed;
    declarations->prefix =
        placed ? dio_arena_format(&scn->arena, "%s %zu/", placed->name, scn->declaration_sets.count) : "";
    declarations->alias_names = dio_arena_names(&scn->arena);
    declarations->source_names = dio_arena_names(&scn->arena);
    DIO_ARENA_PUSH(&scn->arena, scn->declaration_sets, declarations);
    return declarations;
}

dio_scn *dio_scn_create(dio_scene *scene, dio_files *files, dio_assets *assets) {
    dio_scn *scn = dio_duplicate(&(dio_scn){.scene = scene, .files = files, .assets = assets}, sizeof *scn);
    scn->declaration_index = dio_arena_names(&scn->arena);
    scn->kit_materials = dio_arena_names(&scn->arena);
    add_declarations(scn, NULL);
    return scn;
}

void dio_scn_forget_resolved(dio_scn_source *source) {
    DIO_EACH (resolved, source->resolved)
        dio_model_release(resolved->model);
    source->resolved.count = 0;
    dio_names_free(source->resolved_names);
    source->alias_changes = source->declarations->alias_changes;
}

/* Between calls only the scene holds models, so that one whose nodes are removed can be freed. */
static void release_models(dio_scn *scn) {
    DIO_EACH (source, scn->holding)
        dio_scn_forget_resolved(*source);
    scn->holding.count = 0;
}

void dio_scn_destroy(dio_scn *scn) {
    if (!scn)
        return;
    DIO_EACH (declarations, scn->declaration_sets) {
        DIO_EACH (slot, (*declarations)->slots)
            dio_texture_release(slot->texture);
        dio_variables_free(&(*declarations)->given);
        dio_variables_free(&(*declarations)->prescanned);
        dio_variables_free(&(*declarations)->built);
    }
    dio_soundtrack_free(&scn->soundtrack);
    dio_arena_clear(&scn->arena);
    free(scn);
}

dio_scn_source *dio_scn_source_of(dio_scn *scn, dio_scn_declarations *declarations, const dio_file *file) {
    const char *key = file ? file->name : "";
    uint32_t index = dio_names_get(declarations->source_names, key);
    if (index != DIO_NOT_FOUND)
        return declarations->sources.items[index];
    dio_names_set(declarations->source_names, key, (uint32_t)declarations->sources.count);
    dio_scn_source *source = DIO_ARENA_NEW(&scn->arena, dio_scn_source, 1);
    *source = (dio_scn_source){.file = file,
                               .declarations = declarations,
                               .early_uses = dio_arena_names(&scn->arena),
                               .resolved_names = dio_arena_names(&scn->arena)};
    DIO_ARENA_PUSH(&scn->arena, declarations->sources, source);
    return source;
}

static char *key_with_values(const dio_file *file, const dio_variables *with) {
    dio_memory_stream text;
    FILE *stream = dio_memory_stream_open(&text);
    fputs(file->name, stream);
    DIO_EACH (each, with->list)
        fprintf(stream, "\n%s %d %a %a %a", each->name, each->count, each->numbers[0], each->numbers[1],
                each->numbers[2]);
    return dio_memory_stream_close(&text);
}

dio_scn_source *dio_scn_placed_source(dio_scn *scn, const dio_file *file, const dio_variables *with) {
    char *key = with && with->list.count ? key_with_values(file, with) : dio_string_copy(file->name);
    uint32_t index = dio_names_get(scn->declaration_index, key);
    if (index == DIO_NOT_FOUND) {
        index = (uint32_t)scn->declaration_sets.count;
        dio_names_set(scn->declaration_index, key, index);
        dio_scn_declarations *declarations = add_declarations(scn, file);
        for (size_t i = 0; with && i < with->list.count; i++)
            dio_variables_set(&declarations->given, with->list.items[i].name, with->list.items[i]);
    }
    free(key);
    return dio_scn_source_of(scn, scn->declaration_sets.items[index], file);
}

/* Resolving names */

void dio_scn_set_alias(dio_scn *scn, dio_scn_declarations *declarations, const char *alias,
                       dio_scn_name name) {
    uint32_t index = dio_names_get(declarations->alias_names, alias);
    if (index == DIO_NOT_FOUND) {
        index = (uint32_t)declarations->aliases.count;
        dio_names_set(declarations->alias_names, alias, index);
        DIO_ARENA_PUSH(&scn->arena, declarations->aliases, (dio_scn_alias){0});
    }
    dio_scn_alias *entry = &declarations->aliases.items[index];
    if (entry->user != name.user || strcmp(entry->name, name.text) != 0) {
        *entry = (dio_scn_alias){dio_arena_string(&scn->arena, name.text), name.user};
        declarations->alias_changes++;
    }
}

static dio_scn_name unalias(const dio_scn_declarations *declarations, dio_scn_name name) {
    uint32_t index = dio_names_get(declarations->alias_names, name.text);
    if (index == DIO_NOT_FOUND)
        return name;
    return (dio_scn_name){declarations->aliases.items[index].name, declarations->aliases.items[index].user,
                          name.place};
}

static bool is_scene(const dio_file *file) {
    return file && strcmp(file->extension, "scn") == 0;
}

/* A name with no ending is no file's, so it was meant for a shape or a `model`, or lacks its ending. */
static void report_unknown(dio_scn *scn, const dio_scn_declarations *declarations, dio_scn_name name,
                           dio_report *report) {
    dio_nearest nearest = {.word = name.text};
    for (const char *const *shape = dio_shape_names; *shape; shape++)
        dio_nearest_offer(&nearest, *shape);
    for (const char *const *shape = dio_shape_kind_names; *shape; shape++)
        dio_nearest_offer(&nearest, *shape);
    for (const dio_file *file = dio_kit_files; file->path; file++)
        if (is_scene(file))
            dio_nearest_offer(&nearest, dio_arena_format(&scn->pending.arena, "%.*s",
                                                         (int)strcspn(file->path, "."), file->path));
    const char *alias = dio_names_nearest(declarations->alias_names, name.text);
    if (alias)
        dio_nearest_offer(&nearest, alias);
    if (strcmp(name.text, "cube") == 0)
        nearest.match = "box";

    char *as_3do = dio_format("%s.3do", name.text);
    if (dio_files_find(scn->files, name.user, as_3do))
        nearest.match = as_3do;
    if (nearest.match)
        dio_error(report, name.place, "unknown model '%s'; did you mean '%s'?", name.text, nearest.match);
    else
        dio_error(
            report, name.place,
            "unknown model '%s'; give a file with its ending, a name from a 'model' line, a part of "
            "the kit, or one of "
            "box, plane, sphere, cylinder, cone, wedge, torus, stairs, wall, extrude, lathe, tube and text",
            name.text);
    free(as_3do);
}

/* The kit's files find one another first. For any other, the kit is the last place. */
static const dio_file *find_file(dio_scn *scn, const dio_file *user, const char *name) {
    const dio_file *kits = dio_kit_find(name);
    const dio_file *own = kits && user && user->contents ? NULL : dio_files_find(scn->files, user, name);
    return own && !(kits && dio_scn_is_open(scn, own)) ? own : kits;
}

static const dio_file *find_with_ending(dio_scn *scn, dio_scn_name name, const char *ending) {
    char *whole = dio_format("%s.%s", name.text, ending);
    const dio_file *file = find_file(scn, name.user, whole);
    free(whole);
    return file;
}

/* The file that a name with no ending stands for: a part of the kit, or what a project has in the place of
 * one of those or of a shape that is described. */
static const dio_file *find_bare(dio_scn *scn, dio_scn_name name) {
    char *as_scene = dio_format("%s.scn", name.text);
    bool is_part = dio_kit_find(as_scene);
    free(as_scene);
    if (!is_part && dio_shape_find_kind(name.text) <= DIO_SHAPE_CYLINDER)
        return NULL;
    const dio_file *scene = is_part ? find_with_ending(scn, name, "scn") : NULL;
    const dio_file *model = scene && !scene->contents ? NULL : find_with_ending(scn, name, "3do");
    return model && !(name.user && name.user->contents) ? model : scene;
}

static dio_scn_resolved load_shape(dio_scn *scn, const dio_scn_declarations *declarations, dio_scn_name name,
                                   dio_report *report) {
    int kind = dio_shape_find_kind(name.text);
    if (kind != DIO_NONE) {
        dio_shape plain = dio_shape_begin(dio_shape_needs_points(kind) ? DIO_SHAPE_BOX : kind);
        return (dio_scn_resolved){dio_assets_built(scn->assets, &plain, NULL), .is_shape = true,
                                  .shape_kind = kind};
    }
    dio_model *model = dio_assets_shape(scn->assets, name.text);
    if (!model && report)
        report_unknown(scn, declarations, name, report);
    return (dio_scn_resolved){.model = model};
}

static dio_scn_resolved load(dio_scn *scn, dio_scn_declarations *declarations, dio_scn_name name,
                             dio_report *report) {
    bool is_bare = !strchr(name.text, '.');
    const dio_file *file = is_bare ? find_bare(scn, name) : find_file(scn, name.user, name.text);
    if (!file && is_bare)
        return load_shape(scn, declarations, name, report);
    if (!file && report)
        dio_files_require(scn->files, name.user, name.text, name.place, report);
    if (!file || !report || is_scene(file))
        return (dio_scn_resolved){.scene = is_scene(file) ? file : NULL};
    dio_load how = {
        .report = report, .slots = declarations->slots.items, .slot_count = declarations->slots.count};
    dio_model *model = dio_assets_model(scn->assets, file, &how);
    declarations->slots_used |= how.used_slots;
    const char *command = model ? dio_scn_physical_command(file, model) : NULL;
    char *problem = command ? dio_scene_check_physical(scn->scene, command, DIO_SCN_ADD_PHYSICAL) : NULL;
    if (problem) /* no error, since a converted glTF has such commands too */
        dio_warning(report, name.place, "in '%s', %s", name.text, problem);
    free(problem);
    return (dio_scn_resolved){.model = model};
}

/* A failure is remembered too, so that a broken model is reported once however often it is placed. */
dio_scn_resolved dio_scn_resolve(dio_scn *scn, dio_scn_source *source, dio_scn_name name,
                                 dio_report *report) {
    if (source->alias_changes != source->declarations->alias_changes)
        dio_scn_forget_resolved(source);
    uint32_t index = dio_names_get(source->resolved_names, name.text);
    if (index != DIO_NOT_FOUND)
        return source->resolved.items[index];
    dio_names_set(source->resolved_names, name.text, (uint32_t)source->resolved.count);
    if (!source->resolved.count)
        DIO_ARENA_PUSH(&scn->arena, scn->holding, source);
    DIO_ARENA_PUSH(&scn->arena, source->resolved,
                   load(scn, source->declarations, unalias(source->declarations, name), report));
    return DIO_LAST(source->resolved);
}

/* For the runtime and scripts. A script may catch an error and try again, and must then hear of it again. */

static bool failed_before(dio_place place, const char *name, size_t errors, dio_report *report) {
    if (report->errors == errors)
        dio_error(report, place, "'%s' could not be loaded", name);
    return false;
}

static bool start(dio_scn *scn, dio_scn_source *source, dio_report *report) {
    scn->lost_names = false;
    dio_place place = DIO_IN_FILE(source->file->name);
    return dio_scn_check_size(dio_scn_measure(scn, source), place, report) &&
           dio_scn_check_variety(scn, place, report);
}

bool dio_scn_read(dio_scn *scn, const dio_file *file, dio_file_list *scripts, dio_report *report) {
    size_t errors = report->errors;
    dio_scn_source *source = dio_scn_source_of(scn, scn->declaration_sets.items[0], file);
    dio_scn_destination destination = {.scripts = scripts};
    dio_assets_postpone_images(scn->assets);
    bool ok = start(scn, source, report) &&
              dio_scn_build(scn, source, &destination, false, DIO_IN_FILE(file->name), report);
    dio_assets_decode_images(scn->assets);
    dio_scn_join(scn, &destination, report);
    dio_scn_settle(scn, ok && report->errors == errors, report);
    release_models(scn);
    if (ok)
        dio_scn_warn_about_scene(scn, scripts->count > 0, report);
    return (ok && report->errors == errors) ||
           failed_before(DIO_IN_FILE(file->name), file->path, errors, report);
}

static dio_scn_resolved resolve_for_script(dio_scn *scn, dio_scn_name name, dio_report *report) {
    return dio_scn_resolve(scn, dio_scn_source_of(scn, scn->declaration_sets.items[0], name.user), name,
                           report);
}

/* A script describes a shape as it adds it, so one that needs points cannot be had by name alone. */
static dio_scn_resolved resolve_whole(dio_scn *scn, dio_scn_name name, dio_report *report) {
    dio_scn_resolved resolved = resolve_for_script(scn, name, report);
    if (!resolved.is_shape || !dio_shape_needs_points(resolved.shape_kind))
        return resolved;
    dio_error(report, name.place, "'%s' must be described, in the table that scene:add takes", name.text);
    return (dio_scn_resolved){0};
}

int dio_scn_shape_kind(dio_scn *scn, dio_scn_name name) {
    name = unalias(scn->declaration_sets.items[0], name);
    int kind = dio_shape_find_kind(name.text);
    return kind == DIO_NONE || find_bare(scn, name) ? DIO_NONE : kind;
}

dio_node dio_scn_add_shape(dio_scn *scn) {
    dio_model *stand_in = dio_assets_shape(scn->assets, "box");
    dio_node node = dio_scene_add_object(scn->scene, stand_in);
    dio_model_release(stand_in);
    return node;
}

dio_node dio_scn_place(dio_scn *scn, dio_scn_name name, const dio_variables *with, dio_report *report) {
    size_t errors = report->errors;
    const dio_variables none = {0};
    dio_scn_resolved resolved = resolve_whole(scn, name, report);
    bool fits = resolved.scene
                    ? start(scn, dio_scn_placed_source(scn, resolved.scene, with), report)
                    : !with || !resolved.model || dio_error(report, name.place, "only a scene takes 'with'");
    dio_node node = fits ? dio_scn_add(scn, resolved, name.place, report) : DIO_NO_NODE;
    if (node.index && resolved.scene &&
        !dio_scn_fill(scn, node, resolved.scene, with ? with : &none, name.place, report))
        node = DIO_NO_NODE;
    dio_scn_settle(scn, node.index, report);
    release_models(scn);
    if (!node.index)
        failed_before(name.place, name.text, errors, report);
    dio_node_set_source(scn->scene, node, name.place.file, name.place.line);
    return node;
}

dio_model *dio_scn_model(dio_scn *scn, dio_scn_name name, dio_report *report) {
    dio_scn_resolved resolved = resolve_whole(scn, name, report);
    if (resolved.scene)
        dio_error(report, name.place, "'%s' is a scene, not a model", name.text);
    dio_model *model = dio_model_retain(resolved.model);
    dio_scn_settle(scn, false, report);
    release_models(scn);
    return model;
}

dio_texture *dio_scn_texture(dio_scn *scn, dio_scn_name name, dio_report *report) {
    const dio_file *file = name.user && name.user->contents ? dio_kit_find(name.text) : NULL;
    if (!file)
        file = dio_files_require(scn->files, name.user, name.text, name.place, report);
    return file ? dio_assets_texture(scn->assets, file, report) : NULL;
}

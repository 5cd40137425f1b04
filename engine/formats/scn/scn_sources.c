/* What the reader keeps: declarations, sources, and what each name given to `object` stands for. */
#include "asset/mesh/shapes.h"
#include "formats/scn/scn_reader.h"

#include <string.h>

static dio_scn_declarations *add_declarations(dio_scn *scn, const dio_file *placed) {
    dio_scn_declarations *declarations = DIO_ARENA_NEW(&scn->arena, dio_scn_declarations, 1);
    declarations->placed = placed;
    declarations->alias_names = dio_arena_names(&scn->arena);
    declarations->source_names = dio_arena_names(&scn->arena);
    DIO_ARENA_PUSH(&scn->arena, scn->declaration_sets, declarations);
    return declarations;
}

dio_scn *dio_scn_create(dio_scene *scene, dio_files *files, dio_assets *assets) {
    dio_scn *scn = dio_duplicate(&(dio_scn){.scene = scene, .files = files, .assets = assets}, sizeof *scn);
    scn->declaration_index = dio_arena_names(&scn->arena);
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
    DIO_EACH (declarations, scn->declaration_sets)
        DIO_EACH (slot, (*declarations)->slots)
            dio_texture_release(slot->texture);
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
    *source = (dio_scn_source){
        .file = file, .declarations = declarations, .resolved_names = dio_arena_names(&scn->arena)};
    DIO_ARENA_PUSH(&scn->arena, declarations->sources, source);
    return source;
}

dio_scn_source *dio_scn_placed_source(dio_scn *scn, const dio_file *file) {
    uint32_t index = dio_names_get(scn->declaration_index, file->name);
    if (index != DIO_NOT_FOUND)
        return dio_scn_source_of(scn, scn->declaration_sets.items[index], file);
    dio_names_set(scn->declaration_index, file->name, (uint32_t)scn->declaration_sets.count);
    return dio_scn_source_of(scn, add_declarations(scn, file), file);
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
        dio_error(report, name.place,
                  "unknown model '%s'; give a file with its ending, a name from a 'model' line, or one of "
                  "box, plane, sphere, cylinder and cone",
                  name.text);
    free(as_3do);
}

static dio_scn_resolved load(dio_scn *scn, dio_scn_declarations *declarations, dio_scn_name name,
                             dio_report *report) {
    if (!strchr(name.text, '.')) {
        dio_model *shape = dio_assets_shape(scn->assets, name.text);
        if (!shape && report)
            report_unknown(scn, declarations, name, report);
        return (dio_scn_resolved){.model = shape};
    }
    const dio_file *file = report ? dio_files_require(scn->files, name.user, name.text, name.place, report)
                                  : dio_files_find(scn->files, name.user, name.text);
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
    return dio_scn_check_size(dio_scn_measure(scn, source), DIO_IN_FILE(source->file->name), report);
}

bool dio_scn_read(dio_scn *scn, const dio_file *file, dio_file_list *scripts, dio_report *report) {
    size_t errors = report->errors;
    dio_scn_source *source = dio_scn_source_of(scn, scn->declaration_sets.items[0], file);
    dio_scn_destination destination = {.scripts = scripts};
    bool ok = start(scn, source, report) &&
              dio_scn_build(scn, source, &destination, false, DIO_IN_FILE(file->name), report);
    dio_scn_join(scn, &destination, report);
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

dio_node dio_scn_place(dio_scn *scn, dio_scn_name name, dio_report *report) {
    size_t errors = report->errors;
    dio_scn_resolved resolved = resolve_for_script(scn, name, report);
    bool fits = !resolved.scene || start(scn, dio_scn_placed_source(scn, resolved.scene), report);
    dio_node node = fits ? dio_scn_add(scn, resolved, name.place, report) : DIO_NO_NODE;
    release_models(scn);
    if (!node.index)
        failed_before(name.place, name.text, errors, report);
    dio_node_set_source(scn->scene, node, name.place.file, name.place.line);
    return node;
}

dio_model *dio_scn_model(dio_scn *scn, dio_scn_name name, dio_report *report) {
    dio_scn_resolved resolved = resolve_for_script(scn, name, report);
    if (resolved.scene)
        dio_error(report, name.place, "'%s' is a scene, not a model", name.text);
    dio_model *model = dio_model_retain(resolved.model);
    release_models(scn);
    return model;
}

dio_texture *dio_scn_texture(dio_scn *scn, dio_scn_name name, dio_report *report) {
    const dio_file *file = dio_files_require(scn->files, name.user, name.text, name.place, report);
    return file ? dio_assets_texture(scn->assets, file, report) : NULL;
}

/* The reader's memory: realms, sheets, and what each name given to `object` turned out to mean. */
#include "asset/mesh/shapes.h"
#include "formats/scn/scn_reader.h"

#include <string.h>

static dio_scn_realm *add_realm(dio_scn *scn, const dio_file *placed) {
    dio_scn_realm *realm = DIO_NEW(dio_scn_realm, 1);
    realm->placed = placed;
    DIO_PUSH(scn->realms, realm);
    return realm;
}

dio_scn *dio_scn_create(dio_scene *scene, dio_files *files, dio_assets *assets) {
    dio_scn *scn = dio_duplicate(&(dio_scn){.scene = scene, .files = files, .assets = assets}, sizeof *scn);
    add_realm(scn, NULL);
    return scn;
}

void dio_scn_forget_choices(dio_scn_sheet *sheet) {
    DIO_EACH (choice, sheet->choices)
        dio_model_release(choice->model);
    DIO_FREE(sheet->choices);
    dio_names_free(&sheet->choice_names);
    sheet->aliasings = sheet->realm->aliasings;
}

static void free_sheet(dio_scn_sheet *sheet) {
    dio_scn_forget_choices(sheet);
    DIO_EACH (mention, sheet->mentions) {
        free(mention->alias);
        free(mention->name);
    }
    DIO_FREE(sheet->mentions);
    free(sheet->text);
    free(sheet);
}

static void free_realm(dio_scn_realm *realm) {
    DIO_EACH (sheet, realm->sheets)
        free_sheet(*sheet);
    DIO_EACH (slot, realm->slots) {
        free((char *)slot->name);
        dio_texture_release(slot->texture);
    }
    DIO_EACH (alias, realm->aliases)
        free(alias->name);
    DIO_FREE(realm->sheets);
    DIO_FREE(realm->slots);
    DIO_FREE(realm->aliases);
    dio_names_free(&realm->sheet_names);
    dio_names_free(&realm->alias_names);
    free(realm);
}

void dio_scn_destroy(dio_scn *scn) {
    if (!scn)
        return;
    DIO_EACH (realm, scn->realms)
        free_realm(*realm);
    DIO_FREE(scn->realms);
    dio_names_free(&scn->realm_names);
    free(scn);
}

dio_scn_sheet *dio_scn_sheet_of(dio_scn_realm *realm, const dio_file *file) {
    const char *key = file ? file->name : "";
    uint32_t index = dio_names_get(&realm->sheet_names, key);
    if (index != DIO_NOT_FOUND)
        return realm->sheets.items[index];
    dio_names_set(&realm->sheet_names, key, (uint32_t)realm->sheets.count);
    DIO_PUSH(realm->sheets,
             dio_duplicate(&(dio_scn_sheet){.file = file, .realm = realm}, sizeof(dio_scn_sheet)));
    return DIO_LAST(realm->sheets);
}

dio_scn_sheet *dio_scn_placed_sheet(dio_scn *scn, const dio_file *file) {
    uint32_t index = dio_names_get(&scn->realm_names, file->name);
    if (index != DIO_NOT_FOUND)
        return dio_scn_sheet_of(scn->realms.items[index], file);
    dio_names_set(&scn->realm_names, file->name, (uint32_t)scn->realms.count);
    return dio_scn_sheet_of(add_realm(scn, file), file);
}

/* Choosing */

void dio_scn_set_alias(dio_scn_realm *realm, const char *alias, dio_scn_name name) {
    uint32_t index = dio_names_get(&realm->alias_names, alias);
    if (index == DIO_NOT_FOUND) {
        index = (uint32_t)realm->aliases.count;
        dio_names_set(&realm->alias_names, alias, index);
        DIO_PUSH(realm->aliases, (dio_scn_alias){0});
    }
    dio_scn_alias *entry = &realm->aliases.items[index];
    if (entry->user != name.user || strcmp(entry->name, name.text) != 0) {
        free(entry->name);
        *entry = (dio_scn_alias){dio_string_copy(name.text), name.user};
        realm->aliasings++;
    }
}

static dio_scn_name unalias(const dio_scn_realm *realm, dio_scn_name name) {
    uint32_t index = dio_names_get(&realm->alias_names, name.text);
    if (index == DIO_NOT_FOUND)
        return name;
    return (dio_scn_name){realm->aliases.items[index].name, realm->aliases.items[index].user, name.place};
}

static bool is_scene(const dio_file *file) {
    return file && strcmp(file->extension, "scn") == 0;
}

/* A name with no ending is no file's, so it was meant for a shape or a `model`, or lacks its ending. */
static void report_unknown(dio_scn *scn, const dio_scn_realm *realm, dio_scn_name name, dio_report *report) {
    dio_nearest nearest = {.word = name.text};
    for (const char *const *shape = dio_shape_names; *shape; shape++)
        dio_nearest_offer(&nearest, *shape);
    const char *alias = dio_names_nearest(&realm->alias_names, name.text);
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

static dio_scn_choice load(dio_scn *scn, dio_scn_realm *realm, dio_scn_name name, dio_report *report) {
    if (!strchr(name.text, '.')) {
        dio_model *shape = dio_assets_shape(scn->assets, name.text);
        if (!shape && report)
            report_unknown(scn, realm, name, report);
        return (dio_scn_choice){.model = shape};
    }
    const dio_file *file = report ? dio_files_require(scn->files, name.user, name.text, name.place, report)
                                  : dio_files_find(scn->files, name.user, name.text);
    if (!file || !report || is_scene(file))
        return (dio_scn_choice){.scene = is_scene(file) ? file : NULL};
    dio_load how = {.report = report, .slots = realm->slots.items, .slot_count = realm->slots.count};
    dio_model *model = dio_assets_model(scn->assets, file, &how);
    realm->slots_used |= how.used_slots;
    return (dio_scn_choice){.model = model};
}

/* A failure is remembered too, so that a broken model is reported once however often it is placed. */
dio_scn_choice dio_scn_choose(dio_scn *scn, dio_scn_sheet *sheet, dio_scn_name name, dio_report *report) {
    if (sheet->aliasings != sheet->realm->aliasings)
        dio_scn_forget_choices(sheet);
    uint32_t index = dio_names_get(&sheet->choice_names, name.text);
    if (index != DIO_NOT_FOUND)
        return sheet->choices.items[index];
    dio_names_set(&sheet->choice_names, name.text, (uint32_t)sheet->choices.count);
    DIO_PUSH(sheet->choices, load(scn, sheet->realm, unalias(sheet->realm, name), report));
    return DIO_LAST(sheet->choices);
}

/* For the runtime and scripts. A script may catch an error and try again, and must then hear of it again. */

static bool failed_before(dio_place place, const char *name, size_t errors, dio_report *report) {
    if (report->errors == errors)
        dio_error(report, place, "'%s' could not be loaded", name);
    return false;
}

static bool start(dio_scn *scn, dio_scn_sheet *sheet, dio_report *report) {
    scn->lost_names = false;
    return dio_scn_check_weight(dio_scn_weigh(scn, sheet), DIO_IN_FILE(sheet->file->name), report);
}

bool dio_scn_read(dio_scn *scn, const dio_file *file, dio_file_list *scripts, dio_report *report) {
    size_t errors = report->errors;
    dio_scn_sheet *sheet = dio_scn_sheet_of(scn->realms.items[0], file);
    dio_scn_site site = {.scripts = scripts};
    bool ok =
        start(scn, sheet, report) && dio_scn_build(scn, sheet, &site, false, DIO_IN_FILE(file->name), report);
    dio_scn_join(scn, &site, report);
    if (ok)
        dio_scn_advise_on_scene(scn, scripts->count > 0, report);
    return (ok && report->errors == errors) ||
           failed_before(DIO_IN_FILE(file->name), file->path, errors, report);
}

static dio_scn_choice choose_for_script(dio_scn *scn, dio_scn_name name, dio_report *report) {
    dio_scn_sheet *sheet = dio_scn_sheet_of(scn->realms.items[0], name.user);
    dio_scn_choice choice = dio_scn_choose(scn, sheet, name, report);
    if (!choice.model && !choice.scene)
        dio_scn_forget_choices(sheet);
    return choice;
}

dio_node dio_scn_place(dio_scn *scn, dio_scn_name name, dio_report *report) {
    size_t errors = report->errors;
    dio_scn_choice choice = choose_for_script(scn, name, report);
    if (choice.scene && !start(scn, dio_scn_placed_sheet(scn, choice.scene), report))
        return DIO_NO_NODE;
    dio_node node = dio_scn_add(scn, choice, name.place, report);
    if (!node.index)
        failed_before(name.place, name.text, errors, report);
    dio_node_set_source(scn->scene, node, name.place.file, name.place.line);
    return node;
}

dio_model *dio_scn_model(dio_scn *scn, dio_scn_name name, dio_report *report) {
    dio_scn_choice choice = choose_for_script(scn, name, report);
    if (choice.scene)
        dio_error(report, name.place, "'%s' is a scene, not a model", name.text);
    return dio_model_retain(choice.model);
}

dio_texture *dio_scn_texture(dio_scn *scn, dio_scn_name name, dio_report *report) {
    const dio_file *file = dio_files_require(scn->files, name.user, name.text, name.place, report);
    return file ? dio_assets_texture(scn->assets, file, report) : NULL;
}

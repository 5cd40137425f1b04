/* Going through a source line by line, and into the sources that it pulls in. */
#include "formats/scn/scn_reader.h"

#include <string.h>

static const dio_scn_command *const tables[] = {dio_scn_node_commands, dio_scn_detail_commands,
                                                dio_scn_setting_commands};

static const dio_scn_command *find_command(const dio_tokenizer *tokens) {
    for (size_t i = 0; i < DIO_COUNT(tables); i++)
        for (const dio_scn_command *command = tables[i]; command->keyword; command++)
            if (dio_command_is(tokens, command->keyword))
                return command;
    return NULL;
}

static void report_unknown(dio_tokenizer *tokens) {
    if (dio_scn_hint_at_command(tokens))
        return;
    dio_nearest nearest = {.word = tokens->fields.items[0].text};
    for (size_t i = 0; i < DIO_COUNT(tables); i++)
        for (const dio_scn_command *command = tables[i]; command->keyword; command++)
            dio_nearest_offer(&nearest, command->keyword);
    dio_surface_commands_offer(&nearest);
    for (int i = 0; i < DIO_SHAPE_PROPERTIES; i++)
        dio_nearest_offer(&nearest, dio_shape_properties[i].name);
    dio_nearest_offer(&nearest, "end");
    dio_unknown_word(tokens, "command", nearest);
}

/* As "an object, a group or a camera", for the caller to free. */
static char *list_kinds(unsigned kinds) {
    static const char *const words[] = {"a group",    "an object",         "a light", "a camera",
                                        "a material", "the ambient light", "a sound"};
    char *list = dio_string_copy("");
    for (int bit = 0; kinds; bit++, kinds >>= 1) {
        if (!(kinds & 1))
            continue;
        char *longer = dio_format("%s%s%s", list, !*list ? "" : kinds == 1 ? " or " : ", ", words[bit]);
        free(list);
        list = longer;
    }
    return list;
}

bool dio_scn_suits(dio_scn_pass *pass, unsigned kinds) {
    dio_scn_kind kind = pass->subject.kind;
    if (kind & kinds || kind == DIO_SCN_BROKEN)
        return kind != DIO_SCN_BROKEN;
    char *wanted = list_kinds(kinds), *found = list_kinds(kind);
    dio_field_error(&pass->tokens, "'%s' belongs under %s, and here it follows %s",
                    pass->tokens.fields.items[0].text, wanted, kind ? found : "none");
    free(wanted);
    free(found);
    return false;
}

void dio_scn_warn_of_repeat(dio_scn_pass *pass) {
    dio_warning(pass->tokens.report, dio_field_place(&pass->tokens, 0),
                "'%s' is given twice; it belongs to what is above it, not to what follows",
                pass->tokens.fields.items[0].text);
}

static void run(dio_scn_pass *pass, const dio_scn_command *command) {
    if (command->is_subject) {
        pass->follows_shape = pass->subject.kind & (DIO_SCN_OBJECT | DIO_SCN_GROUP);
        dio_scn_end_subject(pass);
        pass->subject.kind = DIO_SCN_BROKEN; /* until its line has been read */
    }
    if (command->suits) {
        if (pass->subject.kind == DIO_SCN_BROKEN && dio_command_is(&pass->tokens, "name"))
            pass->scn->lost_names = true;
        if (dio_scn_hint_at_size(pass) || !dio_scn_suits(pass, command->suits))
            return;
        uint64_t bit = (uint64_t)1 << (command - dio_scn_detail_commands);
        if (pass->subject.said & bit && !command->repeats)
            dio_scn_warn_of_repeat(pass);
        pass->subject.said |= bit;
    }
    if (command->surrounding && pass->source->declarations->placed)
        return;
    pass->tokens.usage = command->usage;
    if (command->read ? command->read(pass) : dio_scn_take_setting(pass, command->setting))
        dio_expect_line_end(&pass->tokens);
    if (pass->subject.kind == DIO_SCN_OBJECT &&
        !dio_adjustment_suits(&pass->subject.adjustment,
                              dio_node_model(pass->scn->scene, pass->subject.node))) {
        dio_field_error(&pass->tokens, DIO_MAPS_TAKE_NO_TOOLS ", as in 'object FILE 0 0 0  0 0 0  2 2 2'");
        pass->subject.adjustment = (dio_adjustment){0};
    }
}

bool dio_scn_is_open(const dio_scn *scn, const dio_file *file) {
    for (int i = 0; i < scn->depth; i++)
        if (scn->open[i] == file)
            return true;
    return false;
}

bool dio_scn_can_open(const dio_scn *scn, const dio_scn_source *source) {
    return !dio_scn_is_open(scn, source->file) && scn->depth < DIO_MAX_SCENE_NESTING;
}

dio_scn_pass dio_scn_begin_pass(dio_scn *scn, dio_scn_source *source, const char *text,
                                dio_scn_destination *destination, dio_report *report) {
    dio_scn_pass pass = {scn, source, destination,
                         .tokens = dio_tokenizer_open(source->file->name, text, report)};
    pass.tokens.variables = dio_scn_variables_of(&pass);
    return pass;
}

void dio_scn_prescan_line(dio_scn_pass *pass) {
    const dio_scn_command *command = find_command(&pass->tokens);
    bool is_subject = command && command->is_subject;
    pass->source->own_size.lines++;
    pass->source->own_size.nodes += command && command->makes_node;
    if (is_subject)
        dio_scn_end_subject(pass);
    if (command && (command->declares || (command->suits & pass->subject.kind & DIO_SCN_MATERIAL)))
        run(pass, command);
    else if (!command && pass->subject.kind == DIO_SCN_MATERIAL)
        dio_scn_read_surface(pass);
}

void dio_scn_prescan(dio_scn *scn, dio_scn_source *source) {
    if (source->prescanned || !dio_scn_can_open(scn, source))
        return;
    source->prescanned = true;

    dio_report discarded = {0};
    source->text =
        dio_arena_adopt(&scn->arena, dio_files_read_text(scn->files, source->file, NULL, &discarded));
    if (source->text) {
        dio_scn_pass pass = dio_scn_begin_pass(scn, source, source->text, NULL, &discarded);
        scn->open[scn->depth++] = source->file;
        for (; dio_next_command(&pass.tokens); dio_report_clear(&discarded))
            dio_scn_prescan_line(&pass);
        dio_scn_end_subject(&pass);
        dio_names_free(&pass.placings);
        dio_names_free(&pass.placed_names);
        scn->depth--;
        dio_tokenizer_close(&pass.tokens);
    }
    dio_report_clear(&discarded);
}

static bool build_lines(dio_scn_pass *pass) {
    dio_scn *scn = pass->scn;
    scn->open[scn->depth++] = pass->source->file;
    while (dio_next_command(&pass->tokens)) {
        const dio_scn_command *command = find_command(&pass->tokens);
        if (command)
            run(pass, command);
        else if (!dio_scn_read_shape_line(pass) && !dio_scn_read_surface(pass))
            report_unknown(&pass->tokens);
        pass->has_failed |= pass->subject.kind == DIO_SCN_BROKEN;
    }
    dio_scn_end_subject(pass);
    dio_scn_warn_about_angles(pass);
    scn->depth--;
    return dio_tokenizer_close(&pass->tokens) && !pass->has_failed;
}

/* A source that is read many times gives its warnings once. Only errors can be new, such as a name
 * that its first reading took. */
static void pass_on_errors(dio_report *from, dio_report *to) {
    DIO_EACH (each, from->diagnostics)
        if (each->is_error)
            dio_error(to, (dio_place){each->file, each->line, each->column, each->excerpt}, "%s",
                      each->message);
    dio_report_clear(from);
}

bool dio_scn_build(dio_scn *scn, dio_scn_source *source, dio_scn_destination *destination, bool radians,
                   dio_place from, dio_report *report) {
    if (dio_scn_is_open(scn, source->file))
        return dio_error(report, from, "'%s' is already being read: a scene cannot contain itself",
                         source->file->path);
    if (scn->depth == DIO_MAX_SCENE_NESTING)
        return dio_error(report, from, "scenes are nested more than %d deep", DIO_MAX_SCENE_NESTING);
    if (source->status == DIO_SCN_BAD)
        return false;
    dio_scn_prescan(scn, source);
    if (!source->text) {
        source->status = DIO_SCN_BAD;
        free(dio_files_read_text(scn->files, source->file, NULL, report)); /* this time, to report why */
        return false;
    }
    /* A source is measured once, but its names may mean larger scenes when it is included again. */
    scn->lines_read = (scn->depth ? scn->lines_read : 0) + source->own_size.lines;
    if (!dio_scn_check_size((dio_scn_size){.lines = scn->lines_read}, from, report))
        return false;

    dio_report repeated = {0};
    dio_report *used = source->status == DIO_SCN_GOOD ? &repeated : report;
    dio_scn_pass pass = dio_scn_begin_pass(scn, source, source->text, destination, used);
    pass.radians = pass.knows_angles = radians;
    source->status = build_lines(&pass) ? DIO_SCN_GOOD : DIO_SCN_BAD;
    pass_on_errors(&repeated, report);
    return source->status == DIO_SCN_GOOD;
}

dio_node dio_scn_add(dio_scn *scn, dio_scn_resolved resolved, dio_place from, dio_report *report) {
    if (!resolved.model && !resolved.scene)
        return DIO_NO_NODE;
    dio_node node =
        resolved.model ? dio_scene_add_object(scn->scene, resolved.model) : dio_scene_add_group(scn->scene);
    if (!node.index)
        dio_scn_refuse_node(from, report);
    return node;
}

static bool build_placed(dio_scn *scn, dio_scn_source *source, dio_node group, dio_place from,
                         dio_report *report) {
    /* A camera that a chair was modelled with must not become the room's. */
    dio_node camera = dio_scene_chosen_camera(scn->scene);
    size_t errors = report->errors;
    dio_scn_destination destination = {.group = group};
    if (!dio_scn_is_open(scn, source->file))
        dio_variables_free(&source->declarations->built);
    bool ok = dio_scn_build(scn, source, &destination, false, from, report);
    dio_scn_join(scn, &destination, report);
    dio_scene_set_camera(scn->scene, camera);
    if (ok && report->errors == errors)
        return true;
    source->status = DIO_SCN_BAD;
    if (report->errors > errors && source->declarations->given.list.count)
        dio_error(report, from, "'%s' cannot be built with the values given here", source->file->path);
    return false;
}

bool dio_scn_fill(dio_scn *scn, dio_node group, const dio_file *scene, const dio_variables *with,
                  dio_place from, dio_report *report) {
    dio_scn_source *source = dio_scn_placed_source(scn, scene, with);
    dio_scn_prescan(scn, source);
    if ((!source->text || dio_scn_check_with(source, with, report)) &&
        build_placed(scn, source, group, from, report))
        return true;
    dio_node_remove(scn->scene, group);
    return false;
}

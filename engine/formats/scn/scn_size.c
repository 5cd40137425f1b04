/* How large a scene would be with all that it includes and places written out, found without building it.
 *
 * The prescan notes the lines that matter to this. They are followed only once it is over, and in order,
 * since a `model` line in any included file can change what a name given to `object` means. */
#include "base/budget.h"
#include "formats/scn/scn_reader.h"

static void free_variables(void *variables) {
    dio_variables_free(variables);
}

void dio_scn_note_placing(dio_scn_pass *pass) {
    dio_scn_source *source = pass->source;
    dio_scn_subject *subject = &pass->subject;
    dio_arena *arena = &pass->scn->arena;
    dio_variables *with = NULL;
    if (subject->with.list.count) {
        with = dio_arena_defer(arena, free_variables, DIO_ARENA_NEW(arena, dio_variables, 1));
        *with = subject->with;
        subject->with = (dio_variables){0};
    }
    uint32_t index = with ? DIO_NOT_FOUND : dio_names_get(&pass->placings, subject->placing);
    if (index == DIO_NOT_FOUND) {
        index = (uint32_t)source->references.count;
        if (!with)
            dio_names_set(&pass->placings, subject->placing, index);
        DIO_ARENA_PUSH(arena, source->references,
                       (dio_scn_reference){.name = dio_arena_string(arena, subject->placing), .with = with});
    }
    double more = fmax(subject->more_copies, 0);
    source->own_size.nodes += more;
    source->references.items[index].placings++;
    source->references.items[index].copies += 1 + more;
    subject->placing = NULL;
}

void dio_scn_note(dio_scn_pass *pass, dio_scn_reference reference) {
    if (pass->subject.placing) /* a `model` line does not change the object above it */
        dio_scn_note_placing(pass);
    DIO_ARENA_PUSH(&pass->scn->arena, pass->source->references, reference);
    dio_names_free(&pass->placings); /* the same names may mean something else from here on */
}

static void add(dio_scn_size *sum, dio_scn_size part, double readings, double copies) {
    sum->lines += part.lines * readings;
    sum->nodes += part.nodes * copies;
}

static void follow(dio_scn *scn, dio_scn_source *source, const dio_scn_reference *reference) {
    dio_scn_name name = {.text = reference->name, .user = source->file};
    if (reference->included) {
        add(&source->size, dio_scn_measure(scn, reference->included), 1, 1);
    } else if (reference->alias) {
        dio_scn_set_alias(scn, source->declarations, reference->alias, name);
    } else {
        const dio_file *scene = dio_scn_resolve(scn, source, name, NULL).scene;
        if (scene && scn->declaration_sets.count <= DIO_MAX_PLACED_SCENES)
            add(&source->size, dio_scn_measure(scn, dio_scn_placed_source(scn, scene, reference->with)),
                reference->placings, reference->copies);
    }
}

dio_scn_size dio_scn_measure(dio_scn *scn, dio_scn_source *source) {
    if (!dio_scn_can_open(scn, source))
        return (dio_scn_size){0}; /* building it will say what is wrong */
    if (source->measured)
        return source->size;
    source->measured = true;
    dio_scn_prescan(scn, source);
    source->size = source->own_size;
    scn->open[scn->depth++] = source->file;
    DIO_EACH (reference, source->references)
        follow(scn, source, reference);
    scn->depth--;
    dio_scn_forget_resolved(source);
    return source->size;
}

bool dio_scn_check_size(dio_scn_size size, dio_place place, dio_report *report) {
    enum { LEAST_NODE_BYTES = 200 };
    bool too_many_nodes = size.nodes > DIO_MAX_NODES;
    if (!too_many_nodes && size.lines <= DIO_MAX_SCENE_LINES)
        return dio_budget_check((size_t)size.nodes * LEAST_NODE_BYTES, place, report);
    return dio_error(
        report, place, "the scene is too large: with all that it includes and places, it has more than %d %s",
        too_many_nodes ? DIO_MAX_NODES : DIO_MAX_SCENE_LINES, too_many_nodes ? "nodes" : "lines");
}

bool dio_scn_check_variety(const dio_scn *scn, dio_place place, dio_report *report) {
    return scn->declaration_sets.count <= DIO_MAX_PLACED_SCENES ||
           dio_error(report, place,
                     "more than %d different scenes are placed, counting each set of 'with' values",
                     DIO_MAX_PLACED_SCENES);
}

bool dio_scn_refuse_node(dio_place place, dio_report *report) {
    return dio_scn_check_size((dio_scn_size){.nodes = DIO_MAX_NODES + 1}, place, report);
}

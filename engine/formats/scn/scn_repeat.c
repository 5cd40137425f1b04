/* `repeat`. The copies are made once the whole scene is there, so that they have all that hangs from the
 * first. */
#include "base/sort.h"
#include "formats/scn/scn_reader.h"

static bool take_repetition(dio_scn_pass *pass, dio_repetition *how) {
    dio_tokenizer *tokens = &pass->tokens;
    long count;
    *how = (dio_repetition){0};
    if (!dio_take_integer(tokens, "a count", 0, DIO_MAX_NODES, &count) ||
        !dio_take_place(tokens, &how->step) ||
        (dio_fields_left(tokens) && !dio_take_vec3(tokens, &how->turn)))
        return false;
    how->count = (uint32_t)count;
    if (pass->radians)
        how->turn = glms_vec3_scale(how->turn, 180 / GLM_PIf);
    return (glms_vec3_isvalid(how->turn) && dio_dvec3_extent(how->step) * how->count < FLT_MAX / 16) ||
           dio_field_error(tokens, "the step or the turn is too large");
}

bool dio_scn_read_repeat(dio_scn_pass *pass) {
    dio_scn *scn = pass->scn;
    dio_scn_subject *subject = &pass->subject;
    dio_place place = dio_field_place(&pass->tokens, 1);
    dio_repetition how;
    if (!take_repetition(pass, &how))
        return false;
    double more = (subject->more_copies + 1) * how.count - 1;
    if (more >= DIO_MAX_NODES)
        return dio_scn_refuse_node(place, pass->tokens.report);
    subject->more_copies = more;
    if (!pass->destination)
        return true;
    if (!subject->holder.index && !(subject->holder = dio_node_enclose(scn->scene, subject->node)).index)
        return dio_scn_refuse_node(place, pass->tokens.report);
    DIO_ARENA_PUSH(&scn->pending.arena, scn->pending.repeats,
                   (dio_scn_repeat){subject->node, subject->holder, pass->destination->group, how, place,
                                    .order = scn->pending.repeats.count});
    return true;
}

static int deepest_first(const void *a, const void *b) {
    const dio_scn_repeat *first = a, *second = b;
    if (first->depth != second->depth)
        return second->depth - first->depth;
    return first->order < second->order ? -1 : 1;
}

static void pass_on_name(dio_scene *scene, const dio_scn_repeat *repeat) {
    if (!dio_node_name(scene, repeat->node))
        return;
    char *name = dio_string_copy(dio_node_name(scene, repeat->node));
    dio_node_set_name(scene, repeat->node, NULL);
    dio_node_set_scope(scene, repeat->holder, repeat->scope);
    dio_node_set_name(scene, repeat->holder, name);
    free(name);
}

void dio_scn_make_copies(dio_scn *scn, dio_report *report) {
    dio_scn_pending *pending = &scn->pending;
    if (!pending->repeats.count)
        return;
    DIO_EACH (each, pending->repeats)
        for (dio_node above = each->holder; above.index; above = dio_node_parent(scn->scene, above))
            each->depth++;
    dio_stable_sort(pending->repeats.items, pending->repeats.count, sizeof(dio_scn_repeat), deepest_first);
    DIO_EACH (each, pending->repeats) {
        pass_on_name(scn->scene, each);
        if (!dio_node_repeat_children(scn->scene, each->holder, each->how)) {
            dio_scn_refuse_node(each->place, report);
            return;
        }
    }
}

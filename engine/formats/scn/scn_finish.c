/* What has to wait for later lines: the end of a subject, and links to nodes that may come after it. */
#include "formats/scn/scn_reader.h"

static void end_node(dio_scn_pass *pass) {
    dio_scn_subject *subject = &pass->subject;
    dio_scn_links *links = &pass->destination->links;
    for (size_t i = subject->first_link; subject->holder.index && i < links->count; i++)
        if (links->items[i].kind == DIO_SCN_PARENT)
            links->items[i].node = subject->holder;
    dio_scn_end_shape(pass);
    if (subject->scene && !dio_scn_fill(pass->scn, subject->node, subject->scene, &subject->with,
                                        subject->named, pass->tokens.report))
        pass->has_failed = pass->scn->lost_names = true;
}

void dio_scn_end_subject(dio_scn_pass *pass) {
    dio_scene *scene = pass->scn->scene;
    dio_scn_subject *subject = &pass->subject;
    if (subject->unaimed.line)
        dio_error(pass->tokens.report, subject->unaimed, "the %s, or put a 'target' line under it",
                  subject->kind == DIO_SCN_LIGHT
                      ? "spot has no direction: write 'light spot x y z dx dy dz r g b'"
                      : "camera has no direction: write 'camera x y z dx dy dz ux uy uz angle'");
    dio_scn_warn_about_subject(pass);
    if (subject->placing)
        dio_scn_note_placing(pass);
    if (subject->node.index)
        end_node(pass);
    dio_variables_free(&subject->with);

    if (!dio_adjustment_is_empty(&subject->adjustment)) {
        dio_model *model = dio_assets_adjusted(pass->scn->assets, dio_node_model(scene, subject->node),
                                               &subject->adjustment);
        dio_node_set_model(scene, subject->node, model);
        dio_model_release(model);
    }
    if (subject->material || subject->used.given || subject->own.given) {
        dio_surface surface = subject->used;
        dio_surface_overlay(&surface, &subject->own);
        if (subject->material)
            dio_scene_set_material(scene, subject->material, &surface);
        else
            dio_node_set_surface(scene, subject->node, &surface);
        dio_surface_release(&subject->used);
        dio_surface_release(&subject->own);
        free(subject->material);
    }
    *subject = (dio_scn_subject){0};
}

static void report_missing(const char *kind, const char *name, const char *nearest, dio_place place,
                           dio_report *report) {
    if (nearest)
        dio_error(report, place, "no %s is named '%s'; did you mean '%s'?", kind, name, nearest);
    else
        dio_error(report, place, "no %s is named '%s'", kind, name);
}

static void join_parent(dio_scene *scene, const dio_scn_link *link, dio_node parent, dio_report *report) {
    const dio_model *model = dio_node_model(scene, parent);
    const char *nearest = NULL;
    int bone = link->bone && model ? dio_model_find_joint(model, link->bone, &nearest) : DIO_NONE;
    if (link->bone && bone == DIO_NONE) {
        report_missing("bone of that node", link->bone, nearest, link->place, report);
        return;
    }
    dio_parenting result = link->bone ? dio_node_attach(scene, link->node, parent, (uint32_t)bone)
                                      : dio_node_set_parent(scene, link->node, parent);
    if (result == DIO_PARENT_CYCLE)
        dio_error(report, link->place, "this makes a cycle: '%s' is this node, or already hangs from it",
                  link->name);
    else if (result == DIO_PARENT_TOO_DEEP)
        dio_error(report, link->place, "nodes are nested more than %d deep", DIO_MAX_DEPTH);
}

static void join(const dio_scn *scn, dio_node scope, const dio_scn_link *link, dio_report *report) {
    dio_scene *scene = scn->scene;
    dio_node other = dio_scene_find(scene, scope, link->name);
    if (!other.index && scn->lost_names)
        return;
    if (!other.index) {
        char *nearest = dio_scene_nearest_path(scene, scope, link->name);
        report_missing("node", link->name, nearest, link->place, report);
        free(nearest);
    } else if (link->kind == DIO_SCN_PARENT) {
        join_parent(scene, link, other, report);
    } else if (link->kind == DIO_SCN_FOCUS) {
        dio_node_lens(scene, link->node)->focus_node = other;
    } else if (dio_node_equals(other, link->node)) {
        dio_error(report, link->place, "a node cannot be its own target");
    } else {
        dio_node_set_target(scene, link->node, other);
    }
}

/* Parents come first, since where a target is depends on them. */
void dio_scn_join(dio_scn *scn, dio_scn_destination *destination, dio_report *report) {
    for (unsigned kind = DIO_SCN_PARENT; kind <= DIO_SCN_FOCUS; kind++)
        DIO_EACH (link, destination->links)
            if (link->kind == kind && report->errors < DIO_REPORT_LIMIT)
                join(scn, destination->group, link, report);
    dio_arena_clear(&destination->arena);
}

void dio_scn_settle(dio_scn *scn, bool succeeded, dio_report *report) {
    if (succeeded) {
        dio_scn_refit_bevels(scn, report);
        dio_scn_make_copies(scn, report);
    }
    dio_arena_clear(&scn->pending.arena);
    scn->pending = (dio_scn_pending){0};
}

#include "scene/explain.h"

#include "scene/camera/view.h"
#include "scene/instances/slots.h"
#include "scene/lights.h"

/* Beyond the view's own reasons. */
enum { HIDDEN = DIO_BESIDE_VIEW + 1, SHAPELESS, MINUTE, TINY, AROUND, FOGGED, REASONS };

/* Below this, the product of three lengths is lost to a float. */
static const float least_size = 1e-12f;

static const char *const reason_words[REASONS] = {
    [DIO_IN_VIEW] = "in view but not drawn (edge on, one-sided and facing away, or fully see-through)",
    [DIO_BEHIND_VIEW] = "behind the camera",
    [DIO_BEYOND_VIEW] = "beyond the render distance",
    [DIO_BESIDE_VIEW] = "outside the camera's field of view",
    [HIDDEN] = "hidden",
    [SHAPELESS] = "without polygons, scaled to nothing, or too large to place",
    [MINUTE] = "under 1e-12 units across, which is too small to draw from anywhere",
    [TINY] = "smaller than a pixel from where the camera is",
    [FOGGED] = "lost in the fog, which is the colour of the background",
    [AROUND] = "around the camera, with no face turned to it",
};

/* The view cut off where the fog leaves a tenth of a thing's colour, if that makes it vanish. */
static bool clear_view(const dio_fog *fog, const dio_background *background, dio_camera *view) {
    if (fog->mode == DIO_FOG_NONE || background->kind != DIO_BACKGROUND_COLOUR ||
        glms_vec3_distance(fog->colour, background->colour) > 0.02f)
        return false;
    view->far_distance = fog->distance * (fog->mode == DIO_FOG_LINEAR ? 0.9f : sqrtf(0.9f));
    return true;
}

static bool shows(const dio_instance *instance, const dio_camera *view, float aspect) {
    return instance->clusters && dio_view_test_box(view, aspect, instance->box) == DIO_IN_VIEW;
}

static bool child_shows(const dio_frame *frame, int32_t child, const dio_camera *view, float aspect) {
    if (child < 0) {
        DIO_EACH_ITEM (item, frame->hierarchy, ~child)
            if (shows(&frame->instances[*item], view, aspect))
                return true;
        return false;
    }
    const dio_branch *branch = &frame->hierarchy->branches.items[child];
    for (int i = 0; i < DIO_BRANCHING && branch->children[i]; i++)
        if (dio_view_test_box(view, aspect, dio_child_box(branch, i)) == DIO_IN_VIEW &&
            child_shows(frame, branch->children[i], view, aspect))
            return true;
    return false;
}

bool dio_frame_is_lost_in_fog(const dio_frame *frame, float aspect) {
    dio_camera view = frame->camera;
    if (!clear_view(&frame->fog, &frame->background, &view))
        return false;
    for (size_t i = 0; i < frame->loose_count; i++)
        if (shows(&frame->instances[frame->loose[i]], &view, aspect))
            return false;
    return !frame->hierarchy->count || !child_shows(frame, 0, &view, aspect);
}

static dio_box box_of(const dio_scene *scene, uint32_t index) {
    dio_box box = DIO_EMPTY_BOX;
    for (uint32_t slot = scene->records.items[index].first_slot; slot != DIO_NO_SLOT;
         slot = scene->slots->states.items[slot].next)
        if (scene->slots->owners.items[slot].mesh->polygons.count)
            box = dio_box_join(box, scene->slots->instances.items[slot].box);
    return box;
}

static int reason_of(const dio_scene *scene, uint32_t index, dio_box box, const dio_camera *view) {
    if (!dio_graph_is_shown(scene, index))
        return HIDDEN;
    if (dio_box_is_empty(box) || glms_vec3_eqv(box.min, box.max))
        return SHAPELESS;
    if (glms_vec3_max(glms_vec3_sub(box.max, box.min)) < least_size)
        return MINUTE;
    int width, height;
    dio_scene_picture_size(scene, &width, &height);
    float aspect = (float)width / (float)height;
    dio_view_result result = dio_view_test_box(view, aspect, box);
    if (result != DIO_IN_VIEW)
        return result;
    dio_camera clear = *view;
    if (clear_view(&scene->environment.fog, &scene->environment.background, &clear) &&
        dio_view_test_box(&clear, aspect, box) != DIO_IN_VIEW)
        return FOGGED;
    if (dio_box_overlaps(box, (dio_box){view->position, view->position}))
        return AROUND;

    vec3s centre = dio_box_centre(box);
    vec3s edge = glms_vec3_add(centre, glms_vec3_scale(view->up, glms_vec3_norm(dio_box_reach(box))));
    vec2s from, to;
    bool is_tiny = dio_view_project(view, centre, width, height, &from) &&
                   dio_view_project(view, edge, width, height, &to) && from.y - to.y < 1;
    return is_tiny ? TINY : DIO_IN_VIEW;
}

static char *tell_reasons(const size_t *counts, size_t total) {
    if (!total)
        return dio_string_copy("the scene has no objects");
    for (int reason = 0; reason < REASONS; reason++)
        if (counts[reason] == total)
            return total == 1 ? dio_format("the only object is %s", reason_words[reason])
                              : dio_format("all %zu objects are %s", total, reason_words[reason]);

    char *text = dio_format("of %zu objects", total);
    for (int reason = 0; reason < REASONS; reason++) {
        if (!counts[reason])
            continue;
        char *longer = dio_format("%s, %zu %s %s", text, counts[reason], counts[reason] == 1 ? "is" : "are",
                                  reason_words[reason]);
        free(text);
        text = longer;
    }
    return text;
}

char *dio_scene_explain_empty(dio_scene *scene, const dio_camera *view) {
    dio_graph_update_instances(scene, NULL);
    size_t counts[REASONS] = {0}, total = 0;
    float nearest = INFINITY; /* of those that are too deep to see */
    for (uint32_t i = 1; i < scene->records.count; i++) {
        if (!scene->records.items[i].in_use || scene->records.items[i].kind != DIO_NODE_OBJECT)
            continue;
        dio_box box = box_of(scene, i);
        int reason = reason_of(scene, i, box, view);
        if (reason == FOGGED || reason == DIO_BEYOND_VIEW)
            nearest = fminf(nearest, dio_view_depth(view, box));
        counts[reason]++;
        total++;
    }
    char *reasons = tell_reasons(counts, total);
    if (isinf(nearest))
        return reasons;
    char *text = dio_format("%s; the nearest is %.4g units ahead, and the %s is %g", reasons, nearest,
                            counts[FOGGED] ? "fog's distance" : "render distance",
                            counts[FOGGED] ? scene->environment.fog.distance : view->far_distance);
    free(reasons);
    return text;
}

static bool takes_light(const dio_drawable *drawable) {
    DIO_EACH (own, drawable->key.mesh->surfaces)
        if (dio_surface_resolve(own, drawable->key.override ? &drawable->key.override->surface : NULL).shade)
            return true;
    return false;
}

/* A doubt counts as reaching. */
static bool reaches(const dio_light *light, dio_box box) {
    if (light->kind == DIO_LIGHT_DISTANT)
        return true;
    vec3s nearest = dio_box_nearest(box, light->position);
    if (light->range > 0 && glms_vec3_distance(nearest, light->position) >= light->range)
        return false;
    vec3s way = glms_vec3_sub(dio_box_centre(box), light->position);
    float radius = glms_vec3_norm(dio_box_reach(box)), distance = glms_vec3_norm(way);
    return light->kind != DIO_LIGHT_SPOT || distance <= radius ||
           glms_vec3_angle(way, light->direction) - asinf(radius / distance) < glm_rad(light->outer_angle);
}

char *dio_scene_explain_dark(dio_scene *scene, bool as_placed) {
    const dio_light_list *lights = dio_lights_gather(scene);
    if ((!lights->count && !scene->environment.ambient_given) || dio_has_environment(&scene->environment) ||
        dio_scene_first_map(scene).index)
        return NULL;
    dio_graph_update_instances(scene, NULL);

    bool any_shown = false, any_lit = false;
    for (size_t slot = 0; slot < scene->slots->states.count; slot++) {
        if (!scene->slots->owners.items[slot].visible)
            continue;
        any_shown = true;
        if (!takes_light(scene->slots->states.items[slot].drawable))
            continue;
        any_lit = true;
        if (!as_placed || !lights->count)
            return NULL;
        DIO_EACH (light, *lights)
            if (reaches(light, scene->slots->instances.items[slot].box))
                return NULL;
    }
    if (!any_shown)
        return NULL;
    return dio_string_copy(any_lit ? "every lit object is beyond their range or outside their cones"
                                   : "every surface is unlit, as a .3do polygon is until it says otherwise; "
                                     "write 'shade 1' or 'gouraud 1' in the model, or under the object");
}

#include "asset/model.h"

#include "asset/animation/animation.h"
#include "asset/shape/shape.h"
#include "base/nearest.h"
#include "rays/solid.h"

#include <strings.h>

dio_model *dio_model_create(void) {
    dio_model *model = DIO_NEW(dio_model, 1);
    model->root = glms_mat4_identity();
    model->bounds = DIO_EMPTY_BOX;
    model->references = 1;
    return model;
}

dio_model *dio_model_retain(dio_model *model) {
    if (model)
        model->references++;
    return model;
}

static void free_part(dio_part *part) {
    dio_mesh_release(part->mesh);
    DIO_EACH (surface, part->variant_surfaces)
        dio_surface_release(surface);
    DIO_FREE(part->variant_surfaces);
    DIO_FREE(part->pieces);
    DIO_FREE(part->bindings);
    DIO_FREE(part->morph_boxes);
}

static void free_clip(dio_clip *clip) {
    DIO_EACH (track, clip->tracks) {
        free(track->times);
        free(track->values);
    }
    DIO_FREE(clip->tracks);
    free(clip->name);
}

static void free_all_but_parts(dio_model *model) {
    DIO_EACH (joint, model->joints)
        free(joint->name);
    DIO_EACH (clip, model->clips)
        free_clip(clip);
    DIO_EACH (group, model->body_groups)
        free(group->name);
    DIO_EACH (skin, model->skins)
        free(skin->name);
    DIO_EACH (name, model->material_names)
        free(*name);
    DIO_EACH (camera, model->cameras)
        free(camera->name);
    DIO_EACH (light, model->lights)
        free(light->name);
    free(model->staging);
    if (model->bevelled)
        dio_shape_free(model->bevelled);
    free(model->bevelled);
    DIO_FREE(model->material_names);
    DIO_FREE(model->cameras);
    DIO_FREE(model->lights);
    DIO_FREE(model->joints);
    DIO_FREE(model->weights);
    DIO_FREE(model->clips);
    DIO_FREE(model->body_groups);
    DIO_FREE(model->skins);
    if (model->map)
        model->destroy_map(model->map);
}

void dio_model_release(dio_model *model) {
    while (model && --model->references == 0) {
        dio_model *original = model->original;
        if (!original)
            free_all_but_parts(model);
        DIO_EACH (part, model->parts)
            free_part(part);
        DIO_FREE(model->parts);
        free(model);
        model = original;
    }
}

dio_part *dio_model_add_part(dio_model *model, dio_mesh *mesh) {
    DIO_PUSH(model->parts, (dio_part){.mesh = mesh, .joint = DIO_NONE, .body_group = DIO_NONE});
    return &DIO_LAST(model->parts);
}

void dio_model_drop_empty_parts(dio_model *model) {
    size_t kept = 0;
    DIO_EACH (part, model->parts) {
        if (part->mesh->polygons.count || part->mesh->solid)
            model->parts.items[kept++] = *part;
        else
            free_part(part);
    }
    model->parts.count = kept;
}

static void measure_part(dio_part *part) {
    const dio_mesh *mesh = part->mesh;
    part->box = dio_box_join(dio_mesh_bounds(mesh), dio_solid_bounds(mesh->solid));

    DIO_EACH (binding, part->bindings)
        binding->box = DIO_EMPTY_BOX;
    for (size_t i = 0; i < mesh->influences.count; i++) {
        const dio_influence *influence = &mesh->influences.items[i];
        for (int k = 0; k < DIO_JOINTS_PER_POSITION && influence->weights[k] > 0; k++) {
            dio_binding *binding = &part->bindings.items[influence->joints[k]];
            binding->box = dio_box_add(binding->box, mesh->positions.items[i]);
        }
    }

    part->morph_boxes.count = 0;
    DIO_EACH (morph, mesh->morphs) {
        dio_box box = DIO_EMPTY_BOX;
        for (size_t i = 0; i < mesh->positions.count; i++)
            box = dio_box_add(box, morph->positions[i]);
        DIO_PUSH(part->morph_boxes, box);
    }
}

/* A player's boxes are roomy, and these bounds place cameras, so they come from the positions. */
static dio_box bounds_at_rest(dio_model *model) {
    dio_player *player = dio_player_create(model);
    dio_box bounds = dio_player_tight_bounds(player);
    dio_player_destroy(player);
    return bounds;
}

bool *dio_model_keyed_joints(const dio_model *model, size_t joint_count) {
    bool *is_keyed = DIO_NEW(bool, joint_count);
    DIO_EACH (clip, model->clips)
        DIO_EACH (track, clip->tracks)
            if (track->kind != DIO_TRACK_WEIGHT)
                is_keyed[track->target] = true;
    return is_keyed;
}

static void mark_animated_parts(dio_model *model) {
    bool *moves = dio_model_keyed_joints(model, model->joints.count);
    for (size_t i = 0; i < model->joints.count; i++)
        moves[i] |= model->joints.items[i].parent != DIO_NONE && moves[model->joints.items[i].parent];
    DIO_EACH (part, model->parts)
        part->is_animated = part->joint != DIO_NONE && moves[part->joint];
    free(moves);
}

void dio_model_measure(dio_model *model) {
    mark_animated_parts(model);
    model->bounds = DIO_EMPTY_BOX;
    model->triangle_count = 0;
    DIO_EACH (part, model->parts) {
        measure_part(part);
        model->bounds = dio_box_join(model->bounds, part->box);
        if (part->body_choice == 0)
            model->triangle_count += dio_mesh_triangle_count(part->mesh);
    }
    if (!dio_model_is_still(model))
        model->bounds = bounds_at_rest(model);
}

dio_dvec3 dio_mesh_take_places(dio_mesh *mesh, const dio_dvec3 *places, size_t count) {
    dio_dvec3 origin = dio_origin_among(places, count);
    mesh->positions.count = 0;
    for (size_t i = 0; i < count; i++)
        DIO_PUSH(mesh->positions, dio_offset_from(origin, places[i]));
    return origin;
}

dio_model *dio_model_from_mesh(dio_mesh *mesh) {
    dio_model *model = dio_model_create();
    dio_model_add_part(model, mesh);
    dio_model_measure(model);
    return model;
}

bool dio_model_is_still(const dio_model *model) {
    return (!model->joints.count || model->joints_are_fixed) && !model->weights.count &&
           !model->clips.count && !model->body_groups.count && !model->skins.count;
}

/* Joints, clips, skins and body groups all begin with their name. */
static int find_named(const void *items, size_t count, size_t size, const char *name, const char **nearest) {
    dio_nearest guess = {.word = name};
    for (size_t i = 0; i < count; i++) {
        const char *candidate = *(char *const *)((const char *)items + i * size);
        if (!candidate)
            continue;
        if (strcasecmp(candidate, name) == 0)
            return (int)i;
        if (nearest)
            dio_nearest_offer(&guess, candidate);
    }
    if (nearest)
        *nearest = guess.match;
    return DIO_NONE;
}

int dio_model_find_clip(const dio_model *model, const char *name, const char **nearest) {
    int clip = find_named(model->clips.items, model->clips.count, sizeof(dio_clip), name, nearest);
    return clip == DIO_NONE && model->clips.count && !strcasecmp(name, "all") ? DIO_ALL_CLIPS : clip;
}

int dio_model_find_joint(const dio_model *model, const char *name, const char **nearest) {
    return find_named(model->joints.items, model->joints.count, sizeof(dio_joint), name, nearest);
}

int dio_model_find_skin(const dio_model *model, const char *name, const char **nearest) {
    return find_named(model->skins.items, model->skins.count, sizeof(dio_skin), name, nearest);
}

int dio_model_find_body_group(const dio_model *model, const char *name, const char **nearest) {
    return find_named(model->body_groups.items, model->body_groups.count, sizeof(dio_body_group), name,
                      nearest);
}

dio_track *dio_clip_add_track(dio_clip *clip, dio_track_kind kind, uint32_t target, uint32_t key_count,
                              dio_keys keys) {
    size_t numbers = (size_t)key_count * dio_track_width(kind) * (keys == DIO_KEYS_CUBIC ? 3 : 1);
    DIO_PUSH(clip->tracks, (dio_track){
                               .kind = kind,
                               .keys = keys,
                               .target = target,
                               .key_count = key_count,
                               .times = keys == DIO_KEYS_EVEN ? NULL : DIO_NEW(float, key_count),
                               .values = DIO_NEW(float, numbers),
                           });
    return &DIO_LAST(clip->tracks);
}

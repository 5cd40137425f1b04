/* What the peer draws in a pass, and in which order. */
#include "bench/peer/peer_parts.h"
#include "render/frame/place.h"

typedef struct frustum {
    vec4s sides[4];
} frustum;

static frustum frustum_of(mat4s clip_from_world) {
    mat4s rows = glms_mat4_transpose(clip_from_world);
    return (frustum){{glms_vec4_add(rows.col[3], rows.col[0]), glms_vec4_sub(rows.col[3], rows.col[0]),
                      glms_vec4_add(rows.col[3], rows.col[1]), glms_vec4_sub(rows.col[3], rows.col[1])}};
}

static bool sees(const frustum *view, dio_box box) {
    vec3s centre = dio_box_centre(box), reach = dio_box_reach(box);
    for (int i = 0; i < 4; i++) {
        vec3s normal = glms_vec3(view->sides[i]);
        if (glms_vec3_dot(normal, centre) + glms_vec3_dot(glms_vec3_abs(normal), reach) + view->sides[i].w <
            0)
            return false;
    }
    return true;
}

static float distance_to(vec3s eye, dio_box box) {
    return glms_vec3_distance2(eye, dio_box_nearest(box, eye));
}

static peer_stage stage_of(const dio_surface *surface) {
    const dio_layers *layers = surface->layers;
    if (!layers)
        return dio_surface_is_see_through(surface) ? PEER_BLENDED : PEER_SOLID;
    if (layers->is_sky)
        return PEER_SKY;
    return layers->is_decal ? PEER_DECAL : peer_layers_are_fused(layers) ? PEER_SOLID : PEER_BLENDED;
}

/* Lists the index ranges that are in the PVS and in view, joining neighbours. */
static void choose_ranges(peer *gl, peer_item *item, const uint16_t *pvs, const frustum *view, vec3s eye) {
    size_t index_bytes = item->part->index_type == GL_UNSIGNED_SHORT ? 2 : 4;
    uint32_t end = UINT32_MAX;
    item->first = (uint32_t)gl->counts.count;
    item->distance = INFINITY;
    DIO_EACH (range, item->part->ranges) {
        if (!(pvs[range->group] >> range->lane & 1) || !sees(view, range->box))
            continue;
        item->distance = fminf(item->distance, distance_to(eye, range->box));
        if (range->first != end) {
            DIO_PUSH(gl->counts, 0);
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes buffer offsets as pointers */
            DIO_PUSH(gl->offsets, (const void *)(range->first * index_bytes));
        }
        DIO_LAST(gl->counts) += (GLsizei)range->count;
        end = range->first + range->count;
    }
    item->ranges = (uint32_t)gl->counts.count - item->first;
}

static void add_instance(peer *gl, const dio_instance *instance, mat4s clip_from_world, vec3s eye) {
    frustum local_view = {0};
    vec3s local_eye = eye;
    const uint16_t *pvs = dio_potentially_visible(instance, eye);
    if (pvs) {
        local_view = frustum_of(glms_mat4_mul(clip_from_world, instance->world));
        local_eye = glms_mat4_mulv3(glms_mat4_inv(instance->world), eye, 1);
    }
    peer_model *model = peer_model_of(gl, instance);
    DIO_EACH (part, model->parts) {
        peer_item item = {.part = part, .instance = instance, .distance = distance_to(eye, instance->box)};
        item.stage = stage_of(peer_surface_of(&item));
        bool has_ranges = pvs && part->ranges.count;
        if (has_ranges)
            choose_ranges(gl, &item, pvs, &local_view, local_eye);
        if (!has_ranges || item.ranges)
            DIO_PUSH(gl->items, item);
    }
}

static int compare_by_distance(const void *left, const void *right) {
    const peer_item *a = left, *b = right;
    if (a->stage != b->stage)
        return (int)a->stage - (int)b->stage;
    int order = (a->distance > b->distance) - (a->distance < b->distance);
    return a->stage == PEER_BLENDED ? -order : order;
}

static int compare_by_part(const void *left, const void *right) {
    const peer_item *a = left, *b = right;
    if (a->stage == PEER_SOLID && b->stage == PEER_SOLID && a->part != b->part)
        return a->part->index_count != b->part->index_count
                   ? b->part->index_count - a->part->index_count
                   : (int)(a->part->vertex_array - b->part->vertex_array);
    return compare_by_distance(a, b);
}

void peer_gather(peer *gl, const dio_frame *frame, mat4s clip_from_world, bool instanced) {
    gl->items.count = gl->counts.count = gl->offsets.count = 0;
    frustum view = frustum_of(clip_from_world);
    for (size_t i = 0; i < frame->instance_count; i++)
        if (frame->instances[i].clusters && sees(&view, frame->instances[i].box))
            add_instance(gl, &frame->instances[i], clip_from_world, frame->camera.position);
    if (gl->items.items)
        qsort(gl->items.items, gl->items.count, sizeof(peer_item),
              instanced ? compare_by_part : compare_by_distance);
}

#include "asset/map/map_deform.h"

enum { QUAD = 4 };

static vec3s middle_of(const vec3s quad[QUAD]) {
    return glms_vec3_center(glms_vec3_center(quad[0], quad[1]), glms_vec3_center(quad[2], quad[3]));
}

/* Each corner keeps its place in the image. */
static void face_the_eye(vec3s quad[QUAD], const dio_deformed_vertex *rest, vec3s right, vec3s up) {
    vec3s middle = middle_of(quad);
    vec2s middle_uv = glms_vec2_scale(
        glms_vec2_add(glms_vec2_add(rest[0].uv, rest[1].uv), glms_vec2_add(rest[2].uv, rest[3].uv)), 0.25f);
    float half_side = glms_vec3_distance(quad[0], middle) * GLM_SQRT1_2f;
    for (int i = 0; i < QUAD; i++)
        quad[i] = glms_vec3_muladds(
            right, copysignf(half_side, rest[i].uv.x - middle_uv.x),
            glms_vec3_muladds(up, copysignf(half_side, middle_uv.y - rest[i].uv.y), middle));
}

static void turn_to_the_eye(vec3s quad[QUAD], vec3s forward) {
    int nearest = 1;
    for (int i = 2; i < QUAD; i++)
        if (glms_vec3_distance2(quad[0], quad[i]) < glms_vec3_distance2(quad[0], quad[nearest]))
            nearest = i;
    vec3s middle = middle_of(quad), across = glms_vec3_normalize(glms_vec3_sub(quad[nearest], quad[0]));
    vec3s axis = glms_vec3_normalize(glms_vec3_sub(glms_vec3_center(quad[0], quad[nearest]), middle));
    vec3s turned = glms_vec3_normalize(glms_vec3_cross(axis, forward));
    for (int i = 0; i < QUAD; i++) {
        vec3s offset = glms_vec3_sub(quad[i], middle);
        quad[i] = glms_vec3_muladds(axis, glms_vec3_dot(offset, axis),
                                    glms_vec3_muladds(turned, glms_vec3_dot(offset, across), middle));
    }
}

static vec3s waved(const dio_deform *deform, vec3s position, const dio_deformed_vertex *rest,
                   double seconds) {
    dio_wave wave = deform->wave;
    if (deform->kind != DIO_DEFORM_MOVE)
        wave.phase += deform->kind == DIO_DEFORM_WAVE ? glms_vec3_dot(deform->vector, position)
                                                      : deform->vector.x * rest->uv.x;
    return glms_vec3_muladds(deform->kind == DIO_DEFORM_MOVE ? deform->vector : rest->normal,
                             dio_wave_at(wave, seconds), position);
}

void dio_deformed_move(dio_deformed *deformed, double seconds, vec3s right, vec3s up) {
    DIO_EACH (face, deformed->faces) {
        vec3s *positions = deformed->mesh->positions.items + face->first;
        const dio_deformed_vertex *rest = deformed->vertices.items + face->first;
        for (uint32_t i = 0; i < face->count; i++)
            positions[i] = rest[i].position;
        for (const dio_deform *deform = face->deforms.items;
             deform < face->deforms.items + face->deforms.count; deform++)
            for (uint32_t i = 0; i < face->count; i++) {
                bool starts_quad = i % QUAD == 0 && face->count % QUAD == 0;
                if (deform->kind < DIO_DEFORM_SPRITE)
                    positions[i] = waved(deform, positions[i], &rest[i], seconds);
                else if (starts_quad && deform->kind == DIO_DEFORM_SPRITE)
                    face_the_eye(positions + i, rest + i, right, up);
                else if (starts_quad)
                    turn_to_the_eye(positions + i, glms_vec3_cross(up, right));
            }
    }
    if (deformed->faces.count)
        dio_mesh_changed(deformed->mesh, DIO_CHANGED_POSITIONS);
}

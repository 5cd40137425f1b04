#include "formats/quake3/bsp_portals.h"

#include "formats/common/cursor.h"
#include "scene/rotation.h"

#include <strings.h>

enum { MARKER_REACH = 64 }; /* from the plane */

static dio_plane plane_of(const dio_bsp *bsp, const dio_bsp_face *face) {
    const dio_bsp_vertex *first = &bsp->vertices.items[face->vertices.first];
    vec3s normal = glms_vec3_normalize(dio_from_z_up(first->normal));
    return (dio_plane){normal, glms_vec3_dot(normal, dio_from_z_up(first->position))};
}

const dio_entity *dio_bsp_portal_marker(const dio_bsp *bsp, const dio_map *map, const dio_bsp_face *face) {
    if (!face->vertices.count)
        return NULL;
    dio_plane plane = plane_of(bsp, face);
    vec3s corner = dio_from_z_up(bsp->vertices.items[face->vertices.first].position);
    const dio_entity *nearest = NULL;
    DIO_EACH (entity, map->entities)
        if (fabsf(glms_vec3_dot(plane.normal, entity->position) - plane.distance) <= MARKER_REACH &&
            !strcasecmp(entity->class_name, "misc_portal_surface") &&
            (!nearest ||
             glms_vec3_distance2(entity->position, corner) < glms_vec3_distance2(nearest->position, corner)))
            nearest = entity;
    return nearest;
}

static const dio_entity *target_of(const dio_map *map, const dio_entity *entity) {
    const char *wanted = dio_entity_value(entity, "target");
    DIO_EACH (other, map->entities) {
        const char *name = wanted ? dio_entity_value(other, "targetname") : NULL;
        if (name && !strcasecmp(name, wanted))
            return other;
    }
    return NULL;
}

static mat4s standing(vec3s position, vec3s forward) {
    mat4s matrix = glms_quat_mat4(dio_rotation_looking(forward, DIO_UP));
    matrix.col[3] = glms_vec4(position, 1);
    return matrix;
}

bool dio_bsp_portal_matrix(const dio_bsp *bsp, const dio_map *map, const dio_bsp_face *face,
                           const dio_entity *marker, mat4s *matrix) {
    const dio_entity *camera = target_of(map, marker), *aim = camera ? target_of(map, camera) : NULL;
    if (!camera)
        return false;
    dio_plane plane = plane_of(bsp, face);
    vec3s centre = glms_vec3_muladds(
        plane.normal, plane.distance - glms_vec3_dot(plane.normal, marker->position), marker->position);
    *matrix = glms_mat4_mul(
        standing(camera->position, aim ? glms_vec3_sub(aim->position, camera->position) : camera->direction),
        glms_mat4_inv(standing(centre, glms_vec3_negate(plane.normal))));
    return true;
}

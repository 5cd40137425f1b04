#include "asset/animation/deform.h"

#include "asset/mesh/mesh_tools.h"

/* `w` is 1 for a position and 0 for a normal. */
static vec3s deform(const dio_mesh *mesh, const dio_pose *pose, uint32_t position, vec3s vector, float w) {
    if (!pose)
        return vector;
    for (size_t i = 0; pose->morph_weights && i < mesh->morphs.count; i++) {
        const vec3s *offsets = w != 0 ? mesh->morphs.items[i].positions : mesh->morphs.items[i].normals;
        if (offsets && pose->morph_weights[i] != 0)
            vector = glms_vec3_muladds(offsets[position], pose->morph_weights[i], vector);
    }
    if (!pose->joints)
        return vector;
    const dio_influence *influence = &mesh->influences.items[position];
    vec3s sum = {0};
    for (int k = 0; k < DIO_JOINTS_PER_POSITION && influence->weights[k] > 0; k++)
        sum = glms_vec3_muladds(glms_mat4_mulv3(pose->joints[influence->joints[k]], vector, w),
                                influence->weights[k], sum);
    return sum;
}

vec3s dio_posed_position(const dio_mesh *mesh, const dio_pose *pose, uint32_t position) {
    return deform(mesh, pose, position, mesh->positions.items[position], 1);
}

dio_mesh *dio_posed_mesh(const dio_mesh *mesh, const dio_pose *pose, const dio_surface *surfaces) {
    dio_mesh *posed = dio_mesh_copy(mesh);
    for (uint32_t i = 0; i < mesh->positions.count; i++)
        posed->positions.items[i] = dio_posed_position(mesh, pose, i);
    for (size_t i = 0; pose && i < mesh->normals.count; i++)
        posed->normals.items[i] =
            glms_vec3_normalize(deform(mesh, pose, mesh->corners.items[i], mesh->normals.items[i], 0));
    for (size_t i = 0; i < mesh->surfaces.count; i++) {
        dio_surface_retain(&surfaces[i]);
        dio_surface_release(&posed->surfaces.items[i]);
        posed->surfaces.items[i] = surfaces[i];
    }
    return posed;
}

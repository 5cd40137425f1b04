/* import_smoothing.c: normals from smoothing groups. */
#include "base/sort.h"
#include "formats/import/import.h"

#include "asset/mesh/normals.h"
#include "formats/common/distinct.h"

static void weld(dio_mesh *mesh) {
    size_t count = mesh->positions.count;
    DIO_EACH (position, mesh->positions)
        *position = glms_vec3_adds(*position, 0); /* turns -0 into 0 */
    uint32_t *places = dio_number_distinct(mesh->positions.items, count, sizeof(vec3s), NULL);
    uint32_t *numbers = DIO_NEW(uint32_t, count); /* of each place, plus 1 */
    DIO_EACH (corner, mesh->corners)
        numbers[places[*corner]] = UINT32_MAX;
    mesh->positions.count = 0;
    for (size_t i = 0; i < count; i++)
        if (numbers[places[i]] == UINT32_MAX) {
            mesh->positions.items[mesh->positions.count++] = mesh->positions.items[i];
            numbers[places[i]] = (uint32_t)mesh->positions.count;
        }
    DIO_EACH (corner, mesh->corners)
        *corner = numbers[places[*corner]] - 1;
    free(numbers);
    free(places);
}

/* The faces around one position that are in the very same groups. */
typedef struct fan {
    uint32_t position, groups;
    vec3s normal;
    uint32_t corner; /* until they are summed, there is one for each corner */
} fan;

static int compare_fans(const void *first, const void *second) {
    const fan *a = first, *b = second;
    if (a->groups != b->groups)
        return a->groups < b->groups ? -1 : 1;
    return (a->corner > b->corner) - (a->corner < b->corner);
}

/* `fans` are all at one position. */
static void smooth_position(dio_mesh *mesh, fan *fans, size_t count, bool by_mask) {
    bool in_order = true;
    for (size_t i = 1; i < count; i++)
        in_order &= fans[i - 1].groups <= fans[i].groups;
    if (!in_order)
        dio_stable_sort(fans, count, sizeof *fans, compare_fans);

    enum { MOST_MASKS = 64 }; /* past this many at one position, only equal masks are smoothed together */
    fan sums[MOST_MASKS];
    size_t kinds = 0;
    for (size_t i = 0; by_mask && i < count; i++) {
        if (kinds && sums[kinds - 1].groups == fans[i].groups)
            sums[kinds - 1].normal = glms_vec3_add(sums[kinds - 1].normal, fans[i].normal);
        else if (kinds < MOST_MASKS)
            sums[kinds++] = fans[i];
    }
    for (size_t first = 0, end; first < count; first = end) {
        vec3s normal = {0};
        for (end = first; end < count && fans[end].groups == fans[first].groups; end++)
            normal = glms_vec3_add(normal, fans[end].normal);
        for (size_t k = 0; k < kinds; k++)
            if (sums[k].groups != fans[first].groups && sums[k].groups & fans[first].groups)
                normal = glms_vec3_add(normal, sums[k].normal);
        /* Where faces back to back cancel out, each keeps its own. */
        if (glms_vec3_norm(normal) <= 1e-3f)
            continue;
        normal = glms_vec3_normalize(normal);
        for (size_t i = first; i < end; i++)
            mesh->normals.items[fans[i].corner] = normal;
    }
}

static void smooth_positions(dio_mesh *mesh, const fan *fans, size_t count, bool by_mask) {
    uint32_t *starts = DIO_NEW(uint32_t, mesh->positions.count + 1);
    for (size_t i = 0; i < count; i++)
        starts[fans[i].position]++;
    for (size_t i = 0; i < mesh->positions.count; i++)
        starts[i + 1] += starts[i];
    fan *sorted = DIO_NEW(fan, count);
    for (size_t i = count; i--;)
        sorted[--starts[fans[i].position]] = fans[i];
    for (size_t i = 0; i < mesh->positions.count; i++)
        smooth_position(mesh, sorted + starts[i], starts[i + 1] - starts[i], by_mask);
    free(sorted);
    free(starts);
}

void dio_import_smooth(dio_mesh *mesh, const dio_smoothing_group *groups) {
    weld(mesh);
    DIO_ARRAY(fan) fans = {0};
    bool by_mask = false;
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        dio_polygon *polygon = &mesh->polygons.items[i];
        if (groups[i].rule == DIO_SMOOTH_BY_ANGLE || polygon->has & DIO_HAS_NORMALS ||
            polygon->corner_count < 3)
            continue;
        by_mask = groups[i].rule == DIO_SMOOTH_BY_MASK;
        polygon->has |= DIO_HAS_NORMALS;
        if (!mesh->normals.count)
            dio_mesh_extend_corners(mesh, DIO_HAS_NORMALS);
        vec3s normal = dio_polygon_normal(mesh, polygon);
        vec4s angles = {0};
        for (uint32_t k = 0; k < polygon->corner_count; k++) {
            uint32_t corner = polygon->first_corner + k;
            mesh->normals.items[corner] = normal;
            if (!groups[i].value)
                continue;
            if (k % 4 == 0)
                angles = dio_corner_angles(mesh, polygon, k);
            DIO_RESERVE(fans, mesh->corners.count);
            fans.items[fans.count++] = (fan){mesh->corners.items[corner], groups[i].value,
                                             glms_vec3_scale(normal, angles.raw[k % 4]), corner};
        }
    }
    if (fans.count)
        smooth_positions(mesh, fans.items, fans.count, by_mask);
    DIO_FREE(fans);
}

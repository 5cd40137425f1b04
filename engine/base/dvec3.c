#include "base/dvec3.h"

bool dio_transform_undo(const dio_transform *transform, dio_dvec3 point, dio_dvec3 *before) {
    mat3s linear = glms_mat4_pick3(transform->matrix), inverse = glms_mat3_inv(linear);
    dio_dvec3 way = dio_dvec3_sub(point, dio_transform_place(transform));
    *before = dio_widen(glms_mat3_mulv(inverse, dio_narrow(way)));
    /* The inverse has only a float's precision, so take what it missed through it again. */
    if (dio_is_far(way) || dio_is_far(*before))
        *before = dio_dvec3_add(*before,
                                dio_dvec3_turn(inverse, dio_dvec3_sub(way, dio_dvec3_turn(linear, *before))));
    return glms_vec3_isvalid(dio_narrow(*before));
}

/* Means, and not bounds, so that a stray point at zero does not count for much. */
dio_dvec3 dio_origin_among(const dio_dvec3 *points, size_t count) {
    dio_dvec3 mean = DIO_DVEC3_ZERO;
    for (size_t i = 0; i < count; i++)
        mean = dio_dvec3_add(mean, points[i]);
    for (int axis = 0; axis < 3 && count; axis++)
        mean.raw[axis] = round(mean.raw[axis] / (double)count);
    if (!dio_is_far(mean))
        return DIO_DVEC3_ZERO;
    double spread = 0;
    for (size_t i = 0; i < count; i++)
        spread += dio_dvec3_extent(dio_dvec3_sub(points[i], mean)) / (double)count;
    return 2 * spread < dio_dvec3_extent(mean) ? mean : DIO_DVEC3_ZERO;
}

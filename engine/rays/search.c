#include "rays/search.h"

#include "rays/kernels/ray_kernels.h"

dio_beam dio_beam_of(vec3s from, vec3s path, vec3s reach) {
    /* A little more than was asked for, so that rounding loses nothing that only just touches. */
    reach = glms_vec3_adds(reach, 1e-6f * glms_vec3_max(glms_vec3_abs(from)) + 1e-20f);
    dio_beam beam;
    for (int axis = 0; axis < 3; axis++) {
        float slowness = fabsf(path.raw[axis]) > 1e-30f ? 1 / path.raw[axis] : 1e30f;
        beam.slowness.raw[axis] = slowness;
        beam.ahead.raw[axis] = from.raw[axis] + copysignf(reach.raw[axis], slowness);
        beam.behind.raw[axis] = from.raw[axis] - copysignf(reach.raw[axis], slowness);
    }
    return beam;
}

dio_beam dio_beam_at(dio_box box) {
    return dio_beam_of(dio_box_centre(box), glms_vec3_zero(), dio_box_reach(box));
}

int32_t dio_search_next(dio_search *search, float limit) {
    return dio_ray_kernels_for(DIO_SIMD_AUTO)->next_leaf(search, limit);
}

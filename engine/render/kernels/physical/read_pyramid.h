/* read_pyramid.h: reading a picture drawn earlier, where points in view space fall in it. */
#pragma once

#include "render/kernels/physical/light_math.h"
#include "render/kernels/shade/shade.h"

static inline vlight read_level(const dio_pyramid *pyramid, vuv at, vint number) {
    enum { WORDS = sizeof(dio_pyramid_level) / sizeof(int32_t) };
    vint level = min_int(number, splat_int(pyramid->level_count - 1)), sizes[4];
    gather_quads(pyramid->levels, level * WORDS, sizes);
    vfloat scale = (vfloat)((127 - level) << 23);
    return filter_light(pyramid->floats.items, 4, sizes[2], sizes[0], clamped_texels(at.u * scale, sizes[0]),
                        clamped_texels(at.v * scale, sizes[1]));
}

/* The pyramid holds that rectangle of the view. `blur` is in pixels; under 1, only the first level is read.
 */
INLINE vlight read_pyramid(const dio_view *view, const dio_pyramid *pyramid, dio_rect rect, vtriple position,
                           vfloat blur) {
    vfloat scale =
        view->parallel ? splat(view->focal) : view->focal / max(position.z, splat(DIO_NEAR_DISTANCE));
    vuv at = {position.x * scale + ((float)view->width / 2 - (float)rect.left),
              position.y * scale + ((float)view->height / 2 - (float)rect.top)};
    if (!any(less(splat(1), blur)))
        return read_level(pyramid, at, splat_int(0));
    vfloat exact = logarithm2(clamp(blur, 1, DIO_MAX_PICTURE_SIDE), splat(1));
    vint level = __builtin_convertvector(exact, vint);
    return mix_light(read_level(pyramid, at, level), read_level(pyramid, at, level + 1),
                     exact - to_float(level));
}

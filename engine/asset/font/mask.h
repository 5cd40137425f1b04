/* mask.h: how much of each pixel a shape covers. Pixel (0, 0) has its centre at (0.5, 0.5), and y is down. */
#pragma once
#include "base/area.h"
#include "base/math.h"
#include "base/memory.h"

typedef struct dio_mask {
    dio_area area;
    uint8_t *coverage; /* rows of area.width, to free */
} dio_mask;

#define DIO_NO_CLIP ((dio_area){-(1 << 20), -(1 << 20), 1 << 21, 1 << 21})

/* A clear mask over the pixels of `clip` that lie between two corners. It may have none. */
static inline dio_mask dio_mask_create(vec2s low, vec2s high, dio_area clip) {
    float left = fmaxf(floorf(low.x), (float)clip.x), top = fmaxf(floorf(low.y), (float)clip.y);
    float right = fminf(ceilf(high.x), (float)(clip.x + clip.width));
    float bottom = fminf(ceilf(high.y), (float)(clip.y + clip.height));
    if (!(left < right && top < bottom))
        return (dio_mask){0};
    dio_area area = {(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
    return (dio_mask){area, dio_allocate((size_t)area.width, (size_t)area.height)};
}

/* A straight line with round ends. */
typedef struct dio_stroke {
    vec2s from, along;
    float reach; /* to where the coverage falls to nothing: the radius and half a pixel */
} dio_stroke;

typedef struct dio_span {
    int first, end;
} dio_span;

static inline dio_span dio_span_near(float a, float b, float reach, int first, int count) {
    return (dio_span){(int)glm_clamp(floorf(DIO_MIN(a, b) - reach), (float)first, (float)(first + count)),
                      (int)glm_clamp(ceilf(DIO_MAX(a, b) + reach), (float)first, (float)(first + count))};
}

/* The rows of `clip` that it may touch. */
static inline dio_span dio_stroke_rows(dio_stroke s, dio_area clip) {
    return dio_span_near(s.from.y, s.from.y + s.along.y, s.reach, clip.y, clip.height);
}

/* The columns of `clip` that it may touch in one row. */
static inline dio_span dio_stroke_columns(dio_stroke s, int y, dio_area clip) {
    float offset = (float)y + 0.5f - s.from.y;
    float enters = s.along.y != 0 ? glm_clamp_zo((offset - s.reach) / s.along.y) : 0;
    float leaves = s.along.y != 0 ? glm_clamp_zo((offset + s.reach) / s.along.y) : 1;
    return dio_span_near(s.from.x + enters * s.along.x, s.from.x + leaves * s.along.x, s.reach, clip.x,
                         clip.width);
}

static inline uint8_t dio_stroke_coverage(dio_stroke s, int x, int y) {
    vec2s offset = glms_vec2_sub(dio_vec2((float)x + 0.5f, (float)y + 0.5f), s.from);
    float length_squared = glms_vec2_norm2(s.along);
    float t = length_squared > 0 ? glm_clamp_zo(glms_vec2_dot(offset, s.along) / length_squared) : 0;
    return (uint8_t)(glm_clamp_zo(s.reach - glms_vec2_distance(offset, glms_vec2_scale(s.along, t))) * 255 +
                     0.5f);
}

/* Where a glyph goes in a picture. */
typedef struct dio_glyph_pose {
    vec2s corner;    /* of its line's top and its own start */
    vec2s direction; /* of the line: unit */
    float size;      /* the line's height */
} dio_glyph_pose;

/* From pixels along the line and down from its top. */
static inline vec2s dio_glyph_point(dio_glyph_pose pose, vec2s point) {
    return dio_vec2(pose.corner.x + point.x * pose.direction.x - point.y * pose.direction.y,
                    pose.corner.y + point.x * pose.direction.y + point.y * pose.direction.x);
}

/* placement.h: covering the settled objects with surfels, closely in corners and sparsely in the open. */
#pragma once
#include "light/bounce/cover/survey.h"
#include "light/bounce/illumination.h"
#include "light/bounce/work.h"

typedef DIO_ARRAY(dio_box) dio_boxes;

/* All zero is empty. */
typedef struct dio_surfel_cover {
    DIO_ARRAY(dio_surfel) surfels;
    DIO_ARRAY(uint8_t) standings;
    DIO_ARRAY(bool) is_outdoors;
    dio_surfel *as_laid; /* or NULL, if the surfels have never been mended */
    dio_surfel_index index;
    float finest;
    DIO_ARRAY(float) rooms; /* as surveyed, in no order, for the flat surfels indoors */
} dio_surfel_cover;

static inline bool dio_is_buried(const dio_surfel_cover *cover, size_t surfel) {
    return cover->standings.items[surfel] == DIO_SURFEL_BURIED;
}

/* Whether a surfel is among leaves, twigs or palings, where no blotch would show. */
static inline bool dio_is_in_thicket(const dio_surfel *surfel, bool is_outdoors) {
    return is_outdoors && dio_is_round(surfel->thinness, surfel->falloff);
}

/* Replaces the cover with one whose spacing in corners is `finest`. Gives up, and returns false, if that
 * takes more than `most` surfels. */
bool dio_cover_objects(dio_surfel_cover *cover, const dio_tracer *tracer, const dio_illumination *lighting,
                       float finest, size_t most, const dio_work *work);
/* Makes neighbours in space mostly neighbours in the list, and drops the index. */
void dio_cover_sort(dio_surfel_cover *cover);
/* Makes it ready for dio_surfel_under. */
void dio_cover_index(dio_surfel_cover *cover, dio_simd simd);
void dio_cover_free(dio_surfel_cover *cover);

typedef struct dio_area_sample {
    uint32_t triangle;
    float u, v;
} dio_area_sample;

/* Spreads samples over triangles in proportion to their weights, and returns the weights' sum. With a sum of
 * 0 there are no samples. */
float dio_spread_over(const float *weights, size_t triangle_count, dio_area_sample *samples, size_t count);

static inline vec3s dio_between_corners(const vec3s corners[3], float u, float v) {
    return glms_vec3_add(glms_vec3_scale(corners[0], 1 - u - v),
                         glms_vec3_add(glms_vec3_scale(corners[1], u), glms_vec3_scale(corners[2], v)));
}

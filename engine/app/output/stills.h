/* stills.h: single pictures on disk: writing them, and comparing one with a reference. */
#pragma once
#include "base/colour.h"
#include "base/pool.h"
#include "base/report.h"

/* Whether the name ends as a picture's does, and whether that is one of floats. */
bool dio_still_is_named(const char *path);
bool dio_still_holds_floats(const char *path);

typedef struct dio_still_kind {
    bool has_alpha; /* the picture must then be straight, and the name a PNG's */
    bool is_panorama;
} dio_still_kind;

bool dio_still_save(const char *path, dio_image picture, dio_still_kind kind, dio_pool *pool,
                    dio_report *report);
/* Takes a dio_target's light, and spoils it. */
bool dio_still_save_light(const char *path, float *light, int width, int height, bool has_alpha,
                          dio_report *report);
/* A .pfm or .exr holds the distances. In a picture the nearest is white, the farthest dark grey, and nothing
 * black.
 */
bool dio_still_save_depth(const char *path, const float *depth, int width, int height, dio_pool *pool,
                          dio_report *report);
/* The caller frees the pixels. */
bool dio_still_load(const char *path, dio_image *picture, dio_report *report);

/* From premultiplied alpha to straight, in place. */
void dio_still_straighten(dio_image picture);

typedef struct dio_difference {
    size_t pixels; /* that differ by more than the tolerance */
    int largest;   /* in any channel */
    int first_x, first_y;
} dio_difference;

/* Both pictures are one size. The reference is drawn over: red where they differ, and faint elsewhere. */
dio_difference dio_still_compare(dio_image picture, dio_image reference, int tolerance);

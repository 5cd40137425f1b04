/* model_checks.h: loading and measuring models, and building their files, for the formats' tests. */
#pragma once
#include "asset/animation/animation.h"
#include "formats/formats.h"
#include "tests/support/harness.h"

#define ASSIMP_MODELS "/usr/share/assimp/models/"

/* NULL if it is refused. `messages`, unless NULL, is set to all that was reported. */
dio_model *try_model(const char *path, const char **messages);
/* The test fails unless it loads. The caller releases it. */
dio_model *load_model(const char *path);
/* Writes the text to the path first. */
dio_model *model_from(const char *path, const char *text);
/* The test fails unless it is refused. Returns the messages. */
const char *refusal_of(const char *path);
const char *refusal_of_text(const char *path, const char *text);
/* Skips the test unless Debian's assimp-testmodels is installed. */
const char *sample_path(const char *name);

/* Of every visible part as posed. The volume is positive if the fronts are counter-clockwise. */
typedef struct model_measures {
    size_t triangles;
    double area, volume;
    dio_box box;
} model_measures;

model_measures measure_pose(const dio_player *player);
model_measures measure_model(dio_model *model);
/* Plays the clip once, and measures it that many seconds in. */
model_measures measure_clip(dio_model *model, const char *clip, double seconds);

static inline dio_mesh *first_mesh(const dio_model *model) {
    return model->parts.items[0].mesh;
}

static inline const dio_surface *surface_at(const dio_model *model, size_t polygon) {
    return &first_mesh(model)->surfaces.items[first_mesh(model)->polygons.items[polygon].surface];
}

#define assert_vector(vector, ex, ey, ez, tolerance)    \
    do {                                                \
        vec3s found = (vector);                         \
        assert_float_equal(found.x, (ex), (tolerance)); \
        assert_float_equal(found.y, (ey), (tolerance)); \
        assert_float_equal(found.z, (ez), (tolerance)); \
    } while (0)

typedef DIO_ARRAY(uint8_t) byte_builder;

/* Appends little-endian values, one for each letter: b byte, s 16 bits, i 32 bits, f float (given as a
 * double), z a string with its NUL. Spaces are ignored. */
void put(byte_builder *bytes, const char *layout, ...);
/* Appends zeros until the size is reached. */
void pad_to(byte_builder *bytes, size_t size);
/* Writes the file and empties the builder. */
void save_bytes(const char *path, byte_builder *bytes);
/* The test fails unless the file is refused when cut at each of about `cuts` places before `length`. */
void assert_refused_when_cut(const char *path, size_t length, size_t cuts);

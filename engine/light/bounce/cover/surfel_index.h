/* surfel_index.h: which surfel a point of a surface belongs to: the nearest of those that it lies on. */
#pragma once
#include "base/simd/instruction_set.h"
#include "render/bounced_light.h"

/* Surfels lie about one spacing apart, and reach this many. */
#define DIO_SURFEL_REACH 1.8f

static inline float dio_surfel_radius(const dio_surfel *surfel) {
    return 1 / sqrtf(surfel->falloff);
}

static inline float dio_surfel_spacing(const dio_surfel *surfel) {
    return dio_surfel_radius(surfel) * (1 / DIO_SURFEL_REACH);
}

/* Whether a surfel is as thick as it is wide, as those on thin and scattered things are. */
static inline bool dio_is_round(float thinness, float falloff) {
    return thinness * thinness < 1.01f * falloff;
}

/* Around the part of its disc that lies within `radius`. */
dio_box dio_surfel_box(const dio_surfel *surfel, float radius);

/* A radius, in the finest spacings. A wider surfel may reach right under a house that it never saw. */
#define DIO_WIDE_SURFEL 12

/* A point lies on a surfel that it matches better than this. */
#define DIO_LEAST_MATCH 0.45f

/* A search names the standings that it will take. */
typedef enum {
    DIO_SURFEL_PROPOSED = 0,
    DIO_SURFEL_BURIED = 1,
    DIO_SURFEL_LEAFY = 2,
    DIO_SURFEL_IN_CAVITY = 4,
    DIO_SURFEL_SOLID = 8,
} dio_surfel_standing;

/* Those that can serve a point of one kind. The coarse kinds serve only their own, since their light is far
 * from that of a wall beside them. */
static inline int dio_standings_for(dio_surfel_standing kind) {
    return kind == DIO_SURFEL_LEAFY ? DIO_SURFEL_LEAFY : (int)kind | DIO_SURFEL_SOLID;
}

typedef struct dio_surfel_leaf {
    float position[3][DIO_BRANCHING], normal[3][DIO_BRANCHING];
    float falloff[DIO_BRANCHING], thinness[DIO_BRANCHING];
    int32_t standing[DIO_BRANCHING];
    int32_t wall_count;
    float walls[DIO_SURFEL_WALLS][4][DIO_BRANCHING];
} dio_surfel_leaf;

/* All zero is an empty index. */
typedef struct dio_surfel_index {
    dio_hierarchy hierarchy;
    dio_surfel_leaf *leaves;
    DIO_ARRAY(uint32_t) places; /* of each surfel, among the hierarchy's items */
    const struct dio_surfel_kernels *kernels;
    float wide; /* DIO_WIDE_SURFEL, as a length. Only one under half that ends a search early */

    /* A hashed grid of guesses, which spares most searches. */
    const dio_surfel *surfels;
    uint32_t *guesses;
    uint32_t guess_mask;
    float cells_to_a_unit;
} dio_surfel_index;

/* Every surfel starts as merely proposed. */
void dio_surfel_index_build(dio_surfel_index *index, const dio_surfel *surfels, size_t count, float finest,
                            dio_simd simd);
void dio_surfel_index_set_standing(dio_surfel_index *index, uint32_t surfel, dio_surfel_standing standing);
/* Once the standings are final. Borrows the surfels. */
void dio_surfel_index_add_guesses(dio_surfel_index *index, const dio_surfel *surfels, float finest);
void dio_surfel_index_free(dio_surfel_index *index);

typedef struct dio_surfel_found {
    uint32_t surfel; /* or DIO_NO_ITEM */
    float squared_distance;
} dio_surfel_found;

typedef struct dio_surfel_kernels {
    /* Of those within a distance, or one that is near for its size. With `is_loose`, any surfel will do that
     * the point is not behind. */
    dio_surfel_found (*nearest)(const dio_surfel_index *index, vec3s point, vec3s normal, float within,
                                int standings, bool is_loose);
    /* From 0 to 1, however far apart they are. */
    float (*match)(const dio_surfel *surfel, vec3s point, vec3s normal);
} dio_surfel_kernels;

DIO_KERNEL_TABLES(dio_surfel_kernels, surfel_kernels)

static inline uint32_t dio_nearest_surfel(const dio_surfel_index *index, vec3s point, vec3s normal,
                                          int standings, bool is_loose) {
    return index->kernels->nearest(index, point, normal, INFINITY, standings, is_loose).surfel;
}

/* Where a ray ended: just short of a surface that faces it. */
typedef struct dio_landing {
    vec3s point, normal;
    dio_surfel_standing kind;
} dio_landing;

/* For each, the one whose light the point gives off, which is about the nearest; or DIO_NO_ITEM. Needs the
 * guesses. */
void dio_surfels_under(const dio_surfel_index *index, const dio_landing *landings, size_t count,
                       uint32_t *surfels);

static inline uint32_t dio_surfel_under(const dio_surfel_index *index, vec3s point, vec3s normal,
                                        dio_surfel_standing kind) {
    uint32_t surfel;
    dio_surfels_under(index, &(dio_landing){point, normal, kind}, 1, &surfel);
    return surfel;
}

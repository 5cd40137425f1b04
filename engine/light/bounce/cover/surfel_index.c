#include "light/bounce/cover/surfel_index.h"

#include "base/hash.h"

/* In spacings. No point that is covered lies farther from its nearest surfel. */
#define SEARCHED_REACH 1.2f

dio_box dio_surfel_box(const dio_surfel *surfel, float radius) {
    float height = DIO_LOOSE_HEIGHT / surfel->thinness;
    vec3s reach;
    for (int axis = 0; axis < 3; axis++) {
        float along = fabsf(surfel->normal.raw[axis]);
        reach.raw[axis] =
            DIO_MIN(radius * sqrtf(DIO_MAX(1 - along * along, 0)) + height * along, radius) * 1.001f;
    }
    return (dio_box){glms_vec3_sub(surfel->position, reach), glms_vec3_add(surfel->position, reach)};
}

static void store_surfel(dio_surfel_leaf *leaf, size_t lane, const dio_surfel *surfel) {
    for (int axis = 0; axis < 3; axis++) {
        leaf->position[axis][lane] = surfel->position.raw[axis];
        leaf->normal[axis][lane] = surfel->normal.raw[axis];
    }
    leaf->falloff[lane] = surfel->falloff;
    leaf->thinness[lane] = surfel->thinness;
    leaf->wall_count = DIO_MAX(leaf->wall_count, surfel->wall_count);
    for (int i = 0; i < DIO_SURFEL_WALLS; i++)
        for (int k = 0; k < 4; k++)
            leaf->walls[i][k][lane] = i < surfel->wall_count ? surfel->walls[i].raw[k] : (float)(k == 3);
}

void dio_surfel_index_build(dio_surfel_index *index, const dio_surfel *surfels, size_t count, float finest,
                            dio_simd simd) {
    dio_box *boxes = DIO_NEW(dio_box, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = dio_surfel_box(&surfels[i], SEARCHED_REACH * dio_surfel_spacing(&surfels[i]));
    dio_hierarchy_build(&index->hierarchy, boxes, count);
    free(boxes);

    size_t bytes = dio_leaf_count(&index->hierarchy) * sizeof *index->leaves;
    free(index->leaves);
    index->leaves = memset(dio_allocate_aligned(bytes), 0, bytes);
    index->kernels = dio_surfel_kernels_for(simd);
    index->wide = DIO_WIDE_SURFEL * finest;
    DIO_RESIZE(index->places, count);
    for (uint32_t place = 0; place < index->hierarchy.items.count; place++) {
        uint32_t surfel = index->hierarchy.items.items[place];
        if (surfel == DIO_NO_ITEM)
            continue;
        index->places.items[surfel] = place;
        store_surfel(&index->leaves[place / DIO_BRANCHING], place % DIO_BRANCHING, &surfels[surfel]);
    }
}

void dio_surfel_index_set_standing(dio_surfel_index *index, uint32_t surfel, dio_surfel_standing standing) {
    uint32_t place = index->places.items[surfel];
    index->leaves[place / DIO_BRANCHING].standing[place % DIO_BRANCHING] = standing;
}

void dio_surfel_index_free(dio_surfel_index *index) {
    dio_hierarchy_free(&index->hierarchy);
    free(index->leaves);
    DIO_FREE(index->places);
    free(index->guesses);
    *index = (dio_surfel_index){0};
}

/* Guesses */

/* In the finest spacings: a cell's side, and the spacing of the widest surfel that is worth its cells. */
#define CELL_SIDE 0.6f
#define WIDEST_GUESSED 12

/* Which of six ways a normal mostly faces: twice the axis, plus one if it points back. */
static int facing_of(vec3s normal) {
    vec3s size = glms_vec3_abs(normal);
    int is_z = size.z > DIO_MAX(size.x, size.y), axis = 2 * is_z + (!is_z & (size.y > size.x));
    return 2 * axis + (normal.raw[axis] < 0);
}

static int64_t cell_along(const dio_surfel_index *index, float coordinate) {
    float place = DIO_CLAMP(coordinate * index->cells_to_a_unit + 0.413f, -1e9f, 1e9f);
    return (int64_t)place - (place < 0);
}

/* Four by four cells of a surface share a cache line. */
static uint32_t slot_of(const dio_surfel_index *index, int facing, int64_t layer, int64_t u, int64_t v) {
    uint64_t hash =
        dio_hash_step((uint64_t)(layer * 8 + facing) << 40 ^ (uint64_t)(u >> 2) << 20, (uint64_t)(v >> 2));
    return ((uint32_t)hash << 4 | (uint32_t)(u & 3) << 2 | (uint32_t)(v & 3)) & index->guess_mask;
}

/* Offers the surfel to each cell that its middle passes through. The nearest wins. */
static void offer_guess(dio_surfel_index *index, uint32_t number, float *distances) {
    const dio_surfel *surfel = &index->surfels[number];
    int facing = facing_of(surfel->normal), up = facing / 2, across = (up + 1) % 3, along = (up + 2) % 3;
    const float *at = surfel->position.raw, *normal = surfel->normal.raw;
    float side = 1 / index->cells_to_a_unit, reach = dio_surfel_spacing(surfel);
    for (int64_t u = cell_along(index, at[across] - reach); u <= cell_along(index, at[across] + reach); u++)
        for (int64_t v = cell_along(index, at[along] - reach); v <= cell_along(index, at[along] + reach);
             v++) {
            float x = ((float)u + 0.087f) * side - at[across], y = ((float)v + 0.087f) * side - at[along];
            float rise = -(x * normal[across] + y * normal[along]) / normal[up],
                  distance = x * x + y * y + rise * rise;
            uint32_t slot = slot_of(index, facing, cell_along(index, at[up] + rise), u, v);
            if (distance < 1.2f * reach * reach &&
                (index->guesses[slot] == DIO_NO_ITEM || distance < distances[slot])) {
                index->guesses[slot] = number;
                distances[slot] = distance;
            }
        }
}

static float cells_wanted(const dio_surfel_index *index, uint32_t number) {
    uint32_t place = index->places.items[number];
    float width = dio_surfel_spacing(&index->surfels[number]) * index->cells_to_a_unit;
    int standing = index->leaves[place / DIO_BRANCHING].standing[place % DIO_BRANCHING];
    return standing & (DIO_SURFEL_SOLID | DIO_SURFEL_IN_CAVITY) && width < WIDEST_GUESSED / CELL_SIDE
               ? width * width
               : 0;
}

void dio_surfel_index_add_guesses(dio_surfel_index *index, const dio_surfel *surfels, float finest) {
    index->surfels = surfels;
    index->cells_to_a_unit = 1 / (CELL_SIDE * finest);
    double cells = 16;
    for (uint32_t i = 0; i < index->places.count; i++)
        cells += cells_wanted(index, i);
    size_t slots = dio_hash_slots((size_t)DIO_MIN(5 * cells, 2e7));
    index->guess_mask = (uint32_t)slots - 1;
    free(index->guesses);
    index->guesses = memset(dio_allocate_aligned(slots * sizeof(uint32_t)), 0xff, slots * sizeof(uint32_t));
    float *distances = DIO_NEW(float, slots);
    for (uint32_t i = 0; i < index->places.count; i++)
        if (cells_wanted(index, i) > 0)
            offer_guess(index, i, distances);
    free(distances);
}

static const uint32_t *guess_for(const dio_surfel_index *index, const dio_landing *at) {
    int facing = facing_of(at->normal), up = facing / 2;
    return &index->guesses[slot_of(index, facing, cell_along(index, at->point.raw[up]),
                                   cell_along(index, at->point.raw[(up + 1) % 3]),
                                   cell_along(index, at->point.raw[(up + 2) % 3]))];
}

static bool is_good_guess(const dio_surfel_index *index, uint32_t number, const dio_landing *at) {
    if (number == DIO_NO_ITEM || at->kind == DIO_SURFEL_LEAFY)
        return false;
    const dio_surfel *surfel = &index->surfels[number];
    return (!surfel->is_last_resort || at->kind == DIO_SURFEL_IN_CAVITY) &&
           glms_vec3_distance2(at->point, surfel->position) * surfel->falloff < 0.5f &&
           index->kernels->match(surfel, at->point, at->normal) > DIO_LEAST_MATCH;
}

/* A poor match close by is better than a good one far off, which may be outside the house. */
static uint32_t best_match(const dio_surfel_index *index, vec3s point, vec3s normal, int standings) {
    dio_surfel_found good = index->kernels->nearest(index, point, normal, INFINITY, standings, false);
    if (good.surfel == DIO_NO_ITEM || sqrtf(good.squared_distance) < index->wide)
        return good.surfel;
    uint32_t poor =
        index->kernels->nearest(index, point, normal, index->wide / 3, standings | DIO_SURFEL_BURIED, true)
            .surfel;
    return poor == DIO_NO_ITEM ? good.surfel : poor;
}

/* Tries ever worse matches. A leaf lies on no surfel, so it starts with loose ones. */
static uint32_t search_for(const dio_surfel_index *index, vec3s point, vec3s normal,
                           dio_surfel_standing kind) {
    bool is_leafy = kind == DIO_SURFEL_LEAFY;
    uint32_t found = is_leafy ? dio_nearest_surfel(index, point, normal, DIO_SURFEL_LEAFY, true)
                              : best_match(index, point, normal, dio_standings_for(kind));
    if (found == DIO_NO_ITEM && !is_leafy)
        found = dio_nearest_surfel(index, point, normal, DIO_SURFEL_BURIED | DIO_SURFEL_IN_CAVITY, false);
    if (found == DIO_NO_ITEM)
        found = dio_nearest_surfel(index, point, normal, kind | DIO_SURFEL_SOLID, true);
    if (found == DIO_NO_ITEM && !is_leafy)
        found = dio_nearest_surfel(index, point, normal, DIO_SURFEL_LEAFY, true);
    return found;
}

/* In stages, so that all the landings wait for memory together. */
void dio_surfels_under(const dio_surfel_index *index, const dio_landing *landings, size_t count,
                       uint32_t *surfels) {
    for (size_t i = 0; i < count; i++)
        surfels[i] = *guess_for(index, &landings[i]);
    for (size_t i = 0; i < count; i++)
        if (surfels[i] != DIO_NO_ITEM) {
            __builtin_prefetch(&index->surfels[surfels[i]]);
            __builtin_prefetch(&index->surfels[surfels[i]].walls[1]);
        }
    for (size_t i = 0; i < count; i++)
        if (!is_good_guess(index, surfels[i], &landings[i]))
            surfels[i] = search_for(index, landings[i].point, landings[i].normal, landings[i].kind);
}

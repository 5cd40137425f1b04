/* A patch grows a vertex at a time, taking the one that completes the most triangles and, among
 * equals, the one that has waited longest. On a regular mesh that winds outward into a hexagon, which
 * holds the most triangles, and follows the curvature wherever the tessellation does. */
#include "render/clusters/patches.h"

#include <string.h>

enum {
    MOST_CANDIDATES = 128,
    MOST_SPOKES = 64, /* triangles looked at around a vertex, so that the hub of a huge fan is cheap */
    SEED_WINDOW = 64, /* triangles looked at for a place to carry on from */
    /* A nearly full patch stops here rather than spill a few triangles into one more vector. */
    WHOLE_VECTORS = 6 * DIO_ROW_PADDING,
    NEARLY_FULL = DIO_CLUSTER_VERTICES - 6,
};

typedef struct vertex {
    uint32_t first_spoke, spoke_count; /* its triangles, from which used ones are dropped when met */
    uint32_t unused;                   /* how many of them are in no patch yet */
    uint32_t gain;                     /* how many lack only this vertex */
    uint32_t slot;                     /* its place in the patch plus 1, or 0 */
} vertex;

typedef struct grower {
    const uint32_t *indices, *order;
    const vec3s *positions;
    uint32_t triangle_count;
    bool keeps_tight;
    uint32_t first_unused; /* a place in `order` */
    vertex *vertices;
    uint32_t *spokes;
    bool *used;

    dio_patch *patch;
    uint32_t candidates[MOST_CANDIDATES]; /* the vertices with a gain, oldest first */
    int candidate_count;
} grower;

static const uint32_t *corners_of(const grower *state, uint32_t triangle) {
    return state->indices + 3 * (size_t)triangle;
}

static void list_spokes(grower *state, uint32_t vertex_count) {
    for (uint32_t i = 0; i < 3 * state->triangle_count; i++)
        state->vertices[state->indices[i]].unused++;
    for (uint32_t i = 1; i < vertex_count; i++)
        state->vertices[i].first_spoke = state->vertices[i - 1].first_spoke + state->vertices[i - 1].unused;
    for (uint32_t i = 0; i < 3 * state->triangle_count; i++) {
        vertex *hub = &state->vertices[state->indices[i]];
        state->spokes[hub->first_spoke + hub->spoke_count++] = i / 3;
    }
}

static void take_triangle(grower *state, uint32_t triangle) {
    dio_patch *patch = state->patch;
    if (state->used[triangle] || patch->triangle_count == DIO_CLUSTER_TRIANGLES)
        return;
    for (int k = 0; k < 3; k++) {
        vertex *corner = &state->vertices[corners_of(state, triangle)[k]];
        patch->corners[patch->triangle_count][k] = (uint8_t)(corner->slot - 1);
        corner->unused--;
    }
    patch->triangles[patch->triangle_count++] = triangle;
    state->used[triangle] = true;
}

static int count_missing(const grower *state, uint32_t triangle, uint32_t *one_missing) {
    int missing = 0;
    for (int k = 0; k < 3; k++) {
        uint32_t index = corners_of(state, triangle)[k];
        bool is_missing = !state->vertices[index].slot;
        missing += is_missing;
        *one_missing = is_missing ? index : *one_missing;
    }
    return missing;
}

static void add_gain(grower *state, uint32_t index) {
    vertex *candidate = &state->vertices[index];
    if (!candidate->gain && state->candidate_count == MOST_CANDIDATES)
        return;
    if (!candidate->gain++)
        state->candidates[state->candidate_count++] = index;
}

static void take_vertex(grower *state, uint32_t index) {
    dio_patch *patch = state->patch;
    vertex *hub = &state->vertices[index];
    if (hub->slot)
        return;
    patch->vertices[patch->vertex_count++] = index;
    hub->slot = patch->vertex_count;
    patch->box = dio_box_add(patch->box, state->positions[index]);
    uint32_t *spokes = state->spokes + hub->first_spoke, other = 0;
    for (uint32_t i = 0; i < hub->spoke_count && i < MOST_SPOKES;) {
        if (state->used[spokes[i]]) {
            spokes[i] = spokes[--hub->spoke_count];
            continue;
        }
        int missing = count_missing(state, spokes[i], &other);
        if (missing == 0)
            take_triangle(state, spokes[i]);
        else if (missing == 1)
            add_gain(state, other);
        i++;
    }
}

/* A vertex that would be finished with counts for more, so that no scraps are left behind. */
static uint32_t worth(const vertex *candidate) {
    return candidate->gain + (candidate->gain >= candidate->unused);
}

static bool take_best_candidate(grower *state) {
    int best = 0;
    uint32_t best_worth = 0;
    for (int i = 0; i < state->candidate_count; i++) {
        uint32_t own = worth(&state->vertices[state->candidates[i]]);
        best = own > best_worth ? i : best;
        best_worth = DIO_MAX(own, best_worth);
    }
    uint32_t index = state->candidates[best];
    const dio_patch *patch = state->patch;
    if (patch->vertex_count >= NEARLY_FULL && patch->triangle_count <= WHOLE_VECTORS &&
        patch->triangle_count + state->vertices[index].gain > WHOLE_VECTORS)
        return false;
    memmove(state->candidates + best, state->candidates + best + 1,
            (--state->candidate_count - best) * sizeof index);
    state->vertices[index].gain = 0;
    take_vertex(state, index);
    return true;
}

static uint32_t nearest_seed(const grower *state) {
    vec3s middle = dio_box_centre(state->patch->box);
    uint32_t first = state->first_unused, best = state->order[first];
    float least = INFINITY;
    for (uint32_t i = first; i < DIO_MIN(first + SEED_WINDOW, state->triangle_count); i++) {
        uint32_t triangle = state->order[i];
        if (state->used[triangle])
            continue;
        float distance = glms_vec3_distance2(middle, state->positions[corners_of(state, triangle)[0]]);
        if (distance < least) {
            least = distance;
            best = triangle;
        }
    }
    return best;
}

/* On average, a box covers a share of the screen that goes with its area. */
static float area_of(dio_box box) {
    vec3s reach = dio_box_reach(box);
    return reach.x * reach.y + reach.y * reach.z + reach.z * reach.x;
}

static bool is_smaller_together(const grower *state, uint32_t seed) {
    dio_box own = DIO_EMPTY_BOX, rest = state->patch->box;
    for (int k = 0; k < 3; k++)
        own = dio_box_add(own, state->positions[corners_of(state, seed)[k]]);
    return area_of(dio_box_join(own, rest)) <= area_of(own) + area_of(rest);
}

static bool is_worth_the_jump(const grower *state, uint32_t seed) {
    const dio_patch *patch = state->patch;
    uint32_t ignored = 0;
    if (patch->vertex_count + count_missing(state, seed, &ignored) > DIO_CLUSTER_VERTICES - 1)
        return false;
    if (state->keeps_tight)
        return is_smaller_together(state, seed);
    dio_box grown = dio_box_add(patch->box, state->positions[corners_of(state, seed)[0]]);
    return patch->vertex_count < DIO_CLUSTER_VERTICES / 2 ||
           glms_vec3_norm2(dio_box_reach(grown)) <= 4 * glms_vec3_norm2(dio_box_reach(patch->box));
}

static bool any_unused(grower *state) {
    while (state->first_unused < state->triangle_count && state->used[state->order[state->first_unused]])
        state->first_unused++;
    return state->first_unused < state->triangle_count;
}

static void take_seed(grower *state, uint32_t seed) {
    for (int k = 0; k < 3; k++)
        take_vertex(state, corners_of(state, seed)[k]);
    take_triangle(state, seed);
    int kept = 0;
    for (int i = 0; i < state->candidate_count; i++) {
        vertex *candidate = &state->vertices[state->candidates[i]];
        if (candidate->slot)
            candidate->gain = 0;
        else
            state->candidates[kept++] = state->candidates[i];
    }
    state->candidate_count = kept;
}

static bool grow_once(grower *state) {
    if (state->patch->vertex_count == DIO_CLUSTER_VERTICES ||
        state->patch->triangle_count == DIO_CLUSTER_TRIANGLES)
        return false;
    if (state->candidate_count)
        return take_best_candidate(state);
    if (!any_unused(state))
        return false;
    uint32_t seed = nearest_seed(state);
    if (!is_worth_the_jump(state, seed))
        return false;
    take_seed(state, seed);
    return true;
}

static void grow_patch(grower *state, dio_patch *patch) {
    patch->vertex_count = patch->triangle_count = 0;
    patch->box = DIO_EMPTY_BOX;
    state->patch = patch;
    take_seed(state, state->order[state->first_unused]);
    while (grow_once(state))
        continue;
    for (int i = 0; i < patch->vertex_count; i++)
        state->vertices[patch->vertices[i]].slot = 0;
    while (state->candidate_count)
        state->vertices[state->candidates[--state->candidate_count]].gain = 0;
}

dio_patches dio_patches_grow(const uint32_t *indices, const uint32_t *order, uint32_t triangle_count,
                             const vec3s *positions, uint32_t vertex_count, bool keeps_tight) {
    grower state = {.indices = indices,
                    .order = order,
                    .positions = positions,
                    .triangle_count = triangle_count,
                    .keeps_tight = keeps_tight,
                    .vertices = DIO_NEW(vertex, vertex_count),
                    .spokes = DIO_NEW(uint32_t, 3 * (size_t)triangle_count),
                    .used = DIO_NEW(bool, triangle_count)};
    list_spokes(&state, vertex_count);
    dio_patches patches = {0};
    while (any_unused(&state)) {
        DIO_RESIZE(patches, patches.count + 1);
        grow_patch(&state, &DIO_LAST(patches));
    }
    free(state.vertices);
    free(state.spokes);
    free(state.used);
    return patches;
}

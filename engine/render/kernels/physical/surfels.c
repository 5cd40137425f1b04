/* A point's irradiance is the weighted mean of the surfels that it lies on.
 *
 * A chunk walks the hierarchy once, with its vectors' boxes in the lanes. The walk has a fixed order, and a
 * surfel that is skipped would have added nothing, so a point's sum does not depend on its company. */
#include "render/kernels/physical/bounced.h"
#include "render/kernels/physical/surfel_match.h"

/* Points that match their surfels less well than this take some light from any that are near. */
#define POOR_FIT 0.004f
/* A thing that shades a surface also lights it a little. */
#define DARKEST_CONTACT 0.85f
/* Close by, a thing hides more than the sum of its parts says. */
#define NEARNESS_GAIN 3.0f

typedef struct reading {
    const dio_bounced_light *light;
    const indirect_query *at;
    probe_shares *shares; /* or NULL */
    vtriple positions[CHUNK];
    ALIGNED float least[3][CHUNK], most[3][CHUNK]; /* each vector's box */

    vfloat scales[CHUNK]; /* of the weights in this pass; 0 for points that take no part */
    vtriple sums[CHUNK];
    vfloat weights[CHUNK], fits[CHUNK], occlusions[CHUNK];
} reading;

INLINE float least_across(vfloat values) {
    typedef float quad __attribute__((vector_size(16)));
    quad least;
    memcpy(&least, &values, sizeof least);
#pragma GCC unroll 4
    for (int first = 4; first < LANES; first += 4)
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            least[k] = DIO_MIN(least[k], values[first + k]);
    float low = DIO_MIN(least[0], least[1]), high = DIO_MIN(least[2], least[3]);
    return DIO_MIN(low, high);
}

/* Those of the vectors whose boxes meet this one. */
INLINE unsigned vectors_in(const reading *r, vtriple least, vtriple most, unsigned vectors) {
    unsigned apart = 0;
#pragma GCC unroll 4
    for (int first = 0; first < CHUNK; first += LANES) {
        vtriple below = subtract3(least, load3(r->most[0] + first, CHUNK));
        vtriple above = subtract3(load3(r->least[0] + first, CHUNK), most);
        apart |= mask_bits(less(splat(0), max(peak_of(below), peak_of(above)))) << first;
    }
    return vectors & ~apart;
}

/* The same for a surfel's sphere. */
INLINE unsigned vectors_near(const reading *r, const dio_surfel *surfel, unsigned vectors) {
    vtriple centre = splat3(surfel->position.raw);
    unsigned near = 0;
#pragma GCC unroll 4
    for (int first = 0; first < CHUNK; first += LANES) {
        vtriple nearest = {max(min(centre.x, load(r->most[0] + first)), load(r->least[0] + first)),
                           max(min(centre.y, load(r->most[1] + first)), load(r->least[1] + first)),
                           max(min(centre.z, load(r->most[2] + first)), load(r->least[2] + first))};
        vtriple gap = subtract3(nearest, centre);
        near |= mask_bits(less(dot3(gap, gap) * surfel->falloff, splat(1))) << first;
    }
    return vectors & near;
}

static vfloat *slot_for(reading *r, int32_t probe) {
    int slot = 1 + probe;
    uint64_t *word = &r->shares->used[slot / 64], bit = (uint64_t)1 << slot % 64;
    if (!(*word & bit))
        memset(r->shares->slots[slot], 0, sizeof r->shares->slots[slot]);
    *word |= bit;
    return r->shares->slots[slot];
}

typedef enum { CLOSELY, LOOSELY, ON_A_MOVER } matching;

INLINE void add_surfel(reading *r, const dio_surfel *surfel, const dio_surfel_light *light, unsigned vectors,
                       matching how) {
    vtriple normal = splat3(surfel->normal.raw), centre = splat3(surfel->position.raw);
    vfloat thinness = splat(surfel->thinness), *slot = NULL;
    float strength = surfel->strength * light->exposure;
    EACH_BIT (i, vectors) {
        vtriple offset = subtract3(r->positions[i], centre), face = r->at->face_normals[i];
        vfloat fit = radial_weight(splat(surfel->falloff), offset);
        if (how == ON_A_MOVER) { /* which has few, so every one has some say */
            vfloat facing = dot3(normal, face) + 1.1f;
            fit = (fit + 1e-4f) * (surface_match(normal, thinness, offset, face) + 2e-4f * facing * facing);
        } else {
            fit *= (how == LOOSELY ? loose_match : surface_match)(normal, thinness, offset, face);
        }
        fit *= r->scales[i];
        if (!any(less(splat(0), fit)))
            continue;
        if (surfel->wall_count)
            fit *= clear_of_walls(surfel, offset);
        vfloat weight = fit * strength;
        vfloat change =
            dot3(splat3(light->gradient.raw), offset) + dot3(splat3(light->tilt.raw), r->at->normals[i]);
        r->sums[i] =
            add_scaled3(r->sums[i], splat3(light->irradiance.raw), weight * max(1 + change, splat(0.1f)));
        r->weights[i] += weight;
        r->fits[i] += fit * light->exposure;
        if (r->shares) {
            slot = slot ? slot : slot_for(r, light->probe);
            slot[i] += weight * light->openness;
        }
    }
}

/* Seen from any side, a convex thing hides a quarter of its surface's area, and so does each part of it. */
static void add_occlusion(reading *r, const dio_lit_mover *mover, unsigned vectors) {
    const dio_occluder *first = r->light->occluders + mover->first_occluder;
    EACH_BIT (i, vectors) {
        vtriple from_centre = subtract3(r->positions[i], splat3(mover->centre.raw));
        vfloat fade =
            max(1 - dot3(from_centre, from_centre) / (mover->reach * mover->reach), splat(0)) * r->scales[i];
        if (!any(less(splat(0), fade)))
            continue;
        vfloat hidden = splat(0);
        for (const dio_occluder *part = first; part < first + mover->occluder_count; part++) {
            vtriple toward = subtract3(splat3(part->position.raw), r->positions[i]);
            vfloat squared = dot3(toward, toward) + 0.35f * part->area;
            hidden += max(dot3(toward, r->at->face_normals[i]), splat(0)) *
                      (part->area * (1 / (4 * 3.14159f))) / (squared * root(squared));
        }
        hidden *= 1 + NEARNESS_GAIN * hidden;
        r->occlusions[i] += hidden * fade;
    }
}

typedef enum { FOR_SURFELS, FOR_LOOSE_SURFELS, FOR_OCCLUDERS } purpose;

INLINE void walk(reading *r, const dio_hierarchy *hierarchy, unsigned vectors, purpose why) {
    struct {
        int32_t child;
        unsigned vectors;
    } stack[DIO_HIERARCHY_STACK], top = {0, vectors};
    stack[0] = top;
    for (int depth = vectors && hierarchy->count; depth > 0;) {
        top = stack[--depth];
        if (top.child >= 0) {
            const dio_branch *branch = &hierarchy->branches.items[top.child];
            for (int i = 0; i < DIO_BRANCHING && branch->children[i]; i++) {
                const float(*bounds)[2][DIO_BRANCHING] = branch->bounds;
                stack[depth].child = branch->children[i];
                stack[depth].vectors = vectors_in(
                    r, (vtriple){splat(bounds[0][0][i]), splat(bounds[1][0][i]), splat(bounds[2][0][i])},
                    (vtriple){splat(bounds[0][1][i]), splat(bounds[1][1][i]), splat(bounds[2][1][i])},
                    top.vectors);
                depth += stack[depth].vectors != 0;
            }
            continue;
        }
        DIO_EACH_ITEM (item, hierarchy, ~top.child) {
            if (why == FOR_OCCLUDERS) {
                add_occlusion(r, &r->light->movers[*item], top.vectors);
                continue;
            }
            const dio_surfel *surfel = &r->light->surfels[*item];
            unsigned near = vectors_near(r, surfel, top.vectors);
            if (near && r->light->lights[*item].exposure > 0)
                add_surfel(r, surfel, &r->light->lights[*item], near, why == FOR_SURFELS ? CLOSELY : LOOSELY);
        }
    }
}

static void locate(reading *r, const dio_view *view) {
    const indirect_query *at = r->at;
    const float eye[3] = {(float)view->eye[0], (float)view->eye[1], (float)view->eye[2]},
                back[3] = {(float)-view->axes[2][0], (float)-view->axes[2][1], (float)-view->axes[2][2]};
    for (int i = 0; i < at->count; i++) {
        vtriple to_eye = view->parallel ? splat3(back) : unit3(subtract3(splat3(eye), at->positions[i]));
        vtriple position = r->positions[i] = add_scaled3(at->positions[i], to_eye, splat(r->light->lift));
        const vfloat rows[3] = {position.x, position.y, position.z};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            r->least[axis][i] = least_across(rows[axis]);
            r->most[axis][i] = -least_across(-rows[axis]);
        }
        r->sums[i] = same3(splat(0));
        r->weights[i] = r->fits[i] = r->occlusions[i] = splat(0);
    }
    for (int i = at->count; i < CHUNK; i++)
        for (int axis = 0; axis < 3; axis++)
            r->least[axis][i] = r->most[axis][i] = 0;
}

/* Has the next pass take the points on one mover, or with -1 those on none. Returns their vectors. */
static unsigned choose_points(reading *r, const vint movers[CHUNK], int32_t mover) {
    unsigned vectors = 0;
    for (int i = 0; i < r->at->count; i++) {
        vmask is_chosen = equal_int(movers[i], splat_int(mover));
        r->scales[i] = pick(is_chosen, splat(1), splat(0));
        vectors |= (unsigned)any(is_chosen) << i;
    }
    return vectors;
}

static void read_movers(reading *r, vint movers[CHUNK]) {
    for (int first = 0; first < r->at->count; first++)
        for (int32_t number; (number = greatest_lane(movers[first])) >= 0;) {
            const dio_lit_mover *mover = &r->light->movers[number];
            unsigned vectors = choose_points(r, movers, number);
            for (uint32_t i = mover->first_surfel; i < mover->first_surfel + mover->surfel_count; i++)
                add_surfel(r, &r->light->mover_surfels[i], &r->light->mover_lights[i], vectors, ON_A_MOVER);
            EACH_BIT (i, vectors)
                movers[i] = pick_int(equal_int(movers[i], splat_int(number)), splat_int(-2), movers[i]);
        }
}

static void read_settled(reading *r, unsigned vectors) {
    if (r->light->mover_of_instance)
        walk(r, r->light->mover_hierarchy, vectors, FOR_OCCLUDERS);
    walk(r, r->light->hierarchy, vectors, FOR_SURFELS);
    unsigned wanting = 0;
    EACH_BIT (i, vectors) {
        r->scales[i] *= max(POOR_FIT - r->fits[i], splat(0));
        wanting |= (unsigned)any(less(splat(0), r->scales[i])) << i;
    }
    if (wanting)
        walk(r, r->light->hierarchy, wanting, FOR_LOOSE_SURFELS);
}

void read_surfels(const dio_pass *pass, const indirect_query *at, vtriple irradiance[CHUNK],
                  probe_shares *shares) {
    reading r;
    r.light = pass->frame->bounced;
    r.at = at;
    r.shares = at->reflection_count ? shares : NULL;
    memset(shares->used, 0, sizeof shares->used);
    locate(&r, &pass->view);
    vint movers[CHUNK];
    for (int i = 0; i < at->count; i++)
        movers[i] = r.light->mover_of_instance ? gather_int(r.light->mover_of_instance, at->instances[i])
                                               : splat_int(-1);
    read_settled(&r, choose_points(&r, movers, -1));
    if (r.light->mover_of_instance)
        read_movers(&r, movers);

    for (int i = 0; i < at->count; i++) {
        r.scales[i] = (1 - DARKEST_CONTACT * min(r.occlusions[i], splat(1))) / (r.weights[i] + 1e-30f);
        irradiance[i] = scale3(r.sums[i], r.scales[i]);
    }
    EACH_PROBE_SLOT (slot, shares)
        for (int i = 0; i < at->count; i++)
            shares->slots[slot][i] *= r.scales[i];
}

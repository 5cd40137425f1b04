/* A point's irradiance is the weighted mean of the surfels that it lies on.
 *
 * A chunk walks the hierarchy once, with its vectors' boxes in the lanes. The walk has a fixed order, and a
 * surfel that is skipped would have added nothing, so a point's sum does not depend on its company. */
#include "render/kernels/physical/bounced.h"
#include "render/kernels/physical/surfel_match.h"

/* Points that match their surfels less well than this take some light from any that are near. */
#define POOR_FIT 0.004f
#define NO_FIT 1e-5f
/* Contact shadows. These were fitted to solved ones: by a window, under a panel or a lamp, and outdoors. */
#define DARKEST_CONTACT 0.85f
#define NEARNESS_GAIN 3.0f /* close by, a thing hides more than the sum of its parts says */
#define LOBE_PEAK 20.0f

enum { MOST_CANDIDATES = 128 };

typedef struct reading {
    const dio_bounced_light *light;
    const indirect_query *at;
    probe_shares *shares; /* or NULL */
    vtriple positions[CHUNK];
    ALIGNED float least[3][CHUNK], most[3][CHUNK]; /* each vector's box */
    float box[2][3];
    float facings[3][2]; /* the least and greatest of the normals */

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

/* A bit for each child whose box meets the whole chunk's. Lanes past the eighth read the next row. */
INLINE unsigned children_near(const reading *r, const dio_branch *branch) {
    unsigned apart = 0;
#pragma GCC unroll 2
    for (int first = 0; first < DIO_BRANCHING; first += LANES) {
        vtriple below = subtract3(load3(branch->bounds[0][0] + first, 2 * DIO_BRANCHING), splat3(r->box[1]));
        vtriple above = subtract3(splat3(r->box[0]), load3(branch->bounds[0][1] + first, 2 * DIO_BRANCHING));
        apart |= mask_bits(less(splat(0), max(peak_of(below), peak_of(above)))) << first;
    }
    return ~apart & ((1u << DIO_BRANCHING) - 1);
}

/* Those of the vectors whose boxes meet a child's. */
INLINE unsigned vectors_in(const reading *r, const dio_branch *branch, int child, unsigned vectors) {
    const float(*bounds)[2][DIO_BRANCHING] = branch->bounds;
    vtriple least = {splat(bounds[0][0][child]), splat(bounds[1][0][child]), splat(bounds[2][0][child])},
            most = {splat(bounds[0][1][child]), splat(bounds[1][1][child]), splat(bounds[2][1][child])};
    unsigned apart = 0;
#pragma GCC unroll 4
    for (int first = 0; first < CHUNK; first += LANES) {
        vtriple below = subtract3(least, load3(r->most[0] + first, CHUNK));
        vtriple above = subtract3(load3(r->least[0] + first, CHUNK), most);
        apart |= mask_bits(less(splat(0), max(peak_of(below), peak_of(above)))) << first;
    }
    return vectors & ~apart;
}

/* Whether any point might face near enough the surfel's way. */
INLINE bool may_face(const reading *r, const dio_surfel *surfel) {
    float most = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        most += surfel->normal.raw[axis] * r->facings[axis][surfel->normal.raw[axis] > 0];
    return most > LEAST_FACING - 0.01f;
}

/* Those of the vectors whose boxes meet a surfel's sphere, up to `height` thicknesses from its plane. */
INLINE unsigned vectors_near(const reading *r, const dio_surfel *surfel, float height, unsigned vectors) {
    vtriple centre = splat3(surfel->position.raw), normal = splat3(surfel->normal.raw);
    unsigned near = 0;
#pragma GCC unroll 4
    for (int first = 0; first < CHUNK; first += LANES) {
        vtriple low = subtract3(load3(r->least[0] + first, CHUNK), centre),
                high = subtract3(load3(r->most[0] + first, CHUNK), centre);
        vtriple gap = {max(min(splat(0), high.x), low.x), max(min(splat(0), high.y), low.y),
                       max(min(splat(0), high.z), low.z)};
        low = multiply3(low, normal);
        high = multiply3(high, normal);
        vfloat lowest = min(low.x, high.x) + min(low.y, high.y) + min(low.z, high.z),
               highest = max(low.x, high.x) + max(low.y, high.y) + max(low.z, high.z);
        near |= mask_bits(less(dot3(gap, gap) * surfel->falloff, splat(1)) &
                          less(max(lowest, -highest) * surfel->thinness, splat(height)))
                << first;
    }
    return vectors & near;
}

static vfloat *slot_for(reading *r, int32_t probe) {
    int slot = 1 + probe;
    uint32_t *word = &r->shares->used[slot / 32], bit = 1u << slot % 32;
    if (!(*word & bit))
        memset(r->shares->slots[slot], 0, sizeof r->shares->slots[slot]);
    *word |= bit;
    return r->shares->slots[slot];
}

typedef enum { CLOSELY, LOOSELY, ANYHOW } matching;

INLINE void add_surfel(reading *restrict r, const dio_surfel *restrict surfel,
                       const dio_surfel_light *restrict light, unsigned vectors, matching how) {
    vtriple normal = splat3(surfel->normal.raw), centre = splat3(surfel->position.raw);
    vfloat thinness = splat(surfel->thinness), *slot = r->shares ? slot_for(r, light->probe) : NULL;
    float strength = surfel->strength * light->exposure;
    EACH_BIT (i, vectors) {
        vtriple offset = subtract3(r->positions[i], centre), face = r->at->face_normals[i];
        vfloat fit = r->scales[i];
        if (how == ANYHOW) {
            vfloat facing = dot3(normal, face) + 1.1f, spread = 1 + dot3(offset, offset) * surfel->falloff;
            fit *= facing * facing / (spread * spread);
        } else {
            fit *= radial_weight(splat(surfel->falloff), offset) *
                   (how == LOOSELY ? loose_match : surface_match)(normal, thinness, offset, face);
        }
        if (surfel->wall_count && how != ANYHOW)
            fit *= clear_of_walls(surfel, offset);
        vfloat weight = fit * strength;
        vfloat change =
            dot3(splat3(light->gradient.raw), offset) + dot3(splat3(light->tilt.raw), r->at->normals[i]);
        r->sums[i] =
            add_scaled3(r->sums[i], splat3(light->irradiance.raw), weight * max(1 + change, splat(0.1f)));
        r->weights[i] += weight;
        r->fits[i] += fit * light->exposure;
        if (slot)
            slot[i] += weight * light->openness;
    }
}

/* Seen from any side, a convex thing hides a quarter of its surface's area, and so does each part of it. The
 * light is taken to be partly even and partly one lobe, so that a shadow falls away from a window. */
static void add_occlusion(reading *r, const dio_lit_mover *mover, unsigned vectors) {
    const dio_occluder *first = r->light->occluders + mover->first_occluder;
    vtriple toward_light = splat3(mover->toward_light.raw);
    float unreflected = 1.2f - 0.7f * mover->albedo;
    EACH_BIT (i, vectors) {
        vtriple from_centre = subtract3(r->positions[i], splat3(mover->centre.raw)),
                face = r->at->face_normals[i];
        vfloat fade =
            max(1 - dot3(from_centre, from_centre) / (mover->reach * mover->reach), splat(0)) * r->scales[i];
        if (!any(less(splat(0), fade)))
            continue;
        vfloat hidden = splat(0), of_lobe = splat(0);
        for (const dio_occluder *part = first; part < first + mover->occluder_count; part++) {
            vtriple toward = subtract3(splat3(part->position.raw), r->positions[i]);
            vfloat inverse = inverse_root(dot3(toward, toward) + 0.35f * part->area);
            vfloat share = max(dot3(toward, face), splat(0)) * (part->area * (1 / (4 * 3.14159f))) *
                           (inverse * inverse * inverse);
            vfloat lobe = 0.5f + 0.5f * inverse * dot3(toward, toward_light);
            lobe *= lobe;
            lobe *= lobe;
            hidden += share;
            of_lobe += share * lobe * lobe;
        }
        /* An open sky is directed too, and yet is even to the ground that faces it. */
        vfloat facing = dot3(toward_light, face), overhead = facing * facing * max(facing, splat(0));
        vfloat direct = mover->directness * (1 - overhead);
        vfloat shade = (1 - direct) * unreflected * hidden + direct * LOBE_PEAK * of_lobe;
        vfloat unshaded = max(1 - direct + direct * 4 * facing, splat(0.3f));
        r->occlusions[i] += shade * (1 + NEARNESS_GAIN * hidden) * fade / unshaded;
    }
}

typedef enum { FOR_SURFELS, FOR_LOOSE_SURFELS, FOR_OCCLUDERS } purpose;

/* Surfels wait here while they come into the cache, and are then sifted without a branch. */
typedef struct candidates {
    int count;
    int32_t surfels[MOST_CANDIDATES];
    unsigned vectors[MOST_CANDIDATES];
} candidates;

INLINE const dio_surfel *surfels_for(const reading *r, purpose why) {
    return why == FOR_SURFELS ? r->light->cut_surfels : r->light->surfels;
}

INLINE void add_candidates(reading *r, candidates *c, purpose why) {
    const dio_surfel *surfels = surfels_for(r, why);
    int kept = 0;
    for (int i = 0; i < c->count; i++) {
        int32_t number = c->surfels[kept] = c->surfels[i];
        c->vectors[kept] = c->vectors[i];
        kept += why != FOR_SURFELS || may_face(r, &surfels[number]);
    }
    c->count = 0;
    for (int i = 0; i < kept; i++) {
        int32_t number = c->surfels[c->count] = c->surfels[i];
        c->vectors[c->count] =
            vectors_near(r, &surfels[number], why == FOR_SURFELS ? 1 : DIO_LOOSE_HEIGHT, c->vectors[i]);
        __builtin_prefetch(&r->light->lights[number]);
        __builtin_prefetch(&surfels[number].walls[1]);
        c->count += c->vectors[c->count] != 0;
    }
    for (int i = 0; i < c->count; i++)
        if (r->light->lights[c->surfels[i]].exposure > 0)
            add_surfel(r, &surfels[c->surfels[i]], &r->light->lights[c->surfels[i]], c->vectors[i],
                       why == FOR_SURFELS ? CLOSELY : LOOSELY);
    c->count = 0;
}

INLINE void walk(reading *r, unsigned vectors, purpose why) {
    const dio_disc_tree *discs = why == FOR_SURFELS ? r->light->first_discs : r->light->discs;
    const dio_hierarchy *hierarchy = why == FOR_OCCLUDERS ? r->light->mover_hierarchy : &discs->hierarchy;
    struct {
        int32_t child;
        unsigned vectors;
    } stack[DIO_HIERARCHY_STACK], top = {0, vectors};
    stack[0] = top;
    candidates found;
    found.count = 0;
    for (int depth = vectors && hierarchy->count; depth > 0;) {
        top = stack[--depth];
        if (top.child >= 0) {
            const dio_branch *branch = &hierarchy->branches.items[top.child];
            EACH_BIT (i, children_near(r, branch)) {
                stack[depth].child = branch->children[i];
                stack[depth].vectors = vectors_in(r, branch, (int)i, top.vectors);
                depth += stack[depth].vectors != 0;
            }
            continue;
        }
        if (why == FOR_OCCLUDERS) {
            DIO_EACH_ITEM (item, hierarchy, ~top.child)
                add_occlusion(r, &r->light->movers[*item], top.vectors);
            continue;
        }
        const dio_branch *leaf = &discs->leaves[~top.child];
        EACH_BIT (i, children_near(r, leaf)) {
            __builtin_prefetch(&surfels_for(r, why)[leaf->children[i]].normal);
            found.surfels[found.count] = leaf->children[i];
            found.vectors[found.count++] = top.vectors;
        }
        if (found.count > MOST_CANDIDATES - DIO_BRANCHING)
            add_candidates(r, &found, why);
    }
    add_candidates(r, &found, why);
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
    vtriple least = at->face_normals[0], most = least;
    for (int i = 1; i < at->count; i++) {
        vtriple normal = at->face_normals[i];
        least = (vtriple){min(least.x, normal.x), min(least.y, normal.y), min(least.z, normal.z)};
        most = (vtriple){max(most.x, normal.x), max(most.y, normal.y), max(most.z, normal.z)};
    }
    const float facings[3][2] = {{least_across(least.x), -least_across(-most.x)},
                                 {least_across(least.y), -least_across(-most.y)},
                                 {least_across(least.z), -least_across(-most.z)}};
    memcpy(r->facings, facings, sizeof facings);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = at->count; i < CHUNK; i++) {
            r->least[axis][i] = r->least[axis][0];
            r->most[axis][i] = r->most[axis][0];
        }
        vfloat low = load(r->least[axis]), high = load(r->most[axis]);
        for (int first = LANES; first < CHUNK; first += LANES) {
            low = min(low, load(r->least[axis] + first));
            high = max(high, load(r->most[axis] + first));
        }
        r->box[0][axis] = least_across(low);
        r->box[1][axis] = -least_across(-high);
    }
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

/* Leaves to the next pass only the points that fit worse than this so far. Returns their vectors. */
static unsigned keep_wanting(reading *r, unsigned vectors, float enough) {
    unsigned wanting = 0;
    EACH_BIT (i, vectors) {
        r->scales[i] *= max(enough - r->fits[i], splat(0));
        wanting |= (unsigned)any(less(splat(0), r->scales[i])) << i;
    }
    return wanting;
}

INLINE void add_mover(reading *r, const dio_lit_mover *mover, unsigned vectors, matching how) {
    for (uint32_t i = mover->first_surfel; vectors && i < mover->first_surfel + mover->surfel_count; i++) {
        const dio_surfel *surfel = &r->light->mover_surfels[i];
        unsigned near =
            how == ANYHOW ? vectors : vectors_near(r, surfel, how == CLOSELY ? 1 : DIO_LOOSE_HEIGHT, vectors);
        if (near)
            add_surfel(r, surfel, &r->light->mover_lights[i], near, how);
    }
}

/* A mover has few surfels, so some of its points may be near none. */
static void read_movers(reading *r, vint movers[CHUNK]) {
    for (int first = 0; first < r->at->count; first++)
        for (int32_t number; (number = greatest_lane(movers[first])) >= 0;) {
            const dio_lit_mover *mover = &r->light->movers[number];
            unsigned vectors = choose_points(r, movers, number);
            add_mover(r, mover, vectors, CLOSELY);
            add_mover(r, mover, keep_wanting(r, vectors, POOR_FIT), LOOSELY);
            add_mover(r, mover, keep_wanting(r, vectors, NO_FIT), ANYHOW);
            EACH_BIT (i, vectors)
                movers[i] = pick_int(equal_int(movers[i], splat_int(number)), splat_int(-2), movers[i]);
        }
}

static void read_settled(reading *r, unsigned vectors) {
    if (r->light->mover_of_instance) {
        walk(r, vectors, FOR_OCCLUDERS);
        EACH_BIT (i, vectors) {
            vfloat sum = min(r->occlusions[i], splat(1e6f));
            r->occlusions[i] = sum * inverse_root(1 + sum * sum); /* which nears 1 with no crease */
        }
    }
    walk(r, vectors, FOR_SURFELS);
    walk(r, keep_wanting(r, vectors, POOR_FIT), FOR_LOOSE_SURFELS);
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
        r.scales[i] = (1 - DARKEST_CONTACT * r.occlusions[i]) / (r.weights[i] + 1e-30f);
        irradiance[i] = scale3(r.sums[i], r.scales[i]);
    }
    EACH_PROBE_SLOT (slot, shares)
        for (int i = 0; i < at->count; i++)
            shares->slots[slot][i] *= r.scales[i];
}

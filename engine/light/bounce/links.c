#include "light/bounce/links.h"

#include "light/bounce/cover/walls.h"
#include "light/bounce/major_movers.h"
#include "rays/search.h"

enum { MOST_SEGMENTS = 12, TINT_LEVELS = 8, LANDINGS_AT_ONCE = 32 };

#define LEVEL(n) (1 - (float)((n)&7) / (TINT_LEVELS - 1))
#define TINT(n) \
    { LEVEL(n), LEVEL((n) >> 3), LEVEL((n) >> 6), 0 }
#define FOUR(make, n) make(4 * (n)), make(4 * (n) + 1), make(4 * (n) + 2), make(4 * (n) + 3)
#define TINTS_4(n) TINT(4 * (n)), TINT(4 * (n) + 1), TINT(4 * (n) + 2), TINT(4 * (n) + 3)
#define TINTS_16(n) FOUR(TINTS_4, n)
#define TINTS_64(n) TINTS_16(4 * (n)), TINTS_16(4 * (n) + 1), TINTS_16(4 * (n) + 2), TINTS_16(4 * (n) + 3)
#define WHITES_4(n) TINT(0), TINT(0), TINT(0), TINT(0)
const dio_rgb dio_link_tints[] = {TINTS_64(0),       TINTS_64(1),      TINTS_64(2), TINTS_64(3),
                                  TINTS_64(4),       TINTS_64(5),      TINTS_64(6), TINTS_64(7),
                                  FOUR(WHITES_4, 0), FOUR(WHITES_4, 0)};

/* Rounded up or down by chance, so that many rays give the true tint. */
static dio_link tint_bits(dio_rgb tint, float chance) {
    dio_link bits = 0;
    for (int i = 0; i < 3; i++) {
        int level = (int)((1 - tint[i]) * (TINT_LEVELS - 1) + chance);
        bits |= (dio_link)DIO_CLAMP(level, 0, TINT_LEVELS - 1) << 3 * i;
    }
    return bits << DIO_DETAIL_SHIFT;
}

static dio_link point_bits(const dio_patch *patch, vec3s point) {
    /* A distance sorts as its bits do, and has low ones to spare. */
    uint32_t least = UINT32_MAX;
    for (int i = 0; i < patch->point_count; i++) {
        float distance = glms_vec3_distance2(patch->points[i], point);
        uint32_t bits;
        memcpy(&bits, &distance, sizeof bits);
        least = DIO_MIN(least, (bits & ~31u) | (uint32_t)i);
    }
    return (DIO_TINTS + (least & 31)) << DIO_DETAIL_SHIFT;
}

typedef struct ray {
    vec3s origin, direction;
    uint64_t seed;
} ray;

/* Sends the ray on if it passes glass or is mirrored. */
static bool carry_on(const dio_object_hit *hit, float finest, ray *r, dio_rgb *tint, dio_link *turned) {
    const dio_coating *coating = dio_coating_of(hit->point.object, hit->point.triangle);
    if (coating->glass == 0 && coating->mirror == 0)
        return false;
    r->seed = dio_seed(r->seed, 1);
    float chance = dio_fraction((uint32_t)r->seed);
    if (chance < coating->glass) {
        vec3s point = dio_step_along(r->origin, r->direction, hit->distance);
        *tint *= dio_glass_tint(hit->point);
        r->origin = dio_step_along(point, r->direction, dio_lift(finest, point));
    } else if (chance < coating->glass + coating->mirror) {
        *tint *= coating->is_metal ? dio_rgb_of(dio_colour_at(hit->point)) : (dio_rgb){1, 1, 1};
        r->origin = dio_short_of_hit(finest, r->origin, r->direction, hit->distance);
        r->direction =
            dio_step_along(r->direction, hit->normal, -2 * glms_vec3_dot(r->direction, hit->normal));
        *turned = DIO_LINK_TURNED;
    }
    return chance < coating->glass + coating->mirror;
}

static ray scatter(ray r, vec3s point, vec3s normal) {
    dio_basis basis = dio_basis_of(normal);
    uint64_t seed = dio_seed(r.seed, 1);
    return (ray){point, dio_on_hemisphere(&basis, dio_fraction((uint32_t)seed), (uint32_t)(seed >> 32)),
                 seed};
}

/* Rays that have ended on settled objects, and whose links still lack their targets. */
typedef struct tracing {
    const dio_link_world *world;
    size_t count;
    dio_landing landings[LANDINGS_AT_ONCE];
    dio_link *links[LANDINGS_AT_ONCE];
    bool went_straight[LANDINGS_AT_ONCE];
} tracing;

static void finish_links(tracing *t) {
    uint32_t surfels[LANDINGS_AT_ONCE];
    const dio_patch *patches = t->world->patches;
    dio_surfels_under(&t->world->cover->index, t->landings, t->count, surfels);
    const dio_surfel *cut = t->world->majors->cuts.surfels, *whole = t->world->cover->surfels.items;
    for (size_t i = 0; i < t->count; i++) {
        if (cut && surfels[i] != DIO_NO_ITEM &&
            dio_is_parted(&cut[surfels[i]], &whole[surfels[i]], t->landings[i].point)) {
            surfels[i] = DIO_NO_ITEM;
            *t->links[i] |= DIO_LINK_TURNED;
        }
        t->went_straight[i] &= patches && surfels[i] != DIO_NO_ITEM;
        for (size_t byte = 0; t->went_straight[i] && byte < sizeof *patches; byte += 64)
            __builtin_prefetch((const char *)&patches[surfels[i]] + byte);
    }
    for (size_t i = 0; i < t->count; i++) {
        *t->links[i] |= surfels[i] == DIO_NO_ITEM ? DIO_TARGET_DARK : DIO_TARGET_SURFELS + surfels[i];
        if (t->went_straight[i])
            *t->links[i] |= point_bits(&patches[surfels[i]], t->landings[i].point);
    }
    t->count = 0;
}

static void follow(tracing *t, const dio_ray_source *source, ray r, dio_link *link) {
    const dio_link_world *world = t->world;
    float finest = world->cover->finest;
    dio_rgb tint = {1, 1, 1};
    dio_link turned = 0, target = DIO_TARGET_DARK;
    int segment = 0;
    for (; segment < MOST_SEGMENTS; segment++) {
        dio_object_hit hit;
        if (!dio_trace_light(world->tracer, r.origin, r.direction, INFINITY, r.seed, &hit)) {
            target = dio_sky_bin(r.direction);
            break;
        }
        bool is_glass = dio_coating_of(hit.point.object, hit.point.triangle)->glass > 0;
        if (hit.is_buried ||
            (!segment && !is_glass && dio_is_shut_in(finest, &hit, r.direction, source->basis.normal))) {
            target = segment ? DIO_TARGET_DARK : DIO_TARGET_SHUT_IN;
            turned |= hit.is_moving ? DIO_LINK_TURNED : 0;
            break;
        }
        if (carry_on(&hit, finest, &r, &tint, &turned))
            continue;
        vec3s point = dio_short_of_hit(finest, r.origin, r.direction, hit.distance);
        if (!hit.is_moving) {
            t->landings[t->count] = (dio_landing){point, hit.normal, dio_kind_at(&hit, source->is_in_cavity)};
            t->links[t->count] = link;
            t->went_straight[t->count++] = !segment;
            target = 0;
            break;
        }
        turned = DIO_LINK_TURNED;
        uint32_t anchor = dio_anchor_under(world, &hit, point);
        if (anchor != DIO_NO_ITEM) {
            target = anchor;
            break;
        }
        tint *= dio_rgb_of(dio_albedo_at(hit.point));
        r = scatter(r, point, hit.normal);
    }
    *link = target | turned | (segment ? tint_bits(tint, dio_fraction((uint32_t)(r.seed >> 12))) : 0);
    if (t->count == LANDINGS_AT_ONCE)
        finish_links(t);
}

/* A cell's rays form a lattice, shifted by chance. */
static ray ray_of(const dio_ray_source *source, int cell, int number, int count) {
    uint64_t shift = dio_seed(source->seed, (uint64_t)cell);
    int ring = cell / DIO_SECTORS, sector = cell % DIO_SECTORS;
    float outward = ((float)number + dio_fraction((uint32_t)shift)) / (float)count;
    uint32_t around = (uint32_t)(shift >> 32) + (uint32_t)number * DIO_GOLDEN_STEP;
    return (ray){
        source->points[((uint32_t)(shift >> 13) % 1024 + (uint32_t)number) % (uint32_t)source->point_count],
        dio_on_hemisphere(&source->basis, ((float)ring + outward) * (0.9999f / DIO_RINGS),
                          (uint32_t)sector * (UINT32_MAX / DIO_SECTORS) + around / DIO_SECTORS),
        shift + (uint64_t)number};
}

static int rays_in(const dio_ray_counts *counts, int cell) {
    return counts ? counts->cells[cell] : 1;
}

static void trace_cells(const dio_link_world *world, const dio_ray_source *source,
                        const dio_ray_counts *counts, dio_link *links) {
    tracing t;
    t.world = world;
    t.count = 0;
    for (int cell = 0; cell < DIO_CELLS; cell++) {
        ray rays[DIO_MOST_RAYS_IN_A_CELL];
        int count = rays_in(counts, cell);
        for (int i = 0; i < count; i++)
            rays[i] = ray_of(source, cell, i, count);
        for (int i = 0; i < count; i++)
            follow(&t, source, rays[i], links++);
    }
    finish_links(&t);
}

void dio_trace_evenly(const dio_link_world *world, const dio_ray_source *source, int count, dio_link *links) {
    dio_ray_counts counts;
    memset(counts.cells, count, DIO_CELLS);
    trace_cells(world, source, &counts, links);
}

void dio_links_count(dio_links *links, size_t surfel_count) {
    links->firsts = DIO_NEW(size_t, surfel_count + 1);
    for (size_t i = 0; i < surfel_count; i++) {
        links->firsts[i + 1] = links->firsts[i];
        for (int cell = 0; cell < DIO_CELLS; cell++)
            links->firsts[i + 1] += (size_t)rays_in(links->counts ? &links->counts[i] : NULL, cell);
    }
}

void dio_links_allocate(dio_links *links, dio_ray_counts *counts, size_t surfel_count) {
    dio_links_free(links);
    links->counts = counts;
    dio_links_count(links, surfel_count);
    links->items = dio_allocate_aligned(links->firsts[surfel_count] * sizeof *links->items);
}

void dio_links_free(dio_links *links) {
    free(links->counts);
    free(links->firsts);
    free(links->items);
    *links = (dio_links){0};
}

typedef struct job {
    dio_links *links;
    const dio_link_world *world;
    size_t first;
    const dio_boxes *changed;
    const vec4s *spheres; /* round each surfel, and more of them fit in the cache */
    const bool *is_recut; /* for each target: a ray that ends on it may now be cut off from it */
    const dio_links *old;
} job;

static dio_ray_source source_of(const job *j, size_t surfel, vec3s room[DIO_PATCH_POINTS]) {
    return (dio_ray_source){dio_basis_of(j->world->cover->surfels.items[surfel].normal),
                            dio_open_points(&j->world->majors->cuts, j->world->patches, surfel, room),
                            j->world->patches[surfel].point_count, dio_seed(surfel, j->links->counts != NULL),
                            j->world->cover->standings.items[surfel] == DIO_SURFEL_IN_CAVITY};
}

static void trace_surfel(void *context, size_t index) {
    const job *j = context;
    size_t surfel = j->first + index;
    vec3s points[DIO_PATCH_POINTS];
    dio_ray_source source = source_of(j, surfel, points);
    trace_cells(j->world, &source, j->links->counts ? &j->links->counts[surfel] : NULL,
                j->links->items + j->links->firsts[surfel]);
}

void dio_links_trace(dio_links *links, const dio_link_world *world, size_t first, size_t end,
                     const dio_work *work) {
    dio_work_each(work, end - first, trace_surfel, &(job){links, world, .first = first});
}

static void recount_surfel(void *context, size_t i) {
    const job *j = context;
    const dio_links *old = j->old;
    if (memcmp(&old->counts[i], &j->links->counts[i], sizeof *old->counts) != 0)
        trace_surfel(context, i);
    else
        memcpy(j->links->items + j->links->firsts[i], old->items + old->firsts[i],
               (old->firsts[i + 1] - old->firsts[i]) * sizeof *old->items);
}

void dio_links_recount(dio_links *links, dio_ray_counts *counts, const dio_link_world *world,
                       const dio_work *work) {
    size_t count = world->cover->surfels.count;
    if (memcmp(counts, links->counts, count * sizeof *counts) == 0) {
        free(counts);
        return;
    }
    dio_links old = *links;
    *links = (dio_links){0};
    dio_links_allocate(links, counts, count);
    dio_work_each(work, count, recount_surfel, &(job){links, world, .old = &old});
    dio_links_free(&old);
}

/* Renewing */

/* Of an angle from a cell's middle that holds the whole cell. */
#define CELL_COSINE 0.88f
#define CELL_SINE 0.475f

/* A bit for each cell whose rays might meet the box. Lowers `nearest` to the least distance that they would
 * go. */
static uint64_t cells_toward(const dio_surfel *surfel, const dio_basis *basis, dio_box box, float *nearest) {
    float radius = dio_surfel_radius(surfel);
    vec3s toward = glms_vec3_sub(dio_box_centre(box), surfel->position), reach = dio_box_reach(box);
    float top = glms_vec3_dot(toward, surfel->normal) + glms_vec3_dot(reach, glms_vec3_abs(surfel->normal));
    if (top < -0.25f * radius) /* rays may start from a step below the surfel */
        return 0;
    vec3s gap = glms_vec3_maxv(glms_vec3_sub(glms_vec3_abs(toward), reach), glms_vec3_zero());
    *nearest = DIO_MIN(*nearest, glms_vec3_norm(gap));
    float distance = glms_vec3_norm(toward), sine = (glms_vec3_norm(reach) + radius) / distance;
    if (!(sine < 1))
        return UINT64_MAX;
    float least = (sqrtf(1 - sine * sine) * CELL_COSINE - sine * CELL_SINE) * distance;
    uint64_t cells = 0;
    float up = glms_vec3_dot(basis->normal, toward), outward[DIO_SECTORS];
    for (uint32_t sector = 0; sector < DIO_SECTORS; sector++)
        outward[sector] = glms_vec3_dot(dio_on_disc(basis, 1, (2 * sector + 1) << 28), toward);
    for (int ring = 0; ring < DIO_RINGS; ring++) {
        float share = ((float)ring + 0.5f) / DIO_RINGS, across = sqrtf(share), along = sqrtf(1 - share) * up;
        for (int sector = 0; sector < DIO_SECTORS; sector++)
            cells |= (uint64_t)(outward[sector] * across + along > least) << (ring * DIO_SECTORS + sector);
    }
    return cells;
}

/* No less than the length of a link's ray. */
static float length_of(const job *j, vec4s from, dio_link link) {
    uint32_t target = dio_link_target(link);
    if (target < DIO_TARGET_SURFELS)
        return 1e18f;
    vec4s to = j->spheres[target - DIO_TARGET_SURFELS];
    return glms_vec3_distance(glms_vec3(from), glms_vec3(to)) + from.w + to.w;
}

static bool meets_a_box(const job *j, const ray *r, float length) {
    dio_beam beam =
        dio_beam_of(r->origin, r->direction, glms_vec3_fill(dio_lift(j->world->cover->finest, r->origin)));
    DIO_EACH (box, *j->changed)
        if (dio_beam_meets(&beam, box, length) < INFINITY)
            return true;
    return false;
}

static bool is_near_a_change(const dio_boxes *changed, const dio_surfel *surfel) {
    float distance = DIO_PATCH_REACH * dio_surfel_spacing(surfel);
    DIO_EACH (box, *changed)
        if (dio_distance_to_box(surfel->position, *box) < distance)
            return true;
    return false;
}

static void renew_surfel(void *context, size_t number) {
    const job *j = context;
    const dio_surfel *surfel = &j->world->cover->surfels.items[number];
    if (is_near_a_change(j->changed, surfel)) {
        trace_surfel(context, number); /* since its rays may start from other points */
        return;
    }
    vec3s points[DIO_PATCH_POINTS];
    dio_ray_source source = source_of(j, number, points);
    uint64_t cells = 0;
    float nearest = INFINITY;
    DIO_EACH (box, *j->changed)
        cells |= cells_toward(surfel, &source.basis, *box, &nearest);
    tracing t;
    t.world = j->world;
    t.count = 0;
    dio_link *link = j->links->items + j->links->firsts[number];
    for (int cell = 0; cell < DIO_CELLS; cell++)
        for (int i = 0, count = rays_in(j->links->counts ? &j->links->counts[number] : NULL, cell); i < count;
             i++, link++) {
            bool is_stale = *link & DIO_LINK_TURNED || j->is_recut[dio_link_target(*link)];
            if (!is_stale && !(cells >> cell & 1))
                continue;
            float length = length_of(j, j->spheres[number], *link);
            if (!is_stale && length < nearest)
                continue;
            ray r = ray_of(&source, cell, i, count);
            if (is_stale || meets_a_box(j, &r, length))
                follow(&t, &source, r, link);
        }
    finish_links(&t);
}

void dio_links_renew(dio_links *links, const dio_link_world *world, const dio_boxes *changed,
                     const dio_work *work) {
    size_t count = world->cover->surfels.count;
    if (changed->count > DIO_MOST_BOXES_TO_TEST)
        dio_links_trace(links, world, 0, count, work);
    if (!changed->count || changed->count > DIO_MOST_BOXES_TO_TEST)
        return;
    const dio_surfel *surfels = world->cover->surfels.items, *cut = world->majors->cuts.surfels;
    vec4s *spheres = DIO_NEW(vec4s, count);
    bool *is_recut = DIO_NEW(bool, DIO_TARGET_SURFELS + count);
    for (size_t i = 0; i < count; i++) {
        spheres[i] = glms_vec4(surfels[i].position, dio_surfel_radius(&surfels[i]));
        is_recut[DIO_TARGET_SURFELS + i] = cut && cut[i].wall_count > surfels[i].wall_count;
    }
    dio_work_each(work, count, renew_surfel, &(job){links, world, 0, changed, spheres, is_recut, NULL});
    free(spheres);
    free(is_recut);
}

/* Gathering */

dio_gathered dio_gather(const dio_link *links, const dio_ray_counts *counts, const dio_rgb *radiance,
                        const dio_shadow_edge *edges, vec3s normal) {
    /* The mean tangent of each ring's angle from the normal, and the way that each sector lies. */
    static const float slopes[DIO_RINGS] = {0.24f, 0.47f, 0.66f, 0.86f, 1.11f, 1.45f, 2.06f, 4.2f};
    static const float sector_x[DIO_SECTORS] = {0.92f, 0.38f, -0.38f, -0.92f, -0.92f, -0.38f, 0.38f, 0.92f};
    dio_rgb total = {0}, variance = {0}, lean_x = {0}, lean_y = {0};
    for (int cell = 0; cell < DIO_CELLS; cell++) {
        int count = counts->cells[cell];
        dio_rgb sum = {0}, squares = {0};
        for (const dio_link *end = links + count; links < end; links++) {
            dio_rgb light = dio_link_radiance(*links, radiance);
            float edge_number = radiance[dio_link_target(*links)][3];
            uint32_t point = (*links >> DIO_DETAIL_SHIFT) - DIO_TINTS;
            if (edge_number > 0 && edges && point < DIO_PATCH_POINTS) {
                const dio_shadow_edge *edge = &edges[(uint32_t)edge_number - 1];
                light += edge->additions[edge->lit_points >> point & 1];
            }
            sum += light;
            squares += light * light;
        }
        float share = 1 / (float)count, slope = slopes[cell / DIO_SECTORS];
        dio_rgb mean = sum * share;
        total += mean;
        /* A lattice converges faster than chance would, by about the root of its size. A lone ray's spread is
         * a guess. */
        variance += (count > 1 ? squares * share - mean * mean : squares * 0.25f) * (share * sqrtf(share));
        lean_x += mean * (slope * sector_x[cell % DIO_SECTORS]);
        lean_y += mean * (slope * sector_x[(cell + 6) % DIO_SECTORS]);
    }
    dio_basis basis = dio_basis_of(normal);
    return (dio_gathered){total / DIO_CELLS,
                          dio_from_basis(&basis, dio_rgb_brightness(lean_x) / DIO_CELLS,
                                         dio_rgb_brightness(lean_y) / DIO_CELLS, 0),
                          DIO_MAX(dio_rgb_brightness(variance), 0) / (DIO_CELLS * DIO_CELLS)};
}

float dio_share_let_out(const dio_link *links, const dio_ray_counts *counts) {
    float share = 0;
    for (int cell = 0; cell < DIO_CELLS; cell++) {
        int let_out = 0, count = rays_in(counts, cell);
        for (int i = 0; i < count; i++)
            let_out += dio_link_target(*links++) != DIO_TARGET_SHUT_IN;
        share += (float)let_out / (float)count;
    }
    return share / DIO_CELLS;
}

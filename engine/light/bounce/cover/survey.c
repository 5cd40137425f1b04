#include "light/bounce/cover/survey.h"

#include "light/bounce/cover/walls.h"
#include "rays/search.h"

enum { UPWARD_RAYS = 24, RING_POINTS = 8 };

/* Light changes fastest beside other things, so the spacing grows with the distance from them. */
#define SPACING_GROWTH 0.25f
#define GROWTH_FROM_A_LAMP 0.12f
#define GROWTH_FROM_A_LIGHT 0.25f
/* All in the finest spacings. */
#define WIDEST_CAVITY 4
#define FARTHEST_UNDRAWN_BACK 10
#define CAVITY_COARSENESS 3

typedef struct looking {
    const dio_surveyor *surveyor;
    dio_survey *survey;
    dio_basis basis;
    vec3s origin;
    uint64_t seed;
    float finest, spacing;
    bool is_among_backs; /* that are never drawn, so what it sees may be hidden too */
    bool is_near_lamp;   /* so that it must pass its spacing on to its neighbours */
} looking;

static uint32_t number_of(const looking *l, const dio_light_object *object) {
    return (uint32_t)(object - l->surveyor->tracer->settled->list.items);
}

static void add_site(looking *l, const dio_object_hit *hit, vec3s position, float widest, bool is_in_sight) {
    dio_survey *survey = l->survey;
    dio_site site = {position,
                     hit->normal,
                     0,
                     number_of(l, hit->point.object),
                     survey->standing == DIO_SURFEL_BURIED,
                     (uint8_t)dio_kind_at(hit, l->is_among_backs || !is_in_sight),
                     dio_is_never_drawn(hit->point.object, hit->point.triangle, hit->is_back)};
    site.widest = DIO_MAX(widest, dio_finest_at(l->surveyor, site.object, site.kind == DIO_SURFEL_LEAFY));
    survey->sites[survey->site_count++] = site;
}

/* Narrows the spacing for something that a ray has hit, which may need surfels too. */
static void note_hit(looking *l, vec3s direction, const dio_object_hit *hit) {
    if (hit->is_buried)
        return;
    dio_object_point point = hit->point;
    float theirs =
        dio_finest_at(l->surveyor, number_of(l, point.object), dio_is_leafy(point.object, point.triangle));
    float spacing = DIO_MAX(l->finest, theirs) + SPACING_GROWTH * hit->distance;
    l->spacing = DIO_MIN(l->spacing, spacing);
    add_site(l, hit, dio_short_of_hit(l->surveyor->finest, l->origin, direction, hit->distance),
             1.6f * spacing, true);
}

static void coarsen(looking *l, float finest) {
    l->finest = DIO_MAX(l->finest, finest);
    l->spacing = DIO_MAX(l->spacing, l->finest);
}

/* A narrow space among back faces is the inside of a wall or a slab. A wide one may be a room, and so may a
 * corner. */
static bool show_a_cavity(const looking *l, const dio_object_hit *hits, int count) {
    int backs = 0, across = 0;
    for (int i = 0; i < count; i++) {
        backs += hits[i].is_back;
        across += hits[i].is_back && hits[i].distance < WIDEST_CAVITY * l->surveyor->finest &&
                  glms_vec3_dot(hits[i].normal, l->basis.normal) < -0.5f;
    }
    return 4 * backs >= 3 * UPWARD_RAYS && 4 * across >= UPWARD_RAYS;
}

/* Models run their parts into one another, and much of their surface lies inside. */
static bool show_undrawn_backs(const looking *l, const dio_object_hit *hits, int count) {
    int backs = 0;
    for (const dio_object_hit *hit = hits; hit < hits + count; hit++)
        backs += hit->distance < FARTHEST_UNDRAWN_BACK * l->surveyor->finest &&
                 dio_is_never_drawn(hit->point.object, hit->point.triangle, hit->is_back);
    return 6 * backs >= UPWARD_RAYS;
}

/* Returns whether most rays were shut in. */
static bool look_up(looking *l, bool is_never_drawn) {
    vec3s directions[UPWARD_RAYS];
    dio_object_hit hits[UPWARD_RAYS];
    int count = 0, shut_in = 0, solid = 0;
    for (uint32_t i = 0; i < UPWARD_RAYS; i++) {
        directions[count] = dio_on_hemisphere(&l->basis, ((float)i + 0.5f) / UPWARD_RAYS,
                                              (uint32_t)l->seed + i * DIO_GOLDEN_STEP);
        if (!dio_trace_light(l->surveyor->tracer, l->origin, directions[count], INFINITY, l->seed,
                             &hits[count]))
            continue;
        solid += !dio_is_leafy(hits[count].point.object, hits[count].point.triangle);
        count++;
    }
    l->survey->is_outdoors = UPWARD_RAYS - solid >= UPWARD_RAYS / 4;
    if (l->survey->is_outdoors)
        coarsen(l, dio_finest_outdoors(l->surveyor->finest));
    l->is_among_backs = !l->survey->is_outdoors && show_undrawn_backs(l, hits, count);
    if (l->survey->standing == DIO_SURFEL_IN_CAVITY && !is_never_drawn && !l->is_among_backs &&
        !show_a_cavity(l, hits, count))
        l->survey->standing = DIO_SURFEL_SOLID;
    if (l->survey->standing == DIO_SURFEL_IN_CAVITY)
        coarsen(l, CAVITY_COARSENESS * l->surveyor->finest);
    float roots = 0;
    for (int i = 0; i < count; i++) {
        roots += sqrtf(hits[i].distance) / (float)count;
        shut_in += dio_is_shut_in(l->surveyor->finest, &hits[i], directions[i], l->basis.normal);
        note_hit(l, directions[i], &hits[i]);
    }
    l->survey->room = roots * roots;
    return 2 * shut_in > UPWARD_RAYS;
}

static void look_around(looking *l, dio_horizon *h) {
    dio_find_horizon(h, l->surveyor->tracer, l->origin, &l->basis, l->seed);
    for (int i = 0; i < DIO_LEVEL_RAYS; i++)
        if (h->hits[i].point.object)
            note_hit(l, h->directions[i], &h->hits[i]);
}

/* Feels for the surface in a ring around the surfel. Returns how thick the surfel must be to hold it, which
 * is its whole radius on a thin or scattered thing. */
static float feel_around(looking *l, float radius) {
    const dio_surfel *surfel = &l->survey->surfel;
    float heights[RING_POINTS], drop = 0.35f * l->spacing;
    int found = 0, open = 0;
    for (uint32_t i = 0; i < RING_POINTS; i++) {
        vec3s offset = glms_vec3_scale(
            dio_on_disc(&l->basis, 1, (uint32_t)(l->seed >> 16) + i * (UINT32_MAX / RING_POINTS)),
            1.1f * l->spacing);
        vec3s above = dio_step_along(glms_vec3_add(surfel->position, offset), surfel->normal, drop);
        vec3s down = glms_vec3_negate(surfel->normal);
        dio_object_hit hit;
        bool is_open = !dio_is_cut_off(surfel, offset, 0);
        open += is_open;
        if (!dio_trace_surface(l->surveyor->tracer, above, down, 2.5f * drop, &hit))
            continue;
        vec3s position = dio_step_along(above, down, hit.distance);
        add_site(l, &hit, position, (l->is_near_lamp ? 1.3f : 4) * l->spacing, is_open);
        if (is_open && glms_vec3_dot(hit.normal, surfel->normal) > 0.6f)
            heights[found++] =
                fabsf(glms_vec3_dot(glms_vec3_sub(position, surfel->position), surfel->normal));
    }
    if (3 * found <= open)
        return radius;
    float finest = l->surveyor->finest;
    /* Indoors, it serves a rug too. Outside, what lies just behind a sheet may be in a room. */
    float least =
        DIO_MIN(0.1f * radius, l->survey->is_outdoors ? 6 * dio_lift(finest, l->origin) : 0.5f * finest);
    /* On a ground that runs to the horizon, pixels' positions are rounded by more than a fine spacing. */
    least = DIO_MAX(least, 1e-3f * radius);
    return DIO_MAX(least, 3 * dio_quantile(heights, (size_t)found, 0.65f));
}

bool dio_is_covered(const dio_tracer *tracer, float finest, vec3s origin, vec3s normal) {
    dio_object_hit hit;
    return dio_trace_light(tracer, origin, normal, INFINITY, 0, &hit) &&
           !dio_is_leafy(hit.point.object, hit.point.triangle) &&
           (hit.is_buried || (hit.distance < DIO_THINNEST_GAP * finest &&
                              dio_coating_of(hit.point.object, hit.point.triangle)->glass == 0));
}

/* Surfels are all that shows of a lamp's pool of light, and rays would seldom find the lamp. */
static void narrow_for_lamps(looking *l) {
    float finest = l->finest;
    const dio_surveyor *surveyor = l->surveyor;
    dio_search search;
    vec3s reach = glms_vec3_fill((l->spacing - finest) / GROWTH_FROM_A_LAMP);
    dio_search_begin(&search, surveyor->lamps, dio_beam_of(l->origin, glms_vec3_zero(), reach));
    for (int32_t leaf; (leaf = dio_search_next(&search, 1)) >= 0;)
        DIO_EACH_ITEM (lamp, surveyor->lamps, leaf) {
            dio_box box = surveyor->lamp_boxes[*lamp];
            /* A picture works out a light's own pool, so only its bounce needs the surfels. */
            float growth = glms_vec3_eqv(box.min, box.max) ? GROWTH_FROM_A_LIGHT : GROWTH_FROM_A_LAMP;
            float wanted = finest + growth * dio_distance_to_box(l->origin, box);
            if (wanted < l->spacing &&
                glms_vec3_dot(glms_vec3_sub(dio_box_centre(box), l->origin), l->basis.normal) > 0) {
                l->spacing = wanted;
                l->is_near_lamp = true;
            }
        }
}

static uint64_t seed_at(vec3s position) {
    return dio_seed(dio_hash_floats(1, position.raw, 3), 0);
}

void dio_survey_site(const dio_surveyor *surveyor, const dio_site *site, dio_survey *survey) {
    dio_box box = surveyor->tracer->settled->list.items[site->object].box;
    looking l = {.surveyor = surveyor,
                 .survey = survey,
                 .basis = dio_basis_of(site->normal),
                 .origin =
                     dio_step_along(site->position, site->normal, dio_lift(surveyor->finest, site->position)),
                 .seed = seed_at(site->position)};
    bool is_leafy = site->kind == DIO_SURFEL_LEAFY;
    l.finest = dio_finest_at(surveyor, site->object, is_leafy);
    float widest = DIO_MAX(DIO_MIN(glms_vec3_distance(box.min, box.max) / 8, site->widest), l.finest);
    dio_surfel *surfel = &survey->surfel;
    *surfel = (dio_surfel){.position = site->position, .normal = site->normal};
    survey->site_count = 0;
    survey->standing = site->kind;
    survey->is_outdoors = false;
    l.spacing = widest;
    dio_horizon h;
    bool is_buried = dio_is_covered(surveyor->tracer, surveyor->finest, l.origin, site->normal) ||
                     look_up(&l, site->is_never_drawn);
    if (is_buried) {
        survey->standing = DIO_SURFEL_BURIED; /* so it is needed only if what covers it moves away */
        survey->site_count = 0;
        l.spacing = DIO_MIN(widest, 3 * l.finest);
    } else {
        look_around(&l, &h);
        narrow_for_lamps(&l);
    }
    float radius = DIO_SURFEL_REACH * l.spacing;
    if (!is_buried)
        radius = dio_cut_at_walls(surfel, &h, radius);
    l.spacing = radius / DIO_SURFEL_REACH;
    float thickness = is_leafy ? radius : feel_around(&l, radius);
    if (!is_buried && thickness > 0.1f * radius) {
        float kept =
            dio_cut_at_sheets(surfel, &h, surveyor->tracer, radius, 4 * dio_lift(surveyor->finest, l.origin));
        thickness = thickness == radius ? kept : DIO_MIN(thickness, kept);
        radius = kept;
    }
    surfel->is_last_resort = survey->standing == DIO_SURFEL_IN_CAVITY;
    surfel->falloff = 1 / (radius * radius);
    surfel->thinness = 1 / thickness;
    /* Where they overlap, the finer counts for more, and so does one that lies true on its surface. A wide
     * one gives way faster still. */
    float trust = survey->standing & (DIO_SURFEL_LEAFY | DIO_SURFEL_IN_CAVITY) ? 0.1f
                  : thickness < radius                                         ? 4
                                                                               : 1;
    float fineness = surveyor->finest * surveyor->finest * surfel->falloff;
    surfel->strength = fineness * DIO_MIN(DIO_WIDE_SURFEL * DIO_WIDE_SURFEL * fineness, 1) * trust;
    if (!is_buried && !is_leafy)
        dio_cut_at_ceiling(surfel, surveyor->tracer, l.origin, thickness, l.seed);
    /* The cover spreads through what can be seen, and only reaches into the rest. */
    if (survey->standing == DIO_SURFEL_IN_CAVITY && !survey->is_outdoors)
        survey->site_count = 0;
}

void dio_survey_walls(dio_surfel *surfel, dio_surfel_standing standing, const dio_tracer *tracer,
                      float finest) {
    float lift = dio_lift(finest, surfel->position), radius = dio_surfel_radius(surfel),
          thickness = 1 / surfel->thinness;
    uint64_t seed = seed_at(surfel->position);
    dio_basis basis = dio_basis_of(surfel->normal);
    dio_horizon h;
    dio_find_horizon(&h, tracer, dio_step_along(surfel->position, surfel->normal, lift), &basis, seed);
    surfel->wall_count = 0;
    if (thickness > 0.1f * radius)
        dio_cut_at_sheets(surfel, &h, tracer, radius, 4 * lift);
    else
        dio_cut_at_walls(surfel, &h, radius);
    if (standing != DIO_SURFEL_LEAFY)
        dio_cut_at_ceiling(surfel, tracer, h.origin, thickness, seed);
}

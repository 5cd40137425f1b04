#include "light/bounce/cover/neighbours.h"

#include "light/bounce/cover/walls.h"
#include "rays/search.h"

enum { MOST_PASSES = 6 };

/* In spacings. */
#define NEIGHBOURHOOD_RADIUS 2.4f
/* The share of the light by which a blotch is too faint to see. */
#define INVISIBLE_NOISE 0.004f
/* How many surfels' worth of rays each pass of smoothing adds. */
#define GAIN_OF_A_PASS 4.5f
#define STEEPEST_TILT 2.5f

typedef struct finding {
    const dio_surfel_cover *cover;
    const dio_patch *patches;
    const dio_hierarchy *discs;
    dio_neighbourhood *all;
} finding;

static float closeness(const finding *f, size_t own, size_t other, float radius) {
    const dio_surfel *a = &f->cover->surfels.items[own], *b = &f->cover->surfels.items[other];
    float inside = 1 - glms_vec3_distance2(a->position, b->position) / (radius * radius);
    if (inside <= 0 || own == other || dio_is_buried(f->cover, other) > dio_is_buried(f->cover, own))
        return 0;
    float (*match)(const dio_surfel *, vec3s, vec3s) = f->cover->index.kernels->match;
    float there = match(a, b->position, b->normal);
    return there > 0 ? inside * there * match(b, a->position, a->normal) : 0;
}

/* Keeps the closest, in order. */
static void offer(dio_neighbourhood *hood, uint32_t surfel, float weight) {
    if (hood->count > DIO_MOST_NEIGHBOURS && weight <= hood->members[DIO_MOST_NEIGHBOURS].in_mean)
        return;
    int place = DIO_MIN(hood->count, DIO_MOST_NEIGHBOURS);
    hood->count = place + 1;
    for (; place > 1 && hood->members[place - 1].in_mean < weight; place--)
        hood->members[place] = hood->members[place - 1];
    hood->members[place] = (dio_neighbour){.surfel = surfel, .in_mean = weight};
}

/* Weighted least squares, damped so that a row of surfels has no slope across it. */
static void fit_plane(const finding *f, dio_neighbourhood *hood, float spacing) {
    uint32_t own = hood->members[0].surfel;
    dio_basis basis = dio_basis_of(f->cover->surfels.items[own].normal);
    vec2s places[DIO_MOST_NEIGHBOURS + 1], middle = glms_vec2_zero();
    float total = 0;
    for (int i = 0; i < hood->count; i++)
        total += hood->members[i].in_mean;
    for (int i = 0; i < hood->count; i++) {
        vec3s offset = glms_vec3_sub(f->patches[hood->members[i].surfel].centroid, f->patches[own].centroid);
        places[i] = glms_vec2_divs(
            dio_vec2(glms_vec3_dot(offset, basis.across), glms_vec3_dot(offset, basis.along)), spacing);
        hood->members[i].in_mean /= total;
        middle = glms_vec2_add(middle, glms_vec2_scale(places[i], hood->members[i].in_mean));
    }
    float xx = 0.04f, xy = 0, yy = 0.04f;
    for (int i = 0; i < hood->count; i++) {
        vec2s p = places[i] = glms_vec2_sub(places[i], middle);
        xx += hood->members[i].in_mean * p.x * p.x;
        xy += hood->members[i].in_mean * p.x * p.y;
        yy += hood->members[i].in_mean * p.y * p.y;
    }
    for (int i = 0; i < hood->count; i++) {
        dio_neighbour *member = &hood->members[i];
        vec2s p = places[i], slope = dio_vec2(yy * p.x - xy * p.y, xx * p.y - xy * p.x);
        slope = glms_vec2_scale(slope, member->in_mean / (xx * yy - xy * xy));
        member->in_fit = member->in_mean - glms_vec2_dot(slope, middle);
        member->in_slope = glms_vec2_divs(slope, spacing);
    }
}

static void find_neighbours(void *context, size_t own) {
    const finding *f = context;
    const dio_surfel *surfel = &f->cover->surfels.items[own];
    float spacing = dio_surfel_spacing(surfel), radius = NEIGHBOURHOOD_RADIUS * spacing;
    dio_neighbourhood *hood = &f->all[own];
    *hood = (dio_neighbourhood){1, {{.surfel = (uint32_t)own, .in_mean = 1}}};
    dio_search search;
    dio_search_begin(&search, f->discs, dio_beam_at(dio_surfel_box(surfel, spacing)));
    for (int32_t leaf; (leaf = dio_search_next(&search, 1)) >= 0;)
        DIO_EACH_ITEM (other, f->discs, leaf) {
            float weight = closeness(f, own, *other, radius);
            if (weight > 0.02f)
                offer(hood, *other, weight);
        }
    fit_plane(f, hood, spacing);
}

dio_neighbourhood *dio_neighbourhoods_of(const dio_surfel_cover *cover, const dio_patch *patches,
                                         const dio_hierarchy *discs, const dio_work *work) {
    finding f = {cover, patches, discs, DIO_NEW(dio_neighbourhood, cover->surfels.count)};
    dio_work_each(work, cover->surfels.count, find_neighbours, &f);
    return f.all;
}

/* Denoising */

typedef struct smoothing {
    float passes;
    float noise; /* the standard deviation of the brightness that was gathered */
    uint32_t neighbours[DIO_MOST_NEIGHBOURS + 1];
    /* Each neighbour's weight in the fit, with what it would read if it faced this surfel's way. */
    float factors[DIO_MOST_NEIGHBOURS + 1];
} smoothing;

typedef struct denoising {
    const dio_surfel_cover *cover;
    const dio_surfel *cut;
    const dio_patch *patches;
    const dio_neighbourhood *hoods;
    const dio_gathered *gathered;
    dio_surfel_light *lights;
    smoothing *plans;
    dio_rgb *from, *to;
    int pass;
} denoising;

static vec3s no_longer_than(vec3s vector, float most) {
    float length = glms_vec3_norm(vector);
    return length > most ? glms_vec3_scale(vector, most / length) : vector;
}

dio_surfel_light dio_light_gathered(const dio_gathered *gathered, float exposure) {
    vec3s tilt = glms_vec3_divs(gathered->tilt, dio_rgb_brightness(gathered->irradiance) + 1e-20f);
    return (dio_surfel_light){.irradiance = dio_rgb_colour(gathered->irradiance),
                              .exposure = exposure,
                              .tilt = no_longer_than(tilt, STEEPEST_TILT)};
}

/* One that is still buried, or is now behind a wall, has nothing to say. So the surfel stands in for it. */
static uint32_t neighbour_for(const denoising *d, uint32_t own, uint32_t other) {
    const dio_surfel *surfels = d->cover->surfels.items;
    bool is_parted = d->cut && dio_is_parted(&d->cut[own], &surfels[own], surfels[other].position);
    return d->lights[other].exposure > 0 && !is_parted ? other : own;
}

static void pool_noise(void *context, size_t own) {
    denoising *d = context;
    const dio_neighbourhood *hood = &d->hoods[own];
    vec3s normal = d->cover->surfels.items[own].normal;
    dio_gathered mean = {0};
    for (int i = 0; i < hood->count; i++) {
        uint32_t other = d->plans[own].neighbours[i] =
            neighbour_for(d, (uint32_t)own, hood->members[i].surfel);
        const dio_gathered *theirs = &d->gathered[other];
        float weight = hood->members[i].in_mean;
        mean.irradiance += theirs->irradiance * weight;
        mean.tilt = dio_step_along(mean.tilt, theirs->tilt, weight);
        mean.variance += theirs->variance * weight;
    }
    mean.tilt = dio_step_along(mean.tilt, normal, -glms_vec3_dot(mean.tilt, normal));
    float visible = INVISIBLE_NOISE * dio_rgb_brightness(mean.irradiance);
    d->lights[own].tilt = dio_light_gathered(&mean, 1).tilt;
    d->plans[own].passes = mean.variance / (visible * visible * GAIN_OF_A_PASS + 1e-30f);
    d->plans[own].noise = sqrtf(DIO_MAX(mean.variance, d->gathered[own].variance));
    d->from[own] = d->gathered[own].irradiance;
}

static void allow_for_tilt(void *context, size_t own) {
    denoising *d = context;
    const dio_neighbourhood *hood = &d->hoods[own];
    const dio_surfel *surfels = d->cover->surfels.items;
    for (int i = 0; i < hood->count; i++) {
        uint32_t other = d->plans[own].neighbours[i];
        float theirs = glms_vec3_dot(d->lights[other].tilt, surfels[own].normal),
              ours = glms_vec3_dot(d->lights[own].tilt, surfels[other].normal);
        float change = DIO_CLAMP((theirs - ours) / 4, -0.4f, 0.4f);
        d->plans[own].factors[i] = (1 + change) / (1 - change);
    }
}

static void smooth(void *context, size_t own) {
    denoising *d = context;
    const dio_neighbourhood *hood = &d->hoods[own];
    const smoothing *plan = &d->plans[own];
    float share = DIO_MIN(plan->passes - (float)d->pass, 1);
    dio_rgb value = d->from[own], fit = {0};
    if (share > 0) {
        for (int i = 0; i < hood->count; i++)
            fit += d->from[plan->neighbours[i]] * (hood->members[i].in_fit * plan->factors[i]);
        /* Noise makes ever smaller steps, so one that stands out from those is a real shadow. */
        float pass = (float)d->pass + 1, by_chance = 2 * plan->noise / (pass * sqrtf(pass));
        float step = DIO_MIN(fabsf(dio_rgb_brightness(fit - value)) / (by_chance + 1e-20f), 1e6f);
        share /= 1 + step * step;
        for (int k = 0; k < 3; k++)
            value[k] += (DIO_MAX(fit[k], 0.5f * value[k]) - value[k]) * share;
    }
    d->to[own] = value;
}

static void finish(void *context, size_t own) {
    denoising *d = context;
    const dio_neighbourhood *hood = &d->hoods[own];
    const dio_surfel *surfel = &d->cover->surfels.items[own];
    vec2s slope = glms_vec2_zero();
    float darkest = INFINITY, own_brightness = dio_rgb_brightness(d->from[own]) + 1e-20f;
    for (int i = 0; i < hood->count; i++) {
        float brightness =
            dio_rgb_brightness(d->from[d->plans[own].neighbours[i]]) * d->plans[own].factors[i];
        darkest = DIO_MIN(darkest, brightness);
        slope = glms_vec2_add(slope, glms_vec2_scale(hood->members[i].in_slope, brightness));
    }
    dio_basis basis = dio_basis_of(surfel->normal);
    slope = glms_vec2_divs(slope, own_brightness);
    /* A slope up toward something bright must not dig a dark ring on the other side. */
    float steepest = 0.8f * (1 - darkest / own_brightness);
    vec3s gradient =
        no_longer_than(dio_from_basis(&basis, slope.x, slope.y, 0), steepest / dio_surfel_spacing(surfel));
    float at_surfel = 1 + glms_vec3_dot(gradient, glms_vec3_sub(surfel->position, d->patches[own].centroid));
    d->lights[own].irradiance = dio_rgb_colour(d->from[own] * at_surfel);
    d->lights[own].gradient = glms_vec3_divs(gradient, at_surfel);
}

void dio_denoise(const dio_surfel_cover *cover, const dio_surfel *cut, const dio_patch *patches,
                 const dio_neighbourhood *neighbourhoods, const dio_gathered *gathered,
                 dio_surfel_light *lights, const dio_work *work) {
    size_t count = cover->surfels.count;
    denoising d = {cover,
                   cut,
                   patches,
                   neighbourhoods,
                   gathered,
                   lights,
                   DIO_NEW(smoothing, count),
                   DIO_NEW(dio_rgb, count),
                   DIO_NEW(dio_rgb, count),
                   0};
    dio_work_each(work, count, pool_noise, &d);
    dio_work_each(work, count, allow_for_tilt, &d);
    for (; d.pass < MOST_PASSES; d.pass++) {
        dio_work_each(work, count, smooth, &d);
        dio_rgb *smoothed = d.to;
        d.to = d.from;
        d.from = smoothed;
    }
    dio_work_each(work, count, finish, &d);
    free(d.plans);
    free(d.from);
    free(d.to);
}

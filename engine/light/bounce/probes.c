#include "light/bounce/probes.h"

#include "light/bounce/major_movers.h"
#include "rays/search.h"

enum { SIDE = DIO_PROBE_SIDE, MOST_PANES = 8, BROAD_SIDE = DIO_PROBE_SIDE >> (DIO_PROBE_LEVELS - 2) };

typedef struct job {
    dio_probes *probes;
    const dio_link_world *world;
    const dio_boxes *changed;
    const dio_rgb *irradiances, *radiance;
} job;

static dio_probe_texel texel_of(const dio_link_world *world, const dio_object_hit *hit, vec3s point) {
    dio_rgb emission = dio_rgb_of(dio_emission_at(hit->point)),
            albedo = dio_rgb_of(dio_albedo_at(hit->point));
    /* A texel holds the glow or the light of a surfel, which for a lamp lacks the glow. */
    float faintest_glow = (hit->point.object->is_lamp ? 0.15f : 0.6f) * dio_rgb_brightness(albedo);
    uint32_t found =
        hit->is_moving ? dio_anchor_under(world, hit, point)
                       : dio_surfel_under(&world->cover->index, point, hit->normal, dio_kind_at(hit, false));
    if (dio_rgb_brightness(emission) > faintest_glow || found == DIO_NO_ITEM)
        return (dio_probe_texel){dio_rgb_colour(emission), DIO_TARGET_DARK, hit->is_moving};
    return hit->is_moving ? (dio_probe_texel){glms_vec3_one(), found, true}
                          : (dio_probe_texel){dio_rgb_colour(albedo), DIO_TARGET_SURFELS + found, false};
}

/* A mover that passes close to the probe is left out, or it would fill every reflection in the room. */
static dio_probe_texel see(const dio_link_world *world, const dio_probe_site *site, vec3s direction) {
    dio_tracer tracer = *world->tracer;
    tracer.ignored = site->object == DIO_NO_ITEM ? NULL : dio_settled_object(world->tracer, site->object);
    float finest = world->cover->finest,
          near = 0.2f * glms_vec3_min(glms_vec3_sub(site->room.most, site->room.least));
    vec3s origin = site->room.position, tint = glms_vec3_one();
    for (int pane = 0; pane < MOST_PANES; pane++) {
        dio_object_hit hit;
        if (!dio_trace_anything(&tracer, origin, direction, &hit))
            return (dio_probe_texel){tint, 0, false};
        vec3s point = dio_step_along(origin, direction, hit.distance);
        bool is_glass = dio_coating_of(hit.point.object, hit.point.triangle)->glass > 0.5f;
        if (is_glass || dio_opacity_at(hit.point) < 0.5f ||
            (hit.is_moving && glms_vec3_distance(point, site->room.position) < near)) {
            tint = is_glass ? glms_vec3_mul(tint, dio_rgb_colour(dio_glass_tint(hit.point))) : tint;
            origin = dio_step_along(point, direction, dio_lift(finest, point));
            continue;
        }
        dio_probe_texel texel =
            texel_of(world, &hit, dio_short_of_hit(finest, origin, direction, hit.distance));
        texel.factor = glms_vec3_mul(texel.factor, tint);
        return texel;
    }
    return (dio_probe_texel){.target = DIO_TARGET_DARK};
}

static bool may_have_changed(const job *j, dio_probe_texel texel, vec3s origin, vec3s direction) {
    if (!j->changed || j->changed->count > DIO_MOST_BOXES_TO_TEST || texel.met_a_mover)
        return true;
    dio_beam beam = dio_beam_of(origin, direction, glms_vec3_fill(dio_lift(j->world->cover->finest, origin)));
    DIO_EACH (box, *j->changed)
        if (dio_beam_meets(&beam, box, 1e18f) < INFINITY)
            return true;
    return false;
}

static void trace_row(void *context, size_t number) {
    const job *j = context;
    const dio_probe_site *site = &j->probes->sites.items[number / SIDE];
    for (size_t x = 0; x < SIDE; x++) {
        vec3s direction = dio_octahedral_direction((float)x + 0.5f, (float)(number % SIDE) + 0.5f, SIDE);
        dio_probe_texel *texel = &j->probes->seen[number * SIDE + x];
        if (may_have_changed(j, *texel, site->room.position, direction))
            *texel = see(j->world, site, direction);
    }
}

void dio_probes_trace(dio_probes *probes, const dio_link_world *world, const dio_boxes *changed,
                      const dio_work *work) {
    size_t count = probes->sites.count, length = (size_t)dio_probe_level_offset(DIO_PROBE_LEVELS);
    if (!probes->seen) {
        probes->seen = DIO_NEW(dio_probe_texel, count * SIDE * SIDE);
        probes->texels = DIO_NEW(dio_rgb, count * length);
        for (size_t i = 0; i < count; i++) {
            DIO_PUSH(probes->pictures, (dio_room_probe){probes->sites.items[i].room,
                                                        (const float *)(probes->texels + i * length)});
        }
    }
    dio_work_each(work, count * SIDE, trace_row, &(job){probes, world, .changed = changed});
}

/* One level, from its first texel inside the border. */
typedef struct level {
    dio_rgb *texels;
    ptrdiff_t side, stride;
} level;

static level level_of(const dio_probes *probes, size_t probe, int number) {
    ptrdiff_t side = SIDE >> number;
    dio_rgb *first = probes->texels + probe * (size_t)dio_probe_level_offset(DIO_PROBE_LEVELS);
    return (level){first + dio_probe_level_offset(number) + side + 3, side, side + 2};
}

/* An octahedral map meets itself, mirrored, along each edge. */
static void fill_border(level l) {
    ptrdiff_t last = l.side - 1;
    for (ptrdiff_t i = 0; i <= last; i++) {
        l.texels[-l.stride + i] = l.texels[last - i];
        l.texels[l.side * l.stride + i] = l.texels[last * l.stride + last - i];
    }
    for (ptrdiff_t i = -1; i <= l.side; i++) {
        l.texels[i * l.stride - 1] = l.texels[(last - i) * l.stride];
        l.texels[i * l.stride + l.side] = l.texels[(last - i) * l.stride + last];
    }
}

static void halve(level to, level from) {
    static const float taps[4] = {0.17f, 0.33f, 0.33f, 0.17f};
    for (ptrdiff_t y = 0; y < to.side; y++)
        for (ptrdiff_t x = 0; x < to.side; x++) {
            dio_rgb sum = {0};
            for (ptrdiff_t down = 0; down < 4; down++) {
                const dio_rgb *row = from.texels + (2 * y + down - 1) * from.stride + 2 * x - 1;
                sum += ((row[0] + row[3]) * taps[0] + (row[1] + row[2]) * taps[1]) * taps[down];
            }
            to.texels[y * to.stride + x] = sum;
        }
}

static void paint_probe(void *context, size_t probe) {
    const job *j = context;
    level sharp = level_of(j->probes, probe, 0);
    const dio_probe_texel *seen = j->probes->seen + probe * SIDE * SIDE;
    for (ptrdiff_t y = 0; y < SIDE; y++)
        for (ptrdiff_t x = 0; x < SIDE; x++, seen++) {
            dio_rgb light = dio_rgb_of(seen->factor);
            if (seen->target >= DIO_TARGET_SURFELS)
                light *= j->irradiances[seen->target - DIO_TARGET_SURFELS];
            else if (seen->target >= DIO_TARGET_ANCHORS)
                light *= j->radiance[seen->target];
            sharp.texels[y * sharp.stride + x] =
                seen->target ? light : (dio_rgb){0, 0, 0, dio_rgb_brightness(light)};
        }
    fill_border(sharp);
    for (int i = 1; i < DIO_PROBE_LEVELS; i++) {
        halve(level_of(j->probes, probe, i), level_of(j->probes, probe, i - 1));
        fill_border(level_of(j->probes, probe, i));
    }
}

void dio_probes_paint(dio_probes *probes, const dio_rgb *irradiances, const dio_rgb *radiance,
                      const dio_work *work) {
    dio_work_each(work, probes->sites.count, paint_probe,
                  &(job){probes, .irradiances = irradiances, .radiance = radiance});
}

/* Openness */

/* The brightness of the irradiance that a probe, or the bare sky, gives a surface facing each of some ways.
 */
typedef struct facing_map {
    float values[BROAD_SIDE + 1][BROAD_SIDE + 1];
} facing_map;

static float broad_sky(const dio_illumination *lighting, int x, int y) {
    enum { BINS = DIO_SKY_SIDE / BROAD_SIDE };
    dio_rgb sum = {0};
    for (int i = 0; i < BINS * BINS; i++)
        sum += lighting->sky[(y * BINS + i / BINS) * DIO_SKY_SIDE + x * BINS + i % BINS];
    return dio_rgb_brightness(sum) / (BINS * BINS);
}

static void convolve(const float light[BROAD_SIDE * BROAD_SIDE], facing_map *map) {
    vec3s weighted[BROAD_SIDE * BROAD_SIDE]; /* each texel's direction, times its solid angle */
    for (int i = 0; i < BROAD_SIDE * BROAD_SIDE; i++) {
        int row = i / BROAD_SIDE;
        vec3s direction =
            dio_octahedral_direction((float)(i % BROAD_SIDE) + 0.5f, (float)row + 0.5f, BROAD_SIDE);
        float stretch = glms_vec3_norm_one(direction);
        weighted[i] = glms_vec3_scale(direction, stretch * stretch * stretch);
    }
    for (int y = 0; y <= BROAD_SIDE; y++)
        for (int x = 0; x <= BROAD_SIDE; x++) {
            vec3s normal = dio_octahedral_direction((float)x, (float)y, BROAD_SIDE);
            float sum = 0, total = 0;
            for (int i = 0; i < BROAD_SIDE * BROAD_SIDE; i++) {
                float weight = DIO_MAX(glms_vec3_dot(normal, weighted[i]), 0);
                sum += weight * light[i];
                total += weight;
            }
            map->values[y][x] = sum / total;
        }
}

typedef struct opening {
    const facing_map *maps; /* the sky's, and then each probe's */
    const dio_surfel *surfels;
    dio_surfel_light *lights;
} opening;

static void open_surfel(void *context, size_t number) {
    const opening *o = context;
    dio_surfel_light *light = &o->lights[number];
    const facing_map *map = &o->maps[1 + light->probe];
    vec2s place = glms_vec2_scale(glms_vec2_adds(dio_octahedral_point(o->surfels[number].normal), 1),
                                  BROAD_SIDE / 2.0f);
    int x = DIO_CLAMP((int)place.x, 0, BROAD_SIDE - 1), y = DIO_CLAMP((int)place.y, 0, BROAD_SIDE - 1);
    float expected = glm_lerp(glm_lerp(map->values[y][x], map->values[y][x + 1], place.x - (float)x),
                              glm_lerp(map->values[y + 1][x], map->values[y + 1][x + 1], place.x - (float)x),
                              place.y - (float)y);
    /* The map is rough, so a little less than expected still counts as open. */
    float share = 1.15f * dio_rgb_brightness(dio_rgb_of(light->irradiance)) / (expected + 1e-20f);
    light->openness = DIO_MIN(share, 1);
}

void dio_set_openness(const dio_probes *probes, const dio_illumination *lighting, const dio_surfel *surfels,
                      dio_surfel_light *lights, size_t count, const dio_work *work) {
    facing_map *maps = DIO_NEW(facing_map, 1 + probes->sites.count);
    float sky[BROAD_SIDE * BROAD_SIDE], light[BROAD_SIDE * BROAD_SIDE];
    for (int i = 0; i < BROAD_SIDE * BROAD_SIDE; i++)
        sky[i] = broad_sky(lighting, i % BROAD_SIDE, i / BROAD_SIDE);
    convolve(sky, &maps[0]);
    for (size_t probe = 0; probe < probes->sites.count; probe++) {
        level broad = level_of(probes, probe, DIO_PROBE_LEVELS - 2);
        for (int i = 0; i < BROAD_SIDE * BROAD_SIDE; i++) {
            dio_rgb texel = broad.texels[i / BROAD_SIDE * broad.stride + i % BROAD_SIDE];
            light[i] = dio_rgb_brightness(texel) + texel[3] * sky[i];
        }
        convolve(light, &maps[1 + probe]);
    }
    dio_work_each(work, count, open_surfel, &(opening){maps, surfels, lights});
    free(maps);
}

void dio_probes_free(dio_probes *probes) {
    DIO_FREE(probes->sites);
    DIO_FREE(probes->pictures);
    free(probes->seen);
    free(probes->texels);
    *probes = (dio_probes){0};
}

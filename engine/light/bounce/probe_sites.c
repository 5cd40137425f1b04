#include "light/bounce/probe_sites.h"

#include "base/sort.h"

enum {
    TRIALS = 256,
    SURFELS_TO_A_TRIAL = 200,
    SIGHT_RAYS = 192,
    MOST_OBJECTS = 12,
    MOST_ROOMS = DIO_MOST_PROBES - MOST_OBJECTS
};

/* For a surfel that no probe sees, and that therefore has no vote. */
enum { UNDECIDED = DIO_NO_PROBE - 1 };

/* A place that sees more of the sky, or of leaves, than this is out of doors. */
#define MOST_SKY 0.3f

/* What rays in every direction find from a point. */
typedef struct sight {
    vec3s position;
    vec3s ends[SIGHT_RAYS], normals[SIGHT_RAYS]; /* a zero normal for the sky */
    float radius, nearest, sky;
} sight;

static void look(const dio_link_world *world, vec3s position, const dio_light_object *ignored, sight *s) {
    float roots = 0, hits = 0;
    *s = (sight){.position = position, .nearest = INFINITY};
    dio_tracer tracer = *world->tracer;
    tracer.ignored = ignored;
    for (uint32_t i = 0; i < SIGHT_RAYS; i++) {
        vec3s direction = dio_on_sphere(i, SIGHT_RAYS);
        dio_object_hit hit;
        if (!dio_trace_anything(&tracer, position, direction, &hit) ||
            (!ignored && dio_is_leafy(hit.point.object, hit.point.triangle))) {
            s->ends[i] = direction;
            s->sky += 1.0f / SIGHT_RAYS;
            continue;
        }
        s->ends[i] = glms_vec3_scale(direction, hit.distance);
        s->normals[i] = hit.normal;
        s->nearest = hit.is_buried ? 0 : DIO_MIN(s->nearest, hit.distance);
        roots += sqrtf(hit.distance);
        hits++;
    }
    s->radius = hits > 0 ? roots * roots / (hits * hits) : 0;
}

static bool is_clear_between(const dio_tracer *tracer, vec3s from, vec3s to) {
    vec3s offset = glms_vec3_sub(to, from);
    float distance = glms_vec3_norm(offset);
    dio_object_hit hit;
    return !(distance > 0) ||
           !dio_trace_surface(tracer, from, glms_vec3_divs(offset, distance), distance, &hit);
}

/* Moves toward the middle of what it sees. A doorway pulls no harder than a far wall. Indoors the sky pushes,
 * or the ground beyond a window would draw the probe of a narrow room onto the sill. */
static void find_middle(const dio_link_world *world, vec3s position, sight *s) {
    for (int step = 0; step < 5; step++) {
        look(world, position, NULL, s);
        float from_sky = s->sky < MOST_SKY / 2 ? -s->radius / 2 : s->radius;
        vec3s pull = glms_vec3_zero();
        for (int i = 0; i < SIGHT_RAYS; i++) {
            float length = glms_vec3_norm(s->ends[i]), most = 2 * s->radius;
            bool is_sky = glms_vec3_norm2(s->normals[i]) == 0;
            pull = dio_step_along(pull, s->ends[i], (is_sky ? from_sky : DIO_MIN(length, most)) / length);
        }
        vec3s next = dio_step_along(position, pull, 2.0f / SIGHT_RAYS);
        if (!glms_vec3_isvalid(next) || !is_clear_between(world->tracer, position, next))
            return;
        position = next;
    }
}

/* The way that most walls run. Quadrupling their angles makes all four of a room's agree. */
static vec2s walls_axis(const sight *s) {
    vec2s sum = dio_vec2(1e-6f, 0);
    for (int i = 0; i < SIGHT_RAYS; i++) {
        float x = s->normals[i].x, z = s->normals[i].z, doubled_x = x * x - z * z, doubled_z = 2 * x * z;
        sum = glms_vec2_add(
            sum, dio_vec2(doubled_x * doubled_x - doubled_z * doubled_z, 2 * doubled_x * doubled_z));
    }
    for (int halving = 0; halving < 2; halving++) {
        sum = glms_vec2_normalize(sum);
        sum = dio_vec2(sqrtf(DIO_MAX(1 + sum.x, 0) / 2), copysignf(sqrtf(DIO_MAX(1 - sum.x, 0) / 2), sum.y));
    }
    return sum;
}

/* How far the wall is, behind whatever stands before it. */
static float wall_distance(const sight *s, vec3s direction) {
    float distances[SIGHT_RAYS];
    size_t count = 0;
    for (int i = 0; i < SIGHT_RAYS; i++)
        if (glms_vec3_dot(s->normals[i], direction) < -0.8f && glms_vec3_dot(s->ends[i], direction) > 0)
            distances[count++] = glms_vec3_dot(s->ends[i], direction);
    return count < 3 ? 8 * s->radius : dio_quantile(distances, count, 0.7f);
}

static dio_probe_site site_from(const sight *s, uint32_t object) {
    dio_room room = {.position = s->position, .across = walls_axis(s)};
    const vec3s axes[3] = {
        {{room.across.x, 0, room.across.y}}, {{0, 1, 0}}, {{-room.across.y, 0, room.across.x}}};
    for (int i = 0; i < 3; i++) {
        room.least.raw[i] = -wall_distance(s, glms_vec3_negate(axes[i]));
        room.most.raw[i] = wall_distance(s, axes[i]);
    }
    return (dio_probe_site){room, object};
}

typedef struct trial {
    dio_probe_site site;
    float radius; /* 0 if it is no room */
    uint32_t surfel;
} trial;

typedef struct job {
    const dio_link_world *world;
    const dio_links *quick;
    const dio_probe_sites *sites;
    trial *trials;
    dio_surfel_light *seen_by, *lights;
} job;

static float sky_share(const dio_link *links) {
    int count = 0;
    for (int i = 0; i < DIO_CELLS; i++)
        count += dio_link_target(links[i]) < DIO_SKY_BINS;
    return (float)count / DIO_CELLS;
}

static void try_site(void *context, size_t number) {
    const job *j = context;
    trial *t = &j->trials[number];
    const dio_surfel *surfel = &j->world->cover->surfels.items[t->surfel];
    vec3s origin = j->world->patches[t->surfel].points[0];
    float finest = j->world->cover->finest;
    dio_object_hit hit = {.distance = 24 * finest};
    dio_trace_surface(j->world->tracer, origin, surfel->normal, hit.distance, &hit);
    sight s;
    find_middle(j->world, dio_step_along(origin, surfel->normal, hit.distance / 2), &s);
    if (s.sky < MOST_SKY && s.radius > 5 * finest && s.nearest > 0.2f * s.radius)
        *t = (trial){site_from(&s, DIO_NO_ITEM), s.radius, t->surfel};
}

static int roomiest_first(const void *a, const void *b) {
    const trial *first = a, *second = b;
    return first->radius != second->radius
               ? (first->radius < second->radius ? 1 : -1)
               : (first->surfel > second->surfel) - (first->surfel < second->surfel);
}

/* Starts from surfels indoors, the wider the likelier. Returns how many trials there are. */
static size_t choose_trials(job *j) {
    const dio_surfel_cover *cover = j->world->cover;
    size_t count =
        DIO_MIN(DIO_MAX(TRIALS, cover->surfels.count / SURFELS_TO_A_TRIAL), cover->surfels.count / 8 + 1);
    float *weights = DIO_NEW(float, cover->surfels.count);
    for (size_t i = 0; i < cover->surfels.count; i++)
        if (!dio_is_buried(cover, i) && sky_share(j->quick->items + i * DIO_CELLS) < MOST_SKY)
            weights[i] = dio_surfel_spacing(&cover->surfels.items[i]);
    dio_area_sample *samples = DIO_NEW(dio_area_sample, count);
    count = dio_spread_over(weights, cover->surfels.count, samples, count) > 0 ? count : 0;
    j->trials = DIO_NEW(trial, count);
    for (size_t i = 0; i < count; i++)
        j->trials[i].surfel = samples[i].triangle;
    free(weights);
    free(samples);
    return count;
}

static void site_rooms(job *j, dio_probe_sites *sites, const dio_work *work) {
    size_t count = choose_trials(j);
    dio_work_each(work, count, try_site, j);
    dio_stable_sort(j->trials, count, sizeof *j->trials, roomiest_first);
    for (const trial *t = j->trials; t < j->trials + count && t->radius > 0 && sites->count < MOST_ROOMS;
         t++) {
        bool is_served = false;
        DIO_EACH (site, *sites) {
            float distance = glms_vec3_distance(site->room.position, t->site.room.position);
            is_served |= distance < 0.4f * t->radius ||
                         (distance < 1.5f * t->radius &&
                          is_clear_between(j->world->tracer, site->room.position, t->site.room.position));
        }
        if (!is_served)
            DIO_PUSH(*sites, t->site);
    }
    free(j->trials);
}

static bool is_in_room(const dio_room *room, vec3s offset, float margin) {
    vec3s local = dio_vec3(offset.x * room->across.x + offset.z * room->across.y, offset.y,
                           offset.z * room->across.x - offset.x * room->across.y);
    return dio_box_holds((dio_box){glms_vec3_subs(room->least, margin), glms_vec3_adds(room->most, margin)},
                         (dio_box){local, local});
}

/* The nearest probe that sees the surfel in its own room. */
static void find_seer(void *context, size_t number) {
    const job *j = context;
    vec3s point = j->world->patches[number].points[0];
    float nearest = INFINITY;
    j->seen_by[number].probe = UNDECIDED;
    for (size_t i = 0; i < j->sites->count; i++) {
        const dio_room *room = &j->sites->items[i].room;
        vec3s offset = glms_vec3_sub(point, room->position);
        float distance = glms_vec3_norm(offset);
        if (distance < nearest && glms_vec3_dot(offset, j->world->cover->surfels.items[number].normal) < 0 &&
            is_in_room(room, offset, 0.4f * distance) &&
            is_clear_between(j->world->tracer, point, room->position)) {
            nearest = distance;
            j->seen_by[number].probe = (int32_t)i;
        }
    }
}

int32_t dio_probe_by_vote(const dio_link *links, size_t count, const dio_surfel_light *lights) {
    int votes[1 + DIO_MOST_PROBES] = {0}, winner = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t target = dio_link_target(links[i]);
        int32_t probe = target >= DIO_TARGET_SURFELS ? lights[target - DIO_TARGET_SURFELS].probe
                        : target < DIO_SKY_BINS      ? DIO_NO_PROBE
                                                     : UNDECIDED;
        if (probe != UNDECIDED && ++votes[1 + probe] > votes[winner])
            winner = 1 + probe;
    }
    return winner - 1;
}

static int32_t room_around(const job *j, vec3s point) {
    for (size_t i = 0; i < j->sites->count; i++) {
        const dio_room *room = &j->sites->items[i].room;
        if (is_in_room(room, glms_vec3_sub(point, room->position), 3 * j->world->cover->finest))
            return (int32_t)i;
    }
    return DIO_NO_PROBE;
}

/* One that is shut in, as under a lamp's foot, has no votes, and must not reflect the sky once it is bared.
 */
static void take_vote(void *context, size_t number) {
    const job *j = context;
    const dio_link *links = j->quick->items + number * DIO_CELLS;
    int32_t probe = dio_probe_by_vote(links, DIO_CELLS, j->seen_by);
    j->lights[number].probe = probe == DIO_NO_PROBE && sky_share(links) == 0
                                  ? room_around(j, j->world->cover->surfels.items[number].position)
                                  : probe;
}

/* Round, rather than flat like a window, which shows mostly sky. */
static bool wants_own_probe(const dio_light_object *object) {
    vec3s reach = dio_box_reach(object->box);
    bool is_glossy = false;
    for (uint32_t i = 0; i < object->coating_count; i++)
        is_glossy |= object->coatings[i].is_glossy;
    return is_glossy && glms_vec3_min(reach) > 0.1f * glms_vec3_max(reach);
}

/* Gives probes to the polished objects out of doors that have the most surfels. */
static void site_objects(const dio_link_world *world, dio_probe_sites *sites, dio_surfel_light *lights) {
    const dio_light_objects *objects = world->tracer->settled;
    size_t count = world->cover->surfels.count;
    int32_t *outdoors = DIO_NEW(int32_t, objects->list.count + 1),
            *own = DIO_NEW(int32_t, objects->list.count);
    for (size_t i = 0; i < count; i++)
        if (world->patches[i].object != DIO_NO_ITEM && !dio_is_buried(world->cover, i))
            outdoors[world->patches[i].object] += lights[i].probe == DIO_NO_PROBE ? 1 : -1;
    for (size_t i = 0; i < objects->list.count; i++)
        outdoors[i] *= wants_own_probe(&objects->list.items[i]);
    for (int turn = 0; turn < MOST_OBJECTS; turn++) {
        uint32_t chosen = 0;
        for (uint32_t i = 0; i < objects->list.count; i++)
            chosen = outdoors[i] > outdoors[chosen] ? i : chosen;
        if (outdoors[chosen] <= 0)
            break;
        outdoors[chosen] = 0;
        sight s;
        look(world, dio_box_centre(objects->list.items[chosen].box), &objects->list.items[chosen], &s);
        if (s.sky < 0.95f && s.nearest > 0) {
            DIO_PUSH(*sites, site_from(&s, chosen));
            own[chosen] = (int32_t)sites->count;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (world->patches[i].object != DIO_NO_ITEM && own[world->patches[i].object])
            lights[i].probe = own[world->patches[i].object] - 1;
    free(outdoors);
    free(own);
}

void dio_site_probes(dio_probe_sites *sites, const dio_link_world *world, const dio_links *quick,
                     dio_surfel_light *lights, const dio_work *work) {
    size_t count = world->cover->surfels.count;
    job j = {world, quick, sites, NULL, DIO_NEW(dio_surfel_light, count), lights};
    site_rooms(&j, sites, work);
    dio_work_each(work, count, find_seer, &j);
    dio_work_each(work, count, take_vote, &j);
    free(j.seen_by);
    site_objects(world, sites, lights);
}

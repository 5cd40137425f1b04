#include "light/bounce/major_movers.h"

/* In the anchors' spacings: the length of a normal, when places and facings are compared together. */
#define TURN_AS_DISTANCE 2.0f

typedef struct job {
    const dio_link_world *world;
    dio_major_mover *list;
    const dio_sources *sources;
    const dio_illumination *lighting;
    dio_rgb *radiance;
} job;

static vec3s facing_of(const dio_major_mover *mover, vec3s normal) {
    return glms_vec3_scale(normal, TURN_AS_DISTANCE * mover->anchors.spacing);
}

static void place(dio_major_mover *mover, const dio_light_object *object, size_t count, float finest) {
    mover->form_hash = object->form_hash;
    dio_anchors_fit(&mover->anchors, object, count);
    for (size_t i = 0; i < DIO_MOST_ANCHORS; i++)
        mover->rows[0][i] = INFINITY; /* for those that are unused */
    for (size_t i = 0; i < mover->anchors.list.count; i++) {
        const dio_anchor *anchor = &mover->anchors.list.items[i];
        dio_object_point point = {object, anchor->at.triangle, anchor->at.u, anchor->at.v};
        vec3s corners[3];
        dio_object_triangle(object, point.triangle, corners);
        vec3s position = dio_between_corners(corners, point.u, point.v);
        mover->normals[i] = dio_anchor_normal(anchor, object, corners);
        mover->points[i] = dio_step_along(position, mover->normals[i], dio_lift(finest, position));
        for (int axis = 0; axis < 3; axis++) {
            mover->rows[axis][i] = mover->points[i].raw[axis];
            mover->rows[3 + axis][i] = facing_of(mover, mover->normals[i]).raw[axis];
        }
        mover->albedos[i] = dio_rgb_of(dio_albedo_at(point));
        mover->emissions[i] = object->is_lamp ? (dio_rgb){0} : dio_rgb_of(dio_emission_at(point));
    }
}

static void trace_anchor(void *context, size_t number) {
    const job *j = context;
    dio_major_mover *mover = &j->list[number / DIO_MOST_ANCHORS];
    size_t i = number % DIO_MOST_ANCHORS;
    dio_ray_source source = {dio_basis_of(mover->normals[i]), &mover->points[i], 1, i, false};
    if (i < mover->anchors.list.count)
        dio_trace_evenly(j->world, &source, DIO_ANCHOR_RAYS_IN_A_CELL, mover->links[i]);
}

void dio_major_movers_place(dio_major_movers *majors, const dio_link_world *world, const dio_work *work) {
    const dio_light_objects *moving = world->tracer->moving;
    size_t count = majors->count = 0;
    for (size_t i = 0; moving && i < moving->list.count; i++)
        count += !moving->list.items[i].is_minor;
    dio_cuts_find(&majors->cuts, world->cover, world->patches, count ? moving : NULL, world->tracer->simd,
                  work);
    if (!count)
        return;
    if (!majors->list)
        majors->list = DIO_NEW(dio_major_mover, DIO_MOST_MAJOR_MOVERS);
    DIO_EACH (object, moving->list)
        if (!object->is_minor)
            place(&majors->list[majors->count++], object, dio_anchors_each(count), world->cover->finest);
    dio_work_each(work, count * DIO_MOST_ANCHORS, trace_anchor, &(job){world, .list = majors->list});
}

static void shine_on_anchor(void *context, size_t number) {
    const job *j = context;
    const dio_major_mover *mover = &j->list[number / DIO_MOST_ANCHORS];
    size_t i = number % DIO_MOST_ANCHORS;
    if (i >= mover->anchors.list.count)
        return;
    const dio_tracer *tracer = j->world->tracer;
    dio_rgb irradiance = dio_lamps_at(j->sources, tracer, &mover->points[i], mover->normals[i]).irradiance +
                         dio_lights_at(j->lighting, tracer, &mover->points[i], mover->normals[i],
                                       mover->anchors.area / (float)mover->anchors.list.count);
    j->radiance[DIO_TARGET_ANCHORS + number] = mover->emissions[i] + mover->albedos[i] * irradiance;
}

void dio_major_movers_shine(const dio_link_world *world, const dio_sources *sources,
                            const dio_illumination *lighting, dio_rgb *radiance, const dio_work *work) {
    memset(radiance + DIO_TARGET_ANCHORS, 0, (DIO_TARGET_SURFELS - DIO_TARGET_ANCHORS) * sizeof *radiance);
    dio_work_each(work, world->majors->count * DIO_MOST_ANCHORS, shine_on_anchor,
                  &(job){world, world->majors->list, sources, lighting, radiance});
}

/* DIO_NO_ITEM if that one faces another way. */
static uint32_t nearest_anchor(const dio_major_mover *mover, vec3s point, vec3s normal) {
    enum { NUMBER_BITS = 127 }; /* a distance sorts as its bits do, and has low ones to spare */
    const float(*rows)[DIO_MOST_ANCHORS] = mover->rows;
    vec3s facing = facing_of(mover, normal);
    int32_t least = INT32_MAX;
    for (int32_t i = 0; i < DIO_MOST_ANCHORS; i++) {
        float x = rows[0][i] - point.x, y = rows[1][i] - point.y, z = rows[2][i] - point.z;
        float u = rows[3][i] - facing.x, v = rows[4][i] - facing.y, w = rows[5][i] - facing.z;
        float distance = x * x + y * y + z * z + u * u + v * v + w * w;
        int32_t bits;
        memcpy(&bits, &distance, sizeof bits);
        least = DIO_MIN(least, (bits & ~NUMBER_BITS) | i);
    }
    uint32_t nearest = least & NUMBER_BITS;
    return nearest < mover->anchors.list.count && glms_vec3_dot(normal, mover->normals[nearest]) > 0.5f
               ? nearest
               : DIO_NO_ITEM;
}

uint32_t dio_anchor_under(const dio_link_world *world, const dio_object_hit *hit, vec3s point) {
    const dio_major_movers *majors = world->majors;
    uint32_t number = 0;
    while (number < majors->count && majors->list[number].form_hash != hit->point.object->form_hash)
        number++;
    uint32_t anchor =
        number < majors->count ? nearest_anchor(&majors->list[number], point, hit->normal) : DIO_NO_ITEM;
    if (anchor == DIO_NO_ITEM)
        return DIO_NO_ITEM;
    /* A roof reaches over its walls, and a gate may slide through one. */
    dio_tracer others = *world->tracer;
    others.ignored = hit->point.object;
    vec3s way = glms_vec3_sub(majors->list[number].points[anchor], point);
    return dio_is_in_sight(&others, point, way, 1) ? DIO_TARGET_ANCHORS + number * DIO_MOST_ANCHORS + anchor
                                                   : DIO_NO_ITEM;
}

void dio_major_movers_free(dio_major_movers *majors) {
    for (size_t i = 0; majors->list && i < DIO_MOST_MAJOR_MOVERS; i++)
        DIO_FREE(majors->list[i].anchors.list);
    free(majors->list);
    dio_cuts_free(&majors->cuts);
    *majors = (dio_major_movers){0};
}

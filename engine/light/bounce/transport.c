#include "light/bounce/transport.h"

/* By then each bounce is the last one times a steady ratio, and the rest are a geometric series. */
enum { BOUNCES = 8 };
#define GREATEST_RATIO 0.95f

typedef struct job {
    const dio_transport *transport;
    const dio_rgb *from;
    dio_rgb *to;
    bool reflects;
} job;

static dio_rgb mean_of(const dio_link *links, int count, const dio_rgb *radiance) {
    dio_rgb even = {0}, odd = {0};
    for (int i = 0; i < count; i += 2) {
        even += dio_link_radiance(links[i], radiance);
        odd += dio_link_radiance(links[i + 1], radiance);
    }
    return (even + odd) / (float)count;
}

static void gather_one(void *context, size_t surfel) {
    const job *j = context;
    dio_rgb irradiance = mean_of(j->transport->quick->items + surfel * DIO_CELLS, DIO_CELLS, j->from);
    j->to[surfel] = j->reflects ? irradiance * j->transport->albedos[surfel] : irradiance;
}

static void reflect_at_anchors(const dio_major_movers *majors, const dio_rgb *from, dio_rgb *to) {
    for (size_t number = 0; number < majors->count * DIO_MOST_ANCHORS; number++) {
        const dio_major_mover *mover = &majors->list[number / DIO_MOST_ANCHORS];
        size_t i = number % DIO_MOST_ANCHORS;
        if (i < mover->anchors.list.count)
            to[DIO_TARGET_ANCHORS + number] =
                mover->albedos[i] * mean_of(mover->links[i], DIO_ANCHOR_RAYS, from);
    }
}

void dio_gather_quickly(const dio_transport *transport, const dio_rgb *radiance, dio_rgb *irradiance) {
    dio_work_each(transport->work, transport->count, gather_one,
                  &(job){transport, radiance, irradiance, false});
}

/* Light that swings between a floor and a ceiling is steady only over two bounces. */
static dio_rgb remainder_after(dio_rgb last_two, dio_rgb two_before) {
    dio_rgb rest = {0};
    for (int k = 0; k < 3; k++) {
        float ratio = DIO_MIN(last_two[k] / (two_before[k] + 1e-30f), GREATEST_RATIO * GREATEST_RATIO);
        rest[k] = last_two[k] * ratio / (1 - ratio);
    }
    return rest;
}

void dio_add_bounces(const dio_transport *transport, const dio_rgb *first, dio_rgb *radiance) {
    enum { KEPT = 4 };
    size_t count = transport->count, length = DIO_TARGET_SURFELS + count;
    dio_rgb *tables = DIO_NEW(dio_rgb, KEPT * length), *bounces[KEPT];
    for (size_t i = 0; i < KEPT; i++)
        bounces[i] = tables + i * length;
    for (size_t i = 0; i < count; i++)
        bounces[0][DIO_TARGET_SURFELS + i] = first[i] * transport->albedos[i];
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        dio_rgb *from = bounce ? bounces[(bounce - 1) % KEPT] : radiance, *to = bounces[bounce % KEPT];
        if (bounce)
            dio_work_each(transport->work, count, gather_one,
                          &(job){transport, from, to + DIO_TARGET_SURFELS, true});
        reflect_at_anchors(transport->majors, from, to);
        for (size_t i = DIO_TARGET_ANCHORS; i < length; i++)
            radiance[i] += to[i];
    }
    _Static_assert(BOUNCES % KEPT == 0, "the last bounces are in order");
    for (size_t i = DIO_TARGET_ANCHORS; i < length; i++)
        radiance[i] += remainder_after(bounces[2][i] + bounces[3][i], bounces[0][i] + bounces[1][i]);
    free(tables);
}

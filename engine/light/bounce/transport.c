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

static void gather_one(void *context, size_t surfel) {
    const job *j = context;
    const dio_link *links = j->transport->quick->items + surfel * DIO_CELLS;
    dio_rgb even = {0}, odd = {0};
    for (int i = 0; i < DIO_CELLS; i += 2) {
        even += dio_link_radiance(links[i], j->from);
        odd += dio_link_radiance(links[i + 1], j->from);
    }
    dio_rgb irradiance = (even + odd) / DIO_CELLS;
    j->to[surfel] = j->reflects ? irradiance * j->transport->albedos[surfel] : irradiance;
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
    dio_rgb *tables = DIO_NEW(dio_rgb, KEPT * length), *bounces[KEPT], *total = radiance + DIO_TARGET_SURFELS;
    for (size_t i = 0; i < KEPT; i++)
        bounces[i] = tables + i * length + DIO_TARGET_SURFELS;
    for (size_t i = 0; i < count; i++)
        total[i] += bounces[0][i] = first[i] * transport->albedos[i];
    for (int bounce = 1; bounce < BOUNCES; bounce++) {
        dio_rgb *to = bounces[bounce % KEPT];
        dio_work_each(transport->work, count, gather_one,
                      &(job){transport, bounces[(bounce - 1) % KEPT] - DIO_TARGET_SURFELS, to, true});
        for (size_t i = 0; i < count; i++)
            total[i] += to[i];
    }
    _Static_assert(BOUNCES % KEPT == 0, "the last bounces are in order");
    for (size_t i = 0; i < count; i++)
        total[i] += remainder_after(bounces[2][i] + bounces[3][i], bounces[0][i] + bounces[1][i]);
    free(tables);
}

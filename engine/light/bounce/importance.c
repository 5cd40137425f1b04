#include "light/bounce/importance.h"

enum { POOLING_PASSES = 3, LEAST_RAYS = 2 };

/* For a cell whose light is spread as widely as the irradiance is great. */
#define RAYS_FOR_UNIT_SPREAD 9.0f
/* Even or dark light may not stay so: a door may open, or a lamp come on. */
#define LEAST_SPREAD 0.4f
/* Under the sky, the sun outshines any noise. */
#define OUTDOOR_EFFORT 0.7f

/* The means of the brightness, and of its square, in one ring's cells. */
typedef struct moments {
    float values[2 * DIO_SECTORS];
} moments;

typedef struct job {
    const dio_surfel_cover *cover;
    const dio_neighbourhood *hoods;
    const dio_links *quick;
    const dio_rgb *radiance;
    int ring;
    moments *from, *to;
    dio_importance *spreads;
    float *irradiances;
} job;

static void sample_ring(void *context, size_t own) {
    job *j = context;
    const dio_link *links = j->quick->items + own * DIO_CELLS + (size_t)j->ring * DIO_SECTORS;
    for (int i = 0; i < DIO_SECTORS; i++) {
        float brightness = dio_rgb_brightness(dio_link_radiance(links[i], j->radiance));
        j->from[own].values[i] = brightness;
        j->from[own].values[DIO_SECTORS + i] = brightness * brightness;
    }
}

static void pool_ring(void *context, size_t own) {
    job *j = context;
    const dio_neighbourhood *hood = &j->hoods[own];
    moments sum = {0};
    for (int i = 0; i < hood->count; i++)
        for (int k = 0; k < 2 * DIO_SECTORS; k++)
            sum.values[k] += j->from[hood->members[i].surfel].values[k] * hood->members[i].in_mean;
    j->to[own] = sum;
}

static void note_ring(void *context, size_t own) {
    job *j = context;
    /* With few neighbours to compare with, a bright cell may well be an uneven one. */
    float doubt = 0.02f + 1 / (float)(j->hoods[own].count * j->hoods[own].count);
    for (int i = 0; i < DIO_SECTORS; i++) {
        float mean = j->from[own].values[i], variance = j->from[own].values[DIO_SECTORS + i] - mean * mean;
        j->spreads[own].cells[j->ring * DIO_SECTORS + i] = sqrtf(DIO_MAX(variance, 0) + doubt * mean * mean);
        j->irradiances[own] += mean / DIO_CELLS;
    }
}

void dio_importance_add(dio_importance *importance, const dio_surfel_cover *cover,
                        const dio_neighbourhood *neighbourhoods, const dio_links *quick,
                        const dio_rgb *radiance, float weight, const dio_work *work) {
    size_t count = cover->surfels.count;
    job j = {cover,
             neighbourhoods,
             quick,
             radiance,
             0,
             DIO_NEW(moments, count),
             DIO_NEW(moments, count),
             DIO_NEW(dio_importance, count),
             DIO_NEW(float, count)};
    for (; j.ring < DIO_RINGS; j.ring++) {
        dio_work_each(work, count, sample_ring, &j);
        for (int pass = 0; pass < POOLING_PASSES; pass++) {
            dio_work_each(work, count, pool_ring, &j);
            moments *pooled = j.to;
            j.to = j.from;
            j.from = pooled;
        }
        dio_work_each(work, count, note_ring, &j);
    }
    for (size_t i = 0; i < count; i++)
        for (int cell = 0; cell < DIO_CELLS; cell++) {
            float spread = j.spreads[i].cells[cell] * weight / (j.irradiances[i] + 1e-20f);
            importance[i].cells[cell] = DIO_MAX(spread, importance[i].cells[cell]);
        }
    free(j.from);
    free(j.to);
    free(j.spreads);
    free(j.irradiances);
}

/* Returns their sum. A lattice's error falls as its size to the power 3/4, and so the best share for a cell
 * goes with nearly that power of its spread. A wide surfel is averaged with fewer others, and needs more. */
static size_t allot(const dio_importance *importance, const dio_surfel_cover *cover, float effort,
                    dio_ray_counts *counts) {
    size_t total = 0;
    for (size_t i = 0; i < cover->surfels.count; i++) {
        bool is_open = cover->is_outdoors.items[i];
        float finest = is_open ? dio_finest_outdoors(cover->finest) : cover->finest;
        float width = DIO_MIN(dio_surfel_spacing(&cover->surfels.items[i]) / (1.5f * finest), 3);
        float scale = RAYS_FOR_UNIT_SPREAD * effort * width * (is_open ? OUTDOOR_EFFORT : 1);
        if (cover->standings.items[i] & (DIO_SURFEL_BURIED | DIO_SURFEL_IN_CAVITY) ||
            dio_is_in_thicket(&cover->surfels.items[i], is_open)) {
            memset(counts[i].cells, 1, DIO_CELLS);
            total += DIO_CELLS;
            continue;
        }
        for (int cell = 0; cell < DIO_CELLS; cell++) {
            float root = sqrtf(DIO_MAX(importance[i].cells[cell], is_open ? 0 : LEAST_SPREAD)),
                  wanted = scale * root * sqrtf(root) + 0.5f;
            total += counts[i].cells[cell] =
                wanted > LEAST_RAYS ? (uint8_t)DIO_MIN(wanted, DIO_MOST_RAYS_IN_A_CELL) : LEAST_RAYS;
        }
    }
    return total;
}

dio_ray_counts *dio_allot_rays(const dio_importance *importance, const dio_surfel_cover *cover, float effort,
                               size_t most_rays) {
    dio_ray_counts *counts = DIO_NEW(dio_ray_counts, cover->surfels.count);
    size_t total = allot(importance, cover, effort, counts);
    for (int tries = 0; total > most_rays && tries < 6; tries++) {
        effort *= 0.95f * (float)most_rays / (float)total;
        total = allot(importance, cover, effort, counts);
    }
    return counts;
}

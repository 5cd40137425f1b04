/* The discs are gathered on a smaller copy of the picture, where none is more than a few pixels wide. What is
 * nearer spreads over what is farther, and never the other way, so a sharp thing keeps its outline. */
#include "render/post/focus.h"

enum { MOST_REACH = 5 /* in the copy's pixels */ };

/* Things very near are spread no more than this many times as far as the horizon is. */
#define MOST_NEAR_BLUR 1.5f

typedef struct dio_disc {
    float radius;  /* in the copy's pixels; negative in front of the focus */
    float density; /* 1 over its area */
} dio_disc;

typedef struct focusing {
    dio_light_image picture, copy, blurred, spills;
    const float *distances;
    dio_disc *discs;
    float focus_distance, far_radius; /* in the copy's pixels */
    int factor;
} focusing;

static float radius_at(const focusing *f, float distance) {
    float share = 1 - f->focus_distance / distance;
    return f->far_radius * (share > -MOST_NEAR_BLUR ? DIO_MIN(share, 1) : -MOST_NEAR_BLUR);
}

static float density_of(float radius) {
    return 1 / DIO_MAX(GLM_PIf * (radius * radius + 0.1f), 1);
}

/* Blurred pixels count for most, since sharp ones will be taken from the picture itself. */
static void shrink_row(void *context, size_t y, int worker) {
    const focusing *f = context;
    int top = (int)y * f->factor, bottom = DIO_MIN(top + f->factor, f->picture.height);
    for (int x = 0; x < f->copy.width; x++) {
        dio_light_pixel sum = {0};
        float radii = 0, weights = 0;
        for (size_t row = top; row < (size_t)bottom; row++)
            for (int column = x * f->factor; column < DIO_MIN((x + 1) * f->factor, f->picture.width);
                 column++) {
                size_t i = row * f->picture.width + column;
                float radius = radius_at(f, f->distances[i]), weight = DIO_MIN(fabsf(radius), 1) + 0.02f;
                sum += f->picture.pixels[i] * weight;
                radii += radius * weight;
                weights += weight;
            }
        dio_light_row(f->copy, (int)y)[x] = sum / weights;
        f->discs[y * f->copy.width + x] = (dio_disc){radii / weights, density_of(radii / weights)};
    }
}

/* For each column, the widest disc in the rows that can reach this one. */
static void find_widest(const focusing *f, int y, float *widest) {
    for (int x = 0; x < f->copy.width; x++)
        widest[x] = 0;
    for (int row = DIO_MAX(y - MOST_REACH, 0); row < DIO_MIN(y + MOST_REACH + 1, f->copy.height); row++)
        for (int x = 0; x < f->copy.width; x++)
            widest[x] = DIO_MAX(widest[x], fabsf(f->discs[(size_t)row * f->copy.width + x].radius));
}

static void gather_pixel(const focusing *f, int x, int y, int reach, const float lengths[][MOST_REACH + 1]) {
    size_t own = (size_t)y * f->copy.width + x;
    float radius = f->discs[own].radius, weights = 0, spill = 0;
    dio_light_pixel sum = {0};
    for (int row = DIO_MAX(y - reach, 0); row < DIO_MIN(y + reach + 1, f->copy.height); row++)
        for (int column = DIO_MAX(x - reach, 0); column < DIO_MIN(x + reach + 1, f->copy.width); column++) {
            size_t i = (size_t)row * f->copy.width + column;
            const dio_disc *disc = &f->discs[i];
            if (disc->radius > fabsf(radius))
                disc = &f->discs[own];
            float cover = fabsf(disc->radius) + 0.75f - lengths[abs(row - y)][abs(column - x)];
            if (cover <= 0)
                continue;
            float weight = DIO_MIN(cover, 1) * disc->density;
            sum += f->copy.pixels[i] * weight;
            weights += weight;
            spill += disc->radius < DIO_MIN(radius, 0) - 0.5f ? weight : 0;
        }
    f->blurred.pixels[own] = sum / weights;
    f->spills.pixels[own] = (dio_light_pixel){spill / weights};
}

static void gather_row(void *context, size_t y, int worker) {
    const focusing *f = context;
    float lengths[MOST_REACH + 1][MOST_REACH + 1], widest[DIO_MAX_IMAGE_SIDE / 2];
    for (int down = 0; down <= MOST_REACH; down++)
        for (int across = 0; across <= MOST_REACH; across++)
            lengths[down][across] = sqrtf((float)(down * down + across * across));
    find_widest(f, (int)y, widest);
    for (int x = 0; x < f->copy.width; x++) {
        float radius = 0;
        for (int column = DIO_MAX(x - MOST_REACH, 0); column < DIO_MIN(x + MOST_REACH + 1, f->copy.width);
             column++)
            radius = DIO_MAX(radius, widest[column]);
        gather_pixel(f, x, (int)y, DIO_MIN((int)(radius + 0.75f), MOST_REACH), lengths);
    }
}

static void merge_row(void *context, size_t y, int worker) {
    const focusing *f = context;
    dio_enlarged_row blurred = dio_enlarge_row(f->blurred, f->factor, (int)y),
                     spills = dio_enlarge_row(f->spills, f->factor, (int)y);
    dio_light_pixel *row = dio_light_row(f->picture, (int)y);
    for (int x = 0; x < f->picture.width; x++) {
        float own = fabsf(radius_at(f, f->distances[y * f->picture.width + x])) * 1.25f - 0.2f;
        float spill = 3 * dio_enlarged_pixel(&spills, x)[0], share = DIO_MAX(own, spill);
        if (share > 0)
            row[x] += (dio_enlarged_pixel(&blurred, x) - row[x]) * DIO_MIN(share, 1);
    }
}

void dio_focus_apply(dio_focus *focus, dio_light_image picture, const float *distances,
                     const dio_camera *camera, dio_pool *pool) {
    float far_radius = camera->blur / 200 * (float)picture.height;
    int factor = DIO_MAX((int)ceilf(far_radius * MOST_NEAR_BLUR / MOST_REACH), 2);
    int width = (picture.width + factor - 1) / factor, height = (picture.height + factor - 1) / factor;
    size_t count = (size_t)width * height;
    DIO_RESIZE(focus->pixels, 3 * count);
    DIO_RESIZE(focus->discs, count);
    focusing f = {picture,
                  {focus->pixels.items, width, height, false},
                  {focus->pixels.items + count, width, height, false},
                  {focus->pixels.items + 2 * count, width, height, false},
                  distances,
                  focus->discs.items,
                  camera->focus_distance,
                  far_radius / (float)factor,
                  factor};
    dio_light_each_row(f.copy, pool, shrink_row, &f);
    dio_light_each_row(f.copy, pool, gather_row, &f);
    dio_light_each_row(picture, pool, merge_row, &f);
}

void dio_focus_free(dio_focus *focus) {
    DIO_FREE(focus->pixels);
    DIO_FREE(focus->discs);
}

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

/* How much of a pixel is taken from the copy, which is too coarse for a small disc. */
static float share_blurred(float radius) {
    return DIO_CLAMP(radius * 1.25f - 0.2f, 0, 1);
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
        float radii = 0, sizes = 0, weights = 0;
        for (size_t row = top; row < (size_t)bottom; row++)
            for (int column = x * f->factor; column < DIO_MIN((x + 1) * f->factor, f->picture.width);
                 column++) {
                size_t i = row * f->picture.width + column;
                float radius = radius_at(f, f->distances[i]), weight = DIO_MIN(radius * radius, 4) + 0.002f;
                sum += f->picture.pixels[i] * weight;
                radii += radius * weight;
                sizes += fabsf(radius) * weight;
                weights += weight;
            }
        dio_light_row(f->copy, (int)y)[x] = sum / weights;
        f->discs[y * f->copy.width + x] =
            (dio_disc){copysignf(sizes / weights, radii), density_of(sizes / weights)};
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
            /* A sharp thing's own outline is taken from the picture, so it must not reach its neighbours. */
            float weight = DIO_MIN(cover, 1) * disc->density *
                           (i == own ? 1 : DIO_CLAMP(2 * fabsf(disc->radius) - 0.5f, 0, 1));
            sum += f->copy.pixels[i] * weight;
            weights += weight;
            spill += disc->radius < DIO_MIN(radius, 0) - 0.5f ? weight : 0;
        }
    f->blurred.pixels[own] = sum / weights;
    f->spills.pixels[own] =
        (dio_light_pixel){DIO_MAX(DIO_MIN(3 * spill / weights, 1), share_blurred(-radius))};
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

/* Mixes the four pixels of the copy around a place, preferring those that are as sharp as it is, or an
 * outline would show their steps. Under a spill there is no outline. */
static dio_light_pixel enlarge_alike(const focusing *f, const dio_enlarged_row *row, int x, float radius,
                                     float spill) {
    float at = DIO_MAX(((float)x + 0.5f) * row->step - 0.5f, 0);
    int left = (int)at, right = DIO_MIN(left + 1, row->last);
    float across = at - (float)left;
    const dio_light_pixel *cells[] = {row->upper + left, row->upper + right, row->lower + left,
                                      row->lower + right};
    dio_light_pixel radii, sum = {0};
    for (int i = 0; i < 4; i++)
        radii[i] = DIO_MIN(fabsf(f->discs[cells[i] - f->blurred.pixels].radius), 1.2f);
    radius = DIO_MIN(fabsf(radius), 1.2f);
    dio_light_pixel weights = (dio_light_pixel){1 - across, across, 1 - across, across} *
                              (dio_light_pixel){1 - row->down, 1 - row->down, row->down, row->down};
    dio_light_pixel unlikeness = (radii - radius) * (radii - radius) * (1 - spill);
    weights = (weights + 1e-3f) / (0.01f + unlikeness * unlikeness);
    for (int i = 0; i < 4; i++)
        sum += *cells[i] * weights[i];
    return sum / (weights[0] + weights[1] + weights[2] + weights[3]);
}

static void merge_row(void *context, size_t y, int worker) {
    const focusing *f = context;
    dio_enlarged_row blurred = dio_enlarge_row(f->blurred, f->factor, (int)y),
                     spills = dio_enlarge_row(f->spills, f->factor, (int)y);
    dio_light_pixel *row = dio_light_row(f->picture, (int)y);
    for (int x = 0; x < f->picture.width; x++) {
        float radius = radius_at(f, f->distances[y * f->picture.width + x]);
        float spill = dio_enlarged_pixel(&spills, x)[0], share = DIO_MAX(share_blurred(fabsf(radius)), spill);
        if (share > 0)
            row[x] += (enlarge_alike(f, &blurred, x, radius, spill) - row[x]) * share;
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

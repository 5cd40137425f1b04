#include "render/post/bloom.h"

#include "base/math.h"

/* The glow is the mean of the levels whose heights are between these, so it looks alike at any size. */
enum { FINEST_HEIGHT = 400, COARSEST_HEIGHT = 8 };

typedef struct mixing {
    dio_light_image fine, coarse;
    float share; /* of the coarse one */
} mixing;

static void mix_row(void *context, size_t y, int worker) {
    const mixing m = *(const mixing *)context;
    dio_enlarged_row coarse = dio_enlarge_row(m.coarse, 2, (int)y);
    dio_light_pixel *row = dio_light_row(m.fine, (int)y);
    for (int x = 0; x < m.fine.width; x++)
        row[x] += (dio_enlarged_pixel(&coarse, x) - row[x]) * m.share;
}

void dio_bloom_gather(const dio_pyramid *picture, dio_pool *pool) {
    dio_pyramid_reduce(picture, pool);
    float mixed = 1;
    for (int level = picture->level_count - 2; level > 0; level--) {
        mixing m = {dio_pyramid_image(picture, level), dio_pyramid_image(picture, level + 1), 1};
        if (m.coarse.height < COARSEST_HEIGHT)
            continue;
        if (m.fine.height <= FINEST_HEIGHT) {
            m.share = mixed / (mixed + 1);
            mixed++;
        }
        dio_light_each_row(m.fine, pool, mix_row, &m);
    }
}

void dio_bloom_row(const dio_pyramid *picture, float strength, int y) {
    if (picture->level_count > 1)
        mix_row(&(mixing){dio_pyramid_image(picture, 0), dio_pyramid_image(picture, 1),
                          strength / (strength + 4)},
                (size_t)y, 0);
}

/* Each level is the sharp image convolved with GGX's lobe, seen face on.
 *
 * The lobe has a narrow core and a long, smooth tail. So it is cut into rings, each twice as wide as the last
 * and summed over an image half as fine. That is free of noise, and costs the same at any roughness. */
#include "light/environment_panorama.h"

#include "base/hash.h"
#include "base/memory.h"
#include "light/environment.h"

#include <string.h>

enum { FINEST_WIDTH = 256, SCALES = 4, RING_TEXELS = 4 };

/* For each level after the sharp one, the first scale whose texels are narrower than its lobe. */
static const int first_scales[DIO_PANORAMA_LEVELS] = {0, 0, 1, 2, 2, 3, 3, 3, 3};

static const int cells_across[DIO_PANORAMA_LEVELS] = {0, 192, 96, 64, 64, 32, 32, 32, 32};

typedef float weighted __attribute__((vector_size(16), aligned(4))); /* a colour times its weight, and that */

typedef struct grid {
    weighted *texels;
    int width, height;
} grid;

static grid grid_at_scale(int scale) {
    size_t width = FINEST_WIDTH >> scale;
    return (grid){DIO_NEW(weighted, width * width / 2), (int)width, (int)width / 2};
}

static double angle_from_zenith(double row, int height) {
    return M_PI * row / height;
}

vec3s dio_panorama_direction(int x, int y, int width, int height) {
    float down = (float)angle_from_zenith(y + 0.5, height),
          around = 2 * GLM_PIf * ((x + 0.5f) / width - 0.5f);
    return dio_vec3(sinf(down) * sinf(around), cosf(down), -sinf(down) * cosf(around));
}

double dio_panorama_texel_angle(int y, int width, int height) {
    return (cos(angle_from_zenith(y, height)) - cos(angle_from_zenith(y + 1, height))) * 2 * M_PI / width;
}

/* The texel before a coordinate and the one after, with the second's share. */
typedef struct between {
    int first, second;
    float share;
} between;

static between columns_at(float u, int width) {
    float x = (u - floorf(u)) * (float)width + (float)width - 0.5f;
    int whole = (int)x;
    return (between){whole % width, (whole + 1) % width, x - (float)whole};
}

static between rows_at(float v, int height) {
    float y = DIO_CLAMP(v * (float)height - 0.5f, 0, (float)height - 1);
    return (between){(int)y, DIO_MIN((int)y + 1, height - 1), y - (float)(int)y};
}

static vec3s level_at(const dio_panorama *panorama, int number, float u, float v) {
    dio_panorama_level level = panorama->levels[number];
    between x = columns_at(u, level.width), y = rows_at(v, level.height);
    const vec3s *texels = (const vec3s *)panorama->texels + level.offset;
    const vec3s *upper = texels + (size_t)y.first * level.width,
                *lower = texels + (size_t)y.second * level.width;
    return glms_vec3_lerp(glms_vec3_lerp(upper[x.first], upper[x.second], x.share),
                          glms_vec3_lerp(lower[x.first], lower[x.second], x.share), y.share);
}

static vec2s place_of(vec3s direction) {
    return dio_vec2(atan2f(direction.x, -direction.z) / (2 * GLM_PIf) + 0.5f,
                    acosf(DIO_CLAMP(direction.y, -1, 1)) / GLM_PIf);
}

vec3s dio_panorama_radiance(const dio_panorama *panorama, vec3s direction, float roughness) {
    if (!panorama->texels)
        return glms_vec3_zero();
    vec2s place = place_of(direction);
    float u = place.x + panorama->turns, v = place.y;
    float level = DIO_CLAMP(roughness, 0, 1) * (DIO_PANORAMA_LEVELS - 1);
    level = DIO_MIN(level, level * level); /* a lobe's width is the square of its roughness */
    int below = (int)level;
    vec3s radiance = level_at(panorama, below, u, v);
    if (level > (float)below)
        radiance = glms_vec3_lerp(radiance, level_at(panorama, below + 1, u, v), level - (float)below);
    return glms_vec3_scale(radiance, panorama->strength);
}

typedef struct blurring {
    dio_panorama *panorama;
    grid scales[SCALES]; /* the sharp image, weighted by solid angle */
} blurring;

/* How much of [from, to) lies in the unit from `start`. */
static float overlap(double from, double to, int start) {
    return (float)(DIO_MIN(to, start + 1) - DIO_MAX(from, start));
}

static void resample_row(void *context, size_t y, int worker) {
    const blurring *b = context;
    dio_panorama_level sharp = b->panorama->levels[0];
    grid to = b->scales[0];
    double across = (double)sharp.width / to.width, down = (double)sharp.height / to.height;
    double top = (double)y * down, bottom = top + down;
    for (int row = (int)top; row < bottom && row < sharp.height; row++) {
        const float *texels = b->panorama->texels + 3 * (size_t)row * sharp.width;
        float angle =
            overlap(top, bottom, row) * (float)dio_panorama_texel_angle(row, sharp.width, sharp.height);
        for (int x = 0; x < to.width; x++) {
            weighted sum = {0};
            double left = x * across, right = left + across;
            for (size_t i = (size_t)left; (double)i < right && (int)i < sharp.width; i++)
                sum += (weighted){texels[3 * i], texels[3 * i + 1], texels[3 * i + 2], 1} *
                       overlap(left, right, (int)i);
            to.texels[y * to.width + x] += sum * angle;
        }
    }
}

static void halve(grid to, grid from) {
    for (int y = 0; y < from.height; y++)
        for (int x = 0; x < from.width; x++)
            to.texels[y / 2 * to.width + x / 2] += from.texels[y * from.width + x];
}

static double reach_of(int scale) {
    return RING_TEXELS * 2 * M_PI / (FINEST_WIDTH >> scale);
}

/* The share of the lobe that this scale and the finer ones take, where the cosine from its axis is so. */
static double share_up_to(int scale, double cosine) {
    if (scale == SCALES - 1)
        return 1;
    double reach = reach_of(scale), t = DIO_CLAMP(1 - 2 * (1 - cosine) / (reach * reach), 0, 1);
    return t * t * (3 - 2 * t);
}

static float ring_weight(int level, int scale, double cosine) {
    double roughness = (double)level / (DIO_PANORAMA_LEVELS - 1), alpha = roughness * roughness;
    double spread = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
    double share =
        share_up_to(scale, cosine) - (scale > first_scales[level] ? share_up_to(scale - 1, cosine) : 0);
    return (float)(share * DIO_MAX(cosine, 0) / (spread * spread));
}

/* Between two rows, the weight depends only on the difference in columns. */
static void add_ring(grid to, grid from, int level, int scale) {
    int width = from.width;
    double least_cosine = scale == SCALES - 1 ? 0 : cos(reach_of(scale));
    double cosines[FINEST_WIDTH], sines[FINEST_WIDTH / 2], heights[FINEST_WIDTH / 2];
    for (int i = 0; i < width; i++)
        cosines[i] = cos(2 * M_PI * i / width);
    for (int y = 0; y < from.height; y++) {
        sines[y] = sin(angle_from_zenith(y + 0.5, from.height));
        heights[y] = cos(angle_from_zenith(y + 0.5, from.height));
    }
    weighted thrice[3 * FINEST_WIDTH];
    for (int source = 0; source < from.height; source++) {
        for (size_t i = 0; i < 3; i++)
            memcpy(thrice + i * width, from.texels + (size_t)source * width, width * sizeof *thrice);
        for (int y = 0; y < from.height; y++)
            for (int apart = 0; apart <= width / 2; apart++) {
                double cosine = heights[y] * heights[source] + sines[y] * sines[source] * cosines[apart];
                if (cosine <= least_cosine)
                    break;
                float weight = ring_weight(level, scale, cosine) * (apart % (width / 2) ? 1 : 0.5f);
                weighted *row = to.texels + (size_t)y * width;
                for (int x = 0; x < width; x++)
                    row[x] += (thrice[width + x - apart] + thrice[width + x + apart]) * weight;
            }
    }
}

static void enlarge(grid to, grid from) {
    for (int row = 0; row < to.height; row++) {
        between y = rows_at((row + 0.5f) / to.height, from.height);
        const weighted *upper = from.texels + (size_t)y.first * from.width,
                       *lower = from.texels + (size_t)y.second * from.width;
        for (int column = 0; column < to.width; column++) {
            between x = columns_at((column + 0.5f) / to.width, from.width);
            weighted left = upper[x.first] + (lower[x.first] - upper[x.first]) * y.share,
                     right = upper[x.second] + (lower[x.second] - upper[x.second]) * y.share;
            to.texels[row * to.width + column] = left + (right - left) * x.share;
        }
    }
}

static size_t texel_count(const dio_panorama *panorama) {
    dio_panorama_level last = panorama->levels[DIO_PANORAMA_LEVELS - 1];
    return (size_t)last.offset + (size_t)last.width * last.height;
}

/* The colours at the cells' corners follow the texels, so that two panoramas mix without sampling again. */
static size_t first_corner(const dio_panorama *panorama, int level) {
    size_t first = texel_count(panorama);
    for (int i = 1; i < level; i++)
        first += (size_t)(cells_across[i] + 1) * (cells_across[i] + 1);
    return first;
}

static void sample_corners(const dio_panorama *panorama, int level) {
    vec3s *corner = (vec3s *)panorama->texels + first_corner(panorama, level);
    int half = cells_across[level] / 2;
    for (int y = -half; y <= half; y++)
        for (int x = -half; x <= half; x++) {
            int z = half - abs(x) - abs(y), fold = DIO_MIN(z, 0);
            vec2s place = place_of(glms_vec3_normalize(dio_vec3(
                (float)(x < 0 ? x - fold : x + fold), (float)(y < 0 ? y - fold : y + fold), (float)z)));
            *corner++ = level_at(panorama, level, place.x, place.y);
        }
}

static void blur_level(void *context, size_t job, int worker) {
    const blurring *b = context;
    int level = (int)job + 1;
    grid sum = {0};
    for (int scale = SCALES - 1; scale >= first_scales[level]; scale--) {
        grid coarser = sum;
        sum = grid_at_scale(scale);
        if (coarser.texels)
            enlarge(sum, coarser);
        free(coarser.texels);
        add_ring(sum, b->scales[scale], level, scale);
    }
    vec3s *to = (vec3s *)b->panorama->texels + b->panorama->levels[level].offset;
    for (int i = 0; i < sum.width * sum.height; i++) {
        weighted mean = sum.texels[i] / sum.texels[i][3];
        to[i] = dio_vec3(mean[0], mean[1], mean[2]);
    }
    free(sum.texels);
    sample_corners(b->panorama, level);
}

/* Grows a block to hold the texels, the corners and the cells. */
static float *make_room(dio_panorama *panorama, float *block) {
    size_t floats = (3 * first_corner(panorama, DIO_PANORAMA_LEVELS) + 3) / 4 * 4, cells = 0;
    for (int level = 1; level < DIO_PANORAMA_LEVELS; level++) {
        panorama->grids[level] = (int32_t)cells << 8 | cells_across[level];
        cells += (size_t)cells_across[level] * cells_across[level];
    }
    panorama->grids[0] = panorama->grids[1];
    panorama->grids[DIO_PANORAMA_LEVELS] = panorama->grids[DIO_PANORAMA_LEVELS - 1];
    panorama->texels = block =
        dio_reallocate(block, floats * sizeof *block + cells * sizeof(dio_panorama_cell), 1);
    panorama->cells = (const dio_panorama_cell *)(block + floats);
    return block;
}

static dio_panorama_cell pack_cell(const vec3s *upper, const vec3s *lower) {
    const vec3s corners[4] = {upper[0], upper[1], lower[0], lower[1]};
    float peak = 1e-20f;
    for (int i = 0; i < 4; i++)
        peak = DIO_MAX(peak, glms_vec3_max(corners[i]));
    dio_panorama_cell cell = {.scale = peak / UINT8_MAX};
    float steps = UINT8_MAX / peak;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++)
            cell.channels[k][i] = (uint8_t)(corners[i].raw[k] * steps + 0.5f);
    return cell;
}

static void pack_cells(const dio_panorama *panorama) {
    dio_panorama_cell *cell = (dio_panorama_cell *)panorama->cells;
    for (int level = 1; level < DIO_PANORAMA_LEVELS; level++) {
        const vec3s *row = (const vec3s *)panorama->texels + first_corner(panorama, level);
        for (int y = 0, side = cells_across[level]; y < side; y++, row += side + 1)
            for (int x = 0; x < side; x++)
                *cell++ = pack_cell(row + x, row + side + 1 + x);
    }
}

uint64_t dio_panorama_hash(const dio_panorama *panorama) {
    return dio_hash_floats(0, panorama->texels + 3 * (size_t)panorama->levels[1].offset,
                           3 * (texel_count(panorama) - (size_t)panorama->levels[1].offset));
}

void dio_panorama_mix(dio_panorama *mixed, const dio_panorama *from, const dio_panorama *to, float share) {
    float *texels = (float *)mixed->texels;
    *mixed = *from;
    texels = make_room(mixed, texels);
    for (size_t i = 0, count = 3 * first_corner(mixed, DIO_PANORAMA_LEVELS); i < count; i++)
        texels[i] = from->texels[i] + (to->texels[i] - from->texels[i]) * share;
    pack_cells(mixed);
}

dio_panorama dio_panorama_make(float *rgb, int width, int height, dio_pool *pool) {
    dio_panorama panorama = {.levels = {{width, height, 0}}, .strength = 1};
    for (int i = 1; i < DIO_PANORAMA_LEVELS; i++) {
        dio_panorama_level above = panorama.levels[i - 1];
        int across = FINEST_WIDTH >> first_scales[i];
        panorama.levels[i] =
            (dio_panorama_level){across, across / 2, above.offset + above.width * above.height};
    }
    make_room(&panorama, rgb);

    blurring b = {.panorama = &panorama};
    for (int i = 0; i < SCALES; i++)
        b.scales[i] = grid_at_scale(i);
    dio_pool_run(pool, (size_t)b.scales[0].height, resample_row, &b);
    for (int i = 1; i < SCALES; i++)
        halve(b.scales[i], b.scales[i - 1]);
    dio_pool_run(pool, DIO_PANORAMA_LEVELS - 1, blur_level, &b);
    for (int i = 0; i < SCALES; i++)
        free(b.scales[i].texels);
    pack_cells(&panorama);
    return panorama;
}

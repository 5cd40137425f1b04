#include "app/output/yuv.h"

#include "render/canvas/canvas.h"
#include "render/renderer.h"

#include <string.h>

enum { BLOCK = 64, ROW_PAIRS_PER_JOB = 16, FRACTION_BITS = 15 };

/* Fixed-point shares of red, green and blue. */
typedef struct weights {
    int16_t red, green, blue;
} weights;

typedef struct transform {
    weights y, u, v;
} transform;

typedef struct conversion {
    dio_image picture;
    dio_yuv_format format;
    transform transform;
    uint8_t *y, *u, *v;
} conversion;

/* Green takes up the rounding, so that white is exactly 235 and every grey has no chroma. */
static weights weights_of(double red, double blue, double total, double levels) {
    double unit = levels / 255 * (1 << FRACTION_BITS);
    long r = lround(red * unit), b = lround(blue * unit);
    return (weights){(int16_t)r, (int16_t)(lround(total * unit) - r - b), (int16_t)b};
}

static transform transform_of(dio_yuv_matrix matrix) {
    double red = matrix == DIO_YUV_BT709 ? 0.2126 : 0.299, blue = matrix == DIO_YUV_BT709 ? 0.0722 : 0.114;
    return (transform){weights_of(red, blue, 1, 219), weights_of(-red / (1 - blue) / 2, 0.5, 0, 224),
                       weights_of(0.5, -blue / (1 - red) / 2, 0, 224)};
}

#define INLINE static inline __attribute__((always_inline))

INLINE uint8_t weigh(weights by, uint32_t red, uint32_t green, uint32_t blue, int offset, int shift) {
    int sum = by.red * (int)red + by.green * (int)green + by.blue * (int)blue;
    return (uint8_t)((sum + (offset << shift) + (1 << (shift - 1))) >> shift);
}

/* These two loops are written for the compiler to turn into vectors. */
INLINE void luma_block(weights by, const dio_pixel *restrict pixels, uint8_t *restrict y) {
    for (int i = 0; i < BLOCK; i++)
        y[i] = weigh(by, pixels[i] >> 16 & 255, pixels[i] >> 8 & 255, pixels[i] & 255, 16, FRACTION_BITS);
}

INLINE void chroma_block(transform by, const dio_pixel *restrict upper, const dio_pixel *restrict lower,
                         uint8_t *restrict u, uint8_t *restrict v) {
    for (size_t i = 0; i < BLOCK / 2; i++) {
        dio_pixel a = upper[2 * i], b = upper[2 * i + 1], c = lower[2 * i], d = lower[2 * i + 1];
        uint32_t red_blue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
        uint32_t green = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8;
        u[i] = weigh(by.u, red_blue >> 16, green, red_blue & 0xffff, 128, FRACTION_BITS + 2);
        v[i] = weigh(by.v, red_blue >> 16, green, red_blue & 0xffff, 128, FRACTION_BITS + 2);
    }
}

static int half_up(int length) {
    return (length + 1) / 2;
}

typedef struct row_pair {
    const dio_pixel *pixels[2];
    uint8_t *y[2], *u, *v;
} row_pair;

INLINE void convert_block(transform by, const row_pair *rows, int x) {
    luma_block(by.y, rows->pixels[0] + x, rows->y[0] + x);
    luma_block(by.y, rows->pixels[1] + x, rows->y[1] + x);
    chroma_block(by, rows->pixels[0] + x, rows->pixels[1] + x, rows->u + x / 2, rows->v + x / 2);
}

/* The end of the rows goes through a whole block of its own, padded with the last pixel. */
INLINE void convert_tail(const conversion *job, const row_pair *rows, int x) {
    dio_pixel pixels[2][BLOCK];
    uint8_t y[2][BLOCK], u[BLOCK / 2], v[BLOCK / 2];
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < BLOCK; i++)
            pixels[row][i] = rows->pixels[row][DIO_MIN(x + i, job->picture.width - 1)];
    convert_block(job->transform, &(row_pair){{pixels[0], pixels[1]}, {y[0], y[1]}, u, v}, 0);
    int count = job->format.width - x;
    memcpy(rows->y[0] + x, y[0], (size_t)count);
    memcpy(rows->y[1] + x, y[1], (size_t)count);
    memcpy(rows->u + x / 2, u, (size_t)half_up(count));
    memcpy(rows->v + x / 2, v, (size_t)half_up(count));
}

INLINE void convert_band(const conversion *job, size_t band) {
    size_t width = (size_t)job->format.width, chroma_width = (size_t)half_up(job->format.width);
    int first = (int)band * ROW_PAIRS_PER_JOB;
    for (int pair = first; pair < DIO_MIN(first + ROW_PAIRS_PER_JOB, half_up(job->format.height)); pair++) {
        row_pair rows = {.u = job->u + pair * chroma_width, .v = job->v + pair * chroma_width};
        for (int row = 0; row < 2; row++) {
            rows.pixels[row] = dio_canvas_row(job->picture, DIO_MIN(2 * pair + row, job->picture.height - 1));
            rows.y[row] = job->y + DIO_MIN(2 * pair + row, job->format.height - 1) * width;
        }
        int x = 0;
        for (; x + BLOCK <= job->picture.width; x += BLOCK)
            convert_block(job->transform, &rows, x);
        if (x < job->format.width)
            convert_tail(job, &rows, x);
    }
}

static void convert_band_base(void *job, size_t band, int worker) {
    convert_band(job, band);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void convert_band_avx2(void *job, size_t band, int worker) {
    convert_band(job, band);
}
#endif

static dio_job *fastest_job(void) {
#ifdef __x86_64__
    if (dio_simd_is_supported(DIO_SIMD_AVX2))
        return convert_band_avx2;
#endif
    return convert_band_base;
}

static size_t chroma_bytes(dio_yuv_format format) {
    return (size_t)half_up(format.width) * (size_t)half_up(format.height);
}

size_t dio_yuv_bytes(dio_yuv_format format) {
    return (size_t)format.width * (size_t)format.height + 2 * chroma_bytes(format);
}

void dio_yuv_convert(dio_image picture, dio_yuv_format format, uint8_t *planes, dio_pool *pool) {
    uint8_t *u = planes + (size_t)format.width * (size_t)format.height;
    conversion job = {picture, format, transform_of(format.matrix), planes, u, u + chroma_bytes(format)};
    int bands = (half_up(format.height) + ROW_PAIRS_PER_JOB - 1) / ROW_PAIRS_PER_JOB;
    dio_pool_run(pool, (size_t)bands, fastest_job(), &job);
}

#include "base/memory.h"
#include "render/canvas_ink.h"

#include <string.h>

enum { PIXELS_PER_CACHE_LINE = 16 };

dio_image dio_canvas_create(int width, int height) {
    int stride = (width + PIXELS_PER_CACHE_LINE - 1) / PIXELS_PER_CACHE_LINE * PIXELS_PER_CACHE_LINE;
    size_t bytes = (size_t)stride * (size_t)height * sizeof(dio_pixel);
    return (dio_image){memset(dio_allocate_aligned(bytes), 0, bytes), width, height, stride};
}

/* Runs of a fixed length are what lets the compiler use vectors. */
static void blend_run(dio_pixel *pixels, int count, dio_pixel ink) {
    int x = 0;
    for (; x + PIXELS_PER_CACHE_LINE <= count; x += PIXELS_PER_CACHE_LINE)
        for (int i = 0; i < PIXELS_PER_CACHE_LINE; i++)
            pixels[x + i] = ink_over(ink, pixels[x + i]);
    for (; x < count; x++)
        pixels[x] = ink_over(ink, pixels[x]);
}

static void replace_area(dio_image canvas, dio_rect area, dio_pixel ink) {
    dio_pixel *first = dio_canvas_row(canvas, area.y) + area.x;
    for (int x = 0; x < area.width; x++)
        first[x] = ink;
    for (int y = 1; y < area.height; y++)
        memcpy(dio_canvas_row(canvas, area.y + y) + area.x, first, (size_t)area.width * sizeof *first);
}

static void fill_area(dio_image canvas, dio_rect area, dio_pixel colour) {
    if (colour >> 24 == 255)
        replace_area(canvas, area, colour);
    else if (colour >> 24)
        for (int y = area.y; y < area.y + area.height; y++)
            blend_run(dio_canvas_row(canvas, y) + area.x, area.width, ink_from(colour));
}

void dio_canvas_clear(dio_image canvas, dio_pixel colour) {
    replace_area(canvas, (dio_rect){0, 0, canvas.width, canvas.height}, ink_from(colour));
}

void dio_canvas_pixel(dio_image canvas, int x, int y, dio_pixel colour) {
    if (x >= 0 && y >= 0 && x < canvas.width && y < canvas.height) {
        dio_pixel *pixel = dio_canvas_row(canvas, y) + x;
        *pixel = ink_over(ink_from(colour), *pixel);
    }
}

void dio_canvas_fill(dio_image canvas, dio_rect rect, dio_pixel colour) {
    fill_area(canvas, ink_clip(canvas, rect.x, rect.y, rect.width, rect.height), colour);
}

void dio_canvas_outline(dio_image canvas, dio_rect rect, dio_pixel colour) {
    if (rect.width <= 2 || rect.height <= 2) {
        dio_canvas_fill(canvas, rect, colour);
        return;
    }
    int64_t x = rect.x, y = rect.y;
    fill_area(canvas, ink_clip(canvas, x, y, rect.width, 1), colour);
    fill_area(canvas, ink_clip(canvas, x, y + rect.height - 1, rect.width, 1), colour);
    fill_area(canvas, ink_clip(canvas, x, y + 1, 1, rect.height - 2), colour);
    fill_area(canvas, ink_clip(canvas, x + rect.width - 1, y + 1, 1, rect.height - 2), colour);
}

/* Steps along the longer axis, and only across the canvas, so a line of any length is cheap. */
void dio_canvas_line(dio_image canvas, int x0, int y0, int x1, int y1, dio_pixel colour) {
    bool steep = fabs((double)y1 - y0) > fabs((double)x1 - x0);
    double along0 = steep ? y0 : x0, along1 = steep ? y1 : x1;
    double across0 = steep ? x0 : y0, across1 = steep ? x1 : y1;
    double length = along0 == along1 ? 1 : along1 - along0;
    int first = (int)fmax(fmin(along0, along1), 0);
    int last = (int)fmin(fmax(along0, along1), (steep ? canvas.height : canvas.width) - 1);
    for (int along = first; along <= last; along++) {
        int across = (int)floor(across0 + (along - along0) * (across1 - across0) / length + 0.5);
        dio_canvas_pixel(canvas, steep ? across : along, steep ? along : across, colour);
    }
}

/* The run of source pixels, along one axis, that a canvas pixel is made from. */
typedef struct footprint {
    double from, to;
} footprint;

/* A box one canvas pixel wide when shrinking, and one source pixel wide (so, bilinear) when enlarging. */
static footprint footprint_of(int64_t offset, int length, int source_length) {
    double step = (double)source_length / length, centre = ((double)offset + 0.5) * step;
    if (length % source_length == 0)
        return (footprint){floor(centre), floor(centre) + 1};
    double reach = fmax(step, 1) / 2;
    return (footprint){fmax(centre - reach, 0), fmin(centre + reach, source_length)};
}

static float share_of(footprint span, int pixel) {
    return (float)(fmin(span.to, pixel + 1) - fmax(span.from, pixel));
}

static dio_pixel average_ink(dio_image source, footprint across, footprint down) {
    int left = (int)across.from, top = (int)down.from;
    if (across.to <= left + 1 && down.to <= top + 1)
        return ink_from(dio_canvas_row(source, top)[left]);
    float sums[4] = {0}, total = 0;
    for (int y = top; y < down.to; y++)
        for (int x = left; x < across.to; x++) {
            float share = share_of(across, x) * share_of(down, y);
            dio_pixel ink = ink_from(dio_canvas_row(source, y)[x]);
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += share * (float)(ink >> 8 * channel & 255);
            total += share;
        }
    dio_pixel average = 0;
    for (int channel = 0; channel < 4; channel++)
        average |= (uint32_t)(sums[channel] / total + 0.5f) << 8 * channel;
    return average;
}

static dio_pixel multiply(dio_pixel a, dio_pixel b) {
    dio_pixel product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= ink_scale(a >> shift & 255, b >> shift & 255) << shift;
    return product;
}

void dio_canvas_image(dio_image canvas, dio_rect rect, dio_image source, dio_pixel tint) {
    dio_rect area = ink_clip(canvas, rect.x, rect.y, rect.width, rect.height);
    footprint *columns = DIO_NEW(footprint, (size_t)area.width);
    for (int x = 0; x < area.width; x++)
        columns[x] = footprint_of((int64_t)area.x + x - rect.x, rect.width, source.width);
    for (int y = area.y; y < area.y + area.height; y++) {
        footprint down = footprint_of((int64_t)y - rect.y, rect.height, source.height);
        dio_pixel *row = dio_canvas_row(canvas, y) + area.x;
        for (int x = 0; x < area.width; x++) {
            dio_pixel ink = average_ink(source, columns[x], down);
            row[x] = ink_over(tint == DIO_WHITE ? ink : multiply(ink, ink_from(tint)), row[x]);
        }
    }
    free(columns);
}

static void blend_block(dio_pixel *restrict pixels, const dio_pixel *restrict inks) {
    dio_pixel any = 0;
    for (int i = 0; i < PIXELS_PER_CACHE_LINE; i++)
        any |= inks[i];
    if (any)
        for (int i = 0; i < PIXELS_PER_CACHE_LINE; i++)
            pixels[i] = ink_over(inks[i], pixels[i]);
}

void dio_canvas_layer(dio_image canvas, dio_image layer, int top, int bottom) {
    for (int y = top; y < bottom; y++) {
        dio_pixel *pixels = dio_canvas_row(canvas, y);
        const dio_pixel *inks = dio_canvas_row(layer, y);
        int x = 0;
        for (; x + PIXELS_PER_CACHE_LINE <= canvas.width; x += PIXELS_PER_CACHE_LINE)
            blend_block(pixels + x, inks + x);
        for (; x < canvas.width; x++)
            pixels[x] = ink_over(inks[x], pixels[x]);
    }
}

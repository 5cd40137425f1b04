/* Scaling an image onto the canvas: each row is mixed from the source's rows, and then its pixels
 * from that row's. */
#include "base/array.h"
#include "render/canvas/canvas_ink.h"

#include <string.h>

enum { WHOLE = 256 }; /* so that a weighted channel fits 16 bits, and two fit a word */

/* A source row or column, and its share of a canvas one. A pixel's shares add up to WHOLE. */
typedef struct tap {
    int at;
    uint32_t share;
} tap;

typedef DIO_ARRAY(tap) tap_list;

/* The filter is a box: one canvas pixel wide when shrinking, and one source pixel wide, which is
 * bilinear, when enlarging. */
static void add_taps(tap_list *taps, int64_t offset, int length, int source_length) {
    double step = (double)source_length / length, centre = ((double)offset + 0.5) * step;
    if (length % source_length == 0) {
        DIO_PUSH(*taps, (tap){(int)centre, WHOLE});
        return;
    }
    double reach = fmax(step, 1) / 2, from = fmax(centre - reach, 0),
           to = fmin(centre + reach, source_length);
    uint32_t given = 0;
    for (int at = (int)from; given < WHOLE; at++) {
        uint32_t due = (uint32_t)(WHOLE * (fmin(at + 1, to) - from) / (to - from) + 0.5);
        if (due > given)
            DIO_PUSH(*taps, (tap){at, due - given});
        given = due;
    }
}

typedef struct mix {
    uint32_t even, odd;
} mix;

static inline mix mix_add(mix sum, dio_pixel ink, uint32_t share) {
    return (mix){sum.even + (ink & 0x00ff00ffu) * share, sum.odd + (ink >> 8 & 0x00ff00ffu) * share};
}

static inline dio_pixel mix_result(mix sum) {
    return ((sum.even + 0x00800080u) >> 8 & 0x00ff00ffu) | ((sum.odd + 0x00800080u) & 0xff00ff00u);
}

static void mix_block(dio_image source, const tap_list *rows, int x, dio_pixel *restrict inks) {
    mix sums[INK_BLOCK] = {0};
    DIO_EACH (row, *rows) {
        const dio_pixel *pixels = dio_canvas_row(source, row->at) + x;
        dio_pixel padded[INK_BLOCK];
        if (x + INK_BLOCK > source.width) {
            memset(padded, 0, sizeof padded);
            pixels = memcpy(padded, pixels, (size_t)(source.width - x) * sizeof *pixels);
        }
        for (int i = 0; i < INK_BLOCK; i++)
            sums[i] = mix_add(sums[i], ink_from(pixels[i]), row->share);
    }
    for (int i = 0; i < INK_BLOCK; i++)
        inks[i] = mix_result(sums[i]);
}

static void apply_tint(dio_pixel *inks, int count, dio_pixel tint) {
    for (int x = 0; x < count; x++) {
        dio_pixel product = 0;
        for (int shift = 0; shift < 32; shift += 8)
            product |= ink_scale(inks[x] >> shift & 255, tint >> shift & 255) << shift;
        inks[x] = product;
    }
}

static void mix_columns(const tap_list *columns, const dio_pixel *inks, int first, dio_pixel *scaled) {
    mix sum = {0};
    uint32_t given = 0;
    for (const tap *column = columns->items, *end = column + columns->count; column < end; column++) {
        sum = mix_add(sum, inks[column->at - first], column->share);
        given += column->share;
        if (given == WHOLE) {
            *scaled++ = mix_result(sum);
            sum = (mix){0};
            given = 0;
        }
    }
}

void dio_canvas_image(dio_image canvas, dio_area rect, dio_image source, dio_pixel tint) {
    dio_area area = ink_clip(canvas, rect.x, rect.y, rect.width, rect.height);
    tap_list columns = {0}, rows = {0};
    for (int x = area.x; x < area.x + area.width; x++)
        add_taps(&columns, (int64_t)x - rect.x, rect.width, source.width);
    if (columns.count == 0)
        return;
    int first = columns.items[0].at, count = DIO_LAST(columns).at + 1 - first;
    dio_pixel *inks = DIO_NEW(dio_pixel, (size_t)count + INK_BLOCK);
    dio_pixel *scaled = rect.width == source.width ? inks : DIO_NEW(dio_pixel, (size_t)area.width);

    int held_row = -1; /* the source row, if it was only one, that `scaled` was made from */
    for (int y = area.y; y < area.y + area.height; y++) {
        rows.count = 0;
        add_taps(&rows, (int64_t)y - rect.y, rect.height, source.height);
        int only_row = rows.count == 1 ? rows.items[0].at : -1;
        if (only_row < 0 || only_row != held_row) {
            for (int x = 0; x < count; x += INK_BLOCK)
                mix_block(source, &rows, first + x, inks + x);
            if (tint != DIO_WHITE)
                apply_tint(inks, count, ink_from(tint));
            if (scaled != inks)
                mix_columns(&columns, inks, first, scaled);
        }
        held_row = only_row;
        dio_ink_blend_row(dio_canvas_row(canvas, y) + area.x, scaled, area.width);
    }
    if (scaled != inks)
        free(scaled);
    free(inks);
    DIO_FREE(columns);
    DIO_FREE(rows);
}

#include "asset/font/mask.h"
#include "render/canvas/canvas_ink.h"

#include <string.h>

dio_image dio_canvas_create(int width, int height) {
    int stride = (width + INK_BLOCK - 1) / INK_BLOCK * INK_BLOCK;
    size_t bytes = (size_t)stride * (size_t)height * sizeof(dio_pixel);
    return (dio_image){memset(dio_allocate_aligned(bytes), 0, bytes), width, height, stride};
}

static void blend_run(dio_pixel *pixels, int count, dio_pixel ink) {
    int x = 0;
    for (; x + INK_BLOCK <= count; x += INK_BLOCK)
        for (int i = 0; i < INK_BLOCK; i++)
            pixels[x + i] = ink_over(ink, pixels[x + i]);
    for (; x < count; x++)
        pixels[x] = ink_over(ink, pixels[x]);
}

static void replace_area(dio_image canvas, dio_area area, dio_pixel ink) {
    dio_pixel *first = dio_canvas_row(canvas, area.y) + area.x;
    for (int x = 0; x < area.width; x++)
        first[x] = ink;
    for (int y = 1; y < area.height; y++)
        memcpy(dio_canvas_row(canvas, area.y + y) + area.x, first, (size_t)area.width * sizeof *first);
}

static void fill_area(dio_image canvas, dio_area area, dio_pixel colour) {
    if (colour >> 24 == 255)
        replace_area(canvas, area, colour);
    else if (colour >> 24)
        for (int y = area.y; y < area.y + area.height; y++)
            blend_run(dio_canvas_row(canvas, y) + area.x, area.width, ink_from(colour));
}

bool dio_canvas_resize(dio_image *canvas, int width, int height) {
    if (canvas->width == width && canvas->height == height)
        return false;
    free(canvas->pixels);
    *canvas = dio_canvas_create(width, height);
    return true;
}

void dio_canvas_clear(dio_image canvas, dio_pixel colour) {
    replace_area(canvas, (dio_area){0, 0, canvas.width, canvas.height}, ink_from(colour));
}

void dio_canvas_pixel(dio_image canvas, int x, int y, dio_pixel colour) {
    if (x >= 0 && y >= 0 && x < canvas.width && y < canvas.height) {
        dio_pixel *pixel = dio_canvas_row(canvas, y) + x;
        *pixel = ink_over(ink_from(colour), *pixel);
    }
}

void dio_canvas_fill(dio_image canvas, dio_area rect, dio_pixel colour) {
    fill_area(canvas, ink_clip(canvas, rect.x, rect.y, rect.width, rect.height), colour);
}

void dio_canvas_outline(dio_image canvas, dio_area rect, dio_pixel colour) {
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

/* Leaves only the part within `margin` of the canvas, so that floats are exact enough for it. */
static bool trim_line(dio_image canvas, float margin, vec2s *from, vec2s *to) {
    double enters = 0, leaves = 1, start[] = {from->x, from->y},
           along[] = {to->x - start[0], to->y - start[1]};
    for (int axis = 0; axis < 2; axis++) {
        double low = (-margin - start[axis]) / along[axis];
        double high = ((axis ? canvas.height : canvas.width) + (double)margin - start[axis]) / along[axis];
        enters = fmax(enters, fmin(low, high));
        leaves = fmin(leaves, fmax(low, high));
    }
    *from = dio_vec2((float)(start[0] + enters * along[0]), (float)(start[1] + enters * along[1]));
    *to = dio_vec2((float)(start[0] + leaves * along[0]), (float)(start[1] + leaves * along[1]));
    return enters <= leaves;
}

void dio_canvas_stroke(dio_image canvas, vec2s from, vec2s to, float width, dio_pixel colour) {
    /* One that is thinner than a pixel is fainter instead. */
    dio_pixel ink = ink_scale(ink_from(colour), (uint32_t)(glm_clamp_zo(width) * 255 + 0.5f));
    float reach = fmaxf(width, 1) / 2 + 0.5f;
    if (!trim_line(canvas, reach, &from, &to))
        return;
    dio_stroke line = {from, glms_vec2_sub(to, from), reach};
    dio_area all = {0, 0, canvas.width, canvas.height};
    dio_span rows = dio_stroke_rows(line, all);
    for (int y = rows.first; y < rows.end; y++) {
        dio_span columns = dio_stroke_columns(line, y, all);
        dio_pixel *pixels = dio_canvas_row(canvas, y);
        for (int x = columns.first; x < columns.end; x++)
            pixels[x] = ink_over(ink_scale(ink, dio_stroke_coverage(line, x, y)), pixels[x]);
    }
}

static void blend_block(dio_pixel *restrict pixels, const dio_pixel *restrict inks) {
    dio_pixel any = 0;
    for (int i = 0; i < INK_BLOCK; i++)
        any |= inks[i];
    if (any)
        for (int i = 0; i < INK_BLOCK; i++)
            pixels[i] = ink_over(inks[i], pixels[i]);
}

void dio_ink_blend_row(dio_pixel *pixels, const dio_pixel *inks, int count) {
    int x = 0;
    for (; x + INK_BLOCK <= count; x += INK_BLOCK)
        blend_block(pixels + x, inks + x);
    for (; x < count; x++)
        pixels[x] = ink_over(inks[x], pixels[x]);
}

void dio_canvas_layer(dio_image canvas, dio_image layer, int top, int bottom) {
    for (int y = top; y < bottom; y++)
        dio_ink_blend_row(dio_canvas_row(canvas, y), dio_canvas_row(layer, y), canvas.width);
}

void dio_canvas_mix(dio_image canvas, dio_image other, float share) {
    uint32_t taken = (uint32_t)(glm_clamp_zo(share) * 255 + 0.5f);
    for (int y = 0; y < canvas.height; y++) {
        dio_pixel *pixels = dio_canvas_row(canvas, y);
        const dio_pixel *others = dio_canvas_row(other, y);
        for (int x = 0; x < canvas.width; x++)
            pixels[x] = ink_scale(pixels[x], 255 - taken) + ink_scale(others[x], taken);
    }
}

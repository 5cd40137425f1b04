#include "render/canvas/canvas_label.h"

#include "render/canvas/canvas_ink.h"

#include <string.h>

enum { SPRITE_BLOCK = 4 };

/* Light lines get a dark edge, to show on any picture. */
static const float edge_opacity = 0.3f;

/* Its rows are long enough to be read in whole blocks. */
static dio_image create_sprite(int width, int height) {
    dio_image sprite = dio_canvas_create(width + 2 + SPRITE_BLOCK, height + 2);
    sprite.width -= SPRITE_BLOCK;
    return sprite;
}

static dio_image inside_of(dio_image sprite) {
    return (dio_image){dio_canvas_row(sprite, 1) + 1, sprite.width - 2, sprite.height - 2, sprite.stride};
}

static void round_corners(dio_image plate, int radius) {
    for (int y = 0; y < radius; y++)
        for (int x = 0; x < radius; x++) {
            float outside = hypotf((float)(radius - x) - 0.5f, (float)(radius - y) - 0.5f) - (float)radius;
            for (int corner = 0; corner < 4; corner++) {
                dio_pixel *pixel = dio_canvas_row(plate, corner & 1 ? y : plate.height - 1 - y) +
                                   (corner & 2 ? x : plate.width - 1 - x);
                *pixel = ink_scale(*pixel, (uint32_t)(glm_clamp_zo(0.5f - outside) * 255));
            }
        }
}

dio_image dio_sprite_plate(dio_fonts *fonts, const dio_text_layout *layout, dio_pixel colour,
                           dio_pixel background) {
    int side = (int)ceilf(layout->size * 0.45f), top = (int)ceilf(layout->size * 0.17f);
    dio_image sprite = create_sprite(layout->width + 2 * side, layout->height + 2 * top),
              plate = inside_of(sprite);
    dio_canvas_clear(plate, background);
    round_corners(plate, top);
    dio_canvas_glyphs(plate, fonts, layout, dio_vec2(floorf((float)plate.width / 2), (float)top), 0, colour);
    return sprite;
}

static float line_width(float size) {
    return fmaxf(size / 18, 1);
}

static dio_pixel edge_of(dio_pixel colour) {
    return ink_scale(colour & DIO_BLACK, (uint32_t)(edge_opacity * 255));
}

dio_image dio_sprite_pin(float size, dio_pixel colour) {
    float dot = size * 0.32f, stem = line_width(size);
    int width = (int)ceilf(dot + 2 * stem) | 1;
    dio_image sprite = create_sprite(width, (int)(size * 1.5f) + width / 2), pin = inside_of(sprite);
    vec2s foot = dio_vec2((float)width / 2, (float)pin.height - (float)width / 2),
          head = dio_vec2(foot.x, -size);
    dio_canvas_stroke(pin, head, foot, 2.5f * stem, edge_of(colour));
    dio_canvas_stroke(pin, foot, foot, dot + 1.5f * stem, edge_of(colour));
    dio_canvas_stroke(pin, head, foot, stem, colour);
    dio_canvas_stroke(pin, foot, foot, dot, colour);
    return sprite;
}

/* A block of pixels, and the same bits as halves that each hold two channels. */
typedef uint32_t pixel_block __attribute__((vector_size(SPRITE_BLOCK * sizeof(dio_pixel))));
typedef uint16_t half_block __attribute__((vector_size(sizeof(pixel_block))));

static inline half_block load_block(const dio_pixel *pixels) {
    half_block block;
    memcpy(&block, pixels, sizeof block);
    return block;
}

static inline half_block divide_by_255(half_block product) {
    product += 128;
    return (product + (product >> 8)) >> 8;
}

/* `weights` are in 256ths, for the pixels at `source`, left of it, above it, and both. */
static inline half_block blend_block(half_block under, const dio_pixel *source, int stride,
                                     const uint16_t weights[4]) {
    half_block even = (half_block){0} + 128, odd = even;
#pragma GCC unroll 4
    for (int tap = 0; tap < 4; tap++) {
        half_block ink = load_block(source - (tap & 1) - (tap & 2 ? stride : 0));
        even += (ink & 255) * weights[tap];
        odd += (ink >> 8) * weights[tap];
    }
    pixel_block clear = 255 - ((pixel_block)odd >> 24);
    half_block kept = (half_block)(clear | clear << 16);
    even = (even >> 8) + divide_by_255((under & 255) * kept);
    odd = (odd >> 8) + divide_by_255((under >> 8) * kept);
    return even | odd << 8;
}

void dio_canvas_sprite(dio_image canvas, dio_image sprite, vec2s at, float opacity) {
    int left = (int)floorf(at.x), top = (int)floorf(at.y);
    dio_area area = ink_clip(canvas, left + 1, top + 1, sprite.width - 1, sprite.height - 1);
    long whole = lroundf(opacity * 256), upper = lroundf((at.y - (float)top) * (float)whole);
    long lower_left = lroundf((at.x - (float)left) * (float)(whole - upper)),
         upper_left = lroundf((at.x - (float)left) * (float)upper);
    const uint16_t weights[] = {(uint16_t)(whole - upper - lower_left), (uint16_t)lower_left,
                                (uint16_t)(upper - upper_left), (uint16_t)upper_left};
    for (int y = area.y; y < area.y + area.height; y++) {
        const dio_pixel *source = dio_canvas_row(sprite, y - top) + (area.x - left);
        dio_pixel *pixels = dio_canvas_row(canvas, y) + area.x;
        int x = 0;
        for (; x + SPRITE_BLOCK <= area.width; x += SPRITE_BLOCK) {
            half_block blended = blend_block(load_block(pixels + x), source + x, sprite.stride, weights);
            memcpy(pixels + x, &blended, sizeof blended);
        }
        for (; x < area.width; x++)
            pixels[x] = ((pixel_block)blend_block((half_block)(pixel_block){pixels[x]}, source + x,
                                                  sprite.stride, weights))[0];
    }
}

void dio_canvas_dimension(dio_image canvas, vec2s from, vec2s to, float size, dio_pixel colour) {
    vec2s along = glms_vec2_scale_as(glms_vec2_sub(to, from), size * 0.3f);
    vec2s across = glms_vec2_rotate(along, GLM_PI_2f), tick = glms_vec2_rotate(along, -GLM_PI_4f);
    for (int is_core = 0; is_core < 2; is_core++) {
        float width = line_width(size), edge = is_core ? 0 : 1.5f * width;
        dio_pixel paint = is_core ? colour : edge_of(colour);
        dio_canvas_stroke(canvas, from, to, width + edge, paint);
        for (int i = 0; i < 2; i++) {
            vec2s end = i ? to : from;
            dio_canvas_stroke(canvas, glms_vec2_sub(end, across), glms_vec2_add(end, across), width + edge,
                              paint);
            dio_canvas_stroke(canvas, glms_vec2_sub(end, tick), glms_vec2_add(end, tick), 1.6f * width + edge,
                              paint);
        }
    }
}

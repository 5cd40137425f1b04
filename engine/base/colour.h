/* colour.h: the one pixel format, 0xAARRGGBB, of textures, vertex colours and pictures. */
#pragma once
#include "base/math.h"

typedef uint32_t dio_pixel;

#define DIO_WHITE 0xffffffffu
#define DIO_BLACK 0xff000000u

/* Channels are clamped to 0..1 and rounded to the nearest of 256 levels. */
static inline dio_pixel dio_pixel_from(vec3s colour, float alpha) {
    const float channels[] = {alpha, colour.x, colour.y, colour.z};
    dio_pixel pixel = 0;
    for (int i = 0; i < 4; i++) {
        float channel = channels[i];
        pixel = pixel << 8 | (uint32_t)(DIO_CLAMP(channel, 0.0f, 1.0f) * 255 + 0.5f);
    }
    return pixel;
}

static inline vec3s dio_pixel_colour(dio_pixel pixel) {
    return dio_vec3((float)(pixel >> 16 & 255) / 255, (float)(pixel >> 8 & 255) / 255,
                    (float)(pixel & 255) / 255);
}

enum { DIO_MAX_IMAGE_SIDE = 16384 };

/* Rows of pixels, top row first. Whoever fills it in says who owns them. */
typedef struct dio_image {
    dio_pixel *pixels;
    int width, height;
    int stride; /* pixels from one row to the next */
} dio_image;

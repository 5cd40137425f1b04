/* cube_faces.h: an equirectangular picture, made from six square views round the camera.
 *
 * It is level, and the camera's heading is in its middle. The faces are drawn and pasted one at a time. */
#pragma once
#include "base/array.h"
#include "render/renderer.h"

enum { DIO_CUBE_FACES = 6 };

typedef struct dio_longitude {
    float sine, cosine;
    int side;              /* the upright face that it crosses */
    float tangent, secant; /* of its angle from the middle of that face */
} dio_longitude;

/* Working memory. All zero is a new one. */
typedef struct dio_cube_faces {
    DIO_ARRAY(dio_longitude) columns;
    DIO_ARRAY(dio_pixel) pixels;
    DIO_ARRAY(float) light, depth;
} dio_cube_faces;

void dio_cube_faces_free(dio_cube_faces *cube);
/* In pixels. A face's middle then has nearly the whole picture's detail, and its corners have more. */
int dio_cube_face_side(dio_image whole);
/* What to draw each face into, for this whole picture. */
dio_target dio_cube_faces_begin(dio_cube_faces *cube, const dio_target *whole);
/* The way that it faces, made level. */
vec3s dio_camera_heading(const dio_camera *camera);
/* Face 0 looks along the heading. `side` is the width of a face in pixels. */
dio_camera dio_cube_face_camera(const dio_camera *camera, int face, int side);
/* Writes the part of the whole picture that the face shows. Depths become distances from the eye. */
void dio_cube_face_paste(const dio_cube_faces *cube, int face, const dio_target *drawn,
                         const dio_target *whole, dio_pool *pool);

typedef uint16_t dio_channel_words __attribute__((vector_size(16)));
typedef uint64_t dio_channel_halves __attribute__((vector_size(16)));

/* The share is out of 256. */
static inline dio_channel_words dio_channels_mix(dio_channel_words a, dio_channel_words b, uint16_t share) {
    return ((a << 8) + (b - a) * share + 128) >> 8;
}

/* Two neighbouring pixels: the first's even and odd bytes, and then the second's. */
static inline dio_channel_words dio_channels_of_pair(const dio_pixel *pair) {
    dio_channel_halves both = {pair[0], pair[1]};
    return (dio_channel_words)(both | both << 24) & 255;
}

/* Blends the four pixels round a point, which is in pixels from the centre of the first, and lies short of
 * the centres of the last row and column. */
static inline dio_pixel dio_pixel_between(dio_image image, float x, float y) {
    int fine_x = (int)(x * 256), fine_y = (int)(y * 256);
    const dio_pixel *upper = image.pixels + (size_t)(fine_y >> 8) * image.stride + (fine_x >> 8);
    dio_channel_halves columns = (dio_channel_halves)dio_channels_mix(
        dio_channels_of_pair(upper), dio_channels_of_pair(upper + image.stride), fine_y & 255);
    dio_channel_halves blend = (dio_channel_halves)dio_channels_mix(
        (dio_channel_words)columns, (dio_channel_words)(dio_channel_halves){columns[1], columns[0]},
        fine_x & 255);
    return (dio_pixel)(blend[0] | blend[0] >> 24);
}

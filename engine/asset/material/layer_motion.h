/* layer_motion.h: how a layer's image, colour and coordinates change with time. */
#pragma once
#include "asset/material/layers.h"

enum { DIO_MAX_LAYER_FRAMES = 16, DIO_MAX_LAYER_STEPS = 8 };

typedef enum {
    DIO_WAVE_NONE,
    DIO_WAVE_SINE,
    DIO_WAVE_TRIANGLE,
    DIO_WAVE_SQUARE,
    DIO_WAVE_SAWTOOTH,
    DIO_WAVE_INVERSE_SAWTOOTH,
    DIO_WAVE_NOISE,
} dio_wave_shape;

/* base + amplitude x shape(phase + time x frequency). Sawteeth span 0..1, the others -1..1. */
typedef struct dio_wave {
    dio_wave_shape shape;
    float base, amplitude, phase, frequency;
} dio_wave;

float dio_wave_at(dio_wave wave, double seconds);

typedef enum {
    DIO_UV_MATRIX,  /* numbers: the two rows of a fixed transform */
    DIO_UV_SCROLL,  /* numbers: u and v a second */
    DIO_UV_ROTATE,  /* numbers: degrees a second, about the middle */
    DIO_UV_STRETCH, /* by the wave, about the middle */
    DIO_UV_RIPPLE,  /* with the wave's amplitude, phase and frequency */
} dio_uv_step_kind;

typedef struct dio_uv_step {
    dio_uv_step_kind kind;
    float numbers[6];
    dio_wave wave;
} dio_uv_step;

typedef struct dio_layer_motion {
    dio_layer *layer;
    dio_texture *frames[DIO_MAX_LAYER_FRAMES]; /* borrowed, like the layer's image */
    int frame_count;
    float frames_per_second;
    dio_wave brightness, alpha;
    dio_uv_step steps[DIO_MAX_LAYER_STEPS]; /* applied in order */
    int step_count;
} dio_layer_motion;

/* Whether applying it at two times can give two results. */
bool dio_layer_motion_varies(const dio_layer_motion *motion);
void dio_layer_motion_apply(const dio_layer_motion *motion, double seconds);

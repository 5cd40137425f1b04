#include "asset/material/layer_motion.h"

#include <string.h>

static double fraction(double x) {
    return x - floor(x);
}

/* A repeatable value from -1 to 1 for each whole number. */
static double scatter(double whole) {
    return 2 * fraction(sin(whole * 12.9898) * 43758.5453) - 1;
}

static double wave_shape(dio_wave_shape shape, double cycles) {
    double part = fraction(cycles);
    switch (shape) {
    case DIO_WAVE_SINE:
        return sinf((float)(2 * M_PI * part));
    case DIO_WAVE_TRIANGLE:
        return 1 - 4 * fabs(fraction(part + 0.25) - 0.5);
    case DIO_WAVE_SQUARE:
        return part < 0.5 ? 1 : -1;
    case DIO_WAVE_SAWTOOTH:
        return part;
    case DIO_WAVE_INVERSE_SAWTOOTH:
        return 1 - part;
    case DIO_WAVE_NOISE:
        return scatter(floor(cycles)) * (1 - part) + scatter(floor(cycles) + 1) * part;
    case DIO_WAVE_NONE:
        break;
    }
    return 0;
}

float dio_wave_at(dio_wave wave, double seconds) {
    return (float)(wave.base +
                   wave.amplitude * wave_shape(wave.shape, wave.phase + seconds * wave.frequency));
}

/* Follows the layer's transform with another, given as its two rows. */
static void then(dio_layer *layer, const float next[6]) {
    float before[2][3];
    memcpy(before, layer->transform, sizeof before);
    for (size_t row = 0; row < 2; row++) {
        const float *by = next + 3 * row;
        for (int column = 0; column < 3; column++)
            layer->transform[row][column] = by[0] * before[0][column] + by[1] * before[1][column];
        layer->transform[row][2] += by[2];
    }
    for (int i = 0; i < 2; i++) {
        vec2s axis = layer->ripple_axes[i];
        layer->ripple_axes[i] =
            dio_vec2(next[0] * axis.x + next[1] * axis.y, next[3] * axis.x + next[4] * axis.y);
    }
}

/* Multiplies, as complex numbers do, by (real, imaginary) about the middle of the image. */
static void then_about_middle(dio_layer *layer, float real, float imaginary) {
    then(layer, (float[]){real, -imaginary, (1 - real + imaginary) / 2, imaginary, real,
                          (1 - real - imaginary) / 2});
}

static void apply_step(dio_layer *layer, const dio_uv_step *step, double seconds) {
    const float *numbers = step->numbers;
    switch (step->kind) {
    case DIO_UV_MATRIX:
        then(layer, numbers);
        break;
    case DIO_UV_SCROLL:
        then(layer, (float[]){1, 0, (float)fraction(numbers[0] * seconds), 0, 1,
                              (float)fraction(numbers[1] * seconds)});
        break;
    case DIO_UV_ROTATE: {
        double angle = -2 * M_PI * fraction(numbers[0] * seconds / 360);
        then_about_middle(layer, (float)cos(angle), (float)sin(angle));
        break;
    }
    case DIO_UV_STRETCH: {
        float size = dio_wave_at(step->wave, seconds);
        then_about_middle(layer, 1 / copysignf(fmaxf(fabsf(size), 1e-3f), size), 0);
        break;
    }
    case DIO_UV_RIPPLE:
        layer->ripple_axes[0] = dio_vec2(1, 0);
        layer->ripple_axes[1] = dio_vec2(0, 1);
        layer->ripple_amplitude = step->wave.amplitude;
        layer->ripple_phase = (float)fraction(step->wave.phase + seconds * step->wave.frequency);
        break;
    }
}

bool dio_layer_motion_varies(const dio_layer_motion *motion) {
    for (int i = 0; i < motion->step_count; i++)
        if (motion->steps[i].kind != DIO_UV_MATRIX)
            return true;
    return motion->frame_count > 1 || motion->brightness.shape || motion->alpha.shape;
}

void dio_layer_motion_apply(const dio_layer_motion *motion, double seconds) {
    dio_layer *layer = motion->layer;
    if (motion->frame_count > 0) {
        double frame = fmod(floor(fabs(seconds * motion->frames_per_second)), motion->frame_count);
        layer->image = motion->frames[(int)frame];
    }
    if (motion->brightness.shape) {
        vec3s grey = glms_vec3_broadcast(dio_wave_at(motion->brightness, seconds));
        layer->colour = (layer->colour & DIO_BLACK) | dio_pixel_from(grey, 0);
    }
    if (motion->alpha.shape)
        layer->colour = dio_pixel_from(dio_pixel_colour(layer->colour), dio_wave_at(motion->alpha, seconds));

    memcpy(layer->transform, (float[]){1, 0, 0, 0, 1, 0}, sizeof layer->transform);
    for (int i = 0; i < motion->step_count; i++)
        apply_step(layer, &motion->steps[i], seconds);
}

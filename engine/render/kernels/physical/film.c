/* Developing a picture whose light was kept for bloom or depth of field. */
#include "render/kernels/physical/film.h"

#include "render/kernels/kernels.h"

void develop_row(const dio_pass *pass, const float *light, int y) {
    dio_image image = pass->target->image;
    dio_pixel *row = image.pixels + (size_t)y * image.stride;
    for (int first = 0; first < image.width; first += LANES) {
        vint x = min_int(lane_numbers() + first, splat_int(image.width - 1));
        vint developed = develop(pass, gather_light(light, x * 4), x, splat_int(y));
        if (first + LANES <= image.width)
            memcpy(row + first, &developed, sizeof developed);
        else
            memcpy(row + first, &developed, sizeof *row * (image.width - first));
    }
}

#include "app/output/stills.h"

#include "app/output/file_names.h"
#include "app/output/panorama_tags.h"
#include "files/output.h"
#include "image/image.h"
#include "render/canvas/canvas.h"

#include <string.h>

enum { FARTHEST_SHADE = 32, JPEG_QUALITY = 92 };

static bool is_jpeg(const char *path) {
    return dio_name_ends(path, ".jpg") || dio_name_ends(path, ".jpeg");
}

bool dio_still_holds_floats(const char *path) {
    return dio_name_ends(path, ".pfm") || dio_name_ends(path, ".exr");
}

bool dio_still_is_named(const char *path) {
    return dio_name_ends(path, ".png") || dio_name_ends(path, ".ppm") || is_jpeg(path) ||
           dio_still_holds_floats(path);
}

/* Frees the bytes. */
static bool save(const char *path, dio_bytes bytes, dio_report *report) {
    bool saved = dio_output_save(path, bytes.data, bytes.size, report);
    free(bytes.data);
    return saved;
}

bool dio_still_save(const char *path, dio_image picture, dio_still_kind kind, dio_pool *pool,
                    dio_report *report) {
    if (dio_name_ends(path, ".ppm"))
        return save(path, dio_image_encode_ppm(picture), report);
    dio_bytes bytes = is_jpeg(path) ? dio_image_encode_jpeg(picture, JPEG_QUALITY)
                                    : dio_image_encode_png(picture, kind.has_alpha, pool);
    if (kind.is_panorama)
        (is_jpeg(path) ? dio_tag_panorama_jpeg : dio_tag_panorama_png)(&bytes, picture.width, picture.height);
    return save(path, bytes, report);
}

static bool save_floats(const char *path, dio_float_image image, dio_report *report) {
    if (dio_name_ends(path, ".pfm"))
        return save(path, dio_float_image_encode_pfm(image), report);
    dio_bytes bytes;
    return dio_float_image_encode_exr(image, path, &bytes, report) && save(path, bytes, report);
}

bool dio_still_save_light(const char *path, float *light, int width, int height, bool has_alpha,
                          dio_report *report) {
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++)
        if (has_alpha)
            light[4 * i + 3] = 1 - light[4 * i + 3];
        else
            memmove(light + 3 * i, light + 4 * i, 3 * sizeof *light);
    return save_floats(path, (dio_float_image){light, width, height, has_alpha ? 4 : 3}, report);
}

bool dio_still_save_depth(const char *path, const float *depth, int width, int height, dio_pool *pool,
                          dio_report *report) {
    if (dio_still_holds_floats(path))
        return save_floats(path, (dio_float_image){(float *)depth, width, height, 1}, report);
    size_t count = (size_t)width * (size_t)height;
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < count; i++)
        if (isfinite(depth[i])) {
            nearest = DIO_MIN(nearest, depth[i]);
            farthest = DIO_MAX(farthest, depth[i]);
        }
    /* A flat wall's depths differ only by rounding, which must not be stretched into a pattern. */
    float span = fmaxf(farthest - nearest, fmaxf(fabsf(farthest) * 1e-2f, FLT_MIN));
    dio_image shades = {DIO_NEW(dio_pixel, count), width, height, width};
    for (size_t i = 0; i < count; i++) {
        float shade = isfinite(depth[i]) ? 255.5f - (depth[i] - nearest) / span * (255 - FARTHEST_SHADE) : 0;
        shades.pixels[i] = DIO_BLACK | (uint32_t)shade * 0x010101;
    }
    bool saved = dio_still_save(path, shades, (dio_still_kind){0}, pool, report);
    free(shades.pixels);
    return saved;
}

bool dio_still_load(const char *path, dio_image *picture, dio_report *report) {
    dio_files *files = dio_files_create();
    const dio_file *file = dio_files_admit(files, path, report);
    bool loaded = file && dio_image_read(files, file, picture, report);
    dio_files_destroy(files);
    return loaded;
}

static dio_pixel straighten(dio_pixel pixel) {
    uint32_t alpha = pixel >> 24;
    if (alpha == 255 || alpha == 0)
        return alpha ? pixel : 0;
    dio_pixel straight = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8)
        straight |= DIO_MIN(((pixel >> shift & 255) * 255 + alpha / 2) / alpha, 255) << shift;
    return straight;
}

void dio_still_straighten(dio_image picture) {
    for (int y = 0; y < picture.height; y++) {
        dio_pixel *row = dio_canvas_row(picture, y);
        for (int x = 0; x < picture.width; x++)
            row[x] = straighten(row[x]);
    }
}

static int largest_gap(dio_pixel a, dio_pixel b) {
    int largest = 0;
    bool both_clear = (a | b) >> 24 == 0;
    for (int shift = 0; shift < 32 && !both_clear; shift += 8)
        largest = DIO_MAX(largest, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    return largest;
}

dio_difference dio_still_compare(dio_image picture, dio_image reference, int tolerance) {
    dio_difference difference = {0};
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++) {
            dio_pixel *expected = dio_canvas_row(reference, y) + x;
            int gap = largest_gap(dio_canvas_row(picture, y)[x], *expected);
            difference.largest = DIO_MAX(difference.largest, gap);
            if (gap > tolerance && difference.pixels++ == 0) {
                difference.first_x = x;
                difference.first_y = y;
            }
            *expected = gap > tolerance ? 0xffff0000 : DIO_BLACK | (*expected >> 10 & 63) * 0x010101;
        }
    return difference;
}

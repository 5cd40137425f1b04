#include "formats/quake3/bsp_images.h"

#include "image/image.h"

#include <string.h>

enum { SIDE = DIO_BSP_LIGHTMAP_SIDE };

uint32_t dio_bsp_want_image(dio_bsp_images *images, const char *name, dio_bsp_turn turn) {
    char *key = dio_format("%d%s", turn, name);
    uint32_t number = dio_names_get(&images->numbers, key);
    if (number == DIO_NOT_FOUND) {
        number = (uint32_t)images->all.count;
        const char *kept = dio_names_set(&images->numbers, key, number);
        DIO_PUSH(images->all, (dio_bsp_image){.name = kept + 1, .turn = turn});
    }
    free(key);
    return number;
}

/* Scripts often give an extension that the file does not have. */
static const dio_file *find_image(dio_files *files, const char *name) {
    static const char *const extensions[] = {"tga", "jpg", "png"};
    const char *dot = strrchr(name, '.');
    bool has_extension = dot && !strchr(dot, '/');
    int stem = (int)(has_extension ? (size_t)(dot - name) : strlen(name));
    const dio_file *file = has_extension ? dio_files_find(files, NULL, name) : NULL;
    for (size_t i = 0; !file && i < DIO_COUNT(extensions); i++) {
        char *guess = dio_format("%.*s.%s", stem, name, extensions[i]);
        file = dio_files_find(files, NULL, guess);
        free(guess);
    }
    return file;
}

static void turn_image(dio_image *image, dio_bsp_turn turn) {
    int width = image->height, height = image->width;
    dio_pixel *turned = DIO_NEW(dio_pixel, (size_t)width * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            size_t row = turn == DIO_BSP_TURNED_LEFT ? x : width - 1 - x;
            size_t column = turn == DIO_BSP_TURNED_LEFT ? height - 1 - y : y;
            turned[(size_t)y * width + x] = image->pixels[row * image->stride + column];
        }
    free(image->pixels);
    *image = (dio_image){turned, width, height, width};
}

static void decode_image(void *context, size_t index, int worker) {
    dio_bsp_image *image = (dio_bsp_image *)context + index;
    dio_image picture;
    if (image->bytes.data &&
        dio_image_decode(image->bytes.data, image->bytes.size, image->file->name, &picture, &image->report)) {
        if (image->turn != DIO_BSP_UPRIGHT)
            turn_image(&picture, image->turn);
        image->texture = dio_texture_create(picture, image->file->path);
        free(picture.pixels);
    }
    free(image->bytes.data);
}

static dio_texture *stand_in(void) {
    dio_pixel grey = 0xff808080;
    return dio_texture_create((dio_image){&grey, 1, 1, 1}, NULL);
}

static void warn_of_failures(const dio_bsp_images *images, const dio_bsp *bsp) {
    enum { NAMED = 3 };
    dio_report *report = bsp->load->report;
    dio_place place = DIO_IN_FILE(bsp->file->name);
    size_t missing = 0;
    DIO_EACH (image, images->all) {
        if (!image->file && ++missing <= NAMED)
            dio_warning(report, place, "image '%s' is missing, and is drawn grey", image->name);
        DIO_EACH (fault, image->report.diagnostics)
            dio_warning(report, DIO_IN_FILE(image->file->name), "%s", fault->message);
    }
    if (missing > NAMED)
        dio_warning(report, place, "%zu of its %zu images are missing: --mount the archives that hold them",
                    missing, images->all.count);
}

void dio_bsp_load_images(dio_bsp_images *images, const dio_bsp *bsp) {
    DIO_EACH (image, images->all) {
        image->file = find_image(bsp->load->files, image->name);
        if (image->file && !dio_files_read(bsp->load->files, image->file, &image->bytes, &image->report))
            image->bytes = (dio_bytes){0};
    }
    dio_pool_run(bsp->load->pool, images->all.count, decode_image, images->all.items);
    warn_of_failures(images, bsp);
    DIO_EACH (image, images->all)
        if (!image->texture)
            image->texture = stand_in();
}

void dio_bsp_images_free(dio_bsp_images *images) {
    DIO_EACH (image, images->all) {
        dio_texture_release(image->texture);
        dio_report_clear(&image->report);
    }
    DIO_FREE(images->all);
    dio_names_free(&images->numbers);
}

static int atlas_columns(const dio_bsp *bsp) {
    return (int)ceil(sqrt((double)bsp->lightmaps.count));
}

static int atlas_rows(const dio_bsp *bsp) {
    return ((int)bsp->lightmaps.count + atlas_columns(bsp) - 1) / atlas_columns(bsp);
}

dio_texture *dio_bsp_lightmap_atlas(const dio_bsp *bsp) {
    if (bsp->lightmaps.count == 0)
        return NULL;
    int columns = atlas_columns(bsp), rows = atlas_rows(bsp), width = columns * SIDE;
    dio_image atlas = {DIO_NEW(dio_pixel, (size_t)width * rows * SIDE), width, rows * SIDE, width};
    for (size_t i = 0; i < (size_t)columns * rows; i++) {
        /* Spare places repeat the last, so that the whole texture is opaque. */
        const dio_bsp_lightmap *lightmap = &bsp->lightmaps.items[DIO_MIN(i, bsp->lightmaps.count - 1)];
        dio_pixel *corner = atlas.pixels + (i / columns * width + i % columns) * SIDE;
        for (size_t y = 0; y < SIDE; y++)
            for (size_t x = 0; x < SIDE; x++)
                corner[y * width + x] = dio_bsp_brighten(lightmap->texels[y][x]);
    }
    dio_texture *texture = dio_texture_create(atlas, NULL);
    free(atlas.pixels);
    return texture;
}

vec2s dio_bsp_atlas_uv(const dio_bsp *bsp, int lightmap, vec2s uv) {
    int columns = atlas_columns(bsp), column = lightmap % columns, row = lightmap / columns;
    uv = glms_vec2_clamp(uv, 0.5f / SIDE, 1 - 0.5f / SIDE); /* or filtering would reach its neighbour */
    return dio_vec2(((float)column + uv.x) / (float)columns, ((float)row + uv.y) / (float)atlas_rows(bsp));
}

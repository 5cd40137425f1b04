/* The blit: a finished tile's blocks become rows of the picture, or of a shadow map. */
#include "render/kernels/output/output.h"

/* Where a tile's first pixel goes. Colours and depths are both 32 bits. */
typedef struct destination {
    char *first;
    size_t row_bytes;
    bool streams;
} destination;

static destination place_in(const tile *t, word_image image) {
    size_t row_bytes = sizeof(int32_t) * image.stride;
    dio_rect window = t->pass->view.window;
    char *first = (char *)image.words + (t->rect.top - window.top) * row_bytes +
                  sizeof(int32_t) * (t->rect.left - window.left);
    return (destination){first, row_bytes, image.streams && ((uintptr_t)first | row_bytes) % 64 == 0};
}

static word_image colours_of(const dio_pass *pass) {
    return (word_image){pass->target->image.pixels, pass->target->image.stride, pass->outgrows_cache};
}

static word_image distances_of(const dio_pass *pass) {
    return (word_image){pass->target->depth, pass->view.width, pass->outgrows_cache};
}

/* Stores a vector of a row, or as much of it as the row has room for. */
INLINE void put(destination to, int x, int y, int width, vint values) {
    char *place = to.first + y * to.row_bytes + sizeof(int32_t) * x;
    if (x + LANES > width) {
        int32_t last[LANES];
        store_int(last, values);
        memcpy(place, last, sizeof *last * (width - x));
    } else if (to.streams) {
        stream(place, values);
    } else {
        memcpy(place, &values, sizeof values);
    }
}

INLINE void fill_rows(destination to, int width, int height, vint value) {
    for (int y = 0; y < height; y++)
#pragma GCC unroll 8
        for (int x = 0; x < width; x += LANES)
            put(to, x, y, width, value);
}

void fill_tile(const tile *t, word_image image, vint value) {
    destination to = place_in(t, image);
    if (t->width == DIO_TILE_SIZE)
        fill_rows(to, DIO_TILE_SIZE, t->height, value);
    else
        fill_rows(to, t->width, t->height, value);
}

/* A row of blocks. While they are in the cache, their plane is cleared for the next tile. */
INLINE void move_blocks(int32_t *from, int samples, destination to, int width, int rows, vint cleared) {
    size_t block_words = (size_t)samples * SAMPLE_WORDS;
    for (int x = 0; x < width; x += LANES, from += block_words * (LANES / BLOCK_SIZE)) {
#pragma GCC unroll 4
        for (int y = 0; y < rows; y++)
            put(to, x, y, width, load_spaced_quads(from + y * BLOCK_SIZE, block_words));
#pragma GCC unroll 4
        for (int i = 0; i < samples * LANES / BLOCK_SIZE; i++)
#pragma GCC unroll 4
            for (int k = 0; k < BLOCK_PIXELS; k += LANES)
                store_int(from + i * SAMPLE_WORDS + k, cleared);
    }
}

void blit_plane(const tile *t, int plane_offset, word_image image) {
    destination to = place_in(t, image);
    vint cleared = splat_int(t->left_clear.value);
    for (int y = 0; y < t->height; y += BLOCK_SIZE, to.first += BLOCK_SIZE * to.row_bytes) {
        int32_t *from = pixel_at(t, 0, y) + plane_offset;
        int rows = DIO_MIN(t->height - y, BLOCK_SIZE);
        if (t->samples == 1 && t->width == DIO_TILE_SIZE && rows == BLOCK_SIZE)
            move_blocks(from, 1, to, DIO_TILE_SIZE, BLOCK_SIZE, cleared);
        else
            move_blocks(from, t->samples, to, t->width, rows, cleared);
    }
}

/* Leaves the mean of each pixel's colours in its first sample. */
static void resolve(const tile *t) {
    int samples = t->samples, shift = __builtin_ctz((unsigned)samples);
    for (int y = 0; y < t->height; y += SPAN_ROWS)
        for (int x = 0; x < t->width; x += BLOCK_SIZE) {
            int32_t *colours = pixel_at(t, x, y) + COLOUR_PLANE;
            vshort red_blue = splat_short(samples / 2), alpha_green = red_blue;
            for (int s = 0; s < samples; s++) {
                vshort colour = (vshort)load_int(colours + s * SAMPLE_WORDS);
                red_blue += colour & 255;
                alpha_green += colour >> 8;
            }
            store_int(colours, (vint)(red_blue >> shift | alpha_green >> shift << 8));
        }
}

/* Leaves each pixel's distance in its first sample: at its centre where one polygon holds all the
 * samples, and otherwise that of the nearest. */
static void measure_distances(const tile *t) {
    const dio_view *view = &t->pass->view;
    for (int y = 0; y < t->height; y += SPAN_ROWS)
        for (int x = 0; x < t->width; x += BLOCK_SIZE) {
            int32_t *first = pixel_at(t, x, y);
            vfloat sum = splat(0), nearest = splat(-INFINITY);
            vmask is_whole = first_lanes(LANES), is_drawn = first_lanes(0);
            for (const int32_t *sample = first; sample < first + t->samples * SAMPLE_WORDS;
                 sample += SAMPLE_WORDS) {
                vfloat depth = (vfloat)load_int(sample + DEPTH_PLANE);
                vmask is_taken = ~equal_int((vint)depth, (vint)splat(view->clear_depth));
                sum += depth;
                nearest = max(nearest, depth);
                is_whole &=
                    is_taken & equal_int(load_int(sample + ORDER_PLANE), load_int(first + ORDER_PLANE));
                is_drawn |= is_taken;
            }
            vfloat depth = pick(is_whole, sum / (float)t->samples, nearest);
            store_int(first + DEPTH_PLANE,
                      (vint)pick(is_drawn, view->parallel ? view->depth_origin - depth : 1 / depth,
                                 splat(INFINITY)));
        }
}

void blit_distances(const tile *t) {
    measure_distances(t);
    blit_plane(t, DEPTH_PLANE, distances_of(t->pass));
}

void blit(const tile *t) {
    const dio_target *target = t->pass->target;
    if (t->samples > 1)
        resolve(t);
    blit_plane(t, COLOUR_PLANE, colours_of(t->pass));
    if (target->depth)
        blit_distances(t);
}

void blit_empty(const tile *t) {
    const dio_target *target = t->pass->target;
    fill_tile(t, colours_of(t->pass), splat_int(t->clear_colour));
    if (target->depth)
        fill_tile(t, distances_of(t->pass), (vint)splat(INFINITY));
}

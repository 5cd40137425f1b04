/* Backgrounds other than a plain colour. They are drawn after the opaque surfaces, and only
 * where none of those is. */
#include "render/kernels/output/output.h"
#include "render/kernels/shade/sky.h"

/* Up to a vector of spans in one row of a tile. */
typedef struct strip {
    int y, count;
    int32_t spots[LANES];
} strip;

static void sample_flat_image(const tile *t, const strip *spans, const dio_texture *image, vtexel *texels) {
    const dio_view *view = &t->pass->view;
    float width = (float)image->levels[0].width, height = (float)image->levels[0].height;
    float texels_per_pixel = DIO_MIN(width / (float)view->width, height / (float)view->height);
    vtriple from_centre = ray_through_blocks(t, load_int(spans->spots), 0, 0, 1 / texels_per_pixel);
    footprints f = {.centre = {0.5f + from_centre.x * (1 / width), 0.5f + from_centre.y * (1 / height)},
                    .per_x.u = splat(texels_per_pixel / width),
                    .per_y.v = splat(texels_per_pixel / height)};
    sampler from = backdrop_sampler(image);
    sample_unbent(&from, level_for(image, texels_per_pixel), &f, spans->spots, spans->count, texels);
}

static vint plain_colour(const tile *t, int y) {
    const dio_background *background = &t->pass->frame->background;
    vfloat down = (to_float(t->rect.top + y + span_rows()) + 0.5f) * (1 / (float)t->pass->view.height);
    vtriple colour = splat3(background->colour.raw);
    if (background->kind == DIO_BACKGROUND_GRADIENT)
        colour = mix3(colour, splat3(background->bottom_colour.raw), down);
    bool is_clear = t->pass->target->transparent || background->kind == DIO_BACKGROUND_PANORAMA;
    return is_clear ? splat_int(0) : pack_opaque(scale3(colour, splat(255)));
}

static void colour_strip(const tile *t, const strip *spans, vint colours[LANES]) {
    const dio_background *background = &t->pass->frame->background;
    bool is_box = background->kind == DIO_BACKGROUND_SKY_BOX,
         is_image = background->kind == DIO_BACKGROUND_IMAGE && background->images[0];
    if (t->pass->target->transparent || !(is_box || is_image)) {
        vint colour = plain_colour(t, spans->y);
        for (int i = 0; i < spans->count; i++)
            colours[i] = colour;
        return;
    }
    vtexel texels[LANES];
    if (is_box) {
        sky in = {.tile = t};
        memcpy(in.from_view, t->pass->view.to_world, sizeof in.from_view);
        sample_sky_box(&in, background->images, spans->spots, spans->count, texels);
    } else {
        sample_flat_image(t, spans, background->images[0], texels);
    }
    for (int i = 0; i < spans->count; i++)
        colours[i] = opaque_pixels(
            multiply_channels(texels[i], same_channels(splat_short((int)(255 * 32768 / TEXEL_ONE)))));
}

/* Both are premultiplied. */
INLINE vint over(vint front, vint back) {
    vint alpha = byte_of(front, 3);
    vfloat clearness = to_float(255 - alpha) * (1.0f / 255);
    vtriple colour = add3(unpack_colour(front), scale3(unpack_colour(back), clearness));
    return pack_colour(colour, alpha + round_int(to_float(byte_of(back, 3)) * clearness));
}

/* Draws the tile's stars and its part of the underlay, which are both made of pixels, into rows. */
static void draw_overlays(const tile *t, int32_t *overlays) {
    const dio_stars *stars = t->pass->stars;
    const dio_image *underlay = &t->pass->frame->background.underlay;
    memset(overlays, 0, sizeof *overlays * TILE_PIXELS);
    for (size_t i = dio_stars_from_row(stars, t->rect.top),
                end = dio_stars_from_row(stars, t->rect.bottom + 1);
         i < end; i++) {
        int x = (int)(stars->items[i].key & 0xffff) - t->rect.left,
            y = (int)(stars->items[i].key >> 16) - t->rect.top;
        if (x >= 0 && x < t->width)
            overlays[y * DIO_TILE_SIZE + x] = (int32_t)(stars->items[i].value * 0x01010101u);
    }
    for (int y = 0; underlay->pixels && y < t->height; y++) {
        int32_t row[DIO_TILE_SIZE] = {0}, *to = overlays + y * DIO_TILE_SIZE;
        memcpy(row, underlay->pixels + (size_t)(t->rect.top + y) * underlay->stride + t->rect.left,
               sizeof *row * t->width);
        for (int x = 0; x < t->width; x += LANES)
            store_int(to + x, over(load_int(row + x), load_int(to + x)));
    }
}

/* `overlays` may be NULL. */
static void draw_strip(const tile *t, const strip *spans, const int32_t *overlays) {
    vint colours[LANES];
    colour_strip(t, spans, colours);
    for (int i = 0; i < spans->count; i++) {
        vint backdrop = colours[i];
        if (overlays)
            backdrop =
                over(load_spaced_quads(overlays + (size_t)spans->y * DIO_TILE_SIZE + spot_x(spans->spots[i]),
                                       DIO_TILE_SIZE),
                     backdrop);
        int32_t *sample = pixel_of(t, spans->spots[i]) + COLOUR_PLANE;
        for (int s = 0; s < t->samples; s++, sample += SAMPLE_WORDS)
            store_int_where(sample, equal_int(load_int(sample), splat_int(0)), backdrop);
    }
}

static bool has_bare_samples(const tile *t, int x, int y) {
    const int32_t *sample = pixel_at(t, x, y) + COLOUR_PLANE;
    vmask is_bare = first_lanes(0);
    for (int s = 0; s < t->samples; s++, sample += SAMPLE_WORDS)
        is_bare |= equal_int(load_int(sample), splat_int(0));
    return any(is_bare);
}

void draw_background(const tile *t, int32_t *overlays) {
    bool has_overlays = t->pass->stars->count || t->pass->frame->background.underlay.pixels;
    if (has_overlays)
        draw_overlays(t, overlays);
    for (int y = 0; y < t->height; y += SPAN_ROWS)
        for (int x = 0; x < t->width;) {
            strip spans = {.y = y};
            for (; x < t->width && spans.count < LANES; x += BLOCK_SIZE)
                if (has_bare_samples(t, x, y))
                    spans.spots[spans.count++] = x | y << 8;
            if (spans.count)
                draw_strip(t, &spans, has_overlays ? overlays : NULL);
        }
}

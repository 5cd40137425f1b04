/* Backgrounds other than a plain colour. They are painted after the opaque surfaces, and only
 * where none of those is. */
#include "render/kernels/shade.h"

/* The level at which an image has about one texel to a pixel. */
static int level_for(const dio_texture *texture, float texels_per_pixel) {
    int level = 0;
    while (level + 1 < texture->level_count && texels_per_pixel > 1.5f * (float)(1 << level))
        level++;
    return level;
}

vtriple sample_sky_box(dio_texture *const faces[6], const vtriple *direction, float focal) {
    vfloat x = direction->x, y = direction->y, z = direction->z;
    vmask along_x = less(max(absolute(y), absolute(z)), absolute(x)),
          along_y = ~along_x & less(absolute(z), absolute(y));
    vfloat major = pick(along_x, x, pick(along_y, y, z)), by_major = 0.5f / major,
           by_size = absolute(by_major);
    vfloat u = 0.5f + pick(along_x, z * by_major, x * pick(along_y, by_size, -by_major));
    vfloat v = 0.5f - pick(along_y, z * by_major, y * by_size);
    vint face =
        pick_int(along_x, splat_int(0), pick_int(along_y, splat_int(2), splat_int(4))) - ((vint)major >> 31);

    vtriple colour = same3(splat(0));
    for (unsigned unread = mask_bits(first_lanes(LANES)); unread;) {
        int number = face[__builtin_ctz(unread)];
        const dio_texture *image = faces[number];
        vmask here = equal_int(face, splat_int(number));
        unread &= ~mask_bits(here);
        if (image)
            colour =
                pick3(here,
                      texel_colour(sample_directly(
                          image, level_for(image, (float)image->levels[0].height / (2 * focal)), true, u, v)),
                      colour);
    }
    return colour;
}

static vtriple sky_box_at(const dio_worker *w, vfloat column, vfloat row) {
    const dio_view *view = &w->pass->view;
    vtriple ray = view_ray(w, column, row, sky_focal(view));
    vtriple direction = transform_direction(view->to_world, ray);
    return sample_sky_box(w->pass->frame->background.images, &direction, sky_focal(view));
}

static vtriple image_at(const dio_worker *w, const dio_texture *image, vfloat column, vfloat row) {
    const dio_view *view = &w->pass->view;
    float width = (float)image->levels[0].width, height = (float)image->levels[0].height;
    float texels_per_pixel = DIO_MIN(width / (float)view->width, height / (float)view->height);
    vtriple from_centre = view_ray(w, column, row, 1 / texels_per_pixel);
    return texel_colour(sample_directly(image, level_for(image, texels_per_pixel), true,
                                        0.5f + from_centre.x / width, 0.5f + from_centre.y / height));
}

static vint backdrop_at(const dio_worker *w, int x, int y) {
    const dio_background *background = &w->pass->frame->background;
    vfloat column = to_float(x + span_columns()), row = to_float(y + span_rows());
    vtriple colour = scale3(splat3(background->colour.raw), splat(255));
    if (w->pass->target->transparent)
        return splat_int(0);
    if (background->kind == DIO_BACKGROUND_GRADIENT) {
        vfloat share = (row + ((float)w->tile.top + 0.5f)) * (1 / (float)w->pass->view.height);
        colour = mix3(colour, scale3(splat3(background->bottom_colour.raw), splat(255)), share);
    } else if (background->kind == DIO_BACKGROUND_SKY_BOX) {
        colour = scale3(sky_box_at(w, column, row), splat(255 / TEXEL_ONE));
    } else if (background->kind == DIO_BACKGROUND_IMAGE && background->images[0]) {
        colour = scale3(image_at(w, background->images[0], column, row), splat(255 / TEXEL_ONE));
    }
    return pack_opaque(colour);
}

/* Both are premultiplied. */
INLINE vint over(vint front, vint back) {
    vint alpha = byte_of(front, 3);
    vfloat clearness = to_float(255 - alpha) * (1.0f / 255);
    vtriple colour = add3(unpack_colour(front), scale3(unpack_colour(back), clearness));
    return pack_colour(colour, alpha + round_int(to_float(byte_of(back, 3)) * clearness));
}

/* Draws the tile's stars and its part of the underlay, which are both made of pixels, into rows. */
static void draw_overlays(const dio_worker *w) {
    const dio_stars *stars = w->pass->stars;
    const dio_image *underlay = &w->pass->frame->background.underlay;
    memset(w->overlays, 0, sizeof *w->overlays * TILE_PIXELS);
    for (size_t i = dio_stars_from_row(stars, w->tile.top),
                end = dio_stars_from_row(stars, w->tile.bottom + 1);
         i < end; i++) {
        int x = (int)(stars->items[i].key & 0xffff) - w->tile.left,
            y = (int)(stars->items[i].key >> 16) - w->tile.top;
        if (x >= 0 && x < w->width)
            w->overlays[y * DIO_TILE_SIZE + x] = (int32_t)(stars->items[i].value * 0x01010101u);
    }
    for (int y = 0; underlay->pixels && y < w->height; y++) {
        int32_t row[DIO_TILE_SIZE] = {0}, *to = w->overlays + y * DIO_TILE_SIZE;
        memcpy(row, underlay->pixels + (size_t)(w->tile.top + y) * underlay->stride + w->tile.left,
               sizeof *row * w->width);
        for (int x = 0; x < w->width; x += LANES)
            store_int(to + x, over(load_int(row + x), load_int(to + x)));
    }
}

void paint_background(dio_worker *w) {
    bool has_overlays = w->pass->stars->count || w->pass->frame->background.underlay.pixels;
    if (has_overlays)
        draw_overlays(w);
    for (int y = 0; y < w->height; y += SPAN_ROWS)
        for (int x = 0; x < w->width; x += BLOCK_SIZE) {
            int32_t *colours = pixel_at(w, x, y) + COLOUR_PLANE;
            vmask is_bare = first_lanes(0);
            for (int s = 0; s < w->samples; s++)
                is_bare |= equal_int(load_int(colours + s * SAMPLE_WORDS), splat_int(0));
            if (!any(is_bare))
                continue;
            vint backdrop = backdrop_at(w, x, y);
            if (has_overlays)
                backdrop =
                    over(load_spaced_quads(w->overlays + y * DIO_TILE_SIZE + x, DIO_TILE_SIZE), backdrop);
            for (int s = 0; s < w->samples; s++, colours += SAMPLE_WORDS)
                store_int_where(colours, equal_int(load_int(colours), splat_int(0)), backdrop);
        }
}

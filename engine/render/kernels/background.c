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

INLINE vtriple as_colour(vtexel texel) {
    return scale3(colour_from(texel), splat(255 / TEXEL_ONE));
}

/* Returns which face each direction meets. */
INLINE vint on_sky_box(vtriple direction, vuv *uv) {
    vfloat x = direction.x, y = direction.y, z = direction.z;
    vmask along_x = less(max(absolute(y), absolute(z)), absolute(x)),
          along_y = ~along_x & less(absolute(z), absolute(y));
    vfloat major = pick(along_x, x, pick(along_y, y, z)), by_major = 0.5f / major,
           by_size = absolute(by_major);
    uv->u = 0.5f + pick(along_x, z * by_major, x * pick(along_y, by_size, -by_major));
    uv->v = 0.5f - pick(along_y, z * by_major, y * by_size);
    return pick_int(along_x, splat_int(0), pick_int(along_y, splat_int(2), splat_int(4))) -
           ((vint)major >> 31);
}

void sample_sky_box(dio_texture *const faces[6], const vtriple *directions, int count, float focal,
                    vtriple *colours) {
    vuv uvs[CHUNK];
    vint met[CHUNK], least = splat_int(5), greatest = splat_int(0);
    for (int i = 0; i < count; i++) {
        met[i] = on_sky_box(directions[i], &uvs[i]);
        least = min_int(least, met[i]);
        greatest = max_int(greatest, met[i]);
    }
    for (int first = -greatest_lane(-least), last = greatest_lane(greatest), face = first; face <= last;
         face++) {
        const dio_texture *image = faces[face];
        vtexel texels[CHUNK];
        if (image)
            sample_level(image, level_for(image, (float)image->levels[0].height / (2 * focal)), uvs, count,
                         texels);
        else
            memset(texels, 0, sizeof texels);
        for (int i = 0; i < count; i++)
            colours[i] = face == first
                             ? as_colour(texels[i])
                             : pick3(equal_int(met[i], splat_int(face)), as_colour(texels[i]), colours[i]);
    }
}

/* Spans in one row of a tile. */
typedef struct strip {
    int y, count, x[CHUNK];
} strip;

INLINE vtriple ray_of(const dio_worker *w, const strip *spans, int i, float focal) {
    return view_ray(w, to_float(spans->x[i] + span_columns()), to_float(spans->y + span_rows()), focal);
}

static void colour_by_sky_box(const dio_worker *w, const strip *spans, vtriple colours[CHUNK]) {
    const dio_view *view = &w->pass->view;
    vtriple directions[CHUNK];
    for (int i = 0; i < spans->count; i++)
        directions[i] = transform_direction(view->to_world, ray_of(w, spans, i, sky_focal(view)));
    sample_sky_box(w->pass->frame->background.images, directions, spans->count, sky_focal(view), colours);
}

static void colour_by_image(const dio_worker *w, const strip *spans, const dio_texture *image,
                            vtriple colours[CHUNK]) {
    const dio_view *view = &w->pass->view;
    float width = (float)image->levels[0].width, height = (float)image->levels[0].height;
    float texels_per_pixel = DIO_MIN(width / (float)view->width, height / (float)view->height);
    vuv uvs[CHUNK];
    vtexel texels[CHUNK];
    for (int i = 0; i < spans->count; i++) {
        vtriple from_centre = ray_of(w, spans, i, 1 / texels_per_pixel);
        uvs[i] = (vuv){0.5f + from_centre.x * (1 / width), 0.5f + from_centre.y * (1 / height)};
    }
    sample_level(image, level_for(image, texels_per_pixel), uvs, spans->count, texels);
    for (int i = 0; i < spans->count; i++)
        colours[i] = as_colour(texels[i]);
}

static void colour_strip(const dio_worker *w, const strip *spans, vtriple colours[CHUNK]) {
    const dio_background *background = &w->pass->frame->background;
    if (background->kind == DIO_BACKGROUND_SKY_BOX) {
        colour_by_sky_box(w, spans, colours);
    } else if (background->kind == DIO_BACKGROUND_IMAGE && background->images[0]) {
        colour_by_image(w, spans, background->images[0], colours);
    } else {
        vfloat down =
            (to_float(w->tile.top + spans->y + span_rows()) + 0.5f) * (1 / (float)w->pass->view.height);
        vtriple colour = splat3(background->colour.raw);
        if (background->kind == DIO_BACKGROUND_GRADIENT)
            colour = mix3(colour, splat3(background->bottom_colour.raw), down);
        for (int i = 0; i < spans->count; i++)
            colours[i] = scale3(colour, splat(255));
    }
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

static void paint_strip(const dio_worker *w, const strip *spans, bool has_overlays) {
    vtriple colours[CHUNK];
    colour_strip(w, spans, colours);
    for (int i = 0; i < spans->count; i++) {
        vint backdrop = w->pass->target->transparent ? splat_int(0) : pack_opaque(colours[i]);
        if (has_overlays)
            backdrop = over(load_spaced_quads(w->overlays + (size_t)spans->y * DIO_TILE_SIZE + spans->x[i],
                                              DIO_TILE_SIZE),
                            backdrop);
        int32_t *sample = pixel_at(w, spans->x[i], spans->y) + COLOUR_PLANE;
        for (int s = 0; s < w->samples; s++, sample += SAMPLE_WORDS)
            store_int_where(sample, equal_int(load_int(sample), splat_int(0)), backdrop);
    }
}

static bool has_bare_samples(const dio_worker *w, int x, int y) {
    const int32_t *sample = pixel_at(w, x, y) + COLOUR_PLANE;
    vmask is_bare = first_lanes(0);
    for (int s = 0; s < w->samples; s++, sample += SAMPLE_WORDS)
        is_bare |= equal_int(load_int(sample), splat_int(0));
    return any(is_bare);
}

void paint_background(dio_worker *w) {
    bool has_overlays = w->pass->stars->count || w->pass->frame->background.underlay.pixels;
    if (has_overlays)
        draw_overlays(w);
    for (int y = 0; y < w->height; y += SPAN_ROWS)
        for (int x = 0; x < w->width;) {
            strip spans = {.y = y};
            for (; x < w->width && spans.count < CHUNK; x += BLOCK_SIZE)
                if (has_bare_samples(w, x, y))
                    spans.x[spans.count++] = x;
            if (spans.count)
                paint_strip(w, &spans, has_overlays);
        }
}

#include "render/canvas/canvas_text.h"

#include "render/canvas/canvas_ink.h"

#include <pthread.h>
#include <utf8proc.h>

enum { LARGEST_CACHED_SIZE = 160 };

/* Returns the part of the canvas that it covered. */
static dio_area stamp(dio_image canvas, const dio_mask *mask, int x, int y, dio_pixel ink) {
    x += mask->area.x;
    y += mask->area.y;
    dio_area area = ink_clip(canvas, x, y, mask->area.width, mask->area.height);
    for (int row = area.y; row < area.y + area.height; row++) {
        const uint8_t *shares = mask->coverage + (size_t)(row - y) * (size_t)mask->area.width + (area.x - x);
        dio_pixel *pixels = dio_canvas_row(canvas, row) + area.x;
        for (int i = 0; i < area.width; i++)
            if (shares[i])
                pixels[i] = ink_over(ink_scale(ink, shares[i]), pixels[i]);
    }
    return area;
}

static dio_area draw_glyph(dio_image canvas, dio_fonts *fonts, dio_glyph glyph, dio_glyph_pose pose,
                           dio_pixel ink) {
    float reach = 4 * pose.size; /* more than the widest ligature */
    if (!(pose.corner.x > -reach && pose.corner.x < (float)canvas.width + reach && pose.corner.y > -reach &&
          pose.corner.y < (float)canvas.height + reach))
        return (dio_area){0};
    bool is_upright = pose.direction.x == 1 && pose.direction.y == 0;
    if (is_upright && !glyph.font) /* its strokes are fitted to the pixels */
        pose.corner = dio_vec2(floorf(pose.corner.x), floorf(pose.corner.y));
    if (is_upright && pose.size <= LARGEST_CACHED_SIZE) {
        int x = (int)lroundf(pose.corner.x * 4), y = (int)lroundf(pose.corner.y * 4);
        return stamp(canvas, dio_fonts_mask(fonts, glyph.font, glyph.index, pose.size, x & 3, y & 3), x >> 2,
                     y >> 2, ink);
    }
    dio_mask mask =
        dio_font_draw(glyph.font, glyph.index, pose, (dio_area){0, 0, canvas.width, canvas.height});
    dio_area area = stamp(canvas, &mask, 0, 0, ink);
    free(mask.coverage);
    return area;
}

dio_span dio_canvas_glyphs(dio_image canvas, dio_fonts *fonts, const dio_text_layout *layout, vec2s at,
                           float degrees, dio_pixel colour) {
    float angle = glm_rad(fmodf(degrees, 360));
    dio_glyph_pose origin = {at, dio_vec2(cosf(angle), -sinf(angle)), layout->size};
    dio_span rows = {canvas.height, 0};
    DIO_EACH (glyph, layout->glyphs) {
        dio_glyph_pose pose = origin;
        pose.corner = dio_glyph_point(origin, glyph->corner);
        dio_area area = draw_glyph(canvas, fonts, *glyph, pose, ink_from(colour));
        if (area.height)
            rows = (dio_span){DIO_MIN(rows.first, area.y), DIO_MAX(rows.end, area.y + area.height)};
    }
    return rows;
}

/* ---- The program's own text ---- */

static pthread_mutex_t own_lock = PTHREAD_MUTEX_INITIALIZER;
static dio_fonts *own_fonts;
static dio_text_layout own_layout;

/* Takes the lock. */
static void lay_out_own(const char *text, int size, int width) {
    pthread_mutex_lock(&own_lock);
    if (!own_fonts)
        own_fonts = dio_fonts_create(dio_files_create());
    dio_report ignored = {0};
    dio_text_lay_out(&own_layout, own_fonts, (dio_text_style){.size = (float)size, .width = (float)width},
                     text, (dio_place){0}, &ignored);
    dio_report_clear(&ignored);
}

void dio_canvas_text(dio_image canvas, int x, int y, int size, dio_pixel colour, const char *text) {
    lay_out_own(text, size, 0);
    dio_canvas_glyphs(canvas, own_fonts, &own_layout, dio_vec2((float)x, (float)y), 0, colour);
    pthread_mutex_unlock(&own_lock);
}

dio_area dio_text_measure(const char *text, int size) {
    lay_out_own(text, size, 0);
    dio_area area = {.width = own_layout.width, .height = own_layout.height};
    pthread_mutex_unlock(&own_lock);
    return area;
}

char *dio_text_wrap(const char *text, int size, int width) {
    enum { LONGEST_CHARACTER = 4 };
    lay_out_own(text, size, DIO_MAX(width, 1));
    utf8proc_uint8_t *wrapped = dio_allocate(own_layout.characters.count + 1, LONGEST_CHARACTER + 1),
                     *out = wrapped;
    DIO_EACH (line, own_layout.lines) {
        if (line != own_layout.lines.items)
            *out++ = '\n';
        for (size_t i = line->first; i < line->end; i++)
            out += utf8proc_encode_char((utf8proc_int32_t)own_layout.characters.items[i], out);
    }
    pthread_mutex_unlock(&own_lock);
    return (char *)wrapped;
}

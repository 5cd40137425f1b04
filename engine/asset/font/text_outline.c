/* Each glyph is drawn large, and the edges of its ink are traced. That gives simple polygons even where a
 * font's own contours overlap, or where it has only the strokes of a pen. */
#include "asset/font/text_outline.h"

#include "asset/font/text_layout.h"

enum { TRACED_SIZE = 768, HALF_COVERED = 128 };

static const float tolerance = 0.6f; /* pixels: a seven-hundredth of a capital */

typedef DIO_ARRAY(vec2s) point_list;

static int coverage_at(const dio_mask *mask, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < mask->area.width && y < mask->area.height;
    return is_inside ? mask->coverage[y * mask->area.width + x] : 0;
}

/* Walks between the pixels with the ink on its left, starting down the left side of pixel (x, y). Each step
 * adds the point at which the coverage is a half; the first comes again at the end. */
static void follow_edge(const dio_mask *mask, int x, int y, bool *is_walked, point_list *edge) {
    /* Down, right, up and left: each is a left turn from the last. Then the pixel ahead on the left. */
    static const int steps[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}},
                     lefts[4][2] = {{0, 0}, {0, -1}, {-1, -1}, {-1, 0}};
    int start_x = x, start_y = y, way = 0;
    edge->count = 0;
    do {
        const int *left = lefts[way], *right = lefts[(way + 3) % 4];
        int ink = coverage_at(mask, x + left[0], y + left[1]),
            paper = coverage_at(mask, x + right[0], y + right[1]);
        float share = ((float)ink - 127.5f) / (float)(ink - paper);
        DIO_PUSH(
            *edge,
            dio_vec2((float)(mask->area.x + x) + 0.5f + glm_lerp((float)left[0], (float)right[0], share),
                     -((float)(mask->area.y + y) + 0.5f + glm_lerp((float)left[1], (float)right[1], share))));
        if (way == 0)
            is_walked[y * mask->area.width + x] = true;
        x += steps[way][0];
        y += steps[way][1];
        if (coverage_at(mask, x + left[0], y + left[1]) < HALF_COVERED)
            way = (way + 1) % 4;
        else if (coverage_at(mask, x + right[0], y + right[1]) >= HALF_COVERED)
            way = (way + 3) % 4;
    } while (x != start_x || y != start_y || way != 0);
    vec2s first = edge->items[0];
    DIO_PUSH(*edge, first);
}

/* Douglas and Peucker's method. Adds the points that matter from `first` up to, but not with, `last`. */
static void simplify(const vec2s *first, const vec2s *last, dio_text_outline *outline) {
    vec2s along = glms_vec2_normalize(glms_vec2_sub(*last, *first));
    const vec2s *farthest = NULL;
    float most = tolerance;
    for (const vec2s *point = first + 1; point < last; point++) {
        vec2s offset = glms_vec2_sub(*point, *first);
        float distance =
            glms_vec2_eq(along, 0) ? glms_vec2_norm(offset) : fabsf(glms_vec2_cross(along, offset));
        if (distance > most) {
            most = distance;
            farthest = point;
        }
    }
    if (!farthest) {
        DIO_PUSH(outline->points, *first);
        return;
    }
    simplify(first, farthest, outline);
    simplify(farthest, last, outline);
}

static float twice_area(const vec2s *points, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += glms_vec2_cross(points[i], points[(i + 1) % count]);
    return sum;
}

static bool encloses(const dio_text_outline *outline, dio_contour contour, vec2s point) {
    const vec2s *points = outline->points.items + contour.first;
    bool is_inside = false;
    for (size_t i = 0; i < contour.count; i++) {
        vec2s a = points[i], b = points[(i + 1) % contour.count];
        if ((a.y > point.y) != (b.y > point.y) && point.x < glm_lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y)))
            is_inside = !is_inside;
    }
    return is_inside;
}

/* A hole goes after the latest outer contour that is around it, which is the innermost. */
static void add_contour(dio_text_outline *outline, dio_contour contour) {
    size_t place = outline->contours.count;
    while (contour.is_hole && place &&
           (outline->contours.items[place - 1].is_hole ||
            !encloses(outline, outline->contours.items[place - 1], outline->points.items[contour.first])))
        place--;
    if (contour.is_hole && !place)
        return;
    DIO_PUSH(outline->contours, contour);
    for (size_t i = outline->contours.count - 1; i > place; i--)
        outline->contours.items[i] = outline->contours.items[i - 1];
    outline->contours.items[place] = contour;
}

/* In pixels, with y up from the top of its line. */
static dio_text_outline trace_glyph(dio_glyph glyph) {
    const float smallest_area = 8;
    dio_mask mask =
        dio_font_draw(glyph.font, glyph.index,
                      (dio_glyph_pose){.direction = dio_vec2(1, 0), .size = TRACED_SIZE}, DIO_NO_CLIP);
    bool *is_walked = DIO_NEW(bool, (size_t)mask.area.width *(size_t)mask.area.height);
    dio_text_outline outline = {0};
    point_list edge = {0};
    for (int y = 0; y < mask.area.height; y++)
        for (int x = 0; x < mask.area.width; x++) {
            if (coverage_at(&mask, x, y) < HALF_COVERED || coverage_at(&mask, x - 1, y) >= HALF_COVERED ||
                is_walked[y * mask.area.width + x])
                continue;
            follow_edge(&mask, x, y, is_walked, &edge);
            size_t first = outline.points.count;
            simplify(edge.items, &DIO_LAST(edge), &outline);
            float area = twice_area(outline.points.items + first, outline.points.count - first) / 2;
            if (fabsf(area) >= smallest_area)
                add_contour(&outline, (dio_contour){first, outline.points.count - first, area < 0});
        }
    DIO_FREE(edge);
    free(is_walked);
    free(mask.coverage);
    return outline;
}

/* The y of the foot and of the top of an H. */
static vec2s capital_extent(const dio_text_layout *letter_h) {
    vec2s extent = dio_vec2(INFINITY, -INFINITY);
    DIO_EACH (glyph, letter_h->glyphs) {
        dio_text_outline traced = trace_glyph(*glyph);
        DIO_EACH (point, traced.points)
            extent = dio_vec2(fminf(extent.x, point->y), fmaxf(extent.y, point->y));
        dio_text_outline_free(&traced);
    }
    return extent;
}

static void add_glyphs(dio_text_outline *outline, const dio_text_layout *layout, vec2s capital) {
    const dio_glyph *glyphs = layout->glyphs.items;
    dio_text_outline *traced = DIO_NEW(dio_text_outline, layout->glyphs.count);
    for (size_t i = 0; i < layout->glyphs.count; i++) {
        size_t twin = 0;
        while (glyphs[twin].font != glyphs[i].font || glyphs[twin].index != glyphs[i].index)
            twin++;
        if (twin == i)
            traced[i] = trace_glyph(glyphs[i]);
        vec2s offset = dio_vec2(glyphs[i].corner.x, -glyphs[i].corner.y - capital.x);
        DIO_EACH (contour, traced[twin].contours) {
            DIO_PUSH(outline->contours,
                     (dio_contour){outline->points.count, contour->count, contour->is_hole});
            for (size_t k = contour->first; k < contour->first + contour->count; k++)
                DIO_PUSH(outline->points, glms_vec2_divs(glms_vec2_add(traced[twin].points.items[k], offset),
                                                         capital.y - capital.x));
        }
    }
    for (size_t i = 0; i < layout->glyphs.count; i++)
        dio_text_outline_free(&traced[i]);
    free(traced);
}

static bool outline_text(dio_fonts *fonts, dio_text_layout *layout, dio_font *font, const char *text,
                         dio_place place, dio_report *report, dio_text_outline *outline) {
    dio_text_style style = {font, TRACED_SIZE, .align = DIO_ALIGN_CENTRE};
    if (!dio_text_lay_out(layout, fonts, style, "H", place, report))
        return false;
    vec2s capital = capital_extent(layout);
    if (!(capital.y > capital.x))
        return dio_error(report, place, "the font's H is blank, so its height is not known");
    if (!dio_text_lay_out(layout, fonts, style, text, place, report))
        return false;
    if (layout->glyphs.count > DIO_MAX_OUTLINED_GLYPHS)
        return dio_error(report, place, "solid text may have at most %d letters", DIO_MAX_OUTLINED_GLYPHS);
    add_glyphs(outline, layout, capital);
    return true;
}

bool dio_text_outline_make(dio_files *files, const dio_file *font, const char *text, dio_place place,
                           dio_report *report, dio_text_outline *outline) {
    *outline = (dio_text_outline){0};
    dio_fonts *fonts = dio_fonts_create(files);
    dio_font *opened = font ? dio_fonts_open(fonts, font, report) : NULL;
    dio_text_layout layout = {0};
    bool ok = (opened || !font) && outline_text(fonts, &layout, opened, text, place, report, outline);
    dio_text_layout_free(&layout);
    dio_fonts_destroy(fonts);
    return ok;
}

void dio_text_outline_free(dio_text_outline *outline) {
    DIO_FREE(outline->points);
    DIO_FREE(outline->contours);
}

#include "asset/font/font.h"

#include "asset/font/builtin_font.h"
#include "files/path.h"
#include "platform/libc.h"
#include "platform/library.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H
#include <hb-ft.h>
#include <utf8proc.h>

/* clang-format off */
#define FREETYPE_FUNCTIONS(F) \
    F(FT_Init_FreeType) F(FT_Done_FreeType) F(FT_New_Memory_Face) F(FT_Set_Pixel_Sizes) \
    F(FT_Get_Char_Index) F(FT_Load_Glyph) F(FT_Outline_Get_Bitmap)
/* clang-format on */
DIO_LIBRARY(freetype, "libfreetype.so.6", FREETYPE_FUNCTIONS);

/* clang-format off */
#define HARFBUZZ_FUNCTIONS(F) \
    F(hb_ft_font_create) F(hb_font_destroy) F(hb_buffer_create) F(hb_buffer_destroy) \
    F(hb_buffer_add_codepoints) F(hb_buffer_set_direction) F(hb_buffer_set_script) F(hb_shape) \
    F(hb_buffer_get_glyph_infos) F(hb_buffer_get_glyph_positions) F(hb_unicode_funcs_get_default) \
    F(hb_unicode_script)
/* clang-format on */
DIO_LIBRARY(harfbuzz, "libharfbuzz.so.0", HARFBUZZ_FUNCTIONS);

/* In line heights. They give most fonts the built-in one's baseline, and about its height of letters. */
static const float em = 0.8f, baseline = 0.79f;
/* FreeType and HarfBuzz count in these parts of a pixel. A face's size is set so that a pixel is its unit. */
enum { SUBPIXELS = 64, LARGEST_GLYPH_EMS = 16 };

struct dio_font {
    const dio_file *file;
    dio_bytes bytes;
    FT_Library library; /* its own, so that fonts may be on different threads */
    FT_Face face;
    hb_font_t *shaper;
    bool *is_sound; /* for each glyph: it has been loaded without fault */
};

bool dio_is_font_name(const char *path) {
    static const char *const endings[] = {"ttf", "otf", "ttc", "otc", "woff", "woff2", "pfa", "pfb", "t1"};
    for (size_t i = 0; i < DIO_COUNT(endings); i++)
        if (strcasecmp(dio_path_extension(path), endings[i]) == 0)
            return true;
    return false;
}

static uint64_t big_endian(const uint8_t *bytes, int count) {
    uint64_t value = 0;
    while (count--)
        value = value << 8 | *bytes++;
    return value;
}

/* FreeType drops a table that runs past the end without a word, and with it perhaps the kerning. */
static bool is_cut_short(dio_bytes font) {
    enum { HEADER = 12, ENTRY = 16 };
    if (font.size < HEADER + ENTRY)
        return false;
    uint64_t start = memcmp(font.data, "ttcf", 4) == 0 ? big_endian(font.data + HEADER, 4) : 0;
    if (start + HEADER > font.size)
        return true;
    const uint8_t *header = font.data + start;
    if (memcmp(header, "\0\1\0\0", 4) != 0 && memcmp(header, "OTTO", 4) != 0)
        return false;
    for (uint64_t table = 0; table < big_endian(header + 4, 2); table++) {
        uint64_t entry = start + HEADER + table * ENTRY;
        if (entry + ENTRY > font.size ||
            big_endian(font.data + entry + 8, 4) + big_endian(font.data + entry + 12, 4) > font.size)
            return true;
    }
    return false;
}

/* NULL, or what is wrong. */
static const char *open_face(dio_font *font) {
    if (is_cut_short(font->bytes))
        return "the font is cut short";
    if (freetype.FT_Init_FreeType(&font->library))
        return "FreeType cannot start";
    FT_Error error = freetype.FT_New_Memory_Face(font->library, font->bytes.data, (FT_Long)font->bytes.size,
                                                 0, &font->face);
    if (error)
        return "this is not a TrueType or OpenType font, or it is damaged";
    if (!FT_IS_SCALABLE(font->face))
        return "the font has no outlines, only pictures of its letters";
    if (!font->face->charmap)
        return "the font does not say which Unicode characters it has";
    return freetype.FT_Set_Pixel_Sizes(font->face, 0, font->face->units_per_EM) ? "the font is damaged"
                                                                                : NULL;
}

dio_font *dio_font_read(dio_files *files, const dio_file *file, dio_report *report) {
    dio_bytes bytes;
    if (!dio_files_read(files, file, &bytes, report))
        return NULL;
    dio_font *font = dio_duplicate(&(dio_font){file, .bytes = bytes}, sizeof *font);
    const char *failure = freetype_load();
    failure = failure ? failure : harfbuzz_load();
    failure = failure ? failure : open_face(font);
    if (failure) {
        dio_error(report, DIO_IN_FILE(file->name), "%s", failure);
        dio_font_destroy(font);
        return NULL;
    }
    font->shaper = harfbuzz.hb_ft_font_create(font->face, NULL);
    font->is_sound = DIO_NEW(bool, (size_t)font->face->num_glyphs);
    return font;
}

void dio_font_destroy(dio_font *font) {
    if (!font)
        return;
    if (font->shaper)
        harfbuzz.hb_font_destroy(font->shaper);
    if (font->library)
        freetype.FT_Done_FreeType(font->library);
    free(font->is_sound);
    free(font->bytes.data);
    free(font);
}

bool dio_character_is_invisible(uint32_t character) {
    const utf8proc_property_t *property = utf8proc_get_property((utf8proc_int32_t)character);
    return property->ignorable || property->category == UTF8PROC_CATEGORY_CC;
}

bool dio_font_has(const dio_font *font, const uint32_t *characters, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(font ? freetype.FT_Get_Char_Index(font->face, characters[i])
                   : dio_builtin_font_has(characters[i])) &&
            !dio_character_is_invisible(characters[i]))
            return false;
    return true;
}

uint32_t dio_character_script(uint32_t character) {
    hb_script_t script = harfbuzz.hb_unicode_script(harfbuzz.hb_unicode_funcs_get_default(), character);
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ? 0 : (uint32_t)script;
}

/* In the font's own units, until the next call. NULL if it is damaged. */
static FT_Outline *load_outline(dio_font *font, uint32_t glyph) {
    if (freetype.FT_Load_Glyph(font->face, glyph, FT_LOAD_NO_SCALE))
        return NULL;
    FT_Outline *outline = &font->face->glyph->outline;
    for (int i = 0; i < outline->n_points; i++)
        if (labs(outline->points[i].x) + labs(outline->points[i].y) >
            (long)LARGEST_GLYPH_EMS * font->face->units_per_EM)
            return NULL;
    return outline;
}

static bool check_glyph(dio_font *font, uint32_t glyph, dio_report *report) {
    if (glyph >= (size_t)font->face->num_glyphs || !(font->is_sound[glyph] || load_outline(font, glyph)))
        return dio_error(report, DIO_IN_FILE(font->file->name), "glyph %u of the font is damaged", glyph);
    font->is_sound[glyph] = true;
    return true;
}

bool dio_font_shape(dio_font *font, dio_text_run run, float size, dio_shaped_glyphs *glyphs,
                    dio_report *report) {
    hb_buffer_t *buffer = harfbuzz.hb_buffer_create();
    harfbuzz.hb_buffer_add_codepoints(buffer, run.paragraph, (int)run.length, (unsigned)run.first,
                                      (int)(run.end - run.first));
    /* Nothing is left for HarfBuzz to guess, since it would go by the locale. */
    harfbuzz.hb_buffer_set_direction(buffer, run.is_right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    harfbuzz.hb_buffer_set_script(buffer, run.script ? (hb_script_t)run.script : HB_SCRIPT_LATIN);
    harfbuzz.hb_shape(font->shaper, buffer, NULL, 0);

    unsigned count;
    const hb_glyph_info_t *infos = harfbuzz.hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = harfbuzz.hb_buffer_get_glyph_positions(buffer, NULL);
    float scale = size * em / (float)(font->face->units_per_EM * SUBPIXELS);
    unsigned i = 0;
    for (; i < count && check_glyph(font, infos[i].codepoint, report); i++)
        DIO_PUSH(*glyphs, (dio_shaped_glyph){infos[i].codepoint, infos[i].cluster,
                                             dio_vec2((float)positions[i].x_offset * scale,
                                                      (float)-positions[i].y_offset * scale),
                                             (float)positions[i].x_advance * scale});
    harfbuzz.hb_buffer_destroy(buffer);
    return i == count;
}

static vec2s picture_point(const dio_font *font, dio_glyph_pose pose, FT_Vector point) {
    float scale = pose.size * em / (float)font->face->units_per_EM;
    return dio_glyph_point(
        pose, dio_vec2((float)point.x * scale, roundf(pose.size * baseline) - (float)point.y * scale));
}

dio_mask dio_font_draw(dio_font *font, uint32_t glyph, dio_glyph_pose pose, dio_area clip) {
    if (!font)
        return dio_builtin_font_draw(glyph, pose, clip);
    FT_Outline *outline = load_outline(font, glyph);
    vec2s low = dio_vec2(INFINITY, INFINITY), high = glms_vec2_negate(low);
    for (int i = 0; outline && i < outline->n_points; i++) {
        vec2s point = picture_point(font, pose, outline->points[i]);
        low = glms_vec2_minv(low, point);
        high = glms_vec2_maxv(high, point);
    }
    dio_mask mask = dio_mask_create(low, high, clip);
    if (!outline || !mask.coverage)
        return mask;
    /* FreeType's y is up from the bitmap's foot. */
    for (int i = 0; i < outline->n_points; i++) {
        vec2s point = picture_point(font, pose, outline->points[i]);
        outline->points[i] =
            (FT_Vector){lroundf((point.x - (float)mask.area.x) * SUBPIXELS),
                        lroundf(((float)(mask.area.y + mask.area.height) - point.y) * SUBPIXELS)};
    }
    freetype.FT_Outline_Get_Bitmap(font->library, outline,
                                   &(FT_Bitmap){.rows = (unsigned)mask.area.height,
                                                .width = (unsigned)mask.area.width,
                                                .pitch = mask.area.width,
                                                .buffer = mask.coverage,
                                                .num_grays = 256,
                                                .pixel_mode = FT_PIXEL_MODE_GRAY});
    return mask;
}

/* A paragraph is cut into runs of one font, script and direction. Each line's runs are put in the order of
 * Unicode's bidirectional algorithm, and shaped. Text that is all in the built-in font loads no library. */
#include "asset/font/text_layout.h"

#include "asset/font/builtin_font.h"
#include "platform/library.h"

#include <fribidi.h>
#include <limits.h>
#include <string.h>
#include <utf8proc.h>

/* clang-format off */
#define FRIBIDI_FUNCTIONS(F) \
    F(fribidi_get_bidi_types) F(fribidi_get_bracket_types) F(fribidi_get_par_embedding_levels_ex) \
    F(fribidi_get_mirror_char)
/* clang-format on */
DIO_LIBRARY(fribidi, "libfribidi.so.0", FRIBIDI_FUNCTIONS);

enum { TAB_COLUMNS = 4, REPLACEMENT_CHARACTER = 0xfffd };

/* What is known of one character. */
typedef struct letter {
    dio_font *font;
    uint32_t script;
    FriBidiLevel level; /* odd for right to left */
    bool continues;     /* it and the one before are one sign, as a letter and its accent are */
    float advance;
} letter;

typedef struct run {
    size_t first, end;
} run;

typedef struct typesetter {
    dio_text_layout *layout;
    dio_fonts *fonts;
    dio_text_style style;
    dio_place place;
    dio_report *report;

    const uint32_t *text; /* of the paragraph */
    DIO_ARRAY(letter) letters;
    DIO_ARRAY(run) runs;
    dio_shaped_glyphs shaped;
} typesetter;

/* Accents that were typed apart are joined to their letters. */
static void decode(dio_text_layout *layout, const char *text) {
    DIO_RESERVE(layout->characters, strlen(text) + 1);
    utf8proc_int32_t *characters = (utf8proc_int32_t *)layout->characters.items;
    utf8proc_ssize_t count = 0;
    for (; *text; count++) {
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &characters[count]);
        if (length <= 0)
            characters[count] = REPLACEMENT_CHARACTER;
        text += DIO_MAX(length, 1);
    }
    layout->characters.count =
        (size_t)utf8proc_normalize_utf32(characters, count, UTF8PROC_COMPOSE | UTF8PROC_STABLE);
}

/* ---- Fonts, scripts and directions ---- */

static bool find_font(typesetter *t, const uint32_t *sign, size_t count, dio_font **font) {
    *font = *sign < ' ' ? NULL : t->style.font;
    if (dio_font_has(*font, sign, count))
        return true;
    *font = dio_fonts_fallback(t->fonts, sign, count, t->report);
    return *font || dio_font_has(NULL, sign, count);
}

static void choose_font(typesetter *t, size_t first, size_t end) {
    letter *letters = t->letters.items;
    dio_font *font, *before = first ? letters[first - 1].font : NULL;
    /* Spaces and shared punctuation go with the script before them. */
    bool is_shared =
        before && (t->text[first] == ' ' || t->text[first] > 0xff) && !dio_character_script(t->text[first]);
    if (is_shared && dio_font_has(before, t->text + first, end - first))
        font = before;
    else if (!find_font(t, t->text + first, end - first, &font)) {
        for (size_t i = first; i < end; i++)
            if (!find_font(t, t->text + i, 1, &letters[i].font))
                dio_fonts_warn_of(t->fonts, t->text[i], t->place, t->report);
        return;
    }
    for (size_t i = first; i < end; i++)
        letters[i].font = font;
}

/* Returns whether any is not the built-in one. */
static bool choose_fonts(typesetter *t) {
    bool any = false;
    utf8proc_int32_t state = 0;
    for (size_t first = 0, end = 1; first < t->letters.count; end++) {
        if (end < t->letters.count &&
            !utf8proc_grapheme_break_stateful((utf8proc_int32_t)t->text[end - 1],
                                              (utf8proc_int32_t)t->text[end], &state)) {
            t->letters.items[end].continues = true;
            continue;
        }
        choose_font(t, first, end);
        for (; first < end; first++)
            any |= t->letters.items[first].font != NULL;
    }
    return any;
}

static void find_scripts(typesetter *t) {
    uint32_t script = 0;
    for (size_t i = 0; i < t->letters.count && !script; i++)
        script = dio_character_script(t->text[i]);
    for (size_t i = 0; i < t->letters.count; i++) {
        uint32_t own = dio_character_script(t->text[i]);
        t->letters.items[i].script = script = own ? own : script;
    }
}

static bool find_levels(typesetter *t) {
    const char *failure = fribidi_load();
    if (failure)
        return dio_error(t->report, t->place, "cannot lay out text: %s", failure);
    size_t count = t->letters.count;
    FriBidiCharType *types = DIO_NEW(FriBidiCharType, count);
    FriBidiBracketType *brackets = DIO_NEW(FriBidiBracketType, count);
    FriBidiLevel *levels = DIO_NEW(FriBidiLevel, count);
    fribidi.fribidi_get_bidi_types(t->text, (int)count, types);
    fribidi.fribidi_get_bracket_types(t->text, (int)count, types, brackets);
    bool ok = fribidi.fribidi_get_par_embedding_levels_ex(types, brackets, (int)count,
                                                          &(FriBidiParType){FRIBIDI_PAR_ON}, levels);
    for (size_t i = 0; i < count; i++)
        t->letters.items[i].level = levels[i];
    free(types);
    free(brackets);
    free(levels);
    return ok || dio_error(t->report, t->place, "there is no memory to lay out the text");
}

/* ---- Runs ---- */

static void find_runs(typesetter *t, size_t first, size_t end) {
    t->runs.count = 0;
    for (size_t i = first; i < end; i++) {
        const letter *now = &t->letters.items[i], *before = i > first ? now - 1 : NULL;
        if (before && now->font == before->font && now->script == before->script &&
            now->level == before->level)
            DIO_LAST(t->runs).end++;
        else
            DIO_PUSH(t->runs, (run){i, i + 1});
    }
}

static int level_of(const typesetter *t, size_t index) {
    return t->letters.items[t->runs.items[index].first].level;
}

/* Rule L2: from the deepest level up, every stretch at that level or deeper is reversed. */
static void order_runs(typesetter *t) {
    int deepest = 0;
    for (size_t i = 0; i < t->runs.count; i++)
        deepest = DIO_MAX(deepest, level_of(t, i));
    for (int level = deepest; level > 0; level--)
        for (size_t first = 0, end; first < t->runs.count; first = end + 1) {
            for (end = first; end < t->runs.count && level_of(t, end) >= level;)
                end++;
            for (size_t left = first, right = end; left + 1 < right; left++, right--) {
                run swapped = t->runs.items[left];
                t->runs.items[left] = t->runs.items[right - 1];
                t->runs.items[right - 1] = swapped;
            }
        }
}

/* Replaces t->shaped. */
static bool shape(typesetter *t, run part) {
    const letter *leader = &t->letters.items[part.first];
    bool is_reversed = leader->level % 2;
    t->shaped.count = 0;
    if (leader->font)
        return dio_font_shape(
            leader->font,
            (dio_text_run){t->text, t->letters.count, part.first, part.end, leader->script, is_reversed},
            t->style.size, &t->shaped, t->report);
    for (size_t step = 0; step < part.end - part.first; step++) {
        size_t i = is_reversed ? part.end - 1 - step : part.first + step;
        uint32_t character = t->text[i];
        if (is_reversed)
            fribidi.fribidi_get_mirror_char(t->text[i], &character);
        if (character == '\t' || !dio_character_is_invisible(character))
            DIO_PUSH(t->shaped,
                     (dio_shaped_glyph){character, i,
                                        .advance = (float)dio_builtin_font_advance((int)t->style.size)});
    }
    return true;
}

/* ---- Lines ---- */

static double pen_after(double pen, uint32_t character, float advance) {
    double stop = (double)advance * TAB_COLUMNS;
    return character == '\t' ? (floor(pen / stop) + 1) * stop : pen + advance;
}

static bool measure_letters(typesetter *t) {
    find_runs(t, 0, t->letters.count);
    DIO_EACH (part, t->runs) {
        if (!shape(t, *part))
            return false;
        DIO_EACH (glyph, t->shaped)
            t->letters.items[glyph->character].advance += glyph->advance;
    }
    return true;
}

/* Chinese and Japanese have no spaces. They break anywhere but before a stop or inside brackets' edges. */
static bool may_break_between(uint32_t before, uint32_t after) {
    const utf8proc_property_t *left = utf8proc_get_property((utf8proc_int32_t)before),
                              *right = utf8proc_get_property((utf8proc_int32_t)after);
    return (left->charwidth == 2 || right->charwidth == 2) && before != ' ' &&
           left->category != UTF8PROC_CATEGORY_PS && right->category != UTF8PROC_CATEGORY_PE &&
           right->category != UTF8PROC_CATEGORY_PO && right->category != UTF8PROC_CATEGORY_LM;
}

static size_t end_of_line(const typesetter *t, size_t first) {
    size_t word_end = 0, sign_end = 0;
    double pen = 0;
    for (size_t i = first; t->style.width > 0 && i < t->letters.count; i++) {
        if (pen > 0 && !t->letters.items[i].continues) {
            sign_end = i;
            if (t->text[i] == ' ' || may_break_between(t->text[i - 1], t->text[i]))
                word_end = i;
        }
        pen = pen_after(pen, t->text[i], t->letters.items[i].advance);
        if (pen > t->style.width && sign_end)
            return word_end ? word_end : sign_end;
    }
    return t->letters.count;
}

static bool set_line(typesetter *t, size_t first, size_t end) {
    dio_text_layout *layout = t->layout;
    size_t first_glyph = layout->glyphs.count, start = (size_t)(t->text - layout->characters.items);
    float top = (float)layout->lines.count * layout->size;
    double pen = 0;
    find_runs(t, first, end);
    order_runs(t);
    DIO_EACH (part, t->runs) {
        if (!shape(t, *part))
            return false;
        dio_font *font = t->letters.items[part->first].font;
        DIO_EACH (glyph, t->shaped) {
            if (font || glyph->index > ' ')
                DIO_PUSH(
                    layout->glyphs,
                    (dio_glyph){font, glyph->index, glms_vec2_add(dio_vec2((float)pen, top), glyph->offset)});
            pen = pen_after(pen, t->text[glyph->character], glyph->advance);
        }
    }
    double width = fmin(ceil(pen), INT_MAX);
    for (size_t i = first_glyph; i < layout->glyphs.count; i++)
        layout->glyphs.items[i].corner.x -= (float)floor(width * t->style.align / 2);
    DIO_PUSH(layout->lines, (dio_text_line){start + first, start + end});
    layout->width = DIO_MAX(layout->width, (int)width);
    layout->height = (int)fmin(ceil((double)layout->lines.count * layout->size), INT_MAX);
    return true;
}

static bool set_paragraph(typesetter *t, size_t length) {
    t->letters.count = 0;
    for (size_t i = 0; i < length; i++)
        DIO_PUSH(t->letters, (letter){0});
    size_t errors = t->report->errors;
    if (choose_fonts(t) && find_levels(t))
        find_scripts(t);
    if (t->report->errors > errors || (t->style.width > 0 && !measure_letters(t)))
        return false;
    size_t first = 0;
    do {
        size_t end = end_of_line(t, first);
        if (!set_line(t, first, end))
            return false;
        first = end + (end < length && t->text[end] == ' ');
    } while (first < length);
    return true;
}

bool dio_text_lay_out(dio_text_layout *layout, dio_fonts *fonts, dio_text_style style, const char *text,
                      dio_place place, dio_report *report) {
    style.size = glm_clamp(style.font ? style.size : floorf(style.size), DIO_TEXT_SMALLEST, DIO_TEXT_LARGEST);
    layout->size = style.size;
    layout->lines.count = layout->glyphs.count = 0;
    layout->width = layout->height = 0;
    if (strlen(text) > DIO_MAX_TEXT_BYTES)
        return dio_error(report, place, "a text may have at most %d bytes", DIO_MAX_TEXT_BYTES);
    decode(layout, text);

    typesetter t = {layout, fonts, style, place, .report = report};
    bool ok = true;
    for (size_t first = 0, end; ok && first < layout->characters.count; first = end + 1) {
        for (end = first; end < layout->characters.count && layout->characters.items[end] != '\n';)
            end++;
        t.text = layout->characters.items + first;
        ok = set_paragraph(&t, end - first);
    }
    DIO_FREE(t.letters);
    DIO_FREE(t.runs);
    DIO_FREE(t.shaped);
    return ok;
}

void dio_text_layout_free(dio_text_layout *layout) {
    DIO_FREE(layout->characters);
    DIO_FREE(layout->lines);
    DIO_FREE(layout->glyphs);
}

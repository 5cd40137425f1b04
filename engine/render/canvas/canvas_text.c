#include "base/array.h"
#include "platform/libc.h"
#include "render/canvas/canvas_ink.h"
#include "render/canvas/font.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <utf8proc.h>

enum { TAB_COLUMNS = 4, REPLACEMENT_CHARACTER = 0xfffd, CACHED_GLYPHS = 512, LARGEST_CACHED_SIZE = 128 };

static int usable_size(int size) {
    return DIO_CLAMP(size, DIO_TEXT_SMALLEST, DIO_TEXT_LARGEST);
}

static uint32_t next_character(const char **text) {
    utf8proc_int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &character);
    *text += length > 0 ? length : 1;
    return length > 0 ? (uint32_t)character : REPLACEMENT_CHARACTER;
}

static int64_t column_after(int64_t column, uint32_t character) {
    if (character == '\n')
        return 0;
    if (character == '\t')
        return column + TAB_COLUMNS - column % TAB_COLUMNS;
    return column + (character >= ' ');
}

static void stamp(dio_image canvas, int64_t x, int64_t y, int size, dio_pixel ink, const uint8_t *coverage) {
    int advance = dio_font_advance(size);
    dio_area area = ink_clip(canvas, x, y, advance, size);
    for (int row = area.y; row < area.y + area.height; row++) {
        const uint8_t *shares = coverage + (row - y) * advance + (area.x - x);
        dio_pixel *pixels = dio_canvas_row(canvas, row) + area.x;
        for (int i = 0; i < area.width; i++)
            if (shares[i])
                pixels[i] = ink_over(ink_scale(ink, shares[i]), pixels[i]);
    }
}

/* Tracing a glyph costs some thirty times as much as stamping it, so recent ones are kept. */
static const uint8_t *cached_glyph(uint32_t character, int size) {
    static struct cached {
        uint32_t character;
        int size;
        uint8_t coverage[LARGEST_CACHED_SIZE * LARGEST_CACHED_SIZE / 2];
    } cache[CACHED_GLYPHS];
    struct cached *slot = &cache[(character + (uint32_t)size * 97) % CACHED_GLYPHS];
    if (slot->character != character || slot->size != size) {
        slot->character = character;
        slot->size = size;
        dio_font_draw(character, size, slot->coverage);
    }
    return slot->coverage;
}

static void draw_character(dio_image canvas, int64_t x, int64_t y, int size, dio_pixel ink,
                           uint32_t character) {
    if (character <= ' ' || !ink_clip(canvas, x, y, dio_font_advance(size), size).width)
        return;
    if (size <= LARGEST_CACHED_SIZE) {
        static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER; /* scenes on other threads share it */
        pthread_mutex_lock(&cache_lock);
        stamp(canvas, x, y, size, ink, cached_glyph(character, size));
        pthread_mutex_unlock(&cache_lock);
        return;
    }
    uint8_t *coverage = dio_allocate((size_t)dio_font_advance(size), (size_t)size);
    dio_font_draw(character, size, coverage);
    stamp(canvas, x, y, size, ink, coverage);
    free(coverage);
}

void dio_canvas_text(dio_image canvas, int x, int y, int size, dio_pixel colour, const char *text) {
    size = usable_size(size);
    for (int64_t column = 0, top = y; *text;) {
        uint32_t character = next_character(&text);
        draw_character(canvas, x + column * dio_font_advance(size), top, size, ink_from(colour), character);
        column = column_after(column, character);
        top += character == '\n' ? size : 0;
    }
}

dio_area dio_text_measure(const char *text, int size) {
    size = usable_size(size);
    int64_t columns = 0, lines = 0;
    for (int64_t column = 0; *text;) {
        uint32_t character = next_character(&text);
        column = column_after(column, character);
        columns = DIO_MAX(columns, column);
        lines += character == '\n' || !*text;
    }
    return (dio_area){.width = (int)DIO_MIN(columns * dio_font_advance(size), INT_MAX),
                      .height = (int)DIO_MIN(lines * size, INT_MAX)};
}

/* Where the first line of the text must end: at a newline, a space, the end, or inside a long word. */
static const char *end_of_line(const char *text, int columns) {
    const char *space = NULL;
    for (int64_t column = 0; *text && *text != '\n';) {
        const char *start = text;
        uint32_t character = next_character(&text);
        bool is_first = column == 0;
        column = column_after(column, character);
        if (character == ' ' && !is_first)
            space = start;
        if (column > columns && !is_first)
            return space ? space : start;
    }
    return text;
}

char *dio_text_wrap(const char *text, int size, int width) {
    int columns = width / dio_font_advance(usable_size(size));
    char *wrapped = dio_allocate(strlen(text) + 1, 2), *out = wrapped;
    while (*text) {
        const char *end = end_of_line(text, columns);
        out = dio_mempcpy(out, text, (size_t)(end - text));
        if (*end)
            *out++ = '\n';
        text = end + (*end == ' ' || *end == '\n');
    }
    return wrapped;
}

#include "asset/font/fonts.h"

#include "asset/font/system_fonts.h"
#include "base/hash.h"
#include "base/names.h"
#include "base/sort.h"

#include <utf8proc.h>

enum { CACHED_MASKS = 2048 };

typedef struct opened_font {
    const dio_file *file;
    dio_font *font;
} opened_font;

typedef struct fallback {
    dio_font *font; /* NULL if it is not yet read, or cannot be */
    bool was_tried;
} fallback;

typedef struct cached_mask {
    dio_font *font;
    uint32_t glyph;
    float size;
    int quarters_x, quarters_y;
    dio_mask mask;
} cached_mask;

struct dio_fonts {
    dio_files *files;
    DIO_ARRAY(opened_font) opened;
    bool has_listed;
    dio_file_list carried; /* the project's stand-ins */
    fallback *system;      /* one for each of the system's */
    dio_names missed;      /* the characters that have been warned of */
    cached_mask masks[CACHED_MASKS];
};

dio_fonts *dio_fonts_create(dio_files *files) {
    dio_fonts *fonts = DIO_NEW(dio_fonts, 1);
    fonts->files = files;
    return fonts;
}

void dio_fonts_destroy(dio_fonts *fonts) {
    if (!fonts)
        return;
    for (size_t i = 0; i < CACHED_MASKS; i++)
        free(fonts->masks[i].mask.coverage);
    DIO_EACH (opened, fonts->opened)
        dio_font_destroy(opened->font);
    DIO_FREE(fonts->opened);
    DIO_FREE(fonts->carried);
    dio_names_free(&fonts->missed);
    free(fonts->system);
    free(fonts);
}

dio_font *dio_fonts_open(dio_fonts *fonts, const dio_file *file, dio_report *report) {
    DIO_EACH (opened, fonts->opened)
        if (opened->file == file)
            return opened->font;
    dio_font *font = dio_font_read(fonts->files, file, report);
    if (font)
        DIO_PUSH(fonts->opened, (opened_font){file, font});
    return font;
}

static int compare_files(const void *a, const void *b) {
    return dio_font_order((*(const dio_file *const *)a)->path, (*(const dio_file *const *)b)->path);
}

/* The folder may hold the fonts' licences too. */
static void list_carried(dio_fonts *fonts) {
    dio_file_list all = dio_files_list(fonts->files, DIO_FALLBACK_FOLDER, NULL);
    DIO_EACH (file, all)
        if (dio_is_font_name((*file)->path))
            DIO_PUSH(fonts->carried, *file);
    DIO_FREE(all);
    if (fonts->carried.count)
        dio_stable_sort((void *)fonts->carried.items, fonts->carried.count, sizeof(const dio_file *),
                        compare_files);
    fonts->has_listed = true;
}

static bool system_font_has(size_t index, const uint32_t *characters, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!dio_system_font_has(index, characters[i]) && !dio_character_is_invisible(characters[i]))
            return false;
    return true;
}

/* One that cannot be read is no fault of the project's, so the next is tried. */
static dio_font *open_system_font(dio_fonts *fonts, size_t index) {
    if (!fonts->system)
        fonts->system = DIO_NEW(fallback, dio_system_font_count());
    if (!fonts->system[index].was_tried) {
        dio_report ignored = {0};
        const dio_file *file = dio_files_admit(fonts->files, dio_system_font_path(index), &ignored);
        fonts->system[index] = (fallback){file ? dio_fonts_open(fonts, file, &ignored) : NULL, true};
        dio_report_clear(&ignored);
    }
    return fonts->system[index].font;
}

dio_font *dio_fonts_fallback(dio_fonts *fonts, const uint32_t *characters, size_t count, dio_report *report) {
    if (!fonts->has_listed)
        list_carried(fonts);
    DIO_EACH (file, fonts->carried) {
        dio_font *font = dio_fonts_open(fonts, *file, report);
        if (!font || dio_font_has(font, characters, count))
            return font;
    }
    for (size_t i = 0, end = dio_system_font_count(); i < end; i++) {
        dio_font *font = system_font_has(i, characters, count) ? open_system_font(fonts, i) : NULL;
        if (font && dio_font_has(font, characters, count))
            return font;
    }
    return NULL;
}

dio_font *dio_fonts_sans(dio_fonts *fonts, dio_report *report) {
    return dio_fonts_fallback(fonts, U"Aa1ł", 4, report);
}

void dio_fonts_warn_of(dio_fonts *fonts, uint32_t character, dio_place place, dio_report *report) {
    char text[5] = {0};
    utf8proc_encode_char((utf8proc_int32_t)character, (utf8proc_uint8_t *)text);
    if (dio_names_get(&fonts->missed, text) != DIO_NOT_FOUND)
        return;
    dio_names_set(&fonts->missed, text, 0);
    dio_warning(report, place,
                "no font has '%s' (U+%04X), so it shows as a box; install one that does, or put it "
                "in " DIO_FALLBACK_FOLDER,
                text, character);
}

const dio_mask *dio_fonts_mask(dio_fonts *fonts, dio_font *font, uint32_t glyph, float size, int quarters_x,
                               int quarters_y) {
    uint64_t key = (uint64_t)glyph << 4 | (uint64_t)(quarters_x << 2 | quarters_y);
    cached_mask *slot =
        &fonts->masks[dio_hash_floats(dio_hash_step((uintptr_t)font, key), &size, 1) % CACHED_MASKS];
    if (slot->font != font || slot->glyph != glyph || slot->size != size || slot->quarters_x != quarters_x ||
        slot->quarters_y != quarters_y) {
        dio_glyph_pose pose = {dio_vec2((float)quarters_x / 4, (float)quarters_y / 4), dio_vec2(1, 0), size};
        free(slot->mask.coverage);
        *slot = (cached_mask){font,       glyph,      size,
                              quarters_x, quarters_y, dio_font_draw(font, glyph, pose, DIO_NO_CLIP)};
    }
    return &slot->mask;
}

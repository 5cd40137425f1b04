#include "asset/font/system_fonts.h"

#include "base/array.h"
#include "base/budget.h"
#include "base/sort.h"
#include "files/path.h"
#include "platform/library.h"

#include <fontconfig/fontconfig.h>
#include <pthread.h>
#include <string.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* clang-format off */
#define FONTCONFIG_FUNCTIONS(F) \
    F(FcConfigGetFonts) F(FcPatternGetString) F(FcPatternGetInteger) F(FcPatternGetBool) \
    F(FcPatternGetCharSet) F(FcCharSetHasChar)
/* clang-format on */
DIO_LIBRARY(fontconfig, "libfontconfig.so.1", FONTCONFIG_FUNCTIONS);

/* Both belong to Fontconfig. */
typedef struct system_font {
    FcChar8 *path;
    FcCharSet *characters;
} system_font;

static DIO_ARRAY(system_font) fonts;

/* Noto Sans is one design for nearly every script. */
static size_t preference(const char *name) {
    static const char *const beginnings[] = {"NotoSans-",   "NotoSansArabic-", "NotoSansHebrew-",
                                             "NotoSansCJK", "NotoSans",        "DejaVuSans."};
    size_t rank = 0;
    while (rank < DIO_COUNT(beginnings) && strncmp(name, beginnings[rank], strlen(beginnings[rank])) != 0)
        rank++;
    return rank;
}

int dio_font_order(const char *path, const char *other) {
    const char *name = dio_path_leaf(path), *other_name = dio_path_leaf(other);
    int order = (int)preference(name) - (int)preference(other_name);
    order = order ? order : strcmp(name, other_name);
    return order ? order : strcmp(path, other);
}

static int compare_fonts(const void *a, const void *b) {
    return dio_font_order((const char *)((const system_font *)a)->path,
                          (const char *)((const system_font *)b)->path);
}

static int number_of(const FcPattern *font, const char *property, int otherwise) {
    fontconfig.FcPatternGetInteger(font, property, 0, &otherwise);
    return otherwise;
}

static bool is_plain(const FcPattern *font) {
    FcBool has_outlines = FcFalse, has_colour = FcFalse;
    fontconfig.FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    fontconfig.FcPatternGetBool(font, FC_COLOR, 0, &has_colour);
    int weight = number_of(font, FC_WEIGHT, FC_WEIGHT_REGULAR);
    return has_outlines && !has_colour && weight >= FC_WEIGHT_BOOK && weight <= FC_WEIGHT_MEDIUM &&
           number_of(font, FC_SLANT, FC_SLANT_ROMAN) == FC_SLANT_ROMAN && number_of(font, FC_INDEX, 0) == 0;
}

/* Fontconfig keeps offsets in place of pointers, so a leak checker takes its settings for lost. */
static const FcFontSet *load_configuration(void) {
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable();
#endif
    const FcFontSet *all = fontconfig.FcConfigGetFonts(NULL, FcSetSystem);
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    return all;
}

static void list_fonts(void) {
    const FcFontSet *all = fontconfig_load() ? NULL : load_configuration();
    dio_budget *callers_budget = dio_budget_use(NULL);
    for (int i = 0; all && i < all->nfont; i++) {
        system_font font;
        if (is_plain(all->fonts[i]) &&
            fontconfig.FcPatternGetString(all->fonts[i], FC_FILE, 0, &font.path) == FcResultMatch &&
            fontconfig.FcPatternGetCharSet(all->fonts[i], FC_CHARSET, 0, &font.characters) == FcResultMatch)
            DIO_PUSH(fonts, font);
    }
    dio_budget_use(callers_budget);
    if (fonts.count)
        dio_stable_sort(fonts.items, fonts.count, sizeof *fonts.items, compare_fonts);
}

size_t dio_system_font_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_fonts);
    return fonts.count;
}

const char *dio_system_font_path(size_t index) {
    return (const char *)fonts.items[index].path;
}

bool dio_system_font_has(size_t index, uint32_t character) {
    return fontconfig.FcCharSetHasChar(fonts.items[index].characters, character);
}

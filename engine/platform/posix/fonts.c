/* Through Fontconfig, which keeps what it lists. */
#include "platform/fonts.h"

#include "platform/library.h"

#include <fontconfig/fontconfig.h>
#include <stddef.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* clang-format off */
#define FONTCONFIG_FUNCTIONS(F) \
    F(FcConfigGetFonts) F(FcPatternGetString) F(FcPatternGetInteger) F(FcPatternGetBool) \
    F(FcPatternGetCharSet) F(FcCharSetHasChar)
/* clang-format on */
DIO_LIBRARY(fontconfig, "libfontconfig.so.1", FONTCONFIG_FUNCTIONS);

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

void dio_installed_fonts(void (*visit)(dio_installed_font font)) {
    const FcFontSet *all = fontconfig_load() ? NULL : load_configuration();
    for (int i = 0; all && i < all->nfont; i++) {
        FcChar8 *path;
        FcCharSet *characters;
        if (is_plain(all->fonts[i]) &&
            fontconfig.FcPatternGetString(all->fonts[i], FC_FILE, 0, &path) == FcResultMatch &&
            fontconfig.FcPatternGetCharSet(all->fonts[i], FC_CHARSET, 0, &characters) == FcResultMatch)
            visit((dio_installed_font){(const char *)path, characters});
    }
}

bool dio_installed_font_has(dio_installed_font font, uint32_t character) {
    return fontconfig.FcCharSetHasChar(font.characters, character);
}

/* Windows lists its fonts by name and not by file, so the files are looked through. */
#include "platform/fonts.h"

#include "platform/disk.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_TRUETYPE_TABLES_H
#include <stdlib.h>

enum { CHARACTERS = 0x110000 };

typedef struct search {
    FT_Library freetype;
    char *folder;
    void (*visit)(dio_installed_font font);
} search;

static bool is_plain(FT_Face face) {
    const TT_OS2 *metrics = FT_Get_Sfnt_Table(face, FT_SFNT_OS2);
    return FT_IS_SCALABLE(face) && !FT_HAS_COLOR(face) && !(face->style_flags & FT_STYLE_FLAG_ITALIC) &&
           face->charmap && metrics && metrics->usWeightClass >= 380 && metrics->usWeightClass <= 500;
}

/* A bit for each. */
static uint8_t *characters_of(FT_Face face) {
    uint8_t *bits = calloc(CHARACTERS / 8, 1);
    FT_UInt glyph;
    for (FT_ULong character = FT_Get_First_Char(face, &glyph); bits && glyph && character < CHARACTERS;
         character = FT_Get_Next_Char(face, character, &glyph))
        bits[character / 8] |= 1 << character % 8;
    return bits;
}

static void try_file(void *context, const char *name) {
    const search *in = context;
    char *path;
    if (asprintf(&path, "%s/%s", in->folder, name) < 0)
        return;
    FT_Face face = NULL;
    uint8_t *characters =
        !FT_New_Face(in->freetype, path, 0, &face) && is_plain(face) ? characters_of(face) : NULL;
    FT_Done_Face(face);
    if (characters)
        in->visit((dio_installed_font){path, characters});
    else
        free(path);
}

static void try_folder(search in, const char *variable, const char *below) {
    const char *top = getenv(variable);
    if (!top || asprintf(&in.folder, "%s/%s", top, below) < 0)
        return;
    dio_disk_tidy_path(in.folder);
    dio_disk_list(in.folder, try_file, &in);
    free(in.folder);
}

void dio_installed_fonts(void (*visit)(dio_installed_font font)) {
    search in = {.visit = visit};
    if (FT_Init_FreeType(&in.freetype))
        return;
    try_folder(in, "WINDIR", "Fonts");
    try_folder(in, "LOCALAPPDATA", "Microsoft/Windows/Fonts");
    FT_Done_FreeType(in.freetype);
}

bool dio_installed_font_has(dio_installed_font font, uint32_t character) {
    return character < CHARACTERS && ((const uint8_t *)font.characters)[character / 8] >> character % 8 & 1;
}

#include "formats/plg/plg_colours.h"

#include "formats/common/reading.h"

/* Bits 2, 1 and 0 add red, green and blue, and bit 3 brightens. Entry 6 is brown. */
static vec3s ega_colour(unsigned entry) {
    vec3s colour = dio_vec3(entry & 4 ? 2 : 0, entry == 6 ? 1 : entry & 2, entry & 1 ? 2 : 0);
    return glms_vec3_divs(glms_vec3_adds(colour, entry & 8 ? 1 : 0), 3);
}

static vec3s rend386_colour(unsigned entry) {
    static const uint8_t hues[15][3] = {{63, 0, 0},  {63, 31, 0}, {63, 31, 31}, {63, 47, 31}, {63, 63, 31},
                                        {63, 63, 0}, {0, 63, 31}, {0, 63, 0},   {0, 63, 47},  {0, 47, 63},
                                        {0, 0, 63},  {63, 0, 63}, {63, 0, 47},  {32, 32, 32}, {63, 63, 63}};
    static const uint8_t shades[16] = {5, 8, 10, 12, 15, 17, 20, 23, 26, 30, 34, 38, 43, 49, 56, 63};
    if (entry < 16)
        return ega_colour(entry);
    const uint8_t *hue = hues[entry / 16 - 1];
    return glms_vec3_scale(dio_vec3(hue[0], hue[1], hue[2]), (float)shades[entry % 16] / (63 * 63));
}

/* The games' palettes are not in the files. This stand-in has their usual plan: the EGA colours, then
 * rows of 16 from bright to dark, first grey and then around the colour wheel. */
static vec3s game_colour(unsigned entry, bool is_lit) {
    static const dio_pixel rows[15] = {0xeeeeee, 0xff2020, 0xff8030, 0xffee30, 0xb0f030,
                                       0x30e030, 0x30e0e0, 0x40a0ff, 0x3040ff, 0xa040ff,
                                       0xf040f0, 0xffc8a8, 0xc08860, 0x80a080, 0xffa040};
    if (entry < 16)
        return ega_colour(entry);
    /* A lit polygon names its row's dark end, and the light brings it up from there. */
    return glms_vec3_scale(dio_pixel_colour(rows[entry / 16 - 1]), is_lit ? 1 : 1 - (float)(entry % 16) / 20);
}

static vec3s decode_rend386(unsigned descriptor, dio_plg_finish *finish) {
    static const dio_plg_finish finishes[] = {DIO_PLG_UNLIT, DIO_PLG_FLAT, DIO_PLG_METAL, DIO_PLG_GLASS};
    unsigned hue = descriptor >> 8 & 15, brightness = descriptor & 255;
    *finish = finishes[descriptor >> 12 & 3];
    if (!hue && *finish == DIO_PLG_UNLIT)
        return rend386_colour(brightness);
    return rend386_colour(16 * (hue ? hue : 15) + (*finish <= DIO_PLG_FLAT ? brightness / 16 : 15));
}

dio_pixel dio_plg_decode(dio_plg_dialect dialect, unsigned descriptor, dio_plg_finish *finish) {
    if (dialect == DIO_PLG_REND386)
        return dio_pixel_from(decode_rend386(descriptor, finish), 1);
    *finish = dialect == DIO_PLG_PLX         ? descriptor >> DIO_PLX_FINISH_SHIFT & 3
              : dialect == DIO_PLG_BLACK_ART ? DIO_MIN(descriptor >> 12, DIO_PLG_GOURAUD)
                                             : DIO_PLG_FLAT;
    if (dialect == DIO_PLG_TSIODRAS)
        return DIO_GREY;
    if (dialect == DIO_PLG_PLX && descriptor & DIO_PLX_RGB)
        return DIO_BLACK | ((descriptor & 0xf00) << 8 | (descriptor & 0xf0) << 4 | (descriptor & 0xf)) * 17;
    return dio_pixel_from(
        game_colour(descriptor & 255, dialect == DIO_PLG_BLACK_ART && *finish != DIO_PLG_UNLIT), 1);
}

/* plg_colours.h: what the number that starts a PLG polygon means, in each program that wrote them. */
#pragma once
#include "base/colour.h"

typedef enum {
    DIO_PLG_REND386,   /* also VR-386 and AVRIL */
    DIO_PLG_TSIODRAS,  /* always 1, and means nothing */
    DIO_PLG_BLACK_ART, /* an entry in a game's palette */
    DIO_PLG_PLX,       /* the same, or 12-bit RGB */
} dio_plg_dialect;

typedef enum {
    DIO_PLG_UNLIT,
    DIO_PLG_FLAT,
    DIO_PLG_GOURAUD,
    DIO_PLG_PHONG,
    DIO_PLG_METAL,
    DIO_PLG_GLASS,
    DIO_PLG_FINISHES
} dio_plg_finish;

enum { DIO_PLX_RGB = 0x8000, DIO_PLX_TWO_SIDED = 0x1000, DIO_PLX_FINISH_SHIFT = 13 };

dio_pixel dio_plg_decode(dio_plg_dialect dialect, unsigned descriptor, dio_plg_finish *finish);

/* area.h: a rectangle of whole pixels. */
#pragma once

typedef struct dio_area {
    int x, y, width, height;
} dio_area;

/* sides.h: which sides of a polygon can be seen. */
#pragma once

/* What `winding auto` may assume of a polygon. */
typedef enum {
    DIO_SIDES_OPEN,       /* either side can be seen */
    DIO_SIDES_CLOSED_CCW, /* part of a closed opaque shell, whose outside is the counter-clockwise side */
    DIO_SIDES_CLOSED_CW,
    DIO_SIDES_PAIRED, /* back to back with another polygon: shown on its clockwise side only */
} dio_sides;

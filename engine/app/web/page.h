/* page.h: a tour as one HTML file that needs nothing else.
 *
 * It is a plain document of pictures and a film, which viewer.js turns into a place to look round. */
#pragma once
#include "base/math.h"
#include "files/files.h"

/* In radians: to the right of the middle of a panorama, and up. */
typedef struct dio_bearing {
    float yaw, pitch;
} dio_bearing;

typedef struct dio_page_marker {
    size_t stop;
    dio_bearing bearing;
    bool is_hidden; /* by something in between */
} dio_page_marker;

typedef struct dio_page_stop {
    char *name;
    dio_bytes panorama; /* JPEG */
    float heading;      /* of its middle, clockwise from the top of the plan */
    float pitch;        /* at which it is first seen */
    size_t plan;
    vec2s on_plan; /* from 0 to 1, across and down */
    DIO_ARRAY(dio_page_marker) markers;
} dio_page_stop;

typedef struct dio_page {
    char *title;
    DIO_ARRAY(dio_page_stop) stops;
    DIO_ARRAY(dio_bytes) plans; /* JPEG; one for each floor, from the lowest */
    dio_bytes film;             /* MP4, or empty */
} dio_page;

bool dio_page_save(const dio_page *page, const char *path, dio_report *report);
void dio_page_free(dio_page *page);

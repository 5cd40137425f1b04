/* nearest.h: the known word that a misspelt one was probably meant to be.
 *
 *     dio_nearest nearest = {.word = "colur"};
 *     for (...) dio_nearest_offer(&nearest, keyword);
 *     if (nearest.match) ... */
#pragma once

typedef struct dio_nearest {
    const char *word;
    const char *match; /* the best candidate so far, not copied; NULL while none is close */
    int distance;
} dio_nearest;

void dio_nearest_offer(dio_nearest *nearest, const char *candidate);

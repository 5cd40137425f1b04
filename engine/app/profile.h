/* profile.h: where a frame's time went and how much it drew, as named rows for `bench` and the window. */
#pragma once
#include "runtime/runtime.h"

enum { DIO_PROFILE_TIMES = 9, DIO_PROFILE_ROWS = 15 };

/* Milliseconds in the first DIO_PROFILE_TIMES rows, and counts in the rest. All zero is no frames. */
typedef struct dio_profile {
    double sums[DIO_PROFILE_ROWS];
    int frames;
} dio_profile;

extern const char *const dio_profile_row_names[DIO_PROFILE_ROWS];

/* Counts the frame that was last drawn. */
void dio_profile_add(dio_profile *profile, const dio_runtime *runtime);
double dio_profile_mean(const dio_profile *profile, int row);
/* The means, a line for each row, for the caller to free. */
char *dio_profile_text(const dio_profile *profile);

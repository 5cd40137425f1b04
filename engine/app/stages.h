/* stages.h: where a frame's time went and how much it drew, as named rows for `bench` and the window. */
#pragma once
#include "runtime/runtime.h"

enum { DIO_TIMED_STAGES = 9, DIO_STAGE_ROWS = 15 };

/* Milliseconds in the first DIO_TIMED_STAGES rows, and counts in the rest. All zero is no frames. */
typedef struct dio_stages {
    double sums[DIO_STAGE_ROWS];
    int frames;
} dio_stages;

extern const char *const dio_stage_names[DIO_STAGE_ROWS];

/* Counts the frame that was last drawn. */
void dio_stages_add(dio_stages *stages, const dio_runtime *runtime);
double dio_stages_mean(const dio_stages *stages, int row);
/* The means, a line for each row, for the caller to free. */
char *dio_stages_text(const dio_stages *stages);

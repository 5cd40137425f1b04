#include "light/bounce/geometry/sampling.h"

#include "base/sort.h"

#include <stdlib.h>

static int by_size(const void *a, const void *b) {
    float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

float dio_quantile(float *values, size_t count, float share) {
    dio_stable_sort(values, count, sizeof *values, by_size);
    return values[(size_t)(share * (float)(count - 1))];
}

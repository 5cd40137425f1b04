/* curve.h: one number that changes smoothly from key to key.
 *
 * It never overshoots, so it keeps still between two keys of the same value. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct dio_curve_key {
    double time, value;
} dio_curve_key;

/* There must be a key, and times must not fall. With `eases`, it starts from rest and comes to rest. */
double dio_curve_value(const dio_curve_key *keys, size_t count, bool eases, double time);

/* Blurs the values by a bell of this deviation in time, which narrows near the ends so that they stay. */
void dio_curve_blur(dio_curve_key *keys, size_t count, double deviation);

#include "scene/camera/curve.h"

#include "base/array.h"

#include <math.h>

static double rate_after(const dio_curve_key *key) {
    return key[1].time > key[0].time ? (key[1].value - key[0].value) / (key[1].time - key[0].time) : 0;
}

/* Fritsch and Butland's weighted harmonic mean, which keeps each cubic monotone. */
static double slope_at(const dio_curve_key *key) {
    double before = rate_after(key - 1), after = rate_after(key);
    if (before * after <= 0)
        return 0;
    double share = (1 + (key[1].time - key[0].time) / (key[1].time - key[-1].time)) / 3;
    return 1 / (share / before + (1 - share) / after);
}

double dio_curve_value(const dio_curve_key *keys, size_t count, bool eases, double time) {
    size_t low = 0, high = count - 1;
    if (time >= keys[high].time)
        return keys[high].value;
    if (time < keys[low].time)
        return keys[low].value;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(time < keys[middle].time ? &high : &low) = middle;
    }
    const dio_curve_key *from = &keys[low], *to = &keys[high];
    double end_slope = eases ? 0 : rate_after(from);
    double leaving = low > 0 ? slope_at(from) : end_slope,
           arriving = high < count - 1 ? slope_at(to) : end_slope;
    double span = to->time - from->time, t = (time - from->time) / span, s = 1 - t;
    return from->value + (to->value - from->value) * t * t * (3 - 2 * t) +
           (leaving * s - arriving * t) * s * t * span;
}

void dio_curve_blur(dio_curve_key *keys, size_t count, double deviation) {
    dio_curve_key *sharp = dio_duplicate(keys, count * sizeof *keys);
    for (size_t i = 1; i + 1 < count; i++) {
        double time = keys[i].time, sum = 0, total = 0;
        double reach = fmin(3 * deviation, fmin(time - keys[0].time, keys[count - 1].time - time));
        size_t k = i;
        while (k > 1 && time - sharp[k - 1].time < reach)
            k--;
        for (; k + 1 < count && sharp[k].time - time < reach; k++) {
            double out = 3 * (sharp[k].time - time) / reach;
            double weight = exp(-out * out / 2) * (sharp[k + 1].time - sharp[k - 1].time);
            sum += weight * (sharp[k].value - sharp[i].value);
            total += weight;
        }
        keys[i].value += total > 0 ? sum / total : 0;
    }
    free(sharp);
}

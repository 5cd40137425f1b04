/* C's circular functions and their inverses. See double_double.h. */
#include "base/elementary/double_double.h"

#include <stdbool.h>
#include <stdint.h>

static const dd quarter_turn = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const double quarter_turn_rest = -0x1.f1976b7ed8fbcp-110;

/* A quarter turn in three parts, of which the first two have 33 bits, so that their small multiples are
 * exact.
 */
static const double quarter_parts[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

static int reduce_large(double angle, dd *rest) {
    /* Out here, the error of this is less than half of the step to the next angle. */
    if (fabs(angle) > 0x1p45)
        angle = fmod(angle, 4 * quarter_turn.high);
    double quarters = nearest_whole(angle * (1 / quarter_turn.high));
    dd most = dd_product(quarters, quarter_turn.high), more = dd_product(quarters, quarter_turn.low);
    dd left = dd_subtract(dd_sum(angle - most.high, -most.low), dd_of(more.high));
    *rest = dd_sum(left.high, left.low - (more.low + quarters * quarter_turn_rest));
    return (int)((int64_t)quarters & 3);
}

/* Leaves in `rest` what is over a whole number of quarter turns, and returns that number's last two bits. */
static inline int reduce(double angle, dd *rest) {
    double quarters = nearest_whole(angle * (1 / quarter_turn.high));
    dd left = dd_sum(angle - quarters * quarter_parts[0], -quarters * quarter_parts[1]);
    *rest = dd_ordered_sum(left.high, left.low - quarters * quarter_parts[2]);
    bool is_precise = fabs(angle) < 0x1p20 && fabs(rest->high) >= fabs(quarters) * 0x1p-30;
    return is_precise ? (int)quarters & 3 : reduce_large(angle, rest);
}

/* These two are Taylor's series, for an eighth of a turn either way. */
static inline dd small_sine(dd x) {
    double square = x.high * x.high;
    double rest = POLYNOMIAL(square, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
                             1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000);
    return dd_ordered_sum(x.high, x.high * square * rest + x.low * (1 - square / 2));
}

static inline dd small_cosine(dd x) {
    double square = x.high * x.high;
    double rest = POLYNOMIAL(square, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600,
                             -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000);
    dd sum = dd_ordered_sum(1, -square / 2);
    return dd_ordered_sum(sum.high, sum.low + (square * square * rest - x.high * x.low));
}

static inline dd sine(int quarters, dd rest) {
    dd value = quarters & 1 ? small_cosine(rest) : small_sine(rest);
    return quarters & 2 ? dd_negate(value) : value;
}

double sin(double x) {
    if (x == 0 || !isfinite(x))
        return x == 0 ? x : NAN;
    dd rest;
    int quarters = reduce(x, &rest);
    return sine(quarters, rest).high;
}

double cos(double x) {
    if (!isfinite(x))
        return NAN;
    dd rest;
    int quarters = reduce(x, &rest);
    return sine(quarters + 1, rest).high;
}

double tan(double x) {
    if (x == 0 || !isfinite(x))
        return x == 0 ? x : NAN;
    dd rest;
    int quarters = reduce(x, &rest);
    return dd_divide(sine(quarters, rest), sine(quarters + 1, rest)).high;
}

/* The angles whose tangents are 0 to 8 eighths. */
static const dd of_eighths[] = {
    {0, 0},
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

/* For a tangent from 0 to 1: the angle of the nearest eighth, and a series for what is left. */
static dd small_arctangent(dd tangent) {
    int eighths = (int)(tangent.high * 8 + 0.5);
    dd known = dd_of(eighths / 8.0);
    dd x = dd_divide(dd_subtract(tangent, known), dd_add(dd_of(1), dd_multiply(tangent, known)));
    double square = x.high * x.high;
    x.low += x.high * square *
             POLYNOMIAL(square, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15);
    return dd_add(of_eighths[eighths], x);
}

/* The direction of a point that is `up` above the axis, and `across` to the left or right. */
static double direction(dd up, dd across, bool is_left) {
    bool is_steep = up.high > across.high;
    dd angle = small_arctangent(is_steep ? dd_divide(across, up) : dd_divide(up, across));
    angle = is_steep ? dd_subtract(quarter_turn, angle) : angle;
    return is_left ? dd_subtract(dd_scale(quarter_turn, 2), angle).high : angle.high;
}

double atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    double up = fabs(y), across = y == 0 ? 1 : fabs(x), larger = up > across ? up : across;
    if (isinf(larger)) {
        up = up == larger;
        across = across == larger;
    }
    if (!signbit(x) && up < across * 0x1p-60)
        return copysign(up / across, y);
    double scale = larger > 0x1p500 ? 0x1p-500 : larger < 0x1p-500 ? 0x1p500 : 1;
    return copysign(direction(dd_of(up * scale), dd_of(across * scale), signbit(x)), y);
}

double atan(double x) {
    return atan2(x, 1);
}

static dd other_side(double side) {
    return dd_root(dd_multiply(dd_sum(1, -side), dd_sum(1, side)));
}

double asin(double x) {
    return fabs(x) <= 1 ? copysign(direction(dd_of(fabs(x)), other_side(x), false), x) : NAN;
}

double acos(double x) {
    return fabs(x) <= 1 ? direction(other_side(x), dd_of(fabs(x)), x < 0) : NAN;
}

double hypot(double x, double y) {
    if (!isfinite(x) || !isfinite(y))
        return isinf(x) || isinf(y) ? INFINITY : NAN;
    double size = fabs(x) + fabs(y), scale = size > 0x1p400 ? 0x1p-600 : size < 0x1p-400 ? 0x1p600 : 1;
    return dd_root(dd_add(dd_product(x * scale, x * scale), dd_product(y * scale, y * scale))).high / scale;
}

float hypotf(float x, float y) {
    return isinf(x) || isinf(y) ? INFINITY : (float)sqrt((double)x * x + (double)y * y);
}

/* For a float's result, plain doubles have bits to spare, and are several times as quick. */

static float float_sine(double angle, int more_quarters) {
    double quarters = nearest_whole(angle * (1 / quarter_turn.high)),
           x = (angle - quarters * quarter_parts[0]) - quarters * (quarter_parts[1] + quarter_parts[2]),
           square = x * x;
    int quarter = (int)quarters + more_quarters;
    double value = quarter & 1 ? POLYNOMIAL(square, 1, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320,
                                            -1.0 / 3628800, 1.0 / 479001600)
                               : x * POLYNOMIAL(square, 1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                                                -1.0 / 39916800);
    return (float)(quarter & 2 ? -value : value);
}

float sinf(float x) {
    return fabsf(x) < 0x1p20f ? float_sine(x, 0) : (float)sin(x);
}

float cosf(float x) {
    return fabsf(x) < 0x1p20f ? float_sine(x, 1) : (float)cos(x);
}

static float float_direction(double y, double x) {
    double up = fabs(y), across = fabs(x);
    if (!(up + across > 0 && up + across < INFINITY))
        return (float)atan2(y, x);
    bool is_steep = up > across;
    double tangent = is_steep ? across / up : up / across;
    int eighths = (int)(tangent * 8 + 0.5);
    double known = eighths / 8.0, rest = (tangent - known) / (1 + tangent * known);
    double angle = of_eighths[eighths].high + rest * POLYNOMIAL(rest * rest, 1, -1.0 / 3, 1.0 / 5, -1.0 / 7);
    angle = is_steep ? quarter_turn.high - angle : angle;
    return (float)copysign(x < 0 ? 2 * quarter_turn.high - angle : angle, y);
}

float atan2f(float y, float x) {
    return float_direction(y, x);
}

float atanf(float x) {
    return float_direction(x, 1);
}

float asinf(float x) {
    return fabsf(x) <= 1 ? float_direction(x, sqrt(1 - (double)x * x)) : NAN;
}

float acosf(float x) {
    return fabsf(x) <= 1 ? float_direction(sqrt(1 - (double)x * x), x) : NAN;
}

FLOAT_FORM(tan)

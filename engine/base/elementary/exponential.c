/* C's powers, logarithms and hyperbolic functions. See double_double.h. */
#include "base/elementary/double_double.h"

#include <stdbool.h>

static const dd ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const dd log2_e = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
static const dd log10_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};

/* e^x - 1 by Taylor's series, for x within half of ln 2. */
static dd small_growth(dd x) {
    dd square = dd_multiply(x, x), sum = dd_add(x, dd_scale(square, 0.5));
    double rest =
        POLYNOMIAL(x.high, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880,
                   1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200);
    return dd_ordered_sum(sum.high, sum.low + square.high * x.high * rest);
}

/* e^x is 1 plus the result, times 2 to the power of `doublings`. */
static dd growth(dd x, int *doublings) {
    double whole = nearest_whole(x.high * log2_e.high);
    *doublings = (int)whole;
    return small_growth(dd_subtract(x, dd_multiply(dd_of(whole), ln_2)));
}

static double exponential(dd x) {
    if (!(fabs(x.high) < 800))
        return x.high > 0 ? INFINITY : x.high < 0 ? 0 : NAN;
    int doublings;
    double fraction = dd_add(dd_of(1), growth(x, &doublings)).high;
    return ldexp(fraction, doublings);
}

/* For a finite x above 0. It is m 2^n with m near 1, and ln m is 2 atanh((m - 1) / (m + 1)). */
static dd logarithm(double x) {
    int doublings;
    double m = frexp(x, &doublings);
    if (m * m < 0.5) {
        m *= 2;
        doublings--;
    }
    dd s = dd_divide(dd_of(m - 1), dd_sum(m, 1)), square = dd_multiply(s, s), cube = dd_multiply(square, s);
    double rest = POLYNOMIAL(square.high, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
                             1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25);
    dd half = dd_add(s, dd_multiply(cube, dd_add(DD_THIRD, dd_of(square.high * rest))));
    return dd_add(dd_multiply(dd_of(doublings), ln_2), dd_scale(half, 2));
}

static double scaled_logarithm(double x, dd scale) {
    if (!(x > 0) || isinf(x))
        return x > 0 ? x : x == 0 ? -INFINITY : NAN;
    return dd_multiply(logarithm(x), scale).high;
}

double log(double x) {
    return scaled_logarithm(x, dd_of(1));
}

double log2(double x) {
    return scaled_logarithm(x, log2_e);
}

double log10(double x) {
    return scaled_logarithm(x, log10_e);
}

double exp(double x) {
    return exponential(dd_of(x));
}

double exp2(double x) {
    return exponential(fabs(x) < 2000 ? dd_multiply(dd_of(x), ln_2) : dd_of(x));
}

/* For an x that is not negative, and a y that is not 0. */
static double power(double x, double y) {
    if (x == 1)
        return 1;
    if (isnan(x) || isnan(y))
        return NAN;
    if (x == 0 || isinf(x) || fabs(y) > 0x1p70)
        return (x > 1) == (y > 0) ? INFINITY : 0;
    return exponential(dd_multiply(logarithm(x), dd_of(y)));
}

double pow(double x, double y) {
    if (y == 0 || y == 2)
        return y == 0 ? 1 : x * x;
    if (!signbit(x))
        return power(x, y);
    bool is_whole = floor(y) == y, is_odd = is_whole && floor(y / 2) != y / 2;
    if (!is_whole && x < 0 && isfinite(x))
        return NAN;
    return is_odd ? -power(-x, y) : power(-x, y);
}

double cbrt(double x) {
    return x == 0 || !isfinite(x) ? x : copysign(exponential(dd_multiply(logarithm(fabs(x)), DD_THIRD)), x);
}

/* e^x + sign e^-x, over 2 to the power of `doublings`, for x from 0 to 800. */
static dd exponential_pair(double x, double sign, int *doublings) {
    dd rising = dd_add(dd_of(1), growth(dd_of(x), doublings));
    return dd_add(rising, dd_scale(dd_divide(dd_of(1), rising), ldexp(sign, -2 * *doublings)));
}

static double hyperbolic(double x, double sign) {
    if (!(x < 800))
        return x * INFINITY;
    int doublings;
    double fraction = exponential_pair(x, sign, &doublings).high;
    return ldexp(fraction, doublings - 1);
}

double sinh(double x) {
    return fabs(x) < 0x1p-28 ? x : copysign(hyperbolic(fabs(x), -1), x);
}

double cosh(double x) {
    return hyperbolic(fabs(x), 1);
}

double tanh(double x) {
    if (!(fabs(x) >= 0x1p-28 && fabs(x) < 20))
        return fabs(x) >= 20 ? copysign(1, x) : x;
    int doublings;
    dd difference = exponential_pair(fabs(x), -1, &doublings);
    return copysign(dd_divide(difference, exponential_pair(fabs(x), 1, &doublings)).high, x);
}

float powf(float x, float y) {
    return (float)pow(x, y);
}

FLOAT_FORM(exp)
FLOAT_FORM(exp2)
FLOAT_FORM(log)
FLOAT_FORM(log2)
FLOAT_FORM(log10)
FLOAT_FORM(cbrt)
FLOAT_FORM(sinh)
FLOAT_FORM(cosh)
FLOAT_FORM(tanh)

/* double_double.h: numbers of about 106 bits, each the sum of two doubles, for the elementary functions.
 *
 * Each system's sin or pow rounds in its own way, so this folder defines them, from operations that IEEE 754
 * makes exact. They keep C's names, and the linker gives them to cglm and Lua too. Each is within about a
 * unit in the last place, and exact where the result is a double. None sets errno. */
#pragma once
#include <math.h>

typedef struct dd {
    double high, low;
} dd;

/* Exact, if a is 0 or no smaller than b in size. */
static inline dd dd_ordered_sum(double a, double b) {
    double sum = a + b;
    return (dd){sum, b - (sum - a)};
}

static inline dd dd_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (dd){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Two parts of 26 bits. */
static inline dd dd_split(double a) {
    double spread = a * (0x1p27 + 1), high = spread - (spread - a);
    return (dd){high, a - high};
}

/* Exact, unless it nears overflow or underflow. */
static inline dd dd_product(double a, double b) {
    dd x = dd_split(a), y = dd_split(b);
    double product = a * b;
    return (dd){product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

static inline dd dd_of(double a) {
    return (dd){a, 0};
}

static inline dd dd_negate(dd a) {
    return (dd){-a.high, -a.low};
}

static inline dd dd_scale(dd a, double power_of_two) {
    return (dd){a.high * power_of_two, a.low * power_of_two};
}

static inline dd dd_add(dd a, dd b) {
    dd sum = dd_sum(a.high, b.high);
    return dd_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline dd dd_subtract(dd a, dd b) {
    return dd_add(a, dd_negate(b));
}

static inline dd dd_multiply(dd a, dd b) {
    dd product = dd_product(a.high, b.high);
    return dd_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline dd dd_divide(dd a, dd b) {
    double quotient = a.high / b.high;
    dd back = dd_product(quotient, b.high);
    return dd_ordered_sum(quotient, ((a.high - back.high) - back.low + a.low - quotient * b.low) / b.high);
}

static inline dd dd_root(dd a) {
    if (a.high == 0)
        return a;
    double root = sqrt(a.high);
    dd back = dd_product(root, root);
    return dd_ordered_sum(root, ((a.high - back.high) - back.low + a.low) / (2 * root));
}

#define DD_THIRD ((dd){0x1.5555555555555p-2, 0x1.5555555555555p-56})

/* To the nearest whole number, for sizes below 2^51. */
static inline double nearest_whole(double a) {
    return (a + 0x1.8p52) - 0x1.8p52;
}

/* The polynomial in x whose coefficients follow, lowest power first. */
#define POLYNOMIAL(x, ...) \
    polynomial(x, (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static inline double polynomial(double x, const double *coefficients, int count) {
    double sum = coefficients[count - 1];
#pragma GCC unroll 16
    for (int i = count - 2; i >= 0; i--)
        sum = sum * x + coefficients[i];
    return sum;
}

#define FLOAT_FORM(name)       \
    float name##f(float x) {   \
        return (float)name(x); \
    }

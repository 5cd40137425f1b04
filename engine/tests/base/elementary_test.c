/* The reference is the system's library in long double, which the engine does not replace. */
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct function {
    const char *name;
    double (*ours)(double);
    float (*ours_in_float)(float);
    long double (*reference)(long double);
    double widest; /* the size of the largest argument to try */
} function;

#define FUNCTION(name, widest) \
    { #name, name, name##f, name##l, widest }

static const function functions[] = {
    FUNCTION(sin, 1e4),    FUNCTION(cos, 1e4),     FUNCTION(tan, 1e4),    FUNCTION(asin, 1),
    FUNCTION(acos, 1),     FUNCTION(atan, 1e300),  FUNCTION(sinh, 720),   FUNCTION(cosh, 720),
    FUNCTION(tanh, 30),    FUNCTION(exp, 760),     FUNCTION(exp2, 1100),  FUNCTION(log, 1e300),
    FUNCTION(log2, 1e300), FUNCTION(log10, 1e300), FUNCTION(cbrt, 1e300),
};

static const double special[] = {0.0, -0.0, 1,         -1,       2,        -2,        3,  -3,
                                 0.5, -0.5, 0x1p-1074, -DBL_MIN, INFINITY, -INFINITY, NAN};

/* In units of the last of this many bits. Zeros and infinities must agree in sign. */
static void check_within(const char *name, double x, double y, double ours, long double exact, int bits) {
    double rounded = bits == DBL_MANT_DIG ? (double)exact : (float)exact;
    if (isnan(rounded) ? isnan(ours) : ours == rounded && !signbit(ours) == !signbit(rounded))
        return;
    int exponent = 0, least = bits == DBL_MANT_DIG ? DBL_MIN_EXP : FLT_MIN_EXP;
    frexp(rounded, &exponent);
    long double unit = ldexpl(1, (exponent < least || rounded == 0 ? least : exponent) - bits);
    bool is_tangent = strcmp(name, "tan") == 0;
    if (ours == rounded || !(fabsl(ours - exact) < unit * (is_tangent ? 1.1 : exponent < least ? 1 : 0.8)))
        fail_msg("%s(%a, %a) is %a, not %a", name, x, y, ours, rounded);
}

static void check_one(const function *f, double x) {
    check_within(f->name, x, 0, f->ours(x), f->reference(x), DBL_MANT_DIG);
    check_within(f->name, (float)x, 0, f->ours_in_float((float)x), f->reference((float)x), FLT_MANT_DIG);
}

static void check_two(double x, double y) {
    check_within("pow", x, y, pow(x, y), powl(x, y), DBL_MANT_DIG);
    check_within("atan2", x, y, atan2(x, y), atan2l(x, y), DBL_MANT_DIG);
    check_within("hypot", x, y, hypot(x, y), hypotl(x, y), DBL_MANT_DIG);
    float a = (float)x, b = (float)y;
    check_within("powf", a, b, powf(a, b), powl(a, b), FLT_MANT_DIG);
    check_within("atan2f", a, b, atan2f(a, b), atan2l(a, b), FLT_MANT_DIG);
    check_within("hypotf", a, b, hypotf(a, b), hypotl(a, b), FLT_MANT_DIG);
}

/* Of any size up to the widest, and often of an everyday one. */
static double random_argument(uint64_t *seed, double widest) {
    double size = test_random(seed, 0, 1) < 0.5
                      ? fmin(widest, 8)
                      : ldexp(widest, -(int)test_random(seed, 0, 2 * log2(widest) + 40));
    return size * (test_random(seed, -1, 1) + test_random(seed, 0, 0x1p-24));
}

static void functions_of_one_number_are_right_to_the_last_place(void **state) {
    uint64_t seed = 1;
    for (const function *f = functions; f < functions + DIO_COUNT(functions); f++) {
        for (size_t i = 0; i < DIO_COUNT(special); i++)
            check_one(f, special[i]);
        for (int i = 0; i < 4000; i++)
            check_one(f, random_argument(&seed, f->widest));
    }
}

static void functions_of_two_are_too(void **state) {
    for (size_t i = 0; i < DIO_COUNT(special); i++)
        for (size_t j = 0; j < DIO_COUNT(special); j++)
            check_two(special[i], special[j]);
    uint64_t seed = 2;
    for (int i = 0; i < 8000; i++) {
        double x = random_argument(&seed, 1e300), y = random_argument(&seed, i % 2 ? 1e300 : 2000);
        check_two(x, i % 4 ? y : round(y));
    }
}

static void whole_results_are_exact(void **state) {
    for (int base = 2; base < 100; base++) {
        int64_t power = base;
        for (int exponent = 1; power < (int64_t)1 << 53; exponent++, power *= base) {
            assert_true(pow(base, exponent) == (double)power);
            assert_true(base != 2 || (log2((double)power) == exponent && exp2(exponent) == (double)power));
            assert_true(base != 10 || log10((double)power) == exponent);
            assert_true(exponent != 2 || pow((double)power, 0.5) == base);
            assert_true(exponent != 3 || cbrt((double)power) == base);
        }
    }
}

static void huge_angles_stay_on_the_circle(void **state) {
    for (int exponent = 20; exponent < 1024; exponent++) {
        double angle = ldexp(1.7, exponent);
        assert_true(fabs(hypot(sin(angle), cos(angle)) - 1) < 1e-15);
    }
    assert_true(fabs(sin(1e13) - -0.28888529481752512) < 1e-16);
}

DIO_SUITE(elementary, cmocka_unit_test(functions_of_one_number_are_right_to_the_last_place),
          cmocka_unit_test(functions_of_two_are_too), cmocka_unit_test(whole_results_are_exact),
          cmocka_unit_test(huge_angles_stay_on_the_circle))

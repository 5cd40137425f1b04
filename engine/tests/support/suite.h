/* suite.h: cmocka, and a way for each test file to enlist itself.
 *
 *     DIO_SUITE(pool, cmocka_unit_test(runs_every_index_once), ...) */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void dio_suite_enlist(const char *name, const struct CMUnitTest *units, size_t count);

#define DIO_SUITE(name, ...)                                          \
    __attribute__((constructor)) static void enlist_##name(void) {    \
        static const struct CMUnitTest tests[] = {__VA_ARGS__};       \
        dio_suite_enlist(#name, tests, sizeof tests / sizeof *tests); \
    }

/* A seeded stream for property tests (splitmix64), uniform from low up to high. */
static inline double test_random(uint64_t *state, double low, double high) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return low + (high - low) * (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

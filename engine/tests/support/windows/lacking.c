/* The tests that cannot pass on Windows, or under Wine, and why. premake5.lua leaves out whole files. */
#include "tests/support/harness.h"
#include "tests/support/test_system.h"

static const struct {
    const char *suite, *test, *reason;
} lacking[] = {
    {"", "", ""},
};

const char *test_system_lacks(const char *suite, const char *test) {
    for (size_t i = 0; i < DIO_COUNT(lacking); i++)
        if (strcmp(lacking[i].suite, suite) == 0 && test_system_matches(lacking[i].test, test))
            return lacking[i].reason;
    return NULL;
}

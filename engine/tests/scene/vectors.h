/* vectors.h: comparing and making up vectors. */
#pragma once
#include "base/math.h"
#include "tests/support/suite.h"

#define assert_at(vector, x, y, z) test_check_near(vector, dio_vec3(x, y, z), __FILE__, __LINE__)
#define assert_near(a, b) test_check_near(a, b, __FILE__, __LINE__)

static inline void test_check_near(vec3s got, vec3s wanted, const char *file, int line) {
    if (glms_vec3_distance(got, wanted) <= 2e-4f * (1 + glms_vec3_norm(wanted)))
        return;
    print_error("(%g, %g, %g) should be (%g, %g, %g)\n", got.x, got.y, got.z, wanted.x, wanted.y, wanted.z);
    _fail(file, line);
}

static inline vec3s test_random_vector(uint64_t *seed, double low, double high) {
    vec3s vector;
    for (int i = 0; i < 3; i++)
        vector.raw[i] = (float)test_random(seed, low, high);
    return vector;
}

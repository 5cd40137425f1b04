#include "base/simd/instruction_set.h"

bool dio_simd_is_supported(dio_simd simd) {
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    if (simd == DIO_SIMD_AVX512)
        return has_avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
    if (simd == DIO_SIMD_AVX2)
        return has_avx2;
#endif
    return simd == DIO_SIMD_AUTO || simd == DIO_SIMD_BASE;
}

dio_simd dio_simd_best(void) {
    return dio_simd_is_supported(DIO_SIMD_AVX512) ? DIO_SIMD_AVX512
           : dio_simd_is_supported(DIO_SIMD_AVX2) ? DIO_SIMD_AVX2
                                                  : DIO_SIMD_BASE;
}

/* instruction_set.h: the builds of the vector code, and which of them this processor can run.
 *
 * Every folder named `kernels` is compiled once for each set, and is reached through a table of functions. */
#pragma once
#include <stdbool.h>

typedef enum { DIO_SIMD_AUTO, DIO_SIMD_AVX512, DIO_SIMD_AVX2, DIO_SIMD_BASE } dio_simd;

bool dio_simd_is_supported(dio_simd simd);
/* The widest set that this processor has. */
dio_simd dio_simd_best(void);

/* Declares each set's table, and dio_NAME_for(simd), which chooses among them. */
#ifdef __x86_64__
#define DIO_KERNEL_TABLES(type, name)                                      \
    extern const type dio_base_##name, dio_avx2_##name, dio_avx512_##name; \
    static inline const type *dio_##name##_for(dio_simd simd) {            \
        simd = simd == DIO_SIMD_AUTO ? dio_simd_best() : simd;             \
        return simd == DIO_SIMD_BASE   ? &dio_base_##name                  \
               : simd == DIO_SIMD_AVX2 ? &dio_avx2_##name                  \
                                       : &dio_avx512_##name;               \
    }
#else
#define DIO_KERNEL_TABLES(type, name)                           \
    extern const type dio_base_##name;                          \
    static inline const type *dio_##name##_for(dio_simd simd) { \
        return &dio_base_##name;                                \
    }
#endif

/* In a kernel's source: the name of the table that it defines. */
#define DIO_KERNEL_TABLE(name) DIO_TABLE_OF_SET(DIO_KERNEL_SET, name)
#define DIO_TABLE_OF_SET(set, name) DIO_JOIN_TABLE_NAME(set, name)
#define DIO_JOIN_TABLE_NAME(set, name) dio_##set##_##name

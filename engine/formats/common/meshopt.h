/* meshopt.h: meshoptimizer, loaded on first use. */
#pragma once
#include "platform/library.h"

#include <meshoptimizer.h>

// clang-format off
#define DIO_MESHOPT_FUNCTIONS(F)                                                                 \
    F(meshopt_decodeVertexBuffer) F(meshopt_decodeIndexBuffer) F(meshopt_decodeIndexSequence)    \
    F(meshopt_decodeFilterOct) F(meshopt_decodeFilterQuat) F(meshopt_decodeFilterExp)            \
    F(meshopt_optimizeVertexCacheStrip) F(meshopt_stripifyBound) F(meshopt_stripify)
// clang-format on
DIO_LIBRARY_DECLARE(dio_meshopt, DIO_MESHOPT_FUNCTIONS);

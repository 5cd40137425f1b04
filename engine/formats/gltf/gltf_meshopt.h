/* gltf_meshopt.h: what KHR_meshopt_compression adds to the EXT one, and older meshoptimizers lack. */
#pragma once
#include "formats/gltf/gltf.h"

/* Either version of the attribute stream. The stride is a multiple of 4, up to 256. False if it is damaged.
 */
bool dio_gltf_unpack_attributes(dio_gltf_bytes packed, uint8_t *out, size_t count, size_t stride);
/* From YCoCg to RGBA, with a stride of 4 or 8. */
void dio_gltf_undo_colour_filter(uint8_t *data, size_t count, size_t stride);

/* draco_shim.h: Draco's decoder, which has no C interface.
 *
 * The shim is a library of its own, libdiorama-draco.so, so that only a file which needs it loads Draco and
 * C++. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dio_draco_mesh dio_draco_mesh;

/* NULL if the data is damaged. */
dio_draco_mesh *dio_draco_decode(const void *data, size_t size);
void dio_draco_destroy(void *mesh);
size_t dio_draco_vertex_count(const dio_draco_mesh *mesh);
size_t dio_draco_index_count(const dio_draco_mesh *mesh);
void dio_draco_read_indices(const dio_draco_mesh *mesh, uint32_t *indices);
/* Writes `width` numbers a vertex, up to 4. Integers are not normalised. False if there is no such attribute.
 */
bool dio_draco_read_attribute(const dio_draco_mesh *mesh, uint32_t id, size_t width, float *numbers);

#ifdef __cplusplus
}
#endif

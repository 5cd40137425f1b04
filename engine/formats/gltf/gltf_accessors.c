/* gltf_accessors.c: the numbers behind a glTF accessor, however they are packed. */
#include "formats/gltf/gltf.h"

#include "formats/gltf/draco_shim.h"
#include "platform/library.h"

#include <string.h>

// clang-format off
#define DRACO_FUNCTIONS(F)                                                                      \
    F(dio_draco_decode) F(dio_draco_destroy) F(dio_draco_vertex_count) F(dio_draco_index_count) \
    F(dio_draco_read_indices) F(dio_draco_read_attribute)
// clang-format on
DIO_LIBRARY(dio_draco, "libdiorama-draco.so", DRACO_FUNCTIONS);

/* How elements lie in a buffer view. */
typedef struct packing {
    const uint8_t *data;
    size_t type, width, stride;
} packing;

/* 0 for an unknown type. */
static size_t component_bytes(size_t type) {
    return type == DIO_GLTF_BYTE || type == DIO_GLTF_UNSIGNED_BYTE     ? 1
           : type == DIO_GLTF_SHORT || type == DIO_GLTF_UNSIGNED_SHORT ? 2
           : type == DIO_GLTF_UNSIGNED_INT || type == DIO_GLTF_FLOAT   ? 4
                                                                       : 0;
}

/* 0 for a type that nothing uses. */
static size_t width_of(const json_t *accessor) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    for (size_t i = 0; i < DIO_COUNT(types); i++)
        if (!strcmp(dio_gltf_text(accessor, "type"), types[i]))
            return i < 4 ? i + 1 : 16;
    return 0;
}

/* `place` names the view, and `form` the type of component. */
static bool find_elements(dio_gltf *gltf, size_t accessor, const json_t *place, const json_t *form,
                          size_t count, packing *found) {
    dio_gltf_bytes view;
    if (!dio_gltf_view(gltf, place, &view))
        return false;
    found->type = dio_gltf_size(form, "componentType", 0);
    size_t size = found->width * component_bytes(found->type), offset = dio_gltf_size(place, "byteOffset", 0);
    size_t stride =
        dio_gltf_size(dio_gltf_item(gltf->document, "bufferViews", place, "bufferView"), "byteStride", 0);
    found->stride = DIO_MAX(stride, size);
    if (!size || !count || offset + size > view.size ||
        count - 1 > (view.size - offset - size) / found->stride)
        return DIO_GLTF_REFUSE(gltf, "accessor %zu has a count that its data cannot hold", accessor);
    found->data = view.data + offset;
    return true;
}

#define UNPACK_AS(stored, wanted)                                                         \
    for (size_t i = 0; i < count; i++)                                                    \
        for (size_t k = 0; k < from.width; k++) {                                         \
            stored value;                                                                 \
            memcpy(&value, from.data + i * from.stride + k * sizeof value, sizeof value); \
            ((wanted *)out)[i * from.width + k] = (wanted)value;                          \
        }

/* Writes uint32_t for indices, and otherwise floats. */
static void unpack(packing from, size_t count, bool as_indices,
                   void *out) { // NOLINT(readability-function-cognitive-complexity)
    if (as_indices && component_bytes(from.type) == 1)
        UNPACK_AS(uint8_t, uint32_t)
    else if (as_indices && component_bytes(from.type) == 2)
        UNPACK_AS(uint16_t, uint32_t)
    else if (as_indices)
        UNPACK_AS(uint32_t, uint32_t)
    else if (from.type == DIO_GLTF_FLOAT)
        UNPACK_AS(float, float)
    else if (from.type == DIO_GLTF_BYTE)
        UNPACK_AS(int8_t, float)
    else if (from.type == DIO_GLTF_UNSIGNED_BYTE)
        UNPACK_AS(uint8_t, float)
    else if (from.type == DIO_GLTF_SHORT)
        UNPACK_AS(int16_t, float)
    else if (from.type == DIO_GLTF_UNSIGNED_SHORT)
        UNPACK_AS(uint16_t, float)
    else
        UNPACK_AS(uint32_t, float)
}

static void normalise(const json_t *accessor, float *numbers, size_t count) {
    size_t type = dio_gltf_size(accessor, "componentType", 0);
    if (!json_is_true(json_object_get(accessor, "normalized")) || type == DIO_GLTF_FLOAT)
        return;
    float greatest =
        ldexpf(1, 8 * (int)component_bytes(type) - (type == DIO_GLTF_BYTE || type == DIO_GLTF_SHORT)) - 1;
    for (size_t i = 0; i < count; i++)
        numbers[i] = DIO_MAX(numbers[i] / greatest, -1);
}

static bool apply_sparse(dio_gltf *gltf, size_t number, const json_t *accessor, dio_gltf_array array,
                         bool as_indices, uint8_t *out) {
    const json_t *sparse = json_object_get(accessor, "sparse"), *places = json_object_get(sparse, "indices");
    size_t count = dio_gltf_size(sparse, "count", 0);
    packing indices = {.width = 1}, values = {.width = array.width};
    if (!find_elements(gltf, number, places, places, count, &indices) ||
        !find_elements(gltf, number, json_object_get(sparse, "values"), accessor, count, &values))
        return false;
    for (size_t i = 0; i < count; i++, indices.data += indices.stride, values.data += values.stride) {
        uint32_t index;
        unpack(indices, 1, true, &index);
        if (index >= array.count)
            return DIO_GLTF_REFUSE(gltf, "sparse accessor %zu sets element %u of %zu", number, index,
                                   array.count);
        unpack(values, 1, as_indices, out + index * array.width * sizeof(float));
    }
    return true;
}

static void *allocate_numbers(dio_gltf *gltf, size_t count) {
    return dio_gltf_count_bytes(gltf, (double)count * sizeof(float))
               ? DIO_ARENA_NEW(gltf->arena, float, count)
               : NULL;
}

static bool read_accessor(dio_gltf *gltf, size_t number, const json_t *accessor, bool as_indices,
                          dio_gltf_array *result) {
    enum { BEST_COMPRESSION = 1000 }; /* of a sparse accessor with no view */
    dio_gltf_array array = {.count = dio_gltf_size(accessor, "count", 0), .width = width_of(accessor)};
    packing all = {.width = array.width};
    bool has_view = json_object_get(accessor, "bufferView"), is_sparse = json_object_get(accessor, "sparse");
    if (!array.width ||
        (as_indices && (array.width > 1 || dio_gltf_size(accessor, "componentType", 0) == DIO_GLTF_FLOAT)))
        return DIO_GLTF_REFUSE(gltf, "accessor %zu is of the wrong type", number);
    if (!has_view && (!array.count || (double)array.count > gltf->stored_bytes * BEST_COMPRESSION))
        return DIO_GLTF_REFUSE(gltf, "accessor %zu has a count that its data cannot hold", number);
    if (has_view && !find_elements(gltf, number, accessor, accessor, array.count, &all))
        return false;

    bool is_ready = all.type == (as_indices ? DIO_GLTF_UNSIGNED_INT : DIO_GLTF_FLOAT) && !is_sparse &&
                    all.stride == array.width * sizeof(float) && (uintptr_t)all.data % sizeof(float) == 0;
    void *out = is_ready ? (void *)all.data : allocate_numbers(gltf, array.count * array.width);
    if (out && has_view && !is_ready)
        unpack(all, array.count, as_indices, out);
    if (!out || (is_sparse && !apply_sparse(gltf, number, accessor, array, as_indices, out)))
        return false;
    if (!as_indices)
        normalise(accessor, out, array.count * array.width);
    array.numbers = out;
    *result = array;
    return true;
}

static bool read_member(dio_gltf *gltf, const json_t *object, const char *key, bool as_indices,
                        dio_gltf_array *array) {
    *array = (dio_gltf_array){0};
    if (!json_object_get(object, key))
        return true;
    const json_t *accessor = dio_gltf_require(gltf, "accessors", object, key);
    if (!accessor)
        return false;
    size_t number = dio_gltf_size(object, key, 0);
    dio_gltf_array *kept = &(as_indices ? gltf->index_accessors : gltf->accessors)[number];
    bool ok = kept->numbers || read_accessor(gltf, number, accessor, as_indices, kept);
    *array = *kept;
    return ok;
}

bool dio_gltf_numbers(dio_gltf *gltf, const json_t *object, const char *key, dio_gltf_array *array) {
    return read_member(gltf, object, key, false, array);
}

static bool read_indices(dio_gltf *gltf, const json_t *object, const char *key, dio_gltf_array *array) {
    return read_member(gltf, object, key, true, array);
}

/* ---- Primitives ---- */

bool dio_gltf_open_primitive(dio_gltf *gltf, const json_t *json, dio_gltf_primitive *primitive) {
    const json_t *draco = dio_gltf_extension(json, "KHR_draco_mesh_compression");
    *primitive = (dio_gltf_primitive){.json = json, .draco_ids = json_object_get(draco, "attributes")};
    if (!draco)
        return read_indices(gltf, json, "indices", &primitive->indices);
    const char *failure = dio_draco_load();
    if (failure)
        return DIO_GLTF_REFUSE(gltf, "it is compressed, so %s", failure);
    dio_gltf_bytes packed;
    if (!dio_gltf_view(gltf, draco, &packed))
        return false;
    primitive->draco = dio_arena_defer(gltf->arena, dio_draco.dio_draco_destroy,
                                       dio_draco.dio_draco_decode(packed.data, packed.size));
    if (!primitive->draco)
        return DIO_GLTF_REFUSE(gltf, "the Draco data of buffer view %zu is damaged",
                               dio_gltf_size(draco, "bufferView", 0));
    size_t count = dio_draco.dio_draco_index_count(primitive->draco);
    uint32_t *indices = allocate_numbers(gltf, count);
    if (indices)
        dio_draco.dio_draco_read_indices(primitive->draco, indices);
    primitive->indices = (dio_gltf_array){.indices = indices, count, 1};
    return indices != NULL;
}

bool dio_gltf_attribute(dio_gltf *gltf, const dio_gltf_primitive *primitive, const char *name,
                        dio_gltf_array *array) {
    const json_t *attributes = json_object_get(primitive->json, "attributes");
    if (!json_object_get(primitive->draco_ids, name))
        return dio_gltf_numbers(gltf, attributes, name, array);
    const json_t *accessor = dio_gltf_require(gltf, "accessors", attributes, name);
    size_t count = dio_draco.dio_draco_vertex_count(primitive->draco), width = DIO_MIN(width_of(accessor), 4);
    float *numbers = accessor ? allocate_numbers(gltf, count * width) : NULL;
    if (!numbers)
        return false;
    if (!dio_draco.dio_draco_read_attribute(
            primitive->draco, (uint32_t)dio_gltf_size(primitive->draco_ids, name, 0), width, numbers))
        return DIO_GLTF_REFUSE(gltf, "its Draco data lacks the attribute %s", name);
    normalise(accessor, numbers, count * width);
    *array = (dio_gltf_array){.numbers = numbers, count, width};
    return true;
}

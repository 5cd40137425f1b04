/* gltf_accessors.c: the numbers behind a glTF accessor, however they are packed. */
#include "formats/gltf/gltf.h"

#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT };

size_t dio_gltf_component_bytes(const json_t *object) {
    double type = dio_gltf_number(object, "componentType");
    return type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
}

size_t dio_gltf_width(const json_t *accessor) {
    const char *type = dio_gltf_text(accessor, "type");
    size_t side = strlen(type) == 4 ? DIO_CLAMP(type[3] - '0', 1, 4) : 1;
    return type[0] == 'M' ? side * side : side;
}

/* Elements in a buffer view. */
typedef struct packing {
    const uint8_t *data;
    size_t stride, bytes;
    bool is_float, is_signed, is_normalised;
} packing;

/* `place` names the view, and `form` the type. */
static packing packing_of(const dio_import *import, const json_t *document, const json_t *place,
                          const json_t *form) {
    const json_t *view = dio_gltf_item(document, "bufferViews", json_object_get(place, "bufferView"));
    const json_t *buffer = dio_gltf_item(document, "buffers", json_object_get(view, "buffer"));
    double type = dio_gltf_number(form, "componentType");
    size_t bytes = dio_gltf_component_bytes(form);
    return (packing){
        .data = dio_import_find_side_file(import, dio_gltf_text(buffer, "uri"))->data +
                (size_t)dio_gltf_number(view, "byteOffset") + (size_t)dio_gltf_number(place, "byteOffset"),
        .stride = (size_t)fmin(
            fmax(dio_gltf_number(view, "byteStride"), (double)(bytes * dio_gltf_width(form))), UINT32_MAX),
        .bytes = bytes,
        .is_float = type == DIO_GLTF_FLOAT,
        .is_signed = type == BYTE || type == SHORT,
        .is_normalised = json_is_true(json_object_get(form, "normalized")),
    };
}

static double unpack(const packing *from, size_t element, size_t component) {
    union {
        uint32_t whole;
        float real;
    } bits = {0};
    memcpy(&bits, from->data + element * from->stride + component * from->bytes, from->bytes);
    if (from->is_float)
        return bits.real;
    double range = (double)(1ULL << 8 * from->bytes), value = bits.whole;
    if (from->is_signed && value >= range / 2)
        value -= range;
    return from->is_normalised ? fmax(value / (from->is_signed ? range / 2 - 1 : range - 1), -1) : value;
}

static void unpack_element(const packing *from, size_t element, size_t width, float *numbers) {
    for (size_t i = 0; i < width; i++)
        numbers[i] = (float)unpack(from, element, i);
}

float *dio_gltf_read(dio_import *import, const json_t *document, const json_t *accessor) {
    size_t count = (size_t)dio_gltf_number(accessor, "count"), width = dio_gltf_width(accessor);
    float *numbers = DIO_NEW(float, count *width);
    if (json_object_get(accessor, "bufferView")) {
        packing all = packing_of(import, document, accessor, accessor);
        for (size_t i = 0; i < count; i++)
            unpack_element(&all, i, width, numbers + i * width);
    }
    const json_t *sparse = json_object_get(accessor, "sparse"), *places = json_object_get(sparse, "indices");
    if (!sparse)
        return numbers;
    packing indices = packing_of(import, document, places, places);
    packing values = packing_of(import, document, json_object_get(sparse, "values"), accessor);
    for (size_t i = 0, changes = (size_t)dio_gltf_number(sparse, "count"); i < changes; i++) {
        double index = unpack(&indices, i, 0);
        if (!(index >= 0 && index < (double)count)) {
            dio_refuse(import->load, import->source, "a sparse accessor sets element %.0f of %zu", index,
                       count);
            free(numbers);
            return NULL;
        }
        unpack_element(&values, i, width, numbers + (size_t)index * width);
    }
    return numbers;
}

void dio_gltf_store(dio_import *import, json_t *document, json_t *accessor,
                    float *numbers) { // NOLINT(readability-non-const-parameter)
    size_t size = (size_t)dio_gltf_number(accessor, "count") * dio_gltf_width(accessor) * sizeof *numbers;
    json_t *uri =
        json_sprintf(DIO_SIDE_FILE, dio_import_side_file(import, (dio_bytes){(uint8_t *)numbers, size}));
    json_t *buffer = dio_gltf_append(document, "buffers",
                                     json_pack("{so sI}", "uri", uri, "byteLength", (json_int_t)size));
    json_t *view = dio_gltf_append(document, "bufferViews",
                                   json_pack("{so sI}", "buffer", buffer, "byteLength", (json_int_t)size));
    json_object_update_new(accessor, json_pack("{so si si sb}", "bufferView", view, "byteOffset", 0,
                                               "componentType", DIO_GLTF_FLOAT, "normalized", false));
    json_object_del(accessor, "sparse");
}

/* One that has no data of its own and is not sparse belongs to Draco. */
static bool widen(dio_import *import, json_t *document, json_t *attributes, double *total) {
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        json_t *accessor = dio_gltf_item(document, "accessors", json_object_iter_value(at));
        bool is_packed = json_object_get(accessor, "bufferView") &&
                         dio_gltf_number(accessor, "componentType") != DIO_GLTF_FLOAT;
        if (!strncmp(json_object_iter_key(at), "JOINT", 5) ||
            !(is_packed || json_object_get(accessor, "sparse")))
            continue;
        *total += dio_gltf_number(accessor, "count") * (double)(dio_gltf_width(accessor) * sizeof(float));
        if (*total > DIO_MAX_FILE_BYTES)
            return dio_refuse(import->load, import->source,
                              "its attributes unpack to more than the limit of 1 GiB");
        float *numbers = dio_gltf_read(import, document, accessor);
        if (!numbers)
            return false;
        dio_gltf_store(import, document, accessor, numbers);
    }
    return true;
}

bool dio_gltf_widen_attributes(dio_import *import, json_t *document) {
    double total = 0;
    bool ok = true;
    DIO_GLTF_EACH (mesh, document, "meshes")
        DIO_GLTF_EACH (primitive, mesh, "primitives") {
            ok = ok && widen(import, document, json_object_get(primitive, "attributes"), &total);
            DIO_GLTF_EACH (target, primitive, "targets")
                ok = ok && widen(import, document, target, &total);
        }
    return ok;
}

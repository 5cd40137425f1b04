/* glb_document.c: the lists of a glTF document, its buffer, and the container around the two. */
#include "formats/gltf/glb_writer.h"

#include <string.h>

int dio_glb_recall(const dio_glb *glb, const char *description) {
    uint32_t index = dio_names_get(glb->known, description);
    return index == DIO_NOT_FOUND ? DIO_NONE : (int)index;
}

int dio_glb_remember(dio_glb *glb, const char *description, int index) {
    dio_names_set(glb->known, description, (uint32_t)index);
    return index;
}

int dio_glb_add(dio_glb *glb, const char *list, json_t *item) {
    char *text = json_dumps(item, JSON_COMPACT), *description = dio_format("%s %s", list, text);
    int index = dio_glb_recall(glb, description);
    if (index == DIO_NONE)
        index = dio_glb_remember(glb, description, dio_gltf_append(glb->document, list, json_incref(item)));
    json_decref(item);
    free(description);
    free(text);
    return index;
}

static bool view_holds(const dio_glb *glb, int index, const void *bytes, size_t size) {
    const json_t *view = json_array_get(json_object_get(glb->document, "bufferViews"), (size_t)index);
    return !memcmp(glb->binary.items + json_integer_value(json_object_get(view, "byteOffset")), bytes, size);
}

int dio_glb_add_view(dio_glb *glb, const void *bytes, size_t size, int use) {
    char description[64];
    snprintf(description, sizeof description, "view %x %zu %d", dio_hash_bytes(bytes, size), size, use);
    int index = dio_glb_recall(glb, description);
    if (index != DIO_NONE && view_holds(glb, index, bytes, size))
        return index;
    size_t start = glb->binary.count;
    DIO_ARENA_RESIZE(&glb->arena, glb->binary, start + (size + 3) / 4 * 4);
    memcpy(glb->binary.items + start, bytes, size);
    memset(glb->binary.items + start + size, 0, glb->binary.count - start - size);
    json_t *view =
        json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength", (json_int_t)size);
    return dio_glb_remember(glb, description, dio_gltf_append(glb->document, "bufferViews", view));
}

static void add_bounds(json_t *accessor, const float *numbers, size_t count, size_t width) {
    float least[3] = {INFINITY, INFINITY, INFINITY}, greatest[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count * width; i++) {
        least[i % width] = fminf(least[i % width], numbers[i]);
        greatest[i % width] = fmaxf(greatest[i % width], numbers[i]);
    }
    json_object_set_new(accessor, "min", dio_glb_numbers(least, width));
    json_object_set_new(accessor, "max", dio_glb_numbers(greatest, width));
}

int dio_glb_add_accessor(dio_glb *glb, const void *elements, size_t count, dio_glb_layout layout) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    size_t element_size = (size_t)layout.width * (layout.component == DIO_GLTF_UNSIGNED_SHORT ? 2 : 4);
    int view = dio_glb_add_view(glb, elements, count * element_size, layout.target * 100 + (int)element_size);
    json_t *json = json_array_get(json_object_get(glb->document, "bufferViews"), (size_t)view);
    if (layout.target)
        json_object_set_new(json, "target", json_integer(layout.target));
    if (layout.target == DIO_GLB_VERTICES)
        json_object_set_new(json, "byteStride", json_integer((json_int_t)element_size));
    json_t *accessor = json_pack("{si si sI ss}", "bufferView", view, "componentType", layout.component,
                                 "count", (json_int_t)count, "type", types[layout.width]);
    if (layout.has_bounds)
        add_bounds(accessor, elements, count, (size_t)layout.width);
    return dio_glb_add(glb, "accessors", accessor);
}

json_t *dio_glb_member(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *dio_glb_extension(dio_glb *glb, json_t *object, const char *name) {
    if (dio_glb_recall(glb, name) == DIO_NONE)
        dio_glb_remember(glb, name, dio_gltf_append(glb->document, "extensionsUsed", json_string(name)));
    return dio_glb_member(dio_glb_member(object, "extensions"), name);
}

json_t *dio_glb_numbers(const float *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real(isfinite(numbers[i]) ? numbers[i] + 0.0f : 0));
    return array;
}

void dio_glb_name(json_t *object, const char *name) {
    if (name && *name)
        json_object_set_new(object, "name", json_string(name));
}

bool dio_glb_write(dio_glb *glb, FILE *stream) {
    size_t size = glb->binary.count;
    dio_gltf_append(glb->document, "buffers", json_pack("{sI}", "byteLength", (json_int_t)size));
    char *text = dio_arena_adopt(&glb->arena, json_dumps(glb->document, JSON_COMPACT));
    size_t length = text ? strlen(text) : 0, padded = (length + 3) / 4 * 4,
           total = 12 + 8 + padded + 8 + size;
    if (!text || total > UINT32_MAX)
        return dio_save_refuse(glb->save, "the model is larger than the 4 GiB that this format holds");
    fputs("glTF", stream);
    dio_put_u32(stream, 2);
    dio_put_u32(stream, (uint32_t)total);
    dio_put_u32(stream, (uint32_t)padded);
    fprintf(stream, "JSON%s%*s", text, (int)(padded - length), "");
    dio_put_u32(stream, (uint32_t)size);
    fwrite("BIN", 1, 4, stream);
    fwrite(glb->binary.items, 1, size, stream);
    return true;
}

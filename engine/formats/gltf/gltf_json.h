/* gltf_json.h: the members of a glTF document, and its constants. Any object may be NULL. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    DIO_GLTF_BYTE = 5120,
    DIO_GLTF_UNSIGNED_BYTE,
    DIO_GLTF_SHORT,
    DIO_GLTF_UNSIGNED_SHORT,
    DIO_GLTF_UNSIGNED_INT = 5125,
    DIO_GLTF_FLOAT,
    DIO_GLTF_NEAREST = 9728,
    DIO_GLTF_LINEAR,
    DIO_GLTF_REPEAT = 10497,
    DIO_GLTF_CLAMP_TO_EDGE = 33071,
    DIO_GLTF_MIRRORED_REPEAT = 33648,
};

/* Too large to be any index, count or offset, and small enough for sums of them not to overflow. */
#define DIO_GLTF_INVALID ((size_t)UINT32_MAX)

static inline size_t dio_gltf_as_size(const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < UINT32_MAX && number == (double)(uint32_t)number ? (size_t)number
                                                                                    : DIO_GLTF_INVALID;
}

static inline size_t dio_gltf_size(const json_t *object, const char *key, size_t absent) {
    const json_t *value = json_object_get(object, key);
    return value ? dio_gltf_as_size(value) : absent;
}

static inline float dio_gltf_number(const json_t *object, const char *key, float absent) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? (float)json_number_value(value) : absent;
}

/* Leaves the numbers alone unless the member is an array of that many. */
static inline bool dio_gltf_vector(const json_t *object, const char *key, float *numbers, size_t count) {
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; json_array_size(array) == count && i < count; i++)
        numbers[i] = (float)json_number_value(json_array_get(array, i));
    return json_array_size(array) == count;
}

/* The member if it is a string, and otherwise "". */
static inline const char *dio_gltf_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline const json_t *dio_gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

static inline size_t dio_gltf_count(const json_t *object, const char *list) {
    return json_array_size(json_object_get(object, list));
}

/* The item of the owner's list that the object's member names, or NULL. */
static inline const json_t *dio_gltf_item(const json_t *owner, const char *list, const json_t *object,
                                          const char *key) {
    return json_array_get(json_object_get(owner, list), dio_gltf_size(object, key, DIO_GLTF_INVALID));
}

/* Appends to one of the document's lists, and returns the item's index. */
static inline int dio_gltf_append(json_t *document, const char *list, json_t *item) {
    if (!json_is_array(json_object_get(document, list)))
        json_object_set_new(document, list, json_array());
    json_array_append_new(json_object_get(document, list), item);
    return (int)dio_gltf_count(document, list) - 1;
}

/* Loops over the array that is the object's member `key`, if there is one, with `item_index` as its counter.
 */
#define DIO_GLTF_EACH(item, object, key)                                                            \
    for (size_t item##_index = 0; item##_index < dio_gltf_count(object, key); item##_index++)       \
        for (const json_t *item = json_array_get(json_object_get(object, key), item##_index); item; \
             item = NULL)

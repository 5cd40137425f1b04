/* gltf_check.h: the counts and ranges in a glTF document that assimp takes on trust. */
#pragma once
#include "formats/assimp/import.h"

#include <jansson.h>

/* Each buffer's byteLength must already be known to be there. `bytes` is their sum. */
bool dio_gltf_check(dio_import *import, const json_t *document, double bytes);

static inline double dio_gltf_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* The item of the document's list that `index` stands for, or NULL. */
static inline json_t *dio_gltf_item(const json_t *document, const char *list, const json_t *index) {
    return json_is_integer(index) ? json_array_get(json_object_get(document, list), json_integer_value(index))
                                  : NULL;
}

/* The member if it is a string, and otherwise "". */
static inline const char *dio_gltf_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Loops over the array that is the object's member `key`, if there is one. */
#define DIO_GLTF_EACH(item, object, key)                                                        \
    for (size_t item##_index = 0; item##_index < json_array_size(json_object_get(object, key)); \
         item##_index++)                                                                        \
        for (json_t *item = json_array_get(json_object_get(object, key), item##_index); item; item = NULL)

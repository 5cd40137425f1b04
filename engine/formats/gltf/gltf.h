/* gltf.h: a glTF document on its way to assimp. Shared by read_gltf.c and the gltf_*.c files. */
#pragma once
#include "formats/assimp/import.h"

#include <jansson.h>

enum { DIO_GLTF_FLOAT = 5126, DIO_GLTF_NEAREST = 9728, DIO_GLTF_LINEAR = 9729 };

/* Checks the counts and ranges that assimp takes on trust. Each buffer must already be a side file that holds
 * its byteLength; `bytes` is their sum. The functions below need a checked document. */
bool dio_gltf_check(dio_import *import, const json_t *document, double bytes);

/* Numbers in one element of an accessor, and bytes in one number of it or of its sparse indices. */
size_t dio_gltf_width(const json_t *accessor);
size_t dio_gltf_component_bytes(const json_t *object);
/* All of an accessor's numbers, for the caller to free; or NULL with an error. */
float *dio_gltf_read(dio_import *import, const json_t *document, const json_t *accessor);
/* Takes over the numbers, and points the accessor at them. */
void dio_gltf_store(dio_import *import, json_t *document, json_t *accessor, float *numbers);
/* assimp misreads attributes that are sparse or not floats, so this stores them again as plain floats. */
bool dio_gltf_widen_attributes(dio_import *import, json_t *document);

/* Fills in the import's nodes and its model's weights and clips, and renames each node by its number. */
bool dio_gltf_read_nodes(dio_import *import, json_t *document);

/* Appends to one of the document's lists, and returns the item's index. */
static inline json_t *dio_gltf_append(json_t *document, const char *list, json_t *item) {
    if (!json_is_array(json_object_get(document, list)))
        json_object_set_new(document, list, json_array());
    json_array_append_new(json_object_get(document, list), item);
    return json_integer((json_int_t)json_array_size(json_object_get(document, list)) - 1);
}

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

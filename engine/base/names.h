/* names.h: a hash map from strings to numbers. All zero is an empty map. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DIO_NOT_FOUND UINT32_MAX

typedef struct dio_name_entry {
    char *name; /* NULL in an unused entry */
    uint32_t hash, value;
} dio_name_entry;

typedef struct dio_names {
    dio_name_entry *entries; /* `capacity` of them, in no useful order */
    size_t count, capacity;
} dio_names;

uint32_t dio_hash_bytes(const void *bytes, size_t size);

/* The name's value, or DIO_NOT_FOUND. */
uint32_t dio_names_get(const dio_names *names, const char *name);
/* Adds the name or replaces its value. Returns the map's own copy, which lasts until it is removed. */
const char *dio_names_set(dio_names *names, const char *name, uint32_t value);
void dio_names_remove(dio_names *names, const char *name);
/* The name that `word` is most likely a misspelling of, or NULL. */
const char *dio_names_nearest(const dio_names *names, const char *word);
void dio_names_free(dio_names *names);

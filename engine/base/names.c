/* Open addressing with linear probing, kept at most half full. */
#include "base/names.h"

#include "base/memory.h"
#include "base/nearest.h"

#include <string.h>

/* FNV-1a, folded so that the low bits depend on every byte. */
uint32_t dio_hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return (uint32_t)((hash ^ hash >> 32) * 0x9e3779b97f4a7c15u >> 32);
}

/* The entry that holds the name, or the unused one where it belongs. */
static dio_name_entry *probe(const dio_names *names, const char *name, uint32_t hash) {
    for (size_t at = hash;; at++) {
        dio_name_entry *entry = &names->entries[at & (names->capacity - 1)];
        if (!entry->name || (entry->hash == hash && strcmp(entry->name, name) == 0))
            return entry;
    }
}

static dio_name_entry *find(const dio_names *names, const char *name) {
    dio_name_entry *entry = names->count ? probe(names, name, dio_hash_bytes(name, strlen(name))) : NULL;
    return entry && entry->name ? entry : NULL;
}

static void grow(dio_names *names) {
    dio_names old = *names;
    names->capacity = old.capacity ? old.capacity * 2 : 8;
    names->entries = DIO_NEW(dio_name_entry, names->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].name)
            *probe(names, old.entries[i].name, old.entries[i].hash) = old.entries[i];
    free(old.entries);
}

uint32_t dio_names_get(const dio_names *names, const char *name) {
    const dio_name_entry *entry = find(names, name);
    return entry ? entry->value : DIO_NOT_FOUND;
}

const char *dio_names_set(dio_names *names, const char *name, uint32_t value) {
    if (names->count * 2 >= names->capacity)
        grow(names);
    uint32_t hash = dio_hash_bytes(name, strlen(name));
    dio_name_entry *entry = probe(names, name, hash);
    if (!entry->name) {
        *entry = (dio_name_entry){.name = dio_string_copy(name), .hash = hash};
        names->count++;
    }
    entry->value = value;
    return entry->name;
}

void dio_names_remove(dio_names *names, const char *name) {
    dio_name_entry *entry = find(names, name);
    if (!entry)
        return;
    free(entry->name);
    names->count--;

    /* Close the gap, so that no later entry is cut off from where its probe starts. */
    size_t mask = names->capacity - 1, gap = (size_t)(entry - names->entries);
    for (size_t at = (gap + 1) & mask; names->entries[at].name; at = (at + 1) & mask) {
        if (((at - names->entries[at].hash) & mask) >= ((at - gap) & mask)) {
            names->entries[gap] = names->entries[at];
            gap = at;
        }
    }
    names->entries[gap].name = NULL;
}

const char *dio_names_nearest(const dio_names *names, const char *word) {
    dio_nearest nearest = {.word = word};
    for (size_t i = 0; i < names->capacity; i++)
        if (names->entries[i].name)
            dio_nearest_offer(&nearest, names->entries[i].name);
    return nearest.match;
}

void dio_names_free(dio_names *names) {
    for (size_t i = 0; i < names->capacity; i++)
        free(names->entries[i].name);
    free(names->entries);
    *names = (dio_names){0};
}

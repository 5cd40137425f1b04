#include "scene/instances/table.h"

#include "base/memory.h"

/* Multiplying spreads the hash, so that a plain address will do for one. */
static dio_link **bucket(const dio_table *table, uint64_t hash) {
    return &table->buckets[(hash * 0x9e3779b97f4a7c15u >> 32) & (table->capacity - 1)];
}

static void insert(dio_table *table, dio_link *item) {
    dio_link **first = bucket(table, item->hash);
    item->next = *first;
    *first = item;
}

static void grow(dio_table *table) {
    dio_table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 16;
    table->buckets = DIO_NEW(dio_link *, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        for (dio_link *item = old.buckets[i], *next; item; item = next) {
            next = item->next;
            insert(table, item);
        }
    }
    free(old.buckets);
}

dio_link *dio_table_chain(const dio_table *table, uint64_t hash) {
    return table->count ? *bucket(table, hash) : NULL;
}

void dio_table_add(dio_table *table, dio_link *item, uint64_t hash) {
    if (table->count++ == table->capacity)
        grow(table);
    item->hash = hash;
    insert(table, item);
}

void dio_table_remove(dio_table *table, const dio_link *item) {
    dio_link **at = bucket(table, item->hash);
    while (*at != item)
        at = &(*at)->next;
    *at = item->next;
    table->count--;
}

void dio_table_free(dio_table *table) {
    free(table->buckets);
    *table = (dio_table){0};
}

/* table.h: a hash table of items that begin with a link. Their owner hashes, compares and frees them.
 * All zero is an empty table. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct dio_link {
    struct dio_link *next;
    uint64_t hash;
} dio_link;

typedef struct dio_table {
    dio_link **buckets;
    size_t count, capacity;
} dio_table;

/* The start of the chain that holds every item with this hash, among others. */
dio_link *dio_table_chain(const dio_table *table, uint64_t hash);
void dio_table_add(dio_table *table, dio_link *item, uint64_t hash);
void dio_table_remove(dio_table *table, const dio_link *item);
void dio_table_free(dio_table *table);

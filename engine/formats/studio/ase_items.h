/* ase_items.h: the syntax of an ASE file: a tree of `*KEYWORD arguments { items }`. */
#pragma once
#include "formats/common/reading.h"

#include <string.h>

typedef struct dio_ase_item {
    const char *keyword, *arguments; /* in the text; the keyword is without its star */
    uint32_t keyword_length, arguments_length;
    uint32_t span; /* items from this one to the next that is not inside it */
    bool has_block;
} dio_ase_item;

/* Returns an item that holds the whole file, in the load's arena, or NULL with an error. A mesh's lists are
 * nearly all of a file, so each is left as the text of its item's arguments. */
dio_ase_item *dio_ase_parse(dio_load *load, const dio_source *source);

/* Steps `entry` on through such a list, which may be NULL. It starts as zeros. Its keyword is left among its
 * arguments, since comparing it is quicker than finding its end. */
static inline bool dio_ase_next_entry(const dio_ase_item *list, dio_ase_item *entry) {
    if (!list)
        return false;
    const char *end = list->arguments + list->arguments_length,
               *star = entry->keyword ? entry->arguments + entry->arguments_length
                                      : memchr(list->arguments, '*', list->arguments_length);
    if (!star || star++ == end)
        return false;
    const char *next = memchr(star, '*', (size_t)(end - star));
    *entry = (dio_ase_item){star, star, .arguments_length = (uint32_t)((next ? next : end) - star)};
    return true;
}

/* If the entry starts with the keyword, takes that out of its arguments. */
static inline bool dio_ase_take(dio_ase_item *entry, const char *keyword, uint32_t length) {
    if (entry->arguments_length < length || memcmp(entry->keyword, keyword, length) != 0 ||
        (entry->arguments_length > length && entry->keyword[length] > ' '))
        return false;
    entry->arguments += length;
    entry->arguments_length -= length;
    return true;
}

#define DIO_ASE_TAKE(entry, keyword) dio_ase_take(entry, keyword, sizeof(keyword) - 1)
#define DIO_ASE_EACH_ENTRY(entry, list) for (dio_ase_item entry = {0}; dio_ase_next_entry(list, &entry);)

#define DIO_ASE_EACH(child, parent) \
    for (const dio_ase_item *child = (parent) + 1; child < (parent) + (parent)->span; child += child->span)

static inline bool dio_ase_is(const dio_ase_item *item, const char *keyword) {
    return item->keyword_length == strlen(keyword) && !memcmp(item->keyword, keyword, strlen(keyword));
}

/* The first child with the keyword, or NULL. `parent` may be NULL. */
const dio_ase_item *dio_ase_find(const dio_ase_item *parent, const char *keyword);

/* Reads up to `most` numbers among the arguments, passing over labels such as "A:", and returns how many
 * it found. `item` may be NULL. */
int dio_ase_numbers(const dio_ase_item *item, double *numbers, int most);
double dio_ase_number(const dio_ase_item *item, double absent);
/* The quoted argument; empty if `item` is NULL. */
char *dio_ase_string(dio_arena *arena, const dio_ase_item *item);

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

/* Returns an item that holds the whole file, in the load's arena, or NULL with an error. Lists of normals are
 * half of most files and seldom needed, so each is left as the text of its item's arguments. */
dio_ase_item *dio_ase_parse(dio_load *load, const dio_source *source);
/* Reads the item that starts at the star, but not its block. Returns where it ends. */
const char *dio_ase_read_item(const char *star, dio_ase_item *item);

#define DIO_ASE_EACH(child, parent) \
    for (const dio_ase_item *child = (parent) + 1; child < (parent) + (parent)->span; child += child->span)

static inline bool dio_ase_is(const dio_ase_item *item, const char *keyword) {
    return item->keyword_length == strlen(keyword) && !memcmp(item->keyword, keyword, strlen(keyword));
}

/* The first child with the keyword, or NULL; and how many there are. `parent` may be NULL. */
const dio_ase_item *dio_ase_find(const dio_ase_item *parent, const char *keyword);
size_t dio_ase_count(const dio_ase_item *parent, const char *keyword);

/* Reads up to `most` numbers among the arguments, passing over labels such as "A:", and returns how many
 * it found. `item` may be NULL. */
int dio_ase_numbers(const dio_ase_item *item, double *numbers, int most);
double dio_ase_number(const dio_ase_item *item, double absent);
/* The quoted argument; empty if `item` is NULL. */
char *dio_ase_string(dio_arena *arena, const dio_ase_item *item);

#include "render/frame/sort.h"

#include <string.h>

enum { FEW = 24, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(dio_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        dio_keyed item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

static void sort_by_digit(const dio_keyed *from, dio_keyed *to, size_t count, int shift) {
    uint32_t places[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        places[from[i].key >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, before = 0; digit < DIGITS; digit++) {
        uint32_t with_digit = places[digit];
        places[digit] = before;
        before += with_digit;
    }
    for (size_t i = 0; i < count; i++)
        to[places[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

void dio_sort(dio_sorter *sorter) {
    size_t count = sorter->count;
    if (count <= FEW) {
        sort_by_insertion(sorter->items, count);
        return;
    }
    uint32_t varying_bits = 0;
    for (size_t i = 1; i < count; i++)
        varying_bits |= sorter->items[i].key ^ sorter->items[0].key;

    DIO_RESERVE(sorter->spare, count);
    dio_keyed *from = sorter->items, *to = sorter->spare.items;
    for (int shift = 0; shift < 32 && varying_bits >> shift; shift += DIGIT_BITS) {
        sort_by_digit(from, to, count, shift);
        dio_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != sorter->items)
        memcpy(sorter->items, from, count * sizeof *from);
}

void dio_sorter_free(dio_sorter *sorter) {
    DIO_FREE(sorter->spare);
    DIO_FREE(*sorter);
}

#include "formats/common/distinct.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

uint32_t *dio_number_distinct(const void *records, size_t count, size_t size, size_t *distinct_count) {
    const char *bytes = records;
    size_t slot_count = dio_hash_slots(count);
    uint32_t *slots = DIO_NEW(uint32_t, slot_count); /* the index of a value's first record, plus 1 */
    uint32_t *numbers = DIO_NEW(uint32_t, count), distinct = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = 1;
        for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
            uint32_t word;
            memcpy(&word, bytes + i * size + at, sizeof word);
            hash = dio_hash_step(hash, word);
        }
        size_t slot = hash & (slot_count - 1);
        while (slots[slot] && memcmp(bytes + (slots[slot] - 1) * size, bytes + i * size, size) != 0)
            slot = (slot + 1) & (slot_count - 1);
        numbers[i] = slots[slot] ? numbers[slots[slot] - 1] : distinct++;
        if (!slots[slot])
            slots[slot] = (uint32_t)i + 1;
    }
    free(slots);
    if (distinct_count)
        *distinct_count = distinct;
    return numbers;
}

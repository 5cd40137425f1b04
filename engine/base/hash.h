/* hash.h: hashing numbers, and sizing the open-addressed tables that hold them. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Stirs one more word into a hash. Every bit of the result is usable. */
static inline uint64_t dio_hash_step(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

/* A power of two that leaves a third of the slots empty, or more. */
static inline size_t dio_hash_slots(size_t entries) {
    size_t slots = 4;
    while (slots < entries + entries / 2 + 1)
        slots *= 2;
    return slots;
}

static inline uint64_t dio_hash_floats(uint64_t hash, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = dio_hash_step(hash, bits);
    }
    return hash;
}

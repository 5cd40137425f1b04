/* bounced.h: reading a frame's bounced light at a chunk's points. */
#pragma once
#include "render/bounced_light.h"
#include "render/kernels/physical/indirect.h"

enum { PROBE_SLOTS = 1 + DIO_MOST_PROBES };

/* How much of each probe's picture the points reflect. Slot 0 is for the panorama, and the rest follow. */
typedef struct probe_shares {
    uint32_t used[(PROBE_SLOTS + 31) / 32]; /* a bit for each slot; the others hold nothing */
    vfloat slots[PROBE_SLOTS][CHUNK];
} probe_shares;

#define EACH_PROBE_SLOT(slot, shares)                                                            \
    for (unsigned slot##_word = 0; slot##_word < DIO_COUNT((shares)->used); slot##_word++)       \
        for (uint32_t slot##_rest = (shares)->used[slot##_word], slot;                           \
             slot##_rest && (slot = 32 * slot##_word + (unsigned)__builtin_ctz(slot##_rest), 1); \
             slot##_rest &= slot##_rest - 1)

/* Sets the irradiance, and the shares if the points reflect. */
void read_surfels(const dio_pass *pass, const indirect_query *at, vtriple irradiance[CHUNK],
                  probe_shares *shares) KERNEL(read_surfels);

/* Sets one of the reflections, from the probes, and the share of the panorama that is still to be added. */
void read_probes(const dio_bounced_light *light, const indirect_query *at, int reflection,
                 const vtriple irradiance[CHUNK], const probe_shares *shares, vtriple reflected[CHUNK],
                 vfloat panorama_shares[CHUNK]) KERNEL(read_probes);

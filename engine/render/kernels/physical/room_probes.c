/* A reflected ray is followed to the box that stands for the room's walls, and the probe is asked what it
 * sees there. So a reflection stays put as the eye moves, and a rough one is sharper where the wall is near.
 */
#include "render/kernels/physical/bounced.h"
#include "render/kernels/physical/surroundings.h"

/* Over this range of roughness, a reflection becomes just the light that falls on the surface. */
#define FAIRLY_ROUGH 0.5f
#define WHOLLY_ROUGH 0.7f
/* The level whose blur matches a lobe is the logarithm of this times its alpha. */
#define TEXELS_IN_A_LOBE (0.4f * DIO_PROBE_SIDE)

INLINE vtriple along_room(const dio_room_probe *probe, vtriple v) {
    return (vtriple){v.x * probe->room.across.x + v.z * probe->room.across.y, v.y,
                     v.z * probe->room.across.x - v.x * probe->room.across.y};
}

INLINE vfloat distance_to_wall(vfloat from, vfloat direction, float least, float most) {
    vfloat gap = pick(less(direction, splat(0)), from - least, most - from);
    return max(gap, splat(0.02f * (most - least))) / (absolute(direction) + 1e-6f);
}

INLINE vlight read_level(const dio_room_probe *probe, const int32_t offsets[16], vint level, vuv place) {
    vint side = splat_int(DIO_PROBE_SIDE) >> level;
    return filter_light(probe->texels, 4, fetch16_int(offsets, level), side + 2,
                        clamped_texels(place.u * to_float(side) + 1, side + 2),
                        clamped_texels(place.v * to_float(side) + 1, side + 2));
}

INLINE vlight read_probe(const dio_room_probe *probe, const int32_t offsets[16], vtriple position,
                         vtriple direction, vfloat roughness) {
    vtriple offset = subtract3(position, splat3(probe->room.position.raw));
    vtriple from = along_room(probe, offset), way = along_room(probe, direction);
    vfloat distance = min(min(distance_to_wall(from.x, way.x, probe->room.least.x, probe->room.most.x),
                              distance_to_wall(from.y, way.y, probe->room.least.y, probe->room.most.y)),
                          distance_to_wall(from.z, way.z, probe->room.least.z, probe->room.most.z));
    vtriple seen = add_scaled3(offset, direction, distance);
    vfloat nearness = clamp(distance * inverse_root(dot3(seen, seen)), 0.3f, 2);
    vfloat level =
        clamp(logarithm2(max(roughness * roughness * nearness * TEXELS_IN_A_LOBE, splat(1)), splat(1)), 0,
              DIO_PROBE_LEVELS - 1.001f);
    vint sharper = __builtin_convertvector(level, vint);
    vfloat share = level - to_float(sharper);
    vuv place = octahedral_place(seen, 1);
    vlight light = read_level(probe, offsets, sharper, place);
    return any(less(splat(0), share))
               ? mix_light(light, read_level(probe, offsets, sharper + 1, place), share)
               : light;
}

void read_probes(const dio_bounced_light *light, const indirect_query *at, int reflection,
                 const vtriple irradiance[CHUNK], const probe_shares *shares, vtriple reflected[CHUNK],
                 vfloat panorama_shares[CHUNK]) {
    int32_t offsets[16] = {0};
    for (int level = 0; level < DIO_PROBE_LEVELS; level++)
        offsets[level] = dio_probe_level_offset(level);
    for (int i = 0; i < at->count; i++) {
        reflected[i] = same3(splat(0));
        panorama_shares[i] = shares->used[0] & 1 ? shares->slots[0][i] : splat(0);
    }
    EACH_PROBE_SLOT (slot, shares)
        for (int i = 0; i < at->count && slot; i++) {
            vfloat roughness = at->roughness[reflection][i];
            vfloat sharpness = clamp((WHOLLY_ROUGH - roughness) * (1 / (WHOLLY_ROUGH - FAIRLY_ROUGH)), 0, 1);
            vfloat share = shares->slots[slot][i] * sharpness;
            reflected[i] = add_scaled3(reflected[i], irradiance[i], shares->slots[slot][i] - share);
            if (!any(less(splat(0), share)))
                continue;
            vlight seen = read_probe(&light->probes[slot - 1], offsets, at->positions[i],
                                     at->reflections[reflection][i], roughness);
            reflected[i] = add_scaled3(reflected[i], seen.colour, share);
            panorama_shares[i] += seen.backdrop * share;
        }
}

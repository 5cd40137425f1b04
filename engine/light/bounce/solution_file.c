/* A header, and then arrays just as they lie in memory. The file is only ever a saving of time, so one from
 * another version or kind of machine is simply not used. */
#include "light/bounce/solution_file.h"

#include "platform/libc.h"

#include <libdeflate.h>

/* Raise this with any change to what the solver makes. */
enum { METHOD = 4 };

typedef struct header {
    uint64_t key, checksum; /* of all that follows */
    uint32_t surfel_count, probe_count;
    float finest;
    uint32_t unused;
} header;

enum { ARRAYS = 6 };

typedef struct array {
    void *items;
    size_t size;
} array;

static size_t list_arrays(const dio_solution *s, size_t surfels, size_t probes, array arrays[ARRAYS]) {
    arrays[0] = (array){s->cover.surfels.items, surfels * sizeof(dio_surfel)};
    arrays[1] = (array){s->lights, surfels * sizeof(dio_surfel_light)};
    arrays[2] = (array){s->irradiances, surfels * sizeof(dio_rgb)};
    arrays[3] = (array){s->radiance, (DIO_TARGET_SURFELS + surfels) * sizeof(dio_rgb)};
    arrays[4] = (array){s->probes.sites.items, probes * sizeof(dio_probe_site)};
    arrays[5] = (array){s->cover.is_buried.items, surfels * sizeof(bool)};
    size_t size = sizeof(header);
    for (int i = 0; i < ARRAYS; i++)
        size += arrays[i].size;
    return size;
}

static uint64_t checksum_of(const uint8_t *bytes, size_t size) {
    size_t start = offsetof(header, surfel_count);
    return libdeflate_crc32(0, bytes + start, size - start);
}

uint64_t dio_solution_key(uint64_t snapshot_hash) {
    return dio_seed(snapshot_hash, METHOD);
}

void *dio_solution_write(const dio_solution *s, uint64_t key, size_t *size) {
    header head = {key, 0, (uint32_t)s->cover.surfels.count, (uint32_t)s->probes.sites.count, s->cover.finest,
                   0};
    array arrays[ARRAYS];
    *size = list_arrays(s, head.surfel_count, head.probe_count, arrays);
    uint8_t *bytes = DIO_NEW(uint8_t, *size), *next = dio_mempcpy(bytes, &head, sizeof head);
    for (int i = 0; i < ARRAYS; i++)
        next = arrays[i].size ? dio_mempcpy(next, arrays[i].items, arrays[i].size) : next;
    head.checksum = checksum_of(bytes, *size);
    return memcpy(bytes, &head, sizeof head);
}

static bool are_finite(const void *numbers, size_t size) {
    bool all = true;
    for (size_t i = 0; i < size / sizeof(float); i++)
        all &= fabsf(((const float *)numbers)[i]) < 1e30f;
    return all;
}

/* A pack can come from anyone, so a right checksum is no proof. */
static bool is_sound(dio_solution *s, size_t object_count) {
    size_t count = s->cover.surfels.count, probes = s->probes.sites.count;
    bool ok = s->cover.finest > 0 && are_finite(&s->cover.finest, sizeof(float)) &&
              are_finite(s->cover.surfels.items, count * sizeof(dio_surfel)) &&
              are_finite(s->irradiances, count * sizeof(dio_rgb)) &&
              are_finite(s->radiance, (DIO_TARGET_SURFELS + count) * sizeof(dio_rgb));
    for (size_t i = 0; i < count; i++) {
        const dio_surfel *surfel = &s->cover.surfels.items[i];
        ok &= (uint32_t)surfel->wall_count <= DIO_SURFEL_WALLS && surfel->falloff > 0 &&
              surfel->thinness > 0 && (uint32_t)s->lights[i].probe + 1 <= probes &&
              ((const uint8_t *)s->cover.is_buried.items)[i] <= 1 &&
              are_finite(&s->lights[i], offsetof(dio_surfel_light, probe));
    }
    DIO_EACH (site, s->probes.sites)
        ok &= (site->object == DIO_NO_ITEM || site->object < object_count) &&
              are_finite(&site->room, sizeof site->room);
    return ok;
}

dio_solution *dio_solution_read(const void *bytes, size_t size, uint64_t key, const dio_light_state *state,
                                const dio_work *work) {
    header head = {0};
    array arrays[ARRAYS];
    memcpy(&head, bytes, size < sizeof head ? 0 : sizeof head);
    if (head.key != key || head.probe_count > DIO_MOST_PROBES || head.surfel_count > DIO_MOST_SURFELS ||
        size != list_arrays(&(dio_solution){0}, head.surfel_count, head.probe_count, arrays) ||
        head.checksum != checksum_of(bytes, size))
        return NULL;
    dio_solution *s = DIO_NEW(dio_solution, 1);
    s->cover.finest = head.finest;
    DIO_RESIZE(s->cover.surfels, head.surfel_count);
    DIO_RESIZE(s->cover.is_buried, head.surfel_count);
    DIO_RESIZE(s->probes.sites, head.probe_count);
    s->lights = DIO_NEW(dio_surfel_light, head.surfel_count);
    s->irradiances = DIO_NEW(dio_rgb, head.surfel_count);
    s->radiance = DIO_NEW(dio_rgb, DIO_TARGET_SURFELS + (size_t)head.surfel_count);
    list_arrays(s, head.surfel_count, head.probe_count, arrays);
    const uint8_t *next = (const uint8_t *)bytes + sizeof head;
    for (int i = 0; i < ARRAYS; next += arrays[i++].size)
        if (arrays[i].size)
            memcpy(arrays[i].items, next, arrays[i].size);
    if (!is_sound(s, state->tracer.settled->list.count)) {
        dio_solution_destroy(s);
        return NULL;
    }
    dio_solution_restore(s, state, work);
    return s;
}

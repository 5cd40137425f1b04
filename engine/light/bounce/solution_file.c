/* A header, and then arrays just as they lie in memory. The file is only ever a saving of time, so one from
 * another version or kind of machine is simply not used. */
#include "light/bounce/solution_file.h"

#include "platform/libc.h"

#include <libdeflate.h>

/* Raise this with any change to what the solver makes. */
enum { METHOD = 17 };

typedef struct header {
    uint64_t key, checksum; /* of all that follows */
    uint32_t surfel_count, probe_count;
    float finest;
    uint32_t link_count;
} header;

enum { MOST_ARRAYS = 7 };

typedef struct array {
    void *items;
    size_t size;
} array;

typedef struct contents {
    array arrays[MOST_ARRAYS];
} contents;

static size_t size_of(const contents *c) {
    size_t size = sizeof(header);
    for (int i = 0; i < MOST_ARRAYS; i++)
        size += c->arrays[i].size;
    return size;
}

static uint64_t checksum_of(const uint8_t *bytes, size_t size) {
    size_t start = offsetof(header, surfel_count);
    return libdeflate_crc32(0, bytes + start, size - start);
}

uint64_t dio_solution_key(uint64_t snapshot_hash) {
    return dio_seed(snapshot_hash, METHOD);
}

static header header_of(const dio_solution *s, uint64_t key) {
    return (header){
        key, 0, (uint32_t)s->cover.surfels.count, (uint32_t)s->probes.sites.count, s->cover.finest, 0};
}

static void *join(header head, contents c, size_t *size) {
    *size = size_of(&c);
    uint8_t *bytes = DIO_NEW(uint8_t, *size), *next = dio_mempcpy(bytes, &head, sizeof head);
    for (int i = 0; i < MOST_ARRAYS; i++)
        next = c.arrays[i].size ? dio_mempcpy(next, c.arrays[i].items, c.arrays[i].size) : next;
    head.checksum = checksum_of(bytes, *size);
    return memcpy(bytes, &head, sizeof head);
}

static bool is_whole(const void *bytes, size_t size, uint64_t key,
                     contents (*list)(const dio_solution *s, const header *head), header *head) {
    if (size < sizeof *head)
        return false;
    memcpy(head, bytes, sizeof *head);
    contents c = list(&(dio_solution){0}, head);
    return head->key == key && head->probe_count <= DIO_MOST_PROBES &&
           head->surfel_count <= DIO_MOST_SURFELS && size == size_of(&c) &&
           head->checksum == checksum_of(bytes, size);
}

static void split(const uint8_t *bytes, contents c) {
    bytes += sizeof(header);
    for (int i = 0; i < MOST_ARRAYS; bytes += c.arrays[i++].size)
        if (c.arrays[i].size)
            memcpy(c.arrays[i].items, bytes, c.arrays[i].size);
}

static bool are_finite(const void *numbers, size_t size) {
    bool all = true;
    for (size_t i = 0; i < size / sizeof(float); i++)
        all &= fabsf(((const float *)numbers)[i]) < 1e30f;
    return all;
}

/* What a picture needs */

static contents list_lights(const dio_solution *s, const header *head) {
    size_t count = head->surfel_count;
    return (contents){{{s->cover.surfels.items, count * sizeof(dio_surfel)},
                       {s->lights, count * sizeof(dio_surfel_light)},
                       {s->irradiances, count * sizeof(dio_rgb)},
                       {s->radiance, (DIO_TARGET_SURFELS + count) * sizeof(dio_rgb)},
                       {s->probes.sites.items, head->probe_count * sizeof(dio_probe_site)},
                       {s->cover.standings.items, count}}};
}

void *dio_solution_write(const dio_solution *s, uint64_t key, size_t *size) {
    header head = header_of(s, key);
    return join(head, list_lights(s, &head), size);
}

static bool is_standing(uint8_t byte) {
    return byte == DIO_SURFEL_BURIED || byte == DIO_SURFEL_LEAFY || byte == DIO_SURFEL_IN_CAVITY ||
           byte == DIO_SURFEL_SOLID;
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
              is_standing(s->cover.standings.items[i]) &&
              are_finite(&s->lights[i], offsetof(dio_surfel_light, probe));
    }
    DIO_EACH (site, s->probes.sites)
        ok &= (site->object == DIO_NO_ITEM || site->object < object_count) &&
              are_finite(&site->room, sizeof site->room);
    return ok;
}

dio_solution *dio_solution_read(const void *bytes, size_t size, uint64_t key, const dio_light_state *state,
                                const dio_work *work) {
    header head;
    if (!is_whole(bytes, size, key, list_lights, &head))
        return NULL;
    dio_solution *s = DIO_NEW(dio_solution, 1);
    s->cover.finest = head.finest;
    DIO_RESIZE(s->cover.surfels, head.surfel_count);
    DIO_RESIZE(s->cover.standings, head.surfel_count);
    DIO_RESIZE(s->probes.sites, head.probe_count);
    s->lights = DIO_NEW(dio_surfel_light, head.surfel_count);
    s->irradiances = DIO_NEW(dio_rgb, head.surfel_count);
    s->radiance = DIO_NEW(dio_rgb, DIO_TARGET_SURFELS + (size_t)head.surfel_count);
    split(bytes, list_lights(s, &head));
    if (!is_sound(s, state->tracer.settled->list.count)) {
        dio_solution_destroy(s);
        return NULL;
    }
    dio_solution_restore(s, state, work);
    return s;
}

/* What following needs */

static contents list_links(const dio_solution *s, const header *head) {
    size_t count = head->surfel_count;
    return (contents){{{s->patches, count * sizeof(dio_patch)},
                       {s->neighbourhoods, count * sizeof(dio_neighbourhood)},
                       {s->albedos, count * sizeof(dio_rgb)},
                       {s->emissions, count * sizeof(dio_rgb)},
                       {s->quick.items, count * DIO_CELLS * sizeof(dio_link)},
                       {s->links.counts, count * sizeof(dio_ray_counts)},
                       {s->links.items, head->link_count * sizeof(dio_link)}}};
}

void *dio_solution_write_links(const dio_solution *s, uint64_t key, size_t *size) {
    header head = header_of(s, key);
    head.link_count = (uint32_t)s->links.firsts[head.surfel_count];
    return join(head, list_links(s, &head), size);
}

static bool end_on_targets(const dio_links *links, size_t surfel_count) {
    uint32_t last = 0;
    for (size_t i = 0; i < links->firsts[surfel_count]; i++)
        last = DIO_MAX(last, dio_link_target(links->items[i]));
    return last < DIO_TARGET_SURFELS + surfel_count;
}

static bool are_links_sound(const dio_solution *s, const header *head) {
    size_t count = head->surfel_count;
    bool ok = s->links.firsts[count] == head->link_count && end_on_targets(&s->quick, count) &&
              end_on_targets(&s->links, count) && are_finite(s->albedos, count * sizeof(dio_rgb)) &&
              are_finite(s->emissions, count * sizeof(dio_rgb)) &&
              !memchr(s->links.counts, 0, count * sizeof(dio_ray_counts));
    for (size_t i = 0; ok && i < count; i++) {
        const dio_neighbourhood *hood = &s->neighbourhoods[i];
        ok = (uint32_t)s->patches[i].point_count - 1 < DIO_PATCH_POINTS &&
             are_finite(s->patches[i].points, sizeof s->patches[i].points) &&
             (uint32_t)hood->count <= DIO_COUNT(hood->members);
        for (size_t k = 0; ok && k < DIO_COUNT(hood->members); k++)
            ok = hood->members[k].surfel < count;
    }
    return ok;
}

bool dio_solution_read_links(dio_solution *s, const void *bytes, size_t size, uint64_t key) {
    size_t count = s->cover.surfels.count;
    header head;
    if (!is_whole(bytes, size, key, list_links, &head) || head.surfel_count != count)
        return false;
    s->patches = DIO_NEW(dio_patch, count);
    s->neighbourhoods = DIO_NEW(dio_neighbourhood, count);
    s->albedos = DIO_NEW(dio_rgb, count);
    s->emissions = DIO_NEW(dio_rgb, count);
    dio_links_allocate(&s->quick, NULL, count);
    s->links.counts = DIO_NEW(dio_ray_counts, count);
    s->links.items = dio_allocate_aligned(head.link_count * sizeof(dio_link));
    split(bytes, list_links(s, &head));
    dio_links_count(&s->links, count);
    if (!are_links_sound(s, &head)) {
        dio_solution_drop_links(s);
        return false;
    }
    s->state_hash = 0; /* so that the next frame finds its sources */
    return true;
}

#include "asset/mesh/topology.h"

#include "base/hash.h"
#include "base/sort.h"

enum {
    PLACES_PER_JOB = 16384,
    LONGEST_INSERTION_SORT = 24,
    BUSIEST_EDGE = 16, /* where more polygons than this meet, none are matched */
};

/* Rounding to a billionth of the model's size joins the two ends of a circle, 0 and sin(2 pi). */
typedef struct cell {
    int32_t x, y, z;
} cell;

static cell cell_of(vec3s position, double scale) {
    return (cell){(int32_t)(position.x * scale), (int32_t)(position.y * scale),
                  (int32_t)(position.z * scale)};
}

uint32_t *dio_mesh_weld(const dio_mesh *mesh) {
    const vec3s *positions = mesh->positions.items;
    dio_box box = dio_mesh_bounds(mesh);
    float furthest = fmaxf(glms_vec3_max(box.max), -glms_vec3_min(box.min));
    double scale = furthest > 0 ? 0x1p30 / furthest : 0;
    size_t mask = dio_hash_slots(mesh->positions.count) - 1;
    uint32_t *slots = DIO_NEW(uint32_t, mask + 1); /* a position's index plus 1 */
    /* Each weld starts as its first slot, so that a table too large for the cache can be fetched ahead. */
    enum { AHEAD = 24 };
    uint32_t *welds = DIO_NEW(uint32_t, mesh->positions.count + AHEAD);
    for (uint32_t i = 0; i < mesh->positions.count; i++) {
        cell own = cell_of(positions[i], scale);
        welds[i] = (uint32_t)(dio_hash_step(dio_hash_step(dio_hash_step(0, own.x), own.y), own.z) & mask);
    }
    for (uint32_t i = 0; i < mesh->positions.count; i++) {
        __builtin_prefetch(&slots[welds[i + AHEAD]]);
        cell own = cell_of(positions[i], scale);
        size_t slot = welds[i];
        for (; slots[slot]; slot = (slot + 1) & mask) {
            cell other = cell_of(positions[slots[slot] - 1], scale);
            if (own.x == other.x && own.y == other.y && own.z == other.z)
                break;
        }
        if (!slots[slot])
            slots[slot] = i + 1;
        welds[i] = slots[slot] - 1;
    }
    free(slots);
    return welds;
}

/* Points, lines and polygons that have shrunk to those have no neighbours. */
static bool is_face(const dio_topology *topology, const dio_polygon *polygon) {
    int edges = 0;
    DIO_EACH_CORNER (edge, polygon)
        if (!dio_edge_is_collapsed(topology, polygon, edge) && ++edges == 3)
            return true;
    return false;
}

/* Every edge, filed under its lower-numbered end, as its other end above its corner. Sorting one
 * place's few entries then brings together the polygons that share each edge. */
typedef struct edge_index {
    dio_topology *topology;
    uint64_t *entries;
    uint32_t *ends;       /* one a place: where its entries stop */
    uint64_t *signatures; /* one a polygon: equal for those with the same set of corners */
} edge_index;

/* With no entries yet, only counts them, one place along. */
static void file_edges(const edge_index *index) {
    const dio_topology *topology = index->topology;
    DIO_EACH (polygon, topology->mesh->polygons) {
        if (!is_face(topology, polygon))
            continue;
        DIO_EACH_CORNER (edge, polygon) {
            uint32_t from = topology->places[edge], to = topology->places[dio_corner_after(polygon, edge)];
            if (from == to)
                continue;
            if (index->entries)
                index->entries[index->ends[DIO_MIN(from, to)]++] = (uint64_t)DIO_MAX(from, to) << 32 | edge;
            else
                index->ends[DIO_MIN(from, to) + 1]++;
        }
    }
}

static int compare_entries(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void sort_entries(uint64_t *entries, size_t count) {
    if (count > LONGEST_INSERTION_SORT) {
        dio_stable_sort(entries, count, sizeof *entries, compare_entries);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t entry = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1] > entry; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

static bool have_same_corners(const edge_index *index, uint32_t edge, uint32_t other) {
    const uint32_t *polygons = index->topology->polygons;
    return polygons[edge] != polygons[other] &&
           index->signatures[polygons[edge]] == index->signatures[polygons[other]];
}

static void join(dio_topology *topology, uint32_t edge, uint32_t other) {
    topology->across[edge] = other;
    topology->across[other] = edge;
}

/* Matches up the polygons along one edge. Every edge of a paired polygon finds its partner, so one
 * edge need not wait for the others. */
static void match_edge(const edge_index *index, const uint64_t *entries, size_t count) {
    dio_topology *topology = index->topology;
    uint32_t single[BUSIEST_EDGE], paired[BUSIEST_EDGE];
    size_t single_count = 0, paired_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t edge = (uint32_t)entries[i];
        bool has_partner = false;
        for (size_t j = 0; j < count && !has_partner; j++)
            has_partner = i != j && have_same_corners(index, edge, (uint32_t)entries[j]) &&
                          topology->places[edge] != topology->places[(uint32_t)entries[j]];
        *(has_partner ? &paired[paired_count++] : &single[single_count++]) = edge;
    }
    if (single_count == 2 && !have_same_corners(index, single[0], single[1]))
        join(topology, single[0], single[1]);
    for (size_t i = 0; i < paired_count; i++) {
        __atomic_store_n(&topology->paired[topology->polygons[paired[i]]], true, __ATOMIC_RELAXED);
        for (size_t j = 0; j < i && topology->across[paired[i]] == DIO_NO_EDGE; j++)
            if (topology->across[paired[j]] == DIO_NO_EDGE &&
                !have_same_corners(index, paired[i], paired[j]) &&
                topology->places[paired[i]] != topology->places[paired[j]])
                join(topology, paired[i], paired[j]);
    }
}

static void match_edges(void *context, size_t job, int worker) {
    const edge_index *index = context;
    size_t last = DIO_MIN((job + 1) * PLACES_PER_JOB, index->topology->mesh->positions.count);
    for (size_t place = job * PLACES_PER_JOB; place < last; place++) {
        uint64_t *entry = index->entries + (place ? index->ends[place - 1] : 0);
        const uint64_t *end = index->entries + index->ends[place];
        sort_entries(entry, end - entry);
        for (size_t run; entry < end; entry += run) {
            for (run = 1; entry + run < end && entry[run] >> 32 == *entry >> 32;)
                run++;
            if (run > 1 && run <= BUSIEST_EDGE)
                match_edge(index, entry, run);
        }
    }
}

static void name_corners(dio_topology *topology, uint64_t *signatures) {
    const dio_mesh *mesh = topology->mesh;
    uint32_t *welds = dio_mesh_weld(mesh);
    for (uint32_t i = 0; i < mesh->polygons.count; i++)
        DIO_EACH_CORNER (corner, &mesh->polygons.items[i]) {
            topology->places[corner] = welds[mesh->corners.items[corner]];
            topology->polygons[corner] = i;
            topology->across[corner] = DIO_NO_EDGE;
            signatures[i] += dio_hash_step(dio_hash_step(UINT64_MAX, topology->places[corner]), 0);
        }
    free(welds);
}

dio_topology dio_topology_create(const dio_mesh *mesh, dio_pool *pool) {
    size_t corners = mesh->corners.count, places = mesh->positions.count;
    dio_topology topology = {mesh, DIO_NEW(uint32_t, corners), DIO_NEW(uint32_t, corners),
                             DIO_NEW(uint32_t, corners), DIO_NEW(bool, mesh->polygons.count)};
    edge_index index = {&topology, NULL, DIO_NEW(uint32_t, places + 1),
                        DIO_NEW(uint64_t, mesh->polygons.count)};
    name_corners(&topology, index.signatures);
    file_edges(&index);
    for (size_t place = 0; place < places; place++)
        index.ends[place + 1] += index.ends[place];
    index.entries = DIO_NEW(uint64_t, corners);
    file_edges(&index);
    dio_pool_run(pool, (places + PLACES_PER_JOB - 1) / PLACES_PER_JOB, match_edges, &index);
    free(index.entries);
    free(index.ends);
    free(index.signatures);
    return topology;
}

void dio_topology_free(dio_topology *topology) {
    free(topology->places);
    free(topology->polygons);
    free(topology->across);
    free(topology->paired);
    *topology = (dio_topology){0};
}

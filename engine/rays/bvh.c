#include "rays/bvh.h"

enum {
    LEAF_ITEMS = 4,
    BINS = 16,
    /* From here down nodes are simply halved, which ends within 32 more levels. */
    DEEPEST_CHOSEN_SPLIT = DIO_BVH_DEPTH - 34,
};

typedef struct entry {
    dio_box box;
    uint32_t item, bin;
} entry;

typedef struct bin {
    dio_box box;
    uint32_t count;
} bin;

static float half_area(dio_box box) {
    vec3s size = glms_vec3_sub(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static bin join_bins(bin a, bin b) {
    return (bin){dio_box_join(a.box, b.box), a.count + b.count};
}

static dio_box bounds_of(const entry *entries, uint32_t count) {
    dio_box box = DIO_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        box = dio_box_join(box, entries[i].box);
    return box;
}

/* Slices the entries by centre, across the axis along which the centres spread furthest. */
static void fill_bins(entry *entries, uint32_t count, bin *bins, int bin_count) {
    dio_box centres = DIO_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        centres = dio_box_add(centres, dio_box_centre(entries[i].box));
    int axis = dio_box_longest_axis(centres);
    float start = centres.min.raw[axis], scale = (float)bin_count / (centres.max.raw[axis] - start);
    for (int i = 0; i < bin_count; i++)
        bins[i] = (bin){DIO_EMPTY_BOX, 0};
    for (entry *each = entries; each < entries + count; each++) {
        float place = (dio_box_centre(each->box).raw[axis] - start) * scale;
        each->bin = (uint32_t)DIO_MIN(place > 0 ? place : 0, (float)(bin_count - 1));
        bins[each->bin] = join_bins(bins[each->bin], (bin){each->box, 1});
    }
}

/* The surface area heuristic: a ray meets a box in proportion to its area, then tests all it holds.
 * Returns the first bin of the second half, or 0 if there is no way to part them. */
static uint32_t cheapest_cut(const bin *bins, int bin_count, bin halves[2]) {
    bin from[BINS];
    from[bin_count - 1] = bins[bin_count - 1];
    for (int i = bin_count - 2; i > 0; i--)
        from[i] = join_bins(bins[i], from[i + 1]);
    uint32_t cut = 0;
    float least = INFINITY;
    bin before = bins[0];
    for (int i = 1; i < bin_count; before = join_bins(before, bins[i++])) {
        float cost =
            half_area(before.box) * (float)before.count + half_area(from[i].box) * (float)from[i].count;
        if (before.count && from[i].count && cost < least) {
            least = cost;
            cut = i;
            halves[0] = before;
            halves[1] = from[i];
        }
    }
    return cut;
}

static bool split_by_area(entry *entries, uint32_t count, bin halves[2]) {
    bin bins[BINS];
    int bin_count = count < 2 * BINS ? BINS / 4 : BINS;
    fill_bins(entries, count, bins, bin_count);
    uint32_t cut = cheapest_cut(bins, bin_count, halves);
    /* Swapping every entry is quicker than a branch that cannot be predicted. */
    for (uint32_t i = 0, front = 0; cut && i < count; i++) {
        entry moved = entries[i];
        entries[i] = entries[front];
        entries[front] = moved;
        front += moved.bin < cut;
    }
    return cut != 0;
}

static void subdivide(dio_bvh *bvh, entry *all, size_t index, int depth) {
    dio_bvh_node node = bvh->nodes.items[index];
    if (node.count <= LEAF_ITEMS)
        return;
    entry *entries = all + node.first;
    bin halves[2];
    if (depth >= DEEPEST_CHOSEN_SPLIT || !split_by_area(entries, node.count, halves)) {
        uint32_t half = node.count / 2;
        halves[0] = (bin){bounds_of(entries, half), half};
        halves[1] = (bin){bounds_of(entries + half, node.count - half), node.count - half};
    }
    uint32_t children = (uint32_t)bvh->nodes.count;
    bvh->nodes.items[index] = (dio_bvh_node){node.box, children, 0};
    DIO_PUSH(bvh->nodes, (dio_bvh_node){halves[0].box, node.first, halves[0].count});
    DIO_PUSH(bvh->nodes, (dio_bvh_node){halves[1].box, node.first + halves[0].count, halves[1].count});
    subdivide(bvh, all, children, depth + 1);
    subdivide(bvh, all, children + 1, depth + 1);
}

void dio_bvh_build(dio_bvh *bvh, const dio_box *boxes, size_t count) {
    entry *entries = DIO_NEW(entry, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!dio_box_is_empty(boxes[i]))
            entries[kept++] = (entry){.box = boxes[i], .item = i};
    bvh->nodes.count = 0;
    if (kept) {
        DIO_PUSH(bvh->nodes, (dio_bvh_node){bounds_of(entries, kept), 0, kept});
        subdivide(bvh, entries, 0, 0);
    }
    DIO_RESIZE(bvh->items, kept);
    for (uint32_t i = 0; i < kept; i++)
        bvh->items.items[i] = entries[i].item;
    free(entries);
}

void dio_bvh_free(dio_bvh *bvh) {
    DIO_FREE(bvh->nodes);
    DIO_FREE(bvh->items);
}

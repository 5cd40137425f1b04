/* Built from the top: a node's largest part is cut in two until it has eight. */
#include "rays/hierarchy.h"

#include <string.h>

enum {
    AXES = 4,
    BINS = 16,
    /* From here down parts are simply halved, which ends within eleven more levels. */
    DEEPEST_CHOSEN_CUT = DIO_HIERARCHY_DEPTH - 12,
};

/* The fourth coordinate is the logarithm of its size. Cutting along that keeps the few large boxes, such as a
 * ground's, from swelling every branch. */
typedef struct entry {
    vec4s min, max;
} entry;

/* Some consecutive entries. */
typedef struct part {
    entry box;
    uint32_t first, count;
} part;

typedef struct builder {
    dio_hierarchy *hierarchy;
    entry *entries;
    uint32_t *items;
} builder;

static const entry nothing = {{{INFINITY, INFINITY, INFINITY, INFINITY}},
                              {{-INFINITY, -INFINITY, -INFINITY, -INFINITY}}};

static entry join(entry a, entry b) {
    return (entry){glms_vec4_minv(a.min, b.min), glms_vec4_maxv(a.max, b.max)};
}

static part join_parts(part a, part b) {
    return (part){join(a.box, b.box), a.first, a.count + b.count};
}

static dio_box box_from(entry box) {
    return (dio_box){glms_vec3(box.min), glms_vec3(box.max)};
}

static entry entry_for(dio_box box) {
    float size = glms_vec3_max(glms_vec3_sub(box.max, box.min));
    int32_t bits; /* which grow nearly as the logarithm does */
    memcpy(&bits, &size, sizeof bits);
    return (entry){glms_vec4(box.min, (float)bits), glms_vec4(box.max, (float)bits)};
}

static float half_area(entry box) {
    vec4s size = glms_vec4_sub(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* The surface area heuristic: a ray meets a box in proportion to its area, and then tests whole leaves. */
static float cost_of(part p) {
    uint32_t leaves = (p.count + DIO_BRANCHING - 1) / DIO_BRANCHING;
    return half_area(p.box) * (float)leaves;
}

static part part_of(const builder *b, uint32_t first, uint32_t count) {
    part p = {nothing, first, count};
    for (uint32_t i = first; i < first + count; i++)
        p.box = join(p.box, b->entries[i]);
    return p;
}

/* Slices a part by its entries' centres, along each axis. */
typedef struct slicing {
    vec4s start, scale;
    int count;
    part bins[AXES][BINS];
} slicing;

static int bin_of(const slicing *s, entry each, int axis) {
    float place = (each.min.raw[axis] + each.max.raw[axis] - s->start.raw[axis]) * s->scale.raw[axis];
    return (int)DIO_MIN(place > 0 ? place : 0, (float)(s->count - 1));
}

static void slice(const builder *b, part whole, slicing *s) {
    const entry *entries = b->entries + whole.first;
    entry centres = nothing;
    for (uint32_t i = 0; i < whole.count; i++) {
        vec4s doubled = glms_vec4_add(entries[i].min, entries[i].max);
        centres = join(centres, (entry){doubled, doubled});
    }
    s->start = centres.min;
    s->count = whole.count < 4 * BINS ? BINS / 2 : BINS;
    for (int axis = 0; axis < AXES; axis++) {
        s->scale.raw[axis] = (float)s->count / (centres.max.raw[axis] - centres.min.raw[axis]);
        for (int i = 0; i < s->count; i++)
            s->bins[axis][i] = (part){.box = nothing};
    }
    for (uint32_t i = 0; i < whole.count; i++)
        for (int axis = 0; axis < AXES; axis++) {
            part *bin = &s->bins[axis][bin_of(s, entries[i], axis)];
            *bin = join_parts(*bin, (part){entries[i], 0, 1});
        }
}

typedef struct cut {
    int axis, bin; /* the first of the second half; 0 if there is no way to part them */
    float cost;
    part halves[2];
} cut;

static cut cheapest_cut(const slicing *s) {
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < AXES; axis++) {
        const part *bins = s->bins[axis];
        part from[BINS], before = bins[0];
        from[s->count - 1] = bins[s->count - 1];
        for (int i = s->count - 2; i > 0; i--)
            from[i] = join_parts(bins[i], from[i + 1]);
        for (int i = 1; i < s->count; before = join_parts(before, bins[i++])) {
            float cost = cost_of(before) + cost_of(from[i]);
            if (before.count && from[i].count && cost < best.cost)
                best = (cut){axis, i, cost, {before, from[i]}};
        }
    }
    return best;
}

static bool split_by_area(builder *b, part whole, part halves[2]) {
    slicing s;
    slice(b, whole, &s);
    cut best = cheapest_cut(&s);
    if (!best.bin)
        return false;
    /* Swapping every entry is quicker than a branch that cannot be predicted. */
    for (uint32_t i = whole.first, front = i; i < whole.first + whole.count; i++) {
        entry moved = b->entries[i];
        uint32_t item = b->items[i];
        b->entries[i] = b->entries[front];
        b->items[i] = b->items[front];
        b->entries[front] = moved;
        b->items[front] = item;
        front += bin_of(&s, moved, best.axis) < best.bin;
    }
    halves[0] = (part){best.halves[0].box, whole.first, best.halves[0].count};
    halves[1] = (part){best.halves[1].box, whole.first + halves[0].count, best.halves[1].count};
    return true;
}

/* Returns -1 if all are small enough for leaves. */
static int part_to_split(const part *parts, int count, bool by_area) {
    int chosen = -1;
    float greatest = -1;
    for (int i = 0; i < count; i++) {
        float size = by_area ? half_area(parts[i].box) : (float)parts[i].count;
        if (parts[i].count > DIO_BRANCHING && !(size <= greatest)) {
            greatest = size;
            chosen = i;
        }
    }
    return chosen;
}

static void set_child_box(dio_branch *branch, int child, dio_box box) {
    for (int axis = 0; axis < 3; axis++) {
        branch->bounds[axis][0][child] = box.min.raw[axis];
        branch->bounds[axis][1][child] = box.max.raw[axis];
    }
}

static int32_t add_leaf(builder *b, part p) {
    size_t leaf = dio_leaf_count(b->hierarchy);
    for (uint32_t i = 0; i < DIO_BRANCHING; i++)
        DIO_PUSH(b->hierarchy->items, i < p.count ? b->items[p.first + i] : DIO_NO_ITEM);
    return ~(int32_t)leaf;
}

static int32_t add_branch(builder *b, part whole, int depth) {
    part parts[DIO_BRANCHING] = {whole};
    int count = 1;
    bool by_area = depth < DEEPEST_CHOSEN_CUT;
    for (int chosen; count < DIO_BRANCHING && (chosen = part_to_split(parts, count, by_area)) >= 0;) {
        part p = parts[chosen], halves[2];
        if (!by_area || !split_by_area(b, p, halves)) {
            halves[0] = part_of(b, p.first, p.count / 2);
            halves[1] = part_of(b, p.first + p.count / 2, p.count - p.count / 2);
        }
        parts[chosen] = halves[0];
        parts[count++] = halves[1];
    }
    int32_t number = (int32_t)b->hierarchy->branches.count;
    dio_branch branch = {0};
    DIO_PUSH(b->hierarchy->branches, branch);
    for (int i = 0; i < DIO_BRANCHING; i++)
        set_child_box(&branch, i, i < count ? box_from(parts[i].box) : DIO_EMPTY_BOX);
    for (int i = 0; i < count; i++)
        branch.children[i] =
            parts[i].count > DIO_BRANCHING ? add_branch(b, parts[i], depth + 1) : add_leaf(b, parts[i]);
    b->hierarchy->branches.items[number] = branch;
    return number;
}

void dio_hierarchy_build(dio_hierarchy *hierarchy, const dio_box *boxes, size_t count) {
    builder b = {hierarchy, DIO_NEW(entry, count), DIO_NEW(uint32_t, count)};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!dio_box_is_empty(boxes[i])) {
            b.entries[kept] = entry_for(boxes[i]);
            b.items[kept++] = i;
        }
    part whole = part_of(&b, 0, kept);
    hierarchy->branches.count = hierarchy->items.count = 0;
    hierarchy->count = kept;
    hierarchy->box = box_from(whole.box);
    if (kept)
        add_branch(&b, whole, 0);
    free(b.entries);
    free(b.items);
}

static dio_box branch_box(const dio_branch *branch) {
    dio_box box = DIO_EMPTY_BOX;
    for (int i = 0; i < DIO_BRANCHING; i++)
        box = dio_box_join(box, dio_child_box(branch, i));
    return box;
}

void dio_hierarchy_refit(dio_hierarchy *hierarchy, dio_box (*box_of)(const void *context, uint32_t item),
                         const void *context) {
    for (size_t number = hierarchy->branches.count; number-- > 0;) {
        dio_branch *branch = &hierarchy->branches.items[number];
        for (int i = 0; i < DIO_BRANCHING && branch->children[i]; i++) {
            int32_t child = branch->children[i];
            dio_box box = child > 0 ? branch_box(&hierarchy->branches.items[child]) : DIO_EMPTY_BOX;
            if (child < 0)
                DIO_EACH_ITEM (item, hierarchy, ~child)
                    box = dio_box_join(box, box_of(context, *item));
            set_child_box(branch, i, box);
        }
        hierarchy->box = branch_box(branch);
    }
}

dio_branch *dio_hierarchy_leaves(const dio_hierarchy *hierarchy, const dio_box *boxes) {
    dio_branch *leaves = DIO_NEW(dio_branch, dio_leaf_count(hierarchy));
    for (size_t i = 0; i < hierarchy->items.count; i++) {
        uint32_t item = hierarchy->items.items[i];
        dio_branch *leaf = &leaves[i / DIO_BRANCHING];
        leaf->children[i % DIO_BRANCHING] = item == DIO_NO_ITEM ? 0 : (int32_t)item;
        set_child_box(leaf, (int)(i % DIO_BRANCHING), item == DIO_NO_ITEM ? DIO_EMPTY_BOX : boxes[item]);
    }
    return leaves;
}

void dio_hierarchy_free(dio_hierarchy *hierarchy) {
    DIO_FREE(hierarchy->branches);
    DIO_FREE(hierarchy->items);
    hierarchy->count = 0;
}

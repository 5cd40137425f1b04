/* Finding a point's surfel, with a branch's children or a leaf's surfels in the lanes. */
#define AT_MOST_EIGHT_LANES
#include "light/bounce/cover/surfel_index.h"
#include "render/kernels/physical/surfel_match.h"

/* A share of the radius, squared, within which no other surfel is likely to be nearer. */
#define SURELY_NEAREST 0.075f
/* The same among round surfels, of which very many overlap. It is their spacing. */
#define NEAR_ENOUGH 0.3f

INLINE unsigned children_around(const dio_branch *branch, vtriple point) {
    unsigned outside = 0;
#pragma GCC unroll 2
    for (int first = 0; first < DIO_BRANCHING; first += LANES) {
        vtriple below = subtract3(load3(branch->bounds[0][0] + first, 2 * DIO_BRANCHING), point);
        vtriple above = subtract3(point, load3(branch->bounds[0][1] + first, 2 * DIO_BRANCHING));
        vfloat gap = max(max(max(below.x, below.y), below.z), max(max(above.x, above.y), above.z));
        outside |= mask_bits(less(splat(0), gap)) << first;
    }
    return outside ^ ((1u << DIO_BRANCHING) - 1);
}

typedef struct search {
    vtriple point, normal;
    vint standings;
    bool is_loose;
} search;

/* Returns a bit for each that the point lies on, and sets the squared distances to those. */
INLINE unsigned surfels_under(const dio_surfel_leaf *leaf, const search *s, float least_so_far,
                              float distances[DIO_BRANCHING]) {
    unsigned matched = 0;
#pragma GCC unroll 2
    for (int first = 0; first < DIO_BRANCHING; first += LANES) {
        vtriple offset = subtract3(s->point, load3(leaf->position[0] + first, DIO_BRANCHING));
        vfloat distance = dot3(offset, offset);
        vmask is_near = less(distance * load(leaf->falloff + first), splat(1)) &
                        less(distance, splat(least_so_far)) &
                        less_int(splat_int(0), s->standings & load_int(leaf->standing + first));
        if (!any(is_near))
            continue;
        vtriple normal = load3(leaf->normal[0] + first, DIO_BRANCHING);
        vfloat thinness = load(leaf->thinness + first), clearance = splat(1);
        vmask lies_on =
            s->is_loose ? less(splat(0.1f), loose_match(normal, thinness, offset, s->normal))
                        : less(splat(DIO_LEAST_MATCH), surface_match(normal, thinness, offset, s->normal));
        for (int i = 0; i < leaf->wall_count; i++)
            clearance = clear_of_wall(clearance, load3(leaf->walls[i][0] + first, DIO_BRANCHING),
                                      load(leaf->walls[i][3] + first), offset);
        store(distances + first, distance);
        matched |= mask_bits(is_near & lies_on & less(splat(0), clearance)) << first;
    }
    return matched;
}

static dio_surfel_found nearest(const dio_surfel_index *index, vec3s point, vec3s normal, float within,
                                int standings, bool is_loose) {
    const search s = {splat3(point.raw), splat3(normal.raw), splat_int(standings), is_loose};
    dio_surfel_found found = {DIO_NO_ITEM, within * within};
    int32_t stack[DIO_HIERARCHY_STACK];
    stack[0] = 0;
    for (int depth = index->hierarchy.count > 0; depth > 0;) {
        int32_t child = stack[--depth];
        if (child >= 0) {
            const dio_branch *branch = &index->hierarchy.branches.items[child];
            EACH_BIT (lane, children_around(branch, s.point))
                stack[depth++] = branch->children[lane];
            continue;
        }
        const dio_surfel_leaf *leaf = &index->leaves[~child];
        float distances[DIO_BRANCHING];
        EACH_BIT (lane, surfels_under(leaf, &s, found.squared_distance, distances)) {
            if (!(distances[lane] < found.squared_distance))
                continue;
            found = (dio_surfel_found){index->hierarchy.items.items[~child * DIO_BRANCHING + lane],
                                       distances[lane]};
            bool is_round = dio_is_round(leaf->thinness[lane], leaf->falloff[lane]);
            if (distances[lane] * leaf->falloff[lane] <
                    (is_loose || is_round ? NEAR_ENOUGH : SURELY_NEAREST) &&
                (standings == DIO_SURFEL_LEAFY || leaf->falloff[lane] * index->wide * index->wide > 4))
                depth = 0;
        }
    }
    return found;
}

static float match(const dio_surfel *surfel, vec3s point, vec3s normal) {
    vtriple offset = splat3(glms_vec3_sub(point, surfel->position).raw);
    vfloat fit =
        surface_match(splat3(surfel->normal.raw), splat(surfel->thinness), offset, splat3(normal.raw));
    return clear_of_walls(surfel, offset)[0] > 0 ? fit[0] : 0;
}

const dio_surfel_kernels DIO_KERNEL_TABLE(surfel_kernels) = {nearest, match};

/* A sliced wall's faces. The image lies once a unit along each face, and folds from there into the openings.
 */
#include "asset/shape/wall.h"

#include "base/sort.h"

typedef struct level {
    double y;
    int step; /* up to the next level: 1 if only the slice before the cut is solid, -1 if only the one after
               */
} level;

typedef struct meshing {
    dio_shape_builder *builder;
    dio_wall wall;
    DIO_ARRAY(level) levels; /* each has a vertex on every rail */
    uint32_t surfaces[2];    /* of the right face and the left */
} meshing;

static int by_height(const void *a, const void *b) {
    double first = ((const level *)a)->y, second = ((const level *)b)->y;
    return (first > second) - (first < second);
}

static void gather_levels(meshing *m, const dio_wall_cut *slice, int end) {
    for (uint32_t i = 0; i < slice->piece_count; i++)
        for (int is_top = 0; is_top < 2; is_top++)
            DIO_ARENA_PUSH(
                &m->builder->arena, m->levels,
                (level){m->wall.pieces.items[slice->first_piece + i].y[is_top][end], end == is_top ? -1 : 1});
}

static void add_levels(meshing *m, dio_wall_cut *cut, const dio_wall_cut *before) {
    size_t first = m->levels.count, kept = first;
    if (before)
        gather_levels(m, before, 1);
    gather_levels(m, cut, 0);
    if (m->levels.count > first)
        dio_stable_sort(m->levels.items + first, m->levels.count - first, sizeof(level), by_height);
    level *levels = m->levels.items;
    int step = 0;
    for (size_t i = first; i < m->levels.count; i++) {
        step += levels[i].step;
        if (kept == first || levels[i].y > levels[kept - 1].y + m->wall.tolerance)
            levels[kept++].y = levels[i].y;
        levels[kept - 1].step = step;
    }
    m->levels.count = kept;
    cut->first_level = (uint32_t)first;
    cut->level_count = (uint32_t)(kept - first);
    for (size_t i = first; i < kept; i++)
        for (int rail = 0; rail < m->wall.rails; rail++)
            dio_add_vertex(m->builder, dio_raised(cut->at[rail], levels[i].y));
}

/* The one that a piece's height went into: the highest that is not above it. */
static uint32_t level_at(const meshing *m, const dio_wall_cut *cut, double y) {
    uint32_t low = cut->first_level, high = low + cut->level_count - 1;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (m->levels.items[middle].y <= y)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static uint32_t vertex_at(const meshing *m, uint32_t index, int rail) {
    return index * (uint32_t)m->wall.rails + (uint32_t)rail;
}

static int rail_of_face(const meshing *m, bool is_left) {
    return is_left ? m->wall.rails - 1 : 0;
}

/* The image reads the right way round on both faces. */
static double u_of(bool is_left, double run) {
    return is_left ? run : -run;
}

static void add_face(meshing *m, const dio_wall_cut *cuts, const dio_wall_piece *piece, bool is_left) {
    int rail = rail_of_face(m, is_left);
    for (int end = 0; end < 2; end++) {
        const dio_wall_cut *cut = &cuts[end];
        uint32_t low = level_at(m, cut, piece->y[0][end]), high = level_at(m, cut, piece->y[1][end]);
        for (uint32_t k = low; k <= high; k++) {
            uint32_t index = end ? low + high - k : k;
            dio_add_corner(m->builder, vertex_at(m, index, rail),
                           dio_raised(dio_times(cut->shading[!end], is_left ? -1 : 1), 0),
                           u_of(is_left, cut->run[rail]), -m->levels.items[index].y);
        }
    }
    m->builder->surface = m->surfaces[is_left];
    dio_end_face(m->builder, is_left);
}

/* The top or the underside of a piece, across the wall. A curved one is unrolled from the jamb that it
 * leaves. */
static void add_ledge(meshing *m, size_t index, const dio_wall_piece *piece, bool is_top) {
    const dio_wall *wall = &m->wall;
    const dio_wall_cut *cuts = &wall->cuts.items[index];
    dio_wall_gap *gap = piece->gaps[is_top];
    double sign = is_top ? 1 : -1,
           depth = m->builder->shape->numbers[DIO_SHAPE_THICKNESS] / (wall->rails - 1);
    double arc = hypot(cuts[1].along - cuts[0].along, piece->y[is_top][1] - piece->y[is_top][0]);
    dio_dvec3 heading = dio_heading(cuts[0].at[0], cuts[1].at[0]);
    for (int strip = 0; strip + 1 < wall->rails; strip++) {
        int face = rail_of_face(m, strip);
        for (int k = 0; k < 4; k++) {
            int end = k >= 2, rail = strip + (k == 1 || k == 2);
            const dio_wall_cut *cut = &cuts[end];
            dio_wall_edge edge = gap ? dio_wall_edge_at(wall, gap, index + (size_t)end, !is_top)
                                     : (dio_wall_edge){piece->y[is_top][end], .up = sign};
            double inward = rail == face ? 0 : depth;
            double run = cut->run[face] + dio_dot(dio_dvec3_sub(cut->at[rail], cut->at[face]), heading);
            double y = edge.y + sign * inward;
            if (edge.is_curved) {
                run = wall->cuts.items[gap->first_cut].run[face] + inward;
                y = dio_wall_edge_at(wall, gap, gap->first_cut, !is_top).y -
                    sign * (gap->arc[!is_top] + end * arc);
            }
            dio_add_corner(m->builder, vertex_at(m, level_at(m, cut, piece->y[is_top][end]), rail),
                           dio_raised(dio_times(heading, edge.along), edge.up), u_of(strip, run), -y);
        }
        m->builder->surface = m->surfaces[strip];
        dio_end_face(m->builder, !is_top);
    }
    if (gap)
        gap->arc[!is_top] += arc;
}

/* The side of an opening, or the end of the wall, between one level and the next. */
static void add_jamb(meshing *m, const dio_wall_cut *cut, uint32_t index) {
    int step = m->levels.items[index].step;
    for (int strip = 0; strip + 1 < m->wall.rails; strip++) {
        int face = rail_of_face(m, strip);
        dio_dvec3 across = dio_dvec3_sub(cut->at[strip + 1], cut->at[strip]);
        for (int k = 0; k < 4; k++) {
            int rail = strip + (k >= 2);
            uint32_t own = index + (k == 1 || k == 2);
            dio_add_corner(m->builder, vertex_at(m, own, rail),
                           dio_point(across.y * step, 0, -across.x * step),
                           u_of(strip, cut->run[face] + step * dio_distance(cut->at[rail], cut->at[face])),
                           -m->levels.items[own].y);
        }
        m->builder->surface = m->surfaces[strip];
        dio_end_face(m->builder, step < 0);
    }
}

bool dio_build_wall(dio_shape_builder *builder) {
    meshing m = {.builder = builder};
    if (!dio_wall_slice(builder, &m.wall))
        return false;
    bool is_closed = m.wall.path.is_closed;
    dio_wall_cut *cuts = m.wall.cuts.items, *last = &DIO_LAST(m.wall.cuts);
    m.surfaces[dio_polyline_area(&m.wall.path) > -m.wall.tolerance * last->along] =
        builder->shape->has_inside;
    for (dio_wall_cut *cut = cuts; cut <= last - is_closed; cut++) {
        add_levels(&m, cut, cut > cuts ? cut - 1 : is_closed ? last - 1 : NULL);
        for (uint32_t i = cut->first_level; i < m.levels.count; i++)
            if (m.levels.items[i].step)
                add_jamb(&m, cut, i);
    }
    if (is_closed) {
        last->first_level = cuts->first_level;
        last->level_count = cuts->level_count;
    }
    for (size_t i = 0; i < m.wall.cuts.count; i++)
        for (uint32_t k = 0; k < cuts[i].piece_count; k++)
            for (int side = 0; side < 2; side++) {
                const dio_wall_piece *piece = &m.wall.pieces.items[cuts[i].first_piece + k];
                add_face(&m, &cuts[i], piece, side);
                add_ledge(&m, i, piece, side);
            }
    return true;
}

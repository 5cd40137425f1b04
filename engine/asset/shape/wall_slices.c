/* Where a wall is cut, and what is solid between the cuts. */
#include "asset/shape/wall.h"
#include "base/sort.h"

enum { ARCH_FACES = 24 };

static bool check_opening(dio_shape_builder *builder, const dio_wall *wall, size_t index, double length) {
    const dio_opening *o = &builder->shape->openings.items[index];
    double height = builder->shape->numbers[DIO_SHAPE_HEIGHT], slack = wall->tolerance;
    if (o->width < 4 * slack || o->height < 4 * slack)
        return dio_refuse_shape(builder, DIO_SHAPE_OPENING, index,
                                "an opening's width and height must be above 0");
    if (o->along < -slack || o->along + o->width > length + slack)
        return dio_refuse_shape(builder, DIO_SHAPE_OPENING, index,
                                "this opening leaves its wall: it runs from %g to %g along a path %g long",
                                o->along, o->along + o->width, length);
    return (o->sill >= -slack && o->sill + o->height <= height + slack) ||
           dio_refuse_shape(builder, DIO_SHAPE_OPENING, index,
                            "this opening leaves its wall: it runs from %g to %g up a wall %g high", o->sill,
                            o->sill + o->height, height);
}

static int by_along(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* One at each corner, and those that the openings want where there is none already. */
static bool place_cuts(dio_shape_builder *builder, dio_wall *wall, double length) {
    DIO_ARRAY(double) wanted = {0};
    for (size_t i = 0; i < builder->shape->openings.count; i++) {
        const dio_opening *o = &builder->shape->openings.items[i];
        int faces = o->form == DIO_OPENING_SQUARE ? 1 : ARCH_FACES;
        if (!check_opening(builder, wall, i, length) ||
            !dio_expect_vertices(builder, 4.0 * (double)wanted.count))
            return false;
        for (int k = 0; k <= faces; k++)
            DIO_ARENA_PUSH(&builder->arena, wanted, o->along + o->width * (1 - cos(GLM_PI * k / faces)) / 2);
    }
    if (wanted.count)
        dio_stable_sort(wanted.items, wanted.count, sizeof(double), by_along);
    double along = 0;
    for (size_t i = 0, next = 0; i <= dio_segment_count(&wall->path); i++) {
        for (; i && next < wanted.count && wanted.items[next] < along - wall->tolerance; next++)
            if (wanted.items[next] > DIO_LAST(wall->cuts).along + wall->tolerance)
                DIO_ARENA_PUSH(&builder->arena, wall->cuts, (dio_wall_cut){.along = wanted.items[next]});
        DIO_ARENA_PUSH(&builder->arena, wall->cuts, (dio_wall_cut){.along = along, .is_corner = true});
        along += dio_distance(dio_point_at(&wall->path, i), dio_point_at(&wall->path, i + 1));
    }
    return true;
}

/* Lays one rail of a segment's cuts. Those that fall within a mitre are moved out of it, and stay in order.
 */
static bool lay_rail(dio_wall_cut *first, dio_wall_cut *last, int rail, dio_dvec3 start, dio_dvec3 heading,
                     double spacing) {
    double inset = dio_dot(dio_dvec3_sub(first->at[rail], start), heading);
    double length = dio_dot(dio_dvec3_sub(last->at[rail], first->at[rail]), heading);
    if (length <= 0)
        return false;
    spacing = fmin(spacing, length / (double)(last - first));
    double base = first->run[rail] - inset - first->along;
    for (dio_wall_cut *cut = first + 1; cut < last; cut++)
        cut->run[rail] =
            fmax(base + cut->along, cut[-1].run[rail] + fmin(spacing, cut->along - cut[-1].along));
    last->run[rail] = first->run[rail] + length;
    for (dio_wall_cut *cut = last - 1; cut > first; cut--) {
        cut->run[rail] = fmin(cut->run[rail], cut[1].run[rail] - fmin(spacing, cut[1].along - cut->along));
        cut->at[rail] = dio_step(first->at[rail], heading, cut->run[rail] - first->run[rail]);
    }
    return true;
}

static void lay_corner(const dio_wall *wall, dio_wall_cut *cut, dio_dvec3 point, const dio_bend *bend,
                       double thickness) {
    for (int rail = 0; rail < wall->rails; rail++)
        cut->at[rail] = dio_step(point, bend->mitre, thickness * (0.5 - rail / (wall->rails - 1.0)));
    cut->shading[0] = bend->shading[0];
    cut->shading[1] = bend->shading[1];
}

static bool lay_rails(dio_shape_builder *builder, dio_wall *wall) {
    const dio_polyline *path = &wall->path;
    const dio_bend *bends = dio_polyline_bends(builder, path);
    double thickness = builder->shape->numbers[DIO_SHAPE_THICKNESS];
    dio_wall_cut *first = wall->cuts.items;
    lay_corner(wall, first, path->points.items[0], bends, thickness);
    for (size_t i = 0; i < dio_segment_count(path); i++) {
        size_t next = (i + 1) % path->points.count;
        dio_dvec3 start = path->points.items[i], end = path->points.items[next];
        dio_wall_cut *last = first + 1;
        while (!last->is_corner)
            last++;
        lay_corner(wall, last, end, &bends[next], thickness);
        for (int rail = 0; rail < wall->rails; rail++)
            if (!lay_rail(first, last, rail, start, dio_heading(start, end), 10 * wall->tolerance))
                return dio_refuse_point(builder, path->sources.items[next],
                                        "the path turns too tightly here for a wall this thick");
        for (dio_wall_cut *cut = first + 1; cut < last; cut++)
            cut->shading[0] = cut->shading[1] =
                dio_step(dio_times(first->shading[1], last->along - cut->along), last->shading[0],
                         cut->along - first->along);
        first = last;
    }
    return true;
}

static size_t nearest_cut(const dio_wall *wall, double along) {
    const dio_wall_cut *cuts = wall->cuts.items;
    size_t low = 0, high = wall->cuts.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (cuts[middle].along + cuts[middle + 1].along < 2 * along)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

dio_wall_edge dio_wall_edge_at(const dio_wall *wall, const dio_wall_gap *gap, size_t cut, bool is_head) {
    const dio_opening *o = gap->opening;
    double sign = is_head ? 1 : -1, y = o->sill + (is_head ? o->height : 0);
    if (o->form == DIO_OPENING_SQUARE || (o->form == DIO_OPENING_ARCH && !is_head))
        return (dio_wall_edge){y, .up = -sign};
    double start = wall->cuts.items[gap->first_cut].along, end = wall->cuts.items[gap->last_cut].along;
    double rise = o->form == DIO_OPENING_ROUND ? o->height / 2 : fmin(o->width / 2, o->height);
    double cosine = 2 * (wall->cuts.items[cut].along - start) / (end - start) - 1,
           sine = sqrt(fmax(1 - cosine * cosine, 0));
    return (dio_wall_edge){y - sign * rise * (1 - sine), -cosine * rise, -sign * sine * o->width / 2, true};
}

/* A height that is inside the opening all the way across. */
static double waist_of(const dio_opening *o) {
    return o->sill + (o->form == DIO_OPENING_ROUND ? o->height / 2 : 0);
}

static int by_waist(const void *a, const void *b) {
    const dio_opening *first = ((const dio_wall_gap *)a)->opening,
                      *second = ((const dio_wall_gap *)b)->opening;
    if (waist_of(first) != waist_of(second))
        return waist_of(first) < waist_of(second) ? -1 : 1;
    return first < second ? -1 : 1;
}

/* Each slice has room for one piece more than it has openings. The openings go into that room, from the
 * lowest up. */
static bool stack_gaps(dio_shape_builder *builder, dio_wall *wall) {
    size_t count = builder->shape->openings.count;
    dio_wall_gap *gaps = DIO_ARENA_NEW(&builder->arena, dio_wall_gap, count);
    double total = (double)wall->cuts.count;
    for (size_t i = 0; i < count; i++) {
        const dio_opening *o = &builder->shape->openings.items[i];
        gaps[i] = (dio_wall_gap){o, nearest_cut(wall, o->along),
                                 .last_cut = nearest_cut(wall, o->along + o->width)};
        total += (double)(gaps[i].last_cut - gaps[i].first_cut);
    }
    if (!dio_expect_vertices(builder, 2 * total * wall->rails))
        return false;
    dio_stable_sort(gaps, count, sizeof *gaps, by_waist);
    for (size_t i = 0; i < count; i++)
        for (size_t cut = gaps[i].first_cut; cut < gaps[i].last_cut; cut++)
            wall->cuts.items[cut].piece_count++;
    DIO_EACH (cut, wall->cuts) {
        cut->first_piece = (uint32_t)wall->pieces.count;
        wall->pieces.count += cut->piece_count + 1;
        cut->piece_count = cut < &DIO_LAST(wall->cuts);
    }
    wall->pieces.items = DIO_ARENA_NEW(&builder->arena, dio_wall_piece, wall->pieces.count);
    for (size_t i = 0; i < count; i++)
        for (dio_wall_cut *cut = &wall->cuts.items[gaps[i].first_cut];
             cut < &wall->cuts.items[gaps[i].last_cut]; cut++) {
            dio_wall_piece *above = &wall->pieces.items[cut->first_piece + cut->piece_count++];
            above[-1].gaps[1] = above->gaps[0] = &gaps[i];
        }
    return true;
}

/* Gives a slice's pieces their heights, and drops those that have none. */
static bool measure_slice(dio_shape_builder *builder, dio_wall *wall, size_t index) {
    dio_wall_cut *cut = &wall->cuts.items[index];
    dio_wall_piece *pieces = &wall->pieces.items[cut->first_piece];
    double height = builder->shape->numbers[DIO_SHAPE_HEIGHT];
    uint32_t kept = 0;
    for (dio_wall_piece *p = pieces; p < pieces + cut->piece_count; p++) {
        bool is_solid = false;
        for (size_t end = 0; end < 2; end++) {
            p->y[0][end] = p->gaps[0] ? dio_wall_edge_at(wall, p->gaps[0], index + end, true).y : 0;
            p->y[1][end] = p->gaps[1] ? dio_wall_edge_at(wall, p->gaps[1], index + end, false).y : height;
            double room = p->y[1][end] - p->y[0][end];
            if (room < -wall->tolerance && p->gaps[0] && p->gaps[1])
                return dio_refuse_shape(builder, DIO_SHAPE_OPENING,
                                        (size_t)(DIO_MAX(p->gaps[0]->opening, p->gaps[1]->opening) -
                                                 builder->shape->openings.items),
                                        "this opening overlaps an earlier one");
            is_solid |= room > 2 * wall->tolerance;
        }
        if (is_solid)
            pieces[kept++] = *p;
    }
    cut->piece_count = kept;
    return true;
}

/* An end may butt against the wall's own side. */
static bool check_path(dio_shape_builder *builder, const dio_polyline *path) {
    dio_polyline trimmed = *path;
    size_t last = path->points.count - 1;
    dio_dvec3 *points = trimmed.points.items =
        dio_arena_adopt(&builder->arena, dio_duplicate(path->points.items, (last + 1) * sizeof(dio_dvec3)));
    if (!path->is_closed) {
        points[0] = dio_step(points[0], dio_dvec3_sub(points[1], points[0]), 1e-3);
        points[last] = dio_step(points[last], dio_dvec3_sub(points[last - 1], points[last]), 1e-3);
    }
    uint32_t source;
    return dio_sweep(builder, &trimmed, 1, NULL, &source) == DIO_SOUND ||
           dio_refuse_point(builder, source, "the path crosses or touches itself here; make it two walls");
}

bool dio_wall_slice(dio_shape_builder *builder, dio_wall *wall) {
    const dio_shape *shape = builder->shape;
    const dio_polyline *path = &wall->path;
    if (!dio_polyline_take(builder, 0, shape->points.count, shape->numbers[DIO_SHAPE_CLOSED], &wall->path) ||
        !check_path(builder, path))
        return false;
    double length = 0, extent = shape->numbers[DIO_SHAPE_HEIGHT];
    for (size_t i = 0; i < dio_segment_count(path); i++) {
        length += dio_distance(dio_point_at(path, i), dio_point_at(path, i + 1));
        extent = fmax(extent, dio_dvec3_extent(dio_point_at(path, i + 1)));
    }
    wall->rails = 2 + shape->has_inside;
    wall->tolerance = fmax(1e-5 * fmin(shape->numbers[DIO_SHAPE_HEIGHT], length), 3e-7 * extent);
    if (shape->numbers[DIO_SHAPE_HEIGHT] < 4 * wall->tolerance)
        return dio_refuse_shape(builder, DIO_SHAPE_HEIGHT, 0, "the wall is too low for its length");
    if (!place_cuts(builder, wall, length) || !lay_rails(builder, wall) || !stack_gaps(builder, wall))
        return false;
    bool is_solid = false;
    for (size_t i = 0; i < wall->cuts.count; i++) {
        if (!measure_slice(builder, wall, i))
            return false;
        is_solid |= wall->cuts.items[i].piece_count > 0;
    }
    return is_solid ||
           dio_refuse_shape(builder, DIO_SHAPE_OPENING, 0, "the openings leave nothing of the wall");
}

/* Extrusions. The caps are the plan drawn in by the bevel, and the side bulges out from their edges. */
#include "asset/shape/extrude.h"

/* An upright line of the side's vertices. A rounded corner is a fan of these from one point of the caps. */
typedef struct column {
    dio_dvec3 foot, outward; /* in the plan; it stands at foot + outward x its row's reach */
    dio_dvec3 shading[2];
    uint32_t cap_point, first_vertex;
} column;

/* A level line of them, from the bottom up. */
typedef struct row {
    double y, reach, v;
    double out, up; /* of the normal */
} row;

typedef struct side {
    DIO_ARRAY(row) rows;
    int bevel_faces;    /* 0 with no bevel */
    uint32_t first_cap; /* each point of the caps has a vertex below and then one above */
} side;

static void add_rows(dio_shape_builder *builder, const dio_extrusion *e, side *s) {
    for (int is_upper = 0; is_upper < 2; is_upper++)
        for (int k = 0; k <= s->bevel_faces; k++) {
            double share = s->bevel_faces ? (double)(is_upper ? k : k - s->bevel_faces) / s->bevel_faces : 0;
            double angle = share * GLM_PI_2, y = is_upper ? e->high - e->bevel : e->low + e->bevel;
            double v = -(y + e->bevel * angle);
            DIO_ARENA_PUSH(&builder->arena, s->rows,
                           (row){y + e->bevel * sin(angle), e->bevel * cos(angle),
                                 e->shows_whole_image ? 0.5 + v / builder->size.y : v, cos(angle),
                                 sin(angle)});
        }
}

static uint32_t vertex_of(const side *s, const column *c, size_t level) {
    if (level == 0 || level + 1 == s->rows.count)
        return s->first_cap + 2 * c->cap_point + (level > 0);
    return c->first_vertex + (uint32_t)level - 1;
}

typedef DIO_ARRAY(column) columns;

static void add_columns(dio_shape_builder *builder, const side *s, const dio_bend *bend, column c,
                        columns *to) {
    double angle = atan2(dio_cross(bend->before, bend->after).z, dio_dot(bend->before, bend->after));
    int faces = bend->is_smooth || angle < 1e-6 ? 0 : (int)ceil(angle / GLM_PI_2 * s->bevel_faces - 1e-6);
    for (int k = 0; k <= faces; k++) {
        if (faces) {
            dio_dvec3 left = dio_point(-bend->before.y, bend->before.x, 0);
            c.outward =
                dio_step(dio_times(bend->before, cos(angle * k / faces)), left, sin(angle * k / faces));
            c.shading[0] = c.shading[1] = c.outward;
        }
        c.first_vertex = (uint32_t)builder->mesh->positions.count;
        for (const row *r = s->rows.items + 1; r < &DIO_LAST(s->rows); r++)
            dio_add_vertex(builder, dio_raised(dio_step(c.foot, c.outward, r->reach), r->y));
        DIO_ARENA_PUSH(&builder->arena, *to, c);
    }
}

static void add_side_corner(dio_shape_builder *builder, const side *s, const column *c, bool is_leaving,
                            size_t level, double u) {
    const row *r = &s->rows.items[level];
    dio_add_corner(builder, vertex_of(s, c, level),
                   dio_raised(dio_times(c->shading[is_leaving], r->out), r->up), u, r->v);
}

static double gap_after(columns ring, size_t index, double bevel) {
    const column *from = &ring.items[index], *to = &ring.items[(index + 1) % ring.count];
    return dio_distance(dio_step(from->foot, from->outward, bevel), dio_step(to->foot, to->outward, bevel));
}

static void add_side(dio_shape_builder *builder, const dio_extrusion *e, const side *s, columns ring) {
    double length = 0;
    for (size_t i = 0; i < ring.count; i++)
        length += gap_after(ring, i, e->bevel);
    double unit = e->shows_whole_image ? length : 1, u = length / unit;
    for (size_t i = 0; i < ring.count; i++) {
        const column *from = &ring.items[i], *to = &ring.items[(i + 1) % ring.count];
        double next_u = u - gap_after(ring, i, e->bevel) / unit;
        for (size_t level = 0; level + 1 < s->rows.count; level++) {
            add_side_corner(builder, s, from, true, level, u);
            add_side_corner(builder, s, from, true, level + 1, u);
            add_side_corner(builder, s, to, false, level + 1, next_u);
            add_side_corner(builder, s, to, false, level, next_u);
            dio_end_face(builder, false);
        }
        u = next_u;
    }
}

static void add_cap(dio_shape_builder *builder, const dio_extrusion *e, const side *s, const dio_faces *faces,
                    const dio_dvec3 *points, bool is_upper) {
    double facing = is_upper ? 1 : -1;
    uint32_t corner = 0;
    DIO_EACH (end, faces->ends) {
        for (; corner < *end; corner++) {
            uint32_t point = faces->corners.items[corner];
            double u = points[point].x, v = points[point].y * facing;
            dio_add_corner(builder, s->first_cap + 2 * point + is_upper, dio_point(0, facing, 0),
                           e->shows_whole_image ? 0.5 + u / builder->size.x : u,
                           e->shows_whole_image ? 0.5 + v / builder->size.z : v);
        }
        dio_end_face(builder, is_upper);
    }
}

/* Fails if a side is too short to lose the bevel from both its ends. */
static bool draw_in(dio_shape_builder *builder, const dio_polyline *ring, const dio_bend *bends, double bevel,
                    dio_polyline *cap) {
    *cap = *ring;
    cap->points.items = DIO_ARENA_NEW(&builder->arena, dio_dvec3, ring->points.count);
    for (size_t i = 0; i < ring->points.count; i++)
        cap->points.items[i] = dio_step(ring->points.items[i], bends[i].mitre, -bevel);
    for (size_t i = 0; i < ring->points.count; i++)
        if (dio_dot(dio_dvec3_sub(dio_point_at(cap, i + 1), dio_point_at(cap, i)),
                    dio_dvec3_sub(dio_point_at(ring, i + 1), dio_point_at(ring, i))) <= 0)
            return false;
    return true;
}

static bool check_plan(dio_shape_builder *builder, const dio_extrusion *e, dio_faces *faces) {
    uint32_t source;
    dio_soundness soundness = dio_sweep(builder, e->rings, e->ring_count, faces, &source);
    if (soundness == DIO_STRAY_HOLE)
        return dio_refuse_point(builder, source, "this hole is outside the outline, or inside another hole");
    return soundness == DIO_SOUND ||
           dio_refuse_point(
               builder, source,
               source < builder->shape->points.count
                   ? "the outline crosses or touches itself here; give its points in order, going round it"
                   : "this hole crosses or touches itself, another hole or the outline");
}

static double longest_side_of(const dio_extrusion *e) {
    dio_box box = DIO_EMPTY_BOX;
    DIO_EACH (point, e->rings->points)
        box = dio_box_add(box, dio_narrow(*point));
    return fmax(2 * glms_vec3_max(dio_box_reach(box)), e->high - e->low);
}

bool dio_extrude(dio_shape_builder *builder, dio_extrusion e) {
    e.bevel = fmin(e.bevel, 0.499 * (e.high - e.low));
    dio_faces faces = {0};
    if (!check_plan(builder, &e, e.bevel > 0 ? NULL : &faces))
        return false;
    dio_polyline *caps = DIO_ARENA_NEW(&builder->arena, dio_polyline, e.ring_count);
    dio_bend **bends = DIO_ARENA_NEW(&builder->arena, dio_bend *, e.ring_count);
    dio_points points = {0};
    bool fits = true;
    for (size_t i = 0; i < e.ring_count; i++) {
        bends[i] = dio_polyline_bends(builder, &e.rings[i]);
        fits &= draw_in(builder, &e.rings[i], bends[i], e.bevel, &caps[i]);
        DIO_EACH (point, caps[i].points)
            DIO_ARENA_PUSH(&builder->arena, points, *point);
    }
    uint32_t source;
    if (e.bevel > 0 && (!fits || dio_sweep(builder, caps, e.ring_count, &faces, &source) != DIO_SOUND))
        return dio_refuse_shape(builder, DIO_SHAPE_BEVEL, 0,
                                "the bevel is too large for the outline's shortest side or narrowest part");

    side s = {.bevel_faces = e.bevel > 0 ? dio_bevel_faces(e.bevel, longest_side_of(&e)) : 0,
              .first_cap = (uint32_t)builder->mesh->positions.count};
    add_rows(builder, &e, &s);
    if (!dio_expect_vertices(builder, (double)points.count * (double)s.rows.count * (s.bevel_faces + 1)))
        return false;
    DIO_EACH (point, points) {
        dio_add_vertex(builder, dio_raised(*point, e.low));
        dio_add_vertex(builder, dio_raised(*point, e.high));
    }
    add_cap(builder, &e, &s, &faces, points.items, false);
    add_cap(builder, &e, &s, &faces, points.items, true);
    columns ring = {0};
    for (uint32_t i = 0, point = 0; i < e.ring_count; i++, ring.count = 0) {
        for (const dio_bend *bend = bends[i]; bend < bends[i] + caps[i].points.count; bend++, point++)
            add_columns(builder, &s, bend,
                        (column){points.items[point],
                                 bend->mitre,
                                 {bend->shading[0], bend->shading[1]},
                                 .cap_point = point},
                        &ring);
        add_side(builder, &e, &s, ring);
    }
    return true;
}

bool dio_build_extrusion(dio_shape_builder *builder) {
    const dio_shape *shape = builder->shape;
    size_t count = 1 + shape->hole_ends.count;
    dio_polyline *rings = DIO_ARENA_NEW(&builder->arena, dio_polyline, count);
    for (size_t i = 0, first = 0; i < count; i++) {
        size_t end = shape->points.count + (i ? shape->hole_ends.items[i - 1] : 0);
        if (!dio_polyline_take(builder, first, end, true, &rings[i]))
            return false;
        DIO_EACH (point, rings[i].points)
            *point = dio_point(point->x * builder->size.x, point->y * builder->size.z, 0);
        if ((dio_polyline_area(&rings[i]) < 0) == (i == 0))
            dio_polyline_reverse(&rings[i]);
        first = end;
    }
    return dio_extrude(builder, (dio_extrusion){rings, count,
                                                .high = shape->numbers[DIO_SHAPE_HEIGHT] * builder->size.y,
                                                .bevel = shape->numbers[DIO_SHAPE_BEVEL]});
}

/* An ellipse, from the back, where the plain cylinder has its seam. */
bool dio_build_cylinder(dio_shape_builder *builder) {
    enum { SIDES = 48 };
    dio_dvec3 reach = dio_times(builder->size, 0.5);
    dio_polyline ring = {.is_closed = true};
    for (int i = 0; i < SIDES; i++) {
        double angle = 2 * GLM_PI * i / SIDES;
        dio_polyline_add(builder, &ring, dio_point(reach.x * sin(angle), -reach.z * cos(angle), 0), 0);
    }
    double tightest_curve = fmin(reach.x * reach.x / reach.z, reach.z * reach.z / reach.x);
    double bevel = fmin(builder->shape->numbers[DIO_SHAPE_BEVEL], 0.98 * tightest_curve);
    return dio_extrude(builder,
                       (dio_extrusion){&ring, 1, -reach.y, reach.y, bevel, .shows_whole_image = true});
}

/* One sweep across a plan, from left to right. Edges are tested for crossing as they become neighbours
 * (Shamos and Hoey 1976), and diagonals cut the solid into monotone polygons (de Berg et al., chapter 3). */
#include "asset/shape/outline.h"
#include "base/sort.h"

#include <string.h>

#define NO_VERTEX UINT32_MAX

/* An edge goes by the number of the vertex that it leaves. */
typedef struct vertex {
    dio_dvec3 at;
    uint32_t previous, next, source;
    uint32_t helper; /* the last vertex met just above its edge */
    bool awaits_diagonal;
} vertex;

typedef struct half_edge {
    uint32_t from, to;
    double angle;
    bool is_used;
} half_edge;

typedef struct sweep {
    dio_arena *arena;
    DIO_ARRAY(vertex) vertices;
    DIO_ARRAY(uint32_t) crossed; /* the edges that the sweep now crosses, from the bottom up */
    DIO_ARRAY(half_edge) half_edges;
    bool cuts;
    uint32_t culprit;
} sweep;

static bool comes_before(dio_dvec3 a, dio_dvec3 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static int by_place(const void *a, const void *b) {
    const vertex *first = *(const vertex *const *)a, *second = *(const vertex *const *)b;
    return comes_before(second->at, first->at) - comes_before(first->at, second->at);
}

/* Positive when c is to the left of the way from a to b. */
static double turn(dio_dvec3 a, dio_dvec3 b, dio_dvec3 c) {
    return dio_cross(dio_dvec3_sub(b, a), dio_dvec3_sub(c, a)).z;
}

static dio_dvec3 start_of(const sweep *s, uint32_t edge) {
    return s->vertices.items[edge].at;
}

static dio_dvec3 end_of(const sweep *s, uint32_t edge) {
    return start_of(s, s->vertices.items[edge].next);
}

static bool runs_right(const sweep *s, uint32_t edge) {
    return comes_before(start_of(s, edge), end_of(s, edge));
}

static double height_above(const sweep *s, uint32_t edge, dio_dvec3 point) {
    double side = turn(start_of(s, edge), end_of(s, edge), point);
    return runs_right(s, edge) ? side : -side;
}

static bool straddles(const sweep *s, uint32_t edge, uint32_t other) {
    return height_above(s, edge, start_of(s, other)) * height_above(s, edge, end_of(s, other)) < 0;
}

/* Tests the crossed edge in this place against the one below it. */
static bool is_clear_below(sweep *s, size_t place) {
    if (place == 0 || place >= s->crossed.count)
        return true;
    uint32_t upper = s->crossed.items[place], lower = s->crossed.items[place - 1];
    if (!straddles(s, upper, lower) || !straddles(s, lower, upper))
        return true;
    s->culprit = DIO_MAX(s->vertices.items[upper].source, s->vertices.items[lower].source);
    return false;
}

static size_t count_below(const sweep *s, dio_dvec3 point) {
    size_t low = 0, high = s->crossed.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (height_above(s, s->crossed.items[middle], point) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_half_edge(sweep *s, uint32_t from, uint32_t to) {
    dio_dvec3 way = dio_dvec3_sub(start_of(s, to), start_of(s, from));
    DIO_ARENA_PUSH(s->arena, s->half_edges, (half_edge){from, to, atan2(way.y + 0.0, way.x), false});
}

/* The vertex becomes the helper of an edge with the solid above it. */
static void help(sweep *s, uint32_t edge, uint32_t index, bool must_join) {
    uint32_t helper = s->vertices.items[edge].helper;
    if (must_join || s->vertices.items[helper].awaits_diagonal) {
        add_half_edge(s, index, helper);
        add_half_edge(s, helper, index);
    }
    s->vertices.items[edge].helper = index;
}

/* `place` is the vertex's among the crossed edges, and `ending` of those end at it. */
static bool cut_at(sweep *s, uint32_t index, size_t place, size_t ending) {
    vertex *v = &s->vertices.items[index];
    bool solid_below = place > 0 && runs_right(s, s->crossed.items[place - 1]);
    bool is_reflex = turn(start_of(s, v->previous), v->at, end_of(s, index)) < 0;
    if (!ending && solid_below != is_reflex)
        return false;
    if (runs_right(s, v->previous))
        help(s, v->previous, index, false);
    if (solid_below)
        help(s, s->crossed.items[place - 1], index, !ending);
    v->awaits_diagonal = solid_below && ending == 2;
    if (runs_right(s, index))
        v->helper = index;
    return true;
}

static dio_soundness visit(sweep *s, uint32_t index) {
    const vertex *v = &s->vertices.items[index];
    uint32_t starting[2];
    size_t starts = 0, ends = 0, place = count_below(s, v->at);
    if (v->next != NO_VERTEX && runs_right(s, index))
        starting[starts++] = index;
    if (v->previous != NO_VERTEX && !runs_right(s, v->previous))
        starting[starts++] = v->previous;
    s->culprit = v->source;
    for (; place + ends < s->crossed.count && height_above(s, s->crossed.items[place + ends], v->at) == 0;
         ends++)
        if (s->crossed.items[place + ends] != index && s->crossed.items[place + ends] != v->previous)
            return DIO_CROSSING;
    if (starts + ends != (size_t)(v->next != NO_VERTEX) + (v->previous != NO_VERTEX))
        return DIO_CROSSING;
    double spread = starts == 2 ? turn(v->at, end_of(s, index), start_of(s, v->previous)) : 1;
    if (spread == 0)
        return DIO_CROSSING;
    if (s->cuts && !cut_at(s, index, place, ends))
        return DIO_STRAY_HOLE;

    uint32_t *edges = s->crossed.items + place;
    if (starts != ends)
        memmove(edges + starts, edges + ends, (s->crossed.count - place - ends) * sizeof *edges);
    s->crossed.count += starts - ends;
    for (size_t i = 0; i < starts; i++)
        edges[i] = starting[spread > 0 ? i : 1 - i];
    return is_clear_below(s, place) && is_clear_below(s, place + starts) ? DIO_SOUND : DIO_CROSSING;
}

static dio_soundness visit_all(sweep *s, const vertex **order) {
    s->crossed.count = 0;
    for (size_t i = 0; i < s->vertices.count; i++) {
        if (i && dio_dvec3_equals(order[i]->at, order[i - 1]->at)) {
            s->culprit = DIO_MAX(order[i]->source, order[i - 1]->source);
            return DIO_CROSSING;
        }
        dio_soundness soundness = visit(s, (uint32_t)(order[i] - s->vertices.items));
        if (soundness != DIO_SOUND)
            return soundness;
    }
    return DIO_SOUND;
}

static int by_start_and_angle(const void *a, const void *b) {
    const half_edge *first = a, *second = b;
    if (first->from != second->from)
        return first->from < second->from ? -1 : 1;
    return (first->angle > second->angle) - (first->angle < second->angle);
}

/* A face goes on by the first way out that is clockwise from the way back. */
static void trace_faces(sweep *s, dio_faces *faces) {
    for (uint32_t i = 0; i < s->vertices.count; i++)
        add_half_edge(s, i, s->vertices.items[i].next);
    half_edge *edges = s->half_edges.items;
    dio_stable_sort(edges, s->half_edges.count, sizeof *edges, by_start_and_angle);
    size_t *firsts = DIO_ARENA_NEW(s->arena, size_t, s->vertices.count + 1);
    for (size_t i = 0; i < s->half_edges.count; i++)
        firsts[edges[i].from + 1] = i + 1;
    DIO_EACH (first, s->half_edges) {
        if (first->is_used)
            continue;
        for (half_edge *edge = first; !edge->is_used;) {
            edge->is_used = true;
            DIO_ARENA_PUSH(s->arena, faces->corners, edge->from);
            dio_dvec3 back = dio_dvec3_sub(start_of(s, edge->from), start_of(s, edge->to));
            double angle = atan2(back.y + 0.0, back.x);
            size_t low = firsts[edge->to], high = firsts[edge->to + 1], out = high;
            while (out > low && edges[out - 1].angle >= angle)
                out--;
            edge = &edges[(out > low ? out : high) - 1];
        }
        DIO_ARENA_PUSH(s->arena, faces->ends, (uint32_t)faces->corners.count);
    }
}

static void add_line(sweep *s, const dio_polyline *line) {
    uint32_t first = (uint32_t)s->vertices.count, last = first + (uint32_t)line->points.count - 1;
    for (uint32_t i = first; i <= last; i++)
        DIO_ARENA_PUSH(
            s->arena, s->vertices,
            (vertex){line->points.items[i - first], i - 1, i + 1, .source = line->sources.items[i - first]});
    s->vertices.items[first].previous = line->is_closed ? last : NO_VERTEX;
    s->vertices.items[last].next = line->is_closed ? first : NO_VERTEX;
}

dio_soundness dio_sweep(dio_shape_builder *builder, const dio_polyline *lines, size_t count, dio_faces *faces,
                        uint32_t *source) {
    sweep s = {.arena = &builder->arena};
    for (size_t i = 0; i < count; i++)
        add_line(&s, &lines[i]);
    const vertex **order = DIO_ARENA_NEW(s.arena, const vertex *, s.vertices.count);
    for (size_t i = 0; i < s.vertices.count; i++)
        order[i] = &s.vertices.items[i];
    dio_stable_sort(order, s.vertices.count, sizeof(const vertex *), by_place);
    s.crossed.items = DIO_ARENA_NEW(s.arena, uint32_t, s.vertices.count);

    /* Crossings are looked for first, since inside and outside mean nothing where there is one. */
    dio_soundness soundness = visit_all(&s, order);
    s.cuts = faces && count > 1;
    if (soundness == DIO_SOUND && s.cuts)
        soundness = visit_all(&s, order);
    if (soundness == DIO_SOUND && faces)
        trace_faces(&s, faces);
    *source = s.culprit;
    return soundness;
}

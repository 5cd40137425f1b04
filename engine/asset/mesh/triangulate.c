/* Ear clipping. Only a corner that is not convex can spoil an ear, so those go into a hierarchy;
 * and clipping an ear changes only its two neighbours, so only those are looked at again. */
#include "asset/mesh/triangulate.h"

#include "asset/mesh/normals.h"
#include "rays/hierarchy.h"

/* How often every corner is tried afresh before a polygon is taken to cross itself. */
enum { FRESH_STARTS = 4 };

typedef struct ring_corner {
    vec2s at;
    uint32_t previous, next;
    bool clipped, queued, is_obstacle;
} ring_corner;

/* What is left of the polygon, flattened so that it runs counter-clockwise. */
typedef struct ring {
    ring_corner *corners;
    uint32_t size, remaining;
    uint32_t *queue; /* circular: corners that may be ears */
    uint32_t queue_start, queue_count;
    dio_hierarchy obstacles;
    uint32_t obstacle_count;
} ring;

/* Positive when c is to the left of the way from a to b. */
static double turn(vec2s a, vec2s b, vec2s c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool same_point(vec2s a, vec2s b) {
    return a.x == b.x && a.y == b.y;
}

static double ear_at(const ring *shape, uint32_t index, vec2s ear[3]) {
    const ring_corner *tip = &shape->corners[index];
    ear[0] = shape->corners[tip->previous].at;
    ear[1] = tip->at;
    ear[2] = shape->corners[tip->next].at;
    return turn(ear[0], ear[1], ear[2]);
}

/* The points are made into tall posts, so that the hierarchy keeps its boxes square and not just small. */
static void index_obstacles(ring *shape) {
    dio_box *boxes = DIO_NEW(dio_box, shape->size);
    for (uint32_t i = 0; i < shape->size; i++) {
        vec3s at = dio_vec3(shape->corners[i].at.x, shape->corners[i].at.y, 0);
        boxes[i] = shape->corners[i].is_obstacle ? (dio_box){at, dio_vec3(at.x, at.y, 1e9f)} : DIO_EMPTY_BOX;
    }
    dio_hierarchy_build(&shape->obstacles, boxes, shape->size);
    free(boxes);
}

static inline bool touches(const vec2s ear[3], dio_box bounds, dio_box box) {
    if (!dio_box_overlaps(bounds, box))
        return false;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vec2s from = ear[i], to = ear[(i + 1) % 3];
        vec2s leftmost =
            dio_vec2(to.y > from.y ? box.min.x : box.max.x, to.x > from.x ? box.max.y : box.min.y);
        if (turn(from, to, leftmost) < 0)
            return false;
    }
    return true;
}

static bool obstructs(const ring_corner *corner, const vec2s ear[3], dio_box bounds) {
    vec3s at = dio_vec3(corner->at.x, corner->at.y, 0);
    return corner->is_obstacle && touches(ear, bounds, (dio_box){at, at}) &&
           !same_point(corner->at, ear[0]) && !same_point(corner->at, ear[1]) &&
           !same_point(corner->at, ear[2]);
}

static bool is_obstructed(const ring *shape, const vec2s ear[3], dio_box bounds, int32_t child) {
    if (child < 0) {
        DIO_EACH_ITEM (item, &shape->obstacles, ~child)
            if (obstructs(&shape->corners[*item], ear, bounds))
                return true;
        return false;
    }
    const dio_branch *branch = &shape->obstacles.branches.items[child];
    int32_t is_near[DIO_BRANCHING]; /* all at once, since few are */
    for (int i = 0; i < DIO_BRANCHING; i++)
        is_near[i] = (branch->bounds[0][0][i] <= bounds.max.x) & (branch->bounds[0][1][i] >= bounds.min.x) &
                     (branch->bounds[1][0][i] <= bounds.max.y) & (branch->bounds[1][1][i] >= bounds.min.y);
    unsigned near = 0;
#pragma GCC unroll 8
    for (int i = 0; i < DIO_BRANCHING; i++)
        near |= (unsigned)is_near[i] << i;
    for (; near; near &= near - 1) {
        int i = __builtin_ctz(near);
        if (touches(ear, bounds, dio_child_box(branch, i)) &&
            is_obstructed(shape, ear, bounds, branch->children[i]))
            return true;
    }
    return false;
}

static bool is_ear(const ring *shape, uint32_t index) {
    vec2s ear[3];
    double bend = ear_at(shape, index, ear);
    if (bend == 0) /* a repeated corner or a spike can go; a corner along a straight side is needed */
        return glms_vec2_dot(glms_vec2_sub(ear[0], ear[1]), glms_vec2_sub(ear[2], ear[1])) >= 0;
    dio_box bounds = DIO_EMPTY_BOX;
    for (int i = 0; i < 3; i++)
        bounds = dio_box_add(bounds, dio_vec3(ear[i].x, ear[i].y, 0));
    return bend > 0 && !(shape->obstacles.count && is_obstructed(shape, ear, bounds, 0));
}

static void enqueue(ring *shape, uint32_t index) {
    if (shape->corners[index].queued || shape->corners[index].clipped)
        return;
    shape->corners[index].queued = true;
    shape->queue[(shape->queue_start + shape->queue_count++) % shape->size] = index;
}

static uint32_t dequeue(ring *shape) {
    uint32_t index = shape->queue[shape->queue_start];
    shape->queue_start = (shape->queue_start + 1) % shape->size;
    shape->queue_count--;
    shape->corners[index].queued = false;
    return index;
}

static void clear_obstacle(ring *shape, uint32_t index) {
    shape->obstacle_count -= shape->corners[index].is_obstacle;
    shape->corners[index].is_obstacle = false;
}

static void clip(ring *shape, uint32_t index) {
    ring_corner *tip = &shape->corners[index];
    shape->corners[tip->previous].next = tip->next;
    shape->corners[tip->next].previous = tip->previous;
    tip->clipped = true;
    shape->remaining--;
    clear_obstacle(shape, index);
    const uint32_t neighbours[] = {tip->previous, tip->next};
    for (int i = 0; i < 2; i++) {
        vec2s ear[3];
        if (ear_at(shape, neighbours[i], ear) > 0)
            clear_obstacle(shape, neighbours[i]);
        enqueue(shape, neighbours[i]);
    }
    if (shape->obstacles.count > 4 * (size_t)shape->obstacle_count + 64)
        index_obstacles(shape);
}

/* Even corners go first, so that a convex polygon is halved each time round instead of being
 * cut into a fan of slivers. */
static void enqueue_all(ring *shape) {
    for (uint32_t parity = 0; parity < 2; parity++)
        for (uint32_t i = parity; i < shape->size; i += 2)
            enqueue(shape, i);
}

static ring flatten(const dio_mesh *mesh, const dio_polygon *polygon) {
    uint32_t size = polygon->corner_count;
    ring shape = {DIO_NEW(ring_corner, size), size, size, .queue = DIO_NEW(uint32_t, size)};
    vec3s normal = dio_polygon_normal(mesh, polygon);
    int axis = dio_box_longest_axis((dio_box){.max = glms_vec3_mul(normal, normal)});
    int step = normal.raw[axis] > 0 ? 1 : 2;
    for (uint32_t i = 0; i < size; i++) {
        vec3s at = dio_corner_position(mesh, polygon->first_corner + i);
        shape.corners[i] =
            (ring_corner){.at = dio_vec2(at.raw[(axis + step) % 3], at.raw[(axis + 2 * step) % 3]),
                          .previous = (i + size - 1) % size,
                          .next = (i + 1) % size};
    }
    for (uint32_t i = 0; i < size; i++) {
        vec2s ear[3];
        shape.corners[i].is_obstacle = ear_at(&shape, i, ear) <= 0;
        shape.obstacle_count += shape.corners[i].is_obstacle;
    }
    if (shape.obstacle_count)
        index_obstacles(&shape);
    return shape;
}

static void clip_ears(const dio_mesh *mesh, uint32_t index, dio_triangle *triangles) {
    const dio_polygon *polygon = &mesh->polygons.items[index];
    ring shape = flatten(mesh, polygon);
    uint32_t first = polygon->first_corner, survivor = 0;
    for (int starts = 0; shape.remaining > 2;) {
        if (!shape.queue_count && starts++ < FRESH_STARTS)
            enqueue_all(&shape);
        bool is_stuck = !shape.queue_count;
        uint32_t tip = is_stuck ? survivor : dequeue(&shape);
        if (!is_stuck && !is_ear(&shape, tip))
            continue;
        survivor = shape.corners[tip].next;
        *triangles++ =
            (dio_triangle){{first + shape.corners[tip].previous, first + tip, first + survivor}, index};
        clip(&shape, tip);
    }
    dio_hierarchy_free(&shape.obstacles);
    free(shape.corners);
    free(shape.queue);
}

/* Whether the two halves of a quad, cut from its first corner, face opposite ways. */
static bool first_diagonal_is_outside(const dio_mesh *mesh, uint32_t first) {
    vec3s spokes[3];
    for (uint32_t i = 0; i < 3; i++)
        spokes[i] = glms_vec3_sub(dio_corner_position(mesh, first + 1 + i), dio_corner_position(mesh, first));
    vec3s one = glms_vec3_cross(spokes[0], spokes[1]), other = glms_vec3_cross(spokes[1], spokes[2]);
    return (double)one.x * other.x + (double)one.y * other.y + (double)one.z * other.z < 0;
}

size_t dio_polygon_triangulate(const dio_mesh *mesh, uint32_t polygon, dio_triangle *triangles) {
    uint32_t first = mesh->polygons.items[polygon].first_corner,
             count = mesh->polygons.items[polygon].corner_count;
    if (count < 3)
        return 0;
    if (count > 4) {
        clip_ears(mesh, polygon, triangles);
        return count - 2;
    }
    uint32_t hub = count == 4 && first_diagonal_is_outside(mesh, first);
    for (uint32_t i = 0; i < count - 2; i++)
        triangles[i] = (dio_triangle){{first + hub, first + hub + i + 1, first + (hub + i + 2) % 4}, polygon};
    return count - 2;
}

dio_triangle *dio_mesh_triangulate(const dio_mesh *mesh) {
    dio_triangle *triangles = DIO_NEW(dio_triangle, dio_mesh_triangle_count(mesh)), *next = triangles;
    for (uint32_t i = 0; i < mesh->polygons.count; i++)
        next += dio_polygon_triangulate(mesh, i, next);
    return triangles;
}

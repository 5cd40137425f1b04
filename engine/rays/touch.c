#include "rays/touch.h"

#include <string.h>

static float dot(vec3s a, vec3s b) {
    return glms_vec3_dot(a, b);
}

/* Convex shapes: the path is clipped to each plane, moved out by the collider's size. */

typedef struct clip {
    const dio_sweep *sweep;
    float limit;
    float enter, leave, height; /* the height is the start's greatest above any plane */
    vec3s enter_normal, nearest_normal;
} clip;

static clip clip_begin(const dio_sweep *sweep, float limit) {
    return (clip){.sweep = sweep, .limit = limit, .enter = -INFINITY, .leave = limit, .height = -INFINITY};
}

/* False if the whole path is in front of the plane. */
static inline bool clip_to(clip *c, vec3s normal, float distance) {
    const dio_sweep *sweep = c->sweep;
    float height = -distance - sweep->collider.radius - dot(glms_vec3_abs(normal), sweep->collider.reach);
    float rate = dot(normal, sweep->path);
    if (height > c->height) {
        c->height = height;
        c->nearest_normal = normal;
    }
    if (height >= 0) {
        if (rate >= 0 || height + rate * c->limit > sweep->gap / 2)
            return false;
        float enter = (height - sweep->gap) / -rate;
        if (enter > c->enter) {
            c->enter = enter;
            c->enter_normal = normal;
        }
    } else if (rate > 0) {
        c->leave = DIO_MIN(c->leave, -height / rate);
    }
    return true;
}

static bool clip_end(const clip *c, dio_touch *touch) {
    if (c->height < 0)
        *touch = (dio_touch){0, -c->height, c->nearest_normal};
    else
        *touch = (dio_touch){DIO_MAX(c->enter, 0), 0, c->enter_normal};
    return c->enter <= c->leave;
}

/* Clips to the two planes across `axis` that hold the triangle between them. */
static bool clip_to_slab(clip *c, vec3s axis, const vec3s corners[3]) {
    float length = glms_vec3_norm(axis);
    if (length < 1e-4f)
        return true;
    axis = glms_vec3_divs(axis, length);
    float a = dot(axis, corners[0]), b = dot(axis, corners[1]), d = dot(axis, corners[2]);
    return clip_to(c, axis, DIO_MAX(a, DIO_MAX(b, d))) &&
           clip_to(c, glms_vec3_negate(axis), -DIO_MIN(a, DIO_MIN(b, d)));
}

/* Zero for a vector too short to have a direction. */
static vec3s unit(vec3s v) {
    float length = glms_vec3_norm(v);
    return length > 1e-18f ? glms_vec3_divs(v, length) : glms_vec3_zero();
}

static vec3s face_normal(const vec3s corners[3]) {
    return unit(
        glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0])));
}

/* If a box and a triangle are apart, one of thirteen axes shows it. */
static bool box_triangle(const dio_sweep *sweep, float limit, const vec3s corners[3], dio_touch *touch) {
    static const vec3s axes[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    clip c = clip_begin(sweep, limit);
    if (!clip_to_slab(&c, face_normal(corners), corners))
        return false;
    for (int i = 0; i < 3; i++)
        if (!clip_to_slab(&c, axes[i], corners))
            return false;
    for (int k = 0; k < 3; k++) {
        vec3s edge = unit(glms_vec3_sub(corners[(k + 1) % 3], corners[k]));
        for (int i = 0; i < 3; i++)
            if (!clip_to_slab(&c, glms_vec3_cross(edge, axes[i]), corners))
                return false;
    }
    return clip_end(&c, touch);
}

/* Points */

/* Which way the line along `path` passes an edge. Reversing the edge changes the sign and nothing else,
 * so no line slips between two triangles. */
static double passes(vec3s path, vec3s a, vec3s b) {
    return path.x * ((double)a.y * b.z - (double)a.z * b.y) +
           path.y * ((double)a.z * b.x - (double)a.x * b.z) +
           path.z * ((double)a.x * b.y - (double)a.y * b.x);
}

static bool line_crosses(vec3s path, const vec3s corners[3]) {
    double a = passes(path, corners[0], corners[1]), b = passes(path, corners[1], corners[2]),
           c = passes(path, corners[2], corners[0]);
    return (a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0);
}

static bool point_triangle(const dio_sweep *sweep, float limit, const vec3s corners[3], dio_touch *touch) {
    if (!line_crosses(sweep->path, corners))
        return false;
    vec3s normal = face_normal(corners);
    if (dot(normal, sweep->path) > 0)
        normal = glms_vec3_negate(normal);
    float rate = -dot(normal, sweep->path), height = -dot(normal, corners[0]);
    if (rate <= 0 || height < 0)
        return false;
    *touch = (dio_touch){DIO_MAX(height - sweep->gap, 0) / rate, 0, normal};
    return touch->fraction <= limit;
}

/* Spheres */

float dio_touch_ball(vec3s path, vec3s centre, float radius) {
    float speed2 = dot(path, path), closing = dot(path, centre);
    if (closing <= 0 || speed2 < 1e-30f)
        return INFINITY;
    float nearest = closing / speed2;
    float spare = radius * radius - glms_vec3_distance2(centre, glms_vec3_scale(path, nearest));
    return spare < 0 ? INFINITY : DIO_MAX(nearest - sqrtf(spare / speed2), 0);
}

static bool is_over(const vec3s corners[3], vec3s normal, vec3s point) {
    for (int k = 0; k < 3; k++) {
        vec3s edge = glms_vec3_sub(corners[(k + 1) % 3], corners[k]);
        if (dot(glms_vec3_cross(edge, glms_vec3_sub(point, corners[k])), normal) < 0)
            return false;
    }
    return dot(normal, normal) > 0;
}

/* From the triangle's nearest point to `point`. */
static vec3s way_from(const vec3s corners[3], vec3s normal, vec3s point) {
    if (is_over(corners, normal, point))
        return glms_vec3_scale(normal, dot(normal, glms_vec3_sub(point, corners[0])));
    vec3s best = glms_vec3_sub(point, corners[0]);
    for (int k = 0; k < 3; k++) {
        vec3s edge = glms_vec3_sub(corners[(k + 1) % 3], corners[k]), way = glms_vec3_sub(point, corners[k]);
        float along = dot(way, edge), length2 = dot(edge, edge);
        if (along > 0)
            way = glms_vec3_muladds(edge, along < length2 ? -along / length2 : -1, way);
        if (dot(way, way) < dot(best, best))
            best = way;
    }
    return best;
}

static float reaches_edge(vec3s path, vec3s a, vec3s b, float radius) {
    vec3s along = unit(glms_vec3_sub(b, a));
    float fraction = dio_touch_ball(glms_vec3_muladds(along, -dot(path, along), path),
                                    glms_vec3_muladds(along, -dot(a, along), a), radius);
    float place = fraction * dot(path, along);
    return place >= dot(a, along) && place <= dot(b, along) ? fraction : INFINITY;
}

/* When the path first comes within `radius` of the triangle. `way` leads from that to its start. */
static float reaches_triangle(vec3s path, const vec3s corners[3], vec3s normal, vec3s way, float radius) {
    if (dot(way, way) <= radius * radius)
        return 0;
    float height = -dot(normal, corners[0]), rate = dot(normal, path) * (height < 0 ? 1.0f : -1.0f);
    if (fabsf(height) >= radius && rate > 0) {
        float fraction = (fabsf(height) - radius) / rate;
        if (is_over(corners, normal, glms_vec3_scale(path, fraction)))
            return fraction;
    }
    float first = INFINITY;
    for (int k = 0; k < 3; k++) {
        first = fminf(first, reaches_edge(path, corners[k], corners[(k + 1) % 3], radius));
        first = fminf(first, dio_touch_ball(path, corners[k], radius));
    }
    return first;
}

static bool sphere_triangle(const dio_sweep *sweep, float limit, const vec3s corners[3], dio_touch *touch) {
    float radius = sweep->collider.radius, leeway = radius + sweep->gap / 2;
    vec3s normal = face_normal(corners);
    float height = dot(normal, corners[0]), last_height = height - dot(normal, sweep->path) * limit;
    if (DIO_MIN(height, last_height) > leeway || DIO_MAX(height, last_height) < -leeway)
        return false; /* it keeps clear of the whole plane */
    vec3s way = way_from(corners, normal, glms_vec3_zero()), away = unit(way);
    float distance = glms_vec3_norm(way), rate = dot(away, sweep->path);
    if (distance < radius) {
        *touch = (dio_touch){0, radius - distance, distance > 1e-18f ? away : normal};
        return dot(touch->normal, touch->normal) > 0;
    }
    /* The distance to a convex shape never falls faster than it starts to. */
    if (rate >= 0 || distance + rate * limit > leeway ||
        reaches_triangle(sweep->path, corners, normal, way, leeway) > limit)
        return false;
    float fraction = reaches_triangle(sweep->path, corners, normal, way, radius + sweep->gap);
    if (fraction > limit)
        return false;
    vec3s there = unit(way_from(corners, normal, glms_vec3_scale(sweep->path, fraction)));
    *touch = (dio_touch){fraction, 0, dot(there, sweep->path) < 0 ? there : away};
    return true;
}

bool dio_touch_triangle(const dio_sweep *sweep, float limit, const vec3s corners[3], dio_touch *touch) {
    if (sweep->collider.radius > 0)
        return sphere_triangle(sweep, limit, corners, touch);
    if (glms_vec3_max(sweep->collider.reach) > 0)
        return box_triangle(sweep, limit, corners, touch);
    return point_triangle(sweep, limit, corners, touch);
}

/* Brushes */

enum { MAX_FACE_CORNERS = 64 };

/* A large square on one plane, cut down by all the others. */
static int face_corners(const dio_plane *planes, size_t count, size_t face, float size, vec3s *corners) {
    vec3s normal = planes[face].normal, middle = glms_vec3_scale(normal, planes[face].distance);
    vec3s u = unit(glms_vec3_cross(normal, fabsf(normal.y) < 0.7f ? dio_vec3(0, 1, 0) : dio_vec3(1, 0, 0)));
    vec3s v = glms_vec3_cross(normal, u);
    for (int k = 0; k < 4; k++)
        corners[k] = glms_vec3_muladds(k & 1 ? v : u, k & 2 ? -2 * size : 2 * size, middle);
    int used = 4;
    for (size_t i = 0; i < count; i++) {
        if (i == face)
            continue;
        vec3s kept[MAX_FACE_CORNERS];
        int keeping = 0;
        for (int k = 0; k < used && keeping + 2 <= MAX_FACE_CORNERS; k++) {
            vec3s a = corners[k], b = corners[(k + 1) % used];
            float above_a = dio_plane_height(planes[i], a), above_b = dio_plane_height(planes[i], b);
            if (above_a <= 0)
                kept[keeping++] = a;
            if ((above_a <= 0) != (above_b <= 0))
                kept[keeping++] = glms_vec3_lerp(a, b, above_a / (above_a - above_b));
        }
        memcpy(corners, kept, keeping * sizeof *kept);
        used = keeping;
    }
    return used;
}

static bool sphere_faces(const dio_sweep *sweep, float limit, const dio_plane *planes, size_t count,
                         float size, dio_touch *touch) {
    bool touched = false;
    for (size_t face = 0; face < count; face++) {
        if (planes[face].distance > sweep->collider.radius)
            continue; /* it looks the other way */
        vec3s corners[MAX_FACE_CORNERS];
        int used = face_corners(planes, count, face, size, corners);
        for (int k = 2; k < used; k++) {
            dio_touch found;
            if (sphere_triangle(sweep, limit, (vec3s[]){corners[0], corners[k - 1], corners[k]}, &found) &&
                (!touched || found.fraction < touch->fraction || found.depth > touch->depth)) {
                *touch = found;
                touched = true;
            }
        }
    }
    return touched;
}

/* Whether a sphere touches the brush on the flat of a face, or has its centre inside. */
static bool meets_a_face(const dio_sweep *sweep, const dio_plane *planes, size_t count,
                         const dio_touch *touch) {
    float radius = sweep->collider.radius,
          reach = touch->depth > 0 ? radius - touch->depth : radius + sweep->gap;
    vec3s foot = glms_vec3_muladds(touch->normal, -reach, glms_vec3_scale(sweep->path, touch->fraction));
    for (size_t i = 0; i < count && reach > 0; i++)
        if (dio_plane_height(planes[i], foot) > 0 && !glms_vec3_eqv(planes[i].normal, touch->normal))
            return false;
    return true;
}

bool dio_touch_brush(const dio_sweep *sweep, float limit, const dio_plane *planes, size_t count, float size,
                     dio_touch *touch) {
    clip c = clip_begin(sweep, limit);
    for (size_t i = 0; i < count; i++)
        if (!clip_to(&c, planes[i].normal, planes[i].distance))
            return false;
    if (!clip_end(&c, touch))
        return false;
    /* Moving the planes out leaves sharp edges, where a sphere should find round ones. */
    if (sweep->collider.radius > 0 && !meets_a_face(sweep, planes, count, touch))
        return sphere_faces(sweep, limit, planes, count, size, touch);
    return true;
}

bool dio_touch_box(const dio_sweep *sweep, float limit, dio_box box, dio_touch *touch) {
    dio_plane planes[6];
    dio_box_planes(box, planes);
    return dio_touch_brush(sweep, limit, planes, 6, glms_vec3_norm(box.min) + glms_vec3_norm(box.max), touch);
}

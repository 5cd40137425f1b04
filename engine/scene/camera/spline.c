/* Each leg is a cubic Hermite curve, with a table of arc lengths to turn distances into parameters. */
#include "scene/camera/spline.h"

enum { SPANS = 32 }; /* table entries to a leg */

#define TIGHT 0.35f         /* a shared direction shorter than this makes all but a cusp */
#define ABOUT_TURN (-0.99f) /* as a cosine */
#define HAIRPIN (-0.7f)     /* the same */
#define SWING 0.3f          /* the direction's length where a path swings wide */
#define CUT_SHARE 0.028f    /* of the shorter leg; a right angle is then missed by a hundredth of it */

typedef struct leg {
    dio_dvec3 from, to;
    vec3s leaving, arriving;   /* derivatives at the ends */
    double reached[SPANS + 1]; /* distance along the whole path at each knot */
    bool cuts_corner, ends_sharply;
} leg;

struct dio_spline {
    size_t count;
    bool closed;
    leg legs[];
};

size_t dio_spline_size(size_t point_count) {
    return sizeof(dio_spline) + 2 * point_count * sizeof(leg);
}

/* The table is densest at a leg's ends, where a tight corner makes the curve's own speed change fastest. */
static double knot(int index) {
    double t = (double)index / SPANS;
    return t * t * (3 - 2 * t);
}

static double chord_length(const leg *l) {
    return hypot(hypot(l->to.x - l->from.x, l->to.y - l->from.y), l->to.z - l->from.z);
}

static vec3s heading(const leg *l) {
    return glms_vec3_divs(dio_offset_from(l->from, l->to), (float)chord_length(l));
}

static dio_dvec3 point_at(const leg *l, double t) {
    double s = 1 - t;
    dio_dvec3 point;
    for (int i = 0; i < 3; i++)
        point.raw[i] = l->from.raw[i] + (l->to.raw[i] - l->from.raw[i]) * t * t * (3 - 2 * t) +
                       (l->leaving.raw[i] * s - l->arriving.raw[i] * t) * s * t;
    return dio_dvec3_stored(point);
}

static double speed_at(const leg *l, double t) {
    double s = 1 - t, squared = 0;
    for (int i = 0; i < 3; i++) {
        double slope = (l->to.raw[i] - l->from.raw[i]) * 6 * s * t + l->leaving.raw[i] * s * (1 - 3 * t) +
                       l->arriving.raw[i] * t * (3 * t - 2);
        squared += slope * slope;
    }
    return sqrt(squared);
}

/* Three-point Gauss-Legendre quadrature. */
static double arc_length(const leg *l, double from, double to) {
    double middle = (from + to) / 2, half = (to - from) / 2, side = half * sqrt(0.6);
    return half *
           (5 * speed_at(l, middle - side) + 8 * speed_at(l, middle) + 5 * speed_at(l, middle + side)) / 9;
}

/* The one direction for two legs where they meet. It shrinks as the turn tightens, and Fritsch and
 * Carlson's bound keeps each coordinate monotone, and so each leg within the box of its ends. */
static vec3s shared_direction(vec3s in, vec3s out) {
    vec3s direction = glms_vec3_center(in, out);
    for (int i = 0; i < 3; i++) {
        float steepest = in.raw[i] * out.raw[i] > 0 ? 3 * fminf(fabsf(in.raw[i]), fabsf(out.raw[i])) : 0;
        direction.raw[i] = DIO_CLAMP(direction.raw[i], -steepest, steepest);
    }
    return direction;
}

/* A short leg keeps its long neighbour from swinging wide. */
static void round_corner(leg *before, leg *after, bool exact) {
    vec3s in = heading(before), out = heading(after), direction = shared_direction(in, out);
    before->ends_sharply |= exact && glms_vec3_dot(in, out) < HAIRPIN;
    if (before->cuts_corner || after->cuts_corner || before->ends_sharply)
        return;
    double a = chord_length(before), b = chord_length(after);
    if (exact && glms_vec3_norm(direction) <= TIGHT) {
        direction = glms_vec3_scale_as(glms_vec3_add(in, out), SWING);
        a = b = fmin(a, b);
    }
    before->arriving = glms_vec3_scale(direction, (float)fmin(a, 2 * b));
    after->leaving = glms_vec3_scale(direction, (float)fmin(b, 2 * a));
}

static bool is_clear(const leg *l, const dio_spline_style *style, float share) {
    enum { PIECES = 8 };
    for (int i = 0; i < PIECES; i++)
        if (!style->is_clear(style->context, point_at(l, (double)i / PIECES), point_at(l, (i + 1.0) / PIECES),
                             share))
            return false;
    return true;
}

/* Shorter derivatives keep their directions, so the path stays free of kinks. */
static void tighten(leg *l, const dio_spline_style *style) {
    float share = 1;
    while (share > 0.1f && !style->is_clear(style->context, l->from, l->to, share))
        share /= 2;
    for (int i = 0; i < 6 && share > 0.1f && !is_clear(l, style, 0.8f * share); i++) {
        l->leaving = glms_vec3_scale(l->leaving, 0.6f);
        l->arriving = glms_vec3_scale(l->arriving, 0.6f);
    }
}

/* Near the origin positions are floats, so "where it stands" and the same point typed again may differ by
 * rounding. */
static bool coincide(dio_dvec3 a, dio_dvec3 b) {
    return glms_vec3_norm(dio_offset_from(a, b)) <= 1e-6 * fmin(dio_dvec3_extent(a), DIO_NEAR);
}

static leg straight_leg(dio_dvec3 from, dio_dvec3 to) {
    from = dio_dvec3_stored(from);
    to = dio_dvec3_stored(to);
    vec3s chord = dio_offset_from(from, to);
    return (leg){.from = from, .to = to, .leaving = chord, .arriving = chord};
}

/* Some corners, such as a corridor's, leave a curve no room to pass through them without overshooting.
 * There a short parabola takes the inside. A path that turns right back still goes all the way. */
static void cut_tight_corner(dio_spline *path, leg *next) {
    leg *last = &path->legs[path->count - 1];
    dio_dvec3 corner = next->from;
    vec3s in = heading(last), out = heading(next);
    if (glms_vec3_norm(shared_direction(in, out)) > TIGHT || glms_vec3_dot(in, out) < ABOUT_TURN)
        return;
    float setback = CUT_SHARE * (float)fmin(chord_length(last), chord_length(next));
    *last = straight_leg(last->from, dio_offset_by(corner, glms_vec3_scale(in, -setback)));
    *next = straight_leg(dio_offset_by(corner, glms_vec3_scale(out, setback)), next->to);
    path->legs[path->count++] = (leg){.from = last->to,
                                      .to = next->from,
                                      .leaving = glms_vec3_scale(in, 2 * setback),
                                      .arriving = glms_vec3_scale(out, 2 * setback),
                                      .cuts_corner = true};
}

static void measure(dio_spline *path) {
    double distance = 0;
    for (leg *l = path->legs; l < path->legs + path->count; l++) {
        l->reached[0] = distance;
        for (int i = 0; i < SPANS; i++)
            l->reached[i + 1] = distance += arc_length(l, knot(i), knot(i + 1));
    }
}

static void lay_legs(dio_spline *path, const dio_dvec3 *points, size_t count, dio_spline_style style) {
    dio_dvec3 last = points[0];
    for (size_t i = 1; i < count + style.closed; i++) {
        if (coincide(last, points[i % count])) {
            if (path->count && style.exact)
                path->legs[path->count - 1].ends_sharply = true;
            continue;
        }
        leg next = straight_leg(last, points[i % count]);
        if (path->count && !style.straight && !style.exact)
            cut_tight_corner(path, &next);
        path->legs[path->count++] = next;
        last = next.to;
    }
}

static void mark_points(const dio_spline *path, const dio_dvec3 *points, size_t count,
                        dio_spline_mark *marks) {
    const leg *next = path->legs;
    marks[0] = (dio_spline_mark){0};
    for (size_t i = 1; i < count + path->closed; i++) {
        marks[i] = marks[i - 1];
        if (next < path->legs + path->count && !coincide(next->from, points[i % count])) {
            marks[i] = (dio_spline_mark){next->reached[SPANS], next->ends_sharply};
            next++;
        }
    }
}

void dio_spline_build(dio_spline *path, const dio_dvec3 *points, size_t count, dio_spline_style style,
                      dio_spline_mark *marks) {
    *path = (dio_spline){.closed = style.closed};
    lay_legs(path, points, count, style);
    if (!path->count) {
        path->legs[path->count++] = straight_leg(points[0], points[0]);
    } else if (!style.straight) {
        for (size_t i = 1; i < path->count + style.closed; i++)
            round_corner(&path->legs[i - 1], &path->legs[i % path->count], style.exact);
        for (size_t i = 0; i < path->count && style.is_clear; i++)
            if (!path->legs[i].cuts_corner)
                tighten(&path->legs[i], &style);
    }
    measure(path);
    if (marks)
        mark_points(path, points, count, marks);
}

double dio_spline_length(const dio_spline *path) {
    return path->legs[path->count - 1].reached[SPANS];
}

static const leg *leg_at(const dio_spline *path, double distance) {
    size_t low = 0, high = path->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (distance < path->legs[middle].reached[SPANS])
            high = middle;
        else
            low = middle + 1;
    }
    return &path->legs[low];
}

/* Newton's method, kept inside its bracket by bisection where the curve all but stops. */
static double parameter_at(const leg *l, double distance) {
    int span = 0;
    while (span < SPANS - 1 && distance >= l->reached[span + 1])
        span++;
    double start = knot(span), low = start, high = knot(span + 1), t = (low + high) / 2;
    double tolerance = 1e-10 * (l->reached[SPANS] - l->reached[0]);
    for (int round = 0; round < 40; round++) {
        double excess = l->reached[span] + arc_length(l, start, t) - distance;
        if (fabs(excess) <= tolerance)
            break;
        *(excess > 0 ? &high : &low) = t;
        double next = t - excess / speed_at(l, t);
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

dio_dvec3 dio_spline_point(const dio_spline *path, double distance) {
    double length = dio_spline_length(path);
    if (path->closed && length > 0)
        distance -= floor(distance / length) * length;
    if (distance <= 0)
        return path->legs[0].from;
    if (distance >= length)
        return path->legs[path->count - 1].to;
    const leg *l = leg_at(path, distance);
    return point_at(l, parameter_at(l, distance));
}

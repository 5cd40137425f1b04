/* survey.h: looking around a point of a surface, to decide the size and shape of a surfel there. */
#pragma once
#include "light/bounce/cover/surfel_index.h"
#include "light/bounce/geometry/tracer.h"

typedef struct dio_surveyor {
    const dio_tracer *tracer;
    float finest;              /* the spacing of surfels in a corner */
    const float *coarseness;   /* for each settled object, how many times wider it is there */
    float leaf_coarseness;     /* the same for all leaves */
    const dio_box *lamp_boxes; /* a light's is a point */
    const dio_hierarchy *lamps;
} dio_surveyor;

/* The far side of a one-sided surface still bounces light. */
static inline bool dio_is_never_drawn(const dio_light_object *object, uint32_t triangle, bool is_back) {
    return dio_coating_of(object, triangle)->winding == (is_back ? DIO_WINDING_CCW : DIO_WINDING_CW);
}

/* The standing that a surfel at a hit may prove to have. Whatever is seen from a cavity may be in it too, as
 * the end of a beam is that runs into a wall. */
static inline dio_surfel_standing dio_kind_at(const dio_object_hit *hit, bool is_seen_from_cavity) {
    const dio_light_object *object = hit->point.object;
    uint32_t triangle = hit->point.triangle;
    if (dio_is_leafy(object, triangle))
        return DIO_SURFEL_LEAFY;
    bool is_inner = dio_coating_of(object, triangle)->winding == DIO_WINDING_AUTO
                        ? hit->is_back && !object->is_hollow
                        : dio_is_never_drawn(object, triangle, hit->is_back);
    return is_inner || is_seen_from_cavity ? DIO_SURFEL_IN_CAVITY : DIO_SURFEL_SOLID;
}

/* Under the sky, direct light shows the detail, and things are seen from farther off. A small scene can
 * afford to be as fine there too. */
static inline float dio_finest_outdoors(float finest) {
    return DIO_MAX(3.5f * finest - 0.15f, finest);
}

static inline float dio_finest_at(const dio_surveyor *surveyor, uint32_t object, bool is_leafy) {
    return surveyor->finest * DIO_MAX(surveyor->coarseness[object], is_leafy ? surveyor->leaf_coarseness : 1);
}

/* How far off a surface a ray starts. */
static inline float dio_lift(float finest, vec3s position) {
    return 0.008f * finest + 2e-6f * glms_vec3_max(glms_vec3_abs(position));
}

/* Where a ray that hit at `distance` stands just short of the surface, and so of any wall that meets it. */
static inline vec3s dio_short_of_hit(float finest, vec3s origin, vec3s direction, float distance) {
    float margin = dio_lift(finest, origin) + 4e-6f * distance;
    return dio_step_along(origin, direction, DIO_MAX(distance - margin, 0.5f * distance));
}

/* In the finest spacings. What lies under less room than this, as a floor does under a rug, is never seen. */
#define DIO_THINNEST_GAP 0.25f

/* Whether a point just above a surface is in such a gap, or inside something. */
bool dio_is_covered(const dio_tracer *tracer, float finest, vec3s origin, vec3s normal);

/* Whether a ray shows that it started inside something, or in such a gap. */
static inline bool dio_is_shut_in(float finest, const dio_object_hit *hit, vec3s direction, vec3s normal) {
    return hit->is_buried || (glms_vec3_dot(hit->normal, normal) < -0.9f &&
                              hit->distance * glms_vec3_dot(direction, normal) < DIO_THINNEST_GAP * finest);
}

/* A point that may need a surfel. */
typedef struct dio_site {
    vec3s position, normal;
    float widest;    /* the spacing that it needs, at most */
    uint32_t object; /* among the settled */
    bool may_be_buried;
    uint8_t kind; /* as dio_kind_at gives it */
    bool is_never_drawn;
} dio_site;

enum { DIO_SITES_IN_SIGHT = 48 };

typedef struct dio_survey {
    dio_surfel surfel;
    dio_surfel_standing standing;
    bool is_outdoors; /* it sees the sky, or leaves, and not through glass */
    float room;       /* how far off the things that it sees mostly are */
    int site_count;
    dio_site sites[DIO_SITES_IN_SIGHT]; /* that it saw, and that lie around it */
} dio_survey;

void dio_survey_site(const dio_surveyor *surveyor, const dio_site *site, dio_survey *survey);
/* Finds a surfel's walls again, and keeps its radius. */
void dio_survey_walls(dio_surfel *surfel, dio_surfel_standing standing, const dio_tracer *tracer,
                      float finest);

/* links.h: where each surfel's rays end. They are kept, so that new light costs a sum and no more rays.
 *
 * A surfel's hemisphere is cut into cells that count alike toward its irradiance: rings from the normal
 * outward, and sectors within each. A cell may have any number of rays. */
#pragma once
#include "light/bounce/anchors.h"
#include "light/bounce/cover/patches.h"
#include "light/bounce/illumination.h"

enum { DIO_RINGS = 8, DIO_SECTORS = 8, DIO_CELLS = DIO_RINGS * DIO_SECTORS, DIO_MOST_RAYS_IN_A_CELL = 255 };

/* With more large things on the move than this, following them all would cost as much as solving afresh. */
enum { DIO_MOST_MAJOR_MOVERS = 128 };

/* With more changed boxes than this, casting a ray again is quicker than testing it against them. */
enum { DIO_MOST_BOXES_TO_TEST = 24 };

/* What a ray ended on, as an index into a table of radiance: a bin of the sky, or one of these. */
enum {
    DIO_TARGET_DARK = DIO_SKY_BINS,
    DIO_TARGET_SHUT_IN, /* also dark */
    DIO_TARGET_ANCHORS, /* of the major movers */
    DIO_TARGET_SURFELS = DIO_TARGET_ANCHORS + DIO_MOST_MAJOR_MOVERS * DIO_MOST_ANCHORS, /* plus its number */
};

/* A target, whether a mirror or a moving thing had a part in it, and a detail. That is a tint of three bits a
 * channel, or for a ray that went straight to a patch, DIO_TINTS plus the nearest of the patch's points. */
typedef uint32_t dio_link;
enum {
    DIO_TARGET_BITS = 21,
    DIO_LINK_TURNED = 1 << DIO_TARGET_BITS,
    DIO_DETAIL_SHIFT = DIO_TARGET_BITS + 1,
    DIO_TINTS = 512
};

enum { DIO_MOST_SURFELS = (1 << DIO_TARGET_BITS) - DIO_TARGET_SURFELS };

static inline uint32_t dio_link_target(dio_link link) {
    return link & ((1u << DIO_TARGET_BITS) - 1);
}

extern const dio_rgb dio_link_tints[1 << (32 - DIO_DETAIL_SHIFT)];

static inline dio_rgb dio_link_radiance(dio_link link, const dio_rgb *radiance) {
    return radiance[dio_link_target(link)] * dio_link_tints[link >> DIO_DETAIL_SHIFT];
}

/* What rays run among. */
typedef struct dio_link_world {
    const dio_surfel_cover *cover;
    const dio_patch *patches;
    const dio_tracer *tracer;
    const struct dio_major_movers *majors;
} dio_link_world;

/* Where rays start. */
typedef struct dio_ray_source {
    dio_basis basis;
    const vec3s *points;
    int point_count;
    uint64_t seed;
    bool is_in_cavity;
} dio_ray_source;

/* Follows so many rays in each cell, through glass, and off mirrors and small moving things. */
void dio_trace_evenly(const dio_link_world *world, const dio_ray_source *source, int count, dio_link *links);

typedef struct dio_ray_counts {
    uint8_t cells[DIO_CELLS];
} dio_ray_counts;

/* All zero is empty. */
typedef struct dio_links {
    dio_ray_counts *counts; /* for each surfel; NULL for one ray in every cell */
    size_t *firsts;         /* of each surfel, and one past the last */
    dio_link *items;
} dio_links;

/* Makes `firsts` from the counts. */
void dio_links_count(dio_links *links, size_t surfel_count);
/* Makes room for the rays, and takes over the counts. */
void dio_links_allocate(dio_links *links, dio_ray_counts *counts, size_t surfel_count);
void dio_links_trace(dio_links *links, const dio_link_world *world, size_t first, size_t end,
                     const dio_work *work);

/* After a change that lay within the boxes, leaves the links as tracing them all again would. */
void dio_links_renew(dio_links *links, const dio_link_world *world, const dio_boxes *changed,
                     const dio_work *work);
/* Takes over the counts, and traces the surfels for which they differ. */
void dio_links_recount(dio_links *links, dio_ray_counts *counts, const dio_link_world *world,
                       const dio_work *work);
void dio_links_free(dio_links *links);

typedef struct dio_gathered {
    dio_rgb irradiance;
    vec3s tilt;     /* how fast its brightness grows as the normal leans each way */
    float variance; /* of that brightness */
} dio_gathered;

/* A patch that the edge of a sun's shadow crosses. Its mean radiance would leak under a door or a curtain, to
 * where only the shaded part can be seen. */
typedef struct dio_shadow_edge {
    dio_rgb additions[2]; /* to the mean, in the shade and in the sun */
    uint32_t lit_points;  /* a bit for each */
} dio_shadow_edge;

/* The fourth number of a radiance is 0, or one more than its place among `edges`. Those may be NULL. */
dio_gathered dio_gather(const dio_link *links, const dio_ray_counts *counts, const dio_rgb *radiance,
                        const dio_shadow_edge *edges, vec3s normal);
/* The share of the hemisphere in which rays were not shut in. */
float dio_share_let_out(const dio_link *links, const dio_ray_counts *counts);

/* Setting up batches. Each triangle is measured, for its bounds and whether it is large or small. Only a
 * batch that may then win a pixel is given its depth planes and its places in the drawing order. */
#include "render/kernels/geometry/triangle.h"
#include "render/kernels/raster/depth.h"
#include "render/kernels/shadow/slopes.h"

enum { SMALL_SUBPIXELS = 7 * DIO_SUBPIXELS }; /* a triangle narrower and shorter than this is small */

INLINE void set_up_depth(batch *b, int first, bool lifts) {
    vfloat z0 = load(b->depth.rows[0] + first), z1 = load(b->depth.rows[1] + first),
           z2 = load(b->depth.rows[2] + first);
    fit_plane(b, &b->depth, first, z0, z1, z2);
    /* Snapping moves each of two triangles by up to half a subpixel; arithmetic adds a few last places. */
    vfloat nearest = max(max(z0, z1), z2);
    vfloat slope =
        absolute(load(b->depth.rows[PER_X] + first)) + absolute(load(b->depth.rows[PER_Y] + first));
    store(b->slack + first,
          min(slope * (1.0f / DIO_SUBPIXELS) + nearest * 0x1p-20f, nearest * LARGEST_SLACK));

    if (lifts)
        store(b->depth.rows[AT_ORIGIN] + first,
              z0 + min(slope * 0.5f + nearest * 0x1p-14f, nearest * LARGEST_LIFT));
}

INLINE void set_up_slopes(batch *b, int first, const vint x[3], const vint y[3], vfloat area) {
    vfloat scale = DIO_SUBPIXELS / area;
    store(b->origin_x + first, to_float(x[0]) * (1.0f / DIO_SUBPIXELS));
    store(b->origin_y + first, to_float(y[0]) * (1.0f / DIO_SUBPIXELS));
    store(b->slopes[0][0] + first, to_float(y[2] - y[0]) * scale);
    store(b->slopes[0][1] + first, to_float(x[0] - x[2]) * scale);
    store(b->slopes[1][0] + first, to_float(y[0] - y[1]) * scale);
    store(b->slopes[1][1] + first, to_float(x[1] - x[0]) * scale);
}

/* The world axes that a triangle's normal is nearest to, found from its depth plane. */
INLINE vint dominant_axes(const tile *t, const batch *b, int first) {
    const dio_view *view = &t->pass->view;
    vtriple depth = load3(b->depth.rows[0] + first, BATCH),
            from_centre = view_ray(t, load(b->origin_x + first), load(b->origin_y + first), 1);
    vtriple normal = {depth.y * view->focal, depth.z * view->focal,
                      view->parallel ? splat(1)
                                     : depth.x - depth.y * from_centre.x - depth.z * from_centre.y};
    normal = transform_direction(view->to_world, normal);
    vfloat x = absolute(normal.x), y = absolute(normal.y), z = absolute(normal.z),
           least = max(max(x, y), z) * 0.8f;
    vint none = splat_int(0);
    return pick_int(less(x, least), none, splat_int(1)) | pick_int(less(y, least), none, splat_int(2)) |
           pick_int(less(z, least), none, splat_int(4));
}

INLINE void load_corners(const int32_t rows[3][BATCH], int first, vint corners[3]) {
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        corners[k] = load_int(rows[k] + first);
}

void measure_batches(const tile *t, drawn_cluster *d, bool allows_small) {
    tile_limits limits = limits_of(t);
    vint small_limit = splat_int(allows_small ? SMALL_SUBPIXELS : 0), columns = splat_int(0), rows = columns;
    vfloat facing = splat(d->bin->facing), zero = splat(0);
    float raised = 1 + 1.5f * LARGEST_SLACK + (dio_surface_is_decal(d->surface) ? LARGEST_LIFT : 0);
    for (int first = 0, count = d->triangle_count; first < count; first += LANES) {
        batch *b = &d->batches[first / BATCH];
        int i = first % BATCH;
        vint x[3], y[3];
        load_corners(b->x, i, x);
        load_corners(b->y, i, y);
        vbounds bounds = bounds_of(x, y, &limits);
        vfloat area = exact_area(x, y);
        vmask drawn = first_lanes(count - first) & holds_a_pixel(bounds) & less(zero, absolute(area)) &
                      ~less(area * facing, zero);
        vmask is_small = drawn & less_int(max_int(greatest_of(x) - least_of(x), greatest_of(y) - least_of(y)),
                                          small_limit);
        b->small = (i ? b->small : 0) | mask_bits(is_small) << i;
        b->large = (i ? b->large : 0) | mask_bits(drawn & ~is_small) << i;
        b->is_lit = false;
        columns = pick_int(is_small, max_int(columns, bounds.right - bounds.left + 1), columns);
        rows = pick_int(is_small, max_int(rows, bounds.bottom - bounds.top + 1), rows);

        store_int(b->left + i, bounds.left);
        store_int(b->top + i, bounds.top);
        store_int(b->right + i, bounds.right);
        store_int(b->bottom + i, bounds.bottom);
        store(b->area + i, area);
        vtriple depths = load3(b->depth.rows[0] + i, BATCH);
        store(b->nearest + i, max(max(depths.x, depths.y), depths.z) * raised);
    }
    d->small_columns = greatest_lane(columns);
    d->small_rows = greatest_lane(rows);
}

void set_up(const tile *t, const drawn_cluster *d, unsigned numbers) {
    const dio_cluster *cluster = d->cluster;
    vint first_order = splat_int((int32_t)d->placement->first_order);
    bool lifts = dio_surface_is_decal(d->surface);
    EACH_BIT (number, numbers) {
        batch *b = &d->batches[number];
        for (int i = 0; i < BATCH && (int)number * BATCH + i < d->triangle_count; i += LANES) {
            vint x[3], y[3];
            load_corners(b->x, i, x);
            load_corners(b->y, i, y);
            set_up_slopes(b, i, x, y, load(b->area + i));
            set_up_depth(b, i, lifts);
            if (!t->pass->target) { /* a shadow map keeps slopes in place of an order */
                vint slopes = packed_slopes(load(b->depth.rows[PER_X] + i), load(b->depth.rows[PER_Y] + i));
                store_int(b->order + i, d->bin->blends ? splat_int(0) : slopes);
                continue;
            }
            vint polygon = fetch128_int(cluster->polygons, cluster->triangle_count,
                                        byte_of(load_int(b->triangles + i), 3));
            vint axes = splat_int(ANY_AXIS);
            if (b->large)
                axes = pick_int(mask_from_bits(b->large >> i), dominant_axes(t, b, i), axes);
            store_int(b->order + i, (first_order + polygon) << AXIS_BITS | axes);
        }
    }
}

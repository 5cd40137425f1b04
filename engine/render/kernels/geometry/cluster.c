/* One cluster in one tile: transform its vertices, cull its triangles, and send what is left on in
 * batches, by way of the clipper for the few that need it. */
#include "render/kernels/geometry/triangle.h"
#include "render/kernels/raster/rasterize.h"
#include "render/kernels/shadow/edge_on.h"

/* A vertex's outcode has a bit for each of the tile's frustum planes that it is outside, and these. */
enum {
    OUTSIDE_ANY = (1 << DIO_FRUSTUM_PLANES) - 1,
    NEEDS_CLIPPING = 1 << DIO_FRUSTUM_PLANES,
    IS_REMOTE = NEEDS_CLIPPING << 1, /* past remote_distance, so its triangles go to the clipper too */
};

/* The cluster on the screen. */
typedef struct projected {
    int32_t x[DIO_CLUSTER_VERTICES], y[DIO_CLUSTER_VERTICES];
    int32_t pairs[DIO_CLUSTER_VERTICES]; /* both in one word, for culling */
    float depth[DIO_CLUSTER_VERTICES];
    int32_t outcodes[DIO_CLUSTER_VERTICES];
    /* The triangles that survived culling, in the form of batch.triangles. */
    int32_t whole[DIO_CLUSTER_TRIANGLES + BATCH], to_clip[DIO_CLUSTER_TRIANGLES + BATCH];
} ALIGNED projected;

INLINE vint outcode(const tile *t, vtriple at, vfloat x, vfloat y) {
    vfloat reach = max(absolute(x), absolute(y)) * (1.0f / DIO_SUBPIXELS);
    vmask is_safe = less(splat(DIO_NEAR_DISTANCE), at.z) & less(absolute(x) + absolute(y), splat(INFINITY)) &
                    less(reach, splat(DIO_GUARD_BAND));
    if (t->pass->view.is_clipped)
        is_safe &= less(splat(0), clip_height(&t->pass->view, at));
    vint code =
        pick_int(less(reach, splat(remote_distance(&t->pass->view))), splat_int(0), splat_int(IS_REMOTE));
    code = pick_int(is_safe, code, splat_int(NEEDS_CLIPPING));
    for (int i = 0; i < DIO_FRUSTUM_PLANES; i++) {
        vmask is_outside = less(dot3(splat3(t->frustum[i]), at), splat(-t->frustum[i][3]));
        code = pick_int(is_outside, code | 1 << i, code);
    }
    return code;
}

/* The picture's subpixel that is the origin in a tile. */
INLINE int tile_origin(int first_pixel) {
    return first_pixel * DIO_SUBPIXELS + DIO_SUBPIXELS / 2;
}

/* Culling needs only 16 bits of each coordinate. They count from this many pixels before the tile, and
 * stop about as far past it. */
enum { SURROUND = 64, SURROUND_SUBPIXELS = SURROUND * DIO_SUBPIXELS };

INLINE vint near_tile(vint subpixels) {
    return min_int(max_int(subpixels + SURROUND_SUBPIXELS, splat_int(0)),
                   splat_int(UINT16_MAX - DIO_SUBPIXELS));
}

INLINE void transform(const rasterizer *r, projected *screen, bool with_outcodes) {
    const dio_view *view = &r->tile->pass->view;
    const float *positions = r->drawn.cluster->positions;
    int count = r->drawn.cluster->vertex_count, row = dio_row_length(count);
    int centre_x = view->width * DIO_SUBPIXELS / 2 - tile_origin(r->tile->rect.left);
    int centre_y = view->height * DIO_SUBPIXELS / 2 - tile_origin(r->tile->rect.top);
    float focal = view->focal * DIO_SUBPIXELS, to_view[3][4];
    memcpy(to_view, r->drawn.placement->to_view, sizeof to_view);
    for (int i = 0; i < count; i += LANES) {
        vtriple at = transform_point(to_view, load3(positions + i, row));
        vfloat q = view->parallel ? splat(1) : 1 / at.z, x = at.x * focal * q, y = at.y * focal * q;
        vint snapped_x = round_int(x) + centre_x, snapped_y = round_int(y) + centre_y;
        store_int(screen->x + i, snapped_x);
        store_int(screen->y + i, snapped_y);
        store_int(screen->pairs + i, near_tile(snapped_x) | near_tile(snapped_y) << 16);
        store(screen->depth + i, view->parallel ? view->depth_origin - at.z : q);
        if (with_outcodes)
            store_int(screen->outcodes + i, outcode(r->tile, at, x, y));
    }
}

typedef struct survivors {
    int whole, to_clip;
} survivors;

INLINE vmask is_zero(vshort pairs) {
    return equal_int((vint)pairs, splat_int(0));
}

INLINE vmask holds_a_sample(vshort low, vshort high, const tile_limits *limits) {
    vshort reach = splat_short(limits->sample_reach),
           corner = (vshort)splat_int(limits->bottom << 16 | limits->right);
    vshort first = max_short((low + (DIO_SUBPIXELS - 1) - reach) >> DIO_SUBPIXEL_BITS, splat_short(SURROUND));
    vshort last = min_short((high + reach) >> DIO_SUBPIXEL_BITS, corner + SURROUND);
    return is_zero((last - first) & 0x8000);
}

INLINE vmask faces_away(vshort a, vshort b, vshort c, int facing) {
    vuint side = (vuint)(c - a);
    vshort normal = (vshort)(side << 16 | side >> 16) * (vshort)paired(splat_int(facing), splat_int(-facing));
    return negative(weigh_halves(b - a, (vint)normal));
}

/* A triangle so broad that a corner may have been held back keeps its place whichever way it faces. */
INLINE vmask may_show(vshort a, vshort b, vshort c, const tile_limits *limits, int facing) {
    vshort low = min_short(min_short(a, b), c), high = max_short(max_short(a, b), c);
    vmask is_narrow = is_zero((high - low) & (uint16_t)-SURROUND_SUBPIXELS);
    return holds_a_sample(low, high, limits) & ~(is_narrow & faces_away(a, b, c, facing));
}

/* Lists the triangles that may show, with those that need clipping apart. */
INLINE survivors cull(const rasterizer *r, projected *screen, bool with_outcodes) {
    const uint8_t *corners = r->drawn.cluster->corners;
    int count = r->drawn.cluster->triangle_count, row = dio_row_length(count);
    tile_limits limits = limits_of(r->tile);
    int facing = (int)r->drawn.bin->facing;
    survivors kept = {0};
    for (int i = 0; i < count; i += LANES) {
        vint a = load_bytes(corners + i), b = load_bytes(corners + row + i),
             c = load_bytes(corners + 2 * row + i);
        vint triangle = a | b << 8 | c << 16 | (lane_numbers() + i) << 24;
        vmask whole = first_lanes(count - i);
        if (with_outcodes) {
            vint code_a = fetch64_int(screen->outcodes, a), code_b = fetch64_int(screen->outcodes, b),
                 code_c = fetch64_int(screen->outcodes, c);
            vmask in_tile = whole & equal_int(code_a & code_b & code_c & OUTSIDE_ANY, splat_int(0));
            whole = r->drawn.draws_edges
                        ? first_lanes(0)
                        : in_tile & equal_int((code_a | code_b | code_c) & (NEEDS_CLIPPING | IS_REMOTE),
                                              splat_int(0));
            kept.to_clip += compress(screen->to_clip + kept.to_clip, in_tile & ~whole, triangle);
        }
        whole &= may_show((vshort)fetch64_int(screen->pairs, a), (vshort)fetch64_int(screen->pairs, b),
                          (vshort)fetch64_int(screen->pairs, c), &limits, facing);
        kept.whole += compress(screen->whole + kept.whole, whole, triangle);
    }
    return kept;
}

static void draw_whole(rasterizer *r, const projected *screen, int count) {
    bool is_parallel = r->tile->pass->view.parallel;
    r->drawn.holds_pieces = false;
    r->drawn.triangle_count = count;
    for (int first = 0; first < count; first += LANES) {
        batch *b = &r->drawn.batches[first / BATCH];
        int i = first % BATCH;
        vint triangle = pick_int(first_lanes(count - first), load_int(screen->whole + first), splat_int(0));
        store_int(b->triangles + i, triangle);
#pragma GCC unroll 3
        for (int corner = 0; corner < 3; corner++) {
            vint vertex = byte_of(triangle, corner);
            vfloat depth = fetch64(screen->depth, vertex);
            store_int(b->x[corner] + i, fetch64_int(screen->x, vertex));
            store_int(b->y[corner] + i, fetch64_int(screen->y, vertex));
            store(b->depth.rows[corner] + i, depth);
            store(b->q[corner] + i, is_parallel ? splat(1) : depth);
        }
    }
    draw_batches(r);
}

static void place_corner(const dio_cluster *cluster, const double to_view[3][4], int vertex,
                         clip_vertex *clip) {
    size_t row = dio_row_length(cluster->vertex_count);
    const float *position = cluster->positions + vertex;
    for (int i = 0; i < 3; i++)
        clip->at[i] = to_view[i][0] * position[0] + to_view[i][1] * position[row] +
                      to_view[i][2] * position[2 * row] + to_view[i][3];
}

static clip_vertex corner_to_clip(const rasterizer *r, const projected *screen, const double to_view[3][4],
                                  int32_t triangle, int corner) {
    int vertex = triangle >> 8 * corner & 255;
    clip_vertex clip = {
        .x = screen->x[vertex] + tile_origin(r->tile->rect.left),
        .y = screen->y[vertex] + tile_origin(r->tile->rect.top),
        .q = r->tile->pass->view.parallel ? 1 : screen->depth[vertex],
        .depth = screen->depth[vertex],
        .projected = !(screen->outcodes[vertex] & NEEDS_CLIPPING),
    };
    clip.weights[corner] = 1;
    place_corner(r->drawn.cluster, to_view, vertex, &clip);
    return clip;
}

static void add_piece(rasterizer *r, int32_t triangle, const piece *added) {
    batch *b = &r->drawn.batches[r->drawn.triangle_count / BATCH];
    int lane = r->drawn.triangle_count++ % BATCH;
    if (lane == 0)
        memset(b->triangles, 0, sizeof b->triangles);
    b->triangles[lane] = triangle;
    /* Planes start from the first corner. From one far off the screen, they would lose their precision. */
    int first = 0;
    for (int corner = 1; corner < 3; corner++)
        first = added->corners[corner].q < added->corners[first].q ? corner : first;
    for (int corner = 0; corner < 3; corner++) {
        const clip_vertex *vertex = &added->corners[(first + corner) % 3];
        b->x[corner][lane] = vertex->x - tile_origin(r->tile->rect.left);
        b->y[corner][lane] = vertex->y - tile_origin(r->tile->rect.top);
        b->q[corner][lane] = vertex->q;
        b->depth.rows[corner][lane] = vertex->depth;
        for (int i = 0; i < 3; i++)
            b->weights[corner][i][lane] = vertex->weights[i];
    }
    if (r->drawn.triangle_count == DIO_CLUSTER_TRIANGLES) {
        draw_batches(r);
        r->drawn.triangle_count = 0;
    }
}

static void draw_clipped(rasterizer *r, const projected *screen, int count) {
    const dio_view *view = &r->tile->pass->view;
    double to_view[3][4];
    dio_view_matrix(view, &r->drawn.placement->instance->world, to_view);
    r->drawn.holds_pieces = true;
    r->drawn.triangle_count = 0;
    for (int i = 0; i < count; i++) {
        int32_t triangle = screen->to_clip[i];
        clip_vertex corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = corner_to_clip(r, screen, to_view, triangle, corner);
        piece pieces[MAX_PIECES];
        unsigned edges = r->drawn.cluster->corners_used < 3 ? 1 : r->drawn.cluster->edges[triangle >> 24];
        int piece_count = r->drawn.draws_edges ? clip_edges(view, corners, edges, pieces)
                                               : clip_triangle(view, corners, pieces);
        for (int k = 0; k < piece_count; k++)
            add_piece(r, triangle, &pieces[k]);
    }
    if (r->drawn.triangle_count)
        draw_batches(r);
}

INLINE void draw_triangles(rasterizer *r, projected *screen, bool with_outcodes) {
    transform(r, screen, with_outcodes);
    survivors kept = cull(r, screen, with_outcodes);
    if (kept.whole)
        draw_whole(r, screen, kept.whole);
    if (kept.to_clip)
        draw_clipped(r, screen, kept.to_clip);
}

static void add_strips(rasterizer *r, int32_t triangle, const clip_vertex corners[3]) {
    const dio_view *view = &r->tile->pass->view;
    clip_vertex strip[4];
    for (int edge = 0; edge < 3; edge++) {
        if (!(r->drawn.cluster->edges[triangle >> 24] >> edge & 1) ||
            !strip_along(view, corners, edge, strip))
            continue;
        /* Of the two ways round, the one that the cluster draws. */
        int turn = r->drawn.bin->facing > 0 ? 3 : 1;
        for (int half = 0; half < 4; half += 2) {
            piece pieces[MAX_PIECES];
            int count = clip_triangle(
                view, (clip_vertex[]){strip[half], strip[(half + turn) % 4], strip[2 - half]}, pieces);
            for (int k = 0; k < count; k++)
                add_piece(r, triangle, &pieces[k]);
        }
    }
}

static void thicken_walls(rasterizer *r) {
    const dio_view *view = &r->tile->pass->view;
    const dio_cluster *cluster = r->drawn.cluster;
    int row = dio_row_length(cluster->triangle_count);
    double to_view[3][4];
    dio_view_matrix(view, &r->drawn.placement->instance->world, to_view);
    r->drawn.holds_pieces = true;
    r->drawn.triangle_count = 0;
    for (int first = 0; first < cluster->triangle_count; first += LANES)
        EACH_BIT (lane, find_edge_on(view, &r->drawn, first)) {
            int number = first + (int)lane;
            int32_t triangle = number << 24;
            clip_vertex corners[3];
            for (int k = 0; k < 3; k++) {
                int vertex = cluster->corners[k * row + number];
                triangle |= vertex << 8 * k;
                place_corner(cluster, to_view, vertex, &corners[k]);
            }
            add_strips(r, triangle, corners);
        }
    if (r->drawn.triangle_count)
        draw_batches(r);
}

/* What lighting and set-up will want, once the cluster has been transformed and culled. */
static void prefetch_details(const dio_cluster *cluster) {
    prefetch(cluster->polygons, sizeof *cluster->polygons *
                                    (cluster->triangle_count > 64 ? 128 : 64)); /* as fetch128_int reads */
    if (cluster->normals)
        prefetch(cluster->normals, 3 * sizeof(float) * dio_row_length(cluster->vertex_count));
}

void draw_cluster(rasterizer *r, const dio_bin *bin) {
    select_cluster(r, bin, false);
    if (bin->is_of_large_mesh)
        prefetch_details(r->drawn.cluster);
    r->tile->stats->clusters_drawn++;

    prefetch(r->drawn.surface, offsetof(dio_surface, physical));
    projected screen;
    dio_wireframe wireframe = bin->wireframe;
    if (wireframe != DIO_WIRE_ONLY) {
        if (bin->may_clip)
            draw_triangles(r, &screen, true);
        else
            draw_triangles(r, &screen, false);
        if (bin->thickens)
            thicken_walls(r);
    }
    if (wireframe != DIO_WIRE_OFF) {
        select_cluster(r, bin, true);
        draw_triangles(r, &screen, true);
    }
}

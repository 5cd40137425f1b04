#include "render/kernels/physical/attributes.h"

#include "render/frame/glass.h"
#include "render/kernels/geometry/corners.h"

/* The map that the surface's tangents follow, or NULL. */
static const dio_texture_map *oriented_map(const dio_physical_surface *physical) {
    return physical->normal_map        ? physical->normal_map
           : physical->bump_map        ? physical->bump_map
           : physical->coat_normal_map ? physical->coat_normal_map
                                       : physical->anisotropy_map;
}

static bool takes_own_colours(const dio_surface *surface, const dio_cluster *cluster) {
    return cluster->colours ||
           (surface->filling != DIO_FILL_TEXTURE && !(surface->given & DIO_GIVEN(DIO_SURFACE_COLOUR)));
}

unsigned inputs_needed(const dio_pass *pass, const dio_bin *bin) {
    const dio_cluster *cluster = bin->cluster;
    const dio_surface *surface = &pass->placements.items[bin->placement].surfaces[bin->surface];
    unsigned has = (cluster->uvs ? HAS_FIRST_UVS : 0) | (cluster->lightmap_uvs ? HAS_SECOND_UVS : 0) |
                   (takes_own_colours(surface, cluster) ? HAS_COLOURS : 0);
    if (!surface->shade || cluster->corners_used < 3)
        return has;
    bool is_oriented = oriented_map(&surface->physical) || surface->physical.anisotropy > 0;
    return has | HAS_FACE_NORMALS | (cluster->normals ? HAS_NORMALS : 0) |
           (is_oriented && cluster->uvs ? HAS_GRADIENTS : 0) | (bin->refracts ? HAS_THICKNESS : 0) |
           (cluster->normals && surface->receive && pass->physical.has_shadows ? HAS_BULGES : 0);
}

/* A vector of a batch's triangles. A value at their three corners is held as a vtriple. */
typedef struct triangles {
    const dio_pass *pass;
    const dio_placement *placement;
    const dio_surface *surface;
    const kept_batch *batch;
    input_planes *planes;
    int first;
    bool are_pieces;
    corners corners[3];
    vtriple q;
} triangles;

INLINE vtriple at_corners(const triangles *t, const float *row) {
    return (vtriple){fetch64(row, t->corners[0].vertex), fetch64(row, t->corners[1].vertex),
                     fetch64(row, t->corners[2].vertex)};
}

/* A piece's corner values are mixed from those of the triangle that it was cut from. */
INLINE vtriple of_pieces(const triangles *t, vtriple whole) {
    if (!t->are_pieces)
        return whole;
    const float(*weights)[3][BATCH] = t->batch->weights;
    return (vtriple){dot3(whole, load3(weights[0][0] + t->first, BATCH)),
                     dot3(whole, load3(weights[1][0] + t->first, BATCH)),
                     dot3(whole, load3(weights[2][0] + t->first, BATCH))};
}

INLINE vfloat slope_of(const triangles *t, vtriple values, int axis) {
    return (values.y - values.x) * load(t->batch->slopes[0][axis] + t->first) +
           (values.z - values.x) * load(t->batch->slopes[1][axis] + t->first);
}

INLINE void fit(const triangles *t, plane *to, vtriple values) {
    store3(to->rows[0] + t->first, BATCH,
           (vtriple){values.x, slope_of(t, values, 0), slope_of(t, values, 1)});
}

INLINE void fit_input(const triangles *t, int name, vtriple values) {
    fit(t, &t->planes->inputs[name], multiply3(of_pieces(t, values), t->q));
}

INLINE void fit_triples(const triangles *t, int name, const vtriple at[3]) {
    fit_input(t, name, (vtriple){at[0].x, at[1].x, at[2].x});
    fit_input(t, name + 1, (vtriple){at[0].y, at[1].y, at[2].y});
    fit_input(t, name + 2, (vtriple){at[0].z, at[1].z, at[2].z});
}

INLINE void set_constants(const triangles *t, int name, vtriple value) {
    store3(t->planes->inputs[name].rows[0] + t->first, sizeof(plane) / sizeof(float), value);
}

static void fit_colours(const triangles *t) {
    const dio_cluster *cluster = t->corners->cluster;
    if (!cluster->colours) {
        set_constants(t, INPUT_COLOUR,
                      linear_colour(unpack_colour(of_face(t->corners, cluster->face_colours)), 255));
        return;
    }
    vtriple colours[3];
    vfloat alphas[3];
    for (int k = 0; k < 3; k++) {
        vint colour = fetch64_int(cluster->colours, t->corners[k].vertex);
        colours[k] = linear_colour(unpack_colour(colour), 255);
        alphas[k] = to_float(byte_of(colour, 3)) / 255;
    }
    fit_triples(t, INPUT_COLOUR, colours);
    fit_input(t, INPUT_COLOUR + 3, (vtriple){alphas[0], alphas[1], alphas[2]});
}

static bool only_repeats(const dio_surface *surface) {
    const dio_uv_layout *layout = &surface->image_layout;
    return surface->tile > 0 && !layout->has_transform && !(layout->wrap[0] | layout->wrap[1]) &&
           !(surface->given & DIO_GIVEN(DIO_SURFACE_IMAGE_LAYOUT));
}

/* Gives the whole triangles' u and v. */
static void fit_uvs(const triangles *t, int set, vtriple uvs[2]) {
    const dio_cluster *cluster = t->corners->cluster;
    for (int axis = 0; axis < 2; axis++) {
        uvs[axis] =
            set ? at_corners(t, cluster->lightmap_uvs + axis * t->corners->vertex_row)
                : (vtriple){texture_coordinate(t->pass, t->placement, t->surface, &t->corners[0], axis),
                            texture_coordinate(t->pass, t->placement, t->surface, &t->corners[1], axis),
                            texture_coordinate(t->pass, t->placement, t->surface, &t->corners[2], axis)};
        vtriple values = of_pieces(t, uvs[axis]);
        if (!set && only_repeats(t->surface))
            values = from_nearest_repeat(values, t->q);
        fit(t, &t->planes->inputs[INPUT_UVS + set * UV_INPUTS + axis], multiply3(values, t->q));
    }
}

static void fit_normals(const triangles *t, vint clockwise, vtriple normals[3]) {
    for (int k = 0; k < 3; k++)
        normals[k] = normal_in_view(normal_in_mesh(&t->corners[k]), t->placement, clockwise);
    fit_triples(t, INPUT_NORMAL, normals);
    const vtriple along[3] = {{normals[0].x, normals[1].x, normals[2].x},
                              {normals[0].y, normals[1].y, normals[2].y},
                              {normals[0].z, normals[1].z, normals[2].z}};
    vfloat curvature = splat(0);
    for (int i = 0; i < 3; i++) {
        vtriple values = of_pieces(t, along[i]);
        vfloat per_x = slope_of(t, values, 0), per_y = slope_of(t, values, 1);
        curvature += per_x * per_x + per_y * per_y;
    }
    store(t->planes->inputs[INPUT_CURVATURE].rows[0] + t->first, curvature);
}

/* The second and third corners' shares change over the surface by these. */
typedef struct shape {
    vtriple normal, second, third;
    vtriple sides[2]; /* from the first corner to those */
} shape;

static shape shape_of(const triangles *t) {
    vtriple origin = position_in_mesh(&t->corners[0]), sides[2];
    for (int k = 0; k < 2; k++)
        sides[k] = transform_direction(t->placement->to_view,
                                       subtract3(position_in_mesh(&t->corners[k + 1]), origin));
    vtriple area = cross3(sides[0], sides[1]);
    vfloat inverse = inverse_root(dot3(area, area));
    vtriple normal = scale3(area, inverse);
    return (shape){scale3(normal, signed_by(splat(-1), load(t->batch->area + t->first))),
                   scale3(cross3(sides[1], normal), inverse),
                   scale3(cross3(normal, sides[0]), inverse),
                   {sides[0], sides[1]}};
}

/* After Hanika's "Hacking the Shadow Terminator". Normals over 60 degrees apart describe no real curve. */
static void fit_bulges(const triangles *t, const shape *s, const vtriple normals[3]) {
    vfloat zero = splat(0), one = splat(1);
    const vtriple at[3] = {same3(zero), s->sides[0], s->sides[1]};
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        vfloat bulge = dot3(subtract3(at[next], at[k]), subtract3(normals[next], normals[k]));
        store(t->planes->bulges[k] + t->first,
              pick(less(splat(0.5f), dot3(normals[k], normals[next])), max(bulge, zero), zero));
    }
    fit(t, &t->planes->shares[0], multiply3(of_pieces(t, (vtriple){zero, one, zero}), t->q));
    fit(t, &t->planes->shares[1], multiply3(of_pieces(t, (vtriple){zero, zero, one}), t->q));
}

static void set_gradients(const triangles *t, const shape *s, const vtriple uvs[2],
                          const dio_uv_layout *layout) {
    for (int axis = 0; axis < 2; axis++) {
        const float *row = layout->transform[axis];
        vtriple at = layout->has_transform ? add_scaled3(scale3(uvs[0], splat(row[0])), uvs[1], splat(row[1]))
                                           : uvs[axis];
        set_constants(t, INPUT_U_GRADIENT + 3 * axis,
                      add_scaled3(scale3(s->second, at.y - at.x), s->third, at.z - at.x));
    }
}

/* A mesh's own tangents stand in for the gradients. Seen from behind, a bump is a dent. */
static void fit_tangents(const triangles *t, vint clockwise, const vtriple normals[3]) {
    const float *rows = t->corners->cluster->tangents;
    size_t row = t->corners->vertex_row;
    vtriple along_u[3], along_v[3];
    for (int k = 0; k < 3; k++) {
        vint vertex = t->corners[k].vertex;
        vtriple tangent = unit3(transform_direction(t->placement->to_view, fetch3(rows, row, vertex)));
        along_u[k] = scale3(tangent, signed_by(splat(1), (vfloat)clockwise));
        along_v[k] = scale3(cross3(normals[k], tangent),
                            fetch64(rows + 3 * row, vertex) * (t->placement->mirrored ? 1.0f : -1.0f));
    }
    fit_triples(t, INPUT_U_GRADIENT, along_u);
    fit_triples(t, INPUT_V_GRADIENT, along_v);
}

static void fit_orientation(const triangles *t, unsigned has, vtriple uvs[2][2]) {
    vint clockwise = (load_int(t->batch->area + t->first) >> 31) ^ (t->placement->mirrored ? 0 : -1);
    shape s;
    vtriple normals[3];
    bool is_flat = !(has & HAS_NORMALS);
    if (!is_flat || has & HAS_GRADIENTS)
        s = shape_of(t);
    if (is_flat) {
        s.normal = normal_in_view(normal_in_mesh(t->corners), t->placement, clockwise);
    } else {
        fit_normals(t, clockwise, normals);
        if (has & HAS_BULGES)
            fit_bulges(t, &s, normals);
    }
    set_constants(t, INPUT_FACE_NORMAL, s.normal);
    if (!(has & HAS_GRADIENTS))
        return;
    const dio_texture_map *map = oriented_map(&t->surface->physical);
    const dio_uv_layout *layout = map ? dio_surface_layout_of(t->surface, map) : &t->surface->image_layout;
    if (!is_flat && t->planes->has_tangents)
        fit_tangents(t, clockwise, normals);
    else
        set_gradients(t, &s, uvs[layout->set && has & HAS_SECOND_UVS], layout);
}

static void fit_vector(const triangles *t, unsigned has) {
    input_planes *planes = t->planes;
    fit(t, &planes->q, t->q);
    store(planes->least_q + t->first, min(min(t->q.x, t->q.y), t->q.z));
    vfloat steepest = splat(0);
    for (int i = 0; i < 4; i++)
        steepest = max(steepest, absolute(load(t->batch->slopes[i / 2][i % 2] + t->first)));
    planes->thin |= mask_bits(less(splat(1), steepest)) << t->first;
    vtriple uvs[2][2];
    for (int set = 0; set < 2; set++)
        if (has & HAS_FIRST_UVS << set)
            fit_uvs(t, set, uvs[set]);
    if (has & HAS_COLOURS)
        fit_colours(t);
    if (has & HAS_FACE_NORMALS)
        fit_orientation(t, has, uvs);
}

void fit_inputs(const dio_pass *pass, const kept_draw *draw, const kept_batch *b, unsigned has,
                unsigned wanted, input_planes *planes) {
    const dio_bin *bin = draw->bin;
    const dio_placement *placement = &pass->placements.items[bin->placement];
    triangles t = {pass, placement, &placement->surfaces[bin->surface],
                   b,    planes,    .are_pieces = draw->holds_pieces};
    planes->thin = 0;
    planes->has_graded_colours = bin->cluster->colours;
    planes->has_tangents = has & HAS_NORMALS && bin->cluster->tangents && !t.surface->physical.bump_map;
    planes->instance = (int32_t)(placement->instance - pass->frame->instances);
    if (has & HAS_THICKNESS)
        planes->thickness = dio_glass_thickness(placement, &placement->clusters->groups.items[bin->group]);
    for (; wanted >> t.first; t.first += LANES) {
        if (!(wanted >> t.first & ((1u << LANES) - 1)))
            continue;
        vint numbers = load_int(b->triangles + t.first);
        for (int k = 0; k < 3; k++)
            t.corners[k] = corners_of(bin->cluster, byte_of(numbers, k), byte_of(numbers, 3));
        t.q = load3(b->q[0] + t.first, BATCH);
        fit_vector(&t, has);
    }
}

/* A vector of points of one triangle. */
typedef struct interpolation {
    const input_planes *planes;
    int triangle;
    float *to; /* in the first row of the inputs */
    vfloat x, y, over_q;
} interpolation;

INLINE vfloat value_at(const interpolation *at, const plane *of) {
    return of->rows[AT_ORIGIN][at->triangle] + at->x * of->rows[PER_X][at->triangle] +
           at->y * of->rows[PER_Y][at->triangle];
}

INLINE void put(const interpolation *at, size_t name, vfloat value) {
    store(at->to + name * INPUT_LENGTH, value);
}

INLINE void put_constants(const interpolation *at, int name, int count) {
#pragma GCC unroll 6
    for (int i = name; i < name + count; i++)
        put(at, i, splat(at->planes->inputs[i].rows[0][at->triangle]));
}

/* Directions are made unit later, and need no correcting for distance. */
INLINE void put_graded(const interpolation *at, int name, int count, bool is_direction) {
#pragma GCC unroll 6
    for (int i = name; i < name + count; i++) {
        vfloat value = value_at(at, &at->planes->inputs[i]);
        put(at, i, is_direction ? value : value * at->over_q);
    }
}

INLINE void put_uvs(const interpolation *at, int name) {
    const plane *q = &at->planes->q;
#pragma GCC unroll 2
    for (int i = name; i < name + 2; i++) {
        const plane *of = &at->planes->inputs[i];
        vfloat value = value_at(at, of) * at->over_q;
        put(at, i, value);
        put(at, i + 2, (of->rows[PER_X][at->triangle] - value * q->rows[PER_X][at->triangle]) * at->over_q);
        put(at, i + 4, (of->rows[PER_Y][at->triangle] - value * q->rows[PER_Y][at->triangle]) * at->over_q);
    }
}

/* With a little more, since the facets round a corner would still shadow it. */
INLINE vfloat bulge_at(const interpolation *at) {
    float a = at->planes->bulges[0][at->triangle], b = at->planes->bulges[1][at->triangle],
          c = at->planes->bulges[2][at->triangle];
    vfloat second = clamp(value_at(at, &at->planes->shares[0]) * at->over_q, 0, 1),
           third = clamp(value_at(at, &at->planes->shares[1]) * at->over_q, 0, 1),
           first = max(1 - second - third, splat(0));
    return first * (second * a + third * c) + second * third * b + (a + b + c) / 16;
}

void interpolate_inputs(points *p, const kept_batch *b, const input_planes *planes, int triangle, int first,
                        int end) {
    const dio_view *view = &p->tile->pass->view;
    unsigned has = p->has;
    for (; first < end; first += LANES) {
        interpolation at = {planes, triangle, p->inputs[0] + first,
                            .x = load(p->inputs[INPUT_X] + first) - b->origin_x[triangle],
                            .y = load(p->inputs[INPUT_Y] + first) - b->origin_y[triangle]};
        at.over_q = 1 / max(value_at(&at, &planes->q), splat(planes->least_q[triangle] / 2));
        put(&at, INPUT_DISTANCE, view->parallel ? view->depth_origin - value_at(&at, &b->depth) : at.over_q);
        put(&at, INPUT_INSTANCE, (vfloat)splat_int(planes->instance));
        if (has & HAS_FACE_NORMALS)
            put_constants(&at, INPUT_FACE_NORMAL, 3);
        if (has & HAS_NORMALS) {
            put_graded(&at, INPUT_NORMAL, 3, true);
            put_constants(&at, INPUT_CURVATURE, 1);
        }
        if (has & HAS_BULGES)
            put(&at, INPUT_BULGE, bulge_at(&at));
        if (has & HAS_COLOURS && planes->has_graded_colours) {
            put_graded(&at, INPUT_COLOUR, 4, false);
        } else if (has & HAS_COLOURS) {
            put_constants(&at, INPUT_COLOUR, 3);
            put(&at, INPUT_COLOUR + 3, splat(1));
        }
        if (has & HAS_FIRST_UVS)
            put_uvs(&at, INPUT_UVS);
        if (has & HAS_SECOND_UVS)
            put_uvs(&at, INPUT_UVS + UV_INPUTS);
        if (has & HAS_GRADIENTS && planes->has_tangents)
            put_graded(&at, INPUT_U_GRADIENT, 6, false);
        else if (has & HAS_GRADIENTS)
            put_constants(&at, INPUT_U_GRADIENT, 6);
        if (has & HAS_THICKNESS)
            put(&at, INPUT_THICKNESS, splat(planes->thickness));
    }
}

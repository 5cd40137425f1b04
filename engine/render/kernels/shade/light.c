/* Lighting at the corners, and the planes that carry the result across each triangle.
 *
 * It comes after culling and the z-buffer's test: by now most triangles are gone, and each that is
 * left knows which of its sides is seen. */
#include "render/kernels/geometry/corners.h"
#include "render/kernels/kernels.h"
#include "render/kernels/shade/illuminate.h"

INLINE void put3(batch *b, plane_name name, int corner, int first, vtriple value) {
    store3(b->planes[name].rows[corner] + first, sizeof(plane) / sizeof(float), value);
}

INLINE void put2(batch *b, plane_name name, int corner, int first, vfloat u, vfloat v) {
    store(b->planes[name].rows[corner] + first, u);
    store(b->planes[name + 1].rows[corner] + first, v);
}

INLINE vtriple albedo_of(const corners *c, const shader *sh) {
    if (sh->colour_source == FROM_SURFACE)
        return splat3(sh->colour);
    vint own = sh->colour_source == FROM_FACES ? of_face(c, c->cluster->face_colours)
                                               : fetch64_int(c->cluster->colours, c->vertex);
    return multiply3(unpack_colour(own), splat3(sh->colour));
}

INLINE vtriple baked_light(const shader *sh, const corners *c, int corner, vint clockwise) {
    const int32_t *rows = sh->drawn->placement->baked +
                          (size_t)(sh->drawn->group->first + sh->drawn->bin->member) * DIO_BAKED_PER_CLUSTER;
    return unpack_factors(gather_int(rows, ((clockwise & 3) + corner) * DIO_CLUSTER_TRIANGLES + c->triangle));
}

INLINE void light_corner(const shader *sh, batch *b, const corners *c, int corner, int first,
                         vtriple albedo) {
    vint clockwise = windings(b, first) ^ (sh->drawn->placement->mirrored ? 0 : -1);
    vtriple normal = normal_in_view(normal_in_mesh(c), sh->drawn->placement, clockwise), position = normal,
            to_eye = normal;
    if (sh->needs_positions)
        position = transform_point(sh->drawn->placement->to_view, position_in_mesh(c));
    if (sh->features & (SHADE_CORNER_HIGHLIGHTS | SHADE_REFLECTION))
        to_eye = toward_eye(&sh->tile->pass->view, position);
    if (sh->is_lit) {
        vtriple diffuse = splat3(sh->ambient), highlight = same3(splat(0));
        if (sh->uses_baked)
            diffuse = add3(diffuse, baked_light(sh, c, corner, clockwise));
        DIO_EACH (light, sh->corner_lights) {
            incidence in;
            if (!light_arrives(*light, position, normal, &in))
                continue;
            add_diffuse(&diffuse, *light, &in);
            if (sh->features & SHADE_CORNER_HIGHLIGHTS && (*light)->kind != DIO_LIGHT_DIFFUSE) {
                float shininess = shininess_of(sh->surface);
                specular_term g = specular_of(*light, &in, position, to_eye, dot3(to_eye, normal),
                                              least_specular(shininess));
                add_highlight(&highlight, *light, highlight_exponent(&g, shininess), g.strength);
            }
        }
        put3(b, PLANE_COLOUR, corner, first, multiply3(albedo, diffuse));
        if (sh->features & SHADE_CORNER_HIGHLIGHTS)
            put3(b, PLANE_HIGHLIGHT, corner, first, highlight);
    }
    if (sh->features & (SHADE_PIXEL_LIGHTS | SHADE_REFLECTION)) {
        put3(b, PLANE_ALBEDO, corner, first, albedo);
        put3(b, PLANE_NORMAL, corner, first, normal);
    }
    if (sh->features & SHADE_REFLECTION) {
        vuv uv = sphere_map(to_eye, normal, dot3(to_eye, normal));
        put2(b, PLANE_REFLECTION_UV, corner, first, uv.u, uv.v);
    }
}

/* A piece's corner values are mixed from those of the triangle that it was cut from. */
INLINE vtriple of_pieces(const shader *sh, const batch *b, int first, vtriple whole) {
    if (!sh->drawn->holds_pieces)
        return whole;
    return (vtriple){dot3(whole, load3(b->weights[0][0] + first, BATCH)),
                     dot3(whole, load3(b->weights[1][0] + first, BATCH)),
                     dot3(whole, load3(b->weights[2][0] + first, BATCH))};
}

INLINE vtriple corner_values(const shader *sh, const batch *b, int name, int first) {
    return of_pieces(sh, b, first, load3(b->planes[name].rows[0] + first, BATCH));
}

INLINE void fit_over_distance(batch *b, int name, int first, vtriple values, vtriple q) {
    fit_plane(b, &b->planes[name], first, values.x * q.x, values.y * q.y, values.z * q.z);
}

/* When a smooth cluster is seen from one side only, its triangles agree on the light at each vertex. */
static void light_vertices(shader *sh) {
    const dio_cluster *cluster = sh->drawn->cluster;
    vint clockwise = splat_int((sh->drawn->bin->facing > 0) != sh->drawn->placement->mirrored ? -1 : 0);
    for (int i = 0, row = dio_row_length(cluster->vertex_count); i < row; i += LANES) {
        vtriple normal = normal_in_view(load3(cluster->normals + i, row), sh->drawn->placement, clockwise),
                diffuse = splat3(sh->ambient);
        vtriple position = sh->needs_positions ? transform_point(sh->drawn->placement->to_view,
                                                                 load3(cluster->positions + i, row))
                                               : normal;
        DIO_EACH (light, sh->corner_lights) {
            incidence in;
            if (light_arrives(*light, position, normal, &in))
                add_diffuse(&diffuse, *light, &in);
        }
        store3(sh->vertex_light[0] + i, DIO_CLUSTER_VERTICES, diffuse);
    }
    sh->has_vertex_light = true;
}

INLINE void colour_from_vertices(const shader *sh, batch *b, int first, vtriple q) {
    vint triangles = load_int(b->triangles + first);
    corners c = corners_of(sh->drawn->cluster, triangles, byte_of(triangles, 3));
    vtriple albedo = albedo_of(&c, sh);
    const vfloat channels[3] = {albedo.x, albedo.y, albedo.z};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *lights = sh->vertex_light[i];
        vtriple values = {fetch64(lights, byte_of(triangles, 0)), fetch64(lights, byte_of(triangles, 1)),
                          fetch64(lights, byte_of(triangles, 2))};
        fit_over_distance(b, PLANE_COLOUR + i, first, of_pieces(sh, b, first, scale3(values, channels[i])),
                          q);
    }
}

INLINE void lay_out(const shader *sh, batch *b, const corners *c, const dio_uv_layout *layout,
                    plane_name name, int corner, int first) {
    const float *second = layout->set ? c->cluster->lightmap_uvs : NULL;
    vfloat u = second ? fetch64(second, c->vertex)
                      : texture_coordinate(sh->tile->pass, sh->drawn->placement, sh->surface, c, 0);
    vfloat v = second ? fetch64(second + c->vertex_row, c->vertex)
                      : texture_coordinate(sh->tile->pass, sh->drawn->placement, sh->surface, c, 1);
    vtriple point = {u, v, splat(1)};
    if (layout->has_transform)
        put2(b, name, corner, first, dot3(splat3(layout->transform[0]), point),
             dot3(splat3(layout->transform[1]), point));
    else
        put2(b, name, corner, first, u, v);
}

static void map_layers(const shader *sh, batch *b, const corners *c, int corner, int first) {
    vtriple position = position_in_mesh(c), ray = same3(splat(0));
    if (c->cluster->normals) {
        vtriple sight = subtract3(scale3(position, splat(sh->drawn->placement->eye[3])),
                                  splat3(sh->drawn->placement->eye));
        ray = mirror3(unit3(sight), normal_in_mesh(c));
    }
    put2(b, PLANE_REFLECTION_UV, corner, first, 0.5f - ray.z * 0.5f, 0.5f - ray.y * 0.5f);
    put2(b, PLANE_RIPPLE, corner, first, (position.x + position.y) * 0x1p-10f, position.z * -0x1p-10f);
    if (!(sh->features & SHADE_SIGHT))
        return;
    const float *eye = sh->drawn->placement->eye,
                far_off = 10000; /* where a parallel view is taken to be from */
    const vec4s *top = &sh->surface->layers->fog.top;
    put3(b, PLANE_SIGHT, corner, first,
         eye[3] != 0 ? subtract3(position, splat3(eye)) : scale3(unit3(splat3(eye)), splat(-far_off)));
    vfloat glint = max(dot3(ray, unit3(subtract3(splat3(DIO_HIGHLIGHT_SOURCE.raw), position))), splat(0));
    put2(b, PLANE_FOG_DEPTH, corner, first, dot3(position, splat3(top->raw)) + top->w,
         glint * glint * glint * glint * 255);
}

INLINE void fill_corner(const shader *sh, batch *b, int corner, int first) {
    vint triangles = load_int(b->triangles + first);
    corners c = corners_of(sh->drawn->cluster, byte_of(triangles, corner), byte_of(triangles, 3));
    if (!sh->lights_vertices &&
        (corner == 0 || sh->features & (SHADE_GRADED | SHADE_PIXEL_LIGHTS | SHADE_REFLECTION))) {
        vtriple albedo = albedo_of(&c, sh);
        if (!sh->is_lit)
            put3(b, PLANE_COLOUR, corner, first, albedo);
        if (sh->is_lit || sh->features & SHADE_REFLECTION)
            light_corner(sh, b, &c, corner, first, albedo);
    }
    if (sh->features & (SHADE_TEXTURE | SHADE_LAYERS) && c.cluster->uvs)
        lay_out(sh, b, &c, &sh->surface->image_layout, PLANE_UV, corner, first);
    if (sh->features & SHADE_GLOW_UV)
        lay_out(sh, b, &c, &sh->surface->glow_layout, PLANE_GLOW_UV, corner, first);
    if (sh->features & (SHADE_LAYERS | SHADE_CORNER_ALPHA))
        store(b->planes[PLANE_ALPHA].rows[corner] + first,
              c.cluster->colours ? to_float(byte_of(fetch64_int(c.cluster->colours, c.vertex), 3))
                                 : splat(255));
    if (sh->features & (SHADE_LIGHTMAP | SHADE_LAYERS) && c.cluster->lightmap_uvs)
        put2(b, PLANE_LIGHTMAP_UV, corner, first, fetch64(c.cluster->lightmap_uvs, c.vertex),
             fetch64(c.cluster->lightmap_uvs + c.vertex_row, c.vertex));
    if (sh->features & SHADE_LAYERS)
        map_layers(sh, b, &c, corner, first);
}

/* A bit for each plane that shading will read, besides those of a surface's image. */
INLINE uint32_t planes_needed(unsigned features) {
    uint32_t planes = 0;
    if (features & SHADE_GRADED)
        planes |= 7u << PLANE_COLOUR | (features & SHADE_PIXEL_LIGHTS ? 7u << PLANE_ALBEDO : 0);
    if (features & (SHADE_PIXEL_LIGHTS | SHADE_REFLECTION))
        planes |= 7u << PLANE_NORMAL;
    if (features & SHADE_SIGHT)
        planes |= 7u << PLANE_SIGHT | 3u << PLANE_FOG_DEPTH;
    if (features & SHADE_CORNER_HIGHLIGHTS)
        planes |= 7u << PLANE_HIGHLIGHT;
    if (features & SHADE_GLOW_UV)
        planes |= 3u << PLANE_GLOW_UV;
    if (features & SHADE_CORNER_ALPHA)
        planes |= 1u << PLANE_ALPHA;
    if (features & (SHADE_LIGHTMAP | SHADE_LAYERS))
        planes |= 3u << PLANE_LIGHTMAP_UV;
    if (features & (SHADE_REFLECTION | SHADE_LAYERS))
        planes |= 3u << PLANE_REFLECTION_UV;
    if (features & SHADE_LAYERS)
        planes |= 3u << PLANE_UV | (features & SHADE_GRADED ? 1u << PLANE_ALPHA | 3u << PLANE_RIPPLE : 0);
    return planes;
}

/* Along an edge whose ends are at distances a and b, an uncorrected texel is misplaced by at most
 * (root a - root b)/(root a + root b) of the edge's length. */
static vtriple affine_q(const shader *sh, const batch *b, int first, vtriple q) {
    const dio_surface *surface = sh->surface;
    vfloat worst = splat(0);
    for (int from = 0; surface->perspective == DIO_PERSPECTIVE_AUTO && from < 3; from++) {
        int to = (from + 1) % 3;
        vfloat across = to_float(load_int(b->x[to] + first) - load_int(b->x[from] + first));
        vfloat down = to_float(load_int(b->y[to] + first) - load_int(b->y[from] + first));
        vfloat a = root(load(b->q[from] + first)), z = root(load(b->q[to] + first));
        worst = max(worst, root(across * across + down * down) * absolute(a - z) / (a + z));
    }
    return pick3(less(splat(surface->distortion * DIO_SUBPIXELS), worst), q, same3(splat(1)));
}

INLINE void fit_image_planes(const shader *sh, batch *b, int first, vtriple q) {
    vtriple image_q = q;
    if (sh->features & SHADE_AFFINE) {
        image_q = affine_q(sh, b, first, q);
        fit_plane(b, &b->planes[PLANE_AFFINE_Q], first, image_q.x, image_q.y, image_q.z);
    }
    for (int name = PLANE_UV; name < PLANE_UV + 2; name++) {
        vtriple values = corner_values(sh, b, name, first);
        bool repeats = sh->surface->image_layout.wrap[name - PLANE_UV] == DIO_WRAP_REPEAT;
        fit_over_distance(b, name, first, repeats ? from_nearest_repeat(values, q) : values, image_q);
    }
}

void light_batch(shader *sh, batch *b, int count) {
    b->is_lit = true;
    if (sh->lights_vertices && !sh->has_vertex_light)
        light_vertices(sh);
    for (int first = 0; first < count; first += LANES) {
        if (!sh->lights_vertices || sh->features & SHADE_TEXTURE)
            for (int corner = 0; corner < 3; corner++)
                fill_corner(sh, b, corner, first);
        vtriple q = load3(b->q[0] + first, BATCH);
        fit_plane(b, &b->planes[PLANE_Q], first, q.x, q.y, q.z);
        if (sh->features & SHADE_TEXTURE)
            fit_image_planes(sh, b, first, q);
        if (sh->lights_vertices)
            colour_from_vertices(sh, b, first, q);
        else
            EACH_BIT (name, planes_needed(sh->features))
                fit_over_distance(b, (int)name, first, corner_values(sh, b, (int)name, first), q);
    }
}

static void bake_row(const dio_placement *placement, const dio_cluster *cluster, const dio_view_light *lights,
                     size_t light_count, int row, int32_t *baked) {
    const uint8_t *vertices = cluster->corners + row % 3 * dio_row_length(cluster->triangle_count);
    for (int first = 0; first < cluster->triangle_count; first += LANES) {
        corners c = corners_of(cluster, load_bytes(vertices + first), lane_numbers() + first);
        vtriple position = transform_point(placement->to_view, position_in_mesh(&c));
        vtriple normal = normal_in_view(normal_in_mesh(&c), placement, splat_int(-(row / 3))),
                sum = same3(splat(0));
        for (size_t i = 0; i < light_count; i++) {
            incidence in;
            if (light_arrives(&lights[i], position, normal, &in))
                add_diffuse(&sum, &lights[i], &in);
        }
        store_int(baked + first, pack_factors(sum));
    }
}

void bake(const dio_placement *placement, const dio_view_light *lights, size_t light_count, int32_t *baked) {
    DIO_EACH (cluster, placement->clusters->clusters)
        for (int row = 0; row < DIO_BAKED_PER_CLUSTER / DIO_CLUSTER_TRIANGLES;
             row++, baked += DIO_CLUSTER_TRIANGLES)
            if (cluster->normals || cluster->face_normals)
                bake_row(placement, cluster, lights, light_count, row, baked);
}

/* The normals that points are lit by, from the mesh and its maps, and their roughness.
 *
 * Normals that differ within a pixel, by the mesh's curve or in a map's merged texels, widen the highlight.
 * So one narrower than a pixel keeps its energy and does not sparkle (Tokuyoshi and Kaplanyan 2019). */
#include "render/kernels/physical/points.h"

#define LEAST_ALPHA_SQUARED 8e-6f /* under this, floats cannot place a highlight */
#define MOST_WIDENING 0.2f
/* A lamp is a point, and must be spread wider than the surroundings need be. */
#define CURVE_BLURS_HIGHLIGHT 0.35f
#define CURVE_BLURS_REFLECTION 0.05f

/* Rightward and upward in the map. The tangent runs along the lines where v is constant. */
typedef struct tangents {
    vtriple right, up;
} tangents;

INLINE tangents tangents_at(const points *p, vtriple normal, int i) {
    vtriple along_u = inputs_of(p, INPUT_U_GRADIENT, i),
            right = cross3(inputs_of(p, INPUT_V_GRADIENT, i), normal);
    vfloat handedness = dot3(right, along_u);
    right = unit3(right);
    return (tangents){scale3(right, signed_by(splat(1), handedness)), cross3(right, normal)};
}

/* In two loops, so that the square roots of neighbouring vectors overlap. */
static void apply_normal_map(const points *p, map_name name, float strength, gloss *g) {
    for (int i = 0; i < p->count; i++) {
        vtriple normal = g->normals[i];
        tangents t = tangents_at(p, normal, i);
        vtriple given = subtract3(colour_from(p->texels[name][i]), same3(splat(TEXEL_ONE / 2)));
        vtriple lean = add_scaled3(scale3(t.right, given.x * strength), t.up, given.y * strength);
        g->normals[i] = add_scaled3(lean, normal, max(given.z, splat(1)));
    }
    for (int i = 0; i < p->count; i++)
        g->normals[i] = unit3(g->normals[i]);
}

static void apply_bump_map(const points *p, gloss *g) {
    const dio_physical_surface *s = &p->surface->physical;
    vuv slopes[CHUNK];
    read_slopes(p, s->bump_map, slopes);
    for (int i = 0; i < p->count; i++) {
        vtriple normal = g->normals[i],
                uphill = add_scaled3(scale3(inputs_of(p, INPUT_U_GRADIENT, i), slopes[i].u),
                                     inputs_of(p, INPUT_V_GRADIENT, i), slopes[i].v);
        uphill = add_scaled3(uphill, normal, -dot3(uphill, normal));
        g->normals[i] = unit3(add_scaled3(normal, uphill, splat(-s->bump_height)));
    }
}

INLINE vfloat widened(vfloat alpha, vfloat widening) {
    return min(alpha * alpha + min(widening, splat(MOST_WIDENING)), splat(1));
}

static void find_roughness(const points *p, float rough, map_name name, const dio_texture_map *map,
                           const vtexel *normal_texels, float strength, gloss *restrict g) {
    bool varies = p->texels[name] || normal_texels || p->has & HAS_NORMALS;
    vfloat for_reflections = splat(0), for_highlights = splat(0);
    for (int i = 0; i < p->count; i++) {
        if (varies || i == 0) {
            vfloat roughness = mapped(p, rough, name, map, i), alpha = roughness * roughness,
                   widening = splat(0);
            vfloat curvature = p->has & HAS_NORMALS ? input_of(p, INPUT_CURVATURE, i) : splat(0);
            if (normal_texels) {
                vfloat spread = (1 - texel_alpha(normal_texels[i]) * (1 / TEXEL_ONE)) * strength;
                widening = spread * spread;
            }
            for_reflections = root(root(widened(alpha, widening + curvature * CURVE_BLURS_REFLECTION)));
            for_highlights =
                max(widened(alpha, widening + curvature * CURVE_BLURS_HIGHLIGHT), splat(LEAST_ALPHA_SQUARED));
        }
        g->roughness[i] = for_reflections;
        g->eye_cosines[i] = dot3(g->normals[i], p->to_eyes[i]);
        g->lobes[i] = lobe_of(for_highlights, g->eye_cosines[i]);
    }
}

static void find_grain(points *p) {
    const dio_physical_surface *s = &p->surface->physical;
    vfloat turns = splat(s->anisotropy_angle / 360), cosine = sine_of_turns(turns + 0.25f),
           sine = sine_of_turns(turns);
    for (int i = 0; i < p->count; i++) {
        vtriple given = {.x = splat(1)};
        if (p->texels[MAP_ANISOTROPY])
            given = subtract3(colour_from(p->texels[MAP_ANISOTROPY][i]), same3(splat(TEXEL_ONE / 2)));
        tangents t = tangents_at(p, p->base.normals[i], i);
        p->grains[i] = unit3(add_scaled3(scale3(t.right, cosine * given.x - sine * given.y), t.up,
                                         sine * given.x + cosine * given.y));
        p->anisotropies[i] = mapped(p, s->anisotropy, MAP_ANISOTROPY, s->anisotropy_map, i);
    }
}

void find_normals(points *p) {
    const dio_surface *surface = p->surface;
    const dio_physical_surface *s = &surface->physical;
    bool is_oriented = p->has & HAS_GRADIENTS;
    for (int i = 0; i < p->count; i++) {
        vtriple normal =
            p->has & HAS_NORMALS ? unit3(inputs_of(p, INPUT_NORMAL, i)) : inputs_of(p, INPUT_FACE_NORMAL, i);
        p->smooth_normals[i] = normal;
        p->base.normals[i] = normal;
    }
    if (is_oriented && p->texels[MAP_NORMAL])
        apply_normal_map(p, MAP_NORMAL, s->normal_strength, &p->base);
    if (is_oriented && s->bump_map)
        apply_bump_map(p, &p->base);
    find_roughness(p, s->rough * (1 - chrome_share(surface)), MAP_ROUGH, s->rough_map, p->texels[MAP_NORMAL],
                   s->normal_strength, &p->base);

    p->is_anisotropic = is_oriented && s->anisotropy > 0;
    if (p->is_anisotropic)
        find_grain(p);
    p->has_coat = s->coat > 0;
    if (!p->has_coat)
        return;
    memcpy(p->coat.normals, p->smooth_normals, sizeof *p->smooth_normals * p->count);
    if (is_oriented && p->texels[MAP_COAT_NORMAL])
        apply_normal_map(p, MAP_COAT_NORMAL, s->coat_normal_strength, &p->coat);
    find_roughness(p, s->coat_rough, MAP_COAT_ROUGH, s->coat_rough_map, p->texels[MAP_COAT_NORMAL],
                   s->coat_normal_strength, &p->coat);
}

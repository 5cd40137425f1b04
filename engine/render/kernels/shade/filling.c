/* The stages of an ordinary surface: colour, lightmap, lights, image, glow, reflection, highlights. */
#include "render/kernels/shade/illuminate.h"
#include "render/kernels/shade/sample.h"

static sampler image_sampler(const shader *sh) {
    const dio_uv_layout *layout = &sh->surface->image_layout;
    return (sampler){
        .texture = sh->texture,
        .wrap = {layout->wrap[0], layout->wrap[1]},
        .is_tiled = sh->surface->tile > 0,
        .filter = sh->surface->filter,
        .uv = PLANE_UV,
        .q = sh->features & SHADE_AFFINE ? PLANE_AFFINE_Q : PLANE_Q,
    };
}

void sample_image(const shader *sh, const chunk *c, vtexel texels[CHUNK]) {
    sampler from = image_sampler(sh);
    sample_chunk(c, &from, NULL, texels);
}

static void sample_glow(const shader *sh, const chunk *c, vtexel texels[CHUNK]) {
    const dio_surface *surface = sh->surface;
    sampler from = image_sampler(sh);
    if (sh->features & SHADE_GLOW_UV)
        from = (sampler){.wrap = {surface->glow_layout.wrap[0], surface->glow_layout.wrap[1]},
                         .filter = surface->filter,
                         .uv = PLANE_GLOW_UV};
    from.texture = dio_surface_glow(surface);
    sample_chunk(c, &from, NULL, texels);
}

void sample_lightmap(const shader *sh, const chunk *c, vtexel texels[CHUNK]) {
    sampler from = {sh->surface->lightmap, .wrap = CLAMPED, .has_one_level = true,
                    .filter = DIO_FILTER_BILINEAR, .uv = PLANE_LIGHTMAP_UV};
    sample_chunk(c, &from, NULL, texels);
}

static void multiply_by(chunk *c, const vtexel texels[CHUNK]) {
    for (int i = 0; i < c->count; i++)
        c->colour[i] = multiply3(c->colour[i], colour_from(texels[i]));
}

INLINE void points_of(bool scattered, const shader *sh, const chunk *c, surface_points *restrict at) {
    const dio_view view = sh->tile->pass->view;
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, scattered);
        at->positions[i] = scale3(ray_through(sh->tile, &p, view.focal), c->over_q[i]);
        at->positions[i].z = distance_of(&view, &p, c->over_q[i]);
        at->normals[i] = unit3(scale3(planes_at(&p, PLANE_NORMAL), c->over_q[i]));
    }
}

static void find_points(const shader *sh, const chunk *c, bool needs_eye, surface_points *at) {
    FOR_EITHER_KIND(c, points_of, sh, c, at);
    for (int i = 0; needs_eye && i < c->count; i++) {
        at->to_eyes[i] = toward_eye(&sh->tile->pass->view, at->positions[i]);
        at->eye_cosines[i] = dot3(at->to_eyes[i], at->normals[i]);
    }
}

INLINE void light_albedo(bool scattered, chunk *c, unsigned features, const vtriple diffuse[CHUNK]) {
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, scattered);
        vtriple lit =
            multiply3(colour_at(&p, PLANE_ALBEDO, features & SHADE_GRADED, c->over_q[i]), diffuse[i]);
        c->colour[i] = add3(c->colour[i], features & SHADE_LIGHTMAP ? scale3(lit, splat(TEXEL_ONE)) : lit);
    }
}

static void add_pixel_lights(const shader *sh, chunk *c, const surface_points *at,
                             vtriple highlights[CHUNK]) {
    vtriple diffuse[CHUNK];
    light_pixels(sh, at, c->count, diffuse, highlights);
    FOR_EITHER_KIND(c, light_albedo, c, sh->features, diffuse);
}

static void emit(const shader *sh, chunk *c) {
    const dio_surface *surface = sh->surface;
    vtriple emissive = scale3(splat3(surface->emissive.raw), splat(surface->glow ? 255 / TEXEL_ONE : 255));
    vtexel texels[CHUNK];
    if (surface->glow)
        sample_glow(sh, c, texels);
    for (int i = 0; i < c->count; i++)
        c->colour[i] =
            add3(c->colour[i], surface->glow ? multiply3(emissive, colour_from(texels[i])) : emissive);
}

static void reflect(const shader *sh, chunk *c, const surface_points *at) {
    const dio_surface *surface = sh->surface;
    sampler from = {surface->envmap, .wrap = CLAMPED, .filter = DIO_FILTER_BILINEAR,
                    .uv = PLANE_REFLECTION_UV};
    vuv uvs[CHUNK];
    vtexel texels[CHUNK];
    for (int i = 0; surface->phong && i < c->count; i++)
        uvs[i] = sphere_map(at->to_eyes[i], at->normals[i], at->eye_cosines[i]);
    sample_chunk(c, &from, surface->phong ? uvs : NULL, texels);
    vfloat own_share = splat(1 - surface->envmap_share),
           mirrored_share = splat(surface->envmap_share * 255 / TEXEL_ONE);
    for (int i = 0; i < c->count; i++)
        c->colour[i] = add3(scale3(clamp3(c->colour[i], 255), own_share),
                            scale3(colour_from(texels[i]), mirrored_share));
}

/* The opacity times the corners' alpha. */
static void find_opacities(const shader *sh, const chunk *c, vfloat opacities[CHUNK]) {
    bool varies = sh->features & SHADE_CORNER_ALPHA;
    if (varies)
        interpolate(c, PLANE_ALPHA, opacities);
    for (int i = 0; i < c->count; i++)
        opacities[i] = varies ? clamp(opacities[i] * (1.0f / 255), 0, 1) * sh->surface->opacity
                              : splat(sh->surface->opacity);
}

static void make_see_through(const shader *sh, chunk *c, const vtexel *texels) {
    vfloat opacities[CHUNK];
    find_opacities(sh, c, opacities);
    for (int i = 0; i < c->count; i++)
        c->kept[i] =
            same3(weigh_by_opacity(sh->surface, opacities[i], &c->colour[i], texels ? &texels[i] : NULL));
}

/* Close up, a hole has a sharp edge. Farther off, the image's alpha is the share of its texels that are
 * solid. */
void cut_holes(const shader *sh, chunk *c, const vtexel *texels) {
    bool is_cutout = sh->surface->blend == DIO_BLEND_CUTOUT, minified[CHUNK] = {0};
    vfloat opacities[CHUNK], cutoff = splat(is_cutout ? sh->surface->cutoff : 0.5f);
    find_opacities(sh, c, opacities);
    if (texels) {
        sampler from = image_sampler(sh);
        find_minified(c, &from, minified);
    }
    for (int i = 0; i < c->count; i++) {
        vfloat alpha = texels ? texel_alpha(texels[i]) / TEXEL_ONE : splat(1),
               opacity = is_cutout ? opacities[i] : splat(1);
        c->alpha[i] = minified[i] ? pick(less(opacity, cutoff), splat(0), alpha)
                                  : pick(less(alpha * opacity, cutoff), splat(0), splat(1));
    }
}

void shade_filling(const shader *sh, chunk *c) {
    const dio_surface *surface = sh->surface;
    unsigned features = sh->features;
    bool reflects_per_pixel = features & SHADE_REFLECTION && surface->phong;
    bool shines = features & (SHADE_PIXEL_LIGHTS | SHADE_CORNER_HIGHLIGHTS) && shininess_of(surface) > 0;
    surface_points at;
    vtriple highlights[CHUNK];
    vtexel texels[CHUNK];

    interpolate_triples(c, PLANE_COLOUR, features & SHADE_GRADED, c->colour);
    if (features & SHADE_LIGHTMAP) {
        sample_lightmap(sh, c, texels);
        multiply_by(c, texels);
    }
    if (features & SHADE_CORNER_HIGHLIGHTS)
        interpolate_triples(c, PLANE_HIGHLIGHT, true, highlights);
    else if (shines)
        memset(highlights, 0, sizeof *highlights * c->count);
    if (features & SHADE_PIXEL_LIGHTS || reflects_per_pixel)
        find_points(sh, c, shines || reflects_per_pixel, &at);
    if (features & SHADE_PIXEL_LIGHTS)
        add_pixel_lights(sh, c, &at, highlights);
    if (features & SHADE_TEXTURE) {
        sample_image(sh, c, texels);
        multiply_by(c, texels);
    }
    if (features & SHADE_EMISSIVE)
        emit(sh, c);
    if (features & SHADE_REFLECTION)
        reflect(sh, c, &at);
    for (int i = 0; shines && i < c->count; i++)
        c->colour[i] =
            add3(c->colour[i], multiply3(highlights[i], scale3(splat3(surface->specular.raw), splat(255))));
    if (features & SHADE_HOLES)
        cut_holes(sh, c, features & SHADE_TEXTURE ? texels : NULL);
    for (int i = 0; features & SHADE_TINT && i < c->count; i++)
        c->alpha[i] = features & SHADE_TEXTURE ? texel_alpha(texels[i]) * (1 / TEXEL_ONE) : splat(1);
    if (features & SHADE_BLEND)
        make_see_through(sh, c, features & SHADE_TEXTURE ? texels : NULL);
}

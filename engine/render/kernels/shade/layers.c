/* The stages of a layered surface. Every blend is linear in what lies behind, so the whole stack
 * folds into one colour and one factor, and meets the c-buffer once. */
#include "render/kernels/raster/cbuffer.h"
#include "render/kernels/shade/sky.h"

enum { FULL = INT16_MAX, KEPT_WHOLE = 2048, MOST_KEPT = 4 * KEPT_WHOLE };

/* The layers so far. Colours run to FULL. */
typedef struct stack {
    vchannels colour[CHUNK], kept[CHUNK];
    vmask is_solid[CHUNK]; /* where the first layer passed its alpha test */
    footprints clouds[CHUNK / LANES];
} stack;

static const dio_texture *texture_of(const shader *sh, const dio_layer *layer) {
    if (layer->mapping == DIO_MAPPING_LIGHTMAP)
        return sh->drawn->cluster->lightmap_uvs ? sh->surface->lightmap : NULL;
    return layer->mapping != DIO_MAPPING_TEXTURE || sh->drawn->cluster->uvs ? layer->image : NULL;
}

/* A texel times a colour whose channels run to 255. */
INLINE vchannels tinted(vtexel texel, dio_pixel colour) {
    vchannels tint = channels_of(splat_int((int32_t)colour));
    texel = shift_up(texel, 2);
    return (vchannels){high_product(texel.red_blue, tint.red_blue * 129),
                       high_product(texel.alpha_green, tint.alpha_green * 129)};
}

/* Draws the sky's box, and finds where each block meets its clouds. */
static void look_at_sky(const shader *sh, const chunk *c, stack *so_far) {
    const dio_layers *layers = sh->surface->layers;
    sky in = {.tile = sh->tile};
    for (int i = 0; i < 9; i++)
        in.from_view[i / 3][i % 3] = sh->drawn->placement->to_view[i % 3][i / 3];
    for (int first = 0; first < c->count; first += LANES) {
        if (layers->sky_box[0])
            sample_sky_box(&in, layers->sky_box, c->spots + first, c->count - first, so_far->colour + first);
        if (layers->count)
            so_far->clouds[first / LANES] = find_clouds(&in, layers->cloud_height, c->spots + first);
    }
    for (int i = 0; layers->sky_box[0] && i < c->count; i++)
        so_far->colour[i] = tinted(so_far->colour[i], DIO_WHITE);
}

static void read_rippled(const chunk *c, const dio_layer *layer, const sampler *from,
                         const footprints *clouds, vtexel texels[CHUNK]) {
    vuv uvs[CHUNK], phases[CHUNK];
    if (!clouds)
        interpolate_uvs(c, from->uv, uvs);
    interpolate_uvs(c, PLANE_RIPPLE, phases);
    for (int i = 0; i < c->count; i++) {
        uvs[i] = transformed(
            from, clouds ? across_footprint(&clouds[i / LANES], i % LANES, c->spots[i]) : uvs[i], 1);
        vfloat first = layer->ripple_amplitude * sine_of_turns(phases[i].u + layer->ripple_phase),
               second = layer->ripple_amplitude * sine_of_turns(phases[i].v + layer->ripple_phase);
        uvs[i].u += first * layer->ripple_axes[0].x + second * layer->ripple_axes[1].x;
        uvs[i].v += first * layer->ripple_axes[0].y + second * layer->ripple_axes[1].y;
    }
    sample_chunk(c, from, uvs, texels);
}

static void read_layer(const shader *sh, const chunk *c, const dio_layer *layer, const footprints *clouds,
                       vtexel texels[CHUNK]) {
    bool is_lightmap = layer->mapping == DIO_MAPPING_LIGHTMAP,
         is_cloud = layer->mapping == DIO_MAPPING_CLOUDS && dio_surface_is_sky(sh->surface);
    dio_wrap wrap = layer->clamp || is_lightmap ? DIO_WRAP_CLAMP : DIO_WRAP_REPEAT;
    sampler from = {
        .texture = texture_of(sh, layer),
        .wrap = {wrap, wrap},
        .has_one_level = is_lightmap || is_cloud,
        .filter = DIO_FILTER_BILINEAR,
        .uv = is_lightmap                                 ? PLANE_LIGHTMAP_UV
              : layer->mapping == DIO_MAPPING_ENVIRONMENT ? PLANE_REFLECTION_UV
                                                          : PLANE_UV,
        .transform = layer->transform,
    };
    if (!from.texture) {
        for (int i = 0; i < c->count; i++)
            texels[i] = same_channels(splat_short((int)TEXEL_ONE));
    } else if (layer->ripple_amplitude != 0) {
        read_rippled(c, layer, &from, is_cloud ? clouds : NULL, texels);
    } else if (is_cloud) {
        for (int first = 0; first < c->count; first += LANES)
            sample_unbent(&from, 0, &clouds[first / LANES], c->spots + first, c->count - first,
                          texels + first);
    } else {
        sample_chunk(c, &from, NULL, texels);
    }
}

/* A corner's channel as a factor from 0 to FULL. */
INLINE vfloat corner_factor(dio_corner_use use, vfloat value) {
    return use ? (use == DIO_CORNERS_INVERSE ? 255 - value : value) * (FULL / 255.0f) : splat(FULL);
}

static void find_alphas(const shader *sh, const chunk *c, dio_corner_use use, vfloat alphas[CHUNK]) {
    if (use != DIO_CORNERS_DISTANCE) {
        interpolate(c, use == DIO_CORNERS_HIGHLIGHT ? PLANE_LAYER_HIGHLIGHT : PLANE_ALPHA, alphas);
        return;
    }
    vtriple sights[CHUNK];
    interpolate_triples(c, PLANE_SIGHT, true, sights);
    for (int i = 0; i < c->count; i++)
        alphas[i] = root(dot3(sights[i], sights[i])) * (255 / sh->surface->layers->portal_range);
}

/* Turns texels into the layer's own colours. */
static void colour_layer(const shader *sh, const chunk *c, const dio_layer *layer, vchannels sources[CHUNK]) {
    dio_pixel tint = layer->colour;
    for (int i = 0; i < c->count; i++)
        sources[i] = tinted(sources[i], tint);
    if (!layer->corner_colour && !layer->corner_alpha)
        return;
    vtriple colours[CHUNK];
    vfloat alphas[CHUNK];
    interpolate_triples(c, PLANE_COLOUR, true, colours);
    find_alphas(sh, c, layer->corner_alpha, alphas);
    for (int i = 0; i < c->count; i++) {
        vchannels factor = channels_from((vtriple){corner_factor(layer->corner_colour, colours[i].x),
                                                   corner_factor(layer->corner_colour, colours[i].y),
                                                   corner_factor(layer->corner_colour, colours[i].z)});
        factor.alpha_green |=
            (vshort)(round_int(clamp(corner_factor(layer->corner_alpha, alphas[i]), 0, FULL)) << 16);
        sources[i] = multiply_channels(sources[i], factor);
    }
}

INLINE vchannels factor_of(dio_factor factor, vchannels own, vchannels below) {
    vchannels full = same_channels(splat_short(FULL)), alpha = same_channels(high_halves(own.alpha_green));
    switch (factor) {
    case DIO_FACTOR_ZERO:
        return (vchannels){0};
    case DIO_FACTOR_SOURCE:
        return own;
    case DIO_FACTOR_ONE_MINUS_SOURCE:
        return subtract_channels(full, own);
    case DIO_FACTOR_DESTINATION:
        return below;
    case DIO_FACTOR_ONE_MINUS_DESTINATION:
        return subtract_channels(full, below);
    case DIO_FACTOR_SOURCE_ALPHA:
        return alpha;
    case DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA:
        return subtract_channels(full, alpha);
    default:
        return full;
    }
}

/* What is left of the surface behind. Inverting it would need a negative share, and hides it instead. */
INLINE vchannels kept_through(const dio_layer *layer, vchannels own, vchannels kept) {
    vchannels left = multiply_channels(kept, factor_of(layer->destination, own, (vchannels){0})),
              filtered = multiply_channels(kept, own);
    if (layer->source == DIO_FACTOR_DESTINATION)
        return at_most(add_channels(left, filtered), MOST_KEPT);
    if (layer->source == DIO_FACTOR_ONE_MINUS_DESTINATION)
        return (vchannels){left.red_blue - min_short(left.red_blue, filtered.red_blue),
                           left.alpha_green - min_short(left.alpha_green, filtered.alpha_green)};
    return left;
}

static void blend_layer(stack *restrict so_far, int count, const dio_layer *layer, bool is_first,
                        bool shows_behind, const vchannels sources[CHUNK]) {
    bool has_test = layer->least_alpha > 0 || layer->greatest_alpha < 255;
    for (int i = 0; i < count; i++) {
        vchannels own = sources[i], below = so_far->colour[i];
        vmask where = first_lanes(LANES);
        if (has_test) {
            vint alpha = (vint)rounded_product(own.alpha_green, splat_short(255)) >> 16;
            where = ~negative((alpha - layer->least_alpha) | (layer->greatest_alpha - alpha));
        }
        if (is_first)
            so_far->is_solid[i] = where;
        else if (layer->only_where_kept)
            where &= so_far->is_solid[i];

        vchannels sum = add_channels(multiply_channels(own, factor_of(layer->source, own, below)),
                                     multiply_channels(below, factor_of(layer->destination, own, below)));
        so_far->colour[i] = pick_channels(where, at_most(sum, FULL), below);
        if (shows_behind)
            so_far->kept[i] =
                pick_channels(where, kept_through(layer, own, so_far->kept[i]), so_far->kept[i]);
    }
}

static void stack_up(const shader *sh, const chunk *c, stack *so_far) {
    const dio_layers *layers = sh->surface->layers;
    bool shows_behind = sh->features & SHADE_BLEND;
    for (int i = 0; !(layers->is_sky && layers->sky_box[0]) && i < c->count; i++)
        so_far->colour[i] = same_channels(splat_short(0));
    for (int i = 0; shows_behind && i < c->count; i++)
        so_far->kept[i] = same_channels(splat_short(KEPT_WHOLE));
    if (layers->is_sky)
        look_at_sky(sh, c, so_far);
    for (int i = 0; i < layers->count; i++) {
        vchannels sources[CHUNK];
        read_layer(sh, c, &layers->items[i], so_far->clouds, sources);
        colour_layer(sh, c, &layers->items[i], sources);
        blend_layer(so_far, c->count, &layers->items[i], i == 0, shows_behind, sources);
    }
}

/* What is behind a blended surface has its own fog already, so such a surface only fades. */
static void add_fog_volume(const shader *sh, chunk *c) {
    const dio_fog_volume *fog = &sh->surface->layers->fog;
    vec3s colour = glms_vec3_scale(fog->colour, sh->features & SHADE_BLEND ? 0 : 255);
    vtriple sights[CHUNK];
    vfloat depths[CHUNK];
    interpolate_triples(c, PLANE_SIGHT, true, sights);
    interpolate(c, PLANE_FOG_DEPTH, depths);
    for (int i = 0; i < c->count; i++) {
        vfloat depth = max(depths[i], splat(0)), descent = dot3(sights[i], splat3(fog->top.raw));
        vfloat inside = depth / max(max(descent, depth), splat(1e-3f)); /* the share of the line of sight */
        vfloat hidden = root(clamp(root(dot3(sights[i], sights[i])) * inside / fog->distance, 0, 1));
        c->colour[i] = mix3(c->colour[i], splat3(colour.raw), hidden);
        if (sh->features & SHADE_BLEND)
            c->kept[i] = mix3(c->kept[i], same3(splat(1)), hidden);
    }
}

void shade_layers(const shader *sh, chunk *c) {
    stack so_far;
    stack_up(sh, c, &so_far);
    for (int i = 0; i < c->count; i++)
        c->colour[i] = scale3(colour_from(so_far.colour[i]), splat(255.0f / FULL));
    for (int i = 0; sh->features & SHADE_BLEND && i < c->count; i++)
        c->kept[i] = scale3(colour_from(so_far.kept[i]), splat(1.0f / KEPT_WHOLE));
    for (int i = 0; sh->features & SHADE_HOLES && i < c->count; i++)
        c->alpha[i] = pick(so_far.is_solid[i], splat(1), splat(0));
    if (sh->surface->layers->fog.distance > 0)
        add_fog_volume(sh, c);
}

void shade_opaque_layers(const shader *sh, const chunk *c) {
    stack so_far;
    stack_up(sh, c, &so_far);
    for (int i = 0, count = c->count; i < count; i++)
        write_colours(false, sh->tile, c, i, 1,
                      opaque_pixels(multiply_channels(so_far.colour[i], same_channels(splat_short(255)))));
}

/* The stages of a layered surface. Every blend is linear in what lies behind, so the whole stack
 * folds into one colour and one factor, and meets the c-buffer once. */
#include "render/kernels/shade.h"

#define PLANET_RADIUS 4096.0f /* under the dome of clouds */

/* A layer's own colour, from 0 to 1. */
typedef struct source {
    vtriple colour;
    vfloat alpha;
} source;

static const dio_texture *texture_of(const dio_worker *w, const dio_layer *layer) {
    if (layer->mapping == DIO_MAPPING_LIGHTMAP)
        return w->cluster->lightmap_uvs ? w->paint.surface->lightmap : NULL;
    return layer->mapping != DIO_MAPPING_TEXTURE || w->cluster->uvs ? layer->image : NULL;
}

INLINE vuv on_clouds(vtriple direction, float height) {
    vfloat rise = direction.y * PLANET_RADIUS;
    vfloat reach =
        (root(rise * rise + height * (2 * PLANET_RADIUS + height)) - rise) * (1 / (PLANET_RADIUS + height));
    return (vuv){arc_cosine(direction.x * reach), arc_cosine(-direction.z * reach)};
}

/* Paints the sky's box, and finds where each pixel meets its clouds. */
static void look_at_sky(const dio_worker *w, chunk *c, vuv clouds[CHUNK]) {
    const dio_layers *layers = w->paint.surface->layers;
    const float(*to_view)[4] = w->placement->to_view;
    float focal = sky_focal(&w->pass->view);
    vtriple rays[CHUNK];
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, c->scattered);
        vtriple ray = ray_through(w, &p, focal);
        rays[i] = add3(add3(scale3(splat3(to_view[0]), ray.x), scale3(splat3(to_view[1]), ray.y)),
                       splat3(to_view[2]));
    }
    if (layers->sky_box[0])
        sample_sky_box(layers->sky_box, rays, c->count, focal, c->colour);
    for (int i = 0; layers->count && i < c->count; i++)
        rays[i] = unit3(rays[i]);
    for (int i = 0; layers->count && i < c->count; i++)
        clouds[i] = on_clouds(rays[i], layers->cloud_height);
}

static void move_coordinates(const chunk *c, const dio_layer *layer, const vuv *given, vuv *moved) {
    for (int i = 0; i < c->count; i++) {
        vtriple point = {given[i].u, given[i].v, splat(1)};
        moved[i] = (vuv){dot3(splat3(layer->transform[0]), point), dot3(splat3(layer->transform[1]), point)};
    }
    if (layer->ripple_amplitude == 0)
        return;
    vuv phases[CHUNK];
    interpolate_uvs(c, PLANE_RIPPLE, phases);
    for (int i = 0; i < c->count; i++) {
        moved[i].u += layer->ripple_amplitude * sine_of_turns(phases[i].u + layer->ripple_phase);
        moved[i].v += layer->ripple_amplitude * sine_of_turns(phases[i].v + layer->ripple_phase);
    }
}

static void read_layer(const dio_worker *w, const chunk *c, const dio_layer *layer, const vuv *clouds,
                       vtexel texels[CHUNK]) {
    bool is_lightmap = layer->mapping == DIO_MAPPING_LIGHTMAP,
         is_cloud = layer->mapping == DIO_MAPPING_CLOUDS && clouds;
    sampler from = {
        .texture = texture_of(w, layer),
        .clamps = layer->clamp || is_lightmap,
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
        return;
    }
    if (!is_cloud && layer->ripple_amplitude == 0) {
        sample_chunk(c, &from, NULL, texels);
        return;
    }
    vuv uvs[CHUNK];
    if (!is_cloud)
        interpolate_uvs(c, from.uv, uvs);
    move_coordinates(c, layer, is_cloud ? clouds : uvs, uvs);
    sample_chunk(c, &from, uvs, texels);
}

static void colour_layer(const chunk *c, const dio_layer *layer, const vtexel texels[CHUNK],
                         source sources[CHUNK]) {
    vint own = splat_int((int32_t)layer->colour);
    vtriple colour = scale3(unpack_colour(own), splat(1 / (255 * TEXEL_ONE)));
    vfloat alpha = to_float(byte_of(own, 3)) * (1 / (255 * TEXEL_ONE));
    for (int i = 0; i < c->count; i++)
        sources[i] = (source){multiply3(colour_from(texels[i]), colour), texel_alpha(texels[i]) * alpha};
    if (layer->corner_colour) {
        vtriple corners[CHUNK];
        interpolate_triples(c, PLANE_COLOUR, true, corners);
        for (int i = 0; i < c->count; i++) {
            vtriple factor = layer->corner_colour == DIO_CORNERS_INVERSE
                                 ? subtract3(same3(splat(255)), corners[i])
                                 : corners[i];
            sources[i].colour = multiply3(sources[i].colour, scale3(factor, splat(1.0f / 255)));
        }
    }
    if (layer->corner_alpha) {
        vfloat corners[CHUNK];
        interpolate(c, PLANE_ALPHA, corners);
        for (int i = 0; i < c->count; i++)
            sources[i].alpha *=
                (layer->corner_alpha == DIO_CORNERS_INVERSE ? 255 - corners[i] : corners[i]) * (1.0f / 255);
    }
}

/* The part of a blend factor that does not depend on the destination. */
INLINE vtriple factor_of(dio_factor factor, const source *own) {
    switch (factor) {
    case DIO_FACTOR_ZERO:
    case DIO_FACTOR_DESTINATION:
        return same3(splat(0));
    case DIO_FACTOR_SOURCE:
        return own->colour;
    case DIO_FACTOR_ONE_MINUS_SOURCE:
        return subtract3(same3(splat(1)), own->colour);
    case DIO_FACTOR_SOURCE_ALPHA:
        return same3(own->alpha);
    case DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA:
        return same3(1 - own->alpha);
    default:
        return same3(splat(1));
    }
}

/* The chunk's alpha notes which pixels the first layer kept. */
static void blend_layer(chunk *c, const dio_layer *layer, bool is_first, bool shows_behind,
                        const source sources[CHUNK]) {
    bool has_test = layer->least_alpha > 0 || layer->greatest_alpha < 255;
    for (int i = 0; i < c->count; i++) {
        const source *own = &sources[i];
        vmask where = first_lanes(LANES);
        if (has_test) {
            vint alpha = round_int(clamp(own->alpha, 0, 1) * 255);
            where = ~negative((alpha - layer->least_alpha) | (layer->greatest_alpha - alpha));
        }
        if (is_first)
            c->alpha[i] = pick(where, splat(1), splat(0));
        else if (layer->only_where_kept)
            where &= less(splat(0), c->alpha[i]);

        vtriple added = scale3(multiply3(own->colour, factor_of(layer->source, own)), splat(255)),
                kept = factor_of(layer->destination, own);
        if (layer->source == DIO_FACTOR_DESTINATION)
            kept = add3(kept, own->colour);
        else if (layer->source == DIO_FACTOR_ONE_MINUS_DESTINATION)
            kept = subtract3(kept, own->colour);
        c->colour[i] = pick3(where, clamp3(add3(added, multiply3(c->colour[i], kept)), 255), c->colour[i]);
        if (shows_behind)
            c->kept[i] = pick3(where, multiply3(c->kept[i], kept), c->kept[i]);
    }
}

void shade_layers(const dio_worker *w, chunk *c) {
    const dio_layers *layers = w->paint.surface->layers;
    bool shows_behind = w->paint.features & PAINT_BLEND;
    vuv clouds[CHUNK];
    memset(c->colour, 0, sizeof *c->colour * c->count);
    for (int i = 0; shows_behind && i < c->count; i++)
        c->kept[i] = same3(splat(1));
    if (layers->is_sky)
        look_at_sky(w, c, clouds);
    for (int i = 0; i < layers->count; i++) {
        vtexel texels[CHUNK];
        source sources[CHUNK];
        read_layer(w, c, &layers->items[i], layers->is_sky ? clouds : NULL, texels);
        colour_layer(c, &layers->items[i], texels, sources);
        blend_layer(c, &layers->items[i], i == 0, shows_behind, sources);
    }
}

/* Shading a layered surface. Every blend is linear in what lies behind, so the whole stack folds
 * into one fragment and meets the c-buffer once. */
#include "render/kernels/shade.h"

#define PLANET_RADIUS 4096.0f /* under the dome of clouds */

static const dio_texture *texture_of(const dio_worker *w, const dio_layer *layer) {
    if (layer->mapping == DIO_MAPPING_LIGHTMAP)
        return w->cluster->lightmap_uvs ? w->paint.surface->lightmap : NULL;
    return layer->mapping != DIO_MAPPING_TEXTURE || w->cluster->uvs ? layer->image : NULL;
}

static plane_name coordinates_of(const dio_layer *layer) {
    return layer->mapping == DIO_MAPPING_LIGHTMAP      ? PLANE_LIGHTMAP_UV
           : layer->mapping == DIO_MAPPING_ENVIRONMENT ? PLANE_REFLECTION_UV
                                                       : PLANE_UV;
}

/* `w` is 1 for a point and 0 for a derivative. */
INLINE void transform_uv(const dio_layer *layer, vfloat uv[2], float w) {
    vtriple given = {uv[0], uv[1], splat(w)};
    uv[0] = dot3(splat3(layer->transform[0]), given);
    uv[1] = dot3(splat3(layer->transform[1]), given);
}

void find_layer_footprints(const dio_worker *w, vint spots, bool scattered,
                           footprint footprints[DIO_MAX_LAYERS]) {
    const dio_layers *layers = w->paint.surface->layers;
    for (int i = 0; i < layers->count; i++) {
        const dio_layer *layer = &layers->items[i];
        const dio_texture *texture = texture_of(w, layer);
        if (!texture || layer->mapping == DIO_MAPPING_CLOUDS)
            continue;
        block_uvs uvs = uvs_of_blocks(&w->batch, spots, coordinates_of(layer), PLANE_Q);
        transform_uv(layer, uvs.at, 1);
        transform_uv(layer, uvs.per_x, 0);
        transform_uv(layer, uvs.per_y, 0);
        bool is_lightmap = layer->mapping == DIO_MAPPING_LIGHTMAP;
        find_footprint(&footprints[i], texture, layer->clamp || is_lightmap, DIO_FILTER_BILINEAR,
                       !is_lightmap, &uvs, scattered);
    }
}

INLINE vtriple direction_in_mesh(const dio_worker *w, const pixels *p) {
    const float(*to_view)[4] = w->placement->to_view;
    vtriple ray = view_ray(w, p->column, p->row, sky_focal(&w->pass->view));
    return unit3(
        add3(add3(scale3(splat3(to_view[0]), ray.x), scale3(splat3(to_view[1]), ray.y)), splat3(to_view[2])));
}

INLINE void map_clouds(vtriple direction, float height, vfloat uv[2]) {
    vfloat rise = direction.y * PLANET_RADIUS;
    vfloat reach =
        (root(rise * rise + height * (2 * PLANET_RADIUS + height)) - rise) * (1 / (PLANET_RADIUS + height));
    uv[0] = arc_cosine(direction.x * reach);
    uv[1] = arc_cosine(-direction.z * reach);
}

/* What every layer of a pixel may need. */
typedef struct layer_inputs {
    vfloat distance;
    vfloat clouds[2];
} layer_inputs;

INLINE vtexel read_layer(const dio_worker *w, const dio_layer *layer, const footprint *f, const pixels *p,
                         int spot, const layer_inputs *in) {
    const batch *b = &w->batch;
    const dio_texture *texture = texture_of(w, layer);
    if (!texture)
        return (vtexel){same3(splat(TEXEL_ONE)), splat(TEXEL_ONE)};
    bool is_cloud = layer->mapping == DIO_MAPPING_CLOUDS;
    vfloat uv[2] = {in->clouds[0], in->clouds[1]};
    for (int axis = 0; !is_cloud && axis < 2; axis++)
        uv[axis] = interpolate(p, b, coordinates_of(layer) + axis, in->distance);
    transform_uv(layer, uv, 1);
    for (int axis = 0; layer->ripple_amplitude != 0 && axis < 2; axis++)
        uv[axis] += layer->ripple_amplitude *
                    sine_of_turns(interpolate(p, b, PLANE_RIPPLE + axis, in->distance) + layer->ripple_phase);
    return is_cloud ? sample_directly(texture, 0, layer->clamp, uv[0], uv[1])
                    : sample(f, p, spot, uv[0], uv[1], false);
}

/* From 0 to 1. */
INLINE vtexel colour_layer(const batch *b, const dio_layer *layer, vtexel texel, const pixels *p,
                           vfloat distance) {
    vint colour = splat_int((int32_t)layer->colour);
    vfloat scale = splat(1 / (255 * TEXEL_ONE));
    texel.colour = multiply3(texel.colour, scale3(unpack_colour(colour), scale));
    texel.alpha *= to_float(byte_of(colour, 3)) * scale;
    if (layer->corner_colour) {
        vtriple corners = scale3(planes_at(p, b, PLANE_COLOUR), distance * (1.0f / 255));
        texel.colour = multiply3(texel.colour, layer->corner_colour == DIO_CORNERS_INVERSE
                                                   ? subtract3(same3(splat(1)), corners)
                                                   : corners);
    }
    if (layer->corner_alpha) {
        vfloat corners = interpolate(p, b, PLANE_ALPHA, distance * (1.0f / 255));
        texel.alpha *= layer->corner_alpha == DIO_CORNERS_INVERSE ? 1 - corners : corners;
    }
    return texel;
}

/* The part of a blend factor that does not depend on the destination. */
INLINE vtriple factor_of(dio_factor factor, const vtexel *source) {
    switch (factor) {
    case DIO_FACTOR_ZERO:
    case DIO_FACTOR_DESTINATION:
        return same3(splat(0));
    case DIO_FACTOR_SOURCE:
        return source->colour;
    case DIO_FACTOR_ONE_MINUS_SOURCE:
        return subtract3(same3(splat(1)), source->colour);
    case DIO_FACTOR_SOURCE_ALPHA:
        return same3(source->alpha);
    case DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA:
        return same3(1 - source->alpha);
    default:
        return same3(splat(1));
    }
}

INLINE void blend_layer(fragment *so_far, const dio_layer *layer, const vtexel *source, vmask where) {
    vtriple added = scale3(multiply3(source->colour, factor_of(layer->source, source)), splat(255));
    vtriple kept = factor_of(layer->destination, source);
    if (layer->source == DIO_FACTOR_DESTINATION)
        kept = add3(kept, source->colour);
    else if (layer->source == DIO_FACTOR_ONE_MINUS_DESTINATION)
        kept = subtract3(kept, source->colour);
    so_far->added = pick3(where, clamp3(add3(added, multiply3(so_far->added, kept)), 255), so_far->added);
    so_far->kept = pick3(where, multiply3(so_far->kept, kept), so_far->kept);
}

INLINE fragment stack_layers(const dio_worker *w, const footprint *footprints, const pixels *p, int spot) {
    const dio_layers *layers = w->paint.surface->layers;
    fragment result = {.kept = same3(splat(1)), .is_there = first_lanes(LANES)};
    layer_inputs in = {.distance = 1 / plane_at(p, &w->batch.planes[PLANE_Q])};
    if (layers->is_sky) {
        vtriple direction = direction_in_mesh(w, p);
        if (layers->sky_box[0])
            result.added = scale3(sample_sky_box(layers->sky_box, &direction, sky_focal(&w->pass->view)),
                                  splat(255 / TEXEL_ONE));
        if (layers->count)
            map_clouds(direction, layers->cloud_height, in.clouds);
    }
    vmask first_kept = first_lanes(LANES);
    for (int i = 0; i < layers->count; i++) {
        const dio_layer *layer = &layers->items[i];
        vtexel source = colour_layer(&w->batch, layer, read_layer(w, layer, &footprints[i], p, spot, &in), p,
                                     in.distance);
        vint alpha = round_int(clamp(source.alpha, 0, 1) * 255);
        vmask where = ~negative((alpha - layer->least_alpha) | (layer->greatest_alpha - alpha));
        if (i == 0)
            first_kept = where;
        blend_layer(&result, layer, &source, layer->only_where_kept ? where & first_kept : where);
    }
    if (w->paint.features & PAINT_HOLES)
        result.is_there = first_kept;
    return result;
}

void shade_layers(const dio_worker *w, const footprint footprints[DIO_MAX_LAYERS], const pixels *p, int spot,
                  fragment *result) {
    pixels known = *p;
    if (p->scattered) {
        known.scattered = true;
        *result = stack_layers(w, footprints, &known, spot);
    } else {
        known.scattered = false;
        *result = stack_layers(w, footprints, &known, spot);
    }
}

/* Shading: the colour of each queued pixel, once however many of its samples are covered.
 *
 * There is one body. It is compiled three times, each allowed a set of features, so that the
 * commonest surfaces carry no code for the rest. */
#include "render/kernels/shade.h"

#include "render/kernels/illuminate.h"
#include "render/kernels/sheets.h"

enum {
    TRILINEAR = 1 << 30, /* allowed or not, like a feature */
    PLAIN = PAINT_GRADED,
    TEXTURED = PLAIN | PAINT_TEXTURE | PAINT_LIGHTMAP | PAINT_FOG,
    ANYTHING = ~0,
};

typedef union footprints {
    struct {
        footprint texture, lightmap, reflection;
    };
    footprint layers[DIO_MAX_LAYERS];
} footprints;

INLINE void find_footprints(const dio_worker *w, unsigned features, vint spots, bool scattered,
                            footprints *f) {
    const batch *b = &w->batch;
    const dio_surface *surface = w->paint.surface;
    if (features & PAINT_LAYERS)
        find_layer_footprints(w, spots, scattered, f->layers);
    if (features & PAINT_TEXTURE) {
        block_uvs uvs = uvs_of_blocks(b, spots, PLANE_UV, features & PAINT_AFFINE ? PLANE_AFFINE_Q : PLANE_Q);
        find_footprint(&f->texture, w->paint.texture, surface->wrap == DIO_WRAP_CLAMP, surface->filter, true,
                       &uvs, scattered);
    }
    if (features & PAINT_LIGHTMAP) {
        block_uvs uvs = uvs_of_blocks(b, spots, PLANE_LIGHTMAP_UV, PLANE_Q);
        find_footprint(&f->lightmap, surface->lightmap, true, DIO_FILTER_BILINEAR, false, &uvs, scattered);
    }
    if (features & PAINT_REFLECTION) {
        block_uvs uvs = uvs_of_blocks(b, spots, PLANE_REFLECTION_UV, PLANE_Q);
        find_footprint(&f->reflection, surface->envmap, true, DIO_FILTER_BILINEAR, true, &uvs, scattered);
    }
}

INLINE vtriple colour_at(const pixels *p, const batch *b, plane_name name, unsigned features, vfloat over_q) {
    if (features & PAINT_GRADED)
        return scale3(planes_at(p, b, name), over_q);
    const plane *same = &b->planes[name];
    return (vtriple){of_triangle(p, same[0].rows[0]), of_triangle(p, same[1].rows[0]),
                     of_triangle(p, same[2].rows[0])};
}

INLINE vfloat distance_at(const dio_worker *w, const pixels *p, vfloat over_q) {
    const dio_view *view = &w->pass->view;
    return view->parallel ? view->depth_origin - plane_at(p, &w->batch.depth) : over_q;
}

INLINE lit_points surface_points(const dio_worker *w, const pixels *p, vfloat over_q, bool needs_eye) {
    const dio_view *view = &w->pass->view;
    lit_points at = {
        .position = scale3(view_ray(w, p->column, p->row, view->focal), over_q),
        .normal = unit3(scale3(planes_at(p, &w->batch, PLANE_NORMAL), over_q)),
        .shininess = shininess_of(w->paint.surface),
        .takes_shadows = w->paint.surface->shadow,
    };
    at.position.z = distance_at(w, p, over_q);
    if (needs_eye || at.shininess > 0)
        at.to_eye = toward_eye(view, at.position);
    return at;
}

INLINE fragment shade_filling(const dio_worker *w, unsigned features, const footprints *f, const pixels *p,
                              int spot, vfloat over_q) {
    const batch *b = &w->batch;
    const dio_surface *surface = w->paint.surface;
    vtriple colour = colour_at(p, b, PLANE_COLOUR, features, over_q);
    bool reflects_per_pixel = features & PAINT_REFLECTION && surface->phong;
    lit_points at = {0};
    illumination sum = {0};
    if (features & PAINT_PIXEL_LIGHTS || reflects_per_pixel)
        at = surface_points(w, p, over_q, reflects_per_pixel);
    if (features & PAINT_CORNER_HIGHLIGHTS)
        sum.highlight = scale3(planes_at(p, b, PLANE_HIGHLIGHT), over_q);
    if (features & PAINT_LIGHTMAP) {
        vfloat u = interpolate(p, b, PLANE_LIGHTMAP_UV, over_q),
               v = interpolate(p, b, PLANE_LIGHTMAP_UV + 1, over_q);
        colour = multiply3(colour, sample(&f->lightmap, p, spot, u, v, false).colour);
    }
    if (features & PAINT_PIXEL_LIGHTS) {
        DIO_EACH (light, w->paint.pixel_lights)
            add_light_at(&sum, *light, &at);
        if (features & PAINT_LIGHTMAP)
            sum.diffuse = scale3(sum.diffuse, splat(TEXEL_ONE));
        colour = add3(colour, multiply3(colour_at(p, b, PLANE_ALBEDO, features, over_q), sum.diffuse));
    }

    vfloat alpha = splat(TEXEL_ONE);
    if (features & PAINT_TEXTURE) {
        vfloat scale = features & PAINT_AFFINE ? 1 / plane_at(p, &b->planes[PLANE_AFFINE_Q]) : over_q;
        vtexel texel = sample(&f->texture, p, spot, interpolate(p, b, PLANE_UV, scale),
                              interpolate(p, b, PLANE_UV + 1, scale), features & TRILINEAR);
        colour = multiply3(colour, texel.colour);
        alpha = texel.alpha;
    }

    if (features & PAINT_EMISSIVE)
        colour = add3(colour, scale3(splat3(surface->emissive.raw), splat(255)));
    if (features & PAINT_REFLECTION) {
        vfloat uv[2] = {interpolate(p, b, PLANE_REFLECTION_UV, over_q),
                        interpolate(p, b, PLANE_REFLECTION_UV + 1, over_q)};
        if (reflects_per_pixel)
            sphere_map(at.to_eye, at.normal, uv);
        vtriple mirrored =
            scale3(sample(&f->reflection, p, spot, uv[0], uv[1], false).colour, splat(255 / TEXEL_ONE));
        colour = mix3(clamp3(colour, 255), mirrored, splat(surface->envmap_share));
    }
    if (features & (PAINT_PIXEL_LIGHTS | PAINT_CORNER_HIGHLIGHTS))
        colour = add3(colour, multiply3(sum.highlight, scale3(splat3(surface->specular.raw), splat(255))));

    fragment result = {.added = clamp3(colour, 255), .is_there = first_lanes(LANES)};
    if (features & PAINT_HOLES)
        result.is_there = less(splat(TEXEL_ONE / 2), alpha);
    if (features & PAINT_BLEND) {
        vfloat opacity = alpha * (surface->opacity / TEXEL_ONE);
        result.added = scale3(result.added, opacity);
        result.kept = same3(surface->blend == DIO_BLEND_ADD ? splat(1) : 1 - opacity);
        result.is_there = less(splat(0), opacity);
    }
    return result;
}

/* What is behind a see-through surface has its own fog already, so only the rest takes the fog's colour. */
INLINE void add_fog(fragment *f, const dio_fog *fog, unsigned features, vfloat distance) {
    vfloat share = clamp(distance * (1 / fog->distance), 0, 1);
    vtriple colour = scale3(splat3(fog->colour.raw), splat(255));
    if (features & PAINT_BLEND)
        colour = multiply3(colour, subtract3(same3(splat(1)), f->kept));
    f->added = clamp3(mix3(f->added, colour, fog->mode == DIO_FOG_SQUARED ? share * share : share), 255);
}

INLINE fragment shade(const dio_worker *w, unsigned features, const footprints *f, const pixels *p,
                      int spot) {
    if (features & PAINT_ERASE)
        return (fragment){.is_there = first_lanes(features & PAINT_BLEND ? 0 : LANES)};
    vfloat over_q =
        features & ~(TRILINEAR | PAINT_BLEND) ? 1 / plane_at(p, &w->batch.planes[PLANE_Q]) : splat(1);
    fragment result;
    if (features & PAINT_LAYERS) {
        pixels copy = *p; /* keeps the original in registers for the other surfaces */
        fragment layered;
        shade_layers(w, f->layers, &copy, spot, &layered);
        result = layered;
    } else {
        result = shade_filling(w, features, f, p, spot, over_q);
    }
    if (features & PAINT_FOG)
        add_fog(&result, &w->pass->frame->fog, features, distance_at(w, p, over_q));
    return result;
}

INLINE vint opaque_colour(const dio_worker *w, unsigned features, const fragment *f) {
    return features & PAINT_ERASE ? splat_int(w->clear_colour) : pack_colour(f->added, splat_int(255));
}

/* A pixel's centre can be outside a triangle that covers only some of its samples, and colours
 * carried on past an edge are wild. Such a pixel is shaded at one of those samples. */
INLINE pixels inside_triangle(pixels p, const batch *b, vint covered, int samples) {
    vmask is_partial = ~equal_int(covered, splat_int((1 << samples) - 1));
    if (samples == 1 || !any(is_partial))
        return p;
    vfloat column = p.column, row = p.row;
    for (int s = 0; s < samples; s++) {
        dio_sample_offset offset = dio_sample_pattern(samples)[s];
        vmask here = is_partial & ~equal_int(covered & 1 << s, splat_int(0));
        column = pick(here, p.column + (float)offset.x / DIO_SUBPIXELS, column);
        row = pick(here, p.row + (float)offset.y / DIO_SUBPIXELS, row);
    }
    move_to(&p, b, column, row);
    return p;
}

INLINE void shade_span(dio_worker *w, unsigned features, int samples, const footprints *f, int index) {
    const batch *b = &w->batch;
    const uint16_t *won = w->coverages[index].samples;
    int32_t spot = w->spans.spots[index], *first_sample = pixel_of(w, spot);
    vint covered = splat_int(0);
    for (int s = 0; s < samples; s++)
        covered = pick_int(mask_from_bits(won[s]), covered | 1 << s, covered);
    pixels centres = span_pixels(b, spot, spot_triangle(spot)),
           p = inside_triangle(centres, b, covered, samples);
    fragment result = shade(w, features, f, &p, index % LANES);

    if (features & PAINT_BLEND) {
        add_to_sheets(w, spot, &p, &result, pick_int(result.is_there, covered, splat_int(0)));
        return;
    }
    vint colour = opaque_colour(w, features, &result);
    for (int s = 0; s < samples; s++) {
        int32_t *sample = first_sample + s * SAMPLE_WORDS;
        vmask written = mask_from_bits(won[s]);
        if (features & PAINT_HOLES) {
            vfloat depth = depth_at_sample(&centres, b, plane_at(&centres, &b->depth), samples, s);
            written = test_depth(&centres, b, sample, written & result.is_there, depth, true);
        }
        store_int_where(sample + COLOUR_PLANE, written, colour);
    }
}

INLINE void shade_scattered(dio_worker *w, unsigned features, int samples, const footprints *f, vint spots,
                            int count) {
    vint covered = byte_of(spots, 3);
    pixels p = inside_triangle(scattered_pixels(&w->batch, spots), &w->batch, covered, samples);
    fragment result = shade(w, features, f, &p, 0);
    vint colours = opaque_colour(w, features, &result);
    for (int lane = 0; lane < count; lane++) {
        int32_t *colour = pixel_of(w, spots[lane]) + COLOUR_PLANE;
        if (samples == 1)
            *colour = colours[lane];
        else
            EACH_BIT (s, (unsigned)covered[lane])
                colour[s * SAMPLE_WORDS] = colours[lane];
    }
}

INLINE void shade_queue_with(dio_worker *w, bool scattered, unsigned features, int samples) {
    const spot_queue *queue = scattered ? &w->fragments : &w->spans;
    for (int first = 0, end = queue->count; first < end; first += LANES) {
        int count = DIO_MIN(end - first, LANES);
        vint spots = load_int(queue->spots + first);
        footprints f;
        find_footprints(w, features, spots, scattered, &f);
        if (scattered)
            shade_scattered(w, features, samples, &f, spots, count);
        else
            for (int i = 0; i < count; i++)
                shade_span(w, features, samples, &f, first + i);
    }
}

INLINE void shade_queue(dio_worker *w, bool scattered) {
    unsigned features =
        w->paint.features | (w->paint.surface->filter == DIO_FILTER_TRILINEAR ? TRILINEAR : 0);
    if (w->samples == 1 && !(features & ~PLAIN))
        shade_queue_with(w, scattered, features & PLAIN, 1);
    else if (w->samples == 1 && !(features & ~TEXTURED))
        shade_queue_with(w, scattered, features & TEXTURED, 1);
    else
        shade_queue_with(w, scattered, features & (scattered ? ~(PAINT_HOLES | PAINT_BLEND) : ANYTHING),
                         w->samples);
}

void shade_spans(dio_worker *w) {
    shade_queue(w, false);
}

void shade_fragments(dio_worker *w) {
    shade_queue(w, true);
}

/* The light that leaves a chunk of points toward the eye: the stages of physical shading, in order. */
#include "render/kernels/physical/indirect.h"
#include "render/kernels/physical/points.h"
#include "render/kernels/shade/mirror.h"

static void locate(points *restrict p) {
    const dio_view *view = &p->tile->pass->view;
    for (int i = 0; i < p->count; i++) {
        vtriple ray = view_ray(p->tile, input_of(p, INPUT_X, i), input_of(p, INPUT_Y, i), view->focal);
        vfloat distance = input_of(p, INPUT_DISTANCE, i);
        if (view->parallel) {
            p->positions[i] = (vtriple){ray.x, ray.y, distance};
            p->to_eyes[i] = (vtriple){splat(0), splat(0), splat(-1)};
        } else {
            p->positions[i] = scale3(ray, distance);
            p->to_eyes[i] = scale3(ray, -1 / root(dot3(ray, ray)));
        }
    }
}

static void find_colours(points *restrict p) {
    const dio_surface *surface = p->surface;
    vtriple factor = linear_of(surface->tint);
    if (!(p->has & HAS_COLOURS) && surface->filling != DIO_FILL_TEXTURE)
        factor = multiply3(factor, linear_of(surface->colour));
    for (int i = 0; i < p->count; i++) {
        vtriple colour = mapped_colour(p, factor, MAP_COLOUR, i);
        p->colours[i] =
            p->has & HAS_COLOURS ? multiply3(colour, clamp3(inputs_of(p, INPUT_COLOUR, i), 1)) : colour;
    }
    for (int i = 0; surface->envmap && i < p->count; i++)
        p->colours[i] = mix3(p->colours[i], same3(splat(0.9f)), splat(chrome_share(surface)));
}

static void emit(points *restrict p) {
    for (int i = 0; i < p->count; i++) {
        p->light[i] = mapped_colour(p, splat3(p->surface->emissive.raw), MAP_GLOW, i);
        p->backdrops[i] = splat(0);
    }
}

/* A grain smears a reflection across itself, which a normal bent toward the eye imitates. */
INLINE vtriple bent_normal(const points *p, int i) {
    vtriple across = cross3(p->base.normals[i], p->grains[i]);
    vtriple bent = unit3(cross3(cross3(across, p->to_eyes[i]), across));
    vfloat kept = 1 - p->anisotropies[i] * (1 - p->base.roughness[i]);
    return unit3(mix3(bent, p->base.normals[i], kept * kept * kept * kept));
}

/* A rough lobe leans from the mirror's direction toward the normal (Lagarde and de Rousiers 2014). */
INLINE void ask_reflection(const points *p, const gloss *g, bool is_anisotropic,
                           indirect_query *restrict query) {
    const dio_pass *pass = p->tile->pass;
    vtriple *reflections = query->reflections[query->reflection_count];
    for (int i = 0; i < p->count; i++) {
        vtriple normal = is_anisotropic ? bent_normal(p, i) : g->normals[i];
        vfloat cosine = is_anisotropic ? dot3(normal, p->to_eyes[i]) : absolute(g->eye_cosines[i]);
        vfloat alpha = g->roughness[i] * g->roughness[i], smooth = 1 - alpha;
        vfloat mirrored = smooth * (root(smooth) + alpha);
        reflections[i] = transform_direction(
            pass->view.to_world, subtract3(scale3(normal, 1 - mirrored + mirrored * (cosine + cosine)),
                                           scale3(p->to_eyes[i], mirrored)));
    }
    for (int i = 0; pass->frame->bounced && i < p->count; i++)
        reflections[i] = unit3(reflections[i]);
    query->roughness[query->reflection_count++] = g->roughness;
}

static void ask_for_points(const points *p, indirect_query *restrict query) {
    const dio_view *view = &p->tile->pass->view;
    const dio_frame *frame = p->tile->pass->frame;
    vtriple eye = {splat((float)view->eye[0]), splat((float)view->eye[1]), splat((float)view->eye[2])};
    query->count = p->count;
    query->reflection_count = 0;
    if (!frame->bounced && !frame->panorama.texels) {
        query->reflection_count = p->is_glossy + p->has_coat;
        return;
    }
    for (int i = 0; frame->bounced && i < p->count; i++) {
        query->instances[i] = (vint)input_of(p, INPUT_INSTANCE, i);
        query->positions[i] = add3(transform_direction(view->to_world, p->positions[i]), eye);
        query->face_normals[i] = transform_direction(view->to_world, inputs_of(p, INPUT_FACE_NORMAL, i));
    }
    for (int i = 0; i < p->count; i++)
        query->normals[i] = transform_direction(view->to_world, p->base.normals[i]);
    if (p->is_glossy && p->is_anisotropic)
        ask_reflection(p, &p->base, true, query);
    else if (p->is_glossy)
        ask_reflection(p, &p->base, false, query);
    if (p->has_coat)
        ask_reflection(p, &p->coat, false, query);
}

INLINE void add_unless_occluded(points *restrict p, int i, vtriple light) {
    const dio_physical_surface *s = &p->surface->physical;
    if (p->texels[MAP_OCCLUSION])
        light = scale3(light, 1 - s->occlusion_strength +
                                  mapped(p, s->occlusion_strength, MAP_OCCLUSION, s->occlusion_map, i));
    p->light[i] = add3(p->light[i], light);
}

static void add_indirect_light(points *restrict p) {
    indirect_query query;
    indirect_light found;
    ask_for_points(p, &query);
    find_indirect_light(p->tile->pass, &query, &found);
    for (int i = 0; p->probe && i < p->count; i++)
        found.diffuse[i] = add3(found.diffuse[i], splat3(p->probe->ambient.raw));
    for (int i = 0; p->texels[MAP_LIGHT] && i < p->count; i++)
        found.diffuse[i] = mapped_colour(p, same3(splat(1)), MAP_LIGHT, i);
    bool reflects = p->is_glossy && (p->surface->mirror == 0 || p->surface->physical.metal > 0);
    for (int i = 0; i < p->count; i++) {
        vtriple sum = multiply3(found.diffuse[i], p->diffuse[i]);
        add_unless_occluded(p, i,
                            reflects ? add3(sum, multiply3(found.reflected[0][i], p->base.albedos[i])) : sum);
    }
    for (int i = 0; p->has_sheen && i < p->count; i++)
        add_unless_occluded(p, i, multiply3(found.diffuse[i], scale3(p->sheens[i], p->sheen_albedos[i])));
    for (int i = 0; p->has_coat && i < p->count; i++)
        add_unless_occluded(p, i,
                            multiply3(found.reflected[query.reflection_count - 1][i], p->coat.albedos[i]));
}

static void make_see_through(points *p) {
    const dio_surface *surface = p->surface;
    bool is_thin_glass = surface->physical.glass > 0 && p->has & HAS_FACE_NORMALS && !p->refracts;
    for (int i = 0; i < p->count; i++) {
        vfloat alpha = surface->blend == DIO_BLEND_OPAQUE ? splat(1) : alpha_of(p, i);
        if (dio_surface_has_holes(surface))
            alpha = pick(less(alpha, splat(cutoff_of(surface))), splat(0), splat(1));
        p->light[i] = scale3(p->light[i], alpha);
        p->backdrops[i] *= alpha;
        p->kept[i] = same3(surface->blend == DIO_BLEND_ADD ? splat(1) : 1 - alpha);
        if (is_thin_glass && surface->blend != DIO_BLEND_ADD)
            p->kept[i] = add_scaled3(p->kept[i], p->transmitted[i], alpha);
    }
}

/* What is behind a see-through surface has its own fog already, so only the rest takes the fog's colour. */
static void add_fog(points *p) {
    const dio_pass *pass = p->tile->pass;
    const dio_fog *fog = &pass->frame->fog;
    bool is_backdrop = !pass->target->transparent && pass->frame->background.kind != DIO_BACKGROUND_PANORAMA;
    vlight own = {linear_of(fog->colour), splat(is_backdrop)};
    for (int i = 0; i < p->count; i++) {
        vfloat distance = pass->view.parallel ? p->positions[i].z : -dot3(p->positions[i], p->to_eyes[i]);
        vfloat share = clamp(distance * (1 / fog->distance), 0, 1);
        vlight haze = own;
        if (p->blends) {
            vtriple hidden = subtract3(same3(splat(1)), p->kept[i]);
            haze = (vlight){multiply3(own.colour, hidden), own.backdrop * mean_of(hidden)};
        }
        vlight seen = mix_light((vlight){p->light[i], p->backdrops[i]}, haze,
                                fog->mode == DIO_FOG_SQUARED ? share * share : share);
        p->light[i] = seen.colour;
        p->backdrops[i] = seen.backdrop;
    }
}

/* It comes after the fog, since the mirror's picture has the fog of the whole way. */
static void add_mirror(points *p) {
    const dio_pass *pass = p->tile->pass;
    const dio_physical_surface *s = &p->surface->physical;
    bool ripples = p->has & HAS_FACE_NORMALS && (s->normal_map || s->bump_map);
    for (int i = 0; i < p->count; i++) {
        reflection seen = read_mirror(pass, p->positions[i], ripples ? &p->base.normals[i] : NULL,
                                      mapped(p, s->rough, MAP_ROUGH, s->rough_map, i), p->surface->mirror);
        p->light[i] = mix3(p->light[i], seen.light.colour, seen.share);
        p->backdrops[i] =
            mix(p->backdrops[i], pass->target->transparent ? splat(0) : seen.light.backdrop, seen.share);
        if (p->blends)
            p->kept[i] = scale3(p->kept[i], 1 - seen.share);
    }
}

void shade_points(points *p) {
    locate(p);
    read_maps(p);
    find_colours(p);
    emit(p);
    if (p->has & HAS_FACE_NORMALS) {
        find_normals(p);
        find_reflectance(p);
        add_direct_light(p);
        add_indirect_light(p);
        if (p->refracts)
            add_refracted_light(p);
    } else {
        for (int i = 0; i < p->count; i++)
            p->light[i] = add3(p->light[i], mapped_colour(p, p->colours[i], MAP_LIGHT, i));
    }
    if (p->blends)
        make_see_through(p);
    if (p->tile->pass->frame->fog.mode)
        add_fog(p);
    if (p->surface->mirror > 0)
        add_mirror(p);
}

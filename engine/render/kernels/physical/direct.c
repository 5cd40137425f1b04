/* Light straight from the lamps and suns. Each is dropped as early as it can be: for the tile, for the
 * chunk's box, for a vector that is out of reach or turned away, and for one in shadow. */
#include "render/kernels/physical/points.h"
#include "render/kernels/shadow/shadow.h"

/* One light as it meets a chunk. */
typedef struct arrival {
    unsigned lit;              /* a bit to each vector */
    vtriple directions[CHUNK]; /* toward the light */
    vtriple colours[CHUNK];    /* on a surface that faces it */
} arrival;

/* Faces turned away are dark whatever their maps say, and fade out just before. */
INLINE vfloat facing_share(vfloat smooth_cosine) {
    return clamp(smooth_cosine * 50, 0, 1);
}

static void arrive_from_afar(const points *p, const dio_view_light *light, arrival *in) {
    vtriple direction = splat3(light->backward), colour = splat3(light->colour);
    for (int i = 0; i < p->count; i++) {
        vfloat strength = facing_share(dot3(p->smooth_normals[i], direction));
        in->directions[i] = direction;
        in->colours[i] = scale3(colour, strength);
        in->lit |= (unsigned)any(less(splat(0), strength)) << i;
    }
}

INLINE void arrive_from_lamp(const points *p, const dio_view_light *light, dio_light_kind kind,
                             arrival *restrict in) {
    vfloat most_falloff = splat(1 / DIO_MAX(light->size * light->size, 1e-12f));
    vtriple colour = splat3(light->colour);
    for (int i = 0; i < p->count; i++) {
        vtriple offset = subtract3(splat3(light->position), p->positions[i]);
        vfloat squared = dot3(offset, offset), fade = 1 - squared * light->inverse_range_squared;
        vfloat height = kind == DIO_LIGHT_DIFFUSE ? splat(INFINITY) : dot3(offset, p->smooth_normals[i]);
        if (!any(less(splat(0), min(fade, height))))
            continue;
        vfloat inverse = inverse_root(squared), falloff = min(inverse * inverse, most_falloff);
        vtriple direction = kind == DIO_LIGHT_DIFFUSE ? p->smooth_normals[i] : scale3(offset, inverse);
        fade = max(fade, splat(0));
        vfloat strength = falloff * (fade * fade) * facing_share(height * inverse);
        if (kind == DIO_LIGHT_SPOT) {
            vfloat t = clamp(
                (dot3(direction, splat3(light->backward)) - light->outer_cosine) * light->cone_scale, 0, 1);
            if (!any(less(splat(0), t)))
                continue;
            strength *= t * t * (3 - 2 * t);
        }
        in->directions[i] = direction;
        in->colours[i] = scale3(colour, strength);
        in->lit |= 1u << i;
    }
}

/* A facet that the light grazes or misses is shadowed by its neighbours, where the curve that it stands for
 * would be lit. So its points are looked up on that curve. */
static unsigned transmit_to_curves(const points *p, const dio_view_light *light,
                                   const vtriple face_normals[CHUNK], const arrival *in,
                                   vtriple passed[CHUNK]) {
    if (!(p->has & HAS_BULGES))
        return transmit_light(light, p->positions, face_normals, in->lit, passed);
    vtriple lifted[CHUNK], normals[CHUNK];
    EACH_BIT (i, in->lit) {
        vfloat height =
            input_of(p, INPUT_BULGE, i) * clamp(2 - 8 * dot3(face_normals[i], in->directions[i]), 0, 1);
        lifted[i] = add_scaled3(p->positions[i], face_normals[i], height);
        normals[i] = pick3(less(splat(0), height), p->smooth_normals[i], face_normals[i]);
    }
    return transmit_light(light, lifted, normals, in->lit, passed);
}

static void arrive(const points *p, const dio_view_light *light, const vtriple face_normals[CHUNK],
                   arrival *in) {
    in->lit = 0;
    if (light->kind == DIO_LIGHT_DISTANT)
        arrive_from_afar(p, light, in);
    else if (light->kind == DIO_LIGHT_OMNI)
        arrive_from_lamp(p, light, DIO_LIGHT_OMNI, in);
    else
        arrive_from_lamp(p, light, light->kind, in);
    if (!in->lit || !light->shadow || !p->surface->receive)
        return;
    vtriple passed[CHUNK];
    in->lit = transmit_to_curves(p, light, face_normals, in, passed);
    EACH_BIT (i, in->lit)
        in->colours[i] = multiply3(in->colours[i], passed[i]);
}

/* The half vector is the sum of two unit vectors, so it need be neither formed nor made unit. */
typedef struct angles {
    vfloat light, eye;   /* cosines with the normal */
    vfloat sum_squared;  /* the length of that sum, squared */
    vfloat rise_squared; /* its part along the normal, squared */
} angles;

INLINE angles angles_at(const points *p, const gloss *g, const arrival *in, unsigned i) {
    vfloat light = dot3(g->normals[i], in->directions[i]), rise = light + g->eye_cosines[i];
    vfloat sum_squared = max(2 + 2 * dot3(in->directions[i], p->to_eyes[i]), splat(1e-8f));
    return (angles){max(light, splat(0)), max(g->eye_cosines[i], splat(LEAST_COSINE)), sum_squared,
                    min(rise * rise, sum_squared)};
}

/* Pi x GGX's distribution x Smith's height-correlated visibility. */
INLINE vfloat even_lobe(const angles *a, lobe shape) {
    vfloat alpha_squared = shape.alpha_squared,
           spread = a->sum_squared - a->rise_squared + a->rise_squared * alpha_squared;
    vfloat masking = a->light * shape.eye_masking +
                     a->eye * root(a->light * a->light * (1 - alpha_squared) + alpha_squared);
    return alpha_squared * a->sum_squared * a->sum_squared / (2 * spread * spread * masking);
}

/* The same with a grain, as in KHR_materials_anisotropy. */
INLINE vfloat grained_lobe(const points *p, const arrival *in, const angles *a, vfloat across_squared,
                           unsigned i) {
    vfloat along = mix(root(across_squared), splat(1), p->anisotropies[i] * p->anisotropies[i]),
           along_squared = along * along;
    vtriple grain = p->grains[i], across = cross3(p->base.normals[i], grain);
    vuv light = {dot3(grain, in->directions[i]), dot3(across, in->directions[i])},
        eye = {dot3(grain, p->to_eyes[i]), dot3(across, p->to_eyes[i])};
    vuv sum = {light.u + eye.u, light.v + eye.v};
    vfloat spread = max((sum.u * sum.u / along_squared + sum.v * sum.v / across_squared + a->rise_squared) /
                            a->sum_squared,
                        splat(1e-3f));
    vfloat masking =
        a->light * root(along_squared * eye.u * eye.u + across_squared * eye.v * eye.v + a->eye * a->eye) +
        a->eye * root(along_squared * light.u * light.u + across_squared * light.v * light.v +
                      a->light * a->light);
    return 1 / (2 * along * root(across_squared) * spread * spread * max(masking, splat(1e-9f)));
}

typedef enum { GREY_GLOSS, TINTED_GLOSS, GRAINED_GLOSS } gloss_kind;

/* A light's size widens its highlights. */
static void widen_lobes(const points *p, const gloss *g, const dio_view_light *light, unsigned lit,
                        lobe wide[CHUNK]) {
    float size_squared = light->size * light->size;
    EACH_BIT (i, lit) {
        vtriple offset = subtract3(splat3(light->position), p->positions[i]);
        vfloat angle_squared = light->kind == DIO_LIGHT_DISTANT
                                   ? splat(size_squared)
                                   : min(size_squared / dot3(offset, offset), splat(1));
        wide[i] = lobe_of(min(g->lobes[i].alpha_squared + angle_squared / 4, splat(1)), g->eye_cosines[i]);
    }
}

/* In two loops, so that the square roots of neighbouring vectors overlap. */
INLINE void add_gloss(points *restrict p, const gloss *g, const dio_view_light *light, const arrival *in,
                      gloss_kind kind) {
    lobe wide[CHUNK];
    if (light->size > 0)
        widen_lobes(p, g, light, in->lit, wide);
    const lobe *lobes = light->size > 0 ? wide : g->lobes;
    vfloat heights[CHUNK], cosines[CHUNK], sums_squared[CHUNK];
    EACH_BIT (i, in->lit) {
        angles a = angles_at(p, g, in, i);
        cosines[i] = a.light;
        sums_squared[i] = a.sum_squared;
        heights[i] = kind == GRAINED_GLOSS ? grained_lobe(p, in, &a, lobes[i].alpha_squared, i)
                                           : even_lobe(&a, lobes[i]);
    }
    EACH_BIT (i, in->lit) {
        vfloat schlick = fifth_power(1 - 0.5f * root(sums_squared[i]));
        vtriple share = scale3(add_scaled3(g->face_on[i], g->grazing[i], schlick), heights[i]);
        if (kind == GREY_GLOSS)
            share = same3(share.x);
        if (g == &p->base)
            share = add3(share, p->diffuse[i]);
        p->light[i] = add_scaled3(p->light[i], multiply3(share, in->colours[i]), cosines[i]);
    }
}

static void add_matte(points *p, const arrival *in) {
    EACH_BIT (i, in->lit)
        p->light[i] = add_scaled3(p->light[i], multiply3(p->diffuse[i], in->colours[i]),
                                  max(dot3(p->base.normals[i], in->directions[i]), splat(0)));
}

/* Estevez and Kulla's distribution, with Neubelt and Pettineo's visibility. */
static void add_sheen(points *p, const arrival *in) {
    EACH_BIT (i, in->lit) {
        angles a = angles_at(p, &p->base, in, i);
        vfloat power = 1 / p->sheen_alphas[i];
        vfloat exponent =
            logarithm2(max(1 - a.rise_squared / a.sum_squared, splat(1e-6f)), splat(1)) * power * 0.5f;
        vfloat height =
            (2 + power) * power_of_2(clamp(exponent, -100, 0)) / (8 * (a.light + a.eye - a.light * a.eye));
        p->light[i] = add_scaled3(p->light[i], multiply3(p->sheens[i], in->colours[i]), height * a.light);
    }
}

static void add_light(points *p, const dio_view_light *light, const vtriple face_normals[CHUNK]) {
    arrival in;
    arrive(p, light, face_normals, &in);
    if (!in.lit)
        return;
    if (!p->is_glossy || light->kind == DIO_LIGHT_DIFFUSE)
        add_matte(p, &in);
    else if (p->is_anisotropic)
        add_gloss(p, &p->base, light, &in, GRAINED_GLOSS);
    else if (p->base.is_grey)
        add_gloss(p, &p->base, light, &in, GREY_GLOSS);
    else
        add_gloss(p, &p->base, light, &in, TINTED_GLOSS);
    if (p->has_sheen && light->kind != DIO_LIGHT_DIFFUSE)
        add_sheen(p, &in);
    if (p->has_coat && light->kind != DIO_LIGHT_DIFFUSE)
        add_gloss(p, &p->coat, light, &in, GREY_GLOSS);
}

INLINE bool may_reach(const points *p, const dio_view_light *light, const dio_box *box) {
    float squared = 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        float at = light->position[i], gap = at - DIO_MIN(DIO_MAX(at, box->min.raw[i]), box->max.raw[i]);
        squared += gap * gap;
    }
    return squared * light->inverse_range_squared < 1 &&
           !(light->shadow && p->surface->receive && is_in_umbra(light->shadow, *box));
}

/* Round the points, and wherever their shadows may be looked up. */
static dio_box bounds_of(const points *p, const vtriple face_normals[CHUNK]) {
    dio_box bounds = box_round(p->positions, p->count);
    if (!(p->has & HAS_BULGES))
        return bounds;
    vtriple lifted[CHUNK];
    for (int i = 0; i < p->count; i++)
        lifted[i] = add_scaled3(p->positions[i], face_normals[i], input_of(p, INPUT_BULGE, i));
    return dio_box_join(bounds, box_round(lifted, p->count));
}

void add_direct_light(points *p) {
    vtriple face_normals[CHUNK];
    for (int i = 0; p->tile->pass->physical.has_shadows && i < p->count; i++)
        face_normals[i] = inputs_of(p, INPUT_FACE_NORMAL, i);
    dio_box bounds = {0};
    bool is_bounded = false;
    DIO_EACH (light, *p->lights) {
        bool reaches_all = (*light)->inverse_range_squared == 0 && !(*light)->shadow;
        if (!reaches_all && !is_bounded) {
            bounds = bounds_of(p, face_normals);
            is_bounded = true;
        }
        if (reaches_all || may_reach(p, *light, &bounds))
            add_light(p, *light, face_normals);
    }
    if (p->probe && !p->texels[MAP_LIGHT]) {
        dio_view_light light = dio_light_in_view(
            &(dio_light){.direction = p->probe->direction, .colour = p->probe->colour}, &p->tile->pass->view);
        add_light(p, &light, face_normals);
    }
}

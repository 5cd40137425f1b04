/* How a surface shares out the light that meets it: glTF's layers, each taking what those above it leave.
 *
 * A layer is weighed by its albedo toward the eye, so a white surface of any kind returns just what it is
 * given. Light that meets several facets is restored as in Turquin 2019. */
#include "render/kernels/physical/points.h"

/* A row of one of the pass's tables, at the eye's cosine. */
INLINE vuv look_up_albedo(const points *p, const dio_albedo_table table, vfloat roughness,
                          vfloat eye_cosine) {
    vfloat across = clamp(eye_cosine, 0, 0.9999f) * DIO_ALBEDO_COSINES;
    vint column = __builtin_convertvector(across, vint), values[4];
    vint index =
        (round_int(clamp(roughness, 0, 1) * (DIO_ALBEDO_ROWS - 1)) * DIO_ALBEDO_COSINES + column) * 4;
    /* With maps, testing for one entry would fail too often to pay. */
    if (p->texels[MAP_NORMAL] || p->texels[MAP_ROUGH] || !every(equal_int(index, splat_int(index[0]))))
        gather_quads(table, index, values);
    else
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            values[i] = (vint)splat(((const float *)table)[index[0] + i]);
    across -= to_float(column);
    return (vuv){(vfloat)values[0] + (vfloat)values[2] * across,
                 (vfloat)values[1] + (vfloat)values[3] * across};
}

static void find_albedos(const points *p, const gloss *g, vuv albedos[CHUNK]) {
    for (int i = 0; i < p->count; i++)
        albedos[i] =
            look_up_albedo(p, p->tile->pass->physical.albedos->gloss, g->roughness[i], g->eye_cosines[i]);
}

static float reflectance_of(float ior) {
    return (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1));
}

/* Takes the reflectances of the surface's non-metal, face on and grazing, and that of its metal. */
INLINE void mix_in_metal(points *restrict p, int i, vuv albedo, vtriple face_on, vtriple grazing,
                         vtriple metal_face_on) {
    const dio_physical_surface *s = &p->surface->physical;
    vfloat metal = mapped(p, s->metal, MAP_METAL, s->metal_map, i);
    if (p->surface->envmap)
        metal = max(metal, splat(chrome_share(p->surface)));
    vfloat other = 1 - metal, left = 1 - peak_of(face_on) * albedo.u - peak_of(grazing) * albedo.v;
    vtriple colour = p->colours[i];
    p->diffuse[i] = scale3(colour, other * left);
    face_on = scale3(face_on, other);
    grazing = scale3(grazing, other);
    if (any(less(splat(0), metal))) {
        vtriple restored = scale3(colour, (1 / (albedo.u + albedo.v) - 1) * metal);
        face_on = add3(add_scaled3(face_on, metal_face_on, metal), multiply3(restored, colour));
        grazing = add3(add3(grazing, same3(metal)), restored);
    }
    p->base.albedos[i] = add_scaled3(scale3(face_on, albedo.u), grazing, albedo.v);
    p->base.face_on[i] = face_on;
    p->base.grazing[i] = subtract3(grazing, face_on);
}

static void share_out_base(points *p) {
    const dio_physical_surface *s = &p->surface->physical;
    vuv albedos[CHUNK];
    find_albedos(p, &p->base, albedos);
    vtriple tint = scale3(splat3(s->specular_tint.raw), splat(reflectance_of(s->ior))),
            specular = splat3(p->surface->specular.raw);
    bool is_even = !p->texels[MAP_SPECULAR] && !p->texels[MAP_SPECULAR_TINT] && !(s->iridescence > 0);
    p->base.is_grey = is_even && s->metal == 0 && !p->surface->envmap && glms_vec3_eq_all(s->specular_tint) &&
                      glms_vec3_eq_all(p->surface->specular);
    if (is_even) {
        vtriple face_on = multiply3(clamp3(tint, 1), specular);
        for (int i = 0; i < p->count; i++)
            mix_in_metal(p, i, albedos[i], face_on, specular, p->colours[i]);
        return;
    }
    vtriple face_on[CHUNK], grazing[CHUNK], metal_face_on[CHUNK];
    for (int i = 0; i < p->count; i++) {
        grazing[i] = scale3(specular, mapped(p, 1, MAP_SPECULAR, s->specular_map, i));
        face_on[i] = multiply3(clamp3(mapped_colour(p, tint, MAP_SPECULAR_TINT, i), 1), grazing[i]);
        metal_face_on[i] = p->colours[i];
    }
    /* A film over metal has the opposite colours, so each part takes its own before they are mixed. */
    if (s->iridescence > 0)
        add_iridescence(p, face_on);
    if (s->iridescence > 0 && s->metal > 0)
        add_iridescence(p, metal_face_on);
    for (int i = 0; i < p->count; i++)
        mix_in_metal(p, i, albedos[i], face_on[i], grazing[i], metal_face_on[i]);
}

static void share_out_glass(points *p) {
    const dio_physical_surface *s = &p->surface->physical;
    for (int i = 0; i < p->count; i++) {
        p->transmitted[i] = scale3(p->diffuse[i], mapped(p, s->glass, MAP_GLASS, s->glass_map, i));
        p->diffuse[i] = subtract3(p->diffuse[i], p->transmitted[i]);
    }
}

/* Scales all that lies under a layer. */
INLINE void cover(points *p, int i, vfloat left) {
    p->diffuse[i] = scale3(p->diffuse[i], left);
    if (p->surface->physical.glass > 0)
        p->transmitted[i] = scale3(p->transmitted[i], left);
    if (!p->is_glossy)
        return;
    p->base.face_on[i] = scale3(p->base.face_on[i], left);
    p->base.grazing[i] = scale3(p->base.grazing[i], left);
    p->base.albedos[i] = scale3(p->base.albedos[i], left);
}

static void add_sheen(points *p) {
    const dio_physical_surface *s = &p->surface->physical;
    vtriple colour = linear_of(s->sheen);
    for (int i = 0; i < p->count; i++) {
        vfloat roughness = max(mapped(p, s->sheen_rough, MAP_SHEEN_ROUGH, s->sheen_rough_map, i),
                               splat(DIO_LEAST_SHEEN_ROUGHNESS));
        p->sheens[i] = mapped_colour(p, colour, MAP_SHEEN, i);
        p->sheen_alphas[i] = roughness * roughness;
        p->sheen_albedos[i] =
            look_up_albedo(p, p->tile->pass->physical.albedos->sheen, roughness, p->base.eye_cosines[i]).u;
        cover(p, i, 1 - peak_of(p->sheens[i]) * p->sheen_albedos[i]);
    }
}

static void add_coat(points *p) {
    const dio_physical_surface *s = &p->surface->physical;
    const float face_on = reflectance_of(1.5f);
    vuv albedos[CHUNK];
    find_albedos(p, &p->coat, albedos);
    for (int i = 0; i < p->count; i++) {
        vfloat share = mapped(p, s->coat, MAP_COAT, s->coat_map, i),
               albedo = share * (face_on * albedos[i].u + albedos[i].v);
        p->coat.face_on[i] = same3(share * face_on);
        p->coat.grazing[i] = same3(share * (1 - face_on));
        p->coat.albedos[i] = same3(albedo);
        cover(p, i, 1 - albedo);
        p->light[i] = scale3(p->light[i], 1 - albedo);
        if (p->has_sheen)
            p->sheens[i] = scale3(p->sheens[i], 1 - albedo);
    }
}

INLINE bool is_black(vec3s colour) {
    return colour.x == 0 && colour.y == 0 && colour.z == 0;
}

void find_reflectance(points *p) {
    const dio_surface *surface = p->surface;
    p->is_glossy = !is_black(surface->specular) || surface->physical.metal > 0 || surface->envmap;
    p->has_sheen = !is_black(surface->physical.sheen);
    if (p->is_glossy)
        share_out_base(p);
    else
        memcpy(p->diffuse, p->colours, sizeof *p->colours * p->count);
    if (surface->physical.glass > 0)
        share_out_glass(p);
    if (p->has_sheen)
        add_sheen(p);
    if (p->has_coat)
        add_coat(p);
}

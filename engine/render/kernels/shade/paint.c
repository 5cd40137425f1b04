/* Works out, for the cluster being drawn, which lights reach it and what shading has to do. */
#include "render/kernels/shade/shade.h"

static bool is_black(vec3s colour) {
    return colour.x == 0 && colour.y == 0 && colour.z == 0;
}

static bool reaches_cluster(const dio_worker *w, const dio_view_light *light) {
    if (light->range == 0)
        return true;
    float gap_squared = 0;
    for (int row = 0; row < 3; row++) {
        const float *to_view = w->placement->to_view[row];
        float centre = to_view[3], reach = 0;
        for (int i = 0; i < 3; i++) {
            centre += to_view[i] * w->group->centres[i][w->bin->member];
            reach += fabsf(to_view[i]) * w->group->reaches[i][w->bin->member];
        }
        float gap = DIO_MAX(fabsf(light->position[row] - centre) - reach, 0);
        gap_squared += gap * gap;
    }
    return gap_squared < light->range * light->range;
}

static void add_light(paint *p, const dio_view_light *light) {
    bool is_lamp = light->kind != DIO_LIGHT_DISTANT && !light->bakes;
    if (p->lights_every_pixel || light->per_pixel || (is_lamp && p->surface->is_broad)) {
        DIO_PUSH(p->pixel_lights, light);
        p->features |= PAINT_PIXEL_LIGHTS;
        return;
    }
    DIO_PUSH(p->corner_lights, light);
    p->needs_positions |= light->kind != DIO_LIGHT_DISTANT;
    if (!is_black(p->surface->specular)) {
        p->features |= PAINT_CORNER_HIGHLIGHTS;
        p->needs_positions = true;
    }
}

static void choose_lights(dio_worker *w) {
    paint *p = &w->paint;

    bool has_lightmap = p->features & PAINT_LIGHTMAP; /* which then stands in for the ambient light */
    const dio_probe *probe = has_lightmap ? NULL : w->placement->probe;
    p->lights_every_pixel = p->surface->phong || has_lightmap;
    p->uses_baked = w->placement->baked && !p->lights_every_pixel && is_black(p->surface->specular);
    for (int i = 0; i < 3; i++)
        p->ambient[i] =
            has_lightmap ? 1 : w->pass->frame->ambient.raw[i] + (probe ? probe->ambient.raw[i] : 0);
    DIO_EACH (light, w->lights)
        if (!(p->uses_baked && (*light)->bakes) && reaches_cluster(w, *light))
            add_light(p, *light);
    if (probe) {
        p->probe = dio_light_in_view(&(dio_light){.direction = probe->direction, .colour = probe->colour},
                                     &w->pass->view);
        add_light(p, &p->probe);
    }
    p->is_lit = !has_lightmap || p->pixel_lights.count;
    if (p->uses_baked || p->needs_positions || (w->cluster->normals && p->corner_lights.count))
        p->features |= PAINT_GRADED;
}

static void choose_texture(dio_worker *w) {
    paint *p = &w->paint;
    const dio_surface *surface = p->surface;
    if (surface->filling != DIO_FILL_TEXTURE || !surface->image || !w->cluster->uvs)
        return;
    bool is_keyed = surface->blend == DIO_BLEND_KEY || surface->blend == DIO_BLEND_MIXED;
    p->texture = is_keyed ? surface->image->keyed : surface->image;
    p->features |= PAINT_TEXTURE | (surface->perspective != DIO_PERSPECTIVE_ALWAYS ? PAINT_AFFINE : 0);
}

static void choose_colour(dio_worker *w) {
    paint *p = &w->paint;
    const dio_surface *surface = p->surface;
    bool is_textured = p->features & PAINT_TEXTURE;
    if (w->cluster->colours && surface->filling != DIO_FILL_SOLID) {
        p->colour_source = FROM_CORNERS;
        p->features |= PAINT_GRADED;
    } else if (!is_textured && !(surface->given & DIO_GIVEN(DIO_SURFACE_COLOUR))) {
        p->colour_source = FROM_FACES;
    }
    /* Shading multiplies by texels as they come, so their scale is taken out here. */
    float scale = (is_textured ? 1 / TEXEL_ONE : 1) * (p->features & PAINT_LIGHTMAP ? 1 / TEXEL_ONE : 1);
    for (int i = 0; i < 3; i++) {
        float own = p->colour_source != FROM_SURFACE ? 1 : 255 * (is_textured ? 1 : surface->colour.raw[i]);
        p->colour[i] = own * surface->tint.raw[i] * scale;
    }
}

static void choose_layers(dio_worker *w) {
    paint *p = &w->paint;
    const dio_layers *layers = p->surface->layers;
    p->features |= PAINT_LAYERS;
    for (const dio_layer *layer = layers->items; layer < layers->items + layers->count; layer++)
        if (layer->corner_colour || layer->corner_alpha || layer->ripple_amplitude != 0)
            p->features |= PAINT_GRADED;
    if (layers->is_sky)
        p->features &= ~PAINT_FOG;
    p->colour_source = w->cluster->colours ? FROM_CORNERS : FROM_SURFACE;
    for (int i = 0; i < 3; i++)
        p->colour[i] = w->cluster->colours ? 1 : 255;
}

static void choose_filling(dio_worker *w) {
    paint *p = &w->paint;
    const dio_surface *surface = p->surface;
    bool has_normals = w->cluster->corners_used == 3 && (w->cluster->normals || w->cluster->face_normals);
    choose_texture(w);
    if (surface->lightmap && w->cluster->lightmap_uvs)
        p->features |= PAINT_LIGHTMAP;
    if (!is_black(surface->emissive) && (!surface->glow || p->features & PAINT_TEXTURE))
        p->features |= PAINT_EMISSIVE;
    choose_colour(w);
    if (surface->shade && has_normals)
        choose_lights(w);
    if (surface->envmap && has_normals) {
        p->features |= PAINT_REFLECTION;
        p->needs_positions = true;
    }
    p->lights_vertices = p->is_lit && w->cluster->normals && w->bin->facing && !p->uses_baked &&
                         p->colour_source != FROM_CORNERS && p->features & PAINT_GRADED &&
                         !(p->features & (PAINT_PIXEL_LIGHTS | PAINT_CORNER_HIGHLIGHTS | PAINT_REFLECTION));
}

void choose_paint(dio_worker *w) {
    paint *p = &w->paint;
    const dio_surface *surface = w->surface;
    p->surface = surface;
    p->is_lit = p->lights_vertices = p->needs_positions = p->uses_baked = false;
    p->colour_source = FROM_SURFACE;
    p->corner_lights.count = p->pixel_lights.count = 0;
    p->features = w->pass->frame->fog.mode ? PAINT_FOG : 0;
    if (w->bin->blends)
        p->features |= PAINT_BLEND;
    else if (dio_surface_has_holes(surface))
        p->features |= PAINT_HOLES;
    w->has_paint = true;

    if (surface->wireframe == DIO_WIRE_OVER && w->draws_edges) {
        for (int i = 0; i < 3; i++)
            p->colour[i] = 255 * surface->wire_colour.raw[i];
    } else if (surface->wireframe == DIO_WIRE_HIDDEN && !w->draws_edges) {
        p->features |= PAINT_ERASE;
    } else if (surface->layers) {
        choose_layers(w);
    } else {
        choose_filling(w);
    }
}

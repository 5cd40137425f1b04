/* Works out, for the cluster being drawn, which lights reach it and what shading has to do. */
#include "render/kernels/shade/shade.h"

static bool is_black(vec3s colour) {
    return colour.x == 0 && colour.y == 0 && colour.z == 0;
}

/* The square of the distance from a lamp to a box in the mesh's space, or a little less. */
static float gap_squared(const dio_placement *placement, const dio_view_light *light, vec3s middle,
                         vec3s arms) {
    float sum = 0;
    for (int row = 0; row < 3; row++) {
        const float *to_view = placement->to_view[row];
        float centre = to_view[3], reach = 0;
        for (int i = 0; i < 3; i++) {
            centre += to_view[i] * middle.raw[i];
            reach += fabsf(to_view[i]) * arms.raw[i];
        }
        float gap = DIO_MAX(fabsf(light->position[row] - centre) - reach, 0);
        sum += gap * gap;
    }
    return sum;
}

static float gap_to_cluster_squared(const drawn_cluster *d, const dio_view_light *light) {
    vec3s middle, arms;
    for (int i = 0; i < 3; i++) {
        middle.raw[i] = d->group->centres[i][d->bin->member];
        arms.raw[i] = d->group->reaches[i][d->bin->member];
    }
    return gap_squared(d->placement, light, middle, arms);
}

static bool reaches_cluster(const drawn_cluster *d, const dio_view_light *light) {
    return light->range == 0 || gap_to_cluster_squared(d, light) < light->range * light->range;
}

/* Along an edge that is under a sixth of the way to a lamp, light from the corners is right to about 1/255. A
 * highlight is not, so a shiny mesh is judged whole, and no seam shows between its clusters. */
static bool falls_between_corners(const drawn_cluster *d, const dio_view_light *light) {
    if (light->kind == DIO_LIGHT_DISTANT || light->bakes || d->surface->lights_corners)
        return false;
    const dio_clusters *whole = d->placement->instance->clusters;
    bool is_shiny = !is_black(d->surface->specular);
    float nearest =
        6 * (is_shiny ? whole->longest_edge : d->cluster->longest_edge) * largest_scale(d->placement);
    return nearest * nearest >
           (is_shiny ? gap_squared(d->placement, light, dio_box_centre(whole->box), dio_box_reach(whole->box))
                     : gap_to_cluster_squared(d, light));
}

static void add_light(shader *sh, const dio_view_light *light) {
    if (sh->lights_every_pixel || light->per_pixel || falls_between_corners(sh->drawn, light)) {
        DIO_PUSH(sh->pixel_lights, light);
        sh->features |= SHADE_PIXEL_LIGHTS;
        return;
    }
    DIO_PUSH(sh->corner_lights, light);
    sh->needs_positions |= light->kind != DIO_LIGHT_DISTANT;
    if (!is_black(sh->surface->specular)) {
        sh->features |= SHADE_CORNER_HIGHLIGHTS;
        sh->needs_positions = true;
    }
}

static void choose_lights(shader *sh) {
    bool has_lightmap = sh->features & SHADE_LIGHTMAP; /* which then stands in for the ambient light */
    const dio_probe *probe = has_lightmap ? NULL : sh->drawn->placement->probe;
    sh->lights_every_pixel = sh->surface->phong || has_lightmap;
    sh->uses_baked =
        sh->drawn->placement->baked && !sh->lights_every_pixel && is_black(sh->surface->specular);
    for (int i = 0; i < 3; i++)
        sh->ambient[i] =
            has_lightmap ? 1 : sh->tile->pass->frame->ambient.raw[i] + (probe ? probe->ambient.raw[i] : 0);
    DIO_EACH (light, sh->lights)
        if (!(sh->uses_baked && (*light)->bakes) && reaches_cluster(sh->drawn, *light))
            add_light(sh, *light);
    if (probe) {
        sh->probe = dio_light_in_view(&(dio_light){.direction = probe->direction, .colour = probe->colour},
                                      &sh->tile->pass->view);
        add_light(sh, &sh->probe);
    }
    sh->is_lit = !has_lightmap || sh->pixel_lights.count;
    if (sh->uses_baked || sh->needs_positions || (sh->drawn->cluster->normals && sh->corner_lights.count))
        sh->features |= SHADE_GRADED;
}

static void choose_texture(shader *sh) {
    const dio_surface *surface = sh->surface;
    if (surface->filling != DIO_FILL_TEXTURE || !surface->image || !sh->drawn->cluster->uvs)
        return;
    sh->texture = dio_surface_image(surface);
    sh->features |= SHADE_TEXTURE | (surface->perspective != DIO_PERSPECTIVE_ALWAYS ? SHADE_AFFINE : 0);
}

static bool has_corner_alpha(const dio_cluster *cluster) {
    dio_pixel common = DIO_WHITE;
    for (int i = 0; i < cluster->vertex_count; i++)
        common &= (dio_pixel)cluster->colours[i];
    return common < DIO_BLACK;
}

static void choose_emission(shader *sh) {
    const dio_surface *surface = sh->surface;
    if (is_black(surface->emissive) || (surface->glow && !sh->drawn->cluster->uvs))
        return;
    sh->features |= SHADE_EMISSIVE;
    if (surface->glow && !(sh->features & SHADE_TEXTURE &&
                           dio_uv_layout_equals(&surface->glow_layout, &surface->image_layout)))
        sh->features |= SHADE_GLOW_UV;
}

static void choose_colour(shader *sh) {
    const dio_surface *surface = sh->surface;
    bool is_textured = sh->features & SHADE_TEXTURE;
    if (sh->drawn->cluster->colours && surface->filling != DIO_FILL_SOLID) {
        sh->colour_source = FROM_CORNERS;
        sh->features |= SHADE_GRADED;
        if (surface->blend != DIO_BLEND_OPAQUE && has_corner_alpha(sh->drawn->cluster))
            sh->features |= SHADE_CORNER_ALPHA;
    } else if (!is_textured && !(surface->given & DIO_GIVEN(DIO_SURFACE_COLOUR))) {
        sh->colour_source = FROM_FACES;
    }
    /* Shading multiplies by texels as they come, so their scale is taken out here. */
    float scale = (is_textured ? 1 / TEXEL_ONE : 1) * (sh->features & SHADE_LIGHTMAP ? 1 / TEXEL_ONE : 1);
    for (int i = 0; i < 3; i++) {
        float own = sh->colour_source != FROM_SURFACE ? 1 : 255 * (is_textured ? 1 : surface->colour.raw[i]);
        sh->colour[i] = own * surface->tint.raw[i] * scale;
    }
}

static void choose_layers(shader *sh) {
    const dio_layers *layers = sh->surface->layers;
    sh->features |= SHADE_LAYERS;
    for (const dio_layer *layer = layers->items; layer < layers->items + layers->count; layer++)
        if (layer->corner_colour || layer->corner_alpha || layer->ripple_amplitude != 0)
            sh->features |= SHADE_GRADED;
    for (const dio_layer *layer = layers->items; layer < layers->items + layers->count; layer++)
        if (layer->corner_alpha >= DIO_CORNERS_HIGHLIGHT || layers->fog.distance > 0)
            sh->features |= SHADE_GRADED | SHADE_SIGHT;
    if (layers->is_sky)
        sh->features &= ~SHADE_FOG;
    sh->colour_source = sh->drawn->cluster->colours ? FROM_CORNERS : FROM_SURFACE;
    for (int i = 0; i < 3; i++)
        sh->colour[i] = sh->drawn->cluster->colours ? 1 : 255;
}

static void choose_filling(shader *sh) {
    const dio_surface *surface = sh->surface;
    bool has_normals = sh->drawn->cluster->corners_used == 3 &&
                       (sh->drawn->cluster->normals || sh->drawn->cluster->face_normals);
    choose_texture(sh);
    if (surface->lightmap && sh->drawn->cluster->lightmap_uvs)
        sh->features |= SHADE_LIGHTMAP;
    choose_emission(sh);
    choose_colour(sh);
    if (surface->shade && has_normals)
        choose_lights(sh);
    if (surface->envmap && has_normals) {
        sh->features |= SHADE_REFLECTION;
        sh->needs_positions = true;
    }
    sh->lights_vertices =
        sh->is_lit && sh->drawn->cluster->normals && sh->drawn->bin->facing && !sh->uses_baked &&
        sh->colour_source != FROM_CORNERS && sh->features & SHADE_GRADED &&
        !(sh->features & (SHADE_PIXEL_LIGHTS | SHADE_CORNER_HIGHLIGHTS | SHADE_REFLECTION | SHADE_GLOW_UV));
}

void collect_lights(shader *sh) {
    const dio_pass *pass = sh->tile->pass;
    sh->lights.count = 0;
    sh->has_pixel_lights = false;
    for (size_t i = 0; i < pass->light_count; i++)
        if (dio_light_reaches(&pass->lights[i], sh->tile->frustum)) {
            DIO_PUSH(sh->lights, &pass->lights[i]);
            sh->has_pixel_lights |= pass->lights[i].per_pixel;
        }
}

void prepare_shader(shader *sh) {
    const dio_surface *surface = sh->drawn->surface;
    sh->surface = surface;
    sh->is_lit = sh->lights_vertices = sh->needs_positions = sh->uses_baked = false;
    sh->colour_source = FROM_SURFACE;
    sh->corner_lights.count = sh->pixel_lights.count = 0;
    bool is_map = !sh->tile->pass->target;
    sh->features = sh->tile->pass->frame->fog.mode && !is_map ? SHADE_FOG : 0;
    if (sh->drawn->bin->blends)
        sh->features |= is_map ? SHADE_TINT : SHADE_BLEND;
    else if (sh->drawn->bin->has_holes && !cuts_holes_first(sh))
        sh->features |= SHADE_HOLES;
    if (surface->mirror > 0 && !is_map)
        sh->features |= SHADE_MIRROR;
    sh->is_prepared = true;

    if (surface->wireframe == DIO_WIRE_OVER && sh->drawn->draws_edges) {
        for (int i = 0; i < 3; i++)
            sh->colour[i] = 255 * surface->wire_colour.raw[i];
    } else if (surface->wireframe == DIO_WIRE_HIDDEN && !sh->drawn->draws_edges) {
        sh->features |= SHADE_ERASE;
    } else if (surface->layers) {
        choose_layers(sh);
    } else if (is_map) {
        choose_texture(sh);
        choose_colour(sh);
    } else {
        choose_filling(sh);
    }
}

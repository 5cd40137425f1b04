#include "render/frame/glass.h"

#define THINNEST_SOLID 0.06f /* of its width: anything thinner is a sheet */
#define SMOOTH 0.05f         /* a roughness that blurs by less than a pixel */

static const dio_rect no_rect = {INT32_MAX, INT32_MAX, -1, -1};

static dio_rect join(dio_rect a, dio_rect b) {
    return (dio_rect){DIO_MIN(a.left, b.left), DIO_MIN(a.top, b.top), DIO_MAX(a.right, b.right),
                      DIO_MAX(a.bottom, b.bottom)};
}

static float middle_of(vec3s values) {
    return glms_vec3_hadd(values) - glms_vec3_min(values) - glms_vec3_max(values);
}

float dio_glass_thickness(const dio_placement *placement, const dio_cluster_group *group) {
    const dio_surface *surface = &placement->surfaces[group->surface];
    vec3s scales = glms_decompose_scalev(placement->instance->world);
    if (surface->given & DIO_GIVEN(DIO_SURFACE_THICKNESS))
        return surface->physical.thickness * glms_vec3_hadd(scales) / 3;
    vec3s size = glms_vec3_mul(glms_vec3_scale(dio_box_reach(placement->clusters->box), 2), scales);
    float thickness = DIO_MIN(fabsf(group->thickness) * glms_vec3_min(scales), glms_vec3_min(size));
    return thickness > THINNEST_SOLID * middle_of(size) ? thickness : 0;
}

void dio_sort_glass(dio_pass *pass, dio_run *run) {
    run->refracting_rect = no_rect;
    for (uint32_t i = run->first_bin; i < run->first_bin + run->bin_count; i++) {
        dio_bin *bin = &pass->bins.items[i];
        const dio_placement *placement = &pass->placements.items[bin->placement];
        const dio_surface *surface = &placement->surfaces[bin->surface];
        if (surface->physical.glass == 0 || !surface->shade || surface->layers)
            continue;
        const dio_cluster_group *group = &placement->clusters->groups.items[bin->group];
        bin->refracts = surface->physical.rough > SMOOTH || dio_glass_thickness(placement, group) > 0;
        /* A pane made of a thin box is one sheet, and tints once. */
        if (!bin->facing && group->thickness != 0 && !(surface->given & DIO_GIVEN(DIO_SURFACE_THICKNESS)))
            bin->facing = (group->thickness < 0) != placement->mirrored ? 1 : -1;
        bin->blends |= !bin->refracts;
        int32_t low = pass->top_lefts.items[i], high = pass->bottom_rights.items[i];
        if (bin->refracts)
            run->refracting_rect =
                join(run->refracting_rect, (dio_rect){low & 0xffff, low >> 16, high & 0xffff, high >> 16});
    }
}

bool dio_find_refracted_rect(const dio_pass *pass, dio_rect *rect) {
    dio_rect all = no_rect;
    DIO_EACH (run, pass->runs)
        all = join(all, run->refracting_rect);
    if (all.right < 0)
        return false;
    int margin = pass->view.height / 8;
    *rect = (dio_rect){DIO_MAX(all.left - margin, 0) & -pass->tile_size,
                       DIO_MAX(all.top - margin, 0) & -pass->tile_size,
                       DIO_MIN((all.right + margin) | (pass->tile_size - 1), pass->view.width - 1),
                       DIO_MIN((all.bottom + margin) | (pass->tile_size - 1), pass->view.height - 1)};
    return true;
}

#include "render/frame/glass.h"

#include "base/sort.h"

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
    run->refracts = false;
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
        run->refracts |= bin->refracts;
    }
}

/* The refracting bins of one surface of one instance. */
typedef struct glass_object {
    uint32_t placement, surface;
    uint32_t first, end; /* in the list of all such bins */
    float nearest;
    dio_rect rect;
} glass_object;

typedef struct glass_list {
    DIO_ARRAY(dio_bin *) bins;
    DIO_ARRAY(glass_object) objects;
} glass_list;

static void list_bin(glass_list *list, dio_pass *pass, uint32_t number) {
    dio_bin *bin = &pass->bins.items[number];
    if (!list->objects.count || DIO_LAST(list->objects).placement != bin->placement ||
        DIO_LAST(list->objects).surface != bin->surface)
        DIO_PUSH(list->objects, (glass_object){bin->placement, bin->surface, (uint32_t)list->bins.count,
                                               .nearest = -INFINITY, .rect = no_rect});
    DIO_PUSH(list->bins, bin);
    glass_object *object = &DIO_LAST(list->objects);
    int32_t low = pass->top_lefts.items[number], high = pass->bottom_rights.items[number];
    object->end = (uint32_t)list->bins.count;
    object->nearest = DIO_MAX(object->nearest, bin->nearest);
    object->rect = join(object->rect, (dio_rect){low & 0xffff, low >> 16, high & 0xffff, high >> 16});
}

static int nearest_first(const void *first, const void *second) {
    const glass_object *a = first, *b = second;
    return (a->nearest < b->nearest) - (a->nearest > b->nearest);
}

enum { GRID = 32 };

/* `ranks` holds, for each cell of the view, the first rank that is behind all the glass met so far. */
static int take_rank(uint8_t ranks[GRID][GRID], const dio_view *view, dio_rect rect) {
    int left = rect.left * GRID / view->width, right = DIO_MIN(rect.right * GRID / view->width, GRID - 1),
        top = rect.top * GRID / view->height, bottom = DIO_MIN(rect.bottom * GRID / view->height, GRID - 1);
    int rank = 0;
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++)
            rank = DIO_MAX(rank, ranks[y][x]);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++)
            ranks[y][x] = (uint8_t)DIO_MIN(rank + 1, DIO_GLASS_RANKS - 1);
    return rank;
}

static dio_rect tiles_round(const dio_pass *pass, dio_rect rect) {
    int margin = pass->view.height / 8;
    return (dio_rect){DIO_MAX(rect.left - margin, 0) & -pass->tile_size,
                      DIO_MAX(rect.top - margin, 0) & -pass->tile_size,
                      DIO_MIN((rect.right + margin) | (pass->tile_size - 1), pass->view.width - 1),
                      DIO_MIN((rect.bottom + margin) | (pass->tile_size - 1), pass->view.height - 1)};
}

int dio_rank_glass(dio_pass *pass, dio_rect rects[DIO_GLASS_RANKS]) {
    glass_list list = {0};
    DIO_EACH (run, pass->runs)
        for (uint32_t i = run->first_bin; run->refracts && i < run->first_bin + run->bin_count; i++)
            if (pass->bins.items[i].refracts)
                list_bin(&list, pass, i);
    if (!list.objects.count)
        return 0;
    dio_stable_sort(list.objects.items, list.objects.count, sizeof(glass_object), nearest_first);
    uint8_t ranks[GRID][GRID] = {0};
    int count = 0;
    DIO_EACH (object, list.objects) {
        int rank = take_rank(ranks, &pass->view, object->rect);
        rects[rank] = join(rank < count ? rects[rank] : no_rect, tiles_round(pass, object->rect));
        count = DIO_MAX(count, rank + 1);
        for (uint32_t i = object->first; i < object->end; i++)
            list.bins.items[i]->glass_rank = (uint8_t)rank;
    }
    DIO_FREE(list.bins);
    DIO_FREE(list.objects);
    return count;
}

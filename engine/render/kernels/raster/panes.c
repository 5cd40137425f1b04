/* Most glass is flat: windows, water, sprites. If all that blends in a tile is flat panes which do not
 * cross there, the panes can be put in order, and their pixels need no sorting. */
#include "render/kernels/raster/blend.h"
#include "render/kernels/raster/depth.h"

enum { MAX_PANES = 64, CORNERS = 4 };

typedef struct pane {
    uint32_t bin;
    float depths[CORNERS]; /* of its plane, at the tile's corners */
} pane;

/* The axis along which the cluster's box has no thickness, or -1. */
static int flat_axis(const dio_cluster_group *group, int member) {
    for (int axis = 0; axis < 3; axis++)
        if (group->reaches[axis][member] == 0)
            return axis;
    return -1;
}

static bool measure_pane(const tile *t, pane *measured) {
    const dio_view *view = &t->pass->view;
    const dio_bin *bin = &t->pass->bins.items[measured->bin];
    const dio_placement *placement = &t->pass->placements.items[bin->placement];
    const dio_cluster_group *group = &placement->clusters->groups.items[bin->group];
    int axis = flat_axis(group, bin->member);
    if (axis < 0 || placement->flattened || is_lifted(surface_of(placement, group), bin->cluster))
        return false;
    float normal[3], offset = 0;
    for (int i = 0; i < 3; i++) {
        normal[i] = placement->normal_to_view[i][axis];
        offset += normal[i] * (placement->to_view[i][axis] * group->centres[axis][bin->member] +
                               placement->to_view[i][3]);
    }
    for (int corner = 0; corner < CORNERS; corner++) {
        vtriple ray = view_ray(t, splat((float)(corner % 2 ? t->width : -1)),
                               splat((float)(corner < 2 ? t->height : -1)), view->focal);
        float across = normal[0] * ray.x[0] + normal[1] * ray.y[0];
        measured->depths[corner] = view->parallel ? view->depth_origin - (offset - across) / normal[2]
                                                  : (across + normal[2]) / offset;
    }
    return true;
}

static bool is_behind(const pane *far, const pane *near) {
    for (int corner = 0; corner < CORNERS; corner++)
        if (!(far->depths[corner] + 4 * LARGEST_SLACK * fabsf(far->depths[corner]) < near->depths[corner]))
            return false;
    return true;
}

bool order_panes(const tile *t, dio_sorter *bins) {
    pane panes[MAX_PANES];
    size_t count = 0;
    DIO_EACH (item, *bins) {
        pane next = {.bin = item->value};
        if (count == MAX_PANES || !measure_pane(t, &next))
            return false;
        size_t place = count++;
        for (; place > 0 && next.depths[0] < panes[place - 1].depths[0]; place--)
            panes[place] = panes[place - 1];
        panes[place] = next;
    }
    for (size_t i = 1; i < count; i++)
        if (!is_behind(&panes[i - 1], &panes[i]))
            return false;
    for (size_t i = 0; i < count; i++)
        bins->items[i].value = panes[i].bin;
    return true;
}

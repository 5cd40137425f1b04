/* Binning: drops the clusters that face away or lie outside the view, and finds where on the
 * screen each of the others is, a group of sixteen at a time. */
#include "render/frame/place.h"
#include "render/kernels/kernels.h"
#include "render/kernels/raster/depth.h"
#include "render/kernels/shadow/edge_on.h"

/* Boxes on the screen, in pixels from its centre. */
typedef struct outlines {
    vfloat left, top, right, bottom;
    vfloat nearest, farthest; /* distances */
} outlines;

static bool eye_is_outside(const float eye[4], const dio_box *box) {
    for (int i = 0; i < 3; i++)
        if (eye[i] < box->min.raw[i] || eye[i] > box->max.raw[i])
            return true;
    return false;
}

/* The clip_height of boxes in the mesh's space: at their centres, and how far their corners may differ. */
typedef struct heights {
    vfloat middle, reach;
} heights;

INLINE heights clip_heights(const dio_view *view, const dio_placement *placement, vtriple centre,
                            vtriple reach) {
    const float(*m)[4] = placement->to_view;
    const double *clip = view->clip_plane;
    float slopes[3];
    for (int i = 0; i < 3; i++)
        slopes[i] = (float)fabs(clip[0] * m[0][i] + clip[1] * m[1][i] + clip[2] * m[2][i]);
    vtriple at = transform_point(m, centre);
    vfloat rounding = (root(dot3(at, at)) + root(dot3(reach, reach))) * 0x1p-18f;
    return (heights){clip_height(view, at), dot3(splat3(slopes), reach) * 1.0001f + rounding};
}

static bool is_cut_open(const dio_view *view, const dio_placement *placement, dio_box shell) {
    heights h =
        clip_heights(view, placement, splat3(dio_box_centre(shell).raw), splat3(dio_box_reach(shell).raw));
    return h.middle[0] <= h.reach[0];
}

/* From outside a closed shell only its outer side can be seen. */
static bool sees_only_outside(const dio_view *view, const dio_placement *placement,
                              const dio_cluster_group *group) {
    if (placement->flattened || (view->is_clipped && is_cut_open(view, placement, group->shell_box)))
        return false;
    if (!view->parallel)
        return eye_is_outside(placement->eye, &group->shell_box);
    const float *forward = placement->to_view[2];
    float nearest = forward[3];
    for (int i = 0; i < 3; i++)
        nearest += forward[i] * (forward[i] > 0 ? group->shell_box.min.raw[i] : group->shell_box.max.raw[i]);
    return nearest > 0;
}

/* 1 if only the counter-clockwise side is drawn, -1 if only the other, and 0 for both. */
static int side_drawn(const dio_pass *pass, const dio_placement *placement, const dio_cluster_group *group) {
    const dio_surface *surface = surface_of(placement, group);
    bool casts_from_both_sides = !pass->target && dio_casting_of(surface) != DIO_CASTS_TINT;
    if (surface->blend == DIO_BLEND_GLENZ ||
        placement->clusters->clusters.items[group->first].corners_used < 3)
        return 0;
    if (surface->winding != DIO_WINDING_AUTO)
        return casts_from_both_sides ? 0 : surface->winding == DIO_WINDING_CCW ? 1 : -1;
    if (group->sides == DIO_SIDES_PAIRED)
        return -1;
    if (group->sides == DIO_SIDES_OPEN || !sees_only_outside(&pass->view, placement, group))
        return 0;
    return group->sides == DIO_SIDES_CLOSED_CCW ? 1 : -1;
}

/* Clusters whose whole cone of normals points away from every line of sight to their box. */
INLINE vmask faces_away(const dio_placement *placement, const dio_cluster_group *group, int first, int side) {
    vmask has_cone = first_lanes((int)group->count - first) & less(load(group->cone_sines + first), splat(1));
    if (!side || placement->flattened || !any(has_cone))
        return first_lanes(0);
    vfloat has_position = splat(placement->eye[3]);
    vtriple reach = load3(group->reaches[0] + first, DIO_GROUP_CLUSTERS);
    vtriple sight = subtract3(scale3(load3(group->centres[0] + first, DIO_GROUP_CLUSTERS), has_position),
                              splat3(placement->eye));
    vfloat away = dot3(sight, load3(group->cone_axes[0] + first, DIO_GROUP_CLUSTERS)) * (float)side;
    vfloat needed = (load(group->cone_sines + first) + 0.01f) * root(dot3(sight, sight)) +
                    has_position * root(dot3(reach, reach));
    return less(needed, away);
}

/* Of a box that reaches behind the eye, only a side that stays clear of the view's axis is bounded. */
INLINE void bound_straddlers(vfloat *low, vfloat *high, vmask straddles, vfloat centre, vfloat reach,
                             vfloat scale) {
    vfloat least = centre - reach, most = centre + reach, zero = splat(0);
    *low = pick(straddles, pick(less(zero, least), least * scale, splat(-INFINITY)), *low);
    *high = pick(straddles, pick(less(most, zero), most * scale, splat(INFINITY)), *high);
}

INLINE outlines outline(const dio_view *view, const float to_view[3][4], const dio_cluster_group *group,
                        int first) {
    vtriple centre = transform_point(to_view, load3(group->centres[0] + first, DIO_GROUP_CLUSTERS));
    vtriple arms[3], reach = same3(splat(0));
    for (int axis = 0; axis < 3; axis++) {
        vtriple column = {splat(to_view[0][axis]), splat(to_view[1][axis]), splat(to_view[2][axis])};
        arms[axis] = scale3(column, load(group->reaches[axis] + first) * 1.00001f);
        reach =
            add3(reach, (vtriple){absolute(arms[axis].x), absolute(arms[axis].y), absolute(arms[axis].z)});
    }
    outlines o = {splat(INFINITY),  splat(INFINITY),    splat(-INFINITY),
                  splat(-INFINITY), centre.z - reach.z, centre.z + reach.z};
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        vtriple at = centre;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            at = corner >> axis & 1 ? add3(at, arms[axis]) : subtract3(at, arms[axis]);
        vfloat scale = view->parallel ? splat(view->focal) : view->focal / at.z;
        o.left = min(at.x * scale, o.left);
        o.right = max(at.x * scale, o.right);
        o.top = min(at.y * scale, o.top);
        o.bottom = max(at.y * scale, o.bottom);
    }
    /* Rounding decides nothing: a box nearly at the eye, for its size, counts as behind it. */
    vmask straddles = ~less(o.farthest * 1e-3f + DIO_NEAR_DISTANCE, o.nearest);
    o.nearest = pick(straddles, splat(0), o.nearest);
    if (!view->parallel && any(straddles)) {
        bound_straddlers(&o.left, &o.right, straddles, centre.x, reach.x, view->focal / o.farthest);
        bound_straddlers(&o.top, &o.bottom, straddles, centre.y, reach.y, view->focal / o.farthest);
    }
    return o;
}

INLINE vmask is_in_view(const dio_view *view, const outlines *o) {
    vfloat across = splat((float)view->width / 2 + 1), down = splat((float)view->height / 2 + 1);
    return less(o->left, across) & less(-across, o->right) & less(o->top, down) & less(-down, o->bottom) &
           less(splat(0), o->farthest) & less(o->nearest, splat(view->far_distance * 1.01f));
}

INLINE vmask may_need_clipping(const dio_view *view, const outlines *o) {
    vfloat extent = max(max(-o->left, o->right), max(-o->top, o->bottom));
    return ~(less(extent, splat(remote_distance(view) - 64)) & less(splat(0), o->nearest));
}

static vmask survives_culling_view(const dio_pass *pass, const dio_placement *seen,
                                   const dio_cluster_group *group, int first, int side) {
    dio_placement placement = *seen;
    dio_place_in_view(&placement, pass->culling_view);
    outlines o = outline(pass->culling_view, placement.to_view, group, first);
    return is_in_view(pass->culling_view, &o) & ~faces_away(&placement, group, first, side);
}

/* The pixel that holds a point, within the picture. */
INLINE vint pixel_holding(vfloat from_centre, int size) {
    return round_int(clamp(from_centre + (float)(size - 1) / 2, 0, (float)size - 1));
}

/* An emissive surface that surrounds a lamp is its bulb or shade. In the lamp's maps, the lamp is the eye. */
static bool lets_lamp_out(const dio_view *view, const dio_placement *placement,
                          const dio_cluster_group *group) {
    const dio_surface *surface = surface_of(placement, group);
    if (view->parallel || placement->flattened || glms_vec3_max(surface->emissive) <= 0 || surface->glow ||
        surface->given & DIO_GIVEN(DIO_SURFACE_CAST) ||
        eye_is_outside(placement->eye, &placement->clusters->box))
        return false;
    dio_box whole = DIO_EMPTY_BOX;
    DIO_EACH (other, placement->clusters->groups)
        if (other->surface == group->surface)
            whole = dio_box_join(whole, other->box);
    return !eye_is_outside(placement->eye, &whole);
}

/* Light cannot be carried through a thick solid, unless the viewer is inside it. */
static bool may_need_thickening(const dio_pass *pass, const dio_placement *placement,
                                const dio_cluster_group *group) {
    float focal = pass->view.focal;
    if (!pass->view.parallel ||
        placement->instance->clusters->longest_edge * largest_scale(placement) * focal < SMALLEST_WALL)
        return false;
    if (group->sides == DIO_SIDES_OPEN || group->sides == DIO_SIDES_PAIRED ||
        dio_holds_viewer(pass, placement->instance))
        return true;
    for (int i = 0; i < 3; i++)
        if ((group->shell_box.max.raw[i] - group->shell_box.min.raw[i]) * scale_along(placement, i) * focal <
            STRIP_MARGIN)
            return true;
    return false;
}

static void bin_group(dio_pass *pass, dio_run *run, uint32_t placement_index, uint32_t group_index) {
    const dio_view *view = &pass->view;
    const dio_placement *placement = &pass->placements.items[placement_index];
    const dio_cluster_group *group = &placement->clusters->groups.items[group_index];
    const dio_surface *surface = surface_of(placement, group);
    bool culls = !pass->frame->culling_off, blends = dio_surface_blends(surface),
         has_holes = dio_surface_has_holes(surface), thickens = false;
    unsigned members = (1u << group->count) - 1;
    if (!pass->target) {
        dio_casting casting = dio_casting_of(surface);
        if (casting == DIO_CASTS_NOTHING || lets_lamp_out(view, placement, group))
            return;
        blends = casting == DIO_CASTS_TINT;
        has_holes = casting == DIO_CASTS_CUT_OUT;
        thickens = casting == DIO_CASTS_SOLID && may_need_thickening(pass, placement, group);
    } else if (placement->instance->map && placement->potentially_visible) {
        members &= placement->potentially_visible[group_index];
    }

    int side = side_drawn(pass, placement, group);
    const dio_cluster *clusters = &placement->clusters->clusters.items[group->first];
    dio_wireframe wireframe = clusters->corners_used < 3 ? DIO_WIRE_ONLY : surface->wireframe;
    bool lifted = is_lifted(surface, clusters);
    /* With one sample, a pixel counts only if the box reaches its centre. */
    float margin = thickens            ? STRIP_MARGIN
                   : lifted            ? 1
                   : view->samples > 1 ? 0.125f
                                       : -0.375f,
          raised = 1 + 2 * LARGEST_SLACK + (lifted ? LARGEST_LIFT : 0);
    for (int first = 0; members >> first; first += LANES) {
        vmask kept = mask_from_bits(members >> first);
        if (culls && !thickens)
            kept &= ~faces_away(placement, group, first, side);
        if (!any(kept))
            continue;
        outlines o = outline(view, placement->to_view, group, first);
        kept &= is_in_view(view, &o);
        if (pass->culling_view)
            kept &= survives_culling_view(pass, placement, group, first, side);

        vint left = pixel_holding(o.left - margin, view->width),
             right = pixel_holding(o.right + margin, view->width);
        vint top = pixel_holding(o.top - margin, view->height),
             bottom = pixel_holding(o.bottom + margin, view->height);
        kept &= ~negative((right - left) | (bottom - top));
        vfloat nearest = raised * (view->parallel ? view->depth_origin - o.nearest : 1 / o.nearest);
        vint distance = (vint)(o.nearest + o.farthest) >> 15;
        unsigned clipped = mask_bits(may_need_clipping(view, &o));
        if (view->is_clipped) {
            heights h = clip_heights(view, placement, load3(group->centres[0] + first, DIO_GROUP_CLUSTERS),
                                     load3(group->reaches[0] + first, DIO_GROUP_CLUSTERS));
            kept &= ~less(h.middle, -h.reach);
            clipped |= mask_bits(~less(h.reach, h.middle));
        }
        EACH_BIT (lane, mask_bits(kept)) {
            uint32_t index = run->first_bin + run->bin_count++;
            pass->top_lefts.items[index] = left[lane] | top[lane] << 16;
            pass->bottom_rights.items[index] = right[lane] | bottom[lane] << 16;
            pass->bins.items[index] = (dio_bin){
                .cluster = &clusters[first + lane],
                .placement = placement_index,
                .group = group_index,
                .surface = group->surface,
                .nearest = nearest[lane],
                .distance = (uint16_t)distance[lane],
                .member = (uint8_t)(first + lane),
                .facing = (int8_t)(placement->mirrored ? side : -side),
                .wireframe = (uint8_t)wireframe,
                .may_clip = (clipped & 1u << lane) != 0,
                .blends = blends,
                .has_holes = has_holes,
                .thickens = thickens,
                .is_of_large_mesh = placement->clusters->groups.count > DIO_RUN_GROUPS,
            };
            if (blends && pass->target)
                run->blended_pixels +=
                    (int64_t)(right[lane] - left[lane] + 1) * (bottom[lane] - top[lane] + 1);
            run->rect =
                (dio_rect){DIO_MIN(run->rect.left, left[lane]), DIO_MIN(run->rect.top, top[lane]),
                           DIO_MAX(run->rect.right, right[lane]), DIO_MAX(run->rect.bottom, bottom[lane])};
        }
    }
}

void bin_run(dio_pass *pass, dio_run *run) {
    dio_run own = *run; /* its neighbours, on the same cache line, are other workers' */
    own.rect = (dio_rect){INT32_MAX, INT32_MAX, -1, -1};
    prefetch_to_write(pass->bins.items + own.first_bin, own.group_count * sizeof(dio_bin));
    prefetch_to_write(pass->top_lefts.items + own.first_bin, own.group_count * sizeof(int32_t));
    prefetch_to_write(pass->bottom_rights.items + own.first_bin, own.group_count * sizeof(int32_t));
    uint32_t placement = own.placement, group = own.group;
    for (uint32_t i = 0; i < own.group_count; i++) {
        bin_group(pass, &own, placement, group);
        if (++group == pass->placements.items[placement].clusters->groups.count) {
            placement++;
            group = 0;
        }
    }
    *run = own;
}

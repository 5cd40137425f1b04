#include "render/frame/section.h"

#include "asset/mesh/shells.h"
#include "asset/texture/srgb.h"

#include <string.h>

vec4s dio_section_plane(const dio_camera *camera) {
    vec3s n = camera->section.normal;
    dio_dvec3 origin = camera->origin;
    double offset = camera->section.offset - (n.x * origin.x + n.y * origin.y + n.z * origin.z);
    return glms_vec4(glms_vec3_negate(n), (float)offset);
}

static const uint8_t *sides_of(dio_cut_faces *faces, const dio_frame *frame, const dio_instance *instance) {
    size_t index = (size_t)(instance - frame->instances);
    while (faces->by_instance.count <= index)
        DIO_PUSH(faces->by_instance, (dio_closed_polygons){0});
    dio_closed_polygons *known = &faces->by_instance.items[index];
    if (!known->sides || known->stamp != instance->stamp) {
        dio_shells shells = dio_mesh_shells(instance->clusters->mesh);
        free(known->sides);
        *known = (dio_closed_polygons){instance->stamp, shells.sides};
        shells.sides = NULL;
        dio_shells_free(&shells);
    }
    return known->sides;
}

/* Positive on the side that is kept. */
static double height_of(const dio_view *view, dio_dvec3 at) {
    const double *plane = view->clip_plane;
    return plane[0] * at.x + plane[1] * at.y + plane[2] * at.z + plane[3];
}

static dio_dvec3 between(dio_dvec3 a, dio_dvec3 b, double share) {
    return (dio_dvec3){{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share}};
}

/* Always from the kept end, so that two triangles cut their shared edge at the same point. */
static dio_dvec3 cut_edge(const dio_view *view, dio_dvec3 kept, dio_dvec3 lost) {
    double height = height_of(view, kept);
    return between(kept, lost, height / (height - height_of(view, lost)));
}

static double distance_of(const dio_view *view, dio_dvec3 at) {
    return view->parallel ? 1 : at.z;
}

static double row_of(const dio_view *view, dio_dvec3 at) {
    return DIO_CLAMP(at.y * view->focal / distance_of(view, at) + view->height / 2.0, 0, view->height);
}

/* The first pixel whose sample is right of a point. A point behind the eye is past one end of its row. */
static uint32_t column_after(const dio_view *view, dio_dvec3 at, dio_sample_offset sample) {
    if (!(distance_of(view, at) > 0))
        return view->clip_plane[0] < 0 ? 0 : (uint32_t)view->width;
    double x = at.x * view->focal / distance_of(view, at) + (view->width - 1) / 2.0;
    return (uint32_t)DIO_CLAMP(ceil(x - (double)sample.x / DIO_SUBPIXELS), 0, view->width);
}

/* A crossing's key is its row and column, and its value its sample and which way the outline runs. */
static void add_crossings(dio_sorter *crossings, const dio_view *view, dio_dvec3 from, dio_dvec3 to) {
    int first = 0, last = view->height - 1;
    if (distance_of(view, from) > 0 && distance_of(view, to) > 0) {
        first = DIO_MAX((int)fmin(row_of(view, from), row_of(view, to)) - 1, first);
        last = DIO_MIN((int)fmax(row_of(view, from), row_of(view, to)) + 1, last);
    }
    for (int row = first; row <= last; row++)
        for (int s = 0; s < view->samples; s++) {
            dio_sample_offset sample = dio_sample_pattern(view->samples)[s];
            double slope = (row - (view->height - 1) / 2.0 + (double)sample.y / DIO_SUBPIXELS) / view->focal;
            double a = from.y - slope * distance_of(view, from), b = to.y - slope * distance_of(view, to);
            if ((a > 0) != (b > 0))
                DIO_PUSH(*crossings,
                         (dio_keyed){(uint32_t)row << 16 |
                                         column_after(view, between(from, to, a / (a - b)), sample),
                                     (uint32_t)s << 1 | (a > 0)});
        }
}

static void cut_triangle(dio_sorter *crossings, const dio_view *view, const dio_dvec3 corners[3],
                         bool is_reversed) {
    dio_dvec3 ends[2];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        dio_dvec3 a = corners[i], b = corners[(i + 1) % 3];
        bool leaves = height_of(view, a) >= 0;
        if (leaves == (height_of(view, b) >= 0))
            continue;
        ends[leaves != is_reversed] = leaves ? cut_edge(view, a, b) : cut_edge(view, b, a);
        count++;
    }
    if (count == 2)
        add_crossings(crossings, view, ends[0], ends[1]);
}

static bool is_cut(const dio_view *view, const dio_instance *instance) {
    int kept = 0;
    for (int i = 0; i < 8; i++) {
        dio_box box = instance->box;
        float at[3];
        dio_view_point(view,
                       dio_vec3(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                                i & 4 ? box.max.z : box.min.z),
                       at);
        kept += height_of(view, (dio_dvec3){{at[0], at[1], at[2]}}) >= 0;
    }
    return kept % 8 != 0;
}

/* A shell that shows only its inside is a room or a sky, and not a solid. */
static bool is_solid(dio_sides sides, const dio_surface *surface) {
    dio_winding inward = sides == DIO_SIDES_CLOSED_CCW ? DIO_WINDING_CW : DIO_WINDING_CCW;
    return dio_sides_are_closed(sides) && surface->winding != inward && !dio_surface_is_sky(surface);
}

static void cut_cluster(dio_sorter *crossings, const dio_view *view, const dio_placement *placement,
                        const dio_cluster *cluster, const dio_surface *surface, const uint8_t *sides) {
    size_t vertex_row = dio_row_length(cluster->vertex_count), row = dio_row_length(cluster->triangle_count);
    dio_dvec3 vertices[DIO_CLUSTER_VERTICES];
    for (size_t i = 0; i < cluster->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const float *m = placement->to_view[axis], *at = cluster->positions + i;
            vertices[i].raw[axis] = (double)m[0] * at[0] + (double)m[1] * at[vertex_row] +
                                    (double)m[2] * at[2 * vertex_row] + m[3];
        }
    for (size_t i = 0; i < cluster->triangle_count; i++) {
        const uint8_t *corner = cluster->corners + i;
        dio_sides its = sides[cluster->polygons[i]];
        if (is_solid(its, surface))
            cut_triangle(crossings, view,
                         (dio_dvec3[]){vertices[corner[0]], vertices[corner[row]], vertices[corner[2 * row]]},
                         (its == DIO_SIDES_CLOSED_CW) != placement->mirrored);
    }
}

static float distance_to_plane(const dio_view *view, size_t x, size_t y) {
    const double *plane = view->clip_plane;
    double aside = (plane[0] * ((double)x - (view->width - 1) / 2.0) +
                    plane[1] * ((double)y - (view->height - 1) / 2.0)) /
                   view->focal;
    return (float)(view->parallel ? -(plane[3] + aside) / plane[2] : -plane[3] / (plane[2] + aside));
}

/* Takes the keys of two crossings in one row. */
static void paint(const dio_pass *pass, const dio_target *target, vec3s colour, uint32_t from, uint32_t to,
                  float share) {
    vec4s light = glms_vec4(dio_linear_colour(colour), 0);
    for (size_t y = from >> 16, x = from & 0xffff; x < (to & 0xffff); x++) {
        size_t index = y * target->image.width + x;
        if (target->depth)
            target->depth[index] = distance_to_plane(&pass->view, x, y);
        if (target->light) {
            for (float *value = target->light + 4 * index, *wanted = light.raw; wanted < light.raw + 4;
                 value++)
                *value = glm_lerp(*value, *wanted++, share);
            continue;
        }
        dio_pixel *pixel = &target->image.pixels[y * target->image.stride + x];
        *pixel = dio_pixel_from(glms_vec3_lerp(dio_pixel_colour(*pixel), colour, share),
                                glm_lerp((float)(*pixel >> 24) / 255, 1, share));
    }
}

static void paint_between_crossings(const dio_sorter *crossings, const dio_pass *pass, vec3s colour,
                                    const dio_target *target) {
    int windings[DIO_MAX_SAMPLES] = {0}, inside = 0;
    for (const dio_keyed *at = crossings->items; at + 1 < crossings->items + crossings->count; at++) {
        int *winding = &windings[at->value >> 1];
        inside -= *winding != 0;
        *winding += at->value & 1 ? 1 : -1;
        inside += *winding != 0;
        if (at[0].key >> 16 != at[1].key >> 16) {
            memset(windings, 0, sizeof windings);
            inside = 0;
        } else if (inside) {
            paint(pass, target, colour, at[0].key, at[1].key, (float)inside / (float)pass->view.samples);
        }
    }
}

void dio_fill_cut_faces(dio_cut_faces *faces, const dio_pass *pass, vec3s colour, const dio_target *target) {
    const dio_view *view = &pass->view;
    if (view->clip_plane[3] > 0 || (view->parallel && view->clip_plane[2] <= 0))
        return;
    faces->crossings.count = 0;
    DIO_EACH (placement, pass->placements) {
        if (!is_cut(view, placement->instance))
            continue;
        const uint8_t *sides = sides_of(faces, pass->frame, placement->instance);
        DIO_EACH (group, placement->clusters->groups)
            for (uint32_t i = group->first; i < group->first + group->count; i++)
                cut_cluster(&faces->crossings, view, placement, &placement->clusters->clusters.items[i],
                            &placement->surfaces[group->surface], sides);
    }
    dio_sort(&faces->crossings);
    paint_between_crossings(&faces->crossings, pass, colour, target);
}

void dio_cut_faces_free(dio_cut_faces *faces) {
    DIO_EACH (known, faces->by_instance)
        free(known->sides);
    DIO_FREE(faces->by_instance);
    dio_sorter_free(&faces->crossings);
}

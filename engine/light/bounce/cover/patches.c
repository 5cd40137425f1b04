#include "light/bounce/cover/patches.h"

/* About a third of these lie nearer to their own surfel than to any other. */
enum { TRIED_POINTS = 48 };

typedef struct job {
    const dio_surfel_cover *cover;
    const dio_tracer *tracer;
    dio_patch *made;
    const dio_patch *patches;
    dio_rgb *albedos, *emissions;
} job;

static bool find_surface_below(const job *j, const dio_surfel *surfel, vec3s point, dio_object_hit *hit) {
    float depth = 0.3f * dio_surfel_spacing(surfel) + 3 * dio_lift(j->cover->finest, point);
    return dio_trace_surface(j->tracer, point, glms_vec3_negate(surfel->normal), depth, hit);
}

static uint32_t owner_of(const job *j, vec3s point, vec3s normal, dio_surfel_standing standing) {
    return standing == DIO_SURFEL_BURIED ? dio_nearest_surfel(&j->cover->index, point, normal,
                                                              DIO_SURFEL_BURIED | DIO_SURFEL_SOLID, false)
                                         : dio_surfel_under(&j->cover->index, point, normal, standing);
}

static void make_patch(void *context, size_t number) {
    const job *j = context;
    const dio_surfel *surfel = &j->cover->surfels.items[number];
    dio_surfel_standing standing = j->cover->standings.items[number];
    dio_basis basis = dio_basis_of(surfel->normal);
    vec3s origin =
        dio_step_along(surfel->position, surfel->normal, dio_lift(j->cover->finest, surfel->position));
    float radius = 1.1f * dio_surfel_spacing(surfel);
    dio_object_hit hit;
    dio_patch patch = {.points = {origin}, .point_count = 1, .centroid = origin, .object = DIO_NO_ITEM};
    if (find_surface_below(j, surfel, origin, &hit))
        patch.object = (uint32_t)(hit.point.object - j->tracer->settled->list.items);
    for (uint32_t i = 0; i < TRIED_POINTS && patch.point_count < DIO_PATCH_POINTS; i++) {
        /* In an order that is spread out wherever it is cut short. */
        uint32_t turn = i * 29 % TRIED_POINTS;
        vec3s offset = glms_vec3_scale(dio_on_disc(&basis, ((float)turn + 1) / TRIED_POINTS,
                                                   ((uint32_t)number + turn) * DIO_GOLDEN_STEP),
                                       radius);
        vec3s point = glms_vec3_add(origin, offset);
        /* One inside a chair's leg would darken the floor all round it. */
        if (owner_of(j, point, surfel->normal, standing) == number &&
            dio_is_in_sight(j->tracer, origin, offset, 1.02f) &&
            (standing == DIO_SURFEL_BURIED ||
             !dio_is_covered(j->tracer, j->cover->finest, point, surfel->normal)) &&
            find_surface_below(j, surfel, point, &hit)) {
            /* One that hovered over a curve would see more than the surface does. */
            point = dio_short_of_hit(j->cover->finest, point, glms_vec3_negate(surfel->normal), hit.distance);
            patch.points[patch.point_count++] = point;
            patch.centroid = glms_vec3_lerp(patch.centroid, point, 1 / (float)patch.point_count);
        }
    }
    j->made[number] = patch;
}

dio_patch *dio_patches_of(const dio_surfel_cover *cover, const dio_tracer *tracer, const dio_work *work) {
    job j = {cover, tracer, .made = DIO_NEW(dio_patch, cover->surfels.count)};
    dio_work_each(work, cover->surfels.count, make_patch, &j);
    return j.made;
}

static void colour_patch(void *context, size_t number) {
    const job *j = context;
    const dio_patch *patch = &j->patches[number];
    dio_rgb albedo = {0}, emission = {0};
    float found = 0;
    for (int i = 0; i < patch->point_count; i++) {
        dio_object_hit hit;
        if (!find_surface_below(j, &j->cover->surfels.items[number], patch->points[i], &hit))
            continue;
        float weight = dio_opacity_at(hit.point) + 1e-3f;
        found += weight;
        albedo += dio_rgb_of(dio_albedo_at(hit.point)) * weight;
        if (hit.point.object->emits && !hit.point.object->is_lamp)
            emission += dio_rgb_of(dio_emission_at(hit.point)) * weight;
    }
    j->albedos[number] = albedo / DIO_MAX(found, 1e-3f);
    j->emissions[number] = emission / DIO_MAX(found, 1e-3f);
}

void dio_colour_patches(const dio_surfel_cover *cover, const dio_patch *patches, const dio_tracer *tracer,
                        dio_rgb *albedos, dio_rgb *emissions, const dio_work *work) {
    dio_tracer settled = dio_without_movers(tracer);
    dio_work_each(work, cover->surfels.count, colour_patch,
                  &(job){cover, &settled, .patches = patches, .albedos = albedos, .emissions = emissions});
}

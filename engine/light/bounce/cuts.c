#include "light/bounce/cuts.h"

#include "light/bounce/cover/walls.h"
#include "rays/search.h"

typedef struct job {
    dio_cuts *cuts;
    const dio_surfel_cover *cover;
    const dio_patch *patches;
    dio_tracer movers;
} job;

static bool is_near_a_mover(const job *j, const dio_surfel *surfel) {
    const dio_light_objects *moving = j->movers.settled;
    float radius = dio_surfel_radius(surfel);
    dio_box around = {glms_vec3_subs(surfel->position, radius), glms_vec3_adds(surfel->position, radius)};
    if (!dio_box_overlaps(around, moving->instanced.box))
        return false;
    dio_search search;
    dio_search_begin(&search, &moving->instanced, dio_beam_at(around));
    for (int32_t leaf; (leaf = dio_search_next(&search, 1)) >= 0;)
        DIO_EACH_ITEM (item, &moving->instanced, leaf)
            if (!moving->list.items[*item].is_minor &&
                dio_box_overlaps(around, moving->list.items[*item].box))
                return true;
    return false;
}

static void cut_surfel(void *context, size_t number) {
    const job *j = context;
    dio_surfel *surfel = &j->cuts->surfels[number];
    *surfel = j->cover->surfels.items[number];
    j->cuts->hidden_points[number] = 0;
    if (!is_near_a_mover(j, surfel))
        return;
    const dio_patch *patch = &j->patches[number];
    for (int i = 1; i < patch->point_count; i++)
        if (!dio_is_in_sight(&j->movers, patch->points[0], glms_vec3_sub(patch->points[i], patch->points[0]),
                             1))
            j->cuts->hidden_points[number] |= 1u << i;
    dio_basis basis = dio_basis_of(surfel->normal);
    dio_horizon horizon;
    dio_find_horizon(&horizon, &j->movers, patch->points[0], &basis, dio_seed(number, 0));
    dio_cut_at_walls(surfel, &horizon, dio_surfel_radius(surfel));
}

void dio_cuts_find(dio_cuts *cuts, const dio_surfel_cover *cover, const dio_patch *patches,
                   const dio_light_objects *moving, dio_simd simd, const dio_work *work) {
    if (!moving) {
        dio_cuts_free(cuts);
        return;
    }
    if (!cuts->surfels)
        *cuts =
            (dio_cuts){DIO_NEW(dio_surfel, cover->surfels.count), DIO_NEW(uint32_t, cover->surfels.count)};
    dio_work_each(work, cover->surfels.count, cut_surfel,
                  &(job){cuts, cover, patches, {.settled = moving, .simd = simd}});
}

const vec3s *dio_open_points(const dio_cuts *cuts, const dio_patch *patches, size_t surfel,
                             vec3s room[DIO_PATCH_POINTS]) {
    const dio_patch *patch = &patches[surfel];
    uint32_t hidden = cuts->hidden_points ? cuts->hidden_points[surfel] : 0;
    for (int i = 0; hidden && i < patch->point_count; i++)
        room[i] = patch->points[hidden >> i & 1 ? 0 : i];
    return hidden ? room : patch->points;
}

void dio_cuts_free(dio_cuts *cuts) {
    free(cuts->surfels);
    free(cuts->hidden_points);
    *cuts = (dio_cuts){0};
}

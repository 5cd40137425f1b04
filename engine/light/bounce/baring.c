#include "light/bounce/baring.h"

#include "rays/search.h"

enum { MOST_RAYS_IN_A_BARED_CELL = 16 };

static void mark_round(uint8_t *barings, const dio_surfel_cover *cover, const dio_hierarchy *discs,
                       dio_box gone) {
    float margin = 0.3f * cover->finest;
    dio_box box = {glms_vec3_subs(gone.min, margin), glms_vec3_adds(gone.max, margin)};
    dio_search search;
    dio_search_begin(&search, discs, dio_beam_at(box));
    for (int32_t leaf; (leaf = dio_search_next(&search, 1)) >= 0;)
        DIO_EACH_ITEM (i, discs, leaf) {
            const dio_surfel *surfel = &cover->surfels.items[*i];
            float distance = dio_distance_to_box(surfel->position, box);
            if (dio_is_buried(cover, *i) ? distance == 0 : distance < dio_surfel_radius(surfel))
                barings[*i] = dio_is_buried(cover, *i) ? DIO_BARED : DIO_BESIDE_A_GAP;
        }
}

uint8_t *dio_find_bared(const dio_surfel_cover *cover, const dio_hierarchy *discs, const dio_tracer *tracer) {
    uint8_t *barings = DIO_NEW(uint8_t, cover->surfels.count);
    for (size_t i = 0; i < tracer->settled->list.count; i++)
        if (!dio_settled_object(tracer, i))
            mark_round(barings, cover, discs, tracer->settled->list.items[i].box);
    return barings;
}

typedef struct job {
    dio_surfel_cover *cover;
    const uint8_t *barings;
    dio_tracer settled;
} job;

static void mend_surfel(void *context, size_t i) {
    const job *j = context;
    dio_surfel_cover *cover = j->cover;
    cover->surfels.items[i] = cover->as_laid[i];
    if (j->barings[i] != DIO_AS_LAID)
        dio_survey_walls(&cover->surfels.items[i], cover->standings.items[i], &j->settled, cover->finest);
}

void dio_mend_walls(dio_surfel_cover *cover, const uint8_t *barings, const dio_tracer *tracer,
                    const dio_work *work) {
    size_t count = cover->surfels.count;
    if (!cover->as_laid)
        cover->index.surfels = cover->as_laid =
            dio_duplicate(cover->surfels.items, count * sizeof(dio_surfel));
    dio_work_each(work, count, mend_surfel, &(job){cover, barings, dio_without_movers(tracer)});
}

void dio_mend_rays(dio_links *links, const dio_link_world *world, const uint8_t *barings,
                   const dio_work *work) {
    size_t count = world->cover->surfels.count, bared = 1;
    for (size_t i = 0; i < count; i++)
        bared += barings[i] == DIO_BARED;
    /* However much has gone, the links grow by no more than a ray in every cell. */
    int rays = (int)DIO_CLAMP(count / bared, 1, MOST_RAYS_IN_A_BARED_CELL);
    dio_ray_counts *counts = dio_duplicate(links->counts, count * sizeof *counts);
    for (size_t i = 0; i < count; i++)
        if (dio_is_buried(world->cover, i))
            memset(counts[i].cells, barings[i] == DIO_BARED ? rays : 1, DIO_CELLS);
    dio_links_recount(links, counts, world, work);
}

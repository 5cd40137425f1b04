#include "render/shadow/shadows.h"

#include "base/hash.h"
#include "render/frame/filter.h"

enum { MANY_LIGHTS = 6 };

typedef struct dio_light_maps {
    dio_shadow_plan plan;
    float *depths;
    int size, capacity; /* in maps */
    dio_shadow_map maps[DIO_MAX_SHADOW_MAPS];
} dio_light_maps;

static uint64_t hash_of_view(const dio_view *view) {
    float numbers[15] = {view->focal, view->far_distance, view->depth_origin};
    for (int i = 0; i < 12; i++)
        numbers[3 + i] = (float)(i < 9 ? view->axes[i / 3][i % 3] : view->eye[i - 9]);
    return dio_hash_floats(1, numbers, DIO_COUNT(numbers));
}

/* An image with holes can change a map while no instance does, so those go into the hash. */
static bool casts(const dio_shadow_plan *plan, const dio_instance *instance, uint32_t index,
                  uint64_t *images_hash) {
    DIO_EACH (part, plan->body)
        if (*part == index)
            return false;
    bool any_casts = false;
    for (size_t i = 0; i < instance->clusters->mesh->surfaces.count; i++) {
        const dio_surface *surface = &instance->surfaces[i];
        any_casts |= dio_surface_casts_shadows(surface);
        if (surface->blend == DIO_BLEND_KEY && surface->image)
            *images_hash = dio_hash_step(*images_hash, surface->image->revision + surface->image->stale);
    }
    return any_casts;
}

/* Leaves in the pass the instances that cast into its view. Returns whether the map is out of date. */
static bool choose_casters(const dio_shadow_plan *plan, dio_pass *pass, dio_shadow_map *map) {
    uint64_t stamps = 0, old_hash = map->hash;
    map->view_hash = hash_of_view(&pass->view);
    dio_filter_instances(pass->frame, &pass->view, &pass->seen);
    size_t kept = 0;
    DIO_EACH (seen, pass->seen) {
        const dio_instance *instance = &pass->frame->instances[seen->value];
        if (casts(plan, instance, seen->value, &map->view_hash)) {
            stamps = dio_hash_step(stamps + 1, instance->stamp);
            pass->seen.items[kept++] = *seen;
        }
    }
    pass->seen.count = kept;
    map->hash = dio_hash_step(map->view_hash, stamps);
    return map->hash != old_hash;
}

static void make_room(dio_light_maps *maps) {
    const dio_shadow *shadow = &maps->plan.shadow;
    if (maps->size == shadow->size && maps->capacity >= shadow->map_count)
        return;
    size_t texels = (size_t)shadow->size * shadow->size;
    free(maps->depths);
    maps->size = shadow->size;
    maps->capacity =
        shadow->kind == DIO_SHADOW_CONE ? 1 : DIO_MAX_SHADOW_MAPS; /* an unused one is never touched */
    maps->depths = dio_allocate_aligned(sizeof(float) *
                                        (texels * maps->capacity + (size_t)shadow->size * DIO_SHADOW_BORDER));
    for (int i = 0; i < maps->capacity; i++)
        maps->maps[i] = (dio_shadow_map){.depths = maps->depths + texels * i};
}

static void draw_maps(dio_light_maps *maps, dio_pass *pass, dio_map_drawer *draw, void *context) {
    dio_shadow_plan *plan = &maps->plan;
    make_room(maps);
    plan->shadow.depths = maps->depths;
    for (int i = 0; i < plan->shadow.map_count; i++) {
        pass->view = plan->views[i];
        pass->shadow_map = &maps->maps[i];
        if (plan->is_seen[i] && choose_casters(plan, pass, pass->shadow_map))
            draw(context);
    }
}

static void list_casters(dio_casters *casters, const dio_frame *frame) {
    casters->frame = frame;
    casters->bounds = DIO_EMPTY_BOX;
    dio_filter_instances(frame, NULL, &casters->list);
    DIO_EACH (caster, casters->list)
        casters->bounds = dio_box_join(casters->bounds, frame->instances[caster->value].box);
}

void dio_shadows_update(dio_shadows *shadows, dio_pass *pass, const dio_camera *camera, const dio_view *view,
                        dio_view_light *lights, dio_map_drawer *draw, void *context) {
    const dio_frame *frame = pass->frame;
    size_t casting = 0;
    for (size_t i = 0; i < frame->light_count; i++)
        casting += frame->lights[i].casts_shadows;
    if (!casting)
        return;
    list_casters(&shadows->casters, frame);
    shadows->casters.camera = camera;
    while (shadows->by_light.count < casting)
        DIO_PUSH(shadows->by_light, DIO_NEW(dio_light_maps, 1));
    float frustum[DIO_FRUSTUM_PLANES][4];
    dio_view_frustum(view, dio_view_rect(view), frustum);

    for (size_t i = 0, slot = 0; i < frame->light_count && shadows->casters.list.count; i++) {
        if (!frame->lights[i].casts_shadows)
            continue;
        dio_light_maps *maps = shadows->by_light.items[slot++];
        if (!dio_light_reaches(&lights[i], frustum))
            continue;
        dio_plan_shadow(&maps->plan, &frame->lights[i], &shadows->casters, view, casting > MANY_LIGHTS);
        draw_maps(maps, pass, draw, context);
        lights[i].shadow = &maps->plan.shadow;
    }
}

void dio_shadows_free(dio_shadows *shadows) {
    DIO_EACH (maps, shadows->by_light) {
        DIO_FREE((*maps)->plan.body);
        free((*maps)->depths);
        free(*maps);
    }
    DIO_FREE(shadows->by_light);
    dio_sorter_free(&shadows->casters.list);
}

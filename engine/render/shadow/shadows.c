#include "render/shadow/shadows.h"

#include "base/hash.h"
#include "base/sort.h"
#include "render/frame/filter.h"

enum {
    MOST_IDLE_BYTES = 128 << 20, /* of maps that the view in hand does not use */
    SPARE_ROWS = 8,              /* which a look-up may read past the last map */
};

/* One light's maps at one size. */
typedef struct dio_light_maps {
    uint64_t key, last_turn;
    size_t bytes;
    dio_shadow_plan plan;
    dio_shadow_texels texels;
    dio_shadow_map maps[DIO_MAX_SHADOW_MAPS];
} dio_light_maps;

/* There is room for as many as the light can have. The pages of an unused one are never touched. */
static int most_maps(const dio_shadow *shadow) {
    return shadow->kind == DIO_SHADOW_CONE ? 1 : DIO_MAX_SHADOW_MAPS;
}

static size_t words_at_level(const dio_shadow *shadow, int level) {
    return dio_shadow_index(shadow, level, most_maps(shadow), 0, SPARE_ROWS);
}

static void *take_words(float *block, size_t *taken, size_t count) {
    size_t first = *taken;
    *taken += (count + 15) / 16 * 16;
    return block ? block + first : NULL;
}

/* Returns the words that it takes; `block` may be NULL. Sharing one keeps the small levels in large pages. */
static size_t lay_out_texels(const dio_shadow *shadow, float *block, dio_shadow_texels *texels) {
    size_t taken = 0;
    texels->depths = take_words(block, &taken, words_at_level(shadow, 0));
    texels->slopes = take_words(block, &taken, words_at_level(shadow, 0));
    for (int i = 0; i < shadow->level_count; i++) {
        float **arrays[] = {&texels->levels[i].nearest, &texels->levels[i].farthest, &texels->levels[i].mean};
        for (size_t k = 0; k < DIO_COUNT(arrays); k++)
            *arrays[k] = take_words(block, &taken, words_at_level(shadow, i + 1));
    }
    float **cells[] = {&texels->silhouettes.nearest, &texels->silhouettes.farthest,
                       &texels->penumbras.nearest, &texels->penumbras.farthest};
    for (size_t k = 0; shadow->level_count && k < DIO_COUNT(cells); k++)
        *cells[k] = take_words(block, &taken, dio_cell_index(shadow, most_maps(shadow), 0, 0));
    return taken;
}

static void allocate_texels(dio_light_maps *maps, bool has_tints) {
    const dio_shadow *shadow = &maps->plan.shadow;
    dio_shadow_texels *texels = &maps->texels;
    maps->bytes = sizeof(float) * lay_out_texels(shadow, NULL, texels);
    lay_out_texels(shadow, dio_allocate_aligned(maps->bytes), texels);
    if (has_tints) { /* in small pages, since few are touched */
        texels->tints = DIO_NEW(int32_t, words_at_level(shadow, 0));
        texels->tint_depths = DIO_NEW(float, words_at_level(shadow, 0));
        maps->bytes += 2 * sizeof(float) * words_at_level(shadow, 0);
    }
    for (int i = 0; i < DIO_MAX_SHADOW_MAPS; i++)
        maps->maps[i] =
            (dio_shadow_map){.shadow = shadow, .number = i, .tile_bits = __builtin_ctz(DIO_TILE_SIZE)};
}

static void free_maps(dio_light_maps *maps) {
    free(maps->texels.depths);
    free(maps->texels.tints);
    free(maps->texels.tint_depths);
    free(maps);
}

/* All that decides the memory of a light's maps, and which light they are likely to be up to date for. */
static uint64_t key_of(const dio_shadow_need *need, size_t camera_number, bool has_tints) {
    uint64_t words[] = {need->light,   need->kind, (uint64_t)need->size,
                        need->is_soft, has_tints,  need->kind == DIO_SHADOW_NESTED ? camera_number : 0};
    uint64_t key = 0;
    for (size_t i = 0; i < DIO_COUNT(words); i++)
        key = dio_hash_step(key + 1, words[i]);
    return key;
}

static int by_key(const void *left, const void *right) {
    const dio_light_maps *a = *(dio_light_maps *const *)left, *b = *(dio_light_maps *const *)right;
    return (a->key > b->key) - (a->key < b->key);
}

static int latest_first(const void *left, const void *right) {
    const dio_light_maps *a = *(dio_light_maps *const *)left, *b = *(dio_light_maps *const *)right;
    return (a->last_turn < b->last_turn) - (a->last_turn > b->last_turn);
}

static void sort_store(dio_shadows *shadows, int (*order)(const void *, const void *)) {
    dio_stable_sort((void *)shadows->store.items, shadows->store.count, sizeof(dio_light_maps *), order);
}

/* Drops the maps that were used longest ago. */
static void trim_store(dio_shadows *shadows) {
    sort_store(shadows, latest_first);
    size_t idle_bytes = 0, kept = 0;
    DIO_EACH (maps, shadows->store) {
        idle_bytes += (*maps)->last_turn == shadows->turn ? 0 : (*maps)->bytes;
        if (idle_bytes > MOST_IDLE_BYTES)
            free_maps(*maps);
        else
            shadows->store.items[kept++] = *maps;
    }
    shadows->store.count = kept;
}

/* Gives each need its maps, of which the new ones have no texels yet. The store is kept in order of key. */
static void find_maps(dio_shadows *shadows, size_t camera_number) {
    size_t sorted = shadows->store.count;
    shadows->turn++;
    DIO_EACH (need, shadows->needs) {
        dio_light_maps wanted, *to_wanted = &wanted, **found = NULL;
        wanted.key = key_of(need, camera_number, shadows->casters.has_tints);
        if (sorted)
            found = (dio_light_maps **)bsearch((const void *)&to_wanted, (const void *)shadows->store.items,
                                               sorted, sizeof(dio_light_maps *), by_key);
        need->maps = found ? *found : DIO_NEW(dio_light_maps, 1);
        need->maps->key = wanted.key;
        need->maps->last_turn = shadows->turn;
        if (!found)
            DIO_PUSH(shadows->store, need->maps);
    }
    if (shadows->store.count > sorted) {
        trim_store(shadows);
        sort_store(shadows, by_key);
    }
}

static uint64_t hash_of_view(const dio_view *view) {
    float numbers[19] = {view->focal, view->far_distance, view->depth_origin};
    for (int i = 0; i < 12; i++)
        numbers[3 + i] = (float)(i < 9 ? view->axes[i / 3][i % 3] : view->eye[i - 9]);
    for (int i = 0; i < 4; i++)
        numbers[15 + i] = (float)view->clip_plane[i];
    return dio_hash_floats(1, numbers, DIO_COUNT(numbers));
}

typedef struct casting_surfaces {
    bool any, has_tints;
    uint64_t images_hash; /* an image can change a map while no instance does */
} casting_surfaces;

static casting_surfaces examine_surfaces(const dio_instance *instance) {
    casting_surfaces found = {0};
    for (size_t i = 0; i < instance->clusters->mesh->surfaces.count; i++) {
        const dio_surface *surface = &instance->surfaces[i];
        dio_casting casting = dio_casting_of(surface);
        found.any |= casting != DIO_CASTS_NOTHING;
        found.has_tints |= casting == DIO_CASTS_TINT;
        if (casting > DIO_CASTS_SOLID && surface->image)
            found.images_hash =
                dio_hash_step(found.images_hash + 1, surface->image->revision + surface->image->stale);
    }
    return found;
}

/* Leaves in the pass the instances that cast into its view. Returns whether the map is out of date. */
static bool choose_casters(const dio_casters *casters, dio_pass *pass, dio_shadow_map *map) {
    uint64_t view_hash = hash_of_view(&pass->view), stamps = 0, old_hash = map->hash;
    /* A distant light's maps also depend on which instances hold the viewer. */
    uint64_t scene_hash = dio_hash_step(view_hash, casters->hash);
    if (pass->view.parallel)
        scene_hash = dio_hash_floats(scene_hash, pass->viewer.raw, 3);
    if (scene_hash == map->scene_hash)
        return false;
    map->scene_hash = scene_hash;

    dio_filter_instances(pass->frame, &pass->view, &pass->seen);
    size_t kept = 0;
    DIO_EACH (seen, pass->seen) {
        const dio_instance *instance = &pass->frame->instances[seen->value];
        casting_surfaces surfaces = examine_surfaces(instance);
        if (!surfaces.any)
            continue;
        if (surfaces.images_hash)
            view_hash = dio_hash_step(view_hash, surfaces.images_hash);
        stamps = dio_hash_step(stamps + 1, dio_caster_stamp(pass, instance));
        pass->seen.items[kept++] = *seen;
    }
    pass->seen.count = kept;
    map->view_hash = view_hash;
    map->hash = dio_hash_step(view_hash, stamps);
    return map->hash != old_hash;
}

void dio_shadows_begin_frame(dio_shadows *shadows, const dio_frame *frame) {
    dio_casters *casters = &shadows->casters;
    casters->frame = frame;
    casters->bounds = DIO_EMPTY_BOX;
    casters->list.count = 0;
    casters->hash = 0;
    casters->has_tints = false;
    bool is_needed = false;
    for (size_t i = 0; i < frame->light_count; i++)
        is_needed |= frame->lights[i].casts_shadows;
    if (is_needed)
        dio_filter_instances(frame, NULL, &casters->list);
    DIO_EACH (caster, casters->list) {
        const dio_instance *instance = &frame->instances[caster->value];
        casting_surfaces surfaces = examine_surfaces(instance);
        casters->bounds = dio_box_join(casters->bounds, instance->box);
        casters->hash =
            dio_hash_step(dio_hash_step(casters->hash + 1, instance->stamp), surfaces.images_hash);
        casters->has_tints |= surfaces.has_tints;
    }
}

void dio_shadows_update(dio_shadows *shadows, dio_pass *pass, const dio_camera *camera, size_t camera_number,
                        const dio_view *view, dio_view_light *lights, dio_map_drawer *draw, void *context) {
    dio_casters *casters = &shadows->casters;
    if (!casters->list.count)
        return;
    casters->camera = camera;
    pass->viewer = camera->position;
    DIO_RESERVE(shadows->needs, pass->frame->light_count);
    shadows->needs.count = dio_list_shadow_needs(casters, view, lights, shadows->needs.items);
    find_maps(shadows, camera_number);

    DIO_EACH (need, shadows->needs) {
        dio_light_maps *maps = need->maps;
        dio_shadow_plan *plan = &maps->plan;
        dio_plan_shadow(plan, need, casters, view);
        if (!maps->bytes)
            allocate_texels(maps, casters->has_tints);
        plan->shadow.texels = maps->texels;
        plan->shadow.maps = maps->maps;
        for (int i = 0; i < plan->shadow.map_count; i++) {
            pass->view = plan->views[i];
            pass->shadow_map = &maps->maps[i];
            if (plan->is_seen[i] && choose_casters(casters, pass, pass->shadow_map))
                draw(context);
        }
        lights[need->light].shadow = &plan->shadow;
    }
}

void dio_shadows_free(dio_shadows *shadows) {
    DIO_EACH (maps, shadows->store)
        free_maps(*maps);
    DIO_FREE(shadows->store);
    DIO_FREE(shadows->needs);
    dio_sorter_free(&shadows->casters.list);
}

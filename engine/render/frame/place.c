#include "render/frame/place.h"

#include "base/budget.h"
#include "base/hash.h"
#include "render/clusters/map_visibility.h"

typedef DIO_ARRAY(char) cache_memory;

typedef struct dio_instance_cache {
    dio_clusters posed;
    cache_memory posed_rows, baked;
    uint64_t posed_hash, baked_hash;
} dio_instance_cache;

/* Light is baked in world space, so that it does not depend on where the camera then was. */
static const dio_view world_view = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

void dio_instance_caches_update(dio_instance_caches *caches, const dio_frame *frame) {
    uint64_t hash = 0;
    caches->fixed_lights.count = 0;
    for (size_t i = 0; i < frame->light_count; i++) {
        dio_view_light light = dio_light_in_view(&frame->lights[i], &world_view);
        if (!light.bakes)
            continue;
        DIO_PUSH(caches->fixed_lights, light);
        hash = dio_hash_floats(dio_hash_step(hash, light.kind), light.position, 3);
        hash = dio_hash_floats(dio_hash_floats(hash, light.backward, 3), light.colour, 3);
        hash = dio_hash_floats(hash, &light.range, 1);
    }
    caches->fixed_lights_hash = hash;
}

void dio_instance_caches_free(dio_instance_caches *caches) {
    DIO_EACH (slot, caches->by_instance)
        if (*slot) {
            DIO_FREE((*slot)->posed.clusters);
            DIO_FREE((*slot)->posed.groups);
            DIO_FREE((*slot)->posed_rows);
            DIO_FREE((*slot)->baked);
            free(*slot);
        }
    DIO_FREE(caches->by_instance);
    DIO_FREE(caches->fixed_lights);
}

static bool takes_baked_light(const dio_pass *pass, const dio_instance_caches *caches,
                              const dio_instance *instance) {
    return caches->fixed_lights.count && pass->target && instance->still && !instance->pose;
}

static bool needs_cache(const dio_pass *pass, const dio_instance_caches *caches,
                        const dio_instance *instance) {
    return instance->pose || takes_baked_light(pass, caches, instance);
}

static bool is_placed_early(const dio_pass *pass, const dio_instance_caches *caches,
                            const dio_instance *instance) {
    return needs_cache(pass, caches, instance) || instance->clusters->groups.count > DIO_RUN_GROUPS;
}

static void make_cache(dio_instance_caches *caches, size_t index) {
    while (caches->by_instance.count <= index)
        DIO_PUSH(caches->by_instance, NULL);
    if (!caches->by_instance.items[index])
        caches->by_instance.items[index] = DIO_NEW(dio_instance_cache, 1);
}

static void ready_textures(const dio_instance *instance) {
    for (size_t i = 0; i < instance->clusters->mesh->surfaces.count; i++)
        dio_surface_prepare_textures(&instance->surfaces[i]);
}

static void add_to_runs(dio_pass *pass, uint32_t placement, const dio_clusters *clusters,
                        uint32_t first_bin) {
    for (uint32_t group = 0; group < clusters->groups.count; group += DIO_RUN_GROUPS) {
        uint32_t count = DIO_MIN((uint32_t)clusters->groups.count - group, DIO_RUN_GROUPS);
        if (!pass->runs.count || DIO_LAST(pass->runs).group_count + count > DIO_RUN_GROUPS)
            DIO_PUSH(pass->runs, (dio_run){.placement = placement,
                                           .group = group,
                                           .first_bin = first_bin + clusters->groups.items[group].first});
        DIO_LAST(pass->runs).last_placement = placement;
        DIO_LAST(pass->runs).group_count += count;
    }
}

const uint16_t *dio_potentially_visible(const dio_instance *instance, vec3s eye) {
    if (!instance->map)
        return NULL;
    eye = glms_mat4_mulv3(glms_mat4_inv(instance->world), eye, 1);
    return glms_vec3_isvalid(eye) ? dio_map_potentially_visible(instance->map, instance->clusters, eye)
                                  : NULL;
}

/* The bins are one block, which a script pays for if its instances take most of it. If it cannot, nothing is
 * drawn and the frame fails. */
static void reserve_bins(dio_pass *pass, size_t count) {
    if (count + DIO_ROW_PADDING <= pass->top_lefts.capacity && count <= pass->bins.capacity)
        return;
    dio_budget *payer = NULL;
    size_t paid_for = 0;
    DIO_EACH (seen, pass->seen) {
        const dio_instance *instance = &pass->frame->instances[seen->value];
        dio_budget *owner = dio_budget_of(instance->surfaces);
        payer = owner ? owner : payer;
        paid_for += owner ? instance->clusters->clusters.count : 0;
    }
    payer = paid_for > count / 2 ? payer : NULL;
    if (!dio_budget_allows(payer, count * sizeof *pass->bins.items)) {
        pass->seen.count = pass->placements.count = pass->runs.count = pass->placed_early.count = 0;
        return;
    }
    if (count > UINT32_MAX)
        dio_out_of_memory();
    dio_budget *before = dio_budget_use(payer);
    DIO_RESERVE(pass->bins, count);
    DIO_RESERVE(pass->top_lefts, count + DIO_ROW_PADDING);
    DIO_RESERVE(pass->bottom_rights, count + DIO_ROW_PADDING);
    dio_budget_use(before);
}

void dio_list_placements(dio_pass *pass, dio_instance_caches *caches) {
    DIO_RESIZE(pass->placements, pass->seen.count);
    DIO_RESIZE(pass->first_orders, pass->seen.count);
    pass->runs.count = pass->placed_early.count = 0;
    const dio_surface *readied = NULL;
    uint32_t order = 1; /* 0 is the background's */
    size_t bins = 0;
    for (uint32_t i = 0; i < pass->seen.count; i++) {
        const dio_instance *instance = &pass->frame->instances[pass->seen.items[i].value];
        const dio_clusters *clusters = instance->clusters;
        pass->first_orders.items[i] = order;
        if (needs_cache(pass, caches, instance))
            make_cache(caches, pass->seen.items[i].value);
        if (is_placed_early(pass, caches, instance))
            DIO_PUSH(pass->placed_early, i);
        if (instance->map)
            pass->placements.items[i].potentially_visible =
                pass->target && pass->uses_pvs ? dio_potentially_visible(instance, pass->pvs_eye) : NULL;
        if (instance->surfaces != readied)
            ready_textures(instance);
        readied = instance->surfaces;

        add_to_runs(pass, i, clusters, (uint32_t)bins);
        order += (uint32_t)clusters->mesh->polygons.count;
        bins += clusters->clusters.count;
    }
    reserve_bins(pass, bins);
}

/* The cofactors of a matrix are its inverse transpose times its determinant, and still make sense
 * when a scale of zero leaves it with no inverse. */
void dio_place_in_view(dio_placement *placement, const dio_view *view) {
    double m[3][4], cofactors[3][3], squares = 0, own_squares = 0;
    dio_view_matrix(view, &placement->instance->world, m);
#pragma GCC unroll 9
    for (int k = 0; k < 9; k++) {
        int i = k / 3, j = k % 3, i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
        cofactors[i][j] = m[i1][j1] * m[i2][j2] - m[i1][j2] * m[i2][j1];
        squares += cofactors[i][j] * cofactors[i][j];
        own_squares += m[i][j] * m[i][j];
    }
    double determinant = m[0][0] * cofactors[0][0] + m[0][1] * cofactors[0][1] + m[0][2] * cofactors[0][2];
    double even_scale_squared = own_squares / 3, even_volume = even_scale_squared * sqrt(even_scale_squared);
    placement->flattened = !(fabs(determinant) > 1e-12 * even_volume);
    placement->mirrored = determinant < 0 && !placement->flattened;
    placement->bends_normals =
        !(fabs(determinant) > (1 - 1e-8) * even_volume); /* only an even scale reaches it */

    double normal_scale = squares > 0 ? (placement->mirrored ? -1 : 1) * sqrt(3 / squares) : 0;
    const double eye[3] = {view->parallel ? 0 : -m[0][3], view->parallel ? 0 : -m[1][3],
                           view->parallel ? -1 : -m[2][3]};
    double inverse = placement->flattened ? 0 : 1 / determinant;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++)
            placement->to_view[i][j] = (float)m[i][j];
        for (int j = 0; j < 3; j++)
            placement->normal_to_view[i][j] = (float)(cofactors[i][j] * normal_scale);
        placement->eye[i] =
            (float)((cofactors[0][i] * eye[0] + cofactors[1][i] * eye[1] + cofactors[2][i] * eye[2]) *
                    inverse);
    }
    placement->eye[3] = view->parallel ? 0 : 1;
}

/* Makes room in an instance's cache, at the cost of any script that shows it. If the script cannot pay,
 * the frame fails. */
static bool reserve(cache_memory *memory, size_t bytes, const dio_instance *instance) {
    if (bytes <= memory->capacity)
        return true;
    dio_budget *payer = dio_budget_of(instance->surfaces);
    if (!dio_budget_allows(payer, bytes))
        return false;
    dio_budget *before = dio_budget_use(payer);
    DIO_RESERVE(*memory, bytes);
    dio_budget_use(before);
    return true;
}

/* Gives a row of a posed cluster a place of its own, or with no `room` only counts it. */
static void lay_out_row(float **rows, size_t count, int entries, float *room, size_t *used) {
    if (!*rows)
        return;
    if (room)
        *rows = room + *used;
    *used += count * dio_row_length(entries);
}

static size_t lay_out_rows(dio_clusters *posed, float *room) {
    size_t used = 0;
    DIO_EACH (cluster, posed->clusters) {
        lay_out_row(&cluster->positions, 3, cluster->vertex_count, room, &used);
        lay_out_row(&cluster->normals, 3, cluster->vertex_count, room, &used);
        lay_out_row(&cluster->tangents, 4, cluster->vertex_count, room, &used);
        lay_out_row(&cluster->face_normals, 3, cluster->triangle_count, room, &used);
    }
    return used;
}

static const dio_clusters *posed_clusters(const dio_pass *pass, dio_instance_cache *cache,
                                          const dio_instance *instance) {
    const dio_clusters *rest = instance->clusters;
    dio_clusters *posed = &cache->posed;
    uint64_t hash = dio_hash_step(dio_hash_step(instance->stamp, (uintptr_t)rest), rest->mesh->revision);
    if (cache->posed_hash == hash)
        return posed;
    cache->posed_hash = 0;
    posed->mesh = rest->mesh;
    dio_budget *before = dio_budget_use(dio_budget_of(instance->surfaces));
    DIO_RESIZE(posed->clusters, rest->clusters.count);
    DIO_RESIZE(posed->groups, rest->groups.count);
    dio_budget_use(before);
    memcpy(posed->clusters.items, rest->clusters.items, rest->clusters.count * sizeof *rest->clusters.items);
    memcpy(posed->groups.items, rest->groups.items, rest->groups.count * sizeof *rest->groups.items);
    size_t floats = lay_out_rows(posed, NULL) + DIO_CLUSTER_VERTICES; /* a look-up reads a whole table */
    if (!reserve(&cache->posed_rows, floats * sizeof(float), instance))
        return rest;
    cache->posed_hash = hash;
    lay_out_rows(posed, (float *)cache->posed_rows.items);
    pass->kernels->deform(instance, posed);
    return posed;
}

static const int32_t *baked_light(const dio_pass *pass, const dio_instance_caches *caches,
                                  dio_instance_cache *cache, const dio_instance *instance) {
    uint64_t hash = dio_hash_step(dio_hash_step(caches->fixed_lights_hash, instance->stamp),
                                  (uintptr_t)instance->clusters);
    if (cache->baked_hash != hash) {
        size_t values = instance->clusters->clusters.count * DIO_BAKED_PER_CLUSTER;
        if (!reserve(&cache->baked, values * sizeof(int32_t), instance))
            return NULL;
        cache->baked_hash = hash;
        dio_placement in_world = {.instance = instance, .clusters = instance->clusters};
        dio_place_in_view(&in_world, &world_view);
        pass->kernels->bake(&in_world, caches->fixed_lights.items, caches->fixed_lights.count,
                            (int32_t *)cache->baked.items);
    }
    return (int32_t *)cache->baked.items;
}

void dio_place_instance(dio_pass *pass, const dio_instance_caches *caches, size_t index) {
    uint32_t number = pass->seen.items[index].value;
    const dio_instance *instance = &pass->frame->instances[number];
    dio_placement *placement = &pass->placements.items[index];
    placement->instance = instance;
    placement->surfaces = instance->surfaces;
    placement->probe = instance->probe;
    placement->first_order = pass->first_orders.items[index];
    placement->clusters = instance->pose ? posed_clusters(pass, caches->by_instance.items[number], instance)
                                         : instance->clusters;
    placement->baked = takes_baked_light(pass, caches, instance)
                           ? baked_light(pass, caches, caches->by_instance.items[number], instance)
                           : NULL;
    dio_place_in_view(placement, &pass->view);
}

void dio_place_run(dio_pass *pass, const dio_instance_caches *caches, const dio_run *run) {
    for (uint32_t i = run->placement; i <= run->last_placement; i++)
        if (!is_placed_early(pass, caches, &pass->frame->instances[pass->seen.items[i].value]))
            dio_place_instance(pass, caches, i);
}

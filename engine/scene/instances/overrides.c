#include "scene/instances/overrides.h"

#include "asset/material/surface_fields.h"
#include "base/budget.h"

void dio_overrides_destroy(dio_overrides *cache) {
    dio_table_free(&cache->overrides);
    dio_table_free(&cache->drawables);
    free(cache);
}

dio_override *dio_override_get(dio_overrides *cache, const dio_surface *surface) {
    if (!surface || !surface->given)
        return NULL;
    uint64_t hash = dio_surface_hash(surface);
    for (dio_link *link = dio_table_chain(&cache->overrides, hash); link; link = link->next)
        if (link->hash == hash && dio_surface_equals(&((dio_override *)link)->surface, surface))
            return dio_override_retain((dio_override *)link);

    dio_override *override = DIO_NEW(dio_override, 1);
    dio_surface_overlay(&override->surface, surface);
    dio_surface_retain(&override->surface);
    dio_table_add(&cache->overrides, &override->link, hash);
    return dio_override_retain(override);
}

dio_override *dio_override_combine(dio_overrides *cache, dio_override *under, dio_override *over) {
    if (!under || !over)
        return dio_override_retain(under ? under : over);
    dio_surface both = under->surface;
    dio_surface_overlay(&both, &over->surface);
    dio_budget *payer = dio_budget_of(over);
    dio_budget *before = dio_budget_use(payer ? payer : dio_budget_of(under));
    dio_override *combined = dio_override_get(cache, &both);
    dio_budget_use(before);
    return combined;
}

dio_override *dio_override_retain(dio_override *override) {
    if (override)
        override->references++;
    return override;
}

void dio_override_release(dio_overrides *cache, dio_override *override) {
    if (!override || --override->references)
        return;
    dio_table_remove(&cache->overrides, &override->link);
    dio_surface_release(&override->surface);
    free(override);
}

dio_drawable *dio_drawable_get(dio_overrides *cache, dio_drawable_key key) {
    uint64_t hash = ((uintptr_t)key.mesh * 31 + (uintptr_t)key.skin) * 31 + (uintptr_t)key.override;
    dio_link *link = dio_table_chain(&cache->drawables, hash);
    while (link && !dio_drawable_is((dio_drawable *)link, key))
        link = link->next;

    dio_drawable *drawable = (dio_drawable *)link;
    if (!drawable) {
        drawable = DIO_NEW(dio_drawable, 1);
        drawable->key = key;
        dio_mesh_retain(key.mesh);
        dio_override_retain(key.override);
        dio_table_add(&cache->drawables, &drawable->link, hash);
    }
    drawable->references++;
    return drawable;
}

void dio_drawable_release(dio_overrides *cache, dio_drawable *drawable) {
    if (!drawable || --drawable->references)
        return;
    dio_table_remove(&cache->drawables, &drawable->link);
    dio_override_release(cache, drawable->key.override);
    dio_mesh_release(drawable->key.mesh);
    free(drawable->surfaces);
    free(drawable);
}

void dio_drawable_prepare(dio_drawable *drawable, dio_pool *pool) {
    if (dio_drawable_is_ready(drawable))
        return;
    dio_mesh *mesh = drawable->key.mesh;
    const dio_surface *own = drawable->key.skin ? drawable->key.skin : mesh->surfaces.items;
    const dio_surface *over = drawable->key.override ? &drawable->key.override->surface : NULL;

    /* A script pays for what its node, mesh or override needs. If it cannot, the frame fails. The renderer
     * charges its copies for an instance to whoever paid for the surfaces. */
    dio_budget *payer = drawable->key.payer ? drawable->key.payer : dio_budget_of(mesh);
    dio_budget *before = dio_budget_use(payer);
    free(drawable->surfaces);
    drawable->surfaces = DIO_NEW(dio_surface, mesh->surfaces.count);
    for (size_t i = 0; i < mesh->surfaces.count; i++)
        drawable->surfaces[i] = dio_surface_resolve(&own[i], over);

    payer = payer ? payer : dio_budget_of(drawable->key.override);
    dio_budget_use(payer);
    drawable->clusters = dio_budget_allows(payer, 0) ? dio_mesh_clusters(mesh, over, pool) : NULL;
    dio_budget_use(before);
    drawable->revision = mesh->revision;
}

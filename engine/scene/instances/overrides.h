/* overrides.h: surface overrides, and meshes made ready to draw with them (drawables). Each is kept
 * once, however many nodes share it.
 *
 * Both are counted, and whatever returns one gives a new reference. A NULL override changes nothing. */
#pragma once
#include "render/clusters/clusters.h"
#include "scene/instances/table.h"

typedef struct dio_override {
    dio_link link;
    dio_surface surface;
    size_t references;
} dio_override;

typedef struct dio_drawable_key {
    dio_mesh *mesh;
    const dio_surface *skin; /* in place of the mesh's own surfaces, or NULL */
    dio_override *override;
    struct dio_budget *payer; /* of the script that shows it, or NULL */
} dio_drawable_key;

typedef struct dio_drawable {
    dio_link link;
    dio_drawable_key key;
    size_t references;

    /* What an instance needs, as of that revision of the mesh. */
    const dio_clusters *clusters;
    dio_surface *surfaces;
    uint32_t revision;
} dio_drawable;

typedef struct dio_overrides {
    dio_table overrides, drawables;
} dio_overrides;

/* Once every reference has been released. */
void dio_overrides_destroy(dio_overrides *cache);

/* The surface may be NULL. */
dio_override *dio_override_get(dio_overrides *cache, const dio_surface *surface);
/* `over` laid on `under`. */
dio_override *dio_override_combine(dio_overrides *cache, dio_override *under, dio_override *over);
dio_override *dio_override_retain(dio_override *override);
void dio_override_release(dio_overrides *cache, dio_override *override);

dio_drawable *dio_drawable_get(dio_overrides *cache, dio_drawable_key key);
void dio_drawable_release(dio_overrides *cache, dio_drawable *drawable);
/* Makes its clusters and surfaces, unless they are up to date. */
void dio_drawable_prepare(dio_drawable *drawable, dio_pool *pool);

static inline bool dio_drawable_is(const dio_drawable *drawable, dio_drawable_key key) {
    return drawable && drawable->key.mesh == key.mesh && drawable->key.skin == key.skin &&
           drawable->key.override == key.override && drawable->key.payer == key.payer;
}

static inline bool dio_drawable_is_ready(const dio_drawable *drawable) {
    return drawable->surfaces && drawable->revision == drawable->key.mesh->revision;
}

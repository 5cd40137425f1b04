/* wardrobe.h: surface overrides, and meshes dressed in them, each kept once however many nodes wear it.
 *
 * Both are counted, and whatever returns one gives a new reference. A NULL look overrides nothing. */
#pragma once
#include "render/clusters/clusters.h"
#include "scene/table.h"

typedef struct dio_look {
    dio_link link;
    dio_surface surface;
    size_t references;
} dio_look;

typedef struct dio_outfit {
    dio_link link;
    dio_mesh *mesh;
    const dio_surface *skin; /* in place of the mesh's own surfaces, or NULL */
    dio_look *look;
    size_t references;

    /* What an instance needs, as of that revision of the mesh. */
    const dio_clusters *clusters;
    dio_surface *surfaces;
    uint32_t revision;
} dio_outfit;

typedef struct dio_wardrobe {
    dio_table looks, outfits;
} dio_wardrobe;

/* The surface may be NULL. */
dio_look *dio_look_get(dio_wardrobe *wardrobe, const dio_surface *surface);
/* `over` laid on `under`. */
dio_look *dio_look_combine(dio_wardrobe *wardrobe, dio_look *under, dio_look *over);
dio_look *dio_look_retain(dio_look *look);
void dio_look_release(dio_wardrobe *wardrobe, dio_look *look);

dio_outfit *dio_outfit_get(dio_wardrobe *wardrobe, dio_mesh *mesh, const dio_surface *skin, dio_look *look);
void dio_outfit_release(dio_wardrobe *wardrobe, dio_outfit *outfit);
/* Makes its clusters and surfaces, unless they are up to date. */
void dio_outfit_prepare(dio_outfit *outfit, dio_pool *pool);

static inline bool dio_outfit_is(const dio_outfit *outfit, const dio_mesh *mesh, const dio_surface *skin,
                                 const dio_look *look) {
    return outfit && outfit->mesh == mesh && outfit->skin == skin && outfit->look == look;
}

static inline bool dio_outfit_is_ready(const dio_outfit *outfit) {
    return outfit->surfaces && outfit->revision == outfit->mesh->revision;
}

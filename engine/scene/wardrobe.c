#include "scene/wardrobe.h"

#include "asset/material/surface_fields.h"

dio_look *dio_look_get(dio_wardrobe *wardrobe, const dio_surface *surface) {
    if (!surface || !surface->given)
        return NULL;
    uint64_t hash = dio_surface_hash(surface);
    for (dio_link *link = dio_table_chain(&wardrobe->looks, hash); link; link = link->next)
        if (link->hash == hash && dio_surface_equals(&((dio_look *)link)->surface, surface))
            return dio_look_retain((dio_look *)link);

    dio_look *look = DIO_NEW(dio_look, 1);
    dio_surface_overlay(&look->surface, surface);
    dio_surface_retain(&look->surface);
    dio_table_add(&wardrobe->looks, &look->link, hash);
    return dio_look_retain(look);
}

dio_look *dio_look_combine(dio_wardrobe *wardrobe, dio_look *under, dio_look *over) {
    if (!under || !over)
        return dio_look_retain(under ? under : over);
    dio_surface both = under->surface;
    dio_surface_overlay(&both, &over->surface);
    return dio_look_get(wardrobe, &both);
}

dio_look *dio_look_retain(dio_look *look) {
    if (look)
        look->references++;
    return look;
}

void dio_look_release(dio_wardrobe *wardrobe, dio_look *look) {
    if (!look || --look->references)
        return;
    dio_table_remove(&wardrobe->looks, &look->link);
    dio_surface_release(&look->surface);
    free(look);
}

dio_outfit *dio_outfit_get(dio_wardrobe *wardrobe, dio_mesh *mesh, const dio_surface *skin, dio_look *look) {
    uint64_t hash = ((uintptr_t)mesh * 31 + (uintptr_t)skin) * 31 + (uintptr_t)look;
    dio_link *link = dio_table_chain(&wardrobe->outfits, hash);
    while (link && !dio_outfit_is((dio_outfit *)link, mesh, skin, look))
        link = link->next;

    dio_outfit *outfit = (dio_outfit *)link;
    if (!outfit) {
        outfit = DIO_NEW(dio_outfit, 1);
        *outfit = (dio_outfit){.mesh = dio_mesh_retain(mesh), .skin = skin, .look = dio_look_retain(look)};
        dio_table_add(&wardrobe->outfits, &outfit->link, hash);
    }
    outfit->references++;
    return outfit;
}

void dio_outfit_release(dio_wardrobe *wardrobe, dio_outfit *outfit) {
    if (!outfit || --outfit->references)
        return;
    dio_table_remove(&wardrobe->outfits, &outfit->link);
    dio_look_release(wardrobe, outfit->look);
    dio_mesh_release(outfit->mesh);
    free(outfit->surfaces);
    free(outfit);
}

void dio_outfit_prepare(dio_outfit *outfit, dio_pool *pool) {
    if (dio_outfit_is_ready(outfit))
        return;
    dio_mesh *mesh = outfit->mesh;
    const dio_surface *own = outfit->skin ? outfit->skin : mesh->surfaces.items;
    const dio_surface *over = outfit->look ? &outfit->look->surface : NULL;

    free(outfit->surfaces);
    outfit->surfaces = DIO_NEW(dio_surface, mesh->surfaces.count);
    for (size_t i = 0; i < mesh->surfaces.count; i++)
        outfit->surfaces[i] = dio_surface_resolve(&own[i], over);
    outfit->clusters = dio_mesh_clusters(mesh, over, pool);
    outfit->revision = mesh->revision;
}

/* The scene as a whole: its life, clock, surroundings and materials. */
#include "scene/graph.h"

dio_scene *dio_scene_create(void) {
    dio_scene *scene = DIO_NEW(dio_scene, 1);
    DIO_PUSH(scene->records, (dio_record){.in_use = true});
    scene->environment.ambient = dio_vec3(0.2f, 0.2f, 0.2f);
    scene->framed = DIO_EMPTY_BOX;
    scene->width = 640;
    scene->height = 480;
    return scene;
}

void dio_scene_destroy(dio_scene *scene) {
    if (!scene)
        return;
    dio_graph_drop_transients(scene);
    for (uint32_t i = 1; i < scene->records.count; i++)
        if (scene->records.items[i].in_use)
            dio_graph_empty_record(scene, i);
    DIO_EACH (material, scene->materials)
        dio_surface_release(material);
    for (size_t i = 0; i < DIO_COUNT(scene->environment.background.images); i++)
        dio_texture_release(scene->environment.background.images[i]);

    dio_slots_free(&scene->slots);
    dio_table_free(&scene->usage_table);
    dio_table_free(&scene->wardrobe.looks);
    dio_table_free(&scene->wardrobe.outfits);
    dio_names_free(&scene->names);
    dio_names_free(&scene->material_names);
    dio_names_free(&scene->source_names);
    DIO_FREE(scene->records);
    DIO_FREE(scene->vacant);
    DIO_FREE(scene->dirty);
    DIO_FREE(scene->restless);
    DIO_FREE(scene->lights);
    DIO_FREE(scene->aimed);
    DIO_FREE(scene->animated);
    DIO_FREE(scene->maps);
    DIO_FREE(scene->usages);
    DIO_FREE(scene->transients);
    DIO_FREE(scene->loans);
    DIO_FREE(scene->frame_lights);
    DIO_FREE(scene->materials);
    DIO_FREE(scene->sources);
    free(scene);
}

/* Whatever drawing would decide about the moment now ending is decided here as well, so that a frame
 * comes out the same whether or not those before it were drawn. */
void dio_scene_advance(dio_scene *scene, double time) {
    dio_graph_drop_transients(scene);
    if (time == scene->time)
        return;
    dio_graph_remeasure(scene);
    dio_graph_aim(scene);
    dio_graph_compose(scene, true);
    dio_graph_prune(scene, &scene->lights);
    dio_graph_prune(scene, &scene->animated);
    dio_graph_rest(scene, time);

    scene->time = time;
    scene->first_fresh_serial = scene->next_serial;
    scene->poses_stale = true;
}

double dio_scene_time(const dio_scene *scene) {
    return scene->time;
}

dio_environment *dio_scene_environment(dio_scene *scene) {
    return &scene->environment;
}

void dio_scene_set_material(dio_scene *scene, const char *name, const dio_surface *surface) {
    dio_surface material = *surface;
    dio_surface_retain(&material);
    uint32_t index = dio_names_get(&scene->material_names, name);
    if (index == DIO_NOT_FOUND) {
        dio_names_set(&scene->material_names, name, (uint32_t)scene->materials.count);
        DIO_PUSH(scene->materials, material);
    } else {
        dio_surface_release(&scene->materials.items[index]);
        scene->materials.items[index] = material;
    }
}

const dio_surface *dio_scene_material(const dio_scene *scene, const char *name) {
    uint32_t index = dio_names_get(&scene->material_names, name);
    return index == DIO_NOT_FOUND ? NULL : &scene->materials.items[index];
}

const char *dio_scene_nearest_material(const dio_scene *scene, const char *name) {
    return dio_names_nearest(&scene->material_names, name);
}

size_t dio_scene_node_count(const dio_scene *scene) {
    return scene->records.count - 1 - scene->vacant.count;
}

dio_census dio_scene_census(dio_scene *scene) {
    dio_graph_remeasure(scene);
    dio_census census = {0};
    size_t *const counts[] = {[DIO_NODE_GROUP] = &census.groups,
                              [DIO_NODE_OBJECT] = &census.objects,
                              [DIO_NODE_LIGHT] = &census.lights,
                              [DIO_NODE_CAMERA] = &census.cameras};
    for (uint32_t i = 1; i < scene->records.count; i++) {
        const dio_record *record = &scene->records.items[i];
        if (!record->in_use || i == scene->supplied_camera.index)
            continue;
        ++*counts[record->kind];
        if (record->kind == DIO_NODE_OBJECT)
            census.triangles += record->usage->model->triangle_count;
    }
    return census;
}

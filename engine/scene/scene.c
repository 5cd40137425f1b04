/* The scene as a whole: its life, clock, surroundings and materials. */
#include "scene/camera/cameras.h"
#include "scene/instances/maps.h"
#include "scene/instances/objects.h"
#include "scene/instances/slots.h"
#include "scene/lights.h"
#include "scene/parts.h"
#include "scene/settings.h"

struct dio_named_materials {
    dio_names indices;
    DIO_ARRAY(dio_surface) surfaces;
};

dio_scene *dio_scene_create(void) {
    dio_scene *scene = DIO_NEW(dio_scene, 1);
    DIO_PUSH(scene->records, (dio_record){.in_use = true});
    scene->environment = (dio_surroundings){
        .ambient = glms_vec3_broadcast(DIO_USUAL_AMBIENT), .environment_strength = 1, .bounces = true};
    scene->slots = DIO_NEW(dio_slots, 1);
    scene->overrides = DIO_NEW(dio_overrides, 1);
    scene->objects = dio_objects_create();
    scene->lights = dio_lights_create();
    scene->cameras = dio_cameras_create();
    scene->maps = dio_maps_create();
    scene->sources = dio_sources_create();
    scene->materials = DIO_NEW(struct dio_named_materials, 1);
    return scene;
}

void dio_scene_destroy(dio_scene *scene) {
    if (!scene)
        return;
    dio_graph_drop_transients(scene);
    dio_override_release(scene->overrides, scene->records.items->override);
    dio_scene_set_environment(scene, NULL, NULL);
    for (uint32_t i = 1; i < scene->records.count; i++)
        if (scene->records.items[i].in_use)
            dio_graph_empty_record(scene, i);
    DIO_EACH (material, scene->materials->surfaces)
        dio_surface_release(material);
    for (size_t i = 0; i < DIO_COUNT(scene->environment.background.images); i++)
        dio_texture_release(scene->environment.background.images[i]);

    dio_names_free(&scene->materials->indices);
    DIO_FREE(scene->materials->surfaces);
    free(scene->materials);
    dio_slots_destroy(scene->slots);
    dio_overrides_destroy(scene->overrides);
    dio_objects_destroy(scene->objects);
    dio_lights_destroy(scene->lights);
    dio_cameras_destroy(scene->cameras);
    dio_maps_destroy(scene->maps);
    dio_sources_destroy(scene->sources);
    dio_names_free(&scene->names);
    dio_names_free(&scene->namesakes);
    DIO_FREE(scene->records);
    DIO_FREE(scene->vacant);
    DIO_FREE(scene->dirty);
    DIO_FREE(scene->awake);
    DIO_FREE(scene->aimed);
    DIO_FREE(scene->posed_parts);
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
    dio_cameras_supply(scene, true);
    dio_lights_prune(scene);
    dio_graph_sleep(scene, time);

    scene->time = time;
    scene->first_fresh_serial = scene->next_serial;
    dio_objects_advance(scene);
}

double dio_scene_time(const dio_scene *scene) {
    return scene->time;
}

dio_surroundings *dio_scene_surroundings(dio_scene *scene) {
    return &scene->environment;
}

void dio_scene_set_material(dio_scene *scene, const char *name, const dio_surface *surface) {
    dio_surface material = *surface;
    dio_surface_retain(&material);
    uint32_t index = dio_names_get(&scene->materials->indices, name);
    if (index == DIO_NOT_FOUND) {
        dio_names_set(&scene->materials->indices, name, (uint32_t)scene->materials->surfaces.count);
        DIO_PUSH(scene->materials->surfaces, material);
    } else {
        dio_surface_release(&scene->materials->surfaces.items[index]);
        scene->materials->surfaces.items[index] = material;
    }
}

const dio_surface *dio_scene_material(const dio_scene *scene, const char *name) {
    uint32_t index = dio_names_get(&scene->materials->indices, name);
    return index == DIO_NOT_FOUND ? NULL : &scene->materials->surfaces.items[index];
}

const char *dio_scene_nearest_material(const dio_scene *scene, const char *name) {
    return dio_names_nearest(&scene->materials->indices, name);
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
        if (!record->in_use || i == dio_cameras_supplied(scene).index)
            continue;
        ++*counts[record->unpacked ? DIO_NODE_GROUP : record->kind];
        if (dio_record_draws(record))
            census.triangles += record->usage->model->triangle_count;
    }
    return census;
}

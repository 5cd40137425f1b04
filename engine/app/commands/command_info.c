#include "app/commands/commands.h"
#include "app/commands/result.h"
#include "app/playback.h"
#include "base/names.h"
#include "base/terminal.h"

#include <string.h>

typedef DIO_ARRAY(const dio_model *) model_list;

/* Each model once, in the order of first use. */
static model_list distinct_models(dio_scene *scene) {
    model_list models = {0};
    dio_names seen = {0};
    for (dio_node node = DIO_NO_NODE;
         node = dio_node_next_under(scene, DIO_NO_NODE, node), !dio_node_is_none(node);) {
        const dio_model *model = dio_node_model(scene, node);
        char key[32];
        snprintf(key, sizeof key, "%p", (const void *)model);
        if (model && !model->is_split_off && dio_names_get(&seen, key) == DIO_NOT_FOUND) {
            dio_names_set(&seen, key, 0);
            DIO_PUSH(models, model);
        }
    }
    dio_names_free(&seen);
    return models;
}

/* Each name once, and none that is empty. */
static void list_name(json_t *names, const char *name) {
    json_t *text = name && *name ? dio_result_string(name) : NULL;
    if (text)
        json_object_set_new(names, json_string_value(text), text);
}

static json_t *listed(json_t *names) {
    json_t *list = json_array(), *text;
    const char *name;
    json_object_foreach(names, name, text) json_array_append(list, text);
    json_decref(names);
    return list;
}

static json_t *describe_names(model_list models) {
    json_t *parts = json_object(), *materials = json_object(), *skins = json_object(),
           *cameras = json_object(), *lights = json_object();
    DIO_EACH (each, models) {
        const dio_model *model = *each;
        DIO_EACH (joint, model->joints)
            list_name(parts, joint->name);
        DIO_EACH (name, model->material_names)
            list_name(materials, *name);
        DIO_EACH (skin, model->skins)
            list_name(skins, skin->name);
        DIO_EACH (camera, model->cameras)
            list_name(cameras, model->joints.items[camera->joint].name);
        DIO_EACH (light, model->lights)
            list_name(lights, model->joints.items[light->joint].name);
    }
    return json_pack("{so so so so so}", "parts", listed(parts), "part_cameras", listed(cameras),
                     "part_lights", listed(lights), "materials", listed(materials), "skins", listed(skins));
}

static json_t *describe_models(dio_scene *scene) {
    model_list models = distinct_models(scene);
    json_int_t vertices = 0, polygons = 0, joints = 0;
    json_t *animations = json_array();
    DIO_EACH (model, models) {
        joints += (*model)->joints_are_fixed ? 0 : (json_int_t)(*model)->joints.count;
        DIO_EACH (part, (*model)->parts) {
            vertices += (json_int_t)part->mesh->positions.count;
            polygons += (json_int_t)part->mesh->polygons.count;
        }
        DIO_EACH (clip, (*model)->clips)
            json_array_append_new(animations, dio_result_string(clip->name));
    }
    json_t *facts = json_pack("{sI sI sI sI so}", "models", (json_int_t)models.count, "vertices", vertices,
                              "polygons", polygons, "joints", joints, "animations", animations);
    json_object_update_new(facts, describe_names(models));
    DIO_FREE(models);
    return facts;
}

static json_t *describe_point(dio_dvec3 point) {
    return json_pack("[fff]", point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

static json_t *describe(dio_scene *scene) {
    dio_census census = dio_scene_census(scene);
    json_t *facts = json_pack("{sI sI sI sI sI}", "triangles", (json_int_t)census.triangles, "instances",
                              (json_int_t)census.objects, "groups", (json_int_t)census.groups, "lights",
                              (json_int_t)census.lights, "cameras", (json_int_t)census.cameras);
    json_object_update_new(facts, describe_models(scene));
    dio_dvec3 origin;
    dio_box box = dio_node_exact_bounds(scene, DIO_NO_NODE, &origin);
    json_t *bounds = json_pack("{so so so}", "min", describe_point(dio_offset_by(origin, box.min)), "max",
                               describe_point(dio_offset_by(origin, box.max)), "size",
                               describe_point(dio_widen(glms_vec3_sub(box.max, box.min))));
    json_object_set_new(facts, "bounds", bounds ? bounds : json_null()); /* JSON has no infinity */
    return facts;
}

static void print_value(json_t *value) {
    if (json_is_integer(value))
        printf(" %lld", json_integer_value(value));
    else if (json_is_real(value))
        printf(" %.*g", fabs(json_real_value(value)) > DIO_NEAR ? 10 : 6, json_real_value(value));
    else if (json_is_string(value))
        dio_terminal_print(stdout, strchr(json_string_value(value), ' ') ? " \"%s\"" : " %s",
                           json_string_value(value));
    else if (json_array_size(value) == 0)
        fputs(" none", stdout);
    for (size_t i = 0; i < json_array_size(value); i++)
        print_value(json_array_get(value, i));
}

static void print_facts(json_t *facts) {
    const char *name;
    json_t *value;
    json_object_foreach(facts, name, value) {
        if (json_is_object(value)) {
            print_facts(value);
            continue;
        }
        printf("%-12s", name);
        print_value(value);
        putchar('\n');
    }
}

dio_exit dio_command_info(const dio_options *options, dio_report *report) {
    dio_runtime_options setup = dio_playback_options(options);
    dio_runtime *runtime = dio_playback_start(options, &setup, report);
    bool is_good = runtime && dio_playback_seek(runtime, options, fmax(options->time, 0), report);
    json_t *facts = is_good ? describe(dio_runtime_scene(runtime)) : json_object();
    if (options->json)
        dio_result_add(json_incref(facts));
    else
        print_facts(facts);
    json_decref(facts);
    dio_runtime_close(runtime);
    return is_good ? DIO_EXIT_OK : DIO_EXIT_FAILED;
}

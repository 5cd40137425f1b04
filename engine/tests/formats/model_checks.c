#include "tests/formats/model_checks.h"

#include "asset/mesh/triangulate.h"

#include <string.h>

dio_model *try_model(const char *path, const char **messages) {
    dio_report report = {0};
    dio_load load = {.files = dio_files_create(), .report = &report};
    dio_files_recognise_models(load.files, dio_is_model_name);
    const dio_file *file = dio_files_open(load.files, path, NULL, &report);
    dio_model *model = file ? dio_model_load(&load, file) : NULL;
    dio_files_destroy(load.files);
    assert_true(!model == (report.errors > 0));
    const char *text = test_report_text(&report);
    if (messages)
        *messages = text;
    return model;
}

dio_model *load_model(const char *path) {
    const char *messages;
    dio_model *model = try_model(path, &messages);
    if (!model)
        fail_msg("%s", messages);
    return model;
}

dio_model *model_from(const char *path, const char *text) {
    test_write(path, text);
    return load_model(path);
}

const char *refusal_of(const char *path) {
    const char *messages;
    if (try_model(path, &messages))
        fail_msg("%s was accepted", path);
    return messages;
}

const char *refusal_of_text(const char *path, const char *text) {
    test_write(path, text);
    return refusal_of(path);
}

const char *sample_path(const char *name) {
    if (!test_exists(ASSIMP_MODELS))
        fail_msg("this test needs assimp-testmodels, which ./dev test installs");
    return test_format(ASSIMP_MODELS "%s", name);
}

model_measures measure_pose(const dio_player *player) {
    dio_mesh *mesh = dio_player_bake(player);
    model_measures m = {.triangles = dio_mesh_triangle_count(mesh), .box = dio_mesh_bounds(mesh)};
    dio_triangle *triangles = dio_mesh_triangulate(mesh);
    for (size_t i = 0; i < m.triangles; i++) {
        vec3s p[3];
        for (int k = 0; k < 3; k++)
            p[k] = dio_corner_position(mesh, triangles[i].corners[k]);
        vec3s normal = glms_vec3_cross(glms_vec3_sub(p[1], p[0]), glms_vec3_sub(p[2], p[0]));
        m.area += glms_vec3_norm(normal) / 2;
        m.volume += glms_vec3_dot(p[0], normal) / 6;
    }
    free(triangles);
    dio_mesh_release(mesh);
    return m;
}

model_measures measure_clip(dio_model *model, const char *clip, double seconds) {
    dio_player *player = dio_player_create(model);
    dio_playback playback = {.clip = clip ? dio_model_find_clip(model, clip, NULL) : DIO_NONE, .speed = 1};
    assert_true(!clip || playback.clip != DIO_NONE);
    dio_player_play(player, playback, 0);
    dio_player_pose(player, seconds);
    model_measures m = measure_pose(player);
    /* The box that the renderer culls by must never be too small. */
    dio_box roomy = DIO_EMPTY_BOX;
    for (size_t i = 0; i < model->parts.count; i++)
        if (dio_player_parts(player)[i].visible)
            roomy = dio_box_join(roomy, dio_player_parts(player)[i].box);
    for (int axis = 0; axis < 3; axis++)
        assert_true(roomy.min.raw[axis] <= m.box.min.raw[axis] + 1e-3f &&
                    roomy.max.raw[axis] >= m.box.max.raw[axis] - 1e-3f);
    dio_player_destroy(player);
    return m;
}

model_measures measure_model(dio_model *model) {
    return measure_clip(model, NULL, 0);
}

static void put_integer(byte_builder *bytes, uint32_t value, int size) {
    for (int i = 0; i < size; i++)
        DIO_PUSH(*bytes, (uint8_t)(value >> 8 * i));
}

void put(byte_builder *bytes, const char *layout, ...) {
    va_list values;
    va_start(values, layout);
    for (; *layout; layout++) {
        if (*layout == 'f') {
            union {
                float number;
                uint32_t bits;
            } value = {(float)va_arg(values, double)};
            put_integer(bytes, value.bits, 4);
        } else if (*layout == 'z') {
            const char *text = va_arg(values, const char *);
            for (size_t i = 0; i <= strlen(text); i++)
                DIO_PUSH(*bytes, (uint8_t)text[i]);
        } else if (*layout != ' ') {
            put_integer(bytes, (uint32_t)va_arg(values, int), *layout == 'b' ? 1 : *layout == 's' ? 2 : 4);
        }
    }
    va_end(values);
}

void pad_to(byte_builder *bytes, size_t size) {
    assert_true(bytes->count <= size);
    while (bytes->count < size)
        DIO_PUSH(*bytes, 0);
}

void save_bytes(const char *path, byte_builder *bytes) {
    test_write_bytes(path, bytes->items, bytes->count);
    DIO_FREE(*bytes);
}

void assert_refused_when_cut(const char *path, size_t length, size_t cuts) {
    dio_bytes whole = test_read_bytes(path);
    const char *name = test_format("cut%s", strrchr(path, '.'));
    length = DIO_MIN(length, whole.size);
    size_t step = DIO_MAX(length / cuts, 1);
    for (size_t missing = 1; missing <= length; missing += step) {
        test_write_bytes(name, whole.data, length - missing);
        if (try_model(name, NULL))
            fail_msg("%s was accepted when cut to %zu bytes", path, length - missing);
    }
    assert_int_equal(remove(name), 0);
}

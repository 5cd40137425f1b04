/* Real files by other people, against the counts that came with them. */
#include "tests/formats/model_checks.h"

#include <string.h>
#include <strings.h>

/* Calls `check` on each file in the folder's list that has the extension. Returns how many there were. */
static int for_each_listed(const char *folder, const char *extension,
                           void (*check)(const char *path, size_t triangles)) {
    enum { TRIANGLES_COLUMN = 6 };
    char *list = (char *)test_read(test_corpus_path(test_format("%s/SOURCES.tsv", folder)));
    int count = 0;
    for (char *line; (line = strsep(&list, "\n"));) {
        const char *name = strsep(&line, "\t"), *dot = strrchr(name, '.');
        if (!dot || strcasecmp(dot + 1, extension) != 0)
            continue;
        for (int column = 1; column < TRIANGLES_COLUMN; column++)
            strsep(&line, "\t");
        check(test_corpus_path(test_format("%s/%s", folder, name)), strtoul(line, NULL, 10));
        count++;
    }
    return count;
}

static void check_count(const char *path, size_t triangles) {
    dio_model *model = load_model(path);
    if (model->triangle_count != triangles)
        fail_msg("%s: %zu triangles, not %zu", path, model->triangle_count, triangles);
    dio_model_release(model);
}

static void every_file_is_read_whole(void **state) {
    assert_int_equal(for_each_listed("3ds", "3ds", check_count), 16);
    assert_int_equal(for_each_listed("ase", "ase", check_count), 18);
    assert_int_equal(for_each_listed("bmf", "bmf", check_count), 14);
    assert_int_equal(for_each_listed("plg", "plg", check_count), 18);
}

static void check_binary_cuts(const char *path, size_t triangles) {
    assert_refused_when_cut(path, SIZE_MAX, 12);
}

/* Text may be cut between objects, or in a closing comment, and then is a smaller file that is whole. */
static void check_ase_cuts(const char *path, size_t triangles) {
    dio_bytes whole = test_read_bytes(path);
    for (size_t size = whole.size / 13 * 2; size < whole.size - 8; size += whole.size / 13 * 2) {
        test_write_bytes("cut.ase", whole.data, size);
        assert_contains(refusal_of("cut.ase"), "error");
    }
    assert_int_equal(remove("cut.ase"), 0);
}

static void check_plg_cuts(const char *path, size_t triangles) {
    dio_bytes whole = test_read_bytes(path);
    for (size_t size = 0; size < whole.size; size += 7) {
        test_write_bytes("cut.plg", whole.data, size);
        dio_model *model = try_model("cut.plg", NULL);
        assert_true(!model || model->triangle_count == triangles);
        dio_model_release(model);
    }
    assert_int_equal(remove("cut.plg"), 0);
}

static void files_cut_short_are_refused(void **state) {
    for_each_listed("3ds", "3ds", check_binary_cuts);
    for_each_listed("bmf", "bmf", check_binary_cuts);
    for_each_listed("ase", "ase", check_ase_cuts);
    for_each_listed("plg", "plg", check_plg_cuts);
    assert_refused_when_cut(test_corpus_path("mdl/hl_player.mdl"), SIZE_MAX, 12);
    assert_refused_when_cut(test_corpus_path("mdl/q1_dog.mdl"), 727639 - 554755, 12);
}

static void check_facing_out(const char *path, size_t triangles) {
    dio_model *model = load_model(path);
    assert_true(measure_model(model).volume > 0);
    dio_model_release(model);
}

static void closed_models_face_outward(void **state) {
    static const char *const names[] = {"plg/COLORFUL.PLG", "plg/CUBE.PLG",         "plg/cube1.plg",
                                        "3ds/horse.3ds",    "3ds/RotatingCube.3DS", "ase/RotatingCube.ASE",
                                        "mdl/q1_dog.mdl",   "mdl/hl_player.mdl"};
    for (size_t i = 0; i < DIO_COUNT(names); i++)
        check_facing_out(test_corpus_path(names[i]), 0);
    for_each_listed("bmf", "bmf", check_facing_out);
}

/* The list gives the numbers of the real header, from which this writes one. */
static void check_view3ds_export(const char *path, size_t triangles) {
    char *tables = (char *)test_read(test_format("%.*stables.txt", (int)strlen(path) - 2, path));
    FILE *header = fopen("export.h", "we");
    const char *draws = "";
    fputs("static GLfloat GL3DS_MATERIAL_m[] = {", header);
    for (char *line; (line = strsep(&tables, "\n")) && *line;) {
        char *rest = strchr(line, ' ');
        if (strncmp(line, "draw", 4) == 0) {
            long material = strtol(rest, &rest, 10), first = strtol(rest, &rest, 10);
            draws = test_format("%sglMaterialfv(GL_FRONT, GL_DIFFUSE, &GL3DS_MATERIAL_m[%ld]);\n"
                                "glDrawElements(GL_TRIANGLES, %s, GL_UNSIGNED_INT, &GL3DS_INDEX_m[%ld]);\n",
                                draws, 12 * material + 4, rest, first);
        } else if (strncmp(line, "indices", 7) == 0) {
            fputs("};\nstatic GLuint GL3DS_INDEX_m[] = {", header);
        } else {
            for (char *at = *line == 'm' ? rest + 1 : line; *at; at++)
                fputc(*at == ' ' ? ',' : *at, header);
            fputs(",\n", header);
        }
    }
    fprintf(header, "};\nint GL3DS_initialize_m() {\n%s}\n", draws);
    fclose(header);
    dio_bytes vertices = test_read_bytes(path);
    test_write_bytes("export.gl", vertices.data, vertices.size);
    check_count("export.h", triangles);
    assert_int_equal(remove("export.h") | remove("export.gl"), 0);
}

static void view3ds_exports_are_read_whole(void **state) {
    assert_int_equal(for_each_listed("bmf", "gl", check_view3ds_export), 3);
}

static void the_quake_dog_has_its_clips_and_size(void **state) {
    static const struct {
        const char *name;
        int poses;
    } clips[] = {{"attack", 8}, {"death", 9}, {"deathb", 9}, {"pain", 6}, {"painb", 16},
                 {"run", 12},   {"leap", 9},  {"stand", 9},  {"walk", 8}, {"base", 1}};
    dio_model *dog = load_model(test_corpus_path("mdl/q1_dog.mdl"));
    assert_int_equal(dog->triangle_count, 798);
    assert_int_equal(dog->clips.count, DIO_COUNT(clips));
    for (size_t i = 0; i < DIO_COUNT(clips); i++) {
        assert_string_equal(dog->clips.items[i].name, clips[i].name);
        assert_float_equal(dog->clips.items[i].duration, (clips[i].poses - 1) * 0.1, 1e-5);
        assert_true(measure_clip(dog, clips[i].name, 0.37).volume > 0);
    }
    assert_vector(dog->bounds.min, -21.42, -24.18, -12.40, 0.01);
    assert_vector(dog->bounds.max, 30.11, 3.46, 11.98, 0.01);
    dio_model_release(dog);
}

static void the_half_life_player_has_every_part_and_sequence(void **state) {
    dio_model *player = load_model(test_corpus_path("mdl/hl_player.mdl"));
    size_t triangles = 0;
    DIO_EACH (part, player->parts)
        triangles += dio_mesh_triangle_count(part->mesh);
    assert_int_equal(triangles, 1063);
    assert_int_equal(player->clips.count, 77);
    assert_float_equal(player->bounds.min.y, -36, 1.5);
    assert_float_equal(player->bounds.max.y, 36, 4);
    DIO_EACH (clip, player->clips)
        measure_clip(player, clip->name, clip->duration * 0.4);
    dio_model_release(player);
}

/* Tracks are relative to parents, vertices are stored in world space, and turns are the other way round:
 * a slip in any of these makes the first key differ from the model as stored. */
static void node_tracks_start_where_the_model_stands_and_agree_across_formats(void **state) {
    dio_model *a = load_model(test_corpus_path("3ds/RotatingCube.3DS")),
              *b = load_model(test_corpus_path("ase/RotatingCube.ASE"));
    for (int second = 0; second <= 6; second++) {
        vec3s corner = measure_clip(b, "default", second).box.max;
        assert_vector(measure_clip(a, "default", second).box.max, corner.x, corner.y, corner.z, 0.2);
    }
    dio_model_release(a);
    dio_model_release(b);
    dio_model *child = load_model(test_corpus_path("ase/CameraRollAnimWithChildObject.ase"));
    vec3s stored = child->bounds.max;
    assert_vector(measure_clip(child, "default", 0).box.max, stored.x, stored.y, stored.z, 0.1);
    dio_model_release(child);
    child = load_model(test_corpus_path("3ds/CameraRollAnimWithChildObject.3ds"));
    assert_vector(child->bounds.max, stored.x, stored.y, stored.z, 0.1);
    dio_model_release(child);
}

DIO_SUITE(model_corpus, cmocka_unit_test(every_file_is_read_whole),
          cmocka_unit_test(files_cut_short_are_refused), cmocka_unit_test(closed_models_face_outward),
          cmocka_unit_test(view3ds_exports_are_read_whole),
          cmocka_unit_test(the_quake_dog_has_its_clips_and_size),
          cmocka_unit_test(the_half_life_player_has_every_part_and_sequence),
          cmocka_unit_test(node_tracks_start_where_the_model_stands_and_agree_across_formats))

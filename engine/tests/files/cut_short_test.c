/* A download that stopped early must never pass for a smaller model. */
#include "formats/formats.h"
#include "image/image.h"
#include "tests/support/harness.h"

#include <string.h>
#include <unistd.h>

/* Small files are cut at every byte; larger ones until about this much has been read. */
enum { BYTES_FOR_EACH_FILE = 400000, LEAST_CUTS = 24 };

typedef struct tally {
    size_t triangles, clips;
} tally;

static bool load(dio_files *files, const dio_file *file, tally *found) {
    dio_report report = {0};
    dio_load loading = {.files = files, .report = &report, .by_itself = true};
    dio_model *model = dio_model_load(&loading, file);
    if (model)
        *found = (tally){model->triangle_count, model->clips.count};
    else
        assert_true(report.errors);
    dio_model_release(model);
    dio_report_clear(&report);
    return model != NULL;
}

/* ASE has no mark at its end, so a cut between two objects leaves a valid file. */
static bool is_between_objects(const dio_file *file, const uint8_t *data, size_t size) {
    int depth = 0;
    for (size_t i = 0; i < size; i++)
        depth += (data[i] == '{') - (data[i] == '}');
    while (size && strchr(" \t\r\n", data[size - 1]))
        size--;
    return strcasestr(file->path, ".ase") && depth == 0 && size && data[size - 1] == '}';
}

static bool is_chosen(size_t whole_size, uint64_t *seed) {
    size_t cuts = DIO_MAX(BYTES_FOR_EACH_FILE / whole_size, (size_t)LEAST_CUTS);
    return getenv("DIORAMA_EVERY_CUT") || test_random(seed, 0, (double)whole_size) <= (double)cuts;
}

static void cut_model(const dio_file *original) {
    dio_bytes bytes = test_read_bytes(original->name);
    test_write_bytes(original->path, bytes.data, bytes.size);
    dio_files *files = dio_files_create();
    dio_report report = {0};
    const dio_file *copy = dio_files_open(files, original->path, NULL, &report);
    tally whole, part;
    assert_true(load(files, copy, &whole));
    uint64_t seed = bytes.size;
    for (size_t size = bytes.size; size-- > 0;) {
        if (!is_chosen(bytes.size, &seed))
            continue;
        assert_int_equal(truncate(original->path, (off_t)size), 0);
        if (load(files, copy, &part) && memcmp(&part, &whole, sizeof part) != 0 &&
            !is_between_objects(copy, bytes.data, size))
            fail_msg("%zu of the %zu bytes of %s gave %zu of its %zu triangles and %zu of its %zu clips",
                     size, bytes.size, original->name, part.triangles, whole.triangles, part.clips,
                     whole.clips);
    }
    dio_files_destroy(files);
}

static void cut_picture(const dio_file *file) {
    dio_bytes bytes = test_read_bytes(file->name);
    dio_report report = {0};
    dio_image whole, part;
    assert_true(dio_image_decode(bytes.data, bytes.size, file->name, &whole, &report));
    uint64_t seed = bytes.size;
    for (size_t size = bytes.size; size-- > 0; dio_report_clear(&report))
        if (is_chosen(bytes.size, &seed) && dio_image_decode(bytes.data, size, file->name, &part, &report)) {
            assert_memory_equal(part.pixels, whole.pixels, sizeof(dio_pixel) * whole.width * whole.height);
            free(part.pixels);
        }
    free(whole.pixels);
}

static void cut_each(const char *folder, const char *extension, void (*cut)(const dio_file *)) {
    const char *path = test_corpus_path(folder);
    dio_files *corpus = dio_files_create();
    dio_report report = {0};
    assert_true(dio_files_mount(corpus, path, &report));
    dio_file_list list = dio_files_list(corpus, "", extension);
    assert_true(list.count);
    DIO_EACH (file, list)
        cut(*file);
    DIO_FREE(list);
    dio_files_destroy(corpus);
}

static void no_corpus_model_loads_in_part(void **state) {
    const char *formats[] = {"3do", "plg", "bmf", "mdl", "3ds", "ase"};
    for (size_t i = 0; i < DIO_COUNT(formats); i++)
        cut_each(formats[i], formats[i], cut_model);
}

static void no_corpus_picture_loads_in_part(void **state) {
    cut_each("bmf", "jpg", cut_picture);
    cut_each("3ds", "png", cut_picture);
}

DIO_SUITE(cut_short, cmocka_unit_test(no_corpus_model_loads_in_part),
          cmocka_unit_test(no_corpus_picture_loads_in_part))

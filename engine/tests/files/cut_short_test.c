/* A download that stopped early must never pass for a smaller model. */
#include "formats/formats.h"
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

static void cut_everywhere(const dio_file *original) {
    dio_bytes bytes = test_read_bytes(original->name);
    test_write_bytes(original->path, bytes.data, bytes.size);
    dio_files *files = dio_files_create();
    dio_report report = {0};
    const dio_file *copy = dio_files_open(files, original->path, NULL, &report);
    tally whole, part;
    bool is_readable = load(files, copy, &whole);
    size_t cuts = getenv("DIORAMA_EVERY_CUT") ? bytes.size
                                              : DIO_MAX(BYTES_FOR_EACH_FILE / bytes.size, (size_t)LEAST_CUTS);
    uint64_t seed = bytes.size;
    for (size_t size = bytes.size; is_readable && size-- > 0;) {
        if (test_random(&seed, 0, (double)bytes.size) > (double)cuts)
            continue;
        assert_int_equal(truncate(original->path, (off_t)size), 0);
        if (load(files, copy, &part) && memcmp(&part, &whole, sizeof part) != 0)
            fail_msg("%zu of the %zu bytes of %s gave %zu of its %zu triangles and %zu of its %zu clips",
                     size, bytes.size, original->name, part.triangles, whole.triangles, part.clips,
                     whole.clips);
    }
    dio_files_destroy(files);
}

static void cut_each_file_of(const char *format) {
    dio_files *corpus = dio_files_create();
    dio_report report = {0};
    assert_true(dio_files_mount(corpus, test_corpus_path(format), &report));
    dio_file_list list = dio_files_list(corpus, "", format);
    assert_true(list.count);
    DIO_EACH (file, list)
        cut_everywhere(*file);
    DIO_FREE(list);
    dio_files_destroy(corpus);
}

static void no_corpus_model_loads_in_part(void **state) {
    const char *formats[] = {"3do", "plg", "bmf", "mdl", "3ds", "ase"};
    test_corpus_path("");
    for (size_t i = 0; i < DIO_COUNT(formats); i++)
        cut_each_file_of(formats[i]);
}

DIO_SUITE(cut_short, cmocka_unit_test(no_corpus_model_loads_in_part))

/* The libFuzzer harness, for every format. tools/fuzz.sh sets it to work.
 *
 * Each input replaces the file $DIORAMA_FUZZ_INPUT, and then $DIORAMA_FUZZ_OPEN is loaded, posed
 * and drawn: a bad index that a reader lets through often does its harm only later. */
#include "formats/formats.h"
#include "runtime/runtime.h"

enum { SIDE = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *setting(const char *name) {
    const char *value = getenv(name);
    if (!value) {
        fprintf(stderr, "%s is not set; use ./dev fuzz\n", name);
        exit(2);
    }
    return value;
}

/* Most inputs stop here, which is many times cheaper than starting a renderer. */
static bool is_readable(const char *path, dio_report *report) {
    dio_load load = {.files = dio_files_create(), .report = report, .by_itself = true};
    dio_files_recognise_models(load.files, dio_is_model_name);
    const dio_file *file = dio_files_open(load.files, path, NULL, report);
    bool is_model = file && dio_is_model_name(file->path);
    dio_model *model = is_model ? dio_model_load(&load, file) : NULL;
    bool ok = is_model ? model != NULL : file != NULL;
    dio_model_release(model);
    dio_files_destroy(load.files);
    return ok;
}

/* A model's studio light takes far longer to make than all the rest, so most inputs go without. */
static bool play(const char *path, bool is_classic, dio_report *report) {
    dio_pixel pixels[SIDE * SIDE];
    dio_target target = {.image = {pixels, SIDE, SIDE, SIDE}, .samples = 1};
    dio_runtime_options options = {.file = path, .threads = 1, .compile_only = true};
    if (is_classic && dio_is_model_name(path))
        options.lighting.lighting = 1 + DIO_LIGHTING_CLASSIC;
    dio_runtime *runtime = dio_runtime_open(&options, report);
    bool ok = runtime && dio_runtime_advance(runtime, 0, report) &&
              dio_runtime_advance(runtime, 0.4, report) && dio_runtime_draw(runtime, &target, NULL, report);
    dio_runtime_close(runtime);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *input = fopen(setting("DIORAMA_FUZZ_INPUT"), "wb");
    if (!input || fwrite(data, 1, size, input) != size || fclose(input) != 0)
        abort();
    const char *path = setting("DIORAMA_FUZZ_OPEN");
    dio_report report = {0};
    if (!(is_readable(path, &report) && play(path, size % 32 != 0, &report)) && !report.errors)
        abort(); /* a refusal must say why */
    dio_report_clear(&report);
    return 0;
}

/* The libFuzzer harness, for every format. tools/fuzz.sh sets it to work.
 *
 * Each input replaces the file $DIORAMA_FUZZ_INPUT, and then $DIORAMA_FUZZ_OPEN is loaded, posed
 * and drawn: a bad index that a reader lets through often does its harm only later. */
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

static void play(dio_runtime *runtime, dio_report *report) {
    dio_pixel pixels[SIDE * SIDE];
    dio_target target = {.image = {pixels, SIDE, SIDE, SIDE}, .samples = 1};
    if (dio_runtime_advance(runtime, 0, report) && dio_runtime_advance(runtime, 0.4, report))
        dio_runtime_draw(runtime, &target, NULL, report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *input = fopen(setting("DIORAMA_FUZZ_INPUT"), "wb");
    if (!input || fwrite(data, 1, size, input) != size || fclose(input) != 0)
        abort();
    dio_report report = {0};
    dio_runtime_options options = {.file = setting("DIORAMA_FUZZ_OPEN"), .threads = 1, .compile_only = true};
    dio_runtime *runtime = dio_runtime_open(&options, &report);
    if (runtime)
        play(runtime, &report);
    else if (!report.errors)
        abort(); /* a refusal must say why */
    dio_runtime_close(runtime);
    dio_report_clear(&report);
    return 0;
}

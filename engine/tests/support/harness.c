#include "tests/support/harness.h"

#include "platform/disk.h"
#include "tests/support/test_system.h"

#include <string.h>
#include <unistd.h>

static DIO_ARRAY(void *) kept;
/* Holds the test's own folder, and beside it the output of the last command. */
static const char *scratch;

void *test_keep(void *block) {
    DIO_PUSH(kept, block);
    return block;
}

const char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = dio_vformat(format, arguments);
    va_end(arguments);
    return test_keep(text);
}

int test_enter(void **state) {
    scratch = test_system_make_scratch();
    return !scratch || setenv("DIORAMA_CACHE", test_format("%s/cache", scratch), 1) || chdir(scratch) ||
           !dio_disk_make_folder("work") || chdir("work");
}

int test_leave(void **state) {
    bool is_wanted = getenv("DIORAMA_KEEP_SCRATCH");
    int failed =
        chdir("/") || (!is_wanted && test_system_run((const char *[]){"/bin/rm", "-rf", scratch, NULL}));
    DIO_EACH (block, kept)
        free(*block);
    DIO_FREE(kept);
    return failed;
}

void test_write_bytes(const char *path, const void *data, size_t size) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        dio_disk_make_folder(test_format("%.*s", (int)(slash - path), path));
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    size_t written = size ? fwrite(data, 1, size, stream) : 0;
    assert_int_equal(fclose(stream), 0);
    assert_int_equal(written, size);
}

void test_write(const char *path, const char *text) {
    test_write_bytes(path, text, strlen(text));
}

void test_write_png(const char *path, dio_image image) {
    dio_bytes png = dio_image_encode_png(image, true, NULL);
    test_write_bytes(path, test_keep(png.data), png.size);
}

dio_bytes test_read_bytes(const char *path) {
    dio_disk_status status = dio_disk_examine(path);
    if (!status.kind)
        fail_msg("there is no file '%s'", path);
    dio_bytes bytes = {test_keep(DIO_NEW(uint8_t, status.size + 1)), 0};
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    bytes.size = fread(bytes.data, 1, status.size, stream);
    fclose(stream);
    return bytes;
}

const char *test_read(const char *path) {
    return (const char *)test_read_bytes(path).data;
}

dio_image test_read_picture(const char *path) {
    dio_bytes bytes = test_read_bytes(path);
    dio_report report = {0};
    dio_image image = {0};
    if (!dio_image_decode(bytes.data, bytes.size, path, &image, &report))
        fail_msg("%s", test_report_text(&report));
    test_keep(image.pixels);
    return image;
}

bool test_exists(const char *path) {
    return dio_disk_examine(path).kind;
}

/* Under Wine, sh does not share our current folder or the variables that we set. */
static test_result run_line(const char *line) {
    const char *out = test_format("%s/stdout", scratch), *err = test_format("%s/stderr", scratch);
    const char *script = "cd \"$1\" && export PATH=\"$2:$PATH\" DIORAMA_CACHE=\"$3\" && "
                         "exec </dev/null >\"$4\" 2>\"$5\" && eval \"$6\"";
    const char *cache = getenv("DIORAMA_CACHE");
    fflush(NULL);
    int status = test_system_run((const char *[]){"/bin/sh", "-c", script, "sh", test_system_current_folder(),
                                                  test_system_program_folder(), cache ? cache : "", out, err,
                                                  line, NULL});
    dio_bytes printed = test_read_bytes(out);
    return (test_result){status, (const char *)printed.data, test_read(err), printed.size};
}

test_result test_run(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = test_keep(dio_vformat(format, arguments));
    va_end(arguments);
    return run_line(line);
}

test_result test_run_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = test_keep(dio_vformat(format, arguments));
    va_end(arguments);
    test_result result = run_line(line);
    if (result.status != 0)
        fail_msg("`%s` ended with status %d:\n%s", line, result.status, result.err);
    return result;
}

void test_need_program(const char *name) {
    if (test_run("command -v %s", name).status != 0)
        fail_msg("this test needs the program %s, which ./dev test installs", name);
}

const char *test_project_path(const char *path) {
    const char *folder = test_system_program_folder();
    while (*folder && !test_exists(test_format("%s/premake5.lua", folder)))
        folder = test_format("%.*s", (int)(strrchr(folder, '/') - folder), folder);
    return test_format("%s/%s", folder, path);
}

static const char *path_under(const char *variable, const char *path) {
    const char *folder = getenv(variable);
    if (!folder || !*folder)
        skip();
    return test_format("%s/%s", folder, path);
}

const char *test_corpus_path(const char *path) {
    return path_under("DIORAMA_CORPUS", path);
}

const char *test_maps_path(const char *path) {
    return path_under("DIORAMA_MAPS", path);
}

const char *test_report_text(dio_report *report) {
    const char *text = test_keep(dio_report_text(report));
    dio_report_clear(report);
    return text;
}

void test_check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((text && strstr(text, part)) == wanted)
        return;
    print_error("expected %s\"%s\" in:\n%s\n", wanted ? "" : "no ", part, text ? text : "(null)");
    _fail(file, line);
}

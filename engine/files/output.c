#include "files/output.h"

#include "files/inputs.h"
#include "files/path.h"
#include "platform/disk.h"
#include "platform/process.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

struct dio_output {
    dio_disk_writer writer;
    FILE *stream;
    char *name;      /* as the user gave it */
    char *target;    /* the same with links followed */
    char *temporary; /* NULL when writing directly */
    char buffer[1 << 16];
};

/* What a signal must remove: room for an output on every worker, and some. */
static char *_Atomic temporaries[512];
static atomic_bool is_interrupted;

static void swap_temporary(char *from, char *to) {
    for (size_t i = 0; from != to && i < DIO_COUNT(temporaries); i++) {
        char *expected = from;
        if (atomic_compare_exchange_strong(&temporaries[i], &expected, to))
            return;
    }
}

/* For endings that do not unwind: a signal, no more memory, or a script that had to be stopped. */
static void remove_temporaries(void) {
    is_interrupted = true;
    for (size_t i = 0; i < DIO_COUNT(temporaries); i++) {
        const char *path = temporaries[i];
        if (path)
            dio_disk_remove(path);
    }
}

void dio_output_handle_signals(void) {
    dio_on_interrupt(remove_temporaries);
}

static int create_temporary(dio_output *output, const char *replaced) {
    static atomic_uint serial;
    const char *leaf = dio_path_leaf(output->target);
    int descriptor;
    do {
        swap_temporary(output->temporary, NULL);
        free(output->temporary);
        output->temporary =
            dio_format("%.*s.diorama-%ld-%u.%.16s", (int)(leaf - output->target), output->target,
                       dio_own_process_id(), serial++, dio_path_extension(output->name));
        swap_temporary(NULL, output->temporary);
        descriptor = is_interrupted ? -1 : dio_disk_create(output->temporary, replaced);
    } while (descriptor < 0 && errno == EEXIST && !is_interrupted);
    return descriptor;
}

static int open_descriptor(dio_output *output) {
    if (strcmp(output->name, "-") == 0 || dio_disk_is_standard_output(output->name))
        return dio_disk_open_stream(NULL);
    dio_disk_kind old = dio_disk_examine(output->name).kind;
    if (old && old != DIO_DISK_FILE)
        return dio_disk_open_stream(output->name);
    output->target = old ? dio_disk_real_path(output->name) : dio_string_copy(output->name);
    return output->target ? create_temporary(output, old ? output->target : NULL) : -1;
}

static bool report_failure(const dio_output *output, int code, dio_report *report) {
    const char *name = strcmp(output->name, "-") == 0 ? "standard output" : output->name;
    const char *cause = code == ENOENT  ? "its folder does not exist"
                        : code == EBUSY ? "another program is using it"
                        : code == EPIPE ? "the program reading it has closed the pipe"
                                        : strerror(code);
    return dio_error(report, DIO_IN_FILE(name), "cannot write: %s", cause);
}

static void release(dio_output *output) {
    swap_temporary(output->temporary, NULL);
    free(output->temporary);
    free(output->target);
    free(output->name);
    free(output);
}

bool dio_output_check(const char *path, dio_report *report) {
    return strcmp(path, "-") == 0 || !dio_inputs_include(path) ||
           dio_error(report, DIO_IN_FILE(path), "this command reads this file, so it is not written over");
}

dio_output *dio_output_open(const char *path, dio_report *report) {
    if (!dio_output_check(path, report))
        return NULL;
    dio_output *output = DIO_NEW(dio_output, 1);
    output->name = dio_string_copy(path);
    output->writer.file = open_descriptor(output);
    if (output->writer.file < 0) {
        report_failure(output, errno, report);
        release(output);
        return NULL;
    }
    output->stream = dio_disk_writer_stream(&output->writer);
    setvbuf(output->stream, output->buffer, _IOFBF, sizeof output->buffer);
    return output;
}

FILE *dio_output_stream(dio_output *output) {
    return output->stream;
}

const char *dio_output_working_path(const dio_output *output) {
    return output->temporary ? output->temporary : output->name;
}

void dio_output_make_executable(dio_output *output) {
    if (output->temporary)
        dio_disk_make_executable(output->writer.file);
}

static void close_stream(dio_output *output) {
    dio_disk_writer_close_stream(&output->writer, output->stream);
    if (!dio_disk_close(output->writer.file) && !output->writer.failure)
        output->writer.failure = errno;
}

bool dio_output_commit(dio_output *output, dio_report *report) {
    if (!dio_output_check(output->name, report)) { /* a script may have read it since it was opened */
        dio_output_abandon(output);
        return false;
    }
    close_stream(output);
    if (output->temporary && !output->writer.failure && !dio_disk_rename(output->temporary, output->target))
        output->writer.failure = errno;
    bool ok = !output->writer.failure || report_failure(output, output->writer.failure, report);
    if (output->temporary && !ok)
        dio_disk_remove(output->temporary);
    release(output);
    return ok;
}

void dio_output_abandon(dio_output *output) {
    if (!output)
        return;
    close_stream(output);
    if (output->temporary)
        dio_disk_remove(output->temporary);
    release(output);
}

bool dio_output_save(const char *path, const void *data, size_t size, dio_report *report) {
    dio_output *output = dio_output_open(path, report);
    if (!output)
        return false;
    dio_disk_write(&output->writer, data, size);
    return dio_output_commit(output, report);
}

#include "files/output.h"

#include "files/inputs.h"
#include "files/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct dio_output {
    int descriptor;
    int failure; /* the errno of the first */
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
            unlink(path);
    }
}

static void on_interrupt(int signal_number) {
    static const char message[] = "\ndiorama: interrupted\n";
    remove_temporaries();
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void dio_output_handle_signals(void) {
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < DIO_COUNT(endings); i++)
        if (signal(endings[i], on_interrupt) == SIG_IGN && endings[i] == SIGHUP)
            signal(SIGHUP, SIG_IGN); /* under nohup */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(remove_temporaries);
    at_quick_exit(remove_temporaries);
}

static int create_temporary(dio_output *output) {
    static atomic_uint serial;
    const char *leaf = dio_path_leaf(output->target);
    int descriptor;
    do {
        swap_temporary(output->temporary, NULL);
        free(output->temporary);
        output->temporary =
            dio_format("%.*s.diorama-%ld-%u.%.16s", (int)(leaf - output->target), output->target,
                       (long)getpid(), serial++, dio_path_extension(output->name));
        swap_temporary(NULL, output->temporary);
        descriptor =
            is_interrupted ? -1 : open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST && !is_interrupted);
    return descriptor;
}

static bool is_standard_output(const struct stat *file) {
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev && out.st_ino == file->st_ino;
}

static int open_descriptor(dio_output *output) {
    struct stat old;
    bool exists = stat(output->name, &old) == 0;
    if (strcmp(output->name, "-") == 0 || (exists && is_standard_output(&old)))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (exists && !S_ISREG(old.st_mode))
        return open(output->name, O_WRONLY | O_CLOEXEC);
    if (exists && access(output->name, W_OK) != 0)
        return -1;
    output->target = exists ? realpath(output->name, NULL) : dio_string_copy(output->name);
    int descriptor = output->target ? create_temporary(output) : -1;
    if (exists && descriptor >= 0)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

static bool report_failure(const dio_output *output, int code, dio_report *report) {
    const char *name = strcmp(output->name, "-") == 0 ? "standard output" : output->name;
    const char *cause = code == ENOENT  ? "its folder does not exist"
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

/* stdio forgets why a write failed, and the user must be told. */
static ssize_t write_all(void *cookie, const char *data, size_t size) {
    dio_output *output = cookie;
    for (size_t done = 0; done < size && !output->failure;) {
        ssize_t count = write(output->descriptor, data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            output->failure = errno;
    }
    return output->failure ? 0 : (ssize_t)size;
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
    output->descriptor = open_descriptor(output);
    if (output->descriptor < 0) {
        report_failure(output, errno, report);
        release(output);
        return NULL;
    }
    output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = write_all});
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
    struct stat status;
    if (output->temporary && fstat(output->descriptor, &status) == 0)
        fchmod(output->descriptor, status.st_mode | (status.st_mode & 0444) >> 2);
}

static void close_stream(dio_output *output) {
    fclose(output->stream);
    if (close(output->descriptor) != 0 && !output->failure)
        output->failure = errno;
}

bool dio_output_commit(dio_output *output, dio_report *report) {
    if (!dio_output_check(output->name, report)) { /* a script may have read it since it was opened */
        dio_output_abandon(output);
        return false;
    }
    close_stream(output);
    if (output->temporary && !output->failure && rename(output->temporary, output->target) != 0)
        output->failure = errno;
    bool ok = !output->failure || report_failure(output, output->failure, report);
    if (output->temporary && !ok)
        unlink(output->temporary);
    release(output);
    return ok;
}

void dio_output_abandon(dio_output *output) {
    if (!output)
        return;
    close_stream(output);
    if (output->temporary)
        unlink(output->temporary);
    release(output);
}

bool dio_output_save(const char *path, const void *data, size_t size, dio_report *report) {
    dio_output *output = dio_output_open(path, report);
    if (!output)
        return false;
    write_all(output, data, size);
    return dio_output_commit(output, report);
}

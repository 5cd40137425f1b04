#include "platform/isolation.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Ends the output. A host that reaps its own children leaves no status to tell success by. */
static const char ending[] = "finished";

/* 0 where the system does not say. */
static size_t address_space_in_use(void) {
    char text[32] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        (void)!read(file, text, sizeof text - 1);
        close(file);
    }
    return strtoull(text, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static void limit(int resource, rlim_t soft, rlim_t hard) {
    setrlimit(resource, &(struct rlimit){soft, hard});
}

/* The host's handlers and open files are not the child's business. Leaves the pipe as descriptor 3. */
static FILE *confine(int pipe_end, dio_isolation_limits limits) {
    enum { OUTPUT = 3 };
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    size_t in_use = address_space_in_use();
    dup2(pipe_end, OUTPUT);
    closefrom(OUTPUT + 1);
    for (int file = 0; file < OUTPUT; file++)
        close(file);
    if (in_use)
        limit(RLIMIT_AS, in_use + limits.memory, in_use + limits.memory);
    limit(RLIMIT_CPU, limits.seconds, limits.seconds + 1);
    limit(RLIMIT_CORE, 0, 0);
    limit(RLIMIT_NOFILE, 0, 0);
    alarm(10 * limits.seconds);
    return fdopen(OUTPUT, "w");
}

/* False if there is more than `most`, or no memory for it. */
static bool collect(int pipe_end, size_t most, dio_isolated *result) {
    for (size_t room = 0;;) {
        if (result->size == room) {
            char *larger = room > most ? NULL : realloc(result->data, room = 2 * room + 65536);
            if (!larger)
                return false;
            result->data = larger;
        }
        ssize_t count = read(pipe_end, result->data + result->size, room - result->size);
        if (count == 0 || (count < 0 && errno != EINTR))
            return true;
        result->size += count > 0 ? (size_t)count : 0;
    }
}

static dio_isolated wait_for(pid_t child, int pipe_end, size_t most) {
    dio_isolated result = {0};
    bool fits = collect(pipe_end, most, &result);
    if (!fits)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (fits && result.size >= sizeof ending &&
        !memcmp(result.data + result.size - sizeof ending, ending, sizeof ending)) {
        result.size -= sizeof ending;
        return result;
    }
    free(result.data);
    bool ran_out = WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM);
    return (dio_isolated){.outcome = !fits     ? DIO_ISOLATED_TOO_LARGE
                                     : ran_out ? DIO_ISOLATED_TOO_SLOW
                                               : DIO_ISOLATED_CRASHED};
}

dio_isolated dio_run_isolated(void (*work)(const void *context, FILE *output), const void *context,
                              dio_isolation_limits limits) {
    dio_isolated result = {.outcome = DIO_ISOLATED_NOT_STARTED};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return result;
    pid_t child = fork();
    if (child == 0) {
        FILE *output = confine(ends[1], limits);
        if (output) {
            work(context, output);
            fwrite(ending, 1, sizeof ending, output);
            fflush(output);
        }
        _exit(0);
    }
    close(ends[1]);
    if (child > 0)
        result = wait_for(child, ends[0], limits.bytes);
    close(ends[0]);
    return result;
}

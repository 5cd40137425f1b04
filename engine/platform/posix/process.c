#include "platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn(dio_process *process, char *const words[], int input, const char *output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(process->messages), STDERR_FILENO);
    pid_t child = 0;
    int failure = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    process->handle = child;
    return failure;
}

static int connect_and_spawn(dio_process *process, char *const words[], const char *output) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    int failure = spawn(process, words, ends[0], output);
    close(ends[0]);
    if (failure)
        close(ends[1]);
    else
        process->input = fdopen(ends[1], "w");
    return failure;
}

int dio_process_start(dio_process *process, char *const words[], const char *output) {
    *process = (dio_process){.messages = tmpfile()};
    if (!process->messages)
        return errno;
    int failure = connect_and_spawn(process, words, output);
    if (failure)
        fclose(process->messages);
    return failure;
}

dio_process_end dio_process_finish(dio_process *process) {
    fclose(process->input);
    int status = 0;
    while (waitpid((pid_t)process->handle, &status, 0) < 0 && errno == EINTR) {
    }
    dio_process_end end = {.status = WEXITSTATUS(status),
                           .stopped_by = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL};
    ssize_t length = pread(fileno(process->messages), end.messages, sizeof end.messages - 1, 0);
    while (length > 0 && end.messages[length - 1] == '\n')
        end.messages[--length] = 0;
    fclose(process->messages);
    return end;
}

void dio_process_abandon(dio_process *process) {
    kill((pid_t)process->handle, SIGKILL);
    dio_process_finish(process);
}

static void *reap(void *child) {
    while (waitpid((pid_t)(intptr_t)child, NULL, 0) < 0 && errno == EINTR) {
    }
    return NULL;
}

int dio_process_launch(char *const words[]) {
    pid_t child;
    pthread_t reaper;
    int failure = posix_spawnp(&child, words[0], NULL, NULL, words, environ);
    if (!failure && pthread_create(&reaper, NULL, reap, (void *)(intptr_t)child) ==
                        0) // NOLINT(performance-no-int-to-ptr)
        pthread_detach(reaper);
    return failure;
}

long dio_own_process_id(void) {
    return getpid();
}

static void (*volatile interrupt_clean_up)(void);

static void on_interrupt(int signal_number) {
    static const char message[] = "\ndiorama: interrupted\n";
    interrupt_clean_up(); // NOLINT(bugprone-signal-handler): its caller is told
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void dio_on_interrupt(void (*clean_up)(void)) {
    interrupt_clean_up = clean_up;
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (signal(endings[i], on_interrupt) == SIG_IGN && endings[i] == SIGHUP)
            signal(SIGHUP, SIG_IGN); /* under nohup */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(clean_up);
}

void dio_exit_at_once(int status) {
    if (interrupt_clean_up)
        interrupt_clean_up();
    _exit(status);
}

#include "app/output/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 2000 };

/* Returns an errno, or 0. */
static int spawn(dio_ffmpeg *ffmpeg, const char *arguments, int input, const char *target) {
    /* Unlike "pipe:1", the name /dev/stdout lets it seek, as an MP4 needs. */
    char *line = dio_format("ffmpeg -loglevel error -xerror -y %s /dev/stdout", arguments);
    DIO_ARRAY(char *) words = {0};
    for (char *rest = line; rest;)
        DIO_PUSH(words, strsep(&rest, " "));
    DIO_PUSH(words, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, target, O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(ffmpeg->messages), STDERR_FILENO);
    int failure = posix_spawnp(&ffmpeg->process, words.items[0], &actions, NULL, words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    DIO_FREE(words);
    free(line);
    return failure;
}

static int connect_and_spawn(dio_ffmpeg *ffmpeg, const char *arguments, const char *target) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    int failure = spawn(ffmpeg, arguments, ends[0], target);
    close(ends[0]);
    if (failure)
        close(ends[1]);
    else
        ffmpeg->input = fdopen(ends[1], "w");
    return failure;
}

bool dio_ffmpeg_start(dio_ffmpeg *ffmpeg, const char *arguments, const char *target, const char *name,
                      dio_report *report) {
    *ffmpeg = (dio_ffmpeg){.messages = tmpfile()};
    int failure = ffmpeg->messages ? connect_and_spawn(ffmpeg, arguments, target) : errno;
    if (!failure)
        return true;
    if (ffmpeg->messages)
        fclose(ffmpeg->messages);
    if (failure == ENOENT)
        return dio_error(
            report, DIO_IN_FILE(name),
            "this kind of video needs the program ffmpeg, which is not installed (on Debian or Ubuntu: "
            "sudo apt install ffmpeg); .y4m and numbered pictures do not");
    return dio_error(report, DIO_IN_FILE(name), "cannot start ffmpeg: %s", strerror(failure));
}

/* Returns its status, as waitpid gives it, and leaves what it said in `said`. */
static int wait_for_end(dio_ffmpeg *ffmpeg, char said[LONGEST_MESSAGE]) {
    fclose(ffmpeg->input);
    int status = 0;
    while (waitpid(ffmpeg->process, &status, 0) < 0 && errno == EINTR) {
    }
    ssize_t length = pread(fileno(ffmpeg->messages), said, LONGEST_MESSAGE - 1, 0);
    while (length > 0 && said[length - 1] == '\n')
        length--;
    said[length > 0 ? length : 0] = 0;
    fclose(ffmpeg->messages);
    return status;
}

bool dio_ffmpeg_finish(dio_ffmpeg *ffmpeg, const char *name, dio_report *report) {
    char said[LONGEST_MESSAGE];
    int status = wait_for_end(ffmpeg, said);
    if (WIFSIGNALED(status))
        return dio_error(report, DIO_IN_FILE(name), "ffmpeg was stopped: %s", strsignal(WTERMSIG(status)));
    /* Some versions exit with 0 after failing to write the end of the file. */
    if (WEXITSTATUS(status) != 0 || strstr(said, "Error"))
        return dio_error(report, DIO_IN_FILE(name), "ffmpeg failed%s%s", *said ? ": " : "", said);
    return true;
}

void dio_ffmpeg_abandon(dio_ffmpeg *ffmpeg) {
    char said[LONGEST_MESSAGE];
    kill(ffmpeg->process, SIGKILL);
    wait_for_end(ffmpeg, said);
}

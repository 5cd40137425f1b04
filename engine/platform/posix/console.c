#include "platform/console.h"

#include <fcntl.h>
#include <unistd.h>

/* Streams carry bytes as they are, and a desktop opens no terminal for a program. */

void dio_console_begin(void) {}

void dio_console_leave(void) {}

void dio_console_end(bool has_failed) {}

void dio_console_mute(bool is_muted) {
    static int kept = -1;
    int next = is_muted ? open("/dev/null", O_WRONLY | O_CLOEXEC) : kept;
    kept = is_muted ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    dup2(next, STDERR_FILENO);
    close(next);
}

/* ffmpeg.h: the ffmpeg program as a child process, started without a shell. */
#pragma once
#include "base/report.h"

#include <sys/types.h>

typedef struct dio_ffmpeg {
    pid_t process;
    FILE *input;    /* raw frames go here */
    FILE *messages; /* what it has said */
} dio_ffmpeg;

/* `arguments` are separated by spaces, and name no file: ffmpeg is handed `target` already
 * open. So no text of the user's reaches it. `name` is for messages. */
bool dio_ffmpeg_start(dio_ffmpeg *ffmpeg, const char *arguments, const char *target, const char *name,
                      dio_report *report);
/* Ends its input and waits for it. A failure is reported in its own words. */
bool dio_ffmpeg_finish(dio_ffmpeg *ffmpeg, const char *name, dio_report *report);
void dio_ffmpeg_abandon(dio_ffmpeg *ffmpeg);

/* inputs.h: the files on disk that this process has read, which dio_output then refuses to replace.
 *
 * Nothing is recorded until a program's main asks, so a host of the library is not affected. */
#pragma once
#include <stdbool.h>

/* Call before there are other threads. */
void dio_inputs_start_recording(void);

/* dio_files calls this for all that it reads. Returns whether it is an ordinary file. */
bool dio_inputs_add(const char *path);
/* By any name: through links, hard or symbolic, and in any spelling that the disk accepts. */
bool dio_inputs_include(const char *path);

/* dry_run.h: how long a video should be when the user has not said. */
#pragma once
#include "app/commands/commands.h"

/* Rehearses the scripts, unseen and ignored, to count the frames until their tasks end. So a long
 * render can show the time left, and a script that fails or never ends is caught before it starts. */
dio_exit dio_tour_length(const dio_options *options, int *frames, dio_report *report);

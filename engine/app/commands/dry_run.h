/* dry_run.h: playing the scripts before a render, with nothing drawn or printed. */
#pragma once
#include "app/commands/commands.h"

/* Counts the frames until the scripts' tasks end. So a long render can show the time left, and a script
 * that fails or never ends is caught before it starts. */
dio_exit dio_dry_run_count_frames(const dio_options *options, int *frames, dio_report *report);

/* How long the scripts run: up to any error, or INFINITY if they seem never to end. */
double dio_dry_run_seconds(const dio_options *options);

/* Records every file that the scripts read in these frames as an input (files/inputs.h). Errors are
 * left for the render itself to meet. */
void dio_dry_run_find_inputs(const dio_options *options, dio_range frames);

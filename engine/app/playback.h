/* playback.h: opening the file that the options name, and deciding which of its frames are wanted. */
#pragma once
#include "app/options.h"
#include "runtime/runtime.h"

/* In a packed program: the path of each scene that it can open, one a line. The main one is first. */
#define DIO_SCENE_LIST ".diorama/scenes"

/* They point into `options`. Scripts print to standard error if standard output carries data. */
dio_runtime_options dio_playback_options(const dio_options *options);

/* Opens the runtime and steps it to time 0. NULL after an error, or a warning under --strict. */
dio_runtime *dio_playback_start(const dio_options *options, const dio_runtime_options *setup,
                                dio_report *report);
/* Moves to a time, unless it is there already. */
bool dio_playback_seek(dio_runtime *runtime, const dio_options *options, double time, dio_report *report);
/* What the camera in use sees. */
dio_camera dio_playback_view(dio_runtime *runtime);

/* The number of frames that start before this many seconds. */
int dio_playback_frames_in(const dio_options *options, double seconds);
/* What --frames, --duration, --time or --orbit ask for. Empty if none of them was given. */
dio_range dio_playback_range(const dio_options *options);
double dio_playback_time_of(const dio_options *options, int frame);
/* The time of one of the moments that --motion-blur blends. */
double dio_playback_moment_of(const dio_options *options, int frame, int moment);

/* Whether a script that is still going, after playing since the clock read `started`, should be
 * taken never to end. */
bool dio_playback_seems_endless(const dio_runtime *runtime, double started);

/* Plays the scripts from time 0 without drawing: through these frames or, if there are none, to their end. */
bool dio_playback_dry_run(dio_runtime *runtime, const dio_options *options, dio_range frames,
                          dio_report *report);

/* destinations.h: what the names given to `render` ask it to write, and whether that makes sense. */
#pragma once
#include "app/options.h"

bool dio_destinations_writes_video(const dio_options *options);
bool dio_destinations_writes_sound(const dio_options *options);
bool dio_destinations_writes_page(const dio_options *options);
/* A video, a sound, or numbered pictures. */
bool dio_destinations_has_many_frames(const dio_options *options);
bool dio_destinations_any_frame_exists(const dio_options *options, dio_range frames);

/* Each returns false after reporting bad usage. */
bool dio_destinations_check_names(const dio_options *options, dio_report *report);
/* That nothing to be written is a reference, or a file that has been read. */
bool dio_destinations_check_inputs(const dio_options *options, dio_range frames, dio_report *report);
bool dio_destinations_check_numbering(const dio_options *options, dio_range frames, dio_report *report);

/* destinations.h: what the names given to `render` ask it to write, and whether that makes sense. */
#pragma once
#include "app/options.h"
#include "files/files.h"

bool dio_destinations_writes_video(const dio_options *options);
/* A video, or numbered pictures. */
bool dio_destinations_has_many_frames(const dio_options *options);

/* Each returns false after reporting bad usage. */
bool dio_destinations_check_names(const dio_options *options, dio_report *report);
bool dio_destinations_spares_sources(const dio_options *options, dio_files *files, dio_report *report);
bool dio_destinations_check_numbering(const dio_options *options, dio_range frames, dio_report *report);

/* pack_program.h: what makes a pack into a program: a copy of diorama, and the libraries that it may need. */
#pragma once
#include "app/options.h"
#include "files/zip_writer.h"

bool dio_pack_is_for_windows(const dio_options *options);
/* The diorama for the system that the options name, to free. No data after an error. */
dio_bytes dio_pack_runtime(const dio_options *options, dio_report *report);
bool dio_pack_libraries(const dio_options *options, dio_file_list contents, dio_zip_extras *extras,
                        dio_report *report);

/* resume.h: proof that a file holds what a render would write again, for --resume.
 *
 * Each file is marked with a checksum of the options, the bytes that the scene loaded, and its own
 * contents. The mark is an extended attribute or, on a disk without those, a hidden file beside it. */
#pragma once
#include "app/options.h"

typedef enum { DIO_RESUME_PICTURE, DIO_RESUME_DEPTH, DIO_RESUME_VIDEO } dio_resume_content;

/* Of every option that can change a picture, and the samples a pixel in use. */
uint64_t dio_resume_options_sum(const dio_options *options, int samples);
/* Of all that decides one file, which holds these frames. Never 0. */
uint64_t dio_resume_sum(uint64_t options_sum, uint64_t files_sum, dio_resume_content content,
                        dio_range frames);

/* Does nothing if the sum is 0. */
void dio_resume_mark(const char *path, uint64_t sum);
/* For a file that has been removed. */
void dio_resume_forget(const char *path);

typedef enum { DIO_RESUME_MISSING, DIO_RESUME_UNPROVEN, DIO_RESUME_CURRENT } dio_resume_state;

dio_resume_state dio_resume_check(const char *path, uint64_t sum);

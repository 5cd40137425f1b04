/* resume.h: a checksum of all that decides a render's pixels, so that --resume keeps only what it
 * would draw again.
 *
 * It is kept in an extended attribute of each file, which leaves the bytes and the folder as they are. */
#pragma once
#include "app/options.h"
#include "files/files.h"

typedef struct dio_recipe {
    dio_files *files;
    uint64_t options_sum, files_sum;
    dio_file_list summed;
    struct timespec last_edit; /* of any of those files */
} dio_recipe;

/* `video_frames` is empty for pictures, which do not depend on the frames around them. */
dio_recipe dio_recipe_create(const dio_options *options, int samples, dio_range video_frames,
                             dio_files *files);
void dio_recipe_free(dio_recipe *recipe);
/* Of the options, and the contents of every file that has been read so far. Never 0. */
uint64_t dio_recipe_sum(dio_recipe *recipe);

/* Does nothing if the sum is 0, or the file system has no place for it. */
void dio_recipe_mark(const char *path, uint64_t sum);

typedef enum {
    DIO_WORK_MISSING,
    DIO_WORK_STALE,
    DIO_WORK_UNMARKED, /* but written since the last edit */
    DIO_WORK_CURRENT,
} dio_work;

dio_work dio_recipe_judge(dio_recipe *recipe, const char *path);

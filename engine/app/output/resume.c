#include "app/output/resume.h"

#include "app/version.h"
#include "base/hash.h"

#include <libdeflate.h>
#include <sys/stat.h>
#include <sys/xattr.h>

static const char attribute[] = "user.diorama.recipe";

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    return dio_hash_step(dio_hash_step(hash, size), libdeflate_crc32(0, data, size));
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? hash_bytes(hash, text, strlen(text)) : dio_hash_step(hash, 0);
}

static uint64_t hash_options(const dio_options *o, int samples, dio_range video_frames) {
    const double picture[] = {o->size.width, o->size.height, samples,
                              o->rotation,   o->pixel_scale, o->transparent};
    const double time[] = {o->fps, o->time, o->orbit, video_frames.first, video_frames.end};
    const double model[] = {o->normals, o->crease, o->flip,  o->reverse,
                            o->centre,  o->fit,    o->scale, o->stand};
    uint64_t hash = hash_text(hash_text(hash_text(0, DIO_VERSION), o->camera), o->animation);
    hash = hash_bytes(hash, picture, sizeof picture);
    hash = hash_bytes(hash, time, sizeof time);
    hash = hash_bytes(hash, model, sizeof model);
    DIO_EACH (script, o->scripts)
        hash = hash_text(hash, basename(*script)); /* for their order: folders differ between machines */
    return dio_hash_step(hash, video_frames.end ? (uint64_t)o->quality : 0);
}

dio_recipe dio_recipe_create(const dio_options *options, int samples, dio_range video_frames,
                             dio_files *files) {
    return (dio_recipe){files, .options_sum = hash_options(options, samples, video_frames)};
}

void dio_recipe_free(dio_recipe *recipe) {
    DIO_FREE(recipe->summed);
}

static bool is_before(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* A file in an archive is as old as the archive. */
static struct timespec last_edit_of(const dio_file *file) {
    char *path = dio_string_copy(file->name), *slash;
    struct stat status = {0};
    while (stat(path, &status) != 0 && (slash = strrchr(path, '/')))
        *slash = 0;
    free(path);
    return S_ISREG(status.st_mode) ? status.st_mtim : (struct timespec){0};
}

static void add_file(dio_recipe *recipe, const dio_file *file) {
    dio_report unwanted = {0}; /* its reader has said all there is to say */
    dio_bytes bytes;
    dio_files_read(recipe->files, file, &bytes, &unwanted);
    recipe->files_sum += hash_bytes(hash_text(0, file->path), bytes.data, bytes.size);
    free(bytes.data);
    dio_report_clear(&unwanted);
    struct timespec edit = last_edit_of(file);
    if (is_before(recipe->last_edit, edit))
        recipe->last_edit = edit;
}

uint64_t dio_recipe_sum(dio_recipe *recipe) {
    dio_file_list read = dio_files_list_read(recipe->files);
    size_t met = 0; /* the list only grows, and keeps its order */
    DIO_EACH (file, read) {
        if (met < recipe->summed.count && recipe->summed.items[met] == *file)
            met++;
        else
            add_file(recipe, *file);
    }
    DIO_FREE(recipe->summed);
    recipe->summed = read;
    return dio_hash_step(recipe->options_sum, recipe->files_sum) | 1;
}

void dio_recipe_mark(const char *path, uint64_t sum) {
    if (sum)
        setxattr(path, attribute, &sum, sizeof sum, 0);
}

dio_work dio_recipe_judge(dio_recipe *recipe, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return DIO_WORK_MISSING;
    uint64_t sum = dio_recipe_sum(recipe), mark;
    if (getxattr(path, attribute, &mark, sizeof mark) == sizeof mark)
        return mark == sum ? DIO_WORK_CURRENT : DIO_WORK_STALE;
    return is_before(status.st_mtim, recipe->last_edit) ? DIO_WORK_STALE : DIO_WORK_UNMARKED;
}

#include "app/output/resume.h"

#include "app/option_table.h"
#include "app/version.h"
#include "base/hash.h"
#include "files/output.h"
#include "files/path.h"
#include "platform/disk.h"

#include <libdeflate.h>

static const char mark_name[] = "user.diorama.checksum";

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    return dio_hash_step(dio_hash_step(hash, size), libdeflate_crc32(0, data, size));
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? hash_bytes(hash, text, strlen(text)) : dio_hash_step(hash, 0);
}

static uint64_t hash_option(uint64_t hash, dio_option_kind kind, const void *member) {
    switch (kind) {
    case DIO_OPTION_FLAG:
        return hash_bytes(hash, member, sizeof(bool));
    case DIO_OPTION_STRING:
        return hash_text(hash, *(const char *const *)member);
    case DIO_OPTION_WORDS:
        DIO_EACH (word, *(const dio_words *)member)
            hash = hash_text(hash, *word);
        return hash;
    case DIO_OPTION_INTEGER:
    case DIO_OPTION_CHOICE:
        return hash_bytes(hash, member, sizeof(int));
    case DIO_OPTION_NUMBER:
        return hash_bytes(hash, member, sizeof(double));
    case DIO_OPTION_SIZE:
        return hash_bytes(hash, member, sizeof(dio_size));
    case DIO_OPTION_RANGE:
        return hash_bytes(hash, member, sizeof(dio_range));
    case DIO_OPTION_ANGLES:
        return hash_bytes(hash, member, sizeof(dio_angles));
    }
    return hash;
}

uint64_t dio_resume_options_sum(const dio_options *options, int samples) {
    uint64_t hash = dio_hash_step(hash_text(0, DIO_VERSION), (uint64_t)samples);
    for (const dio_option_spec *spec = dio_option_specs; spec->name; spec++)
        if (!spec->resume_ignores)
            hash = hash_option(hash, spec->kind, (const char *)options + spec->offset);
    DIO_EACH (script, options->scripts) /* for their order: folders differ between machines */
        hash = hash_text(hash, dio_path_leaf(*script));
    return hash;
}

uint64_t dio_resume_sum(uint64_t options_sum, uint64_t files_sum, dio_resume_content content,
                        dio_range frames) {
    return hash_bytes(dio_hash_step(dio_hash_step(options_sum, files_sum), content), &frames, sizeof frames) |
           1;
}

/* An attribute outlasts an edit in place and a change of name, so the contents and the ending count too. */
static uint64_t mark_for(const char *path, uint64_t sum) {
    int file = dio_disk_open(path);
    uint8_t block[1 << 16];
    uint64_t mark = hash_text(sum, dio_path_extension(path)), offset = 0;
    for (int64_t size; (size = dio_disk_read_at(file, block, sizeof block, offset)) > 0;
         offset += (uint64_t)size)
        mark = hash_bytes(mark, block, (size_t)size);
    dio_disk_close(file);
    return mark | 1;
}

static char *sidecar_of(const char *path) {
    const char *leaf = dio_path_leaf(path);
    return dio_format("%.*s.%s.checksum", (int)(leaf - path), path, leaf);
}

void dio_resume_mark(const char *path, uint64_t sum) {
    if (!sum || dio_disk_examine(path).kind != DIO_DISK_FILE)
        return;
    uint64_t mark = mark_for(path, sum);
    dio_disk_set_mark(path, mark_name, mark);
    if (dio_disk_mark(path, mark_name) == mark)
        return;
    char *sidecar = sidecar_of(path);
    dio_report ignored = {0}; /* without a mark, the file is only drawn again */
    dio_output_save(sidecar, &mark, sizeof mark, &ignored);
    dio_report_clear(&ignored);
    free(sidecar);
}

void dio_resume_forget(const char *path) {
    char *sidecar = sidecar_of(path);
    dio_disk_remove(sidecar);
    free(sidecar);
}

static uint64_t sidecar_mark(const char *path) {
    char *sidecar = sidecar_of(path);
    int file = dio_disk_open(sidecar);
    uint64_t mark = 0;
    if (file >= 0) {
        dio_disk_read_at(file, &mark, sizeof mark, 0);
        dio_disk_close(file);
    }
    free(sidecar);
    return mark;
}

dio_resume_state dio_resume_check(const char *path, uint64_t sum) {
    if (dio_disk_examine(path).kind != DIO_DISK_FILE)
        return DIO_RESUME_MISSING;
    uint64_t mark = mark_for(path, sum);
    return dio_disk_mark(path, mark_name) == mark || sidecar_mark(path) == mark ? DIO_RESUME_CURRENT
                                                                                : DIO_RESUME_UNPROVEN;
}

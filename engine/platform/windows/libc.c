#include "platform/libc.h"

#include "platform/disk.h"
#include "platform/windows/win32.h"

#include <stdint.h>

char *dio_strchrnul(const char *text, int character) {
    return (char *)text + strcspn(text, (char[]){(char)character, 0});
}

void *dio_memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    for (const char *at = bytes; size >= part_size; at++, size--)
        if (!part_size || (*at == *(const char *)part && memcmp(at, part, part_size) == 0))
            return (void *)at;
    return NULL;
}

char *dio_strcasestr(const char *text, const char *part) {
    for (size_t length = strlen(part); _strnicmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *dio_strsep(char **rest, const char *separators) {
    char *word = *rest;
    *rest = word ? strpbrk(word, separators) : NULL;
    if (*rest)
        *(*rest)++ = 0;
    return word;
}

/* free() cannot take an aligned block here, and its callers do not know which kind they have. So each aligned
 * block lies within an ordinary one, after a record that is found by its address. */
typedef struct aligned_record {
    struct aligned_record *next;
    void *whole;
    size_t size;
} aligned_record;

enum { LEAST_ALIGNMENT = 64, BUCKETS = 4093 };
static aligned_record *aligned_records[BUCKETS];
static SRWLOCK aligned_lock = SRWLOCK_INIT;

static aligned_record **bucket_of(const void *block) {
    return &aligned_records[(uintptr_t)block / LEAST_ALIGNMENT % BUCKETS];
}

void *dio_aligned_alloc(size_t alignment, size_t size) {
    size_t unit = alignment < LEAST_ALIGNMENT ? LEAST_ALIGNMENT : alignment, total;
    char *whole = __builtin_add_overflow(size, unit + sizeof(aligned_record), &total) ? NULL : malloc(total);
    if (!whole)
        return NULL;
    char *block = whole + sizeof(aligned_record);
    block += -(uintptr_t)block % unit;
    aligned_record *record = (aligned_record *)block - 1;
    AcquireSRWLockExclusive(&aligned_lock);
    *record = (aligned_record){*bucket_of(block), whole, size};
    *bucket_of(block) = record;
    ReleaseSRWLockExclusive(&aligned_lock);
    return block;
}

/* NULL for an ordinary block. */
static aligned_record *find_record(void *block, bool removes) {
    if (!block || (uintptr_t)block % LEAST_ALIGNMENT)
        return NULL;
    AcquireSRWLockExclusive(&aligned_lock);
    aligned_record **link = bucket_of(block);
    while (*link && *link + 1 != block)
        link = &(*link)->next;
    aligned_record *record = *link;
    if (record && removes)
        *link = record->next;
    ReleaseSRWLockExclusive(&aligned_lock);
    return record;
}

void *dio_aligned_realloc(void *block, size_t size) {
    const aligned_record *record = find_record(block, false);
    if (!record)
        return realloc(block, size);
    void *moved = malloc(size);
    if (moved) {
        memcpy(moved, block, size < record->size ? size : record->size);
        dio_aligned_free(block);
    }
    return moved;
}

void dio_aligned_free(void *block) {
    const aligned_record *record = find_record(block, true);
    free(record ? record->whole : block);
}

/* Nothing in the program leaves the C locale. */
double dio_strtod(const char *text, char **end) {
    return strtod(text, end);
}

/* Both kinds of stream are temporary files. Where none can be made, the text is lost. */
static FILE *open_collector(void) {
    FILE *stream = dio_open_temporary_stream();
    return stream ? stream : fopen(DIO_NULL_DEVICE, "wb");
}

FILE *dio_memory_stream_open(dio_memory_stream *memory) {
    return memory->stream = open_collector();
}

char *dio_memory_stream_close(dio_memory_stream *memory) {
    size_t room = (size_t)_ftelli64(memory->stream) + 1;
    memory->data = malloc(room);
    memory->size = memory->data ? dio_read_back(memory->stream, memory->data, room) : 0;
    fclose(memory->stream);
    memory->stream = NULL;
    return memory->data;
}

FILE *dio_buffer_stream_open(char *buffer, size_t size) {
    return open_collector();
}

void dio_buffer_stream_close(FILE *stream, char *buffer, size_t size) {
    dio_read_back(stream, buffer, size);
    fclose(stream);
}

/* Lines cannot be told apart here. */
void dio_flush_every_line(FILE *stream) {
    setvbuf(stream, NULL, _IONBF, 0);
}

void *dio_locale_enter(void) {
    return NULL;
}

/* libarchive is built to use UTF-8. */
void *dio_locale_enter_utf8(void) {
    return NULL;
}

void dio_locale_leave(void *previous) {}

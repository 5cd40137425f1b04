#include "platform/libc.h"

#include <locale.h>

char *dio_strchrnul(const char *text, int character) {
    return strchrnul(text, character);
}

void *dio_memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    return memmem(bytes, size, part, part_size);
}

char *dio_strcasestr(const char *text, const char *part) {
    return strcasestr(text, part);
}

char *dio_strsep(char **rest, const char *separators) {
    return strsep(rest, separators);
}

void *dio_aligned_alloc(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void *dio_aligned_realloc(void *block, size_t size) {
    return realloc(block, size);
}

void dio_aligned_free(void *block) {
    free(block);
}

double dio_strtod(const char *text, char **end) {
    void *previous = dio_locale_enter();
    double number = strtod(text, end);
    dio_locale_leave(previous);
    return number;
}

FILE *dio_memory_stream_open(dio_memory_stream *memory) {
    return memory->stream = open_memstream(&memory->data, &memory->size);
}

char *dio_memory_stream_close(dio_memory_stream *memory) {
    fclose(memory->stream);
    memory->stream = NULL;
    return memory->data;
}

FILE *dio_buffer_stream_open(char *buffer, size_t size) {
    return fmemopen(buffer, size, "w");
}

void dio_buffer_stream_close(FILE *stream, char *buffer,
                             size_t size) { // NOLINT(readability-non-const-parameter)
    fclose(stream);
}

void dio_flush_every_line(FILE *stream) {
    setvbuf(stream, NULL, _IOLBF, 0);
}

static void *enter(locale_t locale) {
    return locale ? uselocale(locale) : NULL;
}

void *dio_locale_enter(void) {
    return enter(newlocale(LC_ALL_MASK, "C", 0));
}

void *dio_locale_enter_utf8(void) {
    return enter(newlocale(LC_CTYPE_MASK, "C.UTF-8", 0));
}

void dio_locale_leave(void *previous) {
    if (previous)
        freelocale(uselocale(previous));
}

#include "platform/libc.h"

#include <locale.h>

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

#include "platform/encoding.h"

#include "platform/windows/win32.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { UTF_16 = 1200 };

struct dio_converter {
    UINT from, to; /* code pages */
};

static UINT code_page(const char *name) {
    return strcmp(name, "UTF-8") == 0    ? CP_UTF8
           : strcmp(name, "UTF-16") == 0 ? UTF_16
                                         : strtoul(name + strlen("CP"), NULL, 10);
}

dio_converter *dio_converter_open(const char *from, const char *to) {
    dio_converter *converter = malloc(sizeof *converter);
    if (converter)
        *converter = (dio_converter){code_page(from), code_page(to)};
    return converter;
}

void dio_converter_close(dio_converter *converter) {
    free(converter);
}

/* It starts with a byte-order mark. Returns the count of units, up to any that is out of place. */
static int read_utf16(const unsigned char *bytes, size_t size, wchar_t *wide) {
    int high = bytes[0] == 0xff, whole = 0;
    for (int count = 0; 2 * (size_t)count + 4 <= size; count++) {
        wide[count] = (wchar_t)(bytes[2 * count + 2 + high] << 8 | bytes[2 * count + 2 + !high]);
        if (IS_LOW_SURROGATE(wide[count]) != (whole < count))
            break;
        whole = IS_HIGH_SURROGATE(wide[count]) ? whole : count + 1;
    }
    return whole;
}

static bool write_wide(UINT to, const wchar_t *wide, int count, int room, char **out) {
    BOOL is_inexact = FALSE;
    int size = WideCharToMultiByte(to, to == CP_UTF8 ? WC_ERR_INVALID_CHARS : WC_NO_BEST_FIT_CHARS, wide,
                                   count, *out, room, NULL, to == CP_UTF8 ? NULL : &is_inexact);
    *out += size;
    return size && !is_inexact;
}

/* From a code page, it converts all or nothing. */
size_t dio_convert(dio_converter *converter, const void *text, size_t size, char **out) {
    wchar_t *wide = converter && size && size < INT_MAX / 3 ? calloc(size, sizeof *wide) : NULL;
    if (!wide)
        return size;
    bool is_utf16 = converter->from == UTF_16;
    int count = is_utf16 ? read_utf16(text, size, wide)
                         : MultiByteToWideChar(converter->from, MB_ERR_INVALID_CHARS, text, (int)size, wide,
                                               (int)size);
    bool is_written = count && write_wide(converter->to, wide, count, 3 * (int)size, out);
    free(wide);
    return is_utf16 ? size - 2 * (size_t)(count + 1) : is_written ? 0 : size;
}

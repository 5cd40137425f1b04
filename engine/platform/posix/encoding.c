#include "platform/encoding.h"

#include <iconv.h>
#include <stdint.h>

dio_converter *dio_converter_open(const char *from, const char *to) {
    iconv_t converter = iconv_open(to, from);
    return (intptr_t)converter == -1 ? NULL : converter;
}

void dio_converter_close(dio_converter *converter) {
    if (converter)
        iconv_close(converter);
}

size_t dio_convert(dio_converter *converter, const void *text, size_t size, char **out) {
    size_t room = 3 * size;
    if (converter)
        iconv(converter, (char **)&text, &size, out, &room);
    return size;
}

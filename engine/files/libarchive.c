#include "files/libarchive.h"

#include "base/memory.h"
#include "platform/libc.h"

DIO_LIBRARY_DEFINE(libarchive, DIO_SONAME(archive), DIO_LIBARCHIVE_FUNCTIONS);

char *dio_libarchive_failure(struct archive *reader) {
    const char *detail = libarchive.archive_error_string(reader);
    if (!detail)
        detail = "no cause given";
    if (dio_strcasestr(detail, "encrypted") || dio_strcasestr(detail, "passphrase"))
        return dio_string_copy("it is encrypted; pack it again without a password");
    if (dio_strcasestr(detail, "supported") || dio_strcasestr(detail, "unknown codec"))
        return dio_format("it is packed by an unsupported method (%s)", detail);
    return dio_format("it is damaged or cut short (%.*s)", (int)strcspn(detail, "\n"), detail);
}

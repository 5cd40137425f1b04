#include "files/zip_writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <string.h>

static la_ssize_t write_to_stream(struct archive *zip, void *stream, const void *data, size_t size) {
    fwrite(data, 1, size, stream);
    return (la_ssize_t)size;
}

static bool is_compressed(const dio_file *file) {
    static const char *const extensions[] = {"png", "jpg", "jpeg", "gif", "zip", "pk3", "7z"};
    for (size_t i = 0; i < DIO_COUNT(extensions); i++)
        if (strcmp(file->extension, extensions[i]) == 0)
            return true;
    return false;
}

static bool add_file(struct archive *zip, dio_files *files, const dio_file *file, dio_report *report) {
    dio_bytes bytes;
    if (!dio_files_read(files, file, &bytes, report))
        return false;
    struct archive_entry *header = archive_entry_new();
    archive_entry_set_pathname(header, file->path);
    archive_entry_set_mode(header, AE_IFREG | 0644);
    archive_entry_set_size(header, (la_int64_t)bytes.size);
    if (is_compressed(file))
        archive_write_zip_set_compression_store(zip);
    else
        archive_write_zip_set_compression_deflate(zip);
    bool ok = archive_write_header(zip, header) == ARCHIVE_OK &&
              archive_write_data(zip, bytes.data, bytes.size) == (la_ssize_t)bytes.size &&
              archive_write_finish_entry(zip) == ARCHIVE_OK;
    archive_entry_free(header);
    free(bytes.data);
    return ok || dio_error(report, DIO_IN_FILE(file->name), "cannot pack it: %s", archive_error_string(zip));
}

bool dio_zip_write(dio_files *files, dio_file_list list, FILE *stream, dio_report *report) {
    /* libarchive marks names as UTF-8 only in such a locale. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0), before = uselocale(utf8);
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_set_bytes_per_block(zip, 0);
    archive_write_open(zip, stream, NULL, write_to_stream, NULL);
    bool ok = true;
    DIO_EACH (file, list)
        ok = add_file(zip, files, *file, report) && ok;
    archive_write_free(zip);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return ok;
}

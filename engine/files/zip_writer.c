#include "files/zip_writer.h"

#include "files/inputs.h"
#include "files/libarchive.h"
#include "files/physics_fs.h"
#include "files/volume.h"
#include "platform/disk.h"
#include "platform/libc.h"

#include <errno.h>

static la_ssize_t write_to_stream(struct archive *zip, void *stream, const void *data, size_t size) {
    fwrite(data, 1, size, stream);
    return (la_ssize_t)size;
}

static bool is_compressed(const dio_file *file) {
    static const char *const extensions[] = {"png", "jpg", "jpeg", "webp", "exr", "gif", "zip", "pk3", "7z"};
    for (size_t i = 0; i < DIO_COUNT(extensions); i++)
        if (strcmp(file->extension, extensions[i]) == 0)
            return true;
    return false;
}

static bool add_bytes(struct archive *zip, const dio_file *file, dio_bytes bytes, dio_report *report) {
    struct archive_entry *header = libarchive.archive_entry_new();
    libarchive.archive_entry_set_pathname(header, file->path);
    libarchive.archive_entry_set_mode(header, AE_IFREG | 0644);
    libarchive.archive_entry_set_size(header, (la_int64_t)bytes.size);
    if (is_compressed(file))
        libarchive.archive_write_zip_set_compression_store(zip);
    else
        libarchive.archive_write_zip_set_compression_deflate(zip);
    bool ok = libarchive.archive_write_header(zip, header) == ARCHIVE_OK &&
              libarchive.archive_write_data(zip, bytes.data, bytes.size) == (la_ssize_t)bytes.size &&
              libarchive.archive_write_finish_entry(zip) == ARCHIVE_OK;
    libarchive.archive_entry_free(header);
    return ok || dio_error(report, DIO_IN_FILE(file->name), "cannot pack it: %s",
                           libarchive.archive_error_string(zip));
}

static bool add_file(struct archive *zip, dio_files *files, const dio_file *file, dio_report *report) {
    dio_bytes bytes;
    if (!dio_files_read(files, file, &bytes, report))
        return false;
    bool ok = add_bytes(zip, file, bytes, report);
    free(bytes.data);
    return ok;
}

bool dio_zip_extra_read(dio_zip_extra *extra, const char *path, dio_report *report) {
    dio_disk_status status = dio_disk_examine(path);
    if (status.kind && !dio_inputs_add(path))
        return dio_error(report, DIO_IN_FILE(path), "this is not an ordinary file");
    if (!dio_check_file_size(status.size, DIO_IN_FILE(path), report))
        return false;
    dio_bytes bytes = {DIO_NEW(uint8_t, status.size), status.size};
    int file = dio_disk_open(path);
    bool ok = (file >= 0 && dio_disk_read_at(file, bytes.data, bytes.size, 0) == (int64_t)bytes.size) ||
              dio_error(report, DIO_IN_FILE(path), "cannot read it: %s", strerror(errno));
    if (file >= 0)
        dio_disk_close(file);
    if (ok)
        extra->bytes = bytes;
    else
        free(bytes.data);
    return ok;
}

bool dio_zip_may_need_libarchive(size_t files) {
    return files > DIO_MAX_PHYSFS_ENTRIES / 2;
}

bool dio_zip_extras_hold(dio_zip_extras extras, const char *path) {
    DIO_EACH (extra, extras)
        if (strcmp(extra->path, path) == 0)
            return true;
    return false;
}

bool dio_zip_write(dio_files *files, dio_file_list list, dio_zip_extras extras, FILE *stream,
                   dio_report *report) {
    const char *missing = libarchive_load();
    if (missing)
        return dio_error(report, (dio_place){0}, "cannot pack: %s", missing);
    void *locale = dio_locale_enter_utf8(); /* only then does libarchive mark names as UTF-8 */
    struct archive *zip = libarchive.archive_write_new();
    libarchive.archive_write_set_format_zip(zip);
    libarchive.archive_write_set_bytes_per_block(zip, 0);
    libarchive.archive_write_open(zip, stream, NULL, write_to_stream, NULL);
    bool ok = true;
    DIO_EACH (file, list)
        if (!dio_zip_extras_hold(extras, (*file)->path))
            ok = add_file(zip, files, *file, report) && ok;
    DIO_EACH (extra, extras)
        ok = add_bytes(zip, &(dio_file){extra->path, extra->path, .extension = ""}, extra->bytes, report) &&
             ok;
    libarchive.archive_write_free(zip);
    dio_locale_leave(locale);
    return ok;
}

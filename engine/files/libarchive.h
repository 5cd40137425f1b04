/* libarchive.h: libarchive, loaded when first needed: it brings a dozen libraries. */
#pragma once
#include "platform/library.h"

#include <archive.h>
#include <archive_entry.h>

// clang-format off
#define DIO_LIBARCHIVE_FUNCTIONS(F)                                                                   \
    F(archive_error_string)                                                                           \
    F(archive_entry_new) F(archive_entry_free) F(archive_entry_filetype) F(archive_entry_pathname)    \
    F(archive_entry_size) F(archive_entry_set_mode) F(archive_entry_set_pathname)                     \
    F(archive_entry_set_size)                                                                         \
    F(archive_read_new) F(archive_read_free) F(archive_read_open_fd) F(archive_read_open_memory)      \
    F(archive_read_support_format_7zip) F(archive_read_support_format_zip_streamable)                 \
    F(archive_read_next_header) F(archive_read_data)                                                  \
    F(archive_write_new) F(archive_write_free) F(archive_write_open) F(archive_write_set_format_zip)  \
    F(archive_write_set_bytes_per_block) F(archive_write_zip_set_compression_store)                   \
    F(archive_write_zip_set_compression_deflate) F(archive_write_header) F(archive_write_data)        \
    F(archive_write_finish_entry)
// clang-format on
DIO_LIBRARY_DECLARE(libarchive, DIO_LIBARCHIVE_FUNCTIONS);

/* Why reading failed, in a user's words, to free. */
char *dio_libarchive_failure(struct archive *reader);

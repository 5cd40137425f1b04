/* project.h: opening a project in one line, for the tests of files/. */
#pragma once
#include "tests/support/harness.h"

typedef struct project {
    dio_files *files;
    const dio_file *entry;
    dio_report report;
} project;

static inline project project_open(const char *path, const char *root) {
    project opened = {.files = dio_files_create()};
    opened.entry = dio_files_open(opened.files, path, root, &opened.report);
    return opened;
}

static inline void project_close(project *opened) {
    dio_files_destroy(opened->files);
    dio_report_clear(&opened->report);
}

/* The text of the file that the entry means by this name, or else the error. */
static inline const char *project_text(project *opened, const char *name) {
    const dio_file *file =
        dio_files_require(opened->files, opened->entry, name, DIO_IN_FILE("user"), &opened->report);
    char *text = file ? dio_files_read_text(opened->files, file, NULL, &opened->report) : NULL;
    return text ? test_keep(text) : test_report_text(&opened->report);
}

/* The name of the file that would run, or else the error. */
static inline const char *entry_name(const char *path, const char *root) {
    project opened = project_open(path, root);
    const char *name =
        opened.entry ? test_format("%s", opened.entry->name) : test_report_text(&opened.report);
    project_close(&opened);
    return name;
}

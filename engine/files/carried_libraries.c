#include "files/carried_libraries.h"

#include "files/path.h"
#include "files/zip_directory.h"
#include "platform/disk.h"
#include "platform/libc.h"
#include "platform/shared_object.h"

#ifdef DIO_LINKED_LIBRARIES

bool dio_carried_libraries_add(dio_zip_extras *extras, const char *const *names, size_t count,
                               dio_report *report) {
    return true;
}

void dio_carried_libraries_use(const char *path) {}

#else

/* The list has a line for each library: its name, then the names of those that it needs. Only what is listed
 * is ever loaded, so a project's own file cannot pass for a library. */
#define FOLDER ".diorama/libraries"
static const char list_path[] = FOLDER "/list";

static bool add(dio_zip_extras *extras, const char *name, FILE *list, dio_report *report) {
    dio_zip_extra library = {.path = dio_path_join(FOLDER, name)};
    dio_shared_object object = {0};
    bool ok = true;
    if (dio_zip_extras_hold(*extras, library.path)) {
        free(library.path);
        return true;
    }
    if (dio_shared_object_examine(name, &object))
        ok = dio_zip_extra_read(&library, object.path, report);
    else
        dio_warning(report, (dio_place){0}, "%s is not installed, so the program will not hold it", name);
    if (!library.bytes.data) {
        free(library.path);
        return ok;
    }
    DIO_PUSH(*extras, library);
    fprintf(list, "\n%s ", name);
    for (const char **needed = object.needs; *needed; needed++)
        fprintf(list, "%s ", *needed);
    for (const char **needed = object.needs; ok && *needed; needed++)
        ok = add(extras, *needed, list, report);
    return ok;
}

bool dio_carried_libraries_add(dio_zip_extras *extras, const char *const *names, size_t count,
                               dio_report *report) {
    dio_memory_stream list;
    dio_memory_stream_open(&list);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add(extras, names[i], list.stream, report);
    dio_memory_stream_close(&list);
    DIO_PUSH(*extras, (dio_zip_extra){dio_string_copy(list_path), {(uint8_t *)list.data, list.size}});
    return ok;
}

/* PhysicsFS may be the very library that is wanted, so the zip is read without it. */
static struct {
    int descriptor;
    dio_zip_directory directory;
    const char *list;
} program;

static dio_bytes unpack(const char *path) {
    DIO_EACH (entry, program.directory)
        if (strcmp(entry->name, path) == 0)
            return dio_zip_entry_inflate(program.descriptor, entry);
    return (dio_bytes){0};
}

static void *open_carried(const char *name) {
    char *heading = dio_format("\n%s ", name), *path = dio_path_join(FOLDER, name);
    const char *line = strstr(program.list, heading);
    void *handle = NULL;
    if (line) {
        line += strlen(heading);
        char *needs = dio_format("%.*s", (int)strcspn(line, "\n"), line), *rest = needs;
        while (rest && *rest)
            dio_shared_object_open(dio_strsep(&rest, " "));
        dio_bytes bytes = unpack(path);
        handle = bytes.data ? dio_shared_object_open_bytes(bytes.data, bytes.size) : NULL;
        free(bytes.data);
        free(needs);
    }
    free(heading);
    free(path);
    return handle;
}

void dio_carried_libraries_use(const char *path) {
    program.descriptor = dio_disk_open(path);
    if (dio_zip_directory_read(program.descriptor, &program.directory) &&
        (program.list = (const char *)unpack(list_path).data))
        dio_shared_object_set_fallback(open_carried);
}

#endif

#include "app/commands/pack_program.h"

#include "app/version.h"
#include "files/carried_libraries.h"
#include "files/path.h"
#include "platform/disk.h"
#include "platform/libc.h"
#include "platform/library.h"
#include "platform/machine.h"

#include <errno.h>

#ifdef _WIN32
static const bool is_on_windows = true;
#else
static const bool is_on_windows = false;
#endif

bool dio_pack_is_for_windows(const dio_options *options) {
    return options->system == DIO_FOR_WINDOWS || (options->exe && is_on_windows);
}

/* Where `./dev build windows` and `./dev install` leave it, or beside this program. */
static char *find_windows_runtime(const char *own_path, dio_report *report) {
    static const char *const places[] = {"windows/diorama.exe", "../lib/diorama/diorama.exe", "diorama.exe"};
    int folder_length = (int)(dio_path_leaf(own_path) - own_path);
    for (size_t i = 0; i < DIO_COUNT(places); i++) {
        char *path = dio_format("%.*s%s", folder_length, own_path, places[i]);
        if (dio_disk_examine(path).kind == DIO_DISK_FILE)
            return path;
        free(path);
    }
    dio_error(report, (dio_place){0},
              "a program for Windows is made from diorama.exe, which is not installed here; take it from "
              "Diorama " DIO_VERSION "'s zip for Windows, or make it with ./dev build windows in Diorama's "
              "source, and name it with --runtime");
    return NULL;
}

/* NULL, or why a pack cannot follow it. */
static const char *windows_runtime_fault(dio_bytes bytes) {
    static const char version[] = "diorama " DIO_VERSION;
    enum { ZIP_END_BYTES = 22 };
    if (bytes.size < ZIP_END_BYTES || memcmp(bytes.data, "MZ", 2) != 0)
        return "this is not a program for Windows";
    if (!dio_memmem(bytes.data, bytes.size, version, sizeof version))
        return "this is not the diorama.exe of version " DIO_VERSION;
    if (memcmp(bytes.data + bytes.size - ZIP_END_BYTES, "PK\5\6", 4) == 0)
        return "this program holds a project already; name a plain diorama.exe";
    return NULL;
}

dio_bytes dio_pack_runtime(const dio_options *options, dio_report *report) {
    bool is_for_windows = dio_pack_is_for_windows(options);
    char *own_path = dio_own_program_path();
    if (!own_path) {
        dio_error(report, (dio_place){0}, "cannot find this program: %s", strerror(errno));
        return (dio_bytes){0};
    }
    char *path = options->runtime                   ? dio_string_copy(options->runtime)
                 : is_for_windows && !is_on_windows ? find_windows_runtime(own_path, report)
                                                    : dio_string_copy(own_path);
    dio_zip_extra runtime = {0};
    const char *fault = path && dio_zip_extra_read(&runtime, path, report) && is_for_windows
                            ? windows_runtime_fault(runtime.bytes)
                            : NULL;
    if (fault) {
        dio_error(report, DIO_IN_FILE(path), "%s", fault);
        free(runtime.bytes.data);
        runtime.bytes = (dio_bytes){0};
    }
    free(path);
    free(own_path);
    return runtime.bytes;
}

/* `extensions` has a space on each side of each. */
static bool holds_any(dio_file_list contents, const char *extensions) {
    bool holds = false;
    DIO_EACH (file, contents) {
        char *word = dio_format(" %s ", (*file)->extension);
        holds |= strstr(extensions, word) != NULL;
        free(word);
    }
    return holds;
}

/* A key may load anything at any time, so only the two largest are left out when no file calls for them.
 * Fontconfig serves only to find the system's fonts, and a pack holds those that it needs. */
bool dio_pack_libraries(const dio_options *options, dio_file_list contents, dio_zip_extras *extras,
                        dio_report *report) {
    const char *names[16] = {
        DIO_SONAME(physfs), DIO_SONAME(SDL2),    DIO_SONAME(sndfile),       DIO_SONAME(soxr),
        DIO_SONAME(webp),   DIO_SONAME(tinyexr), DIO_SONAME(meshoptimizer), "libdiorama-draco.so",
        "libfreetype.so.6", "libharfbuzz.so.0",  "libfribidi.so.0",
    };
    size_t count = 0;
    while (names[count])
        count++;
    bool holds_archive = holds_any(contents, " 7z zip pk3 3mf ");
    if (holds_archive || dio_zip_may_need_libarchive(contents.count))
        names[count++] = DIO_SONAME(archive);
    if (holds_archive || holds_any(contents, " fbx dae stl ply "))
        names[count++] = DIO_SONAME(assimp);
    return dio_pack_is_for_windows(options) || dio_carried_libraries_add(extras, names, count, report);
}

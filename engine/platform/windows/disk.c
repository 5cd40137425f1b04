#include "platform/disk.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

/* As on POSIX, a file that we have open can still be written, renamed and removed. */
enum { SHARED = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, MOST_BYTES_AT_ONCE = 1 << 24 };

static void turn_slashes(char *path) {
    for (; (path = strchr(path, '\\')); path++)
        *path = '/';
}

void dio_disk_tidy_path(char *path) {
    turn_slashes(path);
}

/* "C:" is what is left of "C:/file" without its leaf, so it means the root and not the drive's current
 * folder. */
static wchar_t *wide_path(const char *path) {
    bool is_drive = path[0] && path[1] == ':' && !path[2];
    wchar_t *wide = dio_widen(is_drive ? (char[]){path[0], ':', '/', 0} : path);
    for (wchar_t *slash = wide; slash && (slash = wcschr(slash, '/'));)
        *slash = '\\';
    return wide;
}

/* NULL on failure. */
static HANDLE open_path(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    wchar_t *wide = wide_path(path);
    HANDLE handle =
        wide ? CreateFileW(wide, access, SHARED, NULL, disposition, flags, NULL) : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE)
        dio_win32_failed();
    free(wide);
    return handle == INVALID_HANDLE_VALUE ? NULL : handle;
}

static HANDLE open_to_examine(const char *path, DWORD flags) {
    return open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS);
}

/* NUL, CON, \\.\pipe\NAME. Opening a pipe to look at it would use up its one connection. */
static bool is_device(const char *path) {
    wchar_t *wide = wide_path(path), full[MAX_PATH] = L"";
    if (wide)
        GetFullPathNameW(wide, ARRAYSIZE(full), full, NULL);
    free(wide);
    return wcsncmp(full, L"\\\\.\\", 4) == 0;
}

static int64_t nanoseconds(LARGE_INTEGER time) {
    const uint64_t ticks_before_1970 = 116444736000000000;
    return (int64_t)(((uint64_t)time.QuadPart - ticks_before_1970) * 100);
}

static dio_disk_status examine_handle(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION file;
    FILE_BASIC_INFO times;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times))
        return (dio_disk_status){.kind = DIO_DISK_STREAM};
    return (dio_disk_status){
        .kind = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DIO_DISK_FOLDER : DIO_DISK_FILE,
        .size = (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
        .device = file.dwVolumeSerialNumber,
        .number = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow,
        .modified_ns = nanoseconds(times.LastWriteTime),
        .changed_ns = nanoseconds(times.ChangeTime),
    };
}

dio_disk_status dio_disk_examine(const char *path) {
    if (is_device(path))
        return (dio_disk_status){.kind = DIO_DISK_STREAM};
    HANDLE handle = open_to_examine(path, 0);
    if (!handle)
        return (dio_disk_status){0};
    dio_disk_status status = examine_handle(handle);
    CloseHandle(handle);
    return status;
}

/* Symbolic links and junctions, but not a cloud drive's placeholders. */
bool dio_disk_is_link(const char *path) {
    HANDLE handle = is_device(path) ? NULL : open_to_examine(path, FILE_FLAG_OPEN_REPARSE_POINT);
    if (!handle)
        return false;
    FILE_ATTRIBUTE_TAG_INFO info = {0};
    GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &info, sizeof info);
    CloseHandle(handle);
    return info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(info.ReparseTag);
}

static bool is_one(dio_disk_status a, dio_disk_status b) {
    return a.number && a.number == b.number && a.device == b.device;
}

bool dio_disk_is_same(const char *path, const char *other) {
    return is_one(dio_disk_examine(path), dio_disk_examine(other));
}

bool dio_disk_is_standard_output(const char *path) {
    return strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0 ||
           is_one(examine_handle(GetStdHandle(STD_OUTPUT_HANDLE)), dio_disk_examine(path));
}

char *dio_disk_real_path(const char *path) {
    if (is_device(path))
        return _strdup(path);
    HANDLE handle = open_to_examine(path, 0);
    if (!handle)
        return NULL;
    wchar_t final[32768];
    DWORD length = GetFinalPathNameByHandleW(handle, final, ARRAYSIZE(final), 0);
    if (!length)
        dio_win32_failed();
    CloseHandle(handle);
    /* It is \\?\C:\folder, or \\?\UNC\server\share for \\server\share. */
    bool is_remote = length && wcsncmp(final + 4, L"UNC\\", 4) == 0;
    if (is_remote)
        final[6] = '\\';
    char *real = length ? dio_narrow(final + (is_remote ? 6 : 4)) : NULL;
    if (real)
        turn_slashes(real);
    return real;
}

/* The root of a drive, its Users, a folder in that, or this user's own wherever it is. */
bool dio_disk_is_home_or_above(const char *real_path) {
    const char *below = real_path[0] && real_path[1] == ':' ? real_path + 2 : NULL;
    if (below && (strlen(below) <= 1 || _stricmp(below, "/Users") == 0 ||
                  (_strnicmp(below, "/Users/", 7) == 0 && !strchr(below + 7, '/'))))
        return true;
    const char *profile = getenv("USERPROFILE");
    char *home = profile ? dio_disk_real_path(profile) : NULL;
    size_t length = strlen(real_path);
    bool found = home && strncmp(home, real_path, length) == 0 && (!home[length] || home[length] == '/');
    free(home);
    return found;
}

void dio_disk_list(const char *folder, void (*visit)(void *context, const char *name), void *context) {
    char *pattern;
    if (asprintf(&pattern, "%s/*", folder) < 0)
        return;
    wchar_t *wide = wide_path(pattern);
    WIN32_FIND_DATAW item;
    HANDLE search = wide ? FindFirstFileW(wide, &item) : INVALID_HANDLE_VALUE;
    free(wide);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        char *name = dio_narrow(item.cFileName);
        if (name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(context, name);
        free(name);
    } while (FindNextFileW(search, &item));
    FindClose(search);
}

static bool leaf_is_exact(const wchar_t *path) {
    WIN32_FIND_DATAW item;
    HANDLE search = FindFirstFileW(path, &item);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    bool is_exact;
    while (!(is_exact = wcscmp(item.cFileName, wcsrchr(path, '\\') + 1) == 0) &&
           FindNextFileW(search, &item)) {
    }
    FindClose(search);
    return is_exact;
}

bool dio_disk_is_exact(const char *path, size_t known) {
    char *rest = _strdup(path);
    bool is_exact = rest;
    for (; is_exact && strlen(rest) > known; *strrchr(rest, '/') = 0) {
        wchar_t *wide = wide_path(rest);
        is_exact = wide && leaf_is_exact(wide);
        free(wide);
    }
    free(rest);
    return is_exact;
}

bool dio_disk_make_folder(const char *path) {
    wchar_t *wide = wide_path(path);
    bool is_there =
        dio_disk_examine(path).kind || (wide && CreateDirectoryW(wide, NULL)) || dio_win32_failed();
    free(wide);
    return is_there;
}

bool dio_disk_remove(const char *path) {
    wchar_t *wide = wide_path(path);
    bool is_gone = (wide && (DeleteFileW(wide) || RemoveDirectoryW(wide))) || dio_win32_failed();
    free(wide);
    return is_gone;
}

static bool move(const char *from, const char *to) {
    wchar_t *wide_from = wide_path(from), *wide_to = wide_path(to);
    bool moved = (wide_from && wide_to && MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)) ||
                 dio_win32_failed();
    free(wide_from);
    free(wide_to);
    return moved;
}

/* A file that is open, as an archive is while a window shows it, cannot be replaced, but it can be moved away
 * and removed. */
static bool replace_open_file(const char *from, const char *to) {
    HANDLE old = open_path(to, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0);
    char *aside;
    if (!old || !CloseHandle(old) || asprintf(&aside, "%s.old", from) < 0)
        return false;
    bool is_aside = move(to, aside), replaced = is_aside && move(from, to);
    int failure = errno;
    if (replaced)
        dio_disk_remove(aside);
    else if (is_aside)
        move(aside, to);
    free(aside);
    errno = failure;
    return replaced;
}

/* Virus scanners and indexers hold a new file for a moment. */
bool dio_disk_rename(const char *from, const char *to) {
    enum { TRIES = 20, PAUSE_MS = 50 };
    for (int tries = 1;; tries++, Sleep(PAUSE_MS)) {
        if (move(from, to) || (errno == EACCES && replace_open_file(from, to)))
            return true;
        if (errno != EBUSY || tries == TRIES)
            return false;
    }
}

static bool can_have_streams(const char *path) {
    HANDLE handle = open_to_examine(path, 0);
    DWORD features = 0;
    if (!handle)
        return false;
    GetVolumeInformationByHandleW(handle, NULL, 0, NULL, NULL, &features, NULL, 0);
    CloseHandle(handle);
    return features & FILE_NAMED_STREAMS;
}

/* A mark is an alternate data stream, which NTFS has. */
static HANDLE open_mark(const char *path, const char *name, DWORD access, DWORD disposition) {
    char *real = can_have_streams(path) ? dio_disk_real_path(path) : NULL, *stream;
    HANDLE handle = NULL;
    if (real && asprintf(&stream, "%s:%s", real, name) >= 0) {
        handle = open_path(stream, access, disposition, 0);
        free(stream);
    }
    free(real);
    return handle;
}

void dio_disk_set_mark(const char *path, const char *name, uint64_t mark) {
    HANDLE stream = open_mark(path, name, GENERIC_WRITE, CREATE_ALWAYS);
    if (!stream)
        return;
    WriteFile(stream, &mark, sizeof mark, &(DWORD){0}, NULL);
    CloseHandle(stream);
}

uint64_t dio_disk_mark(const char *path, const char *name) {
    HANDLE stream = open_mark(path, name, GENERIC_READ, OPEN_EXISTING);
    uint64_t mark = 0;
    if (!stream)
        return 0;
    ReadFile(stream, &mark, sizeof mark, &(DWORD){0}, NULL);
    CloseHandle(stream);
    return mark;
}

static int descriptor_for(HANDLE handle) {
    int file = handle ? _open_osfhandle((intptr_t)handle, O_NOINHERIT) : -1;
    if (handle && file < 0)
        CloseHandle(handle);
    return file;
}

static int duplicate(HANDLE handle) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    if (!DuplicateHandle(self, handle, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        dio_win32_failed();
    return descriptor_for(copy);
}

int dio_disk_open(const char *path) {
    return descriptor_for(open_path(path, GENERIC_READ, OPEN_EXISTING, 0));
}

uint64_t dio_disk_length(int file) {
    LARGE_INTEGER size;
    return GetFileSizeEx(dio_handle_of(file), &size) ? (uint64_t)size.QuadPart : 0;
}

static DWORD next_piece(size_t size) {
    return size < MOST_BYTES_AT_ONCE ? (DWORD)size : MOST_BYTES_AT_ONCE;
}

/* Unlike pread, this moves the file's own position. */
int64_t dio_disk_read_at(int file, void *to, size_t size, uint64_t offset) {
    size_t done = 0;
    for (DWORD count = 1; count && done < size; done += count) {
        OVERLAPPED at = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        if (!ReadFile(dio_handle_of(file), (char *)to + done, next_piece(size - done), &count, &at) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            dio_win32_failed();
            return -1;
        }
    }
    return (int64_t)done;
}

void dio_disk_rewind(int file) {
    _lseeki64(file, 0, SEEK_SET);
}

int dio_disk_open_bytes(const void *data, size_t size) {
    dio_disk_writer writer = {dio_open_temporary(), 0};
    if (writer.file >= 0)
        dio_disk_write(&writer, data, size);
    if (!writer.failure)
        return writer.file;
    _close(writer.file);
    errno = writer.failure;
    return -1;
}

int dio_disk_open_stream(const char *path) {
    if (!path)
        return duplicate(GetStdHandle(STD_OUTPUT_HANDLE));
    if (dio_disk_examine(path).kind != DIO_DISK_FOLDER)
        return descriptor_for(open_path(path, GENERIC_WRITE, OPEN_EXISTING, 0));
    errno = EISDIR;
    return -1;
}

/* Permissions come from the folder. A file that is read-only or locked is refused now, and not after the
 * work. */
int dio_disk_create(const char *path, const char *replaced) {
    HANDLE old = replaced ? open_path(replaced, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0) : NULL;
    if (replaced && !(old && CloseHandle(old)))
        return -1;
    return descriptor_for(open_path(path, GENERIC_WRITE, CREATE_NEW, 0));
}

/* The name's ending does that. */
void dio_disk_make_executable(int file) {}

bool dio_disk_close(int file) {
    return file >= 0 && _close(file) == 0;
}

void dio_disk_write(dio_disk_writer *writer, const void *data, size_t size) {
    DWORD count = 0;
    for (size_t done = 0; done < size && !writer->failure; done += count)
        if (!WriteFile(dio_handle_of(writer->file), (const char *)data + done, next_piece(size - done),
                       &count, NULL) &&
            !dio_win32_failed())
            writer->failure = errno;
}

FILE *dio_disk_writer_stream(dio_disk_writer *writer) {
    return _fdopen(duplicate(dio_handle_of(writer->file)), "wb");
}

/* A stream cannot have hooks here, so the cause of a failure is inferred. */
void dio_disk_writer_close_stream(dio_disk_writer *writer, FILE *stream) {
    bool failed = ferror(stream);
    if ((fclose(stream) == 0 && !failed) || writer->failure)
        return;
    writer->failure = GetFileType(dio_handle_of(writer->file)) == FILE_TYPE_PIPE ? EPIPE : ENOSPC;
}

/* A pipe's size is fixed when it is made. */
void dio_disk_widen_pipe(FILE *stream) {}

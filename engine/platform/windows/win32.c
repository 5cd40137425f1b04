#include "platform/windows/win32.h"

#include "platform/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

wchar_t *dio_widen(const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = count ? calloc((size_t)count, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *dio_narrow(const wchar_t *text) {
    int count = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, -1, NULL, 0, NULL, NULL);
    char *narrow = count ? malloc((size_t)count) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, count, NULL, NULL);
    return narrow;
}

static int errno_for(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_INVALID_NAME:
    case ERROR_NO_UNICODE_TRANSLATION:
        return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    default:
        return EIO;
    }
}

bool dio_win32_failed(void) {
    errno = errno_for(GetLastError());
    return false;
}

HANDLE dio_handle_of(int file) {
    return file < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(file);
}

/* tmpfile() would use the root of the drive, where only an administrator may write. */
int dio_open_temporary(void) {
    static atomic_uint serial;
    wchar_t folder[MAX_PATH + 1] = L"", path[MAX_PATH + 64];
    GetTempPathW(ARRAYSIZE(folder), folder);
    int file;
    do {
        _snwprintf(path, ARRAYSIZE(path), L"%lsdiorama-%lu-%u.tmp", folder, GetCurrentProcessId(), serial++);
        file = _wopen(path, O_RDWR | O_CREAT | O_EXCL | O_BINARY | O_NOINHERIT | O_TEMPORARY | _O_SHORT_LIVED,
                      0600);
    } while (file < 0 && errno == EEXIST);
    return file;
}

FILE *dio_open_temporary_stream(void) {
    int file = dio_open_temporary();
    return file < 0 ? NULL : _fdopen(file, "w+b");
}

size_t dio_read_back(FILE *stream, char *buffer, size_t size) {
    fflush(stream);
    int64_t count = dio_disk_read_at(_fileno(stream), buffer, size - 1, 0);
    size_t length = count > 0 ? (size_t)count : 0;
    buffer[length] = 0;
    return length;
}

#include "platform/console.h"

#include "platform/disk.h"
#include "platform/machine.h"
#include "platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

/* A console outlives us, so it is put back as it was. */
static UINT old_code_page;
static DWORD old_mode;
static int unseen_errors = -1;

void dio_console_begin(void) {
    _fmode = O_BINARY;
    setvbuf(stderr, NULL, _IONBF, 0);
    _setmode(_fileno(stdout), O_BINARY);
    _setmode(_fileno(stderr), O_BINARY);
    old_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &old_mode))
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), old_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static bool is_redirected(FILE *stream) {
    return !dio_is_terminal(stream) && GetFileType(dio_handle_of(_fileno(stream))) != FILE_TYPE_UNKNOWN;
}

static void send_to(FILE *stream, int file) {
    if (freopen(DIO_NULL_DEVICE, "wb", stream) && file >= 0)
        _dup2(file, _fileno(stream));
}

/* Windows 11 gives a double click no console at all, since the manifest asks for none. */
void dio_console_leave(void) {
    if (GetConsoleProcessList((DWORD[2]){0}, 2) > 1 || is_redirected(stdout) || is_redirected(stderr))
        return;
    unseen_errors = dio_open_temporary();
    send_to(stdout, -1);
    send_to(stderr, unseen_errors);
    FreeConsole();
}

static void show_errors(void) {
    char text[2000] = "";
    fflush(stderr);
    uint64_t size = dio_disk_length(unseen_errors), start = size < sizeof text ? 0 : size - sizeof text + 1;
    dio_disk_read_at(unseen_errors, text, sizeof text - 1, start);
    const char *whole_lines = start ? strchr(text, '\n') : NULL;
    if (*text)
        MessageBoxA(NULL, whole_lines ? whole_lines + 1 : text, "Diorama", MB_OK | MB_SETFOREGROUND);
}

void dio_console_end(bool has_failed) {
    if (has_failed && unseen_errors >= 0)
        show_errors();
    SetConsoleOutputCP(old_code_page);
    if (old_mode)
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), old_mode);
}

/* No library here prints by itself. */
void dio_console_mute(bool is_muted) {}

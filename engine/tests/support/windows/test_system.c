/* Wine's drive Z: is Linux's root and our current drive, so a Linux path is good on both sides. */
#include "tests/support/test_system.h"

#include "platform/disk.h"
#include "platform/machine.h"
#include "platform/windows/win32.h"
#include "tests/support/harness.h"

#include <direct.h>
#include <errno.h>
#include <malloc.h>
#include <shlwapi.h>

const char *test_system_make_scratch(void) {
    const char *base = getenv("TMPDIR");
    for (DWORD number = GetTickCount();; number++) {
        const char *path = test_format("%s/diorama-test-%lu", base ? base : "/tmp", number);
        if (_mkdir(path) == 0)
            return path;
        if (errno != EEXIST)
            return NULL;
    }
}

/* CreateProcess can start a Linux program, but cannot wait for it. */
int test_system_run(const char *const words[]) {
    LONG(WINAPI * spawn)
    (const char *const *, int waits) =
        (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    if (!spawn)
        fail_msg("the tests run commands with sh, so they need Wine");
    return spawn(words, true);
}

static const char *without_drive(char *path) {
    return (char *)test_keep(path) + strlen("Z:");
}

const char *test_system_current_folder(void) {
    return without_drive(dio_disk_real_path("."));
}

/* There, `diorama` is a script that runs diorama.exe. */
const char *test_system_program_folder(void) {
    const char *own = without_drive(dio_own_program_path());
    return test_format("%.*s/emulated", (int)(strrchr(own, '/') - own), own);
}

size_t test_system_heap_in_use(void) {
    size_t bytes = 0;
    for (_HEAPINFO block = {0}; _heapwalk(&block) == _HEAPOK;)
        bytes += block._useflag == _USEDENTRY ? block._size : 0;
    return bytes;
}

bool test_system_matches(const char *pattern, const char *name) {
    return PathMatchSpecA(name, pattern);
}

static HANDLE running[MAXIMUM_WAIT_OBJECTS];
static DWORD running_count;

intptr_t test_system_start(int (*run)(size_t number), size_t number, FILE **log) {
    *log = dio_open_temporary_stream();
    HANDLE output = dio_handle_of(*log ? _fileno(*log) : -1);
    STARTUPINFOA start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output,
                          .hStdError = output};
    PROCESS_INFORMATION child;
    char *own = dio_own_program_path(), *line = dio_format("diorama-tests " TEST_ONLY " %zu", number);
    if (!SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !CreateProcessA(own, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        fprintf(stderr, "cannot start a test: error %lu\n", GetLastError());
        exit(1);
    }
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, 0);
    CloseHandle(child.hThread);
    free(line);
    free(own);
    return (intptr_t)(running[running_count++] = child.hProcess);
}

intptr_t test_system_wait(const char **failure) {
    DWORD which = WaitForMultipleObjects(running_count, running, FALSE, INFINITE) - WAIT_OBJECT_0, status = 1;
    HANDLE ended = running[which];
    running[which] = running[--running_count];
    GetExitCodeProcess(ended, &status);
    CloseHandle(ended);
    *failure = status > 1 ? "It crashed." : status ? "" : NULL;
    return (intptr_t)ended;
}

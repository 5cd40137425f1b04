#include "platform/process.h"

#include "platform/console.h"
#include "platform/libc.h"
#include "platform/machine.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

enum { PIPE_BYTES = 1 << 20, LONGEST_PATH = 32768 };

/* A child splits its command line itself. Backslashes count as such, except before a quote. */
static void put_word(FILE *line, const char *prefix, const char *word) {
    fprintf(line, "\"%s", prefix);
    for (size_t backslashes = 0;; word++) {
        if (*word == '"' || !*word)
            for (backslashes += *word == '"'; backslashes; backslashes--)
                fputc('\\', line);
        if (!*word)
            break;
        fputc(*word, line);
        backslashes = *word == '\\' ? backslashes + 1 : 0;
    }
    fputs("\" ", line);
}

static wchar_t *command_line(char *const words[], const char *output) {
    dio_memory_stream memory;
    FILE *line = dio_memory_stream_open(&memory);
    for (; *words; words++)
        if (output && strcmp(*words, DIO_PROCESS_OUTPUT) == 0)
            put_word(line, "file:", output);
        else
            put_word(line, "", *words);
    char *text = dio_memory_stream_close(&memory);
    wchar_t *wide = text ? dio_widen(text) : NULL;
    free(text);
    return wide;
}

/* Beside this program, or on the PATH. Left to itself, Windows would try the current folder, which may be a
 * stranger's project, and would hand a batch file and its words to a shell. */
static bool find_program(const char *name, wchar_t path[LONGEST_PATH]) {
    char *own = dio_own_program_path(), *folders = NULL;
    const char *usual = getenv("PATH");
    if (own && asprintf(&folders, "%.*s;%s", (int)(strrchr(own, '/') + 1 - own), own, usual ? usual : "") < 0)
        folders = NULL;
    wchar_t *wide_folders = folders ? dio_widen(folders) : NULL, *wide_name = dio_widen(name);
    DWORD length = wide_folders && wide_name
                       ? SearchPathW(wide_folders, wide_name, L".exe", LONGEST_PATH, path, NULL)
                       : 0;
    free(wide_name);
    free(wide_folders);
    free(folders);
    free(own);
    errno = length ? ENOEXEC : ENOENT;
    return length > 4 && length < LONGEST_PATH && _wcsicmp(path + length - 4, L".exe") == 0;
}

/* Returns the child, or NULL. */
static HANDLE spawn(char *const words[], const char *output, STARTUPINFOW *start, DWORD flags) {
    wchar_t program[LONGEST_PATH], *line = command_line(words, output);
    PROCESS_INFORMATION child = {0};
    if (find_program(words[0], program) &&
        (CreateProcessW(program, line, NULL, NULL, start->dwFlags & STARTF_USESTDHANDLES, flags, NULL, NULL,
                        start, &child) ||
         dio_win32_failed()))
        CloseHandle(child.hThread);
    free(line);
    return child.hProcess;
}

/* The children that write our files. Windows ends them when we end. */
static HANDLE helpers(void) {
    static HANDLE job;
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    BOOL is_first;
    if (InitOnceBeginInitialize(&once, 0, &is_first, NULL) && is_first) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                           JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
        job = CreateJobObjectW(NULL, NULL);
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
        InitOnceComplete(&once, 0, NULL);
    }
    return job;
}

/* It has no console, so Ctrl-C reaches only us. */
static int connect_and_spawn(dio_process *process, char *const words[], const char *output) {
    HANDLE reading, writing, messages = dio_handle_of(_fileno(process->messages));
    if (!CreatePipe(&reading, &writing, NULL, PIPE_BYTES) && !dio_win32_failed())
        return errno;
    SetHandleInformation(reading, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(messages, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = reading,
                          .hStdOutput = messages, .hStdError = messages};
    HANDLE child = spawn(words, output, &start, DETACHED_PROCESS);
    int failure = child ? 0 : errno;
    CloseHandle(reading);
    if (failure) {
        CloseHandle(writing);
        return failure;
    }
    AssignProcessToJobObject(helpers(), child);
    process->handle = (intptr_t)child;
    process->input = _fdopen(_open_osfhandle((intptr_t)writing, O_NOINHERIT), "wb");
    return 0;
}

int dio_process_start(dio_process *process, char *const words[], const char *output) {
    *process = (dio_process){.messages = dio_open_temporary_stream()};
    if (!process->messages)
        return EIO;
    int failure = connect_and_spawn(process, words, output);
    if (failure)
        fclose(process->messages);
    return failure;
}

dio_process_end dio_process_finish(dio_process *process) {
    HANDLE child = (HANDLE)process->handle;
    DWORD status = 0;
    fclose(process->input);
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    bool is_exception = status >> 24 == 0xc0;
    dio_process_end end = {.status = (int)status, .stopped_by = is_exception ? "it crashed" : NULL};
    size_t length = dio_read_back(process->messages, end.messages, sizeof end.messages), kept = 0;
    for (size_t i = 0; i <= length; i++)
        if (end.messages[i] != '\r')
            end.messages[kept++] = end.messages[i];
    for (kept--; kept && end.messages[kept - 1] == '\n';)
        end.messages[--kept] = 0;
    fclose(process->messages);
    return end;
}

void dio_process_abandon(dio_process *process) {
    TerminateProcess((HANDLE)process->handle, 1);
    dio_process_finish(process);
}

int dio_process_launch(char *const words[]) {
    HANDLE child = spawn(words, NULL, &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, 0);
    return child && CloseHandle(child) ? 0 : errno;
}

long dio_own_process_id(void) {
    return (long)GetCurrentProcessId();
}

static void (*volatile interrupt_clean_up)(void);
static SRWLOCK ending = SRWLOCK_INIT; /* held for good by the thread that ends the process */

/* A file that a helper has open cannot be removed. */
static void clean_up_after_helpers(void) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION job = {.ActiveProcesses = 1};
    AcquireSRWLockExclusive(&ending);
    TerminateJobObject(helpers(), 1);
    for (int tries = 0; tries < 100 && job.ActiveProcesses; Sleep(job.ActiveProcesses ? 10 : 0), tries++)
        QueryInformationJobObject(helpers(), JobObjectBasicAccountingInformation, &job, sizeof job, NULL);
    if (interrupt_clean_up)
        interrupt_clean_up();
}

/* On a thread of its own. */
static BOOL WINAPI on_interrupt(DWORD event) {
    static const char message[] = "\ndiorama: interrupted\n";
    clean_up_after_helpers();
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), message, sizeof message - 1, &(DWORD){0}, NULL);
    dio_console_end(false);
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void dio_on_interrupt(void (*clean_up)(void)) {
    interrupt_clean_up = clean_up;
    SetConsoleCtrlHandler(on_interrupt, TRUE);
    atexit(clean_up_after_helpers);
}

void dio_exit_at_once(int status) {
    clean_up_after_helpers();
    dio_console_end(status != 0);
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    abort();
}

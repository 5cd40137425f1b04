#include "platform/machine.h"

#include "platform/disk.h"
#include "platform/windows/win32.h"

#include <io.h>
#include <psapi.h>
#include <stdlib.h>

/* A process stays within one group of 64. */
int dio_usable_cores(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? __builtin_popcountll(allowed) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

/* Every desktop is composed by one, or by what stands in for it. */
bool dio_has_gpu(void) {
    return true;
}

/* They need a privilege that few users have. */
void dio_advise_huge_pages(void *block, size_t bytes) {}

size_t dio_peak_memory_bytes(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

char *dio_own_program_path(void) {
    wchar_t wide[32768];
    char *path = GetModuleFileNameW(NULL, wide, ARRAYSIZE(wide)) ? dio_narrow(wide) : NULL;
    char *real = path ? dio_disk_real_path(path) : NULL;
    free(path);
    return real;
}

char *dio_user_cache_folder(const char *program) {
    const char *local = getenv("LOCALAPPDATA");
    char *folder;
    if (!local || !*local || asprintf(&folder, "%s/%s", local, program) < 0)
        return NULL;
    dio_disk_tidy_path(folder);
    return folder;
}

/* isatty would say so of NUL too. */
bool dio_is_terminal(FILE *stream) {
    return GetConsoleMode(dio_handle_of(_fileno(stream)), &(DWORD){0});
}

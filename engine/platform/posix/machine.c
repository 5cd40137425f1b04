#include "platform/machine.h"

#include <glob.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* A container's quota can be far below the cores that it sees. */
int dio_usable_cores(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    FILE *limit = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!limit)
        return cores;
    char line[64] = "", *rest;
    double quota = fgets(line, sizeof line, limit) ? strtod(line, &rest) : 0;
    fclose(limit);
    return quota > 0 ? (int)fmin(cores, ceil(quota / strtod(rest, NULL))) : cores;
}

bool dio_has_gpu(void) {
    glob_t devices;
    bool found = glob("/dev/{dri/renderD*,nvidiactl,dxg}", GLOB_BRACE, NULL, &devices) == 0;
    globfree(&devices);
    return found;
}

void dio_advise_huge_pages(void *block, size_t bytes) {
    madvise(block, bytes, MADV_HUGEPAGE);
}

size_t dio_peak_memory_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}

/* A bare system may have no /proc. The name that started the program holds while it stays in its folder. */
char *dio_own_program_path(void) {
    char *path = realpath("/proc/self/exe", NULL);
    return path ? path : realpath((const char *)getauxval(AT_EXECFN), NULL);
}

char *dio_user_cache_folder(const char *program) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *folder = NULL;
    if (caches && *caches == '/')
        return asprintf(&folder, "%s/%s", caches, program) < 0 ? NULL : folder;
    return !home || *home != '/' || asprintf(&folder, "%s/.cache/%s", home, program) < 0 ? NULL : folder;
}

bool dio_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

#include "platform/library.h"

#include "platform/shared_object.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static bool load(const dio_library *library) {
    void *handle = dio_shared_object_open(library->file);
    for (size_t i = 0; handle && library->names[i]; i++) {
        void *function = dlsym(handle, library->names[i]);
        if (!function)
            return false;
        memcpy((void **)library->functions + i, &function, sizeof function);
    }
    return handle;
}

const char *dio_library_load(dio_library *library) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!library->was_tried && !load(library))
        snprintf(library->failure, sizeof library->failure, "the library %s must be installed (%s)",
                 library->file, dlerror());
    library->was_tried = true;
    pthread_mutex_unlock(&lock);
    return *library->failure ? library->failure : NULL;
}

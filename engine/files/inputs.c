#include "files/inputs.h"

#include "base/array.h"
#include "base/names.h"
#include "platform/disk.h"

#include <pthread.h>
#include <string.h>

static bool is_recording;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static DIO_ARRAY(const char *) real_paths;
/* Both lead to places in real_paths. A file keeps its path when an editor saves over it, and its identity
 * under a hard link. */
static dio_names by_path, by_identity;

/* To free, or NULL if it is not an ordinary file. */
static char *identity_of(const char *path) {
    dio_disk_status status = dio_disk_examine(path);
    return status.kind == DIO_DISK_FILE
               ? dio_format("%jx:%jx", (uintmax_t)status.device, (uintmax_t)status.number)
               : NULL;
}

void dio_inputs_start_recording(void) {
    is_recording = true;
}

bool dio_inputs_add(const char *path) {
    char *identity = identity_of(path), *real = identity && is_recording ? dio_disk_real_path(path) : NULL;
    bool exists = identity != NULL;
    if (real) {
        pthread_mutex_lock(&lock);
        if (dio_names_get(&by_path, real) == DIO_NOT_FOUND) {
            const char *kept = dio_names_set(&by_path, real, (uint32_t)real_paths.count);
            DIO_PUSH(real_paths, kept);
        }
        dio_names_set(&by_identity, identity, dio_names_get(&by_path, real));
        pthread_mutex_unlock(&lock);
    }
    free(real);
    free(identity);
    return exists;
}

/* The identity of an input that was deleted may since have gone to a new file. */
static bool is_identity_of_input(const char *identity) {
    uint32_t index = dio_names_get(&by_identity, identity);
    char *present = index != DIO_NOT_FOUND ? identity_of(real_paths.items[index]) : NULL;
    bool is_same = present && strcmp(present, identity) == 0;
    free(present);
    return is_same;
}

bool dio_inputs_include(const char *path) {
    char *identity = is_recording ? identity_of(path) : NULL,
         *real = identity ? dio_disk_real_path(path) : NULL;
    pthread_mutex_lock(&lock);
    bool is_input =
        real && (dio_names_get(&by_path, real) != DIO_NOT_FOUND || is_identity_of_input(identity));
    pthread_mutex_unlock(&lock);
    free(real);
    free(identity);
    return is_input;
}

#include "app/output/conveyor.h"

#include "base/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>

enum { SLOTS = 2 };

struct dio_conveyor {
    FILE *stream;
    size_t frame_bytes;
    uint8_t *slots[SLOTS];
    pthread_t thread;
    bool has_thread; /* a process at its limit of threads writes as it sends */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t sent, written;
    bool finishing;
    int failure;
};

/* Call with the lock held. */
static void write_next(dio_conveyor *conveyor) {
    const uint8_t *frame = conveyor->slots[conveyor->written % SLOTS];
    pthread_mutex_unlock(&conveyor->lock);
    bool wrote =
        fwrite(frame, conveyor->frame_bytes, 1, conveyor->stream) == 1 && fflush(conveyor->stream) == 0;
    int failure = wrote ? 0 : errno;
    pthread_mutex_lock(&conveyor->lock);
    conveyor->failure = failure;
    conveyor->written++;
    pthread_cond_signal(&conveyor->changed);
}

static void *write_frames(void *argument) {
    dio_conveyor *conveyor = argument;
    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->failure && (conveyor->written < conveyor->sent || !conveyor->finishing)) {
        if (conveyor->written < conveyor->sent)
            write_next(conveyor);
        else
            pthread_cond_wait(&conveyor->changed, &conveyor->lock);
    }
    pthread_mutex_unlock(&conveyor->lock);
    return NULL;
}

dio_conveyor *dio_conveyor_start(FILE *stream, size_t frame_bytes) {

    dio_conveyor *conveyor = DIO_NEW(dio_conveyor, 1);
    conveyor->stream = stream;
    conveyor->frame_bytes = frame_bytes;
    for (int i = 0; i < SLOTS; i++)
        conveyor->slots[i] = dio_allocate_aligned(frame_bytes);
    pthread_mutex_init(&conveyor->lock, NULL);
    pthread_cond_init(&conveyor->changed, NULL);
    conveyor->has_thread = pthread_create(&conveyor->thread, NULL, write_frames, conveyor) == 0;
    return conveyor;
}

uint8_t *dio_conveyor_take(dio_conveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->failure && conveyor->sent - conveyor->written == SLOTS)
        pthread_cond_wait(&conveyor->changed, &conveyor->lock);
    uint8_t *frame = conveyor->failure ? NULL : conveyor->slots[conveyor->sent % SLOTS];
    pthread_mutex_unlock(&conveyor->lock);
    return frame;
}

void dio_conveyor_send(dio_conveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    conveyor->sent++;
    if (conveyor->has_thread)
        pthread_cond_signal(&conveyor->changed);
    else
        write_next(conveyor);
    pthread_mutex_unlock(&conveyor->lock);
}

int dio_conveyor_finish(dio_conveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    conveyor->finishing = true;
    pthread_cond_signal(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
    if (conveyor->has_thread)
        pthread_join(conveyor->thread, NULL);
    int failure = conveyor->failure;
    pthread_cond_destroy(&conveyor->changed);
    pthread_mutex_destroy(&conveyor->lock);
    for (int i = 0; i < SLOTS; i++)
        free(conveyor->slots[i]);
    free(conveyor);
    return failure;
}

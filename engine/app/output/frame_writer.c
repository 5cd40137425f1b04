#include "app/output/frame_writer.h"

#include "base/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>

enum { SLOTS = 2 };

struct dio_frame_writer {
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
static void write_next(dio_frame_writer *writer) {
    const uint8_t *frame = writer->slots[writer->written % SLOTS];
    pthread_mutex_unlock(&writer->lock);
    bool wrote = fwrite(frame, writer->frame_bytes, 1, writer->stream) == 1 && fflush(writer->stream) == 0;
    int failure = wrote ? 0 : errno;
    pthread_mutex_lock(&writer->lock);
    writer->failure = failure;
    writer->written++;
    pthread_cond_signal(&writer->changed);
}

static void *write_frames(void *argument) {
    dio_frame_writer *writer = argument;
    pthread_mutex_lock(&writer->lock);
    while (!writer->failure && (writer->written < writer->sent || !writer->finishing)) {
        if (writer->written < writer->sent)
            write_next(writer);
        else
            pthread_cond_wait(&writer->changed, &writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

dio_frame_writer *dio_frame_writer_start(FILE *stream, size_t frame_bytes) {

    dio_frame_writer *writer = DIO_NEW(dio_frame_writer, 1);
    writer->stream = stream;
    writer->frame_bytes = frame_bytes;
    for (int i = 0; i < SLOTS; i++)
        writer->slots[i] = dio_allocate_aligned(frame_bytes);
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    writer->has_thread = pthread_create(&writer->thread, NULL, write_frames, writer) == 0;
    return writer;
}

uint8_t *dio_frame_writer_take(dio_frame_writer *writer) {
    pthread_mutex_lock(&writer->lock);
    while (!writer->failure && writer->sent - writer->written == SLOTS)
        pthread_cond_wait(&writer->changed, &writer->lock);
    uint8_t *frame = writer->failure ? NULL : writer->slots[writer->sent % SLOTS];
    pthread_mutex_unlock(&writer->lock);
    return frame;
}

void dio_frame_writer_send(dio_frame_writer *writer) {
    pthread_mutex_lock(&writer->lock);
    writer->sent++;
    if (writer->has_thread)
        pthread_cond_signal(&writer->changed);
    else
        write_next(writer);
    pthread_mutex_unlock(&writer->lock);
}

int dio_frame_writer_finish(dio_frame_writer *writer) {
    pthread_mutex_lock(&writer->lock);
    writer->finishing = true;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    if (writer->has_thread)
        pthread_join(writer->thread, NULL);
    int failure = writer->failure;
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    for (int i = 0; i < SLOTS; i++)
        free(writer->slots[i]);
    free(writer);
    return failure;
}

#include "app/output/picture_queue.h"

#include "app/output/resume.h"
#include "base/clock.h"
#include "render/canvas/canvas.h"

enum { MOST_PIXELS_WAITING = 1 << 26 };
static const double longest_wait = 1; /* so that Ctrl-C loses little, however slow the frames are */

typedef struct entry {
    dio_image picture;
    char *name;
    uint64_t checksum;
    dio_report report;
} entry;

struct dio_picture_queue {
    int width, height;
    dio_still_kind kind;
    dio_pool *pool;
    entry *entries;
    int capacity, waiting;
    double last_written;
};

dio_picture_queue *dio_picture_queue_create(int width, int height, int count, dio_still_kind kind,
                                            dio_pool *pool) {
    int capacity = DIO_CLAMP(MOST_PIXELS_WAITING / width / height, 1, DIO_MIN(count, dio_pool_workers(pool)));
    dio_picture_queue queue = {width,
                               height,
                               kind,
                               pool,
                               DIO_NEW(entry, (size_t)capacity),
                               capacity,
                               .last_written = dio_clock_seconds()};
    return dio_duplicate(&queue, sizeof queue);
}

dio_image dio_picture_queue_next(dio_picture_queue *queue) {
    dio_image *picture = &queue->entries[queue->waiting].picture;
    if (!picture->pixels)
        *picture = dio_canvas_create(queue->width, queue->height);
    return *picture;
}

/* A picture by itself is encoded with the pool; several get a worker each. */
static void write_entry(void *context, size_t index, int worker) {
    const dio_picture_queue *queue = context;
    entry *one = &queue->entries[index];
    if (dio_still_save(one->name, one->picture, queue->kind, queue->waiting == 1 ? queue->pool : NULL,
                       &one->report))
        dio_resume_mark(one->name, one->checksum);
}

/* Only the first failure is reported: the rest have the same cause. */
static bool write_waiting(dio_picture_queue *queue, dio_report *report) {
    dio_pool_run(queue->waiting > 1 ? queue->pool : NULL, (size_t)queue->waiting, write_entry, queue);
    bool is_good = true;
    for (entry *one = queue->entries; one < queue->entries + queue->waiting; one++) {
        if (is_good && one->report.errors)
            is_good =
                dio_error(report, DIO_IN_FILE(one->name), "%s", one->report.diagnostics.items[0].message);
        dio_report_clear(&one->report);
        free(one->name);
    }
    queue->waiting = 0;
    queue->last_written = dio_clock_seconds();
    return is_good;
}

bool dio_picture_queue_submit(dio_picture_queue *queue, char *name, uint64_t checksum, dio_report *report) {
    entry *one = &queue->entries[queue->waiting++];
    one->name = name;
    one->checksum = checksum;
    bool can_wait =
        queue->waiting < queue->capacity && dio_clock_seconds() - queue->last_written < longest_wait;
    return can_wait || write_waiting(queue, report);
}

void dio_picture_queue_close(dio_picture_queue *queue, dio_report *report) {
    write_waiting(queue, report);
    for (int i = 0; i < queue->capacity; i++)
        free(queue->entries[i].picture.pixels);
    free(queue->entries);
    free(queue);
}

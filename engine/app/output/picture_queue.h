/* picture_queue.h: pictures waiting to be written, until there is one for each worker.
 *
 * Compressing a PNG takes longer than drawing it, and one picture cannot be shared out. */
#pragma once
#include "app/output/stills.h"

typedef struct dio_picture_queue dio_picture_queue;

/* For `count` pictures of this size, at most. The rest is as for dio_still_save. */
dio_picture_queue *dio_picture_queue_create(int width, int height, int count, dio_still_kind kind,
                                            dio_pool *pool);
/* The pixels in which to draw the next picture. They are left alone until this is called again. */
dio_image dio_picture_queue_next(dio_picture_queue *queue);
/* Queues that picture to be written, and marked with a checksum (resume.h). Takes over the name.
 * Returns false after reporting that it, or an earlier one, could not be. */
bool dio_picture_queue_submit(dio_picture_queue *queue, char *name, uint64_t checksum, dio_report *report);
/* Writes what is waiting, and frees the queue. */
void dio_picture_queue_close(dio_picture_queue *queue, dio_report *report);

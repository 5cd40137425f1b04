/* frame_writer.h: a thread that writes one frame while the next is drawn, so a slow reader or disk
 * overlaps with the drawing. */
#pragma once
#include <stdint.h>
#include <stdio.h>

typedef struct dio_frame_writer dio_frame_writer;

/* The stream is the writer's alone until it is finished. */
dio_frame_writer *dio_frame_writer_start(FILE *stream, size_t frame_bytes);
/* A frame to fill in and then send, once one is free. NULL if writing has failed. */
uint8_t *dio_frame_writer_take(dio_frame_writer *writer);
void dio_frame_writer_send(dio_frame_writer *writer);
/* Writes what is waiting and frees the writer. Returns the errno of a failed write, or 0. */
int dio_frame_writer_finish(dio_frame_writer *writer);

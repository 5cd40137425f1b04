/* conveyor.h: a thread that writes one frame while the next is drawn, so a slow reader or disk
 * overlaps with the drawing. */
#pragma once
#include <stdint.h>
#include <stdio.h>

typedef struct dio_conveyor dio_conveyor;

/* The stream is the conveyor's alone until it is finished. */
dio_conveyor *dio_conveyor_start(FILE *stream, size_t frame_bytes);
/* A frame to fill in and then send, once one is free. NULL if writing has failed. */
uint8_t *dio_conveyor_take(dio_conveyor *conveyor);
void dio_conveyor_send(dio_conveyor *conveyor);
/* Writes what is waiting and frees the conveyor. Returns the errno of a failed write, or 0. */
int dio_conveyor_finish(dio_conveyor *conveyor);

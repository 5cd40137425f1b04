/* peer.h: the engine's frame packet drawn by Mesa's llvmpipe, as the yardstick for speed.
 *
 * It is driven as an OpenGL expert would: static buffers in vertex-cache order, a shader written for
 * each surface, frustum and back-face culling, nearest first, two frames in flight, no read-back.
 * It draws only what the benchmark's scenes use. One for each process, which it ends if Mesa fails. */
#pragma once
#include "render/frame.h"

typedef struct peer peer;

peer *peer_create(int width, int height, int samples, int threads);
void peer_destroy(peer *gl);

/* Queues a frame, as one draw for each instance or as one for each model. */
void peer_draw(peer *gl, const dio_frame *frame, bool instanced);
/* Waits for every queued frame. */
void peer_finish(peer *gl);
/* Copies out the last frame drawn. */
void peer_read(peer *gl, dio_image image);
/* Such as "Mesa 22.3.6, llvmpipe (LLVM 15.0.6, 256 bits)", for the caller to free. */
char *peer_name(void);

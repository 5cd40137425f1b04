/* video.h: frames into one file: y4m by ourselves, and the compressed formats through ffmpeg. */
#pragma once
#include "app/output/wav.h"
#include "app/output/yuv.h"
#include "base/report.h"

typedef struct dio_video_setup {
    const char *path; /* its ending names the format; "-" and devices take y4m */
    int width, height;
    double fps;
    int frame_count;
    int quality;           /* 1 to 100 */
    dio_yuv_matrix matrix; /* for y4m */
    dio_pool *pool;
    bool has_alpha; /* the pictures are then straight, and the name a WebM's */
    bool is_panorama;
} dio_video_setup;

typedef struct dio_video dio_video;

bool dio_video_is_named(const char *path);
bool dio_video_is_y4m(const char *path);
bool dio_video_holds_sound(const char *path);

/* NULL after an error. */
dio_video *dio_video_open(const dio_video_setup *setup, dio_report *report);
/* Returns false once writing has failed; finishing then says why. */
bool dio_video_add(dio_video *video, dio_image picture);
/* Each frees the video. Only one that finishes well replaces the file at its path. `sound` may be NULL. */
bool dio_video_finish(dio_video *video, const dio_excerpt *sound, dio_report *report);
void dio_video_abandon(dio_video *video);

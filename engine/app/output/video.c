#include "app/output/video.h"

#include "app/output/ffmpeg.h"
#include "app/output/file_names.h"
#include "app/output/frame_writer.h"
#include "app/output/yuv.h"
#include "files/output.h"
#include "render/canvas/canvas.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20 };

typedef enum { Y4M, H264, VP9, GIF } codec;

typedef struct container {
    const char *ending;
    codec codec;
    const char *arguments;
} container;

static const container containers[] = {
    {".y4m", Y4M, NULL},
    {".mp4", H264, "-movflags +faststart -f mp4"},
    {".mov", H264, "-movflags +faststart -f mov"},
    {".mkv", H264, "-f matroska"},
    {".webm", VP9, "-f webm"},
    {".gif", GIF, "-f gif"},
};

static const char frame_mark[] = "FRAME\n";
/* One palette for a whole GIF looks best, but ffmpeg must hold every frame to choose it. */
static const double most_bytes_held_for_palette = 1e9;

struct dio_video {
    dio_video_setup setup;
    codec codec;
    dio_yuv_format yuv;
    dio_output *output;
    dio_ffmpeg ffmpeg;
    dio_frame_writer *writer;
};

static const container *container_for(const char *path) {
    for (size_t i = 0; i < DIO_COUNT(containers); i++)
        if (dio_name_ends(path, containers[i].ending))
            return &containers[i];
    return dio_name_is_stream(path) ? &containers[0] : NULL;
}

bool dio_video_is_named(const char *path) {
    return container_for(path) != NULL;
}

typedef struct fraction {
    long top, bottom;
} fraction;

/* Television's 29.97 and its like are really 30000/1001. */
static fraction rate_of(double fps) {
    if (fps == round(fps))
        return (fraction){lround(fps), 1};
    if (fabs(fps * 1.001 - round(fps)) < 1e-4)
        return (fraction){lround(fps) * 1000, 1001};
    return (fraction){lround(fps * 1000), 1000};
}

static size_t frame_bytes(const dio_video *video) {
    if (video->codec == GIF)
        return (size_t)video->setup.width * (size_t)video->setup.height * sizeof(dio_pixel);
    return dio_yuv_bytes(video->yuv) + (video->codec == Y4M ? strlen(frame_mark) : 0);
}

static char *codec_arguments(const dio_video *video) {
    static const char tags[] =
        "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
        "-chroma_sample_location center";
    int loss = 100 - video->setup.quality;
    if (video->codec == H264)
        return dio_format("-c:v libx264 -preset fast -crf %d %s", 6 + loss * 2 / 5, tags);
    if (video->codec == VP9)
        return dio_format("-c:v libvpx-vp9 -row-mt 1 -cpu-used 4 -b:v 0 -crf %d %s", 11 + loss / 2, tags);
    bool one_palette = (double)frame_bytes(video) * video->setup.frame_count <= most_bytes_held_for_palette;
    return dio_format(
        "-vf %ssplit[a][b];[a]palettegen=stats_mode=%s[p];[b][p]paletteuse=dither=bayer:bayer_scale=4:new=%d",
        video->setup.fps > 50 ? "fps=50," : "", /* players slow a faster GIF right down */
        one_palette ? "full" : "single", !one_palette);
}

static bool start_ffmpeg(dio_video *video, const container *kind, dio_report *report) {
    fraction rate = rate_of(video->setup.fps);
    char *encoding = codec_arguments(video);
    char *arguments = dio_format(
        "-f rawvideo -pixel_format %s -video_size %dx%d -framerate %ld/%ld -i pipe:0 %s -bitexact %s",
        video->codec == GIF ? "bgra" : "yuv420p", video->yuv.width, video->yuv.height, rate.top, rate.bottom,
        encoding, kind->arguments);
    bool started = dio_ffmpeg_start(&video->ffmpeg, arguments, dio_output_working_path(video->output),
                                    video->setup.path, report);
    free(arguments);
    free(encoding);
    return started;
}

static dio_yuv_format yuv_format_for(codec kind, int width, int height) {
    if (kind == H264) /* which has no odd sizes in 4:2:0, the only kind that plays everywhere */
        return (dio_yuv_format){width + width % 2, height + height % 2, DIO_YUV_BT709};
    /* y4m cannot name its matrix, and its readers assume BT.601. */
    return (dio_yuv_format){width, height, kind == Y4M ? DIO_YUV_BT601 : DIO_YUV_BT709};
}

dio_video *dio_video_open(const dio_video_setup *setup, dio_report *report) {
    const container *kind = container_for(setup->path);
    dio_video video = {*setup, kind->codec, yuv_format_for(kind->codec, setup->width, setup->height),
                       .output = dio_output_open(setup->path, report)};
    if (!video.output || (video.codec != Y4M && !start_ffmpeg(&video, kind, report))) {
        dio_output_abandon(video.output);
        return NULL;
    }
    if (video.yuv.width != setup->width || video.yuv.height != setup->height)
        dio_warning(report, DIO_IN_FILE(setup->path),
                    "the video is %dx%d, since players need H.264 to have even sides; .webm, .gif and .y4m "
                    "keep %dx%d",
                    video.yuv.width, video.yuv.height, setup->width, setup->height);
    FILE *stream = video.codec == Y4M ? dio_output_stream(video.output) : video.ffmpeg.input;
    if (video.codec == Y4M) {
        fraction rate = rate_of(setup->fps);
        fprintf(stream, "YUV4MPEG2 W%d H%d F%ld:%ld Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", setup->width,
                setup->height, rate.top, rate.bottom);
    }
    /* If that is a pipe, a larger one means fewer turns with its reader. */
    fcntl(video.codec == Y4M ? STDOUT_FILENO : fileno(stream), F_SETPIPE_SZ, PIPE_BYTES);
    video.writer = dio_frame_writer_start(stream, frame_bytes(&video));
    return dio_duplicate(&video, sizeof video);
}

bool dio_video_add(dio_video *video, dio_image picture) {
    uint8_t *frame = dio_frame_writer_take(video->writer);
    if (!frame)
        return false;
    if (video->codec == Y4M)
        frame = mempcpy(frame, frame_mark, strlen(frame_mark));
    if (video->codec == GIF)
        for (int y = 0; y < picture.height; y++)
            frame = mempcpy(frame, dio_canvas_row(picture, y), (size_t)picture.width * sizeof(dio_pixel));
    else
        dio_yuv_convert(picture, video->yuv, frame, video->setup.pool);
    dio_frame_writer_send(video->writer);
    return true;
}

bool dio_video_finish(dio_video *video, dio_report *report) {
    const char *path = video->setup.path;
    int failure = dio_frame_writer_finish(video->writer);
    bool is_whole = video->codec == Y4M || dio_ffmpeg_finish(&video->ffmpeg, path, report);
    if (is_whole && failure && video->codec != Y4M) /* the output tells of its own failures */
        is_whole = dio_error(report, DIO_IN_FILE(path), "ffmpeg stopped reading: %s", strerror(failure));
    if (is_whole)
        is_whole = dio_output_commit(video->output, report);
    else
        dio_output_abandon(video->output);
    free(video);
    return is_whole;
}

void dio_video_abandon(dio_video *video) {
    dio_frame_writer_finish(video->writer);
    if (video->codec != Y4M)
        dio_ffmpeg_abandon(&video->ffmpeg);
    dio_output_abandon(video->output);
    free(video);
}

#include "app/output/video.h"

#include "app/output/file_names.h"
#include "app/output/frame_writer.h"
#include "app/output/panorama_tags.h"
#include "files/output.h"
#include "platform/disk.h"
#include "platform/libc.h"
#include "platform/process.h"
#include "render/canvas/canvas.h"

#include <errno.h>

typedef enum { Y4M, H264, VP9, GIF } codec;

typedef struct container {
    const char *ending;
    codec codec;
    const char *arguments;
    const char *sound_arguments; /* NULL if it holds none */
} container;

static const char aac[] = "-c:a aac -b:a 256k", opus[] = "-c:a libopus -b:a 192k";

static const container containers[] = {
    {".y4m", Y4M, NULL, NULL},
    {".mp4", H264, "-movflags +faststart -f mp4", aac},
    {".mov", H264, "-movflags +faststart -f mov", aac},
    {".mkv", H264, "-f matroska", "-c:a flac"},
    {".webm", VP9, "-f webm", opus},
    {".gif", GIF, "-f gif", NULL},
};

static const char frame_mark[] = "FRAME\n";
/* One palette for a whole GIF looks best, but ffmpeg must hold every frame to choose it. */
static const double most_bytes_held_for_palette = 1e9;

struct dio_video {
    dio_video_setup setup;
    codec codec;
    dio_yuv_format yuv;
    dio_output *output;
    dio_process ffmpeg;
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

bool dio_video_is_y4m(const char *path) {
    return container_for(path) == &containers[0];
}

bool dio_video_holds_sound(const char *path) {
    return container_for(path)->sound_arguments != NULL;
}

/* Such a video is first written as an MP4, which cannot hold alpha. */
static bool gets_panorama_tags(const dio_video_setup *setup) {
    return setup->is_panorama && !setup->has_alpha && dio_video_holds_sound(setup->path) &&
           !dio_name_is_stream(setup->path);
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
    size_t pixels = (size_t)video->setup.width * (size_t)video->setup.height;
    if (video->codec == GIF)
        return pixels * sizeof(dio_pixel);
    return dio_yuv_bytes(video->yuv) + (video->setup.has_alpha ? pixels : 0) +
           (video->codec == Y4M ? strlen(frame_mark) : 0);
}

/* ffmpeg 7 converts the colours unless its input has the same tags as its output. */
static const char colour_tags[] =
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
    "-chroma_sample_location center";

static char *codec_arguments(const dio_video *video) {
    int loss = 100 - video->setup.quality;
    if (video->codec == H264)
        return dio_format("-c:v libx264 -preset fast -crf %d %s", 6 + loss * 2 / 5, colour_tags);
    if (video->codec == VP9)
        return dio_format("-c:v libvpx-vp9 -row-mt 1 -cpu-used 4 -b:v 0 -crf %d %s", 11 + loss / 2,
                          colour_tags);
    bool one_palette = (double)frame_bytes(video) * video->setup.frame_count <= most_bytes_held_for_palette;
    return dio_format(
        "-vf %ssplit[a][b];[a]palettegen=stats_mode=%s[p];[b][p]paletteuse=dither=bayer:bayer_scale=4:new=%d",
        video->setup.fps > 50 ? "fps=50," : "", /* players slow a faster GIF right down */
        one_palette ? "full" : "single", !one_palette);
}

static char *encoding_line(const dio_video *video, const container *kind) {
    fraction rate = rate_of(video->setup.fps);
    char *encoding = codec_arguments(video);
    char *line =
        dio_format("ffmpeg -loglevel error -xerror -y -f rawvideo -pixel_format %s%s -video_size %dx%d "
                   "-framerate %ld/%ld -i pipe:0 %s -bitexact %s " DIO_PROCESS_OUTPUT,
                   video->codec == GIF      ? "bgra"
                   : video->setup.has_alpha ? "yuva420p "
                                            : "yuv420p ",
                   video->codec == GIF ? "" : colour_tags, video->yuv.width, video->yuv.height, rate.top,
                   rate.bottom, encoding, gets_panorama_tags(&video->setup) ? "-f mp4" : kind->arguments);
    free(encoding);
    return line;
}

/* Frees the line. That names no file: ffmpeg is handed its output already open, and the word INPUT stands for
 * `input`, which is not split. */
static bool start_ffmpeg(dio_video *video, char *line, char *input, dio_report *report) {
    DIO_ARRAY(char *) words = {0};
    for (char *rest = line; rest;) {
        char *word = dio_strsep(&rest, " ");
        if (*word)
            DIO_PUSH(words, strcmp(word, "INPUT") == 0 ? input : word);
    }
    DIO_PUSH(words, NULL);
    int failure = dio_process_start(&video->ffmpeg, words.items, dio_output_working_path(video->output));
    DIO_FREE(words);
    free(line);
    dio_place place = DIO_IN_FILE(video->setup.path);
    if (failure == ENOENT)
        return dio_error(
            report, place,
            "this kind of video needs the program ffmpeg, which is not installed (on Debian or Ubuntu: "
            "sudo apt install ffmpeg; on Windows: winget install ffmpeg); .y4m and numbered pictures do not");
    return !failure || dio_error(report, place, "cannot start ffmpeg: %s", strerror(failure));
}

static bool finish_ffmpeg(dio_video *video, dio_report *report) {
    dio_process_end end = dio_process_finish(&video->ffmpeg);
    dio_place place = DIO_IN_FILE(video->setup.path);
    if (end.stopped_by)
        return dio_error(report, place, "ffmpeg was stopped: %s", end.stopped_by);
    /* Some versions exit with 0 after failing to write the end of the file. */
    if (end.status != 0 || strstr(end.messages, "Error"))
        return dio_error(report, place, "ffmpeg failed%s%s", *end.messages ? ": " : "", end.messages);
    return true;
}

/* y4m cannot name its matrix, so players go by the size, as they do for what is encoded from it untagged. */
static dio_yuv_matrix y4m_matrix(const dio_video_setup *setup) {
    if (setup->matrix != DIO_YUV_AUTO)
        return setup->matrix;
    return setup->width >= 1280 || setup->height > 576 ? DIO_YUV_BT709 : DIO_YUV_BT601;
}

static dio_yuv_format yuv_format_for(codec kind, const dio_video_setup *setup) {
    int width = setup->width, height = setup->height;
    if (kind == H264) /* which has no odd sizes in 4:2:0, the only kind that plays everywhere */
        return (dio_yuv_format){width + width % 2, height + height % 2, DIO_YUV_BT709};
    return (dio_yuv_format){width, height, kind == Y4M ? y4m_matrix(setup) : DIO_YUV_BT709};
}

dio_video *dio_video_open(const dio_video_setup *setup, dio_report *report) {
    const container *kind = container_for(setup->path);
    dio_video video = {*setup, kind->codec, yuv_format_for(kind->codec, setup),
                       .output = dio_output_open(setup->path, report)};
    if (!video.output ||
        (video.codec != Y4M && !start_ffmpeg(&video, encoding_line(&video, kind), NULL, report))) {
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
    dio_disk_widen_pipe(video.codec == Y4M ? stdout : stream);
    video.writer = dio_frame_writer_start(stream, frame_bytes(&video));
    return dio_duplicate(&video, sizeof video);
}

static void copy_alpha(dio_image picture, uint8_t *plane) {
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            *plane++ = (uint8_t)(dio_canvas_row(picture, y)[x] >> 24);
}

bool dio_video_add(dio_video *video, dio_image picture) {
    uint8_t *frame = dio_frame_writer_take(video->writer);
    if (!frame)
        return false;
    if (video->codec == Y4M)
        frame = dio_mempcpy(frame, frame_mark, strlen(frame_mark));
    if (video->codec == GIF)
        for (int y = 0; y < picture.height; y++)
            frame = dio_mempcpy(frame, dio_canvas_row(picture, y), (size_t)picture.width * sizeof(dio_pixel));
    else
        dio_yuv_convert(picture, video->yuv, frame, video->setup.pool);
    if (video->setup.has_alpha)
        copy_alpha(picture, frame + dio_yuv_bytes(video->yuv));
    dio_frame_writer_send(video->writer);
    return true;
}

/* Whether there is sound is known only at the end, so the encoded frames are then copied into a second file.
 */
static bool add_sound_and_tags(dio_video *video, const dio_excerpt *sound, dio_report *report) {
    const char *path = video->setup.path;
    const container *kind = container_for(path);
    dio_output *frames = video->output;
    if (gets_panorama_tags(&video->setup) && !dio_tag_panorama_mp4(dio_output_working_path(frames)))
        return dio_error(report, DIO_IN_FILE(path), "cannot mark the video as a panorama");
    video->output = dio_output_open(path, report);
    char *input = dio_format("file:%s", dio_output_working_path(frames));
    bool is_whole =
        video->output &&
        start_ffmpeg(
            video,
            dio_format(
                "ffmpeg -loglevel error -xerror -nostdin -y -i INPUT %s %s -c:v copy -strict unofficial "
                "-avoid_negative_ts disabled -bitexact %s " DIO_PROCESS_OUTPUT,
                sound ? "-f wav -i pipe:0" : "", sound ? kind->sound_arguments : "", kind->arguments),
            input, report);
    if (is_whole && sound)
        dio_wav_write(*sound, video->ffmpeg.input, path);
    is_whole = is_whole && finish_ffmpeg(video, report);
    free(input);
    dio_output_abandon(frames);
    return is_whole;
}

bool dio_video_finish(dio_video *video, const dio_excerpt *sound, dio_report *report) {
    const char *path = video->setup.path;
    int failure = dio_frame_writer_finish(video->writer);
    bool is_whole = video->codec == Y4M || finish_ffmpeg(video, report);
    if (is_whole && failure && video->codec != Y4M) /* for y4m, committing reports it */
        is_whole = dio_error(report, DIO_IN_FILE(path), "ffmpeg stopped reading: %s", strerror(failure));
    if (sound && dio_name_is_stream(path))
        dio_warning(report, DIO_IN_FILE(path),
                    "a video that goes to a pipe has no sound: write that as a .wav");
    else if (is_whole && (sound || gets_panorama_tags(&video->setup)))
        is_whole = add_sound_and_tags(video, sound, report);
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
        dio_process_abandon(&video->ffmpeg);
    dio_output_abandon(video->output);
    free(video);
}

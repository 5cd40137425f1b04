/* options.h: the command line, read and checked. */
#pragma once
#include "asset/adjust.h"
#include "base/array.h"
#include "base/report.h"
#include "render/renderer.h"
#include "runtime/lighting_options.h"
#include "runtime/runtime.h"

enum { DIO_MAX_FRAMES = 1000000000 };

typedef enum {
    DIO_COMMAND_WINDOW,
    DIO_COMMAND_RENDER,
    DIO_COMMAND_CHECK,
    DIO_COMMAND_INFO,
    DIO_COMMAND_BENCH,
    DIO_COMMAND_CONVERT,
    DIO_COMMAND_PACK,
    DIO_COMMAND_NEW,
    DIO_COMMAND_COUNT,
} dio_command;

typedef enum { DIO_VSYNC_AUTO, DIO_VSYNC_ON, DIO_VSYNC_OFF } dio_vsync;

typedef enum { DIO_TEMPLATE_BASIC, DIO_TEMPLATE_HOUSE, DIO_TEMPLATE_KIT } dio_template;

typedef struct dio_size {
    int width, height;
} dio_size;

/* From first up to, but not including, end. */
typedef struct dio_range {
    int first, end;
} dio_range;

/* In degrees. */
typedef struct dio_angles {
    float azimuth, elevation;
    int is_given;
} dio_angles;

typedef DIO_ARRAY(const char *) dio_words;

typedef enum { DIO_FOR_THIS_SYSTEM, DIO_FOR_WINDOWS } dio_system;

/* Strings point into argv. What was not given is zero, unless a default is noted. */
typedef struct dio_options {
    const char *program; /* "diorama", or whatever a packed program was called by */
    dio_command command;
    bool named_command; /* false for `diorama FILE` */
    bool help, version;
    bool is_packed;     /* the program carries an archive, which is the input */
    const char *input;  /* FILE, IN or FOLDER */
    const char *output; /* -o, or convert's OUT */

    dio_words mounts, scripts, settings;
    const char *root, *scene;
    bool json, strict;
    double script_seconds, script_megabytes;

    dio_size size; /* of the finished picture; default 1280x720 */
    bool size_given;
    int samples;
    int rotation;    /* degrees clockwise */
    int pixel_scale; /* default 1 */
    const char *camera;
    dio_angles view;
    bool transparent, panorama, no_culling, no_tour;
    int moments; /* of a frame, for motion blur; default 1 */
    const char *depth;
    dio_lighting_options lighting;
    int threads;
    int simd; /* a dio_simd */

    double fps;  /* default 30 */
    double time; /* negative when not given */
    dio_range frames;
    double duration, orbit;
    bool resume, run;
    int quality; /* default 70 */
    int matrix;  /* a dio_yuv_matrix */

    const char *reference, *difference;
    int tolerance;

    bool fullscreen;
    int vsync; /* a dio_vsync */
    double turn_step, zoom_step;

    /* For a model by itself. */
    const char *animation;
    bool normals, flip, reverse, centre, stand;
    double crease; /* negative when not given */
    double scale, fit;

    bool strips;        /* convert */
    bool exe, unsolved; /* pack */
    int system;         /* a dio_system */
    const char *runtime;
    int template; /* new: a dio_template */
} dio_options;

/* Reads the words after the program's name, up to a NULL. Returns false, with the reason in the
 * report, for bad usage. Free the options either way.
 * `own_archive`, if not NULL, is the input: the command line then names none. */
bool dio_options_parse(dio_options *options, const char *program, char **words, const char *own_archive,
                       dio_report *report);
void dio_options_free(dio_options *options);

/* Whether the report forbids going on. Ask before writing anything. */
static inline bool dio_command_is_stopped(const dio_options *options, const dio_report *report) {
    return report->errors || (options->strict && report->warnings);
}

/* The mesh tools that were asked for. */
dio_adjustment dio_options_adjustment(const dio_options *options);

/* A packed program takes only the commands that play a FILE. */
bool dio_options_offer(const dio_options *options, dio_command command);
/* As in "diorama render FILE -o OUT", for the caller to free. */
char *dio_options_form(const dio_options *options, dio_command command);
/* For one command if the options name one, or else for all. */
void dio_options_print_help(const dio_options *options, FILE *stream);

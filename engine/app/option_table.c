#include "app/option_table.h"

const dio_command_spec dio_command_specs[] = {
    [DIO_COMMAND_WINDOW] = {"view", "FILE", "Open a window; F1 there lists the keys"},
    [DIO_COMMAND_RENDER] = {"render", "FILE -o OUT", "Write a picture, numbered pictures or a video"},
    [DIO_COMMAND_CHECK] = {"check", "FILE", "Report every error and warning, without drawing"},
    [DIO_COMMAND_INFO] = {"info", "FILE", "Print counts and bounds"},
    [DIO_COMMAND_BENCH] = {"bench", "FILE", "Time frames without writing them"},
    [DIO_COMMAND_CONVERT] = {"convert", "IN OUT", "Write a model in the format that OUT's ending names"},
    [DIO_COMMAND_PACK] = {"pack", "FOLDER -o OUT", "Check a project and put it in one archive"},
    [DIO_COMMAND_NEW] = {"new", "FOLDER", "Start a small working project"},
};

enum {
    WINDOW = 1 << DIO_COMMAND_WINDOW,
    RENDER = 1 << DIO_COMMAND_RENDER,
    CHECK = 1 << DIO_COMMAND_CHECK,
    INFO = 1 << DIO_COMMAND_INFO,
    BENCH = 1 << DIO_COMMAND_BENCH,
    CONVERT = 1 << DIO_COMMAND_CONVERT,
    PACK = 1 << DIO_COMMAND_PACK,
    DRAWING = WINDOW | RENDER | BENCH,
    PLAYING = DRAWING | CHECK | INFO,
    READING = PLAYING | CONVERT | PACK,
    ALL = (1 << DIO_COMMAND_COUNT) - 1,
};

#define OPTION(name, value, kind, member, commands, ...) \
    { name, value, DIO_OPTION_##kind, offsetof(dio_options, member), commands, .summary = __VA_ARGS__ }

const dio_option_spec dio_option_specs[] = {
    OPTION("output", "OUT", STRING, output, RENDER | PACK | WINDOW | CONVERT,
           "What to write. Rendering: .png, .ppm, either with %04d for the frame, .y4m, .mp4, .mov, .mkv, "
           ".webm, .gif, or - for y4m. In a window: where a model is exported",
           .letter = 'o', .heading = "Files"),
    OPTION("mount", "PATH", WORDS, mounts, READING,
           "Also search this folder or archive; repeatable, and later wins"),
    OPTION("root", "FOLDER", STRING, root, READING, "The project's root, above which nothing is read"),
    OPTION("script", "FILE", WORDS, scripts, PLAYING, "Run one more Lua script; repeatable"),

    OPTION("size", "WxH", SIZE, size, PLAYING, "Of the picture or window (default 1280x720)", 1,
           DIO_MAX_PICTURE_SIDE, .heading = "Picture"),
    OPTION("aa", "1|2|4|8", CHOICE, samples, PLAYING, "Samples a pixel (default 4 for render, 1 for bench)"),
    OPTION("camera", "NAME", STRING, camera, DRAWING, "Look through this camera"),
    OPTION("rotate", "0|90|180|270", CHOICE, rotation, DRAWING,
           "Turn the picture clockwise, for a screen on its side"),
    OPTION("pixel-scale", "N", INTEGER, pixel_scale, DRAWING, "Draw pixels N times as large", 1, 256),
    OPTION("transparent", NULL, FLAG, transparent, RENDER | BENCH, "Leave the background clear, in a PNG"),
    OPTION("depth", "FILE", STRING, depth, RENDER,
           "Also write depth: distances as .pfm, or shades as .png or .ppm"),

    OPTION("fps", "N", NUMBER, fps, PLAYING, "Frames a second: frame n is at n/fps (default 30)", 0.001,
           10000, .heading = "Time"),
    OPTION("time", "T", NUMBER, time, PLAYING, "One picture at exactly T seconds; a window starts there", 0,
           DIO_MAX_SECONDS),
    OPTION("frames", "A:B", RANGE, frames, DRAWING | CHECK, "Frames A to B-1; N alone is 0:N", 0,
           DIO_MAX_FRAMES),
    OPTION("duration", "S", NUMBER, duration, DRAWING | CHECK,
           "S seconds (default: until the script's tasks end)", 1e-6, DIO_MAX_SECONDS),
    OPTION("orbit", "S", NUMBER, orbit, RENDER | BENCH, "A turntable: circle the scene once in S seconds",
           1e-6, DIO_MAX_SECONDS),
    OPTION("run", NULL, FLAG, run, CHECK, "Also play the scripts"),

    OPTION("quality", "1..100", INTEGER, quality, RENDER, "Of a compressed video (default 70)", 1, 100,
           .heading = "Rendering"),
    OPTION("resume", NULL, FLAG, resume, RENDER,
           "Skip what has been written from the same files and options"),
    OPTION("ref", "PICTURE", STRING, reference, RENDER,
           "Compare with this picture, and exit with 3 if they differ"),
    OPTION("diff", "PICTURE", STRING, difference, RENDER, "Write a picture of where they differ"),
    OPTION("tolerance", "N", INTEGER, tolerance, RENDER,
           "Levels of 255 by which a channel may differ (default 0)", 0, 255),

    OPTION("fullscreen", NULL, FLAG, fullscreen, WINDOW, "Fill the screen", .heading = "Window"),
    OPTION("vsync", "auto|on|off", CHOICE, vsync, WINDOW,
           "Show frames through the graphics driver, in step with the screen (default: if there is a GPU)"),
    OPTION("turn-step", "DEGREES", NUMBER, turn_step, WINDOW, "For a tap of a turning key (default 5)", 0.001,
           180),
    OPTION("zoom-step", "PERCENT", NUMBER, zoom_step, WINDOW, "For a tap of a zooming key (default 10)",
           0.001, 90),

    OPTION("animation", "NAME", STRING, animation, PLAYING, "Play this animation",
           .heading = "A model by itself"),
    OPTION("normals", NULL, FLAG, normals, PLAYING | CONVERT, "Calculate the normals afresh"),
    OPTION("crease", "DEGREES", NUMBER, crease, PLAYING | CONVERT,
           "The same, keeping sharper edges than this (default 90)", 0, 180),
    OPTION("flip", NULL, FLAG, flip, PLAYING | CONVERT, "Flip the normals"),
    OPTION("reverse", NULL, FLAG, reverse, PLAYING | CONVERT, "Reverse the winding"),
    OPTION("centre", NULL, FLAG, centre, PLAYING | CONVERT, "Move the middle to the origin"),
    OPTION("fit", "SIZE", NUMBER, fit, PLAYING | CONVERT, "Centre, and scale until the longest side is SIZE",
           1e-9, 1e9),
    OPTION("scale", "FACTOR", NUMBER, scale, PLAYING | CONVERT, "Scale by FACTOR", 1e-9, 1e9),
    OPTION("stand", NULL, FLAG, stand, PLAYING | CONVERT, "Move the middle of the underside to the origin"),
    OPTION("strips", NULL, FLAG, strips, CONVERT, "Write triangle strips, in BMF and C code"),

    OPTION("exe", NULL, FLAG, exe, PACK, "Make one program that runs its own archive", .heading = "Packing"),

    OPTION("threads", "N", INTEGER, threads, READING, "Workers (default: one a core)", 1, DIO_MAX_WORKERS,
           .heading = "Machine"),
    OPTION("simd", "auto|avx512|avx2|base", CHOICE, simd, PLAYING,
           "The instruction set; the picture is the same"),
    OPTION("no-culling", NULL, FLAG, no_culling, DRAWING,
           "Skip the tests that only save time; the picture is the same"),
    OPTION("script-time", "S", NUMBER, script_seconds, PLAYING,
           "How long a script may run without waiting (default 10)", 0.001, DIO_MAX_SECONDS),
    OPTION("script-memory", "MB", NUMBER, script_megabytes, PLAYING,
           "How much a script may hold (default 1024)", 1, 1e6),

    OPTION("json", NULL, FLAG, json, ALL & ~WINDOW, "Print the result as JSON", .heading = "Messages"),
    OPTION("strict", NULL, FLAG, strict, ALL, "Treat warnings as errors"),
    OPTION("help", NULL, FLAG, help, ALL, "Print this; after a command, only what it takes", .letter = 'h'),
    OPTION("version", NULL, FLAG, version, ALL, "Print the version"),
    {0},
};

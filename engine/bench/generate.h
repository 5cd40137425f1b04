/* generate.h: the benchmark's scenes, written from a seed as the files that a user would have.
 *
 * Each maker fills the job's folder, so that `diorama build/bench/NAME` shows what was timed. */
#pragma once
#include "bench/bench.h"

/* generate_scenes.c */
bench_maker make_model, make_room, make_field, make_city;
bench_maker make_phong, make_chrome, make_glass, make_shadows;

/* Opens main.scn, with a camera and the script. NULL lights are the usual distant one. */
FILE *begin_scene(const bench_job *job, const char *lights);
/* Closes it, and writes a script that turns the nodes mover1, mover2... and moves the camera.
 * `position` and `target` are Lua expressions in t, and in `seeded`, which is from 0 to 1. */
const char *end_scene(const bench_job *job, FILE *scene, int movers, const char *position,
                      const char *target);

/* generate_crowd.c, generate_worlds.c, generate_files.c */
bench_maker make_crowd, make_map, make_balls, make_plain;
bench_maker make_moves, make_waves, make_formats, make_archive, make_window, make_nothing, need_corpus,
    need_blender;

/* bench_physical.c */
bench_maker make_lamp_lit_room, make_house_template;

/* Writes figure.gltf, which has a clip called "walk". */
void write_walking_figure(const bench_job *job);

/* generate_parts.c */

FILE *open_file(const bench_job *job, const char *name);
void close_file(FILE *file);
void write_bytes(const bench_job *job, const char *name, const void *bytes, size_t size);
void write_file(const bench_job *job, const char *name, const char *format, ...) DIO_PRINTF(3, 4);

/* The same sequence for the same seed, on any machine. */
typedef struct dice {
    unsigned short state[3];
} dice;

dice dice_for(const bench_job *job);
float roll(dice *random, float low, float high);
vec3s roll_vec3(dice *random, float low, float high);

/* For printf's "%g %g %g". */
#define XYZ(vector) (vector).x, (vector).y, (vector).z

/* A tube around a curve that winds `turns` times about the Z axis and `twists` times about that circle. */
typedef struct tube {
    int turns, twists;
    float radius, winding_radius, thickness;
    int segments, sides;
    bool is_slit; /* cut open along its length, so that both sides show */
} tube;

tube knot_of(const bench_job *job, int triangles);
tube ring_of(const bench_job *job);
/* As a smooth .3do, or as OBJ if the name ends so. */
void write_tube(const bench_job *job, const char *name, tube shape);
void write_tube_as_ase(const bench_job *job, const char *name, tube shape);
/* A unit cube of six quads, which show `image` so many times across and up. */
void write_box(const bench_job *job, const char *name, const char *image, vec2s repeats, bool inward);
/* Mottled, grainy brickwork. */
void write_bricks(const bench_job *job, const char *name, int side, dice *random);

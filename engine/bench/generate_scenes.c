/* The scenes that are drawn beside llvmpipe. In each, a script moves the camera. */
#include "bench/generate.h"

enum { TEXTURE_SIDE = 512 };

static const char sunlight[] = "light ambient 0.25 0.25 0.25\nlight distant -0.4 -0.7 -0.6 0.75 0.75 0.75\n";

FILE *begin_scene(const bench_job *job, const char *lights) {
    FILE *scene = open_file(job, "main.scn");
    fprintf(scene, "backcolour 0.1 0.13 0.2\ncamera 0 0 0  0 0 -1  0 1 0  60\nscript main.lua\n%s",
            lights ? lights : sunlight);
    return scene;
}

const char *end_scene(const bench_job *job, FILE *scene, int movers, const char *position,
                      const char *target) {
    fputs("end\n", scene);
    close_file(scene);
    dice random = dice_for(job);
    write_file(job, "main.lua",
               "local sin, cos, seeded = math.sin, math.cos, %.4f\n"
               "local movers = {}\n"
               "for i = 1, %d do movers[i] = scene:get(\"mover\" .. i) end\n"
               "function diorama.update(_, t)\n"
               "    scene.camera.position = vec3(%s)\n"
               "    scene.camera:look_at(vec3(%s))\n"
               "    for i, mover in ipairs(movers) do mover.rotation = vec3(0, 37 * i + 40 * t, 0) end\n"
               "end\n",
               roll(&random, 0, 1), movers, position, target);
    return NULL;
}

static const char *end_around_knot(const bench_job *job, FILE *scene) {
    return end_scene(job, scene, 0,
                     "6.9 * sin(0.6 * t - 0.5 * seeded), seeded, 6.9 * cos(0.6 * t - 0.5 * seeded)",
                     "0, 0, 0");
}

static void add_knot(const bench_job *job, FILE *scene, int triangles, dice *random) {
    write_tube(job, "knot.3do", knot_of(job, triangles));
    fprintf(scene, "object knot.3do 0 0 0  0 0 %.1f\n", roll(random, 0, 120));
    vec3s colour = roll_vec3(random, 0.5f, 1);
    fprintf(scene, "colour %.2f %.2f %.2f\n", XYZ(colour));
}

const char *make_model(const bench_job *job) {
    dice random = dice_for(job);
    FILE *scene = begin_scene(job, NULL);
    add_knot(job, scene, job->settings.count, &random);
    return end_around_knot(job, scene);
}

const char *make_room(const bench_job *job) {
    dice random = dice_for(job);
    write_bricks(job, "bricks.png", TEXTURE_SIDE, &random);
    write_box(job, "room.3do", "bricks.png", dio_vec2(4, 2), true);
    FILE *scene = begin_scene(job, "light ambient 0.5 0.5 0.5\nlight distant -0.4 -0.7 -0.6 0.5 0.5 0.5\n");
    fputs("object room.3do 0 0 0  0 0 0  20 10 20\n", scene);
    return end_scene(job, scene, 0, "3 * sin(t), -1, 3 * cos(t)",
                     "9 * sin(t + 2 + seeded), -1.5, 9 * cos(t + 2 + seeded)");
}

/* A square of tumbled rings, 3 units apart. Returns how many are named for the script to turn. */
static int add_rings(const bench_job *job, FILE *scene, int side, dice *random) {
    write_tube(job, "ring.3do", ring_of(job));
    for (int i = 0; i < side * side; i++) {
        div_t cell = div(i, side);
        vec3s nudge = roll_vec3(random, -0.2f, 0.2f), angles = roll_vec3(random, 0, 360);
        vec3s colour = roll_vec3(random, 0.4f, 1);
        fprintf(scene, "object ring.3do %.2f %.2f %.2f  %.0f %.0f %.0f\ncolour %.2f %.2f %.2f\n",
                3 * cell.rem - 1.5 * (side - 1) + nudge.x, nudge.y,
                3 * cell.quot - 1.5 * (side - 1) + nudge.z, XYZ(angles), XYZ(colour));
        if (job->settings.moving)
            fprintf(scene, "name mover%d\n", i + 1);
    }
    return job->settings.moving ? side * side : 0;
}

const char *make_field(const bench_job *job) {
    dice random = dice_for(job);
    FILE *scene = begin_scene(job, NULL);
    int movers = add_rings(job, scene, 100, &random);
    return end_scene(job, scene, movers, "10 * seeded, 6, 80 - 10 * t",
                     "10 * seeded + 3 * sin(t), 1, 55 - 10 * t");
}

static void add_ground(const bench_job *job, FILE *scene, float size, float level, dice *random) {
    write_bricks(job, "paving.png", TEXTURE_SIDE, random);
    write_box(job, "ground.3do", "paving.png", dio_vec2(size / 8, size / 8), false);
    fprintf(scene, "object ground.3do 0 %g 0  0 0 0  %g 1 %g\n", level - 0.5, size, size);
}

const char *make_city(const bench_job *job) {
    enum { SIDE = 64, BLOCK = 16 };
    dice random = dice_for(job);
    write_bricks(job, "bricks.png", TEXTURE_SIDE, &random);
    write_box(job, "house.3do", "bricks.png", dio_vec2(2, 4), false);
    FILE *scene = begin_scene(job, NULL);
    for (int i = 0; i < SIDE * SIDE; i++) {
        div_t cell = div(i, SIDE);
        vec3s size = roll_vec3(&random, 8, 11);
        size.y = roll(&random, 8, 40);
        fprintf(scene, "object house.3do %g %.2f %g  0 0 0  %.2f %.2f %.2f\n", BLOCK * (cell.rem - 31.5),
                size.y / 2 - 0.1, BLOCK * (cell.quot - 31.5), XYZ(size));
    }
    add_ground(job, scene, SIDE * BLOCK, 0, &random);
    return end_scene(job, scene, 0, "seeded, 2, 300 - 16 * t",
                     "4 * sin(2 * t + 6 * seeded), 3, 290 - 16 * t");
}

/* Every light reaches the whole knot, so neither side can skip any. */
const char *make_phong(const bench_job *job) {
    dice random = dice_for(job);
    FILE *scene = begin_scene(job, "light ambient 0.1 0.1 0.1\n");
    for (int i = 0; i < 16; i++) {
        vec3s place = glms_vec3_scale_as(roll_vec3(&random, -1, 1), 7),
              colour = roll_vec3(&random, 0.05f, 0.3f);
        fprintf(scene, "light omni %.2f %.2f %.2f  %.2f %.2f %.2f\nrange 20\n", XYZ(place), XYZ(colour));
    }
    add_knot(job, scene, 2000, &random);
    fputs("phong 1\nspecular 0.8 0.8 0.8 40\n", scene);
    return end_around_knot(job, scene);
}

const char *make_chrome(const bench_job *job) {
    dice random = dice_for(job);
    write_bricks(job, "surroundings.png", TEXTURE_SIDE / 2, &random);
    FILE *scene = begin_scene(job, NULL);
    add_knot(job, scene, 2000, &random);
    fprintf(scene, "envmap surroundings.png 0.7\n%s\n", job->settings.line);
    return end_around_knot(job, scene);
}

/* Each pane fills the picture. Every other one is textured. */
const char *make_glass(const bench_job *job) {
    dice random = dice_for(job);
    write_bricks(job, "leading.png", TEXTURE_SIDE, &random);
    write_file(
        job, "pane.3do",
        "vert -16 -8 0\nvert 16 -8 0\nvert 16 8 0\nvert -16 8 0\npoly 4 1 2 3 4\nshade 1\nblend alpha\n"
        "opacity 0.2\ntexvert 1 0 2\ntexvert 2 4 2\ntexvert 3 4 0\ntexvert 4 0 0\nend\n");
    FILE *scene = begin_scene(job, NULL);
    add_knot(job, scene, 2000, &random);
    for (int i = 0; i < 8; i++) {
        vec3s colour = roll_vec3(&random, 0.3f, 1);
        fprintf(scene, "object pane.3do 0 0 %g\n%s %.2f %.2f %.2f\n", 1.8 + 0.25 * i,
                i % 2 ? "image leading.png\ntint" : "colour", XYZ(colour));
    }
    return end_scene(job, scene, 0, "2 * sin(t - seeded), seeded, 6.9", "0, 0, 0");
}

/* The rings turn, so the shadow map is drawn afresh for every frame. */
const char *make_shadows(const bench_job *job) {
    dice random = dice_for(job);
    FILE *scene = begin_scene(job, NULL);
    fputs("shadow 1\n", scene);
    int movers = add_rings(job, scene, 10, &random);
    add_ground(job, scene, 40, -1.6f, &random);
    return end_scene(job, scene, movers, "16 * sin(0.4 * t + seeded), 12, 16 * cos(0.4 * t + seeded)",
                     "0, -4, 0");
}

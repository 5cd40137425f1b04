/* What labels add to a frame. */
#include "bench/generate.h"

/* Rooms of furniture seen over their walls, so that some labels are hidden and some are fading. */
static const char *make_labels(const bench_job *job) {
    dice random = dice_for(job);
    FILE *scene = open_file(job, "other.scn");
    fputs("lighting physical\nbounce 0\nlight ambient 0.3 0.3 0.3\nlight distant -1 -2 -1  2 2 2\nscript "
          "fly.lua\n"
          "object box 0 -0.1 0  0 0 0  60 0.2 60\n",
          scene);
    for (int i = -2; i <= 2; i++)
        fprintf(scene, "object box %d 1.3 0  0 0 0  0.2 2.6 24\nobject box 0 1.3 %d  0 0 0  24 2.6 0.2\n",
                6 * i, 6 * i);
    for (int i = 0; i < job->settings.count; i++) {
        vec3s place = roll_vec3(&random, -11, 11);
        fprintf(scene, "object sphere %.2f 0.5 %.2f\nname item%d\n", place.x, place.z, i);
    }
    fputs("end\n", scene);
    close_file(scene);
    write_file(job, "fly.lua",
               "scene.camera = scene:add_camera { position = { 0, 16, 18 } }\n"
               "scene.camera:orbit({ 0, 0, 0 }, { degrees = 360, time = 60 })\n");
    write_file(
        job, "labels.lua",
        "for i = 0, %d do label(scene:get('item' .. i), ('Room %%d · %%d m²'):format(i, 8 + i %% 20)) end\n",
        job->settings.count - 1);
    write_file(job, "main.scn", "include other.scn\nscript labels.lua\nend\n");
    return NULL;
}

static const bench_contest unlabelled = {bench_draw, bench_draw_other, "no labels"};

const bench_row bench_label_rows[] = {
    {"labels", "200 labels over a lit floor plan", make_labels, &unlabelled, 1 / 1.05, {.count = 200}},
    {0},
};

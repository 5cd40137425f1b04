/* lighting_options.h: the options that overrule how a file is lit. */
#pragma once
#include "formats/scn/scn.h"

/* All may be zero. The strings are as typed, and must outlast the runtime. */
typedef struct dio_lighting_options {
    int lighting;            /* 1 more than a dio_lighting, or 0 to leave it to the file */
    const char *environment; /* sky, studio, none or a file */
    const char *exposure;    /* stops, or auto */
    const char *background;  /* #rrggbb, r,g,b, environment or an image */
} dio_lighting_options;

/* Reports what is wrong with them, short of reading files. */
bool dio_lighting_options_check(const dio_lighting_options *options, dio_report *report);

/* Before the file is read: fixes the kind of lighting, if the options choose one. */
void dio_lighting_options_begin(const dio_lighting_options *options, dio_scene *scene);
/* After it: sets the rest. */
bool dio_lighting_options_apply(const dio_lighting_options *options, dio_scene *scene, dio_scn *scn,
                                dio_files *files, dio_assets *assets, dio_report *report);

/* Lights a model that is opened by itself: in the studio, if it was made for physical lighting or that is
 * chosen. */
void dio_light_lone_model(const dio_lighting_options *options, dio_scene *scene, const dio_file *file,
                          const dio_model *model);

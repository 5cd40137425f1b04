/* bsp_scripts.h: Quake III's .shader scripts, which say how a named surface is painted.
 *
 * They were written for a forgiving reader, so whatever is not understood is passed over. */
#pragma once
#include "asset/map/map_deform.h"
#include "formats/quake3/bsp_images.h"

/* A layer whose images are still numbers in a dio_bsp_images. */
typedef struct dio_bsp_stage {
    dio_layer layer;
    dio_layer_motion motion;
    uint32_t frames[DIO_MAX_LAYER_FRAMES];
} dio_bsp_stage;

typedef struct dio_bsp_recipe {
    dio_bsp_stage stages[DIO_MAX_LAYERS];
    int stage_count;
    dio_winding winding; /* of the side that shows, when fronts are counter-clockwise */
    bool writes_depth, is_decal, is_sky, has_sky_box;
    uint32_t sky_box[6];
    float cloud_height;
    dio_deforms deforms;
    dio_fog_volume fog; /* that it fills a brush with; its top is not known here */
    bool is_portal;
    float portal_range;
} dio_bsp_recipe;

/* Every script in the mounts, indexed by name. */
typedef struct dio_bsp_scripts {
    DIO_ARRAY(char *) texts;
    DIO_ARRAY(const char *) bodies; /* each starts just inside its opening brace */
    dio_names numbers;
} dio_bsp_scripts;

/* Where a name is defined twice, the game takes the first in the file that it lists last; and it lists the
 * topmost mount first. */
dio_bsp_scripts dio_bsp_scripts_read(dio_files *files, dio_report *report);
void dio_bsp_scripts_free(dio_bsp_scripts *scripts);

/* As the script of this name says, or no fog if there is none. */
dio_fog_volume dio_bsp_fog_for(const dio_bsp_scripts *scripts, const char *name);
/* What the script of this name says, or with none, the image of this name times the face's light. */
dio_bsp_recipe dio_bsp_recipe_for(const dio_bsp_scripts *scripts, const char *name, bool has_lightmap,
                                  dio_bsp_images *images);

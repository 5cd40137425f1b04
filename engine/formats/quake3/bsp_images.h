/* bsp_images.h: the images that a map's shaders name, gathered first and then decoded all at once. */
#pragma once
#include "base/names.h"
#include "formats/quake3/bsp_lumps.h"

typedef enum { DIO_BSP_UPRIGHT, DIO_BSP_TURNED_LEFT, DIO_BSP_TURNED_RIGHT } dio_bsp_turn;

typedef struct dio_bsp_image {
    const char *name;
    dio_bsp_turn turn;
    const dio_file *file;
    dio_bytes bytes;
    dio_report report;
    dio_texture *texture;
} dio_bsp_image;

/* All zero is an empty set. */
typedef struct dio_bsp_images {
    DIO_ARRAY(dio_bsp_image) all;
    dio_names numbers;
} dio_bsp_images;

/* The image's place in `all`. */
uint32_t dio_bsp_want_image(dio_bsp_images *images, const char *name, dio_bsp_turn turn);
/* Gives every image a texture: a grey stand-in, with a warning, if it is missing or unreadable. */
void dio_bsp_load_images(dio_bsp_images *images, const dio_bsp *bsp);
void dio_bsp_images_free(dio_bsp_images *images);

/* One texture of all the lightmaps, in rows; NULL if there are none. */
dio_texture *dio_bsp_lightmap_atlas(const dio_bsp *bsp);
/* Where a point of one lightmap is in the atlas. */
vec2s dio_bsp_atlas_uv(const dio_bsp *bsp, int lightmap, vec2s uv);

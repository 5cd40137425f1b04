/* texture_map.h: a texture, how it lies on a surface, and which of its channels is read.
 *
 * Counted, like textures, and never changed once made. */
#pragma once
#include "asset/texture/texture.h"

typedef enum { DIO_WRAP_REPEAT, DIO_WRAP_CLAMP, DIO_WRAP_MIRROR } dio_wrap;

/* How a texture lies. All zeros is the first coordinate set, as it is, repeated. It has no padding. */
typedef struct dio_uv_layout {
    float transform[2][3]; /* each row, dotted with (u, v, 1), gives the new u or v */
    bool has_transform;
    uint8_t set;     /* 0: the mesh's `uvs`, after `tile` and `scroll`; 1: its `lightmap_uvs` */
    uint8_t wrap[2]; /* a dio_wrap for u, and one for v */
} dio_uv_layout;

typedef enum { DIO_CHANNEL_RED, DIO_CHANNEL_GREEN, DIO_CHANNEL_BLUE, DIO_CHANNEL_ALPHA } dio_channel;

typedef struct dio_texture_map {
    dio_texture *texture; /* never NULL */
    bool has_layout;      /* else it lies as the surface's image does */
    dio_uv_layout layout;
    dio_channel channel;      /* where it stands for one number */
    bool is_inverted;         /* that number is 1 less the channel, as when gloss stands for roughness */
    const dio_texture *drawn; /* the texture in its style, once its surface's textures are prepared */
    int references;
} dio_texture_map;

/* A copy with one reference, which retains the texture; NULL if there is no texture. */
dio_texture_map *dio_texture_map_create(dio_texture_map description);
/* All accept NULL. */
dio_texture_map *dio_texture_map_retain(dio_texture_map *map);
void dio_texture_map_release(dio_texture_map *map);
bool dio_texture_map_equals(const dio_texture_map *a, const dio_texture_map *b);

bool dio_uv_layout_equals(const dio_uv_layout *a, const dio_uv_layout *b);

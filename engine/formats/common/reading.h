/* reading.h: what the readers of other programs' formats have in common. */
#pragma once
#include "formats/formats.h"

#define DIO_GREY 0xff808080u
/* Degrees. Where a file says nothing of smoothing, a sharper edge than this stays sharp. */
#define DIO_IMPORT_CREASE 60.0f

/* An error against the whole file. Always returns false. */
bool dio_refuse(dio_load *load, const dio_source *source, const char *format, ...) DIO_PRINTF(3, 4);
/* The line and column of a character in the text. */
dio_place dio_place_in(const dio_source *source, const char *at);
/* The model if `ok`. Otherwise releases it and gives NULL. */
dio_model *dio_model_if(bool ok, dio_model *model);

/* Reads a file that goes with the model into the load's arena. */
bool dio_load_bytes(dio_load *load, const dio_file *file, dio_bytes *bytes);

/* Tries the whole name, then with each leading folder dropped in turn, then in a textures folder. */
const dio_file *dio_find_foreign_file(dio_files *files, const dio_file *user, const char *name);

/* Sets a member of a surface, and marks its field as given. */
#define DIO_GIVE(surface, field, member, value) \
    ((surface)->member = (value), (void)((surface)->given |= DIO_GIVEN(DIO_SURFACE_##field)))

/* Lit, and smooth up to DIO_IMPORT_CREASE wherever polygons bring no normals. */
dio_surface dio_imported_surface(void);
/* Each sets the field and marks it as given. An image may be NULL, and is borrowed. */
void dio_give_image(dio_surface *surface, dio_texture *image);
void dio_give_glow(dio_surface *surface, dio_texture *glow);
void dio_give_tint(dio_surface *surface, vec3s tint);
void dio_give_winding(dio_surface *surface, dio_winding winding);
void dio_give_blend(dio_surface *surface, dio_blend blend, float opacity);
void dio_give_shade(dio_surface *surface, bool shade);

/* `blend key` takes black for a hole, so a texel that is to stay must not be quite black. */
static inline dio_pixel dio_keyed_texel(dio_pixel texel, bool is_hole) {
    return is_hole ? DIO_BLACK : texel & 0xffffff ? texel | DIO_BLACK : 0xff010101u;
}

/* A new texture from one byte a texel and 256 colours of three bytes. `hole` is an index, or DIO_NONE. */
dio_texture *dio_paletted_texture(const uint8_t *indices, int width, int height, const uint8_t *palette,
                                  int hole);

/* Texture coordinates that are not finite, or absurd, become 0. */
static inline vec2s dio_sound_uv(vec2s uv) {
    return fabsf(uv.x) < 1e7f && fabsf(uv.y) < 1e7f ? uv : dio_vec2(0, 0);
}

/* Makes the normals unit, and adds the polygon. Normals that are zero or not finite are left to be
 * calculated, and texture coordinates that are not finite, or absurd, become 0. */
void dio_add_imported_polygon(dio_mesh *mesh, dio_polygon polygon, dio_corner *corners);

/* Where triangle k of a strip has its three corners, so that all wind as the first does. */
static inline size_t dio_strip_corner(size_t k, int corner) {
    return k + (k % 2 && corner < 2 ? 1 - corner : corner);
}

dio_reader dio_read_obj, dio_read_3ds, dio_read_ase, dio_read_gltf, dio_read_glb, dio_read_with_assimp;
dio_reader dio_read_plg, dio_read_vo, dio_read_bmf, dio_read_gl_header;
dio_reader dio_read_halflife, dio_read_quake;

#include "formats/common/reading.h"

bool dio_refuse(dio_load *load, const dio_source *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dio_report_add(load->report, true, DIO_IN_FILE(source->file->name), format, arguments);
    va_end(arguments);
    return false;
}

dio_place dio_place_in(const dio_source *source, const char *at) {
    dio_place place = {.file = source->file->name, .line = 1, .excerpt = source->data};
    for (const char *c = source->data; c < at; c++)
        if (*c == '\n') {
            place.line++;
            place.excerpt = c + 1;
        }
    place.column = (int)(at - place.excerpt) + 1;
    return place;
}

dio_model *dio_model_if(bool ok, dio_model *model) {
    if (ok)
        return model;
    dio_model_release(model);
    return NULL;
}

bool dio_load_bytes(dio_load *load, const dio_file *file, dio_bytes *bytes) {
    bool ok = dio_files_read(load->files, file, bytes, load->report);
    if (ok)
        dio_arena_adopt(load->arena, bytes->data);
    return ok;
}

dio_surface dio_imported_surface(void) {
    return (dio_surface){
        .given =
            DIO_GIVEN(DIO_SURFACE_SHADE) | DIO_GIVEN(DIO_SURFACE_GOURAUD) | DIO_GIVEN(DIO_SURFACE_CREASE),
        .shade = true,
        .gouraud = true,
        .crease = DIO_IMPORT_CREASE,
    };
}

void dio_give_image(dio_surface *surface, dio_texture *image) {
    if (!image)
        return;
    surface->given |= DIO_GIVEN(DIO_SURFACE_IMAGE);
    surface->image = image;
}

void dio_give_glow(dio_surface *surface, dio_texture *glow) {
    if (!glow)
        return;
    surface->given |= DIO_GIVEN(DIO_SURFACE_GLOW);
    surface->glow = glow;
}

void dio_give_tint(dio_surface *surface, vec3s tint) {
    if (glms_vec3_eq(tint, 1))
        return;
    surface->given |= DIO_GIVEN(DIO_SURFACE_TINT);
    surface->tint = glms_vec3_clamp(tint, 0, 1);
}

void dio_give_winding(dio_surface *surface, dio_winding winding) {
    surface->given |= DIO_GIVEN(DIO_SURFACE_WINDING);
    surface->winding = winding;
}

void dio_give_blend(dio_surface *surface, dio_blend blend, float opacity) {
    surface->given |= DIO_GIVEN(DIO_SURFACE_BLEND) | DIO_GIVEN(DIO_SURFACE_OPACITY);
    surface->blend = blend;
    surface->opacity = fminf(fmaxf(opacity, 0), 1);
}

void dio_give_shade(dio_surface *surface, bool shade) {
    surface->given |= DIO_GIVEN(DIO_SURFACE_SHADE);
    surface->shade = shade;
}

dio_texture *dio_paletted_texture(const uint8_t *indices, int width, int height, const uint8_t *palette,
                                  int hole) {
    dio_pixel colours[256];
    for (int i = 0; i < 256; i++, palette += 3) {
        colours[i] = DIO_BLACK | (dio_pixel)palette[0] << 16 | (dio_pixel)palette[1] << 8 | palette[2];
        if (hole != DIO_NONE)
            colours[i] = dio_keyed_texel(colours[i], i == hole);
    }
    size_t count = (size_t)width * height;
    dio_image image = {DIO_NEW(dio_pixel, count), width, height, width};
    for (size_t i = 0; i < count; i++)
        image.pixels[i] = colours[indices[i]];
    dio_texture *texture = dio_texture_create(image, NULL);
    free(image.pixels);
    return texture;
}

void dio_add_imported_polygon(dio_mesh *mesh, dio_polygon polygon, dio_corner *corners) {
    for (dio_corner *corner = corners; corner < corners + polygon.corner_count; corner++) {
        float length = glms_vec3_norm(corner->normal);
        if (isnormal(length))
            corner->normal = glms_vec3_divs(corner->normal, length);
        else
            polygon.has &= ~DIO_HAS_NORMALS;
        corner->uv = dio_sound_uv(corner->uv);
    }
    dio_mesh_add_polygon(mesh, polygon, corners);
}

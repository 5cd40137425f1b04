/* read_vo.c: Alex Chalfin's Vector Object, and its successor GVO.
 *
 * Flags announce sections, which follow one another with no lengths. Geometry comes first, so the
 * sections of a VO whose layout is not known can be left unread. */
#include "formats/common/cursor.h"
#include "formats/common/reading.h"

#include <string.h>

enum {
    HAS_VERTICES = 1,
    HAS_POLYGONS = 2,
    HAS_POLYGON_NORMALS = 4,
    HAS_VERTEX_NORMALS = 8,
    GVO_HAS_UVS = 16,
    GVO_HAS_COLOURS = 32,
    VECTOR_BYTES = 6,
};

typedef struct vo_sections {
    unsigned vertex_count, polygon_count, slots;
    dio_cursor vertices, polygons, normals, uvs;
} vo_sections;

static vec3s take_vector(dio_cursor *cursor) {
    vec3s vector;
    for (int axis = 0; axis < 3; axis++)
        vector.raw[axis] = dio_cursor_i16(cursor);
    return vector;
}

static vo_sections find_sections(dio_cursor *file, unsigned flags, bool is_gvo) {
    vo_sections s = {.vertex_count = dio_cursor_u16(file)};
    s.vertices = dio_cursor_section(file, s.vertex_count, VECTOR_BYTES);
    s.polygon_count = dio_cursor_u16(file);
    s.slots = is_gvo ? 3 : dio_cursor_u8(file);
    s.polygons = dio_cursor_section(file, s.polygon_count, s.slots * sizeof(uint16_t));
    dio_cursor_take(file, flags & HAS_POLYGON_NORMALS ? s.polygon_count : 0, VECTOR_BYTES);
    s.normals = dio_cursor_section(file, flags & HAS_VERTEX_NORMALS ? s.vertex_count : 0, VECTOR_BYTES);
    s.uvs = dio_cursor_section(file, is_gvo && flags & GVO_HAS_UVS ? s.polygon_count : 0, 6);
    dio_cursor_take(file, is_gvo && flags & GVO_HAS_COLOURS ? s.polygon_count : 0, 1);
    return s;
}

/* A polygon with spare slots ends at one that is out of range or repeats an earlier one. */
static bool read_polygon(vo_sections *s, dio_mesh *mesh) {
    dio_corner corners[UINT8_MAX];
    dio_polygon polygon = {.colour = DIO_GREY, .has = DIO_HAS_NORMALS | (s->uvs.size ? DIO_HAS_UVS : 0)};
    dio_cursor slots = dio_cursor_section(&s->polygons, s->slots, sizeof(uint16_t));
    while (polygon.corner_count < s->slots) {
        dio_corner corner = {.position = dio_cursor_u16(&slots)};
        bool spare = corner.position >= s->vertex_count;
        for (uint32_t k = 0; polygon.corner_count >= 3 && k < polygon.corner_count; k++)
            spare |= corners[k].position == corner.position;
        if (spare)
            break;
        dio_cursor normal =
            dio_cursor_slice(&s->normals, (int64_t)corner.position * VECTOR_BYTES, 1, VECTOR_BYTES);
        corner.normal = take_vector(&normal);
        for (int axis = 0; axis < 2; axis++)
            corner.uv.raw[axis] = (float)dio_cursor_u8(&s->uvs) / 256;
        corners[polygon.corner_count++] = corner;
    }
    if (polygon.corner_count >= 3)
        dio_add_imported_polygon(mesh, polygon, corners);
    return polygon.corner_count >= 3;
}

static bool read_mesh(dio_load *load, const dio_source *source, dio_mesh *mesh) {
    dio_cursor file = dio_cursor_over(source->data, source->size);
    bool is_gvo = strncmp(source->data, "GVO", 3) == 0;
    dio_cursor_take(&file, is_gvo ? 3 : 0, 1);
    unsigned flags = dio_cursor_u16(&file);
    if (!(flags & HAS_VERTICES && flags & HAS_POLYGONS))
        return dio_refuse(load, source,
                          "not a VO or GVO model: its flags do not announce vertices and polygons");
    vo_sections s = find_sections(&file, flags, is_gvo);
    if (file.overrun)
        return dio_refuse(load, source,
                          "cut short, or not a VO or GVO model: its counts need more than its %zu bytes",
                          source->size);
    if (!s.polygon_count || s.slots < 3)
        return dio_refuse(load, source, "it holds no polygons");

    for (unsigned i = 0; i < s.vertex_count; i++)
        dio_mesh_add_position(mesh, take_vector(&s.vertices));
    dio_surface surface = dio_imported_surface();
    dio_mesh_add_surface(mesh, &surface);
    for (unsigned i = 0; i < s.polygon_count; i++)
        if (!read_polygon(&s, mesh))
            return dio_refuse(load, source, "polygon %u uses a vertex that does not exist (%u defined)", i,
                              s.vertex_count);
    if (file.at < file.size && flags < (is_gvo ? 64 : 16))
        dio_warning(load->report, DIO_IN_FILE(source->file->name),
                    "the %zu bytes from byte %zu on belong to no section", file.size - file.at, file.at);
    return true;
}

dio_model *dio_read_vo(dio_load *load, const dio_source *source) {
    dio_mesh *mesh = dio_mesh_create();
    bool ok = read_mesh(load, source, mesh);
    return dio_model_if(ok, dio_model_from_mesh(mesh));
}

/* write_vo.c: VO and GVO: 16-bit whole-number positions, and triangles, since how a VO pads a smaller
 * polygon is not known. */
#include "files/path.h"
#include "formats/common/writing.h"

#include "asset/mesh/triangulate.h"

#include <strings.h>

/* 1 if every position fits as it is; otherwise the greatest power of two by which they all do. */
static double choose_scale(dio_save *save, const dio_mesh *mesh) {
    double largest = 0;
    bool fits = true;
    DIO_EACH (position, mesh->positions)
        for (int axis = 0; axis < 3; axis++) {
            float value = position->raw[axis];
            largest = fmax(largest, fabsf(value));
            fits &= value == roundf(value) && value >= INT16_MIN && value <= INT16_MAX;
        }
    if (fits)
        return 1;
    double scale = exp2(floor(log2(INT16_MAX / largest)));
    dio_warning(
        save->report, DIO_IN_FILE(save->path),
        "this format holds only whole numbers up to %d: positions are multiplied by %.10g and rounded",
        INT16_MAX, scale);
    return scale;
}

static void write_sections(dio_save *save, const dio_mesh *mesh, size_t triangle_count, FILE *stream) {
    enum { VERTICES_AND_POLYGONS = 3 };
    bool is_gvo = strcasecmp(dio_path_extension(save->path), "gvo") == 0;
    double scale = choose_scale(save, mesh);
    if (is_gvo)
        fputs("GVO", stream);
    dio_put_u16(stream, VERTICES_AND_POLYGONS);
    dio_put_u16(stream, (unsigned)mesh->positions.count);
    DIO_EACH (position, mesh->positions)
        for (int axis = 0; axis < 3; axis++)
            dio_put_u16(stream, (unsigned)lround(position->raw[axis] * scale));
    dio_put_u16(stream, (unsigned)triangle_count);
    if (!is_gvo)
        fputc(3, stream);
    dio_triangle *triangles = dio_mesh_triangulate(mesh);
    for (size_t i = 0; i < 3 * triangle_count; i++)
        dio_put_u16(stream, mesh->corners.items[triangles[i / 3].corners[i % 3]]);
    free(triangles);
}

bool dio_write_vo(dio_save *save, const dio_mesh *mesh, FILE *stream) {
    size_t triangle_count = dio_mesh_triangle_count(mesh);
    if (!triangle_count || triangle_count > UINT16_MAX || mesh->positions.count > UINT16_MAX)
        return dio_save_refuse(
            save, "the model has %zu vertices and %zu triangles, but this format holds from 1 to %d of each",
            mesh->positions.count, triangle_count, UINT16_MAX);
    dio_export export = dio_export_create(save, mesh, DIO_HOLDS_UNLIT);
    write_sections(save, export.mesh, triangle_count, stream);
    dio_export_free(&export);
    return true;
}

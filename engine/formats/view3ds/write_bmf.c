/* write_bmf.c: BMF, whose counts are all 16-bit, so a large material is written as several. */
#include "formats/common/writing.h"

#include <string.h>

/* Even if no triangle shares a vertex with another, or joins a strip. */
enum { MOST_TRIANGLES = UINT16_MAX / 3 };

static void write_strips(FILE *stream, dio_batch *batch) {
    dio_batch_make_strips(batch, UINT32_MAX);
    DIO_PUSH(batch->indices, UINT32_MAX);
    unsigned strips = 0, length = 0;
    DIO_EACH (index, batch->indices)
        strips += *index == UINT32_MAX;
    dio_put_u16(stream, strips);
    DIO_EACH (index, batch->indices) {
        if (*index == UINT32_MAX)
            dio_put_u16(stream, length);
        length = *index == UINT32_MAX ? 0 : length + 1;
    }
    dio_put_u16(stream, (unsigned)batch->indices.count - strips);
}

static bool write_batch(dio_save *save, FILE *stream, dio_batch *batch) {
    const dio_export_material *material = batch->material;
    const char *name = material->image ? dio_save_texture(save, material->image) : "";
    if (!name)
        return false;
    dio_put_u16(stream, (unsigned)strlen(name) + 1);
    fwrite(name, 1, strlen(name) + 1, stream);
    const vec4s colours[] = {glms_vec4(material->colour, 1), glms_vec4(material->colour, 1),
                             glms_vec4(material->surface.specular, 1)};
    dio_put_floats(stream, (const float *)colours, 4 * DIO_COUNT(colours));
    dio_put_u16(stream, (unsigned)batch->vertices.count);
    dio_put_gl_vertices(stream, batch);
    if (save->strips)
        write_strips(stream, batch);
    else
        dio_put_u16(stream, (unsigned)batch->indices.count / 3);
    DIO_EACH (index, batch->indices)
        if (*index != UINT32_MAX)
            dio_put_u16(stream, *index);
    return true;
}

bool dio_write_bmf(dio_save *save, const dio_mesh *mesh, FILE *stream) {
    dio_export export =
        dio_export_create(save, mesh, DIO_HOLDS_COLOURS | DIO_HOLDS_TEXTURES | DIO_HOLDS_NORMALS);
    dio_batches batches = dio_export_batches(save, &export, MOST_TRIANGLES);
    bool ok =
        batches.count && (batches.count <= UINT16_MAX ||
                          dio_save_refuse(save, "the model needs %zu materials, but this format holds %d",
                                          batches.count, UINT16_MAX));
    dio_put_u16(stream, (unsigned)batches.count);
    dio_put_u16(stream, save->strips);
    DIO_EACH (batch, batches)
        ok = ok && write_batch(save, stream, batch);
    dio_batches_free(&batches);
    dio_export_free(&export);
    return ok;
}

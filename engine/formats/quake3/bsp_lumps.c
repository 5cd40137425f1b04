#include "formats/quake3/bsp_lumps.h"

#include "formats/common/cursor.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied straight from the file");
_Static_assert(sizeof(dio_bsp_vertex) == 44 && sizeof(dio_bsp_face) == 104, "records have no padding");

enum { VERSION = 46, LUMPS = 17, HEADER_BYTES = 8 + 8 * LUMPS };

typedef struct lump_reader {
    dio_bsp *bsp;
    dio_cursor header;
    bool failed;
} lump_reader;

/* The next lump's records, followed by a zero byte. After a failure, lumps are empty. */
static void *take_lump(lump_reader *reader, const char *name, size_t record_size, size_t *count) {
    size_t offset = dio_cursor_u32(&reader->header), size = dio_cursor_u32(&reader->header);
    if (reader->failed)
        return NULL;
    if (size > 0 && offset + size > reader->header.size)
        reader->failed = !DIO_BSP_ERROR(reader->bsp, "cut short: its %s end at byte %zu, but it has only %zu",
                                        name, offset + size, reader->header.size);
    else if (size % record_size != 0)
        reader->failed =
            !DIO_BSP_ERROR(reader->bsp, "its %s, at byte %zu, are not whole records of %zu bytes", name,
                           offset, record_size);
    if (reader->failed || !count)
        return NULL;
    *count = size / record_size;
    char *records = dio_arena_adopt(reader->bsp->load->arena, dio_reallocate(NULL, size + 1, 1));
    if (size > 0)
        memcpy(records, reader->header.data + offset, size);
    records[size] = 0;
    return records;
}

static bool take_lumps(dio_bsp *bsp, dio_cursor header) {
    lump_reader reader = {bsp, header, false};
#define TAKE(lump, name) \
    (bsp->lump.items = take_lump(&reader, name, sizeof *bsp->lump.items, &bsp->lump.count))
    TAKE(entities, "entities");
    TAKE(shaders, "shaders");
    TAKE(planes, "planes");
    TAKE(nodes, "nodes");
    TAKE(leaves, "leaves");
    TAKE(leaf_faces, "leaf faces");
    take_lump(&reader, "leaf brushes", 4, NULL);
    TAKE(models, "models");
    TAKE(brushes, "brushes");
    TAKE(sides, "brush sides");
    TAKE(vertices, "vertices");
    TAKE(indices, "indices");
    TAKE(fogs, "fogs");
    TAKE(faces, "faces");
    TAKE(lightmaps, "lightmaps");
    TAKE(lights, "light grid cells");
    TAKE(visibility, "visibility rows");
#undef TAKE
    return !reader.failed;
}

static bool fits(dio_bsp_range range, size_t count) {
    return range.count == 0 || (size_t)range.first + range.count <= count;
}

/* For ranges that share a lump out among them: `used` keeps their sum from passing it too. */
static bool claims(dio_bsp_range range, size_t count, size_t *used) {
    *used += range.count;
    return fits(range, count) && *used <= count;
}

static bool is_sane(const float *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) <= DIO_BSP_MAX_COORDINATE))
            return false;
    return true;
}

static bool damaged(const dio_bsp *bsp, const char *record, size_t index, const char *fault) {
    return DIO_BSP_ERROR(bsp, "damaged: %s %zu %s", record, index, fault);
}

static bool check_visibility(dio_bsp *bsp) {
    if (bsp->visibility.count == 0)
        return true;
    dio_cursor cursor = dio_cursor_over(bsp->visibility.items, bsp->visibility.count);
    bsp->cluster_count = dio_cursor_u32(&cursor);
    bsp->row_bytes = dio_cursor_u32(&cursor);
    size_t size = (size_t)bsp->cluster_count * bsp->row_bytes;
    if (cursor.overrun || size > cursor.size - cursor.at || (size_t)bsp->row_bytes * 8 < bsp->cluster_count)
        return DIO_BSP_ERROR(bsp, "damaged: its visibility has no room for %u clusters", bsp->cluster_count);
    memmove(bsp->visibility.items, bsp->visibility.items + cursor.at, size);
    bsp->visibility.count = size;
    return true;
}

static bool check_tree(const dio_bsp *bsp) {
    for (size_t i = 0; i < bsp->nodes.count; i++) {
        const dio_bsp_node *node = &bsp->nodes.items[i];
        if (node->plane >= bsp->planes.count)
            return damaged(bsp, "node", i, "names a plane that does not exist");
        for (int side = 0; side < 2; side++) {
            int64_t child = node->children[side];
            if (child < 0 ? ~child >= (int64_t)bsp->leaves.count
                          : (size_t)child <= i || (size_t)child >= bsp->nodes.count)
                return damaged(bsp, "node", i, "has a child that does not exist or comes before it");
        }
    }
    size_t used = 0;
    for (size_t i = 0; i < bsp->leaves.count; i++) {
        const dio_bsp_leaf *leaf = &bsp->leaves.items[i];
        if (!claims(leaf->faces, bsp->leaf_faces.count, &used))
            return damaged(bsp, "leaf", i, "lists faces that do not exist");
        if (bsp->visibility.count > 0 && leaf->cluster >= (int64_t)bsp->cluster_count)
            return damaged(bsp, "leaf", i, "is in a cluster that does not exist");
    }
    for (size_t i = 0; i < bsp->leaf_faces.count; i++)
        if (bsp->leaf_faces.items[i] >= bsp->faces.count)
            return damaged(bsp, "leaf face", i, "names a face that does not exist");
    return true;
}

static bool check_brushes(const dio_bsp *bsp) {
    for (size_t i = 0; i < bsp->planes.count; i++) {
        const dio_plane *plane = &bsp->planes.items[i];
        if (!(fabsf(glms_vec3_norm(plane->normal) - 1) < 0.01f) || !is_sane(&plane->distance, 1))
            return damaged(bsp, "plane", i, "has no unit normal, or is too far away");
    }
    for (size_t i = 0; i < bsp->sides.count; i++)
        if (bsp->sides.items[i].plane >= bsp->planes.count)
            return damaged(bsp, "brush side", i, "names a plane that does not exist");
    size_t used = 0;
    for (size_t i = 0; i < bsp->brushes.count; i++) {
        const dio_bsp_brush *brush = &bsp->brushes.items[i];
        if (!claims(brush->sides, bsp->sides.count, &used) || brush->shader >= bsp->shaders.count)
            return damaged(bsp, "brush", i, "names sides or a shader that do not exist");
        if (brush->sides.count > DIO_MAX_BRUSH_PLANES)
            return DIO_BSP_ERROR(bsp, "brush %zu has more than the limit of %d sides", i,
                                 DIO_MAX_BRUSH_PLANES);
    }
    return true;
}

static bool check_models(const dio_bsp *bsp) {
    if (bsp->models.count == 0)
        return DIO_BSP_ERROR(bsp, "damaged: it has no world model");
    size_t faces = 0, brushes = 0;
    for (size_t i = 0; i < bsp->models.count; i++) {
        const dio_bsp_model *model = &bsp->models.items[i];
        if (!claims(model->faces, bsp->faces.count, &faces) ||
            !claims(model->brushes, bsp->brushes.count, &brushes))
            return damaged(bsp, "model", i, "names faces or brushes that do not exist");
        if (!is_sane(model->box.min.raw, 3) || !is_sane(model->box.max.raw, 3))
            return damaged(bsp, "model", i, "has bounds that are not numbers, or are too large");
    }
    return true;
}

static bool check_vertices(dio_bsp *bsp) {
    for (size_t i = 0; i < bsp->vertices.count; i++) {
        dio_bsp_vertex *vertex = &bsp->vertices.items[i];
        if (!is_sane(vertex->position.raw, 3))
            return damaged(bsp, "vertex", i, "is not a number, or is too far away");
        /* Compilers leave rubbish in the attributes that a face has no use for. */
        if (!is_sane(vertex->uv.raw, 2))
            vertex->uv = glms_vec2_zero();
        if (!is_sane(vertex->lightmap_uv.raw, 2))
            vertex->lightmap_uv = glms_vec2_zero();
        if (!is_sane(vertex->normal.raw, 3))
            vertex->normal = glms_vec3_zero();
    }
    return true;
}

static bool is_patch_side(uint32_t points) {
    return points >= 3 && points % 2 == 1;
}

/* What is wrong with the face, or NULL. Adds up its triangles. */
static const char *face_fault(const dio_bsp *bsp, const dio_bsp_face *face, size_t *triangles) {
    if (face->shader >= bsp->shaders.count)
        return "names a shader that does not exist";
    if (face->type < DIO_BSP_PLANAR || face->type > DIO_BSP_FLARE)
        return "is of no known type";
    if (face->type == DIO_BSP_FLARE)
        return NULL;
    if (!fits(face->vertices, bsp->vertices.count))
        return "names vertices that do not exist";
    if (face->type == DIO_BSP_PATCH) {
        if (!is_patch_side(face->patch_width) || !is_patch_side(face->patch_height) ||
            (size_t)face->patch_width * face->patch_height > face->vertices.count)
            return "is a patch whose control points do not make a grid with odd sides";
        size_t pieces = (size_t)(face->patch_width / 2) * (face->patch_height / 2);
        *triangles += pieces * 2 * DIO_BSP_PATCH_STEPS * DIO_BSP_PATCH_STEPS;
        return NULL;
    }
    if (!fits(face->indices, bsp->indices.count) || face->indices.count % 3 != 0)
        return "names indices that do not exist or do not make triangles";
    for (uint32_t i = 0; i < face->indices.count; i++)
        if (bsp->indices.items[face->indices.first + i] >= face->vertices.count)
            return "has an index past its last vertex";
    *triangles += face->indices.count / 3;
    return NULL;
}

static bool check_faces(dio_bsp *bsp) {
    size_t triangles = 0;
    for (size_t i = 0; i < bsp->faces.count; i++) {
        dio_bsp_face *face = &bsp->faces.items[i];
        const char *fault = face_fault(bsp, face, &triangles);
        if (fault)
            return damaged(bsp, "face", i, fault);
        if (triangles > DIO_BSP_MAX_TRIANGLES)
            return DIO_BSP_ERROR(bsp, "has more than the limit of %d triangles", DIO_BSP_MAX_TRIANGLES);
        /* Some maps keep their lightmaps in other files; their vertices hold the same light, coarsely. */
        if (face->lightmap >= (int64_t)bsp->lightmaps.count)
            face->lightmap = -1;
    }
    if (bsp->lightmaps.count > DIO_BSP_MAX_LIGHTMAPS)
        return DIO_BSP_ERROR(bsp, "has more than the limit of %d lightmaps", DIO_BSP_MAX_LIGHTMAPS);
    return true;
}

static const char *game_of(const uint8_t *magic, int32_t version) {
    if (memcmp(magic, "IBSP", 4) == 0)
        return version == 38 ? "Quake II" : version == 47 ? "Quake Live or Wolfenstein" : "another game";
    if (memcmp(magic, "VBSP", 4) == 0)
        return "the Source engine";
    if (memcmp(magic, "\35\0\0\0", 4) == 0)
        return "Quake";
    return memcmp(magic, "\36\0\0\0", 4) == 0 ? "Half-Life" : NULL;
}

bool dio_bsp_read(dio_bsp *bsp, dio_load *load, const dio_source *source) {
    *bsp = (dio_bsp){.load = load, .file = source->file};
    if (source->size < HEADER_BYTES)
        return DIO_BSP_ERROR(bsp, "cut short: a map's header is %d bytes, but it has only %zu", HEADER_BYTES,
                             source->size);
    dio_cursor header = dio_cursor_over(source->data, source->size);
    const uint8_t *magic = dio_cursor_take(&header, 4, 1);
    int32_t version = dio_cursor_i32(&header);
    if (memcmp(magic, "IBSP", 4) != 0 || version != VERSION) {
        const char *game = game_of(magic, version);
        return game ? DIO_BSP_ERROR(bsp, "is a map for %s; only Quake III's (IBSP 46) can be read", game)
                    : DIO_BSP_ERROR(bsp, "is not a Quake III map: it does not start with IBSP");
    }
    if (!take_lumps(bsp, header))
        return false;
    DIO_EACH (shader, bsp->shaders)
        shader->name[sizeof shader->name - 1] = 0;
    return check_visibility(bsp) && check_tree(bsp) && check_brushes(bsp) && check_models(bsp) &&
           check_vertices(bsp) && check_faces(bsp);
}

dio_pixel dio_bsp_brighten(const uint8_t stored[3]) {
    unsigned red = stored[0] * 4, green = stored[1] * 4, blue = stored[2] * 4;
    unsigned greatest = DIO_MAX(red, DIO_MAX(green, blue));
    if (greatest > 255) {
        red = red * 255 / greatest;
        green = green * 255 / greatest;
        blue = blue * 255 / greatest;
    }
    return DIO_BLACK | red << 16 | green << 8 | blue;
}

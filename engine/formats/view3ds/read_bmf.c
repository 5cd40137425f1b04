/* read_bmf.c: the Basic Model Format of VIEW3DS: for each material, vertices and then triangles or strips. */
#include "base/names.h"
#include "formats/common/reading.h"
#include "formats/view3ds/view3ds.h"

typedef struct bmf_reader {
    dio_load *load;
    const dio_source *source;
    dio_cursor file;
    dio_mesh *mesh;
    bool has_strips;
    dio_names *first_users; /* of each texture, among the mesh's surfaces */
    dio_gl_corners corners;
    DIO_ARRAY(uint32_t) indices;
} bmf_reader;

static dio_polygon add_material(bmf_reader *r, const char *name, vec3s diffuse) {
    dio_surface surface = dio_imported_surface();
    uint32_t earlier = dio_names_get(r->first_users, name);
    dio_texture *texture = earlier != DIO_NOT_FOUND
                               ? dio_texture_retain(r->mesh->surfaces.items[earlier].image)
                           : *name ? dio_load_foreign_texture(r->load, r->source, name)
                                   : NULL;
    dio_give_image(&surface, texture);
    if (texture)
        dio_give_tint(&surface, diffuse);
    dio_polygon polygon = {.surface = dio_mesh_add_surface(r->mesh, &surface),
                           .colour = dio_pixel_from(diffuse, 1)};
    dio_names_set(r->first_users, name, polygon.surface);
    dio_texture_release(texture);
    return polygon;
}

/* Returns what is wrong with them, or NULL. */
static const char *add_triangles(bmf_reader *r, dio_polygon polygon, dio_cursor lengths, dio_cursor indices) {
    r->indices.count = 0;
    while (indices.at < indices.size)
        DIO_ARENA_PUSH(r->load->arena, r->indices, dio_cursor_u16(&indices));
    size_t first = 0;
    while (r->has_strips ? lengths.at < lengths.size : first < r->indices.count) {
        size_t length = r->has_strips ? dio_cursor_u16(&lengths) : r->indices.count;
        if (length > r->indices.count - first)
            return "its strips are longer than its list of indices";
        if (length && !dio_gl_add_triangles(r->mesh, polygon, &r->corners, r->indices.items + first, length,
                                            r->has_strips, false))
            return "a triangle uses a vertex that does not exist";
        first += length;
    }
    return first < r->indices.count ? "its strips are shorter than its list of indices" : NULL;
}

static const char *read_material(bmf_reader *r) {
    enum { COLOUR_BYTES = 16 };
    dio_cursor *file = &r->file, lengths = {0};
    dio_cursor name_field = dio_cursor_section(file, dio_cursor_u16(file), 1);
    dio_cursor colours = dio_cursor_section(file, 3, COLOUR_BYTES);
    dio_cursor vertices = dio_cursor_section(file, dio_cursor_u16(file), sizeof(dio_gl_vertex));
    if (r->has_strips)
        lengths = dio_cursor_section(file, dio_cursor_u16(file), sizeof(uint16_t));
    dio_cursor indices =
        dio_cursor_section(file, dio_cursor_u16(file), (r->has_strips ? 1 : 3) * sizeof(uint16_t));
    if (file->overrun)
        return "the file ends inside it: it is cut short, or not a BMF model";
    if (!name_field.size)
        return "its texture name has a length of 0: this is not a BMF model";
    if (!dio_gl_read_vertices(vertices, r->mesh, &r->corners))
        return "a vertex's position is not a finite number";

    dio_cursor_seek(&colours, COLOUR_BYTES); /* the diffuse colour; its alpha is junk in real files */
    char *name = dio_arena_adopt(r->load->arena, dio_cursor_name(&name_field, name_field.size));
    dio_polygon polygon = add_material(r, name, dio_cursor_vec3(&colours));
    return add_triangles(r, polygon, lengths, indices);
}

static bool read_materials(bmf_reader *r) {
    unsigned count = dio_cursor_u16(&r->file);
    r->has_strips = dio_cursor_u16(&r->file);
    for (unsigned i = 0; i < count; i++) {
        size_t offset = r->file.at;
        const char *fault = read_material(r);
        if (fault)
            return dio_refuse(r->load, r->source, "material %u of %u, at byte %zu: %s", i + 1, count, offset,
                              fault);
    }
    /* There is no signature, so this is the best sign that the file is what its name says. */
    if (r->file.at < r->file.size)
        return dio_refuse(r->load, r->source, "not a BMF model: its materials end at byte %zu of %zu",
                          r->file.at, r->file.size);
    return r->mesh->polygons.count || dio_refuse(r->load, r->source, "it holds no polygons");
}

dio_model *dio_read_bmf(dio_load *load, const dio_source *source) {
    bmf_reader r = {.load = load,
                    .source = source,
                    .file = dio_cursor_over(source->data, source->size),
                    .first_users = dio_arena_names(load->arena),
                    .mesh = dio_mesh_create()};
    bool ok = read_materials(&r);
    DIO_FREE(r.corners);
    return dio_model_if(ok, dio_model_from_mesh(r.mesh));
}

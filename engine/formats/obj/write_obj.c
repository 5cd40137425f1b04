/* write_obj.c: Wavefront OBJ, with an MTL file and its images beside it. */
#include "formats/common/writing.h"

#include "formats/common/distinct.h"

static bool write_material(dio_save *save, FILE *stream, const dio_export_material *material, size_t number) {
    const dio_surface *surface = &material->surface;
    bool shines = glms_vec3_max(surface->specular) > 0;
    fprintf(stream, "newmtl material%zu\nillum %d\n", number, shines ? 2 : 1);
    vec3s colour = material->colour;
    if (material->image && glms_vec3_eq_all(colour) && colour.z < 1)
        colour.z += 1e-4f; /* an exact grey would be read back as an exporter's default, and not as a tint */
    dio_print_floats(stream, "Kd", colour.raw, 3);
    dio_print_floats(stream, "Ks", surface->specular.raw, 3);
    if (shines)
        dio_print_floats(stream, "Ns", &surface->shininess, 1);
    if (glms_vec3_max(surface->emissive) > 0)
        dio_print_floats(stream, "Ke", surface->emissive.raw, 3);
    dio_print_floats(stream, "d", &material->opacity, 1);
    if (material->image) {
        const char *name = dio_save_texture(save, material->image);
        if (!name)
            return false;
        fprintf(stream, "map_Kd %s%s\n", surface->wrap == DIO_WRAP_CLAMP ? "-clamp on " : "", name);
        if (material->image->has_alpha && surface->blend != DIO_BLEND_OPAQUE)
            fprintf(stream, "map_d %s\n", name);
    }
    if (material->image && surface->glow) {
        const char *name = dio_save_texture(save, surface->glow);
        if (!name)
            return false;
        fprintf(stream, "map_Ke %s\n", name);
    }
    fputc('\n', stream);
    return true;
}

/* Writes a line for each distinct vector, and returns every corner's number among them, from 0. */
static uint32_t *write_vectors(FILE *stream, const char *keyword, const float *vectors, size_t count,
                               size_t width) {
    uint32_t *numbers = dio_number_distinct(vectors, count, width * sizeof(float), NULL), written = 0;
    for (size_t i = 0; i < count; i++)
        if (numbers[i] == written) {
            dio_print_floats(stream, keyword, vectors + i * width, width);
            written++;
        }
    return numbers;
}

static void write_polygon(FILE *stream, const dio_mesh *mesh, const dio_polygon *polygon, const uint32_t *uvs,
                          const uint32_t *normals) {
    fputc(polygon->corner_count == 1 ? 'p' : polygon->corner_count == 2 ? 'l' : 'f', stream);
    DIO_EACH_CORNER (i, polygon) {
        uint32_t position = mesh->corners.items[i] + 1;
        if (polygon->corner_count < 3)
            fprintf(stream, " %u", position);
        else if (uvs)
            fprintf(stream, " %u/%u/%u", position, uvs[i] + 1, normals[i] + 1);
        else
            fprintf(stream, " %u//%u", position, normals[i] + 1);
    }
    fputc('\n', stream);
}

static void write_geometry(FILE *stream, const dio_export *export, dio_dvec3 origin, bool has_uvs) {
    dio_mesh *mesh = export->mesh;
    DIO_EACH (position, mesh->positions)
        dio_print_place(stream, "v", origin, *position);
    DIO_EACH (uv, mesh->uvs)
        uv->y = 1 - uv->y;
    size_t corners = mesh->corners.count;
    uint32_t *uvs = has_uvs ? write_vectors(stream, "vt", (const float *)mesh->uvs.items, corners, 2) : NULL;
    uint32_t *normals = write_vectors(stream, "vn", (const float *)mesh->normals.items, corners, 3);
    DIO_EACH (material, export->materials) {
        fprintf(stream, "usemtl material%td\n", material - export->materials.items + 1);
        for (uint32_t i = 0; i < material->count; i++)
            write_polygon(stream, mesh, &mesh->polygons.items[export->order[material->first + i]], uvs,
                          normals);
    }
    free(uvs);
    free(normals);
}

bool dio_write_obj(dio_save *save, const dio_mesh *mesh, FILE *stream) {
    dio_export export = dio_export_create(save, mesh,
                                          DIO_HOLDS_COLOURS | DIO_HOLDS_TEXTURES | DIO_HOLDS_NORMALS |
                                              DIO_HOLDS_TRANSPARENCY | DIO_HOLDS_HIGHLIGHTS | DIO_HOLDS_GLOW |
                                              DIO_HOLDS_LINES);
    const char *library_name;
    FILE *library = dio_save_companion(save, "mtl", &library_name);
    bool ok = library, has_uvs = mesh->uvs.count;
    for (size_t i = 0; ok && i < export.materials.count; i++) {
        ok = write_material(save, library, &export.materials.items[i], i + 1);
        has_uvs |= export.materials.items[i].image != NULL;
    }
    if (ok) {
        fprintf(stream, "mtllib %s\n", library_name);
        write_geometry(stream, &export, save->origin, has_uvs);
    }
    dio_export_free(&export);
    return ok;
}

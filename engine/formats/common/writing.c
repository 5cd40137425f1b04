#include "formats/common/writing.h"

#include "asset/material/surface_fields.h"
#include "asset/mesh/mesh_tools.h"
#include "asset/mesh/normals.h"
#include "asset/mesh/uvs.h"
#include "formats/common/distinct.h"
#include "formats/common/meshopt.h"
#include "formats/common/reading.h"

#include <string.h>

static void spell_out_corners(dio_mesh *mesh) {
    vec3s *normals = dio_mesh_lit_normals(mesh);
    vec2s *uvs = dio_mesh_drawn_uvs(mesh);
    dio_mesh_extend_corners(mesh, DIO_HAS_NORMALS | DIO_HAS_UVS);
    DIO_EACH (polygon, mesh->polygons) {
        const dio_surface *surface = &mesh->surfaces.items[polygon->surface];
        DIO_EACH_CORNER (corner, polygon) {
            mesh->normals.items[corner] = normals[corner];
            if (surface->image || surface->glow || surface->given & dio_surface_map_fields)
                mesh->uvs.items[corner] = glms_vec2_add(uvs[corner], surface->scroll);
        }
    }
    free(normals);
    free(uvs);
}

static bool is_textured(const dio_surface *resolved) {
    return resolved->filling == DIO_FILL_TEXTURE && resolved->image;
}

static bool shows_corner_colours(const dio_polygon *polygon, const dio_surface *resolved) {
    return polygon->has & DIO_HAS_COLOURS && resolved->filling != DIO_FILL_SOLID;
}

static unsigned needs_of(const dio_polygon *polygon, const dio_surface *s) {
    bool effects =
        s->envmap || s->lightmap || s->layers || s->wireframe != DIO_WIRE_OFF || s->blend == DIO_BLEND_ADD;
    bool is_physical = s->physical.metal > 0 || s->mirror > 0 || s->given & dio_surface_map_fields;
    return (polygon->colour != DIO_GREY || s->given & DIO_GIVEN(DIO_SURFACE_COLOUR) ? DIO_HOLDS_COLOURS : 0) |
           (shows_corner_colours(polygon, s) ? DIO_HOLDS_CORNER_COLOURS : 0) |
           (is_textured(s) ? DIO_HOLDS_TEXTURES : 0) |
           (polygon->has & DIO_HAS_NORMALS && dio_surface_is_smooth(s) ? DIO_HOLDS_NORMALS : 0) |
           (s->blend != DIO_BLEND_OPAQUE ? DIO_HOLDS_TRANSPARENCY : 0) |
           (glms_vec3_max(s->specular) > 0 ? DIO_HOLDS_HIGHLIGHTS : 0) |
           (glms_vec3_max(s->emissive) > 0 ? DIO_HOLDS_GLOW : 0) | (s->shade ? 0 : DIO_HOLDS_UNLIT) |
           (polygon->corner_count < 3 ? DIO_HOLDS_LINES : 0) | (is_physical ? DIO_HOLDS_PHYSICAL : 0) |
           (effects ? DIO_HOLDS_EFFECTS : 0);
}

static void warn_of_losses(dio_save *save, const dio_mesh *mesh, const dio_surface *resolved,
                           unsigned holds) {
    static const char *const names[] = {"colours",
                                        "corner colours",
                                        "textures",
                                        "normals",
                                        "transparency",
                                        "highlights",
                                        "emissive colour",
                                        "unlit surfaces",
                                        "lines and points",
                                        "metals, mirrors and material maps",
                                        "reflections, lightmaps or other effects"};
    unsigned needs = 0;
    DIO_EACH (polygon, mesh->polygons)
        needs |= needs_of(polygon, &resolved[polygon->surface]);
    for (size_t i = 0; i < DIO_COUNT(names); i++)
        if ((needs & ~holds & ~save->warned) >> i & 1)
            dio_warning(save->report, DIO_IN_FILE(save->path), "this format cannot hold the model's %s",
                        names[i]);
    save->warned |= needs & ~holds;
}

typedef struct material_key {
    uint32_t surface, has_corner_colours;
    dio_pixel colour;
} material_key;

static dio_pixel mean_colour(const dio_texture *texture) {
    return texture->texels[texture->levels[texture->level_count - 1].offset] | DIO_BLACK;
}

static material_key key_of(const dio_polygon *polygon, const dio_surface *s, unsigned holds) {
    bool corners = holds & DIO_HOLDS_CORNER_COLOURS && shows_corner_colours(polygon, s);
    return (material_key){polygon->surface, corners,
                          corners || (holds & DIO_HOLDS_TEXTURES && is_textured(s)) ? DIO_WHITE
                          : is_textured(s)                                          ? mean_colour(s->image)
                          : s->given & DIO_GIVEN(DIO_SURFACE_COLOUR) ? dio_pixel_from(s->colour, 1)
                                                                     : polygon->colour};
}

static dio_export_material material_of(material_key key, const dio_surface *s, unsigned holds) {
    bool keyed = s->blend == DIO_BLEND_KEY || s->blend == DIO_BLEND_MIXED;
    dio_texture *image = holds & DIO_HOLDS_TEXTURES && is_textured(s) ? s->image : NULL;
    bool is_exact = s->given & DIO_GIVEN(DIO_SURFACE_COLOUR) && key.colour == dio_pixel_from(s->colour, 1) &&
                    !image && !key.has_corner_colours;
    vec3s colour = is_exact ? s->colour : dio_pixel_colour(key.colour);
    dio_surface surface = *s;
    if (s->glow && !image && !(holds & DIO_HOLDS_PHYSICAL)) /* the whole surface would shine */
        surface.emissive = glms_vec3_zero();
    return (dio_export_material){
        .surface = surface,
        .image = image && keyed && holds & DIO_HOLDS_TRANSPARENCY ? dio_texture_keyed(image) : image,
        .colour = glms_vec3_clamp(glms_vec3_mul(colour, s->tint), 0, 1),
        .opacity = s->blend == DIO_BLEND_OPAQUE || s->blend == DIO_BLEND_KEY ? 1 : s->opacity,
        .has_corner_colours = key.has_corner_colours,
    };
}

static void sort_by_material(dio_export *export, const dio_surface *resolved, unsigned holds) {
    const dio_mesh *mesh = export->mesh;
    size_t count = mesh->polygons.count;
    material_key *keys = DIO_NEW(material_key, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(&mesh->polygons.items[i], &resolved[mesh->polygons.items[i].surface], holds);
    uint32_t *numbers = dio_number_distinct(keys, count, sizeof *keys, NULL), total = 0;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] == export->materials.count)
            DIO_PUSH(export->materials, material_of(keys[i], &resolved[keys[i].surface], holds));
        export->materials.items[numbers[i]].count++;
    }
    DIO_EACH (material, export->materials)
        material->first = total += material->count;
    export->order = DIO_NEW(uint32_t, count);
    for (size_t i = count; i--;)
        export->order[--export->materials.items[numbers[i]].first] = (uint32_t)i;
    free(keys);
    free(numbers);
}

static dio_surface resolve_for(const dio_surface *surface, unsigned holds) {
    dio_surface classic = dio_surface_resolve(surface, NULL), over = {0};
    DIO_GIVE(&over, IS_PHYSICAL, is_physical, true);
    dio_give_shade(&over, classic.shade);
    return holds & DIO_HOLDS_PHYSICAL ? dio_surface_resolve(surface, &over) : classic;
}

dio_export_material dio_export_material_of(const dio_polygon *polygon, const dio_surface *surface,
                                           unsigned holds) {
    dio_surface resolved = resolve_for(surface, holds);
    return material_of(key_of(polygon, &resolved, holds), &resolved, holds);
}

dio_export dio_export_create(dio_save *save, const dio_mesh *mesh, unsigned holds) {
    dio_export export = {
        .mesh = dio_mesh_as_shown(mesh, &(dio_showing){mesh->surfaces.items, .world = glms_mat4_identity()})};
    spell_out_corners(export.mesh);
    dio_surface *resolved = DIO_NEW(dio_surface, export.mesh->surfaces.count);
    for (size_t i = 0; i < export.mesh->surfaces.count; i++)
        resolved[i] = resolve_for(&export.mesh->surfaces.items[i], holds);
    warn_of_losses(save, export.mesh, resolved, holds);
    sort_by_material(&export, resolved, holds);
    free(resolved);
    return export;
}

void dio_export_free(dio_export *export) {
    dio_mesh_release(export->mesh);
    DIO_FREE(export->materials);
    free(export->order);
}

static dio_batch make_batch(const dio_mesh *mesh, const dio_export_material *material,
                            const dio_triangle *triangles, size_t count) {
    dio_batch batch = {.material = material};
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t corner = triangles[i / 3].corners[i % 3];
        vec2s uv = mesh->uvs.items[corner];
        dio_gl_vertex vertex = {dio_vec2(uv.x, 1 - uv.y), mesh->normals.items[corner],
                                mesh->positions.items[mesh->corners.items[corner]]};
        DIO_PUSH(batch.vertices, vertex);
    }
    batch.indices.count = batch.indices.capacity = 3 * count;
    batch.indices.items =
        dio_number_distinct(batch.vertices.items, 3 * count, sizeof(dio_gl_vertex), &batch.vertices.count);
    for (size_t i = 0; i < 3 * count; i++)
        batch.vertices.items[batch.indices.items[i]] = batch.vertices.items[i];
    return batch;
}

dio_batches dio_export_batches(dio_save *save, const dio_export *export, size_t most_triangles) {
    dio_batches batches = {0};
    dio_triangle *triangles = DIO_NEW(dio_triangle, dio_mesh_triangle_count(export->mesh));
    DIO_EACH (material, export->materials) {
        size_t count = 0;
        for (uint32_t i = 0; i < material->count; i++)
            count +=
                dio_polygon_triangulate(export->mesh, export->order[material->first + i], triangles + count);
        for (size_t first = 0, size; first < count; first += size) {
            size = DIO_MIN(count - first, most_triangles);
            DIO_PUSH(batches, make_batch(export->mesh, material, triangles + first, size));
        }
    }
    free(triangles);
    if (!batches.count)
        dio_save_refuse(save, "the model has only lines and points, and this format holds only triangles");
    return batches;
}

void dio_batches_free(dio_batches *batches) {
    DIO_EACH (batch, *batches) {
        DIO_FREE(batch->vertices);
        DIO_FREE(batch->indices);
    }
    DIO_FREE(*batches);
}

void dio_batch_make_strips(dio_batch *batch, uint32_t separator) {
    size_t count = batch->indices.count;
    uint32_t *list = DIO_NEW(uint32_t, count);
    dio_meshopt.meshopt_optimizeVertexCacheStrip(list, batch->indices.items, count, batch->vertices.count);
    DIO_RESERVE(batch->indices, dio_meshopt.meshopt_stripifyBound(count));
    batch->indices.count =
        dio_meshopt.meshopt_stripify(batch->indices.items, list, count, batch->vertices.count, separator);
    free(list);
}

void dio_put_u16(FILE *stream, unsigned value) {
    fputc((int)(value & 255), stream);
    fputc((int)(value >> 8 & 255), stream);
}

void dio_put_u32(FILE *stream, uint32_t value) {
    dio_put_u16(stream, value);
    dio_put_u16(stream, value >> 16);
}

void dio_put_floats(FILE *stream, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        dio_put_u32(stream, bits);
    }
}

void dio_put_gl_vertices(FILE *stream, const dio_batch *batch) {
    DIO_EACH (vertex, batch->vertices)
        dio_put_floats(stream, (const float *)vertex, sizeof *vertex / sizeof(float));
}

void dio_print_floats(FILE *stream, const char *label, const float *values, size_t count) {
    fputs(label, stream);
    for (size_t i = 0; i < count; i++) {
        char text[32];
        int digits = 6;
        do
            snprintf(text, sizeof text, "%.*g", digits, values[i] + 0.0f);
        while (strtof(text, NULL) != values[i] && ++digits <= 9);
        fprintf(stream, i || *label ? " %s" : "%s", text);
    }
    fputc('\n', stream);
}

void dio_print_place(FILE *stream, const char *label, dio_dvec3 origin, vec3s position) {
    if (dio_dvec3_equals(origin, DIO_DVEC3_ZERO)) {
        dio_print_floats(stream, label, position.raw, 3);
        return;
    }
    fputs(label, stream);
    for (int i = 0; i < 3; i++) {
        char text[32];
        int digits = 7;
        do
            snprintf(text, sizeof text, "%.*g", digits, origin.raw[i] + position.raw[i]);
        while ((float)(strtod(text, NULL) - origin.raw[i]) != position.raw[i] && ++digits <= 15);
        fprintf(stream, i || *label ? " %s" : "%s", text);
    }
    fputc('\n', stream);
}

/* write_3do.c: a mesh as a .3do file that a person could have written: what every polygon shares is
 * said once at the top, and nothing is said that is the default. */
#include "formats/common/writing.h"

#include "asset/material/surface_fields.h"
#include "asset/mesh/normals.h"
#include "asset/mesh/shapes.h"
#include "base/hash.h"
#include "base/names.h"
#include "formats/common/reading.h"

#include <string.h>

typedef struct vertex {
    uint32_t position;
    vec3s normal; /* zero has the reader calculate it */
} vertex;

typedef struct writer {
    dio_save *save;
    const dio_mesh *mesh;
    FILE *stream;
    dio_surface *surfaces; /* as they are to be written */
    dio_field_set shared;  /* DIO_GIVEN bits of the fields that all give alike */
    dio_pixel shared_colour;
    uint32_t *numbers; /* one a corner: its vertex, from 1 */
    bool ok;
} writer;

static dio_surface surface_to_write(const dio_mesh *mesh, const dio_surface *own) {
    dio_surface surface = *own, resolved = dio_surface_resolve(own, NULL);
    dio_field_set left_out = DIO_GIVEN(DIO_SURFACE_COLOUR) | DIO_GIVEN(DIO_SURFACE_LAYERS);
    if (mesh->lightmap_uvs.count)
        left_out |= DIO_GIVEN(DIO_SURFACE_LIGHTMAP);
    /* Read back, `filling 2` with no image would ask for a texture slot. */
    if (resolved.filling != surface.filling || (surface.image && surface.filling == DIO_FILL_TEXTURE))
        left_out |= DIO_GIVEN(DIO_SURFACE_FILLING);
    surface.given &= ~left_out;
    surface.layers = NULL;
    return surface;
}

static dio_field_set fields_alike(const dio_surface *surfaces, size_t count) {
    dio_field_set alike = count ? surfaces[0].given : 0;
    for (size_t i = 1; i < count; i++)
        DIO_EACH_FIELD (spec, alike) {
            dio_surface first = surfaces[0], other = surfaces[i];
            first.given &= DIO_GIVEN(spec->field);
            other.given &= DIO_GIVEN(spec->field);
            if (!dio_surface_equals(&first, &other))
                alike &= ~DIO_GIVEN(spec->field);
        }
    /* A command's second value can only be written with its first. */
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        for (size_t i = 0; !spec->usage && i < count; i++)
            if (surfaces[i].given & ~alike & DIO_GIVEN(spec->field))
                alike &= ~DIO_GIVEN(spec[-1].field);
    /* An `image` line would beat a shared `filling`. */
    return alike & DIO_GIVEN(DIO_SURFACE_IMAGE) ? alike : alike & ~DIO_GIVEN(DIO_SURFACE_FILLING);
}

/* With a space before it, for the caller to free. */
static char *texture_word(writer *out, const dio_texture *texture, dio_surface_field field) {
    if (!texture)
        return dio_string_copy(" none");
    if (field == DIO_SURFACE_ENVMAP && texture->name && strcmp(texture->name, DIO_CHROME) == 0)
        return dio_string_copy(" " DIO_CHROME);
    const char *name = dio_save_texture(out->save, texture);
    out->ok &= name != NULL;
    const char *quote = name && strpbrk(name, " \t,!#") ? "\"" : "";
    return dio_format(" %s%s%s", quote, name ? name : "", quote);
}

static char *first_word(writer *out, const dio_field_spec *spec, dio_field_value value) {
    switch (spec->kind) {
    case DIO_VALUE_FLAG:
        return dio_format(" %d", value.flag);
    case DIO_VALUE_CHOICE:
        return spec->numbered ? dio_format(" %d", value.choice)
                              : dio_format(" %s", spec->words[value.choice]);
    case DIO_VALUE_TEXTURE:
        return texture_word(out, value.texture, spec->field);
    default:
        return dio_string_copy("");
    }
}

static void write_command(writer *out, const char *indent, const dio_surface *surface,
                          const dio_field_spec *spec) {
    dio_field_value value = dio_surface_get(surface, spec);
    float numbers[4];
    int count = dio_value_numbers(spec->kind);
    memcpy(numbers, value.numbers, sizeof value.numbers);
    const dio_field_spec *second = dio_field_second(spec);
    bool has_second = second && surface->given & DIO_GIVEN(second->field);
    if (has_second && second->kind == DIO_VALUE_CHOICE) {
        fprintf(out->stream, "%s%s %.9g %s\n", indent, spec->name, value.number,
                second->words[dio_surface_get(surface, second).choice]);
        return;
    }
    if (has_second)
        numbers[count++] = dio_surface_get(surface, second).number;
    char *word = first_word(out, spec, value), *label = dio_format("%s%s%s", indent, spec->name, word);
    dio_print_floats(out->stream, label, numbers, count);
    free(label);
    free(word);
}

static void write_commands(writer *out, const char *indent, const dio_surface *surface,
                           dio_field_set fields) {
    DIO_EACH_FIELD (spec, fields)
        if (spec->usage)
            write_command(out, indent, surface, spec);
}

/* Three decimals tell all 256 levels apart. Corner 0 is the polygon. */
static void write_colour(const writer *out, const char *indent, uint32_t corner, dio_pixel pixel) {
    vec3s colour = dio_pixel_colour(pixel);
    for (int i = 0; i < 3; i++)
        colour.raw[i] = roundf(colour.raw[i] * 1000) / 1000;
    char label[32];
    snprintf(label, sizeof label, "%scolour %u", indent, corner);
    dio_print_floats(out->stream, label, colour.raw, 3);
}

static dio_pixel colour_of(const dio_mesh *mesh, const dio_polygon *polygon) {
    const dio_surface *surface = &mesh->surfaces.items[polygon->surface];
    return surface->given & DIO_GIVEN(DIO_SURFACE_COLOUR) ? dio_pixel_from(surface->colour, 1)
                                                          : polygon->colour | DIO_BLACK;
}

static dio_pixel shared_colour(const dio_mesh *mesh) {
    dio_pixel first = mesh->polygons.count ? colour_of(mesh, mesh->polygons.items) : DIO_GREY;
    DIO_EACH (polygon, mesh->polygons)
        if (colour_of(mesh, polygon) != first)
            return DIO_GREY;
    return first;
}

/* A vertex has one normal, so a position is repeated for each further normal that it has. */
typedef struct vertex_list {
    DIO_ARRAY(vertex) vertices; /* the mesh's positions, then the repeats */
    bool *is_used;              /* one a position */
    uint32_t *repeats;          /* a hash table of their numbers */
    size_t mask;
} vertex_list;

static bool same_vertex(vertex a, vertex b) {
    return a.position == b.position && glms_vec3_eqv(a.normal, b.normal);
}

static uint32_t number_of(vertex_list *list, vertex wanted) {
    if (!list->is_used[wanted.position])
        list->vertices.items[wanted.position] = wanted;
    list->is_used[wanted.position] = true;
    if (same_vertex(wanted, list->vertices.items[wanted.position]))
        return wanted.position + 1;
    size_t at = dio_hash_bytes(&wanted, sizeof wanted) & list->mask;
    while (list->repeats[at] && !same_vertex(wanted, list->vertices.items[list->repeats[at] - 1]))
        at = (at + 1) & list->mask;
    if (!list->repeats[at]) {
        DIO_PUSH(list->vertices, wanted);
        list->repeats[at] = (uint32_t)list->vertices.count;
    }
    return list->repeats[at];
}

static void write_vertices(writer *out) {
    const dio_mesh *mesh = out->mesh;
    size_t slots = dio_hash_slots(mesh->normals.count);
    vertex_list list = {.is_used = DIO_NEW(bool, mesh->positions.count),
                        .repeats = DIO_NEW(uint32_t, slots),
                        .mask = slots - 1};
    for (uint32_t i = 0; i < mesh->positions.count; i++)
        DIO_PUSH(list.vertices, (vertex){.position = i});
    DIO_EACH (polygon, mesh->polygons) {
        bool has_normals = dio_polygon_has_normals(mesh, polygon);
        DIO_EACH_CORNER (corner, polygon)
            out->numbers[corner] =
                number_of(&list, (vertex){mesh->corners.items[corner],
                                          has_normals ? mesh->normals.items[corner] : glms_vec3_zero()});
    }
    fprintf(out->stream, "! Vertices, numbered from 1 to %zu\n", list.vertices.count);
    DIO_EACH (each, list.vertices)
        dio_print_place(out->stream, "vert", out->save->origin, mesh->positions.items[each->position]);
    if (mesh->normals.count) {
        fputs("\n! One normal a vertex. Delete them all to have them calculated\n", out->stream);
        DIO_EACH (each, list.vertices)
            dio_print_floats(out->stream, "norm", each->normal.raw, 3);
    }
    free(list.vertices.items);
    free(list.repeats);
    free(list.is_used);
}

static void write_corners(const writer *out, const dio_polygon *polygon) {
    const dio_mesh *mesh = out->mesh;
    const dio_surface *own = &mesh->surfaces.items[polygon->surface];
    bool colours_are_replaced =
        own->given & DIO_GIVEN(DIO_SURFACE_COLOUR) && !own->image && own->filling != DIO_FILL_CORNERS;
    for (uint32_t i = 0; i < polygon->corner_count && polygon->has & DIO_HAS_COLOURS && !colours_are_replaced;
         i++)
        write_colour(out, "  ", i + 1, mesh->colours.items[polygon->first_corner + i]);
    for (uint32_t i = 0; i < polygon->corner_count && polygon->has & DIO_HAS_UVS; i++) {
        char label[32];
        snprintf(label, sizeof label, "  texvert %u", i + 1);
        dio_print_floats(out->stream, label, mesh->uvs.items[polygon->first_corner + i].raw, 2);
    }
}

static void write_polygon(writer *out, const dio_polygon *polygon) {
    if (polygon->corner_count > 2)
        fprintf(out->stream, "poly %u ", polygon->corner_count);
    else
        fputs(polygon->corner_count == 2 ? "line" : "point", out->stream);
    DIO_EACH_CORNER (corner, polygon)
        fprintf(out->stream, " %u", out->numbers[corner]);
    fputc('\n', out->stream);
    if (colour_of(out->mesh, polygon) != out->shared_colour)
        write_colour(out, "  ", 0, colour_of(out->mesh, polygon));
    const dio_surface *surface = &out->surfaces[polygon->surface];
    bool filling_is_implied =
        !surface->image && (surface->filling == DIO_FILL_CORNERS || !(polygon->has & DIO_HAS_COLOURS));
    dio_field_set unsaid = out->shared | (filling_is_implied ? DIO_GIVEN(DIO_SURFACE_FILLING) : 0);
    write_commands(out, "  ", surface, surface->given & ~unsaid);
    write_corners(out, polygon);
}

static bool has_own_layout(const dio_surface *surface) {
    const dio_uv_layout plain = {0};
    bool found = !dio_uv_layout_equals(&surface->image_layout, &plain) ||
                 !dio_uv_layout_equals(&surface->glow_layout, &plain);
    DIO_EACH_FIELD (spec, surface->given & dio_surface_map_fields) {
        const dio_texture_map *map = dio_surface_map(surface, spec->field);
        found |= map && !dio_uv_layout_equals(&map->layout, &plain);
    }
    return found;
}

static void warn_of_losses(dio_save *save, const dio_mesh *mesh) {
    bool has_passes = false, has_layouts = false, has_corner_alpha = false;
    DIO_EACH (surface, mesh->surfaces) {
        has_passes |= surface->layers || (surface->lightmap && mesh->lightmap_uvs.count);
        has_layouts |= has_own_layout(surface);
    }
    DIO_EACH (colour, mesh->colours)
        has_corner_alpha |= *colour < DIO_BLACK;
    if (has_passes)
        dio_warning(save->report, DIO_IN_FILE(save->path),
                    "a .3do file cannot hold a map's lightmaps or layered shaders; they are left out");
    if (has_layouts)
        dio_warning(
            save->report, DIO_IN_FILE(save->path),
            "a .3do file cannot hold an image's own coordinates, transform or wrapping; they are left out");
    if (has_corner_alpha)
        dio_warning(save->report, DIO_IN_FILE(save->path),
                    "a .3do file cannot hold the alpha of corner colours; it is left out");
}

bool dio_write_3do(dio_save *save, const dio_mesh *mesh, FILE *stream) {
    warn_of_losses(save, mesh);
    writer out = {save,
                  mesh,
                  stream,
                  DIO_NEW(dio_surface, mesh->surfaces.count),
                  .shared_colour = shared_colour(mesh),
                  .numbers = DIO_NEW(uint32_t, mesh->corners.count),
                  .ok = true};
    for (size_t i = 0; i < mesh->surfaces.count; i++)
        out.surfaces[i] = surface_to_write(mesh, &mesh->surfaces.items[i]);
    out.shared = fields_alike(out.surfaces, mesh->surfaces.count);
    write_vertices(&out);
    if (out.shared || out.shared_colour != DIO_GREY)
        fputs("\n! For every polygon\n", stream);
    if (out.shared_colour != DIO_GREY)
        write_colour(&out, "", 0, out.shared_colour);
    write_commands(&out, "", out.surfaces, out.shared);
    fputs("\n! Polygons, each followed by its own settings\n", stream);
    for (size_t i = 0; i < mesh->polygons.count && out.ok; i++)
        write_polygon(&out, &mesh->polygons.items[i]);
    fputs("\nend\n", stream);
    free(out.surfaces);
    free(out.numbers);
    return out.ok;
}

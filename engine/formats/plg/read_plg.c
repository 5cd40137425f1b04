/* read_plg.c: REND386's polygon objects, and the dialects that grew from them. */
#include "formats/common/reading.h"
#include "formats/common/tokenizer.h"
#include "formats/plg/plg_colours.h"
#include "platform/libc.h"

#include <string.h>
#include <strings.h>

typedef struct plg_reader {
    dio_arena *arena;
    dio_tokenizer tokens;
    dio_mesh *mesh;              /* until the dialect is known, a polygon's colour is its descriptor */
    DIO_ARRAY(dio_dvec3) places; /* to become its positions */
    dio_dvec3 origin;
    bool is_plx, has_semicolons, has_levels;
    bool all_ones, all_entries, any_decimal_entry;
    DIO_ARRAY(dio_corner) corners;
    DIO_ARRAY(vec3s) normals; /* of the current object's vertices; zero where there is none */
} plg_reader;

/* A copy without the comments that the tokenizer does not know, having taken the hints in them all. */
static char *blank_comments(plg_reader *r, const char *text) {
    char *copy = dio_arena_string(r->arena, text);
    const char *first_word = NULL;
    for (char *at = copy; *at;) {
        size_t plain = strcspn(at, "#;*\x1a");
        if (!first_word && strspn(at, " \t\n") < plain)
            first_word = at;
        at += plain;
        size_t length = strcspn(at, "\n");
        char ending = at[length];
        at[length] = '\0';
        r->has_semicolons |= *at == ';';
        r->has_levels |= !first_word && *at == '#' && strncasecmp(at + strspn(at, "#"), "MULTI", 5) == 0 &&
                         strchr(" \t", at[strspn(at, "#") + 5]);
        r->is_plx |= !first_word && dio_strcasestr(at, "plx");
        memset(at, ' ', length);
        *(at += length) = ending;
    }
    return copy;
}

/* The tokenizer says nothing when the text simply runs out. */
static bool next_record(plg_reader *r, dio_place header, const char *kind, long found, long declared) {
    size_t errors = r->tokens.report->errors;
    return dio_next_line(&r->tokens) ||
           (errors == r->tokens.report->errors &&
            dio_error(r->tokens.report, header, "cut short: this object declares %ld %s, but only %ld follow",
                      declared, kind, found));
}

static bool read_vertex(plg_reader *r) {
    dio_tokenizer *tokens = &r->tokens;
    dio_dvec3 position;
    vec3s normal = {0};
    /* Extra fields are allowed, which would let "1,5 2,5 0" pass for five numbers. */
    const char *line = tokens->place.excerpt;
    size_t length = strcspn(line, "\n"), words = 0;
    for (size_t i = 0; i < length; i++)
        words += !strchr(" \t", line[i]) && (i == 0 || strchr(" \t", line[i - 1]));
    if (words == 3 && tokens->fields.count > 3)
        return dio_error(tokens->report, dio_field_place(tokens, 0),
                         "a comma separates fields: decimals need a dot");
    if (!dio_take_place(tokens, &position) ||
        (dio_fields_left(tokens) == 3 && dio_number_is_next(tokens) && !dio_take_vec3(tokens, &normal)))
        return false;
    /* Z runs away from the viewer in the file. */
    position.z = 0 - position.z;
    DIO_ARENA_PUSH(r->arena, r->places, position);
    DIO_ARENA_PUSH(r->arena, r->normals, dio_vec3(normal.x, normal.y, -normal.z));
    return true;
}

/* Such as shaded_3_200. Returns -1 for any other word. */
static long descriptor_from_word(const char *word) {
    static const char *const kinds[] = {"indexed_", "shaded_", "metal_", "glass_"};
    for (long kind = 0; kind < (long)DIO_COUNT(kinds); kind++) {
        if (strncasecmp(word, kinds[kind], strlen(kinds[kind])) != 0)
            continue;
        char *end;
        long first = strtol(word + strlen(kinds[kind]), &end, 10);
        if (kind == 0)
            return *end ? -1 : 0x8000 | (first & 0x7fff);
        long value = *end == '_' ? strtol(end + 1, &end, 10) : -1;
        if (!*end && value >= 0)
            return kind << 12 | (first & 15) << 8 | (kind == 1 ? value & 255 : value % 32 * 8);
    }
    return -1;
}

static bool read_descriptor(plg_reader *r, dio_pixel *descriptor) {
    const char *word = dio_take_word(&r->tokens, "a colour");
    if (!word)
        return false;
    char *end;
    bool is_hex = strncasecmp(word, "0x", 2) == 0;
    long value = strtol(word, &end, is_hex || !(r->has_semicolons || r->is_plx) ? 0 : 10);
    if (*end)
        value = descriptor_from_word(word);
    if (value < 0 || value > 0xffff)
        return dio_field_error(&r->tokens, "expected a colour such as 0x1af0 or shaded_10_240, not '%s'",
                               word);
    r->all_ones &= value == 1;
    r->all_entries &= value < 256;
    r->any_decimal_entry |= !is_hex && value >= 16;
    *descriptor = (dio_pixel)value;
    return true;
}

static bool read_polygon(plg_reader *r, uint32_t first_position) {
    dio_polygon polygon = {.has = DIO_HAS_NORMALS};
    long count, index;
    if (!read_descriptor(r, &polygon.colour) ||
        !dio_take_integer(&r->tokens, "the number of corners", 1, DIO_MAX_CORNERS, &count))
        return false;
    polygon.corner_count = (uint32_t)count;
    r->corners.count = 0;
    while (count--) {
        if (!dio_take_integer(&r->tokens, "a vertex number", 0, DIO_MAX_POSITIONS, &index))
            return false;
        if ((size_t)index >= r->normals.count)
            return dio_field_error(&r->tokens, "vertex %ld does not exist (%zu defined, from 0)", index,
                                   r->normals.count);
        DIO_ARENA_PUSH(r->arena, r->corners,
                       (dio_corner){.position = first_position + index, .normal = r->normals.items[index]});
    }
    /* PLX fronts are clockwise. */
    for (size_t a = 0, b = r->corners.count - 1; r->is_plx && a < b; a++, b--) {
        dio_corner corner = r->corners.items[a];
        r->corners.items[a] = r->corners.items[b];
        r->corners.items[b] = corner;
    }
    dio_add_imported_polygon(r->mesh, polygon, r->corners.items);
    return true;
}

/* Reads from a header line on. `detail` is the number after the first underscore in the name. */
static bool read_object(plg_reader *r, long *detail) {
    dio_tokenizer *tokens = &r->tokens;
    dio_place header = dio_field_place(tokens, 0);
    if (tokens->fields.count < 3)
        return dio_error(tokens->report, header, "expected a PLG object's header: name, vertices, polygons");
    const char *underscore = strchr(dio_take_word(tokens, "a name"), '_');
    *detail = underscore ? strtol(underscore + 1, NULL, 10) : 0;
    long vertices, polygons;
    uint32_t first_position = (uint32_t)r->places.count;
    bool ok = dio_take_integer(tokens, "the number of vertices", 0, DIO_MAX_POSITIONS - first_position,
                               &vertices) &&
              dio_take_integer(tokens, "the number of polygons", 0, DIO_MAX_CORNERS, &polygons);
    r->normals.count = 0;
    for (long i = 0; ok && i < vertices; i++)
        ok = next_record(r, header, "vertices", i, vertices) && read_vertex(r);
    for (long i = 0; ok && i < polygons; i++)
        ok = next_record(r, header, "polygons", i, polygons) && read_polygon(r, first_position);
    return ok;
}

/* Levels of detail are versions of one object, and the most detailed is kept. */
static bool read_objects(plg_reader *r) {
    dio_mesh *best = NULL;
    long detail = 0, best_detail = 0;
    bool ok = true;
    while (ok && dio_next_line(&r->tokens)) {
        ok = read_object(r, &detail);
        if (!r->has_levels)
            continue;
        bool is_better = !best || detail > best_detail;
        dio_mesh_release(is_better ? best : r->mesh);
        if (is_better) {
            best = r->mesh;
            best_detail = detail;
            r->origin = dio_mesh_take_places(best, r->places.items, r->places.count);
        }
        r->places.count = 0;
        r->mesh = dio_mesh_create();
    }
    if (best) {
        dio_mesh_release(r->mesh);
        r->mesh = best;
    } else {
        r->origin = dio_mesh_take_places(r->mesh, r->places.items, r->places.count);
    }
    return ok;
}

static dio_surface surface_of(dio_plg_finish finish, bool has_normals) {
    dio_surface surface = dio_imported_surface();
    surface.shade = finish != DIO_PLG_UNLIT;
    surface.gouraud = finish == DIO_PLG_GOURAUD || finish == DIO_PLG_PHONG || (has_normals && surface.shade);
    if (finish == DIO_PLG_PHONG) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_PHONG);
        surface.phong = true;
    } else if (finish == DIO_PLG_METAL) {
        surface.given |= DIO_GIVEN(DIO_SURFACE_SPECULAR) | DIO_GIVEN(DIO_SURFACE_SHININESS);
        surface.specular = glms_vec3_broadcast(0.8f);
        surface.shininess = 12;
    } else if (finish == DIO_PLG_GLASS) {
        dio_give_blend(&surface, DIO_BLEND_ALPHA, 0.5f);
    }
    return surface;
}

static void apply_descriptors(plg_reader *r, bool by_itself) {
    dio_plg_dialect dialect = r->is_plx     ? DIO_PLG_PLX
                              : r->all_ones ? DIO_PLG_TSIODRAS
                              : r->has_semicolons || (r->all_entries && r->any_decimal_entry)
                                  ? DIO_PLG_BLACK_ART
                                  : DIO_PLG_REND386;
    uint32_t surfaces[DIO_PLG_FINISHES] = {0}; /* from 1 */
    DIO_EACH (polygon, r->mesh->polygons) {
        dio_plg_finish finish;
        polygon->colour = dio_plg_decode(dialect, polygon->colour, &finish);
        if (!surfaces[finish]) {
            dio_surface surface = surface_of(finish, r->mesh->normals.count);
            surfaces[finish] = dio_mesh_add_surface(r->mesh, &surface) + 1;
        }
        polygon->surface = surfaces[finish] - 1;
    }
    /* As with a .3do, a model with nothing lit would show only its outline in the viewer. */
    if (by_itself && r->mesh->surfaces.count == 1)
        r->mesh->surfaces.items[0].shade = true;
}

dio_model *dio_read_plg(dio_load *load, const dio_source *source) {
    plg_reader r = {
        .arena = load->arena,
        .mesh = dio_mesh_create(),
        .is_plx = strcmp(source->file->extension, "plx") == 0,
        .all_ones = true,
        .all_entries = true,
    };
    char *text = blank_comments(&r, source->data);
    r.tokens = dio_tokenizer_open(source->file->name, text, load->report);
    bool ok = read_objects(&r);
    ok = dio_tokenizer_close(&r.tokens) && ok &&
         (r.mesh->polygons.count || dio_refuse(load, source, "it holds no polygons"));
    apply_descriptors(&r, load->by_itself);
    dio_model *model = dio_model_from_mesh(r.mesh);
    model->origin = r.origin;
    return dio_model_if(ok, model);
}

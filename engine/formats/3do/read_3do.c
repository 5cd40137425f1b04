/* read_3do.c: .3do models, as docs/models.md describes them. */
#include "formats/3do/3do_reader.h"

#include "asset/mesh/normals.h"
#include "formats/common/reading.h"
#include "formats/common/uncross.h"

/* A faulty line still counts, so that the numbers of the later ones mean what their author meant. */
static bool read_vert(dio_3do_reader *reader) {
    dio_mesh *mesh = reader->mesh;
    if (mesh->positions.count == DIO_MAX_POSITIONS)
        return dio_field_error(&reader->tokens, "a model may have %d vertices at most", DIO_MAX_POSITIONS);
    DIO_PUSH(mesh->positions, glms_vec3_zero());
    DIO_ARENA_PUSH(reader->load->arena, reader->places, DIO_DVEC3_ZERO);
    return dio_take_place(&reader->tokens, &DIO_LAST(reader->places)) && dio_expect_line_end(&reader->tokens);
}

static bool read_norm(dio_3do_reader *reader) {
    DIO_ARENA_PUSH(reader->load->arena, reader->norms, glms_vec3_zero());
    return dio_take_vec3(&reader->tokens, &DIO_LAST(reader->norms)) && dio_expect_line_end(&reader->tokens);
}

static bool read_texunits(dio_3do_reader *reader) {
    static const char *const UNITS[] = {"images", "pixels", NULL};
    int unit;
    if (!dio_take_choice(&reader->tokens, UNITS, &unit))
        return false;
    reader->in_texels = unit == 1;
    reader->has_texunits_line = true;
    return dio_expect_line_end(&reader->tokens);
}

typedef struct command {
    const char *name, *usage;
    bool (*read)(dio_3do_reader *reader);
    size_t first_vertex; /* the field at which vertex numbers start, if it has any */
} command;

/* The commonest first. */
static const command COMMANDS[] = {
    {"poly", "n v1 ... vn [image]", dio_3do_poly, 2},
    {"vert", "x y z", read_vert, 0},
    {"norm", "x y z", read_norm, 0},
    {"colour", "[corner] r g b", dio_3do_colour, 0},
    {"texvert", "corner u v", dio_3do_texvert, 0},
    {"texmap", "corner u v", dio_3do_texvert, 0},
    {"texture", "slot", dio_3do_texture, 0},
    {"texunits", "pixels/images", read_texunits, 0},
    {"line", "v1 v2", dio_3do_line, 1},
    {"point", "v", dio_3do_point, 1},
};

static const command *find_command(const dio_tokenizer *tokens) {
    for (size_t i = 0; i < DIO_COUNT(COMMANDS); i++)
        if (dio_command_is(tokens, COMMANDS[i].name))
            return &COMMANDS[i];
    return NULL;
}

static bool refuse_command(dio_tokenizer *tokens) {
    static const char *const OF_SCENES[] = {"object", "light", "camera", "material", "use"};
    for (size_t i = 0; i < DIO_COUNT(OF_SCENES); i++)
        if (dio_command_is(tokens, OF_SCENES[i]))
            return dio_field_error(tokens, "'%s' belongs in a scene (.scn), not in a model", OF_SCENES[i]);
    dio_nearest nearest = {.word = tokens->fields.items[0].text};
    for (size_t i = 0; i < DIO_COUNT(COMMANDS); i++)
        dio_nearest_offer(&nearest, COMMANDS[i].name);
    dio_nearest_offer(&nearest, "end");
    dio_surface_commands_offer(&nearest);
    return dio_unknown_word(tokens, "command", nearest);
}

static bool read_command(dio_3do_reader *reader) {
    const command *own = find_command(&reader->tokens);
    if (own) {
        reader->tokens.usage = own->usage;
        return own->read(reader);
    }
    const dio_field_spec *surface_command = dio_surface_command_find(&reader->tokens);
    return surface_command ? dio_3do_surface_command(reader, surface_command)
                           : refuse_command(&reader->tokens);
}

/* Vertices may follow the polygons that use them, and any polygon may show that they count from 0.
 * So numbers are checked at the end, and only a faulty file is gone through again, for the places. */
typedef struct numbering {
    size_t count;
    dio_place zero, last; /* the first use of each */
} numbering;

static void check_vertex(dio_3do_reader *reader, numbering *numbers, double number, dio_place place) {
    if (number > (double)numbers->count)
        dio_error(reader->load->report, place, "vertex %.0f does not exist (%zu defined)", number,
                  numbers->count);
    else if (number == 0 && !numbers->zero.line)
        numbers->zero = place;
    else if (number == (double)numbers->count && !numbers->last.line)
        numbers->last = place;
}

static void report_bad_vertices(dio_3do_reader *reader) {
    dio_report already_said = {0};
    dio_tokenizer tokens =
        dio_tokenizer_open(reader->source->file->name, reader->source->data, &already_said);
    numbering numbers = {.count = reader->mesh->positions.count};
    while (dio_next_command(&tokens)) {
        const command *own = find_command(&tokens);
        size_t first = own ? own->first_vertex : 0;
        double count = (double)tokens.fields.count, number;
        if (!first || first > tokens.fields.count ||
            (first == 2 && !dio_parse_number(tokens.fields.items[1].text, &count)))
            continue;
        for (size_t i = first; i < tokens.fields.count && (double)(i - first) < count; i++)
            if (dio_parse_number(tokens.fields.items[i].text, &number))
                check_vertex(reader, &numbers, number, dio_field_place(&tokens, i));
    }
    if (numbers.zero.line && numbers.count == 0)
        dio_error(reader->load->report, numbers.zero, "vertex 0 does not exist (0 defined)");
    else if (numbers.zero.line && numbers.last.line)
        dio_error(reader->load->report, numbers.zero,
                  "vertex 0 is used here and vertex %zu on line %d, but %zu are defined: count from 0 or "
                  "from 1 throughout",
                  numbers.count, numbers.last.line, numbers.count);
    dio_tokenizer_close(&tokens);
    dio_report_clear(&already_said);
}

static void renumber_vertices(dio_3do_reader *reader) {
    dio_mesh *mesh = reader->mesh;
    uint32_t base = 1, greatest = 0;
    DIO_EACH (number, mesh->corners) {
        base = DIO_MIN(base, *number);
        greatest = DIO_MAX(greatest, *number);
    }
    if (greatest >= mesh->positions.count + base)
        report_bad_vertices(reader);
    DIO_EACH (number, mesh->corners)
        *number -= base;
}

static vec3s norm_at(const dio_3do_reader *reader, uint32_t corner) {
    return reader->norms.items[reader->mesh->corners.items[corner]];
}

static bool are_askew(vec3s normal, vec3s other) {
    return fabsf(glms_vec3_dot(normal, other)) < 0.9f;
}

/* Real files carry leftovers: one value, repeated over a whole solid whichever way its sides face. */
static bool norms_are_leftovers(const dio_3do_reader *reader) {
    const dio_mesh *mesh = reader->mesh;
    size_t suspects = 0;
    bool is_solid = false;
    vec3s first_face = glms_vec3_zero();
    DIO_EACH (polygon, mesh->polygons) {
        vec3s norm = norm_at(reader, polygon->first_corner);
        bool is_repeated = true;
        DIO_EACH_CORNER (corner, polygon)
            is_repeated &= glms_vec3_eqv(norm_at(reader, corner), norm);
        if (!is_repeated)
            continue;
        vec3s face = dio_polygon_normal(mesh, polygon);
        first_face = suspects ? first_face : face;
        is_solid |= are_askew(face, first_face);
        suspects += are_askew(face, dio_unit_normal(norm));
    }
    return is_solid && suspects > mesh->polygons.count / 2;
}

/* Polygons that the file leaves flat get them too, for a scene that makes those smooth. */
static void apply_norms(const dio_3do_reader *reader) {
    dio_mesh *mesh = reader->mesh;
    bool only_where_asked = norms_are_leftovers(reader);
    DIO_EACH (polygon, mesh->polygons) {
        const dio_surface *surface = &mesh->surfaces.items[polygon->surface];
        if (only_where_asked && !surface->gouraud && !surface->phong)
            continue;
        polygon->has |= DIO_HAS_NORMALS;
        if (!mesh->normals.count)
            dio_mesh_extend_corners(mesh, DIO_HAS_NORMALS);
        DIO_EACH_CORNER (corner, polygon)
            mesh->normals.items[corner] = norm_at(reader, corner);
    }
}

/* Corners listed row by row are the commonest slip in a model written by hand, and make a bow tie. */
static void uncross_polygons(const dio_3do_reader *reader) {
    enum { BOW_TIE_CORNERS = 4 + 2 };
    ptrdiff_t first = dio_mesh_uncross(reader->mesh);
    if (first != DIO_NONE && reader->mesh->polygons.items[first].corner_count == BOW_TIE_CORNERS)
        dio_warning(reader->load->report, DIO_IN_FILE(reader->source->file->name),
                    "the edges of polygon %td cross: list its corners in order round the outline", first + 1);
}

static void finish_mesh(const dio_3do_reader *reader) {
    dio_mesh *mesh = reader->mesh;
    dio_mesh_extend_corners(mesh, 0);
    if (reader->norms.count == mesh->positions.count)
        apply_norms(reader);
    if (reader->load->by_itself && !reader->has_shade_line)
        DIO_EACH (surface, mesh->surfaces)
            dio_give_shade(surface, true);
    uncross_polygons(reader);
    if (!mesh->polygons.count)
        dio_warning(reader->load->report, DIO_IN_FILE(reader->source->file->name),
                    "the model has no 'poly' lines, so there is nothing to draw");
}

static void free_reader(dio_3do_reader *reader) {
    dio_surface_release(&reader->defaults.surface);
    DIO_EACH (image, reader->images)
        dio_texture_release(*image);
    free(reader->surface_slots);
}

dio_model *dio_read_3do(dio_load *load, const dio_source *source) {
    dio_3do_reader reader = {.load = load,
                             .source = source,
                             .tokens = dio_tokenizer_open(source->file->name, source->data, load->report),
                             .mesh = dio_mesh_create(),
                             .image_numbers = dio_arena_names(load->arena),
                             .complaints = dio_arena_names(load->arena),
                             .defaults = {.colour = DIO_GREY},
                             .plain_surface = DIO_NOT_FOUND};
    while (dio_next_command(&reader.tokens))
        read_command(&reader);
    dio_3do_finish_polygon(&reader);
    if (!dio_tokenizer_gave_up(&reader.tokens))
        renumber_vertices(&reader);
    bool ok = dio_tokenizer_close(&reader.tokens);
    dio_model *model = dio_model_create();
    model->origin = dio_mesh_take_places(reader.mesh, reader.places.items, reader.places.count);
    if (ok)
        finish_mesh(&reader);
    free_reader(&reader);
    dio_model_add_part(model, reader.mesh);
    return dio_model_if(ok, model);
}

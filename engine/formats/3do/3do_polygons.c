#include "formats/3do/3do_reader.h"

#include <limits.h>

/* Among the bits of what a polygon's lines have said, after those of the surface's fields. */
enum { SAID_SLOT = DIO_SURFACE_FIELDS };

static bool before_first_polygon(const dio_3do_reader *reader) {
    return reader->place.line == 0;
}

static dio_3do_style *style_to_edit(dio_3do_reader *reader) {
    if (before_first_polygon(reader))
        return &reader->defaults;
    if (!reader->has_own_style) {
        reader->has_own_style = true;
        reader->style = reader->defaults;
        dio_surface_retain(&reader->style.surface);
    }
    return &reader->style;
}

static void warn_of_repeat(dio_3do_reader *reader) {
    dio_warning(
        reader->load->report, dio_field_place(&reader->tokens, 0),
        "this replaces what was already set for the polygon on line %d; a command belongs to the 'poly' "
        "above it, not the one below",
        reader->place.line);
}

static void note_said(dio_3do_reader *reader, unsigned field) {
    if (before_first_polygon(reader))
        return;
    if (reader->said & DIO_GIVEN(field))
        warn_of_repeat(reader);
    reader->said |= DIO_GIVEN(field);
}

static dio_texture_source images_of(dio_3do_reader *reader) {
    return (dio_texture_source){dio_3do_load_image, reader};
}

bool dio_3do_surface_command(dio_3do_reader *reader, const dio_field_spec *command) {
    dio_surface *surface = &style_to_edit(reader)->surface;
    if (!dio_surface_command_read(&reader->tokens, command, images_of(reader), surface))
        return false;
    if (command->field == DIO_SURFACE_EMISSIVE && dio_looks_like_bytes(surface->emissive))
        dio_warning(reader->load->report, dio_field_place(&reader->tokens, 1),
                    "white is emissive 1 1 1; " DIO_DIVIDE_BY_255);
    note_said(reader, command->field);
    reader->has_shade_line |= command->field == DIO_SURFACE_SHADE;
    bool beats_default_filling =
        !before_first_polygon(reader) && !(reader->said & DIO_GIVEN(DIO_SURFACE_FILLING));
    if (command->field == DIO_SURFACE_IMAGE && surface->image && beats_default_filling)
        dio_surface_unset(surface, DIO_SURFACE_FILLING);
    return true;
}

bool dio_3do_texture(dio_3do_reader *reader) {
    dio_tokenizer *tokens = &reader->tokens;
    const char *word = dio_peek_word(tokens);
    if (word && !dio_number_is_next(tokens))
        return dio_error(
            tokens->report, dio_field_place(tokens, 1),
            "in a model, 'texture' takes the number of one of the scene's slots; to name a file, write "
            "'image %.40s'",
            word);
    long slot;
    if (!dio_take_integer(tokens, "a slot number", 0, INT_MAX, &slot) || !dio_expect_line_end(tokens))
        return false;
    note_said(reader, SAID_SLOT);
    dio_3do_style *style = style_to_edit(reader);
    style->slot = slot;
    style->slot_place = dio_field_place(tokens, 1);
    if (!before_first_polygon(reader) && !(reader->said & DIO_GIVEN(DIO_SURFACE_IMAGE)))
        dio_surface_unset(&style->surface, DIO_SURFACE_IMAGE);
    return true;
}

/* NULL if there is no such corner, or the polygon's own line was faulty and has had its error. */
static dio_3do_corner *corner_numbered(dio_3do_reader *reader, long number) {
    uint32_t count = reader->polygon.corner_count;
    if (before_first_polygon(reader))
        dio_field_error(&reader->tokens,
                        "there is no polygon yet to have a corner %ld; this line goes below its 'poly'",
                        number);
    else if (count && number > (int64_t)count)
        dio_field_error(
            &reader->tokens,
            "corner %ld does not exist (the polygon on line %d has %u); n counts corners, not vertices",
            number, reader->place.line, count);
    if (!count || number > (int64_t)count)
        return NULL;
    while (reader->corners.count <= count)
        DIO_ARENA_PUSH(reader->load->arena, reader->corners, (dio_3do_corner){0});
    return &reader->corners.items[number];
}

static bool take_colour(dio_3do_reader *reader, dio_pixel *colour) {
    dio_surface holder = {0};
    if (!dio_surface_command_read(&reader->tokens, &dio_surface_fields[DIO_SURFACE_COLOUR], images_of(reader),
                                  &holder))
        return false;
    *colour = dio_pixel_from(holder.colour, 1);
    return true;
}

bool dio_3do_colour(dio_3do_reader *reader) {
    dio_tokenizer *tokens = &reader->tokens;
    long number = 0;
    if (dio_fields_left(tokens) > 3 || dio_is_named_colour(tokens, tokens->taken + 1)) {
        if (!dio_expect_no_decimal_comma(tokens))
            return false;
        if (!dio_take_integer(tokens, "a corner number (of four numbers, the first is one)", 0, INT_MAX,
                              &number))
            return false;
    }
    if (number == 0) {
        note_said(reader, DIO_SURFACE_COLOUR);
        return take_colour(reader,
                           before_first_polygon(reader) ? &reader->defaults.colour : &reader->polygon.colour);
    }
    dio_3do_corner *corner = corner_numbered(reader, number);
    if (!corner)
        return false;
    if (corner->colour)
        warn_of_repeat(reader);
    reader->polygon.has |= DIO_HAS_COLOURS;
    return take_colour(reader, &corner->colour);
}

bool dio_3do_texvert(dio_3do_reader *reader) {
    dio_tokenizer *tokens = &reader->tokens;
    long number;
    if (!dio_take_integer(tokens, "a corner number", 0, INT_MAX, &number))
        return false;
    dio_3do_corner *corner = corner_numbered(reader, number);
    if (!corner)
        return false;
    if (corner->uv_line)
        warn_of_repeat(reader);
    corner->uv_line = tokens->place.line;
    corner->in_texels = reader->in_texels;
    reader->polygon.has |= DIO_HAS_UVS;
    return dio_take_number(tokens, &corner->uv.x) && dio_take_number(tokens, &corner->uv.y) &&
           dio_expect_line_end(tokens);
}

static vec2s image_size(dio_3do_reader *reader) {
    const dio_surface *surface = &reader->mesh->surfaces.items[reader->polygon.surface];
    if (surface->image)
        return dio_vec2((float)surface->image->levels[0].width, (float)surface->image->levels[0].height);
    if (!(surface->given & DIO_GIVEN(DIO_SURFACE_FILLING)) && dio_3do_is_news(reader, "texels"))
        dio_warning(reader->load->report, reader->place,
                    "this polygon has no image of its own to measure 'texunits pixels' by");
    return dio_vec2(1, 1);
}

/* A coordinate that counts out the whole image, of a size that few would mean as repeats. */
static void watch_for_texels(dio_3do_reader *reader, const dio_3do_corner *corner) {
    const dio_texture *image = reader->mesh->surfaces.items[reader->polygon.surface].image;
    if (reader->has_texunits_line || !image || corner->uv.x < 15)
        return;
    vec2s short_by = glms_vec2_sub(image_size(reader), corner->uv);
    if (short_by.x == short_by.y && (short_by.x == 0 || short_by.x == 1) && dio_3do_is_news(reader, "units"))
        dio_warning(
            reader->load->report, reader->place,
            "this polygon's texverts look like pixels, but 1 is the whole image; put 'texunits pixels' "
            "above it, or 'texunits images' if it should repeat that often");
}

static void finish_uvs(dio_3do_reader *reader) {
    const dio_polygon *polygon = &reader->polygon;
    const dio_3do_corner *corners = reader->corners.items;
    uint32_t count = polygon->corner_count, base = corners[0].uv_line ? 0 : 1;
    if (base == 0 && corners[count].uv_line) {
        dio_error(reader->load->report, reader->place,
                  "this polygon has texverts for both corner 0 (line %d) and corner %u (line %d): count from "
                  "0 or from 1",
                  corners[0].uv_line, count, corners[count].uv_line);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const dio_3do_corner *corner = &corners[base + i];
        if (!corner->uv_line) {
            dio_error(reader->load->report, reader->place,
                      "corner %u of this polygon has no texvert: give one for every corner, or for none",
                      base + i);
            return;
        }
        watch_for_texels(reader, corner);
        reader->mesh->uvs.items[polygon->first_corner + i] =
            corner->in_texels ? glms_vec2_div(corner->uv, image_size(reader)) : corner->uv;
    }
}

static void finish_colours(dio_3do_reader *reader) {
    const dio_polygon *polygon = &reader->polygon;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        dio_pixel given = reader->corners.items[i + 1].colour;
        reader->mesh->colours.items[polygon->first_corner + i] = given ? given : polygon->colour;
    }
}

void dio_3do_finish_polygon(dio_3do_reader *reader) {
    dio_polygon *polygon = &reader->polygon;
    if (polygon->corner_count) {
        polygon->surface = dio_3do_surface_index(reader);
        DIO_PUSH(reader->mesh->polygons, *polygon);
        if (polygon->has)
            dio_mesh_extend_corners(reader->mesh, polygon->has);
        if (polygon->has & DIO_HAS_UVS)
            finish_uvs(reader);
        if (polygon->has & DIO_HAS_COLOURS)
            finish_colours(reader);
    }
    if (reader->has_own_style)
        dio_surface_release(&reader->style.surface);
    reader->has_own_style = false;
    reader->said = 0;
    reader->corners.count = 0;
}

static void begin_polygon(dio_3do_reader *reader) {
    dio_3do_finish_polygon(reader);
    reader->place = dio_field_place(&reader->tokens, 0);
    reader->polygon = (dio_polygon){.first_corner = (uint32_t)reader->mesh->corners.count,
                                    .colour = reader->defaults.colour};
}

static bool take_vertices(dio_3do_reader *reader, long count) {
    dio_mesh *mesh = reader->mesh;
    if (mesh->corners.count + count > DIO_MAX_CORNERS)
        return dio_field_error(&reader->tokens, "a model may have %d corners at most", DIO_MAX_CORNERS);
    DIO_RESERVE(mesh->corners, mesh->corners.count + count);
    for (long i = 0, number; i < count; i++) {
        if (!dio_take_integer(&reader->tokens, "a vertex number", 0, INT_MAX, &number))
            return false;
        mesh->corners.items[mesh->corners.count + i] = (uint32_t)number;
    }
    mesh->corners.count += count;
    reader->polygon.corner_count = (uint32_t)count;
    return true;
}

static bool take_image(dio_3do_reader *reader) {
    dio_tokenizer *tokens = &reader->tokens;
    const char *name = dio_take_word(tokens, "an image");
    if (!dio_expect_line_end(tokens))
        return false;
    if (dio_means_no_image(name))
        return true;
    dio_texture *image = dio_3do_load_image(reader, name, dio_field_place(tokens, tokens->taken - 1));
    free(dio_surface_set(&style_to_edit(reader)->surface, dio_field_find(dio_surface_fields, "image"),
                         (dio_field_value){.texture = image}));
    dio_texture_release(image);
    note_said(reader, DIO_SURFACE_IMAGE);
    return image != NULL;
}

static size_t numbers_left(dio_tokenizer tokens) {
    size_t first = tokens.taken;
    while (dio_number_is_next(&tokens))
        tokens.taken++;
    return tokens.taken - first;
}

/* Whether what follows the count is that many fields and perhaps an image, which a stray number is not. */
static bool count_fits(const dio_tokenizer *tokens, size_t count) {
    if (dio_fields_left(tokens) <= count)
        return dio_fields_left(tokens) == count;
    dio_tokenizer ahead = *tokens;
    ahead.taken += count;
    return !dio_number_is_next(&ahead) ||
           (dio_fields_left(&ahead) == 1 && dio_means_no_image(dio_peek_word(&ahead)));
}

bool dio_3do_poly(dio_3do_reader *reader) {
    dio_tokenizer *tokens = &reader->tokens;
    begin_polygon(reader);
    long count;
    if (!dio_take_integer(tokens, "the number of corners", 0, INT_MAX, &count))
        return false;
    if (count < 3)
        return dio_field_error(tokens,
                               "a polygon has 3 corners or more, and that count comes first: write 'poly %s'",
                               tokens->usage);
    if (!count_fits(tokens, count))
        return dio_field_error(tokens, "this says %ld corners, but %zu vertex numbers follow", count,
                               numbers_left(*tokens));
    return take_vertices(reader, count) && (!dio_fields_left(tokens) || take_image(reader));
}

bool dio_3do_line(dio_3do_reader *reader) {
    begin_polygon(reader);
    return take_vertices(reader, 2) && dio_expect_line_end(&reader->tokens);
}

bool dio_3do_point(dio_3do_reader *reader) {
    begin_polygon(reader);
    return take_vertices(reader, 1) && dio_expect_line_end(&reader->tokens);
}

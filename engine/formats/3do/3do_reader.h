/* 3do_reader.h: the state of reading one .3do file.
 *
 * read_3do.c takes the commands and the vertices. 3do_polygons.c takes each polygon with the lines
 * that belong to it, and adds it to the mesh when the next begins. 3do_surfaces.c finds its image
 * and its surface. */
#pragma once
#include "base/names.h"
#include "formats/common/surface_commands.h"
#include "formats/formats.h"

/* What the lines so far say of one polygon; before the first, of all of them. */
typedef struct dio_3do_style {
    dio_surface surface; /* kept; it never gives a colour, which goes with the polygon */
    dio_pixel colour;
    long slot;
    dio_place slot_place; /* of its `texture` line; line 0 if it has none */
} dio_3do_style;

typedef struct dio_3do_corner {
    dio_pixel colour; /* 0 until given */
    vec2s uv;
    int uv_line; /* 0 until given */
    bool in_texels;
} dio_3do_corner;

typedef struct dio_3do_reader {
    dio_load *load;
    const dio_source *source;
    dio_tokenizer tokens;
    dio_mesh *mesh;
    DIO_ARRAY(dio_dvec3) places; /* the mesh's positions, as read */
    DIO_ARRAY(vec3s) norms;
    bool in_texels, has_texunits_line, has_shade_line;

    dio_3do_style defaults;
    uint32_t plain_surface; /* of polygons that add nothing to the defaults, or DIO_NOT_FOUND */

    /* The polygon being read, whose corners are already in the mesh, numbered as in the file. */
    dio_place place;     /* line 0 before the first */
    dio_polygon polygon; /* no corners if its line was faulty */
    bool has_own_style;
    dio_3do_style style;
    dio_field_set said;                /* DIO_GIVEN bits */
    DIO_ARRAY(dio_3do_corner) corners; /* empty, or by their numbers in the file, from 0 to n */

    dio_names *image_numbers;
    DIO_ARRAY(dio_texture *) images; /* NULL where one could not be read */
    dio_names *complaints;           /* those that are made once a file */
    uint32_t *surface_slots;         /* a hash table of the mesh's surfaces, each index plus 1 */
    size_t surface_slot_count;
} dio_3do_reader;

/* Each takes the rest of its line. */
bool dio_3do_poly(dio_3do_reader *reader);
bool dio_3do_line(dio_3do_reader *reader);
bool dio_3do_point(dio_3do_reader *reader);
bool dio_3do_colour(dio_3do_reader *reader);
bool dio_3do_texture(dio_3do_reader *reader);
bool dio_3do_texvert(dio_3do_reader *reader);
bool dio_3do_surface_command(dio_3do_reader *reader, const dio_field_spec *command);

void dio_3do_finish_polygon(dio_3do_reader *reader);

/* A dio_texture_source's `load`, for a reader. */
dio_texture *dio_3do_load_image(void *context, const char *name, dio_place place);
/* The mesh's surface for the polygon being finished, added if it is new. */
uint32_t dio_3do_surface_index(dio_3do_reader *reader);
/* True the first time that it is asked about a topic. */
bool dio_3do_is_news(dio_3do_reader *reader, const char *topic);

/* read_gl_header.c: VIEW3DS's OpenGL export: C source with the tables and draw calls, and a .gl of vertices.
 *
 * People edit these headers, so the calls are followed in order, as OpenGL would, and all else is passed
 * over. */
#include "formats/common/reading.h"
#include "formats/common/tokenizer.h"
#include "formats/view3ds/view3ds.h"

#include <ctype.h>
#include <string.h>

typedef struct header_reader {
    dio_load *load;
    const dio_source *source;
    const char *text, *at; /* without comments */
    dio_mesh *mesh;

    DIO_ARRAY(double) materials, numbers;
    DIO_ARRAY(uint32_t) indices;
    dio_gl_corners corners;
    double vertex_floats;
    char *vertex_file;

    vec4s diffuse;
    bool culls, is_clockwise;
} header_reader;

static char *without_comments(const char *text) {
    char *copy = dio_string_copy(text);
    for (char *at = copy; *(at += strcspn(at, "\"/"));) {
        char *end = at + 1;
        if (*at == '"') {
            end += strcspn(end, "\"\n");
            at = end + (*end == '"');
            continue;
        }
        if (*end == '/')
            end += strcspn(end, "\n");
        else if (*end == '*')
            end = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
        for (bool is_comment = end > at + 1; at < end; at++)
            if (is_comment && *at != '\n')
                *at = ' ';
    }
    return copy;
}

static bool fail(header_reader *r, const char *cause) {
    return dio_error(r->load->report, dio_place_in(r->source, r->source->data + (r->at - r->text)), "%s",
                     cause);
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '.' ||
           (length && isdigit((unsigned char)*at) && tolower(at[length - 1]) == 'e' && at[length] &&
            strchr("+-", at[length])))
        length++;
    return length;
}

static char peek(header_reader *r) {
    return *(r->at += strspn(r->at, " \t\n"));
}

/* A sum of products, up to a comma or an unmatched bracket. Names count as 0, so that `&TABLE[12]` and
 * `TABLE + 12` are both 12. */
static double take_value(header_reader *r) {
    double sum = 0, term = 0;
    char sign = '+';
    for (int depth = 0; peek(r) && !strchr(",;{}", *r->at) && (depth || !strchr(")]", *r->at));) {
        size_t length = word_length(r->at);
        if (!length) {
            depth += *r->at == '(' || *r->at == '[' ? 1 : *r->at == ')' || *r->at == ']' ? -1 : 0;
            if (strchr("+-*", *r->at))
                sign = *r->at;
            r->at++;
            continue;
        }
        char word[64] = {0};
        size_t kept = DIO_MIN(length, sizeof word - 1);
        memcpy(word, r->at, kept - (strchr("fFuU", r->at[kept - 1]) != NULL));
        double value = 0;
        if (!dio_parse_number(word, &value))
            value = 0;
        sum += sign == '*' ? 0 : term;
        term = sign == '*' ? term * value : sign == '-' ? -value : value;
        sign = '+';
        r->at += length;
    }
    return sum + term;
}

/* After a table's name: if this is where it is declared, reads its size and its initialiser. */
static bool read_declaration(header_reader *r, double *size) {
    r->numbers.count = 0;
    if (peek(r) != '[')
        return false;
    r->at++;
    *size = take_value(r);
    r->at += peek(r) == ']';
    if (peek(r) != '=')
        return peek(r) == ';';
    r->at++;
    for (char before = '{'; peek(r) == before; before = ',') {
        r->at++;
        if (peek(r) != '}')
            DIO_ARENA_PUSH(r->load->arena, r->numbers, take_value(r));
    }
    return r->numbers.count;
}

static void read_table(header_reader *r, const char *name) {
    double size;
    if (!read_declaration(r, &size))
        return;
    if (strncmp(name, "GL3DS_VERTEX_", 13) == 0) {
        r->vertex_floats = size;
    } else if (strncmp(name, "GL3DS_MATERIAL_", 15) == 0) {
        r->materials.count = 0;
        DIO_EACH (number, r->numbers)
            DIO_ARENA_PUSH(r->load->arena, r->materials, *number);
    } else if (strncmp(name, "GL3DS_INDEX_", 12) == 0) {
        r->indices.count = 0;
        DIO_EACH (number, r->numbers)
            DIO_ARENA_PUSH(r->load->arena, r->indices,
                           *number >= 0 && *number < UINT32_MAX ? (uint32_t)*number : UINT32_MAX);
    }
}

/* The .gl named in the fopen call, wherever it now is, or else the one named like the header. */
static bool read_vertices(header_reader *r) {
    dio_load *load = r->load;
    const dio_file *user = r->source->file;
    char *own = dio_arena_format(r->load->arena, "/%.*sgl", (int)strlen(user->path) - 1, user->path);
    const dio_file *file = r->vertex_file ? dio_find_foreign_file(load->files, user, r->vertex_file) : NULL;
    if (!file && !(file = dio_find_foreign_file(load->files, user, own)))
        dio_refuse(load, r->source, "its vertices are in '%s', which was not found",
                   r->vertex_file ? r->vertex_file : own + 1);
    dio_bytes bytes;
    if (!file || !dio_load_bytes(load, file, &bytes))
        return false;
    bool ok =
        (double)bytes.size >= r->vertex_floats * sizeof(float) && bytes.size % sizeof(dio_gl_vertex) == 0;
    if (!ok)
        dio_error(load->report, DIO_IN_FILE(file->name),
                  "cut short: its header needs %.0f bytes, but it has %zu", r->vertex_floats * sizeof(float),
                  bytes.size);
    else if (!(ok = dio_gl_read_vertices(dio_cursor_over(bytes.data, bytes.size), r->mesh, &r->corners)))
        dio_error(load->report, DIO_IN_FILE(file->name), "a vertex's position is not a finite number");
    return ok;
}

typedef struct argument {
    const char *text;
    double value;
} argument;

static bool is_word(const char *at, const char *word) {
    return word_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

static bool draw(header_reader *r, const argument *arguments) {
    bool is_strip = is_word(arguments[0].text, "GL_TRIANGLE_STRIP");
    double count = arguments[1].value, first = arguments[3].value;
    if (!is_strip && !is_word(arguments[0].text, "GL_TRIANGLES"))
        return fail(r, "only GL_TRIANGLES and GL_TRIANGLE_STRIP are read");
    if (!(count >= 0 && first >= 0 && first + count <= (double)r->indices.count))
        return fail(r, "this call draws past the end of the index table");
    if ((double)r->mesh->corners.count + 3 * count > DIO_MAX_CORNERS)
        return fail(r, "this call takes the model past the limit on corners");
    if (count < 3)
        return true;
    if (!r->corners.count && !read_vertices(r))
        return false;

    dio_surface surface = dio_imported_surface();
    if (r->culls)
        dio_give_winding(&surface, DIO_WINDING_CCW);
    if (r->diffuse.w < 1)
        dio_give_blend(&surface, DIO_BLEND_ALPHA, r->diffuse.w);
    const dio_surface *last = r->mesh->surfaces.count ? &DIO_LAST(r->mesh->surfaces) : NULL;
    if (!last || last->given != surface.given || last->opacity != surface.opacity)
        dio_mesh_add_surface(r->mesh, &surface);
    dio_polygon polygon = {.surface = (uint32_t)r->mesh->surfaces.count - 1,
                           .colour = dio_pixel_from(glms_vec3(r->diffuse), 1)};
    return dio_gl_add_triangles(r->mesh, polygon, &r->corners, r->indices.items + (size_t)first,
                                (size_t)count, is_strip, r->is_clockwise) ||
           fail(r, "this call draws a vertex that the .gl file does not have");
}

static bool set_diffuse(header_reader *r, double first) {
    if (!(first >= 0 && first + 4 <= (double)r->materials.count))
        return fail(r, "this call reads past the end of the material table");
    for (size_t i = 0; i < 4; i++)
        r->diffuse.raw[i] = (float)fmin(fmax(r->materials.items[(size_t)first + i], 0), 1);
    return true;
}

static bool read_call(header_reader *r, const char *name) {
    argument arguments[4] = {{"", 0}, {"", 0}, {"", 0}, {"", 0}};
    for (size_t i = 0; i < DIO_COUNT(arguments) && peek(r) == (i ? ',' : '('); i++) {
        r->at++;
        peek(r);
        arguments[i].text = r->at;
        arguments[i].value = take_value(r);
    }
    const char *first = arguments[0].text;
    if (peek(r) != ')')
        return true;
    if (is_word(name, "glDrawElements"))
        return draw(r, arguments);
    if (is_word(name, "glMaterialfv") &&
        (is_word(arguments[1].text, "GL_DIFFUSE") || is_word(arguments[1].text, "GL_AMBIENT_AND_DIFFUSE")))
        return strncmp(arguments[2].text + strspn(arguments[2].text, "&( "), "GL3DS_", 6) != 0 ||
               set_diffuse(r, arguments[2].value);
    if (is_word(name, "glFrontFace"))
        r->is_clockwise = is_word(first, "GL_CW");
    else if (is_word(first, "GL_CULL_FACE"))
        r->culls = is_word(name, "glEnable");
    return true;
}

static void read_string(header_reader *r) {
    int length = (int)strcspn(++r->at, "\"\n");
    if (!r->vertex_file && length > 3 && strncasecmp(r->at + length - 3, ".gl", 3) == 0)
        r->vertex_file = dio_arena_format(r->load->arena, "%.*s", length, r->at);
    r->at += length + (r->at[length] == '"');
}

static bool read_header(header_reader *r) {
    if (!strstr(r->text, "GL3DS_INDEX_"))
        return dio_refuse(r->load, r->source, "not a VIEW3DS export: it has no GL3DS_INDEX_ table");
    long open_braces = 0;
    for (const char *at = r->text; *at; at++)
        open_braces += (*at == '{') - (*at == '}');
    if (open_braces > 0)
        return dio_refuse(r->load, r->source, "cut short: it ends inside a table or a function");
    while (peek(r)) {
        const char *word = r->at;
        if (*word == '"') {
            read_string(r);
            continue;
        }
        r->at += DIO_MAX(word_length(word), 1);
        if (strncmp(word, "GL3DS_", 6) == 0)
            read_table(r, word);
        else if (strncmp(word, "gl", 2) == 0 && !read_call(r, word))
            return false;
    }
    return r->mesh->polygons.count ||
           dio_refuse(r->load, r->source, "it has no glDrawElements call that draws");
}

dio_model *dio_read_gl_header(dio_load *load, const dio_source *source) {
    char *text = dio_arena_adopt(load->arena, without_comments(source->data));
    header_reader r = {.load = load,
                       .source = source,
                       .text = text,
                       .at = text,
                       .mesh = dio_mesh_create(),
                       .diffuse = {{1, 1, 1, 1}}};
    bool ok = read_header(&r);
    DIO_FREE(r.corners);
    return dio_model_if(ok, dio_model_from_mesh(r.mesh));
}

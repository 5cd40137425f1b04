/* read_obj.c: Wavefront OBJ with its MTL files.
 *
 * assimp skips, without a word, any line that is indented or has a number it does not expect, which
 * shifts every later index. So each line is checked here and written again in its plainest form. */
#include "formats/assimp/import.h"

#include "formats/tokenizer.h"

#include <string.h>

enum { POSITIONS, UVS, NORMALS };

typedef struct obj_mender {
    dio_import *import;
    dio_place place;
    const char *at;
    DIO_ARRAY(char) word;
    long counts[3];
    dio_face_note note;
    bool has_elements, has_colours;
    dio_names libraries, materials;
} obj_mender;

static void skip_blanks(obj_mender *m) {
    for (m->at += strspn(m->at, " \t"); m->at[0] == '\\' && m->at[1] == '\n'; m->at += strspn(m->at, " \t")) {
        m->place.excerpt = m->at += 2; /* the line goes on below */
        m->place.line++;
    }
    m->place.column = (int)(m->at - m->place.excerpt) + 1;
}

static char *take(obj_mender *m, size_t length) {
    DIO_RESIZE(m->word, length + 1);
    memcpy(m->word.items, m->at, length);
    m->word.items[length] = '\0';
    m->at += length;
    return length ? m->word.items : NULL;
}

/* Both give NULL at the end of the line. What they return lasts until the next call. */
static char *next_word(obj_mender *m) {
    skip_blanks(m);
    return take(m, strcspn(m->at, " \t\n#\\"));
}

static char *rest_of_line(obj_mender *m) {
    skip_blanks(m);
    size_t length = strcspn(m->at, "\n");
    while (length && strchr(" \t", m->at[length - 1]))
        length--;
    return take(m, length);
}

/* assimp does not take ".5", "+1" or "1.e5" for numbers, but most need no respelling, which is slow. */
static void write_number(FILE *out, const char *word, double value) {
    size_t length = strlen(word);
    fputc(' ', out);
    if (length < 16 && word[word[0] == '-'] != '.' && strspn(word, "-.0123456789") == length)
        fputs(word, out);
    else
        fprintf(out, "%.9g", value);
}

static int words_left(obj_mender *m) {
    const char *at = m->at;
    dio_place place = m->place;
    int count = 0;
    while (count < 8 && next_word(m))
        count++;
    m->at = at;
    m->place = place;
    return count;
}

static bool mend_numbers(obj_mender *m, int list) {
    static const struct {
        const char *keyword, *usage;
        unsigned counts; /* bit n: n numbers are allowed */
    } lists[] = {{"v", "x y z, and perhaps w or r g b", 1 << 3 | 1 << 4 | 1 << 6 | 1 << 7},
                 {"vt", "u v", 1 << 1 | 1 << 2 | 1 << 3},
                 {"vn", "x y z", 1 << 3}};
    int count = words_left(m);
    if (!(lists[list].counts >> count & 1))
        return dio_error(m->import->load->report, m->place, "expected '%s %s', but found %d numbers",
                         lists[list].keyword, lists[list].usage, count);
    FILE *out = m->import->mended;
    fputs(lists[list].keyword, out);
    for (int i = 0; i < (count >= 6 ? 6 : DIO_MIN(count, 3)); i++) {
        char *word = next_word(m), *comma = strchr(word, ',');
        if (comma && comma[1]) /* nothing else in this format uses one, so it is a decimal comma */
            *comma = '.';
        double value;
        if (dio_parse_number(word, &value) && isfinite((float)value))
            write_number(out, word, value);
        else if (list != POSITIONS && (strcasestr(word, "nan") || strcasestr(word, "in")))
            fputs(" 0", out); /* as exporters write for a face with no area */
        else
            return dio_error(m->import->load->report, m->place, "'%s' is not a finite number", word);
    }
    if (list == UVS && count == 1)
        fputs(" 0", out);
    if (list == POSITIONS && m->has_colours && count < 6) /* assimp needs one for all or for none */
        fputs(" 1 1 1", out);
    fputc('\n', out);
    m->counts[list]++;
    return true;
}

/* One of 1, 1/2, 1//3 and 1/2/3. A negative index counts back from the latest. */
static bool mend_reference(obj_mender *m, const char *word) {
    static const char *const nouns[] = {"vertex", "texture coordinate", "normal"};
    long indices[3] = {0};
    char *at = (char *)word;
    for (int list = POSITIONS; list <= NORMALS && (list == POSITIONS || (*at == '/' && at++)); list++) {
        char *start = at;
        long index = strtol(start, &at, 10);
        if (list != POSITIONS && (at == start || !m->counts[list]))
            continue;
        if (at == start)
            break;
        indices[list] = index < 0 ? m->counts[list] + 1 + index : index;
        if (indices[list] < 1 || indices[list] > m->counts[list])
            return dio_error(m->import->load->report, m->place, "%s %ld does not exist (%ld defined, from 1)",
                             nouns[list], index, m->counts[list]);
    }
    if (*at || !indices[POSITIONS])
        return dio_error(m->import->load->report, m->place, "'%s' is not a corner such as 1, 1/2 or 1/2/3",
                         word);
    FILE *out = m->import->mended;
    fprintf(out, indices[UVS] ? " %ld/%ld" : " %ld", indices[POSITIONS], indices[UVS]);
    if (indices[NORMALS])
        fprintf(out, indices[UVS] ? "/%ld" : "//%ld", indices[NORMALS]);
    return true;
}

static bool mend_element(obj_mender *m, char kind) {
    fputc(kind, m->import->mended);
    int count = 0, least = kind == 'f' ? 3 : kind == 'l' ? 2 : 1;
    for (const char *word; (word = next_word(m)); count++)
        if (!mend_reference(m, word))
            return false;
    fputc('\n', m->import->mended);
    if (kind == 'f')
        DIO_PUSH(m->import->notes, m->note);
    m->has_elements = true;
    return count >= least || dio_error(m->import->load->report, m->place,
                                       "'%c' needs at least %d corners, but has %d", kind, least, count);
}

static void note_materials(obj_mender *m, const char *text) {
    obj_mender library = {.at = text};
    for (; library.at; library.at = strchr(library.at, '\n')) {
        library.place.excerpt = library.at += *library.at == '\n';
        const char *word = next_word(&library);
        if (word && !strcmp(word, "newmtl") && (word = rest_of_line(&library)))
            dio_names_set(&m->materials, word, 0);
    }
    DIO_FREE(library.word);
}

static bool add_library(obj_mender *m, const char *name) {
    dio_load *load = m->import->load;
    const dio_file *file = dio_find_foreign_file(load->files, m->import->source->file, name);
    if (!file || dio_names_get(&m->libraries, file->path) != DIO_NOT_FOUND)
        return file != NULL;
    dio_names_set(&m->libraries, file->path, 0);
    dio_bytes text;
    text.data = (uint8_t *)dio_files_read_text(load->files, file, &text.size, load->report);
    if (text.data) {
        note_materials(m, (const char *)text.data);
        fprintf(m->import->mended, "mtllib " DIO_SIDE_FILE "\n", dio_import_side_file(m->import, text));
    }
    return true;
}

/* The line may hold one name with spaces in it, or several names; the model may have been renamed. */
static void add_libraries(obj_mender *m, char *names) {
    if (add_library(m, names))
        return;
    const char *path = m->import->source->file->path;
    char *own = dio_format("/%.*smtl", (int)strlen(path) - 3, path), *state, *copy = dio_string_copy(names);
    bool found = false;
    for (char *name = strtok_r(copy, " \t\"", &state); name; name = strtok_r(NULL, " \t\"", &state))
        found |= add_library(m, name);
    if (!found && !add_library(m, own))
        dio_warning(m->import->load->report, m->place,
                    "materials '%s': not found; the model is drawn in grey", names);
    free(own);
    free(copy);
}

static void use_material(obj_mender *m, const char *name) {
    if (name && m->libraries.count && dio_names_get(&m->materials, name) == DIO_NOT_FOUND) {
        dio_warning(m->import->load->report, m->place, "no material named '%s'; it is drawn in grey", name);
        dio_names_set(&m->materials, name, 0);
    }
    if (name && m->libraries.count)
        fprintf(m->import->mended, "usemtl %s\n", name);
}

static bool mend_line(obj_mender *m) {
    const char *keyword = next_word(m);
    if (!keyword)
        return true;
    if (!strcmp(keyword, "v") || !strcmp(keyword, "vt") || !strcmp(keyword, "vn"))
        return mend_numbers(m, keyword[1] == 't' ? UVS : keyword[1] == 'n' ? NORMALS : POSITIONS);
    if (!keyword[1] && strchr("flp", keyword[0]))
        return mend_element(m, keyword[0]);
    if (!strcmp(keyword, "surf") || !strcmp(keyword, "curv"))
        return dio_error(m->import->load->report, m->place,
                         "free-form curves and surfaces are not read: export the model as polygons");
    /* Other statements are passed over, but a mistyped vertex would shift every later index. */
    if (strspn(keyword, "abcdefghijklmnopqrstuvwxyz_") < (strchr("ogs", keyword[0]) ? 1u : 2u))
        return dio_error(m->import->load->report, m->place,
                         "'%s' is not an OBJ statement such as v, vt, vn or f", keyword);
    if (!strcmp(keyword, "usemtl")) {
        use_material(m, rest_of_line(m));
    } else if (!strcmp(keyword, "s") && (keyword = next_word(m))) {
        m->note.smoothing = DIO_SMOOTH_BY_NUMBER;
        m->note.groups = strcmp(keyword, "on") ? (uint32_t)strtoul(keyword, NULL, 10) : 1;
    }
    return true;
}

/* Libraries may be named after their materials are used. */
static bool survey_line(obj_mender *m) {
    char *word = next_word(m);
    if (word && !strcmp(word, "v"))
        m->has_colours = m->has_colours || words_left(m) >= 6;
    else if (word && !strcmp(word, "mtllib") && (word = rest_of_line(m)))
        add_libraries(m, word);
    return true;
}

static bool for_each_line(obj_mender *m, bool (*visit)(obj_mender *m)) {
    m->place = DIO_IN_FILE(m->import->source->file->name);
    for (m->at = m->import->source->data; *m->at; m->at += *m->at == '\n') {
        m->place.line++;
        m->place.excerpt = m->at;
        if (!visit(m))
            return false;
        m->at += strcspn(m->at, "\n");
    }
    return true;
}

static bool mend_obj(dio_import *import) {
    obj_mender m = {.import = import};
    size_t earlier_errors = import->load->report->errors;
    /* Groups and objects are left out, which keeps the faces in the order of the notes. */
    fputs("# assimp refuses a file of under 16 bytes\no all\n", import->mended);
    bool ok =
        for_each_line(&m, survey_line) && for_each_line(&m, mend_line) &&
        (m.has_elements || dio_refuse(import->load, import->source, "it holds no faces, lines or points"));
    DIO_FREE(m.word);
    dio_names_free(&m.libraries);
    dio_names_free(&m.materials);
    return ok && import->load->report->errors == earlier_errors;
}

dio_model *dio_read_obj(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_OBJ, mend_obj);
}

/* read_obj.c: Wavefront OBJ with its MTL files.
 *
 * assimp skips, without a word, any line that is indented or has a number it does not expect, which
 * shifts every later index. So each line is checked here and written again in its plainest form. */
#include "formats/obj/obj_lines.h"

#include <string.h>

#define PADDING "# assimp refuses a very short file\n"

enum { POSITIONS, UVS, NORMALS };

typedef struct obj_mender {
    dio_import *import;
    dio_obj_lines lines;
    long counts[3];
    dio_face_note note;
    bool has_elements, has_colours;
    dio_names libraries, materials;
} obj_mender;

/* assimp does not take ".5", "+1" or "1.e5" for numbers, but most need no respelling, which is slow. */
static void write_number(FILE *out, const char *word, double value) {
    size_t length = strlen(word);
    putc_unlocked(' ', out);
    if (length < 16 && word[word[0] == '-'] != '.' && strspn(word, "-.0123456789") == length)
        fputs_unlocked(word, out);
    else
        fprintf(out, "%.9g", value);
}

static bool mend_numbers(obj_mender *m, int list) {
    static const struct {
        const char *keyword, *usage;
        unsigned counts; /* bit n: n numbers are allowed */
    } lists[] = {{"v", "x y z, and perhaps w or r g b", 1 << 3 | 1 << 4 | 1 << 6 | 1 << 7},
                 {"vt", "u v", 1 << 1 | 1 << 2 | 1 << 3},
                 {"vn", "x y z", 1 << 3}};
    int count = dio_obj_words_left(&m->lines);
    if (!(lists[list].counts >> count & 1))
        return dio_error(m->import->load->report, m->lines.place, "expected '%s %s', but found %d numbers",
                         lists[list].keyword, lists[list].usage, count);
    FILE *out = m->import->mended;
    fputs_unlocked(lists[list].keyword, out);
    for (int i = 0; i < (count >= 6 ? 6 : DIO_MIN(count, 3)); i++) {
        double value;
        if (dio_obj_take_number(&m->lines, &value)) {
            write_number(out, m->lines.word.items, value);
            continue;
        }
        const char *word = dio_obj_next_word(&m->lines);
        if (list != POSITIONS && (strcasestr(word, "nan") || strcasestr(word, "in")))
            fputs_unlocked(" 0", out); /* as exporters write for a face with no area */
        else
            return dio_error(m->import->load->report, m->lines.place, "'%s' is not a finite number", word);
    }
    if (list == UVS && count == 1)
        fputs_unlocked(" 0", out);
    if (list == POSITIONS && m->has_colours && count < 6) /* assimp needs one for all or for none */
        fputs_unlocked(" 1 1 1", out);
    putc_unlocked('\n', out);
    m->counts[list]++;
    return true;
}

/* As strtol, which most need not trouble. */
static long take_index(char **at) {
    long index = 0;
    char *end = *at;
    while (*end >= '0' && *end <= '9' && index <= INT32_MAX)
        index = 10 * index + (*end++ - '0');
    if (end == *at || index > INT32_MAX)
        return strtol(*at, at, 10);
    *at = end;
    return index;
}

/* One of 1, 1/2, 1//3 and 1/2/3. A negative index counts back from the latest. */
static bool mend_reference(obj_mender *m, const char *word) {
    static const char *const nouns[] = {"vertex", "texture coordinate", "normal"};
    long indices[3] = {0};
    char *at = (char *)word;
    bool is_plain = true; /* as most are, and then it is copied, which is far quicker than printing */
    for (int list = POSITIONS; list <= NORMALS && (list == POSITIONS || (*at == '/' && at++)); list++) {
        char *start = at;
        long index = take_index(&at);
        is_plain &=
            at == start ? list == UVS && *at == '/' : *start >= '1' && *start <= '9' && m->counts[list];
        if (list != POSITIONS && (at == start || !m->counts[list]))
            continue;
        if (at == start)
            break;
        indices[list] = index < 0 ? m->counts[list] + 1 + index : index;
        if (indices[list] < 1 || indices[list] > m->counts[list])
            return dio_error(m->import->load->report, m->lines.place,
                             "%s %ld does not exist (%ld defined, from 1)", nouns[list], index,
                             m->counts[list]);
    }
    if (*at || !indices[POSITIONS])
        return dio_error(m->import->load->report, m->lines.place,
                         "'%s' is not a corner such as 1, 1/2 or 1/2/3", word);
    FILE *out = m->import->mended;
    if (is_plain) {
        putc_unlocked(' ', out);
        fputs_unlocked(word, out);
        return true;
    }
    fprintf(out, indices[UVS] ? " %ld/%ld" : " %ld", indices[POSITIONS], indices[UVS]);
    if (indices[NORMALS])
        fprintf(out, indices[UVS] ? "/%ld" : "//%ld", indices[NORMALS]);
    return true;
}

static bool mend_element(obj_mender *m, char kind) {
    putc_unlocked(kind, m->import->mended);
    int count = 0, least = kind == 'f' ? 3 : kind == 'l' ? 2 : 1;
    for (const char *word; (word = dio_obj_next_word(&m->lines)); count++)
        if (!mend_reference(m, word))
            return false;
    putc_unlocked('\n', m->import->mended);
    if (kind == 'f')
        DIO_PUSH(m->import->notes, m->note);
    m->has_elements = true;
    return count >= least || dio_error(m->import->load->report, m->lines.place,
                                       "'%c' needs at least %d corners, but has %d", kind, least, count);
}

static bool add_library(obj_mender *m, const char *name) {
    dio_load *load = m->import->load;
    const dio_file *file = dio_find_foreign_file(load->files, m->import->source->file, name);
    if (!file || dio_names_get(&m->libraries, file->path) != DIO_NOT_FOUND)
        return file != NULL;
    dio_names_set(&m->libraries, file->path, 0);
    char *text = dio_files_read_text(load->files, file, NULL, load->report), *mended = NULL;
    size_t size = 0;
    FILE *out = text ? open_memstream(&mended, &size) : NULL;
    if (out) {
        dio_obj_lines lines = dio_obj_lines_open(file->name, text);
        fputs_unlocked(PADDING, out);
        dio_mend_mtl(m->import, &lines, &m->materials, out);
        fclose(out);
        DIO_FREE(lines.word);
        fprintf(m->import->mended, "mtllib " DIO_SIDE_FILE "\n",
                dio_import_side_file(m->import, (dio_bytes){(uint8_t *)mended, size}));
    }
    free(text);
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
        dio_warning(m->import->load->report, m->lines.place,
                    "materials '%s': not found; the model is drawn in grey", names);
    free(own);
    free(copy);
}

static void use_material(obj_mender *m, const char *name) {
    enum { UNKNOWN = INT32_MAX }; /* assimp makes up a grey material for a name that it does not know */
    if (!m->libraries.count)
        return;
    uint32_t number = dio_names_get(&m->materials, name ? name : "");
    if (number == DIO_NOT_FOUND && name) {
        dio_warning(m->import->load->report, m->lines.place, "no material named '%s'; it is drawn in grey",
                    name);
        dio_names_set(&m->materials, name, UNKNOWN);
    }
    fprintf(m->import->mended, "usemtl %u\n", DIO_MIN(number, UNKNOWN));
}

static bool mend_line(obj_mender *m) {
    const char *keyword = dio_obj_next_word(&m->lines);
    if (!keyword)
        return true;
    if (!strcmp(keyword, "v") || !strcmp(keyword, "vt") || !strcmp(keyword, "vn"))
        return mend_numbers(m, keyword[1] == 't' ? UVS : keyword[1] == 'n' ? NORMALS : POSITIONS);
    if (!keyword[1] && strchr("flp", keyword[0]))
        return mend_element(m, keyword[0]);
    if (!strcmp(keyword, "surf") || !strcmp(keyword, "curv"))
        return dio_error(m->import->load->report, m->lines.place,
                         "free-form curves and surfaces are not read: export the model as polygons");
    /* Other statements are passed over, but a mistyped vertex would shift every later index. */
    if (strspn(keyword, "abcdefghijklmnopqrstuvwxyz_") < (strchr("ogs", keyword[0]) ? 1u : 2u))
        return dio_error(m->import->load->report, m->lines.place,
                         "'%s' is not an OBJ statement such as v, vt, vn or f", keyword);
    if (!strcmp(keyword, "usemtl")) {
        use_material(m, dio_obj_rest_of_line(&m->lines));
    } else if (!strcmp(keyword, "s") && (keyword = dio_obj_next_word(&m->lines))) {
        m->note.smoothing = DIO_SMOOTH_BY_NUMBER;
        m->note.groups = strcmp(keyword, "on") ? (uint32_t)strtoul(keyword, NULL, 10) : 1;
    }
    return true;
}

/* Libraries may be named after their materials are used. */
static bool survey_line(obj_mender *m) {
    char *word = dio_obj_next_word(&m->lines);
    if (word && !strcmp(word, "v"))
        m->has_colours = m->has_colours || dio_obj_words_left(&m->lines) >= 6;
    else if (word && !strcmp(word, "mtllib") && (word = dio_obj_rest_of_line(&m->lines)))
        add_libraries(m, word);
    return true;
}

static bool for_each_line(obj_mender *m, bool (*visit)(obj_mender *m)) {
    m->lines = dio_obj_lines_open(m->import->source->file->name, m->import->source->data);
    bool ok = true;
    while (ok && dio_obj_next_line(&m->lines))
        ok = visit(m);
    DIO_FREE(m->lines.word);
    return ok;
}

static bool mend_obj(dio_import *import) {
    obj_mender m = {.import = import};
    size_t earlier_errors = import->load->report->errors;
    /* Groups and objects are left out, which keeps the faces in the order of the notes. */
    fputs_unlocked(PADDING "o all\n", import->mended);
    for_each_line(&m, survey_line);
    use_material(&m, NULL); /* or assimp would start with the last one defined */
    bool ok =
        dio_import_check_count(import, import->image_placements.count, "materials") &&
        for_each_line(&m, mend_line) &&
        (m.has_elements || dio_refuse(import->load, import->source, "it holds no faces, lines or points"));

    dio_names_free(&m.libraries);
    dio_names_free(&m.materials);
    return ok && import->load->report->errors == earlier_errors;
}

dio_model *dio_read_obj(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_OBJ, mend_obj);
}

/* save_files.c: writing a model and the files that go with it: all of them, or none. */
#include "formats/common/writing.h"

#include "base/names.h"
#include "files/inputs.h"
#include "files/output.h"
#include "files/path.h"
#include "image/image.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

typedef struct saved_texture {
    const dio_texture *texture;
    const char *name;
} saved_texture;

struct dio_save_state {
    int folder_length; /* of the path, with its last slash */
    DIO_ARRAY(dio_output *) outputs;
    dio_names names;
    DIO_ARRAY(saved_texture) textures;
};

bool dio_save_refuse(dio_save *save, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dio_report_add(save->report, true, DIO_IN_FILE(save->path), format, arguments);
    va_end(arguments);
    return false;
}

static char *stem_of(const char *path) {
    const char *base = dio_path_leaf(path), *dot = strrchr(base, '.');
    return dio_format("%.*s", (int)(dot ? (size_t)(dot - base) : strlen(base)), base);
}

char *dio_save_identifier(const char *path) {
    char *stem = stem_of(path);
    for (unsigned char *c = (unsigned char *)stem; *c; c++)
        if (*c > 127 || !isalnum(*c))
            *c = '_';
    if (*stem)
        return stem;
    free(stem);
    return dio_string_copy("model");
}

static char *path_beside(const dio_save *save, const char *name) {
    return dio_format("%.*s%s", save->state->folder_length, save->path, name);
}

static FILE *open_beside(dio_save *save, const char *name) {
    char *path = path_beside(save, name);
    dio_output *output = dio_output_open(path, save->report);
    free(path);
    if (output)
        DIO_PUSH(save->state->outputs, output);
    return output ? dio_output_stream(output) : NULL;
}

FILE *dio_save_companion(dio_save *save, const char *extension, const char **name) {
    char *stem = stem_of(save->path), *wanted = dio_format("%s.%s", stem, extension);
    for (char *c = wanted; *c; c++) /* it will be quoted on one line of the model's file */
        if (iscntrl((unsigned char)*c) || strchr("\"\\?", *c))
            *c = '_';
    *name = dio_names_set(&save->state->names, wanted, 0);
    free(stem);
    free(wanted);
    return open_beside(save, *name);
}

/* The user named only the model, so an image never replaces a file that differs from it. */
static bool is_free_for(const dio_save *save, const char *name, dio_bytes png) {
    char *path = path_beside(save, name);
    FILE *file = fopen(path, "rb");
    bool is_free = file || errno != EACCES;
    free(path);
    for (size_t i = 0; file && is_free && i <= png.size; i++)
        is_free = getc(file) == (i < png.size ? png.data[i] : EOF);
    if (file)
        fclose(file);
    return is_free && dio_names_get(&save->state->names, name) == DIO_NOT_FOUND;
}

const char *dio_save_texture(dio_save *save, const dio_texture *texture) {
    DIO_EACH (saved, save->state->textures)
        if (saved->texture == texture)
            return saved->name;
    dio_bytes png = dio_image_encode_png(dio_texture_image(texture), texture->has_alpha, NULL);
    char *stem = dio_save_identifier(texture->name ? texture->name : save->path);
    char *wanted = dio_format("%s.png", stem);
    for (int number = 2; !is_free_for(save, wanted, png); number++) {
        free(wanted);
        wanted = dio_format("%s-%d.png", stem, number);
    }
    const char *name = dio_names_set(&save->state->names, wanted, 0);
    char *path = path_beside(save, name);
    bool is_there = dio_inputs_include(path); /* the image that was read, with these very bytes */
    FILE *stream = is_there ? NULL : open_beside(save, name);
    if (stream)
        fwrite(png.data, 1, png.size, stream);
    if (stream || is_there)
        DIO_PUSH(save->state->textures, (saved_texture){texture, name});
    free(path);
    free(png.data);
    free(stem);
    free(wanted);
    return stream || is_there ? name : NULL;
}

/* A full disk shows when flushing, before any file has its name. The model itself is named last. */
static bool finish_outputs(dio_save *save, bool ok) {
    struct dio_save_state *state = save->state;
    DIO_EACH (output, state->outputs)
        if (ok && (fflush(dio_output_stream(*output)) != 0 || ferror(dio_output_stream(*output)))) {
            ok = dio_output_commit(*output, save->report);
            *output = NULL;
        }
    for (size_t i = state->outputs.count; i--;) {
        if (ok && state->outputs.items[i])
            ok = dio_output_commit(state->outputs.items[i], save->report);
        else
            dio_output_abandon(state->outputs.items[i]);
    }
    return ok;
}

FILE *dio_save_begin(dio_save *save) {
    save->state = DIO_NEW(struct dio_save_state, 1);
    save->state->folder_length = (int)(dio_path_leaf(save->path) - save->path);
    return open_beside(save, dio_path_leaf(save->path));
}

bool dio_save_end(dio_save *save, bool ok) {
    ok = finish_outputs(save, ok && !(save->strict && save->report->warnings));
    DIO_FREE(save->state->outputs);
    DIO_FREE(save->state->textures);
    dio_names_free(&save->state->names);
    free(save->state);
    save->state = NULL;
    return ok;
}

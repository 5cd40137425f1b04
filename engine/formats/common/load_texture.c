/* load_texture.c: the images that models name, and finding them when the name came from another machine. */
#include "formats/common/reading.h"

#include "files/path.h"
#include "image/image.h"

#include <string.h>
#include <strings.h>

dio_texture *dio_load_texture(dio_load *load, const dio_file *file) {
    if (load->cached_texture)
        return load->cached_texture(load->cache, file, load->wants_raw_images, load->report);
    dio_bytes bytes;
    if (!dio_files_read(load->files, file, &bytes, load->report))
        return NULL;
    dio_image image;
    bool ok = (load->wants_raw_images ? dio_image_decode_raw : dio_image_decode)(
        bytes.data, bytes.size, file->name, &image, load->report);
    free(bytes.data);
    if (!ok)
        return NULL;
    dio_texture *texture = dio_texture_create(image, file->path);
    free(image.pixels);
    return texture;
}

const dio_file *dio_find_foreign_file(dio_files *files, const dio_file *user, const char *name) {
    const dio_file *file = dio_files_find(files, user, name);
    for (const char *slash; !file && (slash = strpbrk(name, "/\\:"));)
        file = dio_files_find(files, user, name = slash + 1);
    char *in_folder = dio_format("textures/%s", name);
    if (!file)
        file = dio_files_find(files, user, in_folder);
    free(in_folder);
    return file;
}

static const char *const image_extensions[] = {"tga", "png", "jpg", "jpeg", "bmp", "pcx", "webp"};

/* Images are often converted after the model that names them was saved. */
static const dio_file *find_by_stem(dio_files *files, const dio_file *user, const char *name) {
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot && !strpbrk(dot, "/\\") ? (size_t)(dot - name) : strlen(name));
    const dio_file *file = NULL;
    for (size_t i = 0; !file && i < DIO_COUNT(image_extensions); i++) {
        char *candidate = dio_format("%.*s.%s", stem, name, image_extensions[i]);
        file = dio_find_foreign_file(files, user, candidate);
        free(candidate);
    }
    return file;
}

/* 3D Studio keeps only the first twelve characters of a name. */
static const dio_file *find_by_prefix(dio_files *files, const dio_file *user, const char *name) {
    if (strlen(name) != 12 || strchr(name, '.') || strcmp(user->extension, "3ds") != 0)
        return NULL;
    char *folder = dio_path_folder(user->path);
    const dio_file *file = NULL;
    for (size_t i = 0; !file && i < DIO_COUNT(image_extensions); i++) {
        dio_file_list list = dio_files_list(files, folder, image_extensions[i]);
        DIO_EACH (candidate, list)
            if (!file && strncasecmp(dio_path_leaf((*candidate)->path), name, 12) == 0)
                file = *candidate;
        DIO_FREE(list);
    }
    free(folder);
    return file;
}

/* Many materials may name one image. */
static void warn_once(dio_report *report, const dio_file *model, const char *name, const char *cause) {
    char *message = dio_format("texture '%s': %s; its material is drawn without it", name, cause);
    bool said = false;
    DIO_EACH (earlier, report->diagnostics)
        said |= earlier->file && !strcmp(earlier->file, model->name) && !strcmp(earlier->message, message);
    if (!said)
        dio_warning(report, DIO_IN_FILE(model->name), "%s", message);
    free(message);
}

dio_texture *dio_load_foreign_texture(dio_load *load, const dio_source *source, const char *name) {
    enum { LONGEST_NAME = 1024 };
    const dio_file *user = source->file, *file = NULL;
    if (strlen(name) <= LONGEST_NAME && !(file = dio_find_foreign_file(load->files, user, name)) &&
        !(file = find_by_stem(load->files, user, name)))
        file = find_by_prefix(load->files, user, name);

    dio_report problems = {0};
    dio_load lenient = *load;
    lenient.report = &problems;
    dio_texture *texture = file ? dio_load_texture(&lenient, file) : NULL;
    if (!texture)
        warn_once(load->report, user, name,
                  problems.errors ? DIO_LAST(problems.diagnostics).message : "not found");
    dio_report_clear(&problems);
    return texture;
}

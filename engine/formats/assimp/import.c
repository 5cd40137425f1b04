/* import.c: the call into assimp, and the files in memory that it is allowed to open. */
#include "files/path.h"
#include "formats/assimp/conversion.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <string.h>

static const char *const main_names[] = {"main.obj", "main.3ds", "main.ase", "main.gltf"};

typedef struct memory_file {
    struct aiFile file;
    const uint8_t *data;
    size_t size, at;
} memory_file;

static size_t file_read(struct aiFile *file, char *buffer, size_t size, size_t count) {
    memory_file *m = (memory_file *)file;
    count = size ? DIO_MIN(count, (m->size - m->at) / size) : 0;
    memcpy(buffer, m->data + m->at, size * count);
    m->at += size * count;
    return count;
}

static size_t file_tell(struct aiFile *file) {
    return ((memory_file *)file)->at;
}

static size_t file_size(struct aiFile *file) {
    return ((memory_file *)file)->size;
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    memory_file *m = (memory_file *)file;
    size_t at = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? m->at : m->size);
    if (at > m->size)
        return aiReturn_FAILURE;
    m->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *file_open(struct aiFileIO *io, const char *path, const char *mode) {
    const dio_import *import = (const dio_import *)io->UserData;
    const char *name = dio_path_leaf(path);
    dio_bytes bytes = {(uint8_t *)import->mended_data, import->mended_size};
    if (strcmp(name, main_names[import->dialect]) != 0) {
        const dio_bytes *side = dio_import_find_side_file(import, name);
        if (!side)
            return NULL;
        bytes = *side;
    }
    memory_file *m = DIO_NEW(memory_file, 1);
    m->file = (struct aiFile){
        .ReadProc = file_read, .TellProc = file_tell, .FileSizeProc = file_size, .SeekProc = file_seek};
    m->data = bytes.data;
    m->size = bytes.size;
    return &m->file;
}

static void file_close(struct aiFileIO *io, struct aiFile *file) {
    free(file);
}

/* Faces of a glTF file that name vertices it lacks are mentioned only in the log. */
static void watch_log(const char *message, char *dropped_faces) { // NOLINT(readability-non-const-parameter)
    if (strstr(message, "out-of-range indices") || strstr(message, "vertices were dropped"))
        *dropped_faces = true;
}

static bool run_assimp(dio_import *import) {
    struct aiFileIO io = {file_open, file_close, (aiUserData)import};
    char dropped_faces = false;
    struct aiLogStream log = {watch_log, &dropped_faces};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_ASE_RECONSTRUCT_NORMALS, 0);
    aiAttachLogStream(&log);
    const struct aiScene *scene =
        aiImportFileExWithProperties(main_names[import->dialect], 0, &io, properties);
    aiDetachLogStream(&log);
    aiReleasePropertyStore(properties);

    bool ok = false;
    if (dropped_faces)
        dio_refuse(import->load, import->source, "some of its faces use vertices that it does not have");
    else if (!scene)
        dio_refuse(import->load, import->source, "cannot be read: %s", aiGetErrorString());
    else
        ok = dio_convert_scene(import, scene);
    aiReleaseImport(scene);
    return ok;
}

dio_model *dio_import_model(dio_load *load, const dio_source *source, dio_dialect dialect,
                            bool (*mend)(dio_import *import)) {
    dio_import import = {.load = load, .source = source, .dialect = dialect, .model = dio_model_create()};
    import.mended = open_memstream(&import.mended_data, &import.mended_size);
    bool mended = import.mended && mend(&import);
    if (!import.mended || (ferror(import.mended) | fclose(import.mended)))
        mended = dio_refuse(load, source, "out of memory");
    bool ok = mended && run_assimp(&import);

    free(import.mended_data);
    DIO_EACH (side, import.side_files)
        free(side->data);
    DIO_EACH (node, import.nodes)
        free(node->joint.name);
    DIO_FREE(import.side_files);
    DIO_FREE(import.nodes);
    DIO_FREE(import.notes);
    DIO_FREE(import.image_placements);
    return dio_model_if(ok, import.model);
}

size_t dio_import_side_file(dio_import *import, dio_bytes bytes) {
    DIO_PUSH(import->side_files, bytes);
    return import->side_files.count - 1;
}

const dio_bytes *dio_import_find_side_file(const dio_import *import, const char *name) {
    size_t side = strncmp(name, "side", 4) == 0 ? strtoul(name + 4, NULL, 10) : SIZE_MAX;
    return side < import->side_files.count ? &import->side_files.items[side] : NULL;
}

static int compare_notes(const void *first, const void *second) {
    const dio_face_note *a = first, *b = second;
    if (a->material != b->material)
        return a->material < b->material ? -1 : 1;
    return (a->face > b->face) - (a->face < b->face);
}

void dio_import_sort_notes(dio_import *import, size_t first) {
    if (first < import->notes.count)
        qsort(import->notes.items + first, import->notes.count - first, sizeof(dio_face_note), compare_notes);
}

bool dio_import_check_count(dio_import *import, size_t count, const char *what) {
    return count <= DIO_MAX_IMPORT_OBJECTS ||
           dio_refuse(import->load, import->source, "it has more %s than the limit of %d", what,
                      DIO_MAX_IMPORT_OBJECTS);
}

bool dio_import_check_finite(dio_import *import, const float *numbers, size_t count, const char *what) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            return dio_refuse(import->load, import->source, "%s is not a finite number", what);
    return true;
}

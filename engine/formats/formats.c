/* formats.c: the table of formats, and loading through it. */
#include "formats/formats.h"

#include "files/path.h"
#include "files/text.h"
#include "formats/common/pairs.h"
#include "formats/common/reading.h"
#include "formats/common/writing.h"

#include <string.h>
#include <strings.h>

#ifdef DIO_WITHOUT_ASSIMP
dio_model *dio_read_with_assimp(dio_load *load, const dio_source *source) {
    dio_refuse(load, source,
               "Diorama for Windows does not read .%s files: convert the model to .glb, with Blender or with "
               "'diorama convert' on Linux",
               source->file->extension);
    return NULL;
}
#endif

/* Two games share the extension. */
static dio_model *read_mdl(dio_load *load, const dio_source *source) {
    if (strncmp(source->data, "IDST", 4) == 0)
        return dio_read_halflife(load, source);
    if (strncmp(source->data, "IDPO", 4) == 0)
        return dio_read_quake(load, source);
    if (strncmp(source->data, "IDSQ", 4) == 0)
        dio_refuse(load, source,
                   "this holds only sequences: open the Half-Life model of the same name, "
                   "without the number");
    else
        dio_refuse(load, source, "not a Half-Life or Quake model: it starts with neither IDST nor IDPO");
    return NULL;
}

static const dio_model_format formats[] = {
    {"3do", .is_text = true, .read = dio_read_3do, .write = dio_write_3do, .winds_either_way = true},
    {"obj", .is_text = true, .read = dio_read_obj, .write = dio_write_obj},
    {"plg", .is_text = true, .read = dio_read_plg, .write = dio_write_plg, .winds_either_way = true},
    {"plx", .is_text = true, .read = dio_read_plg, .write = dio_write_plg, .winds_either_way = true},
    {"vo", .read = dio_read_vo, .write = dio_write_vo, .winds_either_way = true},
    {"gvo", .read = dio_read_vo, .write = dio_write_vo, .winds_either_way = true},
    {"bmf", .read = dio_read_bmf, .write = dio_write_bmf, .takes_strips = true},
    {"h", .is_text = true, .read = dio_read_gl_header, .write = dio_write_gl_header, .takes_strips = true},
    {"3ds", .read = dio_read_3ds},
    {"ase", .is_text = true, .read = dio_read_ase},
    {"gltf", .is_text = true, .read = dio_read_gltf},
    {"glb", .read = dio_read_glb, .holds_scenes = true},
    {"fbx", .read = dio_read_with_assimp},
    {"dae", .is_text = true, .read = dio_read_with_assimp},
    {"stl", .read = dio_read_with_assimp},
    {"ply", .read = dio_read_with_assimp},
    {"3mf", .read = dio_read_with_assimp},
    {"mdl", .read = read_mdl},
    {"bsp", .read = dio_read_bsp},
    {"gl", .refusal = "a .gl file holds only vertices: open the .h that was exported with it"},
    {"p3d", .refusal = "the layout of PocketGL's compiled .P3d files is not public: open the ASE export "
                       "that this one was made from"},
};

const dio_model_format *dio_model_format_of(const char *name) {
    for (size_t i = 0; i < DIO_COUNT(formats); i++)
        if (strcasecmp(dio_path_extension(name), formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

bool dio_is_model_name(const char *name) {
    return dio_model_format_of(name) != NULL;
}

char *dio_model_extensions(bool written) {
    char *list = dio_string_copy("");
    for (size_t i = 0; i < DIO_COUNT(formats); i++) {
        if (written ? !formats[i].write && !formats[i].holds_scenes : !formats[i].read)
            continue;
        char *longer = dio_format("%s%s.%s", list, *list ? ", " : "", formats[i].extension);
        free(list);
        list = longer;
    }
    return list;
}

static char *read_whole(dio_load *load, const dio_model_format *format, dio_source *source) {
    dio_bytes bytes;
    if (!dio_files_read(load->files, source->file, &bytes, load->report))
        return NULL;
    source->size = bytes.size;
    if (!format->is_text)
        return (char *)bytes.data;
    /* Some exporters write out a string's terminator too. */
    if (bytes.size && !bytes.data[bytes.size - 1] && strlen((char *)bytes.data) == bytes.size - 1)
        bytes.size--;
    return dio_text_decode(bytes, source->file->name, &source->size, load->report);
}

static void side_pairs(dio_model *model, const dio_model_format *format) {
    if (model->map || model->skins.count || format->read == read_mdl)
        return;
    DIO_EACH (part, model->parts)
        if (part == model->parts.items || part->mesh != part[-1].mesh)
            dio_mesh_side_pairs(part->mesh, format->read == dio_read_3do ? DIO_WINDING_CW : DIO_WINDING_CCW);
}

dio_model *dio_model_load(dio_load *load, const dio_file *file) {
    dio_source source = {.file = file};
    const dio_model_format *format = dio_model_format_of(file->path);
    if (!format) {
        char *known = dio_model_extensions(false);
        dio_refuse(load, &source, "not a model: its name should end in one of %s", known);
        free(known);
        return NULL;
    }
    if (!format->read) {
        dio_refuse(load, &source, "%s", format->refusal);
        return NULL;
    }
    dio_arena arena = {0};
    load->arena = &arena;
    source.data = dio_arena_adopt(&arena, read_whole(load, format, &source));
    dio_model *model = source.data ? format->read(load, &source) : NULL;
    dio_arena_clear(&arena);
    load->arena = NULL;
    load->wants_raw_images = false;
    if (!model)
        return NULL;
    side_pairs(model, format);
    model->winds_either_way = format->winds_either_way;
    dio_model_measure(model);
    return model;
}

/* read_gltf.c: glTF 2, as JSON or as GLB. */
#include "formats/gltf/gltf.h"

#include "formats/common/cursor.h"
#include "formats/gltf/gltf_staging.h"

#include <string.h>

/* Those that are read, and those that do not change how a model looks. */
static const char *const accepted_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",

    "AGI_articulations",
    "AGI_stk_metadata",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "FB_geometry_metadata",
    "FB_ngon_encoding",
    "GODOT_single_root",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_lod",
};

static bool is_accepted(const char *extension) {
    for (size_t i = 0; i < DIO_COUNT(accepted_extensions); i++)
        if (!strcmp(extension, accepted_extensions[i]))
            return true;
    return false;
}

static bool check_features(dio_gltf *gltf) {
    const char *version = dio_gltf_text(json_object_get(gltf->document, "asset"), "version");
    if (strncmp(version, "2.", 2) != 0)
        return DIO_GLTF_REFUSE(gltf, "only glTF 2 is read, and its version is '%s'", version);
    DIO_GLTF_EACH (extension, gltf->document, "extensionsRequired") {
        const char *name = json_string_value(extension);
        if (name && !is_accepted(name))
            return DIO_GLTF_REFUSE(
                gltf, "it needs the extension %s, which is not read: %s", name,
                strcmp(name, "KHR_texture_basisu")
                    ? "export it again without"
                    : "turn its textures into PNG with 'gltf-transform ktxdecompress IN OUT'");
    }
    DIO_GLTF_EACH (extension, gltf->document, "extensionsUsed") {
        const char *name = json_string_value(extension);
        if (name && !is_accepted(name))
            DIO_IMPORT_WARN(gltf->import,
                            "the extension %s is not read, so the model may not look as it should", name);
    }
    return true;
}

/* Variants become the skins after the first. */
static bool read_names(dio_gltf *gltf) {
    enum { MOST_VARIED_SURFACES = 1000000 };
    dio_model *model = gltf->import->model;
    DIO_GLTF_EACH (material, gltf->document, "materials")
        DIO_PUSH(model->material_names, dio_string_copy(dio_gltf_text(material, "name")));
    const json_t *variation = dio_gltf_extension(gltf->document, "KHR_materials_variants");
    gltf->variant_count = dio_gltf_count(variation, "variants");
    size_t primitives = 0;
    DIO_GLTF_EACH (node, gltf->document, "nodes")
        primitives += dio_gltf_count(dio_gltf_item(gltf->document, "meshes", node, "mesh"), "primitives");
    if (gltf->variant_count * primitives > MOST_VARIED_SURFACES)
        return DIO_GLTF_REFUSE(gltf, "its variants times its primitives pass the limit of %d",
                               MOST_VARIED_SURFACES);
    if (gltf->variant_count)
        DIO_PUSH(model->skins, (dio_skin){.frame_count = 1});
    DIO_GLTF_EACH (variant, variation, "variants")
        DIO_PUSH(model->skins, (dio_skin){.name = dio_string_copy(dio_gltf_text(variant, "name")),
                                          .first_frame = (uint32_t)variant_index + 1,
                                          .frame_count = 1});
    return dio_import_check_count(gltf->import, model->material_names.count, "materials");
}

/* What marks a file as one of our own. */
static void read_signature(dio_gltf *gltf) {
    dio_model *model = gltf->import->model;
    const json_t *staging = json_object_get(json_object_get(gltf->document, "extras"), "diorama");
    gltf->holds_srgb = !strcmp(dio_gltf_text(json_object_get(gltf->document, "asset"), "generator"),
                               DIO_GLTF_FIRST_GENERATOR);
    model->is_classic = gltf->holds_srgb || !strcmp(dio_gltf_text(staging, "lighting"), "classic");
    model->staging = json_is_object(staging) ? json_dumps(staging, JSON_COMPACT) : NULL;
}

static void release_document(void *document) {
    json_decref(document);
}

static bool read_document(dio_import *import, const char *text, size_t length, dio_gltf_bytes chunk) {
    json_error_t fault;
    json_t *document = json_loadb(text, length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!document)
        return dio_error(import->load->report,
                         (dio_place){import->source->file->name, fault.line, fault.column, NULL},
                         "not valid JSON: %s", fault.text);
    dio_gltf gltf = {import, import->arena, dio_arena_defer(import->arena, release_document, document),
                     .chunk = chunk};
    gltf.buffers = DIO_GLTF_NEW(&gltf, dio_gltf_bytes, "buffers");
    gltf.views = DIO_GLTF_NEW(&gltf, dio_gltf_bytes, "bufferViews");
    gltf.accessors = DIO_GLTF_NEW(&gltf, dio_gltf_array, "accessors");
    gltf.index_accessors = DIO_GLTF_NEW(&gltf, dio_gltf_array, "accessors");
    gltf.materials =
        dio_arena_allocate(gltf.arena, dio_gltf_count(document, "materials") + 1, sizeof *gltf.materials);
    gltf.first_weights = DIO_GLTF_NEW(&gltf, uint32_t, "nodes");
    read_signature(&gltf);
    return check_features(&gltf) && read_names(&gltf) && dio_gltf_read_buffers(&gltf) &&
           dio_gltf_read_images(&gltf) && dio_gltf_read_nodes(&gltf) && dio_gltf_read_clips(&gltf);
}

static bool read_text(dio_import *import) {
    return read_document(import, import->source->data, import->source->size, (dio_gltf_bytes){0});
}

static dio_cursor take_chunk(dio_cursor *file) {
    uint32_t length = dio_cursor_u32(file);
    dio_cursor_u32(file); /* its type, which its place already tells */
    return dio_cursor_section(file, length, 1);
}

static bool read_binary(dio_import *import) {
    const dio_source *source = import->source;
    if (strncmp(source->data, "glTF", 4) != 0)
        return DIO_IMPORT_REFUSE(import, "not a GLB file: it does not start with 'glTF'");
    dio_cursor file = dio_cursor_over(source->data, source->size);
    dio_cursor_seek(&file, 4);
    uint32_t version = dio_cursor_u32(&file), length = dio_cursor_u32(&file);
    dio_cursor json = take_chunk(&file);
    dio_cursor binary = file.at < length ? take_chunk(&file) : dio_cursor_over("", 0);
    if (version == 1)
        return DIO_IMPORT_REFUSE(import, "only glTF 2 is read, and its version is '1'");
    if (file.overrun || length > source->size)
        return DIO_IMPORT_REFUSE(import, "cut short: it ends at byte %zu, inside a chunk", source->size);
    return read_document(import, (const char *)json.data, strnlen((const char *)json.data, json.size),
                         (dio_gltf_bytes){binary.data, binary.size});
}

dio_model *dio_read_gltf(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, read_text);
}

dio_model *dio_read_glb(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, read_binary);
}

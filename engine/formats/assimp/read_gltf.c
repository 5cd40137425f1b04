/* read_gltf.c: glTF 2, as JSON or as GLB. assimp is given JSON, with its buffers as side files. */
#include "formats/assimp/gltf_check.h"

#include "formats/cursor.h"

#include <ctype.h>
#include <string.h>

/* For the caller to free. */
static char *decode_uri(const char *uri) {
    char *name = dio_string_copy(uri), *out = name;
    for (; *uri; uri++) {
        bool escaped = uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *out++ = escaped ? (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri;
        uri += escaped ? 2 : 0;
    }
    *out = '\0';
    return name;
}

static bool is_inline(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

static bool read_buffer(dio_import *import, const char *uri, dio_bytes *bytes) {
    dio_load *load = import->load;
    const dio_file *user = import->source->file;
    char *name = decode_uri(uri);
    const dio_file *file = dio_files_require(load->files, user, name, DIO_IN_FILE(user->name), load->report);
    free(name);
    return file && dio_files_read(load->files, file, bytes, load->report);
}

/* Adds each buffer's length to `total`. The first may be a GLB's own chunk. */
static bool gather_buffers(dio_import *import, json_t *document, dio_cursor chunk, double *total) {
    dio_names sides = {0};
    bool ok = true;
    DIO_GLTF_EACH (buffer, document, "buffers") {
        const char *uri = dio_gltf_text(buffer, "uri");
        size_t size = strlen(uri) * 3 / 4;
        if (ok && !is_inline(uri)) {
            uint32_t side = dio_names_get(&sides, uri);
            if (side == DIO_NOT_FOUND) {
                dio_bytes bytes = {*uri ? NULL : dio_duplicate(chunk.data, chunk.size),
                                   *uri ? 0 : chunk.size};
                ok = !*uri || read_buffer(import, uri, &bytes);
                dio_names_set(&sides, uri, side = (uint32_t)dio_import_side_file(import, bytes));
            }
            size = import->side_files.items[side].size;
            json_object_set_new(buffer, "uri", json_sprintf(DIO_SIDE_FILE, (size_t)side));
        }
        double declared = dio_gltf_number(buffer, "byteLength");
        *total += declared;
        if (ok && (declared > (double)size || *total > DIO_MAX_FILE_BYTES))
            ok = dio_refuse(import->load, import->source,
                            "buffer %zu is cut short: it declares %.0f bytes, but has %zu", buffer_index,
                            declared, size);
    }
    dio_names_free(&sides);
    return ok;
}

/* Appends to one of the document's lists, and returns the item's index. */
static json_int_t append(json_t *document, const char *list, json_t *item) {
    json_array_append_new(json_object_get(document, list), item);
    return (json_int_t)json_array_size(json_object_get(document, list)) - 1;
}

/* A skin may leave out matrices that are all the identity, but assimp needs them. */
static void supply_bind_matrices(dio_import *import, json_t *document) {
    enum { FLOAT = 5126 };
    DIO_GLTF_EACH (skin, document, "skins") {
        json_int_t count = (json_int_t)json_array_size(json_object_get(skin, "joints"));
        if (!count || json_object_get(skin, "inverseBindMatrices"))
            continue;
        mat4s *matrices = DIO_NEW(mat4s, count);
        glms_mat4_identity_array(matrices, count);
        json_int_t size = count * (json_int_t)sizeof *matrices;
        json_t *uri =
            json_sprintf(DIO_SIDE_FILE, dio_import_side_file(import, (dio_bytes){(uint8_t *)matrices, size}));
        json_int_t buffer = append(document, "buffers", json_pack("{so sI}", "uri", uri, "byteLength", size));
        json_int_t view =
            append(document, "bufferViews", json_pack("{sI sI}", "buffer", buffer, "byteLength", size));
        json_t *accessor = json_pack("{sI si sI ss}", "bufferView", view, "componentType", FLOAT, "count",
                                     count, "type", "MAT4");
        json_object_set_new(skin, "inverseBindMatrices",
                            json_integer(append(document, "accessors", accessor)));
    }
}

static void decode_image_names(json_t *document) {
    DIO_GLTF_EACH (image, document, "images") {
        const char *uri = dio_gltf_text(image, "uri");
        if (!*uri || is_inline(uri))
            continue;
        char *name = decode_uri(uri);
        json_object_set_new(image, "uri", json_string(name));
        free(name);
    }
}

/* assimp ties bones and tracks to nodes by name, though names need not be there or differ. */
static void number_nodes(dio_import *import, json_t *document) {
    DIO_GLTF_EACH (node, document, "nodes") {
        DIO_PUSH(import->node_names, dio_string_copy(dio_gltf_text(node, "name")));
        json_object_set_new(node, "name", json_sprintf("%zu", node_index));
        json_object_del(node, "camera");
        json_object_del(node, "extensions");
    }
}

static void note_stepped_tracks(dio_import *import, json_t *document) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    DIO_GLTF_EACH (animation, document, "animations")
        DIO_GLTF_EACH (channel, animation, "channels") {
            const json_t *sampler = dio_gltf_item(animation, "samplers", json_object_get(channel, "sampler"));
            const json_t *target = json_object_get(channel, "target");
            const json_t *node = dio_gltf_item(document, "nodes", json_object_get(target, "node"));
            for (dio_track_kind kind = 0; kind < DIO_COUNT(paths); kind++) {
                if (strcmp(dio_gltf_text(sampler, "interpolation"), "STEP") != 0 ||
                    strcmp(dio_gltf_text(target, "path"), paths[kind]) != 0)
                    continue;
                char *label = dio_track_label(animation_index, dio_gltf_text(node, "name"), kind);
                dio_names_set(&import->stepped_tracks, label, 0);
                free(label);
            }
        }
}

static bool check_features(dio_import *import, json_t *document) {
    const char *version = dio_gltf_text(json_object_get(document, "asset"), "version");
    if (strncmp(version, "2.", 2) != 0)
        return dio_refuse(import->load, import->source, "only glTF 2 is read, and its version is '%s'",
                          version);
    DIO_GLTF_EACH (extension, document, "extensionsRequired") {
        const char *name = json_is_string(extension) ? json_string_value(extension) : "";
        if (strcmp(name, "KHR_draco_mesh_compression") != 0 && strncmp(name, "KHR_materials_", 14) != 0 &&
            strncmp(name, "KHR_lights_", 11) != 0 && !strstr(name, "_texture_"))
            return dio_refuse(import->load, import->source,
                              "it needs the extension %s, which is not read: export it again without", name);
    }
    return true;
}

static bool mend_document(dio_import *import, const char *text, size_t length, dio_cursor chunk) {
    json_error_t fault;
    json_t *document = json_loadb(text, length, 0, &fault);
    if (!document)
        return dio_error(import->load->report,
                         (dio_place){import->source->file->name, fault.line, fault.column, NULL},
                         "not valid JSON: %s", fault.text);
    double bytes = 0;
    bool ok = check_features(import, document) && gather_buffers(import, document, chunk, &bytes);
    if (ok)
        supply_bind_matrices(import, document);
    ok = ok && dio_gltf_check(import, document, bytes);
    if (ok) {
        decode_image_names(document);
        number_nodes(import, document);
        note_stepped_tracks(import, document);
        json_dumpf(document, import->mended, JSON_COMPACT);
    }
    json_decref(document);
    return ok;
}

static bool mend_gltf(dio_import *import) {
    return mend_document(import, import->source->data, import->source->size, dio_cursor_over("", 0));
}

static dio_cursor take_chunk(dio_cursor *file) {
    uint32_t length = dio_cursor_u32(file);
    dio_cursor_u32(file); /* its type, which its place already tells */
    return dio_cursor_section(file, length, 1);
}

static bool mend_glb(dio_import *import) {
    const dio_source *source = import->source;
    if (strncmp(source->data, "glTF", 4) != 0)
        return dio_refuse(import->load, source, "not a GLB file: it does not start with 'glTF'");
    dio_cursor file = dio_cursor_over(source->data, source->size);
    dio_cursor_seek(&file, 4);
    uint32_t version = dio_cursor_u32(&file), length = dio_cursor_u32(&file);
    dio_cursor json = take_chunk(&file);
    dio_cursor binary = file.at < length ? take_chunk(&file) : dio_cursor_over("", 0);
    if (version == 1)
        return dio_refuse(import->load, source, "only glTF 2 is read, and its version is '1'");
    if (file.overrun || length > source->size)
        return dio_refuse(import->load, source, "cut short: it ends at byte %zu, inside a chunk",
                          source->size);
    return mend_document(import, (const char *)json.data, strnlen((const char *)json.data, json.size),
                         binary);
}

dio_model *dio_read_gltf(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_GLTF, mend_gltf);
}

dio_model *dio_read_glb(dio_load *load, const dio_source *source) {
    return dio_import_model(load, source, DIO_IMPORT_GLTF, mend_glb);
}

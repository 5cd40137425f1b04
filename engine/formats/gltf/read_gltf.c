/* read_gltf.c: glTF 2, as JSON or as GLB. assimp is given JSON, with its buffers as side files. */
#include "formats/gltf/gltf.h"

#include "formats/common/cursor.h"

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

/* Stops at the first character that is no digit of base 64. */
static dio_bytes decode_inline(const char *uri) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256] = {0};
    for (uint8_t i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = i + 1;
    const uint8_t *at = (const uint8_t *)uri + strcspn(uri, ",");
    dio_bytes bytes = {DIO_NEW(uint8_t, strlen(uri)), 0};
    at += *at == ',';
    for (unsigned bits = 0, held = 0; values[*at]; at++) {
        bits = bits << 6 | (values[*at] - 1u);
        if ((held += 6) >= 8)
            bytes.data[bytes.size++] = (uint8_t)(bits >> (held -= 8));
    }
    return bytes;
}

static bool read_buffer(dio_import *import, const char *uri, dio_cursor chunk, dio_bytes *bytes) {
    if (!*uri || is_inline(uri)) {
        *bytes = *uri ? decode_inline(uri) : (dio_bytes){dio_duplicate(chunk.data, chunk.size), chunk.size};
        return true;
    }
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
        uint32_t side = dio_names_get(&sides, uri);
        if (side == DIO_NOT_FOUND) {
            dio_bytes bytes = {0};
            ok = ok && read_buffer(import, uri, chunk, &bytes);
            side = (uint32_t)dio_import_side_file(import, bytes);
            if (!is_inline(uri))
                dio_names_set(&sides, uri, side);
        }
        size_t size = import->side_files.items[side].size;
        json_object_set_new(buffer, "uri", json_sprintf(DIO_SIDE_FILE, (size_t)side));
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

/* A skin may leave out matrices that are all the identity, but assimp needs them. */
static void supply_bind_matrices(dio_import *import, json_t *document) {
    DIO_GLTF_EACH (skin, document, "skins") {
        json_int_t count = (json_int_t)json_array_size(json_object_get(skin, "joints"));
        if (!count || json_object_get(skin, "inverseBindMatrices"))
            continue;
        mat4s *matrices = DIO_NEW(mat4s, count);
        glms_mat4_identity_array(matrices, count);
        json_t *accessor = json_pack("{sI ss}", "count", count, "type", "MAT4");
        dio_gltf_store(import, document, accessor, (float *)matrices);
        json_object_set_new(skin, "inverseBindMatrices", dio_gltf_append(document, "accessors", accessor));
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

static bool lacks_subtype(const char *media_type) {
    size_t length = strcspn(media_type, ";,");
    return length > 0 && !memchr(media_type, '/', length);
}

/* assimp takes what follows the slash without looking for one first. */
static bool check_image_types(dio_import *import, json_t *document) {
    DIO_GLTF_EACH (image, document, "images") {
        const char *uri = dio_gltf_text(image, "uri"), *type = dio_gltf_text(image, "mimeType");
        if ((*type && !strchr(type, '/')) || (is_inline(uri) && lacks_subtype(uri + strlen("data:"))))
            return dio_refuse(import->load, import->source,
                              "an image has a media type that is not like image/png");
    }
    return true;
}

static bool check_features(dio_import *import, json_t *document) {
    const char *version = dio_gltf_text(json_object_get(document, "asset"), "version");
    if (strncmp(version, "2.", 2) != 0)
        return dio_refuse(import->load, import->source, "only glTF 2 is read, and its version is '%s'",
                          version);
    DIO_GLTF_EACH (extension, document, "extensionsRequired") {
        const char *name = json_is_string(extension) ? json_string_value(extension) : "";
        if (strcmp(name, "KHR_draco_mesh_compression") != 0 && strcmp(name, "KHR_mesh_quantization") != 0 &&
            strncmp(name, "KHR_materials_", 14) != 0 && strncmp(name, "KHR_lights_", 11) != 0 &&
            !strstr(name, "_texture_"))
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
    bool ok = check_features(import, document) && check_image_types(import, document) &&
              gather_buffers(import, document, chunk, &bytes);
    if (ok)
        supply_bind_matrices(import, document);
    ok = ok && dio_gltf_check(import, document, bytes) && dio_gltf_widen_attributes(import, document) &&
         dio_gltf_read_nodes(import, document);
    if (ok) {
        decode_image_names(document);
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

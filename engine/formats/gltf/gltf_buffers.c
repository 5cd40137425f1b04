/* gltf_buffers.c: the bytes behind a glTF document: buffers, and views of them, which meshopt may have
 * packed. */
#include "formats/common/meshopt.h"
#include "formats/gltf/gltf_meshopt.h"

#include <ctype.h>
#include <string.h>

const json_t *dio_gltf_require(dio_gltf *gltf, const char *list, const json_t *object, const char *key) {
    const json_t *item = dio_gltf_item(gltf->document, list, object, key);
    if (!item)
        DIO_GLTF_REFUSE(gltf, "a '%s' is missing, or is not the number of one of its %zu %s", key,
                        dio_gltf_count(gltf->document, list), list);
    return item;
}

bool dio_gltf_count_bytes(dio_gltf *gltf, double bytes) {
    return (gltf->unpacked_bytes += bytes) <= 2.0 * DIO_MAX_FILE_BYTES ||
           DIO_GLTF_REFUSE(gltf, "its data unpacks to more than the limit of 2 GiB");
}

char *dio_gltf_file_name(dio_gltf *gltf, const char *uri) {
    char *name = dio_arena_string(gltf->arena, uri), *out = name;
    for (; *uri; uri++) {
        bool escaped = uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *out++ = escaped ? (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri;
        uri += escaped ? 2 : 0;
    }
    *out = '\0';
    return name;
}

/* Stops at the first character that is no digit of base 64. */
dio_gltf_bytes dio_gltf_inline_data(dio_gltf *gltf, const char *uri) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (strncmp(uri, "data:", 5) != 0)
        return (dio_gltf_bytes){0};
    uint8_t values[256] = {0}, *data = DIO_ARENA_NEW(gltf->arena, uint8_t, strlen(uri)), *out = data;
    for (uint8_t i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = i + 1;
    const uint8_t *at = (const uint8_t *)uri + strcspn(uri, ",");
    at += *at == ',';
    for (unsigned bits = 0, held = 0; values[*at]; at++) {
        bits = bits << 6 | (values[*at] - 1u);
        if ((held += 6) >= 8)
            *out++ = (uint8_t)(bits >> (held -= 8));
    }
    return (dio_gltf_bytes){data, (size_t)(out - data)};
}

static bool read_buffer(dio_gltf *gltf, const char *uri, dio_gltf_bytes *buffer) {
    *buffer = *uri ? dio_gltf_inline_data(gltf, uri) : gltf->chunk;
    if (buffer->data || !*uri)
        return true;
    dio_load *load = gltf->import->load;
    const dio_file *user = gltf->import->source->file;
    const dio_file *file = dio_files_require(load->files, user, dio_gltf_file_name(gltf, uri),
                                             DIO_IN_FILE(user->name), load->report);
    dio_bytes bytes;
    if (!file || !dio_load_bytes(load, file, &bytes))
        return false;
    *buffer = (dio_gltf_bytes){bytes.data, bytes.size};
    return dio_gltf_count_bytes(gltf, (double)bytes.size);
}

static const json_t *packing_of(const json_t *object) {
    const json_t *packing = dio_gltf_extension(object, "KHR_meshopt_compression");
    return packing ? packing : dio_gltf_extension(object, "EXT_meshopt_compression");
}

bool dio_gltf_read_buffers(dio_gltf *gltf) {
    DIO_GLTF_EACH (json, gltf->document, "buffers") {
        const char *uri = dio_gltf_text(json, "uri");
        if (json_is_true(json_object_get(packing_of(json), "fallback")) || (!*uri && json_index > 0))
            continue; /* it only stands for what packed views unpack to */
        dio_gltf_bytes *buffer = &gltf->buffers[json_index];
        if (!read_buffer(gltf, uri, buffer))
            return false;
        size_t declared = dio_gltf_size(json, "byteLength", buffer->size);
        if (declared > buffer->size)
            return DIO_GLTF_REFUSE(gltf, "buffer %zu is cut short: it declares %zu bytes, but has %zu",
                                   json_index, declared, buffer->size);
        gltf->stored_bytes += (double)buffer->size;
    }
    return true;
}

/* `range` is a view, or its meshopt extension. */
static bool find_range(dio_gltf *gltf, const json_t *range, size_t view, dio_gltf_bytes *bytes) {
    if (!dio_gltf_require(gltf, "buffers", range, "buffer"))
        return false;
    dio_gltf_bytes buffer = gltf->buffers[dio_gltf_size(range, "buffer", 0)];
    size_t offset = dio_gltf_size(range, "byteOffset", 0), length = dio_gltf_size(range, "byteLength", 0);
    if (!buffer.data || offset + length > buffer.size)
        return DIO_GLTF_REFUSE(gltf, "buffer view %zu lies outside its buffer", view);
    *bytes = (dio_gltf_bytes){buffer.data + offset, length};
    return true;
}

static bool undo_filter(const char *filter, void *data, size_t count, size_t stride) {
    if (!strcmp(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
        dio_meshopt.meshopt_decodeFilterOct(data, count, stride);
    else if (!strcmp(filter, "QUATERNION") && stride == 8)
        dio_meshopt.meshopt_decodeFilterQuat(data, count, stride);
    else if (!strcmp(filter, "COLOR") && (stride == 4 || stride == 8))
        dio_gltf_undo_colour_filter(data, count, stride);
    else if (!strcmp(filter, "EXPONENTIAL"))
        dio_meshopt.meshopt_decodeFilterExp(data, count, stride);
    else
        return !*filter || !strcmp(filter, "NONE");
    return true;
}

/* The library asserts what is checked here. */
static bool decode(const json_t *packing, dio_gltf_bytes packed, void *out, size_t count, size_t stride) {
    const char *mode = dio_gltf_text(packing, "mode");
    if (!strcmp(mode, "ATTRIBUTES"))
        return stride % 4 == 0 && stride > 0 && stride <= 256 &&
               dio_gltf_unpack_attributes(packed, out, count, stride) &&
               undo_filter(dio_gltf_text(packing, "filter"), out, count, stride);
    if (stride != 2 && stride != 4)
        return false;
    if (!strcmp(mode, "TRIANGLES"))
        return count % 3 == 0 &&
               !dio_meshopt.meshopt_decodeIndexBuffer(out, count, stride, packed.data, packed.size);
    return !strcmp(mode, "INDICES") &&
           !dio_meshopt.meshopt_decodeIndexSequence(out, count, stride, packed.data, packed.size);
}

static bool unpack_view(dio_gltf *gltf, const json_t *packing, size_t view, dio_gltf_bytes *bytes) {
    size_t count = dio_gltf_size(packing, "count", 0), stride = dio_gltf_size(packing, "byteStride", 0);
    dio_gltf_bytes packed = {0};
    if (!find_range(gltf, packing, view, &packed) ||
        !dio_gltf_count_bytes(gltf, (double)count * (double)stride))
        return false;
    const char *failure = dio_meshopt_load();
    if (failure)
        return DIO_GLTF_REFUSE(gltf, "it is compressed, so %s", failure);
    uint8_t *data = DIO_ARENA_NEW(gltf->arena, uint8_t, count * stride);
    if (!decode(packing, packed, data, count, stride))
        return DIO_GLTF_REFUSE(gltf, "the meshopt data of buffer view %zu is damaged", view);
    *bytes = (dio_gltf_bytes){data, count * stride};
    return true;
}

bool dio_gltf_view(dio_gltf *gltf, const json_t *object, dio_gltf_bytes *bytes) {
    const json_t *view = dio_gltf_require(gltf, "bufferViews", object, "bufferView");
    if (!view)
        return false;
    size_t number = dio_gltf_size(object, "bufferView", 0);
    const json_t *packing = packing_of(view);
    dio_gltf_bytes *kept = &gltf->views[number];
    bool ok = kept->data ||
              (packing ? unpack_view(gltf, packing, number, kept) : find_range(gltf, view, number, kept));
    *bytes = *kept;
    return ok;
}

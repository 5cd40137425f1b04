/* write_glb.c: one self-contained glTF 2 binary: a node, a mesh, and a primitive for each material. */
#include "formats/common/writing.h"

#include "asset/texture/srgb.h"
#include "formats/gltf/gltf_json.h"
#include "image/image.h"
#include "platform/libc.h"

#include <string.h>

enum {
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
};

typedef struct glb_writer {
    json_t *document;
    FILE *binary;
    DIO_ARRAY(const dio_texture *) images;
} glb_writer;

/* A view of all that has been written since `start`. */
static json_t *add_view(glb_writer *w, long start, int target) {
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength",
                             (json_int_t)(ftell(w->binary) - start));
    if (target)
        json_object_set_new(view, "target", json_integer(target));
    while (ftell(w->binary) % 4 > 0 && !ferror(w->binary))
        fputc(0, w->binary);
    return dio_gltf_append(w->document, "bufferViews", view);
}

static json_t *make_accessor(glb_writer *w, long start, int component, size_t count, const char *type) {
    return json_pack("{so si sI ss}", "bufferView",
                     add_view(w, start, component == DIO_GLTF_FLOAT ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER),
                     "componentType", component, "count", (json_int_t)count, "type", type);
}

static json_t *vector_of(vec3s v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

typedef enum { POSITION, NORMAL, UV, COLOUR } attribute;

static json_t *add_attribute(glb_writer *w, const dio_batch *batch, attribute which) {
    long start = ftell(w->binary);
    dio_box box = DIO_EMPTY_BOX;
    DIO_EACH (vertex, batch->vertices) {
        vec3s value = which == POSITION ? vertex->gl.position
                      : which == NORMAL ? vertex->gl.normal
                      : which == UV     ? dio_vec3(vertex->gl.uv.x, 1 - vertex->gl.uv.y, 0)
                                        : dio_linear_colour(dio_pixel_colour(vertex->colour));
        dio_put_floats(w->binary, value.raw, which == UV ? 2 : 3);
        box = dio_box_add(box, value);
    }
    json_t *accessor =
        make_accessor(w, start, DIO_GLTF_FLOAT, batch->vertices.count, which == UV ? "VEC2" : "VEC3");
    if (which == POSITION)
        json_object_update_new(accessor,
                               json_pack("{so so}", "min", vector_of(box.min), "max", vector_of(box.max)));
    return dio_gltf_append(w->document, "accessors", accessor);
}

static json_t *add_texture(glb_writer *w, const dio_texture *texture, const dio_surface *surface) {
    size_t image = 0;
    while (image < w->images.count && w->images.items[image] != texture)
        image++;
    if (image == w->images.count) {
        DIO_PUSH(w->images, texture);
        dio_bytes png = dio_image_encode_png(dio_texture_image(texture), texture->has_alpha, NULL);
        long start = ftell(w->binary);
        fwrite(png.data, 1, png.size, w->binary);
        free(png.data);
        json_decref(dio_gltf_append(
            w->document, "images",
            json_pack("{so ss}", "bufferView", add_view(w, start, 0), "mimeType", "image/png")));
    }
    int mode = surface->wrap == DIO_WRAP_CLAMP    ? DIO_GLTF_CLAMP_TO_EDGE
               : surface->wrap == DIO_WRAP_MIRROR ? DIO_GLTF_MIRRORED_REPEAT
                                                  : DIO_GLTF_REPEAT;
    int filter = surface->filter == DIO_FILTER_NEAREST ? DIO_GLTF_NEAREST : DIO_GLTF_LINEAR;
    json_t *sampler = dio_gltf_append(
        w->document, "samplers", json_pack("{si si si}", "wrapS", mode, "wrapT", mode, "magFilter", filter));
    json_t *item = json_pack("{sI so}", "source", (json_int_t)image, "sampler", sampler);
    return json_pack("{so}", "index", dio_gltf_append(w->document, "textures", item));
}

static json_t *add_material(glb_writer *w, const dio_export_material *material) {
    const dio_surface *surface = &material->surface;
    vec3s colour = dio_linear_colour(material->colour);
    json_t *base = json_pack("{s[ffff] si}", "baseColorFactor", colour.x, colour.y, colour.z,
                             material->opacity, "metallicFactor", 0);
    if (material->image)
        json_object_set_new(base, "baseColorTexture", add_texture(w, material->image, surface));
    const char *mode = surface->blend == DIO_BLEND_OPAQUE ? "OPAQUE"
                       : surface->blend <= DIO_BLEND_KEY  ? "MASK"
                                                          : "BLEND";
    json_t *item = json_pack("{so so ss sb}", "pbrMetallicRoughness", base, "emissiveFactor",
                             vector_of(dio_linear_colour(glms_vec3_clamp(surface->emissive, 0, 1))),
                             "alphaMode", mode, "doubleSided", surface->winding == DIO_WINDING_AUTO);
    if (material->image && surface->glow)
        json_object_set_new(item, "emissiveTexture", add_texture(w, surface->glow, surface));
    if (!surface->shade) {
        json_object_set_new(item, "extensions", json_pack("{s{}}", "KHR_materials_unlit"));
        json_object_set_new(w->document, "extensionsUsed", json_pack("[s]", "KHR_materials_unlit"));
    }
    return dio_gltf_append(w->document, "materials", item);
}

static json_t *make_primitive(glb_writer *w, const dio_batch *batch, bool has_uvs) {
    json_t *attributes = json_object();
    json_object_set_new(attributes, "POSITION", add_attribute(w, batch, POSITION));
    json_object_set_new(attributes, "NORMAL", add_attribute(w, batch, NORMAL));
    if (has_uvs || batch->material->image)
        json_object_set_new(attributes, "TEXCOORD_0", add_attribute(w, batch, UV));
    if (batch->material->has_corner_colours)
        json_object_set_new(attributes, "COLOR_0", add_attribute(w, batch, COLOUR));
    long start = ftell(w->binary);
    DIO_EACH (index, batch->indices)
        dio_put_u32(w->binary, *index);
    json_t *indices =
        dio_gltf_append(w->document, "accessors",
                        make_accessor(w, start, DIO_GLTF_UNSIGNED_INT, batch->indices.count, "SCALAR"));
    return json_pack("{so so so}", "attributes", attributes, "indices", indices, "material",
                     add_material(w, batch->material));
}

static bool write_container(dio_save *save, FILE *stream, const json_t *document, const char *binary,
                            size_t size) {
    char *text = json_dumps(document, JSON_COMPACT);
    size_t length = text ? strlen(text) : 0, padded = (length + 3) / 4 * 4,
           total = 12 + 8 + padded + 8 + size;
    if (!text || total > UINT32_MAX) {
        free(text);
        return dio_save_refuse(save, "the model is larger than the 4 GiB that this format holds");
    }
    fputs("glTF", stream);
    dio_put_u32(stream, 2);
    dio_put_u32(stream, (uint32_t)total);
    dio_put_u32(stream, (uint32_t)padded);
    fprintf(stream, "JSON%s%*s", text, (int)(padded - length), "");
    dio_put_u32(stream, (uint32_t)size);
    fwrite("BIN", 1, 4, stream);
    fwrite(binary, 1, size, stream);
    free(text);
    return true;
}

static bool write_batches(dio_save *save, FILE *stream, dio_batches batches, bool has_uvs) {
    dio_memory_stream memory;
    glb_writer w = {.binary = dio_memory_stream_open(&memory)};
    json_t *primitives = json_array();
    char *name = dio_save_identifier(save->path);
    w.document = json_pack("{s{ss ss} si s[{s[i]}] s[{ss si}] s[{so}]}", "asset", "version", "2.0",
                           "generator", "Diorama", "scene", 0, "scenes", "nodes", 0, "nodes", "name", name,
                           "mesh", 0, "meshes", "primitives", primitives);
    if (!dio_dvec3_equals(save->origin, DIO_DVEC3_ZERO))
        json_object_set_new(json_array_get(json_object_get(w.document, "nodes"), 0), "translation",
                            json_pack("[fff]", save->origin.x, save->origin.y, save->origin.z));
    DIO_EACH (batch, batches)
        json_array_append_new(primitives, make_primitive(&w, batch, has_uvs));
    char *binary = dio_memory_stream_close(&memory);
    size_t size = memory.size;
    json_decref(dio_gltf_append(w.document, "buffers", json_pack("{sI}", "byteLength", (json_int_t)size)));
    bool ok = write_container(save, stream, w.document, binary, size);
    json_decref(w.document);
    DIO_FREE(w.images);
    free(binary);
    free(name);
    return ok;
}

bool dio_write_glb(dio_save *save, const dio_mesh *mesh, FILE *stream) {
    dio_export export =
        dio_export_create(save, mesh,
                          DIO_HOLDS_COLOURS | DIO_HOLDS_CORNER_COLOURS | DIO_HOLDS_TEXTURES |
                              DIO_HOLDS_NORMALS | DIO_HOLDS_TRANSPARENCY | DIO_HOLDS_GLOW | DIO_HOLDS_UNLIT);
    dio_batches batches = dio_export_batches(save, &export, SIZE_MAX);
    bool ok = batches.count && write_batches(save, stream, batches, mesh->uvs.count);
    dio_batches_free(&batches);
    dio_export_free(&export);
    return ok;
}

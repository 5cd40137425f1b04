/* gltf_images.c: the images of a glTF document. */
#include "formats/gltf/gltf.h"

#include "image/image.h"

typedef struct dio_gltf_image {
    dio_gltf_bytes embedded;
    dio_texture *texture;
    dio_report problems;
    bool was_asked_for;
} image_record;

/* The object whose `source` is the texture's image. */
static const json_t *source_of(const json_t *texture) {
    const json_t *webp = dio_gltf_extension(texture, "EXT_texture_webp");
    return webp ? webp : texture;
}

static void decode_image(void *context, size_t index, int worker) {
    const dio_gltf *gltf = context;
    image_record *record = &gltf->images[index];
    dio_image image;
    if (record->embedded.data &&
        dio_image_decode_raw(record->embedded.data, record->embedded.size, gltf->import->source->file->name,
                             &image, &record->problems)) {
        record->texture = dio_texture_create(image, NULL);
        free(image.pixels);
    }
}

bool dio_gltf_read_images(dio_gltf *gltf) {
    gltf->import->load->wants_raw_images = true;
    gltf->images = DIO_GLTF_NEW(gltf, image_record, "images");
    DIO_GLTF_EACH (texture, gltf->document, "textures") {
        const json_t *source = source_of(texture);
        if (!json_object_get(source, "source"))
            continue;
        const json_t *image = dio_gltf_require(gltf, "images", source, "source");
        if (!image)
            return false;
        dio_gltf_bytes *embedded = &gltf->images[dio_gltf_size(source, "source", 0)].embedded;
        if (!embedded->data)
            *embedded = dio_gltf_inline_data(gltf, dio_gltf_text(image, "uri"));
        if (json_object_get(image, "bufferView") && !dio_gltf_view(gltf, image, embedded))
            return false;
    }
    size_t count = dio_gltf_count(gltf->document, "images");
    dio_pool_run(gltf->import->load->pool, count, decode_image, gltf);
    for (size_t i = 0; i < count; i++) {
        image_record *record = &gltf->images[i];
        dio_import_keep_texture(gltf->import, record->texture);
        if (record->problems.errors)
            DIO_IMPORT_WARN(gltf->import, "embedded texture %zu: %s; its material is drawn without it", i,
                            DIO_LAST(record->problems.diagnostics).message);
        dio_report_clear(&record->problems);
    }
    return true;
}

dio_texture *dio_gltf_texture(dio_gltf *gltf, const json_t *texture) {
    const json_t *image = dio_gltf_item(gltf->document, "images", source_of(texture), "source");
    if (!image)
        return NULL; /* the extension that holds it has had its warning */
    image_record *record = &gltf->images[dio_gltf_size(source_of(texture), "source", 0)];
    if (!record->embedded.data && !record->was_asked_for)
        record->texture =
            dio_import_texture(gltf->import, dio_gltf_file_name(gltf, dio_gltf_text(image, "uri")));
    record->was_asked_for = true;
    return record->texture;
}

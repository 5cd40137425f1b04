#pragma GCC visibility push(default)
#include "formats/gltf/draco_shim.h"
#pragma GCC visibility pop

#include <draco/compression/decode.h>

struct dio_draco_mesh {
    draco::Mesh mesh;
};

dio_draco_mesh *dio_draco_decode(const void *data, size_t size) try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    auto decoded = std::make_unique<dio_draco_mesh>();
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh).ok())
        return nullptr;
    for (int i = 0; i < decoded->mesh.num_attributes(); i++)
        decoded->mesh.attribute(i)->set_normalized(false);
    return decoded.release();
} catch (const std::exception &) { // A damaged count can ask for more memory than there is.
    return nullptr;
}

void dio_draco_destroy(void *mesh) {
    delete static_cast<dio_draco_mesh *>(mesh);
}

size_t dio_draco_vertex_count(const dio_draco_mesh *mesh) {
    return mesh->mesh.num_points();
}

size_t dio_draco_index_count(const dio_draco_mesh *mesh) {
    return size_t{3} * mesh->mesh.num_faces();
}

void dio_draco_read_indices(const dio_draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face)
        for (draco::PointIndex corner : mesh->mesh.face(face))
            *indices++ = corner.value();
}

bool dio_draco_read_attribute(const dio_draco_mesh *mesh, uint32_t id, size_t width, float *numbers) {
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    for (draco::PointIndex point(0); attribute && point < mesh->mesh.num_points(); ++point, numbers += width)
        if (!attribute->ConvertValue(attribute->mapped_index(point), static_cast<int8_t>(width), numbers))
            return false;
    return attribute != nullptr;
}

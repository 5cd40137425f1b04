#include "formats/assimp/gltf_check.h"

#include <string.h>

typedef struct checker {
    dio_import *import;
    const json_t *document;
} checker;

static bool refuse(const checker *c, const char *kind, size_t index, const char *cause) {
    return dio_refuse(c->import->load, c->import->source, "%s %zu %s", kind, index, cause);
}

static double component_bytes(const json_t *object) {
    enum { UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123 };
    double type = dio_gltf_number(object, "componentType");
    return type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
}

static double element_bytes(const json_t *accessor) {
    const char *type = dio_gltf_text(accessor, "type");
    int side = strlen(type) == 4 ? DIO_CLAMP(type[3] - '0', 1, 4) : 1;
    return component_bytes(accessor) * (type[0] == 'M' ? side * side : side);
}

/* Whether `count` elements lie in the view that the object names, from its byteOffset on. */
static bool fits_view(const checker *c, const json_t *object, double count, double size) {
    const json_t *view = dio_gltf_item(c->document, "bufferViews", json_object_get(object, "bufferView"));
    double offset = dio_gltf_number(object, "byteOffset"),
           stride = fmax(dio_gltf_number(view, "byteStride"), size);
    return view && count >= 1 && offset >= 0 &&
           offset + stride * (count - 1) + size <= dio_gltf_number(view, "byteLength");
}

static bool check_storage(const checker *c, double bytes) {
    DIO_GLTF_EACH (view, c->document, "bufferViews") {
        const json_t *buffer = dio_gltf_item(c->document, "buffers", json_object_get(view, "buffer"));
        double offset = dio_gltf_number(view, "byteOffset"), length = dio_gltf_number(view, "byteLength");
        if (offset < 0 || length < 0 || offset + length > dio_gltf_number(buffer, "byteLength"))
            return refuse(c, "buffer view", view_index, "lies outside its buffer");
    }
    DIO_GLTF_EACH (accessor, c->document, "accessors") {
        enum { BEST_COMPRESSION = 1000 }; /* with no view, it is sparse or compressed */
        double count = dio_gltf_number(accessor, "count"), size = element_bytes(accessor);
        if (json_object_get(accessor, "bufferView")
                ? !fits_view(c, accessor, count, size)
                : count < 1 || count > fmin(bytes * BEST_COMPRESSION, DIO_MAX_CORNERS))
            return refuse(c, "accessor", accessor_index, "has a count that its data cannot hold");
        const json_t *sparse = json_object_get(accessor, "sparse"),
                     *indices = json_object_get(sparse, "indices");
        count = dio_gltf_number(sparse, "count");
        if (sparse && !(fits_view(c, indices, count, component_bytes(indices)) &&
                        fits_view(c, json_object_get(sparse, "values"), count, size)))
            return refuse(c, "accessor", accessor_index, "has a sparse count that its data cannot hold");
    }
    return true;
}

static double count_of(const checker *c, const json_t *object, const char *key) {
    return dio_gltf_number(dio_gltf_item(c->document, "accessors", json_object_get(object, key)), "count");
}

static bool all_have_count(const checker *c, json_t *attributes, double count) {
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at))
        if (count_of(c, attributes, json_object_iter_key(at)) != count)
            return false;
    return true;
}

static bool joints_have_weights(json_t *attributes) {
    int joint_sets = 0, weight_sets = 0;
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        joint_sets += strncmp(json_object_iter_key(at), "JOINT", 5) == 0;
        weight_sets += strncmp(json_object_iter_key(at), "WEIGHT", 6) == 0;
    }
    return joint_sets == weight_sets;
}

static bool check_meshes(const checker *c) {
    double corners = 0;
    DIO_GLTF_EACH (mesh, c->document, "meshes")
        DIO_GLTF_EACH (primitive, mesh, "primitives") {
            enum { LINES = 1, TRIANGLES = 4, FAN = 6 };
            json_t *attributes = json_object_get(primitive, "attributes");
            double vertices = count_of(c, attributes, "POSITION");
            bool agree = all_have_count(c, attributes, vertices);
            DIO_GLTF_EACH (target, primitive, "targets")
                agree &= all_have_count(c, target, vertices);
            if (!agree || !vertices)
                return refuse(c, "mesh", mesh_index,
                              "lacks positions, or has attributes that differ in length");
            if (!joints_have_weights(attributes))
                return refuse(c, "mesh", mesh_index, "needs one set of weights for each set of joints");

            double mode = json_object_get(primitive, "mode") ? dio_gltf_number(primitive, "mode") : TRIANGLES;
            double count =
                json_object_get(primitive, "indices") ? count_of(c, primitive, "indices") : vertices;
            if (mode < 0 || mode > FAN || count < (mode >= TRIANGLES ? 3 : mode >= LINES ? 2 : 1))
                return refuse(c, "mesh", mesh_index, "has an unknown mode, or too few corners for one face");
            corners +=
                fmax(count, vertices * (double)(1 + json_array_size(json_object_get(primitive, "targets"))));
            if (corners > DIO_MAX_CORNERS)
                return refuse(c, "mesh", mesh_index, "takes the model past the limit on corners");
        }
    return true;
}

static bool check_motion(const checker *c) {
    DIO_GLTF_EACH (skin, c->document, "skins") {
        double joints = (double)json_array_size(json_object_get(skin, "joints"));
        if (count_of(c, skin, "inverseBindMatrices") < joints || !joints)
            return refuse(c, "skin", skin_index, "needs joints, and an inverse bind matrix for each");
    }
    DIO_GLTF_EACH (animation, c->document, "animations")
        DIO_GLTF_EACH (sampler, animation, "samplers") {
            double keys = count_of(c, sampler, "input");
            double values_a_key = strcmp(dio_gltf_text(sampler, "interpolation"), "CUBICSPLINE") ? 1 : 3;
            if (!keys || count_of(c, sampler, "output") < keys * values_a_key)
                return refuse(c, "animation", animation_index, "has fewer values than keys");
        }
    return true;
}

static bool check_hierarchy(const checker *c) {
    size_t count = json_array_size(json_object_get(c->document, "nodes"));
    int *parents = DIO_NEW(int, count);
    for (size_t i = 0; i < count; i++)
        parents[i] = DIO_NONE;
    bool ok = true;
    DIO_GLTF_EACH (node, c->document, "nodes")
        DIO_GLTF_EACH (child, node, "children") {
            size_t index = (size_t)json_integer_value(child);
            ok = ok && ((index < count && parents[index] == DIO_NONE) ||
                        refuse(c, "node", node_index, "has a child that is missing, or has another parent"));
            if (ok)
                parents[index] = (int)node_index;
        }
    ok = ok && dio_import_check_depth(c->import, parents, count);
    const json_t *scene = json_array_get(json_object_get(c->document, "scenes"),
                                         (size_t)json_integer_value(json_object_get(c->document, "scene")));
    DIO_GLTF_EACH (root, scene, "nodes") {
        size_t index = (size_t)json_integer_value(root);
        ok = ok && ((index < count && parents[index] == DIO_NONE) ||
                    refuse(c, "node", index, "is missing, or is in the scene twice"));
        if (ok)
            parents[index] = 0;
    }
    free(parents);
    return ok;
}

bool dio_gltf_check(dio_import *import, const json_t *document, double bytes) {
    checker c = {import, document};
    return dio_import_check_count(import, json_array_size(json_object_get(document, "materials")),
                                  "materials") &&
           check_storage(&c, bytes) && check_meshes(&c) && check_motion(&c) && check_hierarchy(&c);
}

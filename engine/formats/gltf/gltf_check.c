/* gltf_check.c: the counts and ranges in a glTF document that assimp takes on trust. */
#include "formats/gltf/gltf.h"

#include <string.h>

typedef struct checker {
    dio_import *import;
    const json_t *document;
} checker;

static bool refuse(const checker *c, const char *kind, size_t index, const char *cause) {
    return dio_refuse(c->import->load, c->import->source, "%s %zu %s", kind, index, cause);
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
        if (!json_is_object(buffer) || offset < 0 || length < 0 ||
            offset + length > dio_gltf_number(buffer, "byteLength"))
            return refuse(c, "buffer view", view_index, "lies outside its buffer");
    }
    DIO_GLTF_EACH (accessor, c->document, "accessors") {
        enum { BEST_COMPRESSION = 1000 }; /* with no view, it is sparse or compressed */
        double count = dio_gltf_number(accessor, "count"),
               size = (double)(dio_gltf_width(accessor) * dio_gltf_component_bytes(accessor));
        if (json_object_get(accessor, "bufferView")
                ? !fits_view(c, accessor, count, size)
                : count < 1 || count > fmin(bytes * BEST_COMPRESSION, DIO_MAX_CORNERS))
            return refuse(c, "accessor", accessor_index, "has a count that its data cannot hold");
        const json_t *sparse = json_object_get(accessor, "sparse"),
                     *indices = json_object_get(sparse, "indices");
        count = dio_gltf_number(sparse, "count");
        if (sparse && !(fits_view(c, indices, count, (double)dio_gltf_component_bytes(indices)) &&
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

static bool all_have_their_type(const checker *c, json_t *attributes) {
    static const struct {
        const char *prefix;
        size_t least, most; /* numbers in an element */
    } types[] = {{"POSITION", 3, 3}, {"NORMAL", 3, 3}, {"TEXCOORD", 2, 2},
                 {"COLOR", 3, 4},    {"JOINT", 4, 4},  {"WEIGHT", 4, 4}};
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        size_t width = dio_gltf_width(dio_gltf_item(c->document, "accessors", json_object_iter_value(at)));
        for (size_t i = 0; i < DIO_COUNT(types); i++)
            if (!strncmp(json_object_iter_key(at), types[i].prefix, strlen(types[i].prefix)) &&
                (width < types[i].least || width > types[i].most))
                return false;
    }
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
            bool agree = all_have_count(c, attributes, vertices), typed = all_have_their_type(c, attributes);
            DIO_GLTF_EACH (target, primitive, "targets") {
                agree &= all_have_count(c, target, vertices);
                typed &= all_have_their_type(c, target);
            }
            if (!agree || !vertices)
                return refuse(c, "mesh", mesh_index,
                              "lacks positions, or has attributes that differ in length");
            if (!typed)
                return refuse(c, "mesh", mesh_index, "has an attribute of the wrong type");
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

static bool check_skins(const checker *c) {
    DIO_GLTF_EACH (skin, c->document, "skins") {
        double joints = (double)json_array_size(json_object_get(skin, "joints"));
        if (count_of(c, skin, "inverseBindMatrices") < joints || !joints)
            return refuse(c, "skin", skin_index, "needs joints, and an inverse bind matrix for each");
    }
    return true;
}

bool dio_gltf_check(dio_import *import, const json_t *document, double bytes) {
    checker c = {import, document};
    return dio_import_check_count(import, json_array_size(json_object_get(document, "materials")),
                                  "materials") &&
           check_storage(&c, bytes) && check_meshes(&c) && check_skins(&c);
}

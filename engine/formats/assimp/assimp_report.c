/* assimp_report.c: all the calls to assimp. They run in a process that is then thrown away, so nothing is
 * freed. */
#include "formats/assimp/assimp_report.h"

#include "files/libarchive.h"
#include "formats/common/writing.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <string.h>

// clang-format off
#define ASSIMP_FUNCTIONS(F)                                                                        \
    F(aiImportFileExWithProperties) F(aiGetErrorString) F(aiCreatePropertyStore)                   \
    F(aiSetImportPropertyInteger) F(aiGetMaterialFloatArray) F(aiGetMaterialIntegerArray)          \
    F(aiGetMaterialString)
// clang-format on
DIO_LIBRARY(dio_assimp_library, DIO_SONAME(assimp), ASSIMP_FUNCTIONS);
#define assimp dio_assimp_library

static bool is(const dio_source *source, const char *extension) {
    return !strcmp(source->file->extension, extension);
}

const char *dio_assimp_load(const dio_source *source) {
    const char *failure = dio_assimp_library_load();
    return failure || !is(source, "3mf") ? failure : libarchive_load();
}

/* ---- The one file that assimp may open ---- */

typedef struct open_file {
    struct aiFile file;
    const dio_source *source;
    size_t at;
} open_file;

static size_t read_file(struct aiFile *file, char *buffer, size_t size, size_t count) {
    open_file *f = (open_file *)file;
    count = size ? DIO_MIN(count, (f->source->size - f->at) / size) : 0;
    memcpy(buffer, f->source->data + f->at, size * count);
    f->at += size * count;
    return count;
}

static size_t place_in_file(struct aiFile *file) {
    return ((open_file *)file)->at;
}

static size_t size_of_file(struct aiFile *file) {
    return ((open_file *)file)->source->size;
}

static enum aiReturn seek_in_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_file *f = (open_file *)file;
    size_t place = offset + (origin == aiOrigin_CUR ? f->at : origin == aiOrigin_END ? f->source->size : 0);
    if (place > f->source->size)
        return aiReturn_FAILURE;
    f->at = place;
    return aiReturn_SUCCESS;
}

static const char stem[] = "model.";

static struct aiFile *open_by_name(struct aiFileIO *io, const char *name, const char *mode) {
    const dio_source *source = (const dio_source *)io->UserData;
    if (strncmp(name, stem, strlen(stem)) != 0 || !is(source, name + strlen(stem)))
        return NULL;
    open_file *f = calloc(1, sizeof *f);
    if (f)
        *f = (open_file){{read_file, NULL, place_in_file, size_of_file, .SeekProc = seek_in_file},
                         .source = source};
    return (struct aiFile *)f;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {}

static const struct aiScene *import_file(const dio_source *source) {
    char name[16];
    snprintf(name, sizeof name, "%s%s", stem, source->file->extension);
    struct aiPropertyStore *settings = assimp.aiCreatePropertyStore();
    assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    return assimp.aiImportFileExWithProperties(
        name, 0, &(struct aiFileIO){open_by_name, close_file, (char *)source}, settings);
}

/* ---- Which way is up, and how large a unit is ---- */

static mat4s matrix_of(const struct aiMatrix4x4 *rows) {
    mat4s matrix;
    memcpy(&matrix, rows, sizeof matrix);
    return glms_mat4_transpose(matrix);
}

static double stated(const struct aiScene *scene, const char *key, double otherwise) {
    for (unsigned i = 0; scene->mMetaData && i < scene->mMetaData->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &scene->mMetaData->mValues[i];
        if (!strcmp(scene->mMetaData->mKeys[i].data, key))
            return entry->mType == AI_INT32    ? *(int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? *(float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(double *)entry->mData
                                               : otherwise;
    }
    return otherwise;
}

static vec3s stated_axis(const struct aiScene *scene, const char *key, const char *sign_key, int otherwise) {
    vec3s axis = glms_vec3_zero();
    axis.raw[(unsigned)stated(scene, key, otherwise) % 3] = stated(scene, sign_key, 1) < 0 ? -1 : 1;
    return axis;
}

static mat4s fbx_root(const struct aiScene *scene) {
    vec3s up = stated_axis(scene, "UpAxis", "UpAxisSign", 1),
          front = stated_axis(scene, "FrontAxis", "FrontAxisSign", 2);
    mat3s axes = {.col = {glms_vec3_cross(up, front), up, front}};
    mat4s root = glms_mat4_identity();
    if (glms_vec3_dot(up, front) == 0)
        glm_mat4_ins3(glms_mat3_transpose(axes).raw, root.raw);
    double centimetres = stated(scene, "UnitScaleFactor", 1);
    return glms_scale_uni(root, (float)(centimetres > 0 ? centimetres : 1) / 100);
}

/* assimp does not pass a 3MF's unit on. It is an attribute of the first element. */
static float metres_in_3mf_unit(const dio_source *source) {
    static const struct {
        const char *name;
        float metres;
    } units[] = {
        {"micron", 1e-6f}, {"centimeter", 0.01f}, {"inch", 0.0254f}, {"foot", 0.3048f}, {"meter", 1}};
    char start[2048] = "";
    struct archive *zip = libarchive.archive_read_new();
    libarchive.archive_read_support_format_zip_streamable(zip);
    libarchive.archive_read_open_memory(zip, source->data, source->size);
    for (struct archive_entry *entry;
         !*start && libarchive.archive_read_next_header(zip, &entry) >= ARCHIVE_WARN && entry;) {
        const char *name = libarchive.archive_entry_pathname(entry), *dot = name ? strrchr(name, '.') : NULL;
        if (dot && !strcmp(dot, ".model"))
            libarchive.archive_read_data(zip, start, sizeof start - 1);
    }
    const char *unit = strstr(start, "unit=");
    for (size_t i = 0; unit && unit[5] && i < DIO_COUNT(units); i++)
        if (!strncmp(unit + 6, units[i].name, strlen(units[i].name)))
            return units[i].metres;
    return 0.001f;
}

/* It stands in for the matrix of assimp's root node, which for COLLADA is just this. */
static mat4s root_of(const dio_source *source, const struct aiScene *scene) {
    const mat4s from_z_up = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}};
    return is(source, "fbx")   ? fbx_root(scene)
           : is(source, "3mf") ? glms_scale_uni(from_z_up, metres_in_3mf_unit(source))
           : is(source, "stl") ? from_z_up
                               : matrix_of(&scene->mRootNode->mTransformation);
}

/* ---- The report ---- */

static void put_block(FILE *out, const void *bytes, size_t size) {
    dio_put_u32(out, (uint32_t)size);
    fwrite(bytes, 1, size, out);
}

static void put_text(FILE *out, const char *text) {
    put_block(out, text, strlen(text) + 1);
}

static void put_matrix(FILE *out, mat4s matrix) {
    fwrite(&matrix, sizeof matrix, 1, out);
}

static void put_image(FILE *out, const struct aiTexture *image) {
    put_text(out, image->mFilename.data);
    dio_put_u32(out, image->mHeight ? image->mWidth : 0);
    put_block(out, image->pcData,
              image->mHeight ? (size_t)4 * image->mWidth * image->mHeight : image->mWidth);
}

/* Leaves the numbers alone if the material has none. */
static void get(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                float *numbers, unsigned count) {
    assimp.aiGetMaterialFloatArray(material, key, type, index, numbers, &count);
}

static void put_material(FILE *out, const struct aiMaterial *from) {
    static const enum aiTextureType kinds[DIO_ASSIMP_MAPS][2] = {
        [DIO_ASSIMP_IMAGE] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR},
        [DIO_ASSIMP_GLOW] = {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR},
        [DIO_ASSIMP_MASK] = {aiTextureType_OPACITY, aiTextureType_OPACITY},
        [DIO_ASSIMP_NORMALS] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA},
    };
    struct aiString name = {0};
    assimp.aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    bool is_default = !strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) || !name.length;
    put_text(out, is_default ? "" : name.data);

    dio_assimp_material m = {.colour = glms_vec3_broadcast(0.6f), .opacity = 1};
    float colour[4] = {0.6f, 0.6f, 0.6f, 1}, placing[4] = {0, 0, 1, 1};
    get(from, AI_MATKEY_COLOR_DIFFUSE, colour, 4);
    if (!is_default || colour[0] < 1) /* its own default is a glaring white */
        m.colour = dio_vec3(colour[0], colour[1], colour[2]);
    get(from, AI_MATKEY_COLOR_EMISSIVE, m.emissive.raw, 3);
    get(from, AI_MATKEY_COLOR_SPECULAR, m.specular.raw, 3);
    get(from, AI_MATKEY_OPACITY, &m.opacity, 1);
    get(from, AI_MATKEY_SHININESS, &m.shininess, 1);
    get(from, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), placing, 4);
    m.offset = dio_vec2(placing[0], placing[1]);
    m.scale = dio_vec2(placing[2], placing[3]);
    int mode = aiTextureMapMode_Wrap;
    assimp.aiGetMaterialIntegerArray(from, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), &mode, NULL);
    m.clamps = mode == aiTextureMapMode_Clamp;
    fwrite(&m, sizeof m, 1, out);

    for (int map = 0; map < DIO_ASSIMP_MAPS; map++) {
        struct aiString file = {0};
        for (int i = 0; i < 2 && !file.length; i++)
            assimp.aiGetMaterialString(from, AI_MATKEY_TEXTURE(kinds[map][i], 0), &file);
        put_text(out, file.data);
    }
}

static uint32_t count_nodes(const struct aiNode *node) {
    uint32_t count = 1;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_nodes(node->mChildren[i]);
    return count;
}

static void put_nodes(FILE *out, const struct aiNode *node, int parent, int *count) {
    int own = (*count)++;
    put_text(out, node->mName.data);
    dio_put_u32(out, (uint32_t)parent);
    put_matrix(out, parent == DIO_NONE ? glms_mat4_identity() : matrix_of(&node->mTransformation));
    dio_put_u32(out, node->mNumMeshes);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        dio_put_u32(out, node->mMeshes[i]);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        put_nodes(out, node->mChildren[i], own, count);
}

static void put_vertices(FILE *out, const void *values, size_t size, const struct aiMesh *mesh) {
    if (values)
        fwrite(values, size, mesh->mNumVertices, out);
}

static void put_mesh(FILE *out, const struct aiMesh *mesh) {
    dio_put_u32(out, mesh->mMaterialIndex);
    dio_put_u32(out, mesh->mVertices ? mesh->mNumVertices : 0);
    dio_put_u32(out, (mesh->mNormals ? DIO_HAS_NORMALS : 0) | (mesh->mTextureCoords[0] ? DIO_HAS_UVS : 0) |
                         (mesh->mColors[0] ? DIO_HAS_COLOURS : 0));
    put_vertices(out, mesh->mVertices, sizeof(vec3s), mesh);
    put_vertices(out, mesh->mNormals, sizeof(vec3s), mesh);
    put_vertices(out, mesh->mTextureCoords[0], sizeof(vec3s), mesh);
    put_vertices(out, mesh->mColors[0], 4 * sizeof(float), mesh);
    dio_put_u32(out, mesh->mNumFaces);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        fwrite(&face->mNumIndices, sizeof(uint32_t), 1, out);
        if (face->mNumIndices)
            fwrite(face->mIndices, sizeof(uint32_t), face->mNumIndices, out);
    }
    dio_put_u32(out, mesh->mNumBones);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        put_text(out, bone->mName.data);
        put_matrix(out, matrix_of(&bone->mOffsetMatrix));
        dio_put_u32(out, bone->mNumWeights);
        if (bone->mNumWeights)
            fwrite(bone->mWeights, sizeof *bone->mWeights, bone->mNumWeights, out);
    }
}

static void put_vector_keys(FILE *out, const struct aiVectorKey *keys, unsigned count, double rate) {
    dio_put_u32(out, count);
    for (const struct aiVectorKey *key = keys; count--; key++)
        dio_put_floats(out,
                       (float[]){(float)(key->mTime / rate), key->mValue.x, key->mValue.y, key->mValue.z}, 4);
}

static void put_clip(FILE *out, const struct aiAnimation *clip) {
    double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : 30;
    put_text(out, clip->mName.data);
    dio_put_u32(out, clip->mNumChannels);
    for (unsigned i = 0; i < clip->mNumChannels; i++) {
        const struct aiNodeAnim *channel = clip->mChannels[i];
        put_text(out, channel->mNodeName.data);
        put_vector_keys(out, channel->mPositionKeys, channel->mNumPositionKeys, rate);
        dio_put_u32(out, channel->mNumRotationKeys);
        for (unsigned k = 0; k < channel->mNumRotationKeys; k++) {
            const struct aiQuatKey *key = &channel->mRotationKeys[k];
            const struct aiQuaternion *q = &key->mValue;
            dio_put_floats(out, (float[]){(float)(key->mTime / rate), q->x, q->y, q->z, q->w}, 5);
        }
        put_vector_keys(out, channel->mScalingKeys, channel->mNumScalingKeys, rate);
    }
}

#define PUT_EACH(out, put, items, count)   \
    dio_put_u32(out, count);               \
    for (unsigned i = 0; i < (count); i++) \
    put(out, (items)[i])

void dio_assimp_report(const void *source, FILE *out) {
    const struct aiScene *scene = import_file(source);
    if (!scene || !scene->mRootNode) {
        const char *cause = assimp.aiGetErrorString();
        put_text(out, *cause ? cause : "it holds no scene");
        return;
    }
    put_text(out, "");
    put_matrix(out, root_of(source, scene));
    bool has_morphs = false;
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        has_morphs |= scene->mAnimations[i]->mNumMorphMeshChannels > 0;
    dio_put_u32(out, has_morphs);
    PUT_EACH(out, put_image, scene->mTextures, scene->mNumTextures);
    PUT_EACH(out, put_material, scene->mMaterials, scene->mNumMaterials);
    dio_put_u32(out, count_nodes(scene->mRootNode));
    put_nodes(out, scene->mRootNode, DIO_NONE, &(int){0});
    PUT_EACH(out, put_mesh, scene->mMeshes, scene->mNumMeshes);
    PUT_EACH(out, put_clip, scene->mAnimations, scene->mNumAnimations);
}

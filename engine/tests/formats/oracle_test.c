/* Our readers against assimp, on Debian's sample models. */
#include "tests/formats/model_checks.h"

#include "asset/mesh/normals.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

static model_measures measure_by_assimp(const char *path) {
    const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate | aiProcess_PreTransformVertices);
    assert_non_null(scene);
    model_measures measures = {.box = DIO_EMPTY_BOX};
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
            vec3s corners[3];
            for (unsigned k = 0; k < 3; k++) {
                struct aiVector3D v = mesh->mVertices[face->mIndices[k % face->mNumIndices]];
                measures.box = dio_box_add(measures.box, corners[k] = dio_vec3(v.x, v.y, v.z));
            }
            double area[3] = {0};
            dio_add_triangle_area(corners[0], corners[1], corners[2], area);
            measures.area += sqrt(area[0] * area[0] + area[1] * area[1] + area[2] * area[2]);
            measures.triangles += face->mNumIndices == 3;
        }
    }
    aiReleaseImport(scene);
    return measures;
}

static void shapes_agree_with_assimp(void **state) {
    static const char *const names[] = {
        "OBJ/spider.obj",
        "OBJ/WusonOBJ.obj",
        "OBJ/regr01.obj",
        "3DS/fels.3ds",
        "3DS/test1.3ds",
        "ASE/ThreeCubesGreen.ASE",
        "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
        "glTF2/draco/2CylinderEngine.gltf",
        "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf",
        "glTF2/glTF-Asset-Generator/Mesh_PrimitiveMode/Mesh_PrimitiveMode_04.gltf",
        "glTF2/glTF-Asset-Generator/Mesh_PrimitiveMode/Mesh_PrimitiveMode_12.gltf",
    };
    for (size_t i = 0; i < DIO_COUNT(names); i++) {
        dio_model *model = try_model(sample_path(names[i]), NULL);
        assert_non_null(model);
        model_measures ours = measure_model(model), theirs = measure_by_assimp(sample_path(names[i]));
        float slack = 1e-3f * glms_vec3_max(dio_box_reach(theirs.box));
        assert_int_equal(ours.triangles, theirs.triangles);
        assert_float_equal(ours.area, theirs.area, 1e-3 * theirs.area);
        assert_vector(ours.box.min, theirs.box.min.x, theirs.box.min.y, theirs.box.min.z, slack);
        assert_vector(ours.box.max, theirs.box.max.x, theirs.box.max.y, theirs.box.max.z, slack);
        dio_model_release(model);
    }
}

DIO_SUITE(oracle, cmocka_unit_test(shapes_agree_with_assimp))

#include "formats/gltf/gltf_properties.h"

#include <stddef.h>

const char *const dio_gltf_sections[DIO_GLTF_SECTIONS] = {
    [DIO_GLTF_GLOSS] = "KHR_materials_pbrSpecularGlossiness",
    [DIO_GLTF_SPECULAR] = "KHR_materials_specular",
    [DIO_GLTF_IOR] = "KHR_materials_ior",
    [DIO_GLTF_TRANSMISSION] = "KHR_materials_transmission",
    [DIO_GLTF_VOLUME] = "KHR_materials_volume",
    [DIO_GLTF_COAT] = "KHR_materials_clearcoat",
    [DIO_GLTF_SHEEN] = "KHR_materials_sheen",
    [DIO_GLTF_IRIDESCENCE] = "KHR_materials_iridescence",
    [DIO_GLTF_ANISOTROPY] = "KHR_materials_anisotropy",
};

const dio_gltf_factor dio_gltf_factors[] = {
    {DIO_GLTF_TRANSMISSION, "transmissionFactor", DIO_SURFACE_GLASS, 0},
    {DIO_GLTF_TRANSMISSION, "", DIO_SURFACE_THICKNESS,
     0}, /* with no volume, even a closed shape has thin walls */
    {DIO_GLTF_VOLUME, "thicknessFactor", DIO_SURFACE_THICKNESS, 0},
    {DIO_GLTF_VOLUME, "attenuationColor", DIO_SURFACE_ATTENUATION, 1},
    {DIO_GLTF_VOLUME, "attenuationDistance", DIO_SURFACE_ATTENUATION_DISTANCE, 0},
    {DIO_GLTF_COAT, "clearcoatFactor", DIO_SURFACE_COAT, 0},
    {DIO_GLTF_COAT, "clearcoatRoughnessFactor", DIO_SURFACE_COAT_ROUGH, 0},
    {DIO_GLTF_SHEEN, "sheenColorFactor", DIO_SURFACE_SHEEN, 0},
    {DIO_GLTF_SHEEN, "sheenRoughnessFactor", DIO_SURFACE_SHEEN_ROUGH, 0},
    {DIO_GLTF_IRIDESCENCE, "iridescenceFactor", DIO_SURFACE_IRIDESCENCE, 0},
    {DIO_GLTF_IRIDESCENCE, "iridescenceIor", DIO_SURFACE_IRIDESCENCE_IOR, 1.3f},
    {DIO_GLTF_ANISOTROPY, "anisotropyStrength", DIO_SURFACE_ANISOTROPY, 0},
    {0},
};

const dio_gltf_map dio_gltf_maps[] = {
    {DIO_GLTF_METAL_ROUGH, "baseColorTexture", .field = DIO_SURFACE_IMAGE},
    {DIO_GLTF_GLOSS, "diffuseTexture", .field = DIO_SURFACE_IMAGE},
    {DIO_GLTF_OWN, "normalTexture", DIO_SURFACE_NORMAL_MAP, DIO_CHANNEL_RED, "scale", .is_number = false},
    {DIO_GLTF_OWN, "emissiveTexture", .field = DIO_SURFACE_GLOW},
    {DIO_GLTF_OWN, "occlusionTexture", DIO_SURFACE_OCCLUSION_MAP, DIO_CHANNEL_RED, "strength",
     .is_number = true},
    {DIO_GLTF_METAL_ROUGH, "metallicRoughnessTexture", DIO_SURFACE_METAL_MAP, .channel = DIO_CHANNEL_BLUE,
     .is_number = true},
    {DIO_GLTF_METAL_ROUGH, "metallicRoughnessTexture", DIO_SURFACE_ROUGH_MAP, .channel = DIO_CHANNEL_GREEN,
     .is_number = true},
    {DIO_GLTF_GLOSS, "specularGlossinessTexture", DIO_SURFACE_ROUGH_MAP, .channel = DIO_CHANNEL_ALPHA,
     .is_number = true},
    {DIO_GLTF_GLOSS, "specularGlossinessTexture", .field = DIO_SURFACE_SPECULAR_TINT_MAP},
    {DIO_GLTF_SPECULAR, "specularTexture", DIO_SURFACE_SPECULAR_MAP, .channel = DIO_CHANNEL_ALPHA,
     .is_number = true},
    {DIO_GLTF_SPECULAR, "specularColorTexture", .field = DIO_SURFACE_SPECULAR_TINT_MAP},
    {DIO_GLTF_TRANSMISSION, "transmissionTexture", DIO_SURFACE_GLASS_MAP, .channel = DIO_CHANNEL_RED,
     .is_number = true},
    {DIO_GLTF_VOLUME, "thicknessTexture", DIO_SURFACE_THICKNESS_MAP, .channel = DIO_CHANNEL_GREEN,
     .is_number = true},
    {DIO_GLTF_COAT, "clearcoatTexture", DIO_SURFACE_COAT_MAP, .channel = DIO_CHANNEL_RED, .is_number = true},
    {DIO_GLTF_COAT, "clearcoatRoughnessTexture", DIO_SURFACE_COAT_ROUGH_MAP, .channel = DIO_CHANNEL_GREEN,
     .is_number = true},
    {DIO_GLTF_COAT, "clearcoatNormalTexture", DIO_SURFACE_COAT_NORMAL_MAP, DIO_CHANNEL_RED, "scale",
     .is_number = false},
    {DIO_GLTF_SHEEN, "sheenColorTexture", .field = DIO_SURFACE_SHEEN_MAP},
    {DIO_GLTF_SHEEN, "sheenRoughnessTexture", DIO_SURFACE_SHEEN_ROUGH_MAP, .channel = DIO_CHANNEL_ALPHA,
     .is_number = true},
    {DIO_GLTF_IRIDESCENCE, "iridescenceTexture", DIO_SURFACE_IRIDESCENCE_MAP, .channel = DIO_CHANNEL_RED,
     .is_number = true},
    {DIO_GLTF_IRIDESCENCE, "iridescenceThicknessTexture", DIO_SURFACE_FILM_MAP, .channel = DIO_CHANNEL_GREEN,
     .is_number = true},
    {DIO_GLTF_ANISOTROPY, "anisotropyTexture", DIO_SURFACE_ANISOTROPY_MAP, .channel = DIO_CHANNEL_BLUE},
    {0},
};

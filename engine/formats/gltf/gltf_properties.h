/* gltf_properties.h: where glTF's materials keep each of a surface's fields, for reading and for writing. */
#pragma once
#include "asset/material/surface.h"

/* The objects that hold a material's properties. */
typedef enum {
    DIO_GLTF_OWN,
    DIO_GLTF_METAL_ROUGH,
    DIO_GLTF_GLOSS,
    DIO_GLTF_SPECULAR,
    DIO_GLTF_IOR,
    DIO_GLTF_TRANSMISSION,
    DIO_GLTF_VOLUME,
    DIO_GLTF_COAT,
    DIO_GLTF_SHEEN,
    DIO_GLTF_IRIDESCENCE,
    DIO_GLTF_ANISOTROPY,
    DIO_GLTF_SECTIONS
} dio_gltf_section;

/* The extension that each is, or NULL. */
extern const char *const dio_gltf_sections[DIO_GLTF_SECTIONS];

/* Each is given wherever its section is. */
typedef struct dio_gltf_factor {
    dio_gltf_section section;
    const char *key;
    dio_surface_field field;
    float absent;
} dio_gltf_factor;

typedef struct dio_gltf_map {
    dio_gltf_section section;
    const char *key;
    dio_surface_field field;
    dio_channel channel;
    const char *strength; /* a member of the reference, for the field after the map's */
    bool is_number;       /* only its channel is read */
} dio_gltf_map;

/* Both end with one whose key is NULL. The colour image comes first, to get the first coordinate set. */
extern const dio_gltf_factor dio_gltf_factors[];
extern const dio_gltf_map dio_gltf_maps[];

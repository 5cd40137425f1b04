/* albedos.h: how much of an even light each of physical shading's lobes reflects toward the eye. */
#pragma once

enum { DIO_ALBEDO_ROWS = 65 /* of roughness, from 0 to 1 */, DIO_ALBEDO_COSINES = 16 };

#define DIO_LEAST_SHEEN_ROUGHNESS 0.07f

/* Each entry has two values, and their changes up to the next cosine. */
typedef float dio_albedo_table[DIO_ALBEDO_ROWS][DIO_ALBEDO_COSINES][4];

typedef struct dio_albedos {
    dio_albedo_table gloss; /* the factors of the reflectance face on, and of that at a grazing angle */
    dio_albedo_table sheen; /* only the first value */
} dio_albedos;

/* Release it with free(). */
dio_albedos *dio_albedos_create(void);

/* shapes.h: the built-in models and the built-in sphere map. */
#pragma once
#include "asset/mesh/mesh.h"

/* box, plane, sphere, cylinder, cone, and then NULL. */
extern const char *const dio_shape_names[];

/* A new mesh, or NULL if there is no such shape (case is ignored). It is one unit across, centred,
 * lit, and wound counter-clockwise, with texture coordinates and normals. The plane lies flat;
 * the cylinder and the cone stand on the Y axis. */
dio_mesh *dio_shape_create(const char *name);

/* What a texture field is set to for the built-in sphere map, and that texture's name. */
#define DIO_CHROME "chrome"

/* A new reference to the one texture of a mirror ball under a clear sky. Do not edit it. */
dio_texture *dio_chrome_create(void);

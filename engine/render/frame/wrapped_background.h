/* wrapped_background.h: backgrounds that lie flat behind a picture, wrapped round the eye for a panorama. */
#pragma once
#include "render/frame.h"

/* Makes a gradient or an image into a sky box, whose textures are the caller's to release. False, with
 * nothing changed, for other kinds. `heading` is the camera of the first cube face, which is `side` pixels
 * wide. */
bool dio_wrap_background(dio_background *background, const dio_camera *heading, int side, dio_pool *pool);
/* Fills a square with what a face's camera sees of a picture that is wrapped round the eye. */
void dio_wrap_picture(dio_image flat, const dio_camera *heading, const dio_camera *face, dio_image square,
                      dio_pool *pool);

/* mirrors.h: the flat mirrors that a view sees.
 *
 * Each plane is a further view, from the camera's mirror image, with the plane as its clip plane. It has the
 * same pixels as the view that sees it, but only a window round the mirror is drawn. */
#pragma once
#include "render/frame/projection.h"
#include "render/frame/sort.h"
#include "render/post/pyramid.h"

enum {
    DIO_MAX_MIRRORS = 8,       /* planes in one view; the largest in the picture are taken */
    DIO_MAX_MIRROR_DEPTH = 6,  /* mirrors seen in mirrors */
    DIO_MAX_MIRROR_VIEWS = 32, /* at all depths, for one of a frame's views */
    DIO_WINDOW_STEP = 64,      /* a window starts on a multiple of this, and is drawn in tiles of this size */
};

/* Times the square of the roughness and the picture's height, the blur in pixels. */
#define DIO_MIRROR_BLUR 0.5f

typedef struct dio_mirror {
    float plane[4]; /* in view space: unit, and positive on the side that is seen */
    dio_rect window;
    float pixels; /* roughly, that it covers */
    float extent; /* the distance to its farthest corner */
    bool is_rough;
    bool is_portal; /* the camera is not reflected, but moved by this matrix of the world */
    mat4s portal;
} dio_mirror;

typedef struct dio_mirrors {
    DIO_ARRAY(dio_mirror) planes;
    dio_pyramid pictures[DIO_MAX_MIRRORS]; /* of their windows; under classic lighting, colours run to 255 */
} dio_mirrors;

/* Lists up to `most` of the planes among the instances seen, largest first. */
void dio_find_mirrors(dio_mirrors *mirrors, const dio_frame *frame, const dio_view *view,
                      const dio_sorter *seen, size_t most);
/* Reflects the view's camera, and gives the clip plane that goes with it. */
void dio_reflect_camera(const dio_mirror *mirror, const dio_view *view, dio_camera *camera,
                        vec4s *clip_plane);
/* Fills the first level of a picture from classic pixels of the same size. */
void dio_picture_from_pixels(const dio_pyramid *picture, const dio_pixel *pixels);
void dio_mirrors_free(dio_mirrors *mirrors);

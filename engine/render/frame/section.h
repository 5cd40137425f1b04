/* section.h: a camera's section, and the faces that it cuts in closed shapes.
 *
 * Seen from the side that is left out, a cut face lies in front of everything that is left. So the faces
 * are painted over the finished picture, as one outline filled by the non-zero rule. */
#pragma once
#include "render/frame/pass.h"

/* For dio_view_clip; all zero if the camera has no section. */
vec4s dio_section_plane(const dio_camera *camera);

/* Which of an instance's polygons are closed, as of one of its stamps. */
typedef struct dio_closed_polygons {
    uint64_t stamp;
    uint8_t *sides; /* a dio_sides for each, or NULL */
} dio_closed_polygons;

typedef struct dio_cut_faces {
    DIO_ARRAY(dio_closed_polygons) by_instance;
    dio_sorter crossings; /* of the outline with the rows of samples */
} dio_cut_faces;

/* Call straight after the pass has drawn the view that the section clips. */
void dio_fill_cut_faces(dio_cut_faces *faces, const dio_pass *pass, vec3s colour, const dio_target *target);
void dio_cut_faces_free(dio_cut_faces *faces);

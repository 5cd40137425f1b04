/* stops.h: the places from which a page shows a scene, and how they lie to one another. Lengths are metres.
 */
#pragma once
#include "app/options.h"
#include "app/web/page.h"

typedef struct dio_stop {
    dio_camera view;
    double time;
    char *name;   /* or NULL */
    double floor; /* the height of what it stands over */
} dio_stop;

typedef DIO_ARRAY(dio_stop) dio_stops;

/* Each camera that is not a plan or a cut, starting with the one in use. */
dio_stops dio_stops_at_cameras(dio_runtime *runtime);
/* A few along the way that the camera goes in these frames. None after an error. */
dio_stops dio_stops_along_tour(dio_runtime *runtime, const dio_options *options, dio_range frames,
                               dio_report *report);
void dio_stops_free(dio_stops *stops);

/* Gives the page's stop its heading, and a marker for each stop that is in sight or next in order. */
void dio_stops_mark(const dio_stops *stops, size_t index, dio_scene *scene, dio_page_stop *marked);
/* Grows a box, which is measured from `origin`, to hold the stop and the walls round it. */
dio_box dio_stop_add_surroundings(const dio_stop *stop, dio_scene *scene, dio_dvec3 origin, dio_box box);

static inline dio_dvec3 dio_stop_place(const dio_stop *stop) {
    return dio_offset_by(stop->view.origin, stop->view.position);
}

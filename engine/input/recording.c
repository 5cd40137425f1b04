#include "input/recording.h"

#include "platform/libc.h"
#include "scene/rotation.h"

#include <stdio.h>

/* The tour keeps to the recording within this many degrees, and within the distance that the camera
 * usually covers in this many seconds. */
static const float angle_tolerance = 0.75f, time_tolerance = 0.015f;
enum { LONGEST_LEG = 600 }; /* in views; it bounds the search */

void dio_recording_add(dio_recording *recording, double time, const dio_camera *camera) {
    dio_recorded_view view = {time, dio_offset_by(camera->origin, camera->position),
                              dio_rotation_angles(dio_rotation_looking(camera->forward, camera->up))};
    if (recording->views.count > 0) {
        const dio_recorded_view *last = &DIO_LAST(recording->views);
        if (time <= last->time)
            return;
        for (int axis = 0; axis < 3; axis++)
            view.angles.raw[axis] -= 360 * roundf((view.angles.raw[axis] - last->angles.raw[axis]) / 360);
    }
    recording->view_angle = camera->view_angle;
    DIO_PUSH(recording->views, view);
}

void dio_recording_free(dio_recording *recording) {
    DIO_FREE(recording->views);
}

static float speed_after(const dio_recorded_view *view) {
    return glms_vec3_norm(dio_offset_from(view[0].position, view[1].position)) /
           (float)(view[1].time - view[0].time);
}

/* The geometric mean while moving, which a few teleports hardly shift. */
static float typical_speed(const dio_recording *recording) {
    double sum = 0, count = 0;
    for (size_t i = 0; i + 1 < recording->views.count; i++) {
        float speed = speed_after(&recording->views.items[i]);
        sum += speed > 0 ? logf(speed) : 0;
        count += speed > 0;
    }
    return count > 0 ? (float)exp(sum / count) : 1;
}

static bool is_straight(const dio_recorded_view *from, const dio_recorded_view *to, float tolerance) {
    for (const dio_recorded_view *view = from + 1; view < to; view++) {
        float share = (float)((view->time - from->time) / (to->time - from->time));
        if (glms_vec3_distance(dio_offset_from(from->position, view->position),
                               glms_vec3_scale(dio_offset_from(from->position, to->position), share)) >
                tolerance ||
            glms_vec3_distance(view->angles, glms_vec3_lerp(from->angles, to->angles, share)) >
                angle_tolerance)
            return false;
    }
    return true;
}

static void write_vector(FILE *tour, dio_dvec3 vector, int decimals) {
    double unit = pow(10, -decimals);
    for (int axis = 0; axis < 3; axis++) /* adding zero turns -0 into 0 */
        fprintf(tour, "%s%.*f", axis ? ", " : ", { ", decimals, round(vector.raw[axis] / unit) * unit + 0.0);
    fputs(" }", tour);
}

static void write_leg(FILE *tour, double seconds, const dio_recorded_view *view, int decimals) {
    fprintf(tour, "go(%.3f", seconds);
    write_vector(tour, view->position, decimals);
    write_vector(tour, dio_widen(view->angles), 1);
    fputs(")\n", tour);
}

static void write_legs(FILE *tour, const dio_recording *recording) {
    float speed = typical_speed(recording), tolerance = speed * time_tolerance;
    int decimals = (int)DIO_CLAMP(ceilf(1 - log10f(tolerance)), 0, 9);
    const dio_recorded_view *from = recording->views.items, *last = &DIO_LAST(recording->views);
    write_leg(tour, 0, from, decimals);
    while (from < last) {
        const dio_recorded_view *to = from + 1;
        while (to < last && to - from < LONGEST_LEG && is_straight(from, to + 1, tolerance))
            to++;
        /* Rounding the times, and not their differences, keeps a long tour from drifting. */
        double milliseconds = round(to->time * 1000) - round(from->time * 1000);
        if (to == from + 1 && speed_after(from) > 20 * speed) { /* a teleport: cut, between the two frames */
            fprintf(tour, "wait(%.3f)\n", floor(milliseconds / 2) / 1000);
            write_leg(tour, 0, to, decimals);
            fprintf(tour, "wait(%.3f)\n", ceil(milliseconds / 2) / 1000);
        } else {
            write_leg(tour, milliseconds / 1000, to, decimals);
        }
        from = to;
    }
}

char *dio_recording_tour(const dio_recording *recording) {
    dio_memory_stream text;
    FILE *tour = dio_memory_stream_open(&text);
    fputs("-- A recorded tour. Each line gives the seconds to take, a position and a rotation.\n"
          "local camera = scene.camera\n"
          "camera:control \"none\"\n"
          "camera.parent = nil\n",
          tour);
    if (recording->views.count > 0) {
        fprintf(tour,
                "camera.fov = %g\n\n"
                "local function go(seconds, position, rotation)\n"
                "    tween(camera, { position = position, rotation = rotation }, seconds)\n"
                "end\n\n",
                recording->view_angle);
        write_legs(tour, recording);
    }
    return dio_memory_stream_close(&text);
}

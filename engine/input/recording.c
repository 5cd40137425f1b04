/* The views are blurred, which takes out stair bumps and a shaky hand. Then the one that the tour misses by
 * most becomes a key, in each leg, until the curves that `follow` draws through the keys keep to them all. */
#include "input/recording.h"

#include "platform/libc.h"
#include "scene/camera/curve.h"
#include "scene/camera/spline.h"
#include "scene/rotation.h"

#include <stdio.h>

enum { YAW = DIO_RECORDED_YAW, PITCH, ROLL, FOV, NUMBERS };

static const double blur_seconds = 0.16;
/* The tour keeps to the blurred views within this many degrees, and within the distance that the camera
 * usually covers in this many seconds. */
static const double angle_tolerance = 4, time_tolerance = 0.05;
static const double look_seconds = 3; /* the same, for how far ahead the points to look at are */

void dio_recording_add(dio_recording *recording, double time, const dio_camera *camera) {
    dio_dvec3 at = dio_offset_by(camera->origin, camera->position);
    vec3s angles = dio_view_angles(camera->forward, camera->up);
    dio_recorded_view view = {time, {at.x, at.y, at.z, angles.y, angles.x, angles.z, camera->view_angle}};
    if (recording->views.count > 0) {
        const dio_recorded_view *last = &DIO_LAST(recording->views);
        if (time <= last->time)
            return;
        for (int i = YAW; i <= ROLL; i++)
            view.numbers[i] -= 360 * round((view.numbers[i] - last->numbers[i]) / 360);
    }
    DIO_PUSH(recording->views, view);
}

void dio_recording_free(dio_recording *recording) {
    DIO_FREE(recording->views);
}

static dio_dvec3 place_of(const dio_recorded_view *view) {
    return (dio_dvec3){{view->numbers[0], view->numbers[1], view->numbers[2]}};
}

static double speed_after(const dio_recorded_view *view) {
    return glms_vec3_norm(dio_offset_from(place_of(view), place_of(view + 1))) /
           (view[1].time - view[0].time);
}

/* The geometric mean while moving, which a few teleports hardly shift. */
static double typical_speed(const dio_recording *recording) {
    double sum = 0, count = 0;
    for (size_t i = 0; i + 1 < recording->views.count; i++) {
        double speed = speed_after(&recording->views.items[i]);
        sum += speed > 0 ? log(speed) : 0;
        count += speed > 0;
    }
    return count > 0 ? exp(sum / count) : 1;
}

/* The views between two cuts. */
typedef struct shot {
    dio_recorded_view *views;
    size_t count;
    bool *is_key;
    double speed;
    int decimals; /* of positions */
} shot;

static double rounded(double value, int decimals) {
    double unit = pow(10, -decimals);
    return round(value / unit) * unit + 0.0; /* adding zero turns -0 into 0 */
}

static void blur(shot *s) {
    dio_curve_key *values = DIO_NEW(dio_curve_key, s->count);
    for (int number = 0; number < NUMBERS; number++) {
        for (size_t i = 0; i < s->count; i++)
            values[i] = (dio_curve_key){s->views[i].time, s->views[i].numbers[number]};
        dio_curve_blur(values, s->count, number == 1 ? 2 * blur_seconds : blur_seconds);
        for (size_t i = 0; i < s->count; i++)
            s->views[i].numbers[number] = rounded(values[i].value, number < YAW ? s->decimals : 1);
    }
    free(values);
}

/* Raises each view's miss to how many tolerances it is from the path through the keys. */
static void measure_places(const shot *s, const size_t *keys, size_t count, double *misses) {
    dio_dvec3 *points = DIO_NEW(dio_dvec3, count);
    dio_spline_mark *marks = DIO_NEW(dio_spline_mark, count);
    dio_spline *path = (dio_spline *)DIO_NEW(char, dio_spline_size(count));
    for (size_t k = 0; k < count; k++)
        points[k] = place_of(&s->views[keys[k]]);
    dio_spline_build(path, points, count, (dio_spline_style){.exact = true}, marks);
    DIO_ARRAY(dio_curve_key) distances = {0};
    for (size_t k = 0; k < count; k++)
        for (int copy = 0; copy <= marks[k].is_sharp; copy++)
            DIO_PUSH(distances, (dio_curve_key){s->views[keys[k]].time, marks[k].distance});
    for (size_t i = 0; i < s->count; i++) {
        dio_dvec3 played =
            dio_spline_point(path, dio_curve_value(distances.items, distances.count, true, s->views[i].time));
        misses[i] = fmax(misses[i], glms_vec3_norm(dio_offset_from(played, place_of(&s->views[i]))) /
                                        (s->speed * time_tolerance));
    }
    DIO_FREE(distances);
    free(path);
    free(marks);
    free(points);
}

static void measure_angle(const shot *s, int number, const size_t *keys, size_t count, double *misses) {
    dio_curve_key *angles = DIO_NEW(dio_curve_key, count);
    for (size_t k = 0; k < count; k++) {
        angles[k] = (dio_curve_key){s->views[keys[k]].time, s->views[keys[k]].numbers[number]};
        if (k > 0 && fabs(angles[k].value - angles[k - 1].value) > 170) /* it would turn the other way */
            misses[(keys[k - 1] + keys[k]) / 2] = INFINITY;
    }
    for (size_t i = 0; i < s->count; i++) {
        double played = dio_curve_value(angles, count, true, s->views[i].time);
        misses[i] = fmax(misses[i], fabs(played - s->views[i].numbers[number]) / angle_tolerance);
    }
    free(angles);
}

/* Returns whether it added any. */
static bool add_keys(shot *s) {
    DIO_ARRAY(size_t) keys = {0};
    for (size_t i = 0; i < s->count; i++)
        if (s->is_key[i])
            DIO_PUSH(keys, i);
    double *misses = DIO_NEW(double, s->count);
    measure_places(s, keys.items, keys.count, misses);
    for (int number = YAW; number < NUMBERS; number++)
        measure_angle(s, number, keys.items, keys.count, misses);
    bool added = false, added_before = false;
    for (size_t k = 1; k < keys.count; k++) {
        size_t worst = keys.items[k - 1] + 1;
        for (size_t i = worst; i < keys.items[k]; i++)
            worst = misses[i] > misses[worst] ? i : worst;
        /* A key changes the next leg too, which may then need none. */
        added_before = !added_before && !s->is_key[worst] && misses[worst] > 1;
        s->is_key[worst] |= added_before;
        added |= added_before;
    }
    free(misses);
    DIO_FREE(keys);
    return added;
}

static void write_numbers(FILE *tour, dio_dvec3 point, int decimals) {
    for (int axis = 0; axis < 3; axis++)
        fprintf(tour, "%s%.*f", axis ? ", " : "{ ", decimals, rounded(point.raw[axis], decimals));
}

static void write_key(FILE *tour, const shot *s, const dio_recorded_view *view, double *fov) {
    const double *numbers = view->numbers;
    versors facing = dio_rotation_from_angles(dio_vec3((float)numbers[PITCH], (float)numbers[YAW], 0));
    vec3s ahead = glms_vec3_scale(glms_quat_rotatev(facing, DIO_FORWARD), (float)(s->speed * look_seconds));
    fputs("    ", tour);
    write_numbers(tour, place_of(view), s->decimals);
    fputs(", look = ", tour);
    write_numbers(tour, dio_offset_by(place_of(view), ahead), s->decimals);
    fputs(" }", tour);
    if (numbers[ROLL] != 0)
        fprintf(tour, ", roll = %g", numbers[ROLL]);
    if (numbers[FOV] != *fov)
        fprintf(tour, ", fov = %g", *fov = numbers[FOV]);
    fprintf(tour, ", at = %.3f", view->time - s->views[0].time);
}

/* The last key is held until `end`. */
static void write_shot(FILE *tour, shot s, double end) {
    s.views = dio_duplicate(s.views, s.count * sizeof *s.views);
    s.is_key = DIO_NEW(bool, s.count);
    s.is_key[0] = s.is_key[s.count - 1] = true;
    blur(&s);
    while (add_keys(&s))
        continue;
    fputs("\ncamera:follow {\n", tour);
    double fov = 0;
    for (size_t i = 0; i < s.count; i++) {
        if (!s.is_key[i])
            continue;
        write_key(tour, &s, &s.views[i], &fov);
        if (i == s.count - 1 && end > s.views[i].time)
            fprintf(tour, ", hold = %.3f", end - s.views[i].time);
        fputs(" },\n", tour);
    }
    fputs("}\n", tour);
    free(s.is_key);
    free(s.views);
}

char *dio_recording_tour(const dio_recording *recording) {
    dio_memory_stream text;
    FILE *tour = dio_memory_stream_open(&text);
    fputs(
        "-- A recorded tour. Each point gives a place, where to look, and the time at which it is reached.\n"
        "local camera = scene.camera\n"
        "camera:control \"none\"\n"
        "camera.parent = nil\n",
        tour);
    shot s = {recording->views.items, .speed = typical_speed(recording)};
    s.decimals = (int)DIO_CLAMP(ceil(1 - log10(s.speed * time_tolerance)), 0, 9);
    for (size_t i = 0; i < recording->views.count; i++) {
        dio_recorded_view *view = &recording->views.items[i];
        bool is_last = i + 1 == recording->views.count;
        if (!is_last && speed_after(view) <= 20 * s.speed)
            continue;
        s.count = (size_t)(view + 1 - s.views);
        write_shot(tour, s, is_last ? view->time : view[1].time - 0.001);
        s.views = view + 1;
    }
    return dio_memory_stream_close(&text);
}

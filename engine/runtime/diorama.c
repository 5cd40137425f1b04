#include "runtime/diorama.h"

#include "platform/libc.h"
#include "runtime/runtime.h"
#include "scene/camera/view.h"
#include "scene/rotation.h"

struct diorama {
    dio_runtime *runtime; /* NULL once memory has run out in it */
    int samples;
    double fps;
};

/* Of a fixed size, so that a thread that ends leaves nothing to free. */
static _Thread_local char messages[16384];

/* Makes the report the thread's messages, and returns whether it held no error. */
static bool publish(dio_report *report) {
    bool ok = report->errors == 0;
    char *text = report->diagnostics.count ? dio_report_text(report) : NULL;
    snprintf(messages, sizeof messages, "%s", text ? text : "");
    char *last_newline = strrchr(messages, '\n');
    if (last_newline)
        last_newline[1] = '\0';
    free(text);
    dio_report_clear(report);
    return ok;
}

/* Does the work of one call, in the C locale: the host's may have a decimal comma. False if memory ran out.
 */
static bool serve(void (*work)(void *call), void *call) {
    void *hosts_locale = dio_locale_enter();
    bool had_memory = dio_attempt(work, call);
    dio_locale_leave(hosts_locale);
    if (!had_memory)
        strcpy(messages, "diorama: error: out of memory\n");
    return had_memory;
}

const char *diorama_messages(void) {
    return messages;
}

static bool check_options(const char *file, const diorama_options *options, dio_report *report) {
    int samples = options->samples;
    if (!file)
        return dio_error(report, (dio_place){0}, "no file was given");
    if (samples < 0 || samples > DIO_MAX_SAMPLES || (samples & (samples - 1)))
        return dio_error(report, (dio_place){0}, "samples must be 1, 2, 4 or 8, not %d", samples);
    if (options->threads < 0 || options->threads > DIO_MAX_WORKERS)
        return dio_error(report, (dio_place){0}, "threads must be from 0 to %d", DIO_MAX_WORKERS);
    return (options->fps >= 0 && options->fps <= DIO_MAX_FPS) ||
           dio_error(report, (dio_place){0}, "fps must be from 0 to %d, not %g", DIO_MAX_FPS, options->fps);
}

typedef struct open_call {
    const char *file;
    diorama_options options;
    diorama *opened;
} open_call;

static void open_scene(void *argument) {
    open_call *call = argument;
    const diorama_options *given = &call->options;
    dio_runtime_options how = {
        .file = call->file, .root = given->root, .mounts = given->mounts, .threads = given->threads};
    while (how.mounts && how.mounts[how.mount_count])
        how.mount_count++;

    dio_report report = {0};
    dio_runtime *runtime = check_options(call->file, given, &report) ? dio_runtime_open(&how, &report) : NULL;
    publish(&report);
    diorama scene = {runtime, given->samples ? given->samples : 1, given->fps > 0 ? given->fps : 30};
    call->opened = runtime ? dio_duplicate(&scene, sizeof scene) : NULL;
}

diorama *diorama_open(const char *file, const diorama_options *options) {
    open_call call = {file, .options = options ? *options : (diorama_options){0}};
    serve(open_scene, &call);
    return call.opened;
}

static void close_runtime(void *runtime) {
    dio_runtime_close(runtime);
}

void diorama_close(diorama *scene) {
    if (scene)
        serve(close_runtime, scene->runtime);
    free(scene);
}

static vec3s narrow(const double parts[3]) {
    return dio_vec3((float)parts[0], (float)parts[1], (float)parts[2]);
}

static bool check_camera(const diorama_camera *camera, dio_report *report) {
    const double *vectors[] = {camera->position, camera->direction, camera->up};
    for (size_t i = 0; i < 3 * DIO_COUNT(vectors); i++)
        if (!(fabs(vectors[i / 3][i % 3]) <= 1e15))
            return dio_error(report, (dio_place){0},
                             "the camera's position, direction and up must be within 1e15");
    if (glms_vec3_eq(narrow(camera->direction), 0))
        return dio_error(report, (dio_place){0}, "the camera's direction must not be zero");
    if (!(camera->fov >= 0 && (float)camera->fov < 180))
        return dio_error(report, (dio_place){0}, "fov must lie between 0 and 180 degrees, not at %g",
                         camera->fov);
    return (camera->ortho >= 0 && camera->ortho <= 1e15) ||
           dio_error(report, (dio_place){0}, "ortho must be from 0 to 1e15, not %g", camera->ortho);
}

static bool check_frame(const diorama_frame *frame, dio_report *report) {
    if (!frame || !frame->pixels || DIO_MIN(frame->width, frame->height) < 1 ||
        DIO_MAX(frame->width, frame->height) > DIO_MAX_PICTURE_SIDE || frame->stride < frame->width)
        return dio_error(report, (dio_place){0},
                         "a picture needs pixels, sides from 1 to %d, and a stride of at least its width",
                         DIO_MAX_PICTURE_SIDE);
    if (!(frame->seconds >= 0 && frame->seconds <= DIO_MAX_SECONDS))
        return dio_error(report, (dio_place){0}, "the time must be from 0 to %d s, not %g", DIO_MAX_SECONDS,
                         frame->seconds);
    if (frame->camera && frame->camera_name)
        return dio_error(report, (dio_place){0}, "give a camera or a camera's name, not both");
    return !frame->camera || check_camera(frame->camera, report);
}

/* The rest of the lens stays as it is. */
static void place_view(const diorama_camera *camera, dio_camera *view) {
    vec3s up = narrow(camera->up);
    versors orientation = dio_rotation_looking(narrow(camera->direction), glms_vec3_eq(up, 0) ? DIO_UP : up);
    view->origin = (dio_dvec3){{camera->position[0], camera->position[1], camera->position[2]}};
    view->position = glms_vec3_zero();
    view->forward = glms_quat_rotatev(orientation, DIO_FORWARD);
    view->up = glms_quat_rotatev(orientation, DIO_UP);
    view->right = glms_vec3_cross(view->forward, view->up);
    view->view_angle = (float)camera->fov > 0 ? (float)camera->fov : view->view_angle;
    view->ortho_height = (float)camera->ortho;
}

static void render(diorama *opened, const diorama_frame *frame, dio_report *report) {
    dio_runtime *runtime = opened->runtime;
    dio_scene_set_picture_size(dio_runtime_scene(runtime), frame->width, frame->height);
    if (!dio_runtime_seek(runtime, frame->seconds, opened->fps, report))
        return;

    dio_camera view;
    dio_draw_options how = {0};
    if (frame->camera || frame->camera_name) {
        dio_scene *scene = dio_runtime_scene(runtime);
        dio_node camera = frame->camera ? dio_scene_camera(scene)
                                        : dio_runtime_find_camera(runtime, frame->camera_name, report);
        if (dio_node_is_none(camera))
            return;
        view = dio_node_view(scene, camera);
        if (frame->camera)
            place_view(frame->camera, &view);
        how.camera = &view;
    }
    dio_target target = {.image = {frame->pixels, frame->width, frame->height, frame->stride},
                         .samples = opened->samples,
                         .transparent = frame->transparent,
                         .depth = frame->depth};
    dio_runtime_draw(runtime, &target, &how, report);
}

typedef struct render_call {
    diorama *scene;
    const diorama_frame *frame;
    bool ok;
} render_call;

static void check_and_render(void *argument) {
    render_call *call = argument;
    dio_report report = {0};
    if (!call->scene)
        dio_error(&report, (dio_place){0}, "no scene was given");
    else if (!call->scene->runtime)
        dio_error(&report, (dio_place){0}, "this scene ran out of memory, and can only be closed");
    else if (check_frame(call->frame, &report))
        render(call->scene, call->frame, &report);
    call->ok = publish(&report);
}

bool diorama_render_frame(diorama *scene, const diorama_frame *frame) {
    render_call call = {scene, .frame = frame};
    if (!serve(check_and_render, &call) && scene)
        scene->runtime = NULL;
    return call.ok;
}

bool diorama_render(diorama *scene, double seconds, uint32_t *pixels, int width, int height, int stride) {
    return diorama_render_frame(
        scene, &(diorama_frame){
                   .seconds = seconds, .pixels = pixels, .width = width, .height = height, .stride = stride});
}

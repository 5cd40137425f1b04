#include "runtime/labels.h"

#include "physics/sight.h"
#include "render/canvas/canvas_label.h"
#include "scene/camera/view.h"

enum { BAND_ROWS = 64 };

static const float faintest = 0.02f;        /* opacity that is worth drawing */
static const float covering_opacity = 0.2f; /* from which a plate hides those under it */
static const float fading_angle = 0.1f;     /* how far behind an edge a label lasts, in halves of the view */
static const float harmless_overlap = 0.2f, fading_overlap = 0.25f; /* of plates, in lines */

typedef struct placed_sprite {
    dio_image sprite;
    vec2s at;
    float opacity;
} placed_sprite;

typedef struct labelling {
    dio_scene *scene;
    const dio_camera *view;
    dio_obstacles obstacles;
    dio_image picture;
    DIO_ARRAY(placed_sprite) pins, plates;
} labelling;

/* The corner of a plate, which is kept inside the picture. */
static vec2s corner_of(const labelling *job, dio_image plate, vec2s centre) {
    vec2s size = dio_vec2((float)plate.width, (float)plate.height);
    vec2s last = glms_vec2_sub(dio_vec2((float)job->picture.width, (float)job->picture.height), size);
    return glms_vec2_maxv(glms_vec2_minv(glms_vec2_muladds(size, -0.5f, centre), last), glms_vec2_zero());
}

/* A label fades as the plates placed before it reach into its text. */
static float share_uncovered(const labelling *job, const dio_label *label, vec2s at) {
    float share = 1;
    DIO_EACH (other, job->plates) {
        float across = DIO_MIN(at.x + (float)label->plate.width - other->at.x,
                               other->at.x + (float)other->sprite.width - at.x);
        float down = DIO_MIN(at.y + (float)label->plate.height - other->at.y,
                             other->at.y + (float)other->sprite.height - at.y);
        float overlap = DIO_MIN(across, down) / label->size - harmless_overlap;
        if (overlap > 0)
            share *=
                1 - glm_clamp_zo(other->opacity / covering_opacity) * glm_clamp_zo(overlap / fading_overlap);
    }
    return share;
}

/* 1 inside the picture, and 0 from `margin` outside it. */
static float share_in_picture(dio_image picture, vec2s point, float margin) {
    float outside = fmaxf(fmaxf(-point.x, point.x - (float)picture.width),
                          fmaxf(-point.y, point.y - (float)picture.height));
    return glm_clamp_zo(1 - outside / margin);
}

/* False if it is not in this view: removed, or cut away by a section, or too far. */
static bool find_anchor(const labelling *job, const dio_label *label, vec3s *anchor) {
    const dio_camera *view = job->view;
    vec3s reach = glms_vec3_zero();
    if (dio_node_is_none(label->node)) {
        *anchor = dio_offset_from(view->origin, label->place);
    } else if (dio_node_exists(job->scene, label->node)) {
        dio_box bounds = dio_node_bounds(job->scene, label->node);
        *anchor = dio_box_is_empty(bounds) ? dio_node_world_position(job->scene, label->node)
                                           : dio_box_centre(bounds);
        reach = dio_box_is_empty(bounds) ? reach : dio_box_reach(bounds);
    } else {
        return false;
    }
    return dio_view_cut_by(view, *anchor) <= glms_vec3_dot(reach, glms_vec3_abs(view->section.normal)) &&
           (view->far_distance == 0 ||
            dio_view_depth(view, (dio_box){*anchor, *anchor}) <= view->far_distance);
}

static void place_label(labelling *job, const dio_label *label) {
    vec3s anchor;
    vec2s point;
    if (!find_anchor(job, label, &anchor) ||
        !dio_view_project(job->view, anchor, job->picture.width, job->picture.height, &point))
        return;
    dio_image pin = label->pin;
    vec2s pin_at =
        dio_vec2(point.x - (float)pin.width / 2, point.y + (float)pin.width / 2 - (float)pin.height);
    vec2s at = corner_of(job, label->plate, dio_vec2(point.x, pin_at.y + 2 - (float)label->plate.height / 2));
    float opacity = label->opacity * share_in_picture(job->picture, point, 2 * label->size);
    if (opacity > faintest)
        opacity *= share_uncovered(job, label, at);
    if (opacity > faintest)
        opacity *= dio_sight_share(&job->obstacles, job->view, anchor, label->node, fading_angle);
    if (!(opacity > faintest))
        return;
    DIO_PUSH(job->plates, (placed_sprite){label->plate, at, opacity});
    /* At the top of the picture, the plate slides down its pin. */
    float foot = at.y + (float)label->plate.height - 2;
    int hidden = DIO_CLAMP((int)lroundf(foot - pin_at.y), 0, pin.height - 1);
    pin = (dio_image){dio_canvas_row(pin, hidden), pin.width, pin.height - hidden, pin.stride};
    DIO_PUSH(job->pins, (placed_sprite){pin, dio_vec2(pin_at.x, pin_at.y + (float)hidden), opacity});
}

static void place_dimension(labelling *job, const dio_label *label) {
    vec3s from = dio_offset_from(job->view->origin, label->place),
          to = dio_offset_from(job->view->origin, label->end);
    vec2s ends[2], middle;
    if (!dio_view_project_line(job->view, from, to, job->picture.width, job->picture.height, ends))
        return;
    dio_canvas_dimension(job->picture, ends[0], ends[1], label->size, label->colour);
    if (!dio_view_project(job->view, glms_vec3_center(from, to), job->picture.width, job->picture.height,
                          &middle))
        return;
    /* The plate moves off a line that it would hide. */
    vec2s along = glms_vec2_sub(ends[1], ends[0]),
          size = dio_vec2((float)label->plate.width, (float)label->plate.height);
    float spare = fmaxf(fabsf(along.x) - size.x, fabsf(along.y) - size.y) / label->size;
    float opacity = share_in_picture(job->picture, middle, 2 * label->size);
    middle.y -= glm_clamp_zo(2 - spare) * (size.y + fabsf(along.y) + label->size) / 2;
    if (opacity > 0)
        DIO_PUSH(job->plates, (placed_sprite){label->plate, corner_of(job, label->plate, middle), opacity});
}

static void draw_in_band(dio_image band, int top, const placed_sprite *placed) {
    if (placed->at.y < (float)(top + band.height) && placed->at.y + (float)placed->sprite.height > (float)top)
        dio_canvas_sprite(band, placed->sprite, dio_vec2(placed->at.x, placed->at.y - (float)top),
                          placed->opacity);
}

static void draw_band(void *context, size_t index, int worker) {
    const labelling *job = context;
    int top = (int)index * BAND_ROWS;
    dio_image band = {dio_canvas_row(job->picture, top), job->picture.width,
                      DIO_MIN(BAND_ROWS, job->picture.height - top), job->picture.stride};
    DIO_EACH (pin, job->pins)
        draw_in_band(band, top, pin);
    for (size_t i = job->plates.count; i--;)
        draw_in_band(band, top, &job->plates.items[i]);
}

void dio_labels_draw(dio_scene *scene, const dio_camera *view, const dio_label *labels, size_t count,
                     dio_image picture, dio_pool *pool) {
    labelling job = {scene, view, dio_indexed_obstacles_of(scene), .picture = picture};
    job.obstacles.as_drawn = scene;
    for (size_t i = count; i--;) /* the latest comes first */
        (labels[i].is_dimension ? place_dimension : place_label)(&job, &labels[i]);
    dio_pool_run(pool, (size_t)(picture.height + BAND_ROWS - 1) / BAND_ROWS, draw_band, &job);
    DIO_FREE(job.pins);
    DIO_FREE(job.plates);
}

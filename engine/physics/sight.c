/* Where the line of sight is blocked, it is bent aside at the obstacle, and the least bend that gets round
 * gives the share. A closed wall has no way round, so nothing shows through it, however near it is. */
#include "physics/sight.h"

#include "asset/mesh/mesh.h"
#include "scene/camera/view.h"

enum { MOST_PANES = 16, HALVINGS = 6 };

static const float slack = 0.002f; /* of a line's length: a point that lies on a surface is in front of it */

typedef struct sight {
    const dio_obstacles *drawn;
    vec3s eye, point;
    dio_node subject;
} sight;

static bool is_see_through(const dio_layout *layout, const dio_hit *hit) {
    if (hit->polygon == DIO_NO_POLYGON)
        return false;
    uint32_t index = layout->owners[hit->slot].mesh->polygons.items[hit->polygon].surface;
    const dio_surface *surface = &layout->instances[hit->slot].surfaces[index];
    return dio_surface_blends(surface) || surface->physical.glass > 0.5f;
}

/* The share of the way at which something opaque is met, or 1. */
static float open_share(const sight *s, vec3s from, vec3s to) {
    float length = glms_vec3_distance(from, to), gone = 0;
    vec3s direction = glms_vec3_normalize(glms_vec3_sub(to, from));
    for (int panes = 0; panes < MOST_PANES && gone < length * (1 - slack); panes++) {
        dio_hit hit;
        if (!dio_collide_ray(s->drawn, dio_widen(glms_vec3_muladds(direction, gone, from)), direction,
                             length * (1 - slack) - gone, &hit) ||
            (!dio_node_is_none(s->subject) && dio_node_is_within(s->drawn->as_drawn, hit.node, s->subject)))
            break;
        gone += hit.fraction;
        if (!is_see_through(&s->drawn->layout, &hit))
            return gone / length;
        gone += length * slack / 10;
    }
    return 1;
}

static bool is_open_through(const sight *s, vec3s bend) {
    /* The eye's leg goes past the bend, or its slack would let it step through the wall. */
    return open_share(s, bend, s->point) == 1 &&
           open_share(s, s->eye, glms_vec3_muladds(glms_vec3_sub(bend, s->eye), 2 * slack, bend)) == 1;
}

float dio_sight_share(const dio_obstacles *drawn, const dio_camera *view, vec3s point, dio_node subject,
                      float fading_angle) {
    bool is_parallel = view->ortho_height > 0;
    float depth = glms_vec3_dot(glms_vec3_sub(point, view->position), view->forward);
    sight s = {drawn, is_parallel ? glms_vec3_muladds(view->forward, -depth, point) : view->position, point,
               subject};
    float cut = dio_view_cut_by(view, s.eye), kept = fminf(dio_view_cut_by(view, point), 0);
    if (cut > 0)
        s.eye = glms_vec3_lerp(s.eye, point, cut / (cut - kept));
    float open = open_share(&s, s.eye, point);
    if (open == 1)
        return 1;

    vec3s obstacle = glms_vec3_lerp(s.eye, point, open * (1 - 5 * slack));
    float reach =
        fading_angle *
        dio_view_half_height(view, glms_vec3_dot(glms_vec3_sub(obstacle, view->position), view->forward));
    float least = 1;
    for (int side = 0; side < 4; side++) {
        vec3s aside = glms_vec3_scale(side < 2 ? view->right : view->up, side % 2 ? reach : -reach);
        if (!is_open_through(&s, glms_vec3_muladds(aside, least, obstacle)))
            continue;
        float blocked = 0;
        for (int i = 0; i < HALVINGS; i++) {
            float middle = (blocked + least) / 2;
            *(is_open_through(&s, glms_vec3_muladds(aside, middle, obstacle)) ? &least : &blocked) = middle;
        }
    }
    return glm_smooth(1 - least);
}

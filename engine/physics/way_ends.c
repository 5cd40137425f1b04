/* Where a way starts and ends, given places that nobody could quite stand on. */
#include "physics/way.h"

#include "scene/rotation.h"

static bool stand_under(const dio_terrain *terrain, vec3s point, vec3s *feet) {
    /* A point that is meant to be on the floor may be a little under it. */
    return (dio_floor_under(terrain, point, feet) ||
            dio_floor_under(terrain, dio_raised(point, terrain->gait.step_height), feet)) &&
           dio_can_stand(terrain, feet);
}

dio_goal dio_goal_at(const dio_terrain *terrain, vec3s point) {
    dio_goal goal = {.feet = point, .tolerance = 4 * terrain->gait.radius};
    goal.is_exact = stand_under(terrain, point, &goal.feet);
    /* A person's height over it is what must be seen, since the point may be under a table. */
    goal.box = (dio_box){goal.feet, dio_raised(goal.feet, terrain->gait.height)};
    return goal;
}

static dio_node first_toward(const dio_terrain *terrain, vec3s point, float y) {
    dio_hit hit;
    dio_collide_ray(&terrain->obstacles, dio_widen(point), dio_vec3(0, y, 0), INFINITY, &hit);
    return hit.node;
}

/* Several tries, from the middle outward, since a room has furniture. */
static bool find_place_within(const dio_terrain *terrain, const dio_scene *scene, dio_node node, dio_box box,
                              vec3s *feet) {
    const dio_gait *gait = &terrain->gait;
    vec3s middle = dio_box_centre(box), reach = dio_box_reach(box);
    if (fminf(reach.x, reach.z) < 2 * gait->radius)
        return false;
    middle.y = box.min.y + gait->eye_height;
    for (int i = 0; i < 64; i++) {
        float share = 0.1f * sqrtf((float)i), turn = 2.4f * (float)i; /* a sunflower's spiral */
        vec3s point = glms_vec3_muladd(reach, dio_vec3(share * cosf(turn), 0, share * sinf(turn)), middle);
        if (!stand_under(terrain, point, feet) || fabsf(feet->y - box.min.y) > gait->step_height * 1.5f ||
            (i > 0 && dio_is_cramped(terrain, *feet)))
            continue;
        /* The box of a thing that stands askew has empty corners. */
        float inset = fminf(reach.x - fabsf(point.x - middle.x), reach.z - fabsf(point.z - middle.z));
        if (i == 0 || inset > 4 * gait->radius ||
            dio_node_is_within(scene, first_toward(terrain, point, -1), node))
            return !dio_node_equals(first_toward(terrain, point, 1), node); /* a closed shape is no room */
    }
    return false;
}

dio_goal dio_goal_for(const dio_terrain *terrain, dio_scene *scene, dio_node node) {
    dio_box box = dio_node_bounds(scene, node);
    vec3s feet;
    if (dio_box_is_empty(box))
        return dio_goal_at(terrain, dio_node_world_position(scene, node));
    if (find_place_within(terrain, scene, node, box, &feet))
        return dio_goal_at(terrain, feet);
    feet = dio_box_centre(box);
    feet.y = box.min.y;
    float stand_off = fmaxf(0.65f * terrain->gait.height, dio_box_reach(box).y);
    return (dio_goal){box, feet, false, stand_off, stand_off + terrain->gait.height};
}

bool dio_find_start(const dio_terrain *terrain, vec3s point, float height, vec3s *feet) {
    enum { RINGS = 6, SPOKES = 12 };
    float level = point.y - height, least = INFINITY;
    point.y = fmaxf(point.y, level + terrain->gait.step_height);
    for (int i = SPOKES - 1; i < (RINGS + 1) * SPOKES; i++) {
        div_t place = div(i, SPOKES);
        float out = (float)place.quot * terrain->gait.radius, turn = 2 * GLM_PIf * (float)place.rem / SPOKES;
        dio_sweep sight = {.from = point, .path = dio_vec3(out * cosf(turn), 0, out * sinf(turn))};
        vec3s tried;
        if (out >= least || dio_collide_any(&terrain->obstacles, &sight) ||
            !stand_under(terrain, glms_vec3_add(point, sight.path), &tried))
            continue;
        /* Better the floor beside a table than its top. */
        float cost = out + 3 * fmaxf(tried.y - level - terrain->gait.step_height, 0);
        if (cost < least) {
            least = cost;
            *feet = tried;
        }
    }
    return least < INFINITY;
}

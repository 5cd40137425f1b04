#include "physics/footing.h"

#include "scene/rotation.h"

static float gap_at(const dio_terrain *terrain, vec3s feet) {
    return dio_gait_gap(&terrain->gait, feet);
}

static dio_sweep body_at(const dio_terrain *terrain, vec3s feet) {
    const dio_gait *gait = &terrain->gait;
    float gap = gap_at(terrain, feet), side = gait->radius * GLM_SQRT1_2f;
    float bottom = fminf(gait->step_height, gait->height / 2) + 2 * gap, half = (gait->height - bottom) / 2;
    return (dio_sweep){{.reach = dio_vec3(side, half, side)}, dio_raised(feet, bottom + half), .gap = gap};
}

/* The body's edge may rest on a step while its middle is over a drop. */
static bool is_supported(const dio_terrain *terrain, vec3s feet) {
    const dio_gait *gait = &terrain->gait;
    float side = gait->radius / 4, half = (gait->step_height + gait->radius) / 2;
    dio_sweep legs = {{.reach = dio_vec3(side, half, side)}, .from = dio_raised(feet, -half)};
    legs.from.y += gap_at(terrain, feet);
    return dio_collide_any(&terrain->obstacles, &legs);
}

static bool is_harmful(const dio_terrain *terrain, vec3s feet) {
    dio_obstacles liquids = terrain->obstacles;
    liquids.contents = DIO_CONTENTS_SLIME | DIO_CONTENTS_LAVA;
    return dio_collide_any(&liquids, &(dio_sweep){.from = dio_raised(feet, 2 * gap_at(terrain, feet))});
}

/* Finds the ground within a step above or below the feet. */
static bool settle(const dio_terrain *terrain, vec3s *feet) {
    dio_sweep body = body_at(terrain, *feet);
    body.path.y = -2 * (terrain->gait.step_height + 2 * body.gap);
    dio_hit hit;
    if (!dio_collide_sweep(&terrain->obstacles, &body, &hit) || hit.starts_inside ||
        hit.normal.y < cosf(glm_rad(terrain->gait.slope)))
        return false;
    feet->y = hit.position.y - body.collider.reach.y - body.gap;
    return is_supported(terrain, *feet) && !(terrain->has_liquids && is_harmful(terrain, *feet));
}

bool dio_floor_under(const dio_terrain *terrain, vec3s point, vec3s *floor) {
    dio_hit hit;
    dio_dvec3 from = dio_widen(dio_raised(point, gap_at(terrain, point)));
    if (!dio_collide_ray(&terrain->obstacles, from, glms_vec3_negate(DIO_UP), INFINITY, &hit))
        return false;
    *floor = hit.position;
    return true;
}

/* A box about the chest, above any stair ahead. */
static dio_sweep chest_at(const dio_terrain *terrain, vec3s feet, float radii) {
    float radius = terrain->gait.radius;
    return (dio_sweep){{.reach = dio_vec3(radii * radius, 1.3f * radius, radii * radius)},
                       .from = dio_raised(feet, 0.58f * terrain->gait.height),
                       .gap = gap_at(terrain, feet)};
}

/* A sphere is as wide at any angle, but is slow to sweep, so the box around it goes first. */
bool dio_is_too_narrow(const dio_terrain *terrain, vec3s from, vec3s to) {
    dio_sweep chest = chest_at(terrain, from, 1);
    chest.path = glms_vec3_sub(to, from);
    if (!dio_collide_any(&terrain->obstacles, &chest))
        return false;
    chest.collider = (dio_collider){.radius = terrain->gait.radius};
    return dio_collide_any(&terrain->obstacles, &chest);
}

bool dio_can_stand(const dio_terrain *terrain, vec3s *feet) {
    return settle(terrain, feet) && !dio_is_too_narrow(terrain, *feet, *feet);
}

bool dio_is_cramped(const dio_terrain *terrain, vec3s feet) {
    dio_sweep chest = chest_at(terrain, feet, 1.9f);
    return dio_collide_any(&terrain->obstacles, &chest);
}

static bool take_pace(const dio_terrain *terrain, vec3s *feet, vec3s to) {
    dio_sweep body = body_at(terrain, *feet);
    body.path = glms_vec3_sub(to, *feet);
    if (dio_collide_any(&terrain->obstacles, &body) || !settle(terrain, &to))
        return false;
    *feet = to;
    return true;
}

bool dio_tread(const dio_terrain *terrain, vec3s *feet, vec3s to, int halvings) {
    float pace = fminf(1.5f * terrain->gait.radius, dio_level_distance(*feet, to));
    for (float left, before = INFINITY; (left = dio_level_distance(*feet, to)) > 0;) {
        if (left >= before) /* so far out that a pace is lost in rounding */
            return false;
        to.y = feet->y;
        if (take_pace(terrain, feet, left <= pace * 1.01f ? to : glms_vec3_lerp(*feet, to, pace / left)))
            before = left;
        else if (halvings-- > 0)
            pace /= 2;
        else
            return false;
    }
    return true;
}

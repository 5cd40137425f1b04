#include "render/shadow/shadow_plan.h"

#include "render/frame/section.h"

enum {
    HARD_BORDER = 8,
    FINER_MAPS = 4, /* at most, inside a distant light's first; each a quarter as wide as the last */
};

#define LONG_LENS 25.0f  /* a view angle under this looks at one place, and not at all that is near */
#define WIDTHS_AWAY 7.0f /* a map this many times as wide as it is far has texels of about two pixels */

#define CLUSTERS_ACROSS 64.0f /* reaches of one, in an ordinary object */

#define GROUND_FLATNESS 1e-3f /* its height over the scene's size, at most */
#define LONGEST_SHADOW 200.0f /* times the size of all that stands */

static float diameter_of(dio_box box) {
    return glms_vec3_distance(box.min, box.max);
}

static dio_box box_of(const dio_casters *casters, const dio_keyed *caster) {
    return casters->frame->instances[caster->value].box;
}

static dio_camera looking_along(vec3s position, vec3s forward) {
    vec3s right = glms_vec3_normalize(
        glms_vec3_cross(forward, fabsf(forward.y) < 0.99f ? dio_vec3(0, 1, 0) : dio_vec3(0, 0, -1)));
    return (dio_camera){
        .position = position, .forward = forward, .right = right, .up = glms_vec3_cross(right, forward)};
}

static void add_map(dio_shadow_plan *plan, const dio_camera *from, dio_box bounds, bool is_seen) {
    dio_shadow *shadow = &plan->shadow;
    int map = shadow->map_count++;
    plan->views[map] = dio_view_make(from, shadow->size, shadow->size, 1, bounds);
    plan->views[map].depth_origin = shadow->depth_origin = plan->views[0].depth_origin;
    plan->views[map].clear_depth = -INFINITY;
    plan->is_seen[map] = is_seen;
    shadow->focal[map] = plan->views[map].focal;
}

/* False if the tip and the four far corners of a light's pyramid are all outside one side of the view. */
static bool pyramid_is_seen(const dio_camera *from, float spread, float length, const dio_view *camera) {
    float planes[DIO_FRUSTUM_PLANES][4];
    dio_view_frustum(camera, camera->window, planes);
    unsigned outside = ~0u;
    for (int i = 0; i < 5; i++) {
        vec3s across = glms_vec3_add(glms_vec3_scale(from->right, i & 1 ? spread : -spread),
                                     glms_vec3_scale(from->up, i & 2 ? spread : -spread));
        vec4 point = {0, 0, 0, 1};
        dio_view_point(camera,
                       glms_vec3_add(from->position, glms_vec3_scale(glms_vec3_add(from->forward, across),
                                                                     i < 4 ? length : 0)),
                       point);
        for (int side = 0; side < DIO_FRUSTUM_PLANES; side++)
            outside &= ~((unsigned)(glm_vec4_dot(planes[side], point) >= 0) << side);
    }
    return !(outside & ((1u << DIO_FRUSTUM_PLANES) - 1));
}

static void add_pyramid(dio_shadow_plan *plan, dio_camera from, float half_angle, const dio_light *light,
                        const dio_casters *casters, const dio_view *camera) {
    int size = plan->shadow.size;
    double spread = tan(half_angle * M_PI / 180) * size / (size - 2 * plan->shadow.border);
    from.view_angle = (float)(atan(spread) * 360 / M_PI);
    from.far_distance = light->range;
    float length =
        light->range > 0 ? light->range : diameter_of(dio_box_add(casters->bounds, light->position));
    bool is_only_map = plan->shadow.kind == DIO_SHADOW_CONE;
    add_map(plan, &from, casters->bounds,
            is_only_map || casters->frame->culling_off ||
                pyramid_is_seen(&from, (float)spread, length, camera));
}

/* Each face's right and down are the next two axes in turn, as the look-up expects. */
static dio_camera cube_face(vec3s centre, int face) {
    dio_camera from = {.position = centre};
    int axis = face / 2;
    from.forward.raw[axis] = from.right.raw[(axis + 1) % 3] = face % 2 ? -1 : 1;
    from.up.raw[(axis + 2) % 3] = -1;
    return from;
}

/* A whole town may be one caster, so in physical lighting none counts as far larger than its clusters. */
static float size_of(const dio_casters *casters, const dio_keyed *caster) {
    const dio_instance *instance = &casters->frame->instances[caster->value];
    float diameter = diameter_of(instance->box);
    if (!casters->frame->is_physical)
        return diameter;
    return diameter *
           fminf(CLUSTERS_ACROSS * instance->clusters->usual_reach / diameter_of(instance->clusters->box), 1);
}

/* The median, to a power of two. */
static float typical_diameter(const dio_casters *casters) {
    enum { LARGEST_EXPONENT = 40 };

    size_t counts[2 * LARGEST_EXPONENT + 1] = {0};
    DIO_EACH (caster, casters->list) {
        int exponent = ilogbf(size_of(casters, caster));
        counts[DIO_CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT) + LARGEST_EXPONENT]++;
    }
    int bucket = 0;
    for (size_t smaller = counts[0]; 2 * smaller < casters->list.count; smaller += counts[bucket])
        bucket++;
    return ldexpf(1, bucket - LARGEST_EXPONENT);
}

/* To its nearest side: negative from inside. */
static float distance_to_side(vec3s point, vec3s centre, vec3s reach) {
    vec3s beyond = glms_vec3_sub(glms_vec3_abs(glms_vec3_sub(point, centre)), reach);
    float most = glms_vec3_max(beyond);
    return most < 0 ? most : glms_vec3_norm(glms_vec3_maxv(beyond, glms_vec3_zero()));
}

static float distance_to_clusters(vec3s point, const dio_instance *instance) {
    float nearest = INFINITY;
    DIO_EACH (group, instance->clusters->groups)
        for (uint32_t i = 0; i < group->count; i++) {
            dio_box box;
            for (int axis = 0; axis < 3; axis++) {
                box.min.raw[axis] = group->centres[axis][i] - group->reaches[axis][i];
                box.max.raw[axis] = group->centres[axis][i] + group->reaches[axis][i];
            }
            box = dio_box_transform(box, instance->world);
            nearest = fminf(nearest, fabsf(distance_to_side(point, dio_box_centre(box), dio_box_reach(box))));
        }
    return nearest;
}

/* From the eye to the nearest side of any caster's box, inside or out. It changes smoothly as the camera
 * moves, and not at all as it turns. A whole building may be one caster, so physical light goes by its
 * clusters too. */
static float clearance(const dio_casters *casters) {
    float nearest = INFINITY;
    vec3s eye = casters->camera->position;
    DIO_EACH (caster, casters->list) {
        const dio_instance *instance = &casters->frame->instances[caster->value];
        float distance = distance_to_side(eye, dio_box_centre(instance->box), dio_box_reach(instance->box));
        nearest = fminf(nearest, fabsf(distance));
        if (distance < 0 && casters->frame->is_physical)
            nearest = fminf(nearest, distance_to_clusters(eye, instance));
    }
    return nearest;
}

/* Along the camera's forward to the first box that it meets, or else to the middle of everything. */
static float distance_looked_at(const dio_casters *casters) {
    const dio_camera *eye = casters->camera;
    float nearest = INFINITY;
    DIO_EACH (caster, casters->list) {
        dio_box box = box_of(casters, caster);
        vec3s to_min = glms_vec3_div(glms_vec3_sub(box.min, eye->position), eye->forward),
              to_max = glms_vec3_div(glms_vec3_sub(box.max, eye->position), eye->forward);
        float enters = glms_vec3_max(glms_vec3_minv(to_min, to_max)),
              leaves = glms_vec3_min(glms_vec3_maxv(to_min, to_max));
        if (enters <= leaves && leaves > 0)
            nearest = fminf(nearest, enters > 0 ? enters : leaves);
    }
    return isfinite(nearest)
               ? nearest
               : fmaxf(glms_vec3_dot(glms_vec3_sub(dio_box_centre(casters->bounds), eye->position),
                                     eye->forward),
                       0);
}

static int quarterings(float width, float wanted) {
    int count = 0;
    while (count < 32 && ldexpf(width, -2 * count) > wanted)
        count++;
    return count;
}

/* How many times the first map's width must be quartered to serve the camera, and how far ahead of
 * it the finer maps are centred: 0 for a third of their own width. */
static int finest_needed(const dio_casters *casters, float width, float *ahead) {
    const dio_camera *eye = casters->camera;
    if (eye->ortho_height > 0 || eye->view_angle < LONG_LENS) {
        *ahead = distance_looked_at(casters);
        return quarterings(width, WIDTHS_AWAY * (eye->ortho_height > 0 ? eye->ortho_height
                                                                       : *ahead * glm_rad(eye->view_angle)));
    }
    /* Brushing past a wall must not cost the maps that serve the middle distance. */
    float typical = typical_diameter(casters);
    int affordable = DIO_MAX(quarterings(width, 2 * typical), FINER_MAPS),
        wanted = quarterings(width, WIDTHS_AWAY * fmaxf(clearance(casters), typical / 32));
    *ahead = 0;
    return DIO_MIN(wanted, affordable);
}

static float snapped(float value, float step) {
    return roundf(value / step) * step;
}

/* Depths are floats, so a ground that runs to the horizon would leave them too coarse for what stands on it.
 * No shadow falls that far out. */
static dio_box bounds_of_shadows(const dio_casters *casters) {
    dio_box standing = DIO_EMPTY_BOX, ground = DIO_EMPTY_BOX;
    float whole = diameter_of(casters->bounds);
    DIO_EACH (caster, casters->list) {
        dio_box box = box_of(casters, caster);
        dio_box *group = diameter_of(box) > whole / 8 ? &ground : &standing;
        *group = dio_box_join(*group, box);
    }
    if (dio_box_is_empty(standing) || ground.max.y > standing.max.y ||
        ground.max.y - ground.min.y > GROUND_FLATNESS * whole)
        return casters->bounds;
    float margin = LONGEST_SHADOW * diameter_of(standing);
    return dio_box_within(casters->bounds, (dio_box){glms_vec3_subs(standing.min, margin),
                                                     glms_vec3_adds(standing.max, margin)});
}

/* The first map holds everything, and finer ones follow the camera. Widths take only a few values
 * and maps move by whole texels, in long strides, so shadows neither shimmer nor need redrawing. */
static void plan_nested(dio_shadow_plan *plan, const dio_light *light, const dio_casters *casters) {
    const dio_camera *eye = casters->camera;
    dio_camera from = looking_along(dio_vec3(0, 0, 0), light->direction);
    mat4s to_world = glms_mat4_identity();
    to_world.col[0] = glms_vec4(from.right, 0);
    to_world.col[1] = glms_vec4(glms_vec3_negate(from.up), 0);
    to_world.col[2] = glms_vec4(from.forward, 0);
    mat4s to_light = glms_mat4_transpose(to_world);

    dio_box bounds = bounds_of_shadows(casters), all = DIO_EMPTY_BOX;
    DIO_EACH (caster, casters->list) {
        dio_box box = box_of(casters, caster);
        if (dio_box_overlaps(box, bounds))
            all = dio_box_join(all, dio_box_transform(dio_box_within(box, bounds), to_light));
    }
    float needed = fmaxf(fmaxf(all.max.x - all.min.x, all.max.y - all.min.y), 1e-9f) *
                   (plan->shadow.level_count ? 1.2f : 1.05f),
          ahead;
    float notch = ldexpf(1, ilogbf(needed) - 2), widest = ceilf(needed / notch) * notch;
    int finest = finest_needed(casters, widest, &ahead);
    vec3s first = {0};
    for (int level = 0; level <= finest; level = DIO_MAX(level + 1, finest + 1 - FINER_MAPS)) {
        float width = ldexpf(widest, -2 * level), stride = width / (level ? 8 : 32);
        vec3s in_view =
            glms_vec3_add(eye->position, glms_vec3_scale(eye->forward, ahead > 0 ? ahead : width / 3));
        vec3s centre = level ? glms_mat4_mulv3(to_light, in_view, 1) : dio_box_centre(all);
        centre =
            dio_vec3(snapped(centre.x, stride), snapped(centre.y, stride), snapped(all.min.z, notch) - notch);
        first = level ? first : centre;
        glm_vec2_sub(centre.raw, first.raw, plan->shadow.centre[plan->shadow.map_count]);
        from.position = glms_mat4_mulv3(to_world, centre, 1);
        from.ortho_height = width;
        add_map(plan, &from, bounds, true);
        /* The sun shines in where a section has taken the roof off. */
        dio_view_clip(&plan->views[plan->shadow.map_count - 1], dio_section_plane(eye));
    }
}

/* Nothing solid lies between a point and the eye that sees it. So each is first moved a little that way,
 * which takes it off its own surface and out of any corner, without passing through a wall. */
static void relate_to_camera(dio_shadow *shadow, const dio_view *space, const dio_view *camera) {
    double pull = 0.125 / camera->focal; /* an eighth of a pixel */
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = 0;
            for (int i = 0; i < 3; i++)
                sum += space->axes[row][i] *
                       (column < 3 ? camera->axes[column][i] : camera->eye[i] - space->eye[i]);
            shadow->to_light[row][column] = (float)(column < 3 && !camera->parallel ? sum * (1 - pull) : sum);
        }
        if (camera->parallel)
            shadow->to_light[row][3] -= (float)(shadow->to_light[row][2] * pull);
    }
}

static void plan_softness(dio_shadow *shadow, const dio_light *light) {
    shadow->softness =
        light->kind == DIO_LIGHT_DISTANT ? tanf(glm_rad(fminf(light->size, 90)) / 2) : light->size;
    shadow->border = shadow->size / 8;
    /* The widest filter reads two squares each way. */
    while (shadow->level_count < DIO_MAX_SHADOW_LEVELS && 4 << shadow->level_count <= shadow->border)
        shadow->level_count++;
    shadow->cell_level = DIO_MAX(shadow->level_count - 3, 1);
}

void dio_plan_shadow(dio_shadow_plan *plan, const dio_shadow_need *need, const dio_casters *casters,
                     const dio_view *view) {
    const dio_light *light = &casters->frame->lights[need->light];
    plan->shadow =
        (dio_shadow){.kind = need->kind, .size = need->size, .border = DIO_MIN(HARD_BORDER, need->size / 8)};
    if (need->is_soft)
        plan_softness(&plan->shadow, light);
    if (need->kind == DIO_SHADOW_NESTED)
        plan_nested(plan, light, casters);
    else if (need->kind == DIO_SHADOW_CONE)
        add_pyramid(plan, looking_along(light->position, light->direction), fmaxf(light->outer_angle, 0.1f),
                    light, casters, view);
    else
        for (int face = 0; face < 6; face++)
            add_pyramid(plan, cube_face(light->position, face), 45, light, casters, view);
    relate_to_camera(&plan->shadow, &plan->views[need->kind == DIO_SHADOW_CUBE ? DIO_FACE_ALONG_Z : 0], view);
}

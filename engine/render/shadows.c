#include "render/shadows.h"

#include "base/hash.h"
#include "render/filter.h"

enum {
    DISTANT_SIZE = 2048,
    NEAR_SIZE = 1024, /* for spot and omni lights; halved when there are many */
    MANY_LIGHTS = 6,
    BORDER = 8, /* texels around what a map must hold, for the filter and its window */
    MAX_NESTED = 4,
    /* The finest nested map should be at most this many typical objects across. */
    OBJECTS_ACROSS = 64,
};

#define WIDEST_CONE 60.0f /* degrees from its axis; a wider spot gets a cube */

typedef struct dio_light_maps {
    dio_shadow shadow;
    DIO_ARRAY(float) depths;
    uint64_t hashes[DIO_MAX_SHADOW_MAPS];
} dio_light_maps;

/* One light's maps in the making. */
typedef struct plan {
    const dio_frame *frame;
    const dio_light *light;
    const dio_sorter *casters;
    dio_box bounds;
    dio_shadow *shadow;
    dio_view views[DIO_MAX_SHADOW_MAPS];
    DIO_ARRAY(uint32_t) body;
} plan;

static float diameter_of(dio_box box) {
    return glms_vec3_distance(box.min, box.max);
}

static bool holds(dio_box outer, dio_box inner) {
    return glms_vec3_eqv(glms_vec3_minv(outer.min, inner.min), outer.min) &&
           glms_vec3_eqv(glms_vec3_maxv(outer.max, inner.max), outer.max);
}

static dio_box caster_box(const plan *p, const dio_keyed *caster) {
    return p->frame->instances[caster->value].box;
}

/* A lamp's body holds its light, is small beside what it lights, and unlike a room holds nothing else. */
static void find_body(plan *p) {
    dio_box light = {p->light->position, p->light->position};
    float reach = fminf(p->light->range > 0 ? 2 * p->light->range : INFINITY, diameter_of(p->bounds));
    DIO_EACH (caster, *p->casters) {
        dio_box box = caster_box(p, caster);
        bool is_body = holds(box, light) && diameter_of(box) < reach / 2;
        for (size_t i = 0; is_body && i < p->casters->count; i++) {
            dio_box other = caster_box(p, &p->casters->items[i]);
            is_body = !holds(box, other) || holds(other, light);
        }
        if (is_body)
            DIO_PUSH(p->body, caster->value);
    }
}

static dio_camera looking_along(vec3s position, vec3s forward) {
    vec3s right = glms_vec3_normalize(
        glms_vec3_cross(forward, fabsf(forward.y) < 0.99f ? dio_vec3(0, 1, 0) : dio_vec3(0, 0, -1)));
    return (dio_camera){
        .position = position, .forward = forward, .right = right, .up = glms_vec3_cross(right, forward)};
}

static void add_view(plan *p, const dio_camera *camera) {
    dio_shadow *shadow = p->shadow;
    dio_view *view = &p->views[shadow->map_count];
    *view = dio_view_make(camera, shadow->size, shadow->size, 1, p->bounds);
    shadow->focal[shadow->map_count++] = view->focal;
}

static void add_cone(plan *p, dio_camera camera, float half_angle) {
    double widening = (double)p->shadow->size / (p->shadow->size - 2 * BORDER);
    camera.view_angle = (float)(atan(tan(half_angle * M_PI / 180) * widening) * 360 / M_PI);
    camera.far_distance = p->light->range;
    add_view(p, &camera);
}

/* Each face's right and down are the next two axes in turn, as the look-up expects. */
static void plan_cube(plan *p) {
    for (int face = 0; face < 6; face++) {
        dio_camera camera = {.position = p->light->position};
        int axis = face / 2;
        camera.forward.raw[axis] = camera.right.raw[(axis + 1) % 3] = face % 2 ? -1 : 1;
        camera.up.raw[(axis + 2) % 3] = -1;
        add_cone(p, camera, 45);
    }
}

/* The median, to a power of two. */
static float typical_diameter(const plan *p) {
    enum { LARGEST_EXPONENT = 40 };
    size_t counts[2 * LARGEST_EXPONENT + 1] = {0}, smaller = 0;
    DIO_EACH (caster, *p->casters) {
        int exponent = ilogbf(diameter_of(caster_box(p, caster)));
        counts[DIO_CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT) + LARGEST_EXPONENT]++;
    }
    int bucket = 0;
    while (2 * (smaller += counts[bucket]) < p->casters->count)
        bucket++;
    return ldexpf(2, bucket - LARGEST_EXPONENT);
}

static float snapped(float value, float step) {
    return roundf(value / step) * step;
}

/* In the light's space, around the casters that are no wider than given. */
static dio_box bounds_of_smaller(const plan *p, mat4s to_light, float widest) {
    dio_box bounds = DIO_EMPTY_BOX;
    DIO_EACH (caster, *p->casters)
        if (diameter_of(caster_box(p, caster)) <= widest)
            bounds = dio_box_join(bounds, dio_box_transform(caster_box(p, caster), to_light));
    return bounds;
}

/* A finer map lies ahead of the camera, but is not wasted where there is nothing small to cast. */
static vec3s centre_of_finer(const plan *p, mat4s to_light, float width) {
    const dio_camera *eye = &p->frame->camera;
    vec3s centre =
        glms_mat4_mulv3(to_light, glms_vec3_add(eye->position, glms_vec3_scale(eye->forward, width / 3)), 1);
    dio_box small = bounds_of_smaller(p, to_light, width / 2);
    for (int i = 0; i < 2 && !dio_box_is_empty(small); i++) {
        float play = fmaxf(dio_box_reach(small).raw[i] - width * 0.4f, 0),
              middle = dio_box_centre(small).raw[i];
        centre.raw[i] = DIO_CLAMP(centre.raw[i], middle - play, middle + play);
    }
    return centre;
}

/* The first map holds everything, and each further one is finer. Widths take only a few values and
 * maps move by whole texels, in long strides, so shadows neither shimmer nor need redrawing. */
static void plan_nested(plan *p) {
    dio_shadow *shadow = p->shadow;
    dio_camera light = looking_along(dio_vec3(0, 0, 0), p->light->direction);
    mat4s to_world = glms_mat4_identity();
    to_world.col[0] = glms_vec4(light.right, 0);
    to_world.col[1] = glms_vec4(glms_vec3_negate(light.up), 0);
    to_world.col[2] = glms_vec4(light.forward, 0);
    mat4s to_light = glms_mat4_transpose(to_world);

    dio_box all = bounds_of_smaller(p, to_light, INFINITY);
    float needed = fmaxf(fmaxf(all.max.x - all.min.x, all.max.y - all.min.y), 1e-9f) * 1.05f;
    float notch = ldexpf(1, ilogbf(needed) - 2), width = ceilf(needed / notch) * notch;
    int halvings = ilogbf(2 * width / (OBJECTS_ACROSS * typical_diameter(p)));
    int step = DIO_CLAMP((halvings + MAX_NESTED - 2) / (MAX_NESTED - 1), 2, 6);
    vec3s first = {0};
    for (int i = 0; i < MAX_NESTED && (i == 0 || (i - 1) * step < halvings);
         i++, width = ldexpf(width, -step)) {
        vec3s centre = i ? centre_of_finer(p, to_light, width) : dio_box_centre(all);
        float stride = width / (i ? 8 : 32);
        centre =
            dio_vec3(snapped(centre.x, stride), snapped(centre.y, stride), snapped(all.min.z, notch) - notch);
        first = i ? first : centre;
        shadow->centre[i][0] = centre.x - first.x;
        shadow->centre[i][1] = centre.y - first.y;
        light.position = glms_mat4_mulv3(to_world, centre, 1);
        light.ortho_height = width;
        add_view(p, &light);
        shadow->depth_origin = p->views[i].depth_origin = p->views[0].depth_origin;
    }
}

static void plan_views(plan *p, const dio_view *camera, int near_size) {
    const dio_light *light = p->light;
    dio_view space = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                      .eye = {light->position.x, light->position.y, light->position.z}};
    if (light->kind == DIO_LIGHT_DISTANT) {
        *p->shadow = (dio_shadow){.kind = DIO_SHADOW_NESTED, .size = DISTANT_SIZE};
        plan_nested(p);
    } else if (light->kind == DIO_LIGHT_SPOT && light->outer_angle <= WIDEST_CONE) {
        *p->shadow = (dio_shadow){.kind = DIO_SHADOW_CONE, .size = near_size};
        add_cone(p, looking_along(light->position, light->direction), fmaxf(light->outer_angle, 0.1f));
    } else {
        *p->shadow = (dio_shadow){.kind = DIO_SHADOW_CUBE, .size = near_size};
        plan_cube(p);
    }
    if (light->kind != DIO_LIGHT_DISTANT)
        find_body(p);
    if (p->shadow->kind != DIO_SHADOW_CUBE)
        space = p->views[0];
    for (int row = 0; row < 3; row++) {
        const double *axis = space.axes[row];
        for (int column = 0; column < 4; column++) {
            double sum = 0;
            for (int i = 0; i < 3; i++)
                sum += axis[i] * (column < 3 ? camera->axes[column][i] : camera->eye[i] - space.eye[i]);
            p->shadow->to_light[row][column] = (float)sum;
        }
    }
}

static bool casts(const plan *p, uint32_t index, uint64_t *hash) {
    DIO_EACH (part, p->body)
        if (*part == index)
            return false;
    const dio_instance *instance = &p->frame->instances[index];
    bool any_casts = false;
    for (size_t i = 0; i < instance->clusters->mesh->surfaces.count; i++) {
        const dio_surface *surface = &instance->surfaces[i];
        any_casts |= surface->shadow && surface->blend <= DIO_BLEND_KEY;
        if (surface->blend == DIO_BLEND_KEY && surface->image)
            *hash = dio_hash_step(*hash, surface->image->revision + surface->image->stale);
    }
    return any_casts;
}

/* Leaves in the pass the instances that cast into its view, and returns a hash of all that its map shows. */
static uint64_t choose_casters(const plan *p, dio_pass *pass) {
    const dio_view *view = &pass->view;
    float numbers[16] = {view->focal, view->far_distance, view->depth_origin, (float)view->width};
    for (int i = 0; i < 12; i++)
        numbers[4 + i] = (float)(i < 9 ? view->axes[i / 3][i % 3] : view->eye[i - 9]);
    uint64_t hash = dio_hash_floats(0, numbers, DIO_COUNT(numbers));
    dio_filter_instances(p->frame, view, &pass->seen);
    size_t kept = 0;
    DIO_EACH (seen, pass->seen)
        if (casts(p, seen->value, &hash)) {
            hash = dio_hash_step(hash, p->frame->instances[seen->value].stamp);
            pass->seen.items[kept++] = *seen;
        }
    pass->seen.count = kept;
    return hash;
}

static void draw_maps(const plan *p, dio_light_maps *maps, dio_pass *pass, dio_map_drawer *draw,
                      void *context) {
    dio_shadow *shadow = &maps->shadow;
    size_t texels = (size_t)shadow->size * shadow->size, spare = (size_t)shadow->size * BORDER;
    if (maps->depths.count != texels * shadow->map_count)
        memset(maps->hashes, 0, sizeof maps->hashes);
    DIO_RESERVE(maps->depths, texels * shadow->map_count + spare);
    maps->depths.count = texels * shadow->map_count;
    shadow->depths = maps->depths.items;
    for (int i = 0; i < shadow->map_count; i++) {
        pass->view = p->views[i];
        pass->view.clear_depth = -INFINITY;
        uint64_t hash = choose_casters(p, pass);
        if (maps->hashes[i] == hash)
            continue;
        maps->hashes[i] = hash;
        pass->shadow_map = maps->depths.items + texels * i;
        draw(context);
    }
}

void dio_shadows_update(dio_shadows *shadows, dio_pass *pass, const dio_view *camera, dio_view_light *lights,
                        dio_map_drawer *draw, void *context) {
    const dio_frame *frame = pass->frame;
    size_t casting = 0;
    for (size_t i = 0; i < frame->light_count; i++)
        casting += frame->lights[i].casts_shadows;
    if (!casting)
        return;
    dio_filter_instances(frame, NULL, &shadows->casters);
    dio_box bounds = DIO_EMPTY_BOX;
    DIO_EACH (caster, shadows->casters)
        bounds = dio_box_join(bounds, frame->instances[caster->value].box);
    while (shadows->by_light.count < casting)
        DIO_PUSH(shadows->by_light, DIO_NEW(dio_light_maps, 1));
    float frustum[DIO_FRUSTUM_PLANES][4];
    dio_view_frustum(camera, (dio_rect){0, 0, camera->width - 1, camera->height - 1}, frustum);

    for (size_t i = 0, slot = 0; i < frame->light_count && shadows->casters.count; i++) {
        if (!frame->lights[i].casts_shadows)
            continue;
        dio_light_maps *maps = shadows->by_light.items[slot++];
        if (!dio_light_reaches(&lights[i], frustum))
            continue;
        plan p = {.frame = frame,
                  .light = &frame->lights[i],
                  .casters = &shadows->casters,
                  .bounds = bounds,
                  .shadow = &maps->shadow};
        plan_views(&p, camera, casting > MANY_LIGHTS ? NEAR_SIZE / 2 : NEAR_SIZE);
        draw_maps(&p, maps, pass, draw, context);
        lights[i].shadow = &maps->shadow;
        DIO_FREE(p.body);
    }
}

void dio_shadows_free(dio_shadows *shadows) {
    DIO_EACH (maps, shadows->by_light) {
        DIO_FREE((*maps)->depths);
        free(*maps);
    }
    DIO_FREE(shadows->by_light);
    dio_sorter_free(&shadows->casters);
}

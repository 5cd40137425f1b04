#include "physics/collision.h"

#include "asset/animation/posed_solid.h"
#include "rays/search.h"
#include "rays/touch.h"
#include "scene/camera/view.h"
#include "scene/instances/holes.h"
#include "scene/instances/loose_index.h"

/* One sweep, as it goes from solid to solid. */
typedef struct query {
    dio_sweep sweep;
    vec3s reach; /* of the collider and its gap */
    unsigned contents;
    dio_hit hit; /* the first so far, whose fraction limits the search */
    bool found, any_will_do;
    dio_overlaps *overlaps; /* if set, all that it starts inside is listed, in place of the hit */

    /* The solid in hand. Hierarchies are searched in its space, but shapes are tested in the world's,
     * measured from the sweep's start, so that a scaled object does not scale the collider. */
    dio_node node;
    dio_scene *as_drawn;
    uint32_t slot;
    uint32_t order, hit_order; /* of the instances: it settles ties, as it does in the picture */
    bool is_turned;            /* or scaled: `linear` is not the identity */
    mat3s linear, inverse;
    vec3s offset;
} query;

static query query_for(const dio_sweep *sweep, unsigned contents, float limit) {
    return (query){.sweep = *sweep,
                   .reach = glms_vec3_adds(dio_collider_reach(sweep->collider), sweep->gap),
                   .contents = contents,
                   .hit = {.fraction = limit, .polygon = DIO_NO_POLYGON}};
}

static bool comes_first(const query *q, const dio_touch *touch) {
    if (!q->found || touch->fraction != q->hit.fraction)
        return touch->fraction <= q->hit.fraction;
    bool inside = touch->depth > 0;
    return inside != q->hit.starts_inside ? inside : q->order > q->hit_order;
}

static void note(query *q, const dio_touch *touch, uint32_t polygon, unsigned contents) {
    bool inside = touch->depth > 0;
    if (q->overlaps) {
        if (inside)
            DIO_PUSH(*q->overlaps, (dio_overlap){q->node, touch->normal, touch->depth, contents});
    } else if (comes_first(q, touch)) {
        q->hit_order = q->order;
        q->hit = (dio_hit){.node = q->node,
                           .fraction = touch->fraction,
                           .normal = touch->normal,
                           .polygon = polygon,
                           .slot = q->slot,
                           .starts_inside = inside};
        q->found = true;
        if (q->any_will_do)
            q->hit.fraction = -1; /* nothing more is within this */
    }
}

static vec3s place_point(const query *q, vec3s point) {
    return glms_vec3_add(q->is_turned ? glms_mat3_mulv(q->linear, point) : point, q->offset);
}

static bool is_hole(const query *q, const dio_facet *facet, float fraction) {
    vec3s point = glms_vec3_sub(glms_vec3_scale(q->sweep.path, fraction), q->offset);
    return dio_scene_has_hole(q->as_drawn, q->slot, facet->polygon,
                              q->is_turned ? glms_mat3_mulv(q->inverse, point) : point);
}

static void test_facet(query *q, const dio_facet *facet) {
    vec3s corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = place_point(q, facet->corners[k]);
    dio_touch touch;
    if (dio_touch_triangle(&q->sweep, q->hit.fraction, corners, &touch) &&
        !(q->as_drawn && is_hole(q, facet, touch.fraction)))
        note(q, &touch, facet->polygon, facet->contents);
}

static dio_plane place_plane(const query *q, dio_plane plane) {
    if (q->is_turned) {
        vec3s normal = glms_mat3_mulv(glms_mat3_transpose(q->inverse), plane.normal);
        float length = glms_vec3_norm(normal);
        plane = (dio_plane){glms_vec3_divs(normal, length), plane.distance / length};
    }
    plane.distance += glms_vec3_dot(plane.normal, q->offset);
    return plane;
}

static vec3s transform_reach(mat3s matrix, vec3s reach) {
    for (int column = 0; column < 3; column++)
        matrix.col[column] = glms_vec3_abs(matrix.col[column]);
    return glms_mat3_mulv(matrix, reach);
}

static void test_brush(query *q, const dio_solid *solid, const dio_brush *brush) {
    dio_plane planes[DIO_MAX_BRUSH_PLANES + 6];
    size_t count = brush->plane_count;
    for (size_t i = 0; i < count; i++)
        planes[i] = place_plane(q, solid->planes.items[brush->first_plane + i]);
    vec3s centre = place_point(q, dio_box_centre(brush->box)), reach = dio_box_reach(brush->box);
    if (q->is_turned) {
        /* Without planes along the world's axes, a box would catch on the air beside sharp edges. */
        reach = transform_reach(q->linear, reach);
        dio_box_planes(dio_box_around(centre, reach), planes + count);
        count += 6;
    }
    dio_touch touch;
    float size = glms_vec3_norm(centre) + glms_vec3_norm(reach);
    if (dio_touch_brush(&q->sweep, q->hit.fraction, planes, count, size, &touch))
        note(q, &touch, DIO_NO_POLYGON, brush->contents);
}

static void place(query *q, const mat4s *world) {
    q->linear = glms_mat4_pick3(*world);
    q->offset = glms_vec3_sub(glms_vec3_sub(glms_vec3(world->col[3]), q->sweep.from), q->sweep.residue);
    q->is_turned = false;
    for (int i = 0; i < 9; i++)
        q->is_turned |= q->linear.raw[i / 3][i % 3] != (i % 4 == 0 ? 1.0f : 0.0f);
}

/* The sweep in the solid's space. False for one that is scaled flat, which has none. */
static bool local_beam(query *q, dio_box bounds, dio_beam *beam) {
    vec3s from = glms_vec3_negate(q->offset), path = q->sweep.path, reach = q->reach;
    if (q->is_turned) {
        if (!(fabsf(glms_mat3_det(q->linear)) > 1e-30f))
            return false;
        q->inverse = glms_mat3_inv(q->linear);
        /* Rounding grows with the way to the solid, and across it. */
        vec3s farthest =
            glms_vec3_maxv(glms_vec3_maxv(glms_vec3_negate(bounds.min), bounds.max), glms_vec3_zero());
        vec3s way = glms_vec3_add(glms_vec3_abs(from), transform_reach(q->linear, farthest));
        reach = transform_reach(q->inverse, glms_vec3_muladds(way, 1e-6f, reach));
        from = glms_mat3_mulv(q->inverse, from);
        path = glms_mat3_mulv(q->inverse, path);
    }
    *beam = dio_beam_of(from, path, reach);
    return true;
}

static void test_item(query *q, const dio_solid *solid, const dio_beam *beam, size_t item) {
    if (item < solid->brushes.count) {
        const dio_brush *brush = &solid->brushes.items[item];
        if (brush->contents & q->contents && dio_beam_meets(beam, &brush->box, q->hit.fraction) < INFINITY)
            test_brush(q, solid, brush);
        return;
    }
    const dio_facet *facet = &solid->facets.items[item - solid->brushes.count];
    dio_box box = dio_facet_bounds(facet);
    if (facet->contents & q->contents && dio_beam_meets(beam, &box, q->hit.fraction) < INFINITY)
        test_facet(q, facet);
}

static void test_solid(query *q, const dio_solid *solid) {
    dio_beam beam;
    if (!local_beam(q, dio_solid_bounds(solid), &beam)) {
        DIO_EACH (facet, solid->facets)
            if (facet->contents & q->contents)
                test_facet(q, facet);
        return;
    }
    dio_search search;
    dio_search_begin(&search, &solid->hierarchy, beam);
    for (int32_t leaf; (leaf = dio_search_next(&search, q->hit.fraction)) >= 0;)
        DIO_EACH_ITEM (item, &solid->hierarchy, leaf)
            test_item(q, solid, &beam, *item);
}

/* Objects that play nothing may be very many, so they take turns with their mesh's shape. */
static const dio_solid *posed_solid(const dio_instance_owner *owner, const dio_instance *instance) {
    dio_posed_solid **cache = owner->shape ? &owner->shape->solid : &owner->mesh->posed;
    return dio_posed_facets(cache, owner->mesh, instance->pose, instance->stamp);
}

static void test_instance(query *q, const dio_obstacles *obstacles, const dio_beam *beam, uint32_t slot) {
    const dio_instance *instance = &obstacles->layout.instances[slot];
    const dio_instance_owner *owner = &obstacles->layout.owners[slot];
    if (dio_node_is_none(owner->node) || !(obstacles->as_drawn ? owner->visible : owner->solid) ||
        dio_beam_meets(beam, &instance->box, q->hit.fraction) == INFINITY ||
        (obstacles->ignores && obstacles->ignores(obstacles->context, owner->node)))
        return;
    q->node = owner->node;
    q->as_drawn = obstacles->as_drawn;
    q->slot = slot;
    q->order = instance->order;
    place(q, &instance->world);
    q->offset = glms_vec3_add(q->offset, owner->residue);
    if (instance->pose)
        test_solid(q, posed_solid(owner, instance));
    else
        test_solid(q, obstacles->as_drawn ? dio_mesh_facets(owner->mesh) : dio_mesh_solid(owner->mesh));
}

static void test_hierarchy(query *q, const dio_obstacles *obstacles, const dio_beam *beam,
                           const dio_hierarchy *hierarchy, bool still) {
    dio_search search;
    dio_search_begin(&search, hierarchy, *beam);
    for (int32_t leaf; (leaf = dio_search_next(&search, q->hit.fraction)) >= 0;)
        DIO_EACH_ITEM (slot, hierarchy, leaf)
            if (!still || obstacles->layout.instances[*slot].still)
                test_instance(q, obstacles, beam, *slot);
}

static void test_obstacles(query *q, const dio_obstacles *obstacles) {
    const dio_layout *layout = &obstacles->layout;
    dio_beam beam = dio_beam_of(q->sweep.from, q->sweep.path, q->reach);
    test_hierarchy(q, obstacles, &beam, layout->hierarchy, true);
    for (size_t i = 0; i < obstacles->loose_tree_count; i++)
        test_hierarchy(q, obstacles, &beam, &obstacles->loose_trees[i], false);
    for (size_t i = 0; !obstacles->loose_tree_count && i < layout->loose_count; i++)
        test_instance(q, obstacles, &beam, layout->loose[i]);
}

static bool conclude(const query *q, dio_hit *hit) {
    *hit = q->hit;
    hit->position = glms_vec3_muladds(q->sweep.path, hit->fraction, q->sweep.from);
    dio_dvec3 from = dio_offset_by(dio_widen(q->sweep.from), q->sweep.residue);
    if (dio_is_far(from))
        hit->residue = dio_offset_from(dio_widen(hit->position),
                                       dio_offset_by(from, glms_vec3_scale(q->sweep.path, hit->fraction)));
    return q->found;
}

bool dio_node_is_within(const dio_scene *scene, dio_node node, dio_node top) {
    while (!dio_node_is_none(node) && !dio_node_equals(node, top))
        node = dio_node_parent(scene, node);
    return !dio_node_is_none(node);
}

dio_obstacles dio_obstacles_of(dio_scene *scene) {
    return (dio_obstacles){.layout = dio_scene_layout(scene), .contents = DIO_CONTENTS_SOLID};
}

dio_obstacles dio_indexed_obstacles_of(dio_scene *scene) {
    dio_obstacles obstacles = dio_obstacles_of(scene);
    const dio_forest *forest = dio_scene_loose_forest(scene);
    if (forest) {
        obstacles.loose_trees = forest->trees;
        obstacles.loose_tree_count = forest->tree_count;
    }
    return obstacles;
}

bool dio_collide_sweep(const dio_obstacles *obstacles, const dio_sweep *sweep, dio_hit *hit) {
    query q = query_for(sweep, obstacles->contents, 1);
    test_obstacles(&q, obstacles);
    return conclude(&q, hit);
}

bool dio_collide_any(const dio_obstacles *obstacles, const dio_sweep *sweep) {
    query q = query_for(sweep, obstacles->contents, 1);
    q.any_will_do = true;
    test_obstacles(&q, obstacles);
    return q.found;
}

bool dio_collide_solid(const dio_solid *solid, mat4s world, unsigned contents, const dio_sweep *sweep,
                       dio_hit *hit) {
    query q = query_for(sweep, contents, 1);
    place(&q, &world);
    test_solid(&q, solid);
    return conclude(&q, hit);
}

bool dio_collide_ray(const dio_obstacles *obstacles, dio_dvec3 from, vec3s direction, float range,
                     dio_hit *hit) {
    dio_sweep ray = dio_sweep_from(from);
    ray.path = direction;
    query q = query_for(&ray, obstacles->contents, fminf(range, 1e18f));
    test_obstacles(&q, obstacles);
    return conclude(&q, hit);
}

void dio_collide_overlaps(const dio_obstacles *obstacles, dio_collider collider, dio_dvec3 centre,
                          dio_overlaps *overlaps) {
    dio_sweep rest = dio_sweep_from(centre);
    rest.collider = collider;
    query q = query_for(&rest, obstacles->contents, 1);
    q.overlaps = overlaps;
    overlaps->count = 0;
    test_obstacles(&q, obstacles);
}

bool dio_scene_pick(dio_scene *scene, vec2s point, int width, int height, dio_hit *hit) {
    dio_camera view = dio_node_view(scene, dio_scene_camera(scene));
    dio_ray ray = dio_view_ray(&view, point, width, height);
    dio_obstacles drawn = dio_obstacles_of(scene);
    drawn.as_drawn = scene;
    float far = view.far_distance > 0 ? view.far_distance : INFINITY;
    return dio_collide_ray(&drawn, dio_widen(ray.origin), ray.direction,
                           far / glms_vec3_dot(ray.direction, view.forward), hit);
}

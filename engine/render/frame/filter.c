#include "render/frame/filter.h"

enum { FAR_PLANE = DIO_FRUSTUM_PLANES, CLIP_PLANE, PLANES, ALL_PLANES = (1 << PLANES) - 1, OUTSIDE = -1 };

/* Planes in world axes, measured from the eye. */
typedef struct filter {
    const dio_frame *frame;
    dio_sorter *seen;
    vec3s eye, normals[PLANES];
    float offsets[PLANES];
} filter;

static void set_planes(filter *f, const dio_view *view) {
    float planes[PLANES][4] = {[FAR_PLANE] = {0, 0, -1, view->far_distance * 1.01f}};
    for (int i = 0; i < 4; i++)
        planes[CLIP_PLANE][i] = (float)view->clip_plane[i];
    dio_view_frustum(view, view->window, planes);
    for (int i = 0; i < 3; i++) {
        f->eye.raw[i] = (float)view->eye[i];
        for (int p = 0; p < PLANES; p++)
            f->normals[p].raw[i] = (float)(planes[p][0] * view->axes[0][i] + planes[p][1] * view->axes[1][i] +
                                           planes[p][2] * view->axes[2][i]);
    }
    for (int p = 0; p < PLANES; p++)
        f->offsets[p] = planes[p][3];
}

/* Those of the planes that cut the box, which are the only ones that can cut what it holds. */
static int cutting_planes(const filter *f, const dio_box *box, int planes) {
    if (!planes)
        return 0;
    vec3s centre = glms_vec3_sub(dio_box_centre(*box), f->eye), reach = dio_box_reach(*box);
    for (int rest = planes; rest; rest &= rest - 1) {
        int p = __builtin_ctz((unsigned)rest);
        vec3s n = f->normals[p];
        float height = glms_vec3_dot(n, centre) + f->offsets[p];
        float radius = (fabsf(n.x) * reach.x + fabsf(n.y) * reach.y + fabsf(n.z) * reach.z) * 1.0001f;
        if (height < -radius)
            return OUTSIDE;
        if (height > radius)
            planes &= ~(1 << p);
    }
    return planes;
}

static void consider(const filter *f, uint32_t index, int planes) {
    const dio_instance *instance = &f->frame->instances[index];
    if (instance->clusters && instance->clusters->groups.count &&
        cutting_planes(f, &instance->box, planes) != OUTSIDE)
        DIO_PUSH(*f->seen, (dio_keyed){instance->order, index});
}

static void descend(const filter *f, int32_t child, int planes) {
    const dio_hierarchy *hierarchy = f->frame->hierarchy;
    if (child < 0) {
        DIO_EACH_ITEM (item, hierarchy, ~child)
            if (f->frame->instances[*item].still)
                consider(f, *item, planes);
        return;
    }
    const dio_branch *branch = &hierarchy->branches.items[child];
    for (int i = 0; i < DIO_BRANCHING && branch->children[i]; i++) {
        dio_box box = dio_child_box(branch, i);
        int cutting = planes ? cutting_planes(f, &box, planes) : 0;
        if (cutting != OUTSIDE)
            descend(f, branch->children[i], cutting);
    }
}

static size_t loose_count(const dio_frame *frame) {
    return frame->hierarchy ? frame->loose_count : frame->instance_count;
}

static uint32_t loose_index(const dio_frame *frame, size_t i) {
    return frame->hierarchy ? frame->loose[i] : (uint32_t)i;
}

static bool has_tree(const dio_frame *frame) {
    return frame->hierarchy && frame->hierarchy->count;
}

void dio_filter_instances(const dio_frame *frame, const dio_view *view, dio_sorter *seen) {
    filter f = {.frame = frame, .seen = seen};
    int planes = !view ? 0 : view->is_clipped ? ALL_PLANES : ALL_PLANES & ~(1 << CLIP_PLANE);
    if (view)
        set_planes(&f, view);
    seen->count = 0;
    if (has_tree(frame))
        descend(&f, 0, planes);
    for (size_t i = 0; i < loose_count(frame); i++)
        consider(&f, loose_index(frame, i), planes);
    dio_sort(seen);
}

/* The hierarchy's own boxes will not do: they hold what has since gone, until it is next built. */
static void add_child(const dio_frame *frame, int32_t child, dio_box *bounds) {
    if (child < 0) {
        DIO_EACH_ITEM (item, frame->hierarchy, ~child)
            if (frame->instances[*item].clusters)
                *bounds = dio_box_join(*bounds, frame->instances[*item].box);
        return;
    }
    const dio_branch *branch = &frame->hierarchy->branches.items[child];
    for (int i = 0; i < DIO_BRANCHING && branch->children[i]; i++)
        if (!dio_box_holds(*bounds, dio_child_box(branch, i)))
            add_child(frame, branch->children[i], bounds);
}

dio_box dio_frame_bounds(const dio_frame *frame) {
    dio_box bounds = DIO_EMPTY_BOX;
    if (has_tree(frame))
        add_child(frame, 0, &bounds);
    for (size_t i = 0; i < loose_count(frame); i++) {
        const dio_instance *instance = &frame->instances[loose_index(frame, i)];
        if (instance->clusters)
            bounds = dio_box_join(bounds, instance->box);
    }
    return bounds;
}

/* Rays against a tree of triangles, beside Embree, one at a time on one thread. */
#include "base/clock.h"
#include "bench/generate.h"
#include "physics/collision.h"
#include "rays/triangle_tree.h"
#include "scene/camera/view.h"

#include <embree3/rtcore.h>
#include <string.h>

enum { SIDE = 512, RAYS = SIDE * SIDE };

static const char *make_interior(const bench_job *job) {
    static const char *const shapes[] = {"box", "cylinder", "sphere", "knot.3do"};
    dice random = dice_for(job);
    write_tube(job, "knot.3do", knot_of(job, 2000));
    FILE *scene = open_file(job, "main.scn");
    fputs("camera 9 1.7 9  -1 -0.2 -0.8  0 1 0  70\nobject box 0 1.5 0  0 0 0  20 3 20\n", scene);
    for (int i = 0; i < 12; i++)
        fprintf(scene, "object box %d 1.5 %d  0 %d 0  4 3 0.1\n", i % 4 * 4 - 7, i / 4 * 5 - 6, i % 2 * 90);
    for (int i = 0; i < 400; i++) {
        vec3s at = roll_vec3(&random, -9, 9), size = roll_vec3(&random, 0.1f, i % 4 == 3 ? 0.2f : 1);
        fprintf(scene, "object %s %g %g %g  0 %d 0  %g %g %g\n", shapes[i % 4], at.x, size.y / 2, at.z, i,
                XYZ(size));
    }
    fputs("end\n", scene);
    close_file(scene);
    return NULL;
}

typedef struct trial {
    DIO_ARRAY(vec3s) corners;
    dio_ray *rays;
    dio_triangle_tree tree;
    RTCScene embree;
    int hits;
} trial;

/* The rays start anywhere among the triangles; or, if the row has a `line`, go through a picture's pixels. */
static trial prepare(const bench_job *job) {
    dio_scene *scene = dio_runtime_scene(bench_open(job, job->folder));
    dio_layout layout = dio_scene_layout(scene);
    trial t = {.rays = DIO_NEW(dio_ray, RAYS)};
    for (size_t i = 0; i < layout.count; i++)
        if (layout.owners[i].mesh)
            DIO_EACH (facet, dio_mesh_facets(layout.owners[i].mesh)->facets)
                for (int k = 0; k < 3; k++)
                    DIO_PUSH(t.corners, glms_mat4_mulv3(layout.instances[i].world, facet->corners[k], 1));
    dice random = dice_for(job);
    dio_box box = dio_node_bounds(scene, DIO_NO_NODE);
    dio_camera view = dio_node_view(scene, dio_scene_camera(scene));
    for (int i = 0; i < RAYS; i++) {
        div_t pixel = div(i, SIDE);
        vec3s from = glms_vec3_muladd(dio_box_reach(box), roll_vec3(&random, -1, 1), dio_box_centre(box));
        t.rays[i] = job->settings.line
                        ? dio_view_ray(&view, dio_vec2((float)pixel.rem, (float)pixel.quot), SIDE, SIDE)
                        : (dio_ray){from, glms_vec3_normalize(roll_vec3(&random, -1, 1))};
    }
    return t;
}

static bench_figures measure(const bench_job *job, bench_timer *run, trial *t) {
    bench_figures figures = {.ms = bench_median(job, run, t)};
    snprintf(figures.note, sizeof figures.note, "%.1f million a second, %d hit", RAYS / figures.ms / 1000,
             t->hits);
    return figures;
}

static double time_ours(const bench_job *job, void *context) {
    trial *t = context;
    t->hits = 0;
    double start = dio_clock_seconds();
    for (const dio_ray *ray = t->rays; ray < t->rays + RAYS; ray++) {
        dio_ray_query query = {ray->origin, ray->direction, .far = INFINITY};
        dio_ray_hit hit;
        t->hits += dio_triangle_tree_cast(&t->tree, &query, job->settings.simd, &hit);
    }
    return bench_ms_since(start);
}

static bench_figures cast_ours(const bench_job *job) {
    trial t = prepare(job);
    dio_triangle_tree_build(&t.tree, t.corners.items, t.corners.count / 3);
    return measure(job, time_ours, &t);
}

static double time_embree(const bench_job *job, void *context) {
    trial *t = context;
    t->hits = 0;
    struct RTCIntersectContext options;
    rtcInitIntersectContext(&options);
    double start = dio_clock_seconds();
    for (const dio_ray *ray = t->rays; ray < t->rays + RAYS; ray++) {
        struct RTCRayHit query = {{XYZ(ray->origin), 0, XYZ(ray->direction), .tfar = INFINITY, .mask = ~0u},
                                  {.geomID = RTC_INVALID_GEOMETRY_ID}};
        rtcIntersect1(t->embree, &options, &query);
        t->hits += query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
    }
    return bench_ms_since(start);
}

static bench_figures cast_with_embree(const bench_job *job) {
    trial t = prepare(job);
    RTCDevice device = rtcNewDevice("threads=1");
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    size_t count = t.corners.count;
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3s), count),
           t.corners.items, count * sizeof(vec3s));
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof *indices, count / 3);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = i;
    rtcCommitGeometry(mesh);
    t.embree = rtcNewScene(device);
    rtcAttachGeometry(t.embree, mesh);
    rtcCommitScene(t.embree);
    return measure(job, time_embree, &t);
}

static const bench_contest embree = {cast_ours, cast_with_embree, "Embree"};

/* clang-format off */
const bench_row bench_ray_rows[] = {
    {"rays-interior", "262,144 scattered rays in a furnished hall", make_interior, &embree, 0.7, {0}},
    {"rays-interior-view", "The same number from its camera", make_interior, &embree, 0.7, {.line = "view"}},
    {"rays-dense", "262,144 scattered rays among 1,000,000 triangles", make_model, &embree, 0.7, {.count = 1000000}},
    {"rays-dense-view", "The same number from the camera", make_model, &embree, 0.7, {.count = 1000000, .line = "view"}},
    {0},
};
/* clang-format on */

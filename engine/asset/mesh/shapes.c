#include "asset/mesh/shapes.h"

#include "asset/material/surface_fields.h"

#include <strings.h>

enum { SEGMENTS = 48, SPHERE_RINGS = SEGMENTS / 2 };

const char *const dio_shape_names[] = {"box", "plane", "sphere", "cylinder", "cone", NULL};

static void add_polygon(dio_mesh *mesh, const dio_corner *corners, uint32_t count) {
    dio_pixel grey = dio_pixel_from(dio_surface_defaults.colour, 1);
    dio_mesh_add_polygon(
        mesh, (dio_polygon){.corner_count = count, .colour = grey, .has = DIO_HAS_NORMALS | DIO_HAS_UVS},
        corners);
}

/* Shapes are small enough to search. */
static uint32_t position_at(dio_mesh *mesh, vec3s at) {
    for (uint32_t i = 0; i < mesh->positions.count; i++)
        if (glms_vec3_eqv(mesh->positions.items[i], at))
            return i;
    return dio_mesh_add_position(mesh, at);
}

/* A unit square showing the whole image. */
static void add_square(dio_mesh *mesh, vec3s normal, vec3s right, float distance) {
    static const vec2s UVS[] = {{{0, 0}}, {{0, 1}}, {{1, 1}}, {{1, 0}}};
    vec3s down = glms_vec3_cross(right, normal);
    dio_corner corners[4];
    for (int i = 0; i < 4; i++) {
        vec3s across =
            glms_vec3_add(glms_vec3_scale(right, UVS[i].x - 0.5f), glms_vec3_scale(down, UVS[i].y - 0.5f));
        vec3s at = glms_vec3_add(across, glms_vec3_scale(normal, distance));
        corners[i] = (dio_corner){.position = position_at(mesh, at), .normal = normal, .uv = UVS[i]};
    }
    add_polygon(mesh, corners, 4);
}

static void build_box(dio_mesh *mesh) {
    for (int sign = 1; sign >= -1; sign -= 2) {
        add_square(mesh, dio_vec3(0, 0, (float)sign), dio_vec3((float)sign, 0, 0), 0.5f);
        add_square(mesh, dio_vec3((float)sign, 0, 0), dio_vec3(0, 0, (float)-sign), 0.5f);
        add_square(mesh, dio_vec3(0, (float)sign, 0), dio_vec3(1, 0, 0), 0.5f);
    }
}

static void build_plane(dio_mesh *mesh) {
    add_square(mesh, dio_vec3(0, 1, 0), dio_vec3(1, 0, 0), 0);
}

/* A circle around the Y axis, or a point on it. */
typedef struct ring {
    float radius, y;
    vec2s normal; /* outward, then up */
    float v;
    uint32_t first_position;
} ring;

/* The seam is at the back, so that the middle of the image faces +Z. */
static vec2s outward_at(float segment) {
    double angle = 2 * GLM_PI * segment / SEGMENTS;
    return dio_vec2((float)-sin(angle), (float)-cos(angle));
}

static ring add_ring(dio_mesh *mesh, float radius, float y, vec2s normal, float v) {
    ring circle = {radius, y, normal, v, (uint32_t)mesh->positions.count};
    for (int i = 0; i < (radius > 0 ? SEGMENTS : 1); i++) {
        vec2s out = glms_vec2_scale(outward_at((float)i), radius);
        dio_mesh_add_position(mesh, dio_vec3(out.x, y, out.y));
    }
    return circle;
}

static dio_corner corner_on(ring circle, float segment) {
    vec2s out = glms_vec2_scale(outward_at(fmodf(segment, SEGMENTS)), circle.normal.x);
    return (dio_corner){.position =
                            circle.first_position + (circle.radius > 0 ? (uint32_t)segment % SEGMENTS : 0),
                        .normal = dio_vec3(out.x, circle.normal.y, out.y),
                        .uv = dio_vec2(segment / SEGMENTS, circle.v)};
}

static void add_band(dio_mesh *mesh, ring upper, ring lower) {
    for (int segment = 0; segment < SEGMENTS; segment++) {
        float left = (float)segment, middle = left + 0.5f, right = left + 1;
        dio_corner corners[4];
        uint32_t count = 0;
        corners[count++] = corner_on(upper, upper.radius > 0 ? left : middle);
        corners[count++] = corner_on(lower, lower.radius > 0 ? left : middle);
        if (lower.radius > 0)
            corners[count++] = corner_on(lower, right);
        if (upper.radius > 0)
            corners[count++] = corner_on(upper, right);
        add_polygon(mesh, corners, count);
    }
}

static void add_cap(dio_mesh *mesh, ring rim, float facing) {
    dio_corner corners[SEGMENTS];
    for (uint32_t i = 0; i < SEGMENTS; i++) {
        uint32_t position = rim.first_position + (facing > 0 ? i : SEGMENTS - 1 - i);
        vec3s at = mesh->positions.items[position];
        corners[i] = (dio_corner){.position = position,
                                  .normal = dio_vec3(0, facing, 0),
                                  .uv = dio_vec2(0.5f + at.x, 0.5f + facing * at.z)};
    }
    add_polygon(mesh, corners, SEGMENTS);
}

static void build_sphere(dio_mesh *mesh) {
    ring upper = add_ring(mesh, 0, 0.5f, dio_vec2(0, 1), 0);
    for (int i = 1; i <= SPHERE_RINGS; i++) {
        double angle = GLM_PI * i / SPHERE_RINGS;
        vec2s normal = dio_vec2(i < SPHERE_RINGS ? (float)sin(angle) : 0, (float)cos(angle));
        ring lower = add_ring(mesh, normal.x / 2, normal.y / 2, normal, (float)i / SPHERE_RINGS);
        add_band(mesh, upper, lower);
        upper = lower;
    }
}

static void build_cylinder(dio_mesh *mesh) {
    ring top = add_ring(mesh, 0.5f, 0.5f, dio_vec2(1, 0), 0),
         foot = add_ring(mesh, 0.5f, -0.5f, dio_vec2(1, 0), 1);
    add_band(mesh, top, foot);
    add_cap(mesh, top, 1);
    add_cap(mesh, foot, -1);
}

static void build_cone(dio_mesh *mesh) {
    vec2s normal = glms_vec2_normalize(dio_vec2(2, 1));
    ring tip = add_ring(mesh, 0, 0.5f, normal, 0), foot = add_ring(mesh, 0.5f, -0.5f, normal, 1);
    add_band(mesh, tip, foot);
    add_cap(mesh, foot, -1);
}

dio_mesh *dio_shape_create(const char *name) {
    static void (*const BUILDERS[])(dio_mesh *) = {build_box, build_plane, build_sphere, build_cylinder,
                                                   build_cone};
    for (size_t i = 0; i < DIO_COUNT(BUILDERS); i++)
        if (strcasecmp(name, dio_shape_names[i]) == 0) {
            dio_mesh *mesh = dio_mesh_create();
            dio_field_set given = DIO_GIVEN(DIO_SURFACE_SHADE) | DIO_GIVEN(DIO_SURFACE_GOURAUD);
            dio_mesh_add_surface(mesh, &(dio_surface){.given = given, .shade = true, .gouraud = true});
            BUILDERS[i](mesh);
            return mesh;
        }
    return NULL;
}

/* The models and textures that the scenes are made of. */
#include "bench/generate.h"

#include <err.h>
#include <string.h>

FILE *open_file(const bench_job *job, const char *name) {
    const char *path = bench_path(job, name);
    FILE *file = fopen(path, "wb");
    if (!file)
        err(1, "%s", path);
    return file;
}

void close_file(FILE *file) {
    if (ferror(file) || fclose(file))
        err(1, "writing a scene");
}

void write_file(const bench_job *job, const char *name, const char *format, ...) {
    FILE *file = open_file(job, name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    close_file(file);
}

void write_bytes(const bench_job *job, const char *name, const void *bytes, size_t size) {
    FILE *file = open_file(job, name);
    fwrite(bytes, 1, size, file);
    close_file(file);
}

dice dice_for(const bench_job *job) {
    unsigned seed = job->settings.seed * 2654435761u;
    return (dice){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

float roll(dice *random, float low, float high) {
    return glm_lerp(low, high, (float)erand48(random->state));
}

vec3s roll_vec3(dice *random, float low, float high) {
    vec3s vector;
    for (int i = 0; i < 3; i++)
        vector.raw[i] = roll(random, low, high);
    return vector;
}

tube knot_of(const bench_job *job, int triangles) {
    int sides = (int)sqrt(triangles / 20.0);
    while (triangles / 2 % sides)
        sides--;
    return (tube){2, 3, 2, 1, 0.52f, triangles / 2 / sides, sides, job->settings.two_sided};
}

tube ring_of(const bench_job *job) {
    return (tube){1, 0, 1, 0, 0.3f, 25, 10, job->settings.two_sided};
}

static vec3s tube_spine(const tube *shape, double share, vec3s *outward) {
    double turn = 2 * M_PI * shape->turns * share, twist = 2 * M_PI * shape->twists * share;
    *outward = dio_vec3((float)(cos(twist) * cos(turn)), (float)(cos(twist) * sin(turn)), (float)sin(twist));
    vec3s on_circle = dio_vec3(shape->radius * (float)cos(turn), shape->radius * (float)sin(turn), 0);
    return glms_vec3_add(on_circle, glms_vec3_scale(*outward, shape->winding_radius));
}

static vec3s tube_point(const tube *shape, int segment, int side, vec3s *normal) {
    double share = (double)segment / shape->segments;
    vec3s outward, ahead = tube_spine(shape, share + 1e-3, &outward);
    vec3s along = glms_vec3_sub(ahead, tube_spine(shape, share - 1e-3, &outward));
    vec3s centre = tube_spine(shape, share, &outward);
    float angle = (shape->is_slit ? 1.4f : 2) * GLM_PIf * (float)side / (float)shape->sides;
    *normal = glms_vec3_rotate(outward, angle, along);
    return glms_vec3_add(centre, glms_vec3_scale(*normal, shape->thickness));
}

static int points_around(const tube *shape) {
    return shape->sides + shape->is_slit;
}

/* Counts from 0. */
static ivec3s tube_triangle(const tube *shape, int number) {
    int around = points_around(shape), segment = number / 2 / shape->sides, side = number / 2 % shape->sides;
    int here = segment * around, next = (segment + 1) % shape->segments * around,
        beside = (side + 1) % around;
    return number % 2 ? (ivec3s){{here + side, next + beside, next + side}}
                      : (ivec3s){{here + side, here + beside, next + beside}};
}

void write_tube(const bench_job *job, const char *name, tube shape) {
    bool is_obj = strstr(name, ".obj");
    FILE *file = open_file(job, name);
    fputs(is_obj ? "" : "gouraud 1\n", file);
    int around = points_around(&shape);
    for (int i = 0; i < shape.segments * around; i++) {
        vec3s normal, point = tube_point(&shape, i / around, i % around, &normal);
        fprintf(file, "%s %.6f %.6f %.6f\n%s %.4f %.4f %.4f\n", is_obj ? "v" : "vert", XYZ(point),
                is_obj ? "vn" : "norm", XYZ(normal));
    }
    for (int i = 0; i < 2 * shape.segments * shape.sides; i++) {
        ivec3s at = tube_triangle(&shape, i);
        int a = at.x + 1, b = at.y + 1, c = at.z + 1;
        if (is_obj)
            fprintf(file, "f %d//%d %d//%d %d//%d\n", a, a, b, b, c, c);
        else
            fprintf(file, "poly 3 %d %d %d\n", a, b, c);
    }
    fputs(is_obj ? "" : "end\n", file);
    close_file(file);
}

void write_tube_as_ase(const bench_job *job, const char *name, tube shape) {
    FILE *file = open_file(job, name);
    int around = points_around(&shape), points = shape.segments * around,
        faces = 2 * shape.segments * shape.sides;
    fprintf(file,
            "*3DSMAX_ASCIIEXPORT 200\r\n*GEOMOBJECT {\r\n*NODE_NAME \"tube\"\r\n*MESH {\r\n"
            "*MESH_NUMVERTEX %d\r\n*MESH_NUMFACES %d\r\n*MESH_VERTEX_LIST {\r\n",
            points, faces);
    for (int i = 0; i < points; i++) {
        vec3s normal, point = tube_point(&shape, i / around, i % around, &normal);
        fprintf(file, "\t\t\t*MESH_VERTEX %4d\t%.4f\t%.4f\t%.4f\r\n", i, XYZ(point));
    }
    fputs("}\r\n*MESH_FACE_LIST {\r\n", file);
    for (int i = 0; i < faces; i++) {
        ivec3s at = tube_triangle(&shape, i);
        fprintf(file,
                "\t\t\t*MESH_FACE %4d: A: %4d B: %4d C: %4d AB: 1 BC: 1 CA: 0\t*MESH_SMOOTHING "
                "1\t*MESH_MTLID 0\r\n",
                i, XYZ(at));
    }
    fputs("}\r\n}\r\n}\r\n", file);
    close_file(file);
}

void write_box(const bench_job *job, const char *name, const char *image, vec2s repeats, bool inward) {
    /* Counter-clockwise from outside, starting at the bottom left. */
    static const int faces[6][4] = {{5, 6, 8, 7}, {6, 2, 4, 8}, {2, 1, 3, 4},
                                    {1, 5, 7, 3}, {7, 8, 4, 3}, {1, 2, 6, 5}};
    FILE *file = open_file(job, name);
    fprintf(file, "shade 1\n%s", inward && !job->settings.two_sided ? "winding cw\n" : "");
    for (int i = 0; i < 8; i++)
        fprintf(file, "vert %g %g %g\n", (i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5);
    bool has_floor = inward || !job->settings.two_sided;
    for (int i = 0; i < 5 + has_floor; i++) {
        fprintf(file, "poly 4 %d %d %d %d %s\n", faces[i][0], faces[i][1], faces[i][2], faces[i][3], image);
        fprintf(file, "texvert 1 0 %g\ntexvert 2 %g %g\ntexvert 3 %g 0\ntexvert 4 0 0\n", repeats.y,
                repeats.x, repeats.y, repeats.x);
    }
    fputs("end\n", file);
    close_file(file);
}

void write_bricks(const bench_job *job, const char *name, int side, dice *random) {
    enum { COLUMNS = 8, COURSES = 16 };
    vec3s clay = roll_vec3(random, 0.5f, 0.8f), bricks[COURSES][COLUMNS];
    for (int i = 0; i < COURSES * COLUMNS; i++)
        bricks[i / COLUMNS][i % COLUMNS] = glms_vec3_add(clay, roll_vec3(random, -0.08f, 0.12f));
    int width = job->settings.odd_textures ? side * 7 / 8 - 5 : side;
    int height = job->settings.odd_textures ? side * 9 / 8 + 1 : side;
    dio_image image = {DIO_NEW(dio_pixel, (size_t)width * height), width, height, width};
    for (int i = 0; i < width * height; i++) {
        div_t at = div(i, width);
        float course = (float)(at.quot * COURSES) / (float)height;
        float column = (float)(at.rem * COLUMNS) / (float)width + floorf(course) / 2;
        float inset = fminf(2 * fabsf(column - roundf(column)), fabsf(course - roundf(course)));
        float shade = (0.6f + 0.4f * glm_smoothstep(0.02f, 0.14f, inset)) * roll(random, 0.94f, 1.06f);
        image.pixels[i] =
            dio_pixel_from(glms_vec3_scale(bricks[(int)course][(int)column % COLUMNS], shade), 1);
    }
    bench_save_picture(image, bench_path(job, name), NULL);
    free(image.pixels);
}

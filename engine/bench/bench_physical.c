/* Physical lighting, beside llvmpipe running the same shading, and beside Cycles.
 *
 * The peer has no bounced light, no shadows and no anisotropic filter, so these scenes use none. */
#include "bench/generate.h"
#include "image/image.h"
#include "light/environment_paint.h"
#include "platform/disk.h"
#include "render/canvas/canvas.h"

#include <string.h>

enum { MAP_SIDE = 1024, BALLS = 5 };

static void write_dimples(const bench_job *job, const char *name) {
    dio_image image = dio_canvas_create(MAP_SIDE, MAP_SIDE);
    for (int y = 0; y < MAP_SIDE; y++)
        for (int x = 0; x < MAP_SIDE; x++) {
            vec3s normal = dio_vec3(sinf((float)x * GLM_PIf / 8), sinf((float)y * GLM_PIf / 16), 4);
            dio_canvas_row(image, y)[x] =
                dio_pixel_from(glms_vec3_adds(glms_vec3_scale_as(normal, 0.5f), 0.5f), 1);
        }
    bench_save_picture(image, bench_path(job, name), NULL);
    free(image.pixels);
}

static const char *make_close_up(const bench_job *job) {
    dice random = dice_for(job);
    const char *maps[] = {"image", "roughmap", "occlusionmap", "glow"};
    FILE *scene = begin_scene(
        job,
        "lighting physical\nbounce 0\nenvironment studio\nlight distant -0.4 -0.7 -0.6 1 1 1\nshadow 0\n");
    fputs("object sphere 0 0 0  0 0 0  3 2 3\nfilter bilinear\nmetal 0.5\nrough 0.6\nemissive 0.1 0.1 "
          "0.1\nnormalmap dimples.png\n",
          scene);
    write_dimples(job, "dimples.png");
    for (size_t i = 0; i < DIO_COUNT(maps); i++) {
        write_bricks(job, bench_text("%s.png", maps[i]), MAP_SIDE, &random);
        fprintf(scene, "%s %s.png\n", maps[i], maps[i]);
    }
    return end_scene(job, scene, 0, "1.9 * sin(0.6 * t + seeded), 0.2, 1.9 * cos(0.6 * t + seeded)",
                     "0, 0, 0");
}

const char *make_lamp_lit_room(const bench_job *job) {
    dice random = dice_for(job);
    write_bricks(job, "bricks.png", MAP_SIDE / 2, &random);
    write_box(job, "room.3do", "bricks.png", dio_vec2(4, 2), true);
    write_tube(job, "ring.3do", ring_of(job));
    FILE *scene = begin_scene(job, "lighting physical\nbounce 0\nlight ambient 0.1 0.1 0.1\n");
    for (int i = 0; i < 16; i++) {
        div_t cell = div(i, 4);
        fprintf(scene, "light omni %g 1.5 %g  5 4 2.5\nrange 7\nshadow 0\n", 5 * cell.rem - 7.5,
                5 * cell.quot - 7.5);
    }
    fputs("object room.3do 0 0 0  0 0 0  20 6 20\nfilter bilinear\nrough 0.5\n", scene);
    for (int i = 0; i < 40; i++) {
        vec3s place = roll_vec3(&random, -9, 9), colour = roll_vec3(&random, 0.4f, 1);
        fprintf(scene, "object ring.3do %.2f -2 %.2f  0 %d 0\ncolour %.2f %.2f %.2f\nrough 0.4\n", place.x,
                place.z, 37 * i, XYZ(colour));
    }
    return end_scene(job, scene, 0, "3 * sin(t), 0, 3 * cos(t)",
                     "9 * sin(t + 2 + seeded), -1.5, 9 * cos(t + 2 + seeded)");
}

/* Blender's Y is our -Z, and the middle of its environment lies toward +X. The balls do not see one another.
 */
static const char cycles_script[] =
    "import bpy, math, os\n"
    "bpy.ops.wm.read_factory_settings(use_empty=True)\n"
    "scene = bpy.context.scene\n"
    "for i in range(2 * BALLS):\n"
    "    place = (i % BALLS - (BALLS - 1) / 2, 0, i // BALLS - 0.5)\n"
    "    bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32, radius=0.45, location=place)\n"
    "    bpy.ops.object.shade_smooth()\n"
    "    ball, material = bpy.context.object, bpy.data.materials.new('')\n"
    "    ball.visible_diffuse = ball.visible_glossy = ball.visible_shadow = False\n"
    "    material.use_nodes = True\n"
    "    ball.data.materials.append(material)\n"
    "    surface = material.node_tree.nodes['Principled BSDF']\n"
    "    surface.distribution = 'MULTI_GGX'\n"
    "    surface.inputs['Base Color'].default_value = (0.787, 0.448, 0.214, 1)\n"
    "    surface.inputs['Metallic'].default_value = i // BALLS\n"
    "    surface.inputs['Roughness'].default_value = i % BALLS / (BALLS - 1)\n"
    "bpy.ops.object.camera_add(location=(0, -9, 0), rotation=(math.pi / 2, 0, 0))\n"
    "scene.camera = bpy.context.object\n"
    "camera = scene.camera.data\n"
    "camera.type, camera.sensor_fit, camera.ortho_scale = 'ORTHO', 'VERTICAL', 2\n"
    "scene.world = bpy.data.worlds.new('')\n"
    "scene.world.use_nodes = True\n"
    "tree = scene.world.node_tree\n"
    "image = tree.nodes.new('ShaderNodeTexEnvironment')\n"
    "image.image = bpy.data.images.load(os.path.abspath('studio.exr'))\n"
    "image.texture_mapping.rotation[2] = -math.pi / 2\n"
    "tree.links.new(image.outputs[0], tree.nodes['Background'].inputs[0])\n"
    "scene.world.cycles_visibility.camera = False\n"
    "scene.render.engine, scene.view_settings.view_transform = 'CYCLES', 'Standard'\n"
    "scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.sample_clamp_indirect = 64, False, 0\n"
    "scene.cycles.pixel_filter_type = 'BOX'\n"
    "scene.render.resolution_x, scene.render.resolution_y = SIZE\n"
    "scene.render.filepath = os.path.abspath('cycles.png')\n"
    "bpy.ops.render.render(write_still=True)\n";

static const char *make_balls_for_cycles(const bench_job *job) {
    dio_float_image studio = {dio_paint_studio(512, 256), 512, 256, 3};
    dio_report report = {0};
    dio_bytes bytes;
    bench_check(dio_float_image_encode_exr(studio, "studio.exr", &bytes, &report), &report);
    write_bytes(job, "studio.exr", bytes.data, bytes.size);
    free(bytes.data);
    free(studio.values);
    FILE *scene = open_file(job, "main.scn");
    fputs("lighting physical\nbounce 0\ntonemap none\nenvironment studio.exr\nbackcolour 0 0 0\ncamera 0 0 "
          "9\ntarget 0 0 0\northo 2\n",
          scene);
    for (int i = 0; i < 2 * BALLS; i++) {
        div_t cell = div(i, BALLS);
        fprintf(scene, "object sphere %g %g 0  0 0 0  0.9 0.9 0.9\ncolour 0.9 0.7 0.5\nmetal %d\nrough %g\n",
                cell.rem - (BALLS - 1) / 2.0, cell.quot - 0.5, cell.quot, cell.rem / (BALLS - 1.0));
    }
    fputs("end\n", scene);
    close_file(scene);
    write_file(job, "cycles.py", "BALLS, SIZE = %d, (%d, %d)\n%s", BALLS, job->settings.width,
               job->settings.height, cycles_script);
    return need_blender(job);
}

static bench_figures draw_with_cycles(const bench_job *job) {
    double start_ms =
        bench_command(job->folder, (const char *[]){"blender", "-b", "--python-expr", "pass", NULL});
    double ms = bench_command(job->folder, (const char *[]){"blender", "-b", "--python-exit-code", "1", "-P",
                                                            bench_path(job, "cycles.py"), NULL});
    dio_report report = {0};
    dio_files *files = dio_files_create();
    const dio_file *file = dio_files_admit(files, bench_path(job, "cycles.png"), &report);
    dio_image drawn = {0};
    bench_check(file && dio_image_read(files, file, &drawn, &report), &report);
    for (int y = 0; y < drawn.height; y++)
        memcpy(dio_canvas_row(job->picture, y), dio_canvas_row(drawn, y), sizeof(dio_pixel) * drawn.width);
    free(drawn.pixels);
    dio_files_destroy(files);
    return (bench_figures){.ms = ms - start_ms, .drew = true};
}

static const char *make_close_up_as_gltf(const bench_job *job) {
    make_close_up(job);
    bench_command(job->folder, (const char *[]){bench_program("diorama"), "convert", "main.scn",
                                                job->settings.subject, NULL});
    return dio_disk_examine("/usr/bin/f3d").kind == DIO_DISK_MISSING ? "F3D" : NULL;
}

static const char *make_sponza(const bench_job *job) {
    if (need_corpus(job))
        return need_corpus(job);
    bench_command(job->folder, (const char *[]){"cp", "-f", bench_subject_path(job), "sponza.glb", NULL});
    FILE *scene = begin_scene(
        job, "lighting physical\nbounce 0\nenvironment studio\nlight distant 0.3 -1 0.2  2 2 2\nshadow 0\n");
    fputs("object sponza.glb\nfilter bilinear\n", scene);
    return end_scene(job, scene, 0, "2 * t - 9, 1.7, 0", "9, 3, 0");
}

static const bench_contest f3d = {bench_render, bench_render_with_f3d, "F3D"};
static const bench_contest llvmpipe = {bench_draw, bench_draw_with_llvmpipe, "llvmpipe"};
static const bench_contest cycles = {bench_draw, draw_with_cycles, "Cycles"};

#define FILM .width = 1280, .height = 720, .samples = 4
/* A run of ours is over in a sixth of a second, so three could all fall in one busy moment. */
#define SHORT_FILM FILM, .runs = 15
/* The sides differ in the tangents of normal maps, and in how far-off leaves keep their coverage. */
#define SPONZA .subject = "gltf/sponza.glb", .least_psnr = 27

/* clang-format off */
const bench_row bench_physical_rows[] = {
    {"close-up", "A model with five maps fills the picture, under `studio` and a sun", make_close_up, &llvmpipe, 6, {SHORT_FILM}},
    {"lamp-lit", "A room with 16 lamps and 40 rings", make_lamp_lit_room, &llvmpipe, 6, {SHORT_FILM}},
    {"close-up-avx2", "The close-up with AVX2", make_close_up, &llvmpipe, 4, {SHORT_FILM, .simd = DIO_SIMD_AVX2}},
    {"lamp-lit-avx2", "The room with AVX2", make_lamp_lit_room, &llvmpipe, 4, {SHORT_FILM, .simd = DIO_SIMD_AVX2}},
    {"sponza-direct", "Sponza under `studio` and a sun", make_sponza, &llvmpipe, 6, {FILM, SPONZA}},
    {"sponza-direct-avx2", "The same with AVX2", make_sponza, &llvmpipe, 4, {FILM, SPONZA, .simd = DIO_SIMD_AVX2}},
    {"gltf-picture", "From the command to a 512x512 picture of the five-map model, as a 6 MB glTF", make_close_up_as_gltf, &f3d, 5,
     {.width = 512, .height = 512, .samples = 4, .subject = "model.glb"}},
    {"cycles-balls", "Metal and plastic balls, smooth to rough; Cycles at 64 samples", make_balls_for_cycles, &cycles, 0,
     {.width = 400, .height = 160, .samples = 4, .least_psnr = 26}},
    {0},
};
/* clang-format on */

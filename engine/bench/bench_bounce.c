/* Films of interiors with bounced light, beside Cycles: how much sooner they are done, and how near they are.
 *
 * Every surface is pure Lambert on both sides, so that only the transport of light is compared. */
#include "asset/texture/srgb.h"
#include "base/clock.h"
#include "bench/generate.h"
#include "platform/disk.h"

#include <string.h>

enum { FILM_FRAMES = 750, CYCLES_SAMPLES = 64, COLUMNS = 64, ROWS = 36 };

/* A model's dim corners, lit from afar, are the slowest to settle. */
static int converged_samples(const bench_job *job) {
    return job->settings.subject ? 65536 : 8192;
}

/* One interior, written at once as a scene and as a script for Blender. */
typedef struct interior {
    FILE *scene, *script;
} interior;

/* Blender's Y is our -Z. Its sun is pi times ours, and its watt 4 pi^2 times our lamp. */
static const char prelude[] =
    "import array, bpy, math, mathutils, numpy, time\n"
    "numpy.bool = bool\n"
    "bpy.ops.wm.read_factory_settings(use_empty=True)\n"
    "scene = bpy.context.scene\n"
    "def turned(x, y, z): return mathutils.Vector((x, -z, y))\n"
    "def place(data, at, toward=None):\n"
    "    thing = bpy.data.objects.new('', data)\n"
    "    scene.collection.objects.link(thing)\n"
    "    thing.location = turned(*at)\n"
    "    if toward: thing.rotation_euler = turned(*toward).to_track_quat('-Z', 'Y').to_euler()\n"
    "    return thing\n"
    "def make_matte(material):\n"
    "    tree = material.node_tree\n"
    "    old, new = tree.nodes['Principled BSDF'].inputs, tree.nodes.new\n"
    "    matte, glow, both = new('ShaderNodeBsdfDiffuse'), new('ShaderNodeEmission'), "
    "new('ShaderNodeAddShader')\n"
    "    clear, mix = new('ShaderNodeBsdfTransparent'), new('ShaderNodeMixShader')\n"
    "    for name, to in ('Base Color', matte.inputs[0]), ('Emission', glow.inputs[0]), ('Alpha', "
    "mix.inputs[0]):\n"
    "        to.default_value = old[name].default_value\n"
    "        for link in old[name].links: tree.links.new(link.from_socket, to)\n"
    "    output = next(node for node in tree.nodes if node.type == 'OUTPUT_MATERIAL')\n"
    "    for source, to in ((matte, both.inputs[0]), (glow, both.inputs[1]), (clear, mix.inputs[1]),\n"
    "                       (both, mix.inputs[2]), (mix, output.inputs[0])):\n"
    "        tree.links.new(source.outputs[0], to)\n"
    "def box(centre, size, colour, emission):\n"
    "    bpy.ops.mesh.primitive_cube_add(size=1, location=turned(*centre), scale=(size[0], size[2], "
    "size[1]))\n"
    "    material = bpy.data.materials.new('')\n"
    "    material.use_nodes = True\n"
    "    inputs = material.node_tree.nodes['Principled BSDF'].inputs\n"
    "    inputs['Base Color'].default_value = (*colour, 1)\n"
    "    inputs['Emission'].default_value = (emission, emission, emission, 1)\n"
    "    bpy.context.object.data.materials.append(material)\n"
    "def sun(toward, strength):\n"
    "    light = place(bpy.data.lights.new('', 'SUN'), (0, 0, 0), toward).data\n"
    "    light.energy, light.angle = math.pi * strength, 0\n"
    "def lamp(at, strength):\n"
    "    light = place(bpy.data.lights.new('', 'POINT'), at).data\n"
    "    light.energy, light.shadow_soft_size = 4 * math.pi ** 2 * strength, 0\n"
    "def look(at, toward, sky):\n"
    "    scene.camera = place(bpy.data.cameras.new(''), at, toward)\n"
    "    scene.camera.data.sensor_fit = 'VERTICAL'\n"
    "    scene.camera.data.angle_y = math.radians(60)\n"
    "    scene.world = bpy.data.worlds.new('')\n"
    "    scene.world.use_nodes = True\n"
    "    scene.world.node_tree.nodes['Background'].inputs[0].default_value = (*sky, 1)\n";

/* Leaves the seconds that each thread took, and then the picture, bottom row first. */
static const char postlude[] =
    "for material in bpy.data.materials: make_matte(material)\n"
    "scene.render.engine, cycles = 'CYCLES', scene.cycles\n"
    "cycles.samples, cycles.use_adaptive_sampling, cycles.use_denoising = SAMPLES, False, False\n"
    "cycles.max_bounces = cycles.diffuse_bounces = cycles.transparent_max_bounces = 128\n"
    "cycles.sample_clamp_indirect, cycles.light_sampling_threshold, cycles.pixel_filter_type = 0, 0, 'BOX'\n"
    "scene.render.resolution_x, scene.render.resolution_y = SIZE\n"
    "scene.render.image_settings.file_format, scene.render.filepath = 'OPEN_EXR', FOLDER + '/cycles.exr'\n"
    "started = time.process_time()\n"
    "bpy.ops.render.render(write_still=True)\n"
    "numbers = [(time.process_time() - started) / scene.render.threads, "
    "*bpy.data.images.load(scene.render.filepath).pixels]\n"
    "open(FOLDER + '/cycles.floats', 'wb').write(array.array('f', numbers).tobytes())\n";

static interior begin_interior(const bench_job *job, vec3s eye, vec3s toward, vec3s sky) {
    interior in = {open_file(job, "main.scn"), open_file(job, "cycles.py")};
    vec3s background = dio_srgb_colour(sky);
    fprintf(in.scene, "lighting physical\ncamera %g %g %g  %g %g %g  0 1 0  60\n", XYZ(eye), XYZ(toward));
    fprintf(in.scene, "light ambient %g %g %g\nbackcolour %g %g %g\nscript main.lua\n", XYZ(sky),
            XYZ(background));
    fprintf(in.script, "%slook((%g, %g, %g), (%g, %g, %g), (%g, %g, %g))\n", prelude, XYZ(eye), XYZ(toward),
            XYZ(sky));
    write_file(job, "main.lua", "scene.camera:move_by({%g, 0, %g}, 25)\n", 2 * toward.x, 2 * toward.z);
    return in;
}

static const char *end_interior(const bench_job *job, interior in) {
    fputs("end\n", in.scene);
    fprintf(in.script, "import os\nFOLDER, SIZE, SAMPLES = os.getcwd(), (%d, %d), %d\n%s", COLUMNS, ROWS,
            converged_samples(job), postlude);
    close_file(in.scene);
    close_file(in.script);
    return need_blender(job);
}

static const vec3s white = {{0.78f, 0.78f, 0.75f}}, oak = {{0.45f, 0.28f, 0.14f}},
                   blue = {{0.08f, 0.14f, 0.33f}}, blue_sky = {{0.5f, 0.65f, 0.9f}};

static void add_glowing_box(interior in, vec3s least, vec3s size, vec3s colour, float emission) {
    vec3s centre = glms_vec3_muladds(size, 0.5f, least), typed = dio_srgb_colour(colour);
    fprintf(in.scene,
            "object box %g %g %g  0 0 0  %g %g %g\ncolour %g %g %g\nemissive %g %g %g\nspecular 0 0 0\n",
            XYZ(centre), XYZ(size), XYZ(typed), emission, emission, emission);
    fprintf(in.script, "box((%g, %g, %g), (%g, %g, %g), (%g, %g, %g), %g)\n", XYZ(centre), XYZ(size),
            XYZ(colour), emission);
}

static void add_box(interior in, vec3s from, float x, float y, float z, vec3s size, vec3s colour) {
    add_glowing_box(in, glms_vec3_add(from, dio_vec3(x, y, z)), size, colour, 0);
}

static void add_sun(interior in, vec3s toward, float strength) {
    fprintf(in.scene, "light distant %g %g %g  %g %g %g\n", XYZ(toward), strength, strength, strength);
    fprintf(in.script, "sun((%g, %g, %g), %g)\n", XYZ(toward), strength);
}

static void add_lamp(interior in, vec3s at, float strength) {
    fprintf(in.scene, "light omni %g %g %g  %g %g %g\n", XYZ(at), strength, strength, strength);
    fprintf(in.script, "lamp((%g, %g, %g), %g)\n", XYZ(at), strength);
}

/* Rooms are 5 by 4 by 2.6 metres, with walls and floors 10 cm thick. */
static const vec3s pitch = {{5.1f, 2.7f, 4.1f}};

typedef enum { BLANK, DOOR, WINDOW } opening;

/* It runs along X or Z from a room's corner. */
static void add_wall(interior in, vec3s corner, int axis, opening kind) {
    float length = pitch.raw[axis], near = kind == DOOR ? 2.6f : 1.2f,
          far = near + (kind == DOOR ? 0.9f : 1.4f);
    float sill = kind == DOOR ? 0 : 0.9f, head = kind == BLANK ? sill : 2.1f;
    const float pieces[4][4] = {{axis ? 0 : -0.1f, near, 0, 2.6f},
                                {far, length - (axis ? 0.1f : 0), 0, 2.6f},
                                {near, far, 0, sill},
                                {near, far, head, 2.6f}};
    for (int i = 0; i < 4; i++) {
        float along = pieces[i][1] - pieces[i][0], up = pieces[i][3] - pieces[i][2];
        if (up > 0)
            add_box(in, corner, axis ? -0.1f : pieces[i][0], pieces[i][2], axis ? pieces[i][0] : -0.1f,
                    axis ? dio_vec3(0.1f, up, along) : dio_vec3(along, up, 0.1f), white);
    }
}

static void add_furniture(interior in, vec3s corner) {
    add_box(in, corner, 0.05f, 0, 0.1f, dio_vec3(0.5f, 1.9f, 0.9f), white);
    add_box(in, corner, 0.8f, 0.1f, 0.15f, dio_vec3(1.7f, 0.75f, 0.2f), blue);
    add_box(in, corner, 0.8f, 0.1f, 0.35f, dio_vec3(1.7f, 0.32f, 0.7f), blue);
    add_box(in, corner, 2.6f, 0.7f, 2, dio_vec3(1.4f, 0.04f, 0.8f), oak);
    for (int leg = 0; leg < 4; leg++)
        add_box(in, corner, leg & 1 ? 2.65f : 3.9f, 0, leg & 2 ? 2.05f : 2.7f, dio_vec3(0.05f, 0.7f, 0.05f),
                oak);
}

/* A block of furnished rooms with doors between, and a lamp in each unless its strength is 0. */
static void add_rooms(interior in, int across, int deep, int storeys, opening east, opening others,
                      float lamps) {
    add_box(in, glms_vec3_zero(), -60, -0.3f, -60, dio_vec3(150, 0.19f, 150), dio_vec3(0.15f, 0.2f, 0.1f));
    for (int i = 0; i < across * deep * storeys; i++) {
        int x = i % across, z = i / across % deep, y = i / across / deep;
        vec3s corner = glms_vec3_mul(pitch, dio_vec3((float)x, (float)y, (float)z));
        add_box(in, corner, -0.1f, -0.05f, -0.1f, dio_vec3(pitch.x, 0.05f, pitch.z), oak);
        add_box(in, corner, -0.1f, 2.6f, -0.1f, dio_vec3(pitch.x, 0.05f, pitch.z), white);
        add_wall(in, corner, 0, z ? DOOR : others);
        add_wall(in, corner, 2, x ? DOOR : BLANK);
        if (z == deep - 1)
            add_wall(in, glms_vec3_add(corner, dio_vec3(0, 0, pitch.z)), 0, others);
        if (x == across - 1)
            add_wall(in, glms_vec3_add(corner, dio_vec3(pitch.x, 0, 0)), 2, east);
        add_furniture(in, corner);
        if (lamps > 0)
            add_lamp(in, glms_vec3_add(corner, dio_vec3(2.3f, 2.2f, 1.8f)), lamps);
    }
}

static interior begin_in_first_room(const bench_job *job, vec3s sky) {
    return begin_interior(job, dio_vec3(0.6f, 1.5f, 3.7f), dio_vec3(0.75f, -0.2f, -0.8f), sky);
}

static const char *make_sunlit(const bench_job *job) {
    interior in = begin_in_first_room(job, blue_sky);
    add_sun(in, dio_vec3(-1, -0.8f, -0.15f), 4);
    add_rooms(in, 1, 1, 1, WINDOW, BLANK, 0);
    return end_interior(job, in);
}

static const char *make_overcast(const bench_job *job) {
    interior in = begin_in_first_room(job, glms_vec3_one());
    add_rooms(in, 1, 1, 1, WINDOW, BLANK, 0);
    return end_interior(job, in);
}

static const char *make_flat(const bench_job *job) {
    interior in = begin_in_first_room(job, glms_vec3_zero());
    add_rooms(in, 2, 2, 1, BLANK, BLANK, 1);
    return end_interior(job, in);
}

static const char *make_panel(const bench_job *job) {
    interior in = begin_in_first_room(job, glms_vec3_zero());
    add_rooms(in, 1, 1, 1, BLANK, BLANK, 0);
    add_glowing_box(in, dio_vec3(2, 2.56f, 1.5f), dio_vec3(0.8f, 0.04f, 0.8f), white, 12);
    return end_interior(job, in);
}

static const char *make_house(const bench_job *job) {
    interior in = begin_in_first_room(job, blue_sky);
    add_sun(in, dio_vec3(-0.6f, -0.8f, 1), 4);
    add_rooms(in, job->settings.count ? job->settings.count : 2, job->settings.count ? 4 : 2, 2, WINDOW,
              WINDOW, 0.2f);
    return end_interior(job, in);
}

static bench_job tenth_of(const bench_job *job) {
    bench_job tenth = *job;
    tenth.folder = bench_path(job, "tenth");
    tenth.settings.count = 0;
    return tenth;
}

static const char *make_ten_houses(const bench_job *job) {
    bench_job tenth = tenth_of(job);
    dio_disk_make_folder(tenth.folder);
    make_house(&tenth);
    make_house(job);
    return NULL;
}

static const char *make_sponza(const bench_job *job) {
    if (need_corpus(job))
        return need_corpus(job);
    /* Debian's Blender cannot read Draco. */
    bench_command(job->folder, (const char *[]){bench_program("diorama"), "convert", bench_subject_path(job),
                                                "sponza.glb", NULL});
    interior in = begin_interior(job, dio_vec3(-8, 1.7f, -0.3f), dio_vec3(1, 0.1f, 0.1f), blue_sky);
    add_sun(in, dio_vec3(0.3f, -1, 0.2f), 4);
    bench_save_picture((dio_image){&(dio_pixel){0xff8080ff}, 1, 1, 1}, bench_path(job, "flat.png"), NULL);
    fputs("object sponza.glb\nspecular 0 0 0\nmetal 0\nnormalmap flat.png 0\n", in.scene);
    fputs("bpy.ops.import_scene.gltf(filepath='sponza.glb')\n", in.script);
    return end_interior(job, in);
}

/* The sides */

static void draw(dio_runtime *runtime, const dio_target *target) {
    dio_report report = {0};
    bench_check(dio_runtime_draw(runtime, target, NULL, &report), &report);
}

static float luminance(const float *light) {
    return 0.2126f * light[0] + 0.7152f * light[1] + 0.0722f * light[2];
}

static void keep_cells(const bench_job *job, dio_runtime *runtime) {
    dio_target target = bench_target(job);
    int width = target.image.width, height = target.image.height;
    target.light = DIO_NEW(float, 4 * (size_t)width * height);
    draw(runtime, &target);
    float sums[ROWS][COLUMNS] = {0}, counts[ROWS][COLUMNS] = {0};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float *count = &counts[y * ROWS / height][x * COLUMNS / width],
                  *mean = &sums[y * ROWS / height][x * COLUMNS / width];
            *mean += (luminance(target.light + 4 * ((size_t)y * width + x)) - *mean) / ++*count;
        }
    write_bytes(job, "diorama.floats", sums, sizeof sums);
    free(target.light);
}

/* A frame's share of the film's time. The first waits for the solution. All are drawn, since shadow maps last
 * for many. */
static bench_figures draw_film(const bench_job *job) {
    dio_target target = bench_target(job);
    double start = dio_clock_seconds();
    dio_runtime *runtime = bench_open(job, bench_path(job, "main.scn"));
    draw(runtime, &target);
    double solving_ms = bench_ms_since(start);
    keep_cells(job, runtime);
    start = dio_clock_seconds();
    for (int frame = 1; frame <= FILM_FRAMES; frame++) {
        dio_runtime_advance(runtime, (double)frame / BENCH_FPS, &(dio_report){0});
        draw(runtime, &target);
    }
    double frame_ms = bench_ms_since(start) / FILM_FRAMES;
    bench_figures figures = {.ms = solving_ms / FILM_FRAMES + frame_ms, .mib = bench_memory("VmHWM")};
    snprintf(figures.note, sizeof figures.note, "solved in %.1f s, then %.0f ms a frame", solving_ms / 1000,
             frame_ms);
    dio_runtime_close(runtime);
    return figures;
}

static bench_figures draw_a_tenth(const bench_job *job) {
    bench_job tenth = tenth_of(job);
    bench_figures figures = draw_film(&tenth);
    figures.ms *= 10;
    figures.mib *= 10;
    return figures;
}

static bool read_floats(const bench_job *job, const char *name, float *numbers, size_t size) {
    FILE *file = fopen(bench_path(job, name), "rb");
    bool ok = file && fread(numbers, size, 1, file) == 1;
    if (file)
        fclose(file);
    return ok;
}

static int by_size(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A converged picture takes minutes, so it is kept until the script changes. Its time is scaled to a frame of
 * the film. */
static bench_figures draw_film_with_cycles(const bench_job *job) {
    bench_command(job->folder,
                  (const char *[]){"sh", "-c",
                                   "cmp -s cycles.py drawn.py || { blender -b --python-exit-code 1 -P "
                                   "cycles.py && cp cycles.py drawn.py; }",
                                   NULL});
    static float theirs[1 + ROWS * COLUMNS * 4], ours[ROWS * COLUMNS], errors[ROWS * COLUMNS];
    bench_check(read_floats(job, "cycles.floats", theirs, sizeof theirs) &&
                    read_floats(job, "diorama.floats", ours, sizeof ours),
                &(dio_report){0});
    float mean = 0;
    for (size_t i = 0; i < DIO_COUNT(ours); i++) {
        float wanted = luminance(theirs + 1 + 4 * ((ROWS - 1 - i / COLUMNS) * COLUMNS + i % COLUMNS));
        errors[i] = 100 * fabsf(ours[i] - wanted) / (wanted + 1e-9f);
        mean += errors[i] / (ROWS * COLUMNS);
    }
    qsort(errors, DIO_COUNT(errors), sizeof *errors, by_size);
    double samples = (double)job->settings.width * job->settings.height * CYCLES_SAMPLES;
    bench_figures figures = {.ms = 1000 * theirs[0] * samples /
                                   ((double)ROWS * COLUMNS * converged_samples(job))};
    snprintf(figures.note, sizeof figures.note, "%.1f%% away in the mean, %.1f%% at the 95th percentile",
             mean, errors[DIO_COUNT(errors) * 95 / 100]);
    return figures;
}

static const bench_contest cycles = {draw_film, draw_film_with_cycles, "Cycles"};
static const bench_contest tenths = {draw_film, draw_a_tenth, "10 x a tenth of it"};

#define FILM .width = 1280, .height = 720, .samples = 4

/* clang-format off */
const bench_row bench_bounce_rows[] = {
    {"sunlit", "A room lit by the sun and sky through one window", make_sunlit, &cycles, 1000, {FILM}},
    {"overcast", "The same with no sun", make_overcast, &cycles, 1000, {FILM}},
    {"flat", "Four rooms with a lamp in each", make_flat, &cycles, 1000, {FILM}},
    {"panel", "A room lit by an emissive panel", make_panel, &cycles, 1000, {FILM}},
    {"eight-rooms", "Eight rooms on two floors, with the sun, the sky and lamps", make_house, &cycles, 1000, {FILM}},
    {"sponza", "Sponza, with the sun and the sky", make_sponza, &cycles, 1000, {FILM, .subject = "gltf/sponza.glb"}},
    {"eighty-rooms", "Eighty rooms", make_ten_houses, &tenths, 1, {FILM, .count = 10}},
    {0},
};
/* clang-format on */

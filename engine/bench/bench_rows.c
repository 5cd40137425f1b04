/* Every benchmark. */
#include "bench/generate.h"

static const bench_contest llvmpipe = {bench_draw, bench_draw_with_llvmpipe, "llvmpipe"};
static const bench_contest one_thread = {bench_draw, bench_draw_on_one_thread, "one thread"};
static const bench_contest fewer = {bench_draw, bench_draw_other, "10,000"};
static const bench_contest undeformed = {bench_draw, bench_draw_other, "the loop and a still mesh"};
static const bench_contest tables = {bench_step, bench_step_other, "plain tables"};
static const bench_contest real_time = {bench_step, bench_real_time, "real time"};
static const bench_contest searches = {bench_cast_rays, bench_search_triangles, "binary searches"};
static const bench_contest drawing = {bench_render_video, bench_draw_plainly, "drawing alone"};
static const bench_contest stb = {bench_encode, bench_encode_with_stb, "stb_image_write"};
static const bench_contest first_load = {bench_reload, bench_first_frame, "the first load"};
static const bench_contest assimp = {bench_load, bench_import, "assimp"};
static const bench_contest readers = {bench_read, bench_import, "assimp"};
static const bench_contest assimp_obj = {bench_load, bench_import_obj, "assimp from OBJ"};
static const bench_contest folder = {bench_load, bench_load_folder, "the folder"};
static const bench_contest unzipping = {bench_load_folder, bench_decode_map_images, "decoding its images"};
static const bench_contest program = {bench_render, bench_render_with_llvmpipe, "llvmpipe"};
static const bench_contest second = {bench_window, bench_one_second, "real time"};
static const bench_contest nothing = {bench_start, bench_start_nothing, "`true`"};

#define MODEL .count = 2000
#define DENSE .count = 1000000
#define SMALL .width = 320, .height = 200
#define LARGE .width = 3840, .height = 2160

/* clang-format off */
static const bench_row scenes[] = {
    {"model", "A smooth knot of 2,000 triangles over a quarter of the screen", make_model, &llvmpipe, 7, {MODEL}},
    {"dense", "The same knot in 1,000,000 triangles", make_model, &llvmpipe, 12, {DENSE}},
    {"room", "Inside one textured box, every pixel drawn once", make_room, &llvmpipe, 4, {0}},
    {"field", "Flying low over 10,000 rings of 500 triangles", make_field, &llvmpipe, 13, {0}},
    {"city", "At street level among 4,096 textured boxes", make_city, &llvmpipe, 10, {0}},
    {0},
};

static const bench_row effects[] = {
    {"phong", "The knot with highlights from 16 lights at every pixel", make_phong, &llvmpipe, 4, {0}},
    {"chrome", "The knot with a sphere map, by vertex", make_chrome, &llvmpipe, 4, {.line = "phong 0"}},
    {"chrome-phong", "The knot with a sphere map, by pixel", make_chrome, &llvmpipe, 4, {.line = "phong 1"}},
    {"glass", "Eight full-screen panes, four of them textured", make_glass, &llvmpipe, 4, {0}},
    {"shadows", "100 turning rings that shade a textured floor", make_shadows, &llvmpipe, 4, {.moving = true}},
    {"model-aa", "The knot with 4 samples a pixel", make_model, &llvmpipe, 4, {MODEL, .samples = 4}},
    {"city-aa", "The city with 4 samples a pixel", make_city, &llvmpipe, 4, {.samples = 4}},
    {"crowd", "200 walking figures of 1,920 triangles and 18 joints", make_crowd, &llvmpipe, 4, {.count = 200}},
    {0},
};

static const bench_row variations[] = {
    {"field-seed", "The field from another seed", make_field, &llvmpipe, 13, {.seed = 100}},
    {"city-seed", "The city from another seed", make_city, &llvmpipe, 10, {.seed = 100}},
    {"model-small", "The knot at 320x200", make_model, &llvmpipe, 7, {MODEL, SMALL}},
    {"city-small", "The city at 320x200", make_city, &llvmpipe, 10, {SMALL}},
    {"model-large", "The knot at 3840x2160", make_model, &llvmpipe, 7, {MODEL, LARGE}},
    {"room-large", "The room at 3840x2160", make_room, &llvmpipe, 4, {LARGE}},
    {"field-moving", "The field with Lua turning every ring", make_field, &llvmpipe, 0, {.moving = true}},
    {"model-open", "The knot slit open, so two-sided", make_model, &llvmpipe, 7, {MODEL, .two_sided = true}},
    {"city-open", "The city's boxes with no floors, so two-sided", make_city, &llvmpipe, 10, {.two_sided = true}},
    {"room-odd", "The room with a 443x577 texture", make_room, &llvmpipe, 4, {.odd_textures = true}},
    {"model-avx2", "The knot with AVX2", make_model, &llvmpipe, 7, {MODEL, .simd = DIO_SIMD_AVX2}},
    {"dense-avx2", "The dense knot with AVX2", make_model, &llvmpipe, 12, {DENSE, .simd = DIO_SIMD_AVX2}},
    {"room-avx2", "The room with AVX2", make_room, &llvmpipe, 4, {.simd = DIO_SIMD_AVX2}},
    {"field-avx2", "The field with AVX2", make_field, &llvmpipe, 13, {.simd = DIO_SIMD_AVX2}},
    {"city-avx2", "The city with AVX2", make_city, &llvmpipe, 10, {.simd = DIO_SIMD_AVX2}},
    {"city-one-core", "The city with one core for each side", make_city, &llvmpipe, 10, {.threads = 1}},
    {0},
};

static const bench_row threads[] = {
    {"dense-threads", "The dense knot on two threads", make_model, &one_thread, 1.8, {DENSE, .threads = 2}},
    {"field-threads", "The field on two threads", make_field, &one_thread, 1.8, {.threads = 2}},
    {"city-threads", "The city on two threads", make_city, &one_thread, 1.8, {.threads = 2}},
    {0},
};

#define MAP(name) {name, "Ten spawn points of " name, make_map, &llvmpipe, 0, {.map = (name)}}
#define MAP_LOAD(name) {"load-" name, "From three paks, ready to draw", make_map, &unzipping, 0, {.map = (name)}}
#define EACH_MAP(ROW) ROW("q3dm6ish"), ROW("oa_dm4"), ROW("oa_dm3"), ROW("oa_dm5"), ROW("wrackdm17"), ROW("czest2ctf")

static const bench_row maps[] = {EACH_MAP(MAP), {0}};
static const bench_row map_loads[] = {EACH_MAP(MAP_LOAD), {0}};

static const bench_row scripts[] = {
    {"lua-moves", "Lua moves 10,000 nodes by `set_position`, without drawing", make_moves, &tables, 1 / 3.0,
     {.count = 10000, .line = "node:set_position(x, y, z)"}},
    {"lua-assigns", "The same by assigning a new `vec3`", make_moves, &tables, 1 / 3.0,
     {.count = 10000, .line = "node.position = vec3(x, y, z)"}},
    {"lua-lists", "The same by assigning `{x, y, z}`", make_moves, &tables, 1 / 3.0,
     {.count = 10000, .line = "node.position = { x, y, z }"}},
    {"lua-waves", "Lua deforms a 100x100 mesh, which is drawn", make_waves, &undeformed, 0, {.count = 100}},
    {"balls", "A thirtieth of a second for 1,000 colliding balls", make_balls, &real_time, 1, {.count = 1000}},
    {"rays", "100,000 scattered rays at 1,000,000 triangles", make_model, &searches, 0, {DENSE}},
    {"still-100k", "The same few in view among 100,000 still rings", make_plain, &fewer, 0.8, {.count = 100000}},
    {"still-1m", "The same few in view among 1,000,000", make_plain, &fewer, 0.8, {.count = 1000000}},
    {0},
};

#define KNOT(name) {.count = 60000, .subject = (name)}
#define PROJECT(name) {.count = 100, .subject = (name)}

static const bench_row loading[] = {
    {"load-3do", "1,000,000 triangles from .3do", make_formats, &assimp_obj, 2, {DENSE, .subject = "knot.3do"}},
    {"read-obj", "60,000 triangles from OBJ, only read", make_formats, &readers, 2, KNOT("knot.obj")},
    {"read-glb", "The same from GLB", make_formats, &readers, 2, KNOT("knot.glb")},
    {"read-large-ase", "The same from ASE", make_formats, &readers, 2, KNOT("knot.ase")},
    {"load-obj", "60,000 triangles from OBJ", make_formats, &assimp, 0, KNOT("knot.obj")},
    {"load-glb", "60,000 triangles from GLB", make_formats, &assimp, 0, KNOT("knot.glb")},
    {"load-plg", "60,000 triangles from PLG", make_formats, &assimp_obj, 0, KNOT("knot.plg")},
    {"load-vo", "60,000 triangles from VO", make_formats, &assimp_obj, 0, KNOT("knot.vo")},
    {"load-bmf", "60,000 triangles from BMF", make_formats, &assimp_obj, 0, KNOT("knot.bmf")},
    {"load-gl", "60,000 triangles from OpenGL code", make_formats, &assimp_obj, 0, KNOT("knot.h")},
    {"load-zip", "100 models and 100 textures from zip", make_archive, &folder, 0, PROJECT("all.zip")},
    {"load-7z", "The same from solid 7z", make_archive, &folder, 0, PROJECT("all.7z")},
    {"load-pak", "The same from PAK", make_archive, &folder, 0, PROJECT("all.pak")},
    {"reload", "From an edit of the dense scene to its picture", make_model, &first_load, 20, {DENSE}},
    {0},
};

#define PICTURE(name) {.width = 640, .height = 480, .samples = 4, .subject = (name)}

static const bench_row corpus[] = {
    {"load-3ds", "A 390 KiB 3DS file", need_corpus, &assimp, 0, {.subject = "3ds/cassini.3ds"}},
    {"load-ase", "A 120 KiB ASE file", need_corpus, &assimp, 0, {.subject = "ase/panzer3.ase"}},
    {"read-3ds", "That 3DS file, only read", need_corpus, &readers, 2, {.subject = "3ds/cassini.3ds"}},
    {"read-ase", "That ASE file, only read", need_corpus, &readers, 2, {.subject = "ase/panzer3.ase"}},
    {"read-gltf", "A glTF of 102 meshes, only read", need_corpus, &readers, 2,
     {.subject = "gltf/MetalRoughSpheresNoTextures/MetalRoughSpheresNoTextures.gltf"}},
    {"load-halflife", "A 410 KiB Half-Life MDL file", need_corpus, &assimp, 0, {.subject = "mdl/hl_player.mdl"}},
    {"load-quake", "A 710 KiB Quake MDL file", need_corpus, &assimp, 0, {.subject = "mdl/q1_dog.mdl"}},
    {"render-3ds", "From the command to a 640x480 PNG of that 3DS file", need_corpus, &program, 2, PICTURE("3ds/cassini.3ds")},
    {0},
};

static const bench_row output[] = {
    {"start", "`diorama --version`", make_nothing, &nothing, 0, {0}},
    {"render", "From the command to a 640x480 PNG of the city", make_city, &program, 2, PICTURE("main.scn")},
    {"png-field", "Encoding the field as PNG, on one thread", make_field, &stb, 5, {0}},
    {"png-city", "Encoding the city as PNG, on one thread", make_city, &stb, 5, {0}},
    {"y4m", "A frame of the field as y4m video", make_field, &drawing, 0.7, {0}},
    {"window", "Processor time in a second of the knot turning in a 60 Hz window", make_window, &second, 0,
     {MODEL, .subject = "main.scn"}},
    {"window-idle", "The same while nothing moves", make_window, &second, 100, {MODEL, .subject = "knot.3do"}},
    {0},
};

const bench_group bench_groups[] = {
    {"scenes", scenes, .mean_target = 10, .needs_avx512 = true},
    {"effects", effects, .needs_avx512 = true},
    {"physical", .rows = bench_physical_rows, .is_brief = true},
    {"bounce", .rows = bench_bounce_rows, .is_brief = true},
    {"film", .rows = bench_film_rows, .is_brief = true},
    {"maps", maps, .mean_target = 6, .needs_avx512 = true},
    {"variations", variations, .is_brief = true, .needs_avx512 = true},
    {"release", .rows = bench_release_rows, .is_brief = true},
    {"threads", .rows = threads},
    {"scripts", .rows = scripts},
    {"ray-queries", .rows = bench_ray_rows},
    {"labels", .rows = bench_label_rows},
    {"growth", .rows = bench_growth_rows},
    {"loading", .rows = loading},
    {"house", .rows = bench_house_rows},
    {"map-loads", .rows = map_loads},
    {"corpus", .rows = corpus},
    {"output", .rows = output},
    {0},
};
/* clang-format on */

/* Large or lively worlds: tours of Quake III maps, a box of balls, and a plain of still instances. */
#include "asset/map/map.h"
#include "bench/generate.h"
#include "physics/collision.h"

/* Many spawn points face a wall. This is the heading, in radians, with the most room ahead. */
static float open_heading(const dio_obstacles *obstacles, vec3s eye) {
    enum { HEADINGS = 16 };
    float best = 0, most_room = 0;
    for (int i = 0; i < HEADINGS; i++) {
        float heading = 2 * GLM_PIf * (float)i / HEADINGS;
        dio_hit hit;
        bool is_wall = dio_collide_ray(obstacles, dio_widen(eye), dio_vec3(sinf(heading), 0, cosf(heading)),
                                       INFINITY, &hit);
        float room = is_wall ? glms_vec3_distance(eye, hit.position) : 0;
        if (room > most_room) {
            most_room = room;
            best = heading;
        }
    }
    return best;
}

/* The camera glides and turns at each spawn point in turn, so that 30 frames visit ten of them. */
static bench_figures write_map_tour(const bench_job *job) {
    dio_runtime *runtime = bench_open(job, job->folder);
    const dio_map *map = bench_level(runtime)->map;
    FILE *script = open_file(job, "main.lua");
    fputs("local stops = {\n", script);
    dio_obstacles obstacles = dio_obstacles_of(dio_runtime_scene(runtime));
    obstacles.as_drawn = dio_runtime_scene(runtime);
    DIO_EACH (entity, map->entities) {
        vec3s eye = glms_vec3_add(entity->position, dio_vec3(0, 35, 0));
        if (dio_entity_is_spawn_point(entity))
            fprintf(script, "    { vec3(%g, %g, %g), %.3f },\n", XYZ(eye), open_heading(&obstacles, eye));
    }
    fprintf(script,
            "}\nfunction diorama.update(_, t)\n"
            "    local stop, share = math.modf(t * 10 + 0.01)\n"
            "    local place, heading = table.unpack(stops[(stop + %u) %% #stops + 1])\n"
            "    local ahead = vec3(math.sin(heading + share - 0.3), 0, math.cos(heading + share - 0.3))\n"
            "    scene.camera.position = place + ahead * 12 * share\n"
            "    scene.camera:look_at(scene.camera.position + ahead)\n"
            "end\n",
            job->settings.seed - 1);
    close_file(script);
    dio_runtime_close(runtime);
    return (bench_figures){0};
}

const char *make_map(const bench_job *job) {
    if (!getenv("DIORAMA_MAPS"))
        return "the maps: run ./dev maps";
    write_file(job, "main.scn",
               "object maps/%s.bsp\nname level\ncamera 0 0 0  0 0 -1  0 1 0  74\nscript main.lua\nend\n",
               job->settings.map);
    write_file(job, "main.lua", "\n");
    bench_figures figures;
    if (!bench_apart(write_map_tour, job, &figures))
        exit(1);
    return NULL;
}

const char *make_balls(const bench_job *job) {
    dice random = dice_for(job);
    write_bricks(job, "bricks.png", 64, &random);
    write_box(job, "room.3do", "bricks.png", dio_vec2(4, 2), true);
    write_file(
        job, "main.scn",
        "camera 0 1 3.9  0 -0.7 -1  0 1 0  80\nobject room.3do 0 0 0  0 0 0  8 6 8\nscript main.lua\nend\n");
    write_file(job, "main.lua",
               "math.randomseed(%u)\n"
               "for i = 0, %d - 1 do\n"
               "    local ball = scene:add \"sphere\"\n"
               "    ball.scale = vec3(0.4, 0.4, 0.4)\n"
               "    ball.position = vec3(i %% 10 - 4.5, i // 100 - 5, i // 10 %% 10 - 4.5) * 0.5\n"
               "    ball:add_ball { radius = 0.2, velocity = vec3(math.random() - 0.5, 0, math.random() - "
               "0.5) * 4 }\n"
               "end\n",
               job->settings.seed, job->settings.count);
    return NULL;
}

/* The camera looks down on the same few of them, whatever their number. */
static void write_plain(const bench_job *job, const char *name, int count) {
    int side = (int)sqrt(count);
    FILE *scene = open_file(job, name);
    fputs("camera 0 0 0  0 0 -1  0 1 0  60\nscript main.lua\n", scene);
    for (int i = 0; i < count; i++)
        fprintf(scene, "object ring.3do %d 0 %d  60 0 0\n", 3 * (i % side - side / 2),
                3 * (i / side - side / 2));
    end_scene(job, scene, 0, "4 * t, 16, 6", "4 * t, 0, 0");
}

const char *make_plain(const bench_job *job) {
    write_tube(job, "ring.3do", ring_of(job));
    write_plain(job, "main.scn", job->settings.count);
    write_plain(job, "other.scn", 10000);
    return NULL;
}

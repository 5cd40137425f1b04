#include "tests/worlds/small_map.h"

#include <string.h>

enum {
    ENTITIES,
    SHADERS,
    PLANES,
    NODES,
    LEAVES,
    LEAF_FACES,
    LEAF_BRUSHES,
    MODELS,
    BRUSHES,
    SIDES,
    VERTICES,
    INDICES,
    FOGS,
    FACES,
    LIGHTMAPS,
    GRID,
    VISIBILITY,
    LUMPS
};
enum { PLAIN, WALL, SKY, WATER, TRIGGER };

typedef struct builder {
    DIO_ARRAY(uint8_t) lumps[LUMPS];
} builder;

static const char entities[] =
    "{ \"classname\" \"worldspawn\" \"Message\" \"A {small} map\" \"gridsize\" \"1024 256 512\" }\n"
    "{ \"classname\" \"info_player_start\" \"origin\" \"0 0 24\" }\n"
    "{ \"classname\" \"info_player_deathmatch\" \"origin\" \"0 -100 24\" \"angle\" \"90\" }\n"
    "{ \"classname\" \"func_door\" \"model\" \"*1\" \"angle\" \"-1\" }\n"
    "{ \"classname\" \"trigger_push\" \"model\" \"*2\" \"target\" \"top\" }\n"
    "{ \"classname\" \"target_position\" \"targetname\" \"top\" \"origin\" \"300 -200 204\" }\n"
    "{ \"classname\" \"trigger_teleport\" \"model\" \"*3\" \"target\" \"far\" }\n"
    "{ \"classname\" \"misc_teleporter_dest\" \"targetname\" \"far\" \"origin\" \"900 0 24\" \"angle\" "
    "\"270\" }\n"
    "{ \"classname\" \"trigger_hurt\" \"model\" \"*4\" \"dmg\" \"1000\" }\n"
    "{ \"classname\" \"func_plat\" \"model\" \"*5\" \"height\" \"96\" }\n";

static const char *more_entities(const char *wall_shader) {
    const char *marker = "{ classname misc_portal_surface origin \"250 0 60\" ";
    return !strstr(wall_shader, "portal") ? ""
           : strstr(wall_shader, "// remote")
               ? test_format("%s target eye } { targetname eye origin \"550 0 60\" angle 0 }", marker)
               : test_format("%s }", marker);
}

static void put(builder *map, int lump, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        DIO_PUSH(map->lumps[lump], ((const uint8_t *)data)[i]);
}

#define INTEGERS(lump, ...) put(map, lump, (int32_t[]){__VA_ARGS__}, sizeof(int32_t[]){__VA_ARGS__})
#define FLOATS(lump, ...) put(map, lump, (float[]){__VA_ARGS__}, sizeof(float[]){__VA_ARGS__})

static int32_t count(const builder *map, int lump, size_t record_size) {
    return (int32_t)(map->lumps[lump].count / record_size);
}

static void add_shader(builder *map, const char *name, int32_t flags, int32_t contents) {
    char field[64] = {0};
    snprintf(field, sizeof field, "%s", name);
    put(map, SHADERS, field, sizeof field);
    INTEGERS(SHADERS, flags, contents);
}

static void add_brush(builder *map, int32_t shader, const float box[6]) {
    INTEGERS(BRUSHES, count(map, SIDES, 8), 6, shader);
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        float plane[4] = {[3] = side % 2 ? box[3 + axis] : -box[axis]};
        plane[axis] = side % 2 ? 1 : -1;
        INTEGERS(SIDES, count(map, PLANES, 16), shader);
        put(map, PLANES, plane, sizeof plane);
    }
}

static void add_vertex(builder *map, vec3s p, float u, float v, vec3s normal) {
    FLOATS(VERTICES, p.x, p.y, p.z, u, v, u, v, normal.x, normal.y, normal.z);
    put(map, VERTICES, (uint8_t[]){16, 32, 48, 255}, 4);
}

static void add_face(builder *map, int32_t shader, int32_t lightmap, int32_t type, int32_t vertices) {
    int32_t side = type == 2 ? 3 : 0;
    INTEGERS(FACES, shader, lightmap == -3 ? 0 : -1, type, count(map, VERTICES, 44), vertices, 0,
             side ? 0 : 6, lightmap);
    put(map, FACES, (int32_t[16]){0}, 64);
    INTEGERS(FACES, side, side);
}

/* Seen from the front, `corner` is at the top left. */
static void add_quad(builder *map, int32_t shader, int32_t lightmap, vec3s corner, vec3s right, vec3s down) {
    add_face(map, shader, lightmap, 1, 4);
    for (int k = 0; k < 4; k++) {
        float u = k == 1 || k == 2 ? 1 : 0, v = k >= 2 ? 1 : 0;
        add_vertex(map, glms_vec3_muladds(down, v, glms_vec3_muladds(right, u, corner)), u, v,
                   glms_vec3_normalize(glms_vec3_cross(down, right)));
    }
}

static void add_world(builder *map) {
    add_quad(map, PLAIN, 1, dio_vec3(-256, 256, 0), dio_vec3(768, 0, 0), dio_vec3(0, -512, 0));
    add_quad(map, WALL, 1, dio_vec3(256, 64, 123), dio_vec3(0, -128, 0), dio_vec3(0, 0, -128));
    add_quad(map, SKY, -1, dio_vec3(-9000, -9000, 512), dio_vec3(18000, 0, 0), dio_vec3(0, 18000, 0));
    add_face(map, PLAIN, 1, 2, 9);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            add_vertex(map, dio_vec3(-256 + 64 * (float)column, 128 + 64 * (float)row, column == 1 ? 64 : 0),
                       0, 0, dio_vec3(0, 0, 1));
    add_quad(map, PLAIN, -3, dio_vec3(512, 256, 0), dio_vec3(768, 0, 0), dio_vec3(0, -512, 0));
    add_brush(map, PLAIN, (float[]){-256, -256, -16, 1280, 256, 0});
    add_brush(map, WATER, (float[]){1024, -256, 0, 1280, 256, 200});
    FLOATS(MODELS, -256, -256, -16, 1280, 256, 512);
    INTEGERS(MODELS, 0, 5, 0, 2);
}

static void add_piece(builder *map, int32_t shader, int32_t faces, const float box[6]) {
    put(map, MODELS, box, 24);
    INTEGERS(MODELS, count(map, FACES, 104) - faces, faces, count(map, BRUSHES, 12), 1);
    add_brush(map, shader, box);
}

static void add_pieces(builder *map) {
    add_quad(map, PLAIN, 0, dio_vec3(600, 64, 128), dio_vec3(0, -128, 0), dio_vec3(0, 0, -128));
    add_piece(map, PLAIN, 1, (float[]){600, -64, 0, 616, 64, 128});
    add_piece(map, TRIGGER, 0, (float[]){84, -216, 0, 116, -184, 8});
    add_piece(map, TRIGGER, 0, (float[]){-200, -32, 0, -199, 32, 128});
    add_piece(map, TRIGGER, 0, (float[]){-9000, -9000, -400, 9000, 9000, -399});
    add_piece(map, PLAIN, 0, (float[]){100, 120, 88, 228, 248, 104});
}

static void add_tree(builder *map) {
    INTEGERS(NODES, count(map, PLANES, 16), -2, -1, 0, 0, 0, 0, 0, 0);
    FLOATS(PLANES, 1, 0, 0, 512);
    INTEGERS(LEAVES, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0);
    INTEGERS(LEAVES, 1, 0, 0, 0, 0, 0, 0, 0, 4, 1, 0, 0);
    INTEGERS(LEAF_FACES, 0, 1, 2, 3, 4);
    INTEGERS(VISIBILITY, 2, 1);
    put(map, VISIBILITY, (uint8_t[]){1, 2}, 2);
}

static void add_light(builder *map) {
    for (int texel = 0; texel < 2 * 128 * 128; texel++)
        put(map, LIGHTMAPS, texel < 128 * 128 ? (uint8_t[]){200, 100, 50} : (uint8_t[]){32, 32, 32}, 3);
    /* Two by three by two cells. Red grows along X, green along Y and blue along Z; the light is at +Y. */
    for (int cell = 0; cell < 12; cell++)
        put(map, GRID,
            (uint8_t[]){10 + cell % 2 * 20, 10 + cell / 2 % 3 * 20, 10 + cell / 6 * 20, 5, 5, 5, 64, 64}, 8);
}

static void write_images(void) {
    static const char *const sides[] = {"rt", "lf", "bk", "ft", "up", "dn"};
    dio_pixel plain = 0xffc8c8c8, red = 0x40ff0000,
              quarters[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0x00ffffff};
    test_write_png("textures/t/plain.png", (dio_image){&plain, 1, 1, 1});
    test_write_png("textures/t/red.png", (dio_image){&red, 1, 1, 1});
    dio_pixel large[64 * 64];
    for (int i = 0; i < 64 * 64; i++)
        large[i] = quarters[i / (64 * 32) * 2 + i / 32 % 2];
    test_write_png("textures/t/quarters.png", (dio_image){large, 64, 64, 64});
    for (size_t i = 0; i < DIO_COUNT(sides); i++)
        test_write_png(test_format("env/box_%s.png", sides[i]), (dio_image){large, 64, 64, 64});
}

dio_bytes test_write_map(const char *wall_shader) {
    builder *map = &(builder){0};
    put(map, ENTITIES, entities, strlen(entities));
    put(map, ENTITIES, more_entities(wall_shader), strlen(more_entities(wall_shader)) + 1);
    add_shader(map, "textures/t/plain", 0, 1);
    add_shader(map, "Textures/T/Wall", 0, 0);
    add_shader(map, "textures/t/sky", 4, 0);
    add_shader(map, "textures/t/water", 0x80, 0x20);
    add_shader(map, "textures/t/trigger", 0x80, 0x40000000);
    INTEGERS(INDICES, 0, 1, 2, 0, 2, 3);
    add_world(map);
    put(map, FOGS, (char[64]){"textures/t/fog"}, 64);
    INTEGERS(FOGS, 1, 5);
    add_pieces(map);
    add_tree(map);
    add_light(map);

    int32_t header[2 + 2 * LUMPS] = {0x50534249, 46};
    dio_bytes file = {.size = sizeof header};
    for (int lump = 0; lump < LUMPS; lump++) {
        header[2 + 2 * lump] = (int32_t)file.size;
        header[3 + 2 * lump] = count(map, lump, 1);
        file.size += map->lumps[lump].count;
    }
    file.data = memcpy(test_keep(DIO_NEW(uint8_t, file.size)), header, sizeof header);
    for (int lump = 0; lump < LUMPS; lump++) {
        if (map->lumps[lump].count)
            memcpy(test_map_lump(file, lump), map->lumps[lump].items, map->lumps[lump].count);
        DIO_FREE(map->lumps[lump]);
    }
    test_write_bytes("maps/small.bsp", file.data, file.size);
    test_write("scripts/a.shader", "textures/t/wall { { map textures/t/overruled.tga } }\n");
    test_write("scripts/b.shader",
               test_format("textures/t/sky // a comment\n{\nq3map_sun 1 1 1\nskyParms env/box - -\n}\n"
                           "textures/t/WALL\n{\n%s\n}\n",
                           wall_shader));
    write_images();
    return file;
}

uint8_t *test_map_lump(dio_bytes map, int lump) {
    int32_t offset;
    memcpy(&offset, map.data + 8 + 8 * (size_t)lump, sizeof offset);
    return map.data + offset;
}

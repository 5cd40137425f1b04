/* Smooth value noise that can tile, for textures, terrain and flicker. */
#include "script/api/binding.h"

static double lattice_value(double x, double y, double period, int seed) {
    uint64_t column = (uint64_t)(x - floor(x / period) * period),
             row = (uint64_t)(y - floor(y / period) * period);
    uint64_t hash = (column << 32 | row) + (uint64_t)(seed + 1) * 0x9e3779b97f4a7c15u;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
    return (double)(hash >> 11) * 0x1p-53;
}

static double blend(double a, double b, double t) {
    return a + (b - a) * t * t * t * (t * (t * 6 - 15) + 10);
}

/* diorama.noise(x [, y [, period [, seed]]]) */
static int noise(lua_State *L) {
    enum { LONGEST = 1 << 30 };
    double x = dio_lua_check_range(L, 1, "x", -1e15, 1e15);
    double y = lua_isnoneornil(L, 2) ? 0 : dio_lua_check_range(L, 2, "y", -1e15, 1e15);
    double period = lua_isnoneornil(L, 3) ? LONGEST : dio_lua_check_integer(L, 3, "the period", 1, LONGEST);
    int seed = lua_isnoneornil(L, 4) ? 0 : dio_lua_check_integer(L, 4, "the seed", 0, LONGEST);
    double left = floor(x), top = floor(y), rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = blend(lattice_value(left, top + i, period, seed),
                        lattice_value(left + 1, top + i, period, seed), x - left);
    lua_pushnumber(L, blend(rows[0], rows[1], y - top));
    return 1;
}

void dio_lua_open_noise(lua_State *L) {
    dio_lua_extend_diorama(L, (const luaL_Reg[]){{"noise", noise}, {0}});
}

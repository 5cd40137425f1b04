/* Shapes are closed, and hold what they should by arithmetic. */
#include "asset/mesh/normals.h"
#include "asset/mesh/triangulate.h"
#include "asset/model.h"
#include "tests/runtime/opened.h"

#include <string.h>

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Each edge must be run along as often one way as the other, which a gap or a T-junction would spoil. */
static void assert_closed(const dio_mesh *mesh) {
    size_t count = mesh->corners.count;
    uint64_t *forward = test_keep(DIO_NEW(uint64_t, count)), *backward = test_keep(DIO_NEW(uint64_t, count));
    DIO_EACH (polygon, mesh->polygons)
        DIO_EACH_CORNER (corner, polygon) {
            uint64_t from = mesh->corners.items[corner],
                     to = mesh->corners.items[dio_corner_after(polygon, corner)];
            forward[corner] = from << 32 | to;
            backward[corner] = to << 32 | from;
        }
    qsort(forward, count, sizeof *forward, by_value);
    qsort(backward, count, sizeof *backward, by_value);
    assert_memory_equal(forward, backward, count * sizeof *forward);
}

static const dio_mesh *build(const char *lines) {
    dio_scene *scene = test_open_scene(test_format("object %s\nname it\nend", lines));
    const dio_mesh *mesh = dio_node_model(scene, test_node("it"))->parts.items->mesh;
    assert_closed(mesh);
    return mesh;
}

/* Of the mesh as it is drawn, every triangle of which must face the way that its normals do. */
static double volume_of(const char *lines) {
    const dio_mesh *mesh = build(lines);
    const dio_triangle *triangles = test_keep(dio_mesh_triangulate(mesh));
    double volume = 0;
    for (size_t i = 0; i < dio_mesh_triangle_count(mesh); i++) {
        const uint32_t *corners = triangles[i].corners;
        vec3s first = dio_corner_position(mesh, corners[0]), normal = mesh->normals.items[corners[0]];
        double area[3] = {0};
        dio_add_triangle_area(first, dio_corner_position(mesh, corners[1]),
                              dio_corner_position(mesh, corners[2]), area);
        volume += (area[0] * first.x + area[1] * first.y + area[2] * first.z) / 3;
        if (area[0] * normal.x + area[1] * normal.y + area[2] * normal.z < -1e-5 ||
            fabsf(glms_vec3_norm(normal) - 1) > 1e-4f)
            fail_msg("triangle %zu has a wrong normal, in %s", i, lines);
    }
    vec3s scale = dio_node_scale(dio_runtime_scene(opened.runtime), test_node("it"));
    return volume * scale.x * scale.y * scale.z;
}

static void assert_volume(const char *lines, double wanted, double share) {
    double volume = volume_of(lines);
    if (!(fabs(volume - wanted) <= share * wanted))
        fail_msg("the volume is %.7g, not %.7g, in %s", volume, wanted, lines);
}

#define EXACT 1e-5
#define ROOM "wall\npath 0 0  6 0  6 4  0 4\nclosed 1\nheight 2.7\nthickness 0.2\n"

/* Of a regular polygon with a radius of 1. */
static double polygon_area(int sides) {
    return sides / 2.0 * sin(2 * GLM_PI / sides);
}

static void walls_lose_their_openings(void **state) {
    const double whole = 20 * 2.7;
    assert_volume(ROOM, whole * 0.2, EXACT);
    assert_volume("wall\npath 0 4  6 4  6 0  0 0  0 4\nheight 2.7\ninside plaster", whole * 0.2, EXACT);
    assert_volume(ROOM "opening 1 0 0.9 2.1", (whole - 0.9 * 2.1) * 0.2, EXACT);
    assert_volume(ROOM "opening 3 0.9 1.6 1.2 arch", (whole - 1.6 * 0.4 - 0.32 * polygon_area(48)) * 0.2,
                  EXACT);
    assert_volume(ROOM "opening 3 0 2 0.5 arch", (whole - 0.25 * polygon_area(48)) * 0.2, EXACT);
    assert_volume(ROOM "opening 3 0 1 2.7 round", (whole - 0.5 * 1.35 * polygon_area(48)) * 0.2, EXACT);
    /* Round a corner, one over another, side by side, up to the top, and right through. */
    assert_volume(ROOM "inside oak\nopening 5 1 2 1\nopening 1 0 1 1\nopening 1.5 1 1 1\nopening 2.5 1 1 "
                       "1.7\nopening 12 0 1 2.7",
                  (whole - 2 - 1 - 1 - 1.7 - 2.7) * 0.2, EXACT);
    assert_volume("wall\npath 0 0  4 0\nopening 0 0 1 1\nopening 3 2 1 0.5", (10 - 1.5) * 0.2, EXACT);
    assert_volume(ROOM "opening 5.05 1 0.9 1", (whole - 0.9) * 0.2, 1e-3); /* its jamb is within the mitre */
    assert_volume("wall\npath 0 0  4 0  4 2  2 2  2 0", 10 * 2.5 * 0.2, EXACT);
}

static void extrusions_lose_their_holes(void **state) {
    assert_volume("extrude\noutline 0 0  4 0  4 1\noutline 1 1  1 3  0 3\nheight 2", 12, EXACT);
    assert_volume("extrude\nhole 1 1 2 1 2 2 1 2\noutline 0 0  0 5  5 5  5 0  0 0\nhole 1 3 1 4 2 4 2 "
                  "3\nhole 3 1 4 1 4 4",
                  21.5, EXACT);
    assert_volume("extrude\noutline 0 0  1 0  2 0  2 1  2 1  0 1", 2, EXACT);
    assert_volume("extrude\noutline 1 0  0 1  -1 0  0 -1\nsmooth", GLM_PI, 0.005);
}

static void turned_shapes_match_their_formulas(void **state) {
    assert_volume("lathe\noutline 1 0  1 2\nsides 6", 2 * polygon_area(6), EXACT);
    assert_volume("lathe\noutline 0 3  1 0", polygon_area(48), EXACT);
    assert_volume("lathe\noutline 1 0  2 0  2 1  1 1", 3 * polygon_area(48), EXACT);
    assert_volume("lathe\noutline 2 0  2 1  1 1  1 0", 3 * polygon_area(48), EXACT);
    assert_volume("lathe\noutline 1 0  4 1  1 2\nclosed", 3 * 2 * 2 * polygon_area(48), EXACT); /* Pappus */
    assert_volume("lathe\noutline 0 -1  1 0  0 1\nsmooth 1", 4 * GLM_PI / 3, 0.01);
    assert_volume("torus", 2 * 0.375 * polygon_area(48) * 0.125 * 0.125 * polygon_area(24), EXACT);
    assert_volume("tube\npath 0 0 0  0 2 0  3 2 0  3 2 4\nradius 0.5", 9 * 0.25 * polygon_area(16), EXACT);
    assert_volume("tube\npath 0 0 0  3 0 0\nradius 1\ntaper 0\nsides 4", 2, EXACT);
    assert_volume("tube\npath 2 0 0  0 0 2  -2 0 0  0 0 -2\nclosed\nsmooth\nradius 0.1",
                  4 * GLM_PI * 0.01 * polygon_area(16), 0.005);
    assert_volume("tube\npath 0 0 0  4 0 0  4 3 0  4 3 12\nclosed\nradius 0.1\nsides 64",
                  32 * 0.01 * polygon_area(64), 0.03);
}

static void stairs_and_wedges_rise_toward_minus_z(void **state) {
    assert_volume("stairs\nsteps 4", 0.625, EXACT);
    assert_volume("stairs\nsteps 1", 1, EXACT);
    assert_volume("wedge", 0.5, EXACT);
    const char *const shapes[] = {"wedge", "stairs"};
    for (int i = 0; i < 2; i++) {
        const dio_mesh *mesh = build(shapes[i]);
        DIO_EACH (at, mesh->positions)
            assert_true(at->y + at->z <= 0.101f && glms_vec3_max(glms_vec3_abs(*at)) <= 0.5f);
    }
}

static void bevels_are_in_world_units(void **state) {
    /* A box 3.6 x 0.6 x 1.6, with slabs on its faces, quarter cylinders on its edges and a ball at its
     * corners. */
    double box = 3.6 * 0.6 * 1.6 + 0.4 * (3.6 * 0.6 + 0.6 * 1.6 + 1.6 * 3.6) + GLM_PI * 0.04 * 5.8 +
                 4 * GLM_PI * 0.008 / 3;
    assert_volume("box 0 0 0  0 0 0  4 1 2\nbevel 0.2", box, 0.001);
    assert_volume("extrude 0 0 0  0 0 0  2 1 1\noutline 0 0  2 0  2 2  0 2\nbevel 0.2", box, 0.001);
    assert_volume("box 0 0 0  0 30 0  4 1 2\nname big\nobject box\nparent big\nbevel 0.2", box / 8, 0.001);
    double rim = (1 - GLM_PI_4) * 0.04 * (1 - 0.2 * (10 - 3 * GLM_PI) / (12 - 3 * GLM_PI));
    assert_volume("cylinder 0 0 0  0 0 0  2 3 2\nbevel 0.2", (3 - 4 * rim) * polygon_area(48), 0.001);
    assert_volume("box\nbevel 5", GLM_PI / 6, 0.03);
    assert_volume("box\nbevel 0", 1, EXACT);
}

static void text_stands_up_and_faces_z(void **state) {
    double volume = volume_of("text\nstring \"B8 o\"\nthickness 0.1");
    assert_true(volume > 0.02 && volume < 0.25);
    assert_volume("text\nstring \"B8 o\"\nheight 2", volume * 16, EXACT);
    const dio_mesh *mesh = build("text\nstring L\nheight 2\nthickness 0.5");
    dio_box box = dio_mesh_bounds(mesh);
    assert_true(fabsf(box.min.y) < 0.05f && fabsf(box.max.y - 2) < 0.05f && box.min.z == -0.25f &&
                box.max.z == 0.25f);
    DIO_EACH (at, mesh->positions) /* its upright is on the left */
        assert_true(at->y < 1 || at->x < dio_box_centre(box).x);
}

/* Points at random distances round a centre, either way round. Adds its area and its length. */
static const char *random_star(uint64_t *seed, double x, double y, double least, double most, double *area,
                               double *length) {
    int count = (int)test_random(seed, 6, 20);
    double points[20][2], way = test_random(seed, 0, 1) < 0.5 ? -1 : 1;
    const char *text = "";
    for (int i = 0; i < count; i++) {
        double angle = way * 2 * GLM_PI * (i + test_random(seed, 0, 0.3)) / count,
               reach = test_random(seed, least, most);
        points[i][0] = round(x + reach * cos(angle)); /* whole numbers line up, which is the hard case */
        points[i][1] = round(y + reach * sin(angle));
        text = test_format("%s %g %g", text, points[i][0], points[i][1]);
    }
    for (int i = 0; i < count; i++) {
        const double *from = points[i], *to = points[(i + 1) % count];
        *area += way * (from[0] * to[1] - from[1] * to[0]) / 2;
        *length += hypot(to[0] - from[0], to[1] - from[1]);
    }
    return text;
}

static void random_outlines_keep_their_area(void **state) {
    uint64_t seed = 18;
    for (int round = 0; round < 60; round++) {
        double area = 0, holes = 0, length = 0;
        const char *lines =
            test_format("extrude\nheight 3\noutline%s", random_star(&seed, 0, 0, 90, 200, &area, &length));
        for (int i = 0; i < 9; i++)
            if (test_random(&seed, 0, 1) < 0.7)
                lines = test_format(
                    "%s\nhole%s", lines,
                    random_star(&seed, i % 3 * 30 - 30, floor(i / 3.0) * 30 - 30, 8, 14, &holes, &length));
        assert_volume(lines, 3 * (area - holes), EXACT);
        assert_volume(test_format("%s\nbevel 0.02", lines), 3 * (area - holes), 1e-4);
    }
}

static void random_walls_keep_their_area(void **state) {
    static const char *const forms[] = {"", "arch", "round"};
    uint64_t seed = 81;
    for (int round = 0; round < 40; round++) {
        double area = 0, length = 0, cut = 0;
        const char *lines = test_format("wall\nclosed\nheight 40\nthickness 0.5\npath%s",
                                        random_star(&seed, 0, 0, 40, 70, &area, &length));
        for (int row = 0; row < 2; row++)
            for (int cell = 0; 20 * (cell + 1) < length; cell++) {
                int form = (int)test_random(&seed, 0, 3), width = (int)test_random(&seed, 4, 17);
                lines = test_format("%s\nopening %d %d %d 20 %s", lines,
                                    20 * cell + (int)test_random(&seed, 0, 4), 20 * row, width, forms[form]);
                cut += form == 2 ? 5 * GLM_PI * width : 20 * width - form * (4 - GLM_PI) * width * width / 8;
            }
        assert_volume(lines, 0.5 * (40 * length - cut), 0.004);
    }
}

/* Wherever two upright faces share a corner, but for the seam at the path's start, they agree on its
 * coordinates. */
static void images_run_round_corners_and_into_openings(void **state) {
    const dio_mesh *mesh = build(ROOM "inside plaster\nopening 1 0 0.9 2.1\nopening 5 1 2 1");
    vec2s *seen = test_keep(DIO_NEW(vec2s, 2 * mesh->positions.count));
    int shared = 0;
    DIO_EACH (polygon, mesh->polygons)
        DIO_EACH_CORNER (corner, polygon) {
            vec3s at = dio_corner_position(mesh, corner);
            vec2s *uv = &seen[2 * mesh->corners.items[corner] + polygon->surface];
            if (mesh->normals.items[corner].y != 0 || fabsf(at.x) + fabsf(at.z) < 0.3f)
                continue;
            assert_true(fabsf(mesh->uvs.items[corner].y + at.y) < 1e-5f);
            shared += uv->x != 0;
            assert_true(uv->x == 0 || glms_vec2_distance(*uv, mesh->uvs.items[corner]) < 1e-5f);
            *uv = mesh->uvs.items[corner];
        }
    assert_true(shared > 30);
}

static void curves_are_smooth_and_corners_sharp(void **state) {
    const dio_mesh *mesh = build("wall\npath 3 0  0 3  -3 0  0 -3\nclosed\nsmooth");
    for (uint32_t corner = 0; corner < mesh->corners.count; corner++) {
        vec3s at = dio_corner_position(mesh, corner), normal = mesh->normals.items[corner];
        assert_true(normal.y != 0 ||
                    fabsf(glms_vec3_dot(normal, glms_vec3_normalize(dio_vec3(at.x, 0, at.z)))) > 0.9999f);
    }
    mesh = build(ROOM);
    DIO_EACH (normal, mesh->normals)
        assert_true(glms_vec3_max(glms_vec3_abs(*normal)) == 1);
}

static void mistakes_point_at_their_place(void **state) {
    static const char *const cases[][2] = {
        {"wall", "main.scn:1:8: error: this shape needs its points: give it 'path x z ...'"},
        {"wall\noutline 0 0 1 1", "2:1: error: 'wall' has no 'outline'; write 'path'"},
        {"sphere\nbevel 1", "2:1: error: 'bevel' is only for the shape box, cylinder or extrude"},
        {"wall\npath 0 0  1 0  2", "2:16: error: this point is cut short"},
        {"wall\npath 0 0  0,5 1", "decimals need a dot: write 0.5"},
        {"wall\npath 1 1  1 1", "2:6: error: this needs at least two different points"},
        {"wall\npath 0 0  4 0  2 2  2 -2", "2:16: error: the path crosses or touches itself"},
        {"wall\npath 0 0  4 0  4 0.1  0 0.1", "the path turns too tightly"},
        {ROOM "opening 19.5 0 1 1",
         "6:9: error: this opening leaves its wall: it runs from 19.5 to 20.5 along a path 20 long"},
        {ROOM "opening 1 2 1 1",
         "6:9: error: this opening leaves its wall: it runs from 2 to 3 up a wall 2.7 high"},
        {ROOM "opening 1 1 1 1\nopening 1.5 0 1 1.5 arch",
         "7:9: error: this opening overlaps an earlier one"},
        {ROOM "opening 1 1 0 1", "6:9: error: an opening's width and height must be above 0"},
        {ROOM "opening 1 1 1 1 arhc", "did you mean 'arch'?"},
        {ROOM "inside plastre", "did you mean 'plaster'?"},
        {ROOM "hieght 2", "did you mean 'height'?"},
        {"extrude\noutline 0 0  1 1\noutline 1 0  0 1", "3:9: error: the outline crosses or touches itself"},
        {"extrude\noutline 0 0  1 0  2 0", "the outline crosses or touches itself"},
        {"extrude\noutline 0 0  9 0  0 9\nhole 7 7  8 7  8 8",
         "3:6: error: this hole is outside the outline"},
        {"extrude\noutline 0 0  9 0  0 9\nhole 1 1  8 7  1 2", "this hole crosses or touches"},
        {"extrude\noutline 0 0  9 0  9 0.1  0 0.1\nbevel 0.2", "3:7: error: the bevel is too large"},
        {"text", "1:8: error: text needs a 'string'"},
        {"lathe\noutline 1 0  -1 1", "2:14: error: a radius cannot be negative"},
        {"lathe\noutline 0 0  0 1", "the outline encloses nothing"},
        {"tube\npath 0 0 0  1 0 0  0.5 0 0", "2:13: error: the path doubles back"},
        {"tube\npath 0 0 0  1 0 0\nsides 1e9", "3:7: error: sides must be a whole number from 3 to 1024"},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        const char *messages = test_try_scene(test_format("object %s\nend", cases[i][0]));
        assert_contains(messages, cases[i][1]);
        assert_null(strstr(strstr(messages, "error:") + 1, "error:"));
    }
}

static void lua_builds_the_same_shapes(void **state) {
    test_write("a.scn", "camera 9 7 8\ntarget 3 1 2\nobject " ROOM
                        "opening 1 0 0.9 2.1\nopening 3 0.9 1.6 1.2 arch\ninside oak\nuse brick\n"
                        "object extrude 0 3 0\noutline 0 0 4 0 0 4\nhole 1 1 2 1 1 2\nbevel 0.1\n"
                        "object tube\npath 0 0 6  3 2 6  6 0 6\nsmooth\nradius 0.3\n"
                        "object box 7 0 0  0 0 0  1 2 1\nbevel 0.3\nrepeat 3  0 0 1.5  0 5 0\n"
                        "object text 3 4 2\nstring 47\n"
                        "object table 2 0 7\nwith width 3\nend");
    test_write("b.scn", "camera 9 7 8\ntarget 3 1 2\nscript b.lua\nend");
    test_write("b.lua", "scene:add('wall', { path = { 0, 0, 6, 0, 6, 4, 0, 4 }, closed = true, height = 2.7, "
                        "inside = 'oak',\n"
                        "  openings = { { 1, 0, 0.9, 2.1 }, { along = 3, sill = 0.9, width = 1.6, height = "
                        "1.2, form = 'arch' } } }):use 'brick'\n"
                        "scene:add('extrude', { y = 3, outline = { { 0, 0 }, { 4, 0 }, vec3(0, 9, 4) }, "
                        "holes = { { 1, 1, 2, 1, 1, 2 } }, bevel = 0.1 })\n"
                        "scene:add('tube', { path = { { 0, 0, 6 }, { 3, 2, 6 }, { 6, 0, 6 } }, smooth = "
                        "true, radius = 0.3 })\n"
                        "scene:add('box', { x = 7, scale = { 1, 2, 1 }, bevel = 0.3 }):replicate(3, { 0, 0, "
                        "1.5 }, { 0, 5, 0 })\n"
                        "scene:add('text', { position = { 3, 4, 2 }, string = '47' })\n"
                        "scene:add('table', { position = { 2, 0, 7 }, with = { width = 3 } })");
    test_run_ok(
        "diorama render a.scn --size 96x72 -o a.png && diorama render b.scn --size 96x72 --ref a.png");
    test_write("c.lua",
               "scene:add('wall', { path = { 0, 0, 1, 0 }, openings = { { 0, 0, 1, 1 }, { 5, 0, 1, 1 } } })");
    assert_contains(test_run("diorama check c.lua --run").err,
                    "c.lua:1: error: openings[2]: this opening leaves its wall");
}

DIO_SUITE(shape, OPENING_TEST(walls_lose_their_openings), OPENING_TEST(extrusions_lose_their_holes),
          OPENING_TEST(turned_shapes_match_their_formulas),
          OPENING_TEST(stairs_and_wedges_rise_toward_minus_z), OPENING_TEST(bevels_are_in_world_units),
          OPENING_TEST(text_stands_up_and_faces_z), OPENING_TEST(random_outlines_keep_their_area),
          OPENING_TEST(random_walls_keep_their_area),
          OPENING_TEST(images_run_round_corners_and_into_openings),
          OPENING_TEST(curves_are_smooth_and_corners_sharp), OPENING_TEST(mistakes_point_at_their_place),
          OPENING_TEST(lua_builds_the_same_shapes))

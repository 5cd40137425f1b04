/* Variables, `repeat`, world tiling and the kit. */
#include "formats/kit/kit.h"
#include "tests/runtime/opened.h"

#include <string.h>

static void expressions_follow_arithmetic(void **state) {
    static const struct {
        const char *text;
        float value;
    } cases[] = {
        {"a", 3},
        {"-a", -3},
        {"(1 + 2 * a)", 7},
        {"((1 + 2) * a)", 9},
        {"(8 - 2 - a)", 3},
        {"(12 / 2 / a)", 2},
        {"(-2 ^ 2)", -4},
        {"(2 ^ a ^ 2)", 512},
        {"(-1 % a)", 2},
        {"(2 ^ -1)", 0.5f},
        {"(sin(30))", 0.5f},
        {"(cos(90))", 0},
        {"(tan(-225))", -1},
        {"-(sqrt(a * a))", -3},
        {"(floor(0.3 / 0.1))", 3},
        {"(abs(-1e1))", 10},
        {"pi", GLM_PIf},
        {"(min(a, 1,2))", 1},
        {"(max(höhe,a))", 4},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        test_open_scene(
            test_format("let a 1\nlet a (a + 2)\nlet höhe 4\ngroup 1 %s 2 # (\nname it\nend", cases[i].text));
        assert_true(glms_vec3_eqv(test_world_position("it"), dio_vec3(1, cases[i].value, 2)));
    }
}

static void mistakes_in_numbers_are_explained(void **state) {
    static const char *const cases[][2] = {
        {"group (1 + widht) 0 0", "2:12: error: unknown name 'widht'; did you mean 'width'?"},
        {"group widht 0 0", "(did you mean 'width'?)"},
        {"group width/2 0 0", "an expression goes in parentheses"},
        {"let half width / 2", "2:10: error: an expression goes in parentheses"},
        {"group (1 / (width - 2)) 0 0", "2:10: error: this divides by zero"},
        {"group (sqrt(-1)) 0 0", "2:8: error: this has no value"},
        {"group (1+2 0 0", "a '(' is never closed"},
        {"group (0,5 * 2) 0 0", "decimals need a dot"},
        {"group (log(2)) 0 0", "unknown function 'log'"},
        {"let a = 2", "there is no '='"},
        {"let sin 2", "'sin' already has a meaning"},
        {"let red \"#ff0000\"\ngroup red 0 0", "'red' is a colour, not a number"},
        {"object box\ncolour #ff0000", "put a colour in quotes"},
        {"object box\nwith width 2", "'with' belongs under an 'object' that places a scene"},
        {"object table\nwith widht 2", "3:6: error: table.scn has no 'let widht'; did you mean 'width'?"},
        {"object sofa\nwith cloth 2", "'cloth' must be a colour"},
        {"object door\nwith width 0.01", "2:8: error: 'door.scn' cannot be built with the values given here"},
        {"object box\nrepeat 1.5 1 0 0", "a whole number"},
        {"object box\nrepeat 5000 1 0 0\nrepeat 5000 0 1 0", "the scene is too large"},
        {"object tree\nrepeat 100000 1 0 0", "the scene is too large"},
        {"material a\nuse brick\nmaterial brick\ncolour 1 0 0", "move 'brick' up"},
    };
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        assert_contains(test_try_scene(test_format("let width 2\n%s\nend", cases[i][0])), cases[i][1]);
        assert_null(opened.runtime);
    }
    char opening[201] = {0}, closing[201] = {0};
    memset(opening, '(', 200);
    memset(closing, ')', 200);
    assert_contains(test_try_scene(test_format("let a %s1%s\nend", opening, closing)),
                    "nested more than 100 deep");
}

#define FACING "camera 0 0 3\ntarget 0 0 0\n"

static void with_reaches_materials_and_stays_in_its_scene(void **state) {
    test_write("part.scn",
               "let x 1\nlet paint \"#ff0000\"\nlet x (x * 2)\nobject box x 0 0\nname it\nuse own\n"
               "material own\ncolour paint\nshade 0\nend");
    test_write("more.scn", "let y (x + 1)\nend");
    test_open_scene(FACING
                    "let x 4\ninclude more.scn\nobject part.scn\nname a\nwith x 0\nwith paint \"#0080ff\"\n"
                    "object part.scn\nname b\nobject part.scn\nlet z (y + 1)\nwith x z\nname c\nend");
    assert_at(test_world_position("b/it"), 2, 0, 0);
    assert_at(test_world_position("c/it"), 12, 0, 0);
    assert_middle(0, 128, 255);
    test_open_scene("camera 0 0 3\ntarget 0 0 0\nbackground \"#102030\"\nlight spot 0 0 0  0 0 1 "
                    "\"#ffffff\"\nobject box 1 0 9\nend");
    assert_middle(16, 32, 48);
}

static void set_replaces_a_let_and_reaches_scripts(void **state) {
    test_write("a.scn", "let n 1\nlet k 0.5\nobject box\nrepeat n 1 0 0\nend");
    test_write("a.lua", "local s = diorama.settings print(s.n, s.k, s.title, s.night, s.absent)");
    assert_contains(test_run_ok("diorama info a.scn --json --set n=7").out, "\"instances\": 7");
    assert_contains(
        test_run_ok(
            "diorama check a.scn --run --script a.lua --set n=2 --set 'title=a=b c' --set night=false")
            .out,
        "2\t0.5\ta=b c\tfalse\tnil");
    assert_contains(test_run("diorama check a.scn --set size=7").err,
                    "the scene has no 'let size'; it has n, k");
    assert_contains(test_run("diorama check a.scn --set n=many").err, "'n' must be a number");
    assert_int_equal(test_run("diorama check a.scn --set n").status, 2);
}

static void repeat_turns_and_then_moves_all_that_hangs_from_it(void **state) {
    dio_scene *scene =
        test_open_scene("object box 0 0 1\nparent ring\nrepeat 2  0 1 0\n"
                        "group 2 0 0\nname ring\nparent top\nrepeat 3  0 0 10  0 90 0\nrepeat 2  100 0 0\n"
                        "group 0 5 0\nname top\nobject sphere\nrepeat 0  1 0 0\nend");
    const float wanted[3][3] = {{2, 5, 1}, {1, 5, 8}, {-2, 5, 19}};
    dio_node ring = test_node("ring");
    int count = 0;
    for (dio_node node = ring; (node = dio_node_next_under(scene, ring, node)).index;)
        if (dio_node_model(scene, node)) {
            const float *at = wanted[count / 2 % 3];
            assert_at(dio_node_world_position(scene, node), at[0] + (count < 6 ? 0 : 100),
                      at[1] + (float)(count % 2), at[2]);
            count++;
        }
    assert_int_equal(count, 12);
    assert_int_equal(dio_scene_census(scene).objects, 12);
}

/* Red and green count the texel's column and row, so a pixel says where in the image it lies. */
static void world_tiling_ignores_the_object(void **state) {
    dio_pixel texels[16];
    for (dio_pixel i = 0; i < 16; i++)
        texels[i] = DIO_BLACK | (i % 4 * 60) << 16 | (i / 4 * 60) << 8;
    test_write_png("grid.png", (dio_image){texels, 4, 4, 4});
    const char *const lightings[] = {"classic", "physical\ntonemap none"};
    const char *const objects[] = {"box 1 1 0  0 0 0  3 3 1", "box 0 0.3 0  0 90 90  -7 1 5",
                                   "wall 0 -1 0\npath -3 0 4 0\nheight 4"};
    for (int i = 0; i < 6; i++) {
        test_open_scene(test_format("lighting %s\ncamera 1.25 0.25 3  10\ntarget 1.25 0.25 0\n"
                                    "object %s\nimage grid.png\nfilter nearest\nshade 0\ntile 2 world\nend",
                                    lightings[i / 3], objects[i % 3]));
        assert_middle(120, 180, 0);
    }
}

static void a_wall_has_two_materials(void **state) {
    const char *const paths[] = {"-1 -1  1 -1  1 1  -1 1", "-1 1  1 1  1 -1  -1 -1"};
    for (int i = 0; i < 4; i++) {
        test_open_scene(test_format("camera 0 1 %d\ntarget 0 1 -9\nmaterial red\ncolour 1 0 0\nshade 0\n"
                                    "object wall\npath %s\nclosed\ninside red\ncolour 0 0 1\nshade 0\nend",
                                    i % 2 * 4, paths[i / 2]));
        assert_middle(i % 2 ? 0 : 255, 0, i % 2 ? 255 : 0);
    }
}

static void a_projects_own_names_win(void **state) {
    test_open_scene(FACING "object table 0 -0.73 0\nmaterial wood\ncolour 0 1 0\nshade 0\nend");
    assert_middle(0, 255, 0);
    test_write("models/table.scn", "group\nname mine\nend");
    test_write("stairs.3do", "vert 0 0 0\nvert 1 0 0\nvert 0 1 0\npoly 3 1 2 3\nend");
    dio_scene *scene = test_open_scene(
        "object table\nname a\nobject table.scn\nname b\nobject stairs\nmodel wall box\nobject wall\nend");
    test_node("a/mine");
    test_node("b/mine");
    assert_int_equal(dio_scene_census(scene).triangles, 1 + 12);
    test_write("chair.scn", "object chair\nname inner\nend");
    assert_string_equal(test_try_file("chair.scn"), "");
    test_node("inner/seat");
    scene = test_open_scene("material brick\nuse brick\ntint 1 0 0\nobject box\nname it\nuse brick\nend");
    assert_non_null(dio_node_surface(scene, test_node("it")).image);
}

static void the_kit_copies_out_and_every_part_loads(void **state) {
    test_run_ok("diorama new kit --template kit && diorama check kit/catalogue.scn --strict");
    for (const dio_file *file = dio_kit_files; file->path; file++) {
        assert_int_equal(test_read_bytes(test_format("kit/%s", file->path)).size, file->end - file->contents);
        if (strcmp(file->extension, "scn") == 0 && !strstr("catalogue.scn materials.scn", file->path))
            test_open_scene(test_format("object %s\nend", file->path));
    }
    test_run_ok("cd '%s' && for file in *.*; do case $file in kit.[ch] | files.def) ;; *) test -f "
                "\"$OLDPWD/kit/$file\" || exit 1 ;; esac; done",
                test_project_path("engine/formats/kit"));
    test_run_ok("diorama render kit/maps.lua --set map=bark --size 256x256 --aa 1 --quality 85 -o bark.jpg "
                "&& cmp bark.jpg kit/bark.jpg");
}

/* A ray down at 0.05 from the side meets a round of 0.1 at 0.1 - sqrt(0.1^2 - 0.05^2) under the top, or a
 * little lower on its facets. */
static void a_bevel_keeps_its_size_when_a_script_scales_it(void **state) {
    test_write("main.scn", "group\nname all\nobject box\nname it\nparent all\nbevel 0.1\nscript s.lua\nend");
    test_write("s.lua", "local function check(side, top)\n"
                        "  local y = scene:raycast({side - 0.05, 9, 0}, {0, -1, 0}).position.y\n"
                        "  assert(math.abs(top - y - 0.0134) < 0.01, y)\n"
                        "end\n"
                        "scene:get('it').scale = {6, 1, 1} check(3, 0.5)\n"
                        "scene:get('all').scale = 2 check(6, 1)\n");
    test_run_ok("diorama check main.scn --run");
}

static void the_house_is_sound_and_its_shell_short(void **state) {
    test_run_ok("diorama new house --template house && diorama check house --strict --run && "
                "diorama check house --strict --set evening=1 && test $(wc -l <house/shell.scn) -lt 100");
}

DIO_SUITE(scn_building, OPENING_TEST(expressions_follow_arithmetic),
          OPENING_TEST(mistakes_in_numbers_are_explained),
          OPENING_TEST(with_reaches_materials_and_stays_in_its_scene),
          OPENING_TEST(set_replaces_a_let_and_reaches_scripts),
          OPENING_TEST(repeat_turns_and_then_moves_all_that_hangs_from_it),
          OPENING_TEST(world_tiling_ignores_the_object), OPENING_TEST(a_wall_has_two_materials),
          OPENING_TEST(a_projects_own_names_win), OPENING_TEST(the_kit_copies_out_and_every_part_loads),
          OPENING_TEST(a_bevel_keeps_its_size_when_a_script_scales_it),
          OPENING_TEST(the_house_is_sound_and_its_shell_short))

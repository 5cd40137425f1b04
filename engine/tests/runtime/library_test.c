/* libdiorama, as a host program meets it. */
#include "runtime/diorama.h"
#include "tests/runtime/opened.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#define RED_BOX "camera 0 0 5  0 0 -1  0 1 0  40\nobject box\nname a\nshade 0\ncolour 1 0 0\n"

enum { SIDE = 9, MIDDLE = SIDE * SIDE / 2 };

static const uint32_t red = 0xffff0000, green = 0xff00ff00;

static void write_box_that_turns_green(void) {
    test_write("main.scn", RED_BOX "script s.lua\nend");
    test_write("s.lua", "wait(1) scene:get('a').colour = {0, 1, 0}");
}

static void it_renders_into_a_callers_buffer(void **state) {
    write_box_that_turns_green();
    uint32_t pixels[SIDE][12] = {0};
    diorama *scene = diorama_open("main.scn", NULL);
    for (int second = 2; second >= 0; second -= 2) {
        assert_true(diorama_render(scene, second, pixels[0], SIDE, SIDE, 12));
        assert_int_equal(pixels[4][4], second ? green : red);
        assert_true(pixels[4][8] == DIO_BLACK && pixels[4][9] == 0);
    }
    diorama_close(scene);
}

static void assert_refused(diorama *scene, diorama_frame frame, const char *message) {
    uint32_t pixel;
    frame.pixels = &pixel;
    frame.width = frame.height = frame.stride = 1;
    assert_false(diorama_render_frame(scene, &frame));
    assert_contains(diorama_messages(), message);
}

static void bad_arguments_are_errors(void **state) {
    write_box_that_turns_green();
    assert_null(diorama_open("gone.scn", NULL));
    assert_contains(diorama_messages(), "gone.scn");
    assert_null(diorama_open("main.scn", &(diorama_options){.fps = 1e300}));
    assert_contains(diorama_messages(), "fps must be");
    assert_refused(NULL, (diorama_frame){0}, "no scene");

    diorama *scene = diorama_open("main.scn", NULL);
    uint32_t pixels[SIDE * SIDE];
    assert_false(diorama_render_frame(scene, NULL));
    assert_false(diorama_render(scene, 0, pixels, SIDE, SIDE, SIDE - 1));
    assert_contains(diorama_messages(), "stride");
    const double times[] = {NAN, -1, 1.8e9, INFINITY};
    for (size_t i = 0; i < DIO_COUNT(times); i++)
        assert_refused(scene, (diorama_frame){.seconds = times[i]}, "the time must be");
    assert_refused(scene, (diorama_frame){.camera = &(diorama_camera){.fov = 40}}, "must not be zero");
    assert_refused(scene, (diorama_frame){.camera = &(diorama_camera){.direction = {NAN}}}, "within");
    assert_refused(scene, (diorama_frame){.camera = &(diorama_camera){.direction = {1}, .fov = 180}}, "fov");
    assert_refused(scene, (diorama_frame){.camera_name = "side"}, "no camera is named 'side'");
    assert_true(diorama_render(scene, 0, pixels, SIDE, SIDE, SIDE));
    assert_string_equal(diorama_messages(), "");
    diorama_close(scene);
}

static void it_gives_alpha_and_depth_from_any_camera(void **state) {
    test_write("main.scn", RED_BOX "script s.lua\nend");
    test_write("s.lua", "local first = scene.camera\n"
                        "scene:add_camera { name = 'top', position = {0, 7, 0}, target = {0, 0, 0} }\n"
                        "scene.camera = first");
    uint32_t pixels[SIDE * SIDE];
    float depth[SIDE * SIDE];
    diorama *scene = diorama_open("main.scn", NULL);
    const struct {
        const diorama_camera *camera;
        const char *name;
        float distance;
    } cases[] = {{&(diorama_camera){.position = {9, 0, 0}, .direction = {-3, 0, 0}}, NULL, 8.5f},
                 {&(diorama_camera){.position = {0, -2, 0}, .direction = {0, 1, 0}, .ortho = 4}, NULL, 1.5f},
                 {NULL, "top", 6.5f},
                 {NULL, NULL, 4.5f}};
    for (size_t i = 0; i < DIO_COUNT(cases); i++) {
        assert_true(diorama_render_frame(scene, &(diorama_frame){0, pixels, SIDE, SIDE, SIDE, true, depth,
                                                                 cases[i].camera, cases[i].name}));
        assert_int_equal(pixels[MIDDLE], red);
        assert_float_equal(depth[MIDDLE], cases[i].distance, 1e-3);
        assert_true(pixels[0] == 0 && isinf(depth[0]));
    }
    diorama_close(scene);
}

static void it_takes_no_signal(void **state) {
    write_box_that_turns_green();
    struct sigaction before[32] = {0}, after;
    for (int number = 1; number < (int)DIO_COUNT(before); number++)
        sigaction(number, NULL, &before[number]);
    uint32_t pixel;
    diorama *scene = diorama_open("main.scn", NULL);
    assert_true(diorama_render(scene, 2, &pixel, 1, 1, 1));
    for (int number = 1; number < (int)DIO_COUNT(before); number++)
        assert_true(sigaction(number, NULL, &after) != 0 || after.sa_handler == before[number].sa_handler);
    diorama_close(scene);
}

/* A sanitizer cannot work under a cap on address space. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAPPED_TESTS
#else
#define CAPPED_TESTS OPENING_TEST(a_lack_of_memory_is_an_error_that_spares_other_scenes),

static void a_lack_of_memory_is_an_error_that_spares_other_scenes(void **state) {
    write_box_that_turns_green();
    test_write("greedy.lua", "wait(1) diorama.texture(12000, 12000)");
    test_run_ok("truncate -s 1000M vast.3do");
    const diorama_options options = {.threads = 2};
    diorama *modest = diorama_open("main.scn", &options), *greedy = diorama_open("greedy.lua", &options);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){500 << 20, 500 << 20}), 0);

    assert_null(diorama_open("vast.3do", &options));
    assert_contains(diorama_messages(), "out of memory");
    assert_refused(greedy, (diorama_frame){.seconds = 2}, "error: out of memory");
    assert_refused(greedy, (diorama_frame){0}, "can only be closed");
    diorama_close(greedy);

    uint32_t pixel;
    assert_true(diorama_render(modest, 2, &pixel, 1, 1, 1) && pixel == green);
    assert_true(diorama_render(modest, 0, &pixel, 1, 1, 1) && pixel == red); /* reads its files again */
    diorama_close(modest);
}
#endif

/* Returns NULL if all went well. */
static void *open_and_render(void *missing_name) {
    bool ok = true;
    for (int i = 0; ok && i < 10; i++) {
        uint32_t pixels[SIDE * SIDE];
        diorama *scene = diorama_open("main.scn", &(diorama_options){.threads = 2});
        ok = diorama_render(scene, i % 2 * 2, pixels, SIDE, SIDE, SIDE) &&
             pixels[MIDDLE] == (i % 2 ? green : red) && !diorama_open(missing_name, NULL) &&
             strstr(diorama_messages(), missing_name);
        diorama_close(scene);
    }
    return ok ? NULL : missing_name;
}

static void separate_scenes_serve_separate_threads(void **state) {
    write_box_that_turns_green();
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, open_and_render, "first.scn"), 0);
    void *results[2] = {open_and_render("second.scn")};
    pthread_join(other, &results[1]);
    assert_true(!results[0] && !results[1]);
}

DIO_SUITE(library, CAPPED_TESTS OPENING_TEST(it_renders_into_a_callers_buffer),
          OPENING_TEST(bad_arguments_are_errors), OPENING_TEST(it_gives_alpha_and_depth_from_any_camera),
          OPENING_TEST(it_takes_no_signal), OPENING_TEST(separate_scenes_serve_separate_threads))

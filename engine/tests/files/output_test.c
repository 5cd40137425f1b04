#include "files/output.h"
#include "tests/support/harness.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_only_the_old_file_remains(void) {
    assert_string_equal(test_run("ls -A").out, "a.png\n");
    assert_string_equal(test_read("a.png"), "old");
}

static void the_old_file_stays_until_the_new_one_is_whole(void **state) {
    dio_report report = {0};
    test_write("a.png", "old");
    dio_output *output = dio_output_open("a.png", &report);
    fputs("half", dio_output_stream(output));
    assert_contains(dio_output_working_path(output), ".png");
    dio_output_abandon(output);
    assert_only_the_old_file_remains();
    assert_true(dio_output_save("a.png", "new", 3, &report));
    assert_string_equal(test_read("a.png"), "new");
}

static void a_link_and_the_permissions_survive_a_save(void **state) {
    dio_report report = {0};
    test_run_ok("echo old >a.png; chmod 600 a.png; ln -s a.png link.png");
    assert_true(dio_output_save("link.png", "new", 3, &report));
    assert_string_equal(test_run("stat -c %%a a.png; readlink link.png; cat a.png").out, "600\na.png\nnew");
}

static void failures_name_their_cause(void **state) {
    dio_report report = {0};
    assert_false(dio_output_save("/dev/full", "x", 1, &report));
    assert_contains(test_report_text(&report), "/dev/full: error: cannot write: No space left");
    assert_false(dio_output_save("nowhere/a.png", "x", 1, &report));
    assert_contains(test_report_text(&report), "its folder does not exist");
    assert_false(dio_output_save(".", "x", 1, &report));
    assert_contains(test_report_text(&report), "Is a directory");
}

/* Half writes over a.png in another process, which then meets its fate. Returns the wait status. */
static int write_in_child(void (*fate)(void)) {
    test_write("a.png", "old");
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dio_report report = {0};
        close(STDERR_FILENO);
        dio_output_handle_signals();
        dio_output *output = dio_output_open("a.png", &report);
        fputs("longer than the limit", dio_output_stream(output));
        fate();
        _exit(dio_output_commit(output, &report) ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

static void interrupt(void) {
    raise(SIGINT);
}

static void run_out_of_room(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
}

static void an_interrupt_leaves_nothing_behind(void **state) {
    assert_int_equal(WTERMSIG(write_in_child(interrupt)), SIGINT);
    assert_only_the_old_file_remains();
}

static void a_full_disk_leaves_nothing_behind(void **state) {
    assert_int_equal(WEXITSTATUS(write_in_child(run_out_of_room)), 1);
    assert_only_the_old_file_remains();
}

DIO_SUITE(output, cmocka_unit_test(the_old_file_stays_until_the_new_one_is_whole),
          cmocka_unit_test(a_link_and_the_permissions_survive_a_save),
          cmocka_unit_test(failures_name_their_cause), cmocka_unit_test(an_interrupt_leaves_nothing_behind),
          cmocka_unit_test(a_full_disk_leaves_nothing_behind))

/* The tests that cannot pass on Windows, or under Wine, and why. premake5.lua leaves out whole files. */
#include "tests/support/harness.h"
#include "tests/support/test_system.h"

static const char links[] = "Wine hides Linux's links", names[] = "Windows cannot have such names",
                  limits[] = "it needs Linux's limits or devices",
                  scripts[] = "it stands a script in for a program",
                  programs[] = "it runs a program for Linux", preloads[] = "it preloads a library for Linux";

static const struct {
    const char *suite, *test, *reason;
} lacking[] = {
    {"text", "a_hosts_decimal_comma_changes_nothing", "there is no library for a host to load"},
    {"elementary", "functions_of_one_number_are_right_to_the_last_place",
     "MinGW's sinl is too coarse to judge by"},
    {"safety", "packing_spares_the_project_and_checks_all_of_it", links},
    {"titles", "a_pack_carries_the_fonts_that_were_used", "it hides the fonts through Fontconfig"},
    {"finding", "a_guessed_root_holds_no_hidden_file_and_is_no_home", links},
    {"finding", "case_slashes_and_accents_are_forgiven_but_an_exact_match_wins", names},
    {"safety", "names_reach_the_terminal_as_text", names},
    {"safety", "a_failed_new_can_be_run_again", limits},
    {"stills", "a_failure_leaves_the_old_picture", limits},
    {"video", "failed_writes_stop_the_render", limits},
    {"video", "a_missing_or_failing_ffmpeg_is_reported", scripts},
    {"video", "an_interrupted_video_leaves_nothing", "Ctrl-C gives another status"},
    {"video", "a_terminal_gets_a_progress_bar", "Wine's console rewrites what it is sent"},
    {"window", "the_window_spares_what_it_shows_and_names_it_as_text", names},
    {"window", "the_clicked_line_and_its_caller_open_in_the_editor", scripts},
    {"window", "moving_keys_go_by_place_and_shortcuts_by_letter", "Wine swallows dead keys"},
    {"window", "a_dense_display_gets_every_pixel", "it needs Wayland"},
    {"window", "a_dropped_file_is_opened_and_watched", preloads},
    {"window", "a_gamepad_steers_until_it_is_unplugged", preloads},
    {"pack", "the_program_speaks_of_itself", programs},
    {"pack", "the_zip_and_the_program_draw_what_the_folder_draws", programs},
};

const char *test_system_lacks(const char *suite, const char *test) {
    for (size_t i = 0; i < DIO_COUNT(lacking); i++)
        if (strcmp(lacking[i].suite, suite) == 0 && test_system_matches(lacking[i].test, test))
            return lacking[i].reason;
    return NULL;
}

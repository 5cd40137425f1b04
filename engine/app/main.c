#include "app/commands/commands.h"
#include "app/commands/result.h"
#include "app/version.h"
#include "base/budget.h"
#include "base/terminal.h"
#include "files/carried_libraries.h"
#include "files/files.h"
#include "files/inputs.h"
#include "files/output.h"
#include "platform/console.h"
#include "platform/process.h"

#include <errno.h>
#include <string.h>

static dio_exit (*const commands[DIO_COMMAND_COUNT])(const dio_options *, dio_report *) = {
    [DIO_COMMAND_WINDOW] = dio_command_window, [DIO_COMMAND_RENDER] = dio_command_render,
    [DIO_COMMAND_CHECK] = dio_command_check,   [DIO_COMMAND_INFO] = dio_command_info,
    [DIO_COMMAND_BENCH] = dio_command_bench,   [DIO_COMMAND_CONVERT] = dio_command_convert,
    [DIO_COMMAND_PACK] = dio_command_pack,     [DIO_COMMAND_NEW] = dio_command_new,
};

static dio_exit run_command(const dio_options *options, dio_report *report) {
    dio_exit status = commands[options->command](options, report);
    if (options->strict && report->warnings && !report->errors)
        dio_error(report, (dio_place){0}, "stopped by --strict, which allows no warnings");
    if (status == DIO_EXIT_OK && report->errors)
        status = DIO_EXIT_FAILED;
    if (options->json)
        dio_result_print(status == DIO_EXIT_OK, report);
    return status;
}

static dio_exit run(const char *program, char **words, const char *own_archive, dio_report *report) {
    dio_options options;
    dio_exit status = DIO_EXIT_OK;
    if (!*words && !own_archive) {
        dio_console_leave();
        dio_options_print_help(&(dio_options){.program = program}, stderr);
        return DIO_EXIT_USAGE;
    }
    if (!dio_options_parse(&options, program, words, own_archive, report))
        status = DIO_EXIT_USAGE;
    else if (options.help)
        dio_options_print_help(&options, stdout);
    else if (options.version)
        puts("diorama " DIO_VERSION);
    else
        status = run_command(&options, report);
    dio_options_free(&options);
    return status;
}

static void print_report(dio_report *report) {
    dio_report_print(report, stderr);
    dio_report_clear(report);
}

static void end_for_lack_of_memory(void) {
    fputs(dio_budget_is_overrun(dio_budget_in_use())
              ? "diorama: error: a script needs far more memory than it may use; --script-memory raises the "
                "limit\n"
              : "diorama: error: out of memory; try a smaller --size, --aa or scene\n",
          stderr);
    dio_exit_at_once(DIO_EXIT_FAILED);
}

int main(int argc, char **argv) {
    if (!getenv("TZ"))
        putenv((char *)"TZ=:/etc/localtime"); /* or glibc looks at that file again for each entry of a zip */
    dio_console_begin();
    dio_output_handle_signals();
    dio_on_out_of_memory(end_for_lack_of_memory);
    dio_inputs_start_recording();
    dio_report report = {0};
    char *own_archive = dio_own_archive();
    if (own_archive)
        dio_carried_libraries_use(own_archive);
    const char *program = own_archive && argc > 0 ? argv[0] : "diorama";
    dio_exit status = run(program, argv + (argc > 0), own_archive, &report);
    print_report(&report);
    dio_result_print_conclusion();
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == DIO_EXIT_OK) {
        dio_error(&report, DIO_IN_FILE("standard output"), "cannot write: %s", strerror(errno));
        print_report(&report);
        status = DIO_EXIT_FAILED;
    }
    if (status == DIO_EXIT_USAGE)
        dio_terminal_print(stderr, "See %s --help.\n", program);
    free(own_archive);
    dio_console_end(status != DIO_EXIT_OK);
    return (int)status;
}

/* commands.h: what the program can be told to do. Each has a file, command_NAME.c.
 *
 * A command puts its errors and warnings in the report and returns the exit status. main prints
 * the report, and turns success into failure if it holds an error, or a warning under --strict. */
#pragma once
#include "app/options.h"

typedef enum { DIO_EXIT_OK, DIO_EXIT_FAILED, DIO_EXIT_USAGE, DIO_EXIT_DIFFERENT } dio_exit;

dio_exit dio_command_window(const dio_options *options, dio_report *report);
dio_exit dio_command_render(const dio_options *options, dio_report *report);
dio_exit dio_command_check(const dio_options *options, dio_report *report);
dio_exit dio_command_info(const dio_options *options, dio_report *report);
dio_exit dio_command_bench(const dio_options *options, dio_report *report);
dio_exit dio_command_convert(const dio_options *options, dio_report *report);
dio_exit dio_command_pack(const dio_options *options, dio_report *report);
dio_exit dio_command_new(const dio_options *options, dio_report *report);

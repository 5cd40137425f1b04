/* option_table.h: the one description of the command line, which both parsing and --help read. */
#pragma once
#include "app/options.h"

typedef struct dio_command_spec {
    const char *name;
    const char *operands;
    const char *summary;
} dio_command_spec;

extern const dio_command_spec dio_command_specs[DIO_COMMAND_COUNT];

/* Each is named for the type of the member that it sets. */
typedef enum {
    DIO_OPTION_FLAG,
    DIO_OPTION_STRING,
    DIO_OPTION_WORDS,
    DIO_OPTION_INTEGER,
    DIO_OPTION_NUMBER,
    DIO_OPTION_CHOICE, /* an int: the word itself if that is a number, or else its place among the words */
    DIO_OPTION_SIZE,
    DIO_OPTION_RANGE,
    DIO_OPTION_ANGLES,
} dio_option_kind;

typedef struct dio_option_spec {
    const char *name;
    const char *value; /* what --help calls it; for a choice, its words with | between */
    dio_option_kind kind;
    size_t offset;     /* in dio_options */
    unsigned commands; /* a bit for each that takes it */
    const char *summary;
    double low, high;
    char letter;         /* of its short form */
    const char *heading; /* on the first of each group */
    bool resume_ignores; /* it changes no picture, or is covered by the checksum in some other way */
} dio_option_spec;

/* Ends with an entry whose name is NULL. */
extern const dio_option_spec dio_option_specs[];

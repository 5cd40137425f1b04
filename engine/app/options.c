#include "app/option_table.h"
#include "app/output/file_names.h"
#include "base/nearest.h"
#include "formats/common/expression.h"
#include "platform/disk.h"
#include "platform/libc.h"
#include "platform/machine.h"

#include <ctype.h>
#include <string.h>

static const dio_place nowhere = {0};

/* Reads a number at the start of the text and steps past it. */
static bool take_number(const char **text, const dio_option_spec *spec, double *number) {
    char *end;
    bool has_fractions = spec->kind == DIO_OPTION_NUMBER || spec->kind == DIO_OPTION_ANGLES;
    size_t length = strspn(*text, has_fractions ? "0123456789.eE+-" : "0123456789");
    char *digits = dio_format("%.*s", (int)length, *text);
    *number = dio_strtod(digits, &end);
    bool is_good = length > 0 && !*end && *number >= spec->low && *number <= spec->high;
    free(digits);
    *text += length;
    return is_good;
}

static bool take_separator(const char **text, char separator) {
    bool is_there = tolower((unsigned char)**text) == separator;
    *text += is_there;
    return is_there;
}

static bool read_choice(const dio_option_spec *spec, const char *text, int *choice) {
    const char *word = spec->value;
    for (int place = 0; *word; place++) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(word, text, length) == 0) {
            *choice = isdigit((unsigned char)*word) ? (int)strtol(word, NULL, 10) : place;
            return true;
        }
        word += length + (word[length] == '|');
    }
    return false;
}

static bool read_value(const dio_option_spec *spec, const char *text, void *member) {
    double first = 0, second = 0;
    switch (spec->kind) {
    case DIO_OPTION_FLAG:
        *(bool *)member = true;
        return true;
    case DIO_OPTION_STRING:
        *(const char **)member = text;
        return *text;
    case DIO_OPTION_WORDS:
        DIO_PUSH(*(dio_words *)member, text);
        return *text;
    case DIO_OPTION_CHOICE:
        return read_choice(spec, text, member);
    case DIO_OPTION_NUMBER:
        return take_number(&text, spec, member) && !*text;
    case DIO_OPTION_INTEGER:
        if (!take_number(&text, spec, &first))
            return false;
        *(int *)member = (int)first;
        return !*text;
    case DIO_OPTION_SIZE:
        if (!take_number(&text, spec, &first) || !take_separator(&text, 'x') ||
            !take_number(&text, spec, &second))
            return false;
        *(dio_size *)member = (dio_size){(int)first, (int)second};
        return !*text;
    case DIO_OPTION_RANGE:
        if (strchr(text, ':') && !(take_number(&text, spec, &first) && take_separator(&text, ':')))
            return false;
        if (!take_number(&text, spec, &second))
            return false;
        *(dio_range *)member = (dio_range){(int)first, (int)second};
        return !*text && first < second;
    case DIO_OPTION_ANGLES:
        if (!take_number(&text, spec, &first) || !take_separator(&text, ','))
            return false;
        text += *text == ' ';
        if (!take_number(&text, spec, &second))
            return false;
        *(dio_angles *)member = (dio_angles){(float)first, (float)second, true};
        return !*text && fabs(second) <= 90;
    }
    return false;
}

/* What the option takes, in words, for the caller to free. */
static char *describe_value(const dio_option_spec *spec) {
    switch (spec->kind) {
    case DIO_OPTION_INTEGER:
        return dio_format("a whole number from %g to %g", spec->low, spec->high);
    case DIO_OPTION_NUMBER:
        return dio_format("a number from %g to %g", spec->low, spec->high);
    case DIO_OPTION_SIZE:
        return dio_format("a width and height from %g to %g, as in 1920x1080", spec->low, spec->high);
    case DIO_OPTION_RANGE:
        return dio_string_copy(
            "a count, as in 100, or a first frame and a later one to stop before, as in 100:200");
    case DIO_OPTION_ANGLES:
        return dio_string_copy("an azimuth from -360 to 360 and an elevation from -90 to 90, as in 30,20");
    default:
        return dio_format(spec->kind == DIO_OPTION_CHOICE ? "one of %s" : "%s", spec->value);
    }
}

static bool takes_path(const dio_option_spec *spec) {
    static const char *const values[] = {"OUT", "PATH", "FOLDER", "FILE", "PICTURE"};
    for (size_t i = 0; spec->value && i < DIO_COUNT(values); i++)
        if (strcmp(spec->value, values[i]) == 0)
            return true;
    return false;
}

static bool set_option(dio_options *options, const dio_option_spec *spec, char *text, dio_report *report) {
    if (text && takes_path(spec))
        dio_disk_tidy_path(text);
    if (text && read_value(spec, text, (char *)options + spec->offset))
        return true;
    char *wanted = describe_value(spec);
    if (text)
        dio_error(report, nowhere, "--%s takes %s, not '%s'", spec->name, wanted, text);
    else
        dio_error(report, nowhere, "--%s must be followed by %s", spec->name, wanted);
    free(wanted);
    return false;
}

/* `word` is as typed, without any =value. */
static const dio_option_spec *find_option(const char *word, dio_report *report) {
    const char *name = strcmp(word, "--center") == 0 ? "centre" : word + strspn(word, "-");
    bool is_long = word[1] == '-';
    dio_nearest nearest = {.word = name};
    for (const dio_option_spec *spec = dio_option_specs; spec->name; spec++) {
        if (is_long ? strcmp(spec->name, name) == 0 : spec->letter && spec->letter == name[0] && !name[1])
            return spec;
        dio_nearest_offer(&nearest, spec->name);
    }
    if (nearest.match)
        dio_error(report, nowhere, "there is no option %s; did you mean --%s?", word, nearest.match);
    else
        dio_error(report, nowhere, "there is no option %s", word);
    return NULL;
}

typedef DIO_ARRAY(const dio_option_spec *) spec_list;

/* Reads the option at the start of the words, which end with NULL, and returns how many it took, or 0. */
static int read_option(dio_options *options, char **words, spec_list *given, dio_report *report) {
    char *equals = dio_strchrnul(words[0], '=');
    char *word = dio_format("%.*s", (int)(equals - words[0]), words[0]);
    const dio_option_spec *spec = find_option(word, report);
    free(word);
    if (!spec)
        return 0;
    DIO_PUSH(*given, spec);
    if (spec->kind == DIO_OPTION_FLAG)
        return *equals ? dio_error(report, nowhere, "--%s takes no value", spec->name)
                       : set_option(options, spec, "", report);
    if (*equals)
        return set_option(options, spec, equals + 1, report);
    bool has_value = words[1] && strncmp(words[1], "--", 2) != 0;
    return set_option(options, spec, has_value ? words[1] : NULL, report) ? 2 : 0;
}

static bool read_command(dio_options *options, const char *word) {
    for (int command = 0; command < DIO_COMMAND_COUNT; command++)
        if (strcmp(dio_command_specs[command].name, word) == 0) {
            options->command = (dio_command)command;
            options->named_command = true;
            return true;
        }
    if (strcmp(word, "help") != 0)
        return false;
    options->help = true;
    return true;
}

static bool check_command(const dio_options *options, dio_report *report) {
    dio_nearest nearest = {.word = options->input};
    for (int command = 0; command < DIO_COMMAND_COUNT && !options->named_command; command++)
        dio_nearest_offer(&nearest, dio_command_specs[command].name);
    return !nearest.match || dio_error(report, nowhere, "there is no command '%s'; did you mean '%s'?",
                                       options->input, nearest.match);
}

static bool refuse_operand(const dio_options *options, const char *word, dio_report *report) {
    if (!check_command(options, report))
        return false;
    char *form = dio_options_form(options, options->command);
    dio_error(report, nowhere, "'%s' is one name too many: the form is %s", word, form);
    free(form);
    return false;
}

static bool read_operand(dio_options *options, char *word, dio_report *report) {
    dio_disk_tidy_path(word);
    if (!options->input)
        options->input = word;
    else if (options->is_packed && !options->scene && strchr(word, '.'))
        options->scene = word;
    else if (options->command == DIO_COMMAND_CONVERT && !options->output)
        options->output = word;
    else
        return refuse_operand(options, word, report);
    return true;
}

static bool read_words(dio_options *options, char **words, spec_list *given, dio_report *report) {
    bool options_ended = false, is_first = true;
    while (*words) {
        int taken = 1;
        if (!options_ended && strcmp(*words, "--") == 0)
            options_ended = true;
        else if (!options_ended && words[0][0] == '-' && words[0][1])
            taken = read_option(options, words, given, report);
        else if (!options_ended && is_first && read_command(options, *words))
            is_first = !options->named_command;
        else {
            is_first = false;
            taken = read_operand(options, *words, report);
        }
        if (!taken)
            return false;
        if (!dio_options_offer(options, options->command))
            return dio_error(report, nowhere,
                             "this program only plays its own archive: '%s' needs diorama itself", *words);
        words += taken;
    }
    return true;
}

static bool check_together(const dio_options *options, const spec_list *given, dio_report *report) {
    const dio_command_spec *command = &dio_command_specs[options->command];
    bool is_unknown_word =
        options->input && !strchr(options->input, '.') && !dio_name_is_taken(options->input);
    if (is_unknown_word && !options->mounts.count && !check_command(options, report))
        return false;
    DIO_EACH (spec, *given)
        if (!((*spec)->commands >> options->command & 1))
            return dio_error(report, nowhere, "--%s is not an option of diorama %s, but of diorama %s",
                             (*spec)->name, command->name,
                             dio_command_specs[__builtin_ctz((*spec)->commands)].name);
    bool needs_output = strstr(command->operands, "OUT") && !options->reference;
    if (!options->input || (needs_output && !options->output)) {
        char *form = dio_options_form(options, options->command);
        dio_error(report, nowhere, "nothing to %s: the form is %s", options->input ? "write to" : "work on",
                  form);
        free(form);
        return false;
    }
    if ((options->time >= 0) + (options->frames.end > 0) + (options->duration > 0) > 1)
        return dio_error(report, nowhere, "give only one of --time, --frames and --duration");
    if ((options->frames.end - 1) / options->fps > DIO_MAX_SECONDS)
        return dio_error(report, nowhere, "frame %d is at %.9g s at this --fps, past the limit of %d s",
                         options->frames.end - 1, (options->frames.end - 1) / options->fps, DIO_MAX_SECONDS);
    DIO_EACH (setting, options->settings)
        if (!dio_name_length(*setting) || (*setting)[dio_name_length(*setting)] != '=')
            return dio_error(report, nowhere, "--set takes a name and a value, as in --set width=2, not '%s'",
                             *setting);
    if (options->view.is_given && options->camera)
        return dio_error(report, nowhere, "give only one of --view and --camera");
    if (options->panorama && options->rotation)
        return dio_error(report, nowhere, "a --panorama is always upright, so it takes no --rotate");
    if ((options->difference || options->tolerance) && !options->reference)
        return dio_error(report, nowhere, "--diff and --tolerance need --ref");
    if (options->json && options->output && dio_name_is_stdout(options->output))
        return dio_error(report, nowhere, "--json and -o %s cannot both have standard output",
                         options->output);
    if (options->output && dio_name_is_stdout(options->output) && dio_is_terminal(stdout))
        return dio_error(report, nowhere,
                         "-o %s would fill the terminal with data: pipe it to a program, or name a file",
                         options->output);
    if (!dio_simd_is_supported((dio_simd)options->simd))
        return dio_error(report, nowhere,
                         "this processor lacks the instructions that --simd names; try auto");
    return dio_lighting_options_check(&options->lighting, report);
}

bool dio_options_parse(dio_options *options, const char *program, char **words, const char *own_archive,
                       dio_report *report) {
    *options = (dio_options){.program = program,
                             .input = own_archive,
                             .is_packed = own_archive != NULL,
                             .pixel_scale = 1,
                             .moments = 1,
                             .fps = 30,
                             .time = -1,
                             .quality = 70,
                             .crease = -1};
    spec_list given = {0};
    bool is_good = read_words(options, words, &given, report) &&
                   (options->help || options->version || check_together(options, &given, report));
    DIO_FREE(given);
    options->size_given = options->size.width > 0;
    if (!options->size_given)
        options->size = options->panorama ? (dio_size){2048, 1024} : (dio_size){1280, 720};
    return is_good;
}

void dio_options_free(dio_options *options) {
    DIO_FREE(options->mounts);
    DIO_FREE(options->scripts);
    DIO_FREE(options->settings);
}

dio_adjustment dio_options_adjustment(const dio_options *options) {
    return (dio_adjustment){
        .reverse_winding = options->reverse,
        .recalculate_normals = options->normals || options->crease >= 0,
        .crease = options->crease >= 0 ? (float)options->crease : DIO_DEFAULT_CREASE,
        .flip_normals = options->flip,
        .centre = options->centre,
        .fit = (float)options->fit,
        .scale = (float)options->scale,
        .stand = options->stand,
    };
}

#include "asset/field.h"

#include "base/memory.h"

#include <string.h>

const dio_field_spec *dio_field_find(const dio_field_spec *table, const char *name) {
    for (const dio_field_spec *spec = table; spec->name; spec++)
        if (strcmp(spec->name, name) == 0)
            return spec;
    return NULL;
}

const dio_field_spec *dio_field_second(const dio_field_spec *spec) {
    return spec[1].name && !spec[1].usage ? spec + 1 : NULL;
}

int dio_field_choices(const dio_field_spec *spec) {
    int count = 0;
    while (spec->words[count])
        count++;
    return count;
}

static char *check_choice(const dio_field_spec *spec, int choice) {
    int count = dio_field_choices(spec);
    if (choice >= 0 && choice < count)
        return NULL;
    return dio_format("%s must be from 0 to %d, not %d", spec->name, count - 1, choice);
}

bool dio_looks_like_bytes(vec3s colour) {
    for (int i = 0; i < 3; i++)
        if (colour.raw[i] != floorf(colour.raw[i]) || colour.raw[i] < 0 || colour.raw[i] > 255)
            return false;
    return glms_vec3_max(colour) >= 10;
}

static char *check_number(const dio_field_spec *spec, dio_field_value value, float number) {
    const char *what = spec->label ? spec->label : spec->name;
    float low = spec->low, high = spec->high;
    if (spec->excludes_ends ? number > low && number < high : number >= low && number <= high)
        return NULL;
    if (!isfinite(number))
        return dio_format("%s must be a finite number", what);
    if (high == FLT_MAX)
        return dio_format("%s must be %s %g, not %g", what, spec->excludes_ends ? "above" : "at least", low,
                          number);
    if (spec->excludes_ends)
        return dio_format("%s must be above %g and under %g, not %g", what, low, high, number);
    if (spec->kind == DIO_VALUE_COLOUR)
        return dio_format("%s values run from %g to %g, not %g%s", what, low, high, number,
                          dio_looks_like_bytes(value.colour) ? "; " DIO_DIVIDE_BY_255 : "");
    return dio_format("%s must be from %g to %g, not %g", what, low, high, number);
}

char *dio_field_check(const dio_field_spec *spec, dio_field_value value) {
    if (spec->kind == DIO_VALUE_CHOICE)
        return check_choice(spec, value.choice);
    char *problem = NULL;
    for (int i = 0; i < dio_value_numbers(spec->kind) && !problem; i++)
        problem = check_number(spec, value, value.numbers[i]);
    return problem;
}

dio_field_value dio_field_get(const void *record, const dio_field_spec *spec) {
    dio_field_value value = {0};
    memcpy(&value, (const char *)record + spec->offset, spec->size);
    return value;
}

void dio_field_store(void *record, const dio_field_spec *spec, dio_field_value value) {
    memcpy((char *)record + spec->offset, &value, spec->size);
}

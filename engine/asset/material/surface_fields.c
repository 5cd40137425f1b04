#include "asset/material/surface_fields.h"

#include "base/hash.h"
#include "base/memory.h"

#include <float.h>
#include <string.h>

#define FIELD(field, kind, member) DIO_SURFACE_##field, DIO_VALUE_##kind, offsetof(dio_surface, member)
#define WORDS(...)                   \
    .words = (const char *const[]) { \
        __VA_ARGS__, NULL            \
    }
#define RANGE(least, greatest) .low = (least), .high = (greatest)

// clang-format off
const dio_field_spec dio_surface_fields[] = {
    {"colour",       "r g b",            FIELD(COLOUR, COLOUR, colour), RANGE(0, 1)},
    {"tint",         "r g b",            FIELD(TINT, COLOUR, tint), RANGE(0, 1)},
    {"emissive",     "r g b",            FIELD(EMISSIVE, COLOUR, emissive), RANGE(0, 1)},
    {"glow",         "file",             FIELD(GLOW, TEXTURE, glow), .words = NULL},
    {"specular",     "r g b [power]",    FIELD(SPECULAR, COLOUR, specular), RANGE(0, 1)},
    {"shininess",    NULL,               FIELD(SHININESS, NUMBER, shininess), RANGE(0, 10000)},
    {"filling",      "0/1/2",            FIELD(FILLING, CHOICE, filling),
                                         WORDS("solid", "corners", "texture"), .numbered = true},
    {"shade",        "0/1",              FIELD(SHADE, FLAG, shade), RANGE(0, 1)},
    {"gouraud",      "0/1",              FIELD(GOURAUD, FLAG, gouraud), RANGE(0, 1)},
    {"phong",        "0/1",              FIELD(PHONG, FLAG, phong), RANGE(0, 1)},
    {"crease",       "degrees",          FIELD(CREASE, NUMBER, crease), RANGE(0, 180)},
    {"winding",      "auto/ccw/cw",      FIELD(WINDING, CHOICE, winding), WORDS("auto", "ccw", "cw")},
    {"image",        "file",             FIELD(IMAGE, TEXTURE, image), .words = NULL},
    {"lightmap",     "file",             FIELD(LIGHTMAP, TEXTURE, lightmap), .words = NULL},
    {"envmap",       "file [share]",     FIELD(ENVMAP, TEXTURE, envmap), .words = NULL},
    {"envmap_share", NULL,               FIELD(ENVMAP_SHARE, NUMBER, envmap_share), RANGE(0, 1)},
    {"tile",         "size",             FIELD(TILE, NUMBER, tile), RANGE(0, FLT_MAX)},
    {"scroll",       "u v",              FIELD(SCROLL, PAIR, scroll), RANGE(-FLT_MAX, FLT_MAX)},
    {"filter",       "kind",             FIELD(FILTER, CHOICE, filter),
                                         WORDS("nearest", "bilinear", "trilinear")},
    {"wrap",         "repeat/clamp",     FIELD(WRAP, CHOICE, wrap), WORDS("repeat", "clamp")},
    {"perspective",  "when [pixels]",    FIELD(PERSPECTIVE, CHOICE, perspective),
                                         WORDS("always", "auto", "never")},
    {"distortion",   NULL,               FIELD(DISTORTION, NUMBER, distortion), RANGE(0, FLT_MAX)},
    {"blend",        "kind",             FIELD(BLEND, CHOICE, blend),
                                         WORDS("opaque", "key", "alpha", "mixed", "add", "glenz")},
    {"opacity",      "a",                FIELD(OPACITY, NUMBER, opacity), RANGE(0, 1)},
    {"wireframe",    "0/1/over/hidden",  FIELD(WIREFRAME, CHOICE, wireframe),
                                         WORDS("off", "on", "over", "hidden"), .numbered = true},
    {"wirecolour",   "r g b",            FIELD(WIRE_COLOUR, COLOUR, wire_colour), RANGE(0, 1)},
    {"shadow",       "0/1",              FIELD(SHADOW, FLAG, shadow), RANGE(0, 1)},
    {0},
};
// clang-format on

const dio_surface dio_surface_defaults = {
    .colour = {{0.5f, 0.5f, 0.5f}},
    .tint = {{1, 1, 1}},
    .shininess = 32,
    .crease = 60,
    .shadow = true,
    .envmap_share = 1,
    .filter = DIO_FILTER_BILINEAR,
    .distortion = 0.5f,
    .opacity = 0.5f,
    .wire_colour = {{1, 1, 1}},
};

_Static_assert(sizeof(dio_blend) == sizeof(int), "choices are stored as ints");

static size_t size_of(const dio_field_spec *spec) {
    static const size_t sizes[] = {
        [DIO_VALUE_FLAG] = sizeof(bool),  [DIO_VALUE_NUMBER] = sizeof(float),
        [DIO_VALUE_PAIR] = sizeof(vec2s), [DIO_VALUE_COLOUR] = sizeof(vec3s),
        [DIO_VALUE_CHOICE] = sizeof(int), [DIO_VALUE_TEXTURE] = sizeof(void *),
    };
    return sizes[spec->kind];
}

static const void *stored(const dio_surface *surface, const dio_field_spec *spec) {
    return (const char *)surface + spec->offset;
}

static void store(dio_surface *surface, const dio_field_spec *spec, const void *value) {
    memcpy((char *)surface + spec->offset, value, size_of(spec));
}

const dio_field_spec *dio_surface_field_find(const char *name) {
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        if (strcmp(spec->name, name) == 0)
            return spec;
    return NULL;
}

const dio_field_spec *dio_surface_field_second(const dio_field_spec *spec) {
    return spec[1].name && !spec[1].usage ? spec + 1 : NULL;
}

dio_surface_value dio_surface_get(const dio_surface *surface, const dio_field_spec *spec) {
    dio_surface_value value = {0};
    memcpy(&value, stored(surface, spec), size_of(spec));
    return value;
}

static char *check_number(const dio_field_spec *spec, float number) {
    if (number >= spec->low && number <= spec->high)
        return NULL;
    if (!isfinite(number))
        return dio_format("%s must be a finite number", spec->name);
    if (spec->kind == DIO_VALUE_COLOUR)
        return dio_format("%s values run from 0 to 1, not %g; divide values out of 255 by 255", spec->name,
                          number);
    if (spec->high == FLT_MAX)
        return dio_format("%s must be at least %g, not %g", spec->name, spec->low, number);
    return dio_format("%s must be from %g to %g, not %g", spec->name, spec->low, spec->high, number);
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

static char *check_value(const dio_field_spec *spec, dio_surface_value value) {
    if (spec->kind == DIO_VALUE_CHOICE)
        return check_choice(spec, value.choice);
    char *problem = NULL;
    for (int i = 0; i < dio_value_numbers(spec->kind) && !problem; i++)
        problem = check_number(spec, value.numbers[i]);
    return problem;
}

char *dio_surface_set(dio_surface *surface, const dio_field_spec *spec, dio_surface_value value) {
    char *problem = check_value(spec, value);
    if (problem)
        return problem;
    if (spec->kind == DIO_VALUE_TEXTURE) {
        dio_texture_retain(value.texture);
        dio_texture_release(dio_surface_get(surface, spec).texture);
    }
    store(surface, spec, &value);
    surface->given |= DIO_GIVEN(spec->field);
    return NULL;
}

void dio_surface_unset(dio_surface *surface, dio_surface_field field) {
    if (!(surface->given & DIO_GIVEN(field)))
        return;
    dio_surface dropped = {0};
    dio_surface_copy_fields(&dropped, surface, DIO_GIVEN(field));
    dio_surface_release(&dropped);
    dio_surface_copy_fields(surface, &(dio_surface){0}, DIO_GIVEN(field));
    surface->given &= ~DIO_GIVEN(field);
}

void dio_surface_copy_fields(dio_surface *to, const dio_surface *from, uint32_t fields) {
    for (const dio_field_spec *spec = dio_surface_fields; spec->name && fields >> spec->field; spec++)
        if (fields & DIO_GIVEN(spec->field))
            store(to, spec, stored(from, spec));
    if (fields & DIO_GIVEN(DIO_SURFACE_LAYERS))
        to->layers = from->layers;
}

bool dio_surface_equals(const dio_surface *a, const dio_surface *b) {
    if (a->given != b->given || a->layers != b->layers)
        return false;
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        if (a->given & DIO_GIVEN(spec->field) && memcmp(stored(a, spec), stored(b, spec), size_of(spec)) != 0)
            return false;
    return true;
}

uint64_t dio_surface_hash(const dio_surface *surface) {
    uint64_t hash = dio_hash_step(surface->given, (uintptr_t)surface->layers);
    for (const dio_field_spec *spec = dio_surface_fields; spec->name; spec++)
        if (surface->given & DIO_GIVEN(spec->field)) {
            uint64_t words[2] = {0};
            memcpy(words, stored(surface, spec), size_of(spec));
            hash = dio_hash_step(dio_hash_step(hash, words[0]), words[1]);
        }
    return hash;
}

#include "asset/material/surface_fields.h"

#include "base/hash.h"

#include <string.h>

// clang-format off
#define SHARE DIO_RANGE(0, 1)
#define GREY(level) {{level, level, level}}
#define PAIR(first, second) {{first, second}}

const dio_field_spec dio_surface_fields[] = {
#define FIELD(id, type, member, initial, ...) {__VA_ARGS__, .field = DIO_SURFACE_##id, DIO_MEMBER(dio_surface, member)},
#include "asset/material/common_fields.def"
#undef FIELD
#define FIELD(id, type, member, initial, ...) \
    {__VA_ARGS__, .field = DIO_SURFACE_##id, DIO_MEMBER(dio_surface, physical.member), .is_physical = true},
#define MAP(id, member, name, usage, channel) FIELD(id, , member, , name, usage)
#include "asset/material/physical_fields.def"
#undef FIELD
#undef MAP
#define FIELD(id, type, member, ...) {.field = DIO_SURFACE_##id, DIO_MEMBER(dio_surface, member)},
#include "asset/material/unnamed_fields.def"
#undef FIELD
};

const dio_surface dio_surface_defaults = {
#define FIELD(id, type, member, initial, ...) .member = initial,
#define MAP(...)
#include "asset/material/common_fields.def"
    .physical = {
#include "asset/material/physical_fields.def"
    },
#undef FIELD
#undef MAP
};

const dio_field_set dio_surface_texture_fields = 0
#define FIELD(id, type, ...) | _Generic((type *)0, dio_texture **: DIO_GIVEN(DIO_SURFACE_##id), default: 0)
#include "asset/material/common_fields.def"
#undef FIELD
    ;

#define FIELD(...)
const dio_field_set dio_surface_map_fields = 0
#define MAP(id, ...) | DIO_GIVEN(DIO_SURFACE_##id)
#include "asset/material/physical_fields.def"
#undef MAP
    ;

static const uint8_t usual_channels[DIO_SURFACE_FIELDS] = {
#define MAP(id, member, name, usage, channel) [DIO_SURFACE_##id] = DIO_CHANNEL_##channel,
#include "asset/material/physical_fields.def"
};
// clang-format on

_Static_assert(sizeof(dio_blend) == sizeof(int), "choices are stored as ints");

static bool is_map(const dio_field_spec *spec) {
    return dio_surface_map_fields & DIO_GIVEN(spec->field);
}

static const void *stored(const dio_surface *surface, const dio_field_spec *spec) {
    return (const char *)surface + spec->offset;
}

dio_texture_map *dio_surface_map(const dio_surface *surface, dio_surface_field field) {
    return *(dio_texture_map *const *)stored(surface, &dio_surface_fields[field]);
}

dio_field_value dio_surface_get(const dio_surface *surface, const dio_field_spec *spec) {
    if (!is_map(spec))
        return dio_field_get(surface, spec);
    const dio_texture_map *map = dio_surface_map(surface, spec->field);
    return (dio_field_value){.texture = map ? map->texture : NULL};
}

void dio_surface_retain(const dio_surface *surface) {
    DIO_EACH_FIELD (spec, surface->given & dio_surface_texture_fields)
        dio_texture_retain(dio_field_get(surface, spec).texture);
    DIO_EACH_FIELD (spec, surface->given & dio_surface_map_fields)
        dio_texture_map_retain(dio_surface_map(surface, spec->field));
    if (surface->given & DIO_GIVEN(DIO_SURFACE_LAYERS))
        dio_layers_retain(surface->layers);
}

static void release_fields(const dio_surface *surface, dio_field_set fields) {
    DIO_EACH_FIELD (spec, fields & dio_surface_texture_fields)
        dio_texture_release(dio_field_get(surface, spec).texture);
    DIO_EACH_FIELD (spec, fields & dio_surface_map_fields)
        dio_texture_map_release(dio_surface_map(surface, spec->field));
    if (fields & DIO_GIVEN(DIO_SURFACE_LAYERS))
        dio_layers_release(surface->layers);
}

void dio_surface_release(const dio_surface *surface) {
    release_fields(surface, surface->given);
}

void dio_surface_unset(dio_surface *surface, dio_surface_field field) {
    if (!(surface->given & DIO_GIVEN(field)))
        return;
    release_fields(surface, DIO_GIVEN(field));
    memset((char *)surface + dio_surface_fields[field].offset, 0, dio_surface_fields[field].size);
    surface->given &= ~DIO_GIVEN(field);
}

void dio_surface_set_map(dio_surface *surface, dio_surface_field field, dio_texture_map map) {
    dio_texture_map *made = dio_texture_map_create(map);
    dio_surface_unset(surface, field);
    *(dio_texture_map **)((char *)surface + dio_surface_fields[field].offset) = made;
    surface->given |= DIO_GIVEN(field);
}

char *dio_surface_set(dio_surface *surface, const dio_field_spec *spec, dio_field_value value) {
    char *problem = dio_field_check(spec, value);
    if (problem)
        return problem;
    if (is_map(spec)) {
        dio_surface_set_map(surface, spec->field,
                            (dio_texture_map){value.texture, .channel = usual_channels[spec->field]});
        return NULL;
    }
    if (spec->kind == DIO_VALUE_TEXTURE) {
        dio_texture_retain(value.texture);
        dio_surface_unset(surface, spec->field);
    }
    if (spec->field == DIO_SURFACE_SHADOW) {
        dio_surface_unset(surface, DIO_SURFACE_CAST);
        dio_surface_unset(surface, DIO_SURFACE_RECEIVE);
    }
    dio_field_store(surface, spec, value);
    surface->given |= DIO_GIVEN(spec->field);
    return NULL;
}

void dio_surface_copy_fields(dio_surface *to, const dio_surface *from, dio_field_set fields) {
    DIO_EACH_FIELD (spec, fields)
        memcpy((char *)to + spec->offset, stored(from, spec), spec->size);
}

bool dio_surface_equals(const dio_surface *a, const dio_surface *b) {
    if (a->given != b->given)
        return false;
    DIO_EACH_FIELD (spec, a->given)
        if (is_map(spec)
                ? !dio_texture_map_equals(dio_surface_map(a, spec->field), dio_surface_map(b, spec->field))
                : memcmp(stored(a, spec), stored(b, spec), spec->size) != 0)
            return false;
    return true;
}

uint64_t dio_surface_hash(const dio_surface *surface) {
    uint64_t hash = dio_hash_step((uint64_t)surface->given, (uint64_t)(surface->given >> 64));
    DIO_EACH_FIELD (spec, surface->given) {
        uint64_t words[2] = {0};
        if (is_map(spec))
            words[0] = (uintptr_t)dio_surface_get(surface, spec).texture;
        else
            memcpy(words, stored(surface, spec), DIO_MIN(spec->size, sizeof words));
        hash = dio_hash_step(dio_hash_step(hash, words[0]), words[1]);
    }
    return hash;
}

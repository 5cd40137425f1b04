#include "asset/shape/builder.h"

#include "asset/material/surface_fields.h"
#include "base/hash.h"

#include <string.h>
#include <strings.h>

const char *const dio_shape_kind_names[] = {"box",    "cylinder", "wall",  "extrude", "lathe", "tube",
                                            "stairs", "wedge",    "torus", "text",    NULL};
const char *const dio_opening_forms[] = {"square", "arch", "round", NULL};

enum {
    BOX = 1 << DIO_SHAPE_BOX,
    CYLINDER = 1 << DIO_SHAPE_CYLINDER,
    WALL = 1 << DIO_SHAPE_WALL,
    EXTRUDE = 1 << DIO_SHAPE_EXTRUDE,
    LATHE = 1 << DIO_SHAPE_LATHE,
    TUBE = 1 << DIO_SHAPE_TUBE,
    STAIRS = 1 << DIO_SHAPE_STAIRS,
    TORUS = 1 << DIO_SHAPE_TORUS,
    TEXT = 1 << DIO_SHAPE_TEXT,
};

#define LENGTH 0, DIO_LONGEST, .excludes_low = true

const dio_shape_property_spec dio_shape_properties[] = {
    [DIO_SHAPE_HEIGHT] = {"height", "h", WALL | EXTRUDE | TEXT, LENGTH},
    [DIO_SHAPE_THICKNESS] = {"thickness", "t", WALL | TORUS | TEXT, LENGTH},
    [DIO_SHAPE_RADIUS] = {"radius", "r", TUBE, LENGTH},
    [DIO_SHAPE_TAPER] = {"taper", "share", TUBE, 0, 1000, .is_whole = false},
    [DIO_SHAPE_BEVEL] = {"bevel", "radius", BOX | CYLINDER | EXTRUDE, 0, DIO_LONGEST, .is_whole = false},
    [DIO_SHAPE_SIDES] = {"sides", "n", LATHE | TUBE | TORUS, 3, 1024, .is_whole = true},
    [DIO_SHAPE_STEPS] = {"steps", "n", STAIRS, 1, 10000, .is_whole = true},
    [DIO_SHAPE_CLOSED] = {"closed", "[0/1]", WALL | LATHE | TUBE, 0, 1, .is_whole = true},
    [DIO_SHAPE_SMOOTH] = {"smooth", "[0/1]", WALL | EXTRUDE | LATHE | TUBE, 0, 1, .is_whole = true},
    [DIO_SHAPE_PATH] = {"path", .kinds = WALL | TUBE},
    [DIO_SHAPE_OUTLINE] = {"outline", .kinds = EXTRUDE | LATHE},
    [DIO_SHAPE_HOLE] = {"hole", .kinds = EXTRUDE},
    [DIO_SHAPE_OPENING] = {"opening", "along sill width height [arch/round]", .kinds = WALL},
    [DIO_SHAPE_INSIDE] = {"inside", "material", .kinds = WALL},
    [DIO_SHAPE_STRING] = {"string", "\"words\"", .kinds = TEXT},
    [DIO_SHAPE_FONT] = {"font", "file", .kinds = TEXT},
};

static const struct {
    bool (*build)(dio_shape_builder *builder);
    double defaults[DIO_SHAPE_NUMBERS];
} kinds[DIO_SHAPE_KINDS] = {
    [DIO_SHAPE_BOX] = {.build = dio_build_box},
    [DIO_SHAPE_CYLINDER] = {.build = dio_build_cylinder},
    [DIO_SHAPE_WALL] = {dio_build_wall, {[DIO_SHAPE_HEIGHT] = 2.5, [DIO_SHAPE_THICKNESS] = 0.2}},
    [DIO_SHAPE_EXTRUDE] = {dio_build_extrusion, {[DIO_SHAPE_HEIGHT] = 1}},
    [DIO_SHAPE_LATHE] = {dio_build_lathe, {[DIO_SHAPE_SIDES] = 48}},
    [DIO_SHAPE_TUBE] = {dio_build_tube,
                        {[DIO_SHAPE_RADIUS] = 0.05, [DIO_SHAPE_TAPER] = 1, [DIO_SHAPE_SIDES] = 16}},
    [DIO_SHAPE_STAIRS] = {dio_build_stairs, {[DIO_SHAPE_STEPS] = 10}},
    [DIO_SHAPE_TEXT] = {dio_build_text, {[DIO_SHAPE_HEIGHT] = 1}},
    [DIO_SHAPE_WEDGE] = {.build = dio_build_wedge},
    [DIO_SHAPE_TORUS] = {dio_build_torus, {[DIO_SHAPE_THICKNESS] = 0.25, [DIO_SHAPE_SIDES] = 48}},
};

static dio_shape_property list_of(dio_shape_kind kind) {
    if (kind == DIO_SHAPE_TEXT)
        return DIO_SHAPE_STRING;
    return dio_shape_kind_has(kind, DIO_SHAPE_PATH) ? DIO_SHAPE_PATH : DIO_SHAPE_OUTLINE;
}

bool dio_shape_needs_points(dio_shape_kind kind) {
    return dio_shape_kind_has(kind, list_of(kind));
}

int dio_shape_find_kind(const char *name) {
    for (int kind = 0; kind < DIO_SHAPE_KINDS; kind++)
        if (strcasecmp(name, dio_shape_kind_names[kind]) == 0)
            return kind;
    return DIO_NONE;
}

char *dio_shape_misplaced(int kind, dio_shape_property property) {
    const char *name = dio_shape_properties[property].name;
    if (kind != DIO_NONE && dio_shape_needs_points(kind) &&
        (property == DIO_SHAPE_PATH || property == DIO_SHAPE_OUTLINE))
        return dio_format("'%s' has no '%s'; write '%s'", dio_shape_kind_names[kind], name,
                          dio_shape_properties[list_of(kind)].name);
    char *list = NULL;
    for (unsigned left = dio_shape_properties[property].kinds; left; left &= left - 1) {
        const char *joint = !list ? "" : left & (left - 1) ? ", " : " or ";
        char *longer =
            dio_format("%s%s%s", list ? list : "", joint, dio_shape_kind_names[__builtin_ctz(left)]);
        free(list);
        list = longer;
    }
    bool is_size = property <= DIO_SHAPE_RADIUS && (kind == DIO_NONE || !dio_shape_needs_points(kind));
    char *message = dio_format("'%s' is only for the shape %s%s", name, list,
                               is_size ? "; size other objects by their scale" : "");
    free(list);
    return message;
}

int dio_shape_dimensions(dio_shape_kind kind) {
    return kind == DIO_SHAPE_TUBE ? 3 : 2;
}

const char *dio_shape_point_usage(dio_shape_kind kind) {
    return kind == DIO_SHAPE_TUBE ? "x y z ..." : kind == DIO_SHAPE_LATHE ? "radius y ..." : "x z ...";
}

dio_shape dio_shape_begin(dio_shape_kind kind) {
    dio_shape shape = {.kind = kind, .scale = glms_vec3_one()};
    memcpy(shape.numbers, kinds[kind].defaults, sizeof shape.numbers);
    return shape;
}

void dio_shape_free(dio_shape *shape) {
    DIO_FREE(shape->points);
    DIO_FREE(shape->hole_points);
    DIO_FREE(shape->hole_ends);
    DIO_FREE(shape->openings);
    dio_text_outline_free(&shape->letters);
    dio_surface_release(&shape->inside);
    shape->inside = (dio_surface){0};
}

char *dio_shape_set(dio_shape *shape, dio_shape_property property, double number) {
    const dio_shape_property_spec *spec = &dio_shape_properties[property];
    if (spec->is_whole && !(number >= spec->low && number <= spec->high && number == floor(number)))
        return dio_format("%s must be a whole number from %g to %g, not %g", spec->name, spec->low,
                          spec->high, number);
    if (number < spec->low || (spec->excludes_low && number == spec->low))
        return dio_format("%s must be %s %g", spec->name, spec->excludes_low ? "above" : "at least",
                          spec->low);
    if (number > spec->high)
        return dio_format("%s must be at most %g", spec->name, spec->high);
    shape->numbers[property] = number;
    return NULL;
}

void dio_shape_set_inside(dio_shape *shape, const dio_surface *material) {
    dio_surface_retain(material);
    dio_surface_release(&shape->inside);
    shape->inside = *material;
    shape->has_inside = true;
}

static uint64_t hash_doubles(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = dio_hash_step(dio_hash_step(hash, bits),
                             i); /* twice, since round numbers differ only at the top */
    }
    return hash;
}

static uint64_t hash_points(uint64_t hash, dio_points points) {
    DIO_EACH (point, points)
        hash = hash_doubles(hash, point->raw, 3);
    return dio_hash_step(hash, points.count);
}

uint64_t dio_shape_hash(const dio_shape *shape) {
    uint64_t hash = hash_doubles(shape->kind + 1, shape->numbers, DIO_SHAPE_NUMBERS);
    hash = hash_points(hash_points(hash, shape->points), shape->hole_points);
    DIO_EACH (end, shape->hole_ends)
        hash = dio_hash_step(hash, *end);
    DIO_EACH (point, shape->letters.points)
        hash = dio_hash_floats(hash, point->raw, 2);
    DIO_EACH (each, shape->openings)
        hash =
            hash_doubles(hash, (double[]){each->along, each->sill, each->width, each->height, each->form}, 5);
    if (shape->numbers[DIO_SHAPE_BEVEL] > 0)
        hash = dio_hash_floats(hash, glms_vec3_abs(shape->scale).raw, 3);
    return shape->has_inside ? dio_hash_step(hash, dio_surface_hash(&shape->inside)) : hash;
}

static void add_surfaces(dio_mesh *mesh, const dio_shape *shape) {
    const dio_surface plain = {.given = DIO_GIVEN(DIO_SURFACE_SHADE) | DIO_GIVEN(DIO_SURFACE_GOURAUD),
                               .shade = true,
                               .gouraud = true};
    dio_mesh_add_surface(mesh, &plain);
    if (!shape->has_inside)
        return;
    dio_surface inside = plain;
    dio_surface_overlay(&inside, &shape->inside);
    inside.given |= DIO_GIVEN(DIO_SURFACE_KEEPS_LOOK);
    inside.keeps_look = true;
    dio_mesh_add_surface(mesh, &inside);
}

static dio_dvec3 size_to_build_at(const dio_shape *shape) {
    dio_dvec3 size = dio_widen(glms_vec3_abs(shape->scale));
    bool is_usable =
        dio_dvec3_extent(size) < DIO_LONGEST && fmin(fmin(size.x, size.y), size.z) > 1 / DIO_LONGEST;
    return shape->numbers[DIO_SHAPE_BEVEL] > 0 && is_usable ? size : dio_point(1, 1, 1);
}

/* A plan in map coordinates is built near zero, where floats can hold it. */
static dio_dvec3 origin_of(const dio_shape *shape) {
    return shape->kind == DIO_SHAPE_LATHE || !shape->points.count
               ? DIO_DVEC3_ZERO
               : dio_origin_among(shape->points.items, shape->points.count);
}

/* Of a kind that takes a bevel, and so has no letters, openings or inside. */
static dio_shape *copy_bevelled(const dio_shape *shape) {
    dio_shape *copy = DIO_NEW(dio_shape, 1);
    copy->kind = shape->kind;
    copy->scale = shape->scale;
    memcpy(copy->numbers, shape->numbers, sizeof copy->numbers);
    DIO_EACH (point, shape->points)
        DIO_PUSH(copy->points, *point);
    DIO_EACH (point, shape->hole_points)
        DIO_PUSH(copy->hole_points, *point);
    DIO_EACH (end, shape->hole_ends)
        DIO_PUSH(copy->hole_ends, *end);
    return copy;
}

dio_model *dio_shape_build(const dio_shape *shape, dio_shape_problem *problem) {
    dio_shape_builder builder = {
        shape, problem, dio_mesh_create(), size_to_build_at(shape), origin_of(shape), .surface = 0};
    add_surfaces(builder.mesh, shape);
    bool ok = shape->points.count || shape->kind == DIO_SHAPE_TEXT || !dio_shape_needs_points(shape->kind)
                  ? kinds[shape->kind].build(&builder)
                  : dio_refuse_shape(
                        &builder, list_of(shape->kind), 0, "this shape needs its points: give it '%s %s'",
                        dio_shape_properties[list_of(shape->kind)].name, dio_shape_point_usage(shape->kind));
    dio_arena_clear(&builder.arena);
    if (!ok) {
        dio_mesh_release(builder.mesh);
        return NULL;
    }
    dio_model *model = dio_model_from_mesh(builder.mesh);
    bool is_plan = dio_shape_dimensions(shape->kind) == 2;
    model->origin = is_plan ? dio_point(builder.origin.x, 0, builder.origin.y) : builder.origin;
    model->bevelled = shape->numbers[DIO_SHAPE_BEVEL] > 0 ? copy_bevelled(shape) : NULL;
    model->built_revision = builder.mesh->revision;
    return model;
}

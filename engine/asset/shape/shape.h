/* shape.h: the shapes that are built from a description: walls, extrusions, lathes, tubes and the rest.
 *
 * Scene lines and Lua tables both fill in a dio_shape. Every mesh made from one is closed, has no
 * T-junctions, and winds counter-clockwise. */
#pragma once
#include "asset/font/text_outline.h"
#include "asset/model.h"

enum {
    DIO_MAX_SHAPE_POINTS = 1000000, /* of its path, or of its outline and holes; and its openings */
    DIO_MAX_SHAPE_VERTICES = 10000000,
};

typedef enum {
    DIO_SHAPE_BOX,
    DIO_SHAPE_CYLINDER,
    DIO_SHAPE_WALL,
    DIO_SHAPE_EXTRUDE,
    DIO_SHAPE_LATHE,
    DIO_SHAPE_TUBE,
    DIO_SHAPE_STAIRS,
    DIO_SHAPE_WEDGE,
    DIO_SHAPE_TORUS,
    DIO_SHAPE_TEXT,
    DIO_SHAPE_KINDS
} dio_shape_kind;

/* Ends with NULL. */
extern const char *const dio_shape_kind_names[];
/* Ignores case. DIO_NONE if there is none. */
int dio_shape_find_kind(const char *name);

/* What may be said of a shape: a line under it in a scene, or a key of its table in Lua. */
typedef enum {
    DIO_SHAPE_HEIGHT,
    DIO_SHAPE_THICKNESS,
    DIO_SHAPE_RADIUS,
    DIO_SHAPE_TAPER,
    DIO_SHAPE_BEVEL,
    DIO_SHAPE_SIDES,
    DIO_SHAPE_STEPS,
    DIO_SHAPE_CLOSED,
    DIO_SHAPE_SMOOTH,
    DIO_SHAPE_NUMBERS, /* those above are one number each */
    DIO_SHAPE_PATH = DIO_SHAPE_NUMBERS,
    DIO_SHAPE_OUTLINE,
    DIO_SHAPE_HOLE,
    DIO_SHAPE_OPENING,
    DIO_SHAPE_INSIDE,
    DIO_SHAPE_STRING,
    DIO_SHAPE_FONT,
    DIO_SHAPE_PROPERTIES
} dio_shape_property;

typedef struct dio_shape_property_spec {
    const char *name, *usage;
    unsigned kinds; /* a bit for each that has it */
    double low, high;
    bool is_whole, excludes_low;
} dio_shape_property_spec;

extern const dio_shape_property_spec dio_shape_properties[DIO_SHAPE_PROPERTIES];

static inline bool dio_shape_kind_has(dio_shape_kind kind, dio_shape_property property) {
    return dio_shape_properties[property].kinds >> kind & 1;
}

/* Why a kind, or DIO_NONE for what is no shape, does not take the property. The caller frees it. */
char *dio_shape_misplaced(int kind, dio_shape_property property);

/* Whether it has a path, an outline or letters, and is nothing without them. */
bool dio_shape_needs_points(dio_shape_kind kind);
/* How many numbers make a point of its path or outline, and what they are, as "x z". */
int dio_shape_dimensions(dio_shape_kind kind);
const char *dio_shape_point_usage(dio_shape_kind kind);

typedef enum { DIO_OPENING_SQUARE, DIO_OPENING_ARCH, DIO_OPENING_ROUND } dio_opening_form;
/* Ends with NULL. */
extern const char *const dio_opening_forms[];

typedef struct dio_opening {
    double along, sill, width, height;
    dio_opening_form form;
} dio_opening;

typedef DIO_ARRAY(dio_dvec3) dio_points;

typedef struct dio_shape {
    dio_shape_kind kind;
    double numbers[DIO_SHAPE_NUMBERS];
    dio_points points; /* of the path or outline. A point of two numbers is in x and y */
    dio_points hole_points;
    DIO_ARRAY(uint32_t) hole_ends; /* in hole_points */
    DIO_ARRAY(dio_opening) openings;
    dio_text_outline letters; /* made from the string and the font */
    dio_surface inside;       /* retained */
    bool has_inside;
    vec3s scale; /* at which it will be shown, so that its bevel comes out in world units */
} dio_shape;

/* With every number at its default. */
dio_shape dio_shape_begin(dio_shape_kind kind);
void dio_shape_free(dio_shape *shape);
/* Returns NULL; or, having changed nothing, what is wrong with the number, for the caller to free. */
char *dio_shape_set(dio_shape *shape, dio_shape_property property, double number);
void dio_shape_set_inside(dio_shape *shape, const dio_surface *material);
/* Shapes that would give the same model hash alike. */
uint64_t dio_shape_hash(const dio_shape *shape);

typedef struct dio_shape_problem {
    char *message; /* for the caller to free */
    dio_shape_property property;
    size_t index; /* among the points, the hole points or the openings, if it is about one of those */
} dio_shape_problem;

/* A new model, or NULL with the problem filled in. */
dio_model *dio_shape_build(const dio_shape *shape, dio_shape_problem *problem);

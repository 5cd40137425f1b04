/* wall.h: a wall, cut into upright slices at each corner and wherever an opening begins, bends or ends.
 *
 * What is solid in a slice is a stack of trapezia. Each cut keeps the heights of the trapezia on both its
 * sides, and every face has a corner at each of those that it passes, so there are no T-junctions. */
#pragma once
#include "asset/shape/outline.h"

/* Lines along the path: its right face, its middle if the faces differ in material, and its left face. */
enum { DIO_MOST_RAILS = 3 };

typedef struct dio_wall_cut {
    double along;
    bool is_corner;
    dio_dvec3 at[DIO_MOST_RAILS]; /* in the plan */
    double run[DIO_MOST_RAILS];   /* along each rail */
    dio_dvec3 shading[2];         /* the right face's normal, before and after */
    uint32_t first_level, level_count;
    uint32_t first_piece, piece_count; /* of the slice that follows it */
} dio_wall_cut;

/* An opening, between two cuts. */
typedef struct dio_wall_gap {
    const dio_opening *opening;
    size_t first_cut, last_cut;
    double arc[2]; /* how much of its curved sill and head has been built */
} dio_wall_gap;

/* A trapezium. The first index is 0 for its foot and 1 for its top, the second 0 for its start and 1 for its
 * end. */
typedef struct dio_wall_piece {
    double y[2][2];
    dio_wall_gap *gaps[2]; /* below and above, or NULL */
} dio_wall_piece;

typedef struct dio_wall {
    dio_polyline path;
    int rails;
    double tolerance;             /* lengths nearer than this are the same */
    DIO_ARRAY(dio_wall_cut) cuts; /* a closed wall's last is where its first is */
    DIO_ARRAY(dio_wall_piece) pieces;
} dio_wall;

/* Fills in all but the levels. */
bool dio_wall_slice(dio_shape_builder *builder, dio_wall *wall);

/* A point on an opening's sill or head, at one of its cuts, and the normal there, along the wall and up. */
typedef struct dio_wall_edge {
    double y, along, up;
    bool is_curved;
} dio_wall_edge;

dio_wall_edge dio_wall_edge_at(const dio_wall *wall, const dio_wall_gap *gap, size_t cut, bool is_head);

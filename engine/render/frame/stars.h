/* stars.h: a seeded field of one-pixel stars, fixed to the sky. */
#pragma once
#include "render/frame/projection.h"
#include "render/frame/sort.h"

/* Those in view, top row first. Keys are x | y << 16, and values are brightness up to 255. */
typedef dio_sorter dio_stars;

void dio_stars_project(dio_stars *stars, const dio_background *background, const dio_view *view);

/* The index of the first star on or below a row. */
size_t dio_stars_from_row(const dio_stars *stars, int row);

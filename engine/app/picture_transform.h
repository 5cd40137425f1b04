/* picture_transform.h: an upright picture turned clockwise by 0, 90, 180 or 270 degrees, and enlarged by a
 * whole number. */
#pragma once
#include "app/options.h"

/* From the turned picture back to the upright one: its size, a point of it, and a movement across it. */
dio_size dio_upright_size(int rotation, dio_size turned);
vec2s dio_upright_point(int rotation, dio_size turned, vec2s point);
vec2s dio_upright_movement(int rotation, vec2s movement);

/* The size at which the scene is drawn for a picture of this size. */
dio_size dio_drawn_size(const dio_options *options, dio_size picture);

/* Fills `to`. The pixels are only copied, so any other four bytes will do, such as depths. */
void dio_transform_picture(dio_image from, dio_image to, int rotation, int scale, dio_pool *pool);

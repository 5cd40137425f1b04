/* meter.h: the exposure that a view calls for. It depends on that view alone, and changes smoothly with it.
 */
#pragma once
#include "render/post/pyramid.h"

/* The view is drawn for the meter with about this many pixels. */
enum { DIO_METERED_PIXELS = 80 * 45 };

/* In stops. Backdrops do not count, and the middle counts for most. */
float dio_meter_exposure(dio_light_image view);

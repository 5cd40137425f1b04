/* meter.h: the exposure that a view calls for. It depends on that view alone, and changes smoothly with it.
 */
#pragma once
#include "base/colour.h"
#include "render/post/pyramid.h"

/* The view is drawn for the meter with about this many pixels. */
enum { DIO_METERED_PIXELS = 80 * 45 };

/* In stops. Backdrops do not count, and the middle counts for most. Exactly 0 if there is no light. */
float dio_meter_exposure(dio_light_image view);

/* Whether a finished picture is nearly all black, or nearly all white. */
bool dio_picture_is_washed_out(dio_image picture);

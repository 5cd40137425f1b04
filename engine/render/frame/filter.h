/* filter.h: which instances are in a view's frustum. */
#pragma once
#include "render/frame/projection.h"
#include "render/frame/sort.h"

/* Fills `seen` with each one's order and index, sorted by order. A NULL view lets all through. */
void dio_filter_instances(const dio_frame *frame, const dio_view *view, dio_sorter *seen);

/* Around every instance. */
dio_box dio_frame_bounds(const dio_frame *frame);

/* baring.h: mending the cover where a settled object has gone. The surfels round it were cut off at its
 * sides, and those that it buried have no walls and few rays. Each of these would leave its outline. */
#pragma once
#include "light/bounce/links.h"

/* What a surfel is to the objects that have gone. */
typedef enum { DIO_AS_LAID, DIO_BESIDE_A_GAP, DIO_BARED } dio_baring;

/* One for each surfel, for the caller to free. `discs` is a hierarchy over the surfels. */
uint8_t *dio_find_bared(const dio_surfel_cover *cover, const dio_hierarchy *discs, const dio_tracer *tracer);
/* The index keeps to the surfels as they were laid, so no ray ends on another for this. */
void dio_mend_walls(dio_surfel_cover *cover, const uint8_t *barings, const dio_tracer *tracer,
                    const dio_work *work);
/* Gives the bared surfels more rays, and takes them from those that are buried again. */
void dio_mend_rays(dio_links *links, const dio_link_world *world, const uint8_t *barings,
                   const dio_work *work);

/* probe_sites.h: where the pictures for reflections are taken from: the middle of each room, and of each
 * polished thing that is in none. */
#pragma once
#include "light/bounce/links.h"

typedef struct dio_probe_site {
    dio_room room;
    uint32_t object; /* that it lies within and does not see, or DIO_NO_ITEM */
} dio_probe_site;

typedef DIO_ARRAY(dio_probe_site) dio_probe_sites;

/* Fills the list, and sets each surfel's probe. */
void dio_site_probes(dio_probe_sites *sites, const dio_link_world *world, const dio_links *quick,
                     dio_surfel_light *lights, const dio_work *work);

/* The probe that most of the rays' ends have. The sky counts for none. */
int32_t dio_probe_by_vote(const dio_link *links, size_t count, const dio_surfel_light *lights);

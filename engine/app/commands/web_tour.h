/* web_tour.h: `render -o NAME.html`: panoramas, floor plans and the film, drawn and put in one page. */
#pragma once
#include "app/commands/commands.h"

dio_exit dio_web_tour_render(const dio_options *options, dio_report *report);

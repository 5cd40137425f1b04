/* adjust.h: the mesh tools, applied to a whole model of any format, animated or not.
 *
 * Command-line options, scene commands and Lua calls all fill in one of these. */
#pragma once
#include "asset/model.h"

#define DIO_DEFAULT_CREASE 90.0f

/* Applied in the order of the members. All zero changes nothing. */
typedef struct dio_adjustment {
    bool reverse_winding;
    bool recalculate_normals; /* weighted by corner angle, and smooth up to `crease` */
    float crease;             /* degrees */
    bool flip_normals;
    bool centre; /* moves the middle of the bounds to the origin */
    float fit;   /* above 0: centres, and scales until the longest side is this long */
    float scale; /* 0 is taken as 1 */
    bool stand;  /* moves the middle of the underside of the bounds to the origin */
} dio_adjustment;

bool dio_adjustment_is_empty(const dio_adjustment *adjustment);

/* A map is more than its meshes, and the tools would lose the rest. */
bool dio_adjustment_suits(const dio_adjustment *adjustment, const dio_model *model);
#define DIO_MAPS_TAKE_NO_TOOLS "the mesh tools do not apply to a map; move or scale its object instead"

/* A new reference: to a changed copy, or to the model itself if there is nothing to do.
 * A copy of a map is only its meshes: it has no visibility, brushes or entities. */
dio_model *dio_model_adjusted(dio_model *model, const dio_adjustment *adjustment);

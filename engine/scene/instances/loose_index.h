/* loose_index.h: hierarchies over the loose instances, for scripts that make many queries while things move.
 *
 * Between two frames, a moving node is posed only when something looks at it. So each says how far it may
 * have drifted from where it was last posed, and a query poses just those that could be in its way. */
#pragma once
#include "rays/forest.h"
#include "rays/search.h"
#include "scene/scene.h"

/* Until the scene's time moves on, the node may be this much further from its place, as its parent measures,
 * and perhaps turned any way. */
void dio_node_add_drift(dio_scene *scene, dio_node node, float distance, bool turns);
/* The most that a unit of the world measures, as the node's parent does. */
float dio_node_stretch(dio_scene *scene, dio_node node);

/* Call just after dio_scene_layout. NULL until there have been enough queries to pay for it, unless some
 * node drifts. */
const dio_forest *dio_scene_loose_forest(dio_scene *scene);

/* After that: calls `visit` with each node that must be posed before the beam's first hit is known. */
void dio_scene_visit_drifting(dio_scene *scene, dio_beam beam, float limit,
                              void (*visit)(void *context, dio_node node), void *context);

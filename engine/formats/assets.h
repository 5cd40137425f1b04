/* assets.h: textures, environments, models and sounds, each read once, in a cache that outlives scenes.
 *
 * After dio_assets_begin, an asset is checked once, when it is first asked for. It is read again if any
 * file that went into it has changed, or if it was edited in memory, as a script may do.
 * Whatever returns an asset gives a new reference, or NULL with an error in the report. */
#pragma once
#include "asset/adjust.h"
#include "asset/shape/shape.h"
#include "audio/sound.h"
#include "formats/formats.h"

/* Assets that nothing uses are let go as others are loaded, once the cache has grown by half and this much.
 */
enum { DIO_SPARE_ASSET_BYTES = 16 << 20 };

typedef struct dio_assets dio_assets;

/* Borrows both. The pool may be NULL. */
dio_assets *dio_assets_create(dio_files *files, dio_pool *pool);
void dio_assets_destroy(dio_assets *assets);

/* Call before loading each new scene. */
void dio_assets_begin(dio_assets *assets);
/* Call once the old scene has gone: lets go of what the new one did not ask for. */
void dio_assets_sweep(dio_assets *assets);

/* Between these two, the program's own images, which cannot be faulty, are given out blank. The second
 * decodes them all at once, on the pool. */
void dio_assets_postpone_images(dio_assets *assets);
void dio_assets_decode_images(dio_assets *assets);

dio_texture *dio_assets_texture(dio_assets *assets, const dio_file *file, dio_report *report);
dio_sound *dio_assets_sound(dio_assets *assets, const dio_file *file, dio_report *report);
struct dio_environment_map *dio_assets_environment(dio_assets *assets, const dio_file *file,
                                                   dio_report *report);
/* Of `how`, only the report, the slots and `by_itself` are read, and only `used_slots` is set. */
dio_model *dio_assets_model(dio_assets *assets, const dio_file *file, dio_load *how);
/* NULL, with no error, if there is no such built-in shape. */
dio_model *dio_assets_shape(dio_assets *assets, const char *name);
/* NULL with the problem filled in. */
dio_model *dio_assets_built(dio_assets *assets, const dio_shape *shape, dio_shape_problem *problem);
/* Never NULL. */
dio_model *dio_assets_adjusted(dio_assets *assets, dio_model *model, const dio_adjustment *how);

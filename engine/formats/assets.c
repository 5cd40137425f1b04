#include "formats/assets.h"

#include "asset/mesh/shapes.h"
#include "base/names.h"
#include "image/image.h"
#include "light/environment.h"
#include "platform/libc.h"

#include <string.h>
#include <strings.h>

/* A name that a reader looked up, and what it got. */
typedef struct lookup {
    const dio_file *user, *found;
    char *name;
    uint64_t stamp;
} lookup;

typedef struct asset {
    const char *key; /* held by the cache's `keys` */
    dio_texture *texture;
    dio_environment_map *environment;
    dio_model *model, *adjusted_from;
    dio_sound *sound;
    uint64_t stamp; /* of its own file */
    uint64_t edits; /* as it was read */
    bool tainted;   /* built from a texture that had already been edited */
    DIO_ARRAY(lookup) lookups;
    unsigned checked_in; /* a round */
    size_t bytes;        /* roughly */
} asset;

typedef struct blank_image {
    const dio_file *file;
    dio_texture *texture; /* retained */
} blank_image;

struct dio_assets {
    dio_files *files;
    dio_pool *pool;
    dio_names keys;
    DIO_ARRAY(asset) items;
    bool postpones_images;
    DIO_ARRAY(blank_image) blanks;
    unsigned round;
    size_t bytes, bytes_after_trim;
};

dio_assets *dio_assets_create(dio_files *files, dio_pool *pool) {
    return dio_duplicate(&(dio_assets){.files = files, .pool = pool}, sizeof(dio_assets));
}

static void release(asset *item) {
    dio_texture_release(item->texture);
    dio_environment_release(item->environment);
    dio_model_release(item->model);
    dio_model_release(item->adjusted_from);
    dio_sound_release(item->sound);
    DIO_EACH (each, item->lookups)
        free(each->name);
    DIO_FREE(item->lookups);
}

void dio_assets_destroy(dio_assets *assets) {
    DIO_EACH (item, assets->items)
        release(item);
    DIO_FREE(assets->items);
    dio_names_free(&assets->keys);
    free(assets);
}

static void forget(dio_assets *assets, uint32_t index) {
    asset *item = &assets->items.items[index];
    release(item);
    assets->bytes -= item->bytes;
    dio_names_remove(&assets->keys, item->key);
    *item = assets->items.items[--assets->items.count];
    if (index < assets->items.count)
        dio_names_set(&assets->keys, item->key, index);
}

void dio_assets_begin(dio_assets *assets) {
    assets->round++;
}

void dio_assets_sweep(dio_assets *assets) {
    for (uint32_t i = (uint32_t)assets->items.count; i--;) {
        const asset *item = &assets->items.items[i];
        /* A cached model holds its textures without asking for them. */
        bool is_held = item->texture && item->texture->references > 1;
        if (item->checked_in != assets->round && !is_held)
            forget(assets, i);
    }
    assets->bytes_after_trim = assets->bytes;
}

/* Telling whether an asset is still what its files would give */

static uint64_t texture_edits(const dio_texture *texture) {
    return texture ? (uint64_t)texture->revision + texture->stale : 0;
}

static uint64_t edits_of(const asset *item) {
    uint64_t edits = texture_edits(item->texture);
    for (size_t i = 0; item->model && i < item->model->parts.count; i++) {
        const dio_mesh *mesh = item->model->parts.items[i].mesh;
        edits += mesh->revision;
        DIO_EACH (surface, mesh->surfaces)
            edits += texture_edits(surface->image) + texture_edits(surface->envmap) +
                     texture_edits(surface->lightmap) + texture_edits(surface->glow);
    }
    return edits;
}

static uint64_t stamp_of(const dio_assets *assets, const dio_file *file) {
    return file ? dio_files_stamp(assets->files, file) : 0;
}

static bool is_current(const dio_assets *assets, const asset *item, const dio_file *file) {
    if (item->tainted || item->stamp != stamp_of(assets, file) || item->edits != edits_of(item))
        return false;
    DIO_EACH (each, item->lookups)
        if (dio_files_find(assets->files, each->user, each->name) != each->found ||
            stamp_of(assets, each->found) != each->stamp)
            return false;
    return true;
}

/* The pointer lasts until the next asset is kept. */
static const asset *recall(dio_assets *assets, const char *key, const dio_file *file) {
    uint32_t index = dio_names_get(&assets->keys, key);
    if (index == DIO_NOT_FOUND)
        return NULL;
    asset *item = &assets->items.items[index];
    if (item->checked_in != assets->round && !is_current(assets, item, file)) {
        forget(assets, index);
        return NULL;
    }
    item->checked_in = assets->round;
    return item;
}

/* Letting go of what is no longer used */

static size_t texture_bytes(const dio_texture *texture) {
    return texture ? (size_t)texture->levels[0].width * texture->levels[0].height * 6 : 0;
}

/* With what is derived from it for drawing. A texture that several surfaces share counts for each. */
static size_t bytes_of(const asset *item) {
    enum { ITEM_BYTES = 4096, CORNER_BYTES = 64 };
    size_t bytes = ITEM_BYTES + texture_bytes(item->texture);
    if (item->sound)
        bytes += (size_t)(item->sound->count * item->sound->channels) * sizeof(float);
    for (size_t i = 0; item->model && i < item->model->parts.count; i++) {
        const dio_mesh *mesh = item->model->parts.items[i].mesh;
        bytes += mesh->corners.count * CORNER_BYTES;
        DIO_EACH (surface, mesh->surfaces)
            bytes += texture_bytes(surface->image);
    }
    return bytes;
}

/* Runs once the cache has grown by a share of its size, so costs little for each asset. What a script has
 * edited stays, or a later load would depend on when this ran. Users come after what they use, and go first.
 */
static void trim(dio_assets *assets) {
    if (assets->bytes < assets->bytes_after_trim + assets->bytes_after_trim / 2 + DIO_SPARE_ASSET_BYTES)
        return;
    for (uint32_t i = (uint32_t)assets->items.count; i--;) {
        const asset *item = &assets->items.items[i];
        if (item->environment)
            continue;
        int references = item->texture ? item->texture->references
                         : item->sound ? item->sound->references
                                       : item->model->references;
        if (references == 1 && item->checked_in == assets->round && item->edits == edits_of(item))
            forget(assets, i);
    }
    assets->bytes_after_trim = assets->bytes;
}

/* Takes over what the item holds. NULL if that is no asset, since reading it failed. */
static const asset *keep(dio_assets *assets, const char *key, asset item) {
    if (!item.texture && !item.environment && !item.model && !item.sound) {
        release(&item);
        return NULL;
    }
    trim(assets);
    item.bytes = bytes_of(&item);
    assets->bytes += item.bytes;
    item.key = dio_names_set(&assets->keys, key, (uint32_t)assets->items.count);
    item.edits = edits_of(&item);
    item.checked_in = assets->round;
    DIO_PUSH(assets->items, item);
    return &DIO_LAST(assets->items);
}

/* The assets */

void dio_assets_postpone_images(dio_assets *assets) {
    assets->postpones_images = true;
}

static dio_texture *blank_texture(dio_assets *assets, const dio_file *file) {
    dio_texture *texture = dio_texture_create((dio_image){(dio_pixel[]){DIO_WHITE}, 1, 1, 1}, file->path);
    DIO_PUSH(assets->blanks, (blank_image){file, dio_texture_retain(texture)});
    return texture;
}

static void decode_blank(void *blanks, size_t index, int worker) {
    blank_image blank = ((const blank_image *)blanks)[index];
    dio_report report = {0};
    dio_image image;
    if (dio_image_decode(blank.file->contents, (size_t)(blank.file->end - blank.file->contents),
                         blank.file->name, &image, &report)) {
        dio_texture_replace(blank.texture, image);
        free(image.pixels);
    }
    dio_report_clear(&report);
}

void dio_assets_decode_images(dio_assets *assets) {
    dio_pool_run(assets->pool, assets->blanks.count, decode_blank, assets->blanks.items);
    DIO_EACH (blank, assets->blanks)
        dio_texture_release(blank->texture);
    DIO_FREE(assets->blanks);
    assets->postpones_images = false;
}

static const asset *get_texture(dio_assets *assets, const dio_file *file, bool is_raw, dio_report *report) {
    char *key = dio_format("texture %p %d", (const void *)file, is_raw);
    const asset *item = recall(assets, key, file);
    if (!item) {
        asset read = {.stamp = stamp_of(assets, file)};
        dio_load load = {.files = assets->files, .report = report, .wants_raw_images = is_raw};
        read.texture = assets->postpones_images && file->contents ? blank_texture(assets, file)
                                                                  : dio_load_texture(&load, file);
        item = keep(assets, key, read);
    }
    free(key);
    return item;
}

dio_texture *dio_assets_texture(dio_assets *assets, const dio_file *file, dio_report *report) {
    const asset *item = get_texture(assets, file, false, report);
    return item ? dio_texture_retain(item->texture) : NULL;
}

dio_sound *dio_assets_sound(dio_assets *assets, const dio_file *file, dio_report *report) {
    char *key = dio_format("sound %p", (const void *)file);
    const asset *item = recall(assets, key, file);
    if (!item) {
        asset read = {.stamp = stamp_of(assets, file)};
        dio_bytes bytes = {0};
        if (dio_files_read(assets->files, file, &bytes, report))
            read.sound = dio_sound_decode(bytes.data, bytes.size, file->name, report);
        free(bytes.data);
        item = keep(assets, key, read);
    }
    free(key);
    return item ? dio_sound_retain(item->sound) : NULL;
}

dio_environment_map *dio_assets_environment(dio_assets *assets, const dio_file *file, dio_report *report) {
    char *key = dio_format("environment %p", (const void *)file);
    const asset *item = recall(assets, key, file);
    if (!item) {
        asset read = {.stamp = stamp_of(assets, file)};
        dio_float_image image;
        if (dio_float_image_read(assets->files, file, &image, report))
            read.environment = dio_environment_from_image(image.values, image.width, image.height);
        item = keep(assets, key, read);
    }
    free(key);
    return item ? dio_environment_retain(item->environment) : NULL;
}

typedef struct reading {
    dio_assets *assets;
    asset item;
} reading;

static dio_texture *cached_texture(void *context, const dio_file *file, bool is_raw, dio_report *report) {
    reading *state = context;
    const asset *item = get_texture(state->assets, file, is_raw, report);
    if (!item)
        return NULL;
    state->item.tainted |= item->edits != edits_of(item);
    return dio_texture_retain(item->texture);
}

static void note_lookup(void *context, const dio_file *user, const char *name, const dio_file *found) {
    reading *state = context;
    DIO_PUSH(state->item.lookups,
             (lookup){user, found, dio_string_copy(name), stamp_of(state->assets, found)});
}

static asset read_model(dio_assets *assets, const dio_file *file, dio_load *how) {
    how->files = assets->files;
    how->pool = assets->pool;
    how->cached_texture = cached_texture;

    reading state = {assets, {.stamp = stamp_of(assets, file)}};
    how->cache = &state;
    dio_files_observe(assets->files, note_lookup, &state);
    state.item.model = dio_model_load(how, file);
    dio_files_observe(assets->files, NULL, NULL);
    return state.item;
}

/* A model that uses a scene's texture slots is another model under other slots. */
static char *key_with_slots(const char *key, const dio_load *how) {
    dio_memory_stream memory;
    FILE *stream = dio_memory_stream_open(&memory);
    fprintf(stream, "%s with", key);
    for (size_t i = 0; i < how->slot_count; i++)
        fprintf(stream, " %p", (const void *)how->slots[i].texture);
    return dio_memory_stream_close(&memory);
}

dio_model *dio_assets_model(dio_assets *assets, const dio_file *file, dio_load *how) {
    char *key = dio_format("model %p %d", (const void *)file, how->by_itself);
    const asset *item = recall(assets, key, file);
    char *slotted_key = item ? NULL : key_with_slots(key, how);
    if (!item) {
        item = recall(assets, slotted_key, file);
        how->used_slots = item != NULL;
    }
    if (!item) {
        dio_load load = *how;
        asset read = read_model(assets, file, &load);
        how->used_slots = load.used_slots;
        item = keep(assets, how->used_slots ? slotted_key : key, read);
    }
    free(slotted_key);
    free(key);
    return item ? dio_model_retain(item->model) : NULL;
}

dio_model *dio_assets_shape(dio_assets *assets, const char *name) {
    const char *const *shape = dio_shape_names;
    while (*shape && strcasecmp(*shape, name) != 0)
        shape++;
    if (!*shape)
        return NULL;
    const asset *item = recall(assets, *shape, NULL);
    if (!item)
        item = keep(assets, *shape, (asset){.model = dio_model_from_mesh(dio_shape_create(*shape))});
    return dio_model_retain(item->model);
}

dio_model *dio_assets_built(dio_assets *assets, const dio_shape *shape, dio_shape_problem *problem) {
    if (shape->kind <= DIO_SHAPE_CYLINDER && shape->numbers[DIO_SHAPE_BEVEL] == 0)
        return dio_assets_shape(assets, dio_shape_kind_names[shape->kind]);
    char *key = dio_format("built %llx", (unsigned long long)dio_shape_hash(shape));
    const asset *item = recall(assets, key, NULL);
    if (!item)
        item = keep(assets, key, (asset){.model = dio_shape_build(shape, problem)});
    free(key);
    return item ? dio_model_retain(item->model) : NULL;
}

dio_model *dio_assets_adjusted(dio_assets *assets, dio_model *model, const dio_adjustment *how) {
    if (dio_adjustment_is_empty(how))
        return dio_model_retain(model);
    char *key = dio_format("adjusted %p %d%d%d%d%d %a %a %a", (void *)model, how->reverse_winding,
                           how->recalculate_normals, how->flip_normals, how->centre, how->stand, how->crease,
                           how->fit, how->scale);
    const asset *item = recall(assets, key, NULL);
    if (!item)
        item =
            keep(assets, key,
                 (asset){.model = dio_model_adjusted(model, how), .adjusted_from = dio_model_retain(model)});
    free(key);
    return dio_model_retain(item->model);
}

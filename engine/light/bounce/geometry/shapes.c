#include "light/bounce/geometry/shapes.h"

#include "asset/texture/srgb.h"
#include "base/hash.h"
#include "light/bounce/geometry/foliage.h"
#include "light/bounce/geometry/sampling.h"

/* Colour is averaged over a surfel anyway, but a leaf's outline has to survive. */
enum { COLOUR_SIDE = 32, ALPHA_SIDE = 128 };

/* The original is retained, so that nothing else can come to have its address. */
typedef struct entry {
    const void *address;
    uint64_t revision;
    bool was_asked_for;
    dio_mesh *mesh;
    dio_light_shape *shape;
    dio_texture *texture;
    dio_thumbnail *thumbnail;
} entry;

struct dio_shape_library {
    DIO_ARRAY(entry) entries;
    DIO_ARRAY(uint32_t) slots; /* open addressing; an entry's number plus one */
};

static uint32_t *slot_for(dio_shape_library *library, const void *address, uint64_t revision) {
    for (size_t i = dio_hash_step((uintptr_t)address, revision);; i++) {
        uint32_t *slot = &library->slots.items[i & (library->slots.count - 1)];
        const entry *held = *slot ? &library->entries.items[*slot - 1] : NULL;
        if (!held || (held->address == address && held->revision == revision))
            return slot;
    }
}

static void index_entries(dio_shape_library *library) {
    DIO_RESIZE(library->slots, dio_hash_slots(2 * library->entries.count + 1));
    memset(library->slots.items, 0, library->slots.count * sizeof *library->slots.items);
    for (uint32_t i = 0; i < library->entries.count; i++)
        *slot_for(library, library->entries.items[i].address, library->entries.items[i].revision) = i + 1;
}

static entry *entry_for(dio_shape_library *library, const void *address, uint64_t revision) {
    if (library->slots.count < dio_hash_slots(library->entries.count + 1))
        index_entries(library);
    uint32_t *slot = slot_for(library, address, revision);
    if (!*slot) {
        DIO_PUSH(library->entries, (entry){.address = address, .revision = revision});
        *slot = (uint32_t)library->entries.count;
    }
    entry *found = &library->entries.items[*slot - 1];
    found->was_asked_for = true;
    return found;
}

static void free_entry(entry *gone) {
    if (gone->shape) {
        DIO_FREE(gone->shape->triangles);
        DIO_FREE(gone->shape->corners);
        dio_triangle_tree_free(&gone->shape->tree);
    }
    if (gone->thumbnail) {
        free(gone->thumbnail->texels);
        free(gone->thumbnail->alphas);
    }
    free(gone->shape);
    free(gone->thumbnail);
    dio_mesh_release(gone->mesh);
    dio_texture_release(gone->texture);
}

dio_shape_library *dio_shape_library_create(void) {
    return DIO_NEW(dio_shape_library, 1);
}

void dio_shape_library_sweep(dio_shape_library *library) {
    size_t kept = 0;
    DIO_EACH (each, library->entries)
        if (each->was_asked_for) {
            each->was_asked_for = false;
            library->entries.items[kept++] = *each;
        } else {
            free_entry(each);
        }
    library->entries.count = kept;
    index_entries(library);
}

void dio_shape_library_destroy(dio_shape_library *library) {
    if (!library)
        return;
    DIO_EACH (each, library->entries)
        free_entry(each);
    DIO_FREE(library->entries);
    DIO_FREE(library->slots);
    free(library);
}

static dio_pixel mean_of_three(const dio_pixel pixels[3]) {
    vec3s sum = glms_vec3_zero();
    for (int k = 0; k < 3; k++)
        sum = glms_vec3_add(sum, dio_pixel_colour(pixels[k]));
    return dio_pixel_from(glms_vec3_divs(sum, 3), (float)(pixels[0] >> 24) / 255);
}

static void add_cluster(dio_light_shape *shape, const dio_cluster_group *group, const dio_cluster *cluster) {
    size_t vertices = dio_row_length(cluster->vertex_count), row = dio_row_length(cluster->triangle_count);
    for (int i = 0; i < cluster->triangle_count; i++) {
        dio_shape_triangle triangle = {.has_corner_colours = cluster->colours != NULL,
                                       .surface = group->surface,
                                       .outside = (int16_t)((group->sides == DIO_SIDES_CLOSED_CCW) -
                                                            (group->sides == DIO_SIDES_CLOSED_CW))};
        dio_pixel colours[3] = {DIO_WHITE, DIO_WHITE, DIO_WHITE};
        for (int k = 0; k < 3; k++) {
            size_t vertex = cluster->corners[k * row + i];
            const float *at = cluster->positions + vertex;
            DIO_PUSH(shape->corners, dio_vec3(at[0], at[vertices], at[2 * vertices]));
            triangle.sources[k] = cluster->sources[vertex];
            if (cluster->uvs)
                triangle.uvs[k] = dio_vec2(cluster->uvs[vertex], cluster->uvs[vertices + vertex]);
            if (cluster->colours)
                colours[k] = cluster->colours[vertex];
        }
        triangle.colour = cluster->colours ? mean_of_three(colours) : cluster->face_colours[i];
        DIO_PUSH(shape->triangles, triangle);
    }
}

static dio_light_shape *shape_from(const dio_clusters *clusters) {
    dio_light_shape *shape = DIO_NEW(dio_light_shape, 1);
    DIO_EACH (group, clusters->groups)
        for (uint32_t i = group->first; i < group->first + group->count; i++)
            if (clusters->clusters.items[i].corners_used == 3)
                add_cluster(shape, group, &clusters->clusters.items[i]);
    size_t count = shape->triangles.count;
    shape->box = clusters->box;
    dio_mark_leaves(shape, clusters->mesh);
    shape->hash = dio_hash_floats(count, (const float *)shape->corners.items, 9 * count);
    shape->hash = dio_hash_floats(shape->hash, (const float *)shape->triangles.items,
                                  count * sizeof(dio_shape_triangle) / sizeof(float));
    return shape;
}

dio_light_shape *dio_light_shape_of(dio_shape_library *library, const dio_clusters *clusters) {
    entry *found =
        entry_for(library, clusters, dio_hash_step((uintptr_t)clusters->mesh, clusters->mesh->revision));
    if (!found->shape) {
        found->mesh = dio_mesh_retain((dio_mesh *)clusters->mesh);
        found->shape = shape_from(clusters);
    }
    return found->shape;
}

vec3s dio_linear_pixel(dio_pixel pixel) {
    /* Within a thousandth of the sRGB curve, and far quicker. */
    vec3s c = dio_pixel_colour(pixel);
    for (int i = 0; i < 3; i++)
        c.raw[i] *= (c.raw[i] * (0.305306f * c.raw[i] + 0.682171f) + 0.012523f);
    return c;
}

/* Averages a jittered grid of texels. The smaller levels are no use: they are made again when the texture is
 * first drawn, and the light would then depend on which frames came before. */
static dio_thumbnail *thumbnail_from(const dio_texture *texture) {
    enum { SHRINKING = 4 };
    int side = texture->has_alpha ? ALPHA_SIDE : COLOUR_SIDE;
    dio_image image = dio_texture_image(texture);
    int columns = DIO_MIN(image.width, SHRINKING * side), rows = DIO_MIN(image.height, SHRINKING * side);
    dio_thumbnail *small = DIO_NEW(dio_thumbnail, 1);
    small->width = DIO_MIN(columns, side);
    small->height = DIO_MIN(rows, side);
    size_t count = (size_t)small->width * small->height;
    small->texels = DIO_NEW(vec4s, count);
    small->alphas = DIO_NEW(uint8_t, count);
    float *weights = DIO_NEW(float, count);
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            uint64_t jitter = dio_seed((uint64_t)x, (uint64_t)y);
            int column = (x * image.width + (int)(jitter & 0xffffff) % image.width) / columns,
                row = (y * image.height + (int)(jitter >> 40) % image.height) / rows;
            dio_pixel texel = image.pixels[(size_t)row * image.stride + column];
            int at = y * small->height / rows * small->width + x * small->width / columns;
            vec4s light = glms_vec4(dio_linear_pixel(texel), (float)(texel >> 24) / 255);
            small->texels[at] = glms_vec4_add(small->texels[at], light);
            weights[at]++;
        }
    for (size_t i = 0; i < count; i++) {
        small->texels[i] = glms_vec4_divs(small->texels[i], weights[i]);
        small->alphas[i] = (uint8_t)(small->texels[i].w * 255 + 0.5f);
        small->mean = glms_vec4_add(small->mean, glms_vec4_divs(small->texels[i], (float)count));
    }
    free(weights);
    small->hash = dio_hash_floats((uint64_t)small->width, (const float *)small->texels, 4 * count);
    return small;
}

const dio_thumbnail *dio_thumbnail_of(dio_shape_library *library, dio_texture *texture) {
    if (!texture)
        return NULL;
    dio_texture_refresh(texture);
    entry *found = entry_for(library, texture, texture->revision);
    if (!found->thumbnail) {
        found->texture = dio_texture_retain(texture);
        found->thumbnail = thumbnail_from(texture);
    }
    return found->thumbnail;
}

static int texel_along(float coordinate, int size) {
    uint32_t fraction = fabsf(coordinate) < 1e9f ? (uint32_t)(int64_t)(coordinate * 65536) & 0xffff : 0;
    return (int)(fraction * (uint32_t)size >> 16);
}

static int texel_at(const dio_thumbnail *thumbnail, vec2s uv) {
    return texel_along(uv.y, thumbnail->height) * thumbnail->width + texel_along(uv.x, thumbnail->width);
}

vec4s dio_thumbnail_at(const dio_thumbnail *thumbnail, vec2s uv) {
    return thumbnail->texels[texel_at(thumbnail, uv)];
}

float dio_thumbnail_alpha_at(const dio_thumbnail *thumbnail, vec2s uv) {
    return (float)thumbnail->alphas[texel_at(thumbnail, uv)] * (1 / 255.0f);
}

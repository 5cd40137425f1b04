/* The engine's clusters and textures as OpenGL buffers and textures. */
#include "bench/peer/peer_parts.h"

#include <meshoptimizer.h>
#include <stddef.h>
#include <string.h>

typedef struct vertex {
    vec3s position, normal;
    vec2s uv, lightmap_uv;
    dio_pixel colour;
    dio_influence influence;
} vertex;

typedef DIO_ARRAY(vertex) vertices;

static const struct {
    size_t offset, bytes;
    GLint size;
    GLenum type;
} attributes[] = {
    [AT_POSITION] = {offsetof(vertex, position), 12, 3, GL_FLOAT},
    [AT_NORMAL] = {offsetof(vertex, normal), 12, 3, GL_FLOAT},
    [AT_UV] = {offsetof(vertex, uv), 8, 2, GL_FLOAT},
    [AT_LIGHTMAP_UV] = {offsetof(vertex, lightmap_uv), 8, 2, GL_FLOAT},
    [AT_COLOUR] = {offsetof(vertex, colour), 4, GL_BGRA, GL_UNSIGNED_BYTE},
    [AT_JOINTS] = {offsetof(vertex, influence.joints), 8, 4, GL_UNSIGNED_SHORT},
    [AT_WEIGHTS] = {offsetof(vertex, influence.weights), 16, 4, GL_FLOAT},
};

static void read_rows(float *components, int count, const float *rows, int entries, int entry) {
    for (int i = 0; rows && i < count; i++)
        components[i] = rows[i * dio_row_length(entries) + entry];
}

static vertex corner_of(const dio_mesh *mesh, const dio_cluster *cluster, int triangle, int corner) {
    int at = cluster->corners[corner * dio_row_length(cluster->triangle_count) + triangle];
    vertex made = {.colour = cluster->colours ? cluster->colours[at] : cluster->face_colours[triangle]};
    read_rows(made.position.raw, 3, cluster->positions, cluster->vertex_count, at);
    read_rows(made.normal.raw, 3, cluster->face_normals, cluster->triangle_count, triangle);
    read_rows(made.normal.raw, 3, cluster->normals, cluster->vertex_count, at);
    read_rows(made.uv.raw, 2, cluster->uvs, cluster->vertex_count, at);
    read_rows(made.lightmap_uv.raw, 2, cluster->lightmap_uvs, cluster->vertex_count, at);
    if (mesh->influences.count)
        made.influence = mesh->influences.items[cluster->sources[at]];
    return made;
}

static void note_corner(peer_part *part, const vertex *corner) {
    part->box = dio_box_add(part->box, corner->position);
    for (int i = 0; i < 4 && corner->influence.weights[i] > 0; i++) {
        part->influence_count = DIO_MAX(part->influence_count, i + 1);
        part->joint_count = DIO_MAX(part->joint_count, corner->influence.joints[i] + 1);
    }
}

/* Appends a cluster's distinct vertices, and its triangles as indices. */
static void add_cluster(peer_part *part, const dio_mesh *mesh, const dio_cluster *cluster, vertices *all,
                        unsigned *indices, peer_range *range) {
    vertex corners[3 * DIO_CLUSTER_TRIANGLES];
    for (uint32_t i = 0; i < range->count; i++) {
        corners[i] = corner_of(mesh, cluster, (int)i / 3, (int)i % 3);
        note_corner(part, &corners[i]);
        range->box = dio_box_add(range->box, corners[i].position);
    }
    size_t distinct =
        meshopt_generateVertexRemap(indices, NULL, range->count, corners, range->count, sizeof(vertex));
    DIO_RESERVE(*all, all->count + distinct);
    meshopt_remapVertexBuffer(all->items + all->count, corners, range->count, sizeof(vertex), indices);
    meshopt_optimizeVertexCache(indices, indices, range->count, distinct);
    for (uint32_t i = 0; i < range->count; i++)
        indices[i] += (unsigned)all->count;
    all->count += distinct;
}

static GLuint create_buffer(const void *data, size_t bytes) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)bytes, data, 0);
    return buffer;
}

/* Interleaves only the attributes that the part has. */
static void upload_vertices(const peer_part *part, const vertices *all, const bool *used) {
    size_t stride = 0, offset = 0;
    for (size_t i = 0; i < DIO_COUNT(attributes); i++)
        stride += used[i] ? attributes[i].bytes : 0;
    char *packed = DIO_NEW(char, all->count *stride);
    for (GLuint i = 0; i < DIO_COUNT(attributes); i++) {
        if (!used[i])
            continue;
        for (size_t v = 0; v < all->count; v++)
            memcpy(packed + v * stride + offset, (char *)&all->items[v] + attributes[i].offset,
                   attributes[i].bytes);
        glEnableVertexArrayAttrib(part->vertex_array, i);
        glVertexArrayAttribFormat(part->vertex_array, i, attributes[i].size, attributes[i].type,
                                  i == AT_COLOUR, (GLuint)offset);
        glVertexArrayAttribBinding(part->vertex_array, i, 0);
        offset += attributes[i].bytes;
    }
    GLuint buffer = create_buffer(packed, all->count * stride);
    glVertexArrayVertexBuffer(part->vertex_array, 0, buffer, 0, (GLsizei)stride);
    free(packed);
}

static void upload_indices(peer_part *part, const unsigned *indices, size_t vertex_count) {
    size_t count = (size_t)part->index_count;
    part->index_type = vertex_count <= UINT16_MAX ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    uint16_t *narrow = DIO_NEW(uint16_t, count);
    for (size_t i = 0; i < count; i++)
        narrow[i] = (uint16_t)indices[i];
    glVertexArrayElementBuffer(part->vertex_array, part->index_type == GL_UNSIGNED_SHORT
                                                       ? create_buffer(narrow, count * sizeof *narrow)
                                                       : create_buffer(indices, count * sizeof *indices));
    free(narrow);
}

static void attach_placements(const peer *gl, GLuint vertex_array) {
    glVertexArrayVertexBuffer(vertex_array, 1, gl->placement_buffer, 0, sizeof(peer_placement));
    glVertexArrayBindingDivisor(vertex_array, 1, 1);
    for (GLuint i = 0; i < sizeof(peer_placement) / sizeof(vec4s); i++) {
        glEnableVertexArrayAttrib(vertex_array, AT_PLACEMENT + i);
        glVertexArrayAttribFormat(vertex_array, AT_PLACEMENT + i, 4, GL_FLOAT, false, i * sizeof(vec4s));
        glVertexArrayAttribBinding(vertex_array, AT_PLACEMENT + i, 1);
    }
}

/* Joins the vertices that clusters repeat. Triangles keep their places if ranges of them are drawn. */
static void optimise(vertices *all, unsigned *indices, size_t count, bool keep_ranges) {
    unsigned *remap = DIO_NEW(unsigned, all->count);
    size_t distinct =
        meshopt_generateVertexRemap(remap, indices, count, all->items, all->count, sizeof(vertex));
    meshopt_remapIndexBuffer(indices, indices, count, remap);
    meshopt_remapVertexBuffer(all->items, all->items, all->count, sizeof(vertex), remap);
    free(remap);
    if (!keep_ranges)
        meshopt_optimizeVertexCache(indices, indices, count, distinct);
    all->count =
        meshopt_optimizeVertexFetch(all->items, indices, count, all->items, distinct, sizeof(vertex));
}

static void add_part(const peer *gl, peer_model *model, uint32_t surface, bool keep_ranges) {
    const dio_clusters *clusters = model->clusters;
    peer_part part = {.surface = surface, .box = DIO_EMPTY_BOX};
    vertices all = {0};
    DIO_ARRAY(unsigned) indices = {0};
    bool used[DIO_COUNT(attributes)] = {[AT_POSITION] = true};
    DIO_EACH (group, clusters->groups) {
        for (uint32_t lane = 0; group->surface == surface && lane < group->count; lane++) {
            const dio_cluster *cluster = &clusters->clusters.items[group->first + lane];
            peer_range range = {(uint32_t)(group - clusters->groups.items), lane, (uint32_t)indices.count,
                                3u * cluster->triangle_count, DIO_EMPTY_BOX};
            part.sides = !indices.count || part.sides == group->sides ? group->sides : DIO_SIDES_OPEN;
            DIO_RESIZE(indices, range.first + range.count);
            add_cluster(&part, clusters->mesh, cluster, &all, indices.items + range.first, &range);
            if (keep_ranges)
                DIO_PUSH(part.ranges, range);
            used[AT_NORMAL] |= cluster->normals || cluster->face_normals;
            used[AT_UV] |= cluster->uvs != NULL;
            used[AT_LIGHTMAP_UV] |= cluster->lightmap_uvs != NULL;
            part.has_colours |= cluster->colours != NULL;
        }
    }
    if (!all.items || !indices.items)
        return;
    DIO_EACH (each, all)
        part.has_colours |= each->colour != all.items[0].colour;
    part.colour = all.items[0].colour;
    used[AT_COLOUR] = part.has_colours;
    used[AT_JOINTS] = used[AT_WEIGHTS] = part.joint_count > 0;

    optimise(&all, indices.items, indices.count, keep_ranges);
    part.index_count = (GLsizei)indices.count;
    glCreateVertexArrays(1, &part.vertex_array);
    upload_vertices(&part, &all, used);
    upload_indices(&part, indices.items, all.count);
    attach_placements(gl, part.vertex_array);
    DIO_PUSH(model->parts, part);
    DIO_FREE(all);
    DIO_FREE(indices);
}

peer_model *peer_model_of(peer *gl, const dio_instance *instance) {
    DIO_EACH (model, gl->models)
        if (model->clusters == instance->clusters)
            return model;
    peer_model model = {.clusters = instance->clusters};
    for (uint32_t surface = 0; surface < model.clusters->mesh->surfaces.count; surface++)
        add_part(gl, &model, surface, instance->map != NULL);
    DIO_PUSH(gl->models, model);
    return &DIO_LAST(gl->models);
}

static int compare_textures(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const peer_texture *)a)->key;
    uintptr_t right = (uintptr_t)((const peer_texture *)b)->key;
    return (left > right) - (left < right);
}

static const peer_texture *find_texture(const peer *gl, const void *key) {
    peer_texture wanted = {.key = key};
    return gl->textures.items
               ? bsearch(&wanted, gl->textures.items, gl->textures.count, sizeof wanted, compare_textures)
               : NULL;
}

static GLuint keep_texture(peer *gl, const void *key, GLuint name) {
    DIO_PUSH(gl->textures, (peer_texture){key, name});
    qsort(gl->textures.items, gl->textures.count, sizeof(peer_texture), compare_textures);
    return name;
}

/* Takes the engine's own mip levels, so that the pictures can be compared. */
GLuint peer_texture_of(peer *gl, const dio_texture *texture) {
    const peer_texture *found = find_texture(gl, texture);
    if (found)
        return found->name;
    GLuint name;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, texture->level_count, GL_RGBA8, texture->levels[0].width,
                       texture->levels[0].height);
    for (int i = 0; i < texture->level_count; i++) {
        const dio_texture_level *level = &texture->levels[i];
        glPixelStorei(GL_UNPACK_ROW_LENGTH, level->stride);
        glTextureSubImage2D(name, i, 0, 0, level->width, level->height, GL_BGRA, GL_UNSIGNED_BYTE,
                            texture->texels + level->offset);
    }
    return keep_texture(gl, texture, name);
}

/* Holds the one mip level that suits the size of the picture. */
GLuint peer_sky_box_of(peer *gl, dio_texture *const faces[6]) {
    const peer_texture *found = find_texture(gl, faces);
    if (found)
        return found->name;
    float texels_per_pixel = (float)faces[0]->levels[0].height / (2 * gl->focal_pixels);
    int level = (int)glm_clamp(ceilf(log2f(texels_per_pixel / 1.5f)), 0, (float)faces[0]->level_count - 1);
    int side = faces[0]->levels[level].width;
    GLuint name, from, to;
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &name);
    glTextureStorage2D(name, 1, GL_RGBA8, side, side);
    glCreateFramebuffers(1, &from);
    glCreateFramebuffers(1, &to);
    for (int i = 0; i < 6; i++) {
        const dio_texture *face = faces[i < 4 ? i : 9 - i]; /* cube maps are left-handed */
        if (!face)
            continue;
        int own = DIO_MIN(level, face->level_count - 1);
        glNamedFramebufferTexture(from, GL_COLOR_ATTACHMENT0, peer_texture_of(gl, face), own);
        glNamedFramebufferTextureLayer(to, GL_COLOR_ATTACHMENT0, name, 0, i);
        glBlitNamedFramebuffer(from, to, 0, 0, face->levels[own].width, face->levels[own].height, 0, 0, side,
                               side, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    }
    return keep_texture(gl, faces, name);
}

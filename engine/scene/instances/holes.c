/* The clusters are asked, and not the mesh, since they hold the texture coordinates that are drawn. */
#include "scene/instances/holes.h"

#include "asset/animation/deform.h"
#include "scene/instances/slots.h"

#include <string.h>

/* A point of one of a cluster's triangles. */
typedef struct spot {
    const dio_cluster *cluster;
    int row, vertices[3];
    vec3s weights;
    vec3s point, normal; /* in the mesh's space; the normal is not unit */
} spot;

static spot spot_in(const dio_cluster *cluster, int triangle, const dio_mesh *mesh, const dio_pose *pose,
                    vec3s point) {
    spot at = {cluster, .row = dio_row_length(cluster->vertex_count)};
    vec3s spokes[3];
    for (int k = 0; k < 3; k++) {
        at.vertices[k] = cluster->corners[k * dio_row_length(cluster->triangle_count) + triangle];
        uint32_t source = cluster->sources[at.vertices[k]];
        spokes[k] = glms_vec3_sub(
            pose ? dio_posed_position(mesh, pose, source) : mesh->positions.items[source], point);
    }
    vec3s normal = glms_vec3_cross(glms_vec3_sub(spokes[1], spokes[0]), glms_vec3_sub(spokes[2], spokes[0]));
    at.point = point;
    at.normal = normal;
    for (int k = 0; k < 3; k++)
        at.weights.raw[k] = glms_vec3_dot(normal, glms_vec3_cross(spokes[(k + 1) % 3], spokes[(k + 2) % 3])) /
                            glms_vec3_norm2(normal);
    return at;
}

/* Of the polygon's triangles, the one that the point is deepest in. */
static spot find_spot(const dio_drawable *drawable, const dio_pose *pose, uint32_t polygon, vec3s point) {
    spot best = {.weights = glms_vec3_broadcast(-1)};
    DIO_EACH (group, drawable->clusters->groups) {
        vec3s reach = glms_vec3_broadcast(1e-2f * glms_vec3_max(dio_box_reach(group->box)));
        if (group->surface != drawable->key.mesh->polygons.items[polygon].surface ||
            !(pose || dio_box_overlaps(group->box,
                                       (dio_box){glms_vec3_sub(point, reach), glms_vec3_add(point, reach)})))
            continue;
        for (uint32_t i = group->first; i < group->first + group->count; i++) {
            const dio_cluster *cluster = &drawable->clusters->clusters.items[i];
            for (int triangle = 0; triangle < cluster->triangle_count; triangle++) {
                if (cluster->polygons[triangle] != polygon)
                    continue;
                spot at = spot_in(cluster, triangle, drawable->key.mesh, pose, point);
                best = glms_vec3_min(at.weights) > glms_vec3_min(best.weights) ? at : best;
            }
        }
    }
    return best;
}

static float blend_row(const spot *at, const float *rows, int row) {
    const float *values = rows + row * at->row;
    return glms_vec3_dot(at->weights,
                         dio_vec3(values[at->vertices[0]], values[at->vertices[1]], values[at->vertices[2]]));
}

static vec2s world_uv(const spot *at, mat4s world, dio_dvec3 origin, float size) {
    vec3s point = glms_mat4_mulv3(world, at->point, 1);
    for (int i = 0; i < 3; i++)
        point.raw[i] += (float)fmod(origin.raw[i], size);
    vec3s normal =
        glms_vec3_normalize(glms_mat4_mulv3(glms_mat4_transpose(glms_mat4_inv(world)), at->normal, 0));
    vec3s right =
        fabsf(normal.y) < 0.9999f ? glms_vec3_normalize(dio_vec3(normal.z, 0, -normal.x)) : dio_vec3(1, 0, 0);
    return glms_vec2_divs(
        dio_vec2(glms_vec3_dot(point, right), glms_vec3_dot(point, glms_vec3_cross(right, normal))), size);
}

static vec2s tiled_uv(const spot *at, const dio_surface *surface, mat4s world, dio_dvec3 origin) {
    if (surface->tile > 0 && surface->tile_space == DIO_TILE_WORLD)
        return glms_vec2_add(world_uv(at, world, origin, surface->tile), surface->scroll);
    vec2s uv;
    for (int axis = 0; axis < 2; axis++) {
        uv.raw[axis] = blend_row(at, at->cluster->uvs, axis);
        if (surface->tile > 0 && at->cluster->spans) {
            vec3s span = glms_decompose_scalev(world);
            for (int i = 0; i < 3; i++)
                span.raw[i] *= blend_row(at, at->cluster->spans, 3 * axis + i);
            uv.raw[axis] *= glms_vec3_norm(span) / surface->tile;
        }
    }
    return glms_vec2_add(uv, surface->scroll);
}

static dio_pixel texel_at(const dio_texture *texture, const dio_uv_layout *layout, vec2s uv) {
    dio_image image = dio_texture_image(texture);
    int texel[2];
    for (int axis = 0; axis < 2; axis++) {
        const float *row = layout->transform[axis];
        float place = layout->has_transform ? row[0] * uv.x + row[1] * uv.y + row[2] : uv.raw[axis];
        if (layout->wrap[axis] == DIO_WRAP_MIRROR)
            place = fabsf(remainderf(place, 2));
        else if (layout->wrap[axis] == DIO_WRAP_REPEAT)
            place -= floorf(place);
        float size = (float)(axis ? image.height : image.width);
        texel[axis] = (int)fminf(fmaxf(place * size, 0), size - 1);
    }
    return image.pixels[(size_t)texel[1] * image.stride + texel[0]];
}

static bool is_cut_from_layer(const spot *at, const dio_layer *layer) {
    if (!layer->image || layer->mapping != DIO_MAPPING_TEXTURE)
        return false;
    uint8_t wrap = layer->clamp ? DIO_WRAP_CLAMP : DIO_WRAP_REPEAT;
    dio_uv_layout layout = {.has_transform = true, .wrap = {wrap, wrap}};
    memcpy(layout.transform, layer->transform, sizeof layout.transform);
    vec2s uv = dio_vec2(blend_row(at, at->cluster->uvs, 0), blend_row(at, at->cluster->uvs, 1));
    unsigned alpha = (texel_at(layer->image, &layout, uv) >> 24) * (layer->colour >> 24) / 255;
    return alpha < layer->least_alpha || alpha > layer->greatest_alpha;
}

static bool is_cut_from_image(const spot *at, const dio_surface *surface, mat4s world, dio_dvec3 origin) {
    const float *second = surface->image_layout.set ? at->cluster->lightmap_uvs : NULL;
    vec2s uv = second ? dio_vec2(blend_row(at, second, 0), blend_row(at, second, 1))
                      : tiled_uv(at, surface, world, origin);
    dio_pixel texel = texel_at(surface->image, &surface->image_layout, uv);
    if (surface->blend == DIO_BLEND_KEY)
        return !(texel & 0xffffff) || texel >> 24 < 128;
    float alpha = (float)(texel >> 24) / 255;
    return surface->blend == DIO_BLEND_CUTOUT ? alpha * surface->opacity < surface->cutoff : alpha < 0.02f;
}

bool dio_scene_has_hole(dio_scene *scene, uint32_t slot, uint32_t polygon, vec3s point) {
    dio_drawable *drawable = scene->slots->states.items[slot].drawable;
    const dio_instance *instance = &scene->slots->instances.items[slot];
    const dio_surface *own = drawable->key.skin ? drawable->key.skin : drawable->key.mesh->surfaces.items;
    dio_surface surface =
        dio_surface_resolve(&own[drawable->key.mesh->polygons.items[polygon].surface],
                            drawable->key.override ? &drawable->key.override->surface : NULL);
    if (!dio_surface_has_holes(&surface) && (surface.layers || surface.blend != DIO_BLEND_ALPHA))
        return false;
    if (!surface.layers && !(surface.image && surface.filling == DIO_FILL_TEXTURE))
        return false;
    dio_drawable_prepare(drawable, NULL);
    spot at = find_spot(drawable, instance->pose, polygon, point);
    if (!at.cluster || !at.cluster->uvs)
        return false;
    return surface.layers ? is_cut_from_layer(&at, &surface.layers->items[0])
                          : is_cut_from_image(&at, &surface, instance->world, scene->origin);
}

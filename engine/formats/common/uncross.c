#include "formats/common/uncross.h"

#include "asset/model.h"

enum { MOST_CORNERS = 200, MOST_WITH_CROSSINGS = 1000 };

typedef struct outline {
    dio_corner corners[MOST_WITH_CROSSINGS];
    uint32_t count;
} outline;

/* The edges that start at two corners, and how far along the first they meet. */
typedef struct crossing {
    uint32_t first, second;
    float share;
} crossing;

/* Crossings very near an end are only touches. */
static bool edges_cross(vec3s a, vec3s b, vec3s c, vec3s d, float *share) {
    vec3s first = glms_vec3_sub(b, a), second = glms_vec3_sub(d, c), apart = glms_vec3_sub(c, a);
    vec3s normal = glms_vec3_cross(first, second);
    float area2 = glms_vec3_norm2(normal), along = glms_vec3_dot(glms_vec3_cross(apart, second), normal);
    if (!(along > 1e-4f * area2 && along < 0.9999f * area2))
        return false;
    float other = glms_vec3_dot(glms_vec3_cross(apart, first), normal) / area2;
    float length2 = fminf(glms_vec3_norm2(first), glms_vec3_norm2(second));
    *share = along / area2;
    return other > 1e-4f && other < 0.9999f &&
           area2 > 1e-8f * glms_vec3_norm2(first) * glms_vec3_norm2(second) &&
           glm_pow2(glms_vec3_dot(apart, normal)) / area2 < 1e-4f * length2;
}

static bool find_crossing(const dio_mesh *mesh, const outline *shape, crossing *found) {
    const vec3s *at = mesh->positions.items;
    const dio_corner *c = shape->corners;
    for (uint32_t i = found->first; i < shape->count; i++)
        for (uint32_t k = i + 2; k < shape->count - (i == 0); k++)
            if (edges_cross(at[c[i].position], at[c[i + 1].position], at[c[k].position],
                            at[c[k + 1 < shape->count ? k + 1 : 0].position], &found->share)) {
                found->first = i;
                found->second = k;
                return true;
            }
    return false;
}

/* A corner at the crossing, moved a hair toward its two neighbours so that the outline does not touch itself.
 */
static dio_corner corner_between(dio_mesh *mesh, dio_corner middle, vec3s place, dio_corner one,
                                 dio_corner other) {
    vec3s first = glms_vec3_sub(mesh->positions.items[one.position], place),
          second = glms_vec3_sub(mesh->positions.items[other.position], place);
    float hair = 1e-4f * fminf(glms_vec3_norm(first), glms_vec3_norm(second));
    vec3s shift = glms_vec3_add(glms_vec3_scale_as(first, hair), glms_vec3_scale_as(second, hair));
    middle.position = dio_mesh_add_position(mesh, glms_vec3_add(place, shift));
    return middle;
}

/* The stretch between the two edges is walked backward, from the crossing and to it. */
static void uncross(dio_mesh *mesh, outline *shape, crossing at) {
    dio_corner *c = shape->corners, from = c[at.first], to = c[at.first + 1];
    vec3s place =
        glms_vec3_lerp(mesh->positions.items[from.position], mesh->positions.items[to.position], at.share);
    vec3s colour = glms_vec3_lerp(dio_pixel_colour(from.colour), dio_pixel_colour(to.colour), at.share);
    dio_corner middle = {0, glms_vec3_lerp(from.normal, to.normal, at.share),
                         glms_vec2_lerp(from.uv, to.uv, at.share), dio_pixel_from(colour, 1)};
    dio_corner entry = corner_between(mesh, middle, place, from, c[at.second]);
    dio_corner exit = corner_between(mesh, middle, place, to, c[(at.second + 1) % shape->count]);
    for (uint32_t i = shape->count; i-- > at.first + 1;)
        c[i + (i > at.second ? 2 : 1)] = c[i];
    shape->count += 2;
    c[at.first + 1] = entry;
    c[at.second + 2] = exit;
    for (uint32_t low = at.first + 2, high = at.second + 1; low < high; low++, high--) {
        dio_corner kept = c[low];
        c[low] = c[high];
        c[high] = kept;
    }
}

static dio_corner corner_of(const dio_mesh *mesh, uint32_t index) {
    return (dio_corner){mesh->corners.items[index],
                        mesh->normals.count ? mesh->normals.items[index] : glms_vec3_zero(),
                        mesh->uvs.count ? mesh->uvs.items[index] : glms_vec2_zero(),
                        mesh->colours.count ? mesh->colours.items[index] : DIO_WHITE};
}

static bool crosses(const dio_mesh *mesh, const dio_polygon *polygon, outline *shape) {
    if (polygon->corner_count < 4 || polygon->corner_count > MOST_CORNERS)
        return false;
    for (shape->count = 0; shape->count < polygon->corner_count; shape->count++)
        shape->corners[shape->count].position = mesh->corners.items[polygon->first_corner + shape->count];
    return find_crossing(mesh, shape, &(crossing){0});
}

static void rebuild(dio_mesh *mesh, outline *shape) {
    dio_mesh old = *mesh;
    *mesh = (dio_mesh){.positions = old.positions, .surfaces = old.surfaces, .references = old.references};
    DIO_ARRAY(dio_corner) corners = {0};
    DIO_EACH (polygon, old.polygons) {
        old.positions = mesh->positions;
        bool is_crossed = crosses(&old, polygon, shape);
        DIO_RESIZE(corners, polygon->corner_count);
        dio_corner *list = is_crossed ? shape->corners : corners.items;
        for (uint32_t i = 0; i < polygon->corner_count; i++)
            list[i] = corner_of(&old, polygon->first_corner + i);
        for (crossing at = {0};
             is_crossed && shape->count + 2 <= MOST_WITH_CROSSINGS && find_crossing(mesh, shape, &at);)
            uncross(mesh, shape, at);
        polygon->corner_count = is_crossed ? shape->count : polygon->corner_count;
        dio_mesh_add_polygon(mesh, *polygon, list);
    }
    DIO_FREE(corners);
    DIO_FREE(old.polygons);
    DIO_FREE(old.corners);
    DIO_FREE(old.normals);
    DIO_FREE(old.uvs);
    DIO_FREE(old.colours);
}

ptrdiff_t dio_mesh_uncross(dio_mesh *mesh) {
    outline shape;
    for (size_t i = 0; i < mesh->polygons.count; i++)
        if (crosses(mesh, &mesh->polygons.items[i], &shape)) {
            rebuild(mesh, &shape);
            return (ptrdiff_t)i;
        }
    return DIO_NONE;
}

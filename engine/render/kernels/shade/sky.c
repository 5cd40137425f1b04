/* A sky is smooth, so it is located once a block, and read through footprints as a triangle's image is. */
#include "render/kernels/shade/sky.h"

#define PLANET_RADIUS 4096.0f /* under the dome of clouds */

/* Even a parallel view sees its sky in perspective. */
INLINE float focal_of(const sky *in) {
    const dio_view *view = &in->tile->pass->view;
    return view->parallel ? (float)view->height : view->focal;
}

INLINE vtriple direction_of_blocks(const sky *in, const int32_t *spots, float right, float down) {
    return transform_direction(in->from_view,
                               ray_through_blocks(in->tile, load_int(spots), right, down, focal_of(in)));
}

/* The face of the box that each lane looks at. */
typedef struct vface {
    vmask along_x, along_y;
    vint backward; /* a float's sign bit */
    vint number;
} vface;

INLINE vface face_toward(vtriple direction) {
    vfloat x = absolute(direction.x), y = absolute(direction.y), z = absolute(direction.z);
    vface face = {.along_x = less(max(y, z), x)};
    face.along_y = ~face.along_x & less(z, y);
    vint major = (vint)pick(face.along_x, direction.x, pick(face.along_y, direction.y, direction.z));
    face.backward = major & INT32_MIN;
    face.number = pick_int(face.along_x, splat_int(0), pick_int(face.along_y, splat_int(2), splat_int(4))) -
                  (major >> 31);
    return face;
}

/* Rightward and downward in the face's image, and toward it. */
INLINE vtriple facing(const vface *face, vtriple a) {
    vtriple flipped = {(vfloat)((vint)a.x ^ face->backward), (vfloat)((vint)a.y ^ face->backward),
                       (vfloat)((vint)a.z ^ face->backward)};
    return pick3(
        face->along_x, (vtriple){flipped.z, -a.y, flipped.x},
        pick3(face->along_y, (vtriple){a.x, -flipped.z, flipped.y}, (vtriple){-flipped.x, -a.y, flipped.z}));
}

INLINE vuv on_face(vtriple toward) {
    vfloat scale = 0.5f / toward.z;
    return (vuv){0.5f + toward.x * scale, 0.5f + toward.y * scale};
}

INLINE vuv step_on_face(const sky *in, const vface *face, vuv at, vfloat distance, int axis, vfloat *bend) {
    vtriple column = {splat(in->from_view[0][axis]), splat(in->from_view[1][axis]),
                      splat(in->from_view[2][axis])};
    vtriple step = scale3(facing(face, column), 1 / (focal_of(in) * distance));
    *bend = step.z;
    return (vuv){0.5f * step.x - (at.u - 0.5f) * step.z, 0.5f * step.y - (at.v - 0.5f) * step.z};
}

INLINE int level_of(const sky *in, const dio_texture *image) {
    return level_for(image, (float)image->levels[0].height / (2 * focal_of(in)));
}

/* For a span that may cross from one face to another. */
static vtexel read_pixel_by_pixel(const sky *in, dio_texture *const faces[6], int32_t spot) {
    vtriple direction =
        transform_direction(in->from_view, view_ray(in->tile, to_float(spot_x(spot) + span_columns()),
                                                    to_float(spot_y(spot) + span_rows()), focal_of(in)));
    vface face = face_toward(direction);
    vuv uv = on_face(facing(&face, direction));
    vtexel all = {0}, one;
    for (int number = 0; number < 6; number++) {
        vmask meets = equal_int(face.number, splat_int(number));
        if (!faces[number] || !any(meets))
            continue;
        sampler from = backdrop_sampler(faces[number]);
        sample_coordinates(&from, level_of(in, faces[number]), &uv, 1, &one);
        all = pick_channels(meets, one, all);
    }
    return all;
}

void sample_sky_box(const sky *in, dio_texture *const faces[6], const int32_t *spots, int count,
                    vtexel *texels) {
    vtriple direction = direction_of_blocks(in, spots, 0, 0);
    vface face = face_toward(direction);
    vtriple toward = facing(&face, direction);
    footprints f = {.centre = on_face(toward)};
    f.per_x = step_on_face(in, &face, f.centre, toward.z, 0, &f.bend_x);
    f.per_y = step_on_face(in, &face, f.centre, toward.z, 1, &f.bend_y);
    unsigned unread = 0;
    for (int number = 0; number < 6; number++) {
        unsigned meeting = mask_bits(first_lanes(count) & equal_int(face.number, splat_int(number)));
        sampler from = backdrop_sampler(faces[number]);
        unread |= meeting && faces[number]
                      ? sample_footprints(&from, level_of(in, faces[number]), &f, spots, meeting, texels)
                      : meeting;
    }
    EACH_BIT (i, unread)
        texels[i] = read_pixel_by_pixel(in, faces, spots[i]);
}

INLINE vuv on_clouds(vtriple direction, float height) {
    vfloat rise = direction.y * PLANET_RADIUS;
    vfloat reach =
        (root(rise * rise + height * (2 * PLANET_RADIUS + height)) - rise) * (1 / (PLANET_RADIUS + height));
    return (vuv){arc_cosine(direction.x * reach), arc_cosine(-direction.z * reach)};
}

footprints find_clouds(const sky *in, float height, const int32_t *spots) {
    enum { LEFT, RIGHT, TOP, BOTTOM, SIDES };
    static const float offsets[SIDES][2] = {{-2, 0}, {2, 0}, {0, -2}, {0, 2}};
    vtriple directions[SIDES];
    vuv at[SIDES];
    for (int i = 0; i < SIDES; i++)
        directions[i] = unit3(direction_of_blocks(in, spots, offsets[i][0], offsets[i][1]));
    for (int i = 0; i < SIDES; i++)
        at[i] = on_clouds(directions[i], height);
    return (footprints){
        .centre = {(at[LEFT].u + at[RIGHT].u + at[TOP].u + at[BOTTOM].u) / 4,
                   (at[LEFT].v + at[RIGHT].v + at[TOP].v + at[BOTTOM].v) / 4},
        .per_x = {(at[RIGHT].u - at[LEFT].u) / 4, (at[RIGHT].v - at[LEFT].v) / 4},
        .per_y = {(at[BOTTOM].u - at[TOP].u) / 4, (at[BOTTOM].v - at[TOP].v) / 4},
    };
}

#include "scene/rotation.h"

typedef struct turn {
    float sine, cosine;
} turn;

static turn turn_of(float degrees) {
    if (degrees == 0)
        return (turn){0, 1};
    if (fabsf(degrees) > 3600)
        degrees = fmodf(degrees, 360);
    int quarters = (int)(degrees / 90 + (degrees < 0 ? -0.5f : 0.5f));
    float rest = glm_rad(degrees - 90 * (float)quarters), sine = sinf(rest), cosine = cosf(rest);
    const turn turns[] = {{sine, cosine}, {cosine, -sine}, {-sine, -cosine}, {-cosine, sine}};
    return turns[quarters & 3];
}

mat4s dio_rotation_matrix(vec3s degrees) {
    turn x = turn_of(degrees.x), y = turn_of(degrees.y), z = turn_of(degrees.z);
    return (mat4s){{
        {y.cosine * z.cosine, z.sine, -y.sine * z.cosine, 0},
        {y.sine * x.sine - y.cosine * z.sine * x.cosine, z.cosine * x.cosine,
         y.cosine * x.sine + y.sine * z.sine * x.cosine, 0},
        {y.sine * x.cosine + y.cosine * z.sine * x.sine, -z.cosine * x.sine,
         y.cosine * x.cosine - y.sine * z.sine * x.sine, 0},
        {0, 0, 0, 1},
    }};
}

versors dio_rotation_from_angles(vec3s degrees) {
    return glms_mat4_quat(dio_rotation_matrix(degrees));
}

vec3s dio_rotation_angles(versors rotation) {
    mat4s m = glms_quat_mat4(rotation);
    float z_cosine = hypotf(m.m00, m.m02);
    /* At a quarter turn about Z the other two axes coincide, and Y takes all of their turn. */
    bool locked = z_cosine < 1e-4f;
    vec3s radians = dio_vec3(locked ? 0 : atan2f(-m.m21, m.m11),
                             locked ? atan2f(m.m20, m.m22) : atan2f(-m.m02, m.m00), atan2f(m.m01, z_cosine));
    return glms_vec3_adds(glms_vec3_scale(radians, 180 / GLM_PIf), 0); /* adding turns -0 into 0 */
}

/* Squaring a very long or very short vector would overflow or vanish. Zero if it has no direction. */
static vec3s unit(vec3s vector) {
    float longest = glms_vec3_max(glms_vec3_abs(vector));
    if (!(longest > 0) || !glms_vec3_isvalid(vector))
        return glms_vec3_zero();
    return glms_vec3_normalize(glms_vec3_divs(vector, longest));
}

versors dio_rotation_looking(vec3s direction, vec3s up) {
    vec3s back = glms_vec3_negate(unit(direction));
    if (glms_vec3_norm2(back) == 0)
        return glms_quat_identity();

    /* The last is the up of someone who faced -Z and then tipped their head to look straight up or down. */
    const vec3s ups[] = {unit(up), DIO_UP, dio_vec3(0, 0, back.y > 0 ? -1 : 1)};
    vec3s right = glms_vec3_zero();
    for (int i = 0; i < 3 && glms_vec3_norm2(right) < 1e-11f; i++)
        right = glms_vec3_cross(ups[i], back);
    up = unit(glms_vec3_cross(back, right));
    mat3s axes = {.col = {glms_vec3_cross(up, back), up, back}};
    return glms_quat_normalize(glms_mat3_quat(axes));
}

versors dio_rotation_of(mat4s matrix) {
    vec3s x = unit(glms_vec3(matrix.col[0])), y = unit(glms_vec3(matrix.col[1]));
    vec3s z = unit(glms_vec3(matrix.col[2]));
    if (glms_vec3_norm2(z) == 0)
        z = glms_vec3_cross(x, y);
    return dio_rotation_looking(glms_vec3_negate(z), y);
}

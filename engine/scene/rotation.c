#include "scene/rotation.h"

typedef float floats __attribute__((vector_size(16)));
typedef int32_t ints __attribute__((vector_size(16)));

/* For three angles at once. Whole quarter turns are taken out exactly, and Taylor's series does the
 * rest, to the last bit of a float and alike on every machine. */
static void sines_and_cosines(vec3s angles, floats *sines, floats *cosines) {
    for (int i = 0; i < 3; i++)
        if (fabsf(angles.raw[i]) > 3600)
            angles.raw[i] = fmodf(angles.raw[i], 360);
    floats degrees = {angles.x, angles.y, angles.z, 0};
    ints quarters = __builtin_convertvector(degrees / 90 + 64.5f, ints) - 64; /* rounded to the nearest */
    floats x = (degrees - 90 * __builtin_convertvector(quarters, floats)) * (GLM_PIf / 180), xx = x * x;
    ints sine =
        (ints)(x + x * xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880)))));
    ints cosine = (ints)(1 + xx * (-1.0f / 2 + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320)))));

    /* Each quarter turn swaps the two and negates one. */
    ints swap = (sine ^ cosine) & ((quarters & 1) != 0);
    *sines = (floats)(sine ^ swap ^ (((quarters & 2) != 0) & INT32_MIN));
    *cosines = (floats)(cosine ^ swap ^ ((((quarters + 1) & 2) != 0) & INT32_MIN));
}

mat4s dio_rotation_matrix(vec3s degrees) {
    if (degrees.x == 0 && degrees.y == 0 && degrees.z == 0)
        return glms_mat4_identity();
    enum { X, Y, Z };
    floats s, c;
    sines_and_cosines(degrees, &s, &c);
    floats x = {c[Y] * c[Z], s[Z], -s[Y] * c[Z], 0};
    floats y = {-c[Y] * s[Z], c[Z], s[Y] * s[Z], 0};
    floats z = {s[Y], 0, c[Y], 0};
    union {
        floats columns[4];
        mat4s matrix;
    } turned = {{x, y * c[X] + z * s[X], z * c[X] - y * s[X], {0, 0, 0, 1}}};
    return turned.matrix;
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

vec3s dio_view_angles(vec3s forward, vec3s up) {
    float level = hypotf(forward.x, forward.z);
    vec3s heading = level > 1e-4f ? forward : glms_vec3_scale(up, -forward.y);
    float yaw = atan2f(-heading.x, -heading.z);
    vec3s right = dio_vec3(cosf(yaw), 0, -sinf(yaw));
    float roll = atan2f(glms_vec3_dot(up, right), glms_vec3_dot(up, glms_vec3_cross(right, forward)));
    return glms_vec3_scale(dio_vec3(atan2f(forward.y, level), yaw, roll), glm_deg(1));
}

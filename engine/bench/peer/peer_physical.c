/* Physical shading for the peer: the formulas of render/kernels/physical that the benchmark's scenes use. */
#include "bench/peer/peer_parts.h"
#include "light/environment.h"
#include "light/environment_panorama.h"
#include "render/frame/albedos.h"

enum {
    UNIT_GLOW = UNIT_LAYERS,
    UNIT_NORMAL,
    UNIT_ROUGH,
    UNIT_OCCLUSION,
    UNIT_ALBEDOS,
    UNIT_IRRADIANCE,
    UNIT_RADIANCE
};

static const char physical_source[] =
    "layout(binding = 0) uniform sampler2D image;\n"
    "layout(binding = 4) uniform sampler2D maps[6];\n"
    "layout(binding = 10) uniform sampler3D radiance;\n"
    "VARYING vec3 paint, world_place, world_normal;\n"
    "VARYING vec2 at;\n"
    "vec3 decoded(vec3 c) { return c * (c * (c * 0.3053 + 0.6822) + 0.0125); }\n"
    "#if VERTEX\n"
    "void main() {\n"
    "    place();\n"
    "    paint = decoded(placement[6].rgb), world_place = P, world_normal = N, at = uv;\n"
    "}\n"
    "#else\n"
    "vec3 n, v, diffuse, face_on, grazing, sum;\n"
    "float nv, a2;\n"
    "void add_light(int i, bool distant) {\n"
    "    vec3 l = distant ? light_places[i].xyz : light_places[i].xyz - world_place;\n"
    "    float squared = dot(l, l), fade = 1 - squared * light_places[i].w;\n"
    "    if (fade <= 0 || dot(n, l) <= 0) return;\n"
    "    l *= inversesqrt(squared);\n"
    "    vec3 h = normalize(l + v);\n"
    "    float nl = dot(n, l), nh = dot(n, h), d = nh * nh * (a2 - 1) + 1, f = 1 - dot(h, v);\n"
    "    float masking = nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2);\n"
    "    vec3 gloss = mix(face_on, grazing, f * f * f * f * f) * (a2 / (2 * d * d * masking));\n"
    "    sum += light_colours[i].rgb * (diffuse + gloss) * (nl * fade * fade / squared);\n"
    "}\n"
    "vec2 around(vec3 d) { return vec2(atan(d.x, -d.z) / 6.2831853 + 0.5, acos(d.y) / 3.1415927); }\n"
    "vec3 developed(vec3 c) {\n"
    "    float least = min(min(c.r, c.g), min(c.b, 0.08));\n"
    "    c -= least - 6.25 * least * least;\n"
    "    float peak = max(c.r, max(c.g, c.b)), held = 1 - 0.0576 / (peak - 0.52);\n"
    "    if (peak > 0.76) c = mix(vec3(held), c * (held / peak), 1 / (0.15 * (peak - held) + 1));\n"
    "    vec3 root = sqrt(c), curve = 0.29809 * sqrt(root) + 0.83378 * root - 0.05533 * c - 0.0769;\n"
    "    return mix(curve, 12.92 * c, lessThan(c, vec3(0.00313)));\n"
    "}\n"
    "void main() {\n"
    "    n = normalize(TWO_SIDED && !gl_FrontFacing ? -world_normal : world_normal);\n"
    "    v = normalize(eye.xyz - world_place);\n"
    "    vec4 texel = IMAGE ? texture(image, at) : vec4(1), finish = ROUGH_MAP ? texture(maps[2], at) : "
    "vec4(1);\n"
    "    if (HOLES && texel.a < 0.5) discard;\n"
    "    float rough = ROUGH * finish.g, metal = METAL * (METAL_MAP ? finish.b : 1);\n"
    "    a2 = rough * rough * rough * rough + 0.35 * (dot(dFdx(n), dFdx(n)) + dot(dFdy(n), dFdy(n)));\n"
    "    if (NORMAL_MAP) {\n"
    "        vec3 right = normalize(dFdx(world_place) * dFdy(at.y) - dFdy(world_place) * dFdx(at.y));\n"
    "        right *= sign(dFdx(at.x) * dFdy(at.y) - dFdy(at.x) * dFdx(at.y));\n"
    "        n = normalize(mat3(right, cross(n, right), n) * (texture(maps[1], at).rgb - 0.5));\n"
    "    }\n"
    "    nv = max(dot(n, v), 1e-4);\n"
    "    vec3 colour = paint * decoded(HOLES ? texel.rgb / texel.a : texel.rgb);\n"
    "    vec2 albedo = textureLod(maps[4], vec2(nv + 1. / 32, rough), 0).rg;\n"
    "    diffuse = colour * ((1 - metal) * (1 - 0.04 * albedo.x - albedo.y));\n"
    "    face_on = mix(vec3(0.04), colour, metal);\n"
    "    grazing = 1 + face_on * (metal * (1 / (albedo.x + albedo.y) - 1));\n"
    "    face_on *= grazing;\n"
    "    vec3 even = ambient.rgb, mirrored = even;\n"
    "    if (PANORAMA) {\n"
    "        float s = 1 - rough * rough;\n"
    "        vec3 r = normalize(mix(n, 2 * abs(dot(n, v)) * n - v, s * (sqrt(s) + 1 - s)));\n"
    "        even += textureLod(maps[5], around(n), 0).rgb;\n"
    "        mirrored += textureLod(radiance, vec3(around(r), (rough * 8 + 0.5) / 9), 0).rgb;\n"
    "    }\n"
    "    sum = even * diffuse + mirrored * (face_on * albedo.x + grazing * albedo.y);\n"
    "    if (OCCLUSION_MAP) sum *= texture(maps[3], at).r;\n"
    "    sum += GLOW ? EMISSIVE * decoded(texture(maps[0], at).rgb) : EMISSIVE;\n"
    "    ADD_LIGHTS\n"
    "    pixel = vec4(developed(sum), 1);\n"
    "}\n"
    "#endif\n";

void peer_write_physical(FILE *source, const dio_frame *frame, const peer_item *item) {
    const dio_surface *surface = peer_surface_of(item);
    const dio_physical_surface *physical = &surface->physical;
    peer_define_flag(source, "TWO_SIDED", peer_is_two_sided(item));
    peer_define_flag(source, "PANORAMA", frame->panorama.texels);
    peer_define_flag(source, "IMAGE", surface->image);
    peer_define_flag(source, "GLOW", surface->glow);
    peer_define_flag(source, "NORMAL_MAP", physical->normal_map);
    peer_define_flag(source, "ROUGH_MAP", physical->rough_map);
    peer_define_flag(source, "METAL_MAP", physical->metal_map);
    peer_define_flag(source, "HOLES", dio_surface_has_holes(surface));
    peer_define_flag(source, "OCCLUSION_MAP", physical->occlusion_map);
    fprintf(source,
            "#define ROUGH %f\n#define METAL %f\n#define EMISSIVE vec3(%f, %f, %f)\n#define ADD_LIGHTS",
            physical->rough, physical->metal, surface->emissive.x, surface->emissive.y, surface->emissive.z);
    for (size_t i = 0; i < DIO_MIN(frame->light_count, PEER_MAX_LIGHTS); i++)
        fprintf(source, " add_light(%zu, bool(%d));", i, frame->lights[i].kind == DIO_LIGHT_DISTANT);
    fprintf(source, "\n%s", physical_source);
}

static void bind_floats(GLuint unit, int width, int height, int depth, const void *texels) {
    GLuint name;
    glCreateTextures(depth > 1 ? GL_TEXTURE_3D : GL_TEXTURE_2D, 1, &name);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    if (depth > 1) {
        glTextureStorage3D(name, 1, GL_RGBA32F, width, height, depth);
        glTextureSubImage3D(name, 0, 0, 0, 0, width, height, depth, GL_RGBA, GL_FLOAT, texels);
    } else {
        glTextureStorage2D(name, 1, GL_RGBA32F, width, height);
        glTextureSubImage2D(name, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, texels);
    }
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, unit == UNIT_ALBEDOS ? GL_CLAMP_TO_EDGE : GL_REPEAT);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTextureParameteri(name, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    glBindTextureUnit(unit, name);
}

/* The panorama's last `depth` levels, all at one size. */
static void bind_panorama(GLuint unit, const dio_panorama *panorama, int width, int depth) {
    int height = width / 2;
    vec4s *texels = DIO_NEW(vec4s, (size_t)width * height * depth), *next = texels;
    for (int level = DIO_PANORAMA_LEVELS - depth; level < DIO_PANORAMA_LEVELS; level++)
        for (int i = 0; i < width * height; i++)
            *next++ = glms_vec4(
                dio_panorama_radiance(panorama, dio_panorama_direction(i % width, i / width, width, height),
                                      (float)level / (DIO_PANORAMA_LEVELS - 1)),
                1);
    bind_floats(unit, width, height, depth, texels);
    free(texels);
}

static void bind_map(peer *gl, GLuint unit, const dio_texture_map *map) {
    peer_bind_texture(gl, unit, map ? map->drawn : NULL, 0);
}

void peer_set_physical(peer *gl, const dio_frame *frame, const dio_surface *surface) {
    peer_bind_texture(gl, UNIT_GLOW, dio_surface_glow(surface), 0);
    bind_map(gl, UNIT_NORMAL, surface->physical.normal_map);
    bind_map(gl, UNIT_ROUGH, surface->physical.rough_map);
    bind_map(gl, UNIT_OCCLUSION, surface->physical.occlusion_map);
    if (gl->has_physical_tables)
        return;
    gl->has_physical_tables = true;
    dio_albedos *albedos = dio_albedos_create();
    bind_floats(UNIT_ALBEDOS, DIO_ALBEDO_COSINES, DIO_ALBEDO_ROWS, 1, albedos->gloss);
    free(albedos);
    bind_panorama(UNIT_IRRADIANCE, &frame->panorama, 32, 1);
    bind_panorama(UNIT_RADIANCE, &frame->panorama, 128, DIO_PANORAMA_LEVELS);
}

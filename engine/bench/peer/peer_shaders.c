/* A GLSL program written for each surface, with nothing in it that the surface does not use.
 *
 * One source serves both stages. `VARYING` declares what passes between them. */
#include "bench/peer/peer_parts.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

static const char common_source[] =
    "layout(std140, binding = 0) uniform view {\n"
    "    mat4 clip_from_world, shadow_from_world;\n"
    "    vec4 eye, right, up, forward, ambient, shadow_texel, light_places[16], light_colours[16];\n"
    "};\n"
    "#if VERTEX\n"
    "#define VARYING out\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec2 lightmap_uv;\n"
    "layout(location = 4) in vec4 corner_colour;\n"
    "layout(location = 5) in vec4 joints;\n"
    "layout(location = 6) in vec4 weights;\n"
    "#if INSTANCED\n"
    "layout(location = 7) in vec4 placement[7];\n"
    "#else\n"
    "layout(location = 0) uniform vec4 placement[7];\n"
    "#endif\n"
    "#if JOINTS\n"
    "layout(location = 48) uniform mat3x4 pose[JOINTS];\n"
    "#endif\n"
    "vec3 P, N;\n"
    "void place() {\n"
    "    vec4 p = position;\n"
    "    vec3 n = normal;\n"
    "#if JOINTS\n"
    "    mat3x4 skin = pose[int(joints.x)] * weights.x;\n"
    "    for (int i = 1; i < INFLUENCES; i++) skin += pose[int(joints[i])] * weights[i];\n"
    "    p.xyz = p * skin;\n"
    "    n = n * mat3(skin);\n"
    "#endif\n"
    "    P = p * mat3x4(placement[0], placement[1], placement[2]);\n"
    "    N = normalize(n * mat3(placement[3].xyz, placement[4].xyz, placement[5].xyz));\n"
    "    gl_Position = clip_from_world * vec4(P, 1);\n"
    "}\n"
    "#else\n"
    "#define VARYING in\n"
    "out vec4 pixel;\n"
    "#endif\n";

static const char depth_source[] = "void main() {\n"
                                   "#if VERTEX\n"
                                   "    place();\n"
                                   "#endif\n"
                                   "}\n";

/* The formulas of render/frame.h and asset/material/surface.h. */
static const char surface_source[] =
    "layout(binding = 0) uniform sampler2D image;\n"
    "layout(binding = 1) uniform sampler2D lightmap;\n"
    "layout(binding = 2) uniform sampler2D envmap;\n"
    "layout(binding = 3) uniform sampler2DShadow shadow_map;\n"
    "VARYING vec3 paint, front, back, shadow_place, world_place, world_normal;\n"
    "VARYING vec2 image_uv, baked_uv, sphere_uv;\n"
    "VARYING float opacity;\n"
    "vec2 sphere_map(vec3 p, vec3 n) {\n"
    "    vec3 r = reflect(normalize(p - eye.xyz), n) * mat3(right.xyz, up.xyz, -forward.xyz);\n"
    "    return 0.5 + vec2(r.x, -r.y) * 0.5 * inversesqrt(dot(r + vec3(0, 0, 1), r + vec3(0, 0, 1)));\n"
    "}\n"
    "struct lighting { vec3 diffuse, highlight; };\n"
    "void add_light(inout lighting sum, int i, bool distant, vec3 p, vec3 n, vec3 to_eye) {\n"
    "    if (i == SUN) return;\n"
    "    vec3 l = light_places[i].xyz, colour = light_colours[i].rgb;\n"
    "    if (!distant) {\n"
    "        l -= p;\n"
    "        float squared = dot(l, l), fade = max(0, 1 - squared * light_places[i].w);\n"
    "        colour *= fade * fade;\n"
    "        l *= inversesqrt(squared);\n"
    "    }\n"
    "    float facing = max(0, dot(n, l)), halfway = max(0, dot(n, normalize(l + to_eye)));\n"
    "    sum.diffuse += colour * facing;\n"
    "    if (SPECULAR != vec3(0)) sum.highlight += colour * (facing > 0 ? pow(halfway, SHININESS) : 0);\n"
    "}\n"
    "vec3 lit(vec3 colour, vec3 p, vec3 n) {\n"
    "    lighting sum = lighting(ambient.rgb, vec3(0));\n"
    "    vec3 to_eye = normalize(eye.xyz - p);\n"
    "    ADD_LIGHTS\n"
    "    return colour * sum.diffuse + SPECULAR * sum.highlight;\n"
    "}\n"
    "#if VERTEX\n"
    "void main() {\n"
    "    place();\n"
    "    paint = COLOURS ? placement[6].rgb * corner_colour.rgb : placement[6].rgb;\n"
    "    front = lit(paint, P, N), back = lit(paint, P, -N);\n"
    "    vec2 slant = abs((mat3(shadow_from_world) * N).xy) * shadow_texel.xy * 2048;\n"
    "    vec3 to_sun = light_places[max(SUN, 0)].xyz;\n"
    "    float bias = 0.25 + 1.5 * (slant.x + slant.y) / max(abs(dot(N, to_sun)), 0.1);\n"
    "    vec3 lifted = P + to_sun * bias * max(shadow_texel.x, shadow_texel.y);\n"
    "    shadow_place = (shadow_from_world * vec4(lifted, 1)).xyz;\n"
    "    world_place = P, world_normal = N, opacity = placement[6].a;\n"
    "    image_uv = uv, baked_uv = lightmap_uv, sphere_uv = sphere_map(P, N);\n"
    "}\n"
    "#else\n"
    "#define TAP(x, y) texture(shadow_map, shadow_place + vec3(x, y, 0) / 2048)\n"
    "vec3 sunlight(int i, vec3 n) {\n"
    "    float share = (TAP(-0.5, -0.5) + TAP(0.5, -0.5) + TAP(-0.5, 0.5) + TAP(0.5, 0.5)) / 4;\n"
    "    return light_colours[i].rgb * (share * max(0, dot(n, light_places[i].xyz)));\n"
    "}\n"
    "void main() {\n"
    "    vec4 texel = IMAGE ? texture(image, image_uv) : vec4(1);\n"
    "    bool behind = TWO_SIDED && LIT && !gl_FrontFacing;\n"
    "    vec3 n = normalize(behind ? -world_normal : world_normal);\n"
    "    vec3 colour = !LIT ? paint : PHONG ? lit(paint, world_place, n) : behind ? back : front;\n"
    "    if (SUN >= 0 && LIT) colour += paint * sunlight(max(SUN, 0), n);\n"
    "    colour = colour * texel.rgb * (LIGHTMAP ? texture(lightmap, baked_uv).rgb : vec3(1));\n"
    "    if (ENVMAP_SHARE > 0) {\n"
    "        vec3 mirrored = texture(envmap, PHONG ? sphere_map(world_place, n) : sphere_uv).rgb;\n"
    "        colour = mix(min(colour, 1), mirrored, ENVMAP_SHARE);\n"
    "    }\n"
    "    pixel = vec4(colour, BLENDED ? opacity * texel.a : 1);\n"
    "}\n"
    "#endif\n";

/* The formulas of asset/material/layers.h. A layer's uniforms are two rows of transform, with the ripple's
 * amplitude and phase as their w, and its colour. */
static const char layers_source[] =
    "layout(location = 8) uniform vec4 layers[24];\n"
    "layout(binding = 4) uniform sampler2D images[8];\n"
    "layout(binding = 12) uniform samplerCube sky_box;\n"
    "VARYING vec2 uv0, uv1, uv2, uv3, uv4, uv5, uv6, uv7, turns;\n"
    "VARYING vec4 corner;\n"
    "VARYING vec3 ray;\n"
    "VARYING float glint;\n"
    "vec2 moved(int i, vec2 at) {\n"
    "    return vec3(at, 1) * mat2x3(layers[3 * i].xyz, layers[3 * i + 1].xyz);\n"
    "}\n"
    "#if VERTEX\n"
    "vec2 environment() {\n"
    "    return 0.5 - 0.5 * reflect(normalize(P - eye.xyz), N).zy;\n"
    "}\n"
    "void main() {\n"
    "    place();\n"
    "    corner = COLOURS ? corner_colour : placement[6], ray = P - eye.xyz;\n"
    "    turns = vec2(position.x + position.y, -position.z) / 1024;\n"
    "    glint = pow(max(0, dot(reflect(normalize(ray), N), normalize(HIGHLIGHT_SOURCE - P))), 4);\n"
    "    MAP_LAYERS\n"
    "}\n"
    "#else\n"
    "vec2 ripple(int i) {\n"
    "    return layers[3 * i].w * sin(6.2831853 * (turns + layers[3 * i + 1].w));\n"
    "}\n"
    "vec2 clouds() {\n"
    "    vec3 d = normalize(ray);\n"
    "    float radius = 4096 + CLOUD_HEIGHT, down = 4096 * d.y;\n"
    "    d *= sqrt(down * down + radius * radius - 4096. * 4096.) - down;\n"
    "    return acos(vec2(d.x, -d.z) / radius);\n"
    "}\n"
    "void main() {\n"
    "    vec4 s, d = SKY_BOX ? texture(sky_box, ray * vec3(1, 1, -1)) : vec4(0);\n"
    "    MIX_LAYERS\n"
    "    pixel = d;\n"
    "}\n"
    "#endif\n";

void peer_define_flag(FILE *source, const char *name, bool value) {
    fprintf(source, "#define %s %s\n", name, value ? "true" : "false");
}

static void write_surface(FILE *source, const dio_frame *frame, const peer_item *item) {
    const dio_surface *surface = peer_surface_of(item);
    peer_define_flag(source, "LIT",
                     surface->shade && !surface->lightmap); /* the maps have no lights to add */
    peer_define_flag(source, "PHONG", surface->phong);
    peer_define_flag(source, "TWO_SIDED", peer_is_two_sided(item));
    peer_define_flag(source, "IMAGE", surface->filling == DIO_FILL_TEXTURE && surface->image);
    peer_define_flag(source, "LIGHTMAP", surface->lightmap);
    peer_define_flag(source, "BLENDED", item->stage == PEER_BLENDED);
    fprintf(source, "#define SPECULAR vec3(%f, %f, %f)\n#define SHININESS %f\n", surface->specular.x,
            surface->specular.y, surface->specular.z, surface->shininess);
    fprintf(source, "#define ENVMAP_SHARE %f\n", surface->envmap ? surface->envmap_share : 0);
    fprintf(source, "#define SUN %d\n#define ADD_LIGHTS", peer_shadow_light(frame));
    for (size_t i = 0; i < DIO_MIN(frame->light_count, PEER_MAX_LIGHTS); i++)
        fprintf(source, " add_light(sum, %zu, bool(%d), p, n, to_eye);", i,
                frame->lights[i].kind == DIO_LIGHT_DISTANT);
    fprintf(source, "\n%s", surface_source);
}

static void write_layer_mapping(FILE *source, const dio_layer *layer, int i) {
    static const char *const mappings[] = {"uv", "lightmap_uv", "environment()", "vec2(0)"};
    fprintf(source, " uv%d = moved(%d, %s);", i, i, mappings[layer->mapping]);
}

/* Leaves the layer's colour in s, and the result so far in d. */
static void write_layer_mix(FILE *source, const dio_surface *surface, int i, bool is_first) {
    static const char *const factors[] = {"0", "1", "s", "(1 - s)", "s.a", "(1 - s.a)", "d", "(1 - d)"};
    static const char *const corner_uses[] = {"vec4(1)", "corner", "(1 - corner)", "vec4(glint)",
                                              "vec4(min(length(ray) / PORTAL_RANGE, 1))"};
    const dio_layer *layer = &surface->layers->items[i];
    fprintf(source, " s = layers[%d] * vec4(%s.rgb, %s.a);", 3 * i + 2, corner_uses[layer->corner_colour],
            corner_uses[layer->corner_alpha]);
    if (layer->mapping == DIO_MAPPING_CLOUDS && layer->image)
        fprintf(source, " s *= texture(images[%d], moved(%d, clouds()));", i, i);
    else if (peer_layer_image(surface, i))
        fprintf(source, " s *= texture(images[%d], uv%d + (bool(%d) ? ripple(%d) : vec2(0)));", i, i,
                layer->ripple_amplitude != 0, i);
    if (layer->least_alpha > 0 || layer->greatest_alpha < 255)
        fprintf(source, " if (s.a < %f || s.a > %f) %s; else", (layer->least_alpha - 0.5) / 255,
                (layer->greatest_alpha + 0.5) / 255, is_first ? "discard" : "");
    if (is_first)
        fputs(" d = s;", source);
    else
        fprintf(source, " d = min(s * %s + d * %s, 1);", factors[layer->source], factors[layer->destination]);
}

static void write_layers(FILE *source, const dio_surface *surface, int first) {
    const dio_layers *layers = surface->layers;
    int end = peer_layers_are_fused(layers) ? layers->count : first + 1;
    peer_define_flag(source, "SKY_BOX", layers->sky_box[0]);
    vec3s highlight = DIO_HIGHLIGHT_SOURCE;
    fprintf(source, "#define HIGHLIGHT_SOURCE vec3(%f, %f, %f)\n#define PORTAL_RANGE %f\n", highlight.x,
            highlight.y, highlight.z, layers->portal_range);
    fprintf(source, "#define CLOUD_HEIGHT %f\n#define MAP_LAYERS", layers->cloud_height);
    for (int i = first; i < end; i++)
        write_layer_mapping(source, &layers->items[i], i);
    fputs("\n#define MIX_LAYERS", source);
    for (int i = first; i < end; i++)
        write_layer_mix(source, surface, i, i == first && !layers->is_sky);
    fprintf(source, "\n%s", layers_source);
}

static GLuint link_program(const char *source) {
    GLuint program = glCreateProgram();
    char log[2000];
    GLint ok;
    for (int is_vertex = 0; is_vertex < 2; is_vertex++) {
        GLuint shader = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        const char *pieces[] = {"#version 450\n#define VERTEX ", is_vertex ? "1\n" : "0\n", source};
        glShaderSource(shader, DIO_COUNT(pieces), pieces, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        if (!ok)
            errx(1, "llvmpipe refused a shader: %s", log);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!ok)
        errx(1, "llvmpipe refused a program: %s", log);
    return program;
}

static char *source_of(const dio_frame *frame, const peer_item *item, unsigned pass, int layer) {
    char *text;
    size_t length;
    FILE *source = open_memstream(&text, &length);
    fprintf(source, "#define INSTANCED %u\n#define JOINTS %d\n#define INFLUENCES %d\n", pass & PEER_INSTANCED,
            item->instance->pose ? item->part->joint_count : 0, item->part->influence_count);
    peer_define_flag(source, "COLOURS", peer_uses_colours(item));
    fputs(common_source, source);
    if (pass & PEER_DEPTH_ONLY)
        fputs(depth_source, source);
    else if (peer_surface_of(item)->layers)
        write_layers(source, peer_surface_of(item), layer);
    else if (frame->is_physical)
        peer_write_physical(source, frame, item);
    else
        write_surface(source, frame, item);
    fclose(source);
    return text;
}

GLuint peer_program_of(peer *gl, const dio_frame *frame, const peer_item *item, unsigned pass, int layer) {
    GLuint *program = &item->part->programs[pass][layer];
    if (*program)
        return *program;
    char *source = source_of(frame, item, pass, layer);
    DIO_EACH (shader, gl->shaders) {
        if (strcmp(shader->source, source) == 0) {
            free(source);
            return *program = shader->program;
        }
    }
    DIO_PUSH(gl->shaders, (peer_shader){source, link_program(source)});
    return *program = DIO_LAST(gl->shaders).program;
}

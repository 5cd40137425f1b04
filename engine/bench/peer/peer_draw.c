/* The peer's frame: a shadow pass if a light casts, then the picture. */
#include "bench/peer/peer_parts.h"

#define NEAR_DISTANCE 0.01f

void peer_bind_texture(peer *gl, GLuint unit, const dio_texture *texture, unsigned sampler) {
    if (!texture)
        return;
    glBindTextureUnit(unit, peer_texture_of(gl, texture));
    glBindSampler(unit, gl->samplers[sampler]);
}

static void set_switch(GLenum feature, bool on) {
    (on ? glEnable : glDisable)(feature);
}

static void set_blending(dio_factor source, dio_factor destination) {
    static const GLenum factors[] = {GL_ZERO,      GL_ONE,
                                     GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                     GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                     GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR};
    set_switch(GL_BLEND, source != DIO_FACTOR_ONE || destination != DIO_FACTOR_ZERO);
    glBlendFunc(factors[source], factors[destination]);
}

static void set_layers(peer *gl, const dio_surface *surface, int pass_layer) {
    const dio_layers *layers = surface->layers;
    vec4s uniforms[DIO_MAX_LAYERS][3];
    for (int i = 0; i < layers->count; i++) {
        const dio_layer *layer = &layers->items[i];
        const float *u = layer->transform[0], *v = layer->transform[1];
        uniforms[i][0] = (vec4s){{u[0], u[1], u[2], layer->ripple_amplitude}};
        uniforms[i][1] = (vec4s){{v[0], v[1], v[2], layer->ripple_phase}};
        uniforms[i][2] = glms_vec4(dio_pixel_colour(layer->colour), (float)(layer->colour >> 24) / 255);
        static const unsigned samplers[] = {
            [DIO_MAPPING_LIGHTMAP] = PEER_CLAMPED | PEER_NO_MIPS, [DIO_MAPPING_CLOUDS] = PEER_NO_MIPS};
        peer_bind_texture(gl, UNIT_LAYERS + i, peer_layer_image(surface, i),
                          samplers[layer->mapping] | (layer->clamp ? PEER_CLAMPED : 0));
    }
    if (layers->count)
        glUniform4fv(UNIFORM_LAYERS, 3 * layers->count, uniforms[0][0].raw);
    if (layers->sky_box[0])
        glBindTextureUnit(UNIT_SKY_BOX, peer_sky_box_of(gl, layers->sky_box));
    bool fused = peer_layers_are_fused(layers);
    const dio_layer *layer = &layers->items[pass_layer];
    set_blending(fused ? DIO_FACTOR_ONE : layer->source, fused ? DIO_FACTOR_ZERO : layer->destination);
    glDepthMask(fused || (layers->writes_depth && pass_layer == 0));
}

static void set_surface(peer *gl, const peer_item *item) {
    const dio_surface *surface = peer_surface_of(item);
    bool blended = item->stage == PEER_BLENDED;
    dio_surface_prepare_textures(surface);
    peer_bind_texture(gl, UNIT_IMAGE, dio_surface_image(surface),
                      surface->wrap == DIO_WRAP_CLAMP ? PEER_CLAMPED : 0);
    peer_bind_texture(gl, UNIT_LIGHTMAP, surface->lightmap, PEER_CLAMPED | PEER_NO_MIPS);
    peer_bind_texture(gl, UNIT_ENVMAP, surface->envmap, PEER_CLAMPED);
    set_blending(blended ? DIO_FACTOR_SOURCE_ALPHA : DIO_FACTOR_ONE,
                 blended ? DIO_FACTOR_ONE_MINUS_SOURCE_ALPHA : DIO_FACTOR_ZERO);
    glDepthMask(!blended);
}

static void set_state(peer *gl, const dio_frame *frame, const peer_item *item, unsigned pass, int layer) {
    const dio_surface *surface = peer_surface_of(item);
    glUseProgram(peer_program_of(gl, frame, item, pass, layer));
    glBindVertexArray(item->part->vertex_array);
    set_switch(GL_CULL_FACE, !peer_is_two_sided(item));
    glFrontFace(peer_is_clockwise(item) ? GL_CW : GL_CCW);
    if (pass & PEER_DEPTH_ONLY)
        return;
    set_switch(GL_POLYGON_OFFSET_FILL, item->stage == PEER_DECAL);
    if (surface->layers)
        set_layers(gl, surface, layer);
    else
        set_surface(gl, item);
    if (frame->is_physical)
        peer_set_physical(gl, frame, surface);
}

static vec3s colour_of(const peer_item *item) {
    const dio_surface *surface = peer_surface_of(item);
    if (surface->layers)
        return dio_pixel_colour(item->part->colour);
    if (peer_uses_colours(item) || surface->filling == DIO_FILL_TEXTURE)
        return surface->tint;
    bool is_replaced = surface->given & DIO_GIVEN(DIO_SURFACE_COLOUR);
    return glms_vec3_mul(surface->tint, is_replaced ? surface->colour : dio_pixel_colour(item->part->colour));
}

static peer_placement placement_of(const peer_item *item) {
    mat4s world = item->instance->world, rows = glms_mat4_transpose(world);
    peer_placement placement = {.colour = glms_vec4(colour_of(item), peer_surface_of(item)->opacity)};
    float side = peer_is_clockwise(item) ? -1 : 1; /* normals are those of the counter-clockwise side */
    for (int i = 0; i < 3; i++) {
        placement.world_rows[i] = rows.col[i];
        vec3s cofactors = glms_vec3_cross(glms_vec3(rows.col[(i + 1) % 3]), glms_vec3(rows.col[(i + 2) % 3]));
        placement.normal_rows[i] = glms_vec4(glms_vec3_scale(cofactors, side), 0);
    }
    return placement;
}

static void set_pose(peer *gl, const peer_item *item) {
    gl->joint_rows.count = 0;
    for (int joint = 0; joint < item->part->joint_count; joint++) {
        mat4s rows = glms_mat4_transpose(item->instance->pose->joints[joint]);
        for (int i = 0; i < 3; i++)
            DIO_PUSH(gl->joint_rows, rows.col[i]);
    }
    glUniformMatrix3x4fv(UNIFORM_JOINTS, item->part->joint_count, false, (const float *)gl->joint_rows.items);
}

static void draw_plain(peer *gl, size_t index) {
    const peer_item *item = &gl->items.items[index];
    const peer_part *part = item->part;
    glUniform4fv(UNIFORM_PLACEMENT, sizeof(peer_placement) / sizeof(vec4s),
                 (const float *)&gl->placements.items[index]);
    if (item->instance->pose && part->joint_count)
        set_pose(gl, item);
    if (item->ranges)
        glMultiDrawElements(GL_TRIANGLES, gl->counts.items + item->first, part->index_type,
                            gl->offsets.items + item->first, (GLsizei)item->ranges);
    else
        glDrawElements(GL_TRIANGLES, part->index_count, part->index_type, NULL);
}

/* Draws items that share a part and a texture, and so all their state. */
static void draw_run(peer *gl, const dio_frame *frame, size_t first, size_t end, unsigned pass) {
    const peer_item *item = &gl->items.items[first];
    const dio_layers *layers = peer_surface_of(item)->layers;
    if (end - first == 1 || item->instance->pose)
        pass &= ~PEER_INSTANCED;
    int layer_passes = layers && !peer_layers_are_fused(layers) ? layers->count : 1;
    for (int layer = 0; layer < layer_passes; layer++) {
        set_state(gl, frame, item, pass, layer);
        if (pass & PEER_INSTANCED)
            glDrawElementsInstancedBaseInstance(GL_TRIANGLES, item->part->index_count, item->part->index_type,
                                                NULL, (GLsizei)(end - first), (GLuint)first);
        else
            for (size_t i = first; i < end; i++)
                draw_plain(gl, i);
    }
}

static void draw_pass(peer *gl, const dio_frame *frame, const peer_view *view, GLuint buffer, unsigned pass) {
    glNamedBufferData(buffer, sizeof *view, view, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    peer_gather(gl, frame, view->clip_from_world, pass & PEER_INSTANCED);
    gl->placements.count = 0;
    DIO_EACH (item, gl->items)
        DIO_PUSH(gl->placements, placement_of(item));
    glNamedBufferData(gl->placement_buffer, (GLsizeiptr)(gl->placements.count * sizeof(peer_placement)),
                      gl->placements.items, GL_STREAM_DRAW);

    const peer_item *items = gl->items.items;
    for (size_t first = 0, end = 0; first < gl->items.count; first = end) {
        while (end < gl->items.count && items[end].part == items[first].part &&
               peer_surface_of(&items[end])->image == peer_surface_of(&items[first])->image)
            end++;
        draw_run(gl, frame, first, end, pass);
    }
    glDepthMask(true);
}

static peer_view view_of(const peer *gl, const dio_frame *frame) {
    const dio_camera *camera = &frame->camera;
    float focal = 2 * gl->focal_pixels;
    mat4s projection = {.m00 = focal / (float)gl->width, .m11 = focal / (float)gl->height, .m23 = -1};
    projection.m32 = NEAR_DISTANCE;
    peer_view view = {
        .clip_from_world =
            glms_mat4_mul(projection, glms_look(camera->position, camera->forward, camera->up)),
        .eye = glms_vec4(camera->position, 1),
        .right = glms_vec4(camera->right, 0),
        .up = glms_vec4(camera->up, 0),
        .forward = glms_vec4(camera->forward, 0),
        .ambient = glms_vec4(frame->ambient, 0),
    };
    for (size_t i = 0; i < DIO_MIN(frame->light_count, PEER_MAX_LIGHTS); i++) {
        const dio_light *light = &frame->lights[i];
        view.light_colours[i] = glms_vec4(light->colour, 0);
        view.light_places[i] =
            light->kind == DIO_LIGHT_DISTANT
                ? glms_vec4(glms_vec3_negate(light->direction), 0)
                : glms_vec4(light->position, light->range > 0 ? 1 / (light->range * light->range) : 0);
    }
    return view;
}

static void create_shadow_map(peer_slot *slot) {
    glCreateTextures(GL_TEXTURE_2D, 1, &slot->shadow_map);
    glTextureStorage2D(slot->shadow_map, 1, GL_DEPTH_COMPONENT32F, PEER_SHADOW_SIDE, PEER_SHADOW_SIDE);
    const GLint settings[][2] = {{GL_TEXTURE_MIN_FILTER, GL_LINEAR},
                                 {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                 {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
                                 {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
                                 {GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL}};
    for (size_t i = 0; i < DIO_COUNT(settings); i++)
        glTextureParameteri(slot->shadow_map, settings[i][0], settings[i][1]);
    glCreateFramebuffers(1, &slot->shadow);
    glNamedFramebufferTexture(slot->shadow, GL_DEPTH_ATTACHMENT, slot->shadow_map, 0);
}

/* Draws a map fitted around the whole scene, and tells the picture's view how to look points up in it. */
static void draw_shadows(peer *gl, peer_slot *slot, const dio_frame *frame, peer_view *picture,
                         unsigned pass) {
    vec3s direction = frame->lights[peer_shadow_light(frame)].direction;
    mat4s light_from_world = glms_look_anyup(glms_vec3_zero(), direction);
    dio_box box = DIO_EMPTY_BOX;
    for (size_t i = 0; i < frame->instance_count; i++)
        if (frame->instances[i].clusters)
            box = dio_box_join(box, dio_box_transform(frame->instances[i].box, light_from_world));
    vec3s reach = dio_box_reach(box), centre = dio_box_centre(box);
    mat4s fit = glms_scale_make(dio_vec3(1 / reach.x, 1 / reach.y, 0.5f / reach.z));
    fit = glms_translate(fit, dio_vec3(-centre.x, -centre.y, -box.min.z));
    peer_view view = {.clip_from_world = glms_mat4_mul(fit, light_from_world)};

    if (!slot->shadow_map)
        create_shadow_map(slot);
    glBindFramebuffer(GL_FRAMEBUFFER, slot->shadow);
    glViewport(0, 0, PEER_SHADOW_SIDE, PEER_SHADOW_SIDE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_POLYGON_OFFSET_FILL);
    draw_pass(gl, frame, &view, slot->shadow_view, pass | PEER_DEPTH_ONLY);
    glBindTextureUnit(UNIT_SHADOW, slot->shadow_map);
    mat4s map_from_clip = glms_scale(glms_translate_make(dio_vec3(0.5f, 0.5f, 0)), dio_vec3(0.5f, -0.5f, 1));
    picture->shadow_from_world = glms_mat4_mul(map_from_clip, view.clip_from_world);
    picture->shadow_texel = glms_vec4(glms_vec3_scale(reach, 2.0f / PEER_SHADOW_SIDE), 0);
}

void peer_draw(peer *gl, const dio_frame *frame, bool instanced) {
    peer_slot *slot = &gl->slots[++gl->frame_number % PEER_FRAMES_IN_FLIGHT];
    if (slot->done) {
        glClientWaitSync(slot->done, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(slot->done);
    }
    unsigned pass = instanced ? PEER_INSTANCED : 0;
    gl->focal_pixels = (float)gl->height / 2 / tanf(glm_rad(frame->camera.view_angle) / 2);
    peer_view view = view_of(gl, frame);
    if (peer_shadow_light(frame) >= 0)
        draw_shadows(gl, slot, frame, &view, pass);

    glBindFramebuffer(GL_FRAMEBUFFER, slot->drawn);
    glViewport(0, 0, gl->width, gl->height);
    vec3s background = frame->background.colour;
    glClearColor(background.x, background.y, background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_pass(gl, frame, &view, slot->view, pass);
    if (slot->resolved != slot->drawn)
        glBlitNamedFramebuffer(slot->drawn, slot->resolved, 0, 0, gl->width, gl->height, 0, 0, gl->width,
                               gl->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    slot->done = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

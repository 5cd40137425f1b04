/* read_quake.c: Quake's alias models: one mesh, with every pose stored whole. Each becomes a morph. */
#include "formats/common/cursor.h"
#include "formats/common/distinct.h"
#include "formats/common/reading.h"

#include <ctype.h>
#include <string.h>

enum {
    VERSION = 6,
    PALETTE_BYTES = 768,
    BOX_BYTES = 8,
    NAME_BYTES = 16,
    MOST_SKINS = 1024,
    FIRST_BRIGHT = 224
};
static const float seconds_per_pose = 0.1f;

typedef struct quake_pose {
    char *clip_name;
    const uint8_t *vertices; /* x, y, z and a normal's number, a byte each */
    float seconds;
    bool starts_clip;
} quake_pose;

typedef struct quake_reader {
    dio_load *load;
    const dio_source *source;
    dio_cursor file;
    vec3s scale, origin;
    int32_t skin_count, width, height, vertex_count, triangle_count, frame_count;
    DIO_ARRAY(const uint8_t *) images;
    dio_cursor points, triangles;
    DIO_ARRAY(quake_pose) poses;
    dio_model *model;
} quake_reader;

static bool read_header(quake_reader *r) {
    dio_cursor *file = &r->file;
    dio_cursor_seek(file, 4);
    int32_t version = dio_cursor_i32(file);
    r->scale = dio_cursor_vec3(file);
    r->origin = dio_cursor_vec3(file);
    dio_cursor_seek(file, 48);
    int32_t *counts[] = {&r->skin_count,   &r->width,          &r->height,
                         &r->vertex_count, &r->triangle_count, &r->frame_count};
    bool sane = !file->not_finite &&
                glms_vec3_max(glms_vec3_abs(glms_vec3_add(r->scale, r->origin))) < 1e30f &&
                glms_vec3_max(glms_vec3_abs(r->scale)) < 1e30f;
    for (size_t i = 0; i < DIO_COUNT(counts); i++)
        sane &= (*counts[i] = dio_cursor_i32(file)) > (i == 0 ? -1 : 0);
    dio_cursor_seek(file, 84);
    if (file->overrun)
        return dio_refuse(r->load, r->source, "cut short: it ends inside its header");
    if (version != VERSION)
        return dio_refuse(r->load, r->source, "a Quake model of version %d: only version %d is read", version,
                          VERSION);
    return (sane && r->width <= DIO_MAX_IMAGE_SIDE && r->height <= DIO_MAX_IMAGE_SIDE) ||
           dio_refuse(r->load, r->source, "its header has an impossible count, size or scale");
}

/* Skins and frames come singly, or in groups with the time at which each member ends. */
static int32_t open_group(dio_cursor *file, size_t box_bytes, dio_cursor *ends) {
    *ends = (dio_cursor){0};
    if (dio_cursor_i32(file) == 0)
        return 1;
    int32_t count = dio_cursor_i32(file);
    dio_cursor_take(file, 1, box_bytes);
    *ends = dio_cursor_section(file, count > 0 ? count : -1, sizeof(float));
    return count;
}

static float next_span(dio_cursor *ends, float *elapsed) {
    float span = dio_cursor_f32(ends) - *elapsed;
    span = span > 1e-4f && span < 1e4f ? span : seconds_per_pose;
    *elapsed += span;
    return span;
}

static void find_skins(quake_reader *r) {
    for (int32_t i = 0; i < r->skin_count && !r->file.overrun; i++) {
        dio_cursor ends;
        dio_skin skin = {.first_frame = (uint32_t)r->images.count};
        float period = 0;
        for (int32_t left = open_group(&r->file, 0, &ends); left > 0 && !r->file.overrun; left--) {
            DIO_ARENA_PUSH(r->load->arena, r->images, dio_cursor_take(&r->file, r->height, r->width));
            next_span(&ends, &period);
            skin.seconds_per_frame = period / (float)++skin.frame_count;
        }
        DIO_PUSH(r->model->skins, skin);
    }
    if (r->images.count < 2)
        DIO_FREE(r->model->skins);
}

/* A clip is a group, or a run of poses whose names differ only in the digits at their ends. */
static void find_poses(quake_reader *r) {
    bool after_group = true;
    for (int32_t i = 0; i < r->frame_count && !r->file.overrun; i++) {
        dio_cursor ends;
        float elapsed = 0;
        int32_t count = open_group(&r->file, BOX_BYTES, &ends);
        for (int32_t k = 0; k < count && !r->file.overrun; k++) {
            dio_cursor_take(&r->file, 1, BOX_BYTES);
            quake_pose pose = {.clip_name =
                                   dio_arena_adopt(r->load->arena, dio_cursor_name(&r->file, NAME_BYTES))};
            for (char *end = strchr(pose.clip_name, '\0');
                 end > pose.clip_name &&
                 (isdigit((unsigned char)end[-1]) || end[-1] == '_' || end[-1] == ' ');)
                *--end = '\0';
            pose.vertices = dio_cursor_take(&r->file, r->vertex_count, 4);
            pose.seconds = next_span(&ends, &elapsed);
            pose.starts_clip = k == 0 && (after_group || ends.size ||
                                          strcmp(pose.clip_name, DIO_LAST(r->poses).clip_name) != 0);
            DIO_ARENA_PUSH(r->load->arena, r->poses, pose);
        }
        after_group = ends.size;
    }
}

/* Not the game's palette, which is its makers' own: even ramps in roughly the hues that skins expect. */
static void make_stand_in_palette(uint8_t *palette) {
    static const dio_pixel brightest[16] = {0xe8e8e8, 0x907020, 0x8888c8, 0x707010, 0x800000, 0xb06820,
                                            0xe8a030, 0xe0b098, 0xa888a0, 0xb870a0, 0xd8c0b8, 0x708878,
                                            0xf8f020, 0x2020f0, 0xf8c070, 0xf86030};
    for (int i = 0; i < 256; i++) {
        int step =
            i < 128 || i >= FIRST_BRIGHT ? i % 16 : 15 - i % 16; /* the middle rows run from light to dark */
        int sixteenths = i == 0 ? 0 : i >= FIRST_BRIGHT ? 8 + step / 2 : step + 1;
        for (int channel = 0; channel < 3; channel++)
            *palette++ = (uint8_t)((brightest[i / 16] >> (16 - 8 * channel) & 255) * sixteenths / 16);
    }
}

static bool read_palette(quake_reader *r, uint8_t *palette) {
    static const char *const names[] = {"gfx/palette.lmp", "../gfx/palette.lmp", "palette.lmp"};
    const dio_file *file = NULL;
    for (size_t i = 0; !file && i < DIO_COUNT(names); i++)
        file = dio_files_find(r->load->files, r->source->file, names[i]);
    if (!file) {
        dio_warning(
            r->load->report, DIO_IN_FILE(r->source->file->name),
            "its colours are only approximate without the game's palette: mount the game's pak, or put "
            "palette.lmp beside the model");
        make_stand_in_palette(palette);
        return true;
    }
    dio_bytes bytes;
    if (!dio_load_bytes(r->load, file, &bytes))
        return false;
    memcpy(palette, bytes.data, DIO_MIN(bytes.size, PALETTE_BYTES));
    return bytes.size >= PALETTE_BYTES ||
           dio_error(r->load->report, DIO_IN_FILE(file->name), "cut short: a palette has 768 bytes, not %zu",
                     bytes.size);
}

/* The palette's last colours ignore lighting, so they go in a glow image and are black in the lit one. */
static void give_skin(const quake_reader *r, dio_surface *surface, const uint8_t *indices,
                      const uint8_t *palette) {
    enum { LIT_BYTES = 3 * FIRST_BRIGHT };
    uint8_t lit[PALETTE_BYTES] = {0}, bright[PALETTE_BYTES] = {0};
    memcpy(lit, palette, LIT_BYTES);
    memcpy(bright + LIT_BYTES, palette + LIT_BYTES, PALETTE_BYTES - LIT_BYTES);
    dio_give_image(surface, dio_paletted_texture(indices, r->width, r->height, lit, DIO_NONE));
    for (size_t i = 0; i < (size_t)r->width * r->height && !surface->glow; i++)
        if (indices[i] >= FIRST_BRIGHT)
            dio_give_glow(surface, dio_paletted_texture(indices, r->width, r->height, bright, DIO_NONE));
}

static bool add_surfaces(quake_reader *r, dio_part *part) {
    uint8_t palette[PALETTE_BYTES];
    if (r->images.count > MOST_SKINS)
        return dio_refuse(r->load, r->source, "%zu skins: the limit is %d", r->images.count, MOST_SKINS);
    if (r->images.count && !read_palette(r, palette))
        return false;
    for (size_t i = 0; i < DIO_MAX(r->images.count, 1); i++) {
        dio_surface surface = dio_imported_surface();
        dio_give_winding(&surface, DIO_WINDING_CCW);
        if (r->images.count)
            give_skin(r, &surface, r->images.items[i], palette);
        if (i == 0)
            DIO_PUSH(part->mesh->surfaces, surface);
        else
            DIO_PUSH(part->variant_surfaces, surface);
    }
    return true;
}

/* The back half of the skin lies to the right of the front, and points on the seam serve both. */
static dio_corner read_corner(quake_reader *r, uint32_t vertex, bool faces_front) {
    dio_cursor point = dio_cursor_slice(&r->points, (int64_t)vertex * 12, 3, sizeof(int32_t));
    int shift = dio_cursor_i32(&point) && !faces_front ? r->width / 2 : 0;
    float s = (float)dio_cursor_i32(&point) + (float)shift, t = (float)dio_cursor_i32(&point);
    return (dio_corner){.position = vertex,
                        .uv = dio_vec2((s + 0.5f) / (float)r->width, (t + 0.5f) / (float)r->height)};
}

static bool add_triangles(quake_reader *r, dio_mesh *mesh) {
    for (int32_t i = 0; i < r->triangle_count; i++) {
        bool faces_front = dio_cursor_i32(&r->triangles);
        dio_corner corners[3];
        for (int k = 3; k--;) /* fronts are clockwise in the file */
            corners[k] = read_corner(r, dio_cursor_u32(&r->triangles), faces_front);
        if (r->points.overrun)
            return dio_refuse(r->load, r->source, "triangle %d uses a vertex that does not exist", i);
        dio_add_imported_polygon(
            mesh, (dio_polygon){.corner_count = 3, .colour = DIO_GREY, .has = DIO_HAS_UVS}, corners);
    }
    return true;
}

static vec3s *positions_of(const quake_reader *r, const quake_pose *pose) {
    vec3s *positions = DIO_NEW(vec3s, r->vertex_count);
    const uint8_t *v = pose->vertices;
    for (int32_t i = 0; i < r->vertex_count; i++, v += 4)
        positions[i] = dio_from_z_up(glms_vec3_muladd(dio_vec3(v[0], v[1], v[2]), r->scale, r->origin));
    return positions;
}

/* The file's normals are numbers in a table that it lacks. `shared` joins the vertices that a seam splits. */
static vec3s *normals_of(const dio_mesh *mesh, const vec3s *positions, const uint32_t *shared, size_t count) {
    vec3s *normals = DIO_NEW(vec3s, count);
    for (const uint32_t *c = mesh->corners.items; c < mesh->corners.items + mesh->corners.count; c += 3) {
        vec3s normal = glms_vec3_cross(glms_vec3_sub(positions[c[1]], positions[c[0]]),
                                       glms_vec3_sub(positions[c[2]], positions[c[0]]));
        for (int k = 0; k < 3; k++)
            normals[shared[c[k]]] = glms_vec3_add(normals[shared[c[k]]], normal);
    }
    for (size_t i = count; i--;) { /* no vertex's shared number is above its own */
        float length = glms_vec3_norm(normals[shared[i]]);
        normals[i] = isnormal(length) ? glms_vec3_divs(normals[shared[i]], length) : dio_vec3(0, 1, 0);
    }
    return normals;
}

static void add_shapes(quake_reader *r, dio_mesh *mesh) {
    size_t count = (size_t)r->vertex_count;
    vec3s *positions = positions_of(r, r->poses.items);
    uint32_t *shared = dio_number_distinct(positions, count, sizeof *positions, NULL);
    vec3s *normals = normals_of(mesh, positions, shared, count);
    for (size_t i = 0; i < count; i++)
        dio_mesh_add_position(mesh, positions[i]);
    DIO_EACH (corner, mesh->corners)
        DIO_PUSH(mesh->normals, normals[*corner]);
    DIO_EACH (polygon, mesh->polygons)
        polygon->has |= DIO_HAS_NORMALS;

    for (size_t p = 0; r->poses.count > 1 && p < r->poses.count; p++) {
        dio_morph morph = {.positions = positions_of(r, &r->poses.items[p])};
        morph.normals = normals_of(mesh, morph.positions, shared, count);
        for (size_t i = 0; i < count; i++) {
            morph.positions[i] = glms_vec3_sub(morph.positions[i], positions[i]);
            morph.normals[i] = glms_vec3_sub(morph.normals[i], normals[i]);
        }
        DIO_PUSH(mesh->morphs, morph);
        DIO_PUSH(r->model->weights, 0);
    }
    free(positions);
    free(normals);
    free(shared);
}

static void add_keys(dio_clip *clip, size_t pose, uint32_t count, const float *times, const float *weights) {
    dio_track *track = dio_clip_add_track(clip, DIO_TRACK_WEIGHT, (uint32_t)pose, count, DIO_KEYS_LINEAR);
    memcpy(track->times, times, count * sizeof *times);
    memcpy(track->values, weights, count * sizeof *weights);
}

/* Each pose's weight rises to 1 at its own moment, and falls as the next one's rises. */
static void add_clip(quake_reader *r, size_t first, size_t end) {
    const quake_pose *poses = r->poses.items;
    dio_clip clip = {.name = dio_string_copy(*poses[first].clip_name ? poses[first].clip_name : "default")};
    for (size_t i = first + 1; i < end; i++) {
        float before = clip.duration, now = clip.duration += poses[i - 1].seconds;
        add_keys(&clip, i, 3, (float[]){before, now, now + poses[i].seconds}, (float[]){0, 1, 0});
    }
    clip.closing = end - first > 1 ? poses[end - 1].seconds : 0;
    add_keys(&clip, first, end - first > 1 ? 4 : 1,
             (float[]){0, poses[first].seconds, clip.duration, clip.duration + clip.closing},
             (float[]){1, 0, 0, 1});
    DIO_PUSH(r->model->clips, clip);
}

static bool read_model(quake_reader *r) {
    if (!read_header(r))
        return false;
    find_skins(r);
    r->points = dio_cursor_section(&r->file, r->vertex_count, 3 * sizeof(int32_t));
    r->triangles = dio_cursor_section(&r->file, r->triangle_count, 4 * sizeof(int32_t));
    find_poses(r);
    if (r->file.overrun)
        return dio_refuse(r->load, r->source, "cut short: its %zu bytes end before its last frame does",
                          r->file.size);
    if ((double)r->poses.count * DIO_MAX(r->vertex_count, r->triangle_count) > DIO_MAX_POSITIONS)
        return dio_refuse(r->load, r->source,
                          "its poses hold more than the limit of %d vertices or triangles",
                          DIO_MAX_POSITIONS);

    dio_part *part = dio_model_add_part(r->model, dio_mesh_create());
    if (!add_surfaces(r, part) || !add_triangles(r, part->mesh))
        return false;
    add_shapes(r, part->mesh);
    for (size_t first = 0, end = 1; r->poses.count > 1 && end <= r->poses.count; end++)
        if (end == r->poses.count || r->poses.items[end].starts_clip) {
            add_clip(r, first, end);
            first = end;
        }
    return true;
}

dio_model *dio_read_quake(dio_load *load, const dio_source *source) {
    quake_reader r = {.load = load,
                      .source = source,
                      .file = dio_cursor_over(source->data, source->size),
                      .model = dio_model_create()};
    bool ok = read_model(&r);
    return dio_model_if(ok, r.model);
}

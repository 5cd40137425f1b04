#include "formats/quake3/bsp_geometry.h"

#include "formats/common/cursor.h"
#include "formats/quake3/bsp_images.h"

enum { STEPS = DIO_BSP_PATCH_STEPS };

/* A face of any type as a list of clockwise triangles. */
typedef struct triangle_list {
    DIO_ARRAY(dio_bsp_vertex) vertices;
    DIO_ARRAY(uint32_t) indices;
} triangle_list;

/* Written so that a curve gives the same bits from either end: patches that meet leave no crack. */
static float bezier(float a, float b, float c, float t) {
    return ((1 - t) * (1 - t) * a + t * t * c) + 2 * t * (1 - t) * b;
}

static dio_bsp_vertex along_curve(const dio_bsp_vertex *a, const dio_bsp_vertex *b, const dio_bsp_vertex *c,
                                  float t) {
    dio_bsp_vertex v;
    for (int i = 0; i < 3; i++) {
        v.position.raw[i] = bezier(a->position.raw[i], b->position.raw[i], c->position.raw[i], t);
        v.normal.raw[i] = bezier(a->normal.raw[i], b->normal.raw[i], c->normal.raw[i], t);
    }
    for (int i = 0; i < 2; i++) {
        v.uv.raw[i] = bezier(a->uv.raw[i], b->uv.raw[i], c->uv.raw[i], t);
        v.lightmap_uv.raw[i] = bezier(a->lightmap_uv.raw[i], b->lightmap_uv.raw[i], c->lightmap_uv.raw[i], t);
    }
    for (int i = 0; i < 4; i++)
        v.colour[i] = (uint8_t)lrintf(bezier(a->colour[i], b->colour[i], c->colour[i], t));
    return v;
}

/* The first control point of the piece that a grid line crosses, and how far across it the line is. */
static size_t piece_of(uint32_t line, uint32_t control_points, float *t) {
    uint32_t piece = DIO_MIN(line / STEPS, control_points / 2 - 1);
    *t = (float)(line - piece * STEPS) / STEPS;
    return 2 * (size_t)piece;
}

static void tessellate(const dio_bsp_face *face, const dio_bsp_vertex *controls, triangle_list *list) {
    uint32_t columns = face->patch_width / 2 * STEPS + 1, rows = face->patch_height / 2 * STEPS + 1;
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++) {
            float across, down;
            const dio_bsp_vertex *control = controls + piece_of(column, face->patch_width, &across) +
                                            piece_of(row, face->patch_height, &down) * face->patch_width;
            dio_bsp_vertex curve[3];
            for (int i = 0; i < 3; i++, control += i < 3 ? face->patch_width : 0)
                curve[i] = along_curve(control, control + 1, control + 2, across);
            DIO_PUSH(list->vertices, along_curve(curve, curve + 1, curve + 2, down));
        }
    for (uint32_t row = 0; row + 1 < rows; row++)
        for (uint32_t column = 0; column + 1 < columns; column++) {
            uint32_t a = row * columns + column, c = a + columns, quad[] = {a, c + 1, a + 1, a, c, c + 1};
            for (size_t i = 0; i < DIO_COUNT(quad); i++)
                DIO_PUSH(list->indices, quad[i]);
        }
}

static void list_triangles(const dio_bsp *bsp, const dio_bsp_face *face, triangle_list *list) {
    list->vertices.count = list->indices.count = 0;
    if (face->type == DIO_BSP_PATCH) {
        tessellate(face, bsp->vertices.items + face->vertices.first, list);
    } else if (face->type != DIO_BSP_FLARE) {
        /* No more vertices than the triangles can use, however many the face claims. */
        bool shares = face->vertices.count <= face->indices.count;
        const uint32_t *indices = bsp->indices.items + face->indices.first;
        for (uint32_t i = 0; i < (shares ? face->vertices : face->indices).count; i++)
            DIO_PUSH(list->vertices, bsp->vertices.items[face->vertices.first + (shares ? i : indices[i])]);
        for (uint32_t i = 0; i < face->indices.count; i++)
            DIO_PUSH(list->indices, shares ? indices[i] : i);
    }
}

static void free_triangles(triangle_list *list) {
    DIO_FREE(list->vertices);
    DIO_FREE(list->indices);
}

static dio_corner make_corner(const dio_bsp_vertex *vertex, const dio_bsp_material *material,
                              uint32_t position) {
    const float(*m)[3] = material->uv_transform;
    vec2s uv = vertex->uv;
    vec3s normal = glms_vec3_norm2(vertex->normal) > 1e-12f ? vertex->normal : dio_vec3(0, 0, 1);
    return (dio_corner){
        .position = position,
        .normal = glms_vec3_normalize(dio_from_z_up(normal)),
        .uv = dio_vec2(m[0][0] * uv.x + m[0][1] * uv.y + m[0][2], m[1][0] * uv.x + m[1][1] * uv.y + m[1][2]),
        .colour = (dio_bsp_brighten(vertex->colour) & ~DIO_BLACK) | (dio_pixel)vertex->colour[3] << 24,
    };
}

static void add_face(dio_mesh *mesh, const dio_bsp *bsp, const dio_bsp_face *face, const triangle_list *list,
                     const dio_bsp_material *material, uint32_t surface) {
    uint32_t first = (uint32_t)mesh->positions.count;
    DIO_EACH (vertex, list->vertices)
        dio_mesh_add_position(mesh, dio_from_z_up(vertex->position));
    dio_polygon triangle = {.corner_count = 3, .surface = surface, .colour = DIO_WHITE, .has = material->has};
    for (size_t i = 0; i < list->indices.count; i += 3) {
        dio_corner corners[3];
        vec2s lightmap_uvs[3] = {0};
        for (int k = 0; k < 3; k++) {
            uint32_t index = list->indices.items[i + 2 - k]; /* so that fronts are counter-clockwise */
            const dio_bsp_vertex *vertex = &list->vertices.items[index];
            corners[k] = make_corner(vertex, material, first + index);
            if (material->surface.lightmap)
                lightmap_uvs[k] = dio_bsp_atlas_uv(bsp, face->lightmap, vertex->lightmap_uv);
        }
        for (int k = 0; k < 3; k++)
            DIO_PUSH(mesh->lightmap_uvs, lightmap_uvs[k]);
        dio_mesh_add_polygon(mesh, triangle, corners);
    }
}

static void note_deformed(dio_deformed *deformed, const triangle_list *list, const dio_deforms *deforms) {
    DIO_PUSH(deformed->faces, (dio_deformed_face){*deforms, (uint32_t)deformed->vertices.count,
                                                  (uint32_t)list->vertices.count});
    DIO_EACH (vertex, list->vertices)
        DIO_PUSH(deformed->vertices,
                 (dio_deformed_vertex){dio_from_z_up(vertex->position),
                                       glms_vec3_normalize(dio_from_z_up(vertex->normal)), vertex->uv});
}

dio_mesh *dio_bsp_mesh(const dio_bsp *bsp, const dio_bsp_model *model, const dio_bsp_materials *materials,
                       dio_map_visibility *visibility, dio_deformed *deformed) {
    dio_mesh *mesh = dio_mesh_create();
    uint32_t *surfaces =
        DIO_NEW(uint32_t, materials->all.count); /* one more than each one's number in the mesh */
    triangle_list list = {0};
    for (uint32_t i = model->faces.first; i < model->faces.first + model->faces.count; i++) {
        const dio_bsp_face *face = &bsp->faces.items[i];
        size_t number = materials->of_faces[i];
        const dio_bsp_material *material = &materials->all.items[number];
        if (!material->is_drawn || (material->deforms.count ? visibility != NULL : deformed != NULL))
            continue;
        if (!surfaces[number])
            surfaces[number] = dio_mesh_add_surface(mesh, &material->surface) + 1;
        list_triangles(bsp, face, &list);
        add_face(mesh, bsp, face, &list, material, surfaces[number] - 1);
        while (visibility && visibility->polygon_faces.count < mesh->polygons.count)
            DIO_PUSH(visibility->polygon_faces, i);
        if (deformed)
            note_deformed(deformed, &list, &material->deforms);
    }
    free_triangles(&list);
    free(surfaces);
    return mesh;
}

dio_plane dio_bsp_plane(const dio_bsp *bsp, uint32_t number) {
    dio_plane plane = bsp->planes.items[number];
    return (dio_plane){dio_from_z_up(plane.normal), plane.distance};
}

dio_box dio_bsp_box(const dio_bsp_model *model) {
    vec3s corner = dio_from_z_up(model->box.min);
    return dio_box_add((dio_box){corner, corner}, dio_from_z_up(model->box.max));
}

static unsigned contents_of(const dio_bsp_shader *shader) {
    static const struct {
        uint32_t theirs;
        dio_contents ours;
    } kinds[] = {{0x1, DIO_CONTENTS_SOLID},
                 {0x10000, DIO_CONTENTS_BARRIER},
                 {0x20, DIO_CONTENTS_WATER},
                 {0x10, DIO_CONTENTS_SLIME},
                 {0x8, DIO_CONTENTS_LAVA}};
    unsigned contents = 0;
    for (size_t i = 0; i < DIO_COUNT(kinds); i++)
        if (shader->contents & kinds[i].theirs)
            contents |= kinds[i].ours;
    return contents;
}

/* The compiler gives every brush a side across each end of each axis, so these make its box. */
static void add_brush(dio_solid *solid, const dio_bsp *bsp, const dio_bsp_brush *source, unsigned contents) {
    dio_brush brush = {
        .box = {glms_vec3_broadcast(-DIO_BSP_MAX_COORDINATE), glms_vec3_broadcast(DIO_BSP_MAX_COORDINATE)},
        .first_plane = (uint32_t)solid->planes.count,
        .plane_count = source->sides.count,
        .contents = contents,
    };
    for (uint32_t i = 0; i < source->sides.count; i++) {
        dio_plane plane = dio_bsp_plane(bsp, bsp->sides.items[source->sides.first + i].plane);
        DIO_PUSH(solid->planes, plane);
        for (int axis = 0; axis < 3; axis++) {
            if (plane.normal.raw[axis] == 1)
                brush.box.max.raw[axis] = fminf(brush.box.max.raw[axis], plane.distance);
            else if (plane.normal.raw[axis] == -1)
                brush.box.min.raw[axis] = fmaxf(brush.box.min.raw[axis], -plane.distance);
        }
    }
    DIO_PUSH(solid->brushes, brush);
}

static void add_facets(dio_solid *solid, const triangle_list *list, unsigned contents) {
    for (size_t i = 0; i < list->indices.count; i += 3) {
        dio_facet facet = {.polygon = DIO_NO_POLYGON, .contents = contents};
        for (int k = 0; k < 3; k++)
            facet.corners[k] = dio_from_z_up(list->vertices.items[list->indices.items[i + k]].position);
        DIO_PUSH(solid->facets, facet);
    }
}

dio_solid *dio_bsp_solid(const dio_bsp *bsp, const dio_bsp_model *model, bool is_volume) {
    dio_solid *solid = DIO_NEW(dio_solid, 1);
    for (uint32_t i = 0; i < model->brushes.count; i++) {
        const dio_bsp_brush *brush = &bsp->brushes.items[model->brushes.first + i];
        unsigned contents =
            is_volume ? DIO_CONTENTS_TRIGGER : contents_of(&bsp->shaders.items[brush->shader]);
        if (contents && brush->sides.count > 0)
            add_brush(solid, bsp, brush, contents);
    }
    triangle_list list = {0};
    for (uint32_t i = 0; !is_volume && i < model->faces.count; i++) {
        const dio_bsp_face *face = &bsp->faces.items[model->faces.first + i];
        const dio_bsp_shader *shader = &bsp->shaders.items[face->shader];
        unsigned contents = contents_of(shader) & (DIO_CONTENTS_SOLID | DIO_CONTENTS_BARRIER);
        if (face->type == DIO_BSP_PATCH && contents && !(shader->flags & DIO_BSP_NOT_SOLID)) {
            list_triangles(bsp, face, &list);
            add_facets(solid, &list, contents);
        }
    }
    free_triangles(&list);
    dio_solid_finish(solid);
    return solid;
}

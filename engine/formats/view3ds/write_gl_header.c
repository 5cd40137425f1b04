/* write_gl_header.c: C source that builds an OpenGL 1.1 display list, with its vertices in a .gl file,
 * in the form that VIEW3DS gave them. */
#include "formats/common/writing.h"

enum { MATERIAL_FLOATS = 12 };

static void write_materials(FILE *stream, const char *name, dio_batches batches) {
    fprintf(stream, "/* Ambient, diffuse and specular. */\nstatic GLfloat GL3DS_MATERIAL_%s[%zu] = {\n", name,
            batches.count * MATERIAL_FLOATS);
    DIO_EACH (batch, batches)
        for (int row = 0; row < 3; row++) {
            vec3s colour = row < 2 ? batch->material->colour : batch->material->surface.specular;
            fprintf(stream, "    %.6ff, %.6ff, %.6ff, %.6ff,\n", colour.x, colour.y, colour.z,
                    batch->material->opacity);
        }
    fputs("};\n\n", stream);
}

/* Returns how many vertices they index. */
static size_t write_indices(FILE *stream, const char *name, dio_batches batches, bool strips) {
    size_t first_vertex = 0, per_line = strips ? 12 : 3;
    fprintf(stream, "static GLuint GL3DS_INDEX_%s[] = {\n", name);
    DIO_EACH (batch, batches) {
        for (size_t i = 0; i < batch->indices.count; i++)
            fprintf(stream, "%s%zu,%s", i % per_line ? "" : "    ", first_vertex + batch->indices.items[i],
                    (i + 1) % per_line && i + 1 < batch->indices.count ? "" : "\n");
        first_vertex += batch->vertices.count;
    }
    fputs("};\n\n", stream);
    return first_vertex;
}

/* Blended batches are drawn in a second pass, over the opaque ones. */
static void write_draws(FILE *stream, const char *name, dio_batches batches, bool strips, bool blended) {
    static const char *const properties[] = {"GL_AMBIENT", "GL_DIFFUSE", "GL_SPECULAR"};
    size_t first_index = 0;
    for (size_t i = 0; i < batches.count; first_index += batches.items[i++].indices.count) {
        const dio_export_material *material = batches.items[i].material;
        if ((material->opacity < 1) != blended)
            continue;
        fprintf(stream, "\n    gl%s(GL_CULL_FACE);\n    gl%s(GL_BLEND);\n",
                material->surface.winding == DIO_WINDING_AUTO ? "Disable" : "Enable",
                blended ? "Enable" : "Disable");
        for (size_t k = 0; k < DIO_COUNT(properties); k++)
            fprintf(stream, "    glMaterialfv(GL_FRONT_AND_BACK, %s, &GL3DS_MATERIAL_%s[%zu]);\n",
                    properties[k], name, i * MATERIAL_FLOATS + 4 * k);
        fprintf(stream, "    glMateriali(GL_FRONT_AND_BACK, GL_SHININESS, %d);\n",
                (int)fminf(material->surface.shininess, 128));
        fprintf(stream, "    glDrawElements(%s, %zu, GL_UNSIGNED_INT, &GL3DS_INDEX_%s[%zu]);\n",
                strips ? "GL_TRIANGLE_STRIP" : "GL_TRIANGLES", batches.items[i].indices.count, name,
                first_index);
    }
}

static void write_function(FILE *stream, const char *name, const char *vertex_file, size_t vertex_count,
                           dio_batches batches, bool strips) {
    fprintf(stream, "static GLfloat GL3DS_VERTEX_%s[%zu];\n\n", name,
            vertex_count * sizeof(dio_gl_vertex) / sizeof(float));
    fprintf(stream,
            "/* Returns a display list, or 0 if the .gl file cannot be read from the current folder. */\n"
            "GLuint GL3DS_initialize_%s(void) {\n"
            "    GLuint list = 0;\n"
            "    FILE *file = fopen(\"%s\", \"rb\");\n"
            "    if (!file)\n"
            "        return 0;\n"
            "    if (fread(GL3DS_VERTEX_%s, %zu, 1, file) == 1)\n"
            "        list = glGenLists(1);\n"
            "    fclose(file);\n"
            "    if (!list)\n"
            "        return 0;\n\n"
            "    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);\n"
            "    glInterleavedArrays(GL_T2F_N3F_V3F, 0, GL3DS_VERTEX_%s);\n"
            "    glNewList(list, GL_COMPILE);\n"
            "    glPushAttrib(GL_COLOR_BUFFER_BIT | GL_LIGHTING_BIT | GL_POLYGON_BIT);\n"
            "    glFrontFace(GL_CCW);\n"
            "    glCullFace(GL_BACK);\n"
            "    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);\n"
            "    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);\n",
            name, vertex_file, name, vertex_count * sizeof(dio_gl_vertex), name);
    write_draws(stream, name, batches, strips, false);
    write_draws(stream, name, batches, strips, true);
    fputs("\n    glPopAttrib();\n    glEndList();\n    glPopClientAttrib();\n    return list;\n}\n", stream);
}

bool dio_write_gl_header(dio_save *save, const dio_mesh *mesh, FILE *stream) {
    dio_export export = dio_export_create(
        save, mesh, DIO_HOLDS_COLOURS | DIO_HOLDS_NORMALS | DIO_HOLDS_TRANSPARENCY | DIO_HOLDS_HIGHLIGHTS);
    dio_batches batches = dio_export_batches(save, &export, SIZE_MAX);
    const char *vertex_file;
    FILE *vertices = batches.count ? dio_save_companion(save, "gl", &vertex_file) : NULL;
    if (vertices) {
        DIO_EACH (batch, batches) {
            dio_put_gl_vertices(vertices, batch);
            if (save->strips)
                dio_batch_make_strips(batch, 0);
        }
        char *name = dio_save_identifier(save->path);
        fputs("/* Include this in one source file. */\n#include <GL/gl.h>\n#include <stdio.h>\n\n", stream);
        write_materials(stream, name, batches);
        size_t vertex_count = write_indices(stream, name, batches, save->strips);
        write_function(stream, name, vertex_file, vertex_count, batches, save->strips);
        free(name);
    }
    dio_batches_free(&batches);
    dio_export_free(&export);
    return vertices != NULL;
}

/* write_plg.c: PLG, in the PLX dialect, the only one whose colours need no palette. */
#include "formats/common/reading.h"
#include "formats/common/writing.h"
#include "formats/plg/plg_colours.h"

static unsigned descriptor_of(const dio_export_material *material, bool *rounded) {
    const dio_surface *surface = &material->surface;
    dio_plg_finish finish = !surface->shade    ? DIO_PLG_UNLIT
                            : surface->phong   ? DIO_PLG_PHONG
                            : surface->gouraud ? DIO_PLG_GOURAUD
                                               : DIO_PLG_FLAT;
    unsigned descriptor = DIO_PLX_RGB | finish << DIO_PLX_FINISH_SHIFT |
                          (surface->winding == DIO_WINDING_AUTO ? DIO_PLX_TWO_SIDED : 0);
    for (int channel = 0; channel < 3; channel++)
        descriptor |= (unsigned)lroundf(material->colour.raw[channel] * 15) << (8 - 4 * channel);
    dio_pixel colour = dio_pixel_from(material->colour, 1);
    *rounded |= colour != DIO_GREY && colour != dio_plg_decode(DIO_PLG_PLX, descriptor, &finish);
    return descriptor;
}

/* In the file, Z runs away from the viewer and fronts are clockwise. */
bool dio_write_plg(dio_save *save, const dio_mesh *mesh, FILE *stream) {
    dio_export export = dio_export_create(save, mesh, DIO_HOLDS_COLOURS | DIO_HOLDS_UNLIT | DIO_HOLDS_LINES);
    mesh = export.mesh;
    char *name = dio_save_identifier(save->path);
    fprintf(stream, "# begin plg/plx file\n\n%s %zu %zu\n\n", name, mesh->positions.count,
            mesh->polygons.count);
    free(name);
    dio_dvec3 origin = {{save->origin.x, save->origin.y, -save->origin.z}};
    DIO_EACH (position, mesh->positions)
        dio_print_place(stream, "", origin, dio_vec3(position->x, position->y, -position->z));
    fputc('\n', stream);

    bool rounded = false;
    DIO_EACH (material, export.materials) {
        unsigned descriptor = descriptor_of(material, &rounded);
        for (uint32_t i = 0; i < material->count; i++) {
            const dio_polygon *polygon = &mesh->polygons.items[export.order[material->first + i]];
            fprintf(stream, "0x%04x %u", descriptor, polygon->corner_count);
            for (uint32_t k = polygon->corner_count; k--;)
                fprintf(stream, " %u", mesh->corners.items[polygon->first_corner + k]);
            fputc('\n', stream);
        }
    }
    if (rounded)
        dio_warning(save->report, DIO_IN_FILE(save->path),
                    "colours are rounded to this format's 16 levels a channel");
    dio_export_free(&export);
    return true;
}

#include "formats/3do/3do_reader.h"

#include "base/hash.h"

bool dio_3do_is_news(dio_3do_reader *reader, const char *topic) {
    if (dio_names_get(reader->complaints, topic) != DIO_NOT_FOUND)
        return false;
    dio_names_set(reader->complaints, topic, 0);
    return true;
}

dio_texture *dio_3do_load_image(void *context, const char *name, dio_place place) {
    dio_3do_reader *reader = context;
    uint32_t number = dio_names_get(reader->image_numbers, name);
    if (number == DIO_NOT_FOUND) {
        dio_load *load = reader->load;
        const dio_file *file =
            dio_files_require(load->files, reader->source->file, name, place, load->report);
        number = (uint32_t)reader->images.count;
        dio_names_set(reader->image_numbers, name, number);
        DIO_ARENA_PUSH(reader->load->arena, reader->images, file ? dio_load_texture(load, file) : NULL);
    }
    return dio_texture_retain(reader->images.items[number]);
}

static void complain_of_slot(dio_3do_reader *reader, const dio_3do_style *style) {
    char topic[32];
    snprintf(topic, sizeof topic, "slot %ld", style->slot);
    if (!dio_3do_is_news(reader, topic))
        return;
    const dio_load *load = reader->load;
    dio_place place = style->slot_place.line ? style->slot_place : reader->place;
    if ((size_t)style->slot < load->slot_count)
        dio_error(load->report, place, "texture slot %ld is '%s', which could not be read", style->slot,
                  load->slots[style->slot].name);
    else
        dio_warning(load->report, place,
                    "texture slot %ld is not declared (%zu 'texture' lines in the scene, counted from 0), so "
                    "polygons "
                    "that use it are drawn solid; or name an image at the end of the 'poly' line",
                    style->slot, load->slot_count);
}

/* The style's surface, borrowed, with the image from the scene's slot if it asks for one. */
static dio_surface with_slot_image(dio_3do_reader *reader, const dio_3do_style *style) {
    dio_surface surface = style->surface;
    bool has_filling = surface.given & DIO_GIVEN(DIO_SURFACE_FILLING);
    bool is_textured = has_filling ? surface.filling == DIO_FILL_TEXTURE : style->slot_place.line != 0;
    if (!is_textured || surface.given & DIO_GIVEN(DIO_SURFACE_IMAGE))
        return surface;
    dio_load *load = reader->load;
    load->used_slots = true;
    surface.image = (size_t)style->slot < load->slot_count ? load->slots[style->slot].texture : NULL;
    surface.given |= DIO_GIVEN(surface.image ? DIO_SURFACE_IMAGE : DIO_SURFACE_FILLING);
    if (!surface.image) {
        surface.filling = DIO_FILL_SOLID;
        complain_of_slot(reader, style);
    }
    return surface;
}

static uint32_t *slot_for(const dio_3do_reader *reader, const dio_surface *surface) {
    size_t mask = reader->surface_slot_count - 1, at = dio_surface_hash(surface) & mask;
    uint32_t *slots = reader->surface_slots;
    while (slots[at] && !dio_surface_equals(surface, &reader->mesh->surfaces.items[slots[at] - 1]))
        at = (at + 1) & mask;
    return &slots[at];
}

static uint32_t intern(dio_3do_reader *reader, const dio_surface *surface) {
    dio_mesh *mesh = reader->mesh;
    size_t wanted = dio_hash_slots(mesh->surfaces.count + 1);
    if (wanted > reader->surface_slot_count) {
        free(reader->surface_slots);
        reader->surface_slots = DIO_NEW(uint32_t, wanted);
        reader->surface_slot_count = wanted;
        for (uint32_t i = 0; i < mesh->surfaces.count; i++)
            *slot_for(reader, &mesh->surfaces.items[i]) = i + 1;
    }
    uint32_t *slot = slot_for(reader, surface);
    if (!*slot)
        *slot = dio_mesh_add_surface(mesh, surface) + 1;
    return *slot - 1;
}

uint32_t dio_3do_surface_index(dio_3do_reader *reader) {
    if (!reader->has_own_style && reader->plain_surface != DIO_NOT_FOUND)
        return reader->plain_surface;
    dio_surface surface = with_slot_image(reader, reader->has_own_style ? &reader->style : &reader->defaults);
    uint32_t index = intern(reader, &surface);
    if (!reader->has_own_style)
        reader->plain_surface = index;
    return index;
}

#include "render/kernels/physical/indirect.h"

#include "render/kernels/physical/surroundings.h"

static void add_ambient(const dio_frame *frame, int count, vtriple light[CHUNK]) {
    for (int i = 0; i < count; i++)
        light[i] =
            frame->panorama.texels ? add3(light[i], splat3(frame->ambient.raw)) : splat3(frame->ambient.raw);
}

void find_indirect_light(const dio_pass *pass, const indirect_query *at, indirect_light *found) {
    const dio_frame *frame = pass->frame;
    if (frame->panorama.texels) {
        read_panorama_level(&frame->panorama, DIO_PANORAMA_LEVELS - 1, at->normals, at->count,
                            found->diffuse);
        for (int k = 0; k < at->reflection_count; k++)
            read_panorama(&frame->panorama, at->reflections[k], at->roughness[k], at->count,
                          found->reflected[k]);
    }
    add_ambient(frame, at->count, found->diffuse);
    for (int k = 0; k < at->reflection_count; k++)
        add_ambient(frame, at->count, found->reflected[k]);
}

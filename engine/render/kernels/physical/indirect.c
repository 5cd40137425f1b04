#include "render/kernels/physical/indirect.h"

#include "render/kernels/physical/bounced.h"
#include "render/kernels/physical/surroundings.h"

static void add_ambient(const dio_frame *frame, int count, vtriple light[CHUNK]) {
    vtriple ambient = splat3(frame->ambient.raw);
    if (!frame->panorama.texels)
        for (int i = 0; i < count; i++)
            light[i] = ambient;
    else if (!glms_vec3_eq(frame->ambient, 0))
        for (int i = 0; i < count; i++)
            light[i] = add3(light[i], ambient);
}

static void reflect_surroundings(const dio_frame *frame, const indirect_query *at, int k,
                                 vtriple light[CHUNK]) {
    if (frame->panorama.texels)
        read_panorama(&frame->panorama, at->reflections[k], at->roughness[k], at->count, light);
    add_ambient(frame, at->count, light);
}

static void find_open_light(const dio_frame *frame, const indirect_query *at, indirect_light *found) {
    if (frame->panorama.texels)
        read_panorama_level(&frame->panorama, DIO_PANORAMA_LEVELS - 1, at->normals, at->count,
                            found->diffuse);
    add_ambient(frame, at->count, found->diffuse);
    for (int k = 0; k < at->reflection_count; k++)
        reflect_surroundings(frame, at, k, found->reflected[k]);
}

static void find_bounced_light(const dio_pass *pass, const indirect_query *at, indirect_light *found) {
    probe_shares shares;
    read_surfels(pass, at, found->diffuse, &shares);
    for (int k = 0; k < at->reflection_count; k++) {
        vfloat open_shares[CHUNK], most_open = splat(0);
        read_probes(pass->frame->bounced, at, k, found->diffuse, &shares, found->reflected[k], open_shares);
        for (int i = 0; i < at->count; i++)
            most_open = max(most_open, open_shares[i]);
        if (!any(less(splat(0), most_open)))
            continue;
        vtriple open[CHUNK];
        reflect_surroundings(pass->frame, at, k, open);
        for (int i = 0; i < at->count; i++)
            found->reflected[k][i] = add_scaled3(found->reflected[k][i], open[i], open_shares[i]);
    }
}

void find_indirect_light(const dio_pass *pass, const indirect_query *at, indirect_light *found) {
    if (pass->frame->bounced)
        find_bounced_light(pass, at, found);
    else
        find_open_light(pass->frame, at, found);
}

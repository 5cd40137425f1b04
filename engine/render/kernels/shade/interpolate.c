/* The stages that read a batch's planes at a chunk's pixels. */
#include "render/kernels/shade/shade.h"

INLINE void values_of(bool scattered, const chunk *c, plane_name name, vfloat values[CHUNK]) {
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, scattered);
        values[i] = plane_at(&p, &p.batch->planes[name]) * c->over_q[i];
    }
}

void interpolate(const chunk *c, plane_name name, vfloat values[CHUNK]) {
    FOR_EITHER_KIND(c, values_of, c, name, values);
}

INLINE void uvs_of(bool scattered, const chunk *c, plane_name name, vuv uvs[CHUNK]) {
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, scattered);
        vfloat over_q = c->over_q[i];
        uvs[i] = (vuv){plane_at(&p, &p.batch->planes[name]) * over_q,
                       plane_at(&p, &p.batch->planes[name + 1]) * over_q};
    }
}

void interpolate_uvs(const chunk *c, plane_name name, vuv uvs[CHUNK]) {
    FOR_EITHER_KIND(c, uvs_of, c, name, uvs);
}

INLINE void triples_of(bool scattered, const chunk *c, plane_name name, bool is_graded,
                       vtriple values[CHUNK]) {
    for (int i = 0; i < c->count; i++) {
        pixels p = pixels_of(c, i, scattered);
        values[i] = colour_at(&p, name, is_graded, c->over_q[i]);
    }
}

void interpolate_triples(const chunk *c, plane_name name, bool is_graded, vtriple values[CHUNK]) {
    FOR_EITHER_KIND(c, triples_of, c, name, is_graded, values);
}

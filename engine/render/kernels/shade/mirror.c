#include "render/kernels/shade/mirror.h"

#include "render/kernels/physical/read_pyramid.h"

#define ON_PLANE 0.002f /* of the distance */

/* The number of the plane that each point lies in, or -1. */
INLINE vint choose_plane(const dio_mirrors *mirrors, vtriple position, vfloat distance) {
    vfloat nearest = distance * ON_PLANE;
    vint chosen = splat_int(-1);
    for (size_t i = 0; i < mirrors->planes.count; i++) {
        const float *of = mirrors->planes.items[i].plane;
        vfloat height = absolute(dot3(splat3(of), position) + of[3]);
        chosen = pick_int(less(height, nearest), splat_int((int32_t)i), chosen);
        nearest = min(height, nearest);
    }
    return chosen;
}

reflection read_mirror(const dio_pass *pass, vtriple position, const vtriple *normals, vfloat roughness,
                       float face_on) {
    const dio_view *view = &pass->view;
    const dio_mirrors *mirrors = pass->mirrors;
    vfloat distance = root(dot3(position, position));
    vtriple ray = view->parallel ? (vtriple){splat(0), splat(0), splat(1)} : scale3(position, 1 / distance);
    vint chosen = choose_plane(mirrors, position, distance);
    reflection found = {0};
    for (size_t i = 0; i < mirrors->planes.count; i++) {
        vmask is_here = equal_int(chosen, splat_int((int32_t)i));
        if (!any(is_here))
            continue;
        const dio_mirror *mirror = &mirrors->planes.items[i];
        vtriple flat = splat3(mirror->plane), normal = normals ? *normals : flat, seen = position;
        /* What a tilted facet shows is taken to be as far behind the mirror as the eye is before it. */
        if (normals)
            seen = add_scaled3(position, mirror3(mirror3(ray, normal), flat), distance);
        vfloat blur = roughness * roughness * (DIO_MIRROR_BLUR * (float)view->height);
        found.light = pick_light(is_here,
                                 read_pyramid(view, &mirrors->pictures[i], mirror->window, seen,
                                              mirror->is_rough ? blur : splat(0)),
                                 found.light);
        vfloat grazing = clamp(1 + dot3(ray, normal), 0, 1), square = grazing * grazing;
        found.share = pick(is_here, face_on + (1 - face_on) * (square * square * grazing), found.share);
    }
    return found;
}

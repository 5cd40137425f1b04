/* Which lights need maps for a view, and how large. */
#include "render/shadow/shadow_plan.h"

enum {
    DISTANT_SIZE = 2048,
    CONE_SIZE = 1024,
    CUBE_SIZE = 768,
    LARGE_CUBE_SIZE = 1024, /* for one or two lamps in physical lighting */
    SMALLEST_SIZE = 32,
    FEW_LAMPS = 6,
    FEW_DISTANT = 3,
    TEXELS_TO_A_PIXEL = 4,       /* a lamp's maps need never be finer than this */
    MOST_LAMP_TEXELS = 24 << 20, /* in one view */
};

#define WIDEST_CONE 60.0f /* degrees from its axis; a wider spot gets a cube */

static dio_shadow_kind kind_for(const dio_light *light) {
    if (light->kind == DIO_LIGHT_DISTANT)
        return DIO_SHADOW_NESTED;
    return light->kind == DIO_LIGHT_SPOT && light->outer_angle <= WIDEST_CONE ? DIO_SHADOW_CONE
                                                                              : DIO_SHADOW_CUBE;
}

/* It depends on the scene and not on the view, so that shadows keep their look as the camera turns. */
static int largest_size(const dio_frame *frame, dio_shadow_kind kind, size_t distant, size_t lamps) {
    if (kind == DIO_SHADOW_NESTED) {
        int size = DISTANT_SIZE;
        for (size_t few = FEW_DISTANT; distant > few && size > SMALLEST_SIZE; few *= 4)
            size /= 2;
        return size;
    }
    bool is_large = frame->is_physical && (lamps <= 2 || lamps > FEW_LAMPS);
    return (kind == DIO_SHADOW_CONE ? CONE_SIZE
            : is_large              ? LARGE_CUBE_SIZE
                                    : CUBE_SIZE) >>
           (lamps > FEW_LAMPS);
}

/* How many pixels across the ball that a lamp reaches would be, if all of it were as near as its near side.
 */
static float pixels_across(const dio_light *light, const dio_casters *casters, const dio_view *view) {
    dio_box all = dio_box_add(casters->bounds, light->position);
    float reach = glms_vec3_distance(all.min, all.max);
    reach = light->range > 0 ? fminf(reach, light->range) : reach;
    float distance =
        fmaxf(glms_vec3_distance(light->position, casters->camera->position) - reach, reach / 16);
    return 2 * reach * view->focal / (view->parallel ? 1 : distance);
}

/* Returns the texels that the lamps then take. */
static size_t shrink_lamps(dio_shadow_need *needs, size_t count, float texels_to_a_pixel) {
    size_t texels = 0;
    for (dio_shadow_need *need = needs; need < needs + count; need++) {
        if (need->kind == DIO_SHADOW_NESTED)
            continue;
        /* A size is a whole number of the widest vectors, twice over. */
        while (need->size % (2 * SMALLEST_SIZE) == 0 &&
               (float)need->size / 2 >= need->pixels * texels_to_a_pixel)
            need->size /= 2;
        if (SMALLEST_SIZE >= need->pixels * texels_to_a_pixel)
            need->size = SMALLEST_SIZE;
        texels += (size_t)need->size * need->size * (need->kind == DIO_SHADOW_CUBE ? 6 : 1);
    }
    return texels;
}

size_t dio_list_shadow_needs(const dio_casters *casters, const dio_view *view, const dio_view_light *lights,
                             dio_shadow_need *needs) {
    const dio_frame *frame = casters->frame;
    size_t distant = 0, lamps = 0, count = 0;
    for (size_t i = 0; i < frame->light_count; i++)
        *(frame->lights[i].kind == DIO_LIGHT_DISTANT ? &distant : &lamps) += frame->lights[i].casts_shadows;
    float frustum[DIO_FRUSTUM_PLANES][4];
    dio_view_frustum(view, view->window, frustum);
    for (size_t i = 0; i < frame->light_count; i++) {
        const dio_light *light = &frame->lights[i];
        if (light->casts_shadows && dio_light_reaches(&lights[i], frustum))
            needs[count++] = (dio_shadow_need){.light = i,
                                               .kind = kind_for(light),
                                               .size = largest_size(frame, kind_for(light), distant, lamps),
                                               .is_soft = frame->is_physical && light->size > 0,
                                               .pixels = pixels_across(light, casters, view)};
    }
    /* The lamps that are smallest in the picture give way first. */
    for (int halvings = 0; halvings < 32; halvings++)
        if (shrink_lamps(needs, count, ldexpf(TEXELS_TO_A_PIXEL, -halvings)) <= MOST_LAMP_TEXELS)
            break;
    return count;
}

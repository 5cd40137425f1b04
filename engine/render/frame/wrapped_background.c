#include "render/frame/wrapped_background.h"

#include "render/canvas/canvas.h"
#include "render/frame/cube_faces.h"

enum { GRADIENT_STEPS = 512, SMALLEST_SIDE = 64 };

typedef struct wrapping {
    dio_image flat, square;
    const dio_camera *heading, *face;
} wrapping;

/* From 0 to 1 each way. The left edge joins the right. */
static dio_pixel pixel_at(dio_image flat, float across, float down) {
    float x = across * (float)flat.width - 0.5f + (float)flat.width,
          y = DIO_CLAMP(down * (float)flat.height - 0.5f, 0, (float)flat.height - 1);
    int left = (int)x, top = (int)y;
    dio_pixel corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = dio_canvas_row(flat, DIO_MIN(top + i / 2, flat.height - 1))[(left + i % 2) % flat.width];
    return dio_pixel_between((dio_image){corners, 2, 2, 2}, x - (float)left, y - (float)top);
}

static void wrap_row(void *context, size_t y, int worker) {
    const wrapping *w = context;
    float step = 2 * tanf(glm_rad(w->face->view_angle) / 2) / (float)w->square.width,
          middle = (float)w->square.width / 2 - 0.5f;
    vec3s row = glms_vec3_muladds(w->face->up, (middle - (float)y) * step, w->face->forward);
    for (int x = 0; x < w->square.width; x++) {
        vec3s ray = glms_vec3_muladds(w->face->right, ((float)x - middle) * step, row);
        float right = glms_vec3_dot(ray, w->heading->right), ahead = glms_vec3_dot(ray, w->heading->forward);
        dio_canvas_row(w->square, (int)y)[x] = pixel_at(w->flat, 0.5f + atan2f(right, ahead) / (2 * GLM_PIf),
                                                        atan2f(hypotf(right, ahead), ray.y) / GLM_PIf);
    }
}

void dio_wrap_picture(dio_image flat, const dio_camera *heading, const dio_camera *face, dio_image square,
                      dio_pool *pool) {
    dio_pool_run(pool, (size_t)square.height, wrap_row, &(wrapping){flat, square, heading, face});
}

static dio_image paint_gradient(const dio_background *background, dio_pixel steps[GRADIENT_STEPS]) {
    for (int i = 0; i < GRADIENT_STEPS; i++)
        steps[i] = dio_pixel_from(
            glms_vec3_lerp(background->colour, background->bottom_colour, ((float)i + 0.5f) / GRADIENT_STEPS),
            1);
    return (dio_image){steps, 1, GRADIENT_STEPS, 1};
}

bool dio_wrap_background(dio_background *background, const dio_camera *heading, int side, dio_pool *pool) {
    static const int faces_of_sky_box[] = {1, 3, 4, 5, 2, 0};
    bool is_image = background->kind == DIO_BACKGROUND_IMAGE && background->images[0];
    if (!is_image && background->kind != DIO_BACKGROUND_GRADIENT)
        return false;
    dio_pixel steps[GRADIENT_STEPS];
    dio_image flat = is_image ? dio_texture_image(background->images[0]) : paint_gradient(background, steps);
    side = DIO_MAX(DIO_MIN(flat.width / 3, side), SMALLEST_SIDE);
    dio_image square = dio_canvas_create(side, side);
    for (size_t i = 0; i < DIO_COUNT(faces_of_sky_box); i++) {
        dio_camera face =
            dio_cube_face_camera(&(dio_camera){.forward = {{0, 0, -1}}}, faces_of_sky_box[i], side);
        face.view_angle = 90;
        dio_wrap_picture(flat, heading, &face, square, pool);
        background->images[i] = dio_texture_create(square, "sky");
    }
    free(square.pixels);
    background->kind = DIO_BACKGROUND_SKY_BOX;
    return true;
}

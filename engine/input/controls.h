/* controls.h: steering a camera by hand.
 *
 * A controller holds only its settings. It reads the camera's pose in world space afresh each
 * frame, so a script may move the same camera between frames. Keys go by place. */
#pragma once
#include "input/input.h"
#include "render/frame.h"

typedef enum {
    DIO_CONTROL_NONE,
    DIO_CONTROL_ORBIT, /* drag or cursor keys circle a point; the wheel, Space and V zoom; right drag pans */
    DIO_CONTROL_FLY,   /* WASD, Q and E move; drag or cursor keys look; the horizon stays level */
    DIO_CONTROL_SIX,   /* as fly, but about the camera's own axes, and Q and E roll */
    DIO_CONTROL_WALK,  /* needs a body in the world, so dio_controls_steer leaves it alone */
} dio_control_mode;

/* "none", "orbit", "fly", "six", "walk", NULL. */
extern const char *const dio_control_names[];

#define DIO_DEFAULT_TURN_STEP 5.0f

typedef struct dio_controls {
    dio_control_mode mode;
    float distance;  /* to the point orbited, which lies straight ahead */
    float speed;     /* of flight, in units a second */
    float turn_step; /* degrees for a tap of a cursor key; a held key makes 20 steps a second */
    float zoom_step; /* the share of the distance that a tap or a notch of the wheel covers */
} dio_controls;

/* Settings that suit this camera among things that fill this box, which may be empty. */
dio_controls dio_controls_for(dio_control_mode mode, const dio_camera *camera, dio_box bounds);

/* Whether the mode moves the camera with the letter key at this place. */
bool dio_controls_use_place(dio_control_mode mode, dio_key place);

/* Changes the camera's position, axes and parallel height by one frame of input. Returns whether it did. */
bool dio_controls_steer(dio_controls *controls, const dio_input *input, float seconds, dio_camera *camera);
bool dio_controls_same_view(const dio_camera *a, const dio_camera *b);

/* Degrees to turn left (x) and up (y) this frame, from the mouse (captured or dragged), cursor
 * keys and right stick. */
vec2s dio_controls_look(const dio_input *input, float seconds);
/* The wish to go right (x) and forward (y), no longer than 1, from WASD and the left stick. */
vec2s dio_controls_stride(const dio_input *input);

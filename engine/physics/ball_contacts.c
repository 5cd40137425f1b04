#include "physics/ball_contacts.h"

enum { BOUNCE_ROUNDS = 8, REST_ROUNDS = 4, PARTING_ROUNDS = 2 };

/* A solid sphere's surface gives way to a sideways push this many times as readily as its centre. */
static const float surface_mobility = 3.5f;
/* Rolling loses this share of the load to resistance, so that a ball on level ground comes to rest. */
static const float rolling_resistance = 0.02f;
/* Overlaps less than this share of the radius are left alone, which keeps resting contacts alive. */
static const float slack = 0.005f;

/* Works out once what every round needs. */
static void prepare(dio_ball_contact *contact, float seconds) {
    const dio_ball *ball = &contact->body->ball, *other = contact->other ? &contact->other->ball : NULL;
    contact->inverse_mass = 1 / ball->mass;
    contact->other_inverse_mass = other ? 1 / other->mass : 0;
    contact->mass = 1 / (contact->inverse_mass + contact->other_inverse_mass);
    contact->friction = other ? (ball->friction + other->friction) / 2 : ball->friction;
    contact->free_speed = DIO_MAX(contact->clearance, 0) / seconds;
}

static inline vec3s relative_velocity(const dio_ball_contact *contact) {
    return glms_vec3_sub(contact->body->ball.velocity,
                         contact->other ? contact->other->ball.velocity : contact->other_velocity);
}

static inline float parting_speed(const dio_ball_contact *contact) {
    return glms_vec3_dot(relative_velocity(contact), contact->normal);
}

static inline void push(const dio_ball_contact *contact, vec3s impulse) {
    dio_ball *ball = &contact->body->ball, *other = contact->other ? &contact->other->ball : NULL;
    ball->velocity = glms_vec3_muladds(impulse, contact->inverse_mass, ball->velocity);
    if (other)
        other->velocity = glms_vec3_muladds(impulse, -contact->other_inverse_mass, other->velocity);
}

/* A push along the surfaces, which turns the balls too. */
static inline void drag(const dio_ball_contact *contact, vec3s impulse) {
    dio_ball *ball = &contact->body->ball, *other = contact->other ? &contact->other->ball : NULL;
    vec3s turning = glms_vec3_scale(glms_vec3_cross(impulse, contact->normal), surface_mobility - 1);
    push(contact, impulse);
    ball->spin = glms_vec3_muladds(turning, contact->inverse_mass / ball->radius, ball->spin);
    if (other)
        other->spin = glms_vec3_muladds(turning, contact->other_inverse_mass / other->radius, other->spin);
}

static inline vec3s at_most(vec3s v, float length) {
    float length2 = glms_vec3_norm2(v);
    return length2 > length * length ? glms_vec3_scale(v, length / sqrtf(length2)) : v;
}

static inline vec3s along_surface(const dio_ball_contact *contact, vec3s v) {
    return glms_vec3_muladds(contact->normal, -glms_vec3_dot(v, contact->normal), v);
}

/* Works against the slip of the two surfaces, as hard as the load allows. */
static void apply_friction(dio_ball_contact *contact, float load) {
    const dio_ball *ball = &contact->body->ball, *other = contact->other ? &contact->other->ball : NULL;
    if (load == 0 && glms_vec3_norm2(contact->friction_impulse) == 0)
        return;
    vec3s rim = glms_vec3_scale(ball->spin, ball->radius);
    if (other)
        rim = glms_vec3_muladds(other->spin, other->radius, rim);
    vec3s slip = glms_vec3_add(along_surface(contact, relative_velocity(contact)),
                               glms_vec3_cross(contact->normal, rim));
    vec3s friction_impulse =
        glms_vec3_muladds(slip, contact->mass * (-1 / surface_mobility), contact->friction_impulse);
    friction_impulse = at_most(friction_impulse, contact->friction * load);
    drag(contact, glms_vec3_sub(friction_impulse, contact->friction_impulse));
    contact->friction_impulse = friction_impulse;
}

static void report_hit(const dio_ball_contact *contact, float speed, dio_body_events *events) {
    const dio_body *body = contact->body, *other = contact->other;
    if (body->ball.reports_hits)
        DIO_PUSH(*events,
                 (dio_body_event){DIO_STRUCK, body->node, contact->other_node, contact->normal, speed});
    if (other && other->ball.reports_hits)
        DIO_PUSH(*events, (dio_body_event){DIO_STRUCK, other->node, body->node,
                                           glms_vec3_negate(contact->normal), speed});
}

/* What `update` moves jumps once a frame, and then lags. So the ball was in truth struck earlier, by the time
 * that it takes to get as deep as it would now be in a surface that moved smoothly. */
static void make_up_for_frame(const dio_ball_contact *contact, const dio_ball_step *step, float speed,
                              float share) {
    dio_body *body = contact->body;
    float frame = dio_movers_frame_seconds(step->movers, contact->other_node);
    float lag = DIO_CLAMP((float)(step->start - step->movers->updated_at), 0, frame);
    float pushed = glms_vec3_dot(body->pushed, contact->normal);
    float depth = pushed - contact->clearance + glms_vec3_dot(contact->other_velocity, contact->normal) * lag;
    float distance = (1 + share) * DIO_MIN(depth, speed * (frame + lag)) - pushed;
    if (frame > 0 && distance > 0)
        body->overdue = glms_vec3_scale(contact->normal, distance);
}

/* One impact at a time, each of which keeps momentum and can only lose energy. */
static bool bounce(dio_ball_contact *contact, const dio_ball_step *step, float gentlest) {
    float speed = -parting_speed(contact);
    if (speed <= gentlest || speed < contact->free_speed)
        return false;
    float share = contact->body->ball.bounce;
    if (contact->other)
        share = (share + contact->other->ball.bounce) / 2;
    else
        make_up_for_frame(contact, step, speed, share);
    float impulse = (1 + share) * speed * contact->mass;
    push(contact, glms_vec3_scale(contact->normal, impulse));
    contact->friction_impulse = glms_vec3_zero();
    apply_friction(contact, impulse);
    contact->friction_impulse = glms_vec3_zero();
    contact->impulse = 0;
    report_hit(contact, speed, step->events);
    return true;
}

/* Lets the two close what clearance there is within the step, and no more. */
static void hold_apart(dio_ball_contact *contact) {
    float change = (-parting_speed(contact) - contact->free_speed) * contact->mass;
    change = DIO_MAX(change, -contact->impulse);
    contact->impulse += change;
    push(contact, glms_vec3_scale(contact->normal, change));
}

static void resist_rolling(dio_body *body, float load) {
    dio_ball *ball = &body->ball;
    float most = (surface_mobility - 1) * rolling_resistance * load / (ball->mass * ball->radius);
    ball->spin = glms_vec3_sub(ball->spin, at_most(ball->spin, ball->friction > 0 ? most : 0));
    body->is_held |= load > 0;
}

/* Overlaps are undone in the paths, not in the velocities, so that this adds no energy. */
static void separate(const dio_ball_contact *contact) {
    dio_body *body = contact->body, *other = contact->other;
    float overlap = -contact->clearance - slack * body->ball.radius;
    if (overlap <= 0)
        return;
    vec3s moving = other ? glms_vec3_sub(body->path, other->path) : body->path;
    float wanted = overlap * (other ? 0.4f : 0.8f) - glms_vec3_dot(moving, contact->normal);
    vec3s shove = glms_vec3_scale(contact->normal, DIO_MAX(wanted, 0) * contact->mass);
    body->path = glms_vec3_muladds(shove, contact->inverse_mass, body->path);
    if (other)
        other->path = glms_vec3_muladds(shove, -contact->other_inverse_mass, other->path);
}

static void solve_resting(dio_balls *balls) {
    DIO_EACH (contact, balls->contacts) {
        contact->friction_impulse = along_surface(contact, contact->friction_impulse);
        push(contact, glms_vec3_scale(contact->normal, contact->impulse));
        drag(contact, contact->friction_impulse);
    }
    for (int round = 0; round < REST_ROUNDS; round++) {
        DIO_EACH (contact, balls->contacts)
            hold_apart(contact);
        if (round % 2 == 0) /* friction costs more, and matters less */
            DIO_EACH (contact, balls->contacts)
                apply_friction(contact, contact->impulse);
    }
    DIO_EACH (contact, balls->contacts) {
        resist_rolling(contact->body, contact->impulse);
        if (contact->other)
            resist_rolling(contact->other, contact->impulse);
    }
}

void dio_ball_contacts_solve(dio_balls *balls, const dio_ball_step *step) {
    vec3s fall = glms_vec3_scale(step->gravity, step->seconds);
    float gentlest = 3 * glms_vec3_norm(fall); /* or a resting ball would never stop hopping */
    DIO_EACH (contact, balls->contacts)
        prepare(contact, step->seconds);
    bool bounced = true;
    for (int round = 0; bounced && round < BOUNCE_ROUNDS; round++) {
        bounced = false;
        DIO_EACH (contact, balls->contacts)
            bounced |= bounce(contact, step, gentlest);
    }

    DIO_EACH (body, balls->bodies) {
        body->ball.velocity = glms_vec3_add(body->ball.velocity, fall);
        body->is_held = false;
    }
    solve_resting(balls);

    /* In free flight, the velocity in the middle of the step makes the arc an exact parabola. */
    DIO_EACH (body, balls->bodies) {
        vec3s velocity = glms_vec3_muladds(fall, body->is_held ? 0 : -0.5f, body->ball.velocity);
        body->path = glms_vec3_add(glms_vec3_scale(velocity, step->seconds), body->overdue);
    }
    for (int round = 0; round < PARTING_ROUNDS; round++)
        DIO_EACH (contact, balls->contacts)
            separate(contact);
}

#include "scene/ball_contacts.h"

enum { BOUNCE_ROUNDS = 8, REST_ROUNDS = 6, PARTING_ROUNDS = 2 };

/* A solid sphere's surface gives way to a sideways push this many times as readily as its centre. */
static const float surface_ease = 3.5f;
/* Rolling loses this share of the load to resistance, so that a ball on level ground comes to rest. */
static const float rolling_resistance = 0.02f;
/* Overlaps less than this share of the radius are left alone, which keeps resting contacts alive. */
static const float slack = 0.005f;

/* The change in the speed of parting that a unit impulse makes. */
static float ease_of(const dio_ball_contact *contact) {
    return 1 / contact->body->ball.mass + (contact->other ? 1 / contact->other->ball.mass : 0);
}

static vec3s relative_velocity(const dio_ball_contact *contact) {
    return glms_vec3_sub(contact->body->ball.velocity,
                         contact->other ? contact->other->ball.velocity : contact->other_velocity);
}

static float parting_speed(const dio_ball_contact *contact) {
    return glms_vec3_dot(relative_velocity(contact), contact->normal);
}

static void push(const dio_ball_contact *contact, vec3s impulse) {
    dio_ball *ball = &contact->body->ball, *other = contact->other ? &contact->other->ball : NULL;
    ball->velocity = glms_vec3_muladds(impulse, 1 / ball->mass, ball->velocity);
    if (other)
        other->velocity = glms_vec3_muladds(impulse, -1 / other->mass, other->velocity);
}

static void twist(dio_ball *ball, vec3s turning) {
    ball->spin = glms_vec3_muladds(turning, (surface_ease - 1) / (ball->mass * ball->radius), ball->spin);
}

static vec3s at_most(vec3s v, float length) {
    float length2 = glms_vec3_norm2(v);
    return length2 > length * length ? glms_vec3_scale(v, length / sqrtf(length2)) : v;
}

/* Works against the slip of the two surfaces, as hard as the load allows. */
static void rub(dio_ball_contact *contact, float load) {
    dio_ball *ball = &contact->body->ball, *other = contact->other ? &contact->other->ball : NULL;
    vec3s rim = glms_vec3_scale(ball->spin, ball->radius), normal = contact->normal;
    if (other)
        rim = glms_vec3_muladds(other->spin, other->radius, rim);
    vec3s slip = glms_vec3_add(relative_velocity(contact), glms_vec3_cross(normal, rim));
    slip = glms_vec3_muladds(normal, -glms_vec3_dot(slip, normal), slip);

    float friction = other ? (ball->friction + other->friction) / 2 : ball->friction;
    vec3s grip = glms_vec3_muladds(slip, -1 / (surface_ease * ease_of(contact)), contact->grip);
    grip = at_most(grip, friction * load);
    vec3s change = glms_vec3_sub(grip, contact->grip), turning = glms_vec3_cross(change, normal);
    contact->grip = grip;
    push(contact, change);
    twist(ball, turning);
    if (other)
        twist(other, turning);
}

static void report_hit(const dio_ball_contact *contact, float speed, dio_notices *notices) {
    const dio_body *body = contact->body, *other = contact->other;
    if (body->ball.reports_hits)
        DIO_PUSH(*notices, (dio_notice){DIO_STRUCK, body->node, contact->other_node, contact->normal, speed});
    if (other && other->ball.reports_hits)
        DIO_PUSH(*notices,
                 (dio_notice){DIO_STRUCK, other->node, body->node, glms_vec3_negate(contact->normal), speed});
}

/* One impact at a time, each of which keeps momentum and can only lose energy. */
static bool bounce(dio_ball_contact *contact, const dio_ball_step *step, float gentlest) {
    float speed = -parting_speed(contact);
    if (speed <= gentlest || speed * step->seconds < contact->clearance)
        return false;
    float share = contact->body->ball.bounce;
    if (contact->other)
        share = (share + contact->other->ball.bounce) / 2;
    float impulse = (1 + share) * speed / ease_of(contact);
    push(contact, glms_vec3_scale(contact->normal, impulse));
    rub(contact, impulse);
    contact->grip = glms_vec3_zero();
    contact->impulse = 0;
    report_hit(contact, speed, step->notices);
    return true;
}

/* Lets the two close what clearance there is within the step, and no more. */
static void hold_apart(dio_ball_contact *contact, float seconds) {
    float excess = -parting_speed(contact) - fmaxf(contact->clearance, 0) / seconds;
    float change = fmaxf(excess / ease_of(contact), -contact->impulse);
    contact->impulse += change;
    push(contact, glms_vec3_scale(contact->normal, change));
    rub(contact, contact->impulse);
}

static void bear_load(dio_body *body, float load) {
    dio_ball *ball = &body->ball;
    float most = (surface_ease - 1) * rolling_resistance * load / (ball->mass * ball->radius);
    ball->spin = glms_vec3_sub(ball->spin, at_most(ball->spin, ball->friction > 0 ? most : 0));
    body->is_held |= load > 0;
}

/* Overlaps are undone in the paths, not in the velocities, so that this adds no energy. */
static void part(const dio_ball_contact *contact) {
    dio_body *body = contact->body, *other = contact->other;
    float overlap = -contact->clearance - slack * body->ball.radius;
    if (overlap <= 0)
        return;
    vec3s moving = other ? glms_vec3_sub(body->path, other->path) : body->path;
    float wanted = overlap * (other ? 0.4f : 0.8f) - glms_vec3_dot(moving, contact->normal);
    vec3s shove = glms_vec3_scale(contact->normal, fmaxf(wanted, 0) / ease_of(contact));
    body->path = glms_vec3_muladds(shove, 1 / body->ball.mass, body->path);
    if (other)
        other->path = glms_vec3_muladds(shove, -1 / other->ball.mass, other->path);
}

static void settle(dio_balls *balls, float seconds) {
    DIO_EACH (contact, balls->contacts)
        push(contact, glms_vec3_scale(contact->normal, contact->impulse));
    for (int round = 0; round < REST_ROUNDS; round++)
        DIO_EACH (contact, balls->contacts)
            hold_apart(contact, seconds);
    DIO_EACH (contact, balls->contacts) {
        bear_load(contact->body, contact->impulse);
        if (contact->other)
            bear_load(contact->other, contact->impulse);
    }
}

void dio_ball_contacts_solve(dio_balls *balls, const dio_ball_step *step) {
    vec3s fall = glms_vec3_scale(step->gravity, step->seconds);
    float gentlest = 3 * glms_vec3_norm(fall); /* or a resting ball would never stop hopping */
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
    settle(balls, step->seconds);

    /* In free flight, the velocity in the middle of the step makes the arc an exact parabola. */
    DIO_EACH (body, balls->bodies)
        body->path = glms_vec3_scale(glms_vec3_muladds(fall, body->is_held ? 0 : -0.5f, body->ball.velocity),
                                     step->seconds);
    for (int round = 0; round < PARTING_ROUNDS; round++)
        DIO_EACH (contact, balls->contacts)
            part(contact);
}

/* solution.h: the bounced light of one set of settled objects, which can then follow changes to the scene.
 *
 * What it holds depends only on the objects and lighting that it was solved for and on the state last
 * followed, never on the states between. One thread at a time. */
#pragma once
#include "light/bounce/cover/neighbours.h"
#include "light/bounce/major_movers.h"
#include "light/bounce/probes.h"

/* A settled object that has gone, or a moving one that is not minor. */
typedef struct dio_obstacle_change {
    uint64_t hash;
    dio_box box;
} dio_obstacle_change;

/* The scene, beside the one that was solved. */
typedef struct dio_light_state {
    dio_tracer tracer;
    const dio_illumination *lighting;
    const dio_obstacle_change *changes;
    size_t change_count;
    /* Each is 0 for no change: the first sums `changes`, the second only those that are gone, the third the
     * colours of the settled objects, and the last the moving objects that are lamps. */
    uint64_t obstacles_hash, gone_hash, colours_hash, moving_lamps_hash;
} dio_light_state;

static inline uint64_t dio_light_state_hash(const dio_light_state *state) {
    uint64_t hash = dio_hash_step(state->lighting->hash, state->obstacles_hash);
    return dio_hash_step(dio_hash_step(hash + 1, state->colours_hash) + 1, state->moving_lamps_hash);
}

typedef struct dio_solution {
    /* What a picture needs. */
    dio_surfel_cover cover;
    dio_disc_tree discs, first_discs;
    dio_surfel_light *lights;
    dio_rgb *irradiances; /* all that falls on each surfel, direct light too */
    dio_rgb *radiance;    /* by a link's target */
    dio_probes probes;
    dio_sources sources;
    uint64_t state_hash;

    /* What following needs. A solution that was read from a file has none of it at first. */
    dio_patch *patches;
    dio_neighbourhood *neighbourhoods;
    dio_rgb *albedos, *emissions;
    dio_links quick, links;
    dio_major_movers majors;
    uint8_t *barings; /* or NULL, if nothing has ever gone */
    DIO_ARRAY(dio_obstacle_change) changes;
    uint64_t gone_hash, colours_hash;
} dio_solution;

typedef enum { DIO_SOLVE_ROUGHLY, DIO_SOLVE_FINALLY } dio_solve_quality;

/* May be NULL. */
typedef void (*dio_solve_progress)(float share_done);

/* The state must be one of no change. Returns NULL if the work was cancelled. */
dio_solution *dio_solve(const dio_light_state *state, dio_solve_quality quality, const dio_work *work,
                        dio_solve_progress progress);
/* Costs nothing if the state is as before. */
void dio_solution_follow(dio_solution *solution, const dio_light_state *state, const dio_work *work);
/* Makes what a picture needs from the surfels, lights, irradiances, radiance and probes' sites alone. */
void dio_solution_restore(dio_solution *solution, const dio_light_state *state, const dio_work *work);
void dio_solution_drop_links(dio_solution *solution);
/* Accepts NULL. */
void dio_solution_destroy(dio_solution *solution);

static inline bool dio_solution_can_follow(const dio_solution *solution) {
    return solution->links.firsts != NULL;
}

#include "light/bounce.h"

#include "light/bounce/changes.h"
#include "light/bounce/movers.h"
#include "light/bounce/solution_file.h"

#include <pthread.h>

/* A solver that runs beside the window. It hands over each solution as that is ready. */
typedef struct background {
    pthread_t thread;
    bool is_running, wants_rough;
    atomic_bool is_cancelled;
    dio_solution *_Atomic rough, *_Atomic final;
} background;

struct dio_bounce {
    dio_bounce_options options;
    dio_work work;
    dio_snapshot *taken, *solved; /* of equal hash: a reload that changed nothing keeps the second */
    uint64_t key;
    dio_solution *rough, *final;
    bool has_shared_links;  /* the final one's have been saved, or looked for */
    dio_solution *outdated; /* of the scene before an edit, for a window to show meanwhile */
    background background;

    dio_changes changes;
    dio_movers_light movers;
    uint64_t last_state_hash;
    bool was_changing, was_rough;
    dio_bounced_light light;
};

dio_bounce *dio_bounce_create(dio_bounce_options options) {
    dio_bounce *b = DIO_NEW(dio_bounce, 1);
    b->options = options;
    b->options.simd = options.simd == DIO_SIMD_AUTO ? dio_simd_best() : options.simd;
    b->work.pool = options.pool;
    return b;
}

static dio_solution *solve(dio_bounce *b, dio_solve_quality quality, const dio_work *work,
                           dio_solve_progress progress) {
    dio_light_state state = dio_snapshot_state(b->solved, b->options.simd);
    return dio_solve(&state, quality, work, progress);
}

static void load_final(dio_bounce *b) {
    const dio_solution_store *store = &b->options.store;
    size_t size;
    void *bytes = store->load ? store->load(store->context, b->key, &size) : NULL;
    dio_light_state state = dio_snapshot_state(b->solved, b->options.simd);
    b->final = bytes ? dio_solution_read(bytes, size, b->key, &state, &b->work) : NULL;
    b->has_shared_links = false;
    free(bytes);
}

/* Takes a solution that has yet to follow anything. */
static void adopt_final(dio_bounce *b, dio_solution *solution) {
    const dio_solution_store *store = &b->options.store;
    if (store->save && !b->final) {
        size_t size;
        void *bytes = dio_solution_write(solution, b->key, &size);
        store->save(store->context, b->key, bytes, size);
        free(bytes);
    }
    dio_solution_destroy(b->final);
    b->final = solution;
    b->has_shared_links = false;
}

static bool is_as_solved(const dio_solution *solution, const dio_light_state *state) {
    return solution->state_hash == dio_light_state_hash(state) && !state->tracer.moving;
}

/* Links are large, so they are saved and loaded only once a scene is seen to change. */
static void share_links(dio_bounce *b, const dio_light_state *state) {
    if (!b->final || b->has_shared_links || is_as_solved(b->final, state))
        return;
    const dio_solution_store *store = &b->options.store;
    uint64_t key = dio_seed(b->key, 1);
    size_t size;
    void *bytes = NULL;
    if (dio_solution_can_follow(b->final) && store->save) {
        bytes = dio_solution_write_links(b->final, key, &size);
        store->save(store->context, key, bytes, size);
    } else if (!dio_solution_can_follow(b->final) && store->load) {
        bytes = store->load(store->context, key, &size);
        if (bytes)
            dio_solution_read_links(b->final, bytes, size, key);
    }
    free(bytes);
    b->has_shared_links = true;
}

/* In the background */

static void *solve_in_background(void *context) {
    dio_bounce *b = context;
    dio_work work = {dio_pool_create(dio_pool_workers(b->options.pool)), &b->background.is_cancelled};
    if (b->background.wants_rough)
        b->background.rough = solve(b, DIO_SOLVE_ROUGHLY, &work, NULL);
    b->background.final = solve(b, DIO_SOLVE_FINALLY, &work, NULL);
    dio_pool_destroy(work.pool);
    return NULL;
}

static void start_background(dio_bounce *b) {
    b->background.is_cancelled = false;
    b->background.wants_rough = !b->rough;
    b->background.is_running = pthread_create(&b->background.thread, NULL, solve_in_background, b) == 0;
    if (!b->background.is_running)
        solve_in_background(b);
}

static void end_background(dio_bounce *b) {
    b->background.is_cancelled = true;
    if (b->background.is_running)
        pthread_join(b->background.thread, NULL);
    b->background.is_running = false;
}

static void collect_background(dio_bounce *b) {
    dio_solution *final = atomic_exchange(&b->background.final, NULL);
    if (b->background.rough)
        b->rough = atomic_exchange(&b->background.rough, NULL);
    if (final) {
        end_background(b);
        adopt_final(b, final);
    }
}

/* Choosing a solution */

/* Keeps the best as the outdated one. */
static void drop_solutions(dio_bounce *b) {
    end_background(b);
    collect_background(b);
    dio_solution **best = b->final ? &b->final : b->rough ? &b->rough : &b->outdated;
    dio_solution *kept = b->options.is_live ? *best : NULL;
    *best = kept ? NULL : *best;
    dio_solution_destroy(b->outdated);
    dio_solution_destroy(b->rough);
    dio_solution_destroy(b->final);
    dio_snapshot_release(b->solved);
    b->rough = b->final = NULL;
    b->outdated = kept;
}

static void turn_to(dio_bounce *b, dio_snapshot *snapshot) {
    dio_snapshot_release(b->taken);
    b->taken = dio_snapshot_retain(snapshot);
    dio_changes_forget(&b->changes);
    dio_movers_light_free(&b->movers);
    if (b->solved && b->solved->hash == snapshot->hash)
        return;
    drop_solutions(b);
    b->solved = dio_snapshot_retain(snapshot);
    b->key = dio_solution_key(dio_snapshot_build(snapshot));
    load_final(b);
}

static bool serves(const dio_solution *solution, const dio_light_state *state) {
    return solution && (dio_solution_can_follow(solution) || is_as_solved(solution, state));
}

/* The final solution follows too slowly for a window, so the rough one stands in while the light keeps
 * changing. NULL if there is neither yet. */
static dio_solution *choose_live(dio_bounce *b, const dio_light_state *state) {
    collect_background(b);
    share_links(b, state);
    if (!serves(b->final, state) && !b->background.is_running)
        start_background(b);
    bool is_changing = dio_light_state_hash(state) != b->last_state_hash;
    b->was_rough = !serves(b->final, state) || (is_changing && b->was_changing && b->rough);
    b->last_state_hash = dio_light_state_hash(state);
    b->was_changing = is_changing;
    return b->was_rough ? b->rough : b->final;
}

static dio_solution *choose_final(dio_bounce *b, const dio_light_state *state) {
    share_links(b, state);
    if (!serves(b->final, state)) {
        adopt_final(b, solve(b, DIO_SOLVE_FINALLY, &b->work, b->options.progress));
        share_links(b, state);
    }
    return b->final;
}

static const dio_bounced_light *show(dio_bounce *b, const dio_solution *solution, const dio_frame *frame) {
    b->light =
        (dio_bounced_light){.discs = &solution->discs,
                            .first_discs = &solution->first_discs,
                            .surfels = solution->cover.surfels.items,
                            .cut_surfels = solution->majors.cuts.surfels ? solution->majors.cuts.surfels
                                                                         : solution->cover.surfels.items,
                            .lights = solution->lights,
                            .lift = 1.5f * dio_lift(solution->cover.finest, frame->camera.position),
                            .probes = solution->probes.pictures.items};
    return &b->light;
}

const dio_bounced_light *dio_bounce_light(dio_bounce *b, dio_snapshot *snapshot, const dio_frame *frame) {
    if (snapshot != b->taken)
        turn_to(b, snapshot);
    dio_light_state state = dio_changes_find(&b->changes, b->taken, b->solved, frame, b->options.simd);
    dio_solution *solution = (b->options.is_live ? choose_live : choose_final)(b, &state);
    if (!solution) {
        solution = b->final ? b->final : b->outdated;
        return solution ? show(b, solution, frame) : NULL;
    }
    dio_solution_destroy(b->outdated);
    b->outdated = NULL;
    dio_solution_follow(solution, &state, &b->work);
    show(b, solution, frame);
    dio_light_movers(&b->movers, solution, &state, frame, &b->work, &b->light);
    return &b->light;
}

void *dio_bounce_write(dio_bounce *b, dio_snapshot *snapshot, uint64_t *key, size_t *size) {
    turn_to(b, snapshot);
    dio_light_state state = dio_snapshot_state(b->solved, b->options.simd);
    dio_solution *solution = choose_final(b, &state);
    dio_solution_follow(solution, &state, &b->work);
    *key = b->key;
    return dio_solution_write(solution, b->key, size);
}

bool dio_bounce_can_improve(const dio_bounce *b) {
    return b->was_rough && (!b->background.is_running || b->background.rough || b->background.final);
}

void dio_bounce_destroy(dio_bounce *b) {
    if (!b)
        return;
    drop_solutions(b);
    dio_solution_destroy(b->outdated);
    dio_snapshot_release(b->taken);
    dio_changes_free(&b->changes);
    dio_movers_light_free(&b->movers);
    free(b);
}

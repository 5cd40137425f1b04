/* solution_file.h: a solution as bytes, in two parts: what a picture needs, and the far larger links that
 * following a change needs. */
#pragma once
#include "light/bounce/solution.h"

/* The name to keep the solution of a built snapshot under. It changes with the method, too. */
uint64_t dio_solution_key(uint64_t snapshot_hash);

/* For the caller to free. */
void *dio_solution_write(const dio_solution *solution, uint64_t key, size_t *size);
/* NULL if the bytes are damaged, or are of another solution. The result cannot follow changes. */
dio_solution *dio_solution_read(const void *bytes, size_t size, uint64_t key, const dio_light_state *state,
                                const dio_work *work);

/* The solution must not have followed anything yet. */
void *dio_solution_write_links(const dio_solution *solution, uint64_t key, size_t *size);
/* Lets a solution that was read follow changes. Returns false, and leaves it as it was, if the bytes are
 * damaged or are of another solution. */
bool dio_solution_read_links(dio_solution *solution, const void *bytes, size_t size, uint64_t key);

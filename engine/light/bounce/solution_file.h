/* solution_file.h: what a picture needs of a solution, as bytes. */
#pragma once
#include "light/bounce/solution.h"

/* The name to keep the solution of a built snapshot under. It changes with the method, too. */
uint64_t dio_solution_key(uint64_t snapshot_hash);

/* For the caller to free. */
void *dio_solution_write(const dio_solution *solution, uint64_t key, size_t *size);
/* NULL if the bytes are damaged, or are of another solution. The result cannot follow changes. */
dio_solution *dio_solution_read(const void *bytes, size_t size, uint64_t key, const dio_light_state *state,
                                const dio_work *work);

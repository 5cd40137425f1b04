/* threads.h: a clock that is never set back, and waiting by it. */
#pragma once
#include <pthread.h>
#include <stdbool.h>

double dio_clock_seconds(void);

/* A condition for dio_condition_wait_for. */
void dio_condition_init(pthread_cond_t *condition);
/* Returns true if the time passed with no signal. */
bool dio_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds);

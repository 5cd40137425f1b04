/* speaker.h: a soundtrack, played through the sound device in step with the window.
 *
 * The device is opened for the first sound. If there is none, nothing is heard and nothing is said. */
#pragma once
#include "audio/soundtrack.h"

typedef struct dio_speaker dio_speaker;

/* Both while a window is open. */
dio_speaker *dio_speaker_create(void);
void dio_speaker_destroy(dio_speaker *speaker);

/* Call after each step of the scene, and while it is paused. The track is known up to `time`, and the picture
 * of that time takes `drawing_seconds` to appear. What has been played is dropped from the track. */
void dio_speaker_follow(dio_speaker *speaker, dio_soundtrack *track, double time, double drawing_seconds,
                        bool is_paused);

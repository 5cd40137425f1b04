/* hands.c: what xdotool cannot do: drop a file on the window, and work a gamepad.
 *
 * drive.sh builds this as a library and preloads it. It obeys lines from the pipe that $HANDS names:
 * "drop PATH", "plug", "unplug", "button NUMBER 0|1" and "axis NUMBER VALUE". */
#include <SDL.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static SDL_Joystick *plug(void) {
    while (!SDL_WasInit(SDL_INIT_GAMECONTROLLER))
        SDL_Delay(10);
    return SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                                      SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
}

static void obey(char *line) {
    static SDL_Joystick *pad;
    const char *order = strsep(&line, " ");
    if (strcmp(order, "drop") == 0) {
        SDL_PushEvent(&(SDL_Event){.drop = {SDL_DROPFILE, .file = SDL_strdup(line)}});
    } else if (strcmp(order, "plug") == 0) {
        pad = plug();
    } else if (strcmp(order, "unplug") == 0) {
        SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
    } else {
        int number = (int)strtol(line, &line, 10), value = (int)strtol(line, NULL, 10);
        if (strcmp(order, "button") == 0)
            SDL_JoystickSetVirtualButton(pad, number, (Uint8)value);
        else
            SDL_JoystickSetVirtualAxis(pad, number, (Sint16)value);
    }
}

static void *listen_to_pipe(void *path) {
    FILE *pipe = fopen(path, "r+"); /* being a writer too, it never sees the end */
    for (char line[256]; fgets(line, sizeof line, pipe);) {
        line[strcspn(line, "\n")] = 0;
        obey(line);
    }
    fclose(pipe);
    return NULL;
}

__attribute__((constructor)) static void start(void) {
    pthread_t thread;
    char *path = getenv("HANDS");
    if (path && pthread_create(&thread, NULL, listen_to_pipe, path) == 0)
        pthread_detach(thread);
}

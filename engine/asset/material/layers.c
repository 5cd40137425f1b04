#include "asset/material/layers.h"

#include "base/memory.h"

dio_layers *dio_layers_create(void) {
    return dio_layers_retain(DIO_NEW(dio_layers, 1));
}

dio_layers *dio_layers_retain(dio_layers *layers) {
    if (layers)
        layers->references++;
    return layers;
}

void dio_layers_release(dio_layers *layers) {
    if (!layers || --layers->references > 0)
        return;
    for (int i = 0; i < layers->image_count; i++)
        dio_texture_release(layers->images[i]);
    free((void *)layers->images);
    free(layers);
}

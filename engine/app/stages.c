#include "app/stages.h"

const char *const dio_stage_names[] = {
    "update",       "packet",         "filter",           "deform",          "shadows",
    "bin",          "tiles",          "overlay",          "serial",          "instances_in_view",
    "clusters_met", "clusters_drawn", "triangles_set_up", "triangles_drawn", "shadow_maps_drawn",
};

void dio_stages_add(dio_stages *stages, const dio_runtime *runtime) {
    dio_runtime_stats all = dio_runtime_statistics(runtime);
    dio_frame_stats frame = all.frame;
    const double times[DIO_TIMED_STAGES] = {all.update_ms,   all.packet_ms,   frame.filter_ms,
                                            frame.deform_ms, frame.shadow_ms, frame.bin_ms,
                                            frame.tiles_ms,  all.overlay_ms,  frame.serial_ms};
    const size_t counts[DIO_STAGE_ROWS - DIO_TIMED_STAGES] = {
        frame.instances_in_view, frame.clusters_met,    frame.clusters_drawn,
        frame.triangles_set_up,  frame.triangles_drawn, frame.shadow_maps_drawn};
    for (int row = 0; row < DIO_STAGE_ROWS; row++)
        stages->sums[row] += row < DIO_TIMED_STAGES ? times[row] : (double)counts[row - DIO_TIMED_STAGES];
    stages->frames++;
}

double dio_stages_mean(const dio_stages *stages, int row) {
    return stages->sums[row] / DIO_MAX(stages->frames, 1);
}

char *dio_stages_text(const dio_stages *stages) {
    char *text = dio_string_copy("");
    for (int row = 0; row < DIO_STAGE_ROWS; row++) {
        char *longer = dio_format(row < DIO_TIMED_STAGES ? "%s%-18s%7.2f ms\n" : "%s%-18s%10.0f\n", text,
                                  dio_stage_names[row], dio_stages_mean(stages, row));
        free(text);
        text = longer;
    }
    for (char *at = text; *at; at++)
        if (*at == '_')
            *at = ' ';
    return text;
}

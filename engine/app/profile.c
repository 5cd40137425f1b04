#include "app/profile.h"

const char *const dio_profile_row_names[] = {
    "update",       "packet",         "filter",           "deform",          "shadows",
    "bin",          "tiles",          "overlay",          "serial",          "instances_in_view",
    "clusters_met", "clusters_drawn", "triangles_set_up", "triangles_drawn", "shadow_maps_drawn",
};

void dio_profile_add(dio_profile *profile, const dio_runtime *runtime) {
    dio_runtime_stats all = dio_runtime_statistics(runtime);
    dio_frame_stats frame = all.frame;
    const double times[DIO_PROFILE_TIMES] = {all.update_ms,   all.packet_ms,   frame.filter_ms,
                                             frame.deform_ms, frame.shadow_ms, frame.bin_ms,
                                             frame.tiles_ms,  all.overlay_ms,  frame.serial_ms};
    const size_t counts[DIO_PROFILE_ROWS - DIO_PROFILE_TIMES] = {
        frame.instances_in_view, frame.clusters_met,    frame.clusters_drawn,
        frame.triangles_set_up,  frame.triangles_drawn, frame.shadow_maps_drawn};
    for (int row = 0; row < DIO_PROFILE_ROWS; row++)
        profile->sums[row] += row < DIO_PROFILE_TIMES ? times[row] : (double)counts[row - DIO_PROFILE_TIMES];
    profile->frames++;
}

double dio_profile_mean(const dio_profile *profile, int row) {
    return profile->sums[row] / DIO_MAX(profile->frames, 1);
}

char *dio_profile_text(const dio_profile *profile) {
    char *text = dio_string_copy("");
    for (int row = 0; row < DIO_PROFILE_ROWS; row++) {
        char *longer = dio_format(row < DIO_PROFILE_TIMES ? "%s%-18s%7.2f ms\n" : "%s%-18s%10.0f\n", text,
                                  dio_profile_row_names[row], dio_profile_mean(profile, row));
        free(text);
        text = longer;
    }
    for (char *at = text; *at; at++)
        if (*at == '_')
            *at = ' ';
    return text;
}

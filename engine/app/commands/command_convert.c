/* diorama convert: a model, through the mesh tools, into another format. */
#include "app/commands/commands.h"
#include "formats/assets.h"
#include "formats/formats.h"

static dio_model *read_model(const dio_options *options, dio_files *files, dio_assets *assets,
                             dio_report *report) {
    DIO_EACH (mount, options->mounts)
        if (!dio_files_mount(files, *mount, report))
            return NULL;
    dio_files_recognise_models(files, dio_is_model_name);
    const dio_file *file = dio_files_open(files, options->input, options->root, report);
    /* Another format gets the model as the viewer shows it; its own format gets it as it was written. */
    bool by_itself = dio_model_format_of(options->input) != dio_model_format_of(options->output);
    return file ? dio_assets_model(assets, file, &(dio_load){.report = report, .by_itself = by_itself})
                : NULL;
}

dio_exit dio_command_convert(const dio_options *options, dio_report *report) {
    dio_save save = {.path = options->output,
                     .report = report,
                     .adjustment = dio_options_adjustment(options),
                     .strips = options->strips,
                     .strict = options->strict};
    if (!dio_save_check(&save))
        return DIO_EXIT_USAGE;
    dio_files *files = dio_files_create();
    dio_assets *assets = dio_assets_create(files, NULL);
    dio_assets_begin(assets);
    dio_model *model = read_model(options, files, assets, report);
    bool ok = model && !dio_command_is_stopped(options, report) && dio_model_save(&save, model);
    dio_model_release(model);
    dio_assets_destroy(assets);
    dio_files_destroy(files);
    return ok ? DIO_EXIT_OK : DIO_EXIT_FAILED;
}

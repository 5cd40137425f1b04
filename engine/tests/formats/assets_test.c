#include "formats/assets.h"

#include "tests/formats/model_checks.h"

static void unused_assets_are_let_go_and_used_ones_kept(void **state) {
    enum { COPIES = 2 * DIO_SPARE_ASSET_BYTES / 4096 };
    dio_assets *assets = dio_assets_create(NULL, NULL);
    dio_model *box = dio_assets_shape(assets, "box"),
              *used = dio_assets_adjusted(assets, box, &(dio_adjustment){.scale = 0.5f});
    for (int i = 0; i < COPIES; i++)
        dio_model_release(dio_assets_adjusted(assets, box, &(dio_adjustment){.scale = 2 + (float)i}));
    assert_true(box->references < COPIES); /* each copy that is left holds two */
    dio_model *again = dio_assets_adjusted(assets, box, &(dio_adjustment){.scale = 0.5f});
    assert_ptr_equal(again, used);
    dio_model_release(again);
    dio_model_release(used);
    dio_model_release(box);
    dio_assets_destroy(assets);
}

DIO_SUITE(asset_cache, cmocka_unit_test(unused_assets_are_let_go_and_used_ones_kept))

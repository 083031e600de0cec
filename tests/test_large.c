/* One field of more than 2^31 elements, in two slabs of more than 2^31 bytes each. It needs 11 GB, so it runs only on
 * the two devices that BILLOW_TEST_LARGE names, such as cpu,cpu. */
#include "sim/sim.h"
#include "tests/test_script.h"

enum { SIDE = 1304, SKIPPED = 77 };

#define assert_ok(call) assert_string_equal((call) == BW_OK ? "" : error.message, "")

static float value_at(bw_team *team, const bw_array *field, int slab, int z) {
    Layout view = bw_layout_view(field->layout, slab);
    bw_device *device = bw_team_device(team, slab);
    int64_t index = (int64_t)(z - view.first) * view.plane + (int64_t)(SIDE - 1) * view.pitch + SIDE - 1;
    float value = NAN;
    device->backend->download(device, BW_MAIN, &value, bw_array_address(field, slab, index), sizeof value);
    assert_ok(bw_team_finish(team, &error));
    return value;
}

TEST(indices_hold) {
    static bw_team team;
    bw_device_choice choices[BW_MAX_SLABS];
    int count;
    assert_ok(bw_choose_devices(getenv("BILLOW_TEST_LARGE"), choices, &count, &error));
    assert_int_equal(count, 2);
    assert_ok(bw_team_open(&team, choices, count, nullptr, &error));
    bw_layout layout = bw_layout_make(BW_CELLS, (int[]){SIDE, SIDE, SIDE}, (bool[]){true, true, true},
                                      &(bw_split){2, {0, SIDE / 2, SIDE}});
    bw_array field, kinds;
    bw_array_create(&team, &field, &layout, sizeof(float));
    bw_array_create(&team, &kinds, &layout, 1);

    /* Every cell is fluid, and each plane holds its own number. */
    bw_layout words = bw_layout_make(BW_PLAIN, (int[]){(int)layout.plane / 4, 1, SIDE}, nullptr, &layout.split);
    bw_array fours = kinds;
    fours.layout = &words;
    float fluid;
    memset(&fluid, FLUID, sizeof fluid);
    bw_fill(&team, 0, bw_box_cells(&words), (fill_Args){fluid}, (fill_Fields){&fours});
    for (int z = 0; z < SIDE; z++) {
        bw_box plane = bw_box_runs(&layout);
        plane.high[2] = (plane.low[2] = z) + 1;
        bw_fill(&team, 0, plane, (fill_Args){(float)z}, (fill_Fields){&field});
    }
    bw_measure(&team, 0, bw_box_runs(&layout), (measure_Args){0},
               (measure_Fields){&field, &field, &field, &field, &field, nullptr, &kinds});
    double tally[TALLY_SLOTS], cells = pow(SIDE, 3);
    assert_ok(bw_team_collect(&team, tally, &error));
    assert_true(cells > 0x1p31 && tally[SUM_A] == cells * (SIDE - 1) / 2 && tally[PEAK_B] == SIDE - 1);
    /* Differences across planes: 1, but for the periodic seam. */
    assert_true(fabs(tally[SUM_B] / (cells * (SIDE - 1)) - 1) < 1e-6);
    assert_true(value_at(&team, &field, 1, SIDE - 1) == SIDE - 1);
    assert_true(value_at(&team, &field, 0, SIDE / 2) == SIDE * 0.5f);
    bw_array_destroy(&team, &field);
    bw_array_destroy(&team, &kinds);
    bw_team_close(&team);
}

int main(void) {
    if (!getenv("BILLOW_TEST_LARGE")) {
        puts("SKIPPED: BILLOW_TEST_LARGE names no devices");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(indices_hold)};
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}

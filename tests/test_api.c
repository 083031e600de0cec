/* The C API without a scene file. */
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#ifdef BW_TEST_CUDA
#include <cuda_runtime_api.h>
#endif

#include "billow.h"

enum { NX = 9, NY = 14, NZ = 11, MOST_VALUES = (NX + 1) * (NY + 1) * (NZ + 1), WIDTH = 24, HEIGHT = 16 };

#define assert_ok(call) assert_string_equal((call) == BW_OK ? "" : error.message, "")

static bw_sim *create(const char *devices, bw_wall wall) {
    bw_emitter emitter = bw_default_emitter();
    emitter.body.position[1] = 0.3;
    emitter.density = 5;
    emitter.temperature = 400;
    emitter.has_temperature = true;
    bw_collider collider = bw_default_collider();
    collider.body.position[1] = 0.8;
    collider.body.radius = 0.2;

    bw_scene scene = bw_default_scene();
    scene.domain = (bw_domain){.size = {NX * 0.1, NY * 0.1, NZ * 0.1}, .resolution = NY};
    for (int side = 0; side < 6; side++)
        scene.domain.walls[side] = wall;
    scene.fluid.vorticity = 2;
    scene.initial.velocity[2] = 3;
    scene.emitters = &emitter;
    scene.colliders = &collider;
    scene.emitter_count = scene.collider_count = 1;
    scene.output.size[0] = WIDTH;
    scene.output.size[1] = HEIGHT;

    bw_error error;
    bw_sim *sim;
    assert_ok(bw_sim_create(&scene, &(bw_sim_options){.devices = devices}, &sim, &error));
    return sim;
}

static void slabs_give_the_same_bits(void **) {
    bw_error error;
    for (int wall = BW_WALL_OPEN; wall <= BW_WALL_PERIODIC; wall++) {
        bw_sim *sims[] = {create("cpu", wall), create("cpu,cpu,cpu,cpu,cpu,cpu", wall)};
        for (int step = 0; step < 2 * 6; step++)
            assert_ok(bw_sim_advance(sims[step % 2], &error));
        assert_true(bw_sim_stats(sims[0])->mass > 0);
        for (int field = 0; field < BW_FIELD_COUNT; field++) {
            float values[2][MOST_VALUES] = {0};
            for (int k = 0; k < 2; k++)
                assert_ok(bw_sim_read(sims[k], field, values[k], &error));
            assert_memory_equal(values[0], values[1], sizeof values[0]);
        }
        bw_sim_destroy(sims[0]);
        bw_sim_destroy(sims[1]);
    }
}

static void restored_simulation_goes_on_alike(void **) {
    bw_error error;
    char folder[] = P_tmpdir "/billow-api-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/saved", folder);
    bw_sim *sims[2] = {create("cpu,cpu", BW_WALL_PERIODIC)};
    assert_ok(bw_sim_advance(sims[0], &error));
    assert_ok(bw_sim_save(sims[0], folder, "saved", &error));

    bw_scene scene = *bw_sim_scene(sims[0]);
    const bw_sim_options options = {.devices = "cpu"};
    scene.fluid.fade = 1;
    assert_int_equal(bw_sim_restore(&scene, &options, path, &sims[1], &error), BW_ERROR_INPUT);
    assert_non_null(strstr(error.message, "fluid.fade was 0"));
    assert_ok(bw_sim_restore(bw_sim_scene(sims[0]), &options, path, &sims[1], &error));
    float values[2][MOST_VALUES] = {0};
    for (int k = 0; k < 2; k++) {
        assert_ok(bw_sim_advance(sims[k], &error));
        assert_int_equal(bw_sim_stats(sims[k])->frame, 2);
        assert_ok(bw_sim_read(sims[k], BW_FIELD_W, values[k], &error));
        bw_sim_destroy(sims[k]);
    }
    assert_memory_equal(values[0], values[1], sizeof values[0]);
    assert_int_equal(remove(path) | remove(folder), 0);
}

static void written_fields_read_back_outside_solids(void **) {
    bw_error error;
    bw_sim *sim = create("cpu,cpu", BW_WALL_SLIP);
    float values[MOST_VALUES], mask[MOST_VALUES], back[MOST_VALUES];
    for (int i = 0; i < MOST_VALUES; i++)
        values[i] = (float)i + 1;

    assert_ok(bw_sim_write(sim, BW_FIELD_DENSITY, values, &error));
    assert_ok(bw_sim_read(sim, BW_FIELD_DENSITY, back, &error));
    assert_ok(bw_sim_read(sim, BW_FIELD_SOLID, mask, &error));
    for (int i = 0; i < NX * NY * NZ; i++)
        assert_true(back[i] == values[i] * (1 - mask[i]));

    assert_ok(bw_sim_write(sim, BW_FIELD_W, values, &error));
    assert_ok(bw_sim_read(sim, BW_FIELD_W, back, &error));
    assert_ok(bw_sim_read(sim, BW_FIELD_OPEN_W, mask, &error));
    for (int i = 0; i < NX * NY * (NZ + 1); i++)
        assert_true(back[i] == values[i] * mask[i]);

    assert_ok(bw_sim_project(sim, &error));
    const bw_stats *stats = bw_sim_stats(sim);
    assert_true(stats->divergence_before > 1 && stats->divergence_after <= 1e-3 * stats->divergence_before);
    bw_sim_destroy(sim);
}

static void bad_arguments_are_refused(void **) {
    bw_error error;
    bw_sim *sim = create("cpu", BW_WALL_OPEN);
    float values[MOST_VALUES] = {0, 0, NAN};
    assert_int_equal(bw_sim_write(sim, BW_FIELD_U, values, &error), BW_ERROR_INPUT);
    assert_non_null(strstr(error.message, "index 2"));
    assert_int_equal(bw_sim_write(sim, BW_FIELD_SOLID, values, &error), BW_ERROR_INPUT);
    assert_int_equal(bw_sim_read(sim, BW_FIELD_COUNT, values, &error), BW_ERROR_INPUT);
    bw_staging *staging;
    assert_ok(bw_staging_create(sim, 16, &staging, &error));
    assert_int_equal(bw_sim_read_start(sim, BW_FIELD_DENSITY, staging, &error), BW_ERROR_INPUT);
    bw_staging_destroy(staging);
    assert_ok(bw_sim_advance(sim, &error));
    bw_sim_destroy(sim);
}

static void staged_picture_is_the_direct_one(void **) {
    bw_error error;
    bw_sim *sim = create("cpu,cpu", BW_WALL_OPEN);
    bw_renderer *renderer;
    bw_staging *staging;
    uint8_t pixels[4 * WIDTH * HEIGHT];
    const void *staged = nullptr;
    assert_ok(bw_sim_advance(sim, &error));
    assert_ok(bw_renderer_create(sim, &renderer, &error));
    assert_ok(bw_staging_create(sim, sizeof pixels, &staging, &error));
    assert_ok(bw_render(renderer, pixels, &error));
    assert_ok(bw_render_start(renderer, staging, &error));
    assert_ok(bw_sim_advance(sim, &error));
    assert_ok(bw_staging_wait(staging, &staged, &error));
    assert_memory_equal(staged, pixels, sizeof pixels);
    assert_memory_not_equal(pixels, pixels + 4 * (HEIGHT / 2 * WIDTH + WIDTH / 2), 4);
    bw_staging_destroy(staging);
    bw_renderer_destroy(renderer);
    bw_sim_destroy(sim);
}

static void pairs_give_the_same_bits_as_frames(void **) {
    bw_error error;
    bw_sim *whole = create("cpu", BW_WALL_OPEN), *stepped = create("cpu", BW_WALL_OPEN);
    bw_renderer *renderer;
    uint8_t pixels[4 * WIDTH * HEIGHT];
    bw_scene scene = *bw_sim_scene(whole);
    scene.time.cfl = 0.2;
    assert_ok(bw_sim_edit(whole, &scene, &error));
    assert_ok(bw_sim_edit(stepped, bw_sim_scene(whole), &error));
    assert_ok(bw_renderer_create(stepped, &renderer, &error));
    bw_sim_time_stages(stepped, true);
    assert_ok(bw_sim_advance(whole, &error));
    int pairs = 0;
    /* Looking at the simulation must not change it. */
    for (bool reached = false; !reached; pairs++) {
        assert_ok(bw_sim_step(stepped, &reached, &error));
        assert_ok(bw_renderer_set_view(renderer, &(bw_view){.quantity = BW_SHOW_SPEED + pairs % 3}, &error));
        assert_ok(bw_render(renderer, pixels, &error));
    }
    assert_true(pairs > 2 && 2 * pairs == bw_sim_stats(whole)->steps);
    assert_true(bw_sim_stats(stepped)->stage_ms[BW_STAGE_PRESSURE] > 0);
    float values[2][MOST_VALUES] = {0};
    assert_ok(bw_sim_read(whole, BW_FIELD_V, values[0], &error));
    assert_ok(bw_sim_read(stepped, BW_FIELD_V, values[1], &error));
    assert_memory_equal(values[0], values[1], sizeof values[0]);
    bw_renderer_destroy(renderer);
    bw_sim_destroy(whole);
    bw_sim_destroy(stepped);
}

static void edits_act_on_a_running_simulation(void **) {
    bw_error error;
    bw_sim *sim = create("cpu,cpu", BW_WALL_SLIP);
    assert_ok(bw_sim_advance(sim, &error));
    bw_scene scene = *bw_sim_scene(sim);
    bw_collider collider = scene.colliders[0];
    collider.body.position[1] = 1.1;
    scene.colliders = &collider;
    scene.emitter_count = 0;
    double mass = bw_sim_stats(sim)->mass;
    assert_ok(bw_sim_edit(sim, &scene, &error));
    assert_ok(bw_sim_advance(sim, &error));
    assert_true(fabs(bw_sim_stats(sim)->mass / mass - 1) < 1e-5);
    assert_true(bw_sim_stats(sim)->divergence_after <= 1e-3 * bw_sim_stats(sim)->divergence_before);
    float solid[NZ][NY][NX];
    assert_ok(bw_sim_read(sim, BW_FIELD_SOLID, &solid[0][0][0], &error));
    assert_true(solid[NZ / 2][11][NX / 2] == 1 && solid[NZ / 2][7][NX / 2] == 0);

    scene = *bw_sim_scene(sim);
    scene.domain.resolution++;
    assert_false(bw_sim_accepts(sim, &scene));
    assert_int_equal(bw_sim_edit(sim, &scene, &error), BW_ERROR_INPUT);
    assert_ok(bw_sim_advance(sim, &error));
    bw_sim_destroy(sim);
}

static void slice_shows_the_top_of_its_scale_in_a_solid(void **) {
    bw_error error;
    bw_sim *sim = create("cpu,cpu,cpu", BW_WALL_SLIP);
    bw_scene scene = *bw_sim_scene(sim);
    scene.camera = (bw_camera){{0, 0.8, 3}, {0, 0.8, 0}, true, true, 15, false};
    assert_ok(bw_sim_edit(sim, &scene, &error));
    bw_renderer *renderer;
    uint8_t pixels[9][9][4];
    assert_ok(bw_renderer_create(sim, &renderer, &error));
    assert_ok(bw_renderer_set_view(renderer, &(bw_view){{9, 9}, BW_SHOW_SOLIDS, true, 2, 0.5, 0, false}, &error));
    assert_ok(bw_render(renderer, &pixels[0][0][0], &error));
    double ends[2];
    bw_renderer_scale(renderer, &ends[0], &ends[1]);
    assert_true(ends[0] == 0 && ends[1] == 1);
    for (int end = 0; end < 2; end++) {
        float color[3];
        bw_scale_color(BW_SHOW_SOLIDS, end, color);
        for (int k = 0; k < 3; k++)
            assert_true(fabsf(pixels[4 * end][4 * end][k] - 255 * color[k]) <= 1);
    }
    bw_renderer_destroy(renderer);
    bw_sim_destroy(sim);
}

/* `copy` moves one value between the host and the two devices. */
static void check_mapping(const char *devices, void (*copy)(float *to, const float *from)) {
    bw_error error;
    bw_sim *sims[] = {create(devices, BW_WALL_PERIODIC), create("cpu", BW_WALL_PERIODIC)};
    float values[2][MOST_VALUES] = {0};
    for (int k = 0; k < 2; k++)
        assert_ok(bw_sim_advance(sims[k], &error));
    for (bw_field field = BW_FIELD_U; field <= BW_FIELD_W; field++) {
        int n[3], i = 0;
        bw_field_extent(&bw_sim_plan(sims[0])->grid, field, n);
        assert_ok(bw_sim_read(sims[1], field, values[1], &error));
        bw_mapping m[2];
        for (int slab = 0; slab < 2; slab++)
            assert_ok(bw_sim_map(sims[0], field, slab, &m[slab], &error));
        for (int slab = 0; slab < 2; slab++)
            for (; i < n[0] * n[1] * (m[slab].first + m[slab].planes); i++) {
                float *own = m[slab].values + i % n[0] + i / n[0] % n[1] * m[slab].row +
                             (i / n[0] / n[1] - m[slab].first) * m[slab].plane;
                copy(&values[0][i], own);
                assert_true(values[0][i] == values[1][i]);
                values[1][i] = values[1][i] / 2 + (float)(i % 3);
                copy(own, &values[1][i]);
            }
        assert_int_equal(i, n[0] * n[1] * n[2]);
        assert_ok(bw_sim_changed(sims[0], field, &error));
        assert_ok(bw_sim_write(sims[1], field, values[1], &error));
    }
    assert_int_equal(bw_sim_map(sims[0], BW_FIELD_U, 2, &(bw_mapping){0}, &error), BW_ERROR_INPUT);
    assert_int_equal(bw_sim_map(sims[0], BW_FIELD_SOLID, 0, &(bw_mapping){0}, &error), BW_ERROR_INPUT);
    for (int k = 0; k < 2; k++) {
        assert_ok(bw_sim_advance(sims[k], &error));
        assert_ok(bw_sim_read(sims[k], BW_FIELD_W, values[k], &error));
        bw_sim_destroy(sims[k]);
    }
    assert_memory_equal(values[0], values[1], sizeof(float) * NX * NY * (NZ + 1));
}

static void copy_on_host(float *to, const float *from) { *to = *from; }

static void mapped_fields_are_the_simulations_own(void **) { check_mapping("cpu,cpu", copy_on_host); }

#ifdef BW_TEST_CUDA
static void copy_by_cuda(float *to, const float *from) {
    assert_int_equal(cudaMemcpy(to, from, sizeof *to, cudaMemcpyDefault), cudaSuccess);
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
}

static void mapped_fields_are_cuda_pointers(void **) {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0)
        skip();
    check_mapping("cuda:0,cuda:0", copy_by_cuda);
}
#endif

typedef struct Shot {
    bw_sim *sim;
    bw_error error;
    uint8_t pixels[4 * WIDTH * HEIGHT];
    float density[MOST_VALUES];
} Shot;

static void *shoot(void *argument) {
    Shot *s = argument;
    bw_renderer *renderer = nullptr;
    for (int frame = 0; frame < 8 && bw_sim_advance(s->sim, &s->error) == BW_OK;)
        frame++;
    if (bw_renderer_create(s->sim, &renderer, &s->error) == BW_OK && bw_render(renderer, s->pixels, &s->error) == BW_OK)
        bw_sim_read(s->sim, BW_FIELD_DENSITY, s->density, &s->error);
    bw_renderer_destroy(renderer);
    bw_sim_destroy(s->sim);
    return nullptr;
}

static void simulations_on_two_threads_keep_apart(void **) {
    static Shot alone[2], together[2];
    pthread_t threads[2];
    for (int k = 0; k < 2; k++) {
        alone[k].sim = create(nullptr, k);
        together[k].sim = create(nullptr, k);
        shoot(&alone[k]);
    }
    for (int k = 0; k < 2; k++)
        assert_int_equal(pthread_create(&threads[k], nullptr, shoot, &together[k]), 0);
    for (int k = 0; k < 2; k++) {
        pthread_join(threads[k], nullptr);
        assert_string_equal(together[k].error.message, "");
        assert_memory_equal(alone[k].pixels, together[k].pixels, sizeof alone->pixels);
        assert_memory_equal(alone[k].density, together[k].density, sizeof alone->density);
    }
    assert_memory_not_equal(alone[0].density, alone[1].density, sizeof alone->density);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mapped_fields_are_the_simulations_own),
#ifdef BW_TEST_CUDA
        cmocka_unit_test(mapped_fields_are_cuda_pointers),
#endif
        cmocka_unit_test(simulations_on_two_threads_keep_apart),
        cmocka_unit_test(slabs_give_the_same_bits),
        cmocka_unit_test(restored_simulation_goes_on_alike),
        cmocka_unit_test(written_fields_read_back_outside_solids),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(staged_picture_is_the_direct_one),
        cmocka_unit_test(pairs_give_the_same_bits_as_frames),
        cmocka_unit_test(edits_act_on_a_running_simulation),
        cmocka_unit_test(slice_shows_the_top_of_its_scale_in_a_solid),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

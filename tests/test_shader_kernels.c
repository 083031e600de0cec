/* Each kernel on the device that the argument names, against the CPU. A simulation runs, and launches of it are
 * repeated on both, from the same inputs. The linker routes launches through here. */
#include <math.h>
#include <stdint.h>

#include "glsl/kernels.h"
#include "render/renderer.h"
#include "tests/test_script.h"

/* Of the largest value that a launch reads or writes. */
static const double solver_tolerance = 1e-5, picture_tolerance = 1e-3;

#define assert_ok(call) assert_string_equal((call) == BW_OK ? "" : error.message, "")

static bw_device *devices[2]; /* the CPU, and that */
static const bw_call *current_call;
static unsigned launches[BW_SET_COUNT][BW_MAX_ENTRIES];
static double worst[BW_SET_COUNT];

typedef struct Outcome {
    void *fields[BW_MAX_FIELDS];
    bw_tally tally;
} Outcome;

static size_t bytes_of(const bw_array *array) { return (size_t)bw_layout_size(array->layout, 0) * array->element; }

static Outcome repeat_on(bw_device *device, bw_launch launch) {
    const bw_backend *backend = device->backend;
    Outcome outcome = {0};
    for (int k = 0; k < launch.field_count; k++) {
        const bw_array *array = current_call->uses[k].array;
        if (!array || !array->layout)
            continue;
        size_t start = bw_layout_start(array->layout) * array->element;
        bw_address copy = {backend->allocate(device, bytes_of(array)), 0};
        backend->upload(device, BW_MAIN, copy, (char *)bw_pointer(array->at[0]) - start, bytes_of(array));
        launch.fields[k] = (bw_address){copy.buffer, start};
        outcome.fields[k] = malloc(bytes_of(array) + 1);
    }
    backend->launch(device, &launch);
    for (int k = 0; k < launch.field_count; k++)
        if (outcome.fields[k]) {
            backend->download(device, BW_MAIN, outcome.fields[k], (bw_address){launch.fields[k].buffer, 0},
                              bytes_of(current_call->uses[k].array));
            backend->release(device, launch.fields[k].buffer);
        }
    backend->collect(device, &outcome.tally);
    assert_string_equal(device->error.message, "");
    return outcome;
}

static bool is_one_of(const char *name, const char *names) {
    char word[32];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(names, word);
}

static double largest_value(const Outcome *outcome) {
    double largest = 0;
    for (int k = 0; k < current_call->use_count; k++) {
        const bw_array *array = current_call->uses[k].array;
        bool counts = current_call->set == BW_SET_sim || current_call->uses[k].access == BW_WRITE;
        for (size_t i = 0; outcome->fields[k] && counts && array->element >= 4 && i < bytes_of(array) / 4; i++)
            largest = fmax(largest, fabsf(((float *)outcome->fields[k])[i]));
    }
    return largest;
}

static void compare_field(const void *cpu, const void *shader, size_t bytes, double scale) {
    const char *name = current_call->name;
    if (is_one_of(name, " solidify mark_fates rank_fates classify mark_faces merge_faces weigh_faces wrap unpack "
                        "find_smoke spread list_fluid ")) {
        assert_memory_equal(cpu, shader, bytes);
    } else if (is_one_of(name, " develop ")) {
        for (size_t i = 0; i < bytes; i++)
            assert_in_range(abs(((uint8_t *)cpu)[i] - ((uint8_t *)shader)[i]), 0, 1);
    } else {
        double tolerance = current_call->set == BW_SET_sim ? solver_tolerance : picture_tolerance;
        for (size_t i = 0; i < bytes / 4; i++) {
            float p = ((float *)cpu)[i], q = ((float *)shader)[i];
            if (!(fabsf(p - q) <= tolerance * scale))
                fail_msg("%s %d gives %g on the CPU and %g as a shader, at word %zu", name, current_call->variant, p, q,
                         i);
            worst[current_call->set] = fmax(worst[current_call->set], fabsf(p - q) / scale);
        }
    }
}

static void compare(const bw_launch *launch) {
    Outcome cpu = repeat_on(devices[0], *launch), shader = repeat_on(devices[1], *launch);
    double scale = largest_value(&cpu);
    for (int k = 0; k < launch->field_count; k++) {
        if (cpu.fields[k] && current_call->uses[k].access == BW_WRITE)
            compare_field(cpu.fields[k], shader.fields[k], bytes_of(current_call->uses[k].array), scale);
        free(cpu.fields[k]);
        free(shader.fields[k]);
    }
    for (int slot = 0; slot < TALLY_SLOTS; slot++) {
        double p = bw_tally_value(&cpu.tally, slot), q = bw_tally_value(&shader.tally, slot);
        if (!(fabs(p - q) <= 1e-3 * fabs(p) + solver_tolerance * scale * fmax(scale, 1)))
            fail_msg("%s reports %g on the CPU and %g as a shader, in slot %d", current_call->name, p, q, slot);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage): the linker's names */
void __real_bw_team_launch(bw_team *team, const bw_call *call, const bw_box *box);
void __real_bw_driver_execute(bw_driver *driver, const bw_command *command);

void __wrap_bw_team_launch(bw_team *team, const bw_call *call, const bw_box *box) {
    const bw_call *outer = current_call;
    current_call = call;
    __real_bw_team_launch(team, call, box);
    current_call = outer;
}

/* Every third launch of a kernel at first, and then ever fewer. */
void __wrap_bw_driver_execute(bw_driver *driver, const bw_command *command) {
    if (command->type == BW_LAUNCH) {
        unsigned count = launches[command->launch.set][command->launch.entry]++;
        if (count < 3 || count % (3 + count / 8) == 0)
            compare(&command->launch);
    }
    __real_bw_driver_execute(driver, command);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage) */

static void read_and_render(bw_sim *sim) {
    static float values[32 * 32 * 32];
    static uint8_t pixels[4 * 48 * 32];
    for (bw_field field = 0; field < BW_FIELD_COUNT; field++)
        assert_ok(bw_sim_read(sim, field, values, &error));
    bw_renderer *renderer;
    assert_ok(bw_renderer_create(sim, &renderer, &error));
    for (bw_quantity quantity = 0; quantity < BW_SHOW_COUNT; quantity++) {
        bw_view view = {{48, 32}, quantity, .slice = quantity % 2 == 1, .axis = 2, .position = 0.5};
        assert_ok(bw_renderer_set_view(renderer, &view, &error));
        assert_ok(bw_render(renderer, pixels, &error));
    }
    assert_ok(bw_renderer_set_view(renderer, &(bw_view){.size = {48, 32}}, &error));
    for (bw_pass pass = 0; pass < BW_PASS_COUNT; pass++)
        assert_ok(bw_render_pass(renderer, pass, values, &error));
    assert_ok(bw_read_kept(sim, BW_FIELD_PRESSURE, values, &error));
    assert_ok(bw_write_kept(sim, BW_FIELD_PRESSURE, values, &error));
    /* Only a far larger grid would launch this variant by itself. */
    bw_shrink(&sim->team, 2, bw_box_with(bw_box_cells(&renderer->pyramid[1].layout), &sim->layout),
              (shrink_Args){1, 2, 0.5f, {{99, 99, 99}, {1, 1, 1}, {1, 1, 1}}},
              (shrink_Fields){&renderer->pyramid[1].array, sim->density});
    bw_copy(&sim->team, 0, bw_box_runs(&sim->layout), (copy_Args){0}, (copy_Fields){sim->temperature, sim->density});
    bw_renderer_destroy(renderer);
}

static const char plain[] =
    "return { domain = { size = {0.84, 1, 0.72}, resolution = 25 },"
    "  fluid = { weight = 0.5, fade = 0.5, cooling = 0.5 },"
    "  emitters = { { shape = sphere(0.13), position = {0.01, 0.25, 0.02}, density = 9, temperature = 300,"
    "                 velocity = {0.4, 2, -0.7} } },"
    "  colliders = { { position = {0, 0.53, 0} },"
    "                { shape = box{0.3, 0.07, 0.2}, position = {0.1, 0.75, 0}, rotation = {10, 20, 30} } },"
    "  lights = { sun{}, sun{ direction = {0.2, -1, 0.3} }, sun{ direction = {-0.3, -0.2, 1} } } }";

static const char effects[] =
    "local corners = { {0, 0, 0}, {0.31, 0.02, 0}, {0.03, 0.27, 0.01}, {0.02, 0.04, 0.29} }"
    "local wedge = mesh{ vertices = corners, faces = { {1, 2, 3}, {1, 2, 4}, {1, 3, 4}, {2, 3, 4} } }"
    "return { domain = { size = {0.84, 1, 0.72}, resolution = 25,"
    "                    walls = { all = 'stick', left = { velocity = {0.3, 0.1, 0}, temperature = 30 } } },"
    "  fluid = { viscosity = 0.01, conduction = 0.01 },"
    "  emitters = { { shape = wedge, position = {-0.11, 0.1, -0.1}, fuel = 9, density = 5, temperature = 900,"
    "                 noise = 0.5, color = {1, 0.5, 0.2} },"
    "               { shape = points(corners, 0.07), position = {-0.3, 0.5, -0.1}, density = 9 } },"
    "  colliders = { { shape = wedge, filled = true, position = function(t) return {0.013 + t, 0.53, -0.11} end },"
    "                { shape = torus(0.12, 0.05), position = {-0.2, 0.81, 0.1} } },"
    "  forces = { wind{ shape = sphere(0.3) }, turbulence{}, vortex{}, attractor{}, blast{ strength = 0.2 } },"
    "  lights = { sun{}, spot{ position = {0.1, 1.3, 0.2} } }, look = { bloom = 0.1 } }";

static void simulate(const bw_scene *scene, int frames) {
    bw_sim *sim;
    assert_ok(bw_sim_create(scene, &(bw_sim_options){.devices = "cpu", .threads = 1}, &sim, &error));
    for (int frame = 0; frame < frames; frame++)
        assert_ok(bw_sim_advance(sim, &error));
    read_and_render(sim);
    bw_sim_destroy(sim);
}

static void every_kernel_agrees(void **state) {
    const char *names[] = {"cpu", *state};
    for (int k = 0; k < 2; k++) {
        bw_device_choice choices[BW_MAX_SLABS];
        int count;
        assert_ok(bw_choose_devices(names[k], choices, &count, &error));
        assert_ok(choices->backend->open(*choices, &devices[k], &error));
    }
    simulate(LOAD(plain, "fluid.vorticity=3"), 8);
    simulate(LOAD(plain, "domain.walls.all=periodic"), 8);
    simulate(LOAD(plain, "camera.orthographic=true"), 1);
    simulate(LOAD(effects), 3);
    const bw_shader *kernel;
    for (bw_kernel_set set = 0; set < BW_SET_COUNT; set++)
        for (int entry = 0; (kernel = bw_shader_at(set, entry)); entry++)
            if (launches[set][entry] == 0)
                fail_msg("%s %d was never launched", kernel->name, kernel->variant);
    print_message("largest differences: %.2g in the solver, %.2g in the renderer\n", worst[BW_SET_sim],
                  worst[BW_SET_render]);
    for (int k = 0; k < 2; k++)
        devices[k]->backend->close(devices[k]);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(every_kernel_agrees, count > 1 ? arguments[1] : "gl")};
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}

/* Functions of time and position, keys, and their random numbers. */
#include "test_script.h"

/* A copy with its own emitters, as a simulation has. */
static bw_scene copy;
static bw_emitter emitters[2];

static bw_status animate(double time) {
    copy = *bw_script_scene(script);
    for (int i = 0; i < copy.emitter_count; i++)
        emitters[i] = copy.emitters[i];
    copy.emitters = emitters;
    copy.fluid.weight = 123;
    return copy.animate(copy.user, time, &copy, &error);
}

static bw_status sample(bw_field field, double x, int count, float *values) {
    const bw_scene *scene = bw_script_scene(script);
    return scene->sample(scene->user, field, (double[]){x, 2, 3}, 0.5, count, values, &error);
}

TEST(animation_writes_only_what_moves_and_only_in_the_copy) {
    const bw_scene *scene =
        LOAD("local function after(t) return 1 + t end\n"
             "return { emitters = { { shape = box{1, after, 3} }, { shape = sphere(after), temperature = after,"
             "                        position = function(t) return {t, 2 * t, 3 * t} end } },"
             "  fluid = { fade = after }, camera = { position = keys{ {0, {0, 0, 4}}, {4, {8, 0, 4}} } },"
             "  lights = { sun{ color = after } }, look = { sky = keys{ {0, 0}, {4, 1} } } }");
    assert_true(scene->emitters[1].body.radius == 1 && scene->emitters[1].has_temperature);
    assert_int_equal(animate(2), BW_OK);
    assert_vector(emitters[0].body.sides, 1, 3, 3);
    assert_vector(emitters[1].body.position, 2, 4, 6);
    assert_true(emitters[1].body.radius == 3 && emitters[1].temperature == 3 && copy.fluid.fade == 3);
    assert_vector(copy.camera.position, 4, 0, 4);
    assert_vector(copy.lights[0].color, 3, 3, 3);
    assert_vector(copy.look.sky, 0.5, 0.5, 0.5);
    assert_true(copy.fluid.weight == 123 && scene->fluid.fade == 1 && scene->emitters[1].body.radius == 1);
}

TEST(keys_are_linear_and_held_at_the_ends) {
    LOAD("local k = keys{ {1, 10}, {3, 20}, {4, 0}, {8, 2} }\n"
         "assert(keys{ {0, {0, 0, 0}}, {2, {2, 4, 6}} }(1)[3] == 3)\n"
         "return { fluid = { fade = k, cooling = function(t) return k(t) end } }");
    const double expected[][2] = {{0, 10}, {1, 10}, {2, 15}, {3, 20}, {3.25, 15}, {6, 1}, {8, 2}, {99, 2}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        assert_int_equal(animate(expected[i][0]), BW_OK);
        assert_true(copy.fluid.fade == expected[i][1] && copy.fluid.cooling == expected[i][1]);
    }
    REFUSED("at least one key", "keys{}");
    REFUSED("keys[1] must be {time, value}", "keys{0, 1}");
    REFUSED("all numbers or all vectors", "keys{ {0, 1}, {1, {1, 2, 3}} }");
    REFUSED("must be a finite number, not nan", "keys{ {0/0, 1} }");
    REFUSED("each key of camera.target must have a list of 3", "return { camera = { target = keys{ {0, 1} } } }");
    REFUSED("time.fps cannot change with time", "return { time = { fps = keys{ {0, 1} } } }");
    REFUSED("a function of (x, y, z)", "return { initial = { density = keys{ {0, 1} } } }");
}

TEST(a_failure_in_mid_run_names_line_path_and_time) {
    LOAD("return { emitters = { { density = function(t)\n"
         "  if t == 1 then error('no more') elseif t == 2 then return 'x' end\n"
         "  while t == 3 do end\n"
         "  return 1 end } } }");
    assert_message(animate(1), ".lua:2: no more (in emitters[1].density at time 1)");
    assert_message(animate(2), "must return a number, not the string \"x\" (in emitters[1].density at time 2)");
    assert_message(animate(3), ".lua:3: the script passed its limit of 10 million instructions");
    assert_int_equal(animate(4), BW_OK);
}

TEST(each_call_has_its_own_allowance) {
    float values[6];
    LOAD("return { initial = { density = function() for i = 1, 2000000 do end return 1 end } }");
    assert_int_equal(sample(BW_FIELD_DENSITY, 0, 6, values), BW_OK);
}

TEST(initial_fields_are_sampled_along_rows) {
    const char *text = "return { initial = { density = function(x) return x end, temperature = 4,"
                       "                     velocity = function(x, y, z) return {x, y / x, z} end } }";
    const bw_scene *scene = LOAD(text);
    unsigned velocity = 1 << BW_FIELD_U | 1 << BW_FIELD_V | 1 << BW_FIELD_W;
    assert_int_equal(scene->initial.varying, 1 << BW_FIELD_DENSITY | velocity);
    assert_null(scene->animate);
    float values[3];
    assert_int_equal(sample(BW_FIELD_DENSITY, 1, 3, values), BW_OK);
    assert_true(values[0] == 1 && values[1] == 1.5F && values[2] == 2);
    assert_int_equal(sample(BW_FIELD_V, 0.5, 2, values), BW_OK);
    assert_true(values[0] == 4 && values[1] == 2);
    assert_message(sample(BW_FIELD_V, -1, 3, values), "not inf (in initial.velocity at position {0, 2, 3})");
    assert_message(sample(BW_FIELD_DENSITY, -1, 3, values), "not -1 (in initial.density at position {-1, 2, 3})");
    assert_int_equal(LOAD(text, "initial.density=2")->initial.varying, velocity);

    scene = LOAD("return { initial = { velocity = {1, 0, function(x, y, z) return z end} } }");
    assert_true(scene->initial.varying == 1 << BW_FIELD_W && scene->initial.velocity[0] == 1);
    assert_int_equal(sample(BW_FIELD_W, 0, 1, values), BW_OK);
    assert_true(values[0] == 3);
}

TEST(the_file_draws_from_its_own_seed) {
    const char *unseeded = "return { fluid = { fade = math.random() } }";
    double first = LOAD(unseeded)->fluid.fade;
    assert_true(LOAD(unseeded)->fluid.fade == first);
    double other = LOAD(unseeded, "seed=2")->fluid.fade;
    assert_true(other != first);
    assert_true(LOAD("return { fluid = { fade = math.random() }, seed = 2 }")->fluid.fade == other);
    assert_true(LOAD("return { fluid = { fade = math.random() }, seed = param('s', 5) }", "s=2")->fluid.fade == other);
    REFUSED("seed cannot come from math.random", "return { seed = math.random(1 << 40) }");
    LOAD("local seen = {} for i = 1, 6000 do local n = math.random(-1, 1) seen[n] = (seen[n] or 0) + 1 end\n"
         "for n, count in pairs(seen) do assert(n >= -1 and n <= 1 and math.abs(count - 2000) < 200) end\n"
         "assert(math.random(1) == 1 and math.random(math.mininteger, math.maxinteger)) return {}");
}

TEST(callbacks_draw_from_seed_path_and_arguments) {
    const char *text = "local function noise() return math.random() end\n"
                       "return { emitters = { { density = noise }, { density = noise } },"
                       "         initial = { density = noise } }";
    LOAD(text);
    animate(1);
    double at_one = emitters[1].density;
    assert_true(emitters[0].density != at_one);
    animate(2);
    assert_true(emitters[1].density != at_one);
    LOAD(text, "emitters.1.density=0");
    animate(1);
    assert_true(emitters[1].density == at_one);

    float row[3];
    float alone;
    sample(BW_FIELD_DENSITY, 0, 3, row);
    sample(BW_FIELD_DENSITY, 1, 1, &alone);
    assert_true(row[2] == alone && row[1] != alone);

    LOAD(text, "seed=2");
    animate(1);
    assert_true(emitters[1].density != at_one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(animation_writes_only_what_moves_and_only_in_the_copy),
        cmocka_unit_test(keys_are_linear_and_held_at_the_ends),
        cmocka_unit_test(a_failure_in_mid_run_names_line_path_and_time),
        cmocka_unit_test(each_call_has_its_own_allowance),
        cmocka_unit_test(initial_fields_are_sampled_along_rows),
        cmocka_unit_test(the_file_draws_from_its_own_seed),
        cmocka_unit_test(callbacks_draw_from_seed_path_and_arguments),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}

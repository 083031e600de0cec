/* Scene files: keys, params, settings and the messages about them. */
#include "test_script.h"

#include <math.h>

TEST(an_empty_table_is_the_default_scene) {
    const bw_scene *scene = LOAD("return {}");
    bw_scene defaults = bw_default_scene();
    assert_int_equal(scene->seed, defaults.seed);
    assert_int_equal(scene->domain.resolution, defaults.domain.resolution);
    assert_memory_equal(scene->domain.walls, defaults.domain.walls, sizeof defaults.domain.walls);
    assert_memory_equal(&scene->fluid, &defaults.fluid, sizeof defaults.fluid);
    assert_int_equal(scene->light_count, 1);
    assert_memory_equal(scene->lights, defaults.lights, offsetof(bw_light, type)); /* padding follows */
    assert_true(scene->look.opacity == defaults.look.opacity);
    assert_true(!scene->animate && !scene->sample && !scene->initial.varying && !scene->emitter_count);
}

TEST(every_setting_lands_in_its_member) {
    const bw_scene *scene =
        LOAD("return { seed = -7,"
             "  domain = { size = {2, 3, 4}, origin = {5, 6, 7}, resolution = 40.0,"
             "             walls = { all = 'slip', top = 'open', back = 'periodic', front = 'periodic' } },"
             "  time = { fps = 30, frames = 9, cfl = 3 },"
             "  fluid = { buoyancy = 1, weight = 2, fade = 3, cooling = 4, vorticity = 5, tolerance = 0.25 },"
             "  initial = { density = 1, temperature = -2, velocity = {3, 4, 5} },"
             "  camera = { position = {1, 2, 3}, target = {4, 5, 6}, fov = 50 },"
             "  look = { background = 0.5, ground = false, ground_color = {0, 0.5, 1}, sky = 2, color = 0.25,"
             "           opacity = 7, anisotropy = -0.5, bounce = 0.125, exposure = -1 },"
             "  output = { size = {64, 48}, formats = {'npy', 'png'}, fields = {'pressure', 'open_w'} } }");
    assert_true(scene->seed == -7 && scene->domain.has_origin && scene->domain.resolution == 40);
    assert_vector(scene->domain.size, 2, 3, 4);
    assert_vector(scene->domain.origin, 5, 6, 7);
    bw_wall walls[6] = {BW_WALL_SLIP, BW_WALL_SLIP, BW_WALL_SLIP, BW_WALL_OPEN, BW_WALL_PERIODIC, BW_WALL_PERIODIC};
    assert_memory_equal(scene->domain.walls, walls, sizeof walls);
    assert_true(scene->time.fps == 30 && scene->time.frames == 9 && scene->time.cfl == 3);
    bw_fluid fluid = {.buoyancy = 1, .weight = 2, .fade = 3, .cooling = 4, .vorticity = 5, .tolerance = 0.25};
    assert_memory_equal(&scene->fluid, &fluid, sizeof fluid);
    assert_true(scene->initial.density == 1 && scene->initial.temperature == -2);
    assert_vector(scene->initial.velocity, 3, 4, 5);
    assert_true(scene->camera.has_position && scene->camera.has_target && scene->camera.fov == 50);
    assert_vector(scene->camera.position, 1, 2, 3);
    assert_vector(scene->camera.target, 4, 5, 6);
    const bw_look *look = &scene->look;
    assert_true(!look->transparent && !look->ground && look->opacity == 7 && look->anisotropy == -0.5);
    assert_true(look->bounce == 0.125 && look->exposure == -1);
    assert_vector(look->background, 0.5, 0.5, 0.5);
    assert_vector(look->ground_color, 0, 0.5, 1);
    assert_vector(look->sky, 2, 2, 2);
    assert_vector(look->color, 0.25, 0.25, 0.25);
    assert_true(scene->output.size[0] == 64 && scene->output.size[1] == 48);
    assert_int_equal(scene->output.formats, BW_FORMAT_PNG | BW_FORMAT_NPY);
    assert_int_equal(scene->output.fields, 1 << BW_FIELD_PRESSURE | 1 << BW_FIELD_OPEN_W);
}

TEST(objects_and_lights_are_read) {
    const bw_scene *scene =
        LOAD("return { emitters = { { shape = box{1, 2, 3}, position = {4, 5, 6}, rotation = {7, 8, 9}, scale = 2,"
             "                        density = 3, temperature = 0, velocity = {0, 1, 0}, start = 1, stop = 2 }, {} },"
             "  colliders = { { shape = sphere(0.5), color = 1, visible = false } },"
             "  lights = { sun(), sun{ direction = {0, -1, 0}, color = {1, 0, 0}, intensity = 9 } } }");
    assert_true(scene->emitter_count == 2 && scene->collider_count == 1 && scene->light_count == 2);
    const bw_emitter *emitter = scene->emitters;
    assert_true(emitter->body.shape == BW_SHAPE_BOX && emitter->body.scale == 2 && emitter->density == 3);
    assert_true(emitter->has_temperature && emitter->has_velocity && emitter->start == 1 && emitter->stop == 2);
    assert_vector(emitter->body.sides, 1, 2, 3);
    assert_vector(emitter->body.position, 4, 5, 6);
    assert_vector(emitter->body.rotation, 7, 8, 9);
    assert_vector(emitter->velocity, 0, 1, 0);
    assert_true(!emitter[1].has_temperature && !emitter[1].has_velocity && isinf(emitter[1].stop));
    assert_true(emitter[1].body.radius == bw_default_emitter().body.radius);
    assert_true(scene->colliders->body.radius == 0.5 && !scene->colliders->visible);
    assert_vector(scene->colliders->color, 1, 1, 1);
    assert_true(scene->lights[0].intensity == bw_default_light(BW_LIGHT_SUN).intensity &&
                scene->lights[1].intensity == 9);
    assert_vector(scene->lights[1].direction, 0, -1, 0);
    assert_vector(scene->lights[1].color, 1, 0, 0);
    assert_int_equal(LOAD("return { lights = {} }")->light_count, 0);
}

TEST(misspellings_name_the_nearest) {
    REFUSED("unknown key fluid.vorticty; did you mean fluid.vorticity?", "return { fluid = { vorticty = 1 } }");
    REFUSED("emitters[2].denstiy; did you mean emitters[2].density?", "return { emitters = { {}, {denstiy = 1} } }");
    REFUSED("did you mean lights[1].color?", "return { lights = { sun{ colour = 1 } } }");
    REFUSED("did you mean emitters?", "return { Emitter = {} }");
    REFUSED("did you mean domain.resolution?", "return { resolution = 64 }");
    REFUSED("did you mean sphere?", "return { emitters = { { shape = shpere(1) } } }");
    REFUSED("domain.walls.top must be one of \"open\", \"slip\"", "return { domain = { walls = { top = 'opne' } } }");
    REFUSED("output.fields[1] must be one of", "return { output = { fields = {'presure'} } }");
    REFUSED("output.formats[2]: format \"jpg\" is unknown", "return { output = { formats = {'png', 'jpg'} } }");
}

TEST(wrong_types_name_the_path) {
    REFUSED("fluid.fade must be a number, not the string \"2\"", "return { fluid = { fade = '2' } }");
    REFUSED("domain.size must be a list of 3 numbers, not a list of 2", "return { domain = { size = {1, 2} } }");
    REFUSED("domain.size must be a list of 3 numbers", "return { domain = { size = {x = 1, y = 1, z = 1} } }");
    REFUSED("domain.size[2] must be a number", "return { domain = { size = {1, true, 1} } }");
    REFUSED("domain.resolution must be a whole number, not 64.5", "return { domain = { resolution = 64.5 } }");
    REFUSED("domain.resolution is far out of range", "return { domain = { resolution = (1 << 32) + 64 } }");
    REFUSED("look.ground must be true or false", "return { look = { ground = 0 } }");
    REFUSED("look.background must be \"transparent\" or", "return { look = { background = 'black' } }");
    REFUSED("emitters must be a list, but has the key", "return { emitters = { density = 1 } }");
    REFUSED("emitters[2] is nil", "return { emitters = { {}, nil, {} } }");
    REFUSED("emitters[1] must be a table of keys, not sphere", "return { emitters = { sphere(1) } }");
    REFUSED("emitters[1].shape must be a shape", "return { emitters = { { shape = 'sphere' } } }");
    REFUSED("box takes one list", "return { emitters = { { shape = box(1, 2, 3) } } }");
    REFUSED("sphere takes one radius", "return { emitters = { { shape = sphere() } } }");
    REFUSED("lights[1] must be sun{...}", "return { lights = { {} } }");
    REFUSED("decimal comma", "return { fluid = { fade = 0,5 } }");
    REFUSED("must return a table", "local scene = {}");
    REFUSED("at most 4096", "local e = {} for i = 1, 4097 do e[i] = {} end return { emitters = e }");
}

TEST(lua_errors_keep_file_and_line) {
    REFUSED("time.lua:2: unexpected symbol", "return {\n seed = = 1 }");
    REFUSED("time.lua:3: attempt to perform arithmetic", "\n\nreturn { seed = {} + 1 }");
    REFUSED("time.lua:2: plain", "\nerror('plain', 0)");
    REFUSED("time.lua:2: the script raised a table", "\nerror({})");
    REFUSED("time.lua:2: keys must have increasing times", "\nlocal k = keys{ {1, 0}, {1, 2} }");
}

static const char *const with_params =
    "local heat = param('heat', 200, { min = 0, max = 1000 })\n"
    "local lit, wall, at = param('lit', true), param('wall', 'open'), param('at', {0, 1, 0})\n"
    "return { domain = { walls = { top = wall } }, look = { ground = lit },"
    "         emitters = { { temperature = heat, position = at } } }";

TEST(params_take_settings) {
    assert_true(LOAD(with_params)->emitters->temperature == 200);
    const bw_scene *scene = LOAD(with_params, "heat=1", "heat=3e2", "lit=false", "wall=slip", "at=1,2,0.5");
    assert_true(scene->emitters->temperature == 300 && !scene->look.ground && scene->domain.walls[3] == BW_WALL_SLIP);
    assert_vector(scene->emitters->body.position, 1, 2, 0.5);

    int count;
    const bw_param *params = bw_script_params(script, &count);
    assert_int_equal(count, 4);
    assert_string_equal(params[0].name, "heat");
    assert_true(params[0].value[0] == 300 && params[0].min == 0 && params[0].max == 1000);
    assert_true(params[1].type == BW_PARAM_BOOLEAN && params[1].value[0] == 0);
    assert_string_equal(params[2].text, "slip");
    assert_true(params[3].type == BW_PARAM_VECTOR && isinf(params[3].max));
    assert_vector(params[3].value, 1, 2, 0.5);

    REFUSED("at most its max of 1000, not 1001 (in the setting heat=1001)", with_params, "heat=1001");
    REFUSED("must be a number", with_params, "heat=100+100");
    REFUSED("decimal comma", with_params, "heat=2,5");
    REFUSED("must be true or false", with_params, "lit=maybe");
    REFUSED("did you mean heat?", with_params, "haet=1");
    REFUSED("declared twice", "param('a', 1) param('a', 2)");
    REFUSED("unknown key maximum", "param('a', 1, { maximum = 2 })");
    REFUSED("param cannot be called", "return { fluid = { fade = function() return param('a', 1) end } }");
}

TEST(settings_reach_any_path) {
    const char *text = "local e = { shape = sphere(1), density = keys{ {0, 5} } }\n"
                       "return { emitters = {e, e}, domain = { resolution = 1, walls = { top = 'open' } } }";
    const bw_scene *scene =
        LOAD(text, "domain.resolution=64", "fluid.vorticity=1", "fluid.vorticity = 2", "output.size=640,360",
             "output.formats=png,npy", "emitters.1.density=3", "emitters[2].density=4", "emitters[2].shape.radius=0.5",
             "emitters.1.position.2=7", "emitters.1.velocity={1, 2, 3}", "domain.walls.all=slip",
             "look.background=transparent", "lights.1.color=0.5", "seed=9007199254740993");
    assert_true(scene->domain.resolution == 64 && scene->fluid.vorticity == 2 && scene->seed == 9007199254740993);
    assert_true(scene->output.size[0] == 640 && scene->output.size[1] == 360);
    assert_int_equal(scene->output.formats, BW_FORMAT_PNG | BW_FORMAT_NPY);
    assert_true(scene->emitters[0].density == 3 && scene->emitters[1].density == 4 && !scene->animate);
    assert_true(scene->emitters[0].body.radius == 1 && scene->emitters[1].body.radius == 0.5);
    assert_vector(scene->emitters[0].body.position, 0, 7, 0);
    assert_true(scene->emitters[0].has_velocity && !scene->emitters[1].has_velocity);
    assert_true(scene->domain.walls[3] == BW_WALL_SLIP && scene->look.transparent);
    assert_vector(scene->lights[0].color, 0.5, 0.5, 0.5);

    scene = LOAD("return { look = { background = 'transparent' }, emitters = { { density = keys{ {0, 5} } } } }",
                 "output.size={8,4}", "output.formats=none", "look.background=0", "emitters={}");
    assert_true(scene->output.size[1] == 4 && !scene->output.formats && !scene->look.transparent);
    assert_true(scene->emitter_count == 0 && !scene->animate);
}

TEST(bad_settings_are_explained) {
    REFUSED("did you mean fluid.vorticity? (in the setting fluid.vorticty=2)", "return {}", "fluid.vorticty=2");
    REFUSED("did you mean fluid.vorticity?", "return {}", "vorticity=2");
    REFUSED("decimal comma", "return {}", "fluid.fade=0,5");
    REFUSED("decimal comma", "return {}", "domain.size=0,5,1,0,5");
    REFUSED("NAME=VALUE", "return {}", "fluid.fade");
    REFUSED("NAME=VALUE", "return {}", "=1");
    REFUSED("must be a number", "return {}", "fluid.fade=");
    REFUSED("must be a number", "return {}", "fluid.fade=error('run')");
    REFUSED("there is no emitters[2]", "return { emitters = { {} } }", "emitters.2.density=1");
    REFUSED("a number must follow", "return { emitters = { {} } }", "emitters.density=1");
    REFUSED("cannot be set as a whole", "return {}", "domain.walls=slip");
    REFUSED("only be set as a whole", "return {}", "camera.position.1=2");
    REFUSED("has no part", "return {}", "seed.x=1");
    REFUSED("fluid.fade must be at least 0, not -1", "return {}", "fluid.fade=-1");
}

TEST(the_way_a_file_was_saved_does_not_matter) {
    LOAD("-- fum\xc3\xa9\nreturn { seed = #[[a\nb]] }\n");
    uint64_t fingerprint = bw_script_fingerprint(script);
    assert_int_equal(LOAD("\xef\xbb\xbf-- fum\xc3\xa9\r\nreturn { seed = #[[a\r\nb]] }\r\n")->seed, 3);
    assert_int_equal(bw_script_fingerprint(script), fingerprint);
    LOAD("-- fum\xc3\xa9\nreturn { seed = #[[a\nb]] }\n", "seed=3");
    assert_int_not_equal(bw_script_fingerprint(script), fingerprint);
    LOAD("-- fum\xe9\nreturn {}");
    REFUSED("no-break space", "return\xc2\xa0{}");
    REFUSED(".lua:2: here", "#!/usr/bin/env billow\nerror('here')");

    const char *const none[] = {nullptr};
    assert_message(load_bytes("\xff\xfer\0", 4, none), "UTF-16");
    assert_message(load_bytes("\0r\0s", 4, none), "UTF-16");
    assert_message(bw_script_load(folder, nullptr, 0, &script, &error), "cannot read the scene");
    unlink(scene_path);
    assert_message(bw_script_load(scene_path, nullptr, 0, &script, &error), "cannot read the scene");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_table_is_the_default_scene),
        cmocka_unit_test(every_setting_lands_in_its_member),
        cmocka_unit_test(objects_and_lights_are_read),
        cmocka_unit_test(misspellings_name_the_nearest),
        cmocka_unit_test(wrong_types_name_the_path),
        cmocka_unit_test(lua_errors_keep_file_and_line),
        cmocka_unit_test(params_take_settings),
        cmocka_unit_test(settings_reach_any_path),
        cmocka_unit_test(bad_settings_are_explained),
        cmocka_unit_test(the_way_a_file_was_saved_does_not_matter),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}

/* Scene files: fire, shapes, forces, walls and lights. */
#include "test_script.h"

#include <math.h>

enum { LEFT, RIGHT, BOTTOM, TOP };

/* A copy with its own lists, as a simulation has. */
static bw_scene copy;
static bw_collider colliders[4];
static bw_force forces[2];

static bw_status animate(double time) {
    copy = *bw_script_scene(script);
    for (int i = 0; i < copy.collider_count; i++)
        colliders[i] = copy.colliders[i];
    for (int i = 0; i < copy.force_count; i++)
        forces[i] = copy.forces[i];
    copy.colliders = colliders;
    copy.forces = forces;
    return copy.animate(copy.user, time, &copy, &error);
}

TEST(fire_and_its_look_land_in_their_members) {
    const bw_scene *scene =
        LOAD("return { time = { preroll = 2, speed = 0.25 }, fluid = { viscosity = 3, conduction = 4 },"
             "  fire = { ignition = 1, burn_rate = 2, heat = 3, soot = 4, expansion = 5 },"
             "  initial = { fuel = 6 }, camera = { orthographic = true },"
             "  emitters = { { fuel = 1, color = {1, 0.5, 0}, inherit = 2, noise = 0.5,"
             "                 noise_size = 3, noise_speed = 4 }, {} },"
             "  look = { flame = 2, embers = 3, kelvin = 4, firelight = 5, bloom = 0.5 },"
             "  output = { fields = {'fuel', 'flame', 'expansion', 'blue'} } }");
    assert_true(scene->time.preroll == 2 && scene->time.speed == 0.25);
    assert_true(scene->fluid.viscosity == 3 && scene->fluid.conduction == 4);
    const bw_fire *fire = &scene->fire;
    assert_true(fire->ignition == 1 && fire->burn_rate == 2 && fire->heat == 3 && fire->soot == 4);
    assert_true(fire->expansion == 5 && scene->initial.fuel == 6 && scene->camera.orthographic);
    const bw_emitter *emitter = scene->emitters;
    assert_true(emitter->fuel == 1 && emitter->has_color && !emitter[1].has_color && emitter->inherit == 2);
    assert_true(emitter->noise == 0.5 && emitter->noise_size == 3 && emitter->noise_speed == 4);
    assert_vector(emitter->color, 1, 0.5, 0);
    const bw_look *look = &scene->look;
    assert_true(look->flame == 2 && look->embers == 3 && look->kelvin == 4 && look->firelight == 5);
    assert_true(look->bloom == 0.5);
    assert_int_equal(scene->output.fields,
                     1 << BW_FIELD_FUEL | 1 << BW_FIELD_FLAME | 1 << BW_FIELD_EXPANSION | 1 << BW_FIELD_BLUE);
}

TEST(only_a_scene_that_may_have_fuel_has_fire) {
    const char *late = "return { emitters = { {}, { fuel = keys{ {1, 0}, {2, 1} } } } }";
    assert_true(LOAD(late)->fire.enabled);
    assert_false(LOAD(late, "emitters.2.fuel=0")->fire.enabled);
    assert_true(LOAD("return { fire = {} }")->fire.enabled);
    assert_true(LOAD("return { emitters = { {} } }", "emitters.1.fuel=1")->fire.enabled);
    assert_false(LOAD("return { emitters = { { fuel = 0, density = keys{ {0, 1} } } } }")->fire.enabled);

    const bw_scene *scene = LOAD("return { initial = { fuel = function(x) return x end } }");
    assert_true(scene->fire.enabled && scene->initial.varying == 1 << BW_FIELD_FUEL);
    float value;
    assert_int_equal(scene->sample(scene->user, BW_FIELD_FUEL, (double[]){2, 0, 0}, 1, 1, &value, &error), BW_OK);
    assert_true(value == 2);
    assert_message(scene->sample(scene->user, BW_FIELD_FUEL, (double[]){-2, 0, 0}, 1, 1, &value, &error),
                   "fuel must be at least 0, not -2");
}

TEST(shapes_take_their_sizes_in_order) {
    const bw_collider *list = LOAD("return { colliders = { { shape = cylinder(1, 2) }, { shape = capsule(3, 8) },"
                                   "  { shape = torus(6, 5), filled = true, fps = 12 } } }",
                                   "colliders.2.shape.height=9")
                                  ->colliders;
    assert_true(list[0].body.shape == BW_SHAPE_CYLINDER && list[0].body.radius == 1 && list[0].body.height == 2);
    assert_true(list[1].body.shape == BW_SHAPE_CAPSULE && list[1].body.radius == 3 && list[1].body.height == 9);
    assert_true(list[2].body.shape == BW_SHAPE_TORUS && list[2].body.radius == 6 && list[2].body.minor == 5);
    assert_true(list[2].filled && !list[0].filled && list[2].body.fps == 12);
    REFUSED("cylinder takes a radius and a height", "return { colliders = { { shape = cylinder(1) } } }");
    REFUSED("colliders[1].shape.major must be above 0", "return { colliders = { { shape = torus(0, 1) } } }");
    REFUSED("colliders[1].fps cannot change with time", "return { colliders = { { fps = keys{ {0, 1} } } } }");
}

TEST(a_collider_moves_if_its_body_is_animated) {
    const char *text = "local function after(t) return 1 + t end\n"
                       "return { colliders = { { color = function(t) return t / 4 end }, { shape = torus(9, after) },"
                       "                       { position = {0, after, 0} }, { scale = after } } }";
    const bw_collider *list = LOAD(text)->colliders;
    assert_true(!list[0].moves && list[1].moves && list[2].moves && list[3].moves);
    assert_int_equal(animate(2), BW_OK);
    assert_true(colliders[0].color[2] == 0.5 && colliders[1].body.minor == 3 && colliders[3].body.scale == 3);
    assert_vector(colliders[2].body.position, 0, 3, 0);
    assert_true(list[3].body.scale == 1);
    copy.collider_count--;
    assert_message(copy.animate(copy.user, 0, &copy, &error), "has lost");
    assert_false(LOAD(text, "colliders.3.position=0,1,0")->colliders[2].moves);
}

TEST(each_force_has_its_own_keys) {
    const bw_scene *scene = LOAD("return { forces = { wind{ velocity = {1, 2, 3}, strength = 4, start = 5, stop = 6 },"
                                 "  turbulence{ size = 2, speed = 3 }, vortex{ axis = {1, 0, 0}, radius = 2 },"
                                 "  attractor{ position = {1, 2, 3}, strength = -1 }, blast{ radius = 7 },"
                                 "  drag{ shape = sphere(3), rotation = {4, 5, 6}, scale = 2 } } }",
                                 "forces.5.radius=8", "forces.6.shape.radius=4");
    const bw_force *list = scene->forces;
    assert_int_equal(scene->force_count, BW_FORCE_COUNT);
    for (int type = 0; type < BW_FORCE_COUNT; type++)
        assert_true((int)list[type].type == type && list[type].has_shape == (type == BW_FORCE_DRAG));
    assert_vector(list[0].velocity, 1, 2, 3);
    assert_true(list[0].strength == 4 && list[0].start == 5 && list[0].stop == 6 && isinf(list[1].stop));
    assert_true(list[1].size == 2 && list[1].speed == 3 && list[2].radius == 2 && list[4].radius == 8);
    assert_vector(list[2].axis, 1, 0, 0);
    assert_vector(list[3].body.position, 1, 2, 3);
    assert_true(list[5].body.radius == 4 && list[5].body.scale == 2);

    LOAD("return { forces = { drag(), wind{ strength = keys{ {0, 0}, {4, 8} } } } }");
    assert_true(animate(1) == BW_OK && forces[1].strength == 2 && forces[0].strength == 1);
    REFUSED("unknown key forces[1].radius", "return { forces = { wind{ radius = 1 } } }");
    REFUSED("did you mean forces[1].strength?", "return { forces = { drag{ strenght = 1 } } }");
    REFUSED("forces[1] must be a force, such as wind{...} or vortex{...}, not sun", "return { forces = { sun{} } }");
    REFUSED("blast takes one table, as in blast{ strength = 2 }", "return { forces = { blast(3) } }");
    REFUSED("the scene gives no forces[1].shape", "return { forces = { drag{} } }", "forces.1.shape.radius=1");
    REFUSED("at most 256", "local f = {} for i = 1, 257 do f[i] = drag{} end return { forces = f }");
}

TEST(each_light_has_its_own_keys) {
    const bw_light *list = LOAD("return { lights = { point{ position = {1, 2, 3}, radius = 4 },"
                                "                    spot{ angle = 5, softness = 0.5 } } }",
                                "lights.2.position.3=6")
                               ->lights;
    assert_true(list[0].type == BW_LIGHT_POINT && list[0].radius == 4);
    assert_vector(list[0].position, 1, 2, 3);
    assert_true(list[1].type == BW_LIGHT_SPOT && list[1].angle == 5 && list[1].softness == 0.5);
    assert_vector(list[1].direction, 0, -1, 0);
    assert_true(list[1].position[2] == 6);
    REFUSED("unknown key lights[1].position", "return { lights = { sun{ position = {0, 1, 0} } } }");
    REFUSED("unknown key lights[1].angle", "return { lights = { point{ angle = 1 } } }");
}

TEST(a_named_wall_replaces_what_all_gives_it) {
    const char *text = "return { domain = { walls = { all = { temperature = keys{ {0, 0}, {4, 8} } }, left = 'stick',"
                       "                              bottom = 'slip', top = { velocity = {1, 2, 3} } } } }";
    LOAD(text);
    assert_int_equal(animate(1), BW_OK);
    const bw_wall_surface *surfaces = copy.domain.surfaces;
    for (int side = 0; side < 6; side++) {
        bool named = side == LEFT || side == BOTTOM || side == TOP;
        assert_int_equal(copy.domain.walls[side], side == BOTTOM ? BW_WALL_SLIP : BW_WALL_STICK);
        assert_true(surfaces[side].has_temperature == !named && surfaces[side].temperature == (named ? 0 : 2));
        assert_true(surfaces[side].velocity[1] == (side == TOP ? 2 : 0));
    }
    const bw_scene *scene = LOAD(text, "domain.walls.all=open", "domain.walls.top.velocity.1=4");
    assert_true(!scene->animate && scene->domain.walls[LEFT] == BW_WALL_OPEN &&
                scene->domain.walls[TOP] == BW_WALL_STICK);
    assert_vector(scene->domain.surfaces[TOP].velocity, 4, 0, 0);
    scene = LOAD(text, "domain.walls.all.temperature=5");
    assert_true(!scene->animate && scene->domain.surfaces[BOTTOM].temperature == 5);
    assert_vector(scene->domain.surfaces[TOP].velocity, 1, 2, 3);

    REFUSED("did you mean domain.walls.all.velocity?", "return { domain = { walls = { all = { velocty = 1 } } } }");
    REFUSED("\"stick\", or a table of velocity and temperature, not 1", "return { domain = { walls = { top = 1 } } }");
}

TEST(values_out_of_range_are_named) {
    static const char *const cases[][2] = {
        {"time.preroll=-1", "time.preroll must be at least 0"},
        {"time.speed=0", "time.speed must be above 0"},
        {"fluid.viscosity=-1", "fluid.viscosity must be at least 0"},
        {"fluid.conduction=-1", "fluid.conduction must be at least 0"},
        {"fire.burn_rate=-1", "fire.burn_rate must be at least 0"},
        {"fire.ignition=1e999", "fire.ignition must be a finite number"},
        {"initial.fuel=-1", "initial.fuel must be at least 0"},
        {"domain.walls.back.velocity=0,0,1e999", "domain.walls.back.velocity[3] must be a finite number"},
        {"emitters.1.fuel=-1", "emitters[1].fuel must be at least 0"},
        {"emitters.1.color=0,2,0", "emitters[1].color[2] must be at least 0 and at most 1"},
        {"emitters.1.noise=2", "emitters[1].noise must be at least 0 and at most 1"},
        {"emitters.1.noise_size=0", "emitters[1].noise_size must be above 0"},
        {"emitters.1.shape.height=0", "emitters[1].shape.height must be above 0"},
        {"emitters.1.fps=-1", "emitters[1].fps must be at least 0"},
        {"forces.1.axis=0,0,0", "forces[1].axis must not be zero"},
        {"forces.1.radius=0", "forces[1].radius must be above 0"},
        {"forces.1.stop=-1", "forces[1].stop must not come before start"},
        {"forces.2.strength=-1", "forces[2].strength must be at least 0"},
        {"lights.1.angle=181", "lights[1].angle must be above 0 and at most 180"},
        {"lights.1.radius=0", "lights[1].radius must be above 0"},
        {"look.kelvin=0", "look.kelvin must be above 0"},
        {"look.bloom=2", "look.bloom must be at least 0 and at most 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        REFUSED(
            cases[i][1],
            "return { emitters = { { shape = capsule(1, 3) } }, forces = { vortex{}, drag{} }, lights = { spot{} } }",
            cases[i][0]);

    bw_scene scene = bw_default_scene();
    bw_collider collider = bw_default_collider();
    collider.body.shape = BW_SHAPE_MESH;
    scene.colliders = &collider;
    scene.collider_count = 1;
    assert_message(bw_scene_check(&scene, &error), "colliders[1].shape needs a geometry");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fire_and_its_look_land_in_their_members),
        cmocka_unit_test(only_a_scene_that_may_have_fuel_has_fire),
        cmocka_unit_test(shapes_take_their_sizes_in_order),
        cmocka_unit_test(a_collider_moves_if_its_body_is_animated),
        cmocka_unit_test(each_force_has_its_own_keys),
        cmocka_unit_test(each_light_has_its_own_keys),
        cmocka_unit_test(a_named_wall_replaces_what_all_gives_it),
        cmocka_unit_test(values_out_of_range_are_named),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}

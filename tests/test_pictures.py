"""What the pictures show."""

import numpy as np
import pytest
import shapes
from conftest import DEVICES
from PIL import Image

BALL_OF_SMOKE = "function(x, y, z) return x * x + (y - 0.5) ^ 2 + z * z < 0.25 ^ 2 and 1 or 0 end"
FRONT = "position = {0, 0.5, 3}, target = {0, 0.5, 0}, fov = 25"


@pytest.fixture
def picture(simulate):
    def render(
        density=BALL_OF_SMOKE,
        look="",
        rest="",
        camera=FRONT,
        size="128x128",
        resolution=32,
        fields="",
        frame=0,
        args=(),
    ):
        run = simulate(
            f"""return {{ domain = {{ size = {{1, 1, 1}}, resolution = {resolution}, walls = {{ all = "slip" }} }},
                initial = {{ density = {density}, {fields} }}, camera = {{ {camera} }},
                look = {{ {look} }}, {rest} }}""",
            *("--format", "png", "--frames", f"0,{frame}", "--size", size, *args),
        )
        return np.asarray(Image.open(run.folder / f"scene.{frame:04d}.png").convert("RGBA"), dtype=float)

    return render


BARE = 'background = "transparent", ground = false'


def sun(direction):
    return f"lights = {{ sun{{ direction = {{{direction}}} }} }}"


@pytest.mark.parametrize("opacity", [0.3, 1, 3])
def test_alpha_follows_beers_law(picture, opacity):
    alpha = picture("1", f"{BARE}, opacity = {opacity}")[..., 3] / 255
    assert alpha[60:68, 60:68].mean() == pytest.approx(1 - np.exp(-opacity), abs=0.01)
    assert alpha[0, 0] == 0


def test_thin_rippled_haze_follows_beers_law(picture):
    """Long rays through such smoke take half their samples."""
    ripples = "function(x, y, z) return 1 + 0.6 * math.cos(18 * math.pi * z) + 0.5 * z end"
    alpha = picture(ripples, f"{BARE}, opacity = 1", resolution=64, size="32x32")[14:18, 14:18, 3]
    assert np.abs(alpha - 255 * (1 - np.exp(-1))).max() <= 1


def test_smoke_shadows_itself(picture):
    for direction, lit, dark in [("1, 0, 0", (64, 45), (64, 83)), ("0, -1, 0", (45, 64), (83, 64))]:
        green = picture(look=f"{BARE}, sky = 0", rest=sun(direction))[..., 1]
        assert green[lit] > 2 * green[dark] > 0


def test_light_is_the_same_along_every_axis(picture):
    def lit_by(direction):
        return picture(look=f"{BARE}, sky = 0, bounce = 0", rest=sun(direction))[40:88, 40:88, 1]

    assert np.abs(lit_by("1, -0.5, -0.3") - lit_by("-1, -0.5, -0.3")[:, ::-1]).mean() < 1
    assert np.abs(lit_by("1, -0.5, -0.3") - lit_by("0.5, -1, -0.3").T).mean() < 1
    assert np.abs(lit_by("1, 0, -0.999") - lit_by("0.999, 0, -1")).mean() < 3


def test_thin_smoke_scatters_forward(picture):
    towards, away = (picture(look=f"{BARE}, opacity = 1, sky = 0", rest=sun(f"0, 0, {z}"))[64, 64, 1] for z in (1, -1))
    assert towards > away + 20


def test_multiple_scattering_lifts_the_dark_side(picture):
    dark, lifted = (picture(look=f"{BARE}, sky = 0, bounce = {b}", rest=sun("0, 0, 1"))[64, 64, 1] for b in (0, 1))
    assert lifted > dark + 20


@pytest.mark.parametrize("caster", ["smoke", "collider"])
def test_ground_catches_the_shadow(picture, caster):
    collider = ", colliders = { { shape = sphere(0.25), position = {0, 0.5, 0} } }" if caster == "collider" else ""
    options = {
        "density": "0" if collider else BALL_OF_SMOKE,
        "rest": sun("2, -1, 0") + collider,
        "camera": "position = {0, 6, 0}, target = {0, 0, 0}, fov = 30",
    }
    shadow, open_ground = (64, 104), (64, 24)
    opaque = picture(**options)[..., 1]
    assert opaque[shadow] < 0.8 * opaque[open_ground]
    clear = picture(look='background = "transparent"', **options)
    assert clear[shadow][3] > 50
    assert clear[shadow][:3].max() == 0
    assert clear[open_ground][3] < 8


def test_collider_is_shaded_and_has_a_smooth_outline(picture):
    ball = "colliders = { { shape = sphere(0.3), position = {0, 0.5, 0}, color = {0.8, 0.05, 0.05}, visible = %s } }"
    image = picture("0", BARE, f"{sun('1, 0, -0.3')}, {ball % 'true'}")
    assert image[64, 45, 0] > image[64, 45, 2] + 50
    assert image[64, 45, 0] > image[64, 83, 0] + 50
    radius = 64 * np.tan(np.arcsin(0.1)) / np.tan(np.radians(12.5))
    assert image[..., 3].sum() / 255 == pytest.approx(np.pi * radius**2, rel=0.01)
    assert np.count_nonzero((image[..., 3] > 0) & (image[..., 3] < 255)) > 100
    assert not picture("0", BARE, ball % "false")[..., 3].any()


@pytest.mark.parametrize("size", ["160x90", "60x160"])
def test_automatic_camera_frames_the_domain(picture, size):
    covered = picture("1", BARE, camera="", size=size)[..., 3] > 0
    rows, columns = covered.any(axis=1), covered.any(axis=0)
    assert not any([rows[0], rows[-1], columns[0], columns[-1]])
    assert max(rows.mean(), columns.mean()) > 0.8


def test_background_shows_as_the_colour_asked_for(picture):
    assert (picture("0", "background = {1, 0.2159, 0}, ground = false") == [255, 128, 0, 255]).all()


def test_one_layer_of_cells_shows_as_a_smooth_bump(picture):
    """A quadratic B-spline, where linear interpolation would have creases."""
    layer = "function(x) return math.abs(x) < 0.05 and 1 or 0 end"
    far = f"position = {{0, 0.5, 100}}, target = {{0, 0.5, 0}}, fov = {np.degrees(0.01)}"
    alpha = picture(layer, f"{BARE}, opacity = 1", camera=far, size="180x180", resolution=9)[40:140, :, 3].mean(axis=0)
    cells = np.abs(np.arange(180) - 89.5) / 20
    spline = np.where(cells < 0.5, 0.75 - cells**2, 0.5 * np.maximum(1.5 - cells, 0) ** 2)
    assert np.allclose(-np.log(1 - alpha / 255), spline, atol=0.015)


# ---- Cameras, lamps and bloom ----

FLAT = "position = {0, 0.5, 3}, target = {0, 0.5, 0}, fov = 18.9246, orthographic = true"  # 128 pixels a metre
ABOVE = "position = {0, 6, 0}, target = {0, 0, 0}, fov = 18.9246, orthographic = true"  # 64 pixels a metre
NIGHT = "background = 0, sky = 0, ground_color = 1"


def ball(position, radius=0.1):
    return f"colliders = {{ {{ shape = sphere({radius}), position = {position} }} }}"


def light_of(pixels):
    """Undoes sRGB and the filmic curve."""
    shown = np.where(pixels < 10.31, pixels / 255 / 12.92, ((pixels / 255 + 0.055) / 1.055) ** 2.4)
    light = np.geomspace(1e-5, 100, 4000)
    return np.interp(shown, light * (light + 0.06) / (light * (light + 0.62) + 0.1), light)


def centre_of(weights):
    return np.array([(weights * place).sum() / weights.sum() + 0.5 for place in np.indices(weights.shape)])


@pytest.mark.parametrize("z", [-0.3, 0.3])
def test_orthographic_size_and_place_ignore_distance(picture, z):
    alpha = picture("0", BARE, ball(f"{{0.25, 0.75, {z}}}", 0.15), FLAT)[..., 3] / 255
    assert alpha.sum() == pytest.approx(np.pi * (0.15 * 128) ** 2, rel=0.01)
    assert centre_of(alpha) == pytest.approx([32, 96], abs=0.2)


def test_camera_and_lights_follow_their_animation(picture):
    camera = f"{FLAT}, position = {{keys{{ {{0, 0}}, {{0.125, 0.25}} }}, 0.5, 3}}"
    camera += ", target = {keys{ {0, 0}, {0.125, 0.25} }, 0.5, 0}"
    image = picture(look=f"{BARE}, sky = 0", rest=sun("keys{ {0, 1}, {0.125, -1} }, -0.1, 0"), camera=camera, frame=3)
    assert centre_of(image[..., 3]) == pytest.approx([64, 32], abs=0.5)
    assert image[64, 57, 1] > 2 * image[64, 7, 1]


def test_point_light_follows_the_inverse_square_law(picture):
    lamp = "lights = { point{ position = {0, 0.5, 0}, color = 1, intensity = 0.6 } }"
    light = light_of(picture("0", NIGHT, lamp, ABOVE)[..., 1])
    for column in (64, 72, 80):
        distance = np.hypot(0.5, (column - 64) / 64)
        expected = 0.6 / np.pi * 0.5 / distance**3
        assert light[62:66, column - 2 : column + 2].mean() == pytest.approx(expected, rel=0.03)


def test_spot_light_keeps_to_its_cone(picture):
    lamp = "lights = { spot{ position = {0, 1, 0}, direction = {0, -1, 0}, angle = 60, softness = %g } }"
    hard, soft = (picture("0", NIGHT, lamp % softness, ABOVE)[..., 1] for softness in (0, 0.8))
    assert np.count_nonzero(hard > 50) == pytest.approx(np.pi * (64 * np.tan(np.radians(30))) ** 2, rel=0.02)
    assert hard[64, 64 + 39] <= 1
    assert soft[64, 64] == pytest.approx(hard[64, 64], abs=1)
    assert 0 < soft[64, 64 + 33] < hard[64, 64 + 33] - 30


@pytest.mark.parametrize("caster", ["smoke", "collider"])
def test_lamp_is_hidden_only_by_what_lies_before_it(picture, caster):
    def ground_lit_from(position):
        rest = f"lights = {{ point{{ position = {position}, intensity = 2 }} }}"
        clear = picture("0", NIGHT, rest, ABOVE)
        density, rest = (BALL_OF_SMOKE, rest) if caster == "smoke" else ("0", f"{rest}, {ball('{0, 0.5, 0}', 0.25)}")
        return light_of(picture(density, NIGHT, rest, ABOVE)[64, 96, 1]) / light_of(clear[64, 96, 1])

    assert ground_lit_from("{-0.5, 1, 0}") < 0.15
    assert ground_lit_from("{0.3, 0.2, 0}") == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("light", ["sun{ direction = {1, -1, 0} }", "point{ position = {-0.5, 1, 0}, radius = 0.2 }"])
def test_thin_plate_casts_a_full_shadow(picture, light):
    plate = "colliders = { { shape = box{0.4, 0.002, 0.4}, position = {0, 0.5, 0} } }"
    ground = picture("0", NIGHT, f"lights = {{ {light} }}, {plate}", ABOVE)[..., 1]
    assert ground[64, 96] <= 1
    assert ground[64, 32] > 100


def test_distant_lamp_lights_smoke_as_a_sun_does(picture):
    lights = ["sun{ direction = {1, -1, 0}, intensity = 7 }", "point{ position = {-50, 50.5, 0}, intensity = 35000 }"]
    by_sun, by_lamp = (picture(look=f"{BARE}, sky = 0, opacity = 10", rest=f"lights = {{ {it} }}") for it in lights)
    assert by_sun[50, 50, 1] > by_sun[78, 78, 1] + 20
    assert np.abs(by_sun - by_lamp)[50:78, 50:78].mean() < 3


def test_bloom_spreads_light_evenly_at_any_size(picture):
    def halo(bloom, side=128):
        scene = f"{sun('0, 0, -1')}, {ball('{0, 0.5, 0}')}"
        return picture("0", f"{NIGHT}, ground = false, bloom = {bloom}", scene, FLAT, f"{side}x{side}")[..., 0]

    assert halo(0)[64, 84] == 0
    bloomed = halo(0.3)
    assert bloomed[64, 84] > bloomed[64, 94] > bloomed[64, 114]
    assert bloomed[64, 84] > 20
    assert centre_of(bloomed) == pytest.approx([64, 64], abs=0.3)
    assert halo(0.3, 512)[256, 4 * 88] == pytest.approx(bloomed[64, 88], rel=0.15)


# Seen from above, in m^2.
FOOTPRINTS = {
    "cylinder": np.pi * 0.15**2,
    "capsule": np.pi * 0.12**2,
    "torus": np.pi * (0.28**2 - 0.12**2),
    "mesh": np.pi * 0.2**2,
    "fog": 0.3 * 0.4,
    "level set": np.pi * 0.2**2,
    "points": 3 * np.pi * 0.1**2,
}


@pytest.mark.parametrize("name", FOOTPRINTS)
def test_collider_and_its_shadow_have_its_outline(picture, tmp_path, name):
    """The sun throws the shadow aside, where it covers as much as the shape does when seen from the sun."""
    shapes.write_files(tmp_path, shapes.SHAPES[name][0])
    body = f"colliders = {{ {{ shape = {shapes.SHAPES[name][0]}, position = {{-0.2, 0.7, 0}}, rotation = %s }} }}"
    alpha = picture("0", BARE, body % "{0, 0, 0}", ABOVE, resolution=64)[..., 3] / 255
    assert alpha.sum() / 64**2 == pytest.approx(FOOTPRINTS[name], rel=0.03)

    lit, shaded = (
        light_of(picture("0", NIGHT, f"{sun('1, -1, 0')}, {rest}", ABOVE, resolution=64)[:, 72:, 1])
        for rest in ("", body % "{0, 0, 45}")
    )
    hidden = np.where(lit > 0.02, 1 - shaded / lit, 0)
    assert hidden[hidden > 0.1].sum() / 64**2 == pytest.approx(np.sqrt(2) * FOOTPRINTS[name], rel=0.1)


# ---- Fire and colour ----


def within(radius, value, x=0.0, y=0.5):
    return f"function(x, y, z) return (x - {x}) ^ 2 + (y - {y}) ^ 2 + z * z < {radius} ^ 2 and {value} or 0 end"


def flame(temperature=1200, radius=0.15, x=0.0, y=0.5):
    return f"fuel = {within(radius, 0.2, x, y)}, temperature = {within(radius + 0.03, temperature, x, y)}"


DARK = f"{NIGHT}, ground = false"
UNLIT = "lights = {}, fire = {}"


def test_fire_goes_from_red_through_yellow_to_white(picture):
    cool, warm, hot, fierce = (picture("0", DARK, UNLIT, fields=flame(t))[64, 64, :3] for t in (600, 1000, 1700, 3500))
    assert cool[0] > 2.5 * cool[1] > 0
    assert warm[0] > warm[1] + 30 > warm[2] + 90
    assert hot[1] > 220 > hot[2]
    assert fierce.min() > 240


def test_only_burning_fuel_shows(picture):
    assert picture("0", DARK, "lights = {}, fire = { ignition = 1300 }", fields=flame(1200))[..., :3].max() == 0
    assert picture("0", f"{DARK}, flame = 0", UNLIT, fields=flame())[..., :3].max() == 0
    assert picture("0", DARK, UNLIT, fields="temperature = 1200")[..., :3].max() == 0


def test_flame_scales_the_light_and_kelvin_its_colour(picture):
    dim, double, blue = (
        light_of(picture("0", f"{DARK}, {look}", UNLIT, fields=flame())[60:68, 60:68, :3]).mean(axis=(0, 1))
        for look in ("flame = 0.1", "flame = 0.2", "flame = 0.1, kelvin = 10")
    )
    assert double[0] == pytest.approx(2 * dim[0], rel=0.03)
    assert blue[2] > blue[1] > blue[0]


def test_flame_has_an_edge_sharper_than_a_cell(picture):
    ramp = "temperature = 1200, fuel = function(x) return math.max(x, 0) end"
    row = light_of(picture("0", f"{DARK}, flame = 0.02", UNLIT, FLAT, resolution=8, fields=ramp)[64, :, 0])
    assert 0 < np.argmax(row > 0.9 * row.max()) - np.argmax(row > 0.1 * row.max()) < 8


def test_hot_smoke_glows_only_in_a_scene_with_fire(picture):
    def red(look, rest):
        return picture(look=f"{DARK}, firelight = 0, {look}", rest=rest, fields="temperature = 1000")[64, 64, 0]

    assert red("embers = 1", UNLIT) > red("embers = 0.2", UNLIT) + 30 > 60
    assert red("embers = 0", UNLIT) == red("embers = 1", "lights = {}") == 0


def test_smokeless_flame_shows_in_a_transparent_picture(picture):
    clear, opaque = (picture("0", f"{look}, flame = 0.2", UNLIT, fields=flame()) for look in (BARE, DARK))
    assert clear[64, 64, 3] > 100
    assert clear[0, 0, 3] == 0
    over_black = (clear[..., :3] / 255) ** 2.2 * clear[..., 3:] / 255
    assert np.abs(over_black - (opaque[..., :3] / 255) ** 2.2).max() < 0.02


def test_smoke_hides_the_fire_behind_it(picture):
    def red(side):
        screen = f"function(x, y, z) return z * {side} > 0.3 and 1 or 0 end"
        return picture(screen, f"{DARK}, color = 0", UNLIT, fields=flame())[64, 64, 0]

    assert red(-1) > 200
    assert red(1) < 10


def test_fire_lights_the_near_side_of_smoke_and_colliders(picture):
    for density, rest in [(within(0.17, 1, 0.25), UNLIT), ("0", f"{UNLIT}, {ball('{0.25, 0.5, 0}', 0.17)}")]:
        lit, unlit = (picture(density, f"{DARK}, firelight = {f}", rest, FLAT, fields=flame(x=-0.25)) for f in (1, 0))
        near, far = lit[64, 80], lit[64, 112]
        assert near[0] > far[0] + 40
        assert near[0] > near[1] > near[2]
        assert unlit[:, 64:, :3].max() == 0


def test_firelight_falls_off_over_the_ground_and_casts_shadows(picture):
    rest = f"{UNLIT}, {ball('{0.3, 0.1, 0}')}"
    ground = light_of(picture("0", NIGHT, rest, ABOVE, fields=flame(radius=0.08, y=0.2))[64, :, 0])
    assert ground[64 - 20] > 4 * ground[64 - 40] > 0
    assert ground[64 + 32] < 0.3 * ground[64 - 33]


TWO_COLOURS = """emitters = {
    { shape = sphere(0.15), position = {-0.25, 0.5, 0}, density = 30, color = {1, 0.05, 0.05} },
    { shape = sphere(0.15), position = {0.25, 0.5, 0}, density = 30, color = {0.05, 0.05, 1} } }"""


def test_each_emitter_tints_its_own_smoke_to_the_edge(picture):
    image = picture("0", f"{BARE}, sky = 1", f"lights = {{}}, {TWO_COLOURS}", FLAT, frame=1)
    for half, own, other in [(image[:, :64], 0, 2), (image[:, 64:], 2, 0)]:
        smoke = half[half[..., 3] > 10]
        assert len(smoke) > 1000
        assert (smoke[:, own] > 2 * smoke[:, other]).all()


@pytest.mark.parametrize("camera", ["position = {2.5, 0.9, 0.1}", "position = {1, 1.5, -2}, orthographic = true"])
def test_slabs_leave_no_seams(picture, camera):
    rest = f"""{TWO_COLOURS}, {ball("{0, 0.8, 0.1}")},
        lights = {{ point{{ position = {{0.1, 0.9, 0.4}}, intensity = 0.5 }}, sun{{ intensity = 1 }},
                   spot{{ position = {{0, 1, -2}}, direction = {{0, -0.3, 1}} }} }}"""
    options = {"look": "bloom = 0.2, opacity = 15", "rest": rest, "camera": camera, "size": "101x77", "frame": 1}
    whole, *others = (
        picture(**options, fields=flame(y=0.25), resolution=37, args=("--devices", ",".join([DEVICES] * slabs)))
        for slabs in (1, 2, 5)
    )
    assert whole[..., 0].max() > 200
    for other in others:
        assert np.abs(other - whole).mean() < 0.05
        assert np.mean(np.abs(other - whole) > 2) < 0.005

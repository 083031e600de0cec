"""What the pictures show."""

import numpy as np
import pytest
from PIL import Image

BALL_OF_SMOKE = "function(x, y, z) return x * x + (y - 0.5) ^ 2 + z * z < 0.25 ^ 2 and 1 or 0 end"
FRONT = "position = {0, 0.5, 3}, target = {0, 0.5, 0}, fov = 25"


@pytest.fixture
def picture(simulate):
    def render(density=BALL_OF_SMOKE, look="", rest="", camera=FRONT, size="128x128", resolution=32):
        run = simulate(
            f"""return {{ domain = {{ size = {{1, 1, 1}}, resolution = {resolution}, walls = {{ all = "slip" }} }},
                initial = {{ density = {density} }}, camera = {{ {camera} }}, look = {{ {look} }}, {rest} }}""",
            *("--format", "png", "--frames", "0", "--size", size),
        )
        return np.asarray(Image.open(run.folder / "scene.0000.png").convert("RGBA"), dtype=float)

    return render


BARE = 'background = "transparent", ground = false'


def sun(direction):
    return f"lights = {{ sun{{ direction = {{{direction}}} }} }}"


@pytest.mark.parametrize("opacity", [0.3, 1, 3])
def test_alpha_follows_beers_law(picture, opacity):
    alpha = picture("1", f"{BARE}, opacity = {opacity}")[..., 3] / 255
    assert alpha[60:68, 60:68].mean() == pytest.approx(1 - np.exp(-opacity), abs=0.01)
    assert alpha[0, 0] == 0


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
